//! Tests of the choice model, each of which says whether it found what it looks for.
//!
//! On stated probabilities the likelihood ratio has almost no power, so it is reported, as in the paper, and the
//! verdicts come from Wald and score tests with sandwich variances.

mod data;

use super::fitted::Fitted;
use crate::jobs::{Jobs, Stamped, Task};
use crate::stats::mixed_logit::{MixedLogit, Observation};
use crate::stats::probit::Probit;
use crate::stats::random::Dice;
use crate::stats::special::{chi_squared_tail, normal_cdf, wald_p_value};
use crate::stats::{dot, weighted_mean};
use data::Scores;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// In the order of [`CheckKind::ALL`]; null while one is still running.
pub type Checks = Vec<Option<Check>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Check {
    pub name: String,
    pub respondents: usize,
    /// Whether it found a fault with the plain model; null if it could not be run.
    pub is_flagged: Option<bool>,
    /// Of the test that decides.
    pub p_value: Option<f64>,
    /// Named statistics, such as `likelihoodRatio` and `aic`.
    pub figures: BTreeMap<String, f64>,
    /// Named lists, such as each driver's effect in each split.
    pub lists: BTreeMap<String, Vec<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckKind {
    Constants,
    BrandSlopes,
    RandomCoefficients,
    CorrelatedErrors,
    Stability,
    Holdout,
}

/// A step runs the check of that number.
#[derive(Serialize, Deserialize)]
pub struct RunChecks {
    /// With constants.
    scores: Scores,
    brand_constants: bool,
    seed: u32,
}

const LEVEL: f64 = 0.05;
/// A swing between splits above this share of the drivers' effects makes their ranking unreliable.
const MOST_SWING: f64 = 0.5;
const MOST_PROBIT_BRANDS: usize = 8;

impl CheckKind {
    pub const ALL: [Self; 6] = [
        Self::Constants,
        Self::BrandSlopes,
        Self::RandomCoefficients,
        Self::CorrelatedErrors,
        Self::Stability,
        Self::Holdout,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Constants => "Brand constants",
            Self::BrandSlopes => "Brand-specific coefficients",
            Self::RandomCoefficients => "Random coefficients",
            Self::CorrelatedErrors => "Correlated errors",
            Self::Stability => "Stability",
            Self::Holdout => "Holdout prediction",
        }
    }
}

pub fn run(fitted: &Stamped<Fitted>, seed: u32, jobs: &mut Jobs) -> Checks {
    jobs.outcomes("Checking the model", fitted, seed, 0..CheckKind::ALL.len() as u32, RunChecks::new)
}

/// The holdout check alone, which is quick enough to run for every headline.
pub fn fails_holdout(fitted: &Stamped<Fitted>, seed: u32, jobs: &mut Jobs) -> Option<bool> {
    let step = CheckKind::Holdout as u32;
    jobs.finished("Testing the model's predictions", fitted, seed, step..step + 1, RunChecks::new)?.pop()?.is_flagged
}

impl Task for RunChecks {
    const NAME: &'static str = "checks";
    const BATCH: usize = 1;
    type Outcome = Check;

    fn run(&self, steps: &[u32], deliver: &mut dyn FnMut(u32, Check)) {
        let plain = if self.brand_constants { self.scores.clone() } else { self.scores.without_constants() };
        for &step in steps {
            let kind = CheckKind::ALL[step as usize];
            let mut check = Check { name: kind.name().into(), respondents: plain.weights.len(), ..Check::default() };
            // Whatever was worked out before a fit failed is kept.
            let _ = match kind {
                CheckKind::Constants => constants(&self.scores, &mut check),
                CheckKind::BrandSlopes => brand_slopes(&self.scores, &mut check),
                CheckKind::RandomCoefficients => random_coefficients(&plain, &mut check),
                CheckKind::CorrelatedErrors => correlated_errors(&plain, &mut check),
                CheckKind::Stability => stability(&plain, self.seed, &mut check),
                CheckKind::Holdout => holdout(&plain, self.seed, &mut check),
            };
            deliver(step, check);
        }
    }
}

impl RunChecks {
    pub fn new(fitted: &Fitted, seed: u32) -> Self {
        Self { scores: Scores::new(fitted), brand_constants: fitted.method.brand_constants, seed }
    }
}

impl Check {
    fn decide(&mut self, p_value: Option<f64>) {
        (self.p_value, self.is_flagged) = (p_value, p_value.map(|p| p < LEVEL));
    }

    fn note<const N: usize>(&mut self, figures: [(&str, f64); N]) {
        self.figures.extend(
            figures.into_iter().filter(|(_, value)| value.is_finite()).map(|(name, value)| (name.into(), value)),
        );
    }

    /// Each model as its log-likelihood and number of parameters.
    fn compare(&mut self, plain: (f64, usize), richer: (f64, usize)) {
        let (ratio, degrees) = ((2.0 * (richer.0 - plain.0)).max(0.0), richer.1 - plain.1);
        self.note([
            ("logLikelihood", plain.0),
            ("richerLogLikelihood", richer.0),
            ("aic", aic(plain)),
            ("richerAic", aic(richer)),
        ]);
        self.note([
            ("likelihoodRatio", ratio),
            ("degreesOfFreedom", degrees as f64),
            ("likelihoodRatioPValue", chi_squared_tail(ratio, degrees)),
        ]);
    }
}

fn aic((log_likelihood, parameters): (f64, usize)) -> f64 {
    2.0 * (parameters as f64 - log_likelihood)
}

fn constants(scores: &Scores, check: &mut Check) -> Option<()> {
    let (with, from, count) = (scores.fit()?, scores.components, scores.brands - 1);
    check.decide(wald_p_value(
        &with.coefficients.rows(from, count).into(),
        with.sandwich.view((from, from), (count, count)).into(),
    ));
    check.compare((scores.without_constants().fit()?.log_likelihood, from), (with.log_likelihood, scores.variables));
    Some(())
}

fn brand_slopes(scores: &Scores, check: &mut Check) -> Option<()> {
    let added = scores.components * (scores.brands - 1);
    let scores = Some(scores.thinned(4_000_000 / (scores.brands * (scores.variables + added))))
        .filter(|scores| scores.weights.len() > 2 * (scores.variables + added))?;
    let plain = scores.fit()?;
    let richer = scores.with_rows(|_, row| {
        let (components, indicators) = row.split_at(scores.components);
        row.iter()
            .copied()
            .chain(indicators.iter().flat_map(|indicator| components.iter().map(move |score| indicator * score)))
            .collect()
    });
    check.respondents = scores.weights.len();
    check.decide(richer.choices().test_additions(plain.coefficients.as_slice()));
    check.compare((plain.log_likelihood, scores.variables), (richer.fit()?.log_likelihood, richer.variables));
    Some(())
}

/// McFadden & Train's (2000) test adds half of each score's squared distance from its expected value.
fn random_coefficients(scores: &Scores, check: &mut Check) -> Option<()> {
    let scores = scores.thinned(8_000 / scores.brands);
    let (plain, brands, k) = (scores.fit()?, scores.brands, scores.variables);
    let (_, chances) = scores.choices().predictions(plain.coefficients.as_slice());
    let richer = scores.with_rows(|cell, row| {
        let first = cell - cell % brands;
        let expected = |component: usize| {
            (first..first + brands).map(|other| chances[other] * scores.values[other * k + component]).sum::<f64>()
        };
        row.iter()
            .copied()
            .chain((0..scores.components).map(|component| (row[component] - expected(component)).powi(2) / 2.0))
            .collect()
    });
    check.respondents = scores.weights.len();
    check.decide(richer.choices().test_additions(plain.coefficients.as_slice()));
    let stated = scores.outcomes.iter().enumerate().filter(|(_, outcome)| **outcome > 0.0);
    let observations: Vec<Observation> = stated
        .map(|(cell, outcome)| Observation {
            person: cell / brands,
            weight: outcome * scores.weights[cell / brands],
            choices: vec![(cell / brands, cell % brands)],
        })
        .collect();
    let model = MixedLogit {
        alternatives: brands,
        variables: k,
        random: scores.components,
        values: &scores.values,
        observations: &observations,
    };
    let mixed = model.fit(plain.coefficients.as_slice(), 40)?;
    check.compare((plain.log_likelihood, k), (mixed.log_likelihood, k + scores.components));
    check.lists.insert("means".into(), mixed.coefficients.as_slice()[..scores.components].into());
    check.lists.insert(
        "deviations".into(),
        mixed.coefficients.as_slice()[k..].iter().map(|deviation| deviation.abs()).collect(),
    );
    Some(())
}

fn correlated_errors(scores: &Scores, check: &mut Check) -> Option<()> {
    let scores = Some(scores.thinned(16_000 / scores.brands.pow(2)))
        .filter(|scores| (3..=MOST_PROBIT_BRANDS).contains(&scores.brands))?;
    let (logit, k) = (scores.fit()?, scores.variables);
    let probit = Probit {
        alternatives: scores.brands,
        variables: k,
        values: &scores.values,
        outcomes: &scores.outcomes,
        weights: &scores.weights,
        draws: 24,
    };
    let independent = probit.fit_independent((&logit.coefficients / 1.8).as_slice())?;
    check.respondents = scores.weights.len();
    check.decide(probit.test_independence(&independent));
    check.note([("logitLogLikelihood", logit.log_likelihood), ("logitAic", aic((logit.log_likelihood, k)))]);
    check.compare(
        (independent.log_likelihood, k),
        (probit.fit_correlated(&independent)?.log_likelihood, k + probit.free_entries()),
    );
    Some(())
}

/// Each respondent's third, at random.
fn thirds(people: usize, seed: u32) -> Vec<usize> {
    let (mut thirds, mut dice): (Vec<usize>, _) = ((0..people).map(|person| person % 3).collect(), Dice::new(seed));
    (1..people).for_each(|person| thirds.swap(person, dice.below(person + 1)));
    thirds
}

fn stability(scores: &Scores, seed: u32, check: &mut Check) -> Option<()> {
    let (thirds, whole) = (thirds(scores.weights.len(), seed), scores.fit()?);
    // A model that cannot be fitted to two thirds of the sample is not stable.
    check.is_flagged = Some(true);
    let fits = (0..3)
        .map(|left_out| Some(scores.subset(|person| thirds[person] != left_out).fit()?.coefficients))
        .collect::<Option<Vec<_>>>()?;
    let range = |value: &dyn Fn(&[f64]) -> f64| {
        let values = || fits.iter().map(|fit| value(&fit.as_slice()[..scores.components]));
        values().fold(f64::NEG_INFINITY, f64::max) - values().fold(f64::INFINITY, f64::min)
    };
    let over_components =
        |term: &dyn Fn(usize) -> f64| (0..scores.components).map(term).sum::<f64>() / scores.components as f64;
    let size: f64 =
        scores.to_drivers.iter().map(|row| dot(row, &whole.coefficients.as_slice()[..scores.components]).abs()).sum();
    let swing = scores.to_drivers.iter().map(|row| range(&|fit| dot(row, fit))).sum::<f64>() / size;
    check.is_flagged = Some(swing > MOST_SWING);
    check.note([
        ("swing", swing),
        ("meanRange", over_components(&|at| range(&|fit| fit[at]))),
        ("meanRangeInErrors", over_components(&|at| range(&|fit| fit[at]) / whole.sandwich[(at, at)].sqrt())),
    ]);
    for (fit, name) in fits.iter().zip(["withoutA", "withoutB", "withoutC"]) {
        check.lists.insert(
            name.into(),
            scores.to_drivers.iter().map(|row| dot(row, &fit.as_slice()[..scores.components])).collect(),
        );
    }
    Some(())
}

/// Each third is predicted from the other two, and set against a model that knows only the brands and the last one.
fn holdout(scores: &Scores, seed: u32, check: &mut Check) -> Option<()> {
    let (thirds, brands, has_inertia) =
        (thirds(scores.weights.len(), seed), scores.brands, scores.inertia.contains(&1.0));
    let naive = scores.with_rows(|cell, _| {
        (1..brands)
            .map(|brand| f64::from(u8::from(brand == cell % brands)))
            .chain(has_inertia.then_some(scores.inertia[cell]))
            .collect()
    });
    // For each respondent: weight, log-likelihood, and the chance that the brand predicted is the one bought.
    let predict = |model: &Scores| -> Option<Vec<[f64; 3]>> {
        let mut all = Vec::new();
        for third in 0..3 {
            let (fit, held) =
                (model.subset(|person| thirds[person] != third).fit()?, model.subset(|person| thirds[person] == third));
            let (likelihoods, chances) = held.choices().predictions(fit.coefficients.as_slice());
            let hits =
                chances.chunks_exact(brands).zip(held.outcomes.chunks_exact(brands)).map(|(chances, outcomes)| {
                    chances.iter().zip(outcomes).max_by(|a, b| a.0.total_cmp(b.0)).map_or(0.0, |(_, outcome)| *outcome)
                });
            all.extend(
                held.weights
                    .iter()
                    .zip(likelihoods)
                    .zip(hits)
                    .map(|((&weight, likelihood), hit)| [weight, likelihood, hit]),
            );
        }
        Some(all)
    };
    let (full, naive) = (predict(scores)?, predict(&naive)?);
    let mean = |rows: &[[f64; 3]], at: usize| weighted_mean(rows.iter().map(|row| (row[0], row[at]))).unwrap_or(0.0);
    let (gain, total) = (mean(&full, 1) - mean(&naive, 1), scores.weights.iter().sum::<f64>());
    let error = full
        .iter()
        .zip(&naive)
        .map(|(full, naive)| (full[0] * (full[1] - naive[1] - gain)).powi(2))
        .sum::<f64>()
        .sqrt()
        / total;
    check.p_value = Some(normal_cdf(-gain / error)).filter(|p| p.is_finite());
    check.is_flagged = check.p_value.map(|p| p >= LEVEL);
    check.note([
        ("hitRate", mean(&full, 2)),
        ("naiveHitRate", mean(&naive, 2)),
        ("logLikelihood", total * mean(&full, 1)),
        ("naiveLogLikelihood", total * mean(&naive, 1)),
    ]);
    Some(())
}
