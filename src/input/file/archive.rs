//! Zip and gzip archives, as shops and survey tools send their exports.

use crate::input::limits;
use crate::problem::{Problem, Refusal, Result, quoted_list, refuse};
use std::io::{Cursor, Read};

pub type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

pub fn open(bytes: &[u8]) -> Result<Archive<'_>> {
    zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)
}

pub fn is_workbook(archive: &Archive) -> bool {
    let marks = ["[Content_Types].xml", "content.xml", "xl/"];
    names(archive).iter().any(|name| marks.iter().any(|mark| name.starts_with(mark)))
}

/// The one table in a zip archive.
pub fn unzipped(archive: &mut Archive) -> Result<Vec<u8>> {
    let mut names = names(archive);
    // macOS adds a hidden twin of each file.
    names.retain(|name| !name.starts_with("__MACOSX"));
    // A text file beside a table is its read-me.
    for endings in [&[".csv", ".tsv", ".xlsx", ".xls", ".xlsb", ".ods", ".sav", ".zsav"][..], &[".txt", ".dat"]] {
        let is_table = |name: &&String| endings.iter().any(|ending| name.to_ascii_lowercase().ends_with(ending));
        match names.iter().filter(is_table).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return part(archive, only),
            ref several => {
                return refuse(
                    format!("this archive holds several tables: {}", quoted_list(several)),
                    "unzip it and open the one that you need; if they are parts of one export, join them first",
                );
            }
        }
    }
    refuse("this archive holds no table", "it needs one CSV, Excel, OpenDocument or SPSS file")
}

pub fn part(archive: &mut Archive, name: &str) -> Result<Vec<u8>> {
    let file = archive.by_name(name).map_err(unreadable)?;
    limits::UNPACKED_BYTES.check(usize::try_from(file.size()).unwrap_or(usize::MAX))?;
    unpacked(file)
}

pub fn gunzipped(bytes: &[u8]) -> Result<Vec<u8>> {
    unpacked(flate2::read::MultiGzDecoder::new(bytes))
}

fn names(archive: &Archive) -> Vec<String> {
    archive.file_names().flatten().map(String::from).collect()
}

/// A declared size may be false.
fn unpacked(packed: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    packed.take(limits::UNPACKED_BYTES.most as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    limits::UNPACKED_BYTES.check(bytes.len())?;
    Ok(bytes)
}

fn unreadable(cause: impl ToString) -> Refusal {
    let fault = format!("this cannot be read as a workbook or an archive ({})", cause.to_string());
    Problem::new(fault, "remove any password, unzip it, or save it again as .xlsx or CSV").into()
}
