//! The likelihood of a model in which a household can drop out at any time: BG/BB and Pareto/NBD.
//!
//! `L(x, t_x, n) = P(x, n)·S(n) + Σ_{i = t_x}^{n−1} E(x, i)`, where P is the chance of the purchases over a life of i
//! ticks, S of surviving them, and E of the purchases and dropping out in the next tick. One backward sweep for each
//! x gives every history its sum in O(1). Entries are divided by `P(x, i)·S(i)`, so nothing underflows.

use super::jet::{Dual2, Jet};
use crate::panel::ledger::History;
use crate::stats::newton::Local;

pub trait Lifetimes {
    /// The part of `ln P(x, i)` that does not depend on i.
    fn purchases(&self, x: u32) -> Dual2;
    /// The rest of it.
    fn buying(&self, x: u32, i: u32) -> Dual2;
    /// `ln S(i)`.
    fn survival(&self, i: u32) -> Dual2;
    /// `E(x, i)` and `P(x, i + 1)·S(i + 1)`, each divided by `P(x, i)·S(i)`. `levels` are the logs of those at i and
    /// i + 1, and `buying` is P at i relative to its value.
    fn step(&self, x: u32, i: u32, buying: Dual2, levels: [f64; 2]) -> (Jet, f64);
}

/// The sums for one x, by tick.
#[derive(Default)]
pub struct Row {
    levels: Vec<f64>,
    /// `Σ E` from here to the end of the row.
    tails: Vec<Jet>,
    /// `P·S` less that. The tail is part of `P·S`, so the difference loses no precision.
    rests: Vec<Jet>,
}

impl Row {
    /// Fills the row for histories with `t_x ≥ from` and `soonest ≤ n ≤ to`.
    pub fn sweep(&mut self, model: &impl Lifetimes, x: u32, [from, soonest, to]: [u32; 3]) {
        let length = self.levels.len().max(to as usize + 2);
        self.levels.resize(length, 0.0);
        self.tails.resize(length, Jet::ZERO);
        self.rests.resize(length, Jet::ZERO);
        let mut tail = Jet::ZERO;
        for tick in (from..=to).rev() {
            let (i, buying, survival) = (tick as usize, model.buying(x, tick), model.survival(tick));
            self.levels[i] = buying.value() + survival.value();
            let buying = buying.relative();
            if tick < to {
                let (leaving, carry) = model.step(x, tick, buying, [self.levels[i], self.levels[i + 1]]);
                tail = leaving.plus(carry, &tail);
            }
            self.tails[i] = tail;
            if tick >= soonest {
                self.rests[i] = Jet::product(buying, survival.relative()).plus(-1.0, &tail);
            }
        }
    }
}

pub fn log_likelihood(model: &impl Lifetimes, histories: &[History]) -> Local {
    let (mut total, mut row) = (Jet::ZERO, Row::default());
    for alike in histories.chunk_by(|a, b| a.repeats == b.repeats) {
        let span = alike.iter().fold([u32::MAX, u32::MAX, 0], |[from, soonest, to], history| {
            [from.min(history.last), soonest.min(history.observed), to.max(history.observed)]
        });
        row.sweep(model, alike[0].repeats, span);
        let mut households = 0.0;
        for history in alike {
            let (last, observed) = (history.last as usize, history.observed as usize);
            let likelihood =
                row.tails[last].plus((row.levels[observed] - row.levels[last]).exp(), &row.rests[observed]);
            total = total.plus(history.households, &likelihood.ln(row.levels[last]));
            households += history.households;
        }
        total = total.plus(households, &Jet::of_buying(model.purchases(alike[0].repeats)));
    }
    total.local()
}

/// The chance that a household has not dropped out by the end of its history, for one history after another.
pub struct Survivors<M> {
    model: M,
    longest: u32,
    /// By x and then tick − x, each made when first needed.
    rows: Vec<Vec<Entry>>,
    scratch: Row,
}

/// A level is `rung + ln(part)`. Rungs are far apart, so that most ratios of levels need no exponential.
#[derive(Clone, Copy)]
struct Entry {
    rung: f64,
    part: f64,
    tail: f64,
}

const RUNG: f64 = 256.0;

impl<M: Lifetimes> Survivors<M> {
    pub fn new(model: M, longest: u32) -> Self {
        Self { model, longest, rows: Vec::new(), scratch: Row::default() }
    }

    #[inline(always)]
    pub fn alive(&mut self, history: &History) -> f64 {
        let x = history.repeats as usize;
        if self.rows.get(x).is_none_or(Vec::is_empty) {
            self.add_row(history.repeats);
        }
        let (then, now) = (self.rows[x][history.last as usize - x], self.rows[x][history.observed as usize - x]);
        let silent = if now.rung == then.rung { now.part } else { now.part * (now.rung - then.rung).exp() };
        let total = then.tail * then.part + silent * (1.0 - now.tail);
        if silent < total { silent / total } else { 1.0 }
    }

    fn add_row(&mut self, x: u32) {
        self.scratch.sweep(&self.model, x, [x, u32::MAX, self.longest]);
        let entry = |i: usize| {
            let rung = (self.scratch.levels[i] / RUNG).ceil() * RUNG;
            Entry { rung, part: (self.scratch.levels[i] - rung).exp(), tail: self.scratch.tails[i].value() }
        };
        self.rows.resize_with(self.rows.len().max(x as usize + 1), Vec::new);
        self.rows[x as usize] = (x as usize..=self.longest as usize).map(entry).collect();
    }
}
