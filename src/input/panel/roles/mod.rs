//! Giving each column of a purchase file its role. A header makes a candidate, and the values decide.

pub mod amount;
pub mod headers;
mod identity;
mod missing;
mod parts;

pub use identity::holds_dates;
pub use parts::{holds_refunds, whole_of_rate};

use super::evidence::Evidence;
use super::orders::Orders;
use super::{PanelMapping, PanelReading, PanelRole as Role, status};
use crate::input::cell::{date, number};
use crate::input::file::{Column, Table};
use crate::input::reading::share_of_answers;
use crate::input::words::{is_any, key};
use crate::problem::{Problem, Result, quoted};
use headers::{best, says};

/// Fills in the roles that the mapping leaves open, and asks for those that cannot be told.
pub fn complete(table: &Table, reading: &mut PanelReading) -> Result<()> {
    let mapping = &mut reading.mapping;
    mapping.match_names(table)?;
    check_twins(mapping)?;
    if mapping.columns.is_empty() {
        *mapping = PanelMapping { columns: keys(table).columns, ..mapping.clone() };
        assign_counts(table, mapping);
        offer(mapping, Role::Household, identity::customer(&mapping.spare(table), time(table, mapping)));
    }
    let (Some(customer), Some(time)) = (mapping.column(table, Role::Household), time(table, mapping)) else {
        return missing::ask_who_and_when(table, reading);
    };
    offer(mapping, Role::Email, identity::email(&mapping.spare(table), customer));
    offer(mapping, Role::Order, identity::order(&mapping.spare(table), customer, time));

    let mut evidence = Evidence::new(&Orders::new(table, mapping, customer, time), 0..table.rows());
    if !mapping.has(Role::Spend) && !mapping.has(Role::UnitPrice) && mapping.spend_per_purchase.is_none() {
        amount::assign(table, mapping, &mut evidence);
    }
    evidence.priced = None;
    if let Some(price) = mapping.column(table, Role::UnitPrice) {
        evidence.set_price(price, amount::count(table, mapping));
    }
    let has_refunds = table.columns.iter().any(parts::holds_refunds);
    for column in mapping.spare(table) {
        // A refund's date does not say whether it was for the whole order.
        if status::tells_of_sales(column, &evidence) && !(has_refunds && status::dates_refunds(column)) {
            mapping.assign(&column.name, Role::Status);
        }
    }
    offer(mapping, Role::Currency, currency(table, mapping));
    missing::ask_how_much(table, reading)?;
    parts::assign(table, reading, &evidence);
    if amount::count(table, &reading.mapping).is_some_and(|count| !says(count, "net")) && !has_refunds {
        let returned = best(&headers::RETURNED_QUANTITY.among(&reading.mapping.spare(table)));
        offer(&mut reading.mapping, Role::Refund, returned);
    }
    let channel = best(&headers::CHANNEL.among(&reading.mapping.spare(table)));
    offer(&mut reading.mapping, Role::Trait, channel.filter(|column| column.answers().nth(1).is_some()));
    reading.settled()
}

/// The roles that the table would be given with no mapping, as far as they can be told.
pub fn detected(table: &Table) -> PanelMapping {
    let mut reading = PanelReading::new(table, PanelMapping::default());
    // A question that is left open takes back none of the roles found so far.
    let _ = complete(table, &mut reading);
    reading.mapping
}

/// The columns that say when and which brand, as a marketing file has them too.
pub fn keys(table: &Table) -> PanelMapping {
    let mut mapping = PanelMapping::default();
    let all = mapping.spare(table);
    offer(&mut mapping, Role::Date, identity::date(&all));
    let mut periods = headers::PERIOD.among(&mapping.spare(table));
    periods.retain(|own| share_of_answers(own.column, |text| text.contains(|c: char| c.is_ascii_digit())) > 0.5);
    let (period, year) = (best(&periods), best(&headers::YEAR.among(&all)));
    match mapping.column(table, Role::Date) {
        // Numbers that only restate the date, and may start again each year, are better left to it.
        Some(dates) => offer(&mut mapping, Role::Period, period.filter(|period| numbers_run_on(dates, period))),
        None => {
            offer(&mut mapping, Role::Period, period.or(year));
            offer(&mut mapping, Role::Year, period.and(year));
        }
    }
    let is_card = |text: &str| is_any(&key(text), "visa|mastercard|amex|americanexpress|discover|jcb|maestro");
    let mut brands = headers::BRAND.among(&all);
    brands.retain(|own| share_of_answers(own.column, is_card) < 0.5);
    offer(&mut mapping, Role::Brand, best(&brands));
    mapping
}

pub fn time<'a>(table: &'a Table, mapping: &PanelMapping) -> Option<&'a Column> {
    mapping.column(table, Role::Date).or(mapping.column(table, Role::Period))
}

pub fn is_plain(mapping: &PanelMapping) -> bool {
    let plain_names = "household|week|period|date|brand|quantity|spend|units|regularspend|feature|display";
    mapping.columns.iter().all(|column| is_any(&key(&column.column), plain_names))
}

/// Gives a role that no column has yet.
fn offer(mapping: &mut PanelMapping, role: Role, column: Option<&Column>) {
    if let Some(column) = column
        && !mapping.has(role)
    {
        mapping.assign(&column.name, role);
    }
}

fn assign_counts(table: &Table, mapping: &mut PanelMapping) {
    let roles = [
        (Role::Quantity, headers::QUANTITY),
        (Role::Units, headers::UNITS),
        (Role::RegularSpend, headers::REGULAR_SPEND),
        (Role::Feature, headers::FEATURE),
        (Role::Display, headers::DISPLAY),
    ];
    for (role, headers) in roles {
        let mut candidates = headers.among(&mapping.spare(table));
        // "Items" may list what was bought.
        candidates.retain(|own| role != Role::Units || crate::input::reading::is_numeric(own.column));
        offer(mapping, role, best(&candidates));
    }
}

/// The currency of the amount in use: a converted amount has its own, or none.
fn currency<'a>(table: &'a Table, mapping: &PanelMapping) -> Option<&'a Column> {
    let amount = mapping.column(table, Role::Spend).or(mapping.column(table, Role::UnitPrice))?;
    let spare = mapping.spare(table);
    let mut found: Vec<&Column> = headers::CURRENCY.among(&spare).iter().map(|own| own.column).collect();
    let holds_codes = |column: &&Column| {
        column.answers().nth(1).is_some() && column.answers().all(|(text, _)| number::is_currency_code(text))
    };
    found.extend(spare.iter().copied().filter(holds_codes));
    found.into_iter().find(|column| amount::is_converted(column) == amount::is_converted(amount))
}

fn check_twins(mapping: &PanelMapping) -> Result<()> {
    for (index, mapped) in mapping.columns.iter().enumerate() {
        let is_twin = |other: &&super::PanelColumn| other.role == mapped.role && !other.role.may_recur();
        if let Some(twin) = mapping.columns[..index].iter().find(is_twin) {
            let fault = format!("this column has the same role as {}", quoted(&twin.column));
            return Err(Problem::new(fault, "leave one of them out").in_column(&mapped.column).into());
        }
    }
    Ok(())
}

/// Whether the week numbers rise with the dates, all through the file.
fn numbers_run_on(dates: &Column, periods: &Column) -> bool {
    let rows = dates.cells.codes.len();
    let pairs: Vec<(date::Date, i64)> = (0..rows)
        .step_by(rows / 2_000 + 1)
        .filter_map(|row| date::parse_in_date_column(dates.cells.at(row)).zip(periods.cells.at(row).parse().ok()))
        .collect();
    let rises = |order| {
        let mut ordered: Vec<_> = pairs.iter().map(|(date, period)| (date.under(order), *period)).collect();
        ordered.sort_unstable();
        !ordered.is_empty() && ordered.windows(2).all(|pair| pair[0].1 <= pair[1].1)
    };
    says(periods, "week*|wk|period") && (rises(date::DateOrder::DayFirst) || rises(date::DateOrder::MonthFirst))
}
