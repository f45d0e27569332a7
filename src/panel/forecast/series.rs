//! A blend's demand through the past. It is worked out at even intervals, as close as the file's size allows, and
//! joined by straight lines.

use super::blend::Blend;
use super::book::Book;
use crate::panel::Assumptions;
use crate::panel::brand::{Demand, Prospect};
use crate::panel::timing::Window;
use serde::{Deserialize, Serialize};

/// The periods to value, from the last of the warm-up to the last of all.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub periods: Vec<usize>,
    window: Window,
}

/// Customers valued in one series, summed over its points and models.
const EFFORT: usize = 1_400_000;
const POINTS: [usize; 2] = [4, 26];

impl Plan {
    /// The interval divides a year, so that the same week of each year is among the points.
    pub fn new(book: &Book, blend: &Blend, assumptions: &Assumptions) -> Self {
        let (steps, first) = (&book.steps, assumptions.first_period());
        let most = (EFFORT / book.accounts.len() / blend.members.len()).clamp(POINTS[0], POINTS[1]);
        let least = (steps.last() - steps.of_period(first)).div_ceil(most).max(1);
        let fits_a_year = |stride: &usize| steps.year().is_multiple_of(*stride) || stride.is_multiple_of(steps.year());
        let stride = (least..).find(fits_a_year).unwrap_or(least) * steps.periods_each;
        let mut periods: Vec<usize> = (first + 1..steps.periods).rev().step_by(stride).chain([first]).collect();
        periods.reverse();
        Self { periods, window: assumptions.window() }
    }

    /// With both ends, and about `most` of the points.
    pub fn fewer(&self, most: usize) -> Self {
        let mut periods: Vec<usize> = self.periods.iter().copied().step_by(self.periods.len().div_ceil(most)).collect();
        periods.extend(self.periods.last());
        periods.dedup();
        Self { periods, ..*self }
    }

    /// A few points, among them the period that the trend is measured from.
    pub fn landmarks(&self, since: usize) -> Self {
        let mut plan = self.fewer(2);
        if let Err(place) = plan.periods.binary_search(&since) {
            plan.periods.insert(place, since);
        }
        plan
    }

    /// The last step of the warm-up.
    pub fn start(&self, book: &Book) -> u32 {
        book.steps.of_period(self.periods[0]) as u32
    }

    /// `summarise` of the customers at each point that has a blend.
    pub fn map<'a, const N: usize>(
        &self,
        book: &Book,
        blend_in: &dyn Fn(usize) -> Option<&'a Blend>,
        weights: Option<&[f64]>,
        summarise: &mut dyn FnMut(&mut [Prospect]) -> [f64; N],
    ) -> Vec<Option<[f64; N]>> {
        let all = book.sample(book.steps.last(), weights);
        let point = |&period: &usize| {
            let sample = all.until(book.steps.of_period(period));
            let position = blend_in(period)?.at(&sample);
            let mut prospects = Vec::with_capacity(sample.rows.len());
            for ((row, own), amount) in sample.rows.iter().zip(position.outlooks(self.window)).zip(&position.amounts) {
                prospects.push(Prospect {
                    households: row.customers,
                    joined: row.account.first.into(),
                    active: own.active,
                    demand: row.customers * own.purchases * amount,
                });
            }
            Some(summarise(&mut prospects))
        };
        self.periods.iter().map(point).collect()
    }

    pub fn demands(&self, book: &Book, blend: &Blend, weights: Option<&[f64]>) -> Vec<Option<[f64; 2]>> {
        self.map(book, &|_| Some(blend), weights, &mut |prospects| Demand::of(prospects, self.start(book)).into())
    }
}

/// A value for every period from the first of `periods` to the last, where there is one on either side.
pub fn spread_over_periods<const N: usize>(periods: &[usize], values: &[Option<[f64; N]>]) -> Vec<Option<[f64; N]>> {
    let mut all: Vec<Option<[f64; N]>> = values.iter().take(1).copied().collect();
    for (span, ends) in periods.windows(2).zip(values.windows(2)) {
        for ahead in 1..span[1] - span[0] {
            let share = ahead as f64 / (span[1] - span[0]) as f64;
            all.push(
                ends[0].zip(ends[1]).map(|(a, b)| std::array::from_fn(|part| a[part] + share * (b[part] - a[part]))),
            );
        }
        all.push(ends[1]);
    }
    all
}

impl From<[f64; 2]> for Demand {
    fn from([quantity, known_at_start]: [f64; 2]) -> Self {
        Self { quantity, known_at_start }
    }
}

impl From<Demand> for [f64; 2] {
    fn from(demand: Demand) -> Self {
        [demand.quantity, demand.known_at_start]
    }
}
