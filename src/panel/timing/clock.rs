//! The ticks that a purchase model counts, and where they lie in the calendar.

use super::TimingModel;
use crate::input::panel::Calendar;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Clock {
    pub calendar: Calendar,
    /// Whether a tick is a day, and not a whole period.
    pub counts_days: bool,
    /// Each period's last tick.
    pub ends: Vec<u32>,
}

impl Clock {
    /// The continuous models count days where the file has dates.
    pub fn new(calendar: &Calendar, model: TimingModel) -> Self {
        let counts_days = model != TimingModel::BgBb && calendar.is_dated();
        let ends = if counts_days {
            calendar.last_days.iter().map(|&day| day.into()).collect()
        } else {
            (0..calendar.periods() as u32).collect()
        };
        Self { calendar: calendar.clone(), counts_days, ends }
    }

    pub fn ticks_per_period(&self) -> f64 {
        if self.counts_days { self.calendar.days_per_period() } else { 1.0 }
    }

    pub fn last_tick(&self) -> u32 {
        self.ends[self.ends.len() - 1]
    }

    pub fn period_of(&self, tick: u32) -> usize {
        self.ends.partition_point(|&end| end < tick)
    }
}
