//! Which rows of a sheet are its header, and what they say of each column.

use super::grid::Grid;
use crate::input::cell::{date, number};
use crate::problem::{Result, refuse};
use std::collections::BTreeMap;

/// What a file says of one column.
#[derive(Clone, Default)]
pub struct Heading {
    /// Unique in its table once the table is made.
    pub name: String,
    /// The question as it was asked, or else the name.
    pub wording: String,
    /// The survey tool's id of the question, which the columns of one grid share.
    pub question_id: Option<String>,
    /// The code behind each value label.
    pub codebook: BTreeMap<String, f64>,
}

/// How far down a header is looked for.
const DEPTH: usize = 40;

/// The headings, and the rows of the grid that they take up.
pub fn find(grid: &Grid, header_row: Option<u32>) -> Result<(Vec<Heading>, std::ops::Range<usize>)> {
    let first = match header_row {
        None => first_header_row(grid),
        Some(number) => match grid.row_numbers.iter().position(|&other| other == number) {
            Some(first) => first,
            None => return refuse(format!("row {number} is empty"), "choose the row that holds the column names"),
        },
    };
    let rows: Vec<Vec<&str>> = (first..grid.row_numbers.len()).take(3).map(|row| grid.row(row)).collect();
    let named =
        |name: &str, wording: &str| Heading { name: name.into(), wording: wording.into(), ..Heading::default() };
    let (headings, depth) = match &rows[..] {
        [names, wordings, ids] if ids.iter().any(|id| id.contains("ImportId")) => {
            let columns = names.iter().zip(wordings).zip(ids);
            let heading = |((name, wording), id): ((&&str, &&str), &&str)| Heading {
                question_id: question_id(id),
                ..named(name, wording)
            };
            (columns.map(heading).collect(), 3)
        }
        [names, wordings, ..] if is_qualtrics_pair(names, wordings) => {
            // The old layout names its own columns V1 to V10, and says what they are in the second row.
            let is_own =
                |name: &str| name.strip_prefix('V').is_some_and(|rest| rest.parse::<u8>().is_ok_and(|n| n <= 10));
            let heading = |(name, wording): (&&str, &&str)| named(if is_own(name) { wording } else { name }, wording);
            (names.iter().zip(wordings).map(heading).collect(), 2)
        }
        [questions, items, ..] if is_question_and_item(questions, items) => {
            (joined(questions, items).map(|wording| named(&wording, &wording)).collect(), 2)
        }
        [names, ..] if header_row.is_some() || words(names) * 2 > filled(names) => {
            (names.iter().map(|name| named(name, name)).collect(), 1)
        }
        _ => (vec![Heading::default(); grid.columns.len()], 0),
    };
    Ok((headings, first..first + depth))
}

/// The first row with nearly as many words as any: titles have fewer, and so has data.
fn first_header_row(grid: &Grid) -> usize {
    let rows: Vec<Vec<&str>> = (0..grid.row_numbers.len().min(DEPTH)).map(|row| grid.row(row)).collect();
    let counts: Vec<usize> = (0..rows.len())
        .map(|at| match &rows[at..] {
            [questions, items, ..] if is_question_and_item(questions, items) => {
                joined(questions, items).filter(|name| !name.is_empty()).count()
            }
            _ => words(&rows[at]),
        })
        .collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    let widest = rows.iter().map(|row| filled(row)).max().unwrap_or(0);
    let is_header = |at: usize| counts[at] * 5 >= most * 4 && counts[at].max(filled(&rows[at])) * 2 > widest;
    let is_full = |at: usize| filled(&rows[at]) * 2 > widest;
    (0..rows.len()).find(|&at| is_header(at)).or((0..rows.len()).find(|&at| is_full(at))).unwrap_or(0)
}

fn filled(row: &[&str]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

fn words(row: &[&str]) -> usize {
    row.iter().filter(|cell| !cell.is_empty() && number::parse(cell).is_none() && date::parse(cell).is_none()).count()
}

fn is_qualtrics_pair(names: &[&str], wordings: &[&str]) -> bool {
    let is_id = |cell: &&str| matches!(*cell, "ResponseID" | "Response ID");
    wordings.iter().any(is_id) && names.iter().any(|name| matches!(*name, "V1" | "ResponseId" | "ResponseID"))
}

/// SurveyMonkey, and grids typed with merged cells: a question over its first column, and the items under it.
fn is_question_and_item(questions: &[&str], items: &[&str]) -> bool {
    let pairs = || questions.iter().zip(items);
    let leads = pairs().find(|(question, item)| !question.is_empty() || !item.is_empty());
    let spans = pairs().any(|(question, item)| question.is_empty() && !item.is_empty());
    let marked = items.iter().any(|item| matches!(*item, "Response" | "Open-Ended Response"));
    let opens = filled(questions) > 1 && leads.is_some_and(|(_, item)| item.is_empty());
    opens && (marked || spans && words(items) == filled(items) && words(questions) == filled(questions))
}

fn joined<'a>(questions: &'a [&str], items: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    questions.iter().zip(items).scan("", |carried, (&question, &item)| {
        if !question.is_empty() || item.is_empty() {
            *carried = question;
        }
        let alone = matches!(item, "" | "Response" | "Open-Ended Response");
        Some(if alone { carried.to_string() } else { format!("{carried} - {item}") })
    })
}

/// `QID5` of `{"ImportId":"QID5_1"}`, and `QID5#2` for the second half of a side-by-side question.
fn question_id(import_id: &str) -> Option<String> {
    let id = &import_id[import_id.find("QID")?..];
    Some(id.chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '#').collect())
}
