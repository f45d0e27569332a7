//! What the user may set for a panel, and the same with every default filled in and checked.

use super::PanelBrand;
use super::brand::Specification;
use super::forecast::{Recipe, season_of_sales};
use super::promotion::PromotionSettings;
use super::quantity::{Basis, QuantityModel};
use super::timing::{TimingModel, Window};
use crate::assumptions::{Extra, PerBrand};
use crate::bounds::{self, Bounds};
use crate::input::Panel;
use crate::input::cell::band::Period;
use crate::input::panel::PanelMapping;
use crate::input::words::is_catch_all;
use crate::problem::{Result, refuse};
use serde::{Deserialize, Serialize};

/// Every setting is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PanelSettings {
    /// Makes the defaults the paper's: units at a mean price, as known then, with no horizon.
    pub paper_settings: Option<bool>,
    /// By default the three with the most revenue.
    pub brands: Option<Vec<String>>,
    /// A fraction of revenue. The placeholder is 0.6.
    pub margin: Option<PerBrand>,
    /// A year. By default 0.1.
    pub discount_rate: Option<f64>,
    /// By default 3.
    pub horizon_years: Option<Horizon>,
    pub view: Option<View>,
    /// The series starts at the last of these. By default a third of the periods.
    pub warm_up_periods: Option<u32>,
    /// By default what the file's periods imply; 52 is the placeholder where it does not say.
    pub periods_per_year: Option<f64>,
    /// By default a sample if `population` is given, or if the file has households and several brands.
    pub customer_base: Option<CustomerBase>,
    /// Households in the market that the panel is a sample of. The placeholder is the panel's own size.
    pub population: Option<f64>,
    /// Households in the panel, if some bought nothing and so are not in the file.
    pub panel_size: Option<f64>,
    /// Money a year, for the whole market.
    pub marketing_cost: Option<PerBrand>,
    /// The yearly change in what an order comes to. By default 0: today's prices.
    pub price_trend: Option<f64>,
    /// A usual year's sales in each month from January, in any unit. By default the season is learned from the file.
    pub season: Option<[f64; 12]>,
    /// Naming any of these three models, or the paper's settings, turns the default forecast off. This is then BG/BB
    /// unless it is named.
    pub timing_model: Option<TimingModel>,
    /// Values customers by the money that they pay, with this model of it.
    pub spend_model: Option<QuantityModel>,
    /// Values them by units × the mean price instead, as the paper does, with this model of the units.
    pub quantity_model: Option<QuantityModel>,
    /// Tests the forecast at earlier dates, for `record` and `equityInterval`.
    pub backtests: Option<bool>,
    /// Does that, and resamples households for a band round the series and a verdict on its trend.
    pub intervals: Option<bool>,
    /// Splits equity by the chance of being active, and lists every household.
    pub customers: Option<bool>,
    /// Tries every model on a holdout.
    pub compare_models: Option<Extra<ComparisonSettings>>,
    pub promotion: Option<Extra<PromotionSettings>>,
    /// Fits the appendix's model of brand choice, incidence and quantity.
    pub household_model: Option<bool>,
    pub seed: Option<u32>,
    pub mapping: Option<PanelMapping>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ComparisonSettings {
    /// By default the first two thirds.
    pub calibration_periods: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number of years, or \"forever\"")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Horizon {
    Years(f64),
    Forever(Forever),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Forever {
    Forever,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum View {
    /// The latest parameters, applied to each period's histories.
    Restated,
    /// Refitted every period on the data up to it.
    AsKnownThen,
}

/// Whose purchases a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum CustomerBase {
    /// All of one firm's customers, so that a new one is growth.
    Firm,
    /// A sample of a market's households.
    Sample,
}

/// The settings in force. Lists have an entry for each of `brands`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify), tsify(rename = "PanelAssumptions"))]
pub struct Assumptions {
    pub brands: Vec<String>,
    pub margins: Vec<f64>,
    pub marketing_costs: Vec<f64>,
    pub discount_rate: f64,
    /// Null is for ever.
    pub horizon_years: Option<f64>,
    pub view: View,
    pub warm_up_periods: u32,
    pub periods_per_year: f64,
    /// Whether the file has dates.
    pub is_dated: bool,
    pub population: f64,
    pub panel_size: f64,
    pub customer_base: CustomerBase,
    pub price_trend: f64,
    /// One that was given, as multiples of the mean month.
    pub season: Option<[f64; 12]>,
    /// Null under the default forecast, as is `quantityModel`.
    pub timing_model: Option<TimingModel>,
    pub basis: Basis,
    /// The model of a purchase's size on that basis.
    pub quantity_model: Option<QuantityModel>,
    pub calibration_periods: u32,
    pub paper_settings: bool,
    pub seed: u32,
    /// The settings that stand in for a figure that only the user knows.
    pub placeholders: Vec<String>,
}

pub const PAPER_MARGIN: f64 = 0.6;
pub const MOST_BRANDS: usize = 12;
pub const PRICE_TREND: Bounds =
    Bounds { range: -0.5..=0.5, expected: "a fraction from -0.5 to 0.5, such as 0.03 for 3% a year" };
const PERIODS_A_YEAR: Bounds = Bounds { range: 0.1..=366.0, expected: "from 0.1 to 366" };

impl PanelSettings {
    pub(crate) fn view(&self) -> View {
        self.view.unwrap_or(if self.paper_settings == Some(true) { View::AsKnownThen } else { View::Restated })
    }

    /// The paper's model of when customers buy, if the default forecast is not in use.
    fn paper_model(&self) -> Option<TimingModel> {
        let is_named = self.spend_model.or(self.quantity_model).is_some() || self.paper_settings == Some(true);
        self.timing_model.or(is_named.then(TimingModel::default))
    }

    /// What a purchase's size is measured in, and its model.
    pub(crate) fn size_model(&self) -> (Basis, QuantityModel) {
        match (self.spend_model, self.quantity_model) {
            (Some(model), _) => (Basis::Spend, model),
            (None, Some(model)) => (Basis::Quantity, model),
            (None, None) if self.paper_settings == Some(true) => (Basis::Quantity, QuantityModel::default()),
            (None, None) => (Basis::Spend, QuantityModel::default()),
        }
    }
}

impl Assumptions {
    pub(crate) fn new(settings: &PanelSettings, panel: &Panel) -> Result<Self> {
        let paper = settings.paper_settings.unwrap_or(false);
        let all: Vec<String> = panel.brands.iter().map(|brand| brand.name.clone()).collect();
        let chosen = chosen_brands(settings, &all)?;
        let pick = |values: Vec<Option<f64>>| chosen.iter().map(|&index| values[index]).collect::<Vec<_>>();
        let margins = pick(bounds::MARGIN.given("margin", settings.margin.as_ref(), &all)?);
        let costs = pick(bounds::MONEY.given("marketingCost", settings.marketing_cost.as_ref(), &all)?);
        let discount_rate = bounds::FRACTION.or("discountRate", settings.discount_rate, bounds::DISCOUNT_RATE)?;
        let horizon_years = match settings.horizon_years {
            Some(Horizon::Years(years)) => Some(bounds::YEARS.check("horizonYears", years)?),
            Some(Horizon::Forever(_)) => None,
            None => (!paper).then_some(bounds::HORIZON_YEARS),
        };
        let price_trend = PRICE_TREND.or("priceTrend", settings.price_trend, 0.0)?;
        if horizon_years.is_none() && discount_rate - price_trend.max(0.0) < 1e-3 {
            let hint = if price_trend > 0.0 { "above the price trend" } else { "of 0.1% or more" };
            return refuse(
                "with no horizon and next to no discounting, equity has no limit",
                format!("set a horizon, or a discount rate {hint}"),
            );
        }
        let periods = panel.calendar.periods() as u32;
        let warm_up_periods = settings.warm_up_periods.unwrap_or(periods.div_ceil(3));
        if !(1..=periods).contains(&warm_up_periods) {
            return refuse(
                format!("the warm-up (warmUpPeriods) cannot be {warm_up_periods}"),
                format!("it must be from 1 to the file's {periods} periods"),
            );
        }
        let seen = if settings.paper_model().is_some() { panel.buyers_in_whole_periods() } else { panel.buyers() };
        let panel_size = bounds::PEOPLE.or("panelSize", settings.panel_size, seen as f64)?;
        if panel_size < panel.buyers_in_whole_periods() as f64 {
            return refuse(
                format!("the panel's size (panelSize) cannot be {panel_size}"),
                format!("the file itself holds {} households", panel.buyers()),
            );
        }
        let calibration_periods = Extra::enabled(&settings.compare_models)
            .and_then(|own| own.calibration_periods)
            .unwrap_or((2 * periods).div_ceil(3).min(periods - 1));
        if !(2..periods).contains(&calibration_periods) {
            return refuse(
                format!("the calibration (calibrationPeriods) cannot be {calibration_periods}"),
                format!("it must be from 2 to {}, to leave a holdout", periods - 1),
            );
        }
        if settings.spend_model.is_some() && settings.quantity_model.is_some() {
            return refuse(
                "spendModel and quantityModel are both set",
                "customers are valued by money or by units, so choose one",
            );
        }
        let (basis, quantity_model) = settings.size_model();
        let (timing_model, customer_base) = (settings.paper_model(), customer_base(settings, panel)?);
        let unit = panel.calendar.unit;
        let unset = [
            ("margin", margins.contains(&None)),
            ("population", settings.population.is_none() && customer_base == CustomerBase::Sample),
            ("periodsPerYear", settings.periods_per_year.is_none() && unit.is_none()),
        ];
        Ok(Self {
            brands: chosen.iter().map(|&index| all[index].clone()).collect(),
            margins: margins.iter().map(|margin| margin.unwrap_or(PAPER_MARGIN)).collect(),
            marketing_costs: costs.iter().map(|cost| cost.unwrap_or(0.0)).collect(),
            discount_rate,
            horizon_years,
            view: settings.view(),
            warm_up_periods,
            periods_per_year: PERIODS_A_YEAR.or(
                "periodsPerYear",
                settings.periods_per_year,
                unit.unwrap_or(Period::Week).in_a_year(),
            )?,
            population: bounds::PEOPLE.or("population", settings.population, panel_size)?,
            is_dated: panel.calendar.is_dated(),
            panel_size,
            customer_base,
            price_trend,
            season: settings.season.map(|sales| season(&sales, settings, panel)).transpose()?,
            timing_model,
            basis: if panel.has_quantity { basis } else { Basis::Spend },
            quantity_model: timing_model.and(Some(quantity_model)),
            calibration_periods,
            paper_settings: paper,
            seed: settings.seed.unwrap_or(bounds::SEED),
            placeholders: unset.iter().filter(|(_, unset)| *unset).map(|(name, _)| name.to_string()).collect(),
        })
    }

    pub(crate) fn specification(&self, rank: usize) -> Specification {
        let (timing, quantity) = (self.timing_model.unwrap_or_default(), self.quantity_model.unwrap_or_default());
        Specification { rank, timing, basis: self.basis, quantity }
    }

    pub(crate) fn recipe(&self, rank: usize) -> Recipe {
        Recipe { rank, season: self.season, periods_per_year: self.periods_per_year }
    }

    /// Promotions need a paper's model, fitted by quantity: a price cut lowers spend without losing a customer.
    pub(crate) fn by_quantity(&self, panel: &Panel) -> Self {
        let own = Self { timing_model: Some(self.timing_model.unwrap_or_default()), price_trend: 0.0, ..self.clone() };
        if self.basis == Basis::Quantity || !panel.has_quantity {
            return own;
        }
        Self { basis: Basis::Quantity, quantity_model: Some(QuantityModel::NormalNormal), ..own }
    }

    /// A brand's place in the lists.
    pub(crate) fn place_of(&self, brand: &PanelBrand) -> usize {
        self.brands.iter().position(|name| *name == brand.name).unwrap_or(0)
    }

    /// Rising prices offset the discount.
    pub(crate) fn window(&self) -> Window {
        let net_rate = (self.discount_rate - self.price_trend) / (1.0 + self.price_trend);
        Window::new(net_rate, self.horizon_years, self.periods_per_year)
    }

    /// Their mean, as a multiple of today's.
    pub(crate) fn next_years_prices(&self) -> f64 {
        if self.price_trend == 0.0 { 1.0 } else { self.price_trend / self.price_trend.ln_1p() }
    }

    /// The first period of the equity series, counted from 0.
    pub fn first_period(&self) -> usize {
        self.warm_up_periods as usize - 1
    }

    /// The periods that make "the last year".
    pub fn year(&self) -> usize {
        (self.periods_per_year.round() as usize).max(1)
    }

    /// Households in the market for each one in the panel.
    pub fn projection(&self) -> f64 {
        self.population / self.panel_size
    }

    pub fn discounted_marketing(&self, brand: usize) -> f64 {
        self.marketing_costs[brand] * bounds::annuity(self.discount_rate, self.horizon_years)
    }
}

fn customer_base(settings: &PanelSettings, panel: &Panel) -> Result<CustomerBase> {
    let is_projected = settings.population.or(settings.panel_size).is_some();
    match settings.customer_base {
        Some(CustomerBase::Firm) if is_projected => refuse(
            "a firm's own customers (customerBase) stand for no market",
            "leave out population and panelSize, or call them a sample",
        ),
        Some(given) => Ok(given),
        None if panel.looks_like_a_firm && !is_projected => Ok(CustomerBase::Firm),
        None => Ok(CustomerBase::Sample),
    }
}

fn season(sales: &[f64; 12], settings: &PanelSettings, panel: &Panel) -> Result<[f64; 12]> {
    for &month in sales {
        bounds::MONEY.check("season", month)?;
    }
    if !sales.iter().sum::<f64>().is_normal() {
        return refuse("the season has no sales in any month", "give each month's usual sales, in any unit");
    }
    if settings.paper_model().is_some() {
        return refuse("the papers' models have no season", "leave out the season, or use the default forecast");
    }
    if !panel.calendar.is_dated() {
        return refuse("the file has no dates, so a season cannot be placed in it", "leave out the season");
    }
    Ok(season_of_sales(sales))
}

/// The promotion settings, checked, with the shocked variable spelled as the data spells it.
pub fn promotion(settings: &PromotionSettings, panel: &Panel) -> Result<PromotionSettings> {
    const CUT: Bounds = Bounds { range: 0.001..=0.95, expected: "a fraction from 0.001 to 0.95, such as 0.3 for 30%" };
    const LAGS: Bounds = Bounds { range: 1.0..=4.0, expected: "from 1 to 4" };
    const SHOCK: Bounds = Bounds { range: 1e-9..=1e30, expected: "above 0" };
    let mut own = settings.clone();
    CUT.or("priceCut", own.price_cut, 0.0)?;
    LAGS.or("lags", own.lags.map(f64::from), 0.0)?;
    SHOCK.or("shock", own.shock, 0.0)?;
    let names = panel.marketing_names();
    own.variable = own
        .shocked()
        .map(|name| bounds::find("marketing variable", &names, name).map(|index| names[index].clone()))
        .transpose()?;
    Ok(own)
}

/// The places of the three largest of `all`, which come by falling revenue.
pub fn usual_brands(all: &[String]) -> Vec<usize> {
    (0..all.len()).filter(|&index| all.len() <= 3 || !is_catch_all(&all[index])).take(3).collect()
}

fn chosen_brands(settings: &PanelSettings, all: &[String]) -> Result<Vec<usize>> {
    let Some(names) = &settings.brands else { return Ok(usual_brands(all)) };
    let mut chosen = Vec::new();
    for name in names {
        let index = bounds::find("brand", all, name)?;
        chosen.extend((!chosen.contains(&index)).then_some(index));
    }
    if !(1..=MOST_BRANDS).contains(&chosen.len()) {
        return refuse(format!("{} brands are chosen", chosen.len()), format!("choose from 1 to {MOST_BRANDS}"));
    }
    Ok(chosen)
}
