//! Least squares, by an orthonormal basis that grows a column at a time and passes over what adds nothing.

use super::dot;
use nalgebra::{DMatrix, DVector};

/// An orthonormal basis of the columns admitted so far.
#[derive(Clone, Default)]
pub struct Span {
    basis: Vec<Vec<f64>>,
}

pub struct Regression {
    pub coefficients: DVector<f64>,
    pub residuals: DVector<f64>,
    /// `(XᵀX)⁻¹`.
    pub bread: DMatrix<f64>,
}

impl Span {
    pub fn rank(&self) -> usize {
        self.basis.len()
    }

    /// Takes from `values` all that the span explains.
    pub fn remove_from(&self, values: &mut [f64]) {
        for unit in &self.basis {
            let along = dot(unit, values);
            values.iter_mut().zip(unit).for_each(|(value, unit)| *value -= along * unit);
        }
    }

    /// Adds a column, unless it is already a combination of the others.
    pub fn admit(&mut self, column: &[f64]) -> bool {
        let mut rest = column.to_vec();
        self.remove_from(&mut rest);
        let length = dot(&rest, &rest).sqrt();
        let is_new = length > 1e-8 * dot(column, column).sqrt();
        if is_new {
            self.basis.push(rest.into_iter().map(|value| value / length).collect());
        }
        is_new
    }
}

impl Regression {
    /// `None` if the columns of `x` are collinear, or as many as its rows.
    pub fn new(x: &DMatrix<f64>, y: &DVector<f64>) -> Option<Self> {
        let qr = Some(x).filter(|x| x.nrows() > x.ncols())?.clone().qr();
        let r = qr.r();
        let is_regular = (0..x.ncols()).all(|column| r[(column, column)].abs() > 1e-9 * x.column(column).norm());
        let inverse =
            Some(r).filter(|_| is_regular)?.solve_upper_triangular(&DMatrix::identity(x.ncols(), x.ncols()))?;
        let mut rotated = y.clone();
        qr.q_tr_mul(&mut rotated);
        let coefficients = &inverse * rotated.rows(0, x.ncols());
        Some(Self { residuals: y - x * &coefficients, coefficients, bread: &inverse * inverse.transpose() })
    }

    pub fn standard_error(&self, index: usize) -> f64 {
        (self.residuals.norm_squared() / (self.residuals.len() - self.coefficients.len()) as f64
            * self.bread[(index, index)])
            .sqrt()
    }

    /// The standard error if errors may be correlated within each cluster. `clusters` numbers each row's from 0.
    pub fn clustered_error(&self, x: &DMatrix<f64>, index: usize, clusters: &[u32]) -> f64 {
        let influence = (x * self.bread.column(index)).component_mul(&self.residuals);
        clustered_error(&mut clusters.iter().copied().zip(influence.iter().copied()))
    }
}

/// From each row's cluster and its influence on the estimate.
pub fn clustered_error(influences: &mut dyn Iterator<Item = (u32, f64)>) -> f64 {
    let mut sums = Vec::new();
    for (cluster, influence) in influences {
        sums.resize(sums.len().max(cluster as usize + 1), 0.0);
        sums[cluster as usize] += influence;
    }
    let count = sums.iter().filter(|&&sum| sum != 0.0).count() as f64;
    (dot(&sums, &sums) * count / (count - 1.0)).sqrt()
}
