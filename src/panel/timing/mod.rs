//! When households buy and when they leave: fitting one of three models, and asking it about the future.

mod bgbb;
mod bgnbd;
mod clock;
mod gamma;
mod jet;
mod pareto;
mod search;
mod sweep;

pub use clock::Clock;

use super::ledger::History;
use crate::stats::newton::Local;
use bgbb::{Beta, BgBb};
use gamma::Gamma;
use jet::Dual2;
use nalgebra::DVector;
use search::{EDGE, Peak, angle};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum TimingModel {
    #[default]
    #[serde(rename = "BG/BB")]
    BgBb,
    #[serde(rename = "BG/NBD")]
    BgNbd,
    #[serde(rename = "Pareto/NBD")]
    ParetoNbd,
}

/// How far ahead purchases count, and at what discount.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// `ln(1 + d)` for one period.
    pub force: f64,
    /// `None` is for ever.
    pub periods: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outlook {
    /// PACT: the chance of still being a customer.
    pub active: f64,
    /// DET: expected purchases, discounted.
    pub purchases: f64,
}

/// A model with its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub model: TimingModel,
    /// An angle for each parameter: the buying part's mean and spread, and then the dropout part's.
    at: Vec<f64>,
    ticks_per_period: f64,
    pub log_likelihood: f64,
}

/// A limit of the model on which the best fit lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Edge {
    NobodyDropsOut,
    SameDropoutRate,
    /// Some leave at their first chance, and the rest never do.
    LeaveAtOnceOrNever,
    SamePurchaseRate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unfit {
    TooFewRepeatBuyers,
    NoConvergence,
    NoFiniteMean,
}

/// With fewer, four parameters fit noise.
pub const FEWEST_REPEAT_BUYERS: f64 = 10.0;

/// The 5% point of the likelihood ratio for a mean on its boundary and a spread that vanishes with it, rounded up.
const DROPOUT_EVIDENCE: f64 = 5.0;

/// Fits one moment after another, starting each search from the peaks of the one before.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fitter {
    model: TimingModel,
    ticks_per_period: f64,
    peaks: Vec<Peak>,
    /// Whether it looks for new peaks too.
    explores: bool,
}

pub enum Forecast {
    BgBb(bgbb::Forecast),
    BgNbd(bgnbd::Forecast),
    ParetoNbd(pareto::Forecast),
}

impl TimingModel {
    pub const ALL: [Self; 3] = [Self::BgBb, Self::BgNbd, Self::ParetoNbd];

    pub fn name(self) -> &'static str {
        match self {
            Self::BgBb => "BG/BB",
            Self::BgNbd => "BG/NBD",
            Self::ParetoNbd => "Pareto/NBD",
        }
    }

    pub fn parameter_names(self) -> &'static [&'static str] {
        match self {
            Self::BgBb => &["alpha", "beta", "gamma", "delta"],
            Self::BgNbd => &["r", "alpha", "a", "b"],
            Self::ParetoNbd => &["r", "alpha", "s", "beta"],
        }
    }

    /// Whether the buying part, and the dropout part, is a gamma and not a beta.
    fn gammas(self) -> [bool; 2] {
        [self != Self::BgBb, self == Self::ParetoNbd]
    }

    fn log_likelihood(self, at: &[f64], histories: &[History], ticks_per_period: f64) -> Local {
        let longest = longest(histories);
        let most_repeats = histories.last().map_or(0, |history| history.repeats);
        match self {
            Self::BgBb => sweep::log_likelihood(&BgBb::new(at, most_repeats, longest), histories),
            Self::BgNbd => bgnbd::log_likelihood(at, histories, most_repeats.max(1), longest, ticks_per_period),
            Self::ParetoNbd => {
                sweep::log_likelihood(&pareto::Pareto::new(at, most_repeats, longest, ticks_per_period), histories)
            }
        }
    }
}

impl std::fmt::Display for Unfit {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::TooFewRepeatBuyers => {
                write!(out, "fewer than {FEWEST_REPEAT_BUYERS} customers bought it in two or more periods")
            }
            Self::NoConvergence => write!(out, "the search for the model's parameters did not settle"),
            Self::NoFiniteMean => write!(
                out,
                "its quantities are so skewed that Gamma-Gamma has no finite mean (q ≤ 1); use Normal/Normal"
            ),
        }
    }
}

impl Window {
    pub fn new(annual_rate: f64, years: Option<f64>, periods_per_year: f64) -> Self {
        Self { force: annual_rate.ln_1p() / periods_per_year, periods: years.map(|years| years * periods_per_year) }
    }

    /// The periods in it, discounted.
    pub fn annuity(self) -> f64 {
        match self.periods {
            Some(periods) if self.force == 0.0 => periods,
            periods => -(-self.force * periods.unwrap_or(f64::INFINITY)).exp_m1() / self.force,
        }
    }

    /// A plain count of the purchases in the next `periods`.
    pub fn undiscounted(periods: usize) -> Self {
        Self { force: 0.0, periods: Some(periods as f64) }
    }
}

impl Fitter {
    pub fn new(model: TimingModel, ticks_per_period: f64) -> Self {
        Self { model, ticks_per_period, peaks: Vec::new(), explores: true }
    }

    /// A fitter that climbs from an earlier fit, and from nowhere else.
    pub fn near(timing: &Timing) -> Self {
        let peaks = vec![Peak { at: timing.at.clone(), log_likelihood: timing.log_likelihood }];
        Self { model: timing.model, ticks_per_period: timing.ticks_per_period, peaks, explores: false }
    }

    /// A fitter for a resample of the data just fitted, whose peaks lie near the ones already found.
    pub fn for_resample(&self) -> Self {
        Self { explores: false, ..self.clone() }
    }

    /// `histories` are by rising number of repeats.
    pub fn fit(&mut self, histories: &[History]) -> Result<Timing, Unfit> {
        let repeat_buyers: f64 = histories.iter().filter(|own| own.repeats > 0).map(|own| own.households).sum();
        if repeat_buyers < FEWEST_REPEAT_BUYERS || longest(histories) < 2 {
            return Err(Unfit::TooFewRepeatBuyers);
        }
        let (model, ticks_per_period) = (self.model, self.ticks_per_period);
        let fresh = if self.explores { self.starts(histories) } else { Vec::new() };
        let starts = self.peaks.iter().take(3).map(Peak::restart).chain(fresh).collect();
        self.peaks = search::peaks(starts, |at| model.log_likelihood(at, histories, ticks_per_period));
        self.peaks
            .first()
            .map(|peak| Timing { model, at: peak.at.clone(), ticks_per_period, log_likelihood: peak.log_likelihood })
            .ok_or(Unfit::NoConvergence)
    }

    /// One start for each story of dropout, from slow and even to at once or never.
    fn starts(&self, histories: &[History]) -> Vec<Vec<f64>> {
        let total = |count: fn(&History) -> u32| {
            histories.iter().map(|history| history.households * f64::from(count(history))).sum::<f64>()
        };
        let rate = self.ticks_per_period * total(|history| history.repeats) / total(|history| history.observed);
        let slow = 0.3 * self.ticks_per_period / f64::from(longest(histories));
        let stories: &[(f64, f64, f64)] = match self.model {
            TimingModel::BgBb => &[
                (1.15, slow, 0.1 * slow),
                (1.5, (4.0 * slow).min(0.3), 0.15),
                (1.3, 0.15, 0.8),
                (1.05, 0.03, 0.97),
                (1.05, 0.3 * slow, 0.25),
            ],
            TimingModel::BgNbd => &[(1.2, (slow / rate).min(0.3), 0.1), (1.2, 0.05, 0.7)],
            TimingModel::ParetoNbd => &[(1.15, slow, 0.2), (1.4, (10.0 * slow).min(0.5), 0.85)],
        };
        let buying = |rate: f64| {
            if self.model.gammas()[0] {
                [rate / (1.0 + rate), 0.6]
            } else {
                [rate.min(0.9), (0.5 * rate.sqrt()).min(0.3)]
            }
        };
        stories
            .iter()
            .map(|&(boost, mean, spread)| [buying(rate * boost)[0], buying(rate)[1], mean, spread].map(angle).into())
            .collect()
    }
}

impl Timing {
    /// The model at given textbook parameters, in the order of `parameter_names`.
    pub fn with_parameters(
        model: TimingModel,
        parameters: &[f64],
        ticks_per_period: f64,
        histories: &[History],
    ) -> Self {
        let part = |index: usize| match (parameters[2 * index], parameters[2 * index + 1]) {
            (shape, rate) if model.gammas()[index] => [shape / (shape + rate), 1.0 / (1.0 + shape)],
            (a, b) => [a / (a + b), 1.0 / (1.0 + a + b)],
        };
        let at = [part(0)[0], part(0)[1], part(1)[0], part(1)[1]].map(angle);
        Self {
            model,
            at: at.into(),
            ticks_per_period,
            log_likelihood: model.log_likelihood(&at, histories, ticks_per_period).value,
        }
    }

    pub fn edges(&self) -> Vec<Edge> {
        let [buying_spread, mean, spread] = [1, 2, 3].map(|parameter| self.share(parameter));
        let leaving = match () {
            () if mean < EDGE => Some(Edge::NobodyDropsOut),
            () if spread < EDGE => Some(Edge::SameDropoutRate),
            () => (spread > 1.0 - EDGE || mean > 1.0 - 1e-4).then_some(Edge::LeaveAtOnceOrNever),
        };
        leaving.into_iter().chain((buying_spread < EDGE).then_some(Edge::SamePurchaseRate)).collect()
    }

    /// The textbook parameters, without those that an edge makes infinite or leaves undetermined.
    pub fn parameters(&self) -> Vec<Option<f64>> {
        let is_inside = |parameter: usize| (EDGE..1.0 - EDGE).contains(&self.share(parameter));
        let mut parameters = Vec::new();
        for (index, value) in self.textbook(&self.at).into_iter().enumerate() {
            let mean = index / 2 * 2;
            parameters.push((is_inside(mean) && is_inside(mean + 1)).then_some(value));
        }
        parameters
    }

    /// Their standard errors, from the curvature of the likelihood on the histories that were fitted.
    pub fn standard_errors(&self, histories: &[History]) -> Vec<Option<f64>> {
        let parameters = self.parameters();
        let free: Vec<usize> = (0..parameters.len()).filter(|&index| parameters[index].is_some()).collect();
        let curvature = self.model.log_likelihood(&self.at, histories, self.ticks_per_period).hessian;
        let factor = (-curvature.select_rows(&free).select_columns(&free)).cholesky();
        let error = |parameter: usize| {
            let slope = |angle: usize| {
                let [up, down] = [1e-6, -1e-6].map(|step| {
                    let mut at = self.at.clone();
                    at[angle] += step;
                    self.textbook(&at)[parameter]
                });
                (up - down) / 2e-6
            };
            let slopes = DVector::from_iterator(free.len(), free.iter().map(|&angle| slope(angle)));
            parameters[parameter].and(factor.as_ref()).map(|factor| factor.solve(&slopes).dot(&slopes).sqrt())
        };
        (0..parameters.len()).map(error).collect()
    }

    /// Whether it fits clearly better than the same model with nobody dropping out.
    pub fn shows_dropout(&self, histories: &[History]) -> bool {
        let search = crate::stats::newton::Search { tolerance: 1e-6, longest_step: 0.25 };
        let immortal =
            search.maximise(DVector::from_row_slice(&self.at[..2]).map(|angle| angle.clamp(0.01, 1.56)), |buying| {
                let local =
                    self.model.log_likelihood(&[buying[0], buying[1], 0.0, 0.5], histories, self.ticks_per_period);
                Local {
                    value: local.value,
                    gradient: local.gradient.rows(0, 2).into(),
                    hessian: local.hessian.view((0, 0), (2, 2)).into(),
                }
            });
        2.0 * (self.log_likelihood - immortal.local.value) > DROPOUT_EVIDENCE
    }

    /// For histories of up to `longest` ticks.
    pub fn forecast(&self, longest: u32, window: Window) -> Forecast {
        match self.model {
            TimingModel::BgBb => Forecast::BgBb(bgbb::Forecast::new(&self.at, longest, window)),
            TimingModel::BgNbd => {
                Forecast::BgNbd(bgnbd::Forecast::new(&self.at, longest, self.ticks_per_period, window))
            }
            TimingModel::ParetoNbd => {
                Forecast::ParetoNbd(pareto::Forecast::new(&self.at, longest, self.ticks_per_period, window))
            }
        }
    }

    fn share(&self, parameter: usize) -> f64 {
        self.at[parameter].sin().powi(2)
    }

    fn textbook(&self, at: &[f64]) -> Vec<f64> {
        let part = |index: usize| {
            let (angles, [mean, spread]) = (&at[2 * index..], Dual2::shares(&at[2 * index..]).map(Dual2::value));
            if self.model.gammas()[index] {
                Gamma::new(angles).shape_and_rate()
            } else {
                Beta { mean, spread }.shapes()
            }
        };
        [part(0), part(1)].concat()
    }
}

impl Forecast {
    #[inline(always)]
    pub fn of(&mut self, history: &History) -> Outlook {
        match self {
            Self::BgBb(forecast) => forecast.of(history),
            Self::BgNbd(forecast) => forecast.of(history),
            Self::ParetoNbd(forecast) => forecast.of(history),
        }
    }
}

fn longest(histories: &[History]) -> u32 {
    histories.iter().map(|history| history.observed).max().unwrap_or(0)
}
