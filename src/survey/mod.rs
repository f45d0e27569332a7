//! A brand survey into customer equity and the return on initiatives (Rust, Lemon & Zeithaml 2004).

mod analysis;
pub mod choice;
pub mod design;
pub mod initiative;
mod result;
pub mod sample;
mod settings;
pub mod switching;
pub mod valuation;

pub use analysis::SurveyAnalysis;
pub use result::*;
pub use settings::{Assumptions, Initiative, Method, SurveySettings};
