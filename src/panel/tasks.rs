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
    pub latest: Models,
    pub series: Series,
    /// Each of the brand's households' place among the panel's, so that every brand sees the same draw.
    pub places: Vec<u32>,
    pub panel_size: usize,
    pub seed: u32,
}

impl Task for Refit {
    const NAME: &'static str = "refit";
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
    /// Empty where the draw could not be fitted.
    type Outcome = Vec<Demand>;

    fn run(&self, draws: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let (ledger, end) = (self.buyers.ledger(), self.series.ends[self.series.ends.len() - 1]);
        let mut fitter = Fitter::new(self.latest.timing.model, self.buyers.ticks_per_period);
        // Only its peaks are wanted: without any, every draw comes back empty.
        fitter.fit(ledger.replay(None).until(end)).ok();
        for &draw in draws {
            let times = Dice::for_draw(self.seed, draw).resample(self.panel_size);
            let weights: Vec<f64> = self.places.iter().map(|&place| times[place as usize]).collect();
            let mut replay = ledger.replay(Some(&weights));
            let snapshot = replay.until(end);
            let models = Models::fit(
                &mut fitter.for_resample(),
                self.latest.quantity.model(),
                &ledger,
                snapshot,
                Some(&weights),
            );
            deliver(
                draw,
                models
                    .map(|models| {
                        self.series.restated(models).demand(&ledger, Some(&weights)).into_iter().flatten().collect()
                    })
                    .unwrap_or_default(),
            );
        }
    }
}
