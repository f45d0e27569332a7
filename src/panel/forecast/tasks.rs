//! The long jobs behind the default forecast's equity series.

use super::blend::Blend;
use super::fit::Log;
use super::series::Plan;
use crate::jobs::Task;
use crate::panel::tasks::Draws;
use serde::{Deserialize, Serialize};

/// A step chooses, fits and weighs the models afresh, on the data up to one of `periods`.
#[derive(Serialize, Deserialize)]
pub struct Reblend {
    pub log: Log,
    pub season: Option<[f64; 12]>,
    pub periods: Vec<usize>,
}

/// A step refits the same models to the first `share` of one draw of the households.
#[derive(Serialize, Deserialize)]
pub struct Redraw {
    pub log: Log,
    pub blend: Blend,
    pub draws: Draws,
    pub share: f64,
}

/// A step values one draw under its fit. A new discount rate or horizon repeats only this.
#[derive(Serialize, Deserialize)]
pub struct RevalueDraw {
    pub log: Log,
    pub plan: Plan,
    pub blends: Vec<Option<Blend>>,
    pub draws: Draws,
    pub share: f64,
}

impl Task for Reblend {
    const NAME: &'static str = "reblend";
    const BATCH: usize = 4;
    type Outcome = Option<Blend>;

    fn run(&self, places: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let book = self.log.book();
        for &place in places {
            let sample = book.sample(book.steps.of_period(self.periods[place as usize]), None);
            deliver(place, Blend::fit(&sample, self.season).ok());
        }
    }
}

impl Task for Redraw {
    const NAME: &'static str = "redraw";
    const BATCH: usize = 25;
    type Outcome = Option<Blend>;

    fn run(&self, draws: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let book = self.log.book();
        for &draw in draws {
            let weights = self.draws.times(draw, self.share);
            deliver(draw, self.blend.refit(&book.sample(book.steps.last(), Some(&weights))).ok());
        }
    }
}

impl Task for RevalueDraw {
    const NAME: &'static str = "revalue draw";
    const BATCH: usize = 25;
    /// Empty where the draw could not be fitted.
    type Outcome = Vec<Option<[f64; 2]>>;

    fn run(&self, draws: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        let book = self.log.book();
        for &draw in draws {
            let weights = self.draws.times(draw, self.share);
            let demands = self.blends[draw as usize].as_ref().map(|own| self.plan.demands(&book, own, Some(&weights)));
            deliver(draw, demands.unwrap_or_default());
        }
    }
}
