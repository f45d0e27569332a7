//! What each column of a purchase file means, and how each doubt about it was settled.

use crate::input::cell::band::Period;
use crate::input::cell::date::DateOrder;
use crate::input::cell::number::DecimalMark;
use crate::input::file::{Column, Location, Table};
use crate::input::reading::FileMapping;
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
    /// The columns in use. With none given they are detected. Orders, e-mail addresses, statuses, currencies, charges,
    /// discounts, refunds and the acquisition channel are looked for among the rest, so give a column the role
    /// `unused` to keep it out.
    pub columns: Vec<PanelColumn>,
    /// The length of a period: what dates are grouped into, or what period numbers count.
    pub period: Option<Period>,
    /// For each column named, the values whose lines are kept.
    pub filter: BTreeMap<String, Vec<String>>,
    /// The brand that a name counts as, or null to leave its lines out.
    pub brands: BTreeMap<String, Option<String>>,
    /// For each status column, whether each of its values is a sale.
    pub statuses: BTreeMap<String, BTreeMap<String, bool>>,
    /// What one unit of each currency is worth in the one that results are in, whose own rate is 1.
    pub rates: BTreeMap<String, f64>,
    /// One amount for every purchase, where no column gives it.
    pub spend_per_purchase: Option<f64>,
    /// Whether an amount that repeats on every line of an order is the order's total, to be counted once.
    pub is_order_total: Option<bool>,
    /// Whether the amounts are in hundredths, as a payment service's API gives them.
    pub is_in_cents: Option<bool>,
    /// Whether day and month have changed places wherever both are 12 or less.
    pub swap_day_and_month: Option<bool>,
    /// Whether to keep a few lines that lie far in time from all the others.
    pub keep_stray_dates: Option<bool>,
    /// Whether a long stretch with no sales is real. If not, the time is not counted.
    pub keep_gaps: Option<bool>,
    /// Whether to keep orders that are in the file more than once.
    pub keep_duplicates: Option<bool>,
    /// Whether an id with far more purchases than any other is one customer.
    pub keep_shared_ids: Option<bool>,
    /// Whether long ids that all end in 0 are whole, and not rounded by a spreadsheet.
    pub keep_rounded_ids: Option<bool>,
    /// Whether to keep a few amounts that are far above all the others.
    pub keep_wild_amounts: Option<bool>,
    /// Whether to keep a marketing file's regular prices, where they are far from the prices paid.
    pub keep_regular_prices: Option<bool>,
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
    /// The amount of the line, or of its whole order.
    Spend,
    UnitPrice,
    RegularSpend,
    Feature,
    Display,
    /// Any other measure of marketing, averaged over each brand's lines in a period.
    Marketing,
    /// Something about the customer, such as the channel that won it. Its first line counts.
    Trait,
    /// What the lines of one order share.
    Order,
    /// Tells customers apart where their id is blank or a catch-all.
    Email,
    Status,
    Currency,
    /// Tax, shipping or a tip that is within the amount, and is taken off it.
    Charge,
    /// A discount that is not yet off the amount.
    Discount,
    /// What was paid back of the line or order, and is not yet off the amount.
    Refund,
    Unused,
}

/// Something odd in a file, which the user may keep or not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    StrayDates,
    Gaps,
    Duplicates,
    SharedIds,
    RoundedIds,
    WildAmounts,
    RegularPrices,
}

impl PanelMapping {
    pub fn location(&self) -> Location {
        Location { sheet: self.sheet.clone(), header_row: self.header_row }
    }

    pub fn has(&self, role: PanelRole) -> bool {
        self.columns.iter().any(|column| column.role == role)
    }

    pub fn role_of(&self, column: &str) -> Option<PanelRole> {
        self.columns.iter().find(|other| other.column == column).map(|other| other.role)
    }

    /// Gives a column a role, in place of any that it had and of any other column in that role.
    pub fn assign(&mut self, column: &str, role: PanelRole) {
        // What has to come off an amount, and its currency, depend on which amount it is.
        if role == PanelRole::Spend || self.role_of(column) == Some(PanelRole::Spend) {
            self.columns.retain(|other| !other.role.adjusts_spend() && other.role != PanelRole::Currency);
            self.is_order_total = None;
        }
        self.columns.retain(|other| other.column != column && (other.role != role || role.may_recur()));
        self.columns.push(PanelColumn { column: column.into(), role });
    }

    pub fn keeps(&mut self, doubt: Doubt) -> &mut Option<bool> {
        match doubt {
            Doubt::StrayDates => &mut self.keep_stray_dates,
            Doubt::Gaps => &mut self.keep_gaps,
            Doubt::Duplicates => &mut self.keep_duplicates,
            Doubt::SharedIds => &mut self.keep_shared_ids,
            Doubt::RoundedIds => &mut self.keep_rounded_ids,
            Doubt::WildAmounts => &mut self.keep_wild_amounts,
            Doubt::RegularPrices => &mut self.keep_regular_prices,
        }
    }

    /// Only once every mapped column is known to exist.
    pub(super) fn column<'a>(&self, table: &'a Table, role: PanelRole) -> Option<&'a Column> {
        self.all(table, role).into_iter().next()
    }

    pub(super) fn all<'a>(&self, table: &'a Table, role: PanelRole) -> Vec<&'a Column> {
        let mapped = self.columns.iter().filter(|column| column.role == role);
        mapped.filter_map(|mapped| table.column(&mapped.column).ok()).collect()
    }

    /// The columns that hold something and have no role.
    pub(super) fn spare<'a>(&self, table: &'a Table) -> Vec<&'a Column> {
        table.columns.iter().filter(|column| column.filled() > 0 && self.role_of(&column.name).is_none()).collect()
    }

    /// Spells each mapped column as the table does.
    pub(super) fn match_names(&mut self, table: &Table) -> Result<()> {
        for mapped in &mut self.columns {
            match table.column(&mapped.column) {
                Ok(column) => mapped.column = column.name.clone(),
                Err(_) if mapped.role == PanelRole::Unused => {}
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(())
    }
}

impl PanelRole {
    pub fn may_recur(self) -> bool {
        matches!(self, Self::Marketing | Self::Trait | Self::Status | Self::Charge | Self::Unused)
    }

    pub fn adjusts_spend(self) -> bool {
        matches!(self, Self::Charge | Self::Discount | Self::Refund)
    }
}

impl Doubt {
    pub fn setting(self) -> &'static str {
        match self {
            Self::StrayDates => "keepStrayDates",
            Self::Gaps => "keepGaps",
            Self::Duplicates => "keepDuplicates",
            Self::SharedIds => "keepSharedIds",
            Self::RoundedIds => "keepRoundedIds",
            Self::WildAmounts => "keepWildAmounts",
            Self::RegularPrices => "keepRegularPrices",
        }
    }
}

impl FileMapping for PanelMapping {
    fn decimal_mark(&mut self) -> &mut Option<DecimalMark> {
        &mut self.decimal_mark
    }

    fn sheet(&mut self) -> &mut Option<String> {
        &mut self.sheet
    }
}
