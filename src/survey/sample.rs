//! Each respondent's weight and outcome, brought into line with the market.

use crate::input::Survey;
use crate::problem::{Result, quoted, refuse};
use crate::stats::newton::{Local, Search, Stop};
use crate::stats::{shares, softmax};
use nalgebra::{DMatrix, DVector};

pub struct Sample {
    /// With a mean of 1.
    pub weights: Vec<f64>,
    /// `y`, respondent by brand: the next brand where it was seen, else the calibrated intentions.
    pub outcomes: Vec<f64>,
    /// Each brand's weighted share of last purchases, or of outcomes where there are none.
    pub market_shares: Vec<f64>,
    /// `K`, if intentions were calibrated.
    pub multipliers: Option<Vec<f64>>,
}

impl Sample {
    pub fn new(survey: &Survey, true_shares: Option<&[f64]>) -> Result<Self> {
        let (brands, people) = (survey.brands.len(), &survey.respondents);
        let stated = |index: usize| &survey.intentions[index * brands..][..brands];
        let mut weights: Vec<f64> = people.iter().map(|person| person.weight).collect();
        let held: Option<Vec<usize>> = people.iter().map(|person| person.last_brand.or(person.next_brand)).collect();
        if let (Some(true_shares), Some(held)) = (true_shares, &held) {
            let sampled = shares_of(held.iter().copied().zip(weights.iter().copied()), brands);
            if let Some(absent) = sampled.iter().position(|&share| share == 0.0) {
                let fault = format!(
                    "no respondent last bought {}, so no weight can bring it to its market share",
                    quoted(&survey.brands[absent])
                );
                return refuse(fault, "use the survey's own shares, or merge that brand with another");
            }
            weights.iter_mut().zip(held).for_each(|(weight, &brand)| *weight *= true_shares[brand] / sampled[brand]);
        }
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        weights.iter_mut().for_each(|weight| *weight /= mean);

        let unseen: Vec<usize> = (0..people.len()).filter(|&index| people[index].next_brand.is_none()).collect();
        // Buying a brand that one gave no chance has no likelihood under any K, so it says nothing about K.
        let followed: Vec<(usize, usize)> = (0..people.len())
            .filter_map(|index| Some((index, people[index].next_brand?)))
            .filter(|&(index, next)| stated(index)[next] > 0.0)
            .collect();
        let multipliers = if unseen.is_empty() {
            None
        } else if !followed.is_empty() {
            // At the maximum of the likelihood, calibrated intentions match the shares that were then bought.
            let bought = shares_of(followed.iter().map(|&(index, next)| (next, weights[index])), brands);
            let rows: Vec<_> = followed.iter().map(|&(index, _)| (weights[index], stated(index))).collect();
            Some(calibrate(&rows, &bought).map_or_else(
                || {
                    refuse(
                        "too few respondents were followed up to calibrate the intentions",
                        "each brand must have been bought by some of them; or leave the next brand out of the mapping",
                    )
                },
                Ok,
            )?)
        } else if let Some(true_shares) = true_shares {
            let rows: Vec<_> = unseen.iter().map(|&index| (weights[index], stated(index))).collect();
            Some(calibrate(&rows, true_shares).map_or_else(
                || {
                    refuse(
                        "the intentions cannot be calibrated to these market shares",
                        "check the shares: too few respondents give some brand any chance",
                    )
                },
                Ok,
            )?)
        } else {
            None
        };

        let mut outcomes = survey.intentions.clone();
        for (outcome, person) in outcomes.chunks_exact_mut(brands).zip(people) {
            if let Some(next) = person.next_brand {
                outcome.fill(0.0);
                outcome[next] = 1.0;
            } else if let Some(multipliers) = &multipliers {
                let scaled = shares(&outcome.iter().zip(multipliers).map(|(p, k)| p * k).collect::<Vec<_>>());
                outcome.copy_from_slice(&scaled);
            }
        }
        let market_shares = match held.filter(|_| survey.has_last_brand()) {
            Some(held) => shares_of(held.into_iter().zip(weights.iter().copied()), brands),
            None => shares_of(
                outcomes.iter().enumerate().map(|(cell, y)| (cell % brands, y * weights[cell / brands])),
                brands,
            ),
        };
        Ok(Self { weights, outcomes, market_shares, multipliers })
    }
}

fn shares_of(weighted_brands: impl Iterator<Item = (usize, f64)>, brands: usize) -> Vec<f64> {
    let mut totals = vec![0.0; brands];
    weighted_brands.for_each(|(brand, weight)| totals[brand] += weight);
    shares(&totals)
}

/// The K, with the first at 1, that make the mean of `K_j·p_j / Σ K_k·p_k` equal `targets`. They maximise the
/// concave `Σ target_j·ln K_j − mean ln Σ K_k·p_k`.
fn calibrate(rows: &[(f64, &[f64])], targets: &[f64]) -> Option<Vec<f64>> {
    let (brands, total) = (targets.len(), rows.iter().map(|row| row.0).sum::<f64>());
    let targets = DVector::from_row_slice(targets);
    let climb = Search { tolerance: 1e-22, longest_step: 2.0 }.maximise(DVector::zeros(brands), |logs| {
        // Only the ratios of the K matter, so a penalty on their mean log picks one answer and costs nothing.
        let mut local = Local {
            value: targets.dot(logs) - logs.sum().powi(2) / 2.0,
            gradient: targets.add_scalar(-logs.sum()),
            hessian: DMatrix::repeat(brands, brands, -1.0),
        };
        let mut chances = DVector::zeros(brands);
        for (weight, stated) in rows {
            chances.iter_mut().zip(stated.iter().zip(logs)).for_each(|(chance, (p, log))| *chance = p.ln() + log);
            let weight = weight / total;
            local.value -= weight * softmax(chances.as_mut_slice());
            local.gradient.axpy(-weight, &chances, 1.0);
            local.hessian.ger(weight, &chances, &chances, 1.0);
            (0..brands).for_each(|brand| local.hessian[(brand, brand)] -= weight * chances[brand]);
        }
        local
    });
    let is_moderate = climb.at.max() - climb.at.min() < 12.0;
    (climb.stop == Stop::Converged && is_moderate)
        .then(|| climb.at.iter().map(|log| (log - climb.at[0]).exp()).collect())
}
