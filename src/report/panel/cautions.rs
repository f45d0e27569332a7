//! What could change a panel's headline, apart from how its file was read.

use super::{Words, name};
use crate::panel::{PanelBrand, PanelResult};
use crate::problem::listed;
use crate::report::{count, percent, placeholder_note};

/// Beyond this error in the total, no model's equity is to be trusted far.
const POOR: f64 = 0.2;
const FEW_HOUSEHOLDS: usize = 100;
const UNTRIED_SHARE: f64 = 0.35;
const LARGE_SHARE: f64 = 0.15;

pub fn cautions(result: &PanelResult) -> Vec<String> {
    placeholder_note(&result.placeholders).into_iter().chain(of_the_fit(result)).collect()
}

pub fn of_the_fit(result: &PanelResult) -> Vec<String> {
    let mut cautions = Vec::new();
    for brand in &result.unfitted {
        cautions.push(format!("{} has no figures, because {}.", brand.name, brand.reason));
    }
    let each = |word: &dyn Fn(&PanelBrand, String) -> Option<String>| {
        listed(result.brands.iter().filter_map(|brand| word(brand, name(result, brand))))
    };
    let missed = each(&|brand, name| {
        let error = brand.record.as_ref()?.error.filter(|&error| error > POOR)?;
        Some(format!("{} for {name}", percent(error)))
    });
    if !missed.is_empty() {
        cautions.push(format!(
            "Tried on periods that it had not seen, the forecast was typically off by {missed}, so equity may be off by as much."
        ));
    }
    let assumptions = &result.assumptions;
    let has_seasons = result.brands.iter().any(|own| own.blend.as_ref().is_some_and(|own| own.renewal_days.is_empty()));
    if has_seasons && assumptions.season.is_none() && result.periods + 1 < assumptions.year() {
        cautions.push("The file holds less than a year, so the forecast knows nothing of the months that it lacks. If sales are seasonal, give the season.".into());
    }
    if assumptions.season.is_some() && !has_seasons {
        cautions.push("The season that you gave is not used, because these customers renew at fixed intervals.".into());
    }
    let person = Words::of(assumptions.customer_base).person;
    let loyal = each(&|brand, name| (!brand.shows_dropout).then_some(name));
    if !loyal.is_empty() {
        cautions.push(format!("Dropout cannot be told from these data for {loyal}, so equity there rests on nearly everyone staying. A shorter horizon is safer."));
    }
    let small = each(&|brand, name| {
        (brand.households < FEW_HOUSEHOLDS).then(|| format!("{} {person}s for {name}", count(brand.households as f64)))
    });
    if !small.is_empty() {
        cautions.push(format!("The figures rest on only {small}."));
    }
    let untried = each(&|brand, name| {
        (brand.newest_share > UNTRIED_SHARE).then(|| format!("{} of the equity of {name}", percent(brand.newest_share)))
    });
    if !untried.is_empty() && 2 * result.periods >= assumptions.year() {
        cautions.push(format!("Those first seen in the last month hold {untried}. They are taken to be like earlier {person}s, which a sale or a campaign can make untrue."));
    }
    let held = each(&|brand, name| {
        let share = brand.largest_household_share;
        (share > LARGE_SHARE).then(|| format!("{} of the equity of {name}", percent(share)))
    });
    if !held.is_empty() {
        cautions.push(format!("One {person} holds {held}."));
    }
    cautions
}
