//! The shifted beta-geometric (Fader & Hardie 2007), for customers who pay at fixed intervals.
//!
//! At each renewal a customer leaves with its own chance θ, a beta over customers. With the beta's mean p and
//! `φ = 1/(α + β)`, one who has renewed n times leaves at the next with chance `p/(1 + nφ)`. A group multiplies the
//! odds of p. A payment that is overdue may yet come, as often as late ones have.

use super::book::{Book, Row, Sample};
use super::cycles::{Cycle, Run, has_fixed_amounts};
use super::terms::{Groups, Prior};
use super::window::Weights;
use crate::panel::spread::Spread;
use crate::panel::timing::Outlook;
use crate::stats::special::hypergeometric;
use crate::stats::weighted_mean;
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Renewals {
    pub cycles: Vec<Cycle>,
    pub groups: Groups,
    /// For each cycle the log odds of p and `ln φ`, and then the groups' effects.
    at: Vec<f64>,
    /// What all repeat orders came to, over the renewals among them.
    extras: f64,
    has_fixed_amounts: bool,
    pub log_likelihood: f64,
}

/// A customer's payments within a window, discounted.
#[derive(Clone, Copy, Default)]
pub struct Payments {
    pub outlook: Outlook,
    pub spread: Spread,
}

/// Customers who are alike to the model.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    group: usize,
    cycle: usize,
    renewals: u32,
    /// 0 until a payment could have come.
    silence: u32,
}

/// With no horizon, those after so many are summed by ₂F₁.
const MOST_PAYMENTS: u32 = 600;
const TOLERANCE: f64 = 1e-4;

impl Renewals {
    /// `None` if the search does not settle.
    pub fn fit(sample: &Sample, cycles: &[Cycle], has_cohorts: bool, traits: &[usize]) -> Option<Self> {
        let (book, groups) = (sample.book, Groups::new(sample.book, sample.step, has_cohorts, traits));
        let (mut kinds, mut billed, mut paid) = (BTreeMap::<Kind, f64>::new(), 0.0, 0.0);
        for row in &sample.rows {
            let run = Run::new(cycles, row, book.steps.ends[sample.step]);
            let silence = match cycles[run.cycle].later(run.silence) {
                1.0 => 0,
                0.0 => u32::MAX,
                _ => run.silence,
            };
            let kind = Kind { group: groups.of(book, row.account), cycle: run.cycle, renewals: run.renewals, silence };
            *kinds.entry(kind).or_default() += row.customers;
            billed += row.customers * cycles[run.cycle].bills(row.orders).iter().sum::<f64>();
            paid += row.customers * row.orders[1..].iter().map(|order| order.amount).sum::<f64>();
        }
        let mut prior = Prior::flat(2 * cycles.len() + groups.effects(book));
        for parameter in 0..2 * cycles.len() {
            prior.near(parameter, -1.5, 3.0);
        }
        groups.assume(book, 2 * cycles.len(), &mut prior);
        let (mut at, extras) = (prior.mean.clone(), if billed > 0.0 { paid / billed } else { 1.0 });
        let has_fixed_amounts = has_fixed_amounts(sample, cycles);
        let mut model =
            Self { cycles: cycles.into(), groups, at: Vec::new(), extras, has_fixed_amounts, log_likelihood: 0.0 };
        let mut information = DMatrix::zeros(at.len(), at.len());
        model.each_score(book, &kinds, at.as_slice(), &mut |customers, _, scores| {
            for &(row, a) in scores {
                scores.iter().for_each(|&(column, b)| information[(row, column)] += customers * a * b);
            }
        });
        let likelihood = |at: &[f64]| {
            let (mut value, mut gradient) = (0.0, DVector::zeros(at.len()));
            model.each_score(book, &kinds, at, &mut |customers, own, scores| {
                value += customers * own;
                scores.iter().for_each(|&(parameter, score)| gradient[parameter] += customers * score);
            });
            (value, gradient)
        };
        model.log_likelihood = prior.climb(&mut at, information, TOLERANCE, &likelihood)?;
        model.at = at.as_slice().into();
        Some(model)
    }

    /// α and β, for a customer on that cycle with no effects.
    pub fn parameters(&self, cycle: usize) -> [f64; 2] {
        let (p, phi) = (logistic(self.at[2 * cycle]), self.at[2 * cycle + 1].exp());
        [p / phi, (1.0 - p) / phi]
    }

    /// The chance of leaving at each renewal in turn, from the first.
    pub fn leaving(&self, book: &Book, group: usize, cycle: usize) -> impl Fn(u32) -> f64 + use<> {
        let (p, phi) = self.mean_and_spread(book, &self.at, group, cycle);
        move |renewals| p / (1.0 + f64::from(renewals) * phi)
    }

    /// What a customer's next renewals should bring, with their share of extras; `None` before its first. A fixed price
    /// is the middle of the last three, which one month's offer does not move. Otherwise it is the last year's mean.
    pub fn amount(&self, book: &Book, row: &Row) -> Option<f64> {
        let cycle = &self.cycles[Run::new(&self.cycles, row, row.last().tick.into()).cycle];
        let bills = cycle.bills(row.orders);
        let in_a_year = (book.steps.ticks_a_year() / cycle.length).round().max(1.0) as usize;
        let bill = match bills[..] {
            [.., a, b, c] if self.has_fixed_amounts && in_a_year > 2 => c.clamp(a.min(b), a.max(b)),
            [.., latest] if self.has_fixed_amounts => latest,
            _ => weighted_mean(bills.iter().rev().take(in_a_year).map(|&bill| (1.0, bill)))?,
        };
        Some(self.extras * bill)
    }

    /// For each row.
    pub fn payments(&self, sample: &Sample, weights: &Weights) -> Vec<Payments> {
        let (book, force) = (sample.book, weights.window.force / sample.book.steps.ticks_each());
        let reach = weights.reach() * book.steps.ticks_each();
        let mut known: BTreeMap<Kind, Payments> = BTreeMap::new();
        let mut runs: BTreeMap<(usize, usize, u32, u32), [f64; 3]> = BTreeMap::new();
        let mut payments = Vec::with_capacity(sample.rows.len());
        for row in &sample.rows {
            let Run { cycle, renewals, silence } = Run::new(&self.cycles, row, book.steps.ends[sample.step]);
            let (group, length) = (self.groups.of(book, row.account), self.cycles[cycle].length);
            let later = self.cycles[cycle].later(silence);
            if later == 0.0 {
                payments.push(Payments::default());
                continue;
            }
            payments.push(*known.entry(Kind { group, cycle, renewals, silence }).or_insert_with(|| {
                let leaving = self.leaving(book, group, cycle);
                let pays = 1.0 - leaving(renewals) / (leaving(renewals) + (1.0 - leaving(renewals)) * later);
                let due = (length - f64::from(silence)).max(1.0);
                let count = ((reach + 0.01 - due) / length + 1.0).max(0.0) as u32;
                let [mean, square, most] = *runs.entry((group, cycle, renewals, count)).or_insert_with(|| {
                    let discount = (-force * length).exp();
                    let staying = |ahead: u32| 1.0 - leaving(renewals + ahead);
                    if weights.window.periods.is_some() || count <= MOST_PAYMENTS {
                        return run_of_payments(count, discount, staying, 0.0);
                    }
                    let (p, phi) = self.mean_and_spread(book, &self.at, group, cycle);
                    let rest =
                        hypergeometric((1.0 - p) / phi + f64::from(renewals + MOST_PAYMENTS + 1), p / phi, discount);
                    run_of_payments(MOST_PAYMENTS, discount, staying, rest)
                });
                let worth = (-force * due).exp();
                let active = if f64::from(silence) < length { 1.0 } else { pays };
                Payments {
                    outlook: Outlook { active, purchases: pays * worth * mean },
                    spread: Spread {
                        any: if count > 0 { pays } else { 0.0 },
                        square: pays * worth * worth * square,
                        most: worth * most,
                    },
                }
            }));
        }
        payments
    }

    fn mean_and_spread(&self, book: &Book, at: &[f64], group: usize, cycle: usize) -> (f64, f64) {
        let effect = self.groups.effect(book, group, &at[2 * self.cycles.len()..]);
        (logistic(at[2 * cycle] + effect), at[2 * cycle + 1].exp())
    }

    /// Visits each kind's customers, its log-likelihood, and its slope in each parameter that bears on it.
    fn each_score(&self, book: &Book, kinds: &BTreeMap<Kind, f64>, at: &[f64], visit: &mut Visit) {
        for (&Kind { group, cycle, renewals, silence }, &customers) in kinds {
            let (p, phi) = self.mean_and_spread(book, at, group, cycle);
            let (mut value, mut of_odds, mut of_phi) = (0.0, 0.0, 0.0);
            for n in 0..=renewals {
                let leaves = p / (1.0 + f64::from(n) * phi);
                // The chance of what was seen, and its slope in the chance of leaving.
                let (chance, slope) = if n < renewals {
                    (1.0 - leaves, -1.0)
                } else {
                    let later = self.cycles[cycle].later(silence);
                    (leaves + (1.0 - leaves) * later, 1.0 - later)
                };
                value += chance.ln();
                of_odds += slope / chance * leaves * (1.0 - p);
                of_phi -= slope / chance * leaves * (1.0 - leaves / p);
            }
            let mut scores = vec![(2 * cycle, of_odds), (2 * cycle + 1, of_phi)];
            let effects = self.groups.effects_of(book, group).into_iter();
            scores.extend(effects.map(|effect| (2 * self.cycles.len() + effect, of_odds)));
            visit(customers, value, &scores);
        }
    }
}

type Visit<'a> = dyn FnMut(f64, f64, &[(usize, f64)]) + 'a;

/// The mean, the mean square and the greatest sum of up to `count` payments, once the first is sure. `rest` is what
/// all the later ones are worth, as a multiple of the first of them.
fn run_of_payments(count: u32, discount: f64, staying: impl Fn(u32) -> f64, rest: f64) -> [f64; 3] {
    let (mut chance, mut worth, [mut mean, mut square, mut sum]) = (1.0, 1.0, [0.0; 3]);
    for ahead in 1..=count {
        mean += chance * worth;
        square += chance * worth * (2.0 * sum + worth);
        sum += worth;
        chance *= staying(ahead);
        worth *= discount;
    }
    [mean + chance * worth * rest, square + chance * worth * rest * (2.0 * sum + worth * rest), sum + worth * rest]
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
