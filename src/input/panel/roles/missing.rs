//! Asking for a column that is needed and has not been found.

use super::identity::{holds_dates, looks_like_staff};
use super::{amount, time};
use crate::input::file::{Column, Table};
use crate::input::panel::{PanelReading, PanelRole as Role};
use crate::input::reading::{Excerpt, is_numeric, share_of_answers};
use crate::problem::{Problem, Result, quoted, quoted_list, refuse};

/// A column, a role that it could have, and how to say so.
type Offer<'a> = (&'a Column, Role, &'static str);

const MOST_OFFERS: usize = 6;

pub fn ask_who_and_when(table: &Table, reading: &mut PanelReading) -> Result<()> {
    let mapping = reading.mapping.clone();
    let (spare, time) = (mapping.spare(table), time(table, &mapping));
    if !mapping.has(Role::Household) {
        let is_series = time.is_some_and(|time| table.rows() > 9 && time.answers().count() == table.rows());
        let could_be_ids = |column: &&Column| {
            !is_numeric(column)
                || column.answers().any(|(text, rows)| rows > 1 && text.parse::<u64>().is_ok_and(|id| id > 1))
        };
        if is_series && !spare.iter().any(could_be_ids) {
            let fault = "this file has one row for each period and names no customer, so it looks like sales totals";
            return refuse(fault, "use a file with a row for each purchase, which says who made it");
        }
        let mut likely = spare.clone();
        likely.retain(|column| (10..table.rows()).contains(&column.answers().count()) && !holds_dates(column));
        likely.retain(|column| amount::candidates(&[column]).is_empty());
        likely.sort_by_cached_key(|column| std::cmp::Reverse(column.answers().count()));
        let staff = likely.iter().find(|column| {
            super::headers::PERHAPS_CUSTOMER.fits(column) && time.is_some_and(|time| looks_like_staff(column, time))
        });
        let doubt = staff.map_or(String::new(), |column| {
            format!(
                ": {} has only {} values, each on many days, like a cashier's",
                quoted(&column.name),
                column.answers().count()
            )
        });
        let offers = likely.iter().map(|&column| (column, Role::Household, "names the customer")).collect();
        ask(table, reading, &format!("who bought{doubt}"), "call it \"household\"", offers);
    }
    if time.is_none() {
        let mut offers: Vec<Offer> = spare
            .iter()
            .filter(|column| holds_dates(column))
            .map(|&column| (column, Role::Date, "is the date"))
            .collect();
        if offers.is_empty() {
            let numeric = spare.iter().filter(|column| is_numeric(column));
            offers = numeric.map(|&column| (column, Role::Period, "is the period's number")).collect();
        }
        ask(table, reading, "when they bought", "call it \"date\" or \"week\"", offers);
    }
    reading.settled()
}

pub fn ask_how_much(table: &Table, reading: &mut PanelReading) -> Result<()> {
    let mapping = reading.mapping.clone();
    let (spare, count) = (mapping.spare(table), amount::count(table, &mapping));
    if mapping.has(Role::Spend) || mapping.spend_per_purchase.is_some() {
        return Ok(());
    }
    if let Some(price) = mapping.column(table, Role::UnitPrice) {
        if count.is_none() {
            ask_about_quantity(table, reading, price);
        }
        return reading.settled();
    }
    let (price, amounts) = (amount::price(&spare), amount::candidates(&spare));
    let mut likely: Vec<&Column> = price.into_iter().chain(amounts.iter().map(|own| own.column)).collect();
    let is_flat = |column: &Column| count.is_some_and(|count| amount::is_for_one_unit(column, count) == Some(true));
    let what = match (price, amounts.first()) {
        (Some(price), Some(own)) => {
            format!("what they paid: {} does not match quantity × {}", quoted(&own.column.name), quoted(&price.name))
        }
        (Some(price), None) => format!("what they paid: {} grows with the quantity", quoted(&price.name)),
        (None, Some(own)) if is_flat(own.column) => {
            format!("what they paid: {} is the same whatever the quantity", quoted(&own.column.name))
        }
        _ => "what they paid for each purchase".into(),
    };
    if likely.is_empty() {
        likely = spare.iter().copied().filter(|column| is_numeric(column)).collect();
    }
    let mut offers: Vec<Offer> = Vec::new();
    for column in likely {
        offers.push((column, Role::Spend, "is what they paid"));
        if count.is_some() && (is_flat(column) || amounts.iter().all(|own| own.column.name != column.name)) {
            offers.push((column, Role::UnitPrice, "is the price of one unit"));
        }
    }
    ask(table, reading, &what, "give one amount for every purchase (mapping.spendPerPurchase)", offers);
    reading.settled()
}

fn ask(table: &Table, reading: &mut PanelReading, what: &str, otherwise: &str, mut offers: Vec<Offer>) {
    offers.truncate(MOST_OFFERS);
    let answer = |&(column, role, meaning): &Offer| {
        reading.answer(format!("{} {meaning}", quoted(&column.name)), |m| m.assign(&column.name, role))
    };
    let answers = offers.iter().map(answer).collect();
    let mut columns: Vec<&Column> = offers.iter().map(|offer| offer.0).collect();
    columns.dedup_by_key(|column| &column.name);
    let names = quoted_list(columns.iter().map(|column| &column.name));
    let could_be =
        if columns.is_empty() || what.contains(':') { String::new() } else { format!(" (it could be {names})") };
    columns
        .extend(amount::count(table, &reading.mapping).filter(|_| offers.iter().any(|own| own.1 == Role::UnitPrice)));
    if columns.is_empty() {
        columns = table.columns.iter().collect();
    }
    let problem = Problem::new(
        format!("no column clearly says {what}{could_be}"),
        format!("give a column that role, or {otherwise}"),
    );
    reading.ask(problem, Excerpt::of(table, &columns, 0..table.rows()), answers);
}

/// A unit price with no quantity is right only if every line is one unit.
fn ask_about_quantity(table: &Table, reading: &mut PanelReading, price: &Column) {
    let mut counts = reading.mapping.spare(table);
    counts.retain(|column| {
        share_of_answers(column, |text| text.parse::<u8>().is_ok()) > 0.95 && column.answers().nth(2).is_some()
    });
    counts.truncate(4);
    if counts.is_empty() {
        return;
    }
    let mut answers = Vec::new();
    for column in &counts {
        answers.push(
            reading.answer(format!("{} is the quantity", quoted(&column.name)), |m| {
                m.assign(&column.name, Role::Quantity)
            }),
        );
    }
    answers.push(reading.answer("Each line is one unit", |m| m.assign(&price.name, Role::Spend)));
    let names = quoted_list(counts.iter().map(|column| &column.name));
    let fault = format!("there is a price but no clear quantity (it could be {names})");
    let problem = Problem::new(fault, "give a column the role of quantity, or the price the role of spend");
    counts.push(price);
    reading.ask(problem.in_column(&price.name), Excerpt::of(table, &counts, 0..table.rows()), answers);
}
