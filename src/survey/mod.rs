//! A brand survey into customer equity and the return on initiatives (Rust, Lemon & Zeithaml 2004).

pub mod allocation;
mod analysis;
pub mod budget;
pub mod checks;
pub mod choice;
pub mod design;
pub mod details;
pub mod fitted;
pub mod george;
pub mod initiative;
pub mod respondents;
mod result;
pub mod risk;
pub mod sample;
pub mod segments;
mod settings;
mod sub_drivers;
pub mod switching;
pub mod valuation;

pub use analysis::SurveyAnalysis;
pub use result::*;
pub use settings::{
    Assumptions, BudgetSettings, FirstPurchase, Initiative, Judgement, Method, PAPER_MARGIN, ResponseCurve,
    SurveySettings,
};

use crate::jobs::{Batch, Packed};

/// Runs `batch` if it is for one of the survey's tasks.
pub fn work(batch: &Batch, inputs: &Packed, deliver: &mut dyn FnMut(u32, Packed)) {
    batch.run_as::<checks::RunChecks>(inputs, deliver);
    batch.run_as::<segments::FitSegments>(inputs, deliver);
}
