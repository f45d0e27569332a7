//! Which parts a model of habits has, and where each one's parameters lie. All are logarithms.

use super::Habits;
use crate::panel::forecast::book::{Book, Sample};
use crate::panel::forecast::terms::{Between, Groups, Prior};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parts {
    pub seasons: Seasons,
    pub has_rhythm: bool,
    pub has_cohorts: bool,
    pub traits: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Seasons {
    #[default]
    None,
    Learned,
    /// Each month's multiplier, from January.
    Given([f64; 12]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub parts: Parts,
    pub groups: Groups,
    /// Knots at even intervals round the year.
    pub season: Range<usize>,
    pub rhythm: Range<usize>,
    /// The steps since the last order at each of the rhythm's knots. It is level after the last.
    pub gaps: Vec<usize>,
    /// The groups' effects on the rate of ordering, and on that of leaving.
    pub ordering: Range<usize>,
    pub leaving: Range<usize>,
}

/// The means of λ and μ, and their dispersions, 1/r and 1/s.
pub const RATE: usize = 0;
pub const RATE_DISPERSION: usize = 1;
pub const DROPOUT: usize = 2;
pub const DROPOUT_DISPERSION: usize = 3;

/// Close where habits are sharp: just after an order, and round its anniversaries.
const GAP_WEEKS: [f64; 26] = [
    1., 2., 3., 4., 5., 6., 8., 10., 13., 17., 22., 26., 30., 37., 44., 48., 50., 52., 54., 57., 62., 76., 94., 100.,
    104., 110.,
];

/// The standard deviation of the change from one of the rhythm's knots to the next, and of the season in half a month.
const ROUGHNESS: f64 = 0.2;
/// How much of a change that was found is allowed for the next time.
const GIVE: f64 = 0.8;

impl Layout {
    pub fn new(sample: &Sample, parts: &Parts) -> Self {
        let (book, steps) = (sample.book, &sample.book.steps);
        let groups = Groups::new(book, sample.step, parts.has_cohorts, &parts.traits);
        let knots = if parts.seasons == Seasons::Learned { steps.year().min(52) } else { 0 };
        let mut gaps = vec![1];
        for weeks in GAP_WEEKS {
            let gap = steps.of_weeks(weeks);
            if parts.has_rhythm && gap > gaps[gaps.len() - 1] && gap <= sample.step {
                gaps.push(gap);
            }
        }
        let season = 4..4 + knots;
        let rhythm = season.end..season.end + gaps.len();
        let ordering = rhythm.end..rhythm.end + groups.effects(book);
        let leaving = ordering.end..ordering.end + groups.effects(book);
        Self { parts: parts.clone(), groups, season, rhythm, gaps, ordering, leaving }
    }

    pub fn size(&self) -> usize {
        self.leaving.end
    }

    pub fn longest_gap(&self) -> usize {
        self.gaps[self.gaps.len() - 1]
    }

    /// Wide enough for any business, but with no edge to run to. It is looser where the curves at `at` are steep, so
    /// that noise is smoothed away and a sharp peak is not.
    pub fn prior(&self, sample: &Sample, at: &[f64]) -> Prior {
        let (book, mut prior) = (sample.book, Prior::flat(self.size()));
        let (mut orders, mut exposure) = (0.0, 0.0);
        for row in &sample.rows {
            orders += row.customers * (row.orders.len() - 1) as f64;
            exposure += row.customers * (sample.step - usize::from(row.account.first)) as f64;
        }
        prior.near(RATE, (1.3 * orders / exposure).ln(), 3.0);
        prior.near(RATE_DISPERSION, 0.0, 2.0);
        prior.near(DROPOUT, (0.5 / book.steps.in_a_year).ln(), 2.0);
        // A short log hardly tells s, and published fits mostly lie between 0.3 and 1.5.
        prior.near(DROPOUT_DISPERSION, 0.35, 0.6);
        let knots = self.season.len();
        for knot in self.season.clone() {
            prior.near(knot, 0.0, at[knot].hypot(1.0));
            let next = self.season.start + (knot - self.season.start + 1) % knots;
            prior.alike(knot, next, (ROUGHNESS * (24.0 / knots as f64).sqrt()).hypot(GIVE * (at[knot] - at[next])));
        }
        for knot in self.rhythm.clone() {
            prior.near(knot, 0.0, if self.gaps.len() > 1 { at[knot].hypot(1.0) } else { 0.01 });
            if knot > self.rhythm.start {
                prior.alike(knot - 1, knot, ROUGHNESS.hypot(GIVE * (at[knot] - at[knot - 1])));
            }
        }
        self.groups.assume(book, self.ordering.start, &mut prior);
        self.groups.assume(book, self.leaving.start, &mut prior);
        prior
    }

    /// Puts into `at` what another fit has for the same things.
    pub fn copy(&self, book: &Book, other: &Habits, at: &mut [f64]) {
        let theirs = &other.layout;
        at[..4].copy_from_slice(&other.at[..4]);
        if self.season == theirs.season {
            at[self.season.clone()].copy_from_slice(&other.at[theirs.season.clone()]);
        }
        if self.gaps.len() > 1 {
            for (knot, &gap) in self.rhythm.clone().zip(&self.gaps) {
                at[knot] = theirs.place_in_rhythm(gap).of(&other.at);
            }
        }
        for (own, from) in [(&self.ordering, &theirs.ordering), (&self.leaving, &theirs.leaving)] {
            if self.groups.cohorts > 1 {
                for cohort in 0..self.groups.cohorts {
                    let same = (cohort * self.groups.width / theirs.groups.width).min(theirs.groups.cohorts - 1);
                    at[own.start + cohort] = other.at[from.start + same];
                }
            }
            if self.groups.traits == theirs.groups.traits {
                let levels = self.groups.effects(book) - self.groups.cohorts;
                at[own.end - levels..own.end].copy_from_slice(&other.at[from.end - levels..from.end]);
            }
        }
    }

    pub fn place_in_season(&self, book: &Book, step: usize) -> Option<Between> {
        if self.season.is_empty() {
            return None;
        }
        // Where there is a knot for each month, it is in the month's middle.
        let place = (book.steps.phase(step) + 1.0) * self.season.len() as f64 - 0.5;
        let knots = [0, 1].map(|next| self.season.start + (place as usize + next) % self.season.len());
        Some(Between { knots, share: place.fract() })
    }

    pub fn place_in_rhythm(&self, gap: usize) -> Between {
        let next = self.gaps.partition_point(|&knot| knot <= gap);
        if next == self.gaps.len() {
            return Between { knots: [self.rhythm.end - 1; 2], share: 0.0 };
        }
        let share = (gap - self.gaps[next - 1]) as f64 / (self.gaps[next] - self.gaps[next - 1]) as f64;
        Between { knots: [self.rhythm.start + next - 1, self.rhythm.start + next], share }
    }

    /// The means of λ and μ in a group.
    pub fn rates(&self, book: &Book, at: &[f64], group: usize) -> [f64; 2] {
        [(RATE, &self.ordering), (DROPOUT, &self.leaving)]
            .map(|(mean, effects)| (at[mean] + self.groups.effect(book, group, &at[effects.clone()])).exp())
    }

    /// `e(t)`.
    pub fn season(&self, book: &Book, at: &[f64], step: usize) -> f64 {
        if let Seasons::Given(months) = &self.parts.seasons {
            return crate::panel::forecast::season::over(months, book.steps.times(step));
        }
        self.place_in_season(book, step).map_or(1.0, |place| place.of(at).exp())
    }
}
