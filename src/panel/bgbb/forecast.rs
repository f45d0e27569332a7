//! What a fitted BG/BB model expects of a household: equations 2 and 3 of Yoo, Hanssens & Kim.

use super::BgBb;
use crate::panel::ledger::History;
use crate::panel::timing::{Outlook, Window};
use crate::stats::special::hypergeometric;

pub struct Forecast {
    model: BgBb,
    longest: u32,
    /// `1 − θ` for the next period, by periods survived.
    staying: Vec<f64>,
    /// The discounted periods of life ahead of a household that is active after n periods, by n.
    life: Vec<f64>,
    /// By x and then i − x, each row made when first needed.
    rows: Vec<Vec<Silence>>,
}

#[derive(Clone, Copy)]
struct Silence {
    /// `ln P(x, i)·S(i)`, less a constant.
    level: f64,
    /// The chance that a household active at i drops out, by the longest history, without buying again.
    leaves: f64,
}

impl Forecast {
    /// For histories of up to `longest` periods.
    pub fn new(model: BgBb, longest: u32, window: Window) -> Self {
        let (z, span) = (window.discount_factor(), window.periods.map_or(0, |periods| periods.round() as usize));
        let end = longest as usize + span + 1;
        let staying: Vec<f64> = (0..=end as u32).map(|n| 1.0 - model.dropout.after(0, n)).collect();
        // G(n) = z·(1 − θ)·(1 + G(n + 1)). With no horizon, 1 + G(n) is ₂F₁(1, δ + n; γ + δ + n; z).
        let [gamma, delta] = model.dropout.shapes();
        let mut ahead = vec![0.0; end + 1];
        ahead[end] = if window.periods.is_some() {
            0.0
        } else {
            hypergeometric(delta + end as f64 + 1.0, gamma, z) * z * staying[end]
        };
        (0..end).rev().for_each(|n| ahead[n] = z * staying[n] * (1.0 + ahead[n + 1]));
        let mut life = ahead[..=longest as usize].to_vec();
        if window.periods.is_some() {
            let mut log_reach: f64 = staying[..span].iter().map(|stays| (z * stays).ln()).sum();
            for (n, life) in life.iter_mut().enumerate() {
                *life -= log_reach.exp() * ahead[n + span];
                log_reach += (staying[n + span] / staying[n]).ln();
            }
        }
        Self { model, longest, staying, life, rows: Vec::new() }
    }

    pub fn of(&mut self, history: &History) -> Outlook {
        let (x, n) = (history.repeats as usize, history.observed as usize);
        if self.rows.get(x).is_none_or(Vec::is_empty) {
            self.add_row(history.repeats);
        }
        let (then, now) = (self.rows[x][history.last as usize - x], self.rows[x][n - x]);
        let silence = (now.level - then.level).exp();
        let alive = (silence / (then.leaves + silence * (1.0 - now.leaves))).min(1.0);
        let rate = self.model.purchase.after(history.repeats, history.observed);
        Outlook { active: alive * self.staying[n], purchases: alive * rate * self.life[n] }
    }

    fn add_row(&mut self, x: u32) {
        let mut row = vec![Silence { level: 0.0, leaves: 0.0 }; (self.longest - x) as usize + 1];
        for i in (x..self.longest).rev() {
            let (next, stays) = (row[(i + 1 - x) as usize], self.staying[i as usize]);
            let silent = stays * (1.0 - self.model.purchase.after(x, i)).max(f64::MIN_POSITIVE);
            row[(i - x) as usize] =
                Silence { level: next.level - silent.ln(), leaves: 1.0 - stays + silent * next.leaves };
        }
        self.rows.resize_with(self.rows.len().max(x as usize + 1), Vec::new);
        self.rows[x as usize] = row;
    }
}
