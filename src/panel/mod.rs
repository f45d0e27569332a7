//! A purchase panel into customer equity over time (Yoo, Hanssens & Kim 2011).

mod analysis;
pub mod bgbb;
pub mod brand;
pub mod ledger;
mod result;
pub mod search;
mod settings;
pub mod timing;

pub use analysis::{PanelAnalysis, Refit, Refits};
pub use result::*;
pub use settings::{Assumptions, Forever, Horizon, PanelSettings, View};
