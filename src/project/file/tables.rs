//! The tables in a project file: each column's distinct texts, and a number for each cell.

use super::damaged;
use crate::input::cell::number::DecimalMark;
use crate::input::file::{Cells, Column};
use crate::input::{Table, limits};
use crate::problem::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredTable {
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

impl StoredTable {
    /// The table's description, and its numbers.
    pub fn pack(table: Table) -> (Self, Vec<u8>) {
        let codes = table.columns.iter().flat_map(|column| &column.cells.codes);
        let numbers: Vec<[u8; 4]> = table.row_numbers.iter().chain(codes).map(|number| number.to_le_bytes()).collect();
        let column = |column: Column| StoredColumn {
            texts: column.cells.texts().map(String::from).collect(),
            name: column.name,
            wording: column.wording,
            codebook: column.codebook,
        };
        let stored = Self {
            file: table.file,
            separator: table.separator,
            decimal_mark: table.decimal_mark,
            notes: table.notes,
            cautions: table.cautions,
            is_tidied: table.is_tidied,
            columns: table.columns.into_iter().map(column).collect(),
        };
        (stored, numbers.into_flattened())
    }

    pub fn unpack(self, numbers: &[u8]) -> Result<Table> {
        let rows = numbers.len() / 4 / (self.columns.len() + 1);
        limits::ROWS.check(rows)?;
        if rows == 0 {
            return Err(damaged("it holds no rows"));
        }
        let lists = numbers.as_chunks::<4>().0.chunks_exact(rows);
        let mut lists = lists.map(|list| list.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect::<Vec<u32>>());
        let row_numbers = lists.next().unwrap_or_default();
        let mut columns = Vec::new();
        for (StoredColumn { name, wording, codebook, texts }, codes) in self.columns.into_iter().zip(lists) {
            if codes.iter().any(|&code| code as usize >= texts.len()) {
                return Err(damaged("a cell has no text"));
            }
            let cells = Cells::new(texts, codes);
            columns.push(Column { name, wording, question_id: None, codebook, counts: cells.counts(), cells });
        }
        Ok(Table {
            file: self.file,
            separator: self.separator,
            decimal_mark: self.decimal_mark,
            notes: self.notes,
            cautions: self.cautions,
            is_tidied: self.is_tidied,
            columns,
            row_numbers,
            ..Table::default()
        })
    }
}
