//! The two jobs behind a response: its bootstrap interval and its placebo.

use super::super::brand::{Buyers, Series};
use super::system::{HORIZON, Model, log_sales};
use crate::input::panel::Purchase;
use crate::jobs::Task;
use crate::stats::random::Dice;
use crate::stats::var::Var;
use serde::{Deserialize, Serialize};

/// Each variable's response in levels, by period, to a shock of 1.
pub type Paths = Vec<Vec<f64>>;

/// A step makes [`DRAWS_PER_STEP`] refits to resampled residuals.
#[derive(Serialize, Deserialize)]
pub struct Bootstrap {
    pub model: Model,
    pub lags: usize,
    pub seed: u32,
}

/// A step makes a panel in which promotion moves only the timing of purchases, and measures its response.
#[derive(Serialize, Deserialize)]
pub struct Placebo {
    pub model: Model,
    pub lags: usize,
    pub buyers: Buyers,
    pub series: Series,
    /// The fitted same-period lift, for every period.
    pub lifts: Vec<f64>,
    pub seed: u32,
}

pub const BOOTSTRAP_STEPS: u32 = 10;
pub const DRAWS_PER_STEP: usize = 100;
pub const PLACEBOS: u32 = 20;

impl Task for Bootstrap {
    const NAME: &'static str = "var bootstrap";
    const BATCH: usize = 5;
    type Outcome = Vec<Paths>;

    fn run(&self, steps: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let system = self.model.system(self.lags).0;
        let var = Var::new(&system, self.lags);
        let fitted = var.fit();
        for &step in steps {
            let mut dice = Dice::for_draw(self.seed, step);
            let draws = (0..DRAWS_PER_STEP).filter_map(|_| var.resample(fitted.as_ref()?, |rows| dice.below(rows)));
            deliver(step, draws.map(|draw| self.model.in_levels(draw.responses(HORIZON))).collect());
        }
    }
}

impl Task for Placebo {
    const NAME: &'static str = "placebo";
    const BATCH: usize = 5;
    type Outcome = Option<Paths>;

    fn run(&self, steps: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let mut by_household = self.buyers.purchases.to_vec();
        by_household.sort_by_key(|purchase| purchase.household);
        let clock = &self.buyers.clock;
        let ends = &clock.ends;
        let period_of: Vec<usize> = (0..=clock.last_tick()).map(|tick| clock.period_of(tick)).collect();
        let reach: Vec<f64> = period_of
            .iter()
            .scan(0.0, |sum, &period| Some(std::mem::replace(sum, *sum + self.lifts[period])))
            .collect();
        for &step in steps {
            let mut purchases = by_household.clone();
            let mut dice = Dice::for_draw(self.seed, step);
            purchases
                .chunk_by_mut(|a, b| a.household == b.household)
                .filter(|own| own.len() > 2)
                .for_each(|own| deal(own, &reach, &mut dice));
            purchases.sort_by_key(|purchase| purchase.tick);
            let mut sold = vec![0.0; ends.len()];
            purchases.iter().for_each(|purchase| sold[period_of[purchase.tick as usize]] += purchase.quantity);
            deliver(step, self.respond(purchases, &sold[ends.len() - self.series.ends.len()..]));
        }
    }
}

impl Placebo {
    /// Each household's x, t_x and n end up as they were, so the fitted models still hold.
    fn respond(&self, purchases: Vec<Purchase>, sold: &[f64]) -> Option<Paths> {
        let demand = self.series.demand(&super::super::ledger::Ledger::new(purchases.into(), self.buyers.basis), None);
        let mut model = self.model.clone();
        let count = model.levels.len();
        model.levels[count - 2] = log_sales(sold).ok()?;
        model.levels[count - 1] =
            demand.into_iter().map(|demand| Some(demand?.quantity.ln())).collect::<Option<_>>()?;
        let dynamics =
            Var::new(&model.system(self.lags).0, self.lags).fit().filter(|dynamics| !dynamics.is_explosive())?;
        Some(model.in_levels(dynamics.responses(HORIZON)))
    }
}

/// Keeps a household's first and last purchase, and deals the others over distinct ticks between, in proportion to
/// their lifts. `reach` is the lift summed up to each tick.
fn deal(own: &mut [Purchase], reach: &[f64], dice: &mut Dice) {
    let (from, to, count) = (own[0].tick as usize + 1, own[own.len() - 1].tick as usize, own.len() - 2);
    let mut ticks: Vec<usize> = Vec::with_capacity(count);
    // Drawing again after a repeat is quick while most ticks are free.
    for _ in 0..4 * count {
        let target = reach[from] + dice.uniform() * (reach[to] - reach[from]);
        let tick = (reach.partition_point(|&sum| sum <= target) - 1).clamp(from, to - 1);
        if let (Err(place), true) = (ticks.binary_search(&tick), ticks.len() < count) {
            ticks.insert(place, tick);
        }
        if ticks.len() == count {
            break;
        }
    }
    if ticks.len() < count {
        let free = (from..to).filter(|tick| ticks.binary_search(tick).is_err());
        let mut raced: Vec<(f64, usize)> =
            free.map(|tick| (dice.exponential() / (reach[tick + 1] - reach[tick]), tick)).collect();
        raced.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        ticks.extend(raced[..count - ticks.len()].iter().map(|&(_, tick)| tick));
    }
    own[1..].iter_mut().zip(ticks).for_each(|(purchase, tick)| purchase.tick = tick as u32);
}
