//! Principal components of a weighted correlation matrix.

use super::gram::Gram;
use nalgebra::{DMatrix, DVector};

pub struct Pca {
    /// Each variable's standard deviation, dividing by total weight.
    pub deviations: DVector<f64>,
    /// In falling order.
    pub eigenvalues: Vec<f64>,
    vectors: DMatrix<f64>,
}

/// Below this an eigenvalue of a correlation matrix is rounding error.
const NO_VARIANCE: f64 = 1e-10;

impl Pca {
    /// `rows` yields `(weight, values)`. Every variable must vary.
    pub fn new<'a>(width: usize, rows: impl Iterator<Item = (f64, &'a [f64])> + Clone) -> Self {
        let (mut total, mut means) = (0.0, vec![0.0; width]);
        for (weight, row) in rows.clone() {
            total += weight;
            means.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
        }
        means.iter_mut().for_each(|sum| *sum /= total);
        let mut gram = Gram::new(width);
        for (weight, row) in rows {
            let root = (weight / total).sqrt();
            for ((out, value), mean) in gram.row().iter_mut().zip(row).zip(&means) {
                *out = root * (value - mean);
            }
        }
        let covariance = gram.total();
        let deviations = covariance.diagonal().map(f64::sqrt);
        let eigen = covariance.component_div(&(&deviations * deviations.transpose())).symmetric_eigen();
        let mut order: Vec<usize> = (0..width).collect();
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        let eigenvalues = order.iter().map(|&index| eigen.eigenvalues[index].max(0.0)).collect();
        Self { deviations, eigenvalues, vectors: eigen.eigenvectors.select_columns(&order) }
    }

    /// How many components have variance, and an eigenvalue above `cutoff`.
    pub fn count_above(&self, cutoff: f64) -> usize {
        self.eigenvalues.iter().filter(|&&value| value > cutoff.max(NO_VARIANCE)).count()
    }

    /// The variables that are exact combinations of one another.
    pub fn redundant(&self) -> Vec<usize> {
        let null = self.vectors.columns_range(self.count_above(0.0)..);
        (0..null.nrows()).filter(|&variable| null.row(variable).norm() > 1e-4).collect()
    }

    /// `L`: the correlation of each variable with each of the first `count` components.
    pub fn loadings(&self, count: usize) -> DMatrix<f64> {
        DMatrix::from_fn(self.vectors.nrows(), count, |i, j| self.vectors[(i, j)] * self.eigenvalues[j].sqrt())
    }

    /// `A = L(LᵀL)⁻¹ ÷ sd`, which turns raw values into scores on the first `count` components.
    pub fn scores(&self, count: usize) -> DMatrix<f64> {
        DMatrix::from_fn(self.vectors.nrows(), count, |i, j| {
            self.vectors[(i, j)] / (self.eigenvalues[j].sqrt() * self.deviations[i])
        })
    }
}
