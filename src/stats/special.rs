//! Special functions and tail probabilities.

use super::newton::Local;
use nalgebra::{DMatrix, DVector};
use statrs::function::gamma::checked_gamma_ur;

/// The normal quantile of a two-sided 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;

pub fn normal_cdf(z: f64) -> f64 {
    special::Error::compl_error(-z / std::f64::consts::SQRT_2) / 2.0
}

pub fn normal_density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / std::f64::consts::TAU.sqrt()
}

pub fn normal_quantile(chance: f64) -> f64 {
    -std::f64::consts::SQRT_2 * statrs::function::erf::erfc_inv(2.0 * chance)
}

/// `P(χ² > statistic)`.
pub fn chi_squared_tail(statistic: f64, degrees: usize) -> f64 {
    checked_gamma_ur(degrees as f64 / 2.0, statistic / 2.0).unwrap_or(if statistic > 0.0 { 0.0 } else { 1.0 })
}

/// The p-value of Wald's test that all of `estimates` are zero; `None` if their covariance is singular.
pub fn wald_p_value(estimates: &DVector<f64>, covariance: DMatrix<f64>) -> Option<f64> {
    let statistic = covariance.cholesky()?.solve(estimates).dot(estimates);
    Some(chi_squared_tail(statistic, estimates.len()))
}

/// The p-value of the robust score test that all but the first `fitted` coefficients are right as they are, at a
/// point where those were fitted. It holds for stated probabilities, where the likelihood ratio does not.
pub fn score_test(local: &Local, score_products: &DMatrix<f64>, fitted: usize) -> Option<f64> {
    let (size, information) = (local.gradient.len(), -&local.hessian);
    let explained = information
        .view((0, 0), (fitted, fitted))
        .into_owned()
        .cholesky()?
        .solve(&information.view((0, fitted), (fitted, size - fitted)));
    let residual = DMatrix::from_fn(size, size - fitted, |row, column| {
        if row < fitted { -explained[(row, column)] } else { f64::from(u8::from(row == fitted + column)) }
    });
    let (score, eigen) =
        (residual.tr_mul(&local.gradient), residual.tr_mul(&(score_products * &residual)).symmetric_eigen());
    // A tested term that repeats the fitted ones has no variance, and no degree of freedom.
    let informative =
        (0..score.len()).filter(|&index| eigen.eigenvalues[index] > 1e-9 * score_products.diagonal().max());
    let terms: Vec<f64> = informative
        .map(|index| eigen.eigenvectors.column(index).dot(&score).powi(2) / eigen.eigenvalues[index])
        .collect();
    (!terms.is_empty()).then(|| chi_squared_tail(terms.iter().sum(), terms.len()))
}

/// `₂F₁(1, b; b + gap; z)` for `b + gap > 1` and `0 ≤ z < 1`, by Gauss's continued fraction.
///
/// It takes about `20 / √(1 − z)` terms where the series takes `37 / (1 − z)`. `gap` comes apart from `b` because
/// `b` may be huge.
pub fn hypergeometric(b: f64, gap: f64, z: f64) -> f64 {
    let c = b + gap - 1.0;
    let depth = (12.0 / (1.0 - z).sqrt()).min(1e7) as u32 + 20;
    let mut tail = 1.0;
    for m in (0..depth).rev().map(f64::from) {
        let even = (m + 1.0) * (gap + m) / ((c + 2.0 * m + 1.0) * (c + 2.0 * m + 2.0));
        let odd = (b + m) * (c + m) / ((c + 2.0 * m) * (c + 2.0 * m + 1.0));
        tail = 1.0 - odd * z / (1.0 - even * z / tail);
    }
    1.0 / tail
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_continued_fraction_equals_the_series() {
        for (b, gap, z) in [(9.783, 0.657, 1.0 / 1.1), (40.0, 0.05, 0.998), (1e9, 3e6, 0.9997), (1.001, 1e-6, 0.99)] {
            let terms = (0..400_000).scan(1.0, |term, k| {
                *term *= z * (b + f64::from(k)) / (b + gap + f64::from(k));
                Some(*term)
            });
            let series = 1.0 + terms.sum::<f64>();
            assert!((hypergeometric(b, gap, z) / series - 1.0).abs() < 1e-9, "{b} {gap} {z}");
        }
    }

    #[test]
    fn tails_match_the_printed_tables() {
        assert!((chi_squared_tail(3.841, 1) - 0.05).abs() < 1e-4);
        assert!((chi_squared_tail(24.725, 11) - 0.01).abs() < 1e-5);
        assert_eq!(chi_squared_tail(0.0, 3), 1.0);
    }
}
