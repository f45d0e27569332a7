//! What each column of a purchase file means.

use crate::input::cell::band::Period;
use crate::input::cell::date::DateOrder;
use crate::input::cell::number::DecimalMark;
use crate::input::file::{Column, Location, Table};
use crate::input::reading::HasDecimalMark;
use crate::problem::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How to read a purchase file. Whatever is left out is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PanelMapping {
    pub sheet: Option<String>,
    /// The first header row, from 1.
    pub header_row: Option<u32>,
    pub decimal_mark: Option<DecimalMark>,
    pub date_order: Option<DateOrder>,
    /// The columns in use. With none given they are detected.
    pub columns: Vec<PanelColumn>,
    /// The length of a period: what dates are grouped into, or what period numbers count.
    pub period: Option<Period>,
    /// For each column named, the values whose lines are kept.
    pub filter: BTreeMap<String, Vec<String>>,
    /// The brand that a name counts as, or null to leave its lines out.
    pub brands: BTreeMap<String, Option<String>>,
    /// Whether to keep a few lines that lie far in time from all the others.
    pub keep_stray_dates: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PanelColumn {
    pub column: String,
    pub role: PanelRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum PanelRole {
    Household,
    Date,
    /// The number of a week, month or other period.
    Period,
    /// The year, where period numbers start again each year.
    Year,
    Brand,
    Quantity,
    /// The number of packs.
    Units,
    Spend,
    UnitPrice,
    RegularSpend,
    Feature,
    Display,
    /// Any other measure of marketing, averaged over each brand's lines in a period.
    Marketing,
}

impl PanelMapping {
    pub fn location(&self) -> Location {
        Location { sheet: self.sheet.clone(), header_row: self.header_row }
    }

    pub fn has(&self, role: PanelRole) -> bool {
        self.columns.iter().any(|column| column.role == role)
    }

    /// Gives a column a role, in place of any that it had and of any other column in that role.
    pub fn assign(&mut self, column: &str, role: PanelRole) {
        self.columns.retain(|other| other.column != column && (other.role != role || role == PanelRole::Marketing));
        self.columns.push(PanelColumn { column: column.into(), role });
    }

    pub(super) fn column<'a>(&self, table: &'a Table, role: PanelRole) -> Result<Option<&'a Column>> {
        self.columns.iter().find(|column| column.role == role).map(|mapped| table.column(&mapped.column)).transpose()
    }
}

impl HasDecimalMark for PanelMapping {
    fn decimal_mark(&mut self) -> &mut Option<DecimalMark> {
        &mut self.decimal_mark
    }
}
