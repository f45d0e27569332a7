//! What a model's parameters stand for, and what is assumed of them before any data is seen.

use super::book::{Account, Book};
use crate::stats::bfgs::Ascent;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A log-likelihood and its gradient.
pub type Sloped = (f64, DVector<f64>);

/// A normal prior, as a penalty on the log-likelihood.
pub struct Prior {
    pub mean: DVector<f64>,
    pub precision: DMatrix<f64>,
}

/// The groups of customers that may differ: by when they first ordered, and by their traits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Groups {
    /// The steps in a cohort.
    pub width: usize,
    pub cohorts: usize,
    /// The traits that are in use, by their places in the book.
    pub traits: Vec<usize>,
}

/// A number between two knots of a curve.
#[derive(Clone, Copy)]
pub struct Between {
    pub knots: [usize; 2],
    /// The second one's weight.
    pub share: f64,
}

const MOST_COHORTS: usize = 16;
/// In logarithms: the standard deviation of a trait's effect, and of the change from one quarter's cohort to the next.
const TRAIT_SPREAD: f64 = 0.5;
const COHORT_DRIFT: f64 = 0.1;

impl Prior {
    pub fn flat(size: usize) -> Self {
        Self { mean: DVector::zeros(size), precision: DMatrix::zeros(size, size) }
    }

    pub fn near(&mut self, parameter: usize, mean: f64, spread: f64) {
        self.mean[parameter] = mean;
        self.precision[(parameter, parameter)] += spread.powi(-2);
    }

    /// Both must have a mean of 0.
    pub fn alike(&mut self, a: usize, b: usize, spread: f64) {
        for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
            self.precision[(row, column)] += sign * spread.powi(-2);
        }
    }

    /// Climbs from `at` to the top of the penalised likelihood, and gives the plain one there. `information` is
    /// roughly minus the likelihood's Hessian at the start.
    pub fn climb(
        &self,
        at: &mut DVector<f64>,
        information: DMatrix<f64>,
        tolerance: f64,
        likelihood: &dyn Fn(&[f64]) -> Sloped,
    ) -> Option<f64> {
        let covariance = (information + &self.precision).cholesky()?.inverse();
        let mut ascent = Ascent { at: at.clone(), covariance };
        let top = ascent.climb(tolerance, |at| self.penalise(at, likelihood(at)))?;
        *at = ascent.at;
        Some(top - self.penalise(at.as_slice(), (0.0, at.clone())).0)
    }

    /// The log-likelihood and its gradient at `at`, less the penalty.
    fn penalise(&self, at: &[f64], (value, gradient): Sloped) -> Sloped {
        let away = DVector::from_column_slice(at) - &self.mean;
        let pull = &self.precision * &away;
        (value - away.dot(&pull) / 2.0, gradient - pull)
    }
}

impl Groups {
    /// Cohorts are whole quarters of a year.
    pub fn new(book: &Book, step: usize, has_cohorts: bool, traits: &[usize]) -> Self {
        let quarter = book.steps.of_weeks(13.0);
        let width = quarter * (step + 1).div_ceil(quarter * MOST_COHORTS);
        Self { width, cohorts: if has_cohorts { step / width + 1 } else { 1 }, traits: traits.into() }
    }

    pub fn count(&self, book: &Book) -> usize {
        self.cohorts * self.profiles(book)
    }

    /// Customers who come after the last cohort are taken to be like it.
    pub fn of(&self, book: &Book, account: &Account) -> usize {
        let profile = if self.traits.is_empty() { 0 } else { account.profile.into() };
        (usize::from(account.first) / self.width).min(self.cohorts - 1) * self.profiles(book) + profile
    }

    /// The first step of a group's cohort.
    pub fn start(&self, book: &Book, group: usize) -> usize {
        group / self.profiles(book) * self.width
    }

    /// How many effects there are on one rate: each cohort's, and then each level's.
    pub fn effects(&self, book: &Book) -> usize {
        self.cohorts + self.traits.iter().map(|&own| book.levels[own]).sum::<usize>()
    }

    /// The effects of the levels of one of `traits`.
    pub fn effects_of_trait(&self, book: &Book, place: usize) -> Range<usize> {
        let start = self.cohorts + self.traits[..place].iter().map(|&own| book.levels[own]).sum::<usize>();
        start..start + book.levels[self.traits[place]]
    }

    /// Those that add up to a group's.
    pub fn effects_of(&self, book: &Book, group: usize) -> Vec<usize> {
        let mut effects = vec![group / self.profiles(book)];
        for (place, &own) in self.traits.iter().enumerate() {
            let level = book.profiles[group % self.profiles(book)][own];
            effects.push(self.effects_of_trait(book, place).start + usize::from(level));
        }
        effects
    }

    /// What a group's rate is multiplied by, in logarithms. `effects` are that rate's.
    pub fn effect(&self, book: &Book, group: usize, effects: &[f64]) -> f64 {
        self.effects_of(book, group).into_iter().map(|effect| effects[effect]).sum()
    }

    /// For the effects on one rate, which start at `first`. Each cohort is like the one before it.
    pub fn assume(&self, book: &Book, first: usize, prior: &mut Prior) {
        let drift = COHORT_DRIFT * (4.0 * self.width as f64 / book.steps.in_a_year).sqrt();
        for effect in 0..self.effects(book) {
            let spread = if effect >= self.cohorts {
                TRAIT_SPREAD
            } else if self.cohorts > 1 {
                1.0
            } else {
                0.01
            };
            prior.near(first + effect, 0.0, spread);
        }
        for cohort in 1..self.cohorts {
            prior.alike(first + cohort - 1, first + cohort, drift);
        }
    }

    fn profiles(&self, book: &Book) -> usize {
        if self.traits.is_empty() { 1 } else { book.profiles.len() }
    }
}

impl Between {
    pub fn of(self, values: &[f64]) -> f64 {
        values[self.knots[0]] * (1.0 - self.share) + values[self.knots[1]] * self.share
    }

    pub fn parts(self) -> [(usize, f64); 2] {
        [(self.knots[0], 1.0 - self.share), (self.knots[1], self.share)]
    }
}
