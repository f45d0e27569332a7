//! A survey's numeric questions with their answers as numbers, for the checks to weigh.

use super::{SurveyColumn, SurveyMapping, SurveyRole as Role};
use crate::input::cell::number::{self, DecimalMark};
use crate::input::cell::scale;
use crate::input::file::{Column, Table};
use crate::input::reading::file_mark;
use crate::input::words::key;
use crate::problem::Result;

/// One driver over all its brands, or all the columns of another numeric role.
pub struct Item<'a> {
    pub role: Role,
    pub name: String,
    pub members: Vec<Member<'a>>,
    /// Each value and its number of cells, lowest first.
    pub tally: Vec<(f64, usize)>,
}

pub struct Member<'a> {
    pub mapped: SurveyColumn,
    pub column: &'a Column,
    /// By code, in the column's own unit; NaN for no answer, and for a label with no value.
    pub values: Vec<f64>,
    /// By code: whether it is a number that the mapping says nothing of.
    pub is_bare: Vec<bool>,
}

/// A rating with more distinct answers than this is a measurement, and has no codes or points to check.
const MOST_POINTS: usize = 2_000;

pub fn all<'a>(table: &'a Table, mapping: &SurveyMapping) -> Result<Vec<Item<'a>>> {
    let mark = mapping.decimal_mark.or_else(|| file_mark(table)).unwrap_or(DecimalMark::Point);
    let (mut items, mut keys) = (Vec::<Item>::new(), Vec::new());
    for mapped in mapping.columns.iter().filter(|mapped| mapped.role.is_numeric() && mapped.role != Role::Weight) {
        let column = table.column(&mapped.column)?;
        if mapped.role.has_brand() && column.counts.len() > MOST_POINTS {
            continue;
        }
        let name = if mapped.role.has_driver() { mapped.driver_name() } else { "" };
        let own = (mapped.role, key(name));
        let index = keys.iter().position(|other| *other == own).unwrap_or(keys.len());
        if index == keys.len() {
            keys.push(own);
            items.push(Item { role: mapped.role, name: name.into(), members: Vec::new(), tally: Vec::new() });
        }
        items[index].members.push(Member::new(mapped, column, mark));
    }
    for item in &mut items {
        item.tally = tally(item.members.iter().flat_map(Member::counted));
    }
    Ok(items)
}

fn tally(counted: impl Iterator<Item = (f64, usize)>) -> Vec<(f64, usize)> {
    let mut all: Vec<(f64, usize)> = counted.collect();
    all.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    all.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|(_, cells)| cells).sum())).collect()
}

impl<'a> Member<'a> {
    fn new(mapped: &SurveyColumn, column: &'a Column, mark: DecimalMark) -> Self {
        let rate = if mapped.role == Role::Frequency { mapped.times_a_year().unwrap_or(1.0) } else { 1.0 };
        let (mut values, mut is_bare) = (Vec::new(), Vec::new());
        for (text, &rows) in column.cells.texts().zip(&column.counts) {
            let given = mapped.values.get(text);
            let value = match given {
                _ if rows == 0 => None,
                Some(given) => given.map(|value| value / rate),
                None => match number::parse(text) {
                    Some(number) => Some(number.under(mark)),
                    None if mapped.role.has_driver() => scale::code_number(text),
                    None => None,
                },
            };
            values.push(value.unwrap_or(f64::NAN));
            is_bare.push(given.is_none() && value.is_some());
        }
        Self { mapped: mapped.clone(), column, values, is_bare }
    }

    pub fn at(&self, row: usize) -> f64 {
        self.values[self.column.cells.codes[row] as usize]
    }

    /// The value of each distinct answer, and its rows.
    pub fn counted(&self) -> impl Iterator<Item = (f64, usize)> {
        let all = self.values.iter().zip(&self.column.counts);
        all.filter(|(value, _)| value.is_finite()).map(|(&value, &rows)| (value, rows as usize))
    }

    /// The texts that are bare numbers, each with its value.
    pub fn bare(&self) -> impl Iterator<Item = (&'a str, f64)> {
        let all = self.column.cells.texts().zip(&self.values).zip(&self.is_bare);
        all.filter(|(_, is_bare)| **is_bare).map(|((text, &value), _)| (text, value))
    }

    /// Has `mapping` read one of this column's texts as `value`, which is in the column's own unit.
    pub fn settle(&self, mapping: &mut SurveyMapping, text: &str, value: Option<f64>) {
        for mapped in mapping.columns.iter_mut().filter(|mapped| mapped.column == self.mapped.column) {
            let rate = if mapped.role == Role::Frequency { mapped.times_a_year().unwrap_or(1.0) } else { 1.0 };
            mapped.values.insert(text.into(), value.map(|value| value * rate));
        }
    }
}

impl Item<'_> {
    pub fn cells_at(&self, value: f64) -> usize {
        self.tally.iter().find(|(other, _)| *other == value).map_or(0, |(_, cells)| *cells)
    }

    pub fn highest(&self) -> f64 {
        self.tally.last().map_or(0.0, |(value, _)| *value)
    }

    pub fn has_bare(&self, value: f64) -> bool {
        self.members.iter().any(|member| member.bare().any(|(_, other)| other == value))
    }

    /// The distinct bare numbers, lowest first.
    pub fn bare_values(&self) -> Vec<f64> {
        let bare = self.members.iter().flat_map(Member::bare).map(|(_, value)| (value, 1));
        tally(bare).into_iter().map(|(value, _)| value).collect()
    }
}
