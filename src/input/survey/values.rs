//! Giving a number to each label, band and missing-answer code that the mapping has not settled.

use super::{SurveyColumn, SurveyRole as Role};
use crate::input::cell::{band, is_missing, number, scale};
use crate::input::file::{Column, Table};
use crate::input::words::{key, plain};
use crate::problem::{Problem, Result};
use std::collections::BTreeMap;

type Values = BTreeMap<String, Option<f64>>;

/// More distinct words than this are not a scale, and are reported as bad cells.
const MOST_LABELS: usize = 60;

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
        let ticked = if first.role == Role::Rating { ticks(&columns) } else { None };
        let is_scale = first.role.has_driver() && ticked.is_none();
        let mut values = ticked.unwrap_or_else(|| propose(&columns, first));
        // A label settled for one brand is settled for all, however it is capitalised.
        let given: Values = members.iter().flat_map(|&(index, _)| mapped[index].values.clone()).collect();
        if is_scale {
            keep_points_apart(&mut values, &given);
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

/// Takes back each proposal that would put two wordings on one point, so that the user is asked.
fn keep_points_apart(proposed: &mut Values, given: &Values) {
    // A label that carries its number says for itself where it goes.
    let is_worded = |label: &str| !label.contains(|c: char| c.is_ascii_digit());
    let worded = given.iter().filter(|(label, _)| is_worded(label));
    let mut taken: Vec<(String, f64)> = worded.filter_map(|(label, point)| Some((key(label), (*point)?))).collect();
    proposed.retain(|label, point| {
        let Some(point) = point.filter(|_| is_worded(label) && !given.contains_key(label)) else { return true };
        let own = key(label);
        let is_free = taken.iter().all(|(other, at)| *at != point || *other == own);
        if is_free {
            taken.push((own, point));
        }
        is_free
    });
}

/// The values of a pick-any grid, each of whose columns holds one mark for a tick, and nothing or "no" for none.
fn ticks(columns: &[&Column]) -> Option<Values> {
    let mut values = Values::new();
    for column in columns {
        let mut marks = 0;
        for (text, _) in column.answers() {
            let words = plain(text);
            let is_own_brand = key(&column.wording).ends_with(&key(text));
            // Qualtrics writes -99 for a box that was shown and left empty.
            let value = if is_no_tick(text, &words, column) {
                Some(0.0)
            } else if is_missing(text) || NO_ANSWER_CODES.contains(&text.parse().unwrap_or(0.0)) {
                None
            } else if is_own_brand || scale::lean(&words).is_none() {
                marks += 1;
                Some(1.0)
            } else {
                return None;
            };
            values.insert(text.into(), value);
            if marks > 1 || values.len() > 2 * MOST_LABELS {
                return None;
            }
        }
    }
    let says_no = values.iter().any(|(text, value)| *value == Some(0.0) && text != "-99");
    if !says_no && columns.iter().any(|column| column.counts[0] > 0) {
        values.insert(String::new(), Some(0.0));
    }
    let has = |point: f64| values.values().any(|value| *value == Some(point));
    if columns.len() < 2 || !has(0.0) || !has(1.0) {
        return None;
    }
    // Beside a plain 0, -99 is the usual missing answer; and 0 and 1 need no entry.
    if says_no && let Some(value) = values.get_mut("-99") {
        *value = None;
    }
    values.retain(|text, _| !["0", "1"].contains(&text.as_str()));
    Some(values)
}

fn is_no_tick(text: &str, words: &str, column: &Column) -> bool {
    let denied = ["not ", "no to "].iter().find_map(|no| words.strip_prefix(no));
    matches!(text, "0" | "0.0" | "-99")
        || scale::yes_or_no(text) == Some(0.0)
        || denied.is_some_and(|brand| plain(&column.wording).ends_with(brand))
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
        Role::Rating | Role::Relationship => ratings(&answers, &mut values),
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

fn ratings(answers: &Answers, values: &mut Values) -> Vec<Option<f64>> {
    let Answers { labels, numbers, codebook } = answers;
    let points = scale::points(labels);
    let all_known = points.iter().all(Option::is_some);
    if !codebook.is_empty() {
        return by_codebook(answers, points, values);
    }
    // A stray number or two among a whole scale of words is a code, which is looked at later.
    if numbers.is_empty() || points.iter().flatten().count() > 3 && numbers.len() <= 2 {
        return points;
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

/// The points of value labels. Their codes give the order, and their words say which way it runs.
fn by_codebook(answers: &Answers, points: Vec<Option<f64>>, values: &mut Values) -> Vec<Option<f64>> {
    let Answers { labels, numbers, codebook } = answers;
    let mut codes: Vec<Option<f64>> = labels.iter().map(|label| codebook.get(*label).copied()).collect();
    let leans: Vec<Option<i32>> = labels.iter().map(|label| scale::lean(&plain(label))).collect();
    let mut used: Vec<f64> = codes.iter().flatten().copied().chain(numbers.iter().map(|number| number.1)).collect();
    used.sort_unstable_by(f64::total_cmp);
    used.dedup();
    let run = used.chunk_by(|a, b| b - a <= 1.0).max_by_key(|run| run.len()).unwrap_or_default();
    // A scale whose words reach as far each way is whole, and a label beyond its ends is no point of it.
    let worded = || codes.iter().zip(&leans).filter_map(|(code, lean)| code.zip(*lean));
    let reach = |side: i32| worded().map(|(_, lean)| lean * side).max().unwrap_or(0);
    let is_whole = worded().count() > 3 && reach(1) > 0 && reach(1) == reach(-1);
    let inside: Vec<f64> = worded().map(|(code, _)| code).collect();
    for (index, code) in codes.iter_mut().enumerate().filter(|(index, _)| points[*index].is_none()) {
        let Some(own) = *code else { continue };
        if run.len() > 2 && !run.contains(&own) && !(1.0..7.0).contains(&own) {
            values.insert(labels[index].into(), None);
            *code = None;
        } else if is_whole && (inside.iter().all(|other| own > *other) || inside.iter().all(|other| own < *other)) {
            *code = None;
        }
    }

    // How many pairs of labels the codes put in the same order as `order` does, and how many the other way.
    let agreement = |order: &[Option<f64>]| {
        let known: Vec<(f64, f64)> = codes.iter().zip(order).filter_map(|(code, own)| code.zip(*own)).collect();
        let pairs = || known.iter().flat_map(|a| known.iter().filter(move |b| a.0 < b.0).map(move |b| b.1 - a.1));
        (pairs().filter(|rise| *rise > 0.0).count(), pairs().filter(|rise| *rise < 0.0).count())
    };
    let (rising, falling) = agreement(&points);
    let sides: Vec<Option<f64>> = leans.iter().map(|lean| lean.map(|lean| f64::from(lean.signum()))).collect();
    let (sides_rising, sides_falling) = agreement(&sides);
    // Codes that jump between the two sides were given in the order that the answers were typed in.
    let is_scrambled = rising.min(falling) > 0 && (sides_rising.min(sides_falling) > 0 || leans.contains(&None));
    let mut steps: Vec<f64> = points.iter().flatten().copied().collect();
    steps.sort_unstable_by(f64::total_cmp);
    let is_even = rising.min(falling) == 0 && steps.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
    if numbers.is_empty() && steps.len() == codes.iter().flatten().count() && (is_even || is_scrambled) {
        return points;
    }
    if falling <= rising {
        return codes;
    }
    // The codes run agree-first, so turn them round.
    let all = || codes.iter().flatten().copied().chain(numbers.iter().map(|number| number.1));
    let ends = all().fold(f64::INFINITY, f64::min) + all().fold(f64::NEG_INFINITY, f64::max);
    values.extend(numbers.iter().map(|(text, value, _)| (text.to_string(), Some(ends - value))));
    codes.iter().map(|code| code.map(|code| ends - code)).collect()
}
