//! The augmented Dickey–Fuller test for a unit root, with a constant.

use super::regression::Regression;
use super::special::normal_cdf;
use nalgebra::{DMatrix, DVector};
use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct UnitRoot {
    pub statistic: f64,
    /// Small where the series returns to a mean.
    pub p_value: f64,
    pub lags: usize,
}

/// Lags are chosen by Schwarz's criterion, up to Schwert's `12·(n/100)^¼`. A constant or a straight line cannot be
/// tested.
pub fn test(series: &[f64]) -> Option<UnitRoot> {
    let changes: Vec<f64> = series.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let most =
        ((12.0 * (series.len() as f64 / 100.0).powf(0.25)).ceil() as usize).min((series.len() / 2).checked_sub(3)?);
    let fit = |lags: usize, from: usize| {
        let x = DMatrix::from_fn(changes.len() - from, lags + 2, |row, column| match column {
            0 => series[from + row],
            1 => 1.0,
            lag => changes[from + row + 1 - lag],
        });
        let y = DVector::from_row_slice(&changes[from..]);
        Regression::new(&x, &y).filter(|fit| fit.residuals.norm() > 1e-9 * y.norm())
    };
    let rows = (changes.len() - most) as f64;
    let schwarz =
        |lags: usize| Some((rows * fit(lags, most)?.residuals.norm_squared().ln() + lags as f64 * rows.ln(), lags));
    let (_, lags) = (0..=most).filter_map(schwarz).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let best = fit(lags, lags)?;
    let statistic = best.coefficients[0] / best.standard_error(0);
    Some(UnitRoot { statistic, p_value: p_value(statistic), lags })
}

/// MacKinnon's (1994) approximation, for one series with a constant.
fn p_value(tau: f64) -> f64 {
    match tau {
        ..-18.83 => 0.0,
        ..=-1.61 => normal_cdf(2.1659 + tau * (1.4412 + tau * 0.038269)),
        ..=2.74 => normal_cdf(1.7339 + tau * (0.93202 + tau * (-0.12745 - tau * 0.010368))),
        _ => 1.0,
    }
}
