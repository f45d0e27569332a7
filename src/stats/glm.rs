//! Two regressions with a canonical link: the binary logit, and the Poisson that is never zero.

use super::dot;
use super::gram::Gram;
use super::newton::{Local, Search, Stop};
use super::regression::Span;
use nalgebra::DVector;

#[derive(Clone, Copy)]
pub enum Family {
    Logit,
    /// `λ = exp(xᵀβ)`, for counts from 1.
    TruncatedPoisson,
}

impl Family {
    /// The cumulant at `eta` and its first two derivatives, which are the mean and the variance.
    pub fn moments(self, eta: f64) -> [f64; 3] {
        let rate = eta.exp();
        match self {
            Self::Logit => [rate.ln_1p(), rate / (1.0 + rate), rate / (1.0 + rate).powi(2)],
            Self::TruncatedPoisson => {
                let nonzero = -(-rate).exp_m1();
                let mean = rate / nonzero;
                [rate + nonzero.ln(), mean, (mean * (1.0 + rate - mean)).max(0.0)]
            }
        }
    }

    /// Each column's coefficient and standard error, or `None` for one that repeats the others. `rows` holds a row
    /// for each outcome.
    pub fn fit(self, rows: &[f64], outcomes: &[f64]) -> Option<Vec<Option<[f64; 2]>>> {
        let width = rows.len().checked_div(outcomes.len())?;
        let column = |index: usize| rows.iter().skip(index).step_by(width).copied().collect::<Vec<f64>>();
        let mut span = Span::default();
        let kept: Vec<usize> = (0..width).filter(|&index| span.admit(&column(index))).collect();
        let scales: Vec<f64> =
            kept.iter().map(|&index| (outcomes.len() as f64 / dot(&column(index), &column(index))).sqrt()).collect();
        let scaled: Vec<f64> = rows
            .chunks_exact(width)
            .flat_map(|row| kept.iter().zip(&scales).map(|(&index, scale)| row[index] * scale))
            .collect();
        let climb = Search { tolerance: 1e-10, longest_step: 50.0 }.maximise(DVector::zeros(kept.len()), |beta| {
            let (mut value, mut gradient, mut gram) = (0.0, vec![0.0; kept.len()], Gram::new(kept.len()));
            for (row, outcome) in scaled.chunks_exact(kept.len()).zip(outcomes) {
                let eta = dot(row, beta.as_slice());
                let [cumulant, mean, variance] = self.moments(eta);
                value += outcome * eta - cumulant;
                let root = variance.sqrt();
                for ((sum, out), x) in gradient.iter_mut().zip(gram.row()).zip(row) {
                    (*sum, *out) = (*sum + (outcome - mean) * x, root * x);
                }
            }
            Local { value, gradient: gradient.into(), hessian: -gram.total() }
        });
        let covariance = (-climb.local.hessian).cholesky().filter(|_| climb.stop == Stop::Converged)?.inverse();
        let estimate = |at: usize| [climb.at[at], covariance[(at, at)].sqrt()].map(|value| value * scales[at]);
        Some((0..width).map(|index| kept.iter().position(|&other| other == index).map(estimate)).collect())
    }
}
