//! The job that forecasts the months ahead, and that fits the model again at each earlier date.

use super::backtest::Backtest;
use super::doubt::Situation;
use super::months::{Month, Timeline};
use crate::input::Panel;
use crate::input::panel::{Calendar, Purchase};
use crate::jobs::Task;
use crate::panel::brand::{Buyers, Models, Specification};
use crate::panel::customers::Customers;
use crate::panel::fit::Forecaster;
use crate::panel::forecast::blend::Blend;
use crate::panel::forecast::{Log, Recipe};
use crate::panel::paper_fit::Paper;
use crate::panel::quantity::Basis;
use crate::panel::timing::{Fitter, Window};
use serde::{Deserialize, Serialize};

/// How a brand's model is fitted, and its fit to the whole file.
#[derive(Clone, Serialize, Deserialize)]
pub enum Fitted {
    Paper(Specification, Models),
    Blend(Recipe, Blend),
}

/// In periods: how long before the end a forecast is made, and how far it looks.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cut {
    pub back: usize,
    pub ahead: usize,
}

/// Step 0 gives the months, and each later one a backtest.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    fitted: Fitted,
    /// For a paper's models.
    buyers: Option<Buyers>,
    log: Log,
    calendar: Calendar,
    timeline: Timeline,
    cuts: Vec<Cut>,
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    /// With what the next year's error depends on.
    Months(Vec<Month>, Situation),
    /// `None` where too little was known then, or nothing came in.
    Backtest(Option<Backtest>),
}

impl Fitted {
    pub fn is_blend(&self) -> bool {
        matches!(self, Self::Blend(..))
    }
}

impl Trial {
    pub fn new(panel: &Panel, (fitted, timeline, cuts): (&Fitted, Timeline, Vec<Cut>)) -> Self {
        let (recipe, buyers) = match fitted {
            Fitted::Blend(recipe, _) => (*recipe, None),
            Fitted::Paper(own, _) => (
                Recipe { rank: own.rank, season: None, periods_per_year: timeline.periods_per_year },
                Some(own.buyers(panel)),
            ),
        };
        Self {
            fitted: fitted.clone(),
            buyers,
            log: recipe.log(panel),
            calendar: panel.calendar.clone(),
            timeline,
            cuts,
        }
    }

    /// What `ask` makes of the model as it would have been fitted that many periods ago. It sees nothing later.
    fn as_of<T>(&self, back: usize, ask: impl FnOnce(&dyn Forecaster, &Fitted) -> T) -> Option<T> {
        let period = self.timeline.periods - 1 - back;
        match (&self.fitted, &self.buyers) {
            (Fitted::Blend(recipe, latest), _) => {
                let book = self.log.book();
                let sample = book.sample(book.steps.of_period(period), None);
                let blend = if back == 0 { latest.clone() } else { Blend::fit(&sample, recipe.season).ok()? };
                Some(ask(&blend.at(&sample), &Fitted::Blend(*recipe, blend.clone())))
            }
            (Fitted::Paper(specification, latest), buyers) => {
                let buyers = buyers.as_ref()?;
                let (ledger, tick) = (buyers.ledger(), buyers.clock.ends[period]);
                let ticks_per_period = buyers.clock.ticks_per_period();
                let mut models = latest.clone();
                if back > 0 {
                    let (mut fitter, mut replay) =
                        (Fitter::new(specification.timing, ticks_per_period), ledger.replay(None));
                    models =
                        Models::fit(&mut fitter, specification.quantity, &ledger, replay.until(tick), None).ok()?;
                }
                let paper = Paper { models: &models, households: &ledger.households_at(tick), tick, ticks_per_period };
                Some(ask(&paper, &self.fitted))
            }
        }
    }

    fn purchases(&self) -> impl Iterator<Item = &Purchase> {
        let end = self.timeline.end(&self.calendar, 0);
        self.log.purchases().into_iter().flatten().filter(move |purchase| purchase.tick <= end)
    }

    fn months(&self, forecaster: &dyn Forecaster) -> Outcome {
        let year = Window::new(0.0, Some(1.0), self.timeline.periods_per_year);
        let customers = Customers::new(forecaster, year, self.timeline.periods_per_year);
        let months = self.timeline.months(&self.calendar, &mut self.purchases(), forecaster);
        Outcome::Months(months, Situation::new(&self.fitted, &self.timeline, 0, &customers, year))
    }

    fn backtest(&self, cut: Cut, forecaster: &dyn Forecaster, fitted: &Fitted) -> Option<Backtest> {
        let end = |back: usize| self.timeline.end(&self.calendar, back);
        let (window, year) = (Window::undiscounted(cut.ahead), self.timeline.year());
        let customers = Customers::new(forecaster, window, self.timeline.periods_per_year);
        let mut price = 1.0;
        if self.buyers.as_ref().is_some_and(|buyers| buyers.basis == Basis::Quantity) {
            let since = end((cut.back + year).min(self.timeline.periods - 1));
            let last_year = self.purchases().filter(|own| (since..=end(cut.back)).contains(&own.tick));
            let (spend, quantity) = last_year.fold((0.0, 0.0), |sums, own| (sums.0 + own.spend, sums.1 + own.quantity));
            price = spend / quantity;
        }
        let situation = Situation::new(fitted, &self.timeline, cut.back, &customers, window);
        let mut backtest = Backtest::new(self.timeline.date(&self.calendar, cut.back), cut.ahead, situation);
        // The same weeks of the year before, or else the latest weeks.
        let year = self.calendar.periods_within(year, self.timeline.periods - 1 - cut.back).max(cut.ahead);
        let is_year_before = cut.back + year < self.timeline.periods + self.timeline.periods_each;
        let start = cut.back + if is_year_before { year } else { cut.ahead };
        let first = if start < self.timeline.periods { end(start) + 1 } else { 0 };
        let naive = first..=end((start - cut.ahead).min(self.timeline.periods - 1));
        backtest.naive_is_year_before = is_year_before;
        backtest.score(&customers, price, &mut self.purchases(), end(cut.back) + 1..=end(cut.back - cut.ahead), naive);

        let block = (year / 12).next_multiple_of(self.timeline.periods_each).max(1);
        let blocks: Vec<(u32, f64)> = (0..=cut.ahead / block)
            .map(|count| {
                (end(cut.back - count * block), price * forecaster.demand(Window::undiscounted(count * block)))
            })
            .collect();
        backtest.score_months(&customers, &mut self.purchases(), &blocks);
        (backtest.actual > 0.0 && backtest.predicted.is_normal()).then_some(backtest)
    }
}

impl Task for Trial {
    const NAME: &'static str = "record";
    const BATCH: usize = 1;
    type Outcome = Outcome;

    fn run(&self, steps: &[u32], deliver: &mut dyn FnMut(u32, Outcome)) {
        for &step in steps {
            let outcome = match step.checked_sub(1).map(|place| self.cuts[place as usize]) {
                Some(cut) => {
                    Outcome::Backtest(self.as_of(cut.back, |own, fitted| self.backtest(cut, own, fitted)).flatten())
                }
                None => self.as_of(0, |own, _| self.months(own)).unwrap_or(Outcome::Backtest(None)),
            };
            deliver(step, outcome);
        }
    }
}
