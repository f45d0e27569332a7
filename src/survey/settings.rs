//! What the user may set for a survey, and the same with every default filled in and checked.

use crate::assumptions::{self as shared, Bounds, PerBrand};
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
    pub initiatives: Option<Vec<Initiative>>,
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
#[serde(rename = "SurveyAssumptions", rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Assumptions {
    pub brands: Vec<String>,
    /// The position of the user's own brand.
    pub own_brand: usize,
    pub population: f64,
    pub margins: Vec<f64>,
    pub discount_rates: Vec<f64>,
    pub horizons: Vec<f64>,
    pub method: Method,
    pub paper_settings: bool,
    /// The settings that stand in for a figure that only the user knows.
    pub placeholders: Vec<String>,
}

pub const PAPER_CUTOFF: f64 = 0.5;
const PAPER_MARGIN: f64 = 0.15;
const CUTOFF: Bounds = Bounds { range: 0.0..=100.0, expected: "0 or more; the paper's is 0.5" };

impl Assumptions {
    pub fn new(settings: &SurveySettings, survey: &Survey) -> Result<Self> {
        let (brands, paper) = (&survey.brands, settings.paper_settings.unwrap_or(false));
        let margins = shared::MARGIN.given("margin", settings.margin.as_ref(), brands)?;
        let cutoff = settings.eigenvalue_cutoff.map(|cutoff| CUTOFF.check("eigenvalueCutoff", cutoff)).transpose()?;
        let unset = [("margin", margins.contains(&None)), ("population", settings.population.is_none())];
        Ok(Self {
            brands: brands.clone(),
            own_brand: settings.brand.as_ref().map_or(Ok(0), |name| shared::find("brand", brands, name))?,
            population: shared::PEOPLE.or("population", settings.population, survey.respondents.len() as f64)?,
            margins: margins.iter().map(|margin| margin.unwrap_or(PAPER_MARGIN)).collect(),
            discount_rates: shared::FRACTION.each(
                "discountRate",
                settings.discount_rate.as_ref(),
                brands,
                shared::DISCOUNT_RATE,
            )?,
            horizons: shared::YEARS.each(
                "horizonYears",
                settings.horizon_years.as_ref(),
                brands,
                shared::HORIZON_YEARS,
            )?,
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
}

fn market_shares(shares: &BTreeMap<String, f64>, brands: &[String]) -> Result<Vec<f64>> {
    let given = shared::FRACTION.given("marketShares", Some(&PerBrand::Each(shares.clone())), brands)?;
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
