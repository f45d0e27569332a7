//! The long jobs behind the equity series of the papers' models.

use super::Assumptions;
use super::brand::{Buyers, Demand, Models, Series, Specification};
use super::ledger::Ledger;
use super::quantity::QuantityModel;
use super::timing::Fitter;
use crate::input::Panel;
use crate::jobs::Task;
use crate::stats::random::Dice;
use serde::{Deserialize, Serialize};

/// A step fits the data up to the end of that period.
#[derive(Serialize, Deserialize)]
pub struct Refit {
    pub buyers: Buyers,
    pub specification: Specification,
    pub first_period: u32,
}

/// How a panel's households are drawn anew. Every brand sees the same draws.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Draws {
    pub panel_size: usize,
    pub seed: u32,
}

/// A step fits one draw of the households.
#[derive(Serialize, Deserialize)]
pub struct Resample {
    pub buyers: Buyers,
    pub fitter: Fitter,
    pub quantity: QuantityModel,
    pub draws: Draws,
}

/// A step restates the whole series under one draw's fit. A new discount rate or horizon repeats only this.
#[derive(Serialize, Deserialize)]
pub struct Revalue {
    pub buyers: Buyers,
    pub series: Series,
    pub fits: Vec<Option<Models>>,
    pub draws: Draws,
}

impl Task for Refit {
    const NAME: &'static str = "refit";
    const BATCH: usize = usize::MAX;
    type Outcome = Option<Models>;

    /// Each search starts from the one before, so a job that is resumed goes through the earlier periods again.
    fn run(&self, wanted: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let ledger = self.buyers.ledger();
        let mut replay = ledger.replay(None);
        let mut fitter = Fitter::new(self.specification.timing, self.buyers.clock.ticks_per_period());
        for period in self.first_period..=wanted.last().copied().unwrap_or(0) {
            let snapshot = replay.until(self.buyers.clock.ends[period as usize]);
            let models = Models::fit(&mut fitter, self.specification.quantity, &ledger, snapshot, None);
            if wanted.contains(&period) {
                deliver(period, models.ok());
            }
        }
    }
}

impl Draws {
    pub fn new(panel: &Panel, assumptions: &Assumptions) -> Self {
        Self {
            panel_size: (assumptions.panel_size as usize).clamp(panel.buyers(), 20 * panel.buyers()),
            seed: assumptions.seed,
        }
    }

    /// How often each of the panel's households is in the first `share` of that draw.
    pub fn times(self, draw: u32, share: f64) -> Vec<f64> {
        let (mut dice, mut times) = (Dice::for_draw(self.seed, draw), vec![0.0; self.panel_size]);
        for _ in 0..(share * self.panel_size as f64).round() as usize {
            times[dice.below(self.panel_size)] += 1.0;
        }
        times
    }

    /// The same for each of a ledger's households, in the whole draw.
    fn weights(self, ledger: &Ledger, draw: u32) -> Vec<f64> {
        let times = self.times(draw, 1.0);
        ledger.households.iter().map(|household| times[household.id as usize]).collect()
    }
}

impl Task for Resample {
    const NAME: &'static str = "resample";
    const BATCH: usize = 25;
    type Outcome = Option<Models>;

    fn run(&self, draws: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let ledger = self.buyers.ledger();
        for &draw in draws {
            let weights = self.draws.weights(&ledger, draw);
            let mut replay = ledger.replay(Some(&weights));
            let snapshot = replay.until(self.buyers.clock.last_tick());
            deliver(draw, Models::fit(&mut self.fitter.clone(), self.quantity, &ledger, snapshot, Some(&weights)).ok());
        }
    }
}

impl Task for Revalue {
    const NAME: &'static str = "revalue";
    const BATCH: usize = 25;
    /// Empty where the draw could not be fitted.
    type Outcome = Vec<Demand>;

    fn run(&self, draws: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let ledger = self.buyers.ledger();
        for &draw in draws {
            let mut demand = Vec::new();
            if let Some(models) = &self.fits[draw as usize] {
                let weights = self.draws.weights(&ledger, draw);
                demand = self.series.restated(models.clone()).demand(&ledger, Some(&weights));
            }
            deliver(draw, demand.into_iter().flatten().collect());
        }
    }
}
