//! The segments that a survey's segment columns name. A write-in names none: it counts as Other.

use super::brands::OTHER;
use super::{FEWEST_ALIKE, Segment, SurveyMapping, SurveyRole as Role};
use crate::input::cell::is_missing;
use crate::input::file::{Column, Table};
use crate::input::words::{is_catch_all, key};
use crate::problem::{Result, quoted};
use std::collections::BTreeMap;

const MOST_SEGMENTS: usize = 20;
/// A column with more distinct answers than this is free text or an id, whatever else it holds.
const MOST_ANSWERS: usize = 5_000;

/// One segment column.
pub struct Groups<'a> {
    pub column: &'a Column,
    /// Empty if the column has too many different answers to be used.
    pub names: Vec<&'a str>,
    /// The place in `names` of each of the column's codes.
    pub of_code: Vec<Option<usize>>,
}

pub fn groups<'a>(table: &'a Table, mapping: &SurveyMapping) -> Result<Vec<Groups<'a>>> {
    let fewest = FEWEST_ALIKE * rows_per_respondent(table, mapping)?;
    let (mut all, mut room) = (Vec::new(), u64::BITS as usize);
    for mapped in mapping.with_role(Role::Segment) {
        let mut groups = Groups::new(table.column(&mapped.column)?, fewest);
        if groups.names.len() > room.min(MOST_SEGMENTS) {
            groups.names.clear();
        }
        room -= groups.names.len();
        all.push(groups);
    }
    Ok(all)
}

/// The segment columns that have answers, but too many different ones.
pub fn unused<'a>(table: &'a Table, mapping: &SurveyMapping) -> Result<Vec<&'a Column>> {
    let is_unused =
        |groups: &Groups| groups.names.is_empty() && groups.column.answers().any(|(text, _)| !is_missing(text));
    Ok(groups(table, mapping)?.into_iter().filter(is_unused).map(|groups| groups.column).collect())
}

pub fn unused_note(column: &Column) -> String {
    format!("Did not use {} for segments, because it has too many different answers.", quoted(&column.name))
}

/// The segments, and those of each row as bits.
pub fn read(table: &Table, mapping: &SurveyMapping) -> Result<(Vec<Segment>, Vec<u64>)> {
    let mut all = groups(table, mapping)?;
    all.retain(|groups| !groups.names.is_empty());
    let (mut segments, mut memberships) = (Vec::new(), vec![0; table.rows()]);
    for Groups { column, names, of_code } in &all {
        for (bits, &code) in memberships.iter_mut().zip(&column.cells.codes) {
            *bits |= of_code[code as usize].map_or(0, |index| 1 << (segments.len() + index));
        }
        for &name in names {
            let needs_column = all.len() > 1 || name.parse::<f64>().is_ok();
            let name = if needs_column { format!("{} {name}", column.name) } else { name.into() };
            segments.push(Segment { column: column.name.clone(), name });
        }
    }
    Ok((segments, memberships))
}

/// About how many rows repeat one respondent's answer.
pub fn rows_per_respondent(table: &Table, mapping: &SurveyMapping) -> Result<usize> {
    match mapping.with_role(Role::Respondent).next() {
        Some(id) if mapping.has(Role::RatedBrand) => {
            Ok((table.rows() / table.column(&id.column)?.answers().count().max(1)).max(1))
        }
        _ => Ok(1),
    }
}

impl<'a> Groups<'a> {
    /// An answer that fewer than `fewest` rows give is a write-in.
    fn new(column: &'a Column, fewest: usize) -> Self {
        let mut groups = Self { column, names: Vec::new(), of_code: Vec::new() };
        if column.answers().nth(MOST_ANSWERS).is_some() {
            return groups;
        }
        let mut answers: Vec<(&str, usize)> = column.answers().filter(|(text, _)| !is_missing(text)).collect();
        answers.sort_by_cached_key(|&(text, rows)| (std::cmp::Reverse(rows), text));
        // Each answer's commonest spelling, and its rows in all spellings.
        let mut spellings: BTreeMap<String, (&str, usize)> = BTreeMap::new();
        for &(text, rows) in &answers {
            spellings.entry(key(text)).or_insert((text, 0)).1 += rows;
        }
        let name_of = |text: &str| match spellings.get(&key(text)) {
            Some(&(name, rows)) if rows >= fewest && !(is_catch_all(name) && name.contains(':')) => name,
            _ => OTHER,
        };
        let rare: usize = spellings.values().map(|(_, rows)| *rows).filter(|&rows| rows < fewest).sum();
        if rare * 2 > column.filled() {
            return groups;
        }
        groups.names = answers.iter().map(|(text, _)| name_of(text)).collect();
        groups.names.sort_by_cached_key(|&name| (name.parse::<i64>().ok(), key(name), name));
        groups.names.dedup_by_key(|name| key(name));
        let keys: BTreeMap<String, usize> = groups.names.iter().map(|name| key(name)).zip(0..).collect();
        groups.of_code =
            column.lookup(|text| if is_missing(text) { None } else { keys.get(&key(name_of(text))).copied() });
        groups
    }
}
