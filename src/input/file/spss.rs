//! SPSS `.sav` and `.zsav` files: a labelled code is read as its label, and a declared missing code as a blank.

use super::Table;
use super::grid::GridBuilder;
use super::header::Heading;
use crate::input::limits;
use crate::problem::{Problem, Refusal, Result};
use ambers::{MissingSpec, SpssMetadata, Value};
use arrow::array::{Array, AsArray};
use arrow::datatypes::{Date32Type, Float64Type, TimestampMicrosecondType};
use std::collections::BTreeMap;
use std::io::Cursor;

pub fn read(bytes: &[u8]) -> Result<Table> {
    let is_zipped = bytes.get(72..76) == Some(&[2, 0, 0, 0]);
    let size = if is_zipped { unpacked_size(bytes) } else { Some(bytes.len()) };
    limits::UNPACKED_BYTES.check(size.ok_or_else(|| unreadable("its list of blocks is missing"))?)?;
    let mut scanner = ambers::scan_sav_from_reader(Cursor::new(bytes), 2048).map_err(unreadable)?;
    let about = scanner.metadata().clone();
    let rows = about.number_rows.and_then(|rows| usize::try_from(rows).ok()).unwrap_or(0);
    limits::CELLS.check(rows.saturating_mul(about.number_columns))?;
    let variables: Vec<Variable> = about.variable_names.iter().map(|name| Variable::new(&about, name)).collect();
    let (mut grid, mut row_number) = (GridBuilder::default(), 0);
    while let Some(batch) = scanner.next_batch().map_err(unreadable)? {
        for row in 0..batch.num_rows() {
            row_number += 1;
            for (column, (array, variable)) in batch.columns().iter().zip(&variables).enumerate() {
                let Some(value) = value(array, row).filter(|value| !variable.is_missing(value)) else { continue };
                match (variable.labels.get(&value).copied(), &value) {
                    (Some(text), _) | (None, Value::String(text)) => grid.set(row_number, column, text.as_bytes())?,
                    (None, Value::Numeric(number)) => grid.set_number(row_number, column, *number)?,
                };
            }
        }
    }
    if usize::try_from(row_number).is_ok_and(|read| read < rows) {
        return Err(unreadable("it ends before its last case"));
    }
    let headings = about.variable_names.iter().zip(&variables).map(|(name, variable)| Heading {
        name: name.clone(),
        wording: about.variable_labels.get(name).unwrap_or(name).clone(),
        codebook: variable.codebook(),
        ..Heading::default()
    });
    Ok(Table { weight: about.weight_variable.clone(), ..Table::new(grid.finish(), headings.collect(), 0)? })
}

/// The sizes that a `.zsav` claims for its blocks, which the reader would allocate unchecked.
fn unpacked_size(bytes: &[u8]) -> Option<usize> {
    let offset = |at: usize| usize::try_from(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?)).ok();
    // Record 999, of eight bytes, ends the dictionary. Next come two offsets: their own, and that of the list of blocks.
    let end = 999_u32.to_le_bytes();
    let ends = memchr::memmem::find_iter(bytes, &end);
    let header = ends.map(|at| at + 8).find(|&at| offset(at) == Some(at))?;
    let blocks = bytes.get(offset(header + 8)?..)?.as_chunks::<24>().0.iter().skip(1);
    Some(
        blocks
            .map(|&[.., a, b, c, d, _, _, _, _]| u32::from_le_bytes([a, b, c, d]) as usize)
            .fold(0, usize::saturating_add),
    )
}

struct Variable<'a> {
    labels: hashbrown::HashMap<&'a Value, &'a String, foldhash::fast::FixedState>,
    missing: &'a [MissingSpec],
}

impl<'a> Variable<'a> {
    fn new(about: &'a SpssMetadata, name: &str) -> Self {
        let labels = about.variable_value_labels.get(name).into_iter().flatten();
        let labels = labels.filter(|(_, label)| !label.trim().is_empty()).collect();
        Self { labels, missing: about.variable_missing_values.get(name).map_or(&[], Vec::as_slice) }
    }

    fn is_missing(&self, value: &Value) -> bool {
        self.missing.iter().any(|spec| match (spec, value) {
            (MissingSpec::Value(code), Value::Numeric(number)) => code == number,
            (MissingSpec::Range { lo, hi }, Value::Numeric(number)) => (lo..=hi).contains(&number),
            (MissingSpec::StringValue(code), Value::String(text)) => code.trim() == text.trim(),
            _ => false,
        })
    }

    fn codebook(&self) -> BTreeMap<String, f64> {
        let coded = self.labels.iter().filter(|(value, _)| !self.is_missing(value));
        coded
            .filter_map(|(value, label)| match value {
                Value::Numeric(code) => Some((label.trim().to_string(), *code)),
                Value::String(_) => None,
            })
            .collect()
    }
}

fn value(array: &dyn Array, row: usize) -> Option<Value> {
    if array.is_null(row) {
        None
    } else if let Some(numbers) = array.as_primitive_opt::<Float64Type>() {
        Some(numbers.value(row)).filter(|number| number.is_finite()).map(Value::Numeric)
    } else if let Some(dates) = array.as_primitive_opt::<Date32Type>() {
        dates.value_as_date(row).map(|date| Value::String(date.to_string()))
    } else if let Some(stamps) = array.as_primitive_opt::<TimestampMicrosecondType>() {
        stamps.value_as_datetime(row).map(|stamp| Value::String(stamp.to_string()))
    } else if let Some(spans) = array.as_primitive_opt::<arrow::datatypes::DurationMicrosecondType>() {
        Some(Value::Numeric(spans.value(row) as f64 / 1e6))
    } else {
        array.as_string_view_opt().map(|texts| Value::String(texts.value(row).into()))
    }
}

fn unreadable(cause: impl ToString) -> Refusal {
    let fault = format!("this cannot be read as an SPSS file ({})", cause.to_string());
    Problem::new(fault, "save it again without a password, or export it as CSV with value labels").into()
}
