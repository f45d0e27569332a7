//! What a sample of orders shows about a column: whether it belongs to the line, the order or the customer.

use super::orders::{Orders, rough_number};
use super::roles::headers::says;
use crate::input::file::Column;

pub struct Evidence {
    /// Each order's rows.
    orders: Vec<Vec<usize>>,
    /// Each order's customer. One customer's orders stand together.
    customers: Vec<u32>,
    are_numbered: bool,
    /// Each order's quantity × price, where the file has a price.
    pub priced: Option<Vec<f64>>,
}

/// What one cell of a column of amounts covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Line,
    /// The whole order, on one of its lines.
    OneLine,
    /// The whole order, on each of its lines.
    EveryLine,
    /// It repeats, and could be either the line or the order.
    Unclear,
}

/// With fewer cases than this, chance could make any pattern.
const FEWEST: usize = 5;

impl Evidence {
    pub fn new(orders: &Orders, rows: impl ExactSizeIterator<Item = usize>) -> Self {
        let sample = orders.sample(rows);
        let customers = sample.iter().map(|rows| orders.key(rows[0]).customer).collect();
        Self { orders: sample, customers, are_numbered: orders.are_numbered(), priced: None }
    }

    /// Without a `count`, each line is one unit.
    pub fn set_price(&mut self, price: &Column, count: Option<&Column>) {
        let line =
            |row: usize| Some(rough_number(price, row)? * count.map_or(Some(1.0), |count| rough_number(count, row))?);
        self.priced = Some(self.orders.iter().map(|rows| rows.iter().filter_map(|&row| line(row)).sum()).collect());
    }

    pub fn level(&self, column: &Column) -> Level {
        let on_one = self.long_orders_with(column).filter(|(_, filled)| *filled == 1).count();
        if self.is_the_rule(on_one, self.long_orders_with(column).count()) {
            Level::OneLine
        } else if self.repeats(column) {
            self.of_repeats(column)
        } else {
            Level::Line
        }
    }

    /// Whether the lines of an order all have the same amount.
    pub fn repeats(&self, column: &Column) -> bool {
        let orders = self.long_orders_with(column).count();
        let repeated =
            self.long_orders_with(column).filter(|(rows, _)| is_constant(column, rows.iter().copied())).count();
        self.is_the_rule(repeated, orders)
    }

    /// Whether the lines that pass stand in orders with other lines, as postage does.
    pub fn only_accompany(&self, passes: impl Fn(usize) -> bool) -> bool {
        let with = || self.orders.iter().filter(|rows| rows.iter().any(|&row| passes(row)));
        let accompanied = with().filter(|rows| !rows.iter().all(|&row| passes(row))).count();
        accompanied >= FEWEST && accompanied * 10 >= with().count() * 9
    }

    /// Each order's amount in a column.
    pub fn totals(&self, column: &Column) -> Vec<f64> {
        self.sums(column, self.level(column) == Level::EveryLine)
    }

    /// The same for a part of the amount, such as its tax, which is the order's wherever it repeats.
    pub fn part_totals(&self, column: &Column) -> Vec<f64> {
        self.sums(column, self.repeats(column))
    }

    /// Whether amounts follow quantity × price, give or take discounts, tax and shipping.
    pub fn reconciles(&self, totals: &[f64]) -> Option<bool> {
        let priced = self.priced.as_ref()?;
        let pairs: Vec<(f64, f64)> =
            totals.iter().zip(priced).map(|(&total, &priced)| (total, priced)).filter(|pair| pair.1 > 0.0).collect();
        let near = pairs.iter().filter(|(total, priced)| (0.5 * priced..=1.5 * priced + 15.0).contains(total)).count();
        Some(near * 4 >= pairs.len() * 3 && correlation(&pairs).is_none_or(|correlation| correlation > 0.8))
    }

    /// Whether it tells of the customer and not of the order: those who `have` a value have it on all their orders.
    pub fn is_trait(&self, column: &Column, has: impl Fn(usize) -> bool) -> bool {
        let (mut customers, mut constant, mut from) = (0, 0, 0);
        for own in self.customers.chunk_by(|a, b| a == b) {
            let firsts = self.orders[from..][..own.len()].iter().map(|rows| rows[0]);
            from += own.len();
            if own.len() > 1 && firsts.clone().any(&has) {
                customers += 1;
                constant += usize::from(is_constant(column, firsts));
            }
        }
        customers >= FEWEST && constant * 10 >= customers * 9
    }

    /// Whether it is what the customer has spent so far, or in all. A subscription's price is as constant, but it is
    /// no higher for those with more orders.
    pub fn is_lifetime_total(&self, column: &Column) -> bool {
        let (totals, mut from) = (self.sums(column, true), 0);
        let (mut by_orders, mut regulars, mut running) = (Vec::new(), 0, 0);
        for own in self.customers.chunk_by(|a, b| a == b) {
            let mut amounts: Vec<(usize, f64)> =
                (from..from + own.len()).map(|at| (self.orders[at][0], totals[at])).collect();
            from += own.len();
            amounts.sort_unstable_by_key(|&(row, _)| row);
            by_orders.push((own.len() as f64, amounts[0].1));
            if own.len() > 3 {
                regulars += 1;
                running +=
                    usize::from(amounts.is_sorted_by(|a, b| a.1 < b.1) || amounts.is_sorted_by(|a, b| a.1 > b.1));
            }
        }
        let grows_with_orders = correlation(&by_orders).is_some_and(|correlation| correlation > 0.5);
        regulars >= FEWEST && running * 10 >= regulars * 9
            || self.is_trait(column, |_| true) && (grows_with_orders || says(column, "spent"))
    }

    /// The rows of the first orders with several lines.
    pub fn long_orders(&self) -> impl Iterator<Item = usize> {
        self.orders.iter().filter(|rows| rows.len() > 1).flatten().copied()
    }

    fn is_the_rule(&self, cases: usize, orders: usize) -> bool {
        if self.are_numbered {
            cases > 0 && cases * 20 >= orders * 19
        } else {
            // Two orders of one day look like one order that breaks the rule.
            cases >= FEWEST && cases * 5 >= orders * 4
        }
    }

    /// The orders with several lines and any amount, and how many of their lines have one.
    fn long_orders_with<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = (&'a Vec<usize>, usize)> {
        let has_amount = |row: &&usize| column.cells.at(**row).contains(|c: char| matches!(c, '1'..='9'));
        let long = self.orders.iter().filter(|rows| rows.len() > 1);
        long.map(move |rows| (rows, rows.iter().filter(has_amount).count())).filter(|(_, filled)| *filled > 0)
    }

    /// Equal amounts on an order's lines are its total, or several of one thing.
    fn of_repeats(&self, column: &Column) -> Level {
        let (once, each) = (self.sums(column, true), self.sums(column, false));
        let long = || (0..self.orders.len()).filter(|&at| self.orders[at].len() > 1);
        if let Some(priced) = &self.priced {
            let is_nearer = |&at: &usize| (once[at] - priced[at]).abs() < (each[at] - priced[at]).abs();
            return if long().filter(is_nearer).count() * 2 > long().count() { Level::EveryLine } else { Level::Line };
        }
        let mean = |is_long: bool| {
            let own = once.iter().zip(&self.orders).filter(|(_, rows)| (rows.len() > 1) == is_long);
            crate::stats::weighted_mean(own.map(|(&amount, _)| (1.0, amount))).unwrap_or(f64::NAN)
        };
        let is_common = long().count() * 10 > self.orders.len();
        if says(column, "order|invoice|basket|grand") || is_common && mean(true) > 1.4 * mean(false) {
            Level::EveryLine
        } else if says(column, "line|item|unit") || !self.are_numbered && !says(column, "total") {
            Level::Line
        } else if self.are_numbered && !is_common {
            // In a file with a row for each order, these few are one row twice.
            Level::EveryLine
        } else {
            Level::Unclear
        }
    }

    fn sums(&self, column: &Column, is_once: bool) -> Vec<f64> {
        let sum = |rows: &Vec<usize>| {
            rows.iter().filter_map(|&row| rough_number(column, row)).take(if is_once { 1 } else { usize::MAX }).sum()
        };
        self.orders.iter().map(sum).collect()
    }
}

fn is_constant(column: &Column, mut rows: impl Iterator<Item = usize>) -> bool {
    let first = rows.next().map(|row| column.cells.codes[row]);
    rows.all(|row| Some(column.cells.codes[row]) == first)
}

/// Of the logarithms, so that one wild pair cannot make or break it. `None` where either side never varies.
fn correlation(pairs: &[(f64, f64)]) -> Option<f64> {
    let logs: Vec<(f64, f64)> =
        pairs.iter().filter(|(a, b)| *a > 0.0 && *b > 0.0).map(|(a, b)| (a.ln(), b.ln())).collect();
    let mean = |of: &dyn Fn(f64, f64) -> f64| logs.iter().map(|&(a, b)| of(a, b)).sum::<f64>() / logs.len() as f64;
    let (x, y) = (mean(&|a, _| a), mean(&|_, b| b));
    let spread = (mean(&|a, _| (a - x).powi(2)) * mean(&|_, b| (b - y).powi(2))).sqrt();
    (spread > 1e-9).then(|| mean(&|a, b| (a - x) * (b - y)) / spread)
}
