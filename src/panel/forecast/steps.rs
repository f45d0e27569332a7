//! The steps that the forecast counts time in, and where each lies in the year.

use crate::input::panel::Calendar;
use serde::{Deserialize, Serialize};

/// A step is one of the file's periods, or a week of them where they are days. Steps are counted back from the file's
/// last day, so that the latest orders count and only the first step can be short.
#[derive(Clone, Serialize, Deserialize)]
pub struct Steps {
    /// Each one's last tick: a day where the file has dates, and otherwise a period.
    pub ends: Vec<u32>,
    pub periods_each: usize,
    pub in_a_year: f64,
    pub is_dated: bool,
    pub periods: usize,
    /// The time at the end of each, in years from a New Year's Day.
    years: Vec<f64>,
}

pub const DAYS_A_YEAR: f64 = 365.2425;

pub fn periods_in_a_step(periods_per_year: f64) -> usize {
    if periods_per_year > 100.0 { (periods_per_year / 52.0).round() as usize } else { 1 }
}

/// In whole steps, so that days are compared weekday with weekday.
pub fn periods_in_a_year(periods_per_year: f64) -> usize {
    let each = periods_in_a_step(periods_per_year);
    ((periods_per_year / each as f64).round() as usize).max(1) * each
}

impl Steps {
    pub fn new(calendar: &Calendar, periods_per_year: f64) -> Self {
        let (periods, is_dated) = (calendar.periods(), calendar.is_dated());
        let periods_each = periods_in_a_step(periods_per_year);
        let late = u32::from(calendar.late_days);
        let mut ends: Vec<u32> = late.checked_sub(1).into_iter().collect();
        for period in ((periods - 1) % periods_each..periods).step_by(periods_each) {
            ends.push(if is_dated { u32::from(calendar.last_days[period]) + late } else { period as u32 });
        }
        let time = |&end: &u32| {
            if is_dated {
                f64::from(calendar.date_of(end) + 1) / DAYS_A_YEAR
            } else {
                f64::from(end + 1) / periods_per_year
            }
        };
        let years = ends.iter().map(time).collect();
        Self { ends, periods_each, in_a_year: periods_per_year / periods_each as f64, is_dated, periods, years }
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn last(&self) -> usize {
        self.count() - 1
    }

    /// The whole steps nearest to that many weeks, and at least one.
    pub fn of_weeks(&self, weeks: f64) -> usize {
        ((weeks * self.in_a_year / 52.0).round() as usize).max(1)
    }

    pub fn year(&self) -> usize {
        self.of_weeks(52.0)
    }

    /// The step that lies as far before the end as `period` does.
    pub fn of_period(&self, period: usize) -> usize {
        self.last().saturating_sub((self.periods - 1 - period).div_ceil(self.periods_each))
    }

    pub fn ticks_a_year(&self) -> f64 {
        if self.is_dated { DAYS_A_YEAR } else { self.in_a_year * self.periods_each as f64 }
    }

    pub fn ticks_each(&self) -> f64 {
        self.length() * self.ticks_a_year()
    }

    /// The time in years at which a step starts and ends, which may be after the file's end.
    pub fn times(&self, step: usize) -> [f64; 2] {
        let end = self.years[step.min(self.last())] + step.saturating_sub(self.last()) as f64 * self.length();
        [end - self.length(), end]
    }

    /// How far through the year the middle of a step is, from 0 to 1.
    pub fn phase(&self, step: usize) -> f64 {
        let [start, end] = self.times(step);
        start.midpoint(end).rem_euclid(1.0)
    }

    /// In years. Fifty-two weeks fall short of one.
    fn length(&self) -> f64 {
        if self.is_dated && self.year() == 52 { 7.0 / DAYS_A_YEAR } else { 1.0 / self.in_a_year }
    }
}
