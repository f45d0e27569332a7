//! The weighted conditional logit, for choices or proportions: maximises `Σ wᵢ Σⱼ yᵢⱼ ln Pᵢⱼ`.

use super::gram::Gram;
use super::newton::{Local, Search, Stop};
use super::special::score_test;
use super::{dot, softmax};
use nalgebra::{DMatrix, DVector};

/// The data, chooser by chooser and within that alternative by alternative.
#[derive(Clone, Copy)]
pub struct Choices<'a> {
    pub alternatives: usize,
    pub variables: usize,
    /// Whether each alternative has a constant. Their coefficients follow the variables'; the basis must pin one.
    pub constants: bool,
    /// Added to each alternative's utility; a very low one closes the alternative.
    pub offsets: &'a [f64],
    pub values: &'a [f64],
    pub outcomes: &'a [f64],
    pub weights: &'a [f64],
}

/// A fit of `β = basis · γ`.
pub struct Fit {
    pub coefficients: DVector<f64>,
    pub log_likelihood: f64,
    /// `−H`, whose inverse is the classical covariance of γ.
    pub information: DMatrix<f64>,
    /// `H⁻¹(Σ sᵢsᵢᵀ)H⁻¹`.
    pub sandwich: DMatrix<f64>,
}

/// Each holds the indices, in β, of the coefficients at fault.
#[derive(Debug, PartialEq)]
pub enum Failure {
    /// Some combination of them is the same for all of a chooser's alternatives.
    Collinear(Vec<usize>),
    /// Some combination of them predicts choices without error, so the likelihood has no top.
    Separated(Vec<usize>),
    Unfinished,
}

const SEARCH: Search = Search { tolerance: 1e-16, longest_step: 20.0 };
/// Information below this share of what an even choice would give counts as none.
const NO_INFORMATION: f64 = 1e-10;

impl Choices<'_> {
    pub fn width(&self) -> usize {
        self.variables + if self.constants { self.alternatives } else { 0 }
    }

    /// Fits γ from `start`. The columns of `basis` must be scaled to give scores of about unit variance.
    pub fn fit(&self, basis: &DMatrix<f64>, start: DVector<f64>) -> Result<Fit, Failure> {
        let project = |matrix: &DMatrix<f64>| basis.tr_mul(&(matrix * basis));
        let total: f64 = self.weights.iter().sum();
        let mut collinear = None;
        let mut first = true;
        let climb = SEARCH.maximise(start, |gamma| {
            let raw = self.evaluate(&(basis * gamma));
            let mut local =
                Local { value: raw.value, gradient: basis.tr_mul(&raw.gradient), hessian: project(&raw.hessian) };
            if std::mem::take(&mut first) {
                collinear = self.uninformed(basis, &local.hessian, total);
                if collinear.is_some() {
                    local.value = f64::NAN;
                }
            }
            local
        });
        if let Some(at_fault) = collinear {
            return Err(Failure::Collinear(at_fault));
        }
        if let Some(at_fault) = self.uninformed(basis, &climb.local.hessian, total) {
            return Err(Failure::Separated(at_fault));
        }
        let information = -climb.local.hessian;
        let factor = information.clone().cholesky().filter(|_| climb.stop == Stop::Converged);
        let inverse = factor.ok_or(Failure::Unfinished)?.inverse();
        let sandwich = &inverse * project(&self.score_products(&(basis * &climb.at))) * &inverse;
        Ok(Fit { coefficients: climb.at, log_likelihood: climb.local.value, information, sandwich })
    }

    /// Zero, or for many choosers the fit to a few of them, which saves half the passes over them all.
    pub fn rough_start(&self, basis: &DMatrix<f64>) -> DVector<f64> {
        let (few, zero) = (self.weights.len() / 16, DVector::zeros(basis.ncols()));
        let pilot = (few > 50 * basis.ncols()).then(|| Self { weights: &self.weights[..few], ..*self });
        pilot.and_then(|pilot| pilot.fit(basis, zero.clone()).ok()).map_or(zero, |fit| fit.coefficients)
    }

    /// The p-value of the robust score test that the variables after those of `fitted` add nothing.
    pub fn test_additions(&self, fitted: &[f64]) -> Option<f64> {
        let beta = DVector::from_fn(self.width(), |index, _| fitted.get(index).copied().unwrap_or(0.0));
        score_test(&self.evaluate(&beta), &self.score_products(&beta), fitted.len())
    }

    /// Each chooser's `Σ y ln P`, and all the probabilities.
    pub fn predictions(&self, beta: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut probabilities = vec![0.0; self.outcomes.len()];
        let choosers = self.choosers().zip(probabilities.chunks_exact_mut(self.alternatives));
        (
            choosers.map(|((_, values, outcomes), own)| self.predict(beta, values, outcomes, own)).collect(),
            probabilities,
        )
    }

    /// The first variable on which every chosen alternative is the highest (or every one the lowest).
    pub fn perfect_predictor(&self) -> Option<usize> {
        (0..self.variables).find(|&variable| {
            [1.0, -1.0].into_iter().any(|sign| {
                self.choosers().all(|(_, values, outcomes)| {
                    let column = || values.iter().skip(variable).step_by(self.variables).map(|value| sign * value);
                    let top = column().fold(f64::NEG_INFINITY, f64::max);
                    column().zip(outcomes).all(|(value, &outcome)| outcome == 0.0 || value == top)
                })
            })
        })
    }

    fn choosers(&self) -> impl Iterator<Item = (f64, &[f64], &[f64])> {
        let values = self.values.chunks_exact(self.alternatives * self.variables);
        let outcomes = self.outcomes.chunks_exact(self.alternatives);
        self.weights.iter().zip(values).zip(outcomes).map(|((&weight, values), outcomes)| (weight, values, outcomes))
    }

    /// Fills in one chooser's probabilities, and returns `Σ y ln P`.
    fn predict(&self, beta: &[f64], values: &[f64], outcomes: &[f64], probabilities: &mut [f64]) -> f64 {
        let (slopes, constants) = beta.split_at(self.variables);
        for ((utility, row), offset) in
            probabilities.iter_mut().zip(values.chunks_exact(self.variables)).zip(self.offsets)
        {
            *utility = dot(row, slopes) + offset;
        }
        probabilities.iter_mut().zip(constants).for_each(|(utility, constant)| *utility += constant);
        dot(outcomes, probabilities) - softmax(probabilities)
    }

    /// Adds `scale` times an alternative's variables and constant to `sum`.
    fn add_row(&self, sum: &mut [f64], scale: f64, values: &[f64], alternative: usize) {
        let row = &values[alternative * self.variables..][..self.variables];
        sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += scale * value);
        if self.constants {
            sum[self.variables + alternative] += scale;
        }
    }

    fn evaluate(&self, beta: &DVector<f64>) -> Local {
        let (mut value, mut gradient, mut gram) = (0.0, DVector::zeros(self.width()), Gram::new(self.width()));
        let (mut probabilities, mut mean) = (vec![0.0; self.alternatives], vec![0.0; self.width()]);
        for (weight, values, outcomes) in self.choosers() {
            value += weight * self.predict(beta.as_slice(), values, outcomes, &mut probabilities);
            mean.fill(0.0);
            self.add_row(&mut mean, 1.0, values, 0);
            let mut mass = probabilities[0].max(f64::MIN_POSITIVE);
            // Welford's update gives the covariance over J alternatives from J − 1 rows.
            for (alternative, &probability) in probabilities.iter().enumerate().skip(1) {
                let share = probability / (mass + probability);
                let root = (weight * mass * share).sqrt();
                let row = gram.row();
                row.iter_mut().zip(&mean).for_each(|(out, mean)| *out = -mean);
                self.add_row(row, 1.0, values, alternative);
                for (gap, mean) in row.iter_mut().zip(&mut mean) {
                    *mean += share * *gap;
                    *gap *= root;
                }
                mass += probability;
            }
            self.add_score(gradient.as_mut_slice(), weight, values, outcomes, &probabilities);
        }
        Local { value, gradient, hessian: -gram.total() }
    }

    fn add_score(&self, sum: &mut [f64], weight: f64, values: &[f64], outcomes: &[f64], probabilities: &[f64]) {
        for (alternative, (outcome, probability)) in outcomes.iter().zip(probabilities).enumerate() {
            self.add_row(sum, weight * (outcome - probability), values, alternative);
        }
    }

    fn score_products(&self, beta: &DVector<f64>) -> DMatrix<f64> {
        let (mut gram, mut probabilities) = (Gram::new(self.width()), vec![0.0; self.alternatives]);
        for (weight, values, outcomes) in self.choosers() {
            self.predict(beta.as_slice(), values, outcomes, &mut probabilities);
            let score = gram.row();
            score.fill(0.0);
            self.add_score(score, weight, values, outcomes, &probabilities);
        }
        gram.total()
    }

    /// The coefficients that make up the flattest direction, if the likelihood is flat along it.
    fn uninformed(&self, basis: &DMatrix<f64>, hessian: &DMatrix<f64>, total_weight: f64) -> Option<Vec<usize>> {
        let eigen = (hessian / -total_weight).try_symmetric_eigen(f64::EPSILON, 100_000)?;
        let (flattest, least) = eigen.eigenvalues.argmin();
        (least < NO_INFORMATION).then(|| {
            let direction = basis * eigen.eigenvectors.column(flattest);
            let sizes = DVector::from_fn(direction.len(), |index, _| direction[index].abs() * self.range(index));
            (0..sizes.len()).filter(|&index| sizes[index] > 0.1 * sizes.max()).collect()
        })
    }

    fn range(&self, index: usize) -> f64 {
        if index >= self.variables {
            return 1.0;
        }
        let column = || self.values.iter().skip(index).step_by(self.variables).copied();
        column().fold(f64::NEG_INFINITY, f64::max) - column().fold(f64::INFINITY, f64::min)
    }
}
