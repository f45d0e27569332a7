//! Empty weeks that the business did not have. The models read silence as customers leaving, so one late date or a
//! missing month can take most of the equity away. Holidays and seasons leave gaps too, and those are not asked about.

use super::calendar::{is_month_edge, month_of};
use super::log::Log;
use super::times::swapped;
use super::{Doubt, PanelReading};
use crate::input::cell::band::Period;
use crate::input::words::counted;
use crate::problem::{Problem, Result, quoted};
use chrono::NaiveDate;
use std::ops::Range;

/// A day or period with sales.
#[derive(Clone, Copy)]
struct Point {
    /// As the log counts it.
    time: i32,
    /// In days, from any origin.
    day: f64,
    buyers: f64,
}

struct Timeline {
    points: Vec<Point>,
    /// The days that one point covers.
    step: f64,
}

/// Shops close for less than this.
const MONTH: f64 = 28.0;
const YEAR: f64 = 365.25;

/// Leaves out stray lines, and returns the stretches of time that are not to be counted.
pub fn check(log: &mut Log, customers: &[u32], reading: &mut PanelReading) -> Result<Vec<Range<i32>>> {
    let mut timeline = Timeline::new(log, customers);
    if timeline.points.len() < 4 {
        return Ok(Vec::new());
    }
    if log.times.numbers.is_none() && timeline.step == 1.0 {
        check_swaps(log, &timeline, reading)?;
    }
    let end = timeline.stray_tail(7.0).unwrap_or(timeline.points.len());
    timeline.points.truncate(end);
    // A business may start with a few orders, weeks before the rest.
    let mirrored = timeline.points.iter().rev().map(|point| Point { day: -point.day, ..*point }).collect();
    let kept = Timeline { points: mirrored, step: timeline.step }.stray_tail(MONTH).unwrap_or(end);
    timeline.points.drain(..end - kept);
    check_strays(log, timeline.points[0].time..timeline.points[kept - 1].time + 1, reading)?;
    check_holes(log, &timeline, reading)
}

fn check_swaps(log: &Log, timeline: &Timeline, reading: &mut PanelReading) -> Result<()> {
    if log.times.days.as_ref().is_some_and(|days| days.is_swapped) {
        reading.notes.push("Swapped day and month back wherever both are 12 or less.".into());
        return Ok(());
    }
    if reading.mapping.swap_day_and_month.is_some() {
        return Ok(());
    }
    let days: Vec<i32> = timeline.points.iter().map(|point| point.time).collect();
    let mut mended: Vec<i32> = days.iter().map(|&day| swapped(day)).collect();
    mended.sort_unstable();
    let span = |days: &[i32]| days[days.len() - 1] - days[0];
    let emptiness = |days: &[i32]| days.windows(2).map(|pair| (pair[1] - pair[0] - 7).max(0)).sum::<i32>();
    if days.len() < 30
        || span(&mended) + 10 > span(&days)
        || emptiness(&days) < 3
        || 4 * emptiness(&mended) > emptiness(&days)
    {
        return Ok(());
    }
    let is_outside =
        |&row: &usize| log.times.at(row).is_some_and(|day| day < mended[0] || day > mended[mended.len() - 1]);
    let rows: Vec<usize> = log.rows.iter().map(|&row| row as usize).filter(is_outside).collect();
    let fault =
        "lies among empty weeks that vanish if day and month are swapped back, as when a spreadsheet has misread them";
    let problem =
        log.table.fault(log.times.column, rows[0], fault, "say whether they were swapped (mapping.swapDayAndMonth)");
    let answers = vec![
        reading.answer("Swap them back", |m| m.swap_day_and_month = Some(true)),
        reading.answer("The dates are right", |m| m.swap_day_and_month = Some(false)),
    ];
    reading.ask(problem, log.excerpt(&reading.mapping, rows), answers);
    reading.settled()
}

fn check_strays(log: &mut Log, body: Range<i32>, reading: &mut PanelReading) -> Result<()> {
    let is_stray = |&row: &usize| log.times.at(row).is_some_and(|time| !body.contains(&time));
    let rows: Vec<usize> = log.rows.iter().map(|&row| row as usize).filter(is_stray).collect();
    let Some(&first) = rows.first() else { return Ok(()) };
    let lines = counted(rows.len(), "line");
    let fault = format!(
        "lies far in time from the other lines, which run from {} to {}, and the empty weeks between would distort every figure",
        label(log, body.start),
        label(log, body.end - 1)
    );
    let problem = log.table.fault(log.times.column, first, &fault, "correct it, or say whether to keep such lines");
    let answers = [format!("Leave out {lines}"), "The dates are right".into()];
    if reading.keeps(Doubt::StrayDates, problem, log.excerpt(&reading.mapping, rows.iter().copied()), answers)? {
        reading.cautions.push(format!(
            "Kept {lines} far in time from all the others. The empty weeks count as time without a purchase."
        ));
    } else {
        log.leave_out(reading, "far in time from all the others", |row| rows.binary_search(&row).is_ok());
    }
    Ok(())
}

fn check_holes(log: &Log, timeline: &Timeline, reading: &mut PanelReading) -> Result<Vec<Range<i32>>> {
    let points = &timeline.points;
    let holes: Vec<Range<i32>> = timeline.holes().map(|at| points[at - 1].time + 1..points[at].time).collect();
    let Some(longest) = holes.iter().max_by_key(|hole| hole.len()) else { return Ok(holes) };
    let others =
        if holes.len() > 1 { format!(" and in {}", counted(holes.len() - 1, "other gap")) } else { String::new() };
    let between = format!("between {} and {}{others}", label(log, longest.start - 1), label(log, longest.end));
    let fault = format!("there are no sales {between}, so a part of the log may be missing");
    let problem =
        Problem::new(fault, "add what is missing, or say whether the gap is real").in_column(&log.times.column.name);
    let at = |time: i32| {
        log.rows.iter().map(|&row| row as usize).filter(move |&row| log.times.at(row) == Some(time)).take(2)
    };
    let rows = log.excerpt(&reading.mapping, at(longest.start - 1).chain(at(longest.end)));
    let answers = ["The data is missing: skip that time".into(), "There really were no sales".into()];
    if reading.keeps(Doubt::Gaps, problem, rows, answers)? {
        reading.cautions.push(format!("There are no sales {between}, which counts as time without a purchase."));
        return Ok(Vec::new());
    }
    reading.cautions.push(format!("The log is missing {between}, and that time is skipped."));
    Ok(holes)
}

fn label(log: &Log, time: i32) -> String {
    match &log.times.numbers {
        Some(numbers) => quoted(&numbers.label(time)),
        None => NaiveDate::from_epoch_days(time).unwrap_or_default().to_string(),
    }
}

impl Timeline {
    fn new(log: &Log, customers: &[u32]) -> Self {
        // An order's lines stand together, and count once.
        let mut seen: hashbrown::HashMap<i32, (u32, f64), foldhash::fast::FixedState> = Default::default();
        for &row in &log.rows {
            let (latest, buyers) = seen.entry(log.times.at(row as usize).unwrap_or(0)).or_default();
            *buyers += f64::from(u8::from(*latest != customers[row as usize]));
            *latest = customers[row as usize];
        }
        let mut points: Vec<Point> =
            seen.into_iter().map(|(time, (_, buyers))| Point { time, day: 0.0, buyers }).collect();
        points.sort_unstable_by_key(|point| point.time);
        let on_edges: f64 = points.iter().filter(|point| is_month_edge(point.time)).map(|point| point.buyers).sum();
        let is_monthly = log.times.numbers.is_none() && on_edges > 0.95 * buyers(&points);
        let step = match log.times.numbers.as_ref().map(|numbers| numbers.unit) {
            None if is_monthly => YEAR / 12.0,
            None | Some(Some(Period::Day)) => 1.0,
            Some(Some(Period::Week) | None) => 7.0,
            Some(Some(unit)) => YEAR / unit.in_a_year(),
        };
        for point in &mut points {
            point.day = step * f64::from(if is_monthly { month_of(point.time) } else { point.time });
        }
        Self { points, step }
    }

    /// Where the last few points part from the rest, after a gap of at least `least` days that the business never has.
    fn stray_tail(&self, least: f64) -> Option<usize> {
        let (points, total) = (&self.points, buyers(&self.points));
        let is_stray = |&at: &usize| {
            let (body, tail) = points.split_at(at);
            let (end, gap) = (body[at - 1].day, self.gap(at));
            let span = end - body[0].day + self.step;
            // A placeholder such as 1970 may be on any share of the lines.
            if tail.len() <= 2 && at > 3 && gap > (2.0 * span).max(5.0 * YEAR) {
                return true;
            }
            let recent = self.within(end - (8.0 * self.step).max(56.0) + self.step, end);
            let expected = buyers(recent) / (8.0 * self.step).max(56.0).min(span) * (tail[tail.len() - 1].day - end);
            let is_thin = buyers(tail) / tail.len() as f64 <= (buyers(recent) / recent.len() as f64 / 4.0).max(1.5);
            buyers(tail) <= (0.05 * total).max(1.0)
                && gap + self.step > 1.5 * self.longest_gap(at)
                && expected >= 10.0
                && buyers(tail) <= 0.15 * expected
                && (gap >= MONTH || is_thin)
        };
        (2..points.len()).filter(|&at| self.gap(at) >= least).find(is_stray)
    }

    /// The points that follow a month or more of silence, with a busy stretch on both sides and none like it a year away.
    fn holes(&self) -> impl Iterator<Item = usize> {
        let (first, last) = (self.points[0].day, self.points[self.points.len() - 1].day);
        let mut gaps: Vec<f64> = (1..self.points.len()).map(|at| self.gap(at)).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        let usual = gaps.get(gaps.len() / 2).copied().unwrap_or(0.0) + self.step;
        (1..self.points.len()).filter(move |&at| {
            let (from, to, gap) = (self.points[at - 1].day, self.points[at].day, self.gap(at));
            if gap < MONTH || gap + self.step < 1.9 * usual || 2.0 * gap > last - first {
                return false;
            }
            let rate =
                |from: f64, to: f64| buyers(self.within(from, to)) / (to.min(last) - from.max(first) + self.step);
            let expected = gap * rate(from - gap, from).min(rate(to, to + gap));
            // Seasons do not start on the same day each year.
            let margin = (gap / 4.0).max(self.step / 2.0);
            let is_quiet = |shift: f64| {
                let (from, to) = (from + shift + margin, to + shift - margin);
                to > first && from < last && rate(from, to) * gap < 0.1 * expected
            };
            expected >= 15.0 && !is_quiet(YEAR) && !is_quiet(-YEAR)
        })
    }

    /// The empty days before a point.
    fn gap(&self, at: usize) -> f64 {
        self.points[at].day - self.points[at - 1].day - self.step
    }

    /// From one point to the next before `end`, once the business had got going.
    fn longest_gap(&self, end: usize) -> f64 {
        let (mut later, mut longest, all) = (0.0, self.step, buyers(&self.points[..end]));
        for at in (1..end).rev() {
            later += self.points[at].buyers;
            if later > 0.98 * all {
                break;
            }
            longest = longest.max(self.gap(at) + self.step);
        }
        longest
    }

    fn within(&self, from: f64, to: f64) -> &[Point] {
        let start = self.points.partition_point(|point| point.day < from - 1e-6);
        &self.points[start..self.points.partition_point(|point| point.day <= to + 1e-6).max(start)]
    }
}

fn buyers(points: &[Point]) -> f64 {
    points.iter().map(|point| point.buyers).sum()
}
