//! Whether a brand's equity has a trend.
//!
//! A period is compared with the same one a year before, so that a season is not taken for a trend. The total
//! still drifts up where nothing changes, because a file keeps meeting light buyers for the first time. So a firm's
//! revenue must have moved the same way. In a sample of households, growth is claimed only if even those known at the
//! start gained, though nobody replaces those of them who leave.

use super::forecast::steps::periods_in_a_year;
use super::{Assumptions, CustomerBase};
use crate::input::panel::{Brand, Calendar};
use crate::stats::interval;
use crate::stats::special::Z_95;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Direction {
    Rising,
    Falling,
    Unclear,
}

/// From `since` to the last period, restated and before marketing costs.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Trend {
    /// Its place in `evolution`: a year before the end where the series is long enough, and otherwise 0.
    pub since: usize,
    /// The relative change for all households, and for those known at the end of the warm-up.
    pub total_change: f64,
    pub known_change: f64,
    /// The change in equity share, in the same two ways.
    pub share_change: f64,
    pub known_share_change: f64,
    /// Null where the file does not hold the brand's sales in the same season twice, and under the paper's settings.
    pub revenue: Option<Growth>,
    /// These are null without `intervals`.
    pub total_interval: Option<[f64; 2]>,
    pub known_interval: Option<[f64; 2]>,
    pub direction: Option<Direction>,
    pub share_direction: Option<Direction>,
}

/// Revenue in the last `periods`, against the same ones a year before.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Growth {
    pub periods: usize,
    pub change: f64,
    /// 95%, for the sampling of customers.
    pub interval: [f64; 2],
}

/// Which periods are set beside each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Comparison {
    /// The period whose equity the last one's is compared with, and whether it lies in the same season.
    pub since: usize,
    is_like_season: bool,
    /// The periods in the last year, and in one that has none skipped.
    lag: usize,
    year: usize,
    last: usize,
}

/// A brand's equity at either end of the comparison.
#[derive(Clone, Copy)]
pub struct Ends {
    pub all: [f64; 2],
    /// From those known at the end of the warm-up.
    pub known: [f64; 2],
}

/// Smaller changes than these are not worth a claim.
const LEAST_CHANGE: f64 = 0.03;
const LEAST_SHARE_CHANGE: f64 = 0.01;

impl Trend {
    pub fn has_newcomers(&self) -> bool {
        (self.total_change - self.known_change).abs() > 1e-9
    }
}

impl Comparison {
    pub fn new(assumptions: &Assumptions, calendar: &Calendar) -> Self {
        let (first, last) = (assumptions.first_period(), calendar.periods() - 1);
        let year = periods_in_a_year(assumptions.periods_per_year);
        let lag = calendar.periods_within(year, last);
        let is_like_season = !assumptions.paper_settings && first + lag <= last;
        Self { since: if is_like_season { last - lag } else { first }, is_like_season, lag, year, last }
    }

    pub fn growth(self, brand: &Brand, households: usize) -> Option<Growth> {
        let lag = self.lag;
        let periods = (self.last + 1).checked_sub(lag)?.min(self.year);
        if 8 * periods < self.year {
            return None;
        }
        let (mut spends, mut totals) = (vec![[0.0; 2]; households], [0.0; 2]);
        for purchase in &*brand.purchases {
            let back = self.last - purchase.tick as usize;
            for (side, start) in [lag, 0].into_iter().enumerate() {
                if (start..start + periods).contains(&back) {
                    spends[purchase.household as usize][side] += purchase.spend;
                    totals[side] += purchase.spend;
                }
            }
        }
        let [then, now] = totals;
        let share = |own: f64, all: f64| if all > 0.0 { own / all } else { 0.0 };
        let error = spends.iter().map(|own| (share(own[1], now) - share(own[0], then)).powi(2)).sum::<f64>().sqrt();
        let interval = [-Z_95, Z_95].map(|z| now / then * (z * error).exp() - 1.0);
        (then > 0.0).then_some(Growth { periods, change: now / then - 1.0, interval })
    }
}

/// `ends` has an entry for each brand, and so has each of `draws`.
pub fn trend(
    brand: usize,
    ends: &[Ends],
    draws: &[Vec<Ends>],
    (comparison, revenue): (Comparison, Option<Growth>),
    assumptions: &Assumptions,
) -> Option<Trend> {
    let changes = |ends: &[Ends]| {
        let own = ends[brand];
        let share = |part: fn(&Ends) -> [f64; 2]| {
            let [start, end] =
                [0, 1].map(|side| part(&own)[side] / ends.iter().map(|all| part(all)[side]).sum::<f64>());
            end - start
        };
        [own.all[1] / own.all[0] - 1.0, own.known[1] / own.known[0] - 1.0, share(|own| own.all), share(|own| own.known)]
    };
    let [total_change, known_change, share_change, known_share_change] =
        Some(changes(ends)).filter(|all| all.iter().all(|change| change.is_finite()))?;
    let [total, known, share, known_share] =
        [0, 1, 2, 3].map(|at| interval(draws.iter().map(|draw| changes(draw)[at])));
    let revenue = revenue.filter(|_| !assumptions.paper_settings);
    let of_revenue = Some(revenue.map_or([0.0; 2], |own| own.interval));
    let witnesses = match assumptions.customer_base {
        _ if assumptions.paper_settings => vec![total, known],
        CustomerBase::Firm => vec![total, of_revenue],
        CustomerBase::Sample if comparison.is_like_season => vec![total, known],
        CustomerBase::Sample => vec![total, known, of_revenue],
    };
    Some(Trend {
        since: comparison.since - assumptions.first_period(),
        total_change,
        known_change,
        share_change,
        known_share_change,
        revenue,
        total_interval: total,
        known_interval: known,
        direction: direction(&witnesses, LEAST_CHANGE),
        share_direction: direction(&[share, known_share], LEAST_SHARE_CHANGE),
    })
}

/// All the intervals must lie on one side of `least`.
fn direction(intervals: &[Option<[f64; 2]>], least: f64) -> Option<Direction> {
    let intervals: Vec<[f64; 2]> = intervals.iter().copied().collect::<Option<_>>()?;
    Some(if intervals.iter().all(|[low, _]| *low > least) {
        Direction::Rising
    } else if intervals.iter().all(|[_, high]| *high < -least) {
        Direction::Falling
    } else {
        Direction::Unclear
    })
}
