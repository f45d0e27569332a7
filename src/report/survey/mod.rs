//! The sections of a survey analysis.

pub mod budget;
pub mod checks;
mod components;
pub mod drivers;
pub mod equity;
pub mod initiatives;
mod respondent;

use super::{Format, Table, count, rate, years};
use crate::survey::{FirstPurchase, SurveyResult};

const PAPER: &str = "Rust, Lemon & Zeithaml (2004)";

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
