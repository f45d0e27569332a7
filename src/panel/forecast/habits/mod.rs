//! Pareto/NBD with seasons, a rhythm, and groups of customers that differ.
//!
//! After its first order a customer stays `k` more steps with chance `(1 + k·μ/s)^−s`. While it stays, it orders at
//! the Poisson rate `λ·e(t)·h(g)`, where λ is a gamma over customers, `e` is the season, and `h` depends on the steps
//! since its last order. A group multiplies μ and the mean of λ. With `e = h = 1` and one group it is Pareto/NBD.

mod ahead;
mod layout;
mod likelihood;
mod tables;

pub use ahead::Standings;
pub use layout::{Layout, Parts, Seasons};

use super::book::{Book, Sample, visits};
use likelihood::Likelihood;
use serde::{Deserialize, Serialize};
use tables::Tables;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    pub layout: Layout,
    pub at: Vec<f64>,
    /// How often two orders fall in one step, as a share of how often Poisson's would. Regular payers' seldom do.
    pub clumping: f64,
    pub log_likelihood: f64,
}

/// In log-likelihood. At each, the curvature is measured again and the prior gives way where the curves are steep.
/// The last is far below what sampling moves it by.
const TOLERANCES: [f64; 4] = [30.0, 3.0, 1.0, 0.02];

impl Habits {
    /// `near` is a fit to much the same data, which saves time. `None` if the search does not settle.
    pub fn fit(sample: &Sample, parts: &Parts, near: Option<&Self>) -> Option<Self> {
        let layout = Layout::new(sample, parts);
        let likelihood = Likelihood::new(sample, &layout);
        let (mut at, mut log_likelihood) = (layout.prior(sample, &vec![0.0; layout.size()]).mean, 0.0);
        if let Some(near) = near {
            layout.copy(sample.book, near, at.as_mut_slice());
        }
        let is_near = near.is_some_and(|near| near.layout.parts == *parts);
        for &tolerance in &TOLERANCES[if is_near { TOLERANCES.len() - 1 } else { 0 }..] {
            let (prior, information) = (layout.prior(sample, at.as_slice()), likelihood.information(at.as_slice()));
            log_likelihood = prior.climb(&mut at, information, tolerance, &|at| likelihood.at(at))?;
        }
        let clumping = clumping(sample, &layout, at.as_slice());
        Some(Self { log_likelihood, clumping, at: at.as_slice().into(), layout })
    }

    /// The log-likelihood of Pareto/NBD's r, α, s and β, with every extra off.
    pub fn plain_log_likelihood(sample: &Sample, [r, alpha, s, beta]: [f64; 4]) -> f64 {
        let layout = Layout::new(sample, &Parts::default());
        let mut at = vec![0.0; layout.size()];
        at[..4].copy_from_slice(&[r / alpha, 1.0 / r, s / beta, 1.0 / s].map(f64::ln));
        Likelihood::new(sample, &layout).at(&at).0
    }

    /// r, α, s and β, in steps, for a customer with no effects.
    pub fn parameters(&self) -> [f64; 4] {
        let [rate, rate_dispersion, dropout, dropout_dispersion] = [0, 1, 2, 3].map(|own| self.at[own].exp());
        [rate_dispersion, rate * rate_dispersion, dropout_dispersion, dropout * dropout_dispersion].map(f64::recip)
    }

    /// The season's multiplier at a step.
    pub fn season(&self, book: &Book, step: usize) -> f64 {
        self.layout.season(book, &self.at, step)
    }

    /// The rhythm's, that many steps after an order.
    pub fn rhythm(&self, gap: usize) -> f64 {
        self.layout.place_in_rhythm(gap).of(&self.at).exp()
    }

    /// The means of λ and μ in a group.
    pub fn rates(&self, book: &Book, group: usize) -> [f64; 2] {
        self.layout.rates(book, &self.at, group)
    }

    /// The chance that a new customer of a group stays that many steps.
    pub fn survival(&self, book: &Book, group: usize, steps: f64) -> f64 {
        let s = self.parameters()[2];
        (1.0 + self.rates(book, group)[1] * steps / s).powf(-s)
    }
}

fn clumping(sample: &Sample, layout: &Layout, at: &[f64]) -> f64 {
    let tables = Tables::new(sample.book, layout, at, sample.step);
    let (mut pairs, mut expected) = (0.0, f64::MIN_POSITIVE);
    for row in &sample.rows {
        let (mean, dispersion) =
            (tables.groups[layout.groups.of(sample.book, row.account)].rate, tables.rate_dispersion);
        let (repeats, exposure) = tables.past(row.orders);
        let rate = mean * (1.0 + repeats as f64 * dispersion) / (1.0 + mean * dispersion * exposure);
        let mut before = row.account.first;
        for visit in visits(row.orders).skip(1) {
            let (step, orders) = (visit[0].step, visit.len() as f64);
            let rhythm = tables.rhythm[usize::from(step - before).min(layout.longest_gap())];
            pairs += row.customers * orders * (orders - 1.0);
            expected += row.customers * orders * rate * tables.season[usize::from(step)] * rhythm;
            before = step;
        }
    }
    (pairs / expected).min(1.0)
}
