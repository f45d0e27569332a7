//! Seeded random numbers.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u32) -> Self {
        Self::for_draw(seed, 0)
    }

    /// A stream of its own for each draw, so that draws can be made in any order and in any worker.
    pub fn for_draw(seed: u32, draw: u32) -> Self {
        Self(Pcg64Mcg::seed_from_u64(u64::from(draw) << 32 | u64::from(seed)))
    }

    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(rand_distr::StandardNormal)
    }

    pub fn exponential(&mut self) -> f64 {
        self.0.sample(rand_distr::Exp1)
    }

    pub fn beta(&mut self, [a, b]: [f64; 2]) -> f64 {
        rand_distr::Beta::new(a, b).map_or(a / (a + b), |beta| self.0.sample(beta))
    }

    /// An index, drawn in proportion to `weights`.
    pub fn pick(&mut self, weights: &[f64]) -> usize {
        let mut left = self.uniform() * weights.iter().sum::<f64>();
        let passes = |weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(passes).unwrap_or(weights.len() - 1)
    }
}
