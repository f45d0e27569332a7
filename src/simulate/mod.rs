//! Seeded, invented markets whose true parameters are known. They are the examples, and feed the tests and benchmarks.

mod panel;
mod survey;

pub use panel::{PanelBrand, PanelMarket};
pub use survey::{Driver, Segment, SurveyBrand, SurveyMarket};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

struct Dice(Pcg64Mcg);

impl Dice {
    fn new(seed: u32) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed.into()))
    }

    fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    fn normal(&mut self) -> f64 {
        self.0.sample(rand_distr::StandardNormal)
    }

    fn beta(&mut self, [a, b]: [f64; 2]) -> f64 {
        rand_distr::Beta::new(a, b).map_or(a / (a + b), |beta| self.0.sample(beta))
    }

    /// An index, drawn in proportion to `weights`.
    fn pick(&mut self, weights: &[f64]) -> usize {
        let mut left = self.uniform() * weights.iter().sum::<f64>();
        weights
            .iter()
            .position(|weight| {
                left -= weight;
                left < 0.0
            })
            .unwrap_or(weights.len() - 1)
    }
}
