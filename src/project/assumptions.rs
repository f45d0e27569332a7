//! All that a scenario keeps: the numbers that the user typed, the choices of model, and the initiatives.

use super::{BrandId, DriverId, Initiative};
use crate::panel::View;
use crate::panel::promotion::PromotionSettings;
use crate::panel::quantity::{Basis, QuantityModel};
use crate::panel::timing::TimingModel;
use crate::survey::FirstPurchase;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What is `None` or missing follows the default, which may depend on the data and on `paper_settings`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Assumptions {
    pub values: BTreeMap<Setting, Value>,
    pub paper_settings: bool,
    pub choices: Choices,
    pub choices_before_paper: Choices,
    pub initiatives: Vec<Initiative>,
    pub first_purchase: FirstPurchase,
    pub categories: BTreeMap<DriverId, String>,
    /// A segment column.
    pub compare_by: Option<String>,
    /// Whether the market is the file's own customers, however many the next wave has. `None` tells from the file.
    pub is_whole_market: Option<bool>,
    /// The brands of a panel that are valued, beside the one in focus.
    pub brands: Option<Vec<BrandId>>,
    /// Each month's sales from January, with 100 for a usual month. `None` learns them from the file.
    pub season: Option<[f64; 12]>,
    /// `None` is the default forecast, which has its own basis and model of size.
    pub timing_model: Option<TimingModel>,
    pub size_model: QuantityModel,
    pub promotion: PromotionSettings,
}

/// Those on which the papers and the defaults differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Choices {
    pub brand_constants: Option<bool>,
    pub is_endless: Option<bool>,
    pub view: Option<View>,
    pub basis: Option<Basis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Setting {
    Population,
    Margin,
    DiscountRate,
    HorizonYears,
    MarketShare,
    MarketGrowth,
    MarginTrend,
    MaintenanceCost,
    MarketCapitalization,
    TopShare,
    EigenvalueCutoff,
    Budget,
    PeriodsPerYear,
    PanelSize,
    MarketingCost,
    WarmUpPeriods,
    CalibrationPeriods,
    Seed,
    PriceTrend,
}

/// One figure for every brand, and those that brands have of their own. Switching between them loses neither.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Value {
    pub all: Option<f64>,
    pub by_brand: BTreeMap<BrandId, f64>,
    /// Whether the brands' own figures are in force.
    pub differs: bool,
}

impl Value {
    pub fn of(&self, brand: BrandId) -> Option<f64> {
        if self.differs { self.by_brand.get(&brand).copied().or(self.all) } else { self.all }
    }
}

impl Assumptions {
    pub fn value(&self, setting: Setting) -> Value {
        self.values.get(&setting).cloned().unwrap_or_default()
    }

    pub fn number(&self, setting: Setting) -> Option<f64> {
        self.values.get(&setting)?.all
    }

    pub fn has_brand_constants(&self) -> bool {
        self.choices.brand_constants.unwrap_or(!self.paper_settings)
    }

    /// The paper has no horizon, but one that the user typed comes first.
    pub fn has_no_horizon(&self) -> bool {
        self.choices.is_endless.unwrap_or(self.paper_settings && self.number(Setting::HorizonYears).is_none())
    }

    pub fn view_in_force(&self) -> View {
        self.choices.view.unwrap_or(if self.paper_settings { View::AsKnownThen } else { View::Restated })
    }

    pub fn timing_in_force(&self) -> Option<TimingModel> {
        self.timing_model.or(self.paper_settings.then(TimingModel::default))
    }

    /// Format 2 stored its defaults as if they had been chosen. A choice that only the papers' models have keeps them.
    pub(super) fn upgrade_from_format_2(&mut self) {
        self.is_whole_market.take_if(|is_whole| !*is_whole);
        let has_choice = self.size_model != QuantityModel::default() || self.choices.basis == Some(Basis::Quantity);
        self.timing_model.take_if(|model| *model == TimingModel::BgBb && !has_choice);
    }

    pub fn basis_in_force(&self) -> Basis {
        self.choices.basis.unwrap_or(if self.paper_settings { Basis::Quantity } else { Basis::Spend })
    }

    pub(super) fn change(&mut self, setting: Setting, change: impl FnOnce(&mut Value)) {
        let mut value = self.values.remove(&setting).unwrap_or_default();
        change(&mut value);
        if value != Value::default() {
            self.values.insert(setting, value);
        }
    }
}

impl Setting {
    /// What a sentence calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Population => "market size",
            Self::Margin => "margin",
            Self::DiscountRate => "discount rate",
            Self::HorizonYears => "horizon",
            Self::MarketShare => "market share",
            Self::MarketGrowth => "market growth",
            Self::MarginTrend => "margin trend",
            Self::MaintenanceCost => "maintenance cost",
            Self::MarketCapitalization => "market capitalisation",
            Self::TopShare => "share of top customers",
            Self::EigenvalueCutoff => "eigenvalue cutoff",
            Self::Budget => "budget",
            Self::PeriodsPerYear => "number of periods in a year",
            Self::PanelSize => "panel size",
            Self::MarketingCost => "marketing cost",
            Self::WarmUpPeriods => "warm-up",
            Self::CalibrationPeriods => "calibration",
            Self::Seed => "seed",
            Self::PriceTrend => "price trend",
        }
    }
}
