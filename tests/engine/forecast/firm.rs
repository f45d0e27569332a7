//! A firm's customers, simulated day by day and so unlike any model of ours in its details.

use crate::support::*;
use chrono::{Datelike, NaiveDate};
use customer_equity::internal::stats::random::Dice;
use customer_equity::panel::PanelBrand;
use std::collections::BTreeSet;

/// 2 January 2023.
pub const START: i32 = 19_359;
pub const CHRISTMAS: [f64; 12] = [0.7, 0.7, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.9, 1.6, 2.5];
pub const CHANNELS: [&str; 2] = ["Search", "Social"];

#[derive(Clone)]
pub struct Order {
    pub customer: usize,
    pub day: i32,
    pub amount: f64,
}

#[derive(Clone, Copy)]
pub struct Firm {
    pub seed: u32,
    /// Customers from before the log began, and those won in a usual day.
    pub old: usize,
    pub won: f64,
    /// A year: the mean rates of ordering, a gamma of shape 2, and of leaving, a gamma of shape 1.
    pub ordering: f64,
    pub leaving: f64,
    pub season: [f64; 12],
    /// What multiplies the ordering, leaving and amounts of the second channel, which wins every other customer.
    pub social: [f64; 3],
    /// What multiplies the ordering of those who are won a year later.
    pub drift: f64,
}

pub const SHOP: Firm =
    Firm { seed: 1, old: 0, won: 4.0, ordering: 6.0, leaving: 0.6, season: [1.0; 12], social: [1.0; 3], drift: 1.0 };

pub fn date(day: i32) -> NaiveDate {
    NaiveDate::from_epoch_days(START + day).unwrap()
}

impl Firm {
    pub fn orders(&self, days: i32) -> Vec<Order> {
        let (mut dice, mut orders) = (Dice::new(self.seed), Vec::new());
        let season = |day: i32| self.season[date(day).month0() as usize];
        let mut firsts = vec![-1; self.old];
        for day in 0..days {
            firsts.extend(vec![day; (self.won * season(day) + dice.uniform()) as usize]);
        }
        let top = self.season.into_iter().fold(0.0, f64::max);
        for (customer, first) in firsts.into_iter().enumerate() {
            let [ordering, leaving, size] = if customer % 2 == 1 { self.social } else { [1.0; 3] };
            let cohort = self.drift.powf(f64::from(first) / 365.0);
            let rate = self.ordering * ordering * cohort * (dice.exponential() + dice.exponential()) / 2.0 / 365.0;
            let life = dice.exponential() / (self.leaving * leaving * dice.exponential()) * 365.0;
            let (usual, mut time) = (40.0 * size * (0.4 * dice.normal()).exp(), f64::from(first) + 0.5);
            let mut is_order = first >= 0;
            while time < f64::from(days).min(f64::from(first) + 0.5 + life) {
                if is_order {
                    orders.push(Order { customer, day: time as i32, amount: usual * (0.3 * dice.normal()).exp() });
                }
                time += dice.exponential() / (rate * top);
                is_order = time >= 0.0 && time < f64::from(days) && dice.uniform() < season(time as i32) / top;
            }
        }
        orders.sort_by_key(|order| order.day);
        orders
    }
}

/// The log of the first `days`.
pub fn csv(orders: &[Order], days: i32) -> String {
    let line = |own: &Order| format!("C{},{},{:.2}\n", own.customer, date(own.day), own.amount);
    "Customer,Date,Amount\n".to_string() + &orders.iter().filter(|own| own.day < days).map(line).collect::<String>()
}

pub fn with_channels(log: &str) -> String {
    edited(log, |row, cells| {
        let channel =
            if row == 0 { "Acquisition channel" } else { CHANNELS[cells[0][1..].parse::<usize>().unwrap() % 2] };
        cells.push(channel.into());
    })
}

/// What the customers of the first `days` paid in the `ahead` after.
pub fn paid(orders: &[Order], days: i32, ahead: i32) -> f64 {
    let known: BTreeSet<usize> = orders.iter().filter(|own| own.day < days).map(|own| own.customer).collect();
    let later = orders.iter().filter(|own| (days..days + ahead).contains(&own.day) && known.contains(&own.customer));
    later.map(|own| own.amount).sum()
}

/// With equity as plain revenue over so many weeks.
pub fn forecast(log: &str, weeks: f64, mut settings: Value) -> PanelBrand {
    for (name, value) in [("margin", 1.0), ("discountRate", 0.0), ("horizonYears", weeks / 52.0)] {
        settings[name] = json!(value);
    }
    panel(log, settings).brands.remove(0)
}
