//! The logit with independent normal coefficients, by simulated likelihood with its exact Hessian.

use super::gram::Gram;
use super::halton::halton;
use super::newton::{Local, Search, Stop};
use super::special::normal_quantile;
use super::{dot, softmax};
use nalgebra::{DMatrix, DVector};

pub struct MixedLogit<'a> {
    pub alternatives: usize,
    pub variables: usize,
    /// The first this many coefficients vary between people.
    pub random: usize,
    /// Situation by alternative by variable.
    pub values: &'a [f64],
    pub observations: &'a [Observation],
}

/// One person's run of choices, all made with the same coefficients.
pub struct Observation {
    /// Decides the draws.
    pub person: usize,
    pub weight: f64,
    /// Each situation, and the alternative chosen in it.
    pub choices: Vec<(usize, usize)>,
}

pub struct MixedFit {
    /// The means, and then the standard deviations, whose signs mean nothing.
    pub coefficients: DVector<f64>,
    pub log_likelihood: f64,
    pub information: DMatrix<f64>,
}

/// The first Halton points are alike across dimensions.
const SKIPPED: usize = 100;

impl MixedLogit<'_> {
    /// From the plain logit's `means`.
    pub fn fit(&self, means: &[f64], draws: usize) -> Option<MixedFit> {
        let people = self.observations.iter().map(|observation| observation.person + 1).max()?;
        let sequences: Vec<_> = (0..self.random).map(halton).collect();
        let normals: Vec<f64> = (0..people * draws)
            .flat_map(|index| sequences.iter().map(move |sequence| normal_quantile(sequence(SKIPPED + index))))
            .collect();
        let mut at = DVector::from_iterator(
            self.variables + self.random,
            means.iter().copied().chain(means[..self.random].iter().map(|mean| 0.1 + 0.2 * mean.abs())),
        );
        // Most of the way is found with a few of the draws.
        if draws > 60 {
            at = Search { tolerance: 1e-2, longest_step: 2.0 }
                .maximise(at, |at| self.evaluate(at, &normals, draws, 30))
                .at;
            at.rows_mut(self.variables, self.random).apply(|deviation| *deviation = deviation.abs());
        }
        let climb =
            Search { tolerance: 1e-7, longest_step: 2.0 }.maximise(at, |at| self.evaluate(at, &normals, draws, draws));
        (climb.stop == Stop::Converged).then(|| MixedFit {
            coefficients: climb.at,
            log_likelihood: climb.local.value,
            information: -climb.local.hessian,
        })
    }

    /// With `w_r` each draw's share of a person's likelihood, the Hessian is `Σ w_r(g_r·g_rᵀ + H_r) − ḡḡᵀ`.
    fn evaluate(&self, at: &DVector<f64>, normals: &[f64], stride: usize, draws: usize) -> Local {
        let (k, size, width) = (self.variables, at.len(), self.alternatives * self.variables);
        let (mut value, mut gradient) = (0.0, DVector::zeros(size));
        let (mut outer, mut inner) = (Gram::new(size), Gram::new(size));
        let (mut beta, mut mean, mut score, mut own) = (vec![0.0; k], vec![0.0; k], vec![0.0; k], vec![0.0; size]);
        let (mut chances, mut shares) = (Vec::new(), vec![0.0; draws]);
        for Observation { person, weight, choices } in self.observations {
            let normal = |draw: usize| &normals[(person * stride + draw) * self.random..][..self.random];
            let rows = |situation: usize| self.values[situation * width..][..width].chunks_exact(k);
            chances.clear();
            for (draw, share) in shares.iter_mut().enumerate() {
                beta.copy_from_slice(&at.as_slice()[..k]);
                beta.iter_mut()
                    .zip(normal(draw).iter().zip(&at.as_slice()[k..]))
                    .for_each(|(beta, (z, deviation))| *beta += z * deviation);
                // Odds against the choices made are multiplied up, since logarithms are most of the cost.
                let mut odds = 1.0_f64;
                *share = 0.0;
                for &(situation, chosen) in choices {
                    let start = chances.len();
                    chances.extend(rows(situation).map(|row| dot(row, &beta)));
                    odds *= to_chances(&mut chances[start..], chosen);
                    if odds > 1e100 {
                        *share -= std::mem::replace(&mut odds, 1.0).ln();
                    }
                }
                *share -= odds.ln();
            }
            value += weight * (softmax(&mut shares) - (draws as f64).ln());
            own.fill(0.0);
            // A draw that explains next to none of a person's choices adds nothing to the derivatives.
            for (draw, (&share, chances)) in shares
                .iter()
                .zip(chances.chunks_exact(choices.len() * self.alternatives))
                .enumerate()
                .filter(|(_, (share, _))| **share > 1e-9)
            {
                let spread = |gram: &mut Gram, scale: f64, slopes: &mut dyn Iterator<Item = f64>| {
                    let (fixed, random) = gram.row().split_at_mut(k);
                    fixed.iter_mut().zip(slopes).for_each(|(out, slope)| *out = scale * slope);
                    random
                        .iter_mut()
                        .zip(fixed.iter().zip(normal(draw)))
                        .for_each(|(out, (slope, z))| *out = slope * z);
                };
                score.fill(0.0);
                for (&(situation, chosen), chances) in choices.iter().zip(chances.chunks_exact(self.alternatives)) {
                    let mut mass = 0.0;
                    // Welford's update, as in the plain logit.
                    for (row, &chance) in rows(situation).zip(chances) {
                        let pull = if mass > 0.0 { chance / (mass + chance) } else { 1.0 };
                        // The Hessian needs fewer digits than the gradient.
                        if mass > 0.0 && share > 1e-6 {
                            spread(
                                &mut inner,
                                (weight * share * mass * pull).sqrt(),
                                &mut row.iter().zip(&mean).map(|(x, mean)| x - mean),
                            );
                        }
                        mean.iter_mut().zip(row).for_each(|(mean, x)| *mean += pull * (x - *mean));
                        mass += chance;
                    }
                    score
                        .iter_mut()
                        .zip(self.values[situation * width + chosen * k..].iter().zip(&mean))
                        .for_each(|(score, (x, mean))| *score += x - mean);
                }
                spread(&mut outer, (weight * share).sqrt(), &mut score.iter().copied());
                own.iter_mut()
                    .zip(score.iter().copied().chain(score.iter().zip(normal(draw)).map(|(slope, z)| slope * z)))
                    .for_each(|(own, slope)| *own += share * slope);
            }
            inner.row().iter_mut().zip(&own).for_each(|(out, own)| *out = weight.sqrt() * own);
            gradient.iter_mut().zip(&own).for_each(|(sum, own)| *sum += weight * own);
        }
        Local { value, gradient, hessian: outer.total() - inner.total() }
    }
}

/// Replaces utilities by chances, and returns 1 over the chance of `chosen`.
fn to_chances(utilities: &mut [f64], chosen: usize) -> f64 {
    let own = utilities[chosen];
    for (index, utility) in utilities.iter_mut().enumerate() {
        *utility = if index == chosen { 1.0 } else { (*utility - own).min(400.0).exp() };
    }
    let total: f64 = utilities.iter().sum();
    utilities.iter_mut().for_each(|odds| *odds /= total);
    total
}
