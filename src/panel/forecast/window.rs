//! What an order counts for at each step ahead.

use super::steps::Steps;
use crate::panel::timing::Window;

pub struct Weights {
    /// In steps.
    pub window: Window,
    year: usize,
}

/// Habits have settled into their yearly round by then, so later years are added onto the last of these.
const YEARS_SWEPT: usize = 3;
/// After so many e-folds of discounting nothing is left.
const FADED: f64 = 16.0;

impl Weights {
    pub fn new(steps: &Steps, window: Window) -> Self {
        let each = steps.periods_each as f64;
        let window = Window { force: window.force * each, periods: window.periods.map(|periods| periods / each) };
        Self { window, year: steps.year() }
    }

    /// How many steps count.
    pub fn reach(&self) -> f64 {
        let faded = if self.window.force > 0.0 { FADED / self.window.force } else { f64::INFINITY };
        self.window.periods.map_or(faded, |steps| steps.min(faded))
    }

    /// How many steps are worked out one by one.
    pub fn swept(&self) -> usize {
        (self.reach().ceil() as usize).min(YEARS_SWEPT * self.year)
    }

    /// The discount at each of those steps, times the chance of staying until then.
    pub fn of_survivors(&self, staying: &dyn Fn(f64) -> f64) -> Vec<f64> {
        let (reach, swept) = (self.reach(), self.swept());
        let worth =
            |ahead: f64| (reach + 1.0 - ahead).clamp(0.0, 1.0) * (-self.window.force * ahead).exp() * staying(ahead);
        let mut worths: Vec<f64> = (1..=swept).map(|ahead| worth(ahead as f64)).collect();
        let whole = |ahead: usize| (-self.window.force * ahead as f64).exp() * staying(ahead as f64);
        let mut start = swept;
        while (start as f64) < reach {
            // This far ahead the worth falls by a steady share, over a stretch that grows with the distance.
            let years = (start / self.year / 8).min((reach as usize - start) / self.year).max(1);
            let steps = (years * self.year).min(reach.ceil() as usize - start);
            let (first, last) = (whole(start + 1), whole(start + steps));
            let fall = if first > 0.0 && steps > 1 { (last / first).powf(1.0 / (steps - 1) as f64) } else { 1.0 };
            let yearly = fall.powi(self.year as i32);
            let mut own =
                first * if yearly == 1.0 { years as f64 } else { (1.0 - yearly.powi(years as i32)) / (1.0 - yearly) };
            for (offset, sum) in worths[swept - self.year..].iter_mut().take(steps).enumerate() {
                *sum += own * (reach - (start + offset) as f64).min(1.0);
                own *= fall;
            }
            start += years * self.year;
        }
        worths
    }
}
