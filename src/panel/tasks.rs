//! The long jobs behind the equity series.

use super::brand::{Buyers, Demand, Models, Series};
use super::quantity::QuantityModel;
use super::timing::{Fitter, TimingModel};
use crate::jobs::Task;
use crate::stats::random::Dice;
use serde::{Deserialize, Serialize};

/// A step fits the data up to the end of that period.
#[derive(Serialize, Deserialize)]
pub struct Refit {
    pub buyers: Buyers,
    pub timing: TimingModel,
    pub quantity: QuantityModel,
}

/// A step draws the panel's households anew, refits, and restates the whole series.
#[derive(Serialize, Deserialize)]
pub struct Resample {
    pub buyers: Buyers,
    pub fitter: Fitter,
    pub quantity: QuantityModel,
    pub series: Series,
    pub panel_size: usize,
    pub seed: u32,
}

impl Task for Refit {
    const NAME: &'static str = "refit";
    /// Each fit starts from the one before.
    const BATCH: usize = usize::MAX;
    type Outcome = Option<Models>;

    fn run(&self, periods: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let ledger = self.buyers.ledger();
        let (mut replay, mut fitter) = (ledger.replay(None), Fitter::new(self.timing, self.buyers.ticks_per_period));
        for &period in periods {
            let snapshot = replay.until(self.buyers.ends[period as usize]);
            deliver(period, Models::fit(&mut fitter, self.quantity, &ledger, snapshot, None).ok());
        }
    }
}

impl Task for Resample {
    const NAME: &'static str = "resample";
    const BATCH: usize = 20;
    /// Empty where the draw could not be fitted.
    type Outcome = Vec<Demand>;

    fn run(&self, draws: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let (ledger, end) = (self.buyers.ledger(), self.series.ends[self.series.ends.len() - 1]);
        for &draw in draws {
            // Every brand sees the same draw of the panel.
            let times = Dice::for_draw(self.seed, draw).resample(self.panel_size);
            let weights: Vec<f64> = ledger.households.iter().map(|household| times[household.id as usize]).collect();
            let weights = Some(&weights[..]);
            let models = Models::fit(
                &mut self.fitter.clone(),
                self.quantity,
                &ledger,
                ledger.replay(weights).until(end),
                weights,
            );
            let demand = models.map(|models| self.series.restated(models).demand(&ledger, weights)).unwrap_or_default();
            deliver(draw, demand.into_iter().flatten().collect());
        }
    }
}
