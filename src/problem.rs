//! Why a request was refused: the place, the fault and the way out.

use crate::order::Order;
use serde::{Deserialize, Serialize};
use std::fmt;

/// One fault in a file or a setting.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Problem {
    pub file: Option<String>,
    /// The row as a spreadsheet numbers it, from 1.
    pub row: Option<u32>,
    pub column: Option<String>,
    pub fault: String,
    pub hint: String,
}

/// All that is wrong with a request, so that a file's bad cells can be mended in one go.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub problems: Vec<Problem>,
    /// How many further problems were found and not listed.
    pub unlisted: usize,
}

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

const MOST_LISTED: usize = 8;

impl Problem {
    pub fn new(fault: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { fault: fault.into(), hint: hint.into(), ..Self::default() }
    }

    pub fn in_row(self, row: u32) -> Self {
        Self { row: Some(row), ..self }
    }

    pub fn in_column(self, column: &str) -> Self {
        Self { column: Some(column.into()), ..self }
    }

    /// `orders.csv, row 214, column "amount"`, or as much of it as is known.
    pub fn place(&self) -> String {
        let row = self.row.map(|row| format!("row {row}"));
        let column = self.column.as_deref().map(|column| format!("column {}", quoted(column)));
        [self.file.clone(), row, column].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Refusal {
    pub fn add(&mut self, problem: impl FnOnce() -> Problem) {
        if self.problems.len() < MOST_LISTED { self.problems.push(problem()) } else { self.unlisted += 1 }
    }

    /// `Ok` if nothing was added.
    pub fn into_result(mut self) -> Result<()> {
        self.problems.order_by_key(|problem| problem.row);
        if self.problems.is_empty() { Ok(()) } else { Err(self) }
    }

    pub fn in_file(mut self, name: &str) -> Self {
        for problem in &mut self.problems {
            problem.file.get_or_insert_with(|| name.into());
        }
        self
    }
}

/// Shorthand for the commonest failure: one problem with no place.
pub fn refuse<T>(fault: impl Into<String>, hint: impl Into<String>) -> Result<T> {
    Err(Problem::new(fault, hint).into())
}

/// A user's text in quotes, cut short so that one huge cell cannot swamp a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// `"A", "B" and "C"`.
pub fn quoted_list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    listed(names.into_iter().map(|name| quoted(name.as_ref())))
}

/// `A, B and C`, with a long list cut to its start and a count.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > 12 {
        let rest = items.split_off(10).len();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, first)) => format!("{} and {last}", first.join(", ")),
        None => String::new(),
    }
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem], unlisted: 0 }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, problem) in self.problems.iter().enumerate() {
            let place = problem.place();
            let joint = if place.is_empty() { "" } else { ": " };
            let line = if index == 0 { "" } else { "\n" };
            write!(out, "{line}{place}{joint}{}\nhint: {}", problem.fault, problem.hint)?;
        }
        if self.unlisted > 0 {
            write!(out, "\nand {} more", self.unlisted)?;
        }
        Ok(())
    }
}

impl std::error::Error for Refusal {}
