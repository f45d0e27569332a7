//! A rate that varies over households as a gamma, held as its mean and its dispersion, `1 / shape`. No variation
//! at all is then the finite edge of dispersion 0.

use super::Window;
use super::jet::{Dual2, running};
use crate::stats::quadrature;

#[derive(Clone, Copy)]
pub struct Gamma {
    pub mean: Dual2,
    pub dispersion: Dual2,
}

/// `E[λˣ·exp(−λt)]` is `Π_{i<x} mean·(1 + i·dispersion)` times `exp(−waiting − x·slowing)`.
#[derive(Clone, Copy)]
pub struct Wait {
    /// `r·ln(1 + t/α)`.
    pub waiting: Dual2,
    /// `ln(1 + t/α)`.
    pub slowing: Dual2,
}

impl Gamma {
    pub fn new(angles: &[f64]) -> Self {
        let [mean, dispersion] = Dual2::shares(angles).map(Dual2::odds);
        Self { mean, dispersion }
    }

    /// The textbook shape and rate: r and α, or s and β.
    pub fn shape_and_rate(self) -> [f64; 2] {
        [1.0 / self.dispersion.value(), 1.0 / (self.dispersion.value() * self.mean.value())]
    }

    pub fn wait(self, time: f64) -> Wait {
        let slowing = (self.mean * self.dispersion * time).ln_1p();
        Wait { waiting: slowing * self.dispersion.recip(), slowing }
    }

    /// `ln E[λˣ]`, by x.
    pub fn moments(self, most: u32) -> Vec<Dual2> {
        let mean = self.mean.ln();
        running(most, |i| mean + (self.dispersion * i).ln_1p())
    }

    /// The expected rate after `events` in `time`: `(r + x) / (α + T)`.
    pub fn after(self, events: u32, time: f64) -> f64 {
        let (mean, dispersion) = (self.mean.value(), self.dispersion.value());
        mean * (1.0 + f64::from(events) * dispersion) / (1.0 + mean * dispersion * time)
    }
}

impl Wait {
    #[inline(always)]
    pub fn log_chance(&self, events: u32) -> Dual2 {
        self.slowing * -f64::from(events) - self.waiting
    }
}

/// Times ahead, and weights that discount and integrate over the window.
pub fn future(window: Window) -> Vec<(f64, f64)> {
    let faded = if window.force > 0.0 { 25.0 / window.force } else { f64::INFINITY };
    let nodes = quadrature::towards_zero(window.periods.map_or(faded, |periods| periods.min(faded)), 0.05);
    nodes.into_iter().map(|(time, weight)| (time, weight * (-window.force * time).exp())).collect()
}
