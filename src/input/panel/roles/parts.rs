//! What has to come off an amount to leave the sale: tax, shipping and tips that are within it, and discounts and
//! refunds that are not yet off it. The file's own sums show which, as in `total = subtotal + shipping + tax`.

use super::amount;
use super::headers::{self, Headers, says};
use crate::input::file::{Column, Table};
use crate::input::panel::evidence::Evidence;
use crate::input::panel::{PanelReading, PanelRole as Role};
use crate::input::reading::{Excerpt, is_numeric, rough_numbers};
use crate::problem::{Problem, quoted};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Tax,
    Extra,
    Discount,
    Refund,
}

const KINDS: [(Kind, Headers); 5] = [
    (Kind::Tax, headers::TAX),
    (Kind::Extra, headers::SHIPPING),
    (Kind::Extra, headers::TIP),
    (Kind::Discount, headers::DISCOUNT),
    (Kind::Refund, headers::REFUND),
];
const GRAND: &str = "total|grand|paid|collected|charged|incl*|inc";
const BEFORE_CHARGES: &str = "net|subtotal|sub total|sales|revenue|spend|line|item|excl*|ex|before|without|order value";
const BEFORE_DISCOUNTS: &str = "gross|before discount*";
/// Orders looked at in trying every sum.
const SAMPLE: usize = 1_500;

struct Part<'a> {
    kind: Kind,
    column: &'a Column,
    /// For each order: what it adds to the amount, so below zero for a discount or a refund.
    values: Vec<f64>,
    /// Whether the amount already allows for it, where a sum shows that.
    is_counted: Option<bool>,
}

pub fn assign(table: &Table, reading: &mut PanelReading, evidence: &Evidence) {
    let mapping = reading.mapping.clone();
    let spend = mapping.column(table, Role::Spend);
    let Some(amount) = spend.or(mapping.column(table, Role::UnitPrice)) else { return };
    let mut parts = parts(table, amount, evidence);
    if parts.iter().all(|part| mapping.role_of(&part.column.name).is_some()) {
        return;
    }
    let totals = spend.map(|spend| evidence.totals(spend)).or(evidence.priced.clone()).unwrap_or_default();
    for other in amount::candidates(&mapping.spare(table)).iter().take(6) {
        let is_grand = says(other.column, GRAND) && !says(other.column, BEFORE_CHARGES);
        compare(&totals, &evidence.totals(other.column), is_grand, &mut parts);
    }
    let is_list_price = evidence.priced.as_ref().is_some_and(|priced| {
        compare(&totals, priced, false, &mut parts);
        agreement(&totals, priced, &[], &[]) > 0.95
    });
    for part in parts.iter().filter(|part| mapping.role_of(&part.column.name).is_none()) {
        let (role, comes_off) = match part.kind {
            Kind::Tax | Kind::Extra => {
                (Role::Charge, part.is_counted.or_else(|| is_within(part, &totals, amount, is_list_price)))
            }
            Kind::Discount => {
                let is_off = part.is_counted.unwrap_or(!is_list_price && !says(amount, BEFORE_DISCOUNTS));
                (Role::Discount, Some(!is_off))
            }
            Kind::Refund => (Role::Refund, Some(!part.is_counted.unwrap_or(says(amount, "net|refund*")))),
        };
        match comes_off {
            Some(true) if role.may_recur() || !mapping.has(role) => reading.mapping.assign(&part.column.name, role),
            None => return ask(table, reading, amount, part.column),
            _ => {}
        }
    }
}

pub fn holds_refunds(column: &Column) -> bool {
    headers::REFUND.fits(column) && is_numeric(column) && rough_numbers(column).any(|(value, _)| value.abs() > 1.0)
}

/// Whether a discount is a share of the price, and not money. Returns what stands for the whole.
pub fn whole_of_rate(column: &Column) -> Option<f64> {
    let is_percent = column.wording.contains('%')
        || says(column, "percent*|pct|rate")
        || column.answers().take(20).any(|(text, _)| text.contains('%'));
    let is_fraction = rough_numbers(column).take(200).all(|(value, _)| (0.0..=1.0).contains(&value));
    if is_fraction && column.answers().nth(20).is_none() { Some(1.0) } else { is_percent.then_some(100.0) }
}

fn parts<'a>(table: &'a Table, amount: &Column, evidence: &Evidence) -> Vec<Part<'a>> {
    let mut spare: Vec<&Column> = table.columns.iter().filter(|column| column.name != amount.name).collect();
    let mut parts = Vec::new();
    for (kind, headers) in &KINDS {
        let is_money = |column: &&Column| {
            let is_flag = rough_numbers(column).all(|(value, _)| value == 0.0 || value == 1.0);
            let is_rate =
                *kind != Kind::Discount && (column.wording.contains('%') || says(column, "rate|percent*|pct"));
            // "Shipping discount" and "Discount tax" are parts of parts.
            let is_compound = KINDS.iter().filter(|(_, other)| other.fits(column)).count() > 1;
            is_numeric(column) && !is_flag && !is_rate && !is_compound
        };
        let mut found: Vec<&Column> = headers.among(&spare).iter().map(|own| own.column).filter(is_money).collect();
        if found.len() > 1 {
            found.sort_by_key(|column| amount::is_converted(column) != amount::is_converted(amount));
        }
        let Some(&column) = found.first() else { continue };
        spare.retain(|other| other.name != column.name);
        let sign = if matches!(kind, Kind::Tax | Kind::Extra) { 1.0 } else { -1.0 };
        let values = evidence.part_totals(column).iter().map(|value| sign * value.abs()).collect();
        parts.push(Part { kind: *kind, column, values, is_counted: None });
    }
    parts
}

/// Finds the parts by which the amount differs from another, trying each as added, taken off or neither.
fn compare(totals: &[f64], other: &[f64], is_grand: bool, parts: &mut [Part]) {
    let (mut best, mut best_signs) = (0.6, Vec::new());
    for combination in 0..3_usize.pow(parts.len() as u32) {
        let sign = |at: usize| [0.0, 1.0, -1.0][combination / 3_usize.pow(at as u32) % 3];
        let signs: Vec<f64> = (0..parts.len()).map(sign).collect();
        let share = agreement(totals, other, parts, &signs);
        if share > best {
            best = share;
            best_signs = signs;
        }
    }
    let adds_something = best_signs.contains(&-1.0);
    for (part, sign) in parts.iter_mut().zip(best_signs) {
        if sign != 0.0 {
            part.is_counted.get_or_insert(sign > 0.0);
        } else if is_grand && adds_something && part.kind == Kind::Tax {
            // A total that adds shipping and no tax has its tax within the prices.
            part.is_counted.get_or_insert(true);
        }
    }
}

/// The share of orders whose amount is the other's plus the parts, each with its sign.
fn agreement(totals: &[f64], other: &[f64], parts: &[Part], signs: &[f64]) -> f64 {
    let (mut orders, mut agreeing) = (0, 0);
    for order in (0..totals.len().min(SAMPLE)).filter(|&order| totals[order] >= 0.0) {
        let added: f64 = parts.iter().zip(signs).map(|(part, sign)| sign * part.values[order]).sum();
        orders += 1;
        agreeing += usize::from((totals[order] - other[order] - added).abs() < 0.025);
    }
    agreeing as f64 / f64::from(orders.max(1))
}

/// Whether a charge is within the amount, where no sum shows it.
fn is_within(part: &Part, totals: &[f64], amount: &Column, is_list_price: bool) -> Option<bool> {
    let charged = || part.values.iter().zip(totals).filter(|(charge, total)| **charge > 0.0 && **total > 0.0);
    // A tax rate is a round share of the price before it.
    let is_round = |is_within: bool| {
        let fits = charged().filter(|&(tax, total)| {
            let base = if is_within { total - tax } else { *total };
            (tax - base * (tax / base * 200.0).round() / 200.0).abs() < 0.006
        });
        fits.count() * 10 >= charged().count() * 9
    };
    if part.kind == Kind::Tax && is_round(true) != is_round(false) {
        return Some(is_round(true));
    }
    let is_slight = part.values.iter().sum::<f64>() < 0.005 * totals.iter().sum::<f64>();
    if says(amount, "incl*|inc") {
        Some(true)
    } else if is_list_price || says(amount, BEFORE_CHARGES) || charged().any(|(charge, total)| charge > total) {
        Some(false)
    } else if says(amount, GRAND) {
        Some(true)
    } else {
        is_slight.then_some(false)
    }
}

fn ask(table: &Table, reading: &mut PanelReading, amount: &Column, charge: &Column) {
    let (name, own) = (quoted(&charge.name), quoted(&amount.name));
    let fault = format!("the file does not show whether {own} includes {name}, which is no sale");
    let hint = "say whether it does (give it the role \"charge\" or \"unused\" in mapping.columns)";
    let answers = vec![
        reading.answer(format!("It does: take {name} off"), |m| m.assign(&charge.name, Role::Charge)),
        reading.answer("It does not", |m| m.assign(&charge.name, Role::Unused)),
    ];
    let rows = (0..table.rows()).filter(|&row| charge.cells.at(row).contains(|c: char| matches!(c, '1'..='9')));
    reading.ask(
        Problem::new(fault, hint).in_column(&amount.name),
        Excerpt::of(table, &[amount, charge], rows),
        answers,
    );
}
