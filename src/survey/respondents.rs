//! Respondents one by one: their lifetime values, and the working behind them.

use super::FirstPurchase;
use super::valuation::Valuation;
use crate::input::Survey;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct RespondentValue {
    /// The id in the file.
    pub name: String,
    /// What projects and reports call them.
    pub serial: u32,
    pub last_brand: Option<String>,
    pub weight: f64,
    pub purchases_per_year: f64,
    pub spend_per_purchase: f64,
    /// To each brand.
    pub lifetime_values: Vec<f64>,
}

/// One respondent's value to the own brand, purchase by purchase.
pub struct Working {
    pub respondent: RespondentValue,
    /// From each brand to each brand.
    pub switching: Vec<Vec<f64>>,
    /// The first few.
    pub purchases: Vec<ExpectedPurchase>,
    pub purchases_in_all: u32,
}

pub struct ExpectedPurchase {
    pub years: f64,
    pub chance: f64,
    /// Discounting, with any margin trend and market growth.
    pub factor: f64,
    pub value: f64,
}

const MOST_PURCHASES_SHOWN: u32 = 40;

pub fn list(
    survey: &Survey,
    valuation: &Valuation,
    people: impl Iterator<Item = (usize, f64)>,
) -> Vec<RespondentValue> {
    let mut list = Vec::new();
    valuation.lifetime_values(&[], people, |person, _, values| {
        let respondent = &survey.respondents[person];
        list.push(RespondentValue {
            name: respondent.name.clone(),
            serial: respondent.serial,
            last_brand: respondent.last_brand.map(|brand| survey.brands[brand].clone()),
            weight: valuation.customers.people[person].weight,
            purchases_per_year: respondent.purchases_per_year,
            spend_per_purchase: respondent.spend_per_purchase,
            lifetime_values: values.into(),
        });
    });
    list
}

pub fn working(survey: &Survey, valuation: &Valuation, person: usize) -> Option<Working> {
    let (own, brands) = (valuation.assumptions.own_brand, survey.brands.len());
    let respondent = list(survey, valuation, [(person, 1.0)].into_iter()).pop()?;
    let delay = u32::from(valuation.assumptions.first_purchase == FirstPurchase::AfterOneInterval);
    let mut working = Working { respondent, switching: Vec::new(), purchases: Vec::new(), purchases_in_all: 0 };
    valuation.walk(&[], [(person, 1.0)].into_iter(), |standing| {
        let schedule = standing.schedules[own];
        working.switching =
            (0..brands).map(|from| (0..brands).map(|to| standing.chain.transition(from, to)).collect()).collect();
        working.purchases_in_all = schedule.purchases;
        for purchase in 0..schedule.purchases.min(MOST_PURCHASES_SHOWN) {
            let (chance, factor) = (standing.chain.chance(own), schedule.first * schedule.ratio.powi(purchase as i32));
            let years = f64::from(purchase + delay) / working.respondent.purchases_per_year;
            working.purchases.push(ExpectedPurchase {
                years,
                chance,
                factor,
                value: chance * factor * standing.spend * standing.margins[own],
            });
            standing.chain.step();
        }
    });
    Some(working)
}
