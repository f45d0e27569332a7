//! The results of a panel analysis.

use super::Assumptions;
use super::comparison::ModelTrial;
use super::customers::Customer;
use super::description::Description;
use super::forecast::Explanation;
use super::promotion::Promotion;
use super::record::TrackRecord;
use super::timing::Edge;
use super::trend::Trend;
use super::validation::HouseholdModel;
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
    /// Each chosen brand, and then the whole category.
    pub description: Vec<Description>,
    /// With `compareModels`, and more than one brand in the file: the same trials for all brands as one.
    pub category: Option<Trials>,
    /// With `householdModel`.
    pub household_model: Option<HouseholdModel>,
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

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Trials {
    /// With `compareModels`: BG/BB, BG/NBD and Pareto/NBD.
    pub models: Vec<ModelTrial>,
    /// With `compareModels`: Normal/Normal and Gamma-Gamma.
    pub quantity_models: Vec<ModelTrial>,
}

/// A brand at the end of the last period. Shares are among the brands in the result.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PanelBrand {
    pub name: String,
    /// Its place in the whole file by revenue, from 0.
    pub rank: usize,
    pub households: usize,
    /// The sum of the households' chances of being active.
    pub active_households: f64,
    pub customer_equity: f64,
    /// With `intervals` or `backtests`: 95%, for what will really come in. It allows for the model's error, as its
    /// record shows it, and for customers' own randomness. It takes the margin and the other assumptions as given.
    pub equity_interval: Option<[f64; 2]>,
    pub next_year: NextYear,
    /// With `intervals` or `backtests`.
    pub record: Option<TrackRecord>,
    /// What the default forecast is made of. Null under a paper's model.
    pub blend: Option<Explanation>,
    pub equity_share: f64,
    /// Its share of revenue over the last year.
    pub market_share: f64,
    /// The part of the equity that its most valuable household holds.
    pub largest_household_share: f64,
    /// The part that those first seen in the last month hold.
    pub newest_share: f64,
    /// With `compareModels` and a paper's model: purchases that it predicts in the holdout over those made, less 1.
    pub holdout_error: Option<f64>,
    /// The discounted money that the panel's households are expected to pay: `dpq` × `price`.
    pub discounted_spend: f64,
    /// The discounted quantity that they are expected to buy. On the spend basis, what that money buys at `price`.
    pub dpq: f64,
    /// The mean of the last year's period prices.
    pub price: f64,
    pub margin: f64,
    /// This and `parameters` are, under the default forecast, those of its heaviest model. It has no standard errors.
    pub log_likelihood: f64,
    /// Null where the fit is on an edge that makes one infinite or leaves it undetermined.
    pub parameters: BTreeMap<String, Option<f64>>,
    pub standard_errors: BTreeMap<String, Option<f64>>,
    pub edges: Vec<Edge>,
    /// False where a paper's model cannot show, at 5%, that anyone drops out, or the default takes nearly all to stay.
    pub shows_dropout: bool,
    pub quantity_parameters: BTreeMap<String, Option<f64>>,
    pub quantity_standard_errors: BTreeMap<String, Option<f64>>,
    /// Null for a brand that had no customers at the end of the warm-up.
    pub trend: Option<Trend>,
    /// With `customers`: every household, most valuable first.
    pub customers: Vec<Customer>,
    #[serde(flatten)]
    pub trials: Trials,
    /// With `promotion`.
    pub promotion: Option<Promotion>,
    /// From the last warm-up period to the end.
    pub evolution: Vec<Moment>,
}

/// What the file's own customers should pay in the 52 weeks after it, neither discounted nor projected.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct NextYear {
    pub orders: f64,
    pub revenue: f64,
    /// As `equityInterval`.
    pub interval: Option<[f64; 2]>,
}

/// A brand at the end of one period. Equity is null where too little was known then to fit the model.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Moment {
    pub period: String,
    /// In the chosen view, as are the fields down to `equityShare`.
    pub customer_equity: Option<f64>,
    /// The part from households that had bought by the end of the warm-up.
    pub known_at_start: Option<f64>,
    pub discounted_spend: Option<f64>,
    pub dpq: Option<f64>,
    pub equity_share: Option<f64>,
    pub restated_equity: f64,
    /// With `intervals`: 95%, for the restated equity, from the sampling of households alone.
    pub interval: Option<[f64; 2]>,
    /// With `customers`: equity before marketing costs, from the least active third of households to the most.
    pub by_activity: Option<[f64; 3]>,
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
