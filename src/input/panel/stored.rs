//! What a project holds of a purchase file: the lines within the filter, in the columns that are used, and serial
//! numbers in place of whatever could name a person.

use super::amounts::Amounts;
use super::currency::Currencies;
use super::customers::{Customers, serial};
use super::log::Log;
use super::status::{self, Status};
use super::traits::Answers;
use super::{PanelMapping, PanelRole as Role, marketing};
use crate::input::cell::scale;
use crate::input::file::{Cells, Column, Table};
use crate::input::reading::Reading;
use crate::problem::Result;

/// What stands for the values of a filter, which may be a salesperson's name.
const HIDDEN: &str = "(not saved)";

/// The table and its mapping give the same figures as the file does.
pub fn stored(table: &Table, mapping: &PanelMapping, keeps_ids: bool) -> Result<(Table, PanelMapping)> {
    let mut reading = Reading::new(table, mapping.clone());
    let log = Log::new(table, &mut reading)?;
    let customers = Customers::new(&log, &mut reading)?;
    let mut mapping = mapping.clone();
    // The rows that showed the order of day and month may be among those left behind.
    if log.rows.len() < table.rows() {
        let days = log.times.days.as_ref();
        mapping.date_order = mapping.date_order.or(days.and_then(|days| days.order));
        mapping.swap_day_and_month =
            mapping.swap_day_and_month.or(days.and_then(|days| days.is_swapped.then_some(true)));
    }
    let is_status = |name: &String| reading.mapping.role_of(name) == Some(Role::Status);
    mapping.statuses.retain(|name, _| is_status(name));
    let mut columns = Vec::new();
    for column in &table.columns {
        let role = mapping.role_of(&column.name).filter(|&role| role != Role::Unused);
        let filter =
            mapping.filter.keys().find(|name| table.column(name).is_ok_and(|own| own.name == column.name)).cloned();
        let copied = |codes: &[u32]| gathered(&log, |row| codes[row], |code| column.cells.text(code).into());
        let cells = match role {
            None if filter.is_none() => continue,
            None if keeps_ids => copied(&log.orders.carried(column)),
            None => gathered(&log, |_| 1, |_| HIDDEN.into()),
            Some(Role::Household) => {
                let name = |customer: u32| match customer {
                    0 => String::new(),
                    _ if keeps_ids => customers.ids[customer as usize - 1].clone(),
                    _ => serial(customer, customers.ids.len()),
                };
                gathered(&log, |row| customers.of_row[row], name)
            }
            Some(Role::Trait) => {
                let answers = Answers::new(&log, column, &customers);
                gathered(&log, |row| answers.of_row[row], |answer| answers.names[answer as usize].clone())
            }
            Some(Role::Email) => gathered(&log, |_| 0, |_| String::new()),
            Some(Role::Order) => gathered(
                &log,
                |row| log.orders.number(row),
                |number| if number == 0 { String::new() } else { number.to_string() },
            ),
            // A description is free text.
            Some(Role::Status) if status::lists_items(column) => {
                let is_charge = column.lookup(status::is_charge);
                copied(
                    &column
                        .cells
                        .codes
                        .iter()
                        .map(|&code| if is_charge[code as usize] { code } else { 0 })
                        .collect::<Vec<_>>(),
                )
            }
            Some(Role::Status) => statuses(&log, column, &customers, &mapping),
            Some(Role::Date | Role::Period | Role::Year | Role::Currency) => copied(&log.orders.carried(column)),
            Some(_) => match log.money.iter().find(|(_, own)| own.column.name == column.name && own.is_shared_out()) {
                Some((_, amounts)) => shared_out(&log, amounts, &mapping),
                None => copied(&column.cells.codes),
            },
        };
        let mut column = column.with_cells(cells);
        // An SPSS file's labels may be the customers' names.
        column.codebook.clear();
        if let Some(statuses) = mapping.statuses.get_mut(&column.name) {
            statuses.retain(|text, _| column.cells.texts().any(|own| own == text));
        }
        if let Some(name) = filter {
            let kept = column.cells.texts().zip(&column.counts).filter(|(_, rows)| **rows > 0);
            mapping.filter.insert(name, kept.map(|(text, _)| text.into()).collect());
        }
        columns.push(column);
    }
    let stored = Table {
        notes: reading.notes,
        cautions: reading.cautions,
        is_tidied: true,
        ..table.extract(&log.rows, columns)
    };
    Ok((stored, mapping))
}

pub fn stored_marketing(table: &Table) -> Table {
    let copy = |column: &Column| {
        column.with_cells(Cells::gathered(column.cells.codes.iter().copied(), |code| column.cells.text(code)))
    };
    table.extract(
        &(0..table.rows() as u32).collect::<Vec<_>>(),
        marketing::columns(table).into_iter().map(copy).collect(),
    )
}

fn gathered(log: &Log, code_of: impl Fn(usize) -> u32, text_of: impl Fn(u32) -> String) -> Cells {
    Cells::gathered(log.rows.iter().map(|&row| code_of(row as usize)), text_of)
}

/// A status that one or two customers have may be a note about them, so only its meaning is kept.
fn statuses(log: &Log, column: &Column, customers: &Customers, mapping: &PanelMapping) -> Cells {
    let (codes, meanings) = (status::codes(log, column), status::by_code(column, mapping));
    let mut holders: Vec<Vec<u32>> = vec![Vec::new(); meanings.len()];
    for row in log.rows.iter().map(|&row| row as usize) {
        let own = &mut holders[codes[row] as usize];
        if own.len() < 3 && !own.contains(&customers.of_row[row]) {
            own.push(customers.of_row[row]);
        }
    }
    let text = |code: u32| {
        let own = column.cells.text(code);
        let is_safe =
            holders[code as usize].len() == 3 || scale::yes_or_no(own).is_some() || !own.contains(char::is_alphabetic);
        match meanings[code as usize].unwrap_or_default() {
            _ if is_safe => own,
            Status::Sale => "",
            Status::Refund => "refund",
            Status::Undone => "cancelled",
            Status::Unpaid => "unpaid",
            Status::Bookkeeping | Status::Charge => own,
        }
        .into()
    };
    gathered(log, |row| codes[row], text)
}

fn shared_out(log: &Log, amounts: &Amounts, mapping: &PanelMapping) -> Cells {
    let currencies = Currencies::new(log, mapping);
    let column: &Column = amounts.column;
    let text = |row: u32| match amounts.at(row as usize) {
        amount if amount.is_nan() => String::new(),
        // With an exponent, the point is never taken for a mark between thousands.
        amount => format!("{amount:e} {}", currencies.as_ref().map_or("", |own| own.sign(row as usize, column))),
    };
    gathered(log, |row| row as u32, text)
}
