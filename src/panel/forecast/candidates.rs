//! The models that suit a log, and how far each is believed before it has been tried.

use super::CLEAR;
use super::book::Sample;
use super::cycles;
use super::habits::{Habits, Parts, Seasons};
use super::member::Model;
use super::renewals::Renewals;
use crate::stats::special::chi_squared_tail;

/// With more histories than this, a fit gains nothing that shows in a forecast.
pub const MOST_FITTED: usize = 10_000;
/// A model that is believed less than this is not worth fitting.
const LEAST_BELIEF: f64 = 0.02;
/// The part of the belief in a season that goes to the model with every other part too.
const OF_FULL: f64 = 0.65;

/// Each with its prior weight.
pub fn fit(sample: &Sample, season: Option<[f64; 12]>) -> Vec<(Model, f64)> {
    let cycles = cycles::find(sample);
    if cycles.is_empty() {
        return habits(sample, season).unwrap_or_default();
    }
    let fit = |has_cohorts, traits: &[usize]| Renewals::fit(sample, &cycles, has_cohorts, traits).map(Model::Renewals);
    let Some(plain) = with_clear_traits(sample, 1, 1.0, &|traits| fit(false, traits)) else { return Vec::new() };
    let by_cohort = fit(true, plain.traits()).filter(|own| own.groups() != plain.groups());
    [plain].into_iter().chain(by_cohort).map(|model| (model, 1.0)).collect()
}

fn habits(sample: &Sample, season: Option<[f64; 12]>) -> Option<Vec<(Model, f64)>> {
    let usual = if sample.book.steps.year() >= 4 { Seasons::Learned } else { Seasons::None };
    let seasons = season.map_or(usual, Seasons::Given);
    let mut parts = Parts { seasons, has_rhythm: true, has_cohorts: true, traits: Vec::new() };
    let merged = sample.merged(false);
    let mut thinned = merged.thinned(MOST_FITTED);
    let bgbb = || Model::fit_bgbb(&merged, None);
    let Some(mut full) = Habits::fit(&thinned, &parts, None) else {
        // BG/BB would ignore a season that was given.
        return if season.is_some() { None } else { Some(vec![(bgbb()?, 1.0)]) };
    };

    if !sample.book.levels.is_empty() {
        let all = sample.merged(true);
        let few = all.thinned(MOST_FITTED / 2);
        let fit = |traits: &[usize]| Habits::fit(&few, &Parts { traits: traits.into(), ..parts.clone() }, Some(&full));
        let share = few.rows.len() as f64 / all.rows.len() as f64;
        if let Some(Model::Habits(rough)) = with_clear_traits(sample, 2, share, &|own| fit(own).map(Model::Habits))
            && !rough.layout.parts.traits.is_empty()
        {
            parts = rough.layout.parts.clone();
            thinned = all.thinned(MOST_FITTED);
            full = Habits::fit(&thinned, &parts, Some(&rough)).unwrap_or(rough);
        }
    }

    let seasonal = match seasons {
        Seasons::None => 0.0,
        Seasons::Learned => belief_in_season(&full, sample),
        Seasons::Given(_) => 1.0,
    };
    // BG/BB has the best record on short logs, but knows nothing of traits.
    let of_bgbb = if parts.traits.is_empty() { 0.75 } else { 0.0 };
    let variants = [
        (Parts { has_rhythm: false, has_cohorts: false, ..parts.clone() }, (1.0 - OF_FULL) * seasonal),
        (Parts { seasons: Seasons::None, ..parts }, (1.0 - of_bgbb) * (1.0 - seasonal)),
    ];
    let mut models = Vec::new();
    for (parts, belief) in variants.into_iter().filter(|(_, belief)| *belief > LEAST_BELIEF) {
        models.extend(Habits::fit(&thinned, &parts, Some(&full)).map(|own| (Model::Habits(own), belief)));
    }
    if of_bgbb * (1.0 - seasonal) > LEAST_BELIEF {
        models.extend(bgbb().map(|model| (model, of_bgbb * (1.0 - seasonal))));
    }
    if OF_FULL * seasonal > LEAST_BELIEF || models.is_empty() {
        models.insert(0, (Model::Habits(full), f64::max(OF_FULL * seasonal, LEAST_BELIEF)));
    }
    Some(models)
}

/// Adds each trait that passes a likelihood ratio test, so that one which tells nothing changes nothing. `rates` is
/// how many rates a trait bears on, and `share` that of the histories that `fit` sees.
fn with_clear_traits(
    sample: &Sample,
    rates: usize,
    share: f64,
    fit: &dyn Fn(&[usize]) -> Option<Model>,
) -> Option<Model> {
    let mut best = fit(&[])?;
    for (place, &levels) in sample.book.levels.iter().enumerate().filter(|(_, levels)| **levels > 1) {
        let Some(with) = fit(&[best.traits(), &[place]].concat()) else { continue };
        if chi_squared_tail(2.0 * share * (with.log_likelihood() - best.log_likelihood()), rates * (levels - 1)) < CLEAR
        {
            best = with;
        }
    }
    Some(best)
}

/// In a first year, a steady fall may as well be customers leaving as a season. So what counts is how far the curve
/// bends from any such fall, and the bend that is needed shrinks as a second year confirms it.
fn belief_in_season(full: &Habits, sample: &Sample) -> f64 {
    let logs: Vec<f64> = (sample.start() + 1..=sample.step).map(|step| full.season(sample.book, step).ln()).collect();
    // A promotion's week is no season.
    let width = sample.book.steps.of_weeks(3.0).min(logs.len());
    let logs: Vec<f64> = logs.windows(width).map(|own| own.iter().sum::<f64>() / width as f64).collect();
    let count = logs.len() as f64;
    let mean = logs.iter().sum::<f64>() / count;
    let (mut squares, mut products, mut spread) = (0.0, 0.0, f64::MIN_POSITIVE);
    for (step, log) in logs.iter().enumerate() {
        let time = step as f64 - (count - 1.0) / 2.0;
        squares += (log - mean).powi(2);
        products += time * log;
        spread += time * time;
    }
    let bend = ((squares - f64::min(products, 0.0).powi(2) / spread) / count).max(0.0).sqrt();
    let years = sample.years_seen();
    let needed = 0.03 + 0.14 * ((2.2 - years) / 1.2).clamp(0.0, 1.0);
    1.0 / (1.0 + (needed / bend).powi(8))
}
