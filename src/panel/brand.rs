//! One brand of a panel: its sales, its fitted models, and the demand that they foresee in each period.

use super::ledger::{Ledger, Snapshot};
use super::timing::{Fitter, Timing, Unfit, Window};
use crate::input::panel::{Brand, Visit};
use crate::stats::random_effects::RandomEffects;
use serde::{Deserialize, Serialize};

/// When households buy, and how much.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Models {
    pub timing: Timing,
    pub quantity: RandomEffects,
}

/// A brand's totals, period by period.
#[derive(Clone, Debug, Default)]
pub struct Sales {
    pub quantity: Vec<f64>,
    pub revenue: Vec<f64>,
    /// A period without sales keeps the price before it; there is none before the first sale.
    pub prices: Vec<Option<f64>>,
}

/// What a brand's households are expected to buy, as seen at the end of one period.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Demand {
    /// DPQ: `Σ DET·PQ`.
    pub quantity: f64,
    /// The part of it from households that had bought by the end of the warm-up.
    pub known_at_start: f64,
    /// `Σ PACT`.
    pub active: f64,
}

pub fn ledger(brand: &Brand) -> Ledger {
    Ledger::new(brand.purchases.iter().map(|purchase| Visit {
        household: purchase.household,
        tick: purchase.period,
        quantity: purchase.quantity,
    }))
}

impl Models {
    pub fn fit(fitter: &mut Fitter, snapshot: &Snapshot) -> Result<Self, Unfit> {
        Ok(Self { timing: fitter.fit(snapshot)?, quantity: RandomEffects::fit(&snapshot.quantities, snapshot.within) })
    }
}

impl Sales {
    pub fn new(brand: &Brand, periods: usize) -> Self {
        let (mut quantity, mut revenue) = (vec![0.0; periods], vec![0.0; periods]);
        for purchase in &brand.purchases {
            quantity[purchase.period as usize] += purchase.quantity;
            revenue[purchase.period as usize] += purchase.spend;
        }
        let prices = quantity.iter().zip(&revenue).scan(None, |price, (&quantity, revenue)| {
            *price = (quantity > 0.0).then(|| revenue / quantity).or(*price);
            Some(*price)
        });
        Self { prices: prices.collect(), quantity, revenue }
    }

    /// The simple mean of the period prices over the `span` periods up to and including `period`.
    pub fn mean_price(&self, period: usize, span: usize) -> f64 {
        let prices = self.prices[(period + 1).saturating_sub(span)..=period].iter().flatten();
        crate::stats::weighted_mean(prices.map(|&price| (1.0, price))).unwrap_or(0.0)
    }
}

/// Demand at the end of each period from `first`, under that period's entry in `models`.
pub fn demand(ledger: &Ledger, first: usize, models: &[Option<Models>], window: Window) -> Vec<Option<Demand>> {
    let mut replay = ledger.replay(None);
    let mut period = first as u32;
    let mut series = Vec::with_capacity(models.len());
    // A run of periods with the same models shares one forecast.
    for run in models.chunk_by(|a, b| a == b) {
        let mut forecast =
            run[0].map(|models| (models.quantity, models.timing.forecast(period + run.len() as u32, window)));
        for _ in run {
            series.push(forecast.as_mut().map(|(quantity, forecast)| {
                let mut demand = Demand::default();
                for history in &replay.until(period).histories {
                    let outlook = forecast.of(history);
                    let each = quantity.predict(f64::from(history.repeats + 1), history.quantity / history.households);
                    let expected = history.households * outlook.purchases * each;
                    demand.quantity += expected;
                    demand.known_at_start += if (period - history.observed) as usize <= first { expected } else { 0.0 };
                    demand.active += history.households * outlook.active;
                }
                demand
            }));
            period += 1;
        }
    }
    series
}
