//! The household model's view of a price cut, to set beside the VAR's (the paper's Tables 5 and 6).

use super::brand::{Buyers, Models};
use super::household_model::{HouseholdFit, Shelves};
use super::ledger::Household;
use super::timing::Window;
use crate::jobs::Task;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct Validate {
    pub shelves: Shelves,
    pub fit: HouseholdFit,
    /// The buyers and models of the brands that come first on the shelves.
    pub valued: Vec<(Buyers, Models)>,
    pub first_period: usize,
    pub window: Window,
    pub price_cut: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct HouseholdModel {
    /// What is needed, where there are no figures.
    pub obstacle: Option<String>,
    pub households: usize,
    pub coefficients: Vec<HouseholdCoefficient>,
    pub brands: Vec<HouseholdEffect>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct HouseholdCoefficient {
    pub part: String,
    pub term: String,
    pub estimate: f64,
    pub standard_error: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct HouseholdEffect {
    pub name: String,
    pub point_elasticity: f64,
    /// `ln(sales with the cut ÷ sales without) ÷ ln(1 − cut)`.
    pub simulated_elasticity: f64,
    /// In the same period, and 4 and 13 periods on; null where the panel ends too soon.
    pub dpq_change: [Option<f64>; 3],
}

pub const DELAYS: [usize; 3] = [0, 4, 13];
/// The paper averages over five weeks drawn at random; here they are evenly spaced.
const TRIALS: usize = 5;

impl Task for Validate {
    const NAME: &'static str = "validate";
    const BATCH: usize = 1;
    type Outcome = HouseholdModel;

    fn run(&self, _: &[u32], deliver: &mut dyn FnMut(u32, HouseholdModel)) {
        let model = HouseholdModel {
            obstacle: None,
            households: self.shelves.shoppers.len(),
            coefficients: self.coefficients(&self.fit),
            brands: (0..self.valued.len()).map(|brand| self.effect(&self.fit, brand)).collect(),
        };
        if model.brands.iter().all(|own| (own.point_elasticity + own.simulated_elasticity).is_finite()) {
            deliver(0, model);
        } else {
            let obstacle = "it predicts no sales at some prices, and needs more purchases";
            deliver(0, HouseholdModel { obstacle: Some(obstacle.into()), ..HouseholdModel::default() });
        }
    }
}

impl Validate {
    fn coefficients(&self, fit: &HouseholdFit) -> Vec<HouseholdCoefficient> {
        let owned = |terms: &[&str]| terms.iter().map(|term| term.to_string()).collect::<Vec<_>>();
        let choice = owned(&["Price", "Display", "Feature", "Brand loyalty"])
            .into_iter()
            .chain(self.shelves.brands.iter().map(|name| format!("Constant: {name}")))
            .collect();
        let parts = [
            (
                "Purchase incidence",
                &fit.incidence,
                owned(&["Constant", "Consumption", "Category value", "Usual category value"]),
            ),
            ("Brand choice", &fit.choice, choice),
            ("Purchase quantity", &fit.quantity, owned(&["Constant", "Consumption", "Price", "Display", "Feature"])),
        ];
        let rows = parts.into_iter().flat_map(|(part, estimates, terms)| {
            terms.into_iter().zip(estimates).map(move |(term, estimate)| (part, term, *estimate))
        });
        rows.filter_map(|(part, term, estimate)| {
            estimate.map(|[estimate, standard_error]| HouseholdCoefficient {
                part: part.into(),
                term,
                estimate,
                standard_error,
            })
        })
        .collect()
    }

    /// Takes expectations where the paper draws: each household that did not buy might have, and its value would move.
    fn effect(&self, fit: &HouseholdFit, brand: usize) -> HouseholdEffect {
        let (shelves @ Shelves { offers, shoppers, sampled, .. }, (buyers, models)) =
            (&self.shelves, &self.valued[brand]);
        let (ledger, ends) = (buyers.ledger(), &buyers.clock.ends);
        let mut forecast = models.timing.forecast(ends[ends.len() - 1], self.window);
        let mut demand = |own: &Household, tick| {
            forecast.of(&own.history(tick)).purchases * models.quantity.predict(own.purchases, own.mean_quantity)
        };
        let span = offers.len().saturating_sub(self.first_period + DELAYS[2] + 1);
        let (mut units, mut weighted_elasticity, mut changes) = ([0.0; 2], 0.0, [const { Vec::new() }; 3]);
        for period in (0..TRIALS).map(|trial| self.first_period + span * (2 * trial + 1) / (2 * TRIALS)) {
            let mut cheaper = offers[period].clone();
            cheaper[brand][0] *= 1.0 - self.price_cut;
            let mut won: BTreeMap<u32, f64> = BTreeMap::new();
            for (index, shopper) in shoppers.iter().enumerate() {
                let [usual, cut] =
                    [&offers[period], &cheaper].map(|offers| fit.behaviour(shelves, index, offers, brand));
                units = [units[0] + usual.chance * usual.units, units[1] + cut.chance * cut.units];
                weighted_elasticity += usual.chance * usual.units * usual.elasticity;
                if !shopper.purchases.iter().any(|&(other, bought, _)| (other as usize, bought) == (period, brand)) {
                    won.insert(shopper.id, (cut.chance - usual.chance) / (1.0 - usual.chance).max(1e-9));
                }
            }
            for (changes, &tick) in changes.iter_mut().zip(DELAYS.iter().filter_map(|delay| ends.get(period + delay))) {
                let (mut strangers, mut total, mut gained, extra) = (won.clone(), 0.0, 0.0, ends[period]);
                for own in ledger.households_at(tick) {
                    let before = demand(&own, tick);
                    let with_purchase = Household {
                        first: own.first.min(extra),
                        latest: own.latest.max(extra),
                        purchases: own.purchases + 1,
                        ..own
                    };
                    total += before;
                    gained += strangers
                        .remove(&own.id)
                        .map_or(0.0, |chance| chance * (demand(&with_purchase, tick) - before));
                }
                let newcomer = Household {
                    id: 0,
                    first: extra,
                    latest: extra,
                    purchases: 1,
                    mean_quantity: models.quantity.mean(),
                };
                changes.push((
                    1.0,
                    (gained + strangers.values().sum::<f64>() * demand(&newcomer, tick)) / (sampled * total),
                ));
            }
        }
        HouseholdEffect {
            name: self.shelves.brands[brand].clone(),
            point_elasticity: weighted_elasticity / units[0],
            simulated_elasticity: (units[1] / units[0]).ln() / (-self.price_cut).ln_1p(),
            dpq_change: changes.map(|changes| crate::stats::weighted_mean(changes).filter(|change| change.is_finite())),
        }
    }
}
