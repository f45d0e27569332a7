//! A purchase panel into customer equity over time, and the effect of promotions (Yoo, Hanssens & Kim 2011).

pub(crate) mod analysis;
mod bands;
pub(crate) mod brand;
pub(crate) mod comparison;
mod customer_list;
pub(crate) mod customers;
pub(crate) mod description;
mod extras;
mod fit;
mod fits;
pub(crate) mod forecast;
pub(crate) mod household_model;
pub(crate) mod ledger;
mod merge;
mod paper_fit;
pub(crate) mod promotion;
pub(crate) mod quantity;
mod record;
mod result;
pub(crate) mod settings;
mod spread;
mod tasks;
pub(crate) mod timing;
pub(crate) mod trend;
pub(crate) mod validation;
mod valuation;

pub use crate::input::cell::{band::Period, date::DateOrder, number::DecimalMark};
pub use crate::input::panel::{PanelColumn, PanelMapping, PanelRole};
pub use crate::stats::adf::UnitRoot;
pub use comparison::{HoldoutGroup, ModelTrial};
pub use customers::Customer;
pub use description::Description;
pub use forecast::{BlendPart, Effect, Effects, Explanation};
pub use promotion::{Differenced, Equation, LastingEffect, Promotion, PromotionSettings, Response, SeriesTest};
pub use quantity::{Basis, QuantityModel};
pub use record::{Backtest, Month, Situation, Tenth, TrackRecord};
pub use result::*;
pub use settings::{Assumptions, ComparisonSettings, CustomerBase, Forever, Horizon, PanelSettings, View};
pub use timing::{Edge, TimingModel};
pub use trend::{Direction, Growth, Trend};
pub use validation::{HouseholdCoefficient, HouseholdEffect, HouseholdModel};

pub(crate) use customer_list::{CustomerList, HouseholdStory, Slipping};

use crate::jobs::{Batch, Packed};

/// Runs `batch` if it is for one of the panel's tasks.
pub(crate) fn work(batch: &Batch, inputs: &Packed, deliver: &mut dyn FnMut(u32, Packed)) {
    batch.run_as::<tasks::Refit>(inputs, deliver);
    batch.run_as::<tasks::Resample>(inputs, deliver);
    batch.run_as::<tasks::Revalue>(inputs, deliver);
    batch.run_as::<forecast::Reblend>(inputs, deliver);
    batch.run_as::<forecast::Redraw>(inputs, deliver);
    batch.run_as::<forecast::RevalueDraw>(inputs, deliver);
    batch.run_as::<record::Trial>(inputs, deliver);
    batch.run_as::<household_model::FitHouseholds>(inputs, deliver);
    batch.run_as::<comparison::Compare>(inputs, deliver);
    batch.run_as::<promotion::Lasting>(inputs, deliver);
    batch.run_as::<promotion::Bootstrap>(inputs, deliver);
    batch.run_as::<promotion::Placebo>(inputs, deliver);
    batch.run_as::<validation::Validate>(inputs, deliver);
}
