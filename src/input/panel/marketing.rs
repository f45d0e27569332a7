//! The second file of a panel: feature, display, regular price and other marketing, a row per brand and period.

use super::calendar::{self, period_number};
use super::lines::{Amounts, brand_key};
use super::{DISPLAY, FEATURE, Panel, PanelReading, PanelRole as Role, REGULAR_PRICE, detect};
use crate::input::file::{Column, Table};
use crate::input::reading::is_numeric;
use crate::input::words::{counted, mentions, plain};
use crate::problem::{Refusal, Result, quoted_list, refuse};
use chrono::NaiveDate;
use std::collections::BTreeMap;

const KEYS: [Role; 4] = [Role::Period, Role::Date, Role::Year, Role::Brand];
const LAYOUT: &str = "it needs a week or date, a brand, and columns such as feature, display and regular_price";

pub fn add(table: &Table, panel: &mut Panel, reading: &mut PanelReading) -> Result<()> {
    let found = detect::columns(table);
    let with_role =
        |role| found.iter().find(|found| found.role == role).and_then(|found| table.column(&found.column).ok());
    let (Some(time), brand) = (with_role(Role::Period).or(with_role(Role::Date)), with_role(Role::Brand)) else {
        return refuse("the marketing file has no week or date", LAYOUT);
    };
    if brand.is_none() && panel.brands.len() > 1 {
        return refuse("the marketing file has no brand", LAYOUT);
    }
    let periods = periods(table, time, with_role(Role::Year), panel, reading)?;
    let mut brand_of: BTreeMap<String, usize> =
        panel.brands.iter().enumerate().map(|(index, brand)| (brand_key(&brand.name), index)).collect();
    for answer in &reading.brand_answers {
        let index = answer.brand.as_deref().and_then(|name| brand_of.get(&brand_key(name)).copied());
        brand_of.extend(index.map(|index| (brand_key(&answer.text), index)));
    }
    let place = |row: usize| {
        Some((
            brand.map_or(Some(0), |brand| brand_of.get(&brand_key(brand.cells.at(row))).copied())?,
            periods[row]? as u32,
        ))
    };
    let places: Vec<(usize, (usize, u32))> = (0..table.rows()).filter_map(|row| Some((row, place(row)?))).collect();

    let keys = KEYS.map(with_role);
    let (mut names, mut bad_cells) = (Vec::new(), Refusal::default());
    for column in table.columns.iter().filter(|column| keys.iter().flatten().all(|key| key.name != column.name)) {
        let Some(name) = series_name(column) else { continue };
        let amounts = Amounts::new(table, column, places.iter().map(|(row, _)| *row), reading, &mut bad_cells)?;
        // Several rows for one brand and period, one for each shop perhaps, are averaged.
        let mut sums: BTreeMap<(usize, u32), (f64, f64)> = BTreeMap::new();
        for (value, place) in
            places.iter().map(|&(row, place)| (amounts.at(row), place)).filter(|(value, _)| !value.is_nan())
        {
            let (sum, count) = sums.entry(place).or_default();
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
        panel.brands.iter_mut().for_each(|brand| drop(brand.marketing.remove(name)));
        for ((brand, period), (sum, count)) in sums {
            panel.brands[brand].marketing.entry(name.into()).or_default().push((period, sum / count));
        }
        names.push(name);
    }
    bad_cells.into_result()?;
    if names.is_empty() || places.is_empty() {
        return refuse("nothing in the marketing file matches the purchases' brands and periods", LAYOUT);
    }
    let unmatched = match table.rows() - places.len() {
        0 => String::new(),
        rows => format!(" {} matched no brand or period.", counted(rows, "row")),
    };
    reading.notes.push(format!("Took {} from {}.{unmatched}", quoted_list(names), table.file));
    Ok(())
}

/// The columns of a marketing file that are read.
pub fn columns(table: &Table) -> Vec<&Column> {
    let keys = detect::columns(table);
    let is_key = |column: &Column| keys.iter().any(|key| key.column == column.name && KEYS.contains(&key.role));
    table.columns.iter().filter(|column| is_key(column) || series_name(column).is_some()).collect()
}

fn series_name(column: &Column) -> Option<&str> {
    let words = plain(&column.name);
    match () {
        () if mentions(&words, "feature*|feat") => Some(FEATURE),
        () if mentions(&words, "display|disp") => Some(DISPLAY),
        () if mentions(&words, "regular*|list price|base price|shelf price") => Some(REGULAR_PRICE),
        () => (is_numeric(column) && !mentions(&words, "id|store")).then_some(&column.name),
    }
}

fn periods(
    table: &Table,
    time: &Column,
    years: Option<&Column>,
    panel: &Panel,
    reading: &mut PanelReading,
) -> Result<Vec<Option<usize>>> {
    if detect::holds_dates(time) {
        let days = calendar::read_days(table, time, &(0..table.rows() as u32).collect::<Vec<_>>(), reading)?;
        return Ok(days.into_iter().map(|day| panel.calendar.period_of(NaiveDate::from_epoch_days(day?)?)).collect());
    }
    let numbered: BTreeMap<_, usize> = panel
        .calendar
        .labels
        .iter()
        .zip(0..)
        .filter_map(|(label, period)| Some((period_number(label)?, period)))
        .collect();
    let period = |row: usize| {
        let (year, number) = period_number(time.cells.at(row))?;
        let year = year.or_else(|| years?.cells.at(row).parse().ok());
        numbered.get(&(year, number)).or(numbered.get(&(None, number))).copied()
    };
    Ok((0..table.rows()).map(period).collect())
}
