//! Seeded, invented markets whose true parameters are known. They are the examples, and feed the tests and benchmarks.

mod panel;
mod survey;

pub use panel::{PanelBrand, PanelMarket};
pub use survey::{Driver, Segment, SurveyBrand, SurveyMarket};
