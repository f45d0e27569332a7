//! Numbers into estimates. Nothing here knows about marketing.

pub mod adf;
pub mod bfgs;
pub mod curves;
pub mod glm;
pub mod gram;
mod halton;
pub mod logit;
pub mod mixed_logit;
pub mod newton;
pub mod pca;
pub mod probit;
pub mod quadrature;
pub mod random;
pub mod random_effects;
pub mod regression;
pub mod special;
pub mod var;
pub mod varimax;

use wide::f64x4;

/// `Σ aᵢbᵢ`.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let sums = a_blocks.iter().zip(b_blocks).fold(f64x4::ZERO, |sums, (a, b)| sums + f64x4::new(*a) * f64x4::new(*b));
    let [p, q, r, s] = sums.to_array();
    p + q + r + s + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The weighted mean of `(weight, value)` pairs, skipping values that are NaN (missing).
pub fn weighted_mean(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let present = pairs.into_iter().filter(|(_, value)| !value.is_nan());
    let (total, sum) = present.fold((0.0, 0.0), |(total, sum), (weight, value)| (total + weight, sum + weight * value));
    (total > 0.0).then(|| sum / total)
}

/// Each value as a share of their sum, or all zero if there is nothing to share.
pub fn shares(values: &[f64]) -> Vec<f64> {
    let total: f64 = values.iter().sum();
    values.iter().map(|value| if total > 0.0 { value / total } else { 0.0 }).collect()
}

/// Replaces `values` by their softmax, and returns `ln Σ exp(value)`.
pub fn softmax(values: &mut [f64]) -> f64 {
    let top = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    values.iter_mut().for_each(|value| *value = (*value - top).exp());
    let total: f64 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
    top + total.ln()
}

/// The value below which `share` of `sorted` lies, interpolating between neighbours.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (low, high) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    low + position.fract() * (high - low)
}

/// The middle 95% of the finite values among `draws`, if there are enough of them to tell.
pub fn interval(draws: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let mut draws: Vec<f64> = draws.into_iter().filter(|draw| draw.is_finite()).collect();
    draws.sort_unstable_by(f64::total_cmp);
    (draws.len() >= 40).then(|| [0.025, 0.975].map(|share| quantile(&draws, share)))
}
