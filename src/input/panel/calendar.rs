//! The periods of a panel, and the period and day of each line.

use super::PanelReading;
use super::log::Log;
use super::times::Numbers;
use crate::input::cell::band::Period;
use crate::input::limits;
use crate::input::words::counted;
use crate::problem::{Result, refuse};
use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calendar {
    /// Each period's number, or its first day.
    pub labels: Vec<String>,
    /// Unknown where the file only says "period".
    pub unit: Option<Period>,
    /// In a file with dates: each period's last day, counted from the first day, less any time that is skipped.
    pub last_days: Vec<u16>,
    /// In a file with dates: each period's days, counted from 1970.
    dates: Vec<Range<i32>>,
    /// The days of an unfinished last week, which is no period.
    pub late_days: u16,
}

/// A line's period and its day, both counted from the first. An unfinished last week is the period after the last.
#[derive(Clone, Copy)]
pub struct Moment {
    pub period: u16,
    pub day: u16,
}

impl Calendar {
    pub fn periods(&self) -> usize {
        self.labels.len()
    }

    pub fn is_dated(&self) -> bool {
        !self.last_days.is_empty()
    }

    pub fn unit_name(&self) -> &'static str {
        self.unit.map_or("period", Period::name)
    }

    pub fn days_per_period(&self) -> f64 {
        match self.unit {
            Some(Period::Day) => 1.0,
            Some(Period::Week) => 7.0,
            Some(unit) => 365.25 / unit.in_a_year(),
            None => self.last_days.last().map_or(1.0, |&last| (f64::from(last) + 1.0) / self.periods() as f64),
        }
    }

    /// How many periods lie in the time that `span` of them would take up to the end of `last`: fewer, if some are skipped.
    pub fn periods_within(&self, span: usize, last: usize) -> usize {
        let Some(end) = self.dates.get(last).filter(|_| self.unit.is_some()) else { return span };
        let start = f64::from(end.end) - (span as f64 - 0.5) * self.days_per_period();
        let before = self.dates.partition_point(|dates| f64::from(dates.end) < start);
        if before == 0 { span } else { span.min(last + 1 - before).max(1) }
    }

    /// The date, counted from 1970, of a day that is counted as `last_days` are.
    pub fn date_of(&self, day: u32) -> i32 {
        let period = self.last_days.partition_point(|&last| u32::from(last) < day).min(self.periods() - 1);
        self.dates[period].end - 1 + day as i32 - i32::from(self.last_days[period])
    }

    pub(super) fn period_of(&self, day: i32) -> Option<usize> {
        let period = self.dates.partition_point(|dates| dates.end <= day);
        self.dates.get(period).filter(|dates| dates.contains(&day)).map(|_| period)
    }
}

/// The calendar, and the moment of each of the log's rows. Periods that lie wholly within `holes` are skipped.
pub fn place(log: &mut Log, holes: &[Range<i32>], reading: &mut PanelReading) -> Result<(Calendar, Vec<Moment>)> {
    let times = &log.times;
    let known = || log.rows.iter().filter_map(|&row| times.at(row as usize));
    let (Some(earliest), Some(latest)) = (known().min(), known().max()) else {
        return refuse(format!("no purchases are left. {}", reading.cautions.join(" ")), "check the columns' roles");
    };
    let (scale, is_partial) = match &times.numbers {
        Some(numbers) => (Scale::Numbered(numbers), false),
        None => {
            let (unit, stamps_periods) = date_unit(known(), reading.mapping.period);
            let scale = Scale::Dated { origin: earliest, unit };
            (scale, !stamps_periods && scale.index(latest + 1) == scale.index(latest))
        }
    };
    let (first, last) = (scale.index(earliest), scale.index(latest) - i32::from(is_partial));
    limits::PERIODS.check((i64::from(last) - i64::from(first) + 1) as usize)?;
    let mut late_days = 0;
    if is_partial {
        let (unit, end) = (scale.unit().map_or("period", Period::name), scale.start(last + 1));
        let is_whole = |row: &u32| times.at(*row as usize) < Some(end);
        let lines = counted(log.rows.iter().filter(|row| !is_whole(row)).count(), "line");
        let cause = "the dates stop before its end, which would look like customers leaving";
        if scale.unit() == Some(Period::Week) && last >= first {
            late_days = (latest + 1 - end) as u16;
            reading.notes.push(format!(
                "Left out the last week ({lines}) from weekly figures and the papers' models: {cause}. The default forecast counts weeks back from the last day, and uses it."
            ));
        } else {
            log.rows.retain(is_whole);
            reading.notes.push(format!("Left out the last {unit} ({lines}): {cause}."));
        }
    }
    let period_of = |row: u32| (scale.index(times.at(row as usize).unwrap_or(earliest)) - first) as usize;
    let day_of = |row: u32| times.days.as_ref()?.at(row as usize);
    let first_day = log.rows.iter().filter_map(|&row| day_of(row)).min();
    let mut ends: Vec<i32> = (first..=last).map(|index| scale.start(index + 1)).collect();
    if let (Scale::Numbered(_), Some(first_day)) = (scale, first_day) {
        ends.fill(first_day + 1);
        for &row in &log.rows {
            let end = &mut ends[period_of(row)];
            *end = day_of(row).map_or(*end, |day| (day + 1).max(*end));
        }
    }
    if first_day.is_some_and(|first_day| ends.iter().any(|end| end - first_day > 60_000)) {
        return refuse("the dates span more than 160 years", "check for a mistyped date");
    }

    let mut calendar =
        Calendar { labels: Vec::new(), unit: scale.unit(), last_days: Vec::new(), dates: Vec::new(), late_days };
    // For each period: its place once holes are skipped, and the day that its days are counted from.
    let mut places: Vec<(u16, i32)> = Vec::new();
    let (mut start, mut origin) = (first_day.unwrap_or(0), first_day.unwrap_or(0));
    for (index, end) in (first..=last).zip(ends) {
        let end = end.max(start);
        places.push((calendar.labels.len() as u16, origin));
        if holes.iter().any(|hole| hole.start <= scale.start(index) && scale.start(index + 1) <= hole.end) {
            origin += end - start;
        } else {
            calendar.labels.push(scale.label(index));
            if first_day.is_some() {
                calendar.last_days.push((end - 1 - origin) as u16);
                calendar.dates.push(start..end);
            }
        }
        start = end;
    }
    places.push((calendar.labels.len() as u16, origin));
    let moment = |&row: &u32| {
        let (period, origin) = places[period_of(row)];
        let day = if first_day.is_some() { day_of(row).map_or(0, |day| (day - origin).max(0) as u16) } else { period };
        Moment { period, day }
    };
    Ok((calendar, log.rows.iter().map(moment).collect()))
}

/// How a log's times fall into periods.
#[derive(Clone, Copy)]
enum Scale<'a> {
    Dated { origin: i32, unit: Period },
    Numbered(&'a Numbers<'a>),
}

impl Scale<'_> {
    fn unit(self) -> Option<Period> {
        match self {
            Self::Dated { unit, .. } => Some(unit),
            Self::Numbered(numbers) => numbers.unit,
        }
    }

    fn index(self, time: i32) -> i32 {
        match self {
            Self::Numbered(_) => time,
            Self::Dated { origin, unit: Period::Day } => time - origin,
            Self::Dated { origin, unit: Period::Week } => (time - origin) / 7,
            Self::Dated { unit, .. } => month_of(time) / months_in(unit),
        }
    }

    /// The first time in a period.
    fn start(self, index: i32) -> i32 {
        match self {
            Self::Numbered(_) => index,
            Self::Dated { origin, unit: Period::Day } => origin + index,
            Self::Dated { origin, unit: Period::Week } => origin + 7 * index,
            Self::Dated { unit, .. } => {
                let month = index * months_in(unit);
                NaiveDate::from_ymd_opt(month / 12, month as u32 % 12 + 1, 1).map_or(0, |date| date.to_epoch_days())
            }
        }
    }

    fn label(self, index: i32) -> String {
        match self {
            Self::Numbered(numbers) => numbers.label(index),
            Self::Dated { unit, .. } => {
                let start = NaiveDate::from_epoch_days(self.start(index)).unwrap_or_default().to_string();
                start[..[10, 10, 7, 7, 4][unit as usize]].into()
            }
        }
    }
}

impl Numbers<'_> {
    pub fn label(&self, index: i32) -> String {
        match self.year_starts.iter().rev().find(|(_, start)| **start <= index).or(self.year_starts.iter().next()) {
            Some((year, start)) => format!("{year}-{:02}", index - start + 1),
            None => index.to_string(),
        }
    }
}

/// Counted from the year 0.
pub fn month_of(day: i32) -> i32 {
    NaiveDate::from_epoch_days(day).map_or(0, |date| date.year() * 12 + date.month0() as i32)
}

pub fn is_month_edge(day: i32) -> bool {
    [day, day.saturating_add(1)].iter().any(|&day| NaiveDate::from_epoch_days(day).is_some_and(|date| date.day() == 1))
}

fn months_in(unit: Period) -> i32 {
    (12.0 / unit.in_a_year()) as i32
}

/// The period to group days into, and whether the dates only stamp such periods (all Mondays, say, or all the 1st).
fn date_unit(days: impl Iterator<Item = i32>, chosen: Option<Period>) -> (Period, bool) {
    let (mut weekdays, mut month_edges) = (0_u8, true);
    for day in days {
        weekdays |= 1 << day.rem_euclid(7);
        month_edges = month_edges && is_month_edge(day);
    }
    let stamped = if month_edges { Some(Period::Month) } else { (weekdays.count_ones() == 1).then_some(Period::Week) };
    let unit = chosen.or(stamped).unwrap_or(Period::Week);
    (unit, stamped == Some(unit))
}
