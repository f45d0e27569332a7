//! A table into a checked [`Panel`]: give each column its role, make each row a line that stands alone, keep the
//! lines that are sales, place them in time, and merge them into purchases.

mod amounts;
mod brands;
mod calendar;
mod currency;
mod customers;
mod duplicates;
mod evidence;
mod gaps;
mod ids;
mod lines;
mod log;
mod mapping;
mod marketing;
mod orders;
mod purchases;
mod refunds;
mod roles;
mod sales;
pub mod season;
mod status;
mod stored;
mod times;
mod traits;
mod wave;

pub use brands::brand_key;
pub use calendar::{Calendar, month_of};
pub use mapping::{Doubt, PanelColumn, PanelMapping, PanelRole};
pub use purchases::Households;
pub use stored::{stored, stored_marketing};
pub use traits::Trait;
pub use wave::carry_over;

use super::Table;
use super::reading::Reading;
use crate::problem::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The one brand of a file that names none.
pub const WHOLE_BUSINESS: &str = "All";

/// A panel that is ready to fit. Only [`read`] makes one.
#[derive(Clone)]
#[non_exhaustive]
pub struct Panel {
    pub calendar: Calendar,
    /// By falling revenue.
    pub brands: Vec<Brand>,
    pub households: Households,
    /// The code or sign that the file gives its amounts, if any.
    pub currency: Option<String>,
    /// Without quantities, spend stands in for quantity and every price is 1.
    pub has_quantity: bool,
    pub traits: Vec<Trait>,
    /// Whether it looks like a firm's own log, and not a sample of households.
    pub looks_like_a_firm: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Brand {
    pub name: String,
    /// Period by period.
    pub purchases: Purchases,
    /// The packs in each of those.
    pub units: Vec<f32>,
    /// In a file with dates: the same purchases, day by day.
    pub days: Purchases,
    /// Those of an unfinished last week, day by day.
    pub late: Purchases,
    /// For the periods with sales.
    pub revenue: Vec<(u32, f64)>,
    /// Feature, display, regular price and other marketing, each for the periods in which it is known.
    pub marketing: BTreeMap<String, Vec<(u32, f64)>>,
}

/// In order of time. They are most of a large panel's memory, so all their users share one list.
pub type Purchases = Arc<Vec<Purchase>>;

/// All that one household bought of one brand at one tick of a clock, be it a day or a period.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Purchase {
    pub household: u32,
    pub tick: u32,
    pub quantity: f64,
    /// Net of refunds.
    pub spend: f64,
}

pub const FEATURE: &str = "Feature";
pub const DISPLAY: &str = "Display";
pub const REGULAR_PRICE: &str = "Regular price";

pub type PanelReading = Reading<PanelMapping>;

/// What was understood of `table`, and the panel if nothing stands in its way. `marketing` has a row per brand and
/// period.
pub fn read(table: &Table, marketing: Option<&Table>, mapping: &PanelMapping) -> (PanelReading, Result<Panel>) {
    let mut reading = Reading::new(table, mapping.clone());
    let panel = reading.check_sheet(table).and_then(|()| {
        roles::complete(table, &mut reading)?;
        reading.is_plain = roles::is_plain(&reading.mapping);
        let log = log::Log::new(table, &mut reading)?;
        let lines = lines::Lines::new(log, &mut reading)?;
        let mut panel = purchases::panel(lines, &mut reading)?;
        if let Some(marketing) = marketing {
            marketing::add(marketing, &mut panel, &mut reading).map_err(|refusal| refusal.in_file(&marketing.file))?;
        }
        Ok(panel)
    });
    (reading, panel.map_err(|refusal| refusal.in_file(&table.file)))
}

impl Panel {
    pub fn buyers(&self) -> usize {
        self.households.count()
    }

    /// Without those who first bought in an unfinished last week.
    pub fn buyers_in_whole_periods(&self) -> usize {
        self.households.in_whole_periods
    }

    /// The marketing series that could be shocked.
    pub fn marketing_names(&self) -> Vec<String> {
        let names: std::collections::BTreeSet<&String> =
            self.brands.iter().flat_map(|brand| brand.marketing.keys()).collect();
        names.into_iter().filter(|name| *name != REGULAR_PRICE).cloned().collect()
    }
}
