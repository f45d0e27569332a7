//! How far what really comes in may lie from a forecast. All spreads are standard deviations of logarithms.
//!
//! Customers' own randomness is worked out. The model's error starts from what public logs of the same length show,
//! and is scaled by how the file's own backtests did against that.

use super::Backtest;
use super::months::Timeline;
use super::task::Fitted;
use crate::panel::customers::Customers;
use crate::panel::timing::Window;
use serde::{Deserialize, Serialize};

/// What a forecast's error depends on, before its record is seen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Situation {
    pub years_seen: f64,
    pub years_ahead: f64,
    /// The standard deviation of the total from customers' own randomness, as a share of it.
    pub randomness: f64,
    pub repeat_customers: usize,
    /// Whether the model allows for seasons, and whether it was given one.
    pub has_seasons: bool,
    pub has_given_season: bool,
    pub is_subscription: bool,
}

pub struct Doubt {
    /// On the usual error.
    scale: f64,
    /// A month's own error, beside the level's.
    monthly: f64,
}

/// The model's usual error over a year, with a year of history or less, and with three or more.
const SHORT: f64 = 0.16;
const LONG: f64 = 0.07;
/// What is added for a model that ignores seasons.
const SEASONLESS: f64 = 0.1;
/// How many backtests of a file's own the public logs count for.
const PRIOR_TESTS: f64 = 2.0;
/// In standard deviations. One wild test should not decide the interval alone.
const WORST_MISS: f64 = 4.0;
/// A peak that was never seen lifts a year more than a trough can lower it.
const UNSEEN_PEAK: f64 = 0.12;
const MONTHLY: f64 = 0.12;
/// Student's 97.5% point at about twelve degrees of freedom: the spread is itself an estimate.
const REACH: f64 = 2.15;

impl Situation {
    pub(super) fn new(
        fitted: &Fitted,
        timeline: &Timeline,
        back: usize,
        customers: &Customers,
        window: Window,
    ) -> Self {
        let (mut demand, mut variance, mut repeat_customers) = (0.0, 0.0, 0);
        for row in &customers.rows {
            demand += row.demand();
            variance += customers.variance(row);
            repeat_customers += usize::from(row.household.purchases > 1);
        }
        Self {
            years_seen: (timeline.seen - back) as f64 / timeline.periods_per_year,
            years_ahead: window.annuity() / timeline.periods_per_year,
            randomness: if demand > 0.0 { variance.sqrt() / demand } else { 0.0 },
            repeat_customers,
            has_seasons: fitted.is_blend(),
            has_given_season: matches!(fitted, Fitted::Blend(recipe, _) if recipe.season.is_some()),
            is_subscription: matches!(fitted, Fitted::Blend(_, own) if own.is_subscription()),
        }
    }

    /// The same for another horizon.
    fn over(self, years_ahead: f64) -> Self {
        let shorter = if years_ahead > 0.0 { (self.years_ahead / years_ahead).powf(0.25) } else { 1.0 };
        Self { years_ahead, randomness: self.randomness * shorter, ..self }
    }

    pub(super) fn has_unseen_season(self) -> bool {
        self.years_seen < 0.98 && !self.has_given_season && !self.is_subscription
    }

    fn model_error(self) -> f64 {
        let known = ((self.years_seen - 1.0) / 2.0).clamp(0.0, 1.0);
        let usual = (SHORT + (LONG - SHORT) * known).hypot(if self.has_seasons { 0.0 } else { SEASONLESS });
        usual * self.years_ahead.clamp(1.0, 10.0).powf(0.4)
    }

    /// That of the customers, and of fitting a model to so few of them.
    fn chance_error(self) -> f64 {
        let fitting = (self.years_ahead / self.years_seen).clamp(0.5, 4.0) / self.repeat_customers.max(1) as f64;
        (self.randomness.powi(2) + fitting).sqrt()
    }
}

impl Doubt {
    pub fn new(backtests: &[Backtest], now: Situation) -> Self {
        let (mut squares, mut tests) = (PRIOR_TESTS, PRIOR_TESTS);
        let (mut monthly, mut timed) = (MONTHLY.powi(2), 1.0);
        for own in backtests {
            let (model, chance) = (own.situation.model_error().powi(2), own.situation.chance_error().powi(2));
            // A test says little of today's model if chance could decide it, or if it had far less history.
            let mut weight = model / (model + chance) * own.situation.years_seen / now.years_seen;
            if own.situation.has_unseen_season() && !now.has_unseen_season() {
                weight *= 0.25;
            }
            squares += weight * ((own.predicted / own.actual).ln().powi(2) / (model + chance)).min(WORST_MISS.powi(2));
            tests += weight;
            if let Some(error) = own.monthly_error {
                let weight = own.situation.years_seen.min(2.0).powi(2);
                monthly += weight * error.powi(2);
                timed += weight;
            }
        }
        Self { scale: (squares / tests).sqrt(), monthly: (monthly / timed).sqrt() }
    }

    /// What the forecast is multiplied by at either end of its 95% interval.
    pub fn factors(&self, situation: Situation) -> [f64; 2] {
        self.reach(situation, situation.chance_error())
    }

    /// The same for the month that lies so many years ahead. A total's error is that of its middle.
    pub fn factors_of_a_month(&self, situation: Situation, years: f64) -> [f64; 2] {
        let chance = situation.over(1.0 / 12.0).chance_error();
        // Bills do not swing from month to month as orders do.
        self.reach(
            situation.over(2.0 * years),
            if situation.is_subscription { chance } else { self.monthly.max(chance) },
        )
    }

    fn reach(&self, situation: Situation, chance: f64) -> [f64; 2] {
        let reach = (REACH * (self.scale * situation.model_error()).hypot(chance)).min(5.0);
        [-reach, reach + if situation.has_unseen_season() { UNSEEN_PEAK } else { 0.0 }].map(f64::exp)
    }
}
