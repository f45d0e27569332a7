//! A simulated shop's orders, and a sheet of cells to dress them up in.

use crate::support::*;
use chrono::NaiveDate;
use customer_equity::internal::input::panel::{PanelMapping, PanelReading, read};
use customer_equity::internal::stats::random::Dice;
use customer_equity::panel::PanelResult;

#[derive(Clone)]
pub struct Order {
    pub number: usize,
    pub customer: usize,
    pub day: i32,
    /// Quantity and unit price.
    pub lines: Vec<(f64, f64)>,
}

#[derive(Clone)]
pub struct Sheet {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub const DAYS: i32 = 77 * 7;

/// From Monday 2 January 2023, with an order on the first day and on the last.
pub fn orders(seed: u32) -> Vec<Order> {
    let (mut dice, mut orders) = (Dice::new(seed), Vec::new());
    for customer in 1..=260 {
        let mut day = if customer == 1 { 0.0 } else { dice.uniform() * f64::from(DAYS) };
        let (gap, end) = (15.0 + 40.0 * dice.exponential(), day + 500.0 * dice.exponential());
        day = if customer == 2 { f64::from(DAYS - 1) } else { day };
        loop {
            let line =
                |dice: &mut Dice| (1.0 + dice.below(3) as f64, [6.5, 9.9, 14.0, 19.5, 24.0, 39.0][dice.below(6)]);
            let lines = (0..1 + dice.below(3)).map(|_| line(&mut dice)).collect();
            orders.push(Order { number: 0, customer, day: day as i32, lines });
            day += 1.0 + gap * dice.exponential();
            if day >= end.min(DAYS.into()) {
                break;
            }
        }
    }
    orders.sort_by_key(|order| order.day);
    orders.iter_mut().zip(1001..).for_each(|(order, number)| order.number = number);
    orders
}

pub fn date(day: i32) -> NaiveDate {
    NaiveDate::from_epoch_days(19_359 + day).unwrap()
}

pub fn cents(amount: f64) -> f64 {
    (amount * 100.0).round() / 100.0
}

impl Order {
    pub fn total(&self) -> f64 {
        cents(self.lines.iter().map(|(quantity, price)| quantity * price).sum())
    }

    pub fn email(&self) -> String {
        format!("c{}@example.com", self.customer)
    }
}

/// The plain layout, with what each order really brought in, if anything.
pub fn twin(orders: &[Order], paid: impl Fn(&Order) -> f64) -> PanelResult {
    let rows = orders.iter().filter(|order| paid(order) > 0.0);
    let rows = rows.map(|order| format!("{},{},{:.4}\n", order.customer, date(order.day), paid(order)));
    panel(format!("household,date,spend\n{}", rows.collect::<String>()), json!({}))
}

/// A CSV with the rows that `write` makes of each order.
pub fn export(header: &str, orders: &[Order], write: impl Fn(&Order) -> Vec<String>) -> String {
    format!("{header}\n{}\n", orders.iter().flat_map(write).collect::<Vec<_>>().join("\n"))
}

pub fn is_same(a: &PanelResult, b: &PanelResult) -> bool {
    let equity = |result: &PanelResult| result.brands[0].customer_equity;
    (a.households, a.periods, a.brands.len()) == (b.households, b.periods, b.brands.len())
        && (equity(a) / equity(b) - 1.0).abs() < 1e-4
}

#[track_caller]
pub fn assert_gives(csv: impl AsRef<[u8]>, mapping: Value, expected: &PanelResult) {
    let read = try_panel(csv, json!({ "mapping": mapping })).unwrap_or_else(|refusal| panic!("{refusal}"));
    let figures = |result: &PanelResult| (result.households, result.periods, result.brands[0].customer_equity);
    assert!(
        is_same(&read.result, expected),
        "{:?} for {:?}: {:?} {:?}",
        figures(&read.result),
        figures(expected),
        read.mapping.columns,
        read.notes
    );
}

pub fn reading(csv: &str, mapping: &PanelMapping) -> PanelReading {
    read(&table(csv), None, mapping).0
}

/// The mapping of the button that starts with `button`, under the file's one question, which shows its rows.
#[track_caller]
pub fn answer(csv: &str, mentions: &[&str], button: &str) -> Value {
    assert_refused(try_panel(csv, json!({})), mentions);
    let questions = reading(csv, &Default::default()).questions;
    assert!(questions.len() == 1 && !questions[0].rows.rows.is_empty());
    json!(questions[0].answers.iter().find(|(wording, _)| wording.starts_with(button)).unwrap().1)
}

impl Sheet {
    /// A row for each line.
    pub fn of(orders: &[Order]) -> Self {
        let row = |order: &Order, &(quantity, price): &(f64, f64)| {
            [
                order.number.to_string(),
                order.customer.to_string(),
                date(order.day).to_string(),
                quantity.to_string(),
                price.to_string(),
            ]
            .into()
        };
        Self {
            header: ["Order ID", "Customer ID", "Order Date", "Quantity", "Unit Price"].map(String::from).into(),
            rows: orders.iter().flat_map(|order| order.lines.iter().map(move |line| row(order, line))).collect(),
        }
    }

    pub fn add(&mut self, name: &str, mut cell: impl FnMut(&[String]) -> String) {
        self.header.push(name.into());
        for row in &mut self.rows {
            row.push(cell(row));
        }
    }

    pub fn csv(&self) -> String {
        [&self.header].into_iter().chain(&self.rows).map(|row| row.join(",") + "\n").collect()
    }
}
