//! One forecast from an earlier date, beside what the customers known then went on to pay.

use super::doubt::Situation;
use crate::input::panel::Purchase;
use crate::panel::customers::{Customers, Row};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Backtest {
    /// The last day or period that it saw.
    pub as_of: String,
    /// How many it forecast.
    pub periods: usize,
    pub customers: usize,
    pub predicted: f64,
    pub actual: f64,
    /// What they had paid in the same periods a year before, or in the latest periods where the file has no such year.
    pub naive: f64,
    pub naive_is_year_before: bool,
    /// The root mean squared error for one customer.
    pub customer_error: f64,
    pub naive_customer_error: f64,
    /// The share of customers whose payments lay within their own range.
    pub within_range: f64,
    /// From the tenth of customers with the highest forecast to that with the lowest.
    pub tenths: Vec<Tenth>,
    /// The spread of the months' relative errors, beyond the whole forecast's.
    pub monthly_error: Option<f64>,
    pub situation: Situation,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Tenth {
    pub predicted: f64,
    pub actual: f64,
    pub naive: f64,
}

type Purchases<'a, 'b> = &'b mut dyn Iterator<Item = &'a Purchase>;

impl Backtest {
    pub(super) fn new(as_of: String, periods: usize, situation: Situation) -> Self {
        Self {
            as_of,
            periods,
            situation,
            customers: 0,
            predicted: 0.0,
            actual: 0.0,
            naive: 0.0,
            naive_is_year_before: false,
            customer_error: 0.0,
            naive_customer_error: 0.0,
            within_range: 0.0,
            tenths: vec![Tenth::default(); 10],
            monthly_error: None,
        }
    }

    /// `price` turns demand into money. The ranges are of ticks.
    pub(super) fn score(
        &mut self,
        customers: &Customers,
        price: f64,
        purchases: Purchases,
        ahead: RangeInclusive<u32>,
        before: RangeInclusive<u32>,
    ) {
        let mut rows: Vec<Tenth> =
            customers.rows.iter().map(|row| Tenth { predicted: price * row.demand(), ..Tenth::default() }).collect();
        let places = places(customers);
        for purchase in purchases {
            let Some(&Some(place)) = places.get(purchase.household as usize) else { continue };
            if ahead.contains(&purchase.tick) {
                rows[place].actual += purchase.spend;
            } else if before.contains(&purchase.tick) {
                rows[place].naive += purchase.spend;
            }
        }
        let count = rows.len() as f64;
        let is_within = |(row, own): &(&Row, &Tenth)| {
            let [low, high] = customers.range(row).map(|demand| price * demand);
            low - 0.005 <= own.actual && own.actual <= high + 0.005
        };
        self.within_range = customers.rows.iter().zip(&rows).filter(is_within).count() as f64 / count;
        rows.sort_unstable_by(|a, b| b.predicted.total_cmp(&a.predicted));
        let mut rank = 0;
        // Customers with the same forecast share what they paid, so that their order does not matter.
        for tied in rows.chunk_by(|a, b| a.predicted == b.predicted) {
            let mean = |amount: fn(&Tenth) -> f64| tied.iter().map(amount).sum::<f64>() / tied.len() as f64;
            let (actual, naive) = (mean(|own| own.actual), mean(|own| own.naive));
            for own in tied {
                let tenth = &mut self.tenths[10 * rank / rows.len()];
                tenth.predicted += own.predicted;
                tenth.actual += actual;
                tenth.naive += naive;
                rank += 1;
            }
        }
        let sum = |amount: fn(&Tenth) -> f64| rows.iter().map(amount).sum::<f64>();
        self.customers = rows.len();
        self.predicted = sum(|own| own.predicted);
        self.actual = sum(|own| own.actual);
        self.naive = sum(|own| own.naive);
        self.customer_error = (sum(|own| (own.predicted - own.actual).powi(2)) / count).sqrt();
        self.naive_customer_error = (sum(|own| (own.naive - own.actual).powi(2)) / count).sqrt();
    }

    /// Each of `blocks` is a tick, from that of the cut on, and the revenue that was forecast up to it.
    pub(super) fn score_months(&mut self, customers: &Customers, purchases: Purchases, blocks: &[(u32, f64)]) {
        let (places, mut actuals) = (places(customers), vec![0.0; blocks.len() + 1]);
        for purchase in purchases.filter(|own| matches!(places.get(own.household as usize), Some(Some(_)))) {
            actuals[blocks.partition_point(|&(end, _)| end < purchase.tick)] += purchase.spend;
        }
        // Each month counts by its size, or one with next to nothing in it would decide the rest.
        let (level, mut squares, mut sizes) = (self.actual / self.predicted, 0.0, 0.0);
        for (ends, actual) in blocks.windows(2).zip(&actuals[1..]) {
            let predicted = level * (ends[1].1 - ends[0].1);
            let size = predicted.midpoint(*actual);
            if size > 0.0 {
                squares += (predicted - actual).powi(2) / size;
                sizes += size;
            }
        }
        self.monthly_error = (blocks.len() > 2 && sizes > 0.0).then(|| (squares / sizes).sqrt());
    }
}

/// Each household's place among the rows.
fn places(customers: &Customers) -> Vec<Option<usize>> {
    let mut places = vec![None; customers.rows.iter().map(|row| row.household.id as usize + 1).max().unwrap_or(0)];
    for (place, row) in customers.rows.iter().enumerate() {
        places[row.household.id as usize] = Some(place);
    }
    places
}
