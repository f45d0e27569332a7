//! A brand survey into customer equity and the return on initiatives (Rust, Lemon & Zeithaml 2004).

pub(crate) mod allocation;
pub(crate) mod analysis;
pub(crate) mod budget;
pub(crate) mod checks;
mod choice;
mod curve;
pub(crate) mod design;
pub(crate) mod details;
pub(crate) mod fitted;
pub(crate) mod george;
pub(crate) mod initiative;
pub(crate) mod respondents;
mod result;
pub(crate) mod risk;
mod sample;
pub(crate) mod segments;
pub(crate) mod settings;
mod sub_drivers;
pub(crate) mod switching;
pub(crate) mod valuation;

pub use crate::input::cell::{band::Period, number::DecimalMark};
pub use crate::input::survey::{MixedScales, Outliers, SurveyColumn, SurveyMapping, SurveyRole};
pub use budget::{Budget, BudgetUse, Rivalry, Split};
pub use checks::Check;
pub use design::{DriverKind, LeftOut};
pub use details::{Band, Details, DriverWorth};
pub use respondents::RespondentValue;
pub use result::*;
pub use risk::{ProjectedPoint, Risk, Sensitivity};
pub use segments::{Comparison, SegmentFit};
pub use settings::{
    Assumptions, BudgetSettings, FirstPurchase, Initiative, Judgement, Method, ResponseCurve, SurveySettings,
};

use crate::jobs::{Batch, Packed};

/// Runs `batch` if it is for one of the survey's tasks.
pub(crate) fn work(batch: &Batch, inputs: &Packed, deliver: &mut dyn FnMut(u32, Packed)) {
    batch.run_as::<checks::RunChecks>(inputs, deliver);
    batch.run_as::<segments::FitSegments>(inputs, deliver);
}
