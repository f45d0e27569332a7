//! A sheet's cells, column by column. Each distinct text is stored, and later parsed, once.

use crate::input::limits;
use crate::problem::Result;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;

/// One column. Code 0 is the blank cell.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cells {
    pub codes: Vec<u32>,
    texts: String,
    /// Where each code's text starts in `texts`, and where the last one ends.
    bounds: Vec<u32>,
}

#[derive(Default)]
pub struct Grid {
    pub columns: Vec<Cells>,
    /// The spreadsheet's number for each row. Empty rows are not stored.
    pub row_numbers: Vec<u32>,
}

#[derive(Default)]
pub struct GridBuilder {
    columns: Vec<ColumnBuilder>,
    row_numbers: Vec<u32>,
    expected_rows: usize,
}

struct ColumnBuilder {
    cells: Cells,
    known: HashTable<u32>,
    /// Most survey answers are one character, and need no hash.
    known_ascii: [u32; 128],
}

/// So many texts with hardly a repeat foretell a column of distinct ones.
const LONG_RUN: u32 = 1 << 18;
const MOST_RESERVED: usize = 1 << 27;

impl Cells {
    pub fn text(&self, code: u32) -> &str {
        &self.texts[self.span(code)]
    }

    pub fn at(&self, row: usize) -> &str {
        self.text(self.codes[row])
    }

    /// Every text, in the order of their codes.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.bounds.len() as u32 - 1).map(|code| self.text(code))
    }

    /// `texts` starts with the blank.
    pub fn new<S: AsRef<str>>(texts: impl IntoIterator<Item = S>, codes: Vec<u32>) -> Self {
        let mut cells = Self { codes, texts: String::new(), bounds: vec![0] };
        for text in texts {
            cells.texts.push_str(text.as_ref());
            cells.bounds.push(cells.texts.len() as u32);
        }
        cells
    }

    /// Cells that hold the text of each of `codes`, and no other. `text_of` is asked once for each code.
    pub fn gathered<S: AsRef<str>>(codes: impl IntoIterator<Item = u32>, mut text_of: impl FnMut(u32) -> S) -> Self {
        let (mut column, mut known) = (ColumnBuilder::new(0), Vec::new());
        for code in codes {
            known.resize(known.len().max(code as usize + 1), None);
            let own = *known[code as usize].get_or_insert_with(|| column.look_up(text_of(code).as_ref().as_bytes()));
            column.cells.codes.push(own);
        }
        column.cells
    }

    /// The texts alone, to be looked up by code.
    pub fn dictionary(&self) -> Self {
        Self { codes: Vec::new(), texts: self.texts.clone(), bounds: self.bounds.clone() }
    }

    /// How many rows hold each code.
    pub fn counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.texts().len()];
        self.codes.iter().for_each(|&code| counts[code as usize] += 1);
        counts
    }

    fn span(&self, code: u32) -> std::ops::Range<usize> {
        self.bounds[code as usize] as usize..self.bounds[code as usize + 1] as usize
    }

    fn bytes(&self, code: u32) -> &[u8] {
        &self.texts.as_bytes()[self.span(code)]
    }
}

impl Grid {
    pub fn row(&self, row: usize) -> Vec<&str> {
        self.columns.iter().map(|cells| cells.at(row)).collect()
    }
}

impl GridBuilder {
    pub fn expecting(rows: usize) -> Self {
        Self { expected_rows: rows, ..Self::default() }
    }

    /// Cells must come row by row. Returns the text's code in its column.
    #[inline]
    pub fn set(&mut self, row_number: u32, column: usize, text: &[u8]) -> Result<u32> {
        let text = text.trim_ascii();
        if text.is_empty() {
            return Ok(0);
        }
        if self.row_numbers.last() != Some(&row_number) || column >= self.columns.len() {
            self.grow(row_number, column)?;
        }
        let column = &mut self.columns[column];
        let code = column.code(text);
        column.cells.codes.resize(self.row_numbers.len() - 1, 0);
        column.cells.codes.push(code);
        Ok(code)
    }

    pub fn set_number(&mut self, row_number: u32, column: usize, number: f64) -> Result<u32> {
        let mut text = number.to_string();
        // As text, 1.234 could be a thousand and more; a stored number is never in doubt.
        if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) {
            text.push('0');
        }
        self.set(row_number, column, text.as_bytes())
    }

    pub fn finish(self) -> Grid {
        let finished = |ColumnBuilder { mut cells, .. }| {
            cells.codes.resize(self.row_numbers.len(), 0);
            cells
        };
        Grid { columns: self.columns.into_iter().map(finished).collect(), row_numbers: self.row_numbers }
    }

    fn grow(&mut self, row_number: u32, column: usize) -> Result<()> {
        if self.row_numbers.last() != Some(&row_number) {
            self.row_numbers.push(row_number);
        }
        let width = self.columns.len().max(column + 1);
        limits::COLUMNS.check(width)?;
        limits::ROWS.check(self.row_numbers.len())?;
        limits::CELLS.check(width.saturating_mul(self.row_numbers.len()))?;
        let room = self.expected_rows.min(limits::CELLS.most / width);
        self.columns.resize_with(width, || ColumnBuilder::new(room));
        Ok(())
    }
}

impl ColumnBuilder {
    fn new(rows: usize) -> Self {
        Self {
            cells: Cells { codes: Vec::with_capacity(rows), texts: String::new(), bounds: vec![0, 0] },
            known: HashTable::new(),
            known_ascii: [0; 128],
        }
    }

    #[inline]
    fn code(&mut self, text: &[u8]) -> u32 {
        let &[byte @ 0..128] = text else {
            return self.look_up(text);
        };
        if self.known_ascii[usize::from(byte)] == 0 {
            self.known_ascii[usize::from(byte)] = self.look_up(text);
        }
        self.known_ascii[usize::from(byte)]
    }

    fn look_up(&mut self, text: &[u8]) -> u32 {
        let Self { cells, known, .. } = self;
        let hash = |text: &[u8]| foldhash::fast::FixedState::default().hash_one(text);
        if let Some(&code) = known.find(hash(text), |&code| cells.bytes(code) == text) {
            return code;
        }
        let raw = String::from_utf8_lossy(text);
        let tidy = tidied(&raw);
        if tidy.is_empty() {
            return 0;
        }
        if tidy.as_bytes() != text {
            return self.look_up(tidy.as_bytes());
        }
        let code = cells.bounds.len() as u32 - 1;
        // A column of order numbers or timestamps gets all its room at once, since growing it leaves holes in memory.
        if code == LONG_RUN && cells.codes.len() < (LONG_RUN + LONG_RUN / 50) as usize {
            let rest = cells.codes.capacity() - cells.codes.len();
            cells.texts.reserve_exact((cells.texts.len() / code as usize + 1).saturating_mul(rest).min(MOST_RESERVED));
            cells.bounds.reserve_exact(rest + 2);
            known.reserve(rest, |&code| hash(cells.bytes(code)));
        }
        cells.texts.push_str(tidy);
        cells.bounds.push(cells.texts.len() as u32);
        known.insert_unique(hash(text), code, |&code| hash(cells.bytes(code)));
        code
    }
}

/// Without invisible marks at its ends, or the wrapping that makes a spreadsheet keep a number as text.
fn tidied(mut text: &str) -> &str {
    loop {
        text = text.trim_matches(|c: char| {
            c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}')
        });
        let quoted = text.strip_prefix("=\"").or(text.strip_prefix('"')).and_then(|rest| rest.strip_suffix('"'));
        let marked =
            text.strip_prefix('\'').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || "=+-@".contains(c)));
        match quoted.filter(|inner| !inner.contains('"')).or(marked) {
            Some(inner) => text = inner,
            None => return text,
        }
    }
}
