//! Customer equity and the return on marketing, from a brand survey or a purchase panel.
//!
//! [`analyze_survey`] and [`analyze_panel`] take a file and settings to results. `docs/architecture.md` has the rest.

pub mod assumptions;
#[doc(hidden)]
pub mod internal;
pub mod panel;
pub mod problem;
pub mod survey;

mod analysis;
mod analyze;
mod bounds;
#[cfg(feature = "charts")]
mod chart;
mod export;
mod input;
mod jobs;
#[cfg(feature = "js")]
mod js;
mod lab;
mod memo;
mod project;
mod report;
mod session;
mod simulate;
mod stats;

pub use analyze::{Analyzed, analyze_panel, analyze_survey, read_season};
pub use input::Source;
