//! The sections of a survey analysis.

pub mod budget;
pub mod checks;
mod components;
pub mod drivers;
pub mod equity;
pub mod initiatives;
mod respondent;

use super::{Format, Table, count, placeholder_note, rate, years};
use crate::input::words::{counted, is_catch_all};
use crate::problem::listed;
use crate::survey::{FirstPurchase, InitiativeResult, SurveyResult};

const PAPER: &str = "Rust, Lemon & Zeithaml (2004)";

/// With fewer buyers than these, one's own brand and a rival are known only roughly.
const FEWEST_OWN_BUYERS: f64 = 20.0;
const FEWEST_RIVAL_BUYERS: f64 = 10.0;

/// What the model itself gives reason to doubt in a headline.
pub fn cautions(result: &SurveyResult) -> Vec<String> {
    let mut cautions: Vec<String> = placeholder_note(&result.placeholders).into_iter().collect();
    let mut tiny = Vec::new();
    for (index, brand) in result.brands.iter().enumerate() {
        let is_own = index == result.assumptions.own_brand;
        if is_own && brand.buyers < FEWEST_OWN_BUYERS
            || brand.buyers < FEWEST_RIVAL_BUYERS && !is_catch_all(&brand.name)
        {
            tiny.push(format!("{} ({})", brand.name, counted(brand.buyers.round() as usize, "buyer")));
        }
    }
    if !tiny.is_empty() {
        cautions.push(format!("The survey has too few buyers for firm figures on {}.", listed(tiny)));
    }
    if !has_clear_driver(result) {
        cautions.push("No driver has a clear effect on choice, so any return on an initiative may be noise.".into());
    } else {
        for initiative in result.initiatives.iter().filter(|initiative| !initiative.unclear_drivers.is_empty()) {
            let drivers = listed(initiative.unclear_drivers.iter().cloned());
            let verb = if initiative.unclear_drivers.len() == 1 { "has" } else { "have" };
            cautions.push(format!("{} shifts {drivers}, which {verb} no clear effect on choice.", initiative.name));
        }
    }
    if result.fails_holdout == Some(true) {
        cautions
            .push("The ratings fail the holdout check: they do not clearly help to predict people's choices.".into());
    }
    cautions
}

fn has_clear_driver(result: &SurveyResult) -> bool {
    result.drivers.iter().any(|driver| driver.importance.is_some() && driver.p_value < 0.05)
}

/// Whether an initiative's return rests on an effect that the survey does not establish.
fn is_unproven(result: &SurveyResult, initiative: &InitiativeResult) -> bool {
    // One that only changes margin or spend has the same return under any coefficients.
    let shifts_drivers = initiative.conservative_equity_change != initiative.equity_change;
    initiative.is_unclear || shifts_drivers && (result.fails_holdout == Some(true) || !has_clear_driver(result))
}

/// What each respondent's future is worked out from. With no last brand there is no switching to speak of.
fn chances(result: &SurveyResult) -> &'static str {
    if result.has_last_brand { "switching matrix" } else { "set of purchase chances" }
}

/// What the money figures are.
fn basis(result: &SurveyResult) -> String {
    let (assumptions, own) = (&result.assumptions, result.assumptions.own_brand);
    format!(
        "Equity is future margin from a market of {} customers, over {}, at a margin of {} and discounted at {} a year.",
        count(assumptions.population),
        years(assumptions.horizons[own]),
        rate(assumptions.margins[own]),
        rate(assumptions.discount_rates[own]),
    )
}

/// Every assumption, for an export.
pub fn assumptions(result: &SurveyResult) -> Vec<Table> {
    let assumptions = &result.assumptions;
    let general = [
        ("Your brand", assumptions.brands[assumptions.own_brand].clone()),
        ("Customers in the market", count(assumptions.population)),
        ("Market growth a year", rate(assumptions.market_growth)),
        (
            "First purchase",
            if assumptions.first_purchase == FirstPurchase::Immediate { "At once" } else { "After one interval" }
                .into(),
        ),
        ("Market shares", if assumptions.method.market_shares.is_some() { "Given" } else { "The survey's own" }.into()),
        ("Brand constants", if assumptions.method.brand_constants { "Yes" } else { "No" }.into()),
        ("Components", format!("{} of {}", result.components, result.eigenvalues.len())),
        ("Respondents", count(result.respondents as f64)),
    ];
    let each = |values: &[f64]| values.to_vec();
    let brands = Table::new("Brand", &assumptions.brands)
        .numbers("Margin", Format::Percent(1), each(&assumptions.margins))
        .numbers("Margin trend a year", Format::Percent(1), each(&assumptions.margin_trends))
        .numbers("Discount rate", Format::Percent(1), each(&assumptions.discount_rates))
        .numbers("Horizon in years", Format::Number, each(&assumptions.horizons))
        .numbers("Maintenance cost a year", Format::Money, each(&assumptions.maintenance_costs))
        .numbers("Market share", Format::Percent(1), result.brands.iter().map(|brand| brand.market_share));
    vec![Table::of_pairs("Assumption", general), brands]
}
