//! The lines that make up each order. An export may say who, when and how much on an order's first line only, or on all.

use super::{PanelMapping, PanelRole as Role, ids};
use crate::input::cell::number::{self, DecimalMark};
use crate::input::file::{Column, Table};
use std::borrow::Cow;
use std::hash::BuildHasher;

pub struct Orders<'a> {
    /// Each row's code in the order column, or 0. Empty without that column.
    numbers: Cow<'a, [u32]>,
    customers: Cow<'a, [u32]>,
    time: &'a Column,
    times: Cow<'a, [u32]>,
}

/// What the lines of one order share. Without an order number, it is the customer and the moment.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OrderKey {
    pub customer: u32,
    number: u32,
    time: u64,
}

impl<'a> Orders<'a> {
    pub fn new(table: &'a Table, mapping: &PanelMapping, customer: &'a Column, time: &'a Column) -> Self {
        let mut orders = Self { numbers: Cow::default(), customers: Cow::default(), time, times: Cow::default() };
        match (mapping.column(table, Role::Order), mapping.column(table, Role::UnitPrice)) {
            (Some(order), _) => {
                orders.numbers =
                    ids::merged(order, continued(order, customer, time, mapping.column(table, Role::Spend)));
            }
            (None, Some(price)) => orders.numbers = stretches(customer, time, price).into(),
            (None, None) => {}
        }
        orders.customers = ids::merged(customer, orders.carried(customer));
        orders.times = orders.carried(time);
        orders
    }

    pub fn are_numbered(&self) -> bool {
        !self.numbers.is_empty()
    }

    pub fn number(&self, row: usize) -> u32 {
        self.numbers.get(row).copied().unwrap_or(0)
    }

    pub fn key(&self, row: usize) -> OrderKey {
        let (number, time) = (self.number(row), self.times[row]);
        // A till may stamp each line of an order with its own second.
        let time = if number == 0 { time.into() } else { day_part(self.time.cells.text(time)) };
        OrderKey { customer: self.customers[row], number, time }
    }

    /// The key among the orders of one day, however that day is written.
    pub fn key_within_day(&self, row: usize) -> OrderKey {
        let (number, time) = (self.number(row), self.times[row]);
        let is_timed = number == 0 && self.time.cells.text(time).contains(':');
        OrderKey { customer: self.customers[row], number, time: if is_timed { time.into() } else { 0 } }
    }

    /// A column's codes, with each blank filled from another line of the same order.
    pub fn carried<'b>(&self, column: &'b Column) -> Cow<'b, [u32]> {
        let codes = &column.cells.codes;
        if !self.are_numbered() || column.counts[0] == 0 {
            return codes.into();
        }
        let mut of_order = vec![0; self.numbers.iter().max().map_or(0, |&last| last as usize + 1)];
        for (&number, &code) in self.numbers.iter().zip(codes).rev() {
            if number != 0 && code != 0 {
                of_order[number as usize] = code;
            }
        }
        // Where an order is in the file twice, each copy's lines follow that copy's first.
        let mut filled = Vec::with_capacity(codes.len());
        for (&number, &code) in self.numbers.iter().zip(codes) {
            if number != 0 && code != 0 {
                of_order[number as usize] = code;
            }
            filled.push(if code == 0 { of_order[number as usize] } else { code });
        }
        filled.into()
    }

    /// Whether no order fills this column on more than one of its lines.
    pub fn is_on_one_line(&self, column: &Column) -> bool {
        let filled = self.numbers.iter().zip(&column.cells.codes).filter(|&(&number, &code)| number != 0 && code != 0);
        let mut numbers: Vec<u32> = filled.map(|(&number, _)| number).collect();
        numbers.dedup();
        numbers.len() == column.filled()
    }

    /// All the orders of enough customers to judge by, customer by customer, each with its rows.
    pub fn sample(&self, rows: impl ExactSizeIterator<Item = usize>) -> Vec<Vec<usize>> {
        const SAMPLE: usize = 12_000;
        let stride = rows.len().div_ceil(SAMPLE).max(1) as u32;
        let is_sampled = |&row: &usize| self.customers[row] != 0 && (self.customers[row] - 1).is_multiple_of(stride);
        let mut keyed: Vec<(OrderKey, usize)> =
            rows.filter(is_sampled).take(4 * SAMPLE).map(|row| (self.key(row), row)).collect();
        keyed.sort_by(Ord::cmp);
        keyed.chunk_by(|a, b| a.0 == b.0).map(|order| order.iter().map(|&(_, row)| row).collect()).collect()
    }

    /// Numbers the orders of `rows` from 0, and returns each row's number and how many there are.
    pub fn group(&self, rows: &[u32]) -> (Vec<u32>, usize) {
        let mut known: hashbrown::HashMap<OrderKey, u32, foldhash::fast::FixedState> = Default::default();
        let mut groups = Vec::with_capacity(rows.len());
        for &row in rows {
            let next = known.len() as u32;
            groups.push(*known.entry(self.key(row as usize)).or_insert(next));
        }
        (groups, known.len())
    }
}

/// Equal for timestamps of one day, without reading them.
pub fn day_part(stamp: &str) -> u64 {
    let day =
        stamp.split_once(':').map_or(stamp, |(to_hour, _)| to_hour.trim_end_matches(|c: char| c.is_ascii_digit()));
    foldhash::fast::FixedState::default().hash_one(day)
}

/// A cell's number, for judging what its column is. The decimal mark hardly matters to that.
pub fn rough_number(column: &Column, row: usize) -> Option<f64> {
    number::parse(column.cells.at(row)).map(|number| number.under(DecimalMark::Point))
}

/// A row with no order, customer or date goes on from the row above, unless such rows are that order's subtotal.
fn continued<'a>(order: &'a Column, customer: &Column, time: &Column, amount: Option<&Column>) -> Cow<'a, [u32]> {
    let mut numbers = Cow::from(&order.cells.codes);
    if [order, customer, time].iter().any(|column| column.counts[0] == 0) {
        return numbers;
    }
    let (mut sum, mut orders, mut subtotals) = (0.0, 0, 0);
    for row in 0..numbers.len() {
        let value = amount.and_then(|amount| rough_number(amount, row)).unwrap_or(f64::NAN);
        if row > 0 && [order, customer, time].iter().all(|column| column.cells.codes[row] == 0) {
            numbers.to_mut()[row] = numbers[row - 1];
            subtotals += usize::from((value - sum).abs() < 0.011);
        } else if row == 0 || numbers[row] != numbers[row - 1] {
            sum = 0.0;
            orders += 1;
        }
        sum += value;
    }
    if subtotals * 2 > orders { Cow::from(&order.cells.codes) } else { numbers }
}

/// With no order numbers, a priced row with no customer or date still goes on from the row above. Empty if none does.
fn stretches(customer: &Column, time: &Column, price: &Column) -> Vec<u32> {
    let goes_on =
        |row: usize| customer.cells.codes[row] == 0 && time.cells.codes[row] == 0 && price.cells.codes[row] != 0;
    let rows = 0..customer.cells.codes.len();
    if customer.counts[0] == 0 || rows.clone().filter(|&row| goes_on(row)).count() * 50 < rows.len() {
        return Vec::new();
    }
    let (mut numbers, mut number) = (Vec::with_capacity(rows.len()), 0);
    for row in rows {
        number += u32::from(!goes_on(row));
        numbers.push(number);
    }
    numbers
}
