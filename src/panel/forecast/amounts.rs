//! What a customer's next orders will come to: its own amounts, drawn towards those of customers like it.
//!
//! How far to draw them is chosen by predicting each order from those before it.

use super::CLEAR;
use super::book::{Book, Order, Row, Sample};
use super::member::Model;
use crate::stats::special::chi_squared_tail;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amounts {
    /// A customer's usual order, for each profile.
    pub usual: Vec<f64>,
    /// The traits that bear on it.
    pub traits: Vec<usize>,
    /// How many of a customer's own orders the usual one counts for.
    pub pull: f64,
    /// A second order over a first, where the two clearly differ, as under a welcome offer.
    pub after_first: f64,
    /// What brings old amounts to the last year's level.
    pub level: f64,
    /// An order's variance about what is expected of it, over the square of that.
    pub scatter: f64,
    /// What an amount still counts for, by the steps since.
    memory: Vec<f64>,
}

/// Of customers' mean orders.
#[derive(Clone, Copy, Default)]
struct Sums {
    customers: f64,
    total: f64,
    squares: f64,
}

const PULLS: [f64; 9] = [0.0, 0.1, 0.25, 0.5, 1.0, 1.7, 3.0, 6.0, 15.0];
const HALF_LIFE_YEARS: f64 = 2.0;
/// A level's mean is drawn towards everyone's as if by this many customers.
const LEVEL_PULL: f64 = 20.0;
const MOST_TRIED: f64 = 20_000.0;

impl Amounts {
    pub fn fit(sample: &Sample) -> Self {
        let Sample { book, step, ref rows } = *sample;
        let fade = 0.5_f64.powf(1.0 / (HALF_LIFE_YEARS * book.steps.in_a_year));
        let mut amounts = Self {
            usual: Vec::new(),
            traits: Vec::new(),
            pull: 1.0,
            after_first: after_first(rows),
            level: 1.0,
            scatter: 0.0,
            memory: std::iter::successors(Some(1.0), |own| Some(own * fade)).take(book.steps.count()).collect(),
        };
        amounts.find_usual_orders(sample);
        let orders: usize = rows.iter().map(|row| row.orders.len()).sum();
        let tried = sample.thinned((MOST_TRIED * rows.len() as f64 / orders as f64).ceil() as usize).rows;
        let losses = PULLS.map(|pull| (pull, Self { pull, ..amounts.clone() }.loss(&tried)));
        amounts.pull = losses.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |(pull, _)| pull);

        let (mut paid, mut predicted, mut errors, mut squares) = (0.0, 0.0, 0.0, 0.0);
        for row in rows {
            amounts.replay(row, |order, expected| {
                if usize::from(order.step) + book.steps.year() > step {
                    paid += row.customers * order.amount;
                    predicted += row.customers * expected;
                    errors += row.customers * (order.amount - expected).powi(2) / expected;
                    squares += row.customers * expected;
                }
            });
        }
        if predicted > 0.0 && paid > 0.0 {
            // Within one year a change of level may be the season's.
            let trust = (sample.years_seen() - 1.0).clamp(0.0, 1.0);
            amounts.level = (paid / predicted).powf(trust);
            amounts.scatter = errors / squares;
        }
        amounts
    }

    /// A subscriber has bills of its own to go by, and a price that is already today's.
    pub fn next(&self, model: &Model, book: &Book, row: &Row) -> f64 {
        match model {
            Model::Renewals(own) => own.amount(book, row).unwrap_or_else(|| self.replay(row, |_, _| {})),
            _ => self.level * self.replay(row, |_, _| {}),
        }
    }

    /// Each trait that clearly bears on amounts multiplies them.
    fn find_usual_orders(&mut self, sample: &Sample) {
        let book = sample.book;
        let mut of_profile = vec![Sums::default(); book.profiles.len()];
        for row in &sample.rows {
            let later: f64 = row.orders[1..].iter().map(|order| order.amount).sum();
            let mean = (self.after_first * row.orders[0].amount + later) / row.orders.len() as f64;
            let own = Sums { customers: 1.0, total: mean, squares: mean * mean };
            of_profile[usize::from(row.account.profile)].add(own, row.customers);
        }
        let mut all = Sums::default();
        of_profile.iter().for_each(|&own| all.add(own, 1.0));
        let mut usual = vec![all.mean(); book.profiles.len()];
        for (place, &levels) in book.levels.iter().enumerate() {
            // Against what the traits before it explain.
            let mut of_level = vec![Sums::default(); levels];
            for ((profile, own), usual) in book.profiles.iter().zip(&of_profile).zip(&usual) {
                let relative = Sums { total: own.total / usual, squares: own.squares / (usual * usual), ..*own };
                of_level[usize::from(profile[place])].add(relative, 1.0);
            }
            if differ(&of_level) {
                self.traits.push(place);
                for (profile, usual) in book.profiles.iter().zip(&mut usual) {
                    let own = of_level[usize::from(profile[place])];
                    *usual *= (own.total + LEVEL_PULL) / (own.customers + LEVEL_PULL);
                }
            }
        }
        self.usual = usual;
    }

    /// The Poisson deviance, at the best level: a squared error would heed only the largest orders.
    fn loss(&self, rows: &[Row]) -> f64 {
        let (mut loss, mut paid, mut predicted) = (0.0, 0.0, f64::MIN_POSITIVE);
        for row in rows {
            self.replay(row, |order, expected| {
                loss -= row.customers * order.amount * expected.ln();
                paid += row.customers * order.amount;
                predicted += row.customers * expected;
            });
        }
        loss + paid * predicted.ln()
    }

    /// Visits each repeat order with what was expected of it, and gives what is expected of the next.
    #[inline(always)]
    fn replay(&self, row: &Row, mut visit: impl FnMut(&Order, f64)) -> f64 {
        let (orders, usual) = (row.orders, self.pull * self.usual[usize::from(row.account.profile)]);
        let (mut mean, mut weight) = (self.after_first * orders[0].amount, 1.0);
        // Fading shifts weight to the later amounts, and takes none from the customer's own.
        let expected = |mean: f64, count: usize| ((mean * count as f64 + usual) / (count as f64 + self.pull)).max(1e-9);
        for (count, pair) in (1..).zip(orders.windows(2)) {
            visit(&pair[1], expected(mean, count));
            weight = weight * self.memory[usize::from(pair[1].step - pair[0].step)] + 1.0;
            mean += (pair[1].amount - mean) / weight;
        }
        expected(mean, orders.len())
    }
}

fn after_first(rows: &[Row]) -> f64 {
    let (mut firsts, mut seconds, mut squares) = (0.0, 0.0, 0.0);
    for row in rows {
        if let [first, second, ..] = row.orders {
            firsts += row.customers * first.amount;
            seconds += row.customers * second.amount;
            squares += row.customers * (second.amount - first.amount).powi(2);
        }
    }
    let is_clear = (seconds - firsts).abs() > 3.0 * squares.sqrt();
    if is_clear && firsts > 0.0 && seconds > 0.0 { seconds / firsts } else { 1.0 }
}

/// An analysis of variance, of amounts that have a mean of 1.
fn differ(levels: &[Sums]) -> bool {
    let (mut customers, mut between, mut squares, mut filled) = (0.0, 0.0, 0.0, 0);
    for own in levels.iter().filter(|own| own.customers > 0.0) {
        customers += own.customers;
        between += own.customers * (own.mean() - 1.0).powi(2);
        squares += own.squares;
        filled += 1;
    }
    let variance = squares / customers - 1.0;
    filled > 1 && variance > 1e-9 && chi_squared_tail(between / variance, filled - 1) < CLEAR
}

impl Sums {
    fn add(&mut self, other: Self, times: f64) {
        self.customers += times * other.customers;
        self.total += times * other.total;
        self.squares += times * other.squares;
    }

    fn mean(self) -> f64 {
        self.total / self.customers
    }
}
