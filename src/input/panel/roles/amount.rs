//! Which column is the sale. An amount earns the role by following quantity × price and varying from order to order.

use super::headers::{self, Candidate, best, says, spaced};
use crate::input::cell::number::is_currency_code;
use crate::input::file::{Column, Table};
use crate::input::panel::evidence::{Evidence, Level};
use crate::input::panel::orders::rough_number;
use crate::input::panel::{PanelMapping, PanelRole as Role};
use crate::input::reading::{is_numeric, share_of_answers};
use crate::input::words::key;
use std::collections::BTreeSet;

/// Assigns the spend, the unit price or both, or neither where the user has to choose.
pub fn assign(table: &Table, mapping: &mut PanelMapping, evidence: &mut Evidence) {
    let spare = mapping.spare(table);
    // The plain layout says so, and keeps the role even if its cells are bad.
    if let Some(plain) = spare.iter().find(|column| key(&column.name) == "spend") {
        return mapping.assign(&plain.name, Role::Spend);
    }
    let count = count(table, mapping);
    let price = price(&spare);
    let mut amounts = candidates(&spare);
    amounts.retain(|own| !evidence.is_lifetime_total(own.column));
    if let Some(converted) = converted(&spare, &amounts) {
        return mapping.assign(&converted.name, Role::Spend);
    }
    let Some(price) = price else {
        let is_sure = |amount: &&Column| !count.is_some_and(|count| could_be_unit_price(amount, count, evidence));
        if let Some(amount) = best(&amounts).filter(is_sure) {
            mapping.assign(&amount.name, Role::Spend);
        }
        return;
    };
    // A price may be for one unit, or may itself be the line's total.
    for count in [count, None] {
        evidence.set_price(price, count);
        if let Some(amount) = amounts.iter().find(|own| evidence.reconciles(&evidence.totals(own.column)) == Some(true))
        {
            mapping.assign(&amount.column.name, Role::Spend);
            if count.is_some() || !mapping.has(Role::Quantity) {
                mapping.assign(&price.name, Role::UnitPrice);
            }
            return;
        }
    }
    match (amounts.iter().find(|own| own.is_named), count) {
        // With no quantity, the price says nothing against the amount.
        (Some(amount), None) => mapping.assign(&amount.column.name, Role::Spend),
        (None, None) => mapping.assign(&price.name, Role::UnitPrice),
        (None, Some(count)) => match is_for_one_unit(price, count) {
            Some(false) => mapping.assign(&price.name, Role::Spend),
            None if could_be_line_total(price, count) => {}
            _ => mapping.assign(&price.name, Role::UnitPrice),
        },
        (Some(_), Some(_)) => {}
    }
}

/// What a unit price is multiplied by.
pub fn count<'a>(table: &'a Table, mapping: &PanelMapping) -> Option<&'a Column> {
    mapping.column(table, Role::Units).or(mapping.column(table, Role::Quantity))
}

pub fn price<'a>(spare: &[&'a Column]) -> Option<&'a Column> {
    let mut prices = headers::UNIT_PRICE.among(spare);
    prices.retain(|own| is_numeric(own.column));
    best(&prices)
}

/// The columns that could be the amount of a sale, likeliest first.
pub fn candidates<'a>(spare: &[&'a Column]) -> Vec<Candidate<'a>> {
    let mut amounts = headers::SPEND.among(spare);
    amounts.retain(|own| could_be_amount(own.column));
    amounts
}

/// Whether a header says that its amounts are all in one currency, whatever was paid in.
pub fn is_converted(column: &Column) -> bool {
    says(column, "converted|base|home|shop|reporting|settlement|settled|functional")
        || spaced(&column.wording).split(' ').any(is_currency_code)
        || column.wording.contains(['€', '£'])
}

/// Where customers pay in several currencies, the amount in one.
fn converted<'a>(spare: &[&'a Column], amounts: &[Candidate<'a>]) -> Option<&'a Column> {
    let is_mixed = headers::CURRENCY.among(spare).iter().any(|own| own.column.answers().nth(1).is_some());
    // A header such as "USD" or "Net (converted)" names no amount, so it needs one beside it.
    let others = spare
        .iter()
        .copied()
        .filter(|column| !amounts.is_empty() && could_be_amount(column) && !headers::SPEND.rules_out(column));
    amounts.iter().map(|own| own.column).chain(others).find(|column| is_mixed && is_converted(column))
}

fn could_be_amount(column: &Column) -> bool {
    let parts =
        [headers::TAX, headers::SHIPPING, headers::TIP, headers::DISCOUNT, headers::REFUND, headers::UNIT_PRICE];
    let is_zero = |text: &str| !text.contains(|c: char| matches!(c, '1'..='9'));
    is_numeric(column) && share_of_answers(column, is_zero) < 0.9 && !parts.iter().any(|part| part.fits(column))
}

/// Whether the lines of several units cost what single units do, or that many times as much. `None` if neither.
pub fn is_for_one_unit(amount: &Column, count: &Column) -> Option<bool> {
    let pairs = counted_amounts(amount, count);
    let cents = |amount: f64| (amount * 100.0).round() as i64;
    let singles: BTreeSet<i64> = pairs.iter().filter(|pair| pair.0 == 1.0).map(|pair| cents(pair.1)).collect();
    let (mut several, mut same, mut multiplied) = (0, 0, 0);
    for &(count, amount) in pairs.iter().filter(|pair| pair.0 >= 2.0) {
        several += 1;
        same += usize::from(singles.contains(&cents(amount)));
        multiplied += usize::from(singles.contains(&cents(amount / count)));
    }
    let (most, fewest) = (same.max(multiplied), same.min(multiplied));
    (several >= 10 && most * 10 >= several * 7 && fewest * 2 <= most).then_some(same > multiplied)
}

/// An "Amount" that never grows with the quantity may be a flat fee, or the price of one unit.
fn could_be_unit_price(amount: &Column, count: &Column, evidence: &Evidence) -> bool {
    !says(amount, "total|subtotal|line|net|sales|revenue|paid|spend|spent")
        && evidence.level(amount) == Level::Line
        && is_for_one_unit(amount, count) == Some(true)
}

/// A price that grows with the quantity may be that of the whole line.
fn could_be_line_total(price: &Column, count: &Column) -> bool {
    let mut pairs = counted_amounts(price, count);
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (small, large) = pairs.split_at(pairs.partition_point(|pair| pair.0 <= pairs[pairs.len() / 4].0));
    let typical = |pairs: &[(f64, f64)]| (pairs.iter().map(|pair| pair.1.ln()).sum::<f64>() / pairs.len() as f64).exp();
    !says(price, "unit|each|lineitem|einzelpreis|unitaire") && typical(large) > 1.25 * typical(small)
}

/// The count and the amount on each of the first lines.
fn counted_amounts(amount: &Column, count: &Column) -> Vec<(f64, f64)> {
    let rows = 0..amount.cells.codes.len().min(5_000);
    let pairs = rows.filter_map(|row| rough_number(count, row).zip(rough_number(amount, row)));
    pairs.filter(|&(count, amount)| count > 0.0 && amount > 0.0).collect()
}
