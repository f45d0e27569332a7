//! A forecast's record: what it would have said at earlier dates, and so how far to trust it now.

mod backtest;
mod doubt;
mod months;
mod task;

pub use backtest::{Backtest, Tenth};
pub use doubt::Situation;
pub use months::Month;
pub use task::{Fitted, Trial};

use super::PanelResult;
use super::analysis::PanelAnalysis;
use crate::jobs::Jobs;
use crate::problem::Result;
use crate::stats::weighted_mean;
use doubt::Doubt;
use months::Timeline;
use serde::Serialize;
use task::{Cut, Outcome};

/// Amounts are for the file's own customers, and are not projected to a market.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct TrackRecord {
    /// The latest first.
    pub backtests: Vec<Backtest>,
    /// Their mean absolute error in the total, and the naive forecast's.
    pub error: Option<f64>,
    pub naive_error: Option<f64>,
    /// Revenue so far, and today's customers' for the next two years. A file with no dates, or with long periods, has
    /// blocks of periods in place of months.
    pub months: Vec<Month>,
    /// The periods in such a block.
    pub block: Option<usize>,
    /// Whether the interval allows for a part of the year that the file has not seen.
    pub has_unseen_season: bool,
}

const MOST_BACKTESTS: usize = 6;

impl PanelAnalysis {
    pub(super) fn add_records(&mut self, result: &mut PanelResult, jobs: &mut Jobs) -> Result<()> {
        let (panel, assumptions) = (&self.panel, &result.assumptions);
        for brand in &mut result.brands {
            let valuation = self.fits.valuation(panel, assumptions, brand)?;
            let fitted = valuation.fit.fitted();
            let timeline = Timeline::new(
                &panel.calendar,
                &panel.brands[brand.rank],
                assumptions.periods_per_year,
                fitted.is_blend(),
            );
            let cuts = cuts(&timeline);
            let steps = 0..cuts.len() as u32 + 1;
            let inputs = (&fitted, timeline.clone(), cuts);
            let Some(outcomes) = jobs.finished("Testing the forecast on the past", panel, inputs, steps, Trial::new)
            else {
                continue;
            };
            let now = Situation::new(&fitted, &timeline, 0, valuation.fit.customers(assumptions), assumptions.window());
            let (mut months, mut year, mut backtests) = (Vec::new(), now, Vec::new());
            for outcome in outcomes {
                match outcome {
                    Outcome::Months(own, situation) => (months, year) = (own, situation),
                    Outcome::Backtest(own) => backtests.extend(own),
                }
            }
            let (last, money) = (valuation.last_step(), valuation.unit(valuation.last_step()).money);
            let doubt = Doubt::new(&backtests, now);
            let demand = brand.discounted_spend / if money > 0.0 { money } else { 1.0 };
            brand.equity_interval = Some(doubt.factors(now).map(|factor| valuation.equity(last, demand * factor)));
            brand.next_year.interval = Some(doubt.factors(year).map(|factor| factor * brand.next_year.revenue));
            for month in &mut months {
                month.value(money, assumptions.price_trend, |years| doubt.factors_of_a_month(year, years));
            }
            let error = |forecast: fn(&Backtest) -> f64| {
                weighted_mean(backtests.iter().map(|own| (1.0, (forecast(own) / own.actual - 1.0).abs())))
            };
            brand.record = Some(TrackRecord {
                error: error(|own| own.predicted),
                naive_error: error(|own| own.naive),
                has_unseen_season: now.has_unseen_season(),
                block: timeline.block(&panel.calendar),
                backtests,
                months,
            });
        }
        Ok(())
    }
}

/// Each forecasts a year where the file has two, and otherwise a third of the file. The latest has only half of that.
fn cuts(timeline: &Timeline) -> Vec<Cut> {
    let (each, year) = (timeline.periods_each, timeline.year());
    let periods = timeline.seen / each;
    let span = if 10 * periods * each >= 19 * year { year / each } else { (periods / 3).min(year / each) }.max(1);
    let mut backs: Vec<usize> = [1, 2, 3, 4, 6, 8].iter().map(|halves| (halves * span).div_ceil(2)).collect();
    backs.dedup();
    backs.retain(|back| back + (9 * span / 10).max(3) <= periods);
    let cut = |back: usize| Cut { back: back * each, ahead: back.min(span) * each };
    backs.into_iter().take(MOST_BACKTESTS).map(cut).collect()
}
