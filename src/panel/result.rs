//! The results of a panel analysis.

use super::Assumptions;
use super::timing::Edge;
use crate::stats::random_effects::RandomEffects;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PanelResult {
    pub periods: usize,
    /// Households that bought any brand.
    pub households: usize,
    pub brands: Vec<PanelBrand>,
    /// Chosen brands that have no figures, and why.
    pub unfitted: Vec<Unfitted>,
    pub placeholders: Vec<String>,
    #[cfg_attr(feature = "js", tsify(type = "PanelAssumptions"))]
    pub assumptions: Assumptions,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Unfitted {
    pub name: String,
    pub reason: String,
}

/// A brand at the end of the last period. Shares are among the brands in the result.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PanelBrand {
    pub name: String,
    pub households: usize,
    /// The sum of the households' chances of being active.
    pub active_households: f64,
    pub customer_equity: f64,
    pub equity_share: f64,
    /// Its share of revenue over the last year.
    pub market_share: f64,
    /// The discounted quantity that the panel's households are expected to buy.
    pub dpq: f64,
    /// The mean of the last year's period prices.
    pub price: f64,
    pub margin: f64,
    pub log_likelihood: f64,
    /// Null where the fit is on an edge that makes one infinite or leaves it undetermined.
    pub parameters: BTreeMap<String, Option<f64>>,
    pub edges: Vec<Edge>,
    pub quantity: RandomEffects,
    /// From the last warm-up period to the end.
    pub evolution: Vec<Moment>,
}

/// A brand at the end of one period. Equity is null where too little was known then to fit the model.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Moment {
    pub period: String,
    /// In the chosen view, as are the fields down to `equityShare`.
    pub customer_equity: Option<f64>,
    /// The part from households that had bought by the end of the warm-up.
    pub known_at_start: Option<f64>,
    pub dpq: Option<f64>,
    pub equity_share: Option<f64>,
    pub restated_equity: f64,
    /// Null unless every period was refitted.
    pub as_known_then_equity: Option<f64>,
    /// Of the fit to the data up to this period, where one was made.
    pub log_likelihood: Option<f64>,
    pub quantity: f64,
    pub revenue: f64,
    pub price: Option<f64>,
    pub revenue_share: Option<f64>,
    pub quantity_share: Option<f64>,
}
