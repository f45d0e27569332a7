//! Which model fits: each is fitted to the calibration periods and made to predict the rest (the paper's Table 2).

use super::brand::{Buyers, spenders};
use super::ledger::{Household, Ledger};
use super::quantity::{Basis, QuantityModel};
use super::timing::{Edge, Fitter, TimingModel, Unfit, Window};
use crate::input::panel::{Brand, Calendar};
use crate::jobs::Task;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Step 0 to 2 tries a timing model, and 3 and 4 a quantity model.
#[derive(Serialize, Deserialize)]
pub struct Compare {
    /// By period, and on the continuous models' clock if that is another.
    by_period: Buyers,
    by_day: Option<Buyers>,
    calibration_periods: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ModelTrial {
    pub name: String,
    /// Why there are no figures, if there are none.
    pub failure: Option<String>,
    pub parameters: BTreeMap<String, Option<f64>>,
    pub standard_errors: BTreeMap<String, Option<f64>>,
    pub edges: Vec<Edge>,
    /// Of a timing model. Discrete and continuous ones are not comparable.
    pub log_likelihood: Option<f64>,
    /// Of a quantity model: the mean absolute percentage error over the groups, in the calibration periods.
    pub calibration_error: Option<f64>,
    /// `Σ (actual − predicted)² / predicted` over the groups, in the holdout. Lower is better.
    pub chi_squared: Option<f64>,
    /// Predicted over actual in the whole holdout, less 1.
    pub total_error: Option<f64>,
    /// By repeat purchases in the calibration periods, from 0 to 7 or more.
    pub groups: Vec<HoldoutGroup>,
    /// Of a timing model: actual and predicted purchases up to each holdout period.
    pub cumulative: Vec<[f64; 2]>,
    /// Households that first bought in the holdout, and so are not compared.
    pub late_households: usize,
}

/// Purchases a household, or quantity a purchase. Null where the group is empty.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct HoldoutGroup {
    pub households: usize,
    pub actual: Option<f64>,
    pub predicted: Option<f64>,
}

pub const TIMING_TRIALS: usize = TimingModel::ALL.len();
pub const TRIALS: u32 = (TIMING_TRIALS + QuantityModel::ALL.len()) as u32;
const GROUPS: usize = 8;

/// One routine splits the purchases, so lines are merged alike on both sides.
struct Split {
    buyers: Buyers,
    ledger: Ledger,
    tick: u32,
    /// As they stood at the end of the calibration; the ledger's own list starts with the same households.
    known: Vec<Household>,
}

impl Compare {
    pub fn new(brand: &Brand, calendar: &Calendar, calibration_periods: usize, basis: Basis) -> Self {
        let [by_period, by_day] =
            [TimingModel::BgBb, TimingModel::BgNbd].map(|model| Buyers::new(brand, calendar, model, basis));
        Self { by_period, by_day: Some(by_day).filter(|_| !brand.days.is_empty()), calibration_periods }
    }
}

impl Task for Compare {
    const NAME: &'static str = "compare";
    const BATCH: usize = 1;
    type Outcome = ModelTrial;

    fn run(&self, steps: &[u32], deliver: &mut dyn FnMut(u32, ModelTrial)) {
        for &step in steps {
            let timing = TimingModel::ALL.get(step as usize).copied();
            let quantity = QuantityModel::ALL[(step as usize).saturating_sub(TIMING_TRIALS)];
            let buyers = self
                .by_day
                .as_ref()
                .filter(|_| timing.is_some_and(|model| model != TimingModel::BgBb))
                .unwrap_or(&self.by_period)
                .clone();
            let (ledger, tick) = (buyers.ledger(), buyers.clock.ends[self.calibration_periods - 1]);
            let split = Split { known: ledger.households_at(tick), buyers, ledger, tick };
            let trial = timing.map_or_else(
                || split.try_quantity(quantity),
                |model| split.try_timing(model, self.calibration_periods),
            );
            let trial =
                trial.unwrap_or_else(|unfit| ModelTrial { failure: Some(unfit.to_string()), ..ModelTrial::default() });
            let (name, late_households) = (
                timing.map_or(quantity.name(), TimingModel::name).into(),
                split.ledger.households.len() - split.known.len(),
            );
            deliver(step, ModelTrial { name, late_households, ..trial });
        }
    }
}

pub fn named(names: &[&str], values: &[Option<f64>]) -> BTreeMap<String, Option<f64>> {
    names.iter().map(|name| name.to_string()).zip(values.iter().copied()).collect()
}

impl Split {
    fn try_timing(&self, model: TimingModel, calibration_periods: usize) -> Result<ModelTrial, Unfit> {
        let mut replay = self.ledger.replay(None);
        let snapshot = replay.until(self.tick);
        let timing = Fitter::new(model, self.buyers.clock.ticks_per_period()).fit(&snapshot.histories)?;
        let holdout = &self.buyers.clock.ends[calibration_periods..];
        let mut forecast = timing.forecast(self.tick, Window::undiscounted(holdout.len()));
        let trial = self.by_group(|then, now| {
            [1.0, f64::from(now.purchases - then.purchases), forecast.of(&then.history(self.tick)).purchases]
        });

        let mut is_known = vec![false; self.known.iter().map(|household| household.id as usize + 1).max().unwrap_or(0)];
        self.known.iter().for_each(|household| is_known[household.id as usize] = true);
        let later: Vec<u32> = self
            .buyers
            .purchases
            .iter()
            .filter(|purchase| purchase.tick > self.tick && is_known.get(purchase.household as usize) == Some(&true))
            .map(|purchase| purchase.tick)
            .collect();
        // The predicted curve is smooth, so a dozen points of it are enough.
        let stride = holdout.len().div_ceil(12);
        let predicted = |periods: usize| {
            let mut forecast = timing.forecast(self.tick, Window::undiscounted(periods));
            snapshot.histories.iter().map(|history| history.households * forecast.of(history).purchases).sum::<f64>()
        };
        let knots: Vec<(usize, f64)> = (0..holdout.len())
            .step_by(stride)
            .chain([holdout.len()])
            .map(|periods| (periods, if periods == 0 { 0.0 } else { predicted(periods) }))
            .collect();
        let point = |(index, &end): (usize, &u32)| {
            let [(from, low), (to, high)] = [knots[index / stride], knots[index / stride + 1]];
            [
                later.partition_point(|&tick| tick <= end) as f64,
                low + (high - low) * (index + 1 - from) as f64 / (to - from) as f64,
            ]
        };
        Ok(ModelTrial {
            parameters: named(model.parameter_names(), &timing.parameters()),
            standard_errors: named(model.parameter_names(), &timing.standard_errors(&snapshot.histories)),
            edges: timing.edges(),
            log_likelihood: Some(timing.log_likelihood),
            cumulative: holdout.iter().enumerate().map(point).collect(),
            ..trial
        })
    }

    fn try_quantity(&self, model: QuantityModel) -> Result<ModelTrial, Unfit> {
        let mut replay = self.ledger.replay(None);
        let snapshot = replay.until(self.tick);
        if snapshot.repeat_buyers() < super::timing::FEWEST_REPEAT_BUYERS {
            return Err(Unfit::TooFewRepeatBuyers);
        }
        let quantity = model.fit(snapshot, || spenders(&self.ledger, self.tick, None))?;
        let predicted = |household: &Household| quantity.predict(household.purchases, household.mean_quantity);
        let total = |household: &Household| f64::from(household.purchases) * household.mean_quantity;
        let fitted = self.by_group(|then, _| [1.0, then.mean_quantity, predicted(then)]).groups;
        let errors = fitted.iter().filter_map(|group| {
            Some((1.0, (group.predicted? / group.actual.filter(|&actual| actual > 0.0)? - 1.0).abs()))
        });
        let names = quantity.model().parameter_names();
        Ok(ModelTrial {
            parameters: named(&names, &quantity.parameters().map(Some)),
            standard_errors: named(&names, &quantity.standard_errors(snapshot)),
            calibration_error: crate::stats::weighted_mean(errors),
            ..self.by_group(|then, now| {
                let purchases = f64::from(now.purchases - then.purchases);
                [purchases, total(now) - total(then), purchases * predicted(then)]
            })
        })
    }

    /// Sums `[weight, actual, predicted]` of each household, given how it stood then and stands now.
    fn by_group(&self, mut measure: impl FnMut(&Household, &Household) -> [f64; 3]) -> ModelTrial {
        let mut sums = [(0, [0.0; 3]); GROUPS];
        for (then, now) in self.known.iter().zip(&self.ledger.households) {
            let ((households, sum), own) =
                (&mut sums[(then.purchases as usize - 1).min(GROUPS - 1)], measure(then, now));
            (*households, *sum) = (*households + 1, std::array::from_fn(|k| sum[k] + own[k]));
        }
        let group = |&(households, [weight, actual, predicted]): &(usize, [f64; 3])| HoldoutGroup {
            households,
            actual: (weight > 0.0).then(|| actual / weight),
            predicted: (weight > 0.0).then(|| predicted / weight),
        };
        let groups: Vec<HoldoutGroup> = sums.iter().map(group).collect();
        let terms: Vec<f64> = groups
            .iter()
            .filter_map(|group| Some((group.actual? - group.predicted?).powi(2) / group.predicted?))
            .collect();
        let [actual, predicted] = [1, 2].map(|k| sums.iter().map(|(_, sum)| sum[k]).sum::<f64>());
        let chi_squared = Some(terms.iter().sum::<f64>()).filter(|sum| sum.is_finite() && !terms.is_empty());
        ModelTrial {
            chi_squared,
            total_error: (actual > 0.0).then(|| predicted / actual - 1.0),
            groups,
            ..ModelTrial::default()
        }
    }
}

/// The one with the lowest holdout error.
pub fn best(trials: &[ModelTrial]) -> Option<&ModelTrial> {
    trials
        .iter()
        .filter(|trial| trial.chi_squared.is_some())
        .min_by(|a, b| a.chi_squared.partial_cmp(&b.chi_squared).unwrap_or(std::cmp::Ordering::Equal))
}
