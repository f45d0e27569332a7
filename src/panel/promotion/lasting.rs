//! Whether promotions change households for good, judged from the households and not from the equity series, which
//! reads any promoted purchase as loyalty.

use crate::input::panel::Purchases;
use crate::jobs::Task;
use crate::stats::regression::{Regression, clustered_error};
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

struct Observation {
    household: u32,
    period: u32,
    outcome: f64,
    weight: u32,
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
        let (mut neighbours, mut newcomers) = (Vec::with_capacity(purchases.len()), Vec::new());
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
                    let outcome = after / (before + after) - ahead / (behind + ahead);
                    neighbours.push(Observation { household, period, outcome, weight: 1 });
                }
            }
            let ((household, first), left) = (own[0], last - own[0].1);
            if left >= self.reach.div_ceil(2) {
                let outcome = ((passed[own.len()] - passed[1]) / f64::from(left)).sqrt();
                newcomers.push(Observation { household, period: first, outcome, weight: left });
            }
        }
        deliver(0, [neighbours, newcomers].map(|observations| z(&observations, &self.promotion)));
    }
}

/// z of the outcome on promotion and a cubic in time, with the larger of the two clustered errors.
fn z(observations: &[Observation], promotion: &[f64]) -> Option<f64> {
    // The regressors depend on the period alone, so each period's weighted mean stands for its observations.
    let mut sums = vec![[0.0; 2]; promotion.len()];
    for &Observation { period, outcome, weight, .. } in observations {
        let [total, sum] = &mut sums[period as usize];
        (*total, *sum) = (*total + f64::from(weight), *sum + f64::from(weight) * outcome);
    }
    if observations.len() < 50 || sums.iter().filter(|[total, _]| *total > 0.0).count() < 15 {
        return None;
    }
    let x = DMatrix::from_fn(promotion.len(), 5, |period, column| match column {
        4 => promotion[period],
        power => (2.0 * period as f64 / promotion.len() as f64 - 1.0).powi(power as i32),
    });
    let fit = Regression::new(
        &x.map_with_location(|period, _, value| sums[period][0].sqrt() * value),
        &DVector::from_iterator(sums.len(), sums.iter().map(|[total, sum]| sum / total.max(1.0).sqrt())),
    )?;
    let (fitted, levers) = (&x * &fit.coefficients, &x * fit.bread.column(4));
    let error = |cluster: fn(&Observation) -> u32| {
        clustered_error(&mut observations.iter().map(|own| {
            let period = own.period as usize;
            (cluster(own), f64::from(own.weight) * levers[period] * (own.outcome - fitted[period]))
        }))
    };
    Some(fit.coefficients[4] / error(|own| own.household).max(error(|own| own.period))).filter(|z| z.is_finite())
}
