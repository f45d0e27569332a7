//! How much the product takes. Within these a worker stays under 2 GB of memory.

use crate::problem::{Result, refuse};

pub struct Limit {
    pub most: usize,
    pub of: &'static str,
    hint: &'static str,
}

const SPLIT: &str = "keep only the columns that you need, or a random sample of customers";

pub const FILE_BYTES: Limit = Limit { most: 750_000_000, of: "bytes in a file", hint: SPLIT };
pub const UNPACKED_BYTES: Limit =
    Limit { most: 500_000_000, of: "bytes in a packed file, once unpacked", hint: "save the data as CSV" };
pub const ROWS: Limit = Limit { most: 6_000_000, of: "rows", hint: SPLIT };
pub const COLUMNS: Limit = Limit { most: 5_000, of: "columns", hint: SPLIT };
pub const CELLS: Limit = Limit { most: 100_000_000, of: "cells", hint: SPLIT };
pub const RESPONDENTS: Limit = Limit { most: 500_000, of: "respondents", hint: "use a random sample of them" };
pub const SURVEY_BRANDS: Limit = Limit { most: 40, of: "brands", hint: "merge the smallest into \"Other\"" };
pub const DRIVERS: Limit = Limit { most: 100, of: "drivers", hint: "leave out those that you would not act on" };
pub const RATINGS: Limit =
    Limit { most: 40_000_000, of: "ratings (respondents × brands × drivers)", hint: "use fewer of any of the three" };
pub const PERIODS: Limit =
    Limit { most: 4_000, of: "periods", hint: "check for a mistyped date, or choose longer periods" };
pub const PANEL_BRANDS: Limit =
    Limit { most: 5_000, of: "brands", hint: "check that the brand column holds brands, not products" };
pub const TRAITS: Limit = Limit { most: 3, of: "traits of the customer", hint: "keep those that you would act on" };

impl Limit {
    pub fn check(&self, count: usize) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        refuse(format!("this is past the limit of {} {}", super::words::grouped(self.most), self.of), self.hint)
    }
}
