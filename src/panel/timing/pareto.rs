//! Pareto/NBD (Schmittlein, Morrison & Colombo 1987): purchases come at a rate λ until a dropout that comes at a rate
//! μ, both gammas over households.
//!
//! The textbook likelihood takes differences of ₂F₁, which fails for heavy buyers and on every edge. Here the integral
//! over the time of dropout is summed tick by tick, from terms that are all positive.

use super::gamma::{Gamma, Wait, future};
use super::jet::{Dual2, Jet};
use super::sweep::{Lifetimes, Survivors};
use super::{Outlook, Window};
use crate::panel::ledger::History;
use crate::stats::quadrature;

pub struct Pareto {
    moments: Vec<Dual2>,
    /// The buying wait and `ln S`, at each whole tick.
    ticks: Vec<(Wait, Dual2)>,
    /// The times of dropout within each tick.
    nodes: Vec<Vec<Node>>,
}

struct Node {
    wait: Wait,
    /// The log of the dropout's density times the node's weight.
    level: f64,
    density: Dual2,
}

pub struct Forecast {
    survivors: Survivors<Pareto>,
    purchase: Gamma,
    dropout: Gamma,
    ticks_per_period: f64,
    future: Vec<(f64, f64)>,
    /// The discounted life ahead of an active household, by tick; NaN until needed.
    life: Vec<f64>,
}

impl Pareto {
    pub fn new(at: &[f64], most_repeats: u32, longest: u32, ticks_per_period: f64) -> Self {
        let (purchase, dropout) = (Gamma::new(&at[..2]), Gamma::new(&at[2..]));
        let rate = dropout.mean.ln();
        let node = |(ticks, weight): (f64, f64)| {
            let density = rate + dropout.wait(ticks / ticks_per_period).log_chance(1);
            Node {
                wait: purchase.wait(ticks / ticks_per_period),
                level: density.value() + (weight / ticks_per_period).ln(),
                density: density.relative(),
            }
        };
        // The density can be nearly infinite at 0; later a tick is short beside the time that has passed.
        let within = |tick: u32| match tick {
            0 => quadrature::towards_zero(
                1.0,
                (0.1 * ticks_per_period * dropout.shape_and_rate()[1].min(1.0)).max(1e-22),
            )
            .into_iter()
            .map(node)
            .collect(),
            _ => quadrature::panel(tick.into(), (tick + 1).into(), tick < 16 || ticks_per_period < 2.0)
                .map(node)
                .collect(),
        };
        let whole = |tick: u32| [purchase, dropout].map(|rate| rate.wait(f64::from(tick) / ticks_per_period));
        let ticks = (0..=longest).map(whole).map(|[buying, leaving]| (buying, leaving.log_chance(0))).collect();
        Self { moments: purchase.moments(most_repeats), ticks, nodes: (0..longest).map(within).collect() }
    }
}

impl Lifetimes for Pareto {
    fn purchases(&self, x: u32) -> Dual2 {
        self.moments[x as usize]
    }

    fn buying(&self, x: u32, i: u32) -> Dual2 {
        self.ticks[i as usize].0.log_chance(x)
    }

    fn survival(&self, i: u32) -> Dual2 {
        self.ticks[i as usize].1
    }

    fn step(&self, x: u32, i: u32, _: Dual2, [level, next]: [f64; 2]) -> (Jet, f64) {
        let leaving = self.nodes[i as usize].iter().fold(Jet::ZERO, |sum, node| {
            let buying = node.wait.log_chance(x);
            sum.plus((buying.value() + node.level - level).exp(), &Jet::product(buying.relative(), node.density))
        });
        (leaving, (next - level).exp())
    }
}

impl Forecast {
    pub fn new(at: &[f64], longest: u32, ticks_per_period: f64, window: Window) -> Self {
        let survivors = Survivors::new(Pareto::new(at, 0, longest, ticks_per_period), longest);
        Self {
            survivors,
            purchase: Gamma::new(&at[..2]),
            dropout: Gamma::new(&at[2..]),
            ticks_per_period,
            future: future(window),
            life: vec![f64::NAN; longest as usize + 1],
        }
    }

    /// `DET = PACT·(r + x)/(α + T)·∫ exp(−δt)·((β + T)/(β + T + t))ˢ dt`.
    pub fn of(&mut self, history: &History) -> Outlook {
        let (time, life) =
            (f64::from(history.observed) / self.ticks_per_period, &mut self.life[history.observed as usize]);
        if life.is_nan() {
            let [s, beta] = self.dropout.shape_and_rate();
            *life =
                self.future.iter().map(|(ahead, weight)| weight * (-s * (ahead / (beta + time)).ln_1p()).exp()).sum();
        }
        let active = self.survivors.alive(history);
        Outlook { active, purchases: active * self.purchase.after(history.repeats, time) * *life }
    }
}
