//! What the amounts are in: several currencies, which are never added without rates, or cents.

use super::log::Log;
use super::{PanelMapping, PanelReading, PanelRole as Role};
use crate::input::cell::{is_missing, number};
use crate::input::file::Column;
use crate::input::reading::{Excerpt, share_of_answers};
use crate::input::words::{counted, is_any, key};
use crate::problem::{Problem, Result, listed, quoted, refuse};
use std::borrow::Cow;

/// Each row's currency: from its own column, or else from the sign on its amount.
pub struct Currencies<'a> {
    column: &'a Column,
    codes: Cow<'a, [u32]>,
    names: Vec<String>,
    /// By code, a place in `names`.
    places: Vec<Option<usize>>,
}

impl<'a> Currencies<'a> {
    pub fn new(log: &Log<'a>, mapping: &PanelMapping) -> Option<Self> {
        let named = mapping.column(log.table, Role::Currency);
        let column = named.or(log.money.first().map(|(_, amounts)| amounts.column))?;
        let mut names: Vec<String> = Vec::new();
        let places = column.lookup(|text| {
            let name = match named {
                Some(_) => Some(number::currency_code(text)).filter(|_| !is_missing(text)),
                None => number::parse(text).and_then(|_| number::currency(text)),
            }?;
            if !names.contains(&name) && names.len() < 200 {
                names.push(name.clone());
            }
            names.iter().position(|other| *other == name)
        });
        (!names.is_empty()).then(|| Self { column, codes: log.orders.carried(column), names, places })
    }

    /// What to write beside a row's amount so that it keeps its currency, where no column names that.
    pub fn sign(&self, row: usize, amounts: &Column) -> &str {
        self.place(row).filter(|_| self.column.name == amounts.name).map_or("", |place| &self.names[place])
    }

    /// Puts `spends`, which are by row, into one currency, and returns it.
    pub fn convert(&self, log: &Log, spends: &mut [f64], reading: &mut PanelReading) -> Result<Option<String>> {
        let mut lines = vec![0; self.names.len()];
        for place in log.rows.iter().filter_map(|&row| self.place(row as usize)) {
            lines[place] += 1;
        }
        let mut used: Vec<usize> = (0..lines.len()).filter(|&place| lines[place] > 0).collect();
        used.sort_by_cached_key(|&place| (std::cmp::Reverse(lines[place]), &self.names[place]));
        let Some(&commonest) = used.first() else { return Ok(None) };
        let given = std::mem::take(&mut reading.mapping.rates);
        reading.mapping.rates = given.into_iter().map(|(name, rate)| (number::currency_code(&name), rate)).collect();
        if let Some((name, rate)) = reading.mapping.rates.iter().find(|(_, rate)| !(1e-9..=1e9).contains(*rate)) {
            return refuse(format!("the rate of {} cannot be {rate}", quoted(name)), "it must be above 0");
        }
        let rates = reading.mapping.rates.clone();
        if used.len() == 1 && !rates.contains_key(&self.names[commonest]) {
            return Ok(Some(self.names[commonest].clone()));
        }
        reading.currencies = used.iter().map(|&place| self.names[place].clone()).collect();
        // The commonest needs no rate, unless the results are to be in another.
        let rate = |place: usize| rates.get(&self.names[place]).copied().or((place == commonest).then_some(1.0));
        if used.iter().any(|&place| rate(place).is_none()) {
            let each = used.iter().map(|&place| format!("{} ({})", self.names[place], counted(lines[place], "line")));
            let fault = format!("the amounts are in several currencies, which cannot be added: {}", listed(each));
            let hint = format!(
                "give what one unit of each is worth in {}, or use a column of converted amounts (mapping.rates)",
                self.names[commonest]
            );
            let rows = used.iter().filter_map(|&place| {
                log.rows.iter().map(|&row| row as usize).find(|&row| self.place(row) == Some(place))
            });
            let mut columns = log.main_columns(&reading.mapping);
            columns.extend(reading.mapping.column(log.table, Role::Currency));
            reading.ask(
                Problem::new(fault, hint).in_column(&self.column.name),
                Excerpt::of(log.table, &columns, rows),
                Vec::new(),
            );
            reading.settled()?;
        }
        let by_place: Vec<f64> = (0..self.names.len()).map(|place| rate(place).unwrap_or(1.0)).collect();
        for &row in &log.rows {
            spends[row as usize] *= by_place[self.place(row as usize).unwrap_or(commonest)];
        }
        let converted = used.iter().filter(|&&place| by_place[place] != 1.0);
        let each = listed(converted.map(|&place| format!("{} at {}", self.names[place], by_place[place])));
        if !each.is_empty() {
            reading.cautions.push(format!("Converted {each}, at one rate for the whole time."));
        }
        Ok(used.iter().find(|&&place| by_place[place] == 1.0).map(|&place| self.names[place].clone()))
    }

    fn place(&self, row: usize) -> Option<usize> {
        self.places[self.codes[row] as usize]
    }
}

/// A payment service's API gives whole cents, under the same header as its dashboard gives dollars.
pub fn check_cents(log: &Log, reading: &mut PanelReading) -> Result<()> {
    let Some((_, amounts)) = log.money.first() else { return Ok(()) };
    let is_unix_time = |text: &str| text.len() >= 10 && text.parse::<u64>().is_ok();
    let is_from_api = share_of_answers(log.customer, |text| text.starts_with("cus_")) > 0.8
        || log.times.numbers.is_none() && share_of_answers(log.times.column, is_unix_time) > 0.8;
    let named = reading.mapping.column(log.table, Role::Currency);
    let has_no_cents = |text: &str| is_any(&key(text), "jpy|krw|vnd|clp");
    if reading.mapping.is_in_cents.is_some()
        || amounts.money_unit < 1.0
        || !is_from_api
        || named.is_some_and(|column| share_of_answers(column, has_no_cents) > 0.5)
        || amounts.column.answers().any(|(text, _)| !is_missing(text) && text.parse::<i64>().is_err())
        || share_of_answers(amounts.column, |text| text.parse().is_ok_and(|amount: i64| amount >= 300)) < 0.8
    {
        return Ok(());
    }
    let fault = "every amount is a large whole number, and a payment service's data is often in cents";
    let problem = Problem::new(fault, "say whether these are (mapping.isInCents)").in_column(&amounts.column.name);
    let answers = vec![
        reading.answer("They are in cents: divide by 100", |m| m.is_in_cents = Some(true)),
        reading.answer("They are right as they are", |m| m.is_in_cents = Some(false)),
    ];
    reading.ask(problem, log.excerpt(&reading.mapping, 0..log.table.rows()), answers);
    reading.settled()
}
