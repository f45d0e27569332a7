//! BG/BB (Fader, Hardie & Shang 2010): in each period a household first drops out for good with probability θ, and
//! otherwise buys with probability p. Both vary over households as betas.

use super::jet::{Dual2, Jet, running};
use super::sweep::{Lifetimes, Survivors};
use super::{Outlook, Window};
use crate::panel::ledger::History;
use crate::stats::special::hypergeometric;

/// A beta distribution by its mean and its spread, `1 / (1 + α + β)`. Its limits, where α or β is 0 or infinite, lie
/// at 0 and 1 of these.
#[derive(Clone, Copy)]
pub struct Beta {
    pub mean: f64,
    pub spread: f64,
}

/// The logs of `Π (α + i)`, `Π (β + i)` and `Π (α + β + i)`, of which every ratio of beta functions is made. Each
/// factor is scaled by the spread, so that it stays finite.
pub struct Rising {
    pub beta: Beta,
    pub successes: Vec<Dual2>,
    pub failures: Vec<Dual2>,
    pub trials: Vec<Dual2>,
}

pub struct BgBb {
    purchase: Rising,
    dropout: Rising,
    /// The chance of dropping out after exactly i periods, relative to that of surviving them.
    leaving: Vec<Dual2>,
}

/// Equations 2 and 3 of Yoo, Hanssens & Kim.
pub struct Forecast {
    survivors: Survivors<BgBb>,
    purchase: Beta,
    /// `1 − θ` for the next period, by periods survived.
    staying: Vec<f64>,
    /// The discounted periods of life ahead of a household that is active after n periods, by n.
    life: Vec<f64>,
}

impl Beta {
    pub fn shapes(self) -> [f64; 2] {
        [self.mean, 1.0 - self.mean].map(|share| share * (1.0 - self.spread) / self.spread)
    }

    /// The chance of a success after `successes` in `trials`: `(α + successes) / (α + β + trials)`.
    pub fn after(self, successes: u32, trials: u32) -> f64 {
        let prior = 1.0 - self.spread;
        (self.mean * prior + f64::from(successes) * self.spread) / (prior + f64::from(trials) * self.spread)
    }
}

impl Rising {
    pub fn new(angles: &[f64], successes: u32, trials: u32) -> Self {
        let [mean, spread] = Dual2::shares(angles);
        let table = |share: Dual2, count| {
            let start = share * spread.complement();
            running(count, |i| (start + spread * i).ln())
        };
        let beta = Beta { mean: mean.value(), spread: spread.value() };
        Self {
            beta,
            successes: table(mean, successes),
            failures: table(mean.complement(), trials),
            trials: table(Dual2::constant(1.0), trials),
        }
    }

    /// The log of the chance of `count` failures in a row.
    #[inline(always)]
    pub fn all_fail(&self, count: u32) -> Dual2 {
        self.failures[count as usize] - self.trials[count as usize]
    }

    /// The log of the chance of `count` failures and then a success.
    pub fn succeeds_after(&self, count: u32) -> Dual2 {
        self.failures[count as usize] + self.successes[1] - self.trials[count as usize + 1]
    }
}

impl BgBb {
    pub fn new(at: &[f64], most_repeats: u32, longest: u32) -> Self {
        let dropout = Rising::new(&at[2..], 1, longest + 1);
        let leaving = (0..=longest).map(|i| dropout.succeeds_after(i).relative() * dropout.beta.after(0, i)).collect();
        Self { purchase: Rising::new(&at[..2], most_repeats, longest), dropout, leaving }
    }
}

impl Lifetimes for BgBb {
    fn purchases(&self, x: u32) -> Dual2 {
        self.purchase.successes[x as usize]
    }

    #[inline(always)]
    fn buying(&self, x: u32, i: u32) -> Dual2 {
        self.purchase.failures[(i - x) as usize] - self.purchase.trials[i as usize]
    }

    #[inline(always)]
    fn survival(&self, i: u32) -> Dual2 {
        self.dropout.all_fail(i)
    }

    #[inline(always)]
    fn step(&self, x: u32, i: u32, buying: Dual2, _: [f64; 2]) -> (Jet, f64) {
        let leaving = self.leaving[i as usize];
        (Jet::product(buying, leaving), (1.0 - leaving.value()) * (1.0 - self.purchase.beta.after(x, i)))
    }
}

impl Forecast {
    /// For histories of up to `longest` periods.
    pub fn new(at: &[f64], longest: u32, window: Window) -> Self {
        let model = BgBb::new(at, 0, longest);
        let (z, span) = ((-window.force).exp(), window.periods.map_or(0, |periods| periods.round() as usize));
        let end = longest as usize + span + 1;
        let staying: Vec<f64> = (0..=end as u32).map(|n| 1.0 - model.dropout.beta.after(0, n)).collect();
        // G(n) = z·(1 − θ)·(1 + G(n + 1)). With no horizon, 1 + G(n) is ₂F₁(1, δ + n; γ + δ + n; z).
        let [gamma, delta] = model.dropout.beta.shapes();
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
                *life = (*life - log_reach.exp() * ahead[n + span]).max(0.0);
                log_reach += (staying[n + span] / staying[n]).ln();
            }
        }
        Self { purchase: model.purchase.beta, survivors: Survivors::new(model, longest), staying, life }
    }

    #[inline(always)]
    pub fn of(&mut self, history: &History) -> Outlook {
        let (alive, n) = (self.survivors.alive(history), history.observed as usize);
        Outlook {
            active: alive * self.staying[n],
            purchases: alive * self.purchase.after(history.repeats, history.observed) * self.life[n],
        }
    }
}
