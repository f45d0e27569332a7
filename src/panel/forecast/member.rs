//! One model of when customers order, among those that a blend averages.

use super::book::{Row, Sample, history};
use super::habits::{Habits, Seasons, Standings};
use super::renewals::Renewals;
use super::terms::Groups;
use super::window::Weights;
use crate::panel::ledger::History;
use crate::panel::timing::{Fitter, Outlook, Timing, TimingModel};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Model {
    BgBb(Timing),
    Habits(Habits),
    Renewals(Renewals),
}

/// A model set to a sample's customers, which can then be asked about any window.
pub enum Ready<'a> {
    BgBb(&'a Timing, Vec<History>),
    Habits(Standings<'a>),
    Renewals(&'a Renewals),
}

impl Model {
    pub fn fit_bgbb(sample: &Sample, near: Option<&Timing>) -> Option<Self> {
        let mut fitter = near.map_or_else(|| Fitter::new(TimingModel::BgBb, 1.0), Fitter::near);
        fitter.fit(&merged_histories(sample)).ok().map(Self::BgBb)
    }

    /// The same model on other data, which `merged` and `sample` both hold.
    pub fn refit(&self, sample: &Sample, merged: &Sample) -> Option<Self> {
        match self {
            Self::BgBb(timing) => Self::fit_bgbb(merged, Some(timing)),
            Self::Habits(own) => Habits::fit(merged, &own.layout.parts, Some(own)).map(Self::Habits),
            Self::Renewals(own) => {
                Renewals::fit(sample, &own.cycles, own.groups.cohorts > 1, &own.groups.traits).map(Self::Renewals)
            }
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::BgBb(_) => "BG/BB",
            Self::Habits(own) => match (own.layout.parts.seasons, own.layout.parts.has_rhythm) {
                (Seasons::None, _) => "Rhythm and cohorts",
                (_, false) => "Season alone",
                (_, true) => "Season, rhythm and cohorts",
            },
            Self::Renewals(own) if own.groups.cohorts > 1 => "Renewals by cohort",
            Self::Renewals(_) => "Renewals",
        }
    }

    pub fn groups(&self) -> Option<&Groups> {
        match self {
            Self::BgBb(_) => None,
            Self::Habits(own) => Some(&own.layout.groups),
            Self::Renewals(own) => Some(&own.groups),
        }
    }

    /// Those that it heeds.
    pub fn traits(&self) -> &[usize] {
        self.groups().map_or(&[], |groups| &groups.traits)
    }

    /// Only BG/BB has a test of it.
    pub fn may_show_dropout(&self, sample: &Sample) -> bool {
        if let Self::BgBb(own) = self { own.shows_dropout(&merged_histories(sample)) } else { true }
    }

    pub fn log_likelihood(&self) -> f64 {
        match self {
            Self::BgBb(own) => own.log_likelihood,
            Self::Habits(own) => own.log_likelihood,
            Self::Renewals(own) => own.log_likelihood,
        }
    }

    pub fn ready<'a>(&'a self, sample: &Sample<'a>) -> Ready<'a> {
        match self {
            Self::BgBb(timing) => Ready::BgBb(timing, histories(sample)),
            Self::Habits(habits) => Ready::Habits(Standings::new(habits, sample)),
            Self::Renewals(renewals) => Ready::Renewals(renewals),
        }
    }
}

impl Ready<'_> {
    /// For each row of the sample that it was set to.
    pub fn outlooks(&self, sample: &Sample, weights: &Weights) -> Vec<Outlook> {
        match self {
            Self::BgBb(timing, histories) => {
                let mut forecast = timing.forecast(sample.step as u32, weights.window);
                // It counts the steps with an order, each of which may hold several.
                let outlook = |(row, history): (&Row, &History)| {
                    let Outlook { active, purchases } = forecast.of(history);
                    Outlook { active, purchases: purchases * row.orders.len() as f64 / f64::from(history.repeats + 1) }
                };
                sample.rows.iter().zip(histories).map(outlook).collect()
            }
            Self::Habits(standings) => standings.outlooks(weights),
            Self::Renewals(renewals) => renewals.payments(sample, weights).iter().map(|own| own.outlook).collect(),
        }
    }
}

fn histories(sample: &Sample) -> Vec<History> {
    sample.rows.iter().map(|row| History { households: row.customers, ..history(row.orders, sample.step) }).collect()
}

fn merged_histories(sample: &Sample) -> Vec<History> {
    let mut histories = histories(sample);
    histories.sort_unstable_by_key(|own| (own.repeats, own.last, own.observed));
    histories.dedup_by(|next, kept| {
        let is_same = (next.repeats, next.last, next.observed) == (kept.repeats, kept.last, kept.observed);
        kept.households += if is_same { next.households } else { 0.0 };
        is_same
    });
    histories
}
