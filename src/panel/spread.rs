//! How far what a customer really pays may lie from what is expected: it may have left, may leave, and orders by chance.

use super::customers::{Customers, Row};
use crate::stats::special::normal_quantile;

/// Of a customer's purchases in a window, discounted.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    /// The chance of any.
    pub any: f64,
    /// Their expected square, and the most that there can be.
    pub square: f64,
    pub most: f64,
}

/// The squared relative spread of an active customer's rate of ordering, over what its history leaves open.
const DRIFT: f64 = 0.2;
/// What a customer's range leaves out on either side.
const TAIL: f64 = 0.05;

impl Customers {
    /// Of one customer's demand.
    pub fn variance(&self, row: &Row) -> f64 {
        let size = self.scatter / f64::from(row.household.purchases + 1);
        let square = self.spread(row).square * (1.0 + size) + row.outlook.purchases * self.scatter;
        (row.pq * row.pq * square - row.demand().powi(2)).max(0.0)
    }

    /// The middle 90% of it: nothing with some chance, and otherwise a gamma with the right mean and variance.
    pub fn range(&self, row: &Row) -> [f64; 2] {
        let (spread, mean) = (self.spread(row), row.demand());
        if spread.any <= TAIL || mean <= 0.0 {
            // The expected value is itself one of the outcomes to allow for.
            return [0.0, mean.max(0.0)];
        }
        let relative = ((self.variance(row) / (mean * mean) + 1.0) * spread.any - 1.0).max(0.0);
        let most = spread.most * row.pq * (1.0 + self.scatter.sqrt());
        let [low, high] = [TAIL, 1.0 - TAIL].map(|share| {
            let among_any = (share - (1.0 - spread.any)) / spread.any;
            if among_any <= 0.0 {
                return 0.0;
            }
            // Wilson and Hilferty's cube root.
            let root = 1.0 - relative / 9.0 + normal_quantile(among_any) * relative.sqrt() / 3.0;
            (mean / spread.any * root.max(0.0).powi(3)).min(most)
        });
        [low.min(mean), high.max(mean)]
    }

    /// Purchases are Poisson, at a rate that is as uncertain as the customer's history and its life ahead make it.
    fn spread(&self, row: &Row) -> Spread {
        if let Some(spread) = row.spread {
            return spread;
        }
        let active = row.outlook.active.max(f64::MIN_POSITIVE);
        let orders = row.outlook.purchases / active;
        let fading = (self.years * row.next_year / row.outlook.purchases.max(f64::MIN_POSITIVE) - 1.0).clamp(0.0, 3.0);
        let relative = (1.0 + 1.0 / f64::from(row.household.purchases)) * (1.0 + DRIFT + fading) - 1.0;
        Spread {
            any: -active * (-(orders * relative).ln_1p() / relative).exp_m1(),
            square: active * orders * (1.0 + orders * (1.0 + relative)),
            most: f64::MAX.sqrt(),
        }
    }
}
