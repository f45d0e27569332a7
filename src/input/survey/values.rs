//! Giving a number to each label, band and missing-answer code that the mapping has not settled.

use super::{SurveyColumn, SurveyRole as Role, ratings};
use crate::input::cell::{band, is_missing, number, scale};
use crate::input::file::{Column, Table};
use crate::input::words::key;
use crate::problem::{Problem, Result};
use std::collections::BTreeMap;

pub type Values = BTreeMap<String, Option<f64>>;

/// More distinct words than this are not a scale, and are reported as bad cells.
pub const MOST_LABELS: usize = 60;

/// The numbers that researchers write for "don't know", "refused" and "not asked".
pub const NO_ANSWER_CODES: [f64; 28] = [
    -9999., -999., -99., -98., -97., -88., -77., -66., -9., -8., -1., 66., 77., 88., 97., 98., 99., 777., 888., 997.,
    998., 999., 8888., 9997., 9998., 9999., 99_999., 999_999.,
];

pub fn complete(table: &Table, mapped: &mut [SurveyColumn]) -> Result<()> {
    let mut questions: BTreeMap<(Role, String), Vec<(usize, &Column)>> = BTreeMap::new();
    for (index, column) in mapped.iter().enumerate() {
        let source = table.column(&column.column)?;
        if column.periods.is_some_and(|periods| !(0.001..=10_000.0).contains(&periods)) {
            let problem =
                Problem::new("this column's number of periods cannot be used", "give a number above 0, or none");
            return Err(problem.in_column(&column.column).into());
        }
        if column.role.is_numeric() {
            let driver = if column.role.has_driver() { key(column.driver_name()) } else { String::new() };
            questions.entry((column.role, driver)).or_default().push((index, source));
        }
    }
    for members in questions.values() {
        let columns: Vec<&Column> = members.iter().map(|(_, column)| *column).collect();
        let first = &mapped[members[0].0];
        let ticked = if first.role == Role::Rating { ratings::ticks(&columns) } else { None };
        let is_scale = first.role.has_driver() && ticked.is_none();
        let mut values = ticked.unwrap_or_else(|| propose(&columns, first));
        // A label settled for one brand is settled for all, however it is capitalised.
        let given: Values = members.iter().flat_map(|&(index, _)| mapped[index].values.clone()).collect();
        if is_scale {
            ratings::keep_points_apart(&mut values, &given);
        }
        for (text, _) in columns.iter().flat_map(|column| column.answers().take(MOST_LABELS)) {
            values.extend(
                given
                    .iter()
                    .find(|(label, _)| label.to_lowercase() == text.to_lowercase())
                    .map(|(_, value)| (text.into(), *value)),
            );
        }
        values.extend(given);
        for &(index, _) in members {
            let own = std::mem::replace(&mut mapped[index].values, values.clone());
            mapped[index].values.extend(own);
        }
    }
    Ok(())
}

/// The answers to one question, over all its columns.
pub struct Answers<'a> {
    pub labels: Vec<&'a str>,
    /// Each number's text, value and rows.
    pub numbers: Vec<(&'a str, f64, usize)>,
    pub codebook: &'a BTreeMap<String, f64>,
}

fn propose(columns: &[&Column], mapped: &SurveyColumn) -> Values {
    let mut values = Values::new();
    let mut answers = Answers { labels: Vec::new(), numbers: Vec::new(), codebook: &columns[0].codebook };
    let unchosen = answers.codebook.keys().map(|label| (label.as_str(), 0));
    let mut labelled_rows = 0;
    for (text, rows) in columns.iter().flat_map(|column| column.answers()).chain(unchosen) {
        if let Some(number) = number::parse(text) {
            answers.numbers.push((text, number.under(number::DecimalMark::Point), rows));
        } else if is_missing(text) || scale::carried_number(text).is_some() && is_missing(&scale::unnumbered(text)) {
            values.insert(text.into(), None);
        } else if let Some(code) = scale::code_number(text).filter(|_| mapped.role.has_driver()) {
            answers.numbers.push((text, code, rows));
        } else if answers.labels.len() < MOST_LABELS {
            labelled_rows += rows;
            if !answers.labels.contains(&text) {
                answers.labels.push(text);
            }
        }
    }
    if matches!(mapped.role, Role::Frequency | Role::Spend) {
        serials_to_labels(&mut answers, mapped.role);
    }
    // Where nearly every value is labelled, a stray code is an undeclared missing value.
    let strays = !answers.codebook.is_empty()
        && answers.numbers.iter().map(|number| number.2).sum::<usize>() * 20 < labelled_rows;
    let mut missing = missing_codes(&answers.numbers, mapped.role);
    if mapped.role.has_driver()
        && labelled_rows > 0
        && answers.numbers.iter().all(|own| NO_ANSWER_CODES.contains(&own.1))
    {
        missing = NO_ANSWER_CODES.into();
    }
    for (text, ..) in answers.numbers.extract_if(.., |(_, value, _)| strays || missing.contains(value)) {
        values.insert(text.into(), None);
    }
    let undated = band::undated(&answers.labels);
    let bands: Vec<&str> = undated.iter().map(String::as_str).collect();
    let read = match mapped.role {
        Role::Frequency => band::frequencies_at(&bands, mapped.times_a_year().unwrap_or(1.0)),
        Role::Spend | Role::Intention => band::amounts(&bands),
        Role::Rating | Role::Relationship => ratings::points(&answers, &mut values),
        _ => Vec::new(),
    };
    values.extend(
        answers
            .labels
            .iter()
            .zip(read)
            .filter(|(_, value)| value.is_some())
            .map(|(label, value)| (label.to_string(), value)),
    );
    values
}

/// Among a few bands, a number such as 45293 is the serial of a date that a spreadsheet made of another band.
fn serials_to_labels(answers: &mut Answers, role: Role) {
    let is_serial = |&(text, value, _): &(&str, f64, usize)| value % 500.0 != 0.0 && band::is_date(text);
    let numbers = &answers.numbers;
    if numbers.len() > 12 {
        return;
    }
    let are_one_years = numbers.iter().all(|own| is_serial(own) && (own.1 - numbers[0].1).abs() < 366.0);
    if role == Role::Frequency || !answers.labels.is_empty() || are_one_years {
        answers.labels.extend(answers.numbers.extract_if(.., |number| is_serial(number)).map(|(text, ..)| text));
    }
}

/// The usual codes for "no answer", where they lie well off the scale that the other answers use.
fn missing_codes(numbers: &[(&str, f64, usize)], role: Role) -> Vec<f64> {
    let others = || numbers.iter().map(|number| number.1).filter(|value| !NO_ANSWER_CODES.contains(value));
    let (low, high) = (others().fold(f64::INFINITY, f64::min), others().fold(0.0, f64::max));
    let is_off = |&code: &f64| match role {
        _ if code < 0.0 => {
            low >= 0.0 && (code < -1.0 || low >= 1.0 || !role.has_driver()) || code <= -66.0 && low >= -10.0
        }
        Role::Intention => code > 100.0 || high > 0.0 && high <= 11.0,
        Role::Rating | Role::Relationship => high > 0.0 && (high <= 11.0 || code > 100.0 && high <= 100.0),
        _ => false,
    };
    NO_ANSWER_CODES.into_iter().filter(is_off).collect()
}
