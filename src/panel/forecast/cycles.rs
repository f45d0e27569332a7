//! Whether customers pay at fixed intervals, and which.

use super::book::{Order, Row, Sample};
use serde::{Deserialize, Serialize};

/// One interval of renewal. Times are in ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cycle {
    pub length: f64,
    /// How far from that a payment is still on time.
    slack: f64,
    /// The mean logarithm of a first payment.
    usual: f64,
    /// By the ticks since a payment: the share of renewals that came later still.
    later: Vec<f64>,
}

/// A customer's run of payments.
#[derive(Clone, Copy)]
pub struct Run {
    pub cycle: usize,
    pub renewals: u32,
    /// Since the latest.
    pub silence: u32,
}

/// In days: a fortnight, a month or four weeks, and so on to a year.
const LENGTHS: [f64; 7] = [14.0, 29.5, 43.0, 60.0, 90.0, 182.0, 365.0];
/// The share of all gaps that must be on time. Customers who skip, or merely like a season, stay below it.
const ON_TIME: f64 = 0.85;
const FEWEST_RENEWALS: f64 = 10.0;
const LEAST_SHARE: f64 = 0.005;

/// None, unless nearly every order is a renewal.
pub fn find(sample: &Sample) -> Vec<Cycle> {
    let steps = &sample.book.steps;
    let mut gaps: Vec<f64> = vec![0.0; steps.ends[sample.step] as usize + 1];
    for row in &sample.rows {
        row.orders.windows(2).for_each(|pair| gaps[usize::from(pair[1].tick - pair[0].tick)] += row.customers);
    }
    let (all, day) = (gaps.iter().sum::<f64>(), steps.ticks_a_year() / 365.0);
    // Week numbers give a gap only to within a week.
    let grain = if steps.is_dated || steps.year() < 52 { 0.0 } else { 0.99 };
    let (mut cycles, mut on_time) = (Vec::new(), 0.0);
    for days in LENGTHS {
        let (length, slack) = (days * day, (day * (2.0 + 0.08 * days).min(15.0)).max(grain));
        let near = || gaps.iter().zip(0..).filter(move |&(_, gap)| (f64::from(gap) - length).abs() <= slack);
        let count: f64 = near().map(|(count, _)| count).sum();
        // Heavy shoppers buy in every period too, but not for the same amount.
        let is_telling = || slack < length / 3.0 && (length > 1.5 * steps.ticks_each() || has_fixed_amounts(sample));
        if count >= FEWEST_RENEWALS.max(LEAST_SHARE * all) && is_telling() {
            let mean = near().map(|(count, gap)| count * f64::from(gap)).sum::<f64>() / count;
            let of_calendar = steps.ticks_a_year() / (steps.ticks_a_year() / mean).round();
            let length = if days > 29.0 && (mean / of_calendar - 1.0).abs() < 0.008 { of_calendar } else { mean };
            cycles.push(Cycle { length, slack, usual: 0.0, later: vec![0.0; (3.0 * length) as usize + 1] });
            on_time += count;
        }
    }
    let mut cycles = kept(sample, cycles);
    if on_time < ON_TIME * all || !is_kept_to(sample, &cycles) {
        return Vec::new();
    }
    describe(sample, &mut cycles);
    cycles
}

fn has_fixed_amounts(sample: &Sample) -> bool {
    let pairs = || sample.rows.iter().flat_map(|row| row.orders.windows(2));
    let same = pairs().filter(|pair| (pair[1].amount - pair[0].amount).abs() <= 0.02 * pair[0].amount).count();
    10 * same >= 7 * pairs().count()
}

/// Those that are enough customers' usual gap. One long gap may be a pause in a shorter cycle, unless it is a year.
fn kept(sample: &Sample, cycles: Vec<Cycle>) -> Vec<Cycle> {
    let (mut customers, year) = (vec![0.0; cycles.len()], sample.book.steps.ticks_a_year());
    for row in &sample.rows {
        if let Some(cycle) = own_cycle(&cycles, row.orders)
            && (cycle == 0 || cycles[cycle].on_time(row.orders) > 1 || cycles[cycle].length > 0.9 * year)
        {
            customers[cycle] += row.customers;
        }
    }
    let fewest = FEWEST_RENEWALS.max(0.03 * customers.iter().sum::<f64>());
    cycles.into_iter().zip(customers).filter(|&(_, own)| own >= fewest).map(|(cycle, _)| cycle).collect()
}

/// Whether customers keep each to one cycle, as those who buy at random intervals do not.
fn is_kept_to(sample: &Sample, cycles: &[Cycle]) -> bool {
    let (mut on_time, mut all) = (0.0, 0.0);
    for row in &sample.rows {
        all += row.customers * (row.orders.len() - 1) as f64;
        if let Some(cycle) = own_cycle(cycles, row.orders) {
            on_time += row.customers * cycles[cycle].on_time(row.orders) as f64;
        }
    }
    on_time >= 0.8 * all
}

/// The cycle that most of a customer's payments keep to.
fn own_cycle(cycles: &[Cycle], orders: &[Order]) -> Option<usize> {
    let counts = cycles.iter().map(|cycle| cycle.on_time(orders)).enumerate().rev();
    counts.filter(|&(_, count)| count > 0).max_by_key(|&(_, count)| count).map(|(cycle, _)| cycle)
}

fn describe(sample: &Sample, cycles: &mut [Cycle]) {
    let mut customers = vec![0.0; cycles.len()];
    for row in &sample.rows {
        let Some(place) = own_cycle(cycles, row.orders) else { continue };
        let cycle = &mut cycles[place];
        customers[place] += row.customers;
        cycle.usual += row.customers * row.orders[0].amount.max(0.0).ln_1p();
        let mut later = std::mem::take(&mut cycle.later);
        cycle.each_renewal(row.orders, |gap| {
            later[(gap as usize - 1).min((3.0 * cycle.length) as usize)] += row.customers
        });
        cycle.later = later;
    }
    for (cycle, customers) in cycles.iter_mut().zip(customers) {
        cycle.usual /= f64::max(customers, 1.0);
        for gap in (1..cycle.later.len()).rev() {
            cycle.later[gap - 1] += cycle.later[gap];
        }
        let all = cycle.later[0].max(1.0);
        cycle.later.iter_mut().for_each(|later| *later /= all);
    }
}

impl Run {
    /// A customer who has yet to renew is taken to be on the plan whose price is nearest.
    pub fn new(cycles: &[Cycle], row: &Row, now: u32) -> Self {
        let paid = row.orders[0].amount.max(0.0).ln_1p();
        let distance = |&cycle: &usize| (cycles[cycle].usual - paid).abs();
        let nearest = || (0..cycles.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let cycle = if cycles.len() == 1 { 0 } else { own_cycle(cycles, row.orders).or_else(nearest).unwrap_or(0) };
        let mut renewals = 0;
        let latest = cycles[cycle].each_renewal(row.orders, |_| renewals += 1);
        Self { cycle, renewals, silence: now - latest }
    }
}

impl Cycle {
    /// The share of renewals that come after so long a silence. None is late before the longest month is over.
    pub fn later(&self, silence: u32) -> f64 {
        if f64::from(silence) < self.length {
            return 1.0;
        }
        self.later.get(silence as usize).copied().unwrap_or(0.0)
    }

    fn on_time(&self, orders: &[Order]) -> usize {
        orders
            .windows(2)
            .filter(|pair| (f64::from(pair[1].tick - pair[0].tick) - self.length).abs() <= self.slack)
            .count()
    }

    /// Visits the gap before each renewal, and gives the tick of the latest. An order between two is an extra.
    fn each_renewal(&self, orders: &[Order], mut visit: impl FnMut(u32)) -> u32 {
        let mut latest = u32::from(orders[0].tick);
        for order in orders {
            let gap = u32::from(order.tick) - latest;
            if f64::from(gap) >= 0.6 * self.length {
                visit(gap);
                latest += gap;
            }
        }
        latest
    }
}
