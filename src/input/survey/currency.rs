//! Spend in several currencies, which cannot be averaged.

use super::{SurveyReading, SurveyRole as Role};
use crate::input::cell::{is_missing, number};
use crate::input::file::{Column, Table};
use crate::input::reading::Excerpt;
use crate::input::words::{mentions, plain};
use crate::problem::{Problem, Result, listed};
use std::collections::BTreeMap;

pub fn ask(table: &Table, reading: &mut SurveyReading) -> Result<()> {
    let Some(mapped) = reading.mapping.with_role(Role::Spend).find(|mapped| !mapped.confirmed).cloned() else {
        return Ok(());
    };
    let spend = table.column(&mapped.column)?;
    let is_converted = spend.wording.contains(number::is_currency_sign)
        || plain(&spend.wording).split(' ').any(number::is_currency_code);
    let named = table
        .columns
        .iter()
        .find(|column| !is_converted && column.name != spend.name && mentions(&plain(&column.wording), "currency"));
    let mut found = currencies(spend, sign);
    let mut columns = vec![spend];
    if let Some(named) = named.filter(|_| found.is_empty()) {
        found = currencies(named, |text| Some(number::currency_code(text)));
        columns.push(named);
    }
    if found.len() < 2 {
        return Ok(());
    }
    let names = listed(found.keys().take(6).cloned());
    let problem = Problem::new(
        format!("the spend is in several currencies, which cannot be added: {names}"),
        "convert it to one in the file, or say that it is in one already (mapping.columns[].confirmed)",
    );
    let answers = vec![
        reading.answer("It is all in one currency", |mapping| {
            mapping.assign(super::SurveyColumn { confirmed: true, ..mapped.clone() })
        }),
        reading.answer("Leave this column out, and assume one figure", |mapping| {
            mapping.columns.retain(|mapped| mapped.role != Role::Spend)
        }),
    ];
    reading.ask(problem.in_column(&spend.name), Excerpt::of(table, &columns, found.into_values()), answers);
    Ok(())
}

/// Each currency in a column, and a row that has it.
fn currencies(column: &Column, name_of: impl Fn(&str) -> Option<String>) -> BTreeMap<String, usize> {
    let names = column.lookup(|text| name_of(text).filter(|_| !is_missing(text)));
    let mut found = BTreeMap::new();
    for (row, &code) in column.cells.codes.iter().enumerate() {
        if let Some(name) = &names[code as usize] {
            found.entry(if name == "USD" { "$".into() } else { name.clone() }).or_insert(row);
        }
    }
    found
}

/// Of an amount, or of a band.
fn sign(text: &str) -> Option<String> {
    match number::parse(text) {
        Some(_) => number::currency(text),
        None => text.matches(number::is_currency_sign).next().map(number::currency_code),
    }
}
