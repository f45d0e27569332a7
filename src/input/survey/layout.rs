//! A survey's table without its previews and unfinished answers, and with one column for each answer that is read.
//!
//! The mapping names the tidy table's columns, and a project stores that table. A column that the mapping names is
//! never reshaped, so tidying a stored table changes nothing.

use super::{SurveyMapping, expanded, lists, screen};
use crate::input::file::{Cells, Column, Table};
use std::collections::BTreeSet;
use std::ops::Range;

/// The columns that take the place of others.
pub struct Replacement {
    pub old: Range<usize>,
    pub new: Vec<Column>,
}

/// `None` if the table is tidy as it is.
pub fn tidied(table: &Table, mapping: &SurveyMapping) -> Option<Table> {
    let named: BTreeSet<&str> = mapping.columns.iter().map(|mapped| mapped.column.as_str()).collect();
    let mut tidy = if mapping.keep_unfinished { None } else { finished(table) };

    let current = tidy.as_ref().unwrap_or(table);
    let folded = expanded::folded(current, &named);
    if !folded.is_empty() {
        let note = "Joined the columns of questions that have a column for each possible answer.";
        tidy = Some(replaced(current, folded, note));
    }

    let current = tidy.as_ref().unwrap_or(table);
    let spread = lists::spread(current, &named);
    if !spread.is_empty() {
        let note = "Split lists of brands in one cell into a column for each brand: 1 if listed, and 0 if not.";
        tidy = Some(replaced(current, spread, note));
    }
    tidy
}

/// A column that the file does not have.
pub fn new_column(name: String, wording: String, cells: Cells) -> Column {
    Column { name, wording, question_id: None, codebook: Default::default(), counts: cells.counts(), cells }
}

fn finished(table: &Table) -> Option<Table> {
    let (rows, cautions) = screen::finished_rows(table);
    if cautions.is_empty() {
        return None;
    }
    let kept = |column: &Column| {
        let codes = rows.iter().map(|&row| column.cells.codes[row as usize]);
        column.with_cells(Cells::gathered(codes, |code| column.cells.text(code)))
    };
    let mut tidy = rebuilt(table, &rows, table.columns.iter().map(kept).collect());
    tidy.cautions.extend(cautions);
    Some(tidy)
}

/// `replacements` come in the order of the columns.
fn replaced(table: &Table, replacements: Vec<Replacement>, note: &str) -> Table {
    let copy = |column: &Column| column.with_cells(column.cells.clone());
    let (mut columns, mut next) = (Vec::new(), 0);
    for replacement in replacements {
        columns.extend(table.columns[next..replacement.old.start].iter().map(copy));
        columns.extend(replacement.new);
        next = replacement.old.end;
    }
    columns.extend(table.columns[next..].iter().map(copy));
    let rows: Vec<u32> = (0..table.rows() as u32).collect();
    let mut tidy = rebuilt(table, &rows, columns);
    tidy.notes.push(note.into());
    tidy
}

fn rebuilt(table: &Table, rows: &[u32], columns: Vec<Column>) -> Table {
    Table {
        sheets: table.sheets.clone(),
        sheet: table.sheet.clone(),
        header_row: table.header_row,
        weight: table.weight.clone(),
        ..table.extract(rows, columns)
    }
}
