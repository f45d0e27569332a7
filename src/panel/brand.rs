//! One brand of a panel: its sales, its buyers, its fitted models, and the demand that they foresee in each period.

use super::ledger::{History, Ledger, Snapshot};
use super::quantity::{Basis, Quantity, QuantityModel, Spender};
use super::timing::{Clock, Fitter, Outlook, Timing, TimingModel, Unfit, Window};
use crate::input::Panel;
use crate::input::panel::{Brand, Calendar, Purchases};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A brand's purchases on the clock that a model counts by.
#[derive(Clone, Serialize, Deserialize)]
pub struct Buyers {
    pub purchases: Purchases,
    pub clock: Arc<Clock>,
    pub basis: Basis,
}

/// All that a brand's fit depends on, apart from the panel.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Specification {
    /// The brand's place in the panel.
    pub rank: usize,
    pub timing: TimingModel,
    pub basis: Basis,
    pub quantity: QuantityModel,
}

/// When households buy, and how much.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Models {
    pub timing: Timing,
    pub quantity: Quantity,
}

/// A brand's totals, period by period.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sales {
    pub buyers: Vec<f64>,
    pub quantity: Vec<f64>,
    pub revenue: Vec<f64>,
    /// A period without sales keeps the price before it; there is none before the first sale.
    pub prices: Vec<Option<f64>>,
}

/// What a brand's households are expected to buy, as seen at the end of one period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Demand {
    /// `Σ DET·PQ`, in money or units as the basis is.
    pub quantity: f64,
    /// The part of it from households that had bought by the end of the warm-up.
    pub known_at_start: f64,
}

/// Which periods to value, and how.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// The last tick of each.
    pub ends: Vec<u32>,
    /// The models for each.
    pub models: Vec<Option<Models>>,
    pub window: Window,
}

/// Households with one history, and what is expected of each.
pub struct Prospect {
    pub households: f64,
    /// The tick of their first purchase.
    pub joined: u32,
    /// PACT.
    pub active: f64,
    /// `DET·PQ` of them all.
    pub demand: f64,
}

impl Demand {
    /// `start` is the last tick of the warm-up.
    pub fn of(prospects: &[Prospect], start: u32) -> Self {
        prospects.iter().fold(Self::default(), |sum, &Prospect { joined, demand, .. }| Self {
            quantity: sum.quantity + demand,
            known_at_start: sum.known_at_start + if joined <= start { demand } else { 0.0 },
        })
    }
}

impl Specification {
    pub fn buyers(self, panel: &Panel) -> Buyers {
        Buyers::new(&panel.brands[self.rank], &panel.calendar, self.timing, self.basis)
    }
}

impl Buyers {
    pub fn new(brand: &Brand, calendar: &Calendar, model: TimingModel, basis: Basis) -> Self {
        let clock = Clock::new(calendar, model);
        let purchases = if clock.counts_days { &brand.days } else { &brand.purchases };
        Self { purchases: purchases.clone(), clock: Arc::new(clock), basis }
    }

    pub fn ledger(&self) -> Ledger {
        Ledger::new(self.purchases.clone(), self.basis)
    }
}

impl Models {
    pub fn fit(
        fitter: &mut Fitter,
        quantity: QuantityModel,
        ledger: &Ledger,
        snapshot: &Snapshot,
        weights: Option<&[f64]>,
    ) -> Result<Self, Unfit> {
        Ok(Self {
            timing: fitter.fit(&snapshot.histories)?,
            quantity: quantity.fit(snapshot, || spenders(ledger, snapshot.tick, weights))?,
        })
    }
}

pub fn spenders(ledger: &Ledger, tick: u32, weights: Option<&[f64]>) -> Vec<Spender> {
    let households = ledger.households_at(tick).into_iter().enumerate();
    households
        .map(|(index, own)| Spender {
            purchases: own.purchases,
            mean: own.mean_quantity,
            households: weights.map_or(1.0, |weights| weights[index]),
        })
        .collect()
}

impl Sales {
    pub fn new(brand: &Brand, periods: usize) -> Self {
        let [mut buyers, mut quantity, mut revenue] = [(); 3].map(|()| vec![0.0; periods]);
        for purchase in &*brand.purchases {
            buyers[purchase.tick as usize] += 1.0;
            quantity[purchase.tick as usize] += purchase.quantity;
        }
        brand.revenue.iter().for_each(|&(period, own)| revenue[period as usize] += own);
        let prices = quantity.iter().zip(&revenue).scan(None, |price, (&quantity, revenue)| {
            *price = (quantity > 0.0).then(|| revenue / quantity).or(*price);
            Some(*price)
        });
        Self { prices: prices.collect(), buyers, quantity, revenue }
    }

    /// The simple mean of the period prices over the `span` periods up to and including `period`.
    pub fn mean_price(&self, period: usize, span: usize) -> f64 {
        let prices = self.prices[(period + 1).saturating_sub(span)..=period].iter().flatten();
        crate::stats::weighted_mean(prices.map(|&price| (1.0, price))).unwrap_or(0.0)
    }

    /// A price for every period, fit to take the logarithm of: a gap or a giveaway takes the nearest price before it.
    pub fn positive_prices(&self) -> Vec<f64> {
        let positive = || self.prices.iter().map(|price| price.filter(|&price| price > 0.0));
        let carried = positive().scan(positive().flatten().next().unwrap_or(1.0), |last, price| {
            *last = price.unwrap_or(*last);
            Some(*last)
        });
        carried.collect()
    }
}

impl Series {
    /// `summarise` of each period's households, for each period that has models.
    pub fn map<T>(
        &self,
        ledger: &Ledger,
        weights: Option<&[f64]>,
        mut summarise: impl FnMut(&mut [Prospect]) -> T,
    ) -> Vec<Option<T>> {
        let (mut replay, mut series) = (ledger.replay(weights), Vec::with_capacity(self.ends.len()));
        let mut prospects = Vec::new();
        // A run of periods with the same models shares one forecast.
        for run in self.models.chunk_by(|a, b| a == b) {
            let ends = &self.ends[series.len()..][..run.len()];
            let mut forecast = run[0]
                .as_ref()
                .map(|models| (models.quantity, models.timing.forecast(ends[ends.len() - 1], self.window)));
            for &end in ends {
                series.push(forecast.as_mut().map(|(quantity, forecast)| {
                    prospects.clear();
                    for alike in replay.until(end).histories.chunk_by(|a, b| a.repeats == b.repeats) {
                        let quantities = quantity.for_group(alike[0].repeats + 1);
                        for history @ &History { households, observed, .. } in alike {
                            let Outlook { active, purchases } = forecast.of(history);
                            let demand = purchases * quantities(households, history.quantity);
                            prospects.push(Prospect { households, joined: end - observed, active, demand });
                        }
                    }
                    summarise(&mut prospects)
                }));
            }
        }
        series
    }

    pub fn demand(&self, ledger: &Ledger, weights: Option<&[f64]>) -> Vec<Option<Demand>> {
        self.map(ledger, weights, |prospects| Demand::of(prospects, self.ends[0]))
    }

    /// The same periods, all under `models`.
    pub fn restated(&self, models: Models) -> Self {
        Self { models: vec![Some(models); self.ends.len()], ..self.clone() }
    }
}
