//! BG/NBD (Fader, Hardie & Lee 2005): purchases come at a rate λ, a gamma over households, and after each repeat
//! purchase a household drops out with probability p, a beta.

use super::bgbb::{Beta, Rising};
use super::gamma::{Gamma, Wait, future};
use super::jet::Jet;
use super::{Outlook, Window};
use crate::panel::ledger::History;
use crate::stats::newton::Local;
use crate::stats::shares;

pub struct Forecast {
    purchase: Gamma,
    dropout: Beta,
    ticks_per_period: f64,
    /// The log of each time ahead, and its weight.
    future: Vec<(f64, f64)>,
    /// By x, each made when first needed.
    rows: Vec<Option<Row>>,
    longest: usize,
}

struct Row {
    /// The share of its present rate at which an active household is expected to buy, by the log of the purchases
    /// that it would have made by then at that rate.
    fading: Vec<f64>,
    /// DET of an active household, by tick; NaN until needed.
    purchases: Vec<f64>,
}

/// The grid of `Row::fading`: its first point, step and length.
const GRID: (f64, f64, usize) = (-12.0, 0.25, 108);

/// `L = E[λˣe^(−λT)]·E[(1 − p)ˣ] + E[λˣe^(−λt_x)]·E[p(1 − p)^(x−1)]`, the second term only for repeat buyers.
pub fn log_likelihood(
    at: &[f64],
    histories: &[History],
    most_repeats: u32,
    longest: u32,
    ticks_per_period: f64,
) -> Local {
    let (purchase, dropout) = (Gamma::new(&at[..2]), Rising::new(&at[2..], 1, most_repeats));
    let waits: Vec<Wait> = (0..=longest).map(|tick| purchase.wait(f64::from(tick) / ticks_per_period)).collect();
    let moments = purchase.moments(most_repeats);
    let mut total = Jet::ZERO;
    for alike in histories.chunk_by(|a, b| a.repeats == b.repeats) {
        let x = alike[0].repeats;
        let [stays, leaves] =
            [dropout.all_fail(x), dropout.succeeds_after(x.max(1) - 1)].map(|log| (log.value(), log.relative()));
        let mut households = 0.0;
        for history in alike {
            let term = |tick: u32, (level, dropout)| {
                let buying = waits[tick as usize].log_chance(x);
                (buying.value() + level, Jet::product(buying.relative(), dropout))
            };
            let (alive, gone) = (term(history.observed, stays), term(history.last, leaves));
            let (large, small) = if x > 0 && gone.0 > alive.0 { (&gone, &alive) } else { (&alive, &gone) };
            let likelihood = large.1.plus(if x > 0 { (small.0 - large.0).exp() } else { 0.0 }, &small.1);
            total = total.plus(history.households, &likelihood.ln(large.0));
            households += history.households;
        }
        total = total.plus(households, &Jet::of_buying(moments[x as usize]));
    }
    total.local()
}

impl Forecast {
    pub fn new(at: &[f64], longest: u32, ticks_per_period: f64, window: Window) -> Self {
        let future = future(window).into_iter().map(|(time, weight)| (time.ln(), weight)).collect();
        Self {
            purchase: Gamma::new(&at[..2]),
            dropout: Rising::new(&at[2..], 0, 0).beta,
            ticks_per_period,
            future,
            rows: Vec::new(),
            longest: longest as usize,
        }
    }

    /// An active household is expected to buy at `(r + x)/(α + T)·E[(1 + pt/(α + T))^−(r + x + 1)]` at time t ahead.
    /// The textbook's ₂F₁ for the integral of that has no discounting, and divides by `a − 1`.
    pub fn of(&mut self, history: &History) -> Outlook {
        let (x, [r, alpha], [a, b]) =
            (f64::from(history.repeats), self.purchase.shape_and_rate(), self.dropout.shapes());
        let [last, time] = [history.last, history.observed].map(|tick| f64::from(tick) / self.ticks_per_period);
        let odds_gone =
            if x > 0.0 { a / (b + x - 1.0) * ((r + x) * ((time - last) / (alpha + last)).ln_1p()).exp() } else { 0.0 };
        self.rows.resize_with(self.rows.len().max(history.repeats as usize + 1), || None);
        let row = self.rows[history.repeats as usize].get_or_insert_with(|| Row {
            fading: fading(r + x, a, b + x),
            purchases: vec![f64::NAN; self.longest + 1],
        });
        let purchases = &mut row.purchases[history.observed as usize];
        if purchases.is_nan() {
            let rate = self.purchase.after(history.repeats, time);
            let log_rate = rate.ln();
            *purchases = rate
                * self
                    .future
                    .iter()
                    .map(|(log_time, weight)| weight * interpolate(&row.fading, log_rate + log_time))
                    .sum::<f64>()
                    .max(0.0);
        }
        let active = 1.0 / (1.0 + odds_gone);
        Outlook { active, purchases: active * *purchases }
    }
}

fn fading(shape: f64, a: f64, b: f64) -> Vec<f64> {
    let chances = beta_nodes(a, b);
    let at = |index: usize| {
        let expected = (GRID.0 + GRID.1 * index as f64).exp();
        chances.iter().map(|(p, weight)| weight * (-(shape + 1.0) * (p * expected / shape).ln_1p()).exp()).sum()
    };
    (0..GRID.2).map(at).collect()
}

/// Points and weights that stand in for a beta, however narrow or U-shaped. What is left of a function after its
/// straight line from 0 to 1 is integrated against Beta(a + 1, b + 1), whose tails are short on the logit scale.
fn beta_nodes(a: f64, b: f64) -> Vec<(f64, f64)> {
    let (centre, step) = (((a + 1.0) / (b + 1.0)).ln(), (0.7 * (1.0 / (a + 1.0) + 1.0 / (b + 1.0)).sqrt()).min(0.7));
    let point = |index: i32| 1.0 / (1.0 + (-centre - f64::from(index) * step).exp());
    let log_density =
        |p: f64| (a + 1.0) * (p / point(0)).ln() + (b + 1.0) * ((point(0) - p) / (1.0 - point(0))).ln_1p();
    let points: Vec<f64> = (-30..=30).map(point).filter(|&p| log_density(p) > -18.0 && p < 1.0).collect();
    let densities = shares(&points.iter().map(|&p| log_density(p).exp()).collect::<Vec<_>>());
    let mean = a / (a + b);
    let mut nodes: Vec<(f64, f64)> = points
        .iter()
        .zip(densities)
        .map(|(&p, density)| (p, density * mean * b / (a + b + 1.0) / (p * (1.0 - p))))
        .collect();
    let (mass, moment) =
        nodes.iter().fold((0.0, 0.0), |(mass, moment), (p, weight)| (mass + weight, moment + weight * p));
    nodes.extend([(1.0, mean - moment), (0.0, 1.0 - mass - (mean - moment))]);
    nodes
}

/// The cubic through the four nearest points of the grid.
fn interpolate(values: &[f64], at: f64) -> f64 {
    let position = ((at - GRID.0) / GRID.1).clamp(1.0, GRID.2 as f64 - 2.001);
    let (near, t) = (&values[position as usize - 1..][..4], position - position.floor());
    (t * (t - 1.0) * (near[3] * (t + 1.0) - near[0] * (t - 2.0))
        + 3.0 * (t + 1.0) * (t - 2.0) * (near[1] * (t - 1.0) - near[2] * t))
        / 6.0
}
