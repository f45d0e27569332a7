//! The household model of the paper's appendix: which brand, whether to buy, and how many units.

use super::brand::Sales;
use super::description::activity;
use crate::input::panel::{Brand, DISPLAY, FEATURE};
use crate::jobs::Task;
use crate::stats::glm::Family;
use crate::stats::logit::Choices;
use crate::stats::softmax;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct FitHouseholds {
    pub shelves: Shelves,
    /// The paper counts a choice in the loyalty that explains it, and lets loyalty into the effect of category value.
    pub as_in_paper: bool,
}

/// What each brand offered in each period, and what a sample of households bought.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shelves {
    pub brands: Vec<String>,
    /// Period by brand: price, display and feature.
    pub offers: Vec<Vec<[f64; 3]>>,
    pub shoppers: Vec<Shopper>,
    /// The share of the panel's households that are among `shoppers`.
    pub sampled: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shopper {
    pub id: u32,
    /// Period, brand and units.
    pub purchases: Vec<(u32, usize, f32)>,
    /// Of the category, a period.
    pub consumption: f64,
    /// Each brand's share of its purchases.
    pub loyalty: Vec<f64>,
}

/// Each coefficient and its standard error, or `None` for one that the data cannot show.
type Estimates = Vec<Option<[f64; 2]>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HouseholdFit {
    /// Price, display, feature, loyalty, and then each brand's constant.
    pub choice: Estimates,
    /// Constant, consumption, category value, and the household's usual category value.
    pub incidence: Estimates,
    /// Constant, consumption, price, display and feature. Empty where units do not vary.
    pub quantity: Estimates,
    /// For each shopper.
    usual_values: Vec<f64>,
}

/// What one household does about one brand in one period.
pub struct Behaviour {
    pub chance: f64,
    pub units: f64,
    /// Of expected units, to the brand's price.
    pub elasticity: f64,
}

/// Incidence has a row for every household and period, so a large panel is sampled down to about this many.
const MOST_ROWS: usize = 400_000;

impl Shelves {
    pub fn new(brands: &[&Brand], periods: usize, households: usize) -> Self {
        let offer = |brand: &&Brand| {
            (
                Sales::new(brand, periods).positive_prices(),
                [DISPLAY, FEATURE].map(|name| activity(brand, name, periods).unwrap_or(vec![0.0; periods])),
            )
        };
        let series: Vec<_> = brands.iter().map(offer).collect();
        let offers = (0..periods)
            .map(|period| {
                series
                    .iter()
                    .map(|(prices, [display, feature])| [prices[period], display[period], feature[period]])
                    .collect()
            })
            .collect();
        let stride = (households * periods).div_ceil(MOST_ROWS).max(1) as u32;
        let mut shoppers: BTreeMap<u32, Shopper> = BTreeMap::new();
        for (index, brand) in brands.iter().enumerate() {
            for (purchase, &units) in
                brand.purchases.iter().zip(&brand.units).filter(|(purchase, _)| purchase.household % stride == 0)
            {
                let id = purchase.household;
                let shopper = shoppers.entry(id).or_insert_with(|| Shopper {
                    id,
                    purchases: Vec::new(),
                    consumption: 0.0,
                    loyalty: vec![0.0; brands.len()],
                });
                shopper.purchases.push((purchase.tick, index, units));
                shopper.consumption += purchase.quantity / periods as f64;
                shopper.loyalty[index] += 1.0;
            }
        }
        shoppers.values_mut().for_each(|shopper| shopper.loyalty = crate::stats::shares(&shopper.loyalty));
        Self {
            brands: brands.iter().map(|brand| brand.name.clone()).collect(),
            offers,
            sampled: shoppers.len() as f64 / households as f64,
            shoppers: shoppers.into_values().collect(),
        }
    }
}

impl Task for FitHouseholds {
    const NAME: &'static str = "household model";
    const BATCH: usize = 1;
    type Outcome = Result<HouseholdFit, String>;

    fn run(&self, _: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        deliver(0, self.fit());
    }
}

impl FitHouseholds {
    pub fn fit(&self) -> Result<HouseholdFit, String> {
        let Shelves { offers, shoppers, .. } = &self.shelves;
        let mut fit = HouseholdFit {
            choice: self.choice()?,
            incidence: Vec::new(),
            quantity: Vec::new(),
            usual_values: Vec::new(),
        };
        let (mut rows, mut bought, mut chances) =
            (Vec::new(), vec![0.0; shoppers.len() * offers.len()], vec![0.0; offers[0].len()]);
        for (index, shopper) in shoppers.iter().enumerate() {
            let values: Vec<f64> =
                offers.iter().map(|offers| fit.category_value(shopper, offers, &mut chances)).collect();
            // Loyal households have a high category value whatever the prices, which says nothing of promotions.
            let usual = if self.as_in_paper { 0.0 } else { values.iter().sum::<f64>() / values.len() as f64 };
            rows.extend(values.into_iter().flat_map(|value| [1.0, shopper.consumption, value, usual]));
            fit.usual_values.push(usual);
            shopper.purchases.iter().for_each(|&(period, ..)| bought[index * offers.len() + period as usize] = 1.0);
        }
        fit.incidence =
            Family::Logit.fit(&rows, &bought).ok_or("the model of whether households buy did not settle")?;

        let purchases =
            || shoppers.iter().flat_map(|shopper| shopper.purchases.iter().map(move |purchase| (shopper, purchase)));
        let units: Vec<f64> = purchases().map(|(_, &(.., units))| units.into()).collect();
        let are_counts =
            units.iter().all(|units| units.fract() == 0.0 && (1.0..500.0).contains(units)) && units.contains(&1.0);
        if are_counts && units.iter().filter(|&&units| units > 1.0).count() * 20 > units.len() {
            let rows: Vec<f64> = purchases()
                .flat_map(|(shopper, &(period, brand, _))| {
                    [1.0, shopper.consumption].into_iter().chain(offers[period as usize][brand])
                })
                .collect();
            fit.quantity = Family::TruncatedPoisson.fit(&rows, &units).unwrap_or_default();
        }
        Ok(fit)
    }

    fn choice(&self) -> Result<Estimates, String> {
        let Shelves { offers, shoppers, .. } = &self.shelves;
        let brands = offers[0].len();
        let (mut values, mut outcomes) = (Vec::new(), Vec::new());
        for shopper in shoppers {
            let count = shopper.purchases.len() as f64;
            for &(period, chosen, _) in &shopper.purchases {
                for (brand, offer) in offers[period as usize].iter().enumerate() {
                    let is_chosen = f64::from(u8::from(brand == chosen));
                    let others = (shopper.loyalty[brand] * count - is_chosen) / (count - 1.0).max(1.0);
                    values.extend(offer.iter().chain([if self.as_in_paper {
                        &shopper.loyalty[brand]
                    } else {
                        &others
                    }]));
                    outcomes.push(is_chosen);
                }
            }
        }
        brand_choice(brands, 4, &values, &outcomes).ok_or("the model of brand choice cannot be fitted: it needs prices that move, and households that buy more than one brand".into())
    }
}

/// A conditional logit with a constant for each brand but the first. Variables that never set brands apart are left out.
pub fn brand_choice(brands: usize, variables: usize, values: &[f64], outcomes: &[f64]) -> Option<Estimates> {
    let spread = |variable: usize| {
        let gaps = values.chunks_exact(brands * variables).flat_map(|rows| {
            (1..brands).map(move |brand| {
                rows[brand * variables + variable] - rows[variable] - values[brand * variables + variable]
                    + values[variable]
            })
        });
        (gaps.map(|gap| gap * gap).sum::<f64>() / outcomes.len() as f64).sqrt()
    };
    let scales = (0..variables)
        .map(|variable| (variable, spread(variable)))
        .chain((1..brands).map(|brand| (variables + brand, 1.0)));
    let free: Vec<(usize, f64)> = scales.filter(|&(_, spread)| spread > 1e-12).collect();
    let basis = DMatrix::from_fn(variables + brands, free.len(), |row, column| {
        if row == free[column].0 { 1.0 / free[column].1 } else { 0.0 }
    });
    let (offsets, weights) = (vec![0.0; brands], vec![1.0; outcomes.len() / brands]);
    let fit = Choices {
        alternatives: brands,
        variables,
        constants: true,
        offsets: &offsets,
        values,
        outcomes,
        weights: &weights,
    }
    .fit(&basis, DVector::zeros(free.len()))
    .ok()?;
    let covariance = fit.information.cholesky()?.inverse();
    let estimate = |at: usize| [fit.coefficients[at], covariance[(at, at)].sqrt()].map(|value| value / free[at].1);
    Some(
        (0..variables + brands).map(|index| free.iter().position(|&(other, _)| other == index).map(estimate)).collect(),
    )
}

fn linear(estimates: &[Option<[f64; 2]>], values: &[f64]) -> f64 {
    estimates
        .iter()
        .zip(values)
        .map(|(estimate, value)| estimate.map_or(0.0, |[coefficient, _]| coefficient * value))
        .sum()
}

impl HouseholdFit {
    /// `ln Σ exp U`, leaving each brand's chance of being chosen in `chances`.
    fn category_value(&self, shopper: &Shopper, offers: &[[f64; 3]], chances: &mut [f64]) -> f64 {
        for (brand, (chance, [price, display, feature])) in chances.iter_mut().zip(offers).enumerate() {
            *chance = linear(&self.choice, &[*price, *display, *feature, shopper.loyalty[brand]])
                + linear(&self.choice[4 + brand..], &[1.0]);
        }
        softmax(chances)
    }

    /// Expected units are `Pr(buy)·Pr(brand)·E(units)`, so the elasticity is the sum of
    /// `β₂γ₁p·Pr(brand)(1 − Pr(buy))`, `γ₁p(1 − Pr(brand))` and `π₂p·Var(units)/E(units)`.
    pub fn behaviour(&self, shelves: &Shelves, shopper: usize, offers: &[[f64; 3]], brand: usize) -> Behaviour {
        let (own, [price, display, feature]) = (&shelves.shoppers[shopper], offers[brand]);
        let mut chances = vec![0.0; offers.len()];
        let value = self.category_value(own, offers, &mut chances);
        let [_, buys, _] = Family::Logit
            .moments(linear(&self.incidence, &[1.0, own.consumption, value, self.usual_values[shopper]]).min(30.0));
        let counts = || {
            Family::TruncatedPoisson
                .moments(linear(&self.quantity, &[1.0, own.consumption, price, display, feature]).clamp(-30.0, 6.0))
        };
        let [_, units, variance] = if self.quantity.is_empty() { [0.0, 1.0, 0.0] } else { counts() };
        let (appeal, nesting, amount) = (
            linear(&self.choice, &[price]),
            linear(&self.incidence, &[0.0, 0.0, 1.0]),
            linear(&self.quantity, &[0.0, 0.0, price]),
        );
        let elasticity =
            appeal * (nesting * chances[brand] * (1.0 - buys) + 1.0 - chances[brand]) + amount * variance / units;
        Behaviour { chance: buys * chances[brand], units, elasticity }
    }
}
