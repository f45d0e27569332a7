//! A file of earlier sales, month by month, into the season that they show.

use super::amounts::Amounts;
use super::calendar::month_of;
use super::roles::headers::{self, best};
use super::{PanelMapping, PanelReading};
use crate::input::cell::date::{self, DateOrder};
use crate::input::file::{Column, Table};
use crate::input::reading::{is_numeric, share_of_answers};
use crate::input::words::{MONTHS, mentions, plain};
use crate::problem::{Refusal, Result, listed, quoted_list, refuse};
use std::collections::{BTreeMap, BTreeSet};

const LAYOUT: &str = "it needs a column of months, such as 2025-01 or January, and a column of sales";
/// Growth is measured only from this many months that can be set beside the year before.
const FEWEST_PAIRS: usize = 6;

/// A month, counted from the year 0, and a day that tells its rows apart.
type Time = (i32, i32);

/// Each month's sales from January, with any growth taken out and a mean of 1.
pub fn read(table: &Table) -> Result<[f64; 12]> {
    monthly_sales(table).and_then(|sales| season(&sales)).map_err(|refusal| refusal.in_file(&table.file))
}

/// Where a month has several dates, its sales are their mean: some months have five Mondays.
fn monthly_sales(table: &Table) -> Result<BTreeMap<i32, f64>> {
    let mut columns = PanelMapping::default().spare(table);
    let years = best(&headers::YEAR.among(&columns));
    columns.retain(|column| years.is_none_or(|years| years.name != column.name));
    let Some((place, times)) = columns.iter().enumerate().find_map(|(place, own)| Some((place, times(own, years)?)))
    else {
        return refuse("no column holds months", LAYOUT);
    };
    columns.remove(place);
    columns.retain(|column| is_numeric(column));
    let column = match (best(&headers::SPEND.among(&columns)), &columns[..]) {
        (Some(column), _) | (None, &[column]) => column,
        (None, []) => return refuse("no column holds sales", LAYOUT),
        (None, _) => {
            let names = quoted_list(columns.iter().map(|column| &column.name));
            return refuse(format!("the sales could be in any of {names}"), "call one column \"Sales\"");
        }
    };
    let amounts = Amounts::new(table, column, &mut PanelReading::new(table, PanelMapping::default()))?;
    let rows: Vec<u32> = (0..table.rows() as u32).filter(|&row| times[row as usize].is_some()).collect();
    let mut bad_cells = Refusal::default();
    amounts.check(table, &rows, &mut bad_cells);
    bad_cells.into_result()?;
    let mut months: BTreeMap<i32, (f64, BTreeSet<i32>)> = BTreeMap::new();
    for (row, time) in times.into_iter().enumerate() {
        if let Some((month, day)) = time.filter(|_| !amounts.at(row).is_nan()) {
            let (sum, days) = months.entry(month).or_default();
            *sum += amounts.at(row);
            days.insert(day);
        }
    }
    Ok(months.into_iter().map(|(month, (sum, days))| (month, sum.max(0.0) / days.len() as f64)).collect())
}

/// Each row's, if the column holds months.
fn times(column: &Column, years: Option<&Column>) -> Option<Vec<Option<Time>>> {
    let by_row = |by_code: Vec<Option<Time>>| column.cells.codes.iter().map(move |&code| by_code[code as usize]);
    let month = |text: &str| match text.parse::<u32>() {
        Ok(number) => (1..=12).contains(&number).then_some(number),
        Err(_) if text.contains(|c: char| c.is_ascii_digit()) => None,
        Err(_) => date::month(text),
    };
    if share_of_answers(column, |text| month(text).is_some()) > 0.8 {
        let (mut times, mut before) = (Vec::new(), 0);
        for (row, time) in by_row(column.lookup(|text| Some((month(text)? as i32 - 1, 0)))).enumerate() {
            let year = years.and_then(|years| years.cells.at(row).parse::<u16>().ok()).map(i32::from);
            // Without a year, a month is the next one of that name.
            let next = |month: i32| year.map_or(before + (month - before).rem_euclid(12), |year| 12 * year + month);
            times.push(time.map(|(month, day)| (next(month), day)));
            before = times[row].map_or(before, |time| time.0);
        }
        return Some(times);
    }
    let is_named = mentions(&plain(&column.wording), "date|month|week|day|period|monat|mois|mes");
    let day = |text: &str, order: DateOrder| {
        let written = if is_named { date::parse_in_date_column(text) } else { date::parse(text) };
        Some(written.and_then(|date| date.under(order)).or_else(|| date::month_and_year(text))?.to_epoch_days())
    };
    // Under the wrong order, the firsts of the months all fall in January.
    let readings = [DateOrder::MonthFirst, DateOrder::DayFirst].map(|order| {
        let times = column.lookup(|text| day(text, order).map(|day| (month_of(day), day)));
        let months: BTreeSet<i32> = times.iter().flatten().map(|time| time.0).collect();
        ((times.iter().flatten().count(), months.len()), times)
    });
    let ((dates, _), times) = readings.into_iter().max_by_key(|(fit, _)| *fit)?;
    (2 * dates > column.answers().count()).then(|| by_row(times).collect())
}

fn season(sales: &BTreeMap<i32, f64>) -> Result<[f64; 12]> {
    let pairs: Vec<[f64; 2]> =
        sales.iter().filter_map(|(month, &now)| Some([*sales.get(&(month - 12))?, now])).collect();
    let [then, now] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>());
    let growth = if pairs.len() >= FEWEST_PAIRS && then > 0.0 && now > 0.0 { now / then } else { 1.0 };
    let (first, mut sums, mut years) = (sales.keys().next().copied().unwrap_or(0), [0.0; 12], [0.0; 12]);
    for (&month, amount) in sales {
        sums[month as usize % 12] += amount / growth.powf(f64::from(month - first) / 12.0);
        years[month as usize % 12] += 1.0;
    }
    let missing = listed((0..12).filter(|&month| years[month] == 0.0).map(|month| MONTHS[month].into()));
    if !missing.is_empty() {
        return refuse(
            format!("there are no sales for {missing}"),
            "a season needs all twelve months, so give 0 for any in which you close",
        );
    }
    let means: [f64; 12] = std::array::from_fn(|month| sums[month] / years[month]);
    let mean = means.iter().sum::<f64>() / 12.0;
    if !mean.is_normal() {
        return refuse("the sales add up to nothing", LAYOUT);
    }
    Ok(means.map(|own| own / mean))
}
