//! When households buy and when they leave: fitting the model, and asking it about the future.

use super::bgbb::{self, Beta, BgBb};
use super::ledger::{History, Snapshot};
use super::search::{self, Angle, EDGE, Peak, Point};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How far ahead purchases count, and at what discount.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// `ln(1 + d)` for one period.
    pub force: f64,
    /// `None` is for ever.
    pub periods: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outlook {
    /// PACT: the chance of still being a customer in the next period.
    pub active: f64,
    /// DET: expected purchases, discounted.
    pub purchases: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    at: Point,
    pub log_likelihood: f64,
}

/// A limit of the model on which the best fit lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Edge {
    NobodyDropsOut,
    SameDropoutRate,
    /// Some leave straight after their first purchase, and the rest never do.
    LeaveAtOnceOrNever,
    SamePurchaseRate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unfit {
    TooFewRepeatBuyers,
    NoConvergence,
}

/// With fewer, four parameters fit noise.
pub const FEWEST_REPEAT_BUYERS: f64 = 10.0;

/// Fits one moment after another, starting each search from the peaks of the one before.
#[derive(Default)]
pub struct Fitter {
    peaks: Vec<Peak>,
}

impl Window {
    pub fn new(annual_rate: f64, years: Option<f64>, periods_per_year: f64) -> Self {
        Self { force: annual_rate.ln_1p() / periods_per_year, periods: years.map(|years| years * periods_per_year) }
    }

    pub fn discount_factor(self) -> f64 {
        (-self.force).exp()
    }
}

impl Fitter {
    pub fn fit(&mut self, snapshot: &Snapshot) -> Result<Timing, Unfit> {
        if snapshot.repeat_buyers() < FEWEST_REPEAT_BUYERS || snapshot.longest() < 2 {
            return Err(Unfit::TooFewRepeatBuyers);
        }
        let warm = self.peaks.iter().take(3).map(Peak::restart);
        let starts: Vec<Point> = warm.chain(starts(&snapshot.histories, snapshot.longest())).collect();
        self.peaks = search::peaks(starts, |at| bgbb::log_likelihood(at, &snapshot.histories));
        self.peaks
            .first()
            .map(|peak| Timing { at: peak.at, log_likelihood: peak.log_likelihood })
            .ok_or(Unfit::NoConvergence)
    }
}

/// One start for each story of dropout: slow and even, mixed, early, at once or never, and hardly any.
fn starts(histories: &[History], longest: u32) -> impl Iterator<Item = Point> + use<> {
    let total = |count: fn(&History) -> u32| {
        histories.iter().map(|history| history.households * f64::from(count(history))).sum::<f64>()
    };
    let rate = total(|history| history.repeats) / total(|history| history.observed);
    let slow = 0.3 / f64::from(longest);
    let stories = [
        (1.15, slow, 0.1 * slow),
        (1.5, (4.0 * slow).min(0.3), 0.15),
        (1.3, 0.15, 0.8),
        (1.05, 0.03, 0.97),
        (1.05, 0.3 * slow, 0.25),
    ];
    stories.into_iter().map(move |(boost, mean, spread)| {
        [(rate * boost).min(0.9), (0.5 * rate.sqrt()).min(0.3), mean, spread].map(Angle::of)
    })
}

impl Timing {
    pub fn bgbb(&self) -> BgBb {
        let [p, p_spread, theta, theta_spread] = self.at.map(|angle| Angle::new(angle).value);
        BgBb { purchase: Beta { mean: p, spread: p_spread }, dropout: Beta { mean: theta, spread: theta_spread } }
    }

    pub fn edges(&self) -> Vec<Edge> {
        let BgBb { purchase, dropout } = self.bgbb();
        let leaving = match () {
            () if dropout.mean < EDGE => Some(Edge::NobodyDropsOut),
            () if dropout.spread < EDGE => Some(Edge::SameDropoutRate),
            () => (dropout.spread > 1.0 - EDGE).then_some(Edge::LeaveAtOnceOrNever),
        };
        leaving.into_iter().chain((purchase.spread < EDGE).then_some(Edge::SamePurchaseRate)).collect()
    }

    /// The textbook parameters, without those that an edge makes infinite or leaves undetermined.
    pub fn parameters(&self) -> BTreeMap<String, Option<f64>> {
        let shapes = |beta: Beta| beta.shapes().map(|shape| (beta.spread > EDGE && beta.mean > EDGE).then_some(shape));
        let values = [self.bgbb().purchase, self.bgbb().dropout].map(shapes).concat();
        ["alpha", "beta", "gamma", "delta"].map(String::from).into_iter().zip(values).collect()
    }

    pub fn forecast(&self, longest: u32, window: Window) -> bgbb::Forecast {
        bgbb::Forecast::new(self.bgbb(), longest, window)
    }
}
