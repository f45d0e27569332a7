//! The one-way random-effects model by maximum likelihood: `y_ik = μ + a_i + e_ik`.

use serde::{Deserialize, Serialize};

/// All the groups that have the same number of observations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Groups {
    pub size: f64,
    pub count: f64,
    /// The mean of the groups' means.
    pub mean: f64,
    /// The groups' means' squared distances from `mean`, summed.
    pub scatter: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RandomEffects {
    pub mean: f64,
    pub between_variance: f64,
    pub within_variance: f64,
}

impl RandomEffects {
    /// `within` is the observations' squared distances from their own group's mean, summed.
    pub fn fit(groups: &[Groups], within: f64) -> Self {
        let squares: f64 = groups.iter().map(|g| g.size * (g.scatter + g.count * g.mean * g.mean)).sum();
        if within <= 1e-13 * squares {
            let limit = profile(groups, 0.0, 1.0);
            return Self { within_variance: 0.0, ..limit.0 };
        }
        // The profile can have a second peak at no variance between groups, so scan it before closing in.
        let height = |share: f64| profile(groups, within, share).1;
        const STEPS: f64 = 16.0;
        let scanned = (0..STEPS as u32).map(|step| f64::from(step) / STEPS).map(|share| (height(share), share));
        let best = scanned.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, share)| share);
        let share = golden_section((best - 1.0 / STEPS).max(0.0), best + 1.0 / STEPS, height);
        profile(groups, within, share).0
    }

    /// The weight of a group's own mean in its prediction: `ρ = kσ_A² / (kσ_A² + σ²)`.
    pub fn reliability(&self, size: f64) -> f64 {
        let signal = size * self.between_variance;
        if self.within_variance == 0.0 { 1.0 } else { signal / (signal + self.within_variance) }
    }

    /// Of the mean and the two variances, from the expected information.
    pub fn standard_errors(&self, groups: &[Groups]) -> [Option<f64>; 3] {
        let total = |g: &Groups| self.within_variance + g.size * self.between_variance;
        let sum = |term: &dyn Fn(&Groups) -> f64| groups.iter().map(|g| g.count * term(g)).sum::<f64>();
        let [between, mixed, shared] = [2, 1, 0].map(|power| sum(&|g| g.size.powi(power) / total(g).powi(2)) / 2.0);
        let within = shared + sum(&|g| g.size - 1.0) / (2.0 * self.within_variance.powi(2));
        let determinant = between * within - mixed * mixed;
        [1.0 / sum(&|g| g.size / total(g)), within / determinant, between / determinant]
            .map(|variance| Some(variance.sqrt()).filter(|error| error.is_finite()))
    }
}

/// The best model in which `share` of the variance lies between groups, and twice its log-likelihood less a constant.
fn profile(groups: &[Groups], within: f64, share: f64) -> (RandomEffects, f64) {
    let precision = |g: &Groups| g.size / (1.0 - share + g.size * share);
    let sum = |term: &dyn Fn(&Groups) -> f64| groups.iter().map(term).sum::<f64>();
    let mean = sum(&|g| precision(g) * g.count * g.mean) / sum(&|g| precision(g) * g.count);
    let between = sum(&|g| precision(g) * (g.scatter + g.count * (g.mean - mean).powi(2)));
    let (count, observations) = (sum(&|g| g.count), sum(&|g| g.count * g.size));
    let variance = if share < 1.0 { (between + within / (1.0 - share)) / observations } else { between / count };
    let determinant = (observations - count) * (1.0 - share).ln() + sum(&|g| g.count * (g.size / precision(g)).ln());
    let model = RandomEffects { mean, between_variance: share * variance, within_variance: (1.0 - share) * variance };
    (model, -observations * variance.ln() - determinant)
}

fn golden_section(mut low: f64, mut high: f64, height: impl Fn(f64) -> f64) -> f64 {
    const SHORT: f64 = 0.381_966_011_250_105;
    let mut best = low + SHORT * (high - low);
    let mut top = height(best);
    while (high - low).abs() > 1e-9 {
        let trial = best + SHORT * (high - best);
        let value = height(trial);
        if value > top {
            (low, best, top) = (best, trial, value);
        } else {
            (high, low) = (low, trial);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searle, Casella & McCulloch's closed form for a balanced design: σ² = MSW and σ_A² = SSA/(ak) − MSW/k.
    #[test]
    fn a_balanced_design_has_its_closed_form() {
        let fit = RandomEffects::fit(&[Groups { size: 4.0, count: 10.0, mean: 7.0, scatter: 50.0 }], 60.0);
        assert!((fit.mean - 7.0).abs() < 1e-12);
        assert!((fit.within_variance - 2.0).abs() < 1e-6);
        assert!((fit.between_variance - 4.5).abs() < 1e-6);
    }

    #[test]
    fn with_no_variance_within_a_group_keeps_its_own_mean() {
        let fit = RandomEffects::fit(&[Groups { size: 3.0, count: 5.0, mean: 2.0, scatter: 4.0 }], 0.0);
        assert_eq!(fit.reliability(3.0), 1.0);
    }
}
