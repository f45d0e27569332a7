//! All that customers share at one set of parameters, and what it says of one customer's silence.

use super::layout::{DROPOUT_DISPERSION, Layout, RATE_DISPERSION};
use crate::panel::forecast::book::{Book, Order};

pub struct Tables {
    /// `e`, by step.
    pub season: Vec<f64>,
    /// `h`, by gap from 1 to the longest; entry 0 is 0.
    pub rhythm: Vec<f64>,
    /// `1/r` and `1/s`.
    pub rate_dispersion: f64,
    pub dropout_dispersion: f64,
    pub groups: Vec<Group>,
    /// `Σ e·h` over the steps after an order, by its step and the gap.
    exposures: Vec<f64>,
    /// `Σ e` up to each step, which serves past the longest gap.
    seasons_so_far: Vec<f64>,
}

pub struct Group {
    /// The means of λ and μ.
    pub rate: f64,
    pub dropout: f64,
    /// By age.
    pub survival: Vec<Survival>,
}

/// A chance, and its slopes in the logarithms of μ and of its dispersion.
#[derive(Clone, Copy, Default)]
pub struct Survival {
    pub chance: f64,
    pub slopes: [f64; 2],
}

/// A stretch of the silence within which the customer may have left, or else its staying to the end.
#[derive(Clone, Copy, Default)]
pub struct Ending {
    /// The steps from the last order to the middle of the stretch.
    pub gap: usize,
    pub exposure: f64,
    /// `1 + E/α` and its logarithm.
    pub base: f64,
    pub log_base: f64,
    /// `(1 + E/α)^−(r + x)`, relative to the first ending's.
    pub fit: f64,
    pub prior: Survival,
}

/// The widths of those stretches. Summing each at its middle is within 0.5% of the sum over its steps.
const STRETCHES: [usize; 20] = [1, 1, 1, 3, 3, 5, 7, 9, 13, 19, 27, 39, 55, 79, 111, 157, 223, 317, 451, 9999];

impl Tables {
    /// For histories up to `step`.
    pub fn new(book: &Book, layout: &Layout, at: &[f64], step: usize) -> Self {
        let season: Vec<f64> = (0..=step).map(|step| layout.season(book, at, step)).collect();
        let mut rhythm = vec![0.0];
        rhythm.extend((1..=layout.longest_gap()).map(|gap| layout.place_in_rhythm(gap).of(at).exp()));
        let mut exposures = vec![0.0; (step + 1) * rhythm.len()];
        for (start, row) in exposures.chunks_mut(rhythm.len()).enumerate() {
            let mut sum = 0.0;
            for ((cell, e), h) in row.iter_mut().zip(&season[start..]).zip(&rhythm) {
                sum += e * h;
                *cell = sum;
            }
        }
        let mut seasons_so_far = season.clone();
        for later in 1..=step {
            seasons_so_far[later] += seasons_so_far[later - 1];
        }
        let (rate_dispersion, dropout_dispersion) = (at[RATE_DISPERSION].exp(), at[DROPOUT_DISPERSION].exp());
        let group = |group: usize| {
            let [rate, dropout] = layout.rates(book, at, group);
            let ages = 0..(step + 1).saturating_sub(layout.groups.start(book, group));
            let survival = ages.map(|age| Survival::new(dropout * age as f64, dropout_dispersion)).collect();
            Group { rate, dropout, survival }
        };
        let groups = (0..layout.groups.count(book)).map(group).collect();
        Self { season, rhythm, rate_dispersion, dropout_dispersion, groups, exposures, seasons_so_far }
    }

    /// `Σ e·h` over the `gap` steps after an order in step `start`.
    #[inline(always)]
    pub fn exposure(&self, start: usize, gap: usize) -> f64 {
        let longest = self.rhythm.len() - 1;
        let row = start * self.rhythm.len();
        if gap <= longest {
            return self.exposures[row + gap];
        }
        let beyond = self.seasons_so_far[start + gap] - self.seasons_so_far[start + longest];
        self.exposures[row + longest] + self.rhythm[longest] * beyond
    }

    /// The orders after the first step, and the exposure up to the last of them.
    #[inline(always)]
    pub fn past(&self, orders: &[Order]) -> (usize, f64) {
        let (mut repeats, mut exposure, mut before) = (0, 0.0, orders[0].step);
        for order in orders {
            repeats += usize::from(order.step > orders[0].step);
            exposure += self.exposure(before.into(), usize::from(order.step - before));
            before = order.step;
        }
        (repeats, exposure)
    }

    /// Fills `endings` for a customer who has been silent from its last order to `step`. The last is that it stayed.
    /// Returns their total weight.
    #[inline(always)]
    pub fn endings(
        &self,
        group: &Group,
        orders: &[Order],
        (repeats, exposure): (usize, f64),
        step: usize,
        endings: &mut Vec<Ending>,
    ) -> f64 {
        let (first, last) = (usize::from(orders[0].step), usize::from(orders[orders.len() - 1].step));
        let (survival, silence) = (&group.survival[last - first..], step - last);
        endings.clear();
        let mut from = 0;
        for width in STRETCHES {
            if from == silence {
                break;
            }
            let to = (from + width).min(silence);
            endings.push(Ending {
                gap: (from + to - 1) / 2,
                prior: survival[from].less(survival[to]),
                ..Ending::default()
            });
            from = to;
        }
        endings.push(Ending { gap: silence, prior: survival[silence], ..Ending::default() });
        let (scale, power) = (group.rate * self.rate_dispersion, 1.0 / self.rate_dispersion + repeats as f64);
        for ending in endings.iter_mut() {
            ending.exposure = exposure + self.exposure(last, ending.gap);
            ending.base = 1.0 + scale * ending.exposure;
            ending.log_base = ending.base.ln();
        }
        let (least, mut total) = (endings[0].log_base, 0.0);
        for ending in endings {
            ending.fit = (power * (least - ending.log_base)).exp();
            total += ending.fit * ending.prior.chance;
        }
        total
    }
}

impl Survival {
    /// `(1 + hazard·dispersion)^(−1/dispersion)`.
    fn new(hazard: f64, dispersion: f64) -> Self {
        let spent = (hazard * dispersion).ln_1p() / dispersion;
        let (chance, slope) = ((-spent).exp(), -hazard / (1.0 + hazard * dispersion));
        Self { chance, slopes: [chance * slope, chance * (spent + slope)] }
    }

    #[inline(always)]
    fn less(self, later: Self) -> Self {
        let slopes = [self.slopes[0] - later.slopes[0], self.slopes[1] - later.slopes[1]];
        Self { chance: self.chance - later.chance, slopes }
    }
}
