//! A purchase panel into customer equity over time, and the effect of promotions (Yoo, Hanssens & Kim 2011).

mod analysis;
pub mod brand;
mod brand_fit;
pub mod comparison;
mod customer_list;
pub mod customers;
pub mod description;
mod extras;
pub mod household_model;
pub mod ledger;
mod merge;
pub mod promotion;
pub mod quantity;
mod result;
mod settings;
mod tasks;
pub mod timing;
pub mod trend;
pub mod validation;

pub use analysis::PanelAnalysis;
pub use customer_list::{CustomerList, HouseholdStory};
pub use result::*;
pub use settings::{Assumptions, ComparisonSettings, Forever, Horizon, PAPER_MARGIN, PanelSettings, View};

use crate::jobs::{Batch, Packed};

/// Runs `batch` if it is for one of the panel's tasks.
pub fn work(batch: &Batch, inputs: &Packed, deliver: &mut dyn FnMut(u32, Packed)) {
    batch.run_as::<tasks::Refit>(inputs, deliver);
    batch.run_as::<tasks::Resample>(inputs, deliver);
    batch.run_as::<comparison::Compare>(inputs, deliver);
    batch.run_as::<promotion::Lasting>(inputs, deliver);
    batch.run_as::<promotion::Bootstrap>(inputs, deliver);
    batch.run_as::<promotion::Placebo>(inputs, deliver);
    batch.run_as::<validation::Validate>(inputs, deliver);
}
