//! George, the paper's one customer of two brands.

use super::switching::{Chain, Schedule};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct George {
    /// The chance of buying A again, and B again. He last bought A.
    pub loyalty: [f64; 2],
    pub purchases_per_year: f64,
    /// On each purchase.
    pub margin: f64,
    pub discount_rate: f64,
    pub horizon_years: f64,
}

pub struct Lifetime {
    /// The chance of A at each purchase.
    pub chances: Vec<f64>,
    /// To A and to B.
    pub values: [f64; 2],
    pub lost_for_good: f64,
    pub schedule: Schedule,
}

impl Default for George {
    fn default() -> Self {
        Self { loyalty: [0.7, 0.5], purchases_per_year: 12.0, margin: 10.0, discount_rate: 0.1, horizon_years: 3.0 }
    }
}

impl George {
    pub fn chain(&self) -> Chain {
        let (mut chain, [a, b]) = (Chain::new(2), self.loyalty);
        chain.reset(|brand| [[1.0, a / (1.0 - a), a], [1.0, b / (1.0 - b), 1.0 - a]][brand]);
        chain
    }

    pub fn lifetime(&self) -> Lifetime {
        let purchases = (self.horizon_years * self.purchases_per_year + 1e-9) as u32 + 1;
        let schedule = Schedule {
            first: self.margin,
            ratio: (1.0 + self.discount_rate).powf(-1.0 / self.purchases_per_year),
            purchases,
        };
        let (mut values, mut chain) = ([0.0; 2], self.chain());
        self.chain().expected_purchases(&mut [schedule; 2], &mut values);
        let lost_for_good = chain.purchases_until_lost(0, schedule);
        let next = |_| {
            let chance = chain.chance(0);
            chain.step();
            chance
        };
        Lifetime { chances: (0..purchases).map(next).collect(), values, lost_for_good, schedule }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn he_buys_a_with_chance_70_and_then_64() {
        let (chain, chances) = (George::default().chain(), George::default().lifetime().chances);
        assert!((chain.transition(0, 0) - 0.7).abs() < 1e-15 && (chain.transition(1, 0) - 0.5).abs() < 1e-15);
        assert!((chances[0] - 0.70).abs() < 1e-15 && (chances[1] - 0.64).abs() < 1e-15);
    }

    /// His chance of A at purchase t is `5/8 + 0.075·0.2ᵗ`, from the matrix's eigenvalues 1 and 0.2.
    #[test]
    fn his_value_has_a_closed_form() {
        let expected: f64 =
            (0..=36).map(|t| 10.0 * 1.1_f64.powf(f64::from(-t) / 12.0) * (0.625 + 0.075 * 0.2_f64.powi(t))).sum();
        assert!((George::default().lifetime().values[0] - expected).abs() < 1e-10);
    }
}
