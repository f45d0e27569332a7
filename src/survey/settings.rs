//! What the user may set for a survey, and the same with every default filled in and checked.

use crate::assumptions::{Extra, PerBrand};
use crate::bounds::{self, Bounds};
use crate::input::Survey;
use crate::input::survey::SurveyMapping;
use crate::problem::{Result, quoted_list, refuse};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Every setting is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SurveySettings {
    /// Makes the defaults the paper's: a cutoff of 0.5, no brand constants, and importance per rating point.
    pub paper_settings: Option<bool>,
    /// The user's own brand. By default the file's first.
    pub brand: Option<String>,
    /// Customers in the whole market. The placeholder is the number of respondents.
    pub population: Option<f64>,
    /// A fraction of spend. The placeholder is 0.15.
    pub margin: Option<PerBrand>,
    /// A year. By default 0.1.
    pub discount_rate: Option<PerBrand>,
    /// By default 3.
    pub horizon_years: Option<PerBrand>,
    /// Every brand's true share of customers, as fractions that sum to 1.
    pub market_shares: Option<BTreeMap<String, f64>>,
    /// Keeps exactly the components with a larger eigenvalue. By default a test decides.
    pub eigenvalue_cutoff: Option<f64>,
    pub brand_constants: Option<bool>,
    /// The relative change in margin each year.
    pub margin_trend: Option<PerBrand>,
    /// Money a year, taken off equity.
    pub maintenance_cost: Option<PerBrand>,
    /// The relative change in the market's size each year.
    pub market_growth: Option<f64>,
    pub first_purchase: Option<FirstPurchase>,
    /// Of the user's own brand, to set beside its equity.
    pub market_capitalization: Option<f64>,
    /// The most valuable share of customers, whose part of equity is reported. By default 0.1.
    pub top_share: Option<f64>,
    /// A category for each driver named. The rest are sorted into value, brand and relationship equity.
    pub categories: Option<BTreeMap<String, String>>,
    pub initiatives: Option<Vec<Initiative>>,
    /// Adds what each driver is worth, the switching matrix, and how the own brand's equity is distributed.
    pub details: Option<bool>,
    /// Adds each initiative's intervals, break-even shift, payback time, projection and sensitivities.
    pub intervals: Option<bool>,
    /// Lists every respondent's lifetime values.
    pub customers: Option<bool>,
    /// A segment column, whose segments are fitted apart and compared.
    pub compare_by: Option<String>,
    /// Splits a budget over the own brand's initiatives, and lets rivals answer.
    pub budget: Option<Extra<BudgetSettings>>,
    /// Tests the choice model.
    pub checks: Option<bool>,
    pub seed: Option<u32>,
    pub mapping: Option<SurveyMapping>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Initiative {
    pub name: String,
    /// By default the user's own brand.
    #[serde(default)]
    pub brand: Option<String>,
    /// Paid now.
    pub cost: f64,
    /// The change in the brand's mean rating on each driver named.
    #[serde(default)]
    pub shifts: BTreeMap<String, f64>,
    /// Added to the brand's margin: -0.01 takes 15% to 14%.
    #[serde(default)]
    pub margin_change: Option<f64>,
    /// The relative change in spend per purchase of the brand: -0.05 is 5% less.
    #[serde(default)]
    pub spend_change: Option<f64>,
    /// Paid after one year, two years and so on, and discounted.
    #[serde(default)]
    pub later_costs: Vec<f64>,
    /// The one segment that it reaches. By default everyone.
    #[serde(default)]
    pub segment: Option<String>,
    /// A pessimistic and an optimistic shift, taken as a 95% range.
    #[serde(default)]
    pub ranges: BTreeMap<String, [f64; 2]>,
    /// Of shifts that a test market measured.
    #[serde(default)]
    pub standard_errors: BTreeMap<String, f64>,
    /// For the budget.
    #[serde(default)]
    pub response: Option<ResponseCurve>,
}

/// What spending more or less on an initiative would buy. The curve also runs through the initiative's cost and shift.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ResponseCurve {
    pub judgements: Vec<Judgement>,
    #[serde(default)]
    pub min_spend: Option<f64>,
    /// By default, and at most, the largest spend judged or planned.
    #[serde(default)]
    pub max_spend: Option<f64>,
}

/// A spend, and the shift that it buys on the initiative's most shifted driver. All else moves in proportion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Judgement {
    pub spend: f64,
    pub shift: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct BudgetSettings {
    /// By default the sum of the initiatives' costs.
    pub total: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum FirstPurchase {
    #[default]
    Immediate,
    AfterOneInterval,
}

/// The settings that the fit depends on. Changing any other needs no refit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Method {
    pub market_shares: Option<Vec<f64>>,
    pub eigenvalue_cutoff: Option<f64>,
    pub brand_constants: bool,
}

/// The settings in force. Lists have an entry for each of `brands`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify), tsify(rename = "SurveyAssumptions"))]
pub struct Assumptions {
    pub brands: Vec<String>,
    /// The position of the user's own brand.
    pub own_brand: usize,
    pub population: f64,
    pub margins: Vec<f64>,
    pub discount_rates: Vec<f64>,
    pub horizons: Vec<f64>,
    pub margin_trends: Vec<f64>,
    pub maintenance_costs: Vec<f64>,
    pub market_growth: f64,
    pub first_purchase: FirstPurchase,
    pub market_capitalization: Option<f64>,
    pub top_share: f64,
    pub seed: u32,
    pub method: Method,
    pub paper_settings: bool,
    /// The settings that stand in for a figure that only the user knows.
    pub placeholders: Vec<String>,
}

pub const PAPER_CUTOFF: f64 = 0.5;
pub const PAPER_MARGIN: f64 = 0.15;
const CUTOFF: Bounds = Bounds { range: 0.0..=100.0, expected: "0 or more; the paper's is 0.5" };

impl Assumptions {
    pub(crate) fn new(settings: &SurveySettings, survey: &Survey) -> Result<Self> {
        let (brands, paper) = (&survey.brands, settings.paper_settings.unwrap_or(false));
        let margins = bounds::MARGIN.given("margin", settings.margin.as_ref(), brands)?;
        let cutoff = settings.eigenvalue_cutoff.map(|cutoff| CUTOFF.check("eigenvalueCutoff", cutoff)).transpose()?;
        let unset = [("margin", margins.contains(&None)), ("population", settings.population.is_none())];
        Ok(Self {
            brands: brands.clone(),
            own_brand: settings.brand.as_ref().map_or(Ok(0), |name| bounds::find("brand", brands, name))?,
            population: bounds::PEOPLE.or("population", settings.population, survey.respondents.len() as f64)?,
            margins: margins.iter().map(|margin| margin.unwrap_or(PAPER_MARGIN)).collect(),
            discount_rates: bounds::FRACTION.each(
                "discountRate",
                settings.discount_rate.as_ref(),
                brands,
                bounds::DISCOUNT_RATE,
            )?,
            horizons: bounds::YEARS.each(
                "horizonYears",
                settings.horizon_years.as_ref(),
                brands,
                bounds::HORIZON_YEARS,
            )?,
            margin_trends: bounds::CHANGE.each("marginTrend", settings.margin_trend.as_ref(), brands, 0.0)?,
            maintenance_costs: bounds::MONEY.each(
                "maintenanceCost",
                settings.maintenance_cost.as_ref(),
                brands,
                0.0,
            )?,
            market_growth: bounds::CHANGE.or("marketGrowth", settings.market_growth, 0.0)?,
            first_purchase: settings.first_purchase.unwrap_or_default(),
            market_capitalization: settings
                .market_capitalization
                .map(|value| bounds::MONEY.check("marketCapitalization", value))
                .transpose()?,
            top_share: bounds::FRACTION.or("topShare", settings.top_share, 0.1)?,
            seed: settings.seed.unwrap_or(bounds::SEED),
            method: Method {
                market_shares: settings
                    .market_shares
                    .as_ref()
                    .map(|shares| market_shares(shares, brands))
                    .transpose()?,
                eigenvalue_cutoff: cutoff.or(paper.then_some(PAPER_CUTOFF)),
                brand_constants: settings.brand_constants.unwrap_or(!paper),
            },
            paper_settings: paper,
            placeholders: unset.iter().filter(|(_, unset)| *unset).map(|(name, _)| name.to_string()).collect(),
        })
    }

    pub fn discounted_maintenance(&self, brand: usize) -> f64 {
        self.maintenance_costs[brand] * bounds::annuity(self.discount_rates[brand], Some(self.horizons[brand]))
    }

    /// What a purchase of `brand` a year from now is worth, beside one today.
    pub fn yearly_factor(&self, brand: usize) -> f64 {
        (1.0 + self.margin_trends[brand]) * (1.0 + self.market_growth) / (1.0 + self.discount_rates[brand])
    }
}

impl Initiative {
    /// The driver that it shifts most, and by how much.
    pub fn lead(&self) -> Option<(&String, f64)> {
        self.shifts
            .iter()
            .rev()
            .map(|(name, &shift)| (name, shift))
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
            .filter(|(_, shift)| *shift != 0.0)
    }
}

pub fn market_shares(shares: &BTreeMap<String, f64>, brands: &[String]) -> Result<Vec<f64>> {
    let given = bounds::FRACTION.given("marketShares", Some(&PerBrand::Each(shares.clone())), brands)?;
    let missing: Vec<&String> = brands
        .iter()
        .zip(&given)
        .filter(|(_, share)| share.is_none_or(|share| share == 0.0))
        .map(|(brand, _)| brand)
        .collect();
    if !missing.is_empty() {
        return refuse(
            format!("the market shares leave out {}", quoted_list(missing)),
            "give every brand in the survey a share above 0",
        );
    }
    let given: Vec<f64> = given.into_iter().flatten().collect();
    let total: f64 = given.iter().sum();
    // Shares rounded to whole percents can miss 100 by a little.
    if (total - 1.0).abs() > 0.021 {
        return refuse(
            format!("the market shares add up to {:.1}%", 100.0 * total),
            "make them add up to 100% over the brands in the survey",
        );
    }
    Ok(crate::stats::shares(&given))
}
