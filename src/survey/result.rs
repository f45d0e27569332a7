//! The results of a survey analysis.

use super::Assumptions;
use super::budget::Budget;
use super::checks::Checks;
use super::design::{DriverKind, LeftOut};
use super::details::Details;
use super::respondents::RespondentValue;
use super::risk::Risk;
use super::segments::Comparison;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SurveyResult {
    pub respondents: usize,
    /// Without it the model has no inertia, and the figures on retention and switching mean nothing.
    pub has_last_brand: bool,
    /// How many principal components the logit uses.
    pub components: usize,
    pub log_likelihood: f64,
    /// The likelihood ratio against a model in which every brand is as likely as any other.
    pub chi_squared: f64,
    pub degrees_of_freedom: usize,
    pub eigenvalues: Vec<f64>,
    /// The logit's coefficient for each rotated component.
    pub component_effects: Vec<ComponentEffect>,
    /// The p-value of the test that the components below 0.5 have no effect, where that test chose `components`.
    pub dropped_components_p_value: Option<f64>,
    pub drivers: Vec<Driver>,
    pub sub_drivers: Vec<SubDriverEffect>,
    /// Drivers whose effect these data cannot show.
    pub left_out: Vec<LeftOut>,
    /// Drivers that repeat one another, and so share one effect.
    pub duplicates: Vec<String>,
    pub brands: Vec<SurveyBrand>,
    pub initiatives: Vec<InitiativeResult>,
    /// With `details`.
    pub details: Option<Details>,
    /// With `customers`.
    pub customers: Vec<RespondentValue>,
    /// With `compareBy`.
    pub comparison: Option<Comparison>,
    /// With `budget`.
    pub budget: Option<Budget>,
    /// With `checks`.
    #[cfg_attr(feature = "js", tsify(type = "(Check | null)[] | null"))]
    pub checks: Option<Checks>,
    /// With `checks`: whether the ratings failed to predict people outside the fit. Null if that could not be tested.
    pub fails_holdout: Option<bool>,
    pub placeholders: Vec<String>,
    #[cfg_attr(feature = "js", tsify(type = "SurveyAssumptions"))]
    pub assumptions: Assumptions,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Driver {
    pub name: String,
    pub kind: DriverKind,
    /// Utility per rating point.
    pub coefficient: f64,
    pub standard_error: f64,
    /// 95%.
    pub interval: [f64; 2],
    pub p_value: f64,
    /// Its share of all the drivers' weight in choice. Inertia has none.
    pub importance: Option<f64>,
    /// Inertia has none.
    pub category: Option<String>,
    /// On each component, after rotation.
    pub loadings: Vec<f64>,
    /// For each brand.
    pub mean_ratings: Vec<f64>,
    /// The lowest and highest rating given.
    pub scale: [f64; 2],
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SurveyBrand {
    pub name: String,
    pub customer_equity: f64,
    pub equity_share: f64,
    /// Its share of customers, by their last purchase.
    pub market_share: f64,
    /// The respondents who bought it last, or with no last brand those who would buy it next.
    pub buyers: f64,
    /// Over all the market's customers, not only its own.
    pub mean_lifetime_value: f64,
    /// Its equity if customers who leave never returned.
    pub lost_for_good_equity: f64,
    /// Null without brand constants, and for a brand that nobody would buy.
    pub constant: Option<f64>,
    /// What its stated chances were multiplied by, if they were calibrated.
    pub calibration: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct InitiativeResult {
    pub name: String,
    pub brand: String,
    /// Discounted.
    pub cost: f64,
    pub equity_change: f64,
    /// As a fraction of the brand's equity.
    pub relative_change: Option<f64>,
    /// Null at no cost.
    pub roi: Option<f64>,
    pub conservative_equity_change: f64,
    pub conservative_roi: Option<f64>,
    /// The drivers that it shifts whose 95% interval includes zero.
    pub unclear_drivers: Vec<String>,
    /// Whether it shifts drivers, and the 95% interval of their joint effect includes zero.
    pub is_unclear: bool,
    /// With `intervals`.
    pub risk: Option<Risk>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ComponentEffect {
    pub coefficient: f64,
    pub standard_error: f64,
    /// From the inverse Hessian, as in the paper.
    pub classical_standard_error: f64,
    pub p_value: f64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SubDriverEffect {
    pub name: String,
    pub driver: String,
    /// Points on the driver for each point on the sub-driver.
    pub slope: f64,
    pub standard_error: f64,
    pub mean_ratings: Vec<f64>,
    pub scale: [f64; 2],
}
