//! The data at a glance (the paper's Table 1), and brands taken together.

use super::brand::Sales;
use crate::input::panel::{Brand, DISPLAY, FEATURE, Purchase, REGULAR_PRICE, Visit};
use crate::stats::{quantile, weighted_mean};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Description {
    pub name: String,
    pub households: usize,
    /// Household-periods with a purchase.
    pub purchases: usize,
    pub quantity_per_period: f64,
    /// Of the whole category's quantity.
    pub quantity_share: f64,
    /// This and the rest are simple means over the periods with sales.
    pub regular_price: f64,
    pub price_paid: f64,
    pub feature: Option<f64>,
    pub display: Option<f64>,
}

pub const CATEGORY: &str = "Category";

/// A marketing series for every period, with `None` where it is not known; or none at all.
pub fn marketing(brand: &Brand, name: &str, periods: usize) -> Option<Vec<Option<f64>>> {
    let mut series = vec![None; periods];
    brand
        .marketing
        .get(name)
        .filter(|known| !known.is_empty())?
        .iter()
        .for_each(|&(period, value)| series[period as usize] = Some(value));
    Some(series)
}

/// The same, with 0 where it is not known.
pub fn activity(brand: &Brand, name: &str, periods: usize) -> Option<Vec<f64>> {
    marketing(brand, name, periods).map(|series| series.into_iter().map(|value| value.unwrap_or(0.0)).collect())
}

/// The file's own regular price, else the 90th percentile of the last 13 periods' prices.
pub fn regular_prices(brand: &Brand, sales: &Sales) -> Vec<f64> {
    let (prices, given) = (sales.positive_prices(), marketing(brand, REGULAR_PRICE, sales.prices.len()));
    let usual = |period: usize| {
        let mut recent = prices[period.saturating_sub(12)..=period].to_vec();
        recent.sort_unstable_by(f64::total_cmp);
        quantile(&recent, 0.9)
    };
    (0..prices.len())
        .map(|period| {
            given.as_ref().and_then(|given| given[period]).filter(|&price| price > 0.0).unwrap_or_else(|| usual(period))
        })
        .collect()
}

pub fn describe(brand: &Brand, periods: usize, category_quantity: f64) -> Description {
    let sales = Sales::new(brand, periods);
    let mean = |series: Vec<f64>| {
        weighted_mean(
            series.into_iter().zip(&sales.quantity).map(|(value, &sold)| (f64::from(u8::from(sold > 0.0)), value)),
        )
        .unwrap_or(0.0)
    };
    let mut households: Vec<u32> = brand.purchases.iter().map(|purchase| purchase.household).collect();
    households.sort_unstable();
    households.dedup();
    let quantity: f64 = sales.quantity.iter().sum();
    Description {
        name: brand.name.clone(),
        households: households.len(),
        purchases: brand.purchases.len(),
        quantity_per_period: quantity / periods as f64,
        quantity_share: if quantity > 0.0 { quantity / category_quantity } else { 0.0 },
        regular_price: mean(regular_prices(brand, &sales)),
        price_paid: mean(sales.prices.iter().map(|price| price.unwrap_or(0.0)).collect()),
        feature: activity(brand, FEATURE, periods).map(mean),
        display: activity(brand, DISPLAY, periods).map(mean),
    }
}

/// Several brands as one. A household's purchases in one period become one, and marketing is weighted by quantity.
pub fn merged<'a>(name: &str, brands: impl Iterator<Item = &'a Brand> + Clone, periods: usize) -> Brand {
    let mut purchases: Vec<Purchase> = brands.clone().flat_map(|brand| &brand.purchases).copied().collect();
    purchases.sort_unstable_by_key(|purchase| (purchase.period, purchase.household));
    purchases.dedup_by(|next, kept| {
        let is_same = (next.period, next.household) == (kept.period, kept.household);
        if is_same {
            (kept.quantity, kept.spend, kept.units) =
                (kept.quantity + next.quantity, kept.spend + next.spend, kept.units + next.units);
        }
        is_same
    });
    let mut days: Vec<Visit> = brands.clone().flat_map(|brand| &brand.days).copied().collect();
    days.sort_unstable_by_key(|day| (day.tick, day.household));
    days.dedup_by(|next, kept| {
        let is_same = (next.tick, next.household) == (kept.tick, kept.household);
        kept.quantity += if is_same { next.quantity } else { 0.0 };
        is_same
    });
    let mut sums: BTreeMap<&str, Vec<[f64; 2]>> = BTreeMap::new();
    for brand in brands.filter(|brand| !brand.marketing.is_empty()) {
        let sold = Sales::new(brand, periods).quantity;
        for (name, series) in &brand.marketing {
            let sums = sums.entry(name).or_insert_with(|| vec![[0.0; 2]; periods]);
            for &(period, value) in series {
                let ([weight, sum], own) = (&mut sums[period as usize], sold[period as usize]);
                (*weight, *sum) = (*weight + own, *sum + own * value);
            }
        }
    }
    let means = |sums: Vec<[f64; 2]>| {
        sums.into_iter()
            .zip(0..)
            .filter(|([weight, _], _)| *weight > 0.0)
            .map(|([weight, sum], period)| (period, sum / weight))
            .collect()
    };
    Brand {
        name: name.into(),
        purchases,
        days,
        marketing: sums.into_iter().map(|(name, sums)| (name.into(), means(sums))).collect(),
    }
}
