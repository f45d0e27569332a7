//! When each line of a purchase file was: its day, the number of its period, or both.

use super::orders::Orders;
use super::roles::holds_dates;
use super::{PanelReading, PanelRole as Role};
use crate::input::cell::band::Period;
use crate::input::cell::date::{self, Date, DateOrder};
use crate::input::cell::is_missing;
use crate::input::file::{Column, Table};
use crate::input::limits;
use crate::input::reading::Excerpt;
use crate::input::words::key;
use crate::problem::{Refusal, Result, listed, refuse};
use chrono::{Datelike, NaiveDate};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

pub struct Times<'a> {
    /// The column that places a line.
    pub column: &'a Column,
    pub days: Option<Days<'a>>,
    pub numbers: Option<Numbers<'a>>,
}

pub struct Days<'a> {
    column: &'a Column,
    codes: Cow<'a, [u32]>,
    /// By code, counted from 1970.
    days: Vec<Option<i32>>,
    /// The order that the dates were read in, if it makes a difference.
    pub order: Option<DateOrder>,
    /// Whether day and month were swapped back.
    pub is_swapped: bool,
}

pub struct Numbers<'a> {
    columns: Vec<&'a Column>,
    /// By row, running on through the years.
    indices: Vec<Option<i32>>,
    pub unit: Option<Period>,
    /// Where the numbers start again each year: the index of each year's first.
    pub year_starts: BTreeMap<i32, i32>,
}

impl<'a> Times<'a> {
    pub fn new(table: &'a Table, orders: &Orders, reading: &mut PanelReading) -> Result<Self> {
        let mapping = reading.mapping.clone();
        let (mut dated, mut numbered) = (mapping.column(table, Role::Date), mapping.column(table, Role::Period));
        if numbered.is_some_and(holds_dates) {
            dated = numbered.take();
        }
        let named_unit = numbered.and_then(|column| {
            Period::named_in(&column.name.replace('_', " "))
                .or(key(&column.name).contains("week").then_some(Period::Week))
        });
        if dated.is_some() && mapping.period.is_some_and(|period| Some(period) != named_unit) {
            numbered = None;
        }
        let Some(column) = numbered.or(dated) else {
            return refuse("no column says when people bought", "give a column the role of date or period");
        };
        let mut days = dated.map(|column| Days::new(table, column, orders.carried(column), reading)).transpose()?;
        if let Some(days) = &mut days
            && mapping.swap_day_and_month.unwrap_or_else(|| days.are_half_converted())
        {
            days.is_swapped = true;
            days.days.iter_mut().flatten().for_each(|day| *day = swapped(*day));
        }
        let years = mapping.column(table, Role::Year);
        let numbers =
            numbered.map(|column| Numbers::new(column, years, orders, mapping.period.or(named_unit))).transpose()?;
        Ok(Self { column, days, numbers })
    }

    /// The number of a row's period, or else its day.
    #[inline]
    pub fn at(&self, row: usize) -> Option<i32> {
        match &self.numbers {
            Some(numbers) => numbers.indices[row],
            None => self.days.as_ref()?.at(row),
        }
    }

    /// A cell with no time must be blank, or say that it is missing.
    pub fn check(&self, table: &Table, rows: &[u32]) -> Result<()> {
        self.days.as_ref().map_or(Ok(()), |days| days.check(table, rows))?;
        let mut bad_cells = Refusal::default();
        for row in rows.iter().map(|&row| row as usize).filter(|&row| self.at(row).is_none()) {
            for column in self.numbers.iter().flat_map(|numbers| &numbers.columns) {
                if !is_missing(column.cells.at(row)) && period_number(column.cells.at(row)).is_none() {
                    bad_cells.add(|| {
                        table.fault(column, row, "is not the number of a period", "use whole numbers, or dates")
                    });
                }
            }
        }
        bad_cells.into_result()
    }
}

impl<'a> Days<'a> {
    pub fn new(table: &Table, column: &'a Column, codes: Cow<'a, [u32]>, reading: &mut PanelReading) -> Result<Self> {
        let dates = column.lookup(date::parse_in_date_column);
        check_years(table, column)?;
        let is_doubtful = |date: &Date| date.day_first != date.month_first || date.day_first != date.year_first;
        let mut order = None;
        if dates.iter().flatten().any(is_doubtful) {
            order = Some(reading.mapping.date_order.map_or_else(|| date_order(table, column, &dates, reading), Ok)?);
        }
        let day =
            |date: &Option<Date>| Some(date.as_ref()?.under(order.unwrap_or(DateOrder::DayFirst))?.to_epoch_days());
        Ok(Self { column, codes, days: dates.iter().map(day).collect(), order, is_swapped: false })
    }

    /// A spreadsheet that expects the other order makes dates of those that it can misread, and leaves the rest as text.
    fn are_half_converted(&self) -> bool {
        let (mut converted, mut left) = (0, 0);
        for (text, day) in self.column.cells.texts().zip(&self.days) {
            let Some(date) = day.and_then(NaiveDate::from_epoch_days) else { continue };
            let is_converted = text.bytes().take(4).all(|byte| byte.is_ascii_digit());
            if is_converted != (date.day() <= 12) {
                return false;
            }
            *(if is_converted { &mut converted } else { &mut left }) += 1;
        }
        converted >= 10 && left >= 10
    }

    #[inline]
    pub fn at(&self, row: usize) -> Option<i32> {
        self.days[self.codes[row] as usize]
    }

    pub fn check(&self, table: &Table, rows: &[u32]) -> Result<()> {
        // Databases write these where there is no date.
        let is_none = |text: &str| {
            is_missing(text) || text == "0" || ["0000-", "0001-", "9999-"].iter().any(|year| text.starts_with(year))
        };
        let mut bad_cells = Refusal::default();
        for row in rows.iter().map(|&row| row as usize) {
            if self.at(row).is_none() && !is_none(self.column.cells.at(row)) {
                let fault = "is not a date, or not in the order of the others";
                bad_cells.add(|| table.fault(self.column, row, fault, "write it like 2024-03-14"));
            }
        }
        bad_cells.into_result()
    }
}

/// The day with its month and its day of the month in each other's place, where that is a date too.
pub fn swapped(day: i32) -> i32 {
    let date =
        NaiveDate::from_epoch_days(day).and_then(|date| NaiveDate::from_ymd_opt(date.year(), date.day(), date.month()));
    date.map_or(day, |date| date.to_epoch_days())
}

/// The order under which the most cells are dates, and in which the year changes less often than the day.
fn date_order(table: &Table, column: &Column, dates: &[Option<Date>], reading: &mut PanelReading) -> Result<DateOrder> {
    let under = |order| dates.iter().flatten().filter_map(move |date| date.under(order));
    let mut orders = vec![DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst];
    let most = orders.iter().map(|&order| under(order).count()).max().unwrap_or(0);
    orders.retain(|&order| under(order).count() == most);
    let distinct =
        |order, part: fn(&NaiveDate) -> i32| under(order).map(|date| part(&date)).collect::<BTreeSet<i32>>().len();
    let is_plausible = |&order: &DateOrder| {
        let (years, days) = (distinct(order, NaiveDate::year), distinct(order, |date| date.day() as i32));
        years <= days || under(order).all(|date| date.day() == 1)
    };
    if orders.iter().any(is_plausible) {
        orders.retain(is_plausible);
    }
    // Text that names its month reads the same day first and month first.
    orders.dedup_by(|a, b| under(*a).eq(under(*b)));
    let differs = |date: &Date| orders.iter().any(|&order| date.under(order) != date.under(orders[0]));
    let Some((date, code)) = dates.iter().zip(0..).find_map(|(date, code)| Some((date.filter(differs)?, code))) else {
        return Ok(orders[0]);
    };
    let readings = orders.iter().filter_map(|&order| Some((date.under(order)?.format("%-d %B %Y").to_string(), order)));
    let answers = readings
        .clone()
        .map(|(date, order)| reading.answer(format!("It is {date}"), |m| m.date_order = Some(order)))
        .collect();
    let could_be = listed(readings.map(|(date, _)| date)).replace(" and ", " or ");
    let hint = "say which comes first: the day, the month or the year (mapping.dateOrder)";
    let problem = table.fault_of(column, column.cells.text(code), &format!("could be {could_be}"), hint);
    let rows = column.answers().filter_map(|(text, _)| column.rows_with(text).next());
    reading.ask(problem, Excerpt::of(table, &[column], rows), answers);
    reading.settled().map(|()| orders[0])
}

/// `Jan-17` is a month, unless the numbers run through the days of one.
fn check_years(table: &Table, column: &Column) -> Result<()> {
    let years: BTreeSet<i32> =
        column.answers().take(400).filter_map(|(text, _)| Some(date::month_and_year(text)?.year())).collect();
    if years.len() < 25 || years.iter().any(|year| !(2001..=2031).contains(year)) {
        return Ok(());
    }
    let text = column.answers().next().map_or("", |(text, _)| text);
    Err(table
        .fault_of(column, text, "has a day and a month but no year", "export the dates in full, like 2024-03-14")
        .into())
}

/// A period's year, if it has one, and its number: `12`, `Week 12`, `2024-W05`, `2024 Q1`, `202405`.
pub fn period_number(text: &str) -> Option<(Option<i32>, i32)> {
    let runs: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let whole = text.replace(',', ".").parse::<f64>().ok();
    match (whole, &runs[..]) {
        _ if crate::input::cell::is_error(text) => None,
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

impl<'a> Numbers<'a> {
    fn new(column: &'a Column, years: Option<&'a Column>, orders: &Orders, unit: Option<Period>) -> Result<Self> {
        let read = |column: &'a Column| (column.lookup(period_number), orders.carried(column));
        let ((by_code, codes), by_year) = (read(column), years.map(read));
        let number_of = |row: usize| {
            let (own_year, number) = by_code[codes[row] as usize]?;
            let Some((years, codes)) = &by_year else { return Some((own_year, number)) };
            Some((own_year.or(Some(years[codes[row] as usize]?.1)), number))
        };
        let numbers = || (0..codes.len()).map(number_of);
        let mut tops: BTreeMap<i32, i32> = BTreeMap::new();
        for (year, number) in numbers().flatten().filter_map(|(year, number)| year.zip(Some(number))) {
            tops.entry(year).and_modify(|top| *top = number.max(*top)).or_insert(number);
        }
        let top = tops.values().copied().max().unwrap_or(0);
        let unit_in_year = unit.filter(|&unit| unit != Period::Year).unwrap_or(match top {
            0..=4 => Period::Quarter,
            5..=12 => Period::Month,
            _ => Period::Week,
        });
        let (columns, mut year_starts) = ([column].into_iter().chain(years).collect(), BTreeMap::new());
        // Numbers that run on through the years need no year beside them.
        if tops.is_empty() || f64::from(top) > unit_in_year.in_a_year() + 1.0 {
            let are_years = numbers().flatten().all(|(_, number)| (1900..=2100).contains(&number));
            let indices = numbers().map(|number| Some(number?.1)).collect();
            return Ok(Self { columns, indices, unit: unit.or(are_years.then_some(Period::Year)), year_starts });
        }
        let mut start = 0;
        for year in tops.keys().next().copied().unwrap_or(0)..=tops.keys().next_back().copied().unwrap_or(0) {
            limits::PERIODS.check(year_starts.len())?;
            year_starts.insert(year, start);
            start += tops.get(&year).copied().unwrap_or(0).max(unit_in_year.in_a_year() as i32);
        }
        let indices = numbers()
            .map(|number| number.and_then(|(year, number)| Some(year_starts.get(&year?)? + number - 1)))
            .collect();
        Ok(Self { columns, indices, unit: Some(unit_in_year), year_starts })
    }
}
