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
use std::borrow::Cow;

/// A file's name, which messages use, and its content, which decides its format.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// Where in a file the table is. What is left out is found by looking.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub sheet: Option<String>,
    /// The first header row, from 1.
    pub header_row: Option<u32>,
}

/// A file's content, once it is out of any archive.
enum Content<'a> {
    Text(Cow<'a, [u8]>),
    Workbook(Cow<'a, [u8]>),
    Spss(Cow<'a, [u8]>),
}

const ZIP: &[u8] = b"PK\x03\x04";
const GZIP: &[u8] = b"\x1F\x8B";

impl<'a> Source<'a> {
    #[doc(hidden)]
    pub fn table(self, location: &Location) -> Result<Table> {
        self.named(match self.content()? {
            Content::Text(bytes) => delimited::read(&bytes, location),
            Content::Workbook(bytes) => workbook::read(&bytes, location),
            Content::Spss(bytes) => spss::read(&bytes),
        })
    }

    /// `None` for a workbook or an SPSS file, whose readers the page loads only when it meets one.
    pub(crate) fn text_table(self, location: &Location) -> Result<Option<Table>> {
        match self.content()? {
            Content::Text(bytes) => self.named(delimited::read(&bytes, location)).map(Some),
            Content::Workbook(_) | Content::Spss(_) => Ok(None),
        }
    }

    fn named(self, table: Result<Table>) -> Result<Table> {
        Ok(Table { file: self.name.into(), ..table.map_err(|refusal| refusal.in_file(self.name))? })
    }

    fn content(self) -> Result<Content<'a>> {
        let content = self.unpacked().and_then(|bytes| match &bytes[..] {
            [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => Ok(Content::Workbook(bytes)),
            [b'$', b'F', b'L', b'2' | b'3', ..] => Ok(Content::Spss(bytes)),
            [b'%', b'P', b'D', b'F', ..] | [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, ..] | [0x1F, 0x8B, ..] => {
                not_a_table()
            }
            _ => Ok(Content::Text(bytes)),
        });
        content.map_err(|refusal| refusal.in_file(self.name))
    }

    fn unpacked(self) -> Result<Cow<'a, [u8]>> {
        limits::FILE_BYTES.check(self.bytes.len())?;
        if self.bytes.starts_with(GZIP) {
            return archive::gunzipped(self.bytes).map(Cow::from);
        }
        if self.bytes.starts_with(ZIP) {
            let mut zip = archive::open(self.bytes)?;
            if !archive::is_workbook(&zip) {
                return archive::unzipped(&mut zip).map(Cow::from);
            }
        }
        Ok(self.bytes.into())
    }
}

fn not_a_table<T>() -> Result<T> {
    refuse("this file is not a table", "use CSV or TSV text, an Excel or OpenDocument workbook, or an SPSS file")
}
