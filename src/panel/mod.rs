//! A purchase panel into customer equity over time, and the effect of promotions (Yoo, Hanssens & Kim 2011).

mod analysis;
pub mod brand;
mod brand_fit;
pub mod comparison;
pub mod customers;
pub mod description;
mod extras;
pub mod household_model;
pub mod ledger;
pub mod promotion;
pub mod quantity;
mod result;
mod settings;
mod tasks;
pub mod timing;
pub mod trend;
pub mod validation;

pub use analysis::PanelAnalysis;
pub use extras::{CustomerList, HouseholdStory};
pub use result::*;
pub use settings::{Assumptions, ComparisonSettings, Forever, Horizon, PAPER_MARGIN, PanelSettings, View};

use crate::jobs::{Order, Packed};

/// Runs `order` if it is for one of the panel's tasks.
pub fn work(order: &Order, inputs: &Packed, deliver: &mut dyn FnMut(u32, Packed)) {
    order.run_as::<tasks::Refit>(inputs, deliver);
    order.run_as::<tasks::Resample>(inputs, deliver);
    order.run_as::<comparison::Compare>(inputs, deliver);
    order.run_as::<promotion::Lasting>(inputs, deliver);
    order.run_as::<promotion::Bootstrap>(inputs, deliver);
    order.run_as::<promotion::Placebo>(inputs, deliver);
    order.run_as::<validation::Validate>(inputs, deliver);
}
