//! A sheet as named columns of data, without its titles, totals and footnotes.

use super::Location;
use super::grid::{Cells, Grid};
use super::header::{self, Heading};
use crate::input::cell::number::DecimalMark;
use crate::input::words::{self, counted};
use crate::problem::{Problem, Refusal, Result, listed, quoted, refuse};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default, Serialize, Deserialize)]
pub struct Table {
    pub file: String,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    /// Other sheets with the same columns, which may hold more of the same data.
    pub twin_sheets: Vec<String>,
    pub separator: Option<char>,
    /// In a table that was stored without its unused columns: the mark that they helped to show.
    pub decimal_mark: Option<DecimalMark>,
    pub header_row: Option<u32>,
    pub columns: Vec<Column>,
    /// The spreadsheet's number for each row.
    pub row_numbers: Vec<u32>,
    /// What was passed over, in words.
    pub notes: Vec<String>,
    /// In a table from a project: the rows that were left out before it was saved, in words.
    pub cautions: Vec<String>,
    /// Whether it is from a project that was saved with its duplicates dropped and each order's totals shared out.
    pub is_tidied: bool,
    /// The column that an SPSS file is weighted by.
    pub weight: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    /// The question as it was asked, or else the name.
    pub wording: String,
    pub question_id: Option<String>,
    /// The code behind each value label, in an SPSS file.
    pub codebook: BTreeMap<String, f64>,
    pub cells: Cells,
    /// How many rows hold each code.
    pub counts: Vec<u32>,
}

impl Column {
    /// Each text that occurs, blanks apart, with its number of rows.
    pub fn answers(&self) -> impl Iterator<Item = (&str, usize)> {
        let all = self.cells.texts().zip(&self.counts).skip(1);
        all.filter(|(_, count)| **count > 0).map(|(text, &count)| (text, count as usize))
    }

    pub fn rows_with<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.cells.codes.len()).filter(move |&row| self.cells.at(row) == text)
    }

    /// The same heading over other cells.
    pub fn with_cells(&self, cells: Cells) -> Self {
        Self {
            name: self.name.clone(),
            wording: self.wording.clone(),
            question_id: self.question_id.clone(),
            codebook: self.codebook.clone(),
            counts: cells.counts(),
            cells,
        }
    }

    pub fn filled(&self) -> usize {
        self.cells.codes.len() - self.counts[0] as usize
    }

    /// `read` of each text that occurs, and the default for the rest, by code.
    pub fn lookup<T: Default>(&self, mut read: impl FnMut(&str) -> T) -> Vec<T> {
        let all = self.cells.texts().zip(&self.counts);
        all.map(|(text, &count)| if count > 0 { read(text) } else { T::default() }).collect()
    }
}

impl Table {
    pub(super) fn from_grid(grid: Grid, location: &Location) -> Result<Self> {
        let (headings, header) = header::find(&grid, location.header_row)?;
        let header_row = grid.row_numbers.get(header.start).copied().filter(|_| !header.is_empty());
        let extras = extra_rows(&grid, &header);
        if !header.is_empty() {
            check_overflow(&grid, &headings, header.end)?;
        }
        let numbers = listed(extras.iter().map(|&row| grid.row_numbers[row].to_string()));
        let mut notes = Vec::new();
        if header.start > 0 {
            notes.push(format!("Passed over {} above the header.", counted(header.start, "row")));
        }
        if !extras.is_empty() {
            notes.push(format!(
                "Passed over units, totals, notes or repeated headers in {}: {numbers}.",
                counted(extras.len(), "row")
            ));
        }
        let table = Self::new(without(grid, &extras), headings, header.end)?;
        Ok(Self { header_row, notes, ..table })
    }

    pub(super) fn new(mut grid: Grid, headings: Vec<Heading>, first_row: usize) -> Result<Self> {
        grid.row_numbers.drain(..first_row);
        if grid.row_numbers.is_empty() {
            return refuse("this file has no rows of data", "it needs a row of column names, and data below it");
        }
        let mut taken = BTreeSet::new();
        let mut columns = Vec::new();
        for (index, (mut cells, heading)) in grid.columns.into_iter().zip(headings).enumerate() {
            cells.codes.drain(..first_row);
            let counts = cells.counts();
            if heading.name.is_empty() && counts[0] as usize == cells.codes.len() {
                continue;
            }
            let base = if heading.name.is_empty() { format!("Column {}", index + 1) } else { one_line(&heading.name) };
            let mut names = std::iter::once(base.clone()).chain((2..).map(|copy| format!("{base} ({copy})")));
            let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
            let wording = if heading.wording.is_empty() { base } else { one_line(&heading.wording) };
            columns.push(Column {
                name,
                wording,
                question_id: heading.question_id,
                codebook: heading.codebook,
                cells,
                counts,
            });
        }
        Ok(Self { columns, row_numbers: grid.row_numbers, ..Self::default() })
    }

    pub fn rows(&self) -> usize {
        self.row_numbers.len()
    }

    /// A table of some of this one's rows, for a project to store. Each of `columns` has a cell for each of them.
    pub fn extract(&self, rows: &[u32], columns: Vec<Column>) -> Self {
        Self {
            file: self.file.clone(),
            separator: self.separator,
            decimal_mark: crate::input::reading::file_mark(self),
            columns,
            row_numbers: rows.iter().map(|&row| self.row_numbers[row as usize]).collect(),
            notes: self.notes.clone(),
            cautions: self.cautions.clone(),
            ..Self::default()
        }
    }

    pub fn column(&self, name: &str) -> Result<&Column> {
        let names: Vec<&str> = self.columns.iter().map(|column| column.name.as_str()).collect();
        words::position(&names, name).map(|index| &self.columns[index]).ok_or_else(|| {
            let hint = words::nearest(&names, name)
                .map_or("take it out of the mapping".into(), |near| format!("did you mean {}?", quoted(near)));
            Problem::new(format!("there is no column {}", quoted(name)), hint).into()
        })
    }

    /// A problem with one cell, whose text starts the sentence: `"cheap" is not a number`.
    pub fn fault(&self, column: &Column, row: usize, fault: &str, hint: &str) -> Problem {
        let text = column.cells.at(row);
        let subject = if text.is_empty() { "an empty cell".into() } else { quoted(text) };
        Problem::new(format!("{subject} {fault}"), hint).in_row(self.row_numbers[row]).in_column(&column.name)
    }

    /// The same, at the first cell that holds `text`.
    pub fn fault_of(&self, column: &Column, text: &str, fault: &str, hint: &str) -> Problem {
        self.fault(column, column.rows_with(text).next().unwrap_or(0), fault, hint)
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without(mut grid: Grid, rows: &BTreeSet<usize>) -> Grid {
    let Some(&first) = rows.first() else { return grid };
    let kept: Vec<usize> = (first..grid.row_numbers.len()).filter(|row| !rows.contains(row)).collect();
    for values in grid.columns.iter_mut().map(|cells| &mut cells.codes).chain([&mut grid.row_numbers]) {
        for (offset, &row) in kept.iter().enumerate() {
            values[first + offset] = values[row];
        }
        values.truncate(first + kept.len());
    }
    grid
}

/// Rows below the header that are not data: units, totals, a header that comes again, and notes at the foot.
fn extra_rows(grid: &Grid, header: &std::ops::Range<usize>) -> BTreeSet<usize> {
    let body = header.end..grid.row_numbers.len();
    let filled = |row: usize| grid.columns.iter().filter(|cells| cells.codes[row] != 0).count();
    let footnotes = body.clone().rev().take_while(|&row| grid.columns.len() > 2 && filled(row) == 1);
    let mut extras: BTreeSet<usize> = footnotes.collect();
    for heading in header.clone() {
        let repeats = |&row: &usize| grid.columns.iter().all(|cells| cells.codes[row] == cells.codes[heading]);
        extras.extend(body.clone().filter(repeats));
    }
    // A row of units has no digit, where the rows below it are mostly numbers.
    let numbers = |row: usize| grid.row(row).iter().filter(|cell| cell.contains(char::is_numeric)).count();
    if body.len() > 2
        && numbers(body.start) == 0
        && (1..3).all(|below| numbers(body.start + below) * 2 > grid.columns.len())
    {
        extras.insert(body.start);
    }
    let last = body.clone().rev().find(|row| !extras.contains(row));
    // Data fills these columns; a total leaves one of them blank or stands last. A brand called Total does neither.
    let sample = body.start..body.end.min(body.start + 200);
    let is_dense =
        |cells: &&Cells| cells.codes[sample.clone()].iter().filter(|&&code| code != 0).count() * 2 > sample.len();
    let dense: Vec<&Cells> = grid.columns.iter().filter(is_dense).collect();
    for (index, cells) in grid.columns.iter().enumerate().take(4) {
        for code in cells.texts().zip(0..).filter(|(text, _)| is_total(text)).map(|(_, code)| code).take(2000) {
            let rows: Vec<usize> = body.clone().filter(|&row| cells.codes[row] == code).collect();
            let leads = |row: usize| grid.columns[..index].iter().all(|cells| cells.codes[row] == 0);
            let has_gap = |row: usize| dense.iter().any(|cells| cells.codes[row] == 0);
            let at_foot = |row: usize| last.is_some_and(|last| row + 3 > last);
            if rows.iter().all(|&row| leads(row) && (has_gap(row) || at_foot(row))) {
                extras.extend(rows);
            }
        }
    }
    extras
}

fn is_total(text: &str) -> bool {
    let could_be = text.len() < 60 && text.bytes().filter(u8::is_ascii_alphabetic).count() >= 3;
    could_be
        && text.split([' ', ':', '-']).any(|word| {
            let totals =
                ["total", "totals", "subtotal", "sum", "summe", "gesamt", "totaal", "totale", "average", "mean"];
            totals.iter().any(|total| word.eq_ignore_ascii_case(total))
        })
}

/// A few cells to the right of the last heading mean that a separator inside a value has split it.
fn check_overflow(grid: &Grid, headings: &[Heading], first_row: usize) -> Result<()> {
    let named = headings.iter().rposition(|heading| !heading.name.is_empty()).map_or(0, |last| last + 1);
    let Some(beyond) = grid.columns.get(named) else { return Ok(()) };
    let mut refusal = Refusal::default();
    for row in (first_row..grid.row_numbers.len()).filter(|&row| beyond.codes[row] != 0) {
        // A remark typed beside the table shifts nothing.
        if beyond.at(row).contains(|c: char| c.is_ascii_digit()) && !beyond.at(row).contains(' ') {
            let fault = format!("this row has more cells than the header, ending in {}", quoted(beyond.at(row)));
            let hint =
                "put quotation marks around any value that holds the separator, such as \"1,200\", or name the column";
            refusal.add(|| Problem::new(fault, hint).in_row(grid.row_numbers[row]));
        }
    }
    refusal.into_result()
}
