//! What could change a panel's headline, apart from how its file was read.

use super::name;
use crate::panel::{PanelBrand, PanelResult};
use crate::problem::listed;
use crate::report::{count, percent, placeholder_note};

/// Beyond this error in total purchases, no model's equity is to be trusted far.
const POOR: f64 = 0.2;
const FEW_HOUSEHOLDS: usize = 100;
const LARGE_SHARE: f64 = 0.15;

pub fn cautions(result: &PanelResult) -> Vec<String> {
    let mut cautions: Vec<String> = placeholder_note(&result.placeholders).into_iter().collect();
    for brand in &result.unfitted {
        cautions.push(format!("{} has no figures, because {}.", brand.name, brand.reason));
    }
    let each = |word: &dyn Fn(&PanelBrand, String) -> Option<String>| {
        listed(result.brands.iter().filter_map(|brand| word(brand, name(result, brand))))
    };
    let missed = each(&|brand, name| {
        let error = brand.holdout_error.filter(|error| error.abs() > POOR)?;
        Some(format!("{} too {} purchases for {name}", percent(error.abs()), if error > 0.0 { "many" } else { "few" }))
    });
    if !missed.is_empty() {
        cautions.push(format!(
            "Tried on periods that it had not seen, the model predicted {missed}, so equity may be off by as much."
        ));
    }
    let loyal = each(&|brand, name| (!brand.shows_dropout).then_some(name));
    if !loyal.is_empty() {
        cautions.push(format!("Dropout cannot be told from these data for {loyal}, so equity there rests on nearly everyone staying. A shorter horizon is safer."));
    }
    let small = each(&|brand, name| {
        (brand.households < FEW_HOUSEHOLDS).then(|| format!("{} households for {name}", count(brand.households as f64)))
    });
    if !small.is_empty() {
        cautions.push(format!("The figures rest on only {small}."));
    }
    let held = each(&|brand, name| {
        let share = brand.largest_household_share;
        (share > LARGE_SHARE).then(|| format!("{} of the equity of {name}", percent(share)))
    });
    if !held.is_empty() {
        cautions.push(format!("One household holds {held}."));
    }
    cautions
}
