//! Why a request was refused: the place, the fault and the way out.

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

    /// The fault and the way out, as sentences for the page.
    #[doc(hidden)]
    pub fn sentences(&self) -> [String; 2] {
        [sentence(&self.fault), sentence(&self.hint)]
    }

    /// `orders.csv, row 214, column "amount"`, or as much of it as is known.
    pub fn place(&self) -> String {
        let row = self.row.map(|row| format!("row {row}"));
        let column = self.column.as_deref().map(|column| format!("column {}", quoted(column)));
        [self.file.clone(), row, column].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// A fault or a hint as a sentence, without the names in brackets that only a program knows settings by.
fn sentence(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(" (") {
        plain.push_str(before);
        match after.split_once(')') {
            Some((aside, tail)) if is_code(aside) && before.matches('"').count() % 2 == 0 => rest = tail,
            _ => {
                plain.push_str(" (");
                rest = after;
            }
        }
    }
    plain.push_str(rest);
    let mut letters = plain.chars();
    let plain: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    format!("{plain}{}", if plain.ends_with(['.', '?']) { "" } else { "." })
}

fn is_code(aside: &str) -> bool {
    let is_camel_case = aside.starts_with(char::is_lowercase) && aside.contains(char::is_uppercase);
    aside.contains("mapping") || is_camel_case && aside.chars().all(|letter| letter.is_ascii_alphabetic())
}

impl Refusal {
    /// The first problem, as sentences for the page.
    #[doc(hidden)]
    pub fn in_words(&self) -> String {
        self.problems.first().map(|problem| problem.sentences().join(" ")).unwrap_or_default()
    }

    pub(crate) fn add(&mut self, problem: impl FnOnce() -> Problem) {
        if self.problems.len() < MOST_LISTED { self.problems.push(problem()) } else { self.unlisted += 1 }
    }

    /// `Ok` if nothing was added.
    pub(crate) fn into_result(mut self) -> Result<()> {
        self.problems.sort_by_cached_key(|problem| problem.row);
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
pub(crate) fn refuse<T>(fault: impl Into<String>, hint: impl Into<String>) -> Result<T> {
    Err(Problem::new(fault, hint).into())
}

/// A user's text in quotes, cut short so that one huge cell cannot swamp a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// `"A", "B" and "C"`.
pub(crate) fn quoted_list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    listed(names.into_iter().map(|name| quoted(name.as_ref())))
}

/// `A, B and C`, with a long list cut to its start and a count.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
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
