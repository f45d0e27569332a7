//! A column of numbers, read once for each distinct text.

use super::PanelReading;
use super::roles::headers::says;
use crate::input::cell::{is_missing, scale};
use crate::input::file::{Column, Table};
use crate::problem::{Refusal, Result};

pub struct Amounts<'a> {
    pub column: &'a Column,
    /// What turns its numbers into money.
    pub money_unit: f64,
    /// By code; NaN where there is none.
    by_code: Vec<f64>,
    is_bad: Vec<bool>,
    /// By row, where an order's amount has been shared among its lines.
    by_row: Vec<f64>,
}

impl<'a> Amounts<'a> {
    pub fn new(table: &Table, column: &'a Column, reading: &mut PanelReading) -> Result<Self> {
        let is_flag = column.answers().all(|(text, _)| scale::yes_or_no(text).is_some() || is_missing(text));
        let (mut by_code, mut is_bad) = (Vec::new(), Vec::new());
        for (text, number) in column.cells.texts().zip(reading.numbers(table, column)?) {
            let value = number.or_else(|| scale::yes_or_no(text).filter(|_| is_flag));
            by_code.push(value.unwrap_or(f64::NAN));
            is_bad.push(value.is_none() && !is_missing(text));
        }
        let is_in_cents = reading.mapping.is_in_cents == Some(true) || says(column, "cents|pence|minor units");
        Ok(Self { column, money_unit: if is_in_cents { 0.01 } else { 1.0 }, by_code, is_bad, by_row: Vec::new() })
    }

    #[inline]
    pub fn at(&self, row: usize) -> f64 {
        if self.is_shared_out() { self.by_row[row] } else { self.by_code[self.column.cells.codes[row] as usize] }
    }

    pub fn set_each(&mut self, by_row: Vec<f64>) {
        self.by_row = by_row;
    }

    pub fn is_shared_out(&self) -> bool {
        !self.by_row.is_empty()
    }

    /// What stands for the whole, if these are shares: flags, fractions or percentages.
    pub fn whole_of_shares(&self) -> Option<f64> {
        let values =
            || self.by_code.iter().zip(&self.column.counts).filter(|(_, rows)| **rows > 0).map(|(value, _)| *value);
        let is_percent = self.column.wording.contains('%') || self.column.answers().any(|(text, _)| text.contains('%'));
        match values().fold(0.0, f64::max) {
            _ if values().any(|value| value < 0.0) => None,
            ..=1.0 => Some(1.0),
            // Panels number the kinds of display from 1.
            ..10.0 if !is_percent && values().all(|value| value.is_nan() || value.fract() == 0.0) => Some(1.0),
            ..=100.0 => Some(100.0),
            _ => None,
        }
    }

    /// Adds each of `rows` that holds no number to `bad_cells`.
    pub fn check(&self, table: &Table, rows: &[u32], bad_cells: &mut Refusal) {
        if !self.is_bad.iter().zip(&self.column.counts).any(|(&is_bad, &rows)| is_bad && rows > 0) {
            return;
        }
        for row in rows.iter().map(|&row| row as usize) {
            if self.is_bad[self.column.cells.codes[row] as usize] {
                bad_cells
                    .add(|| table.fault(self.column, row, "is not a number", "correct it, or leave the cell empty"));
            }
        }
    }
}
