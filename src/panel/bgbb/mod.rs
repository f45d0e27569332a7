//! The BG/BB model (Fader, Hardie & Shang 2010): in each period a household first drops out for good with
//! probability θ, and otherwise buys with probability p. Both vary over households as betas.

mod forecast;
mod likelihood;

pub use forecast::Forecast;
pub use likelihood::log_likelihood;

use serde::{Deserialize, Serialize};

/// A beta distribution by its mean and its spread, `1 / (1 + α + β)`. Its limits, where α or β is 0 or infinite, lie
/// at 0 and 1 of these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Beta {
    pub mean: f64,
    pub spread: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BgBb {
    /// α and β.
    pub purchase: Beta,
    /// γ and δ.
    pub dropout: Beta,
}

impl Beta {
    pub fn from_shapes(successes: f64, failures: f64) -> Self {
        Self { mean: successes / (successes + failures), spread: 1.0 / (1.0 + successes + failures) }
    }

    pub fn shapes(self) -> [f64; 2] {
        [self.mean, 1.0 - self.mean].map(|share| share * (1.0 - self.spread) / self.spread)
    }

    /// The chance of a success after `successes` in `trials`: `(α + successes) / (α + β + trials)`.
    fn after(self, successes: u32, trials: u32) -> f64 {
        let prior = 1.0 - self.spread;
        (self.mean * prior + f64::from(successes) * self.spread) / (prior + f64::from(trials) * self.spread)
    }
}
