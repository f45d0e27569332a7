//! The data at a glance (the paper's Table 1).

use super::brand::Sales;
use crate::input::Panel;
use crate::input::panel::{Brand, DISPLAY, FEATURE, REGULAR_PRICE};
use crate::stats::{quantile, weighted_mean};
use serde::Serialize;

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

pub fn describe(brand: &Brand, panel: &Panel, category_quantity: f64) -> Description {
    let periods = panel.calendar.periods();
    let sales = Sales::new(brand, periods);
    let mean = |series: Vec<f64>| {
        weighted_mean(
            series.into_iter().zip(&sales.quantity).map(|(value, &sold)| (f64::from(u8::from(sold > 0.0)), value)),
        )
        .unwrap_or(0.0)
    };
    let mut has_bought = vec![false; panel.buyers()];
    brand.purchases.iter().for_each(|purchase| has_bought[purchase.household as usize] = true);
    let quantity: f64 = sales.quantity.iter().sum();
    Description {
        name: brand.name.clone(),
        households: has_bought.iter().filter(|&&has_bought| has_bought).count(),
        purchases: brand.purchases.len(),
        quantity_per_period: quantity / periods as f64,
        quantity_share: if quantity > 0.0 { quantity / category_quantity } else { 0.0 },
        regular_price: mean(regular_prices(brand, &sales)),
        price_paid: mean(sales.prices.iter().map(|price| price.unwrap_or(0.0)).collect()),
        feature: activity(brand, FEATURE, periods).map(mean),
        display: activity(brand, DISPLAY, periods).map(mean),
    }
}
