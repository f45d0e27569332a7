//! A file of any supported format into a [`Table`].

mod aligned;
mod archive;
mod delimited;
mod grid;
mod header;
mod ods;
mod spss;
mod table;
mod workbook;

pub use grid::Cells;
pub use table::{Column, Table};

use super::limits;
use crate::problem::{Result, refuse};
use serde::{Deserialize, Serialize};

/// A file's name, which messages use, and its content, which decides its format.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// Where in a file the table is. What is left out is found by looking.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Location {
    pub sheet: Option<String>,
    /// The first header row, from 1.
    pub header_row: Option<u32>,
}

impl Source<'_> {
    pub fn table(self, location: &Location) -> Result<Table> {
        let table = self.parse(location).map_err(|refusal| refusal.in_file(self.name))?;
        Ok(Table { file: self.name.into(), ..table })
    }

    fn parse(self, location: &Location) -> Result<Table> {
        limits::FILE_BYTES.check(self.bytes.len())?;
        if self.bytes.starts_with(GZIP) {
            return read(&archive::gunzipped(self.bytes)?, location);
        }
        if self.bytes.starts_with(ZIP) {
            let mut zip = archive::open(self.bytes)?;
            if !archive::is_workbook(&zip) {
                return read(&archive::unzipped(&mut zip)?, location);
            }
        }
        read(self.bytes, location)
    }
}

const ZIP: &[u8] = b"PK\x03\x04";
const GZIP: &[u8] = b"\x1F\x8B";

fn read(bytes: &[u8], location: &Location) -> Result<Table> {
    match bytes {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => workbook::read(bytes, location),
        [b'$', b'F', b'L', b'2' | b'3', ..] => spss::read(bytes),
        [b'%', b'P', b'D', b'F', ..] | [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, ..] | [0x1F, 0x8B, ..] => {
            not_a_table()
        }
        _ => delimited::read(bytes, location),
    }
}

fn not_a_table<T>() -> Result<T> {
    refuse("this file is not a table", "use CSV or TSV text, an Excel or OpenDocument workbook, or an SPSS file")
}
