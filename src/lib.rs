//! Customer equity and the return on marketing, from a brand survey or a purchase panel.
//!
//! [`analyze_survey`] and [`analyze_panel`] take a file and settings to results. `docs/architecture.md` has the rest.

mod analyze;
pub mod assumptions;
#[cfg(feature = "charts")]
pub mod chart;
pub mod export;
pub mod input;
pub mod jobs;
#[cfg(feature = "js")]
pub mod js;
mod memo;
pub mod order;
pub mod panel;
pub mod problem;
pub mod report;
pub mod session;
pub mod simulate;
pub mod stats;
pub mod survey;

pub use analyze::{Analyzed, analyze_panel, analyze_survey};
pub use input::Source;
