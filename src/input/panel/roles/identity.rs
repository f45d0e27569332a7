//! Which columns say when, who and which order. A customer comes back on other days; an order does not.

use super::headers::{self, Candidate, best};
use crate::input::cell::date;
use crate::input::file::Column;
use crate::input::panel::orders::day_part;
use crate::input::reading::share_of_answers;
use std::collections::BTreeSet;

/// Rows looked at.
const SAMPLE: usize = 100_000;

/// How the values of a column are spread over time.
struct Visits {
    ids: usize,
    /// The share of them seen on more than one day.
    returning: f64,
    /// The share of all days on which the average one is seen.
    presence: f64,
}

pub fn holds_dates(column: &Column) -> bool {
    share_of_answers(column, |text| date::parse(text).is_some() || date::month_and_year(text).is_some()) > 0.8
}

/// The date of the purchase, and not one that belongs to the customer, such as the day that the account was made.
pub fn date<'a>(spare: &[&'a Column]) -> Option<&'a Column> {
    let is_date = |text: &str| date::parse_in_date_column(text).is_some();
    let mut candidates = headers::DATE.among(spare);
    // A column that is plainly called the date keeps the role, so that its bad cells are reported.
    candidates
        .retain(|own| own.is_named && headers::says(own.column, "date") || share_of_answers(own.column, is_date) > 0.8);
    let is_named = candidates.first().is_some_and(|first| first.is_named);
    if is_named || candidates.is_empty() && headers::PERIOD.among(spare).is_empty() {
        let dated = spare.iter().filter(|column| !headers::DATE.fits(column) && !headers::DATE.rules_out(column));
        candidates
            .extend(dated.filter(|column| holds_dates(column)).map(|&column| Candidate { column, is_named: false }));
    }
    if candidates.len() > 1
        && let Some(customer) = headers::CUSTOMER.among(spare).first()
    {
        prefer(&mut candidates, |column| Visits::new(customer.column, column).returning > 0.0);
    }
    best(&candidates)
}

pub fn customer<'a>(spare: &[&'a Column], time: Option<&Column>) -> Option<&'a Column> {
    let mut candidates = headers::CUSTOMER.among(spare);
    // "Loyalty: yes" and "Customer: trade" tell nobody apart.
    prefer(&mut candidates, |column| column.answers().nth(9).is_some());
    let fullest = candidates.iter().map(|own| own.column.filled()).max().unwrap_or(0);
    prefer(&mut candidates, |column| 4 * column.filled() >= fullest);
    let Some(time) = time else { return best(&candidates) };
    if candidates.len() > 1 {
        prefer(&mut candidates, |column| Visits::new(column, time).returning > 0.0);
    }
    if !candidates.is_empty() {
        return best(&candidates);
    }
    let mut doubtful = headers::PERHAPS_CUSTOMER.among(spare);
    doubtful.retain(|own| {
        let visits = Visits::new(own.column, time);
        visits.ids >= 10 && visits.returning > 0.05 && !visits.are_staff()
    });
    best(&doubtful)
}

/// Whether a few values each turn up on most working days, as cashiers and tills do.
pub fn looks_like_staff(column: &Column, time: &Column) -> bool {
    Visits::new(column, time).are_staff()
}

pub fn email<'a>(spare: &[&'a Column], customer: &Column) -> Option<&'a Column> {
    let holds_addresses = |column: &Column| share_of_answers(column, |text| text.contains('@')) > 0.8;
    let mut candidates = headers::EMAIL.among(spare);
    candidates.retain(|own| holds_addresses(own.column) && !holds_addresses(customer));
    candidates.first().map(|own| own.column)
}

/// An order has one customer, and nearly always one day.
pub fn order<'a>(spare: &[&'a Column], customer: &Column, time: &Column) -> Option<&'a Column> {
    let is_order = |own: &Candidate| {
        // A refund may carry the number of its order, so only a vague header needs the one day.
        let most_returning = if headers::says(own.column, "order|invoice|receipt|transaction") { 0.6 } else { 0.02 };
        let visits = Visits::new(own.column, time);
        own.column.filled() * 2 > customer.filled()
            && visits.ids >= 10
            && visits.returning < most_returning
            && share_with_several(own.column, customer) < 0.02
    };
    headers::ORDER.among(spare).into_iter().find(is_order).map(|own| own.column)
}

/// Keeps the candidates that pass, if any does.
fn prefer(candidates: &mut Vec<Candidate>, passes: impl Fn(&Column) -> bool) {
    let passed: Vec<Candidate> = candidates.iter().copied().filter(|own| passes(own.column)).collect();
    if !passed.is_empty() {
        *candidates = passed;
    }
}

/// The share of a column's values that go with more than one value of another.
fn share_with_several(column: &Column, other: &Column) -> f64 {
    let pairs = column.cells.codes.iter().zip(&other.cells.codes).take(SAMPLE);
    let filled = pairs.filter(|&(&own, &other)| own != 0 && other != 0);
    Visits::of(filled.map(|(&own, &other)| (own, other.into())).collect()).returning
}

impl Visits {
    fn new(column: &Column, time: &Column) -> Self {
        let rows = (0..column.cells.codes.len().min(SAMPLE))
            .filter(|&row| column.cells.codes[row] != 0 && time.cells.codes[row] != 0);
        Self::of(rows.map(|row| (column.cells.codes[row], day_part(time.cells.at(row)))).collect())
    }

    fn of(mut pairs: Vec<(u32, u64)>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let days = pairs.iter().map(|&(_, day)| day).collect::<BTreeSet<u64>>().len();
        let by_id = || pairs.chunk_by(|a, b| a.0 == b.0);
        let ids = by_id().count();
        Self {
            ids,
            returning: by_id().filter(|own| own.len() > 1).count() as f64 / ids.max(1) as f64,
            presence: pairs.len() as f64 / (ids * days).max(1) as f64,
        }
    }

    fn are_staff(&self) -> bool {
        self.ids < 100 && self.presence > 0.1
    }
}
