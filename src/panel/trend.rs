//! Whether a brand's equity has a trend.
//!
//! The total drifts up even in a still market, because a panel keeps meeting light buyers for the first time. The
//! part known at the start drifts down, because nobody replaces those who leave. So growth is claimed only if even
//! that part grew, and decline only if even the total fell.

use crate::stats::interval;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Direction {
    Rising,
    Falling,
    Unclear,
}

/// From the first period of the series to the last, restated and before marketing costs.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Trend {
    /// The relative change for all households, and for those known at the start.
    pub total_change: f64,
    pub known_change: f64,
    /// The change in equity share, in the same two ways.
    pub share_change: f64,
    pub known_share_change: f64,
    /// These are null without `intervals`.
    pub total_interval: Option<[f64; 2]>,
    pub known_interval: Option<[f64; 2]>,
    pub direction: Option<Direction>,
    pub share_direction: Option<Direction>,
}

/// A brand's equity at either end of its series.
#[derive(Clone, Copy)]
pub struct Ends {
    pub start: f64,
    pub end: f64,
    /// At the end, from those known at the start.
    pub known_end: f64,
}

/// Smaller changes than these are not worth a claim.
const LEAST_CHANGE: f64 = 0.03;
const LEAST_SHARE_CHANGE: f64 = 0.01;

impl Trend {
    pub fn has_newcomers(&self) -> bool {
        self.total_change - self.known_change > 1e-9
    }
}

/// `ends` has an entry for each brand, and so has each of `draws`.
pub fn trend(brand: usize, ends: &[Ends], draws: &[Vec<Ends>]) -> Option<Trend> {
    let changes = |ends: &[Ends]| {
        let own = ends[brand];
        let share = |part: fn(&Ends) -> f64| part(&own) / ends.iter().map(part).sum::<f64>();
        let start = share(|ends| ends.start);
        [
            own.end / own.start - 1.0,
            own.known_end / own.start - 1.0,
            share(|ends| ends.end) - start,
            share(|ends| ends.known_end) - start,
        ]
    };
    let [total_change, known_change, share_change, known_share_change] =
        Some(changes(ends)).filter(|all| all.iter().all(|change| change.is_finite()))?;
    let [total, known, share, known_share] =
        [0, 1, 2, 3].map(|at| interval(draws.iter().map(|draw| changes(draw)[at])));
    let direction = |pair: Option<([f64; 2], [f64; 2])>, least: f64| {
        pair.map(|(a, b)| match () {
            () if a[0].min(b[0]) > least => Direction::Rising,
            () if a[1].max(b[1]) < -least => Direction::Falling,
            () => Direction::Unclear,
        })
    };
    Some(Trend {
        total_change,
        known_change,
        share_change,
        known_share_change,
        total_interval: total,
        known_interval: known,
        direction: direction(total.zip(known), LEAST_CHANGE),
        share_direction: direction(share.zip(known_share), LEAST_SHARE_CHANGE),
    })
}
