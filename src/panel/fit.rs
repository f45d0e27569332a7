//! What is asked of a brand's fit, be it a paper's models or the default forecast.

use super::brand::{Demand, Sales};
use super::customers::{Customers, Row};
use super::quantity::Basis;
use super::record::Fitted;
use super::timing::Window;
use super::{Assumptions, PanelBrand};
use crate::input::Panel;
use crate::jobs::{Jobs, Stamped};

/// Each series has an entry for every period from the last of the warm-up.
pub trait Fit {
    fn sales(&self) -> &Sales;

    fn basis(&self) -> Basis;

    /// Everyone at the end of the file.
    fn customers(&mut self, assumptions: &Assumptions) -> &Customers;

    fn restated_demand(&mut self, assumptions: &Assumptions) -> Vec<Demand>;

    /// As far as the refits are in. Both views end on the same fit.
    fn known_then(&mut self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Vec<Option<Known>>;

    /// In the view that is chosen.
    fn thirds(&mut self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Vec<Option<[f64; 3]>>;

    /// The restated demand of each draw of the households, once all are in. It is empty for a draw with no fit.
    fn resampled(
        &mut self,
        panel: &Stamped<Panel>,
        assumptions: &Assumptions,
        jobs: &mut Jobs,
    ) -> Option<Vec<Vec<Demand>>>;

    /// What a job needs to forecast as it does, and to fit it again.
    fn fitted(&self) -> Fitted;

    /// Fills in the model's own figures.
    fn describe(&self, brand: &mut PanelBrand);
}

/// A period under the fit to the data up to it.
#[derive(Clone, Copy)]
pub struct Known {
    pub demand: Demand,
    pub log_likelihood: f64,
}

/// A fit, set to the customers who were known at one moment.
pub trait Forecaster {
    /// That moment, and the ticks in a period.
    fn clock(&self) -> (u32, f64);

    fn rows(&self, window: Window) -> Vec<Row>;

    /// `Σ` of the rows' demand.
    fn demand(&self, window: Window) -> f64;

    /// Whether purchases fall on set days, so that a window need not be whole periods.
    fn has_set_days(&self) -> bool {
        false
    }

    /// A purchase's variance about what is expected of it, over the square of that.
    fn scatter(&self) -> f64;
}
