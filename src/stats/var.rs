//! A vector autoregression with controls, by least squares, and its responses to a shock in the first series.

use super::regression::{Regression, Span};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

/// Series and controls over the same periods. The intercept is added here.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct System {
    pub series: Vec<Vec<f64>>,
    pub controls: Vec<Vec<f64>>,
}

/// A system prepared for fitting at one lag order. Controls are taken out first (Frisch–Waugh), so a refit on
/// resampled series solves only for the lags.
pub struct Var<'a> {
    system: &'a System,
    lags: usize,
    /// The first period explained.
    from: usize,
    span: Span,
    /// The controls that add something.
    pub kept: Vec<usize>,
}

pub struct Dynamics {
    /// Row `lag·k + j`, column i: the effect on series i of series j, `lag + 1` periods before.
    slopes: DMatrix<f64>,
    /// Period by series.
    residuals: DMatrix<f64>,
}

impl System {
    /// Schwarz's criterion for each order from 1 to `most`, all on the same periods.
    pub fn schwarz(&self, most: usize) -> Vec<Option<f64>> {
        let criterion = |lags| {
            let var = Var::explaining(self, lags, most);
            let residuals = var.fit()?.residuals;
            let (rows, k) = (residuals.nrows() as f64, self.series.len());
            let log_determinant =
                2.0 * (residuals.tr_mul(&residuals) / rows).cholesky()?.l().diagonal().map(f64::ln).sum();
            Some(log_determinant + rows.ln() / rows * (k * (lags * k + var.span.rank())) as f64)
        };
        (1..=most).map(criterion).collect()
    }
}

impl<'a> Var<'a> {
    pub fn new(system: &'a System, lags: usize) -> Self {
        Self::explaining(system, lags, lags)
    }

    fn explaining(system: &'a System, lags: usize, from: usize) -> Self {
        let mut span = Span::default();
        span.admit(&vec![1.0; system.series[0].len() - from]);
        let kept = (0..system.controls.len()).filter(|&index| span.admit(&system.controls[index][from..])).collect();
        Self { system, lags, from, span, kept }
    }

    pub fn rows(&self) -> usize {
        self.system.series[0].len() - self.from
    }

    /// `None` if the lagged series are collinear, or the first series is explained exactly.
    pub fn fit(&self) -> Option<Dynamics> {
        self.fit_to(&self.system.series)
    }

    fn fit_to(&self, series: &[Vec<f64>]) -> Option<Dynamics> {
        let (k, rows) = (series.len(), self.rows());
        let mut columns =
            DMatrix::from_fn(rows, k * (self.lags + 1), |row, column| series[column % k][self.from + row - column / k]);
        let sizes: Vec<f64> = columns.column_iter().map(|column| column.norm()).collect();
        columns.as_mut_slice().chunks_exact_mut(rows).for_each(|column| self.span.remove_from(column));
        let (now, past) = (columns.columns(0, k), columns.columns_range(k..));
        let factor = past.tr_mul(&past).cholesky()?;
        let slopes = factor.solve(&past.tr_mul(&now));
        let residuals = now - past * &slopes;
        let is_regular = factor.l_dirty().diagonal().iter().zip(&sizes[k..]).all(|(pivot, size)| *pivot > 1e-7 * size);
        (is_regular && residuals.column(0).norm() > 1e-9 * sizes[0]).then_some(Dynamics { slopes, residuals })
    }

    /// Each equation's coefficients with their standard errors: the intercept, the lags, then the kept controls.
    pub fn coefficients(&self) -> Option<Vec<Vec<[f64; 2]>>> {
        let (series, k) = (&self.system.series, self.system.series.len());
        let x = DMatrix::from_fn(self.rows(), 1 + k * self.lags + self.kept.len(), |row, column| {
            match column.checked_sub(1) {
                None => 1.0,
                Some(lagged) if lagged < k * self.lags => series[lagged % k][self.from + row - 1 - lagged / k],
                Some(control) => self.system.controls[self.kept[control - k * self.lags]][self.from + row],
            }
        });
        let equation = |values: &Vec<f64>| {
            let fit = Regression::new(&x, &DVector::from_row_slice(&values[self.from..]))?;
            Some((0..x.ncols()).map(|index| [fit.coefficients[index], fit.standard_error(index)]).collect())
        };
        series.iter().map(equation).collect()
    }

    /// A refit to series rebuilt from `fitted`, with the residuals of the periods that `draw(rows)` picks.
    pub fn resample(&self, fitted: &Dynamics, mut draw: impl FnMut(usize) -> usize) -> Option<Dynamics> {
        let (original, k, rows) = (&self.system.series, self.system.series.len(), self.rows());
        // Residuals are smaller than the errors, by the share of the rows that the coefficients use up.
        let inflation = (rows as f64 / (rows - self.span.rank() - k * self.lags) as f64).sqrt();
        let mut series = original.clone();
        for row in 0..rows {
            let (period, drawn) = (self.from + row, draw(rows));
            for i in 0..k {
                let drift = (0..k * self.lags).map(|at| {
                    fitted.slopes[(at, i)]
                        * (series[at % k][period - 1 - at / k] - original[at % k][period - 1 - at / k])
                });
                series[i][period] +=
                    drift.sum::<f64>() + inflation * fitted.residuals[(drawn, i)] - fitted.residuals[(row, i)];
            }
        }
        self.fit_to(&series)
    }
}

impl Dynamics {
    /// Series by period, from 0 to `horizon`, after a shock of 1 to the first series through the Cholesky factor.
    pub fn responses(&self, horizon: usize) -> Vec<Vec<f64>> {
        let (k, first) = (self.residuals.ncols(), self.residuals.column(0));
        let mut paths: Vec<Vec<f64>> =
            self.residuals.column_iter().map(|column| vec![column.dot(&first) / first.norm_squared()]).collect();
        for period in 1..=horizon {
            for i in 0..k {
                let next = (0..self.slopes.nrows().min(period * k))
                    .map(|at| self.slopes[(at, i)] * paths[at % k][period - 1 - at / k])
                    .sum();
                paths[i].push(next);
            }
        }
        paths
    }

    /// Whether a shock grows without end: the companion matrix's spectral radius, `lim ‖Aⁿ‖^(1/n)`, is 1 or more.
    pub fn is_explosive(&self) -> bool {
        let (size, k) = self.slopes.shape();
        let mut power =
            DMatrix::from_fn(
                size,
                size,
                |i, j| if i < k { self.slopes[(j, i)] } else { f64::from(u8::from(i == j + k)) },
            );
        let mut log_radius = 0.0;
        for squarings in 0..24 {
            let norm = power.norm().max(f64::MIN_POSITIVE);
            log_radius += norm.ln() / f64::from(1 << squarings);
            power /= norm;
            power = &power * &power;
        }
        log_radius >= 0.0
    }
}
