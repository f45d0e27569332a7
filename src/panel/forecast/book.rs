//! A brand's orders, customer by customer, on the steps that the forecast counts time in.

use super::steps::Steps;
use crate::input::panel::{Purchase, Trait};
use crate::panel::ledger::History;
use std::cmp::Ordering;
use std::ops::Range;

pub struct Book {
    pub steps: Steps,
    /// By first order, and then so that those with the same history up to any step stand together.
    pub accounts: Vec<Account>,
    /// Each combination of the traits' levels that some customer has.
    pub profiles: Vec<Vec<u8>>,
    /// How many levels each trait has.
    pub levels: Vec<usize>,
    orders: Vec<Order>,
}

#[derive(Clone)]
pub struct Account {
    pub household: u32,
    /// The step of its first order.
    pub first: u16,
    pub profile: u16,
    orders: Range<u32>,
}

/// All that a customer paid on one day, or in one period of a file without dates.
#[derive(Clone, Copy, Default)]
pub struct Order {
    pub step: u16,
    pub tick: u16,
    pub amount: f64,
}

/// Customers as they stood at the end of `step`.
pub struct Sample<'a> {
    pub book: &'a Book,
    pub step: usize,
    pub rows: Vec<Row<'a>>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub account: &'a Account,
    pub orders: &'a [Order],
    pub customers: f64,
}

impl Book {
    /// `purchases` are by day if the file has dates, and in order of time.
    pub fn new<'a>(purchases: impl Iterator<Item = &'a Purchase> + Clone, steps: Steps, traits: &[Trait]) -> Self {
        let households = purchases.clone().map(|own| own.household as usize + 1).max().unwrap_or(0);
        let mut starts = vec![0_u32; households + 1];
        for purchase in purchases.clone() {
            starts[purchase.household as usize + 1] += 1;
        }
        for household in 0..households {
            starts[household + 1] += starts[household];
        }
        let (mut orders, mut ends, mut step) = (vec![Order::default(); starts[households] as usize], starts.clone(), 0);
        for purchase in purchases {
            while step + 1 < steps.count() && steps.ends[step] < purchase.tick {
                step += 1;
            }
            let end = &mut ends[purchase.household as usize];
            orders[*end as usize] = Order { step: step as u16, tick: purchase.tick as u16, amount: purchase.spend };
            *end += 1;
        }

        let buyers = || (0..households).filter(|&household| starts[household] < ends[household]);
        let levels_of = |household: usize| traits.iter().map(move |own| own.of_household[household]);
        let mut profiles: Vec<Vec<u8>> = Vec::new();
        let place_of = |profiles: &[Vec<u8>], household: usize| {
            profiles.binary_search_by(|profile| profile.iter().copied().cmp(levels_of(household)))
        };
        for household in buyers() {
            if let Err(place) = place_of(&profiles, household) {
                profiles.insert(place, levels_of(household).collect());
            }
        }
        let account = |household: usize| Account {
            household: household as u32,
            first: orders[starts[household] as usize].step,
            profile: place_of(&profiles, household).unwrap_or(0) as u16,
            orders: starts[household]..ends[household],
        };
        let mut accounts: Vec<Account> = buyers().map(account).collect();
        accounts.sort_unstable_by(|a, b| {
            a.first.cmp(&b.first).then_with(|| by_history(a.of(&orders), b.of(&orders))).then(a.profile.cmp(&b.profile))
        });

        // Every pass goes through the accounts in order, so their orders are laid out in it.
        let mut sorted = Vec::with_capacity(orders.len());
        for account in &mut accounts {
            let start = sorted.len() as u32;
            sorted.extend_from_slice(account.of(&orders));
            account.orders = start..sorted.len() as u32;
        }
        Self { levels: traits.iter().map(|own| own.levels.len()).collect(), orders: sorted, steps, accounts, profiles }
    }

    /// A customer's orders up to the end of `step`.
    pub fn orders(&self, account: &Account, step: usize) -> &[Order] {
        let all = account.of(&self.orders);
        &all[..all.partition_point(|order| usize::from(order.step) <= step)]
    }

    /// With a row for each customer known at the end of `step`, but for those that `weights` leaves out.
    pub fn sample(&self, step: usize, weights: Option<&[f64]>) -> Sample<'_> {
        let mut rows = Vec::new();
        for account in self.accounts.iter().take_while(|account| usize::from(account.first) <= step) {
            let customers = weights.map_or(1.0, |weights| weights[account.household as usize]);
            if customers > 0.0 {
                rows.push(Row { account, orders: self.orders(account, step), customers });
            }
        }
        Sample { book: self, step, rows }
    }
}

impl Account {
    fn of<'a>(&self, orders: &'a [Order]) -> &'a [Order] {
        &orders[self.orders.start as usize..self.orders.end as usize]
    }
}

impl<'a> Sample<'a> {
    /// Customers with the same history are told apart by profile only if `by_profile`.
    pub fn merged(&self, by_profile: bool) -> Self {
        let mut rows: Vec<Row> = Vec::new();
        // Where the rows with the latest history start.
        let mut alike = 0;
        for &row in &self.rows {
            if !rows.last().is_some_and(|last| has_same_steps(last.orders, row.orders)) {
                alike = rows.len();
            }
            match rows[alike..].iter_mut().find(|own| !by_profile || own.account.profile == row.account.profile) {
                Some(own) => own.customers += row.customers,
                None => rows.push(row),
            }
        }
        Self { rows, ..*self }
    }

    /// About `most` rows, taken at even intervals. Each stands for the customers that were passed over.
    pub fn thinned(&self, most: usize) -> Self {
        let stride = (self.rows.len() as f64 / most as f64).max(1.0);
        let (mut rows, mut passed) = (Vec::new(), stride / 2.0);
        for &row in &self.rows {
            if row.customers >= stride {
                rows.push(row);
                continue;
            }
            passed += row.customers;
            if passed >= stride {
                passed -= stride;
                rows.push(Row { customers: stride, ..row });
            }
        }
        Self { rows, ..*self }
    }

    /// The same customers as they stood at an earlier step.
    pub fn until(&self, step: usize) -> Self {
        let known = self.rows.iter().filter(|row| usize::from(row.account.first) <= step);
        let rows = known.map(|&row| Row { orders: self.book.orders(row.account, step), ..row }).collect();
        Self { book: self.book, step, rows }
    }

    /// The step of the first order of all, which for a new brand is not the file's first.
    pub fn start(&self) -> usize {
        self.book.accounts[0].first.into()
    }

    pub fn years_seen(&self) -> f64 {
        (self.step + 1 - self.start()) as f64 / self.book.steps.in_a_year
    }

    pub fn repeat_buyers(&self) -> f64 {
        self.rows.iter().filter(|row| row.last().step > row.account.first).map(|row| row.customers).sum()
    }
}

impl Row<'_> {
    pub fn last(&self) -> &Order {
        &self.orders[self.orders.len() - 1]
    }
}

/// A customer's orders, a step at a time.
pub fn visits(orders: &[Order]) -> impl Iterator<Item = &[Order]> {
    orders.chunk_by(|a, b| a.step == b.step)
}

/// As BG/BB sees those orders at the end of `step`.
pub fn history(orders: &[Order], step: usize) -> History {
    let (first, last) = (u32::from(orders[0].step), u32::from(orders[orders.len() - 1].step));
    let repeats = visits(orders).count() as u32 - 1;
    History { repeats, last: last - first, observed: step as u32 - first, households: 1.0, quantity: 0.0 }
}

pub fn has_same_steps(a: &[Order], b: &[Order]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.step == b.step)
}

/// No further order counts as the latest one of all. Ids play no part, so renaming customers changes no figure.
fn by_history(a: &[Order], b: &[Order]) -> Ordering {
    let steps = |orders| <[Order]>::iter(orders).map(|order| order.step).chain([u16::MAX]);
    let details = |orders| <[Order]>::iter(orders).map(|order| (order.tick, (100.0 * order.amount).round() as i64));
    steps(a).cmp(steps(b)).then_with(|| details(a).cmp(details(b)))
}
