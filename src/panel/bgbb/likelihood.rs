//! The BG/BB log-likelihood, with its exact gradient and Hessian.
//!
//! `L(x, t_x, n) = P(x, n)·S(n) + Σ_{i = t_x}^{n−1} P(x, i)·D(i)`, where P is the chance of the purchases over i
//! periods of life, S of surviving and D of dropping out after exactly i. Each is a ratio of rising factorials, so a
//! few tables serve all households, and one backward sweep for each x gives every history its sum in O(1).

use super::Beta;
use crate::panel::ledger::History;
use crate::panel::search::{Angle, Point};
use crate::stats::newton::Local;
use nalgebra::{DMatrix, DVector};
use std::array::from_fn;

/// A logarithm and its derivatives in one beta's two angles: value, u, v, uu, uv, vv.
type Log = [f64; 6];
/// A product and its derivatives in all four angles: value; p; θ; pp; θθ; pθ. The last slot pads it for SIMD.
type Jet = [f64; 16];

/// The logs of `Π (α + i)`, `Π (β + i)` and `Π (α + β + i)`, each factor scaled by the spread so that it stays finite.
struct Rising {
    successes: Vec<Log>,
    failures: Vec<Log>,
    trials: Vec<Log>,
    beta: Beta,
}

/// At the angles of the purchase beta's mean and spread, and then the dropout beta's.
pub fn log_likelihood(at: &Point, histories: &[History]) -> Local {
    let longest = histories.iter().map(|history| history.observed as usize).max().unwrap_or(0);
    let most_repeats = histories.last().map_or(0, |history| history.repeats as usize);
    let purchase = Rising::new(Angle::new(at[0]), Angle::new(at[1]), most_repeats, longest);
    let dropout = Rising::new(Angle::new(at[2]), Angle::new(at[3]), 1, longest + 1);
    let survival: Vec<Log> = (0..=longest).map(|i| minus(dropout.failures[i], dropout.trials[i])).collect();
    let hazards: Vec<f64> = (0..=longest as u32).map(|i| dropout.beta.after(0, i)).collect();
    let leaving: Vec<Log> = (0..=longest)
        .map(|i| {
            relative(minus(dropout.failures[i], minus(dropout.trials[i + 1], dropout.successes[1])))
                .map(|value| value * hazards[i])
        })
        .collect();

    let mut total: Jet = [0.0; 16];
    // Each entry is divided by P(x, i)·S(i), whose log is in `levels`, so nothing underflows.
    let (mut tails, mut rests, mut levels) =
        (vec![[0.0; 16]; longest + 1], vec![[0.0; 16]; longest + 1], vec![0.0; longest + 1]);
    for row in histories.chunk_by(|a, b| a.repeats == b.repeats) {
        let x = row[0].repeats;
        let (from, soonest, to) = row.iter().fold((u32::MAX, u32::MAX, 0), |(from, soonest, to), history| {
            (from.min(history.last), soonest.min(history.observed), to.max(history.observed))
        });
        let mut tail: Jet = [0.0; 16];
        for period in (from..=to).rev() {
            let i = period as usize;
            let buying = minus(purchase.failures[i - x as usize], purchase.trials[i]);
            levels[i] = buying[0] + survival[i][0];
            let buying = relative(buying);
            if period < to {
                let (term, carry) =
                    (product(buying, leaving[i]), (1.0 - hazards[i]) * (1.0 - purchase.beta.after(x, period)));
                tail = from_fn(|k| term[k] + carry * tail[k]);
            }
            tails[i] = tail;
            if period >= soonest {
                // The tail from n is part of P(x, n)·S(n), so this difference loses no precision.
                let alive = product(buying, relative(survival[i]));
                rests[i] = from_fn(|k| alive[k] - tail[k]);
            }
        }
        let mut households = 0.0;
        for history in row {
            let (last, observed) = (history.last as usize, history.observed as usize);
            let silence = (levels[observed] - levels[last]).exp();
            let mut log = logarithm(from_fn(|k| tails[last][k] + silence * rests[observed][k]));
            log[0] += levels[last];
            total = from_fn(|k| total[k] + history.households * log[k]);
            households += history.households;
        }
        for (slot, value) in [0, 1, 2, 5, 6, 7].into_iter().zip(purchase.successes[x as usize]) {
            total[slot] += households * value;
        }
    }
    const SECOND: [usize; 16] = [5, 6, 11, 12, 6, 7, 13, 14, 11, 13, 8, 9, 12, 14, 9, 10];
    Local {
        value: total[0],
        gradient: DVector::from_row_slice(&total[1..5]),
        hessian: DMatrix::from_row_slice(4, 4, &SECOND.map(|slot| total[slot])),
    }
}

impl Rising {
    fn new(mean: Angle, spread: Angle, successes: usize, trials: usize) -> Self {
        let table = |share: Angle, length: usize| {
            let mut logs: Vec<Log> = vec![[0.0; 6]; length + 1];
            for index in 0..length {
                let (i, prior) = (index as f64, 1.0 - spread.value);
                let factor = share.value * prior + i * spread.value;
                let slopes = [share.slope * prior, spread.slope * (i - share.value)];
                let curves = [share.curve * prior, -share.slope * spread.slope, spread.curve * (i - share.value)];
                let ([u, v], [uu, uv, vv]) = (slopes.map(|slope| slope / factor), curves.map(|curve| curve / factor));
                let log = [factor.ln(), u, v, uu - u * u, uv - u * v, vv - v * v];
                logs[index + 1] = from_fn(|k| logs[index][k] + log[k]);
            }
            logs
        };
        let complement = Angle { value: 1.0 - mean.value, slope: -mean.slope, curve: -mean.curve };
        Self {
            successes: table(mean, successes),
            failures: table(complement, trials),
            trials: table(Angle { value: 1.0, slope: 0.0, curve: 0.0 }, trials),
            beta: Beta { mean: mean.value, spread: spread.value },
        }
    }
}

fn minus(a: Log, b: Log) -> Log {
    from_fn(|k| a[k] - b[k])
}

/// From the derivatives of `ln f` to those of f, divided by f.
fn relative([_, u, v, uu, uv, vv]: Log) -> Log {
    [1.0, u, v, uu + u * u, uv + u * v, vv + v * v]
}

/// The product of a function of p's angles, whose value is 1, and one of θ's.
fn product(p: Log, q: Log) -> Jet {
    let scale = q[0];
    [
        q[0],
        p[1] * scale,
        p[2] * scale,
        q[1],
        q[2],
        p[3] * scale,
        p[4] * scale,
        p[5] * scale,
        q[3],
        q[4],
        q[5],
        p[1] * q[1],
        p[1] * q[2],
        p[2] * q[1],
        p[2] * q[2],
        0.0,
    ]
}

fn logarithm(jet: Jet) -> Jet {
    let inverse = 1.0 / jet[0];
    let [a, b, c, d] = from_fn(|k| jet[k + 1] * inverse);
    let squares = [0.0, 0.0, 0.0, 0.0, 0.0, a * a, a * b, b * b, c * c, c * d, d * d, a * c, a * d, b * c, b * d, 0.0];
    let mut log: Jet = from_fn(|k| jet[k] * inverse - squares[k]);
    log[0] = jet[0].ln();
    log
}
