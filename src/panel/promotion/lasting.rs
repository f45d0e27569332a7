//! Whether promotions change households for good, judged from the households and not from the equity series, which
//! reads any promoted purchase as loyalty.

use crate::input::panel::Purchases;
use crate::jobs::Task;
use crate::stats::regression::Regression;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Lasting {
    /// By period.
    pub purchases: Purchases,
    /// How strongly each period was promoted: `−ln price`, or the shocked variable.
    pub promotion: Vec<f64>,
    /// Half a year, in periods.
    pub reach: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum LastingEffect {
    Gain,
    Loss,
    /// No lasting effect is shown, which is not proof that there is none.
    None,
}

/// One-sided 1%.
pub const THRESHOLD: f64 = 2.33;

#[derive(Default)]
struct Observations {
    rows: Vec<[f64; 2]>,
    periods: Vec<u32>,
    households: Vec<u32>,
}

impl LastingEffect {
    pub fn of([buy_more, stay]: [Option<f64>; 2]) -> Option<Self> {
        Some(match buy_more.or(stay)? {
            _ if buy_more.is_some_and(|z| z < -THRESHOLD) => Self::Loss,
            z if z.max(stay.unwrap_or(z)) > THRESHOLD => Self::Gain,
            _ => Self::None,
        })
    }
}

impl Task for Lasting {
    const NAME: &'static str = "lasting";
    const BATCH: usize = 1;
    /// z₁: do people buy more after a promoted period than before it? z₂: do those won in one stay?
    type Outcome = [Option<f64>; 2];

    fn run(&self, _: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let last = self.promotion.len() as u32 - 1;
        // A purchase counts for less in a period when everyone was buying.
        let mut weights = vec![0.0; self.promotion.len()];
        self.purchases.iter().for_each(|purchase| weights[purchase.tick as usize] += 1.0);
        weights.iter_mut().for_each(|weight: &mut f64| *weight = weight.recip());
        let mut purchases: Vec<(u32, u32)> =
            self.purchases.iter().map(|purchase| (purchase.household, purchase.tick)).collect();
        purchases.sort_unstable();
        let (mut neighbours, mut newcomers) = (Observations::default(), Observations::default());
        for own in purchases.chunk_by(|a, b| a.0 == b.0) {
            let mut passed = vec![0.0];
            own.iter().for_each(|&(_, period)| passed.push(passed[passed.len() - 1] + weights[period as usize]));
            for (index, &(household, period)) in own.iter().enumerate() {
                let (from, to) = (
                    own.partition_point(|other| other.1 + self.reach < period),
                    own.partition_point(|other| other.1 <= period + self.reach),
                );
                let (before, after) = (passed[index] - passed[from], passed[to] - passed[index + 1]);
                let [behind, ahead] = [period, last - period].map(|periods| f64::from(periods.min(self.reach)));
                if to - from > 1 {
                    neighbours.add(household, period, after / (before + after) - ahead / (behind + ahead), 1.0);
                }
            }
            let ((household, first), left) = (own[0], last - own[0].1);
            if left >= self.reach.div_ceil(2) {
                newcomers.add(
                    household,
                    first,
                    ((passed[own.len()] - passed[1]) / f64::from(left)).sqrt(),
                    left.into(),
                );
            }
        }
        deliver(0, [neighbours, newcomers].map(|observations| observations.z(&self.promotion)));
    }
}

impl Observations {
    fn add(&mut self, household: u32, period: u32, outcome: f64, weight: f64) {
        self.rows.push([outcome, weight.sqrt()]);
        self.periods.push(period);
        self.households.push(household);
    }

    /// Of the outcome on promotion and a cubic in time, with the larger of the two clustered errors.
    fn z(&self, promotion: &[f64]) -> Option<f64> {
        let distinct: std::collections::BTreeSet<u32> = self.periods.iter().copied().collect();
        if self.rows.len() < 50 || distinct.len() < 15 {
            return None;
        }
        let x = DMatrix::from_fn(self.rows.len(), 5, |row, column| {
            let period = self.periods[row] as usize;
            self.rows[row][1]
                * if column == 4 {
                    promotion[period]
                } else {
                    (2.0 * period as f64 / promotion.len() as f64 - 1.0).powi(column as i32)
                }
        });
        let fit = Regression::new(
            &x,
            &DVector::from_iterator(self.rows.len(), self.rows.iter().map(|[outcome, root]| outcome * root)),
        )?;
        Some(
            fit.coefficients[4]
                / fit.clustered_error(&x, 4, &self.households).max(fit.clustered_error(&x, 4, &self.periods)),
        )
        .filter(|z| z.is_finite())
    }
}
