//! The multinomial probit, by the GHK simulator with exact first derivatives and Fisher scoring.
//!
//! Errors are described by the Cholesky factor of their differences from the first alternative's, whose first entry
//! is 1. Independent errors are one such factor, so that model is nested in the general one.

use super::dot;
use super::gram::Gram;
use super::halton::halton;
use super::newton::{Local, Search, Stop};
use super::special::{normal_cdf, normal_density, normal_quantile, score_test};
use nalgebra::{DMatrix, DVector};
use std::cell::RefCell;

pub struct Probit<'a> {
    pub alternatives: usize,
    pub variables: usize,
    /// Chooser by alternative by variable.
    pub values: &'a [f64],
    pub outcomes: &'a [f64],
    pub weights: &'a [f64],
    pub draws: usize,
}

pub struct ProbitFit {
    /// The variables' coefficients, and then the factor's free entries, row by row.
    pub coefficients: DVector<f64>,
    pub log_likelihood: f64,
}

/// For one alternative: the factor of the others' errors less its own, and its slope in each free entry.
struct Contrast {
    factor: DMatrix<f64>,
    slopes: Vec<DMatrix<f64>>,
}

const SEARCH: Search = Search { tolerance: 1e-4, longest_step: 0.7 };
const MOST_TRIES: usize = 150;
/// Shortens steps along ridges that are all but flat. It does not move the top.
const DAMPING: f64 = 1.0;
/// A gain in log-likelihood that is well within the error of simulating it.
const LEVEL: f64 = 0.02;

impl Probit<'_> {
    pub fn free_entries(&self) -> usize {
        self.alternatives * (self.alternatives - 1) / 2 - 1
    }

    /// With independent errors, from a start such as the logit's coefficients over 1.7.
    pub fn fit_independent(&self, start: &[f64]) -> Option<ProbitFit> {
        let others = self.alternatives - 1;
        let factor = DMatrix::from_fn(others, others, |i, j| if i == j { 1.0 } else { 0.5 }).cholesky()?.l();
        let entries: Vec<f64> =
            (0..others).flat_map(|i| (0..=i).map(move |j| (i, j))).skip(1).map(|at| factor[at]).collect();
        let full = |beta: &DVector<f64>| {
            DVector::from_iterator(beta.len() + entries.len(), beta.iter().chain(&entries).copied())
        };
        let climb = SEARCH.maximise(DVector::from_row_slice(start), |beta| {
            let (local, _) = self.evaluate(&full(beta));
            Local {
                value: local.value,
                gradient: local.gradient.rows(0, beta.len()).into(),
                hessian: local.hessian.view((0, 0), (beta.len(), beta.len())).into(),
            }
        });
        (climb.stop == Stop::Converged)
            .then(|| ProbitFit { coefficients: full(&climb.at), log_likelihood: climb.local.value })
    }

    pub fn fit_correlated(&self, independent: &ProbitFit) -> Option<ProbitFit> {
        // Few choosers put the top on a singular covariance, which the search only creeps towards.
        let values = RefCell::new(vec![independent.log_likelihood]);
        let objective = |at: &DVector<f64>| {
            let (local, mut values) = (self.evaluate(at).0, values.borrow_mut());
            let best = local.value.max(values[values.len() - 1]);
            values.push(best);
            Local { hessian: local.hessian - DMatrix::identity(at.len(), at.len()) * DAMPING, ..local }
        };
        let is_level = || values.borrow().last_chunk::<12>().is_some_and(|[before, .., now]| now - before < LEVEL);
        let has_ended = |_: &DVector<f64>, _| is_level() || values.borrow().len() > MOST_TRIES;
        let climb = SEARCH.maximise_unless(independent.coefficients.clone(), objective, has_ended);
        has_settled(climb.stop, is_level())
            .then_some(ProbitFit { coefficients: climb.at, log_likelihood: climb.local.value })
    }

    /// The p-value of the robust score test of independent errors.
    pub fn test_independence(&self, independent: &ProbitFit) -> Option<f64> {
        let (local, score_products) = self.evaluate(&independent.coefficients);
        score_test(&local, &score_products, self.variables)
    }

    /// The covariance of the errors' differences from the first alternative's.
    pub fn covariance(&self, coefficients: &DVector<f64>) -> DMatrix<f64> {
        let others = self.alternatives - 1;
        let factor = DMatrix::from_fn(others, others, |i, j| match i * (i + 1) / 2 + j {
            _ if j > i => 0.0,
            0 => 1.0,
            entry => coefficients[self.variables + entry - 1],
        });
        &factor * factor.transpose()
    }

    fn contrast(&self, at: &DVector<f64>, own: usize) -> Option<Contrast> {
        let others = self.alternatives - 1;
        let difference = DMatrix::from_fn(others, others, |row, column| {
            f64::from(u8::from(row + usize::from(row >= own) == column + 1)) - f64::from(u8::from(own == column + 1))
        });
        // The ridge lets the search reach a singular covariance.
        let factor = |at: &DVector<f64>| {
            Some(
                (&difference * self.covariance(at) * difference.transpose() + DMatrix::identity(others, others) * 1e-6)
                    .cholesky()?
                    .l(),
            )
        };
        let slope = |entry: usize| {
            let [up, down] = [1e-6, -1e-6].map(|step| {
                factor(&DVector::from_fn(at.len(), |index, _| at[index] + if index == entry { step } else { 0.0 }))
            });
            Some((up? - down?) / 2e-6)
        };
        Some(Contrast { factor: factor(at)?, slopes: (self.variables..at.len()).map(slope).collect::<Option<_>>()? })
    }

    /// The log-likelihood with the expected Hessian, and the sum of the choosers' score products.
    fn evaluate(&self, at: &DVector<f64>) -> (Local, DMatrix<f64>) {
        let (k, others) = (self.variables, self.alternatives - 1);
        let (mut value, mut gradient, mut information, mut products) =
            (0.0, DVector::zeros(at.len()), Gram::new(at.len()), Gram::new(at.len()));
        let contrasts: Vec<Contrast> =
            (0..self.alternatives).map(|own| self.contrast(at, own)).collect::<Option<_>>().unwrap_or_default();
        let sequences: Vec<_> = (0..others).map(halton).collect();
        let mut simulator = Simulator::new(others);
        let choosers = self
            .values
            .chunks_exact(self.alternatives * k)
            .zip(self.outcomes.chunks_exact(self.alternatives))
            .zip(self.weights);
        for (person, ((rows, outcomes), weight)) in choosers.enumerate() {
            let utilities: Vec<f64> = rows.chunks_exact(k).map(|row| dot(row, &at.as_slice()[..k])).collect();
            let uniforms: Vec<f64> = (0..self.draws)
                .flat_map(|draw| sequences.iter().map(move |sequence| sequence(1 + person * self.draws + draw)))
                .collect();
            let mut chances = DVector::zeros(self.alternatives);
            let mut slopes = DMatrix::zeros(at.len(), self.alternatives);
            for (own, contrast) in contrasts.iter().enumerate() {
                let rivals = || (0..self.alternatives).filter(|&rival| rival != own);
                chances[own] = simulator
                    .run(
                        &rivals().map(|rival| utilities[rival] - utilities[own]).collect::<Vec<_>>(),
                        &contrast.factor,
                        &uniforms,
                    )
                    .max(1e-250);
                for (rival, by_gap) in rivals().zip(&simulator.by_gap) {
                    (0..k).for_each(|variable| {
                        slopes[(variable, own)] += by_gap * (rows[rival * k + variable] - rows[own * k + variable])
                    });
                }
                contrast
                    .slopes
                    .iter()
                    .enumerate()
                    .for_each(|(entry, slope)| slopes[(k + entry, own)] = slope.dot(&simulator.by_factor));
            }
            // Simulated chances need not sum to 1; making them do so keeps the scores centred.
            let (total, drift) = (chances.sum(), slopes.column_sum());
            let mut score = DVector::zeros(at.len());
            for (own, outcome) in outcomes.iter().enumerate() {
                let slope = slopes.column(own) / chances[own] - &drift / total;
                value += weight * outcome * (chances[own] / total).ln();
                score.axpy(weight * outcome, &slope, 1.0);
                information.row().copy_from_slice((slope * (weight * chances[own] / total).sqrt()).as_slice());
            }
            products.row().copy_from_slice(score.as_slice());
            gradient += score;
        }
        (Local { value, gradient, hessian: -information.total() }, products.total())
    }
}

/// A search that has stalled is level too, and is not at the top.
fn has_settled(stop: Stop, is_level: bool) -> bool {
    match stop {
        Stop::Converged => true,
        Stop::Enough => is_level,
        Stop::Stalled | Stop::OutOfIterations => false,
    }
}

/// The chance that every rival's utility falls short, and its slopes in the gaps and in the factor.
struct Simulator {
    by_gap: Vec<f64>,
    by_factor: DMatrix<f64>,
}

impl Simulator {
    fn new(size: usize) -> Self {
        Self { by_gap: vec![0.0; size], by_factor: DMatrix::zeros(size, size) }
    }

    fn run(&mut self, gaps: &[f64], factor: &DMatrix<f64>, uniforms: &[f64]) -> f64 {
        let (size, share) = (gaps.len(), gaps.len() as f64 / uniforms.len() as f64);
        *self = Self::new(size);
        let [mut bounds, mut masses, mut errors, mut pulls] = [(); 4].map(|()| vec![0.0; size]);
        let mut total = 0.0;
        for uniform in uniforms.chunks_exact(size) {
            for i in 0..size {
                bounds[i] = (-gaps[i] - (0..i).map(|j| factor[(i, j)] * errors[j]).sum::<f64>()) / factor[(i, i)];
                masses[i] = normal_cdf(bounds[i]).max(1e-50);
                errors[i] = if i + 1 < size { normal_quantile(uniform[i] * masses[i]) } else { 0.0 };
            }
            let chance = share * masses.iter().product::<f64>();
            total += chance;
            // Back through the same steps.
            pulls.fill(0.0);
            for i in (0..size).rev() {
                let through_error = if i + 1 < size { pulls[i] * uniform[i] / normal_density(errors[i]) } else { 0.0 };
                let slope = normal_density(bounds[i]) * (chance / masses[i] + through_error) / factor[(i, i)];
                self.by_gap[i] -= slope;
                self.by_factor[(i, i)] -= slope * bounds[i];
                for j in 0..i {
                    self.by_factor[(i, j)] -= slope * errors[j];
                    pulls[j] -= slope * factor[(i, j)];
                }
            }
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_is_still_climbing_gives_no_fit() {
        assert!(has_settled(Stop::Converged, false) && has_settled(Stop::Enough, true));
        assert!(!has_settled(Stop::Enough, false) && !has_settled(Stop::Stalled, true));
    }
}
