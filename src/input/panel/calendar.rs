//! Placing each line of a purchase file in a period.

use super::{PanelReading, PanelRole as Role, detect};
use crate::input::cell::band::Period;
use crate::input::cell::date::{self, DateOrder};
use crate::input::cell::is_missing;
use crate::input::file::{Column, Table};
use crate::input::limits;
use crate::input::words::{counted, key};
use crate::problem::{Problem, Refusal, Result, refuse};
use chrono::{Datelike, NaiveDate};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Calendar {
    /// Each period's number, or its first day.
    pub labels: Vec<String>,
    /// Unknown where the file only says "period".
    pub unit: Option<Period>,
    /// In a file with dates: each period's last day, counted from the first day.
    pub last_days: Vec<u16>,
    /// In a file with dates: the first day, counted from 1970.
    pub first_day: Option<i32>,
}

/// A line's period and its day, both counted from the first.
pub type Moment = (u16, u16);

impl Calendar {
    pub fn periods(&self) -> usize {
        self.labels.len()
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

    pub(super) fn period_of(&self, date: NaiveDate) -> Option<usize> {
        let day = u16::try_from(date.to_epoch_days() - self.first_day?).ok()?;
        Some(self.last_days.partition_point(|&last| last < day)).filter(|&period| period < self.periods())
    }
}

/// The calendar, and the moment of each of `rows`, or `None` for a line that is left out.
pub fn place(table: &Table, rows: &[u32], reading: &mut PanelReading) -> Result<(Calendar, Vec<Option<Moment>>)> {
    let mapping = reading.mapping.clone();
    let (mut dated, mut numbered) = (mapping.column(table, Role::Date)?, mapping.column(table, Role::Period)?);
    if numbered.is_some_and(detect::holds_dates) {
        dated = numbered.take();
    }
    let named_unit = numbered.and_then(|column| {
        Period::named_in(&column.name.replace('_', " ")).or(key(&column.name).contains("week").then_some(Period::Week))
    });
    if dated.is_some() && mapping.period.is_some_and(|period| Some(period) != named_unit) {
        numbered = None;
    }
    let days = dated.map(|column| read_days(table, column, rows, reading)).transpose()?;
    let (source, mut scale, mut indices) = match (numbered, dated.zip(days.as_ref())) {
        (Some(column), _) => {
            let (scale, indices) =
                numbers(table, column, mapping.column(table, Role::Year)?, rows, mapping.period.or(named_unit))?;
            (column, scale, indices)
        }
        (None, Some((column, days))) => (column, Scale::Days, days.clone()),
        (None, None) => return refuse("no column says when people bought", "give a column the role of date or period"),
    };
    let undated = indices.iter().filter(|index| index.is_none()).count();
    if undated > 0 {
        reading.notes.push(format!("Left out {} with no date or period.", counted(undated, "line")));
    }
    strays(table, source, rows, &mut indices, reading)?;
    let known = || indices.iter().flatten().copied();
    let (Some(mut first), Some(mut last)) = (known().min(), known().max()) else {
        return refuse("no line has a date or a period", "check which column has that role");
    };
    let kept_days = || days.iter().flatten().zip(&indices).filter_map(|(day, index)| day.filter(|_| index.is_some()));
    let (first_day, last_day) = (kept_days().min(), kept_days().max().unwrap_or(0));
    let mut is_partial = false;
    if let Scale::Days = scale {
        let (unit, stamps_periods) = date_unit(known(), mapping.period);
        let origin = first;
        let index_of = move |day: i32| index_of_day(day, origin, unit);
        is_partial = !stamps_periods && index_of(last + 1) == index_of(last);
        (first, last) = (index_of(first), index_of(last));
        indices.iter_mut().flatten().for_each(|day| *day = index_of(*day));
        scale = Scale::Dated { origin, unit };
    }
    if is_partial {
        let lines = indices.iter().filter(|&&index| index == Some(last)).count();
        let unit = scale.unit().map_or("period", Period::name);
        reading.notes.push(format!(
            "Left out the last {unit} ({}): the dates stop before its end, which would look like customers leaving.",
            counted(lines, "line")
        ));
        last -= 1;
    }
    let periods = (i64::from(last) - i64::from(first) + 1) as usize;
    limits::PERIODS.check(periods)?;
    if last_day - first_day.unwrap_or(0) > 60_000 {
        return refuse("the dates span more than 160 years", "check for a mistyped date");
    }
    let day_of = |line: usize| days.as_ref().and_then(|days| Some(days[line]? - first_day?));
    let moment = |(line, index): (usize, &Option<i32>)| {
        let index = index.filter(|&index| index <= last)?;
        let day = day_of(line).unwrap_or(if days.is_some() { 0 } else { index - first });
        Some(((index - first) as u16, day as u16))
    };
    let moments: Vec<Option<Moment>> = indices.iter().enumerate().map(moment).collect();
    let mut last_days = vec![0; if days.is_some() { periods } else { 0 }];
    if let Scale::Dated { origin, unit } = scale {
        last_days = (first..=last).map(|index| (start_of(index + 1, origin, unit) - 1 - origin) as u16).collect();
    } else if days.is_some() {
        moments
            .iter()
            .flatten()
            .for_each(|&(period, day)| last_days[usize::from(period)] = day.max(last_days[usize::from(period)]));
        (1..periods).for_each(|period| last_days[period] = last_days[period].max(last_days[period - 1]));
    }
    let labels = (first..=last).map(|index| scale.label(index)).collect();
    Ok((Calendar { labels, unit: scale.unit(), last_days, first_day }, moments))
}

/// What a line's index counts.
enum Scale {
    Days,
    Dated {
        origin: i32,
        unit: Period,
    },
    Numbered(Option<Period>),
    /// Numbers that start again each year, with the index of each year's first.
    Yearly(Period, BTreeMap<i32, i32>),
}

impl Scale {
    fn unit(&self) -> Option<Period> {
        match self {
            Self::Days => Some(Period::Day),
            Self::Dated { unit, .. } | Self::Yearly(unit, _) => Some(*unit),
            Self::Numbered(unit) => *unit,
        }
    }

    fn label(&self, index: i32) -> String {
        match self {
            Self::Dated { origin, unit } => {
                let start = NaiveDate::from_epoch_days(start_of(index, *origin, *unit)).unwrap_or_default().to_string();
                start[..[10, 10, 7, 7, 4][*unit as usize]].into()
            }
            Self::Yearly(_, starts) => {
                let (year, start) = starts.iter().rev().find(|(_, start)| **start <= index).unwrap_or((&0, &0));
                format!("{year}-{:02}", index - start + 1)
            }
            Self::Days | Self::Numbered(_) => index.to_string(),
        }
    }
}

fn months_in(unit: Period) -> i32 {
    (12.0 / unit.in_a_year()) as i32
}

fn index_of_day(day: i32, origin: i32, unit: Period) -> i32 {
    match unit {
        Period::Day => day - origin,
        Period::Week => (day - origin) / 7,
        _ => NaiveDate::from_epoch_days(day)
            .map_or(0, |date| (date.year() * 12 + date.month0() as i32) / months_in(unit)),
    }
}

fn start_of(index: i32, origin: i32, unit: Period) -> i32 {
    let month = index * months_in(unit);
    match unit {
        Period::Day => origin + index,
        Period::Week => origin + 7 * index,
        _ => NaiveDate::from_ymd_opt(month / 12, month as u32 % 12 + 1, 1).map_or(0, |date| date.to_epoch_days()),
    }
}

/// The period to group days into, and whether the dates only stamp such periods (all Mondays, say, or all the 1st).
fn date_unit(days: impl Iterator<Item = i32>, chosen: Option<Period>) -> (Period, bool) {
    let (mut weekdays, mut month_edges) = (0_u8, true);
    for day in days {
        weekdays |= 1 << day.rem_euclid(7);
        month_edges = month_edges
            && [day, day + 1].iter().any(|&day| NaiveDate::from_epoch_days(day).is_some_and(|date| date.day() == 1));
    }
    let stamped = if month_edges { Some(Period::Month) } else { (weekdays.count_ones() == 1).then_some(Period::Week) };
    let unit = chosen.or(stamped).unwrap_or(Period::Week);
    (unit, stamped == Some(unit))
}

/// Each line's day, counted from 1970.
pub fn read_days(table: &Table, column: &Column, rows: &[u32], reading: &mut PanelReading) -> Result<Vec<Option<i32>>> {
    let dates = column.lookup(date::parse_in_date_column);
    let readable = |order| dates.iter().flatten().filter(|date| date.under(order).is_some()).count();
    let order =
        reading.mapping.date_order.or(match readable(DateOrder::DayFirst).cmp(&readable(DateOrder::MonthFirst)) {
            std::cmp::Ordering::Greater => Some(DateOrder::DayFirst),
            std::cmp::Ordering::Less => Some(DateOrder::MonthFirst),
            std::cmp::Ordering::Equal => None,
        });
    let doubtful = dates.iter().zip(0..).find_map(|(date, code)| {
        Some((code, date.as_ref()?.day_first?, date.as_ref()?.month_first?)).filter(|(_, a, b)| a != b)
    });
    if let (None, Some((code, day_first, month_first))) = (order, doubtful) {
        let [day_first, month_first] = [day_first, month_first].map(|date| date.format("%-d %B %Y").to_string());
        let hint = "say which comes first, the day or the month (mapping.dateOrder)";
        let choose = |date: &str, order| reading.answer(format!("It is {date}"), |m| m.date_order = Some(order));
        let answers = vec![choose(&day_first, DateOrder::DayFirst), choose(&month_first, DateOrder::MonthFirst)];
        reading.ask(
            table.fault_of(column, column.cells.text(code), &format!("could be {day_first} or {month_first}"), hint),
            Default::default(),
            answers,
        );
        reading.settled()?;
    }
    let days: Vec<Option<i32>> = dates
        .iter()
        .map(|date| Some(date.as_ref()?.under(order.unwrap_or(DateOrder::DayFirst))?.to_epoch_days()))
        .collect();
    by_line(table, column, rows, &days, "is not a date, or not in the order of the others", "write it like 2024-03-14")
}

/// Each line's value, given each code's. A cell with no value must be blank, or say that it is missing.
fn by_line<T: Copy>(
    table: &Table,
    column: &Column,
    rows: &[u32],
    values: &[Option<T>],
    fault: &str,
    hint: &str,
) -> Result<Vec<Option<T>>> {
    let mut bad_cells = Refusal::default();
    let value = |&row: &u32| {
        let value = values[column.cells.codes[row as usize] as usize];
        if value.is_none() && !is_missing(column.cells.at(row as usize)) {
            bad_cells.add(|| table.fault(column, row as usize, fault, hint));
        }
        value
    };
    let values = rows.iter().map(value).collect();
    bad_cells.into_result().map(|()| values)
}

/// A period's year, if it has one, and its number: `12`, `Week 12`, `2024-W05`, `2024 Q1`, `202405`.
pub fn period_number(text: &str) -> Option<(Option<i32>, i32)> {
    let runs: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let whole = text.replace(',', ".").parse::<f64>().ok();
    match (whole, &runs[..]) {
        (Some(number @ 190_001.0..220_000.0), _) if (1.0..=53.0).contains(&(number % 100.0)) => {
            Some((Some(number as i32 / 100), number as i32 % 100))
        }
        (Some(number), _) => (number.fract() == 0.0 && number.abs() < 1e9).then_some((None, number as i32)),
        (None, [number]) if number.len() < 9 => Some((None, number.parse().ok()?)),
        (None, [year, number] | [number, year]) if year.len() == 4 && number.len() <= 2 => {
            Some((year.parse().ok(), number.parse().ok()?))
        }
        _ => None,
    }
}

fn numbers(
    table: &Table,
    column: &Column,
    years: Option<&Column>,
    rows: &[u32],
    unit: Option<Period>,
) -> Result<(Scale, Vec<Option<i32>>)> {
    let read = |column: &Column| {
        by_line(
            table,
            column,
            rows,
            &column.lookup(period_number),
            "is not the number of a period",
            "use whole numbers, or dates",
        )
    };
    let mut numbers = read(column)?;
    if let Some(years) = years {
        for (number, year) in numbers.iter_mut().zip(read(years)?) {
            *number = number.zip(year).map(|((own, number), (_, year))| (own.or(Some(year)), number));
        }
    }
    let mut tops: BTreeMap<i32, i32> = BTreeMap::new();
    for (year, number) in numbers.iter().flatten().filter_map(|(year, number)| year.zip(Some(*number))) {
        tops.entry(year).and_modify(|top| *top = number.max(*top)).or_insert(number);
    }
    let top = tops.values().copied().max().unwrap_or(0);
    let unit_in_year = unit.filter(|&unit| unit != Period::Year).unwrap_or(match top {
        0..=4 => Period::Quarter,
        5..=12 => Period::Month,
        _ => Period::Week,
    });
    // Numbers that run on through the years need no year beside them.
    if tops.is_empty() || f64::from(top) > unit_in_year.in_a_year() + 1.0 {
        let are_years = numbers.iter().flatten().all(|(_, number)| (1900..=2100).contains(number));
        let indices = numbers.iter().map(|number| number.map(|(_, number)| number)).collect();
        return Ok((Scale::Numbered(unit.or(are_years.then_some(Period::Year))), indices));
    }
    let (mut starts, mut start) = (BTreeMap::new(), 0);
    for year in tops.keys().next().copied().unwrap_or(0)..=tops.keys().next_back().copied().unwrap_or(0) {
        limits::PERIODS.check(starts.len())?;
        starts.insert(year, start);
        start += tops.get(&year).copied().unwrap_or(0).max(unit_in_year.in_a_year() as i32);
    }
    let indices =
        numbers.iter().map(|number| number.and_then(|(year, number)| Some(starts.get(&year?)? + number - 1))).collect();
    Ok((Scale::Yearly(unit_in_year, starts), indices))
}

/// One mistyped year would stretch the panel, and make every customer look long gone.
fn strays(
    table: &Table,
    column: &Column,
    rows: &[u32],
    indices: &mut [Option<i32>],
    reading: &mut PanelReading,
) -> Result<()> {
    let mut sorted: Vec<i64> = indices.iter().flatten().map(|&index| index.into()).collect();
    sorted.sort_unstable();
    let few = (sorted.len() / 100).max(1);
    if sorted.len() < 20 || reading.mapping.keep_stray_dates == Some(true) {
        return Ok(());
    }
    let (low, high) = (&sorted[..=few], &sorted[sorted.len() - 1 - few..]);
    let step = sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0).min().unwrap_or(1);
    let is_wide = |pair: &&[i64]| pair[1] - pair[0] > ((high[0] - low[few]) / 4).max(8 * step);
    let from = low.windows(2).rev().find(is_wide).map_or(i64::MIN, |pair| pair[1]);
    let to = high.windows(2).find(is_wide).map_or(i64::MAX, |pair| pair[0]);
    let lines: Vec<usize> = (0..indices.len())
        .filter(|&line| indices[line].is_some_and(|index| !(from..=to).contains(&index.into())))
        .collect();
    let Some(&first) = lines.first() else { return Ok(()) };
    let these = counted(lines.len(), "line");
    if reading.mapping.keep_stray_dates.is_none() {
        let choose = |wording: String, keep| reading.answer(wording, |m| m.keep_stray_dates = Some(keep));
        let answers = vec![choose(format!("Leave out {these}"), false), choose("The dates are right".into(), true)];
        let hint = "correct it, or say whether to keep such lines (mapping.keepStrayDates)";
        let problem: Problem =
            table.fault(column, rows[first] as usize, "lies far in time from nearly all the other lines", hint);
        reading.ask(problem, Default::default(), answers);
        return reading.settled();
    }
    lines.iter().for_each(|&line| indices[line] = None);
    reading.notes.push(format!("Left out {these} far in time from all the others."));
    Ok(())
}
