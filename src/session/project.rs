//! The project file: a zip of the settings, the mapping, and the columns that the analysis uses, already read.
//! `docs/project-file.md` describes it. A change to it needs a new version, and a migration from each older one.

use super::{Mapping, Settings};
use crate::export::{archive, unwritable};
use crate::input::cell::number::DecimalMark;
use crate::input::file::{Cells, Column};
use crate::input::{Table, limits, panel, survey};
use crate::problem::{Problem, Refusal, Result, refuse};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{Cursor, Read};

pub const VERSION: u32 = 2;
pub const EXTENSION: &str = "celab";
const SETTINGS: &str = "settings.json";
const MAPPING: &str = "mapping.json";
const TABLES: &str = "tables.json";

pub struct Project {
    pub settings: Settings,
    pub mapping: Mapping,
    /// The data, and perhaps a panel's marketing.
    pub tables: Vec<Table>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredTable {
    file: String,
    separator: Option<char>,
    decimal_mark: Option<DecimalMark>,
    notes: Vec<String>,
    /// Format 1 has neither of these: it kept every row as the file had it.
    #[serde(default)]
    cautions: Vec<String>,
    #[serde(default)]
    is_tidied: bool,
    columns: Vec<StoredColumn>,
}

#[derive(Serialize, Deserialize)]
struct StoredColumn {
    name: String,
    wording: String,
    codebook: BTreeMap<String, f64>,
    texts: Vec<String>,
}

pub fn to_json(content: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(&Versioned { version: VERSION, content }).map_err(unwritable)
}

pub fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let version = serde_json::from_slice::<Versioned<serde::de::IgnoredAny>>(bytes).map_err(damaged)?.version;
    if version > VERSION {
        return refuse(
            format!(
                "this was saved by a newer Customer Equity Lab, in format {version}; this one reads up to format {VERSION}"
            ),
            "open it with the newer version",
        );
    }
    Ok(serde_json::from_slice::<Versioned<T>>(bytes).map_err(damaged)?.content)
}

pub fn is_project(name: &str, bytes: &[u8]) -> bool {
    name.ends_with(&format!(".{EXTENSION}"))
        || bytes.starts_with(b"PK") && bytes.get(30..).is_some_and(|rest| rest.starts_with(SETTINGS.as_bytes()))
}

pub fn write(
    settings: &Settings,
    mapping: &Mapping,
    table: &Table,
    marketing: Option<&Table>,
    keeps_ids: bool,
) -> Result<Vec<u8>> {
    let (table, mapping) = match mapping {
        Mapping::Survey(own) => survey::stored(table, own, keeps_ids).map(|(table, own)| (table, Mapping::Survey(own))),
        Mapping::Panel(own) => panel::stored(table, own, keeps_ids).map(|(table, own)| (table, Mapping::Panel(own))),
    }?;
    let (mut stored, mut parts) = (Vec::new(), Vec::new());
    for (number, table) in [table].into_iter().chain(marketing.map(panel::stored_marketing)).enumerate() {
        let codes = table.columns.iter().flat_map(|column| &column.cells.codes);
        let numbers: Vec<[u8; 4]> = table.row_numbers.iter().chain(codes).map(|number| number.to_le_bytes()).collect();
        parts.push((format!("table{number}.u32"), Cow::from(numbers.into_flattened())));
        let column = |column: Column| StoredColumn {
            texts: column.cells.texts().map(String::from).collect(),
            name: column.name,
            wording: column.wording,
            codebook: column.codebook,
        };
        stored.push(StoredTable {
            file: table.file,
            separator: table.separator,
            decimal_mark: table.decimal_mark,
            notes: table.notes,
            cautions: table.cautions,
            is_tidied: table.is_tidied,
            columns: table.columns.into_iter().map(column).collect(),
        });
    }
    let described = [(SETTINGS, to_json(settings)?), (MAPPING, to_json(&mapping)?), (TABLES, to_json(&stored)?)];
    archive(described.into_iter().map(|(name, bytes)| (name.into(), bytes.into())).chain(parts))
}

pub fn read(bytes: &[u8]) -> Result<Project> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut part = |name: &str| -> Result<Vec<u8>> {
        let (file, mut bytes) = (zip.by_name(name).map_err(damaged)?, Vec::new());
        let size = file.size();
        limits::UNPACKED_BYTES.check(usize::try_from(size).unwrap_or(usize::MAX))?;
        bytes.reserve_exact(size as usize);
        file.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    };
    let mut project =
        Project { settings: from_json(&part(SETTINGS)?)?, mapping: from_json(&part(MAPPING)?)?, tables: Vec::new() };
    for (number, stored) in from_json::<Vec<StoredTable>>(&part(TABLES)?)?.into_iter().enumerate().take(2) {
        let numbers = part(&format!("table{number}.u32"))?;
        let rows = numbers.len() / 4 / (stored.columns.len() + 1);
        limits::ROWS.check(rows)?;
        let mut lists = numbers
            .as_chunks::<4>()
            .0
            .chunks_exact(rows.max(1))
            .map(|list| list.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect::<Vec<u32>>());
        let row_numbers = lists.next().filter(|_| rows > 0).ok_or_else(|| damaged("it holds no rows"))?;
        let column = |(StoredColumn { name, wording, codebook, texts }, codes): (StoredColumn, Vec<u32>)| {
            let cells = codes
                .iter()
                .all(|&code| (code as usize) < texts.len())
                .then(|| Cells::new(texts, codes))
                .ok_or_else(|| damaged("a cell has no text"))?;
            Ok(Column { name, wording, question_id: None, codebook, counts: cells.counts(), cells })
        };
        let columns = stored.columns.into_iter().zip(lists).map(column).collect::<Result<_>>()?;
        project.tables.push(Table {
            file: stored.file,
            separator: stored.separator,
            decimal_mark: stored.decimal_mark,
            notes: stored.notes,
            cautions: stored.cautions,
            is_tidied: stored.is_tidied,
            columns,
            row_numbers,
            ..Table::default()
        });
    }
    if project.tables.is_empty() { Err(damaged("it holds no data")) } else { Ok(project) }
}

fn damaged(cause: impl ToString) -> Refusal {
    Problem::new(
        format!("this is not a whole file saved by Customer Equity Lab ({})", cause.to_string()),
        "use another copy, or start again from the data",
    )
    .into()
}
