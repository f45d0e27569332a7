//! One respondent's switching matrix, and the purchases that it leads to.
//!
//! Row j is the softmax of `u_k + [j = k]·bonus_k`. That is diagonal plus rank one, so a step costs O(brands).

use nalgebra::{DMatrix, DVector};

/// Room for one respondent's chain, reused from one to the next.
pub struct Chain {
    brands: Vec<Link>,
}

#[derive(Clone, Copy, Default)]
struct Link {
    /// `exp(u_k)`: the brand's pull on customers of the others.
    pull: f64,
    /// `exp(u_k + bonus_k)`: its pull on its own.
    hold: f64,
    /// One over the sum of its row.
    scale: f64,
    /// The chance that the current purchase is of this brand.
    chance: f64,
}

/// How one brand's purchases are discounted and how many of them count.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// The worth of purchase 0.
    pub first: f64,
    /// The worth of each purchase, relative to the one before.
    pub ratio: f64,
    pub purchases: u32,
}

/// Once a step moves no chance by more than this, the rest of the sum is a geometric series to within rounding.
const SETTLED: f64 = 1e-13;

impl Chain {
    pub fn new(brands: usize) -> Self {
        Self { brands: vec![Link::default(); brands] }
    }

    /// Starts again, from each brand's `[pull, hold, chance of purchase 0]`.
    pub fn reset(&mut self, brand: impl Fn(usize) -> [f64; 3]) {
        // Sums from either side avoid subtracting a pull that dwarfs the rest.
        let mut before = 0.0;
        for (index, link) in self.brands.iter_mut().enumerate() {
            let [pull, hold, chance] = brand(index);
            *link = Link { pull, hold, scale: before, chance };
            before += pull;
        }
        let mut after = 0.0;
        for link in self.brands.iter_mut().rev() {
            link.scale = 1.0 / (link.scale + after + link.hold).max(f64::MIN_POSITIVE);
            after += link.pull;
        }
    }

    /// The chance of buying `to` straight after `from`.
    pub fn transition(&self, from: usize, to: usize) -> f64 {
        self.brands[from].scale * if from == to { self.brands[to].hold } else { self.brands[to].pull }
    }

    pub fn chance(&self, brand: usize) -> f64 {
        self.brands[brand].chance
    }

    /// Moves on one purchase, and returns how far the chances moved in all.
    #[inline]
    pub fn step(&mut self) -> f64 {
        let flow: f64 = self.brands.iter().map(|link| link.chance * link.scale).sum();
        let mut moved = 0.0;
        for link in &mut self.brands {
            let own = link.chance * link.scale;
            let chance = link.pull * (flow - own) + link.hold * own;
            moved += (chance - link.chance).abs();
            link.chance = chance;
        }
        moved
    }

    /// Each brand's expected purchases, discounted: `Σ_t worth_t·(y·Mᵗ)_j`. Uses up the chain and `schedules`.
    pub fn expected_purchases(&mut self, schedules: &mut [Schedule], totals: &mut [f64]) {
        totals.fill(0.0);
        let longest = schedules.iter().map(|schedule| schedule.purchases).max().unwrap_or(0);
        // About as many steps as a leap to the end costs.
        let patience = 32 + 8 * self.brands.len().pow(2) as u32;
        for made in 1..=longest {
            for ((total, schedule), link) in totals.iter_mut().zip(&mut *schedules).zip(&self.brands) {
                if schedule.purchases > 0 {
                    *total += schedule.first * link.chance;
                    *schedule = Schedule {
                        first: schedule.first * schedule.ratio,
                        purchases: schedule.purchases - 1,
                        ..*schedule
                    };
                }
            }
            if made < longest && self.step() < SETTLED {
                totals
                    .iter_mut()
                    .zip(&*schedules)
                    .zip(&self.brands)
                    .for_each(|((total, schedule), link)| *total += link.chance * schedule.sum(1.0));
                break;
            }
            if made == patience && longest > 2 * patience {
                return self.leap(schedules, totals);
            }
        }
    }

    /// Adds all that is left of `schedules` by squaring M, for a chain that is both long and slow to settle.
    fn leap(&self, schedules: &mut [Schedule], totals: &mut [f64]) {
        let count = self.brands.len();
        let mut power = DMatrix::from_fn(count, count, |from, to| self.transition(from, to));
        // Column j holds `Σ ratio_jᵗ·Mᵗ·e_j`: over the 2ᵏ purchases that `power` spans, and over those counted so far.
        let (mut span, mut counted) = (DMatrix::identity(count, count), DMatrix::zeros(count, count));
        let mut later = DVector::zeros(count);
        while schedules.iter().any(|schedule| schedule.purchases > 0) {
            for (brand, schedule) in schedules.iter_mut().enumerate() {
                if schedule.purchases % 2 == 1 {
                    later.copy_from(&span.column(brand));
                    later.gemv(schedule.ratio, &power, &counted.column(brand), 1.0);
                    counted.set_column(brand, &later);
                }
                later.copy_from(&span.column(brand));
                span.column_mut(brand).gemv(schedule.ratio, &power, &later, 1.0);
                (schedule.ratio, schedule.purchases) = (schedule.ratio * schedule.ratio, schedule.purchases / 2);
            }
            power = &power * &power;
        }
        for ((total, schedule), own) in totals.iter_mut().zip(schedules).zip(counted.column_iter()) {
            *total += schedule.first * own.iter().zip(&self.brands).map(|(sum, link)| sum * link.chance).sum::<f64>();
        }
    }

    /// The same for one brand if a customer who leaves never returns: only the diagonal of M is kept.
    pub fn purchases_until_lost(&self, brand: usize, schedule: Schedule) -> f64 {
        self.chance(brand) * schedule.sum(self.transition(brand, brand))
    }
}

impl Schedule {
    /// The worth of all the purchases, if each happens with `retention` times the chance of the one before.
    pub fn sum(self, retention: f64) -> f64 {
        let (log, count) = ((self.ratio * retention).max(f64::MIN_POSITIVE).ln(), f64::from(self.purchases));
        self.first * if log == 0.0 { count } else { (log * count).exp_m1() / log.exp_m1() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With two brands, `P(A at t) = π + (1 − π)·λᵗ`, where λ is the sum of the two chances of staying, less 1.
    #[test]
    fn a_long_sticky_chain_has_its_closed_form() {
        let mut chain = Chain::new(2);
        chain.reset(|brand| [[1.0, 9_999.0, 1.0], [1.0, 2_499.0, 0.0]][brand]);
        let (settled, fading) = (0.8, 1.0 - 1e-4 - 4e-4);
        let schedules =
            [(0.9999, 30_001), (1.0001, 7_654)].map(|(ratio, purchases)| Schedule { first: 0.5, ratio, purchases });
        let mut totals = [0.0; 2];
        chain.expected_purchases(&mut schedules.clone(), &mut totals);
        let expected = [
            settled * schedules[0].sum(1.0) + (1.0 - settled) * schedules[0].sum(fading),
            (1.0 - settled) * (schedules[1].sum(1.0) - schedules[1].sum(fading)),
        ];
        assert!(
            totals.iter().zip(expected).all(|(total, expected)| (total / expected - 1.0).abs() < 1e-9),
            "{totals:?}"
        );
    }
}
