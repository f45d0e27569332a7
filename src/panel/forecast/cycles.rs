//! Whether customers pay at fixed intervals, and which.

use super::book::{Order, Row, Sample};
use super::candidates::MOST_FITTED;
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

/// How an order follows the payment before it.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    OnTime,
    Early,
    Late,
}

/// In days: a fortnight, a month or four weeks, and so on to a year.
const LENGTHS: [f64; 7] = [14.0, 29.5, 43.0, 60.0, 90.0, 182.0, 365.0];
/// The share of renewals that must be on time. Customers who skip, or merely like a season, stay below it.
const ON_TIME: f64 = 0.85;
/// For each renewal. With more orders in between, one on the day is no sign of anything.
const MOST_EXTRAS: f64 = 0.6;
const FEWEST_RENEWALS: f64 = 10.0;
const LEAST_SHARE: f64 = 0.005;

/// The commonest first, or none unless nearly every customer keeps to one.
pub fn find(sample: &Sample) -> Vec<Cycle> {
    let mut cycles = kept(sample, common_gaps(sample));
    if cycles.is_empty() || !is_kept_to(sample, &cycles) {
        return Vec::new();
    }
    describe(sample, &mut cycles);
    cycles
}

pub fn has_fixed_amounts(sample: &Sample, cycles: &[Cycle]) -> bool {
    let (mut same, mut all) = (0, 0);
    for row in &sample.rows {
        cycles[own_cycle(cycles, row.orders).unwrap_or(0)].each_renewal(row.orders, &mut |before, order, _| {
            same += usize::from((order.amount - before.amount).abs() <= 0.02 * before.amount);
            all += 1;
        });
    }
    10 * same >= 7 * all
}

/// The commonest first.
fn common_gaps(sample: &Sample) -> Vec<Cycle> {
    let steps = &sample.book.steps;
    let mut gaps: Vec<f64> = vec![0.0; steps.ends[sample.step] as usize + 1];
    for row in &sample.rows {
        row.orders.windows(2).for_each(|pair| gaps[usize::from(pair[1].tick - pair[0].tick)] += row.customers);
    }
    let (all, year) = (gaps.iter().sum::<f64>(), steps.ticks_a_year());
    // Week numbers give a gap only to within a week.
    let grain = if steps.is_dated || steps.year() < 52 { 0.0 } else { 0.99 };
    let (mut cycles, mut counts) = (Vec::new(), Vec::<f64>::new());
    for days in LENGTHS {
        let (length, slack) = (days * year / 365.0, ((2.0 + 0.08 * days).min(15.0) * year / 365.0).max(grain));
        let near = || gaps.iter().zip(0..).filter(move |&(_, gap)| (f64::from(gap) - length).abs() <= slack);
        let count: f64 = near().map(|(count, _)| count).sum();
        if count < FEWEST_RENEWALS.max(LEAST_SHARE * all) || slack > length / 3.0 {
            continue;
        }
        let mean = near().map(|(count, gap)| count * f64::from(gap)).sum::<f64>() / count;
        let of_calendar = year / (year / mean).round();
        let length = if days > 29.0 && (mean / of_calendar - 1.0).abs() < 0.008 { of_calendar } else { mean };
        let cycle = Cycle { length, slack, usual: 0.0, later: Vec::new() };
        // Heavy shoppers buy in every period too, but not for the same amount.
        if length > 1.5 * steps.ticks_each() || has_fixed_amounts(sample, std::slice::from_ref(&cycle)) {
            let place = counts.partition_point(|&other| other >= count);
            counts.insert(place, count);
            cycles.insert(place, cycle);
        }
    }
    cycles
}

/// Those that are enough customers' usual gap. One odd gap may be a first bill or a pause, unless it is a year.
fn kept(sample: &Sample, cycles: Vec<Cycle>) -> Vec<Cycle> {
    let (mut customers, year) = (vec![0.0; cycles.len()], sample.book.steps.ticks_a_year());
    for row in &sample.thinned(MOST_FITTED).rows {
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
    let (mut on_time, mut judged, mut extras) = (0.0, 0.0, 0.0);
    for row in &sample.thinned(MOST_FITTED).rows {
        extras += row.customers * (row.orders.len() - 1) as f64;
        cycles[own_cycle(cycles, row.orders).unwrap_or(0)].each_renewal(row.orders, &mut |before, _, timing| {
            extras -= row.customers;
            // Where all are billed on one day, the first bill comes early.
            if timing != Timing::Early || before.tick > row.orders[0].tick {
                judged += row.customers;
            }
            if timing == Timing::OnTime {
                on_time += row.customers;
            }
        });
    }
    on_time >= ON_TIME * judged && extras <= MOST_EXTRAS * judged
}

/// The cycle that most of a customer's payments keep to.
fn own_cycle(cycles: &[Cycle], orders: &[Order]) -> Option<usize> {
    let counts = cycles.iter().map(|cycle| cycle.on_time(orders)).enumerate().rev();
    counts.filter(|&(_, count)| count > 0).max_by_key(|&(_, count)| count).map(|(cycle, _)| cycle)
}

fn describe(sample: &Sample, cycles: &mut [Cycle]) {
    let mut customers = vec![0.0; cycles.len()];
    let mut gaps: Vec<Vec<f64>> = cycles.iter().map(|cycle| vec![0.0; (3.0 * cycle.length) as usize + 1]).collect();
    for row in &sample.rows {
        let Some(place) = own_cycle(cycles, row.orders) else { continue };
        customers[place] += row.customers;
        cycles[place].usual += row.customers * row.orders[0].amount.max(0.0).ln_1p();
        let own = &mut gaps[place];
        cycles[place].each_renewal(row.orders, &mut |before, order, _| {
            let longest = own.len() - 1;
            own[usize::from(order.tick - before.tick - 1).min(longest)] += row.customers;
        });
    }
    for ((cycle, customers), mut later) in cycles.iter_mut().zip(customers).zip(gaps) {
        cycle.usual /= f64::max(customers, 1.0);
        for gap in (1..later.len()).rev() {
            later[gap - 1] += later[gap];
        }
        cycle.later = later.iter().map(|own| own / later[0].max(1.0)).collect();
    }
}

impl Run {
    /// A customer who has yet to renew is taken to be on the plan whose price is nearest.
    pub fn new(cycles: &[Cycle], row: &Row, now: u32) -> Self {
        let paid = row.orders[0].amount.max(0.0).ln_1p();
        let distance = |&cycle: &usize| (cycles[cycle].usual - paid).abs();
        let nearest = || (0..cycles.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let cycle = if cycles.len() == 1 { 0 } else { own_cycle(cycles, row.orders).or_else(nearest).unwrap_or(0) };
        let (mut renewals, mut latest) = (0, row.orders[0].tick);
        cycles[cycle].each_renewal(row.orders, &mut |_, order, _| {
            renewals += 1;
            latest = order.tick;
        });
        Self { cycle, renewals, silence: now - u32::from(latest) }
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

    /// The amounts of a customer's renewals.
    pub fn bills(&self, orders: &[Order]) -> Vec<f64> {
        let mut bills = Vec::new();
        self.each_renewal(orders, &mut |_, order, _| bills.push(order.amount));
        bills
    }

    fn on_time(&self, orders: &[Order]) -> usize {
        let mut count = 0;
        self.each_renewal(orders, &mut |_, _, timing| count += usize::from(timing == Timing::OnTime));
        count
    }

    /// Visits each renewal, with the payment before it. It is the order nearest to the day; else an early one of the
    /// full amount; else the next to come. Any other is an extra.
    fn each_renewal(&self, orders: &[Order], visit: &mut dyn FnMut(&Order, &Order, Timing)) {
        let (mut before, mut rest) = (&orders[0], &orders[1..]);
        loop {
            let lateness = |order: &Order| f64::from(order.tick - before.tick) - self.length;
            let due = rest.iter().take_while(|order| lateness(order) <= self.slack).count();
            let distance = |&place: &usize| lateness(&rest[place]).abs();
            let nearest = (0..due).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let (place, timing) = match nearest.filter(|place| distance(place) <= self.slack) {
                Some(place) => (place, Timing::OnTime),
                None => match rest[..due].iter().rposition(|order| order.amount >= 0.9 * before.amount) {
                    Some(place) => (place, Timing::Early),
                    None if due < rest.len() => (due, Timing::Late),
                    None => return,
                },
            };
            visit(before, &rest[place], timing);
            (before, rest) = (&rest[place], &rest[place + 1..]);
        }
    }
}
