//! Giving a number to each label, band and missing-answer code that the mapping has not settled.

use super::{SurveyColumn, SurveyRole as Role};
use crate::input::cell::band::{self, Period};
use crate::input::cell::{is_missing, number, scale};
use crate::input::file::{Column, Table};
use crate::input::words::{key, plain};
use crate::problem::Result;
use std::collections::BTreeMap;

type Values = BTreeMap<String, Option<f64>>;

/// More distinct words than this are not a scale, and are reported as bad cells.
const MOST_LABELS: usize = 60;

pub fn complete(table: &Table, mapped: &mut [SurveyColumn]) -> Result<()> {
    let mut questions: BTreeMap<(Role, String), Vec<(usize, &Column)>> = BTreeMap::new();
    for (index, column) in mapped.iter().enumerate() {
        let source = table.column(&column.column)?;
        if column.role.is_numeric() {
            let driver = if column.role.has_driver() { key(column.driver_name()) } else { String::new() };
            questions.entry((column.role, driver)).or_default().push((index, source));
        }
    }
    for members in questions.values() {
        let columns: Vec<&Column> = members.iter().map(|(_, column)| *column).collect();
        let mut values = propose(&columns, &mapped[members[0].0]);
        // A label settled for one brand is settled for all, however it is capitalised.
        let given: Values = members.iter().flat_map(|&(index, _)| mapped[index].values.clone()).collect();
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
struct Answers<'a> {
    labels: Vec<&'a str>,
    /// Each number's text, value and rows.
    numbers: Vec<(&'a str, f64, usize)>,
    codebook: &'a BTreeMap<String, f64>,
}

fn propose(columns: &[&Column], mapped: &SurveyColumn) -> Values {
    let mut values = Values::new();
    let mut answers = Answers { labels: Vec::new(), numbers: Vec::new(), codebook: &columns[0].codebook };
    let unchosen = answers.codebook.keys().map(|label| (label.as_str(), 0));
    let mut labelled_rows = 0;
    for (text, rows) in columns.iter().flat_map(|column| column.answers()).chain(unchosen) {
        if let Some(number) = number::parse(text) {
            answers.numbers.push((text, number.under(number::DecimalMark::Point), rows));
        } else if is_missing(text) {
            values.insert(text.into(), None);
        } else if answers.labels.len() < MOST_LABELS {
            labelled_rows += rows;
            if !answers.labels.contains(&text) {
                answers.labels.push(text);
            }
        }
    }
    // Where nearly every value is labelled, a stray code is an undeclared missing value.
    let strays = !answers.codebook.is_empty()
        && answers.numbers.iter().map(|number| number.2).sum::<usize>() * 20 < labelled_rows;
    let missing = missing_codes(&answers.numbers, mapped.role);
    for (text, ..) in answers.numbers.extract_if(.., |(_, value, _)| strays || missing.contains(value)) {
        values.insert(text.into(), None);
    }
    let read = match mapped.role {
        Role::Frequency => band::frequencies(&answers.labels, mapped.per.unwrap_or(Period::Year)),
        Role::Spend | Role::Intention => band::amounts(&answers.labels),
        Role::Rating | Role::Relationship => ratings(columns, &answers, &mut values),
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

/// The usual codes for "no answer", where they lie well off the scale that the other answers use.
fn missing_codes(numbers: &[(&str, f64, usize)], role: Role) -> Vec<f64> {
    const CODES: [f64; 16] =
        [-999., -99., -98., -97., -88., -77., -66., -9., -8., -1., 97., 98., 99., 997., 998., 999.];
    let others = || numbers.iter().map(|number| number.1).filter(|value| !CODES.contains(value));
    let (low, high) = (others().fold(f64::INFINITY, f64::min), others().fold(0.0, f64::max));
    let is_off = |&code: &f64| match role {
        _ if code < 0.0 => {
            low >= 0.0 && (code < -1.0 || low >= 1.0 || !role.has_driver()) || code <= -66.0 && low >= -10.0
        }
        Role::Intention => code > 100.0,
        Role::Rating | Role::Relationship => high > 0.0 && (high <= 11.0 || code > 100.0 && high <= 100.0),
        _ => false,
    };
    CODES.into_iter().filter(is_off).collect()
}

fn ratings(columns: &[&Column], answers: &Answers, values: &mut Values) -> Vec<Option<f64>> {
    let Answers { labels, numbers, codebook } = answers;
    let points = scale::points(labels);
    let all_known = points.iter().all(Option::is_some);
    let is_tick = |column: &&Column| column.answers().count() <= 1;
    if columns.len() > 1
        && columns.iter().all(is_tick)
        && columns.iter().any(|column| column.counts[0] > 0)
        && numbers.iter().all(|number| number.1 == 1.0)
        && labels.iter().all(|label| scale::lean(&plain(label)).is_none())
    {
        // A tick-box grid writes something where the box was ticked, and nothing where it was not.
        values.insert(String::new(), Some(0.0));
        return vec![Some(1.0); labels.len()];
    }
    if numbers.is_empty() && (all_known || codebook.is_empty()) {
        return points;
    }
    if !codebook.is_empty() {
        let codes: Vec<Option<f64>> = labels.iter().map(|label| codebook.get(*label).copied()).collect();
        let known: Vec<(f64, f64)> = codes.iter().zip(&points).filter_map(|(code, point)| code.zip(*point)).collect();
        if !known.iter().any(|a| known.iter().any(|b| a.0 < b.0 && a.1 > b.1)) {
            return codes;
        }
        // The codes run agree-first, so turn them round.
        let all = || codes.iter().flatten().copied().chain(numbers.iter().map(|number| number.1));
        let ends = all().fold(f64::INFINITY, f64::min) + all().fold(f64::NEG_INFINITY, f64::max);
        values.extend(numbers.iter().map(|(text, value, _)| (text.to_string(), Some(ends - value))));
        return codes.iter().map(|code| code.map(|code| ends - code)).collect();
    }
    // Words among numbers: only the scale's ends are labelled, or a label carries its own number.
    let (low, high) =
        numbers.iter().fold((f64::INFINITY, 0.0_f64), |(low, high), number| (low.min(number.1), high.max(number.1)));
    let has_open_ends =
        labels.len() == 2 && all_known && points[0] != points[1] && (low == 2.0 || (low, high) == (1.0, 9.0));
    let point = |index: usize| match labels[index] {
        label if label.contains(|c: char| c.is_ascii_digit()) => scale::points(&[label])[0],
        _ if has_open_ends => Some(if points[index] < points[1 - index] { low - 1.0 } else { high + 1.0 }),
        label => scale::yes_or_no(label).filter(|_| high <= 1.0),
    };
    (0..labels.len()).map(point).collect()
}
