//! A survey's list of brands, and which of them each answer names.

use super::{FEWEST_ALIKE, SurveyReading, SurveyRole};
use crate::input::cell::{is_missing, number, scale};
use crate::input::file::{Column, Table};
use crate::input::limits;
use crate::input::reading::{BrandAnswer, Excerpt, share_of_answers};
use crate::input::words::{self, is_any, is_catch_all, key, mentions, plain};
use crate::problem::{Result, listed, quoted, quoted_list};
use std::collections::{BTreeMap, BTreeSet};

pub struct Brands {
    pub names: Vec<String>,
    /// The brand, by position, that each answer and each mapped brand name counts as.
    of_answer: BTreeMap<String, Option<usize>>,
}

/// One text of the last and next brand's columns.
#[derive(Clone, Copy)]
struct Answer<'a> {
    column: &'a Column,
    rows: usize,
    /// The rated brand that it spells.
    brand: Option<usize>,
    is_code: bool,
}

pub const OTHER: &str = "Other";
/// Words that lengthen a company's name and name no other brand.
const COMPANY_WORDS: &str = "air|lines|airline|airlines|airways|inc|ltd|llc|plc|co|corp|company|group|gmbh|ag|sa|bank";
/// A brand question with more distinct answers than this is free text, and the rest count as no answer.
const MOST_ANSWERS: usize = 5_000;

/// The brand that `text` spells, perhaps in a longer or shorter form: "Delta" is "Delta Air Lines".
pub fn find_brand(brands: &[String], text: &str) -> Option<usize> {
    words::position(brands, text).or_else(|| {
        let text = plain(text);
        let extends = |long: &str, short: &str| {
            short.len() > 2 && long.strip_prefix(short).is_some_and(|rest| rest.starts_with(' '))
        };
        let mut alike = (0..brands.len()).filter(|&index| {
            let brand = plain(&brands[index]);
            extends(&brand, &text) || extends(&text, &brand) && !mentions(&text, "text|time")
        });
        alike.next().filter(|_| alike.next().is_none())
    })
}

/// Whether an answer says that there is no brand to name.
pub fn is_no_brand(text: &str) -> bool {
    let words = plain(text);
    is_missing(text)
        || is_any(&words, "none|neither|nothing|no brand|no one|nobody|keine|aucun|aucune|ninguna|ninguno")
        || ["none of ", "no previous", "no prior", "never ", "i have not", "i havent", "i dont"]
            .iter()
            .any(|start| words.starts_with(start))
}

/// The number in an answer that is a code: `3`, `AO03`.
pub fn code_of(text: &str) -> Option<f64> {
    text.parse::<f64>().ok().filter(|code| code.fract() == 0.0 && code.abs() < 10_000.0).or(scale::code_number(text))
}

/// The brand that a row rates, in a file with a row per respondent and brand. A write-in names none.
pub fn rated_name<'a>(table: &Table, text: &'a str, rows: usize) -> &'a str {
    let is_rare = rows < FEWEST_ALIKE && table.rows() >= 100;
    let is_respelling = || {
        let own = key(text);
        let columns = table.columns.iter().filter(|column| column.counts.len() <= 200);
        columns.flat_map(Column::answers).any(|(other, rows)| rows >= FEWEST_ALIKE && key(other) == own)
    };
    if is_rare && !is_respelling() { OTHER } else { text }
}

/// The rated brand that each of a column's answers spells. Beside "Fizz", "Fizz Zero" is no longer form of it.
fn spelled_brands<'a>(column: &'a Column, rated: &[String]) -> Vec<(&'a str, usize, Option<usize>)> {
    let found: Vec<(&str, usize, Option<usize>)> =
        column.answers().take(MOST_ANSWERS).map(|(text, rows)| (text, rows, find_brand(rated, text))).collect();
    let name = |text: &str| -> String {
        let words = plain(text);
        let mut words = words.split(' ');
        words.next().into_iter().chain(words.filter(|word| !is_any(word, COMPANY_WORDS))).collect()
    };
    let mut names: Vec<Vec<String>> = vec![Vec::new(); rated.len()];
    for &(text, rows, brand) in &found {
        if let Some(brand) = brand
            && (rows >= FEWEST_ALIKE || key(text) == key(&rated[brand]))
        {
            names[brand].push(name(text));
        }
    }
    let holds = |text: &str, brand: usize| {
        let own = name(text);
        key(text) == key(&rated[brand]) || own == name(&rated[brand]) || names[brand].iter().all(|other| *other == own)
    };
    found.into_iter().map(|(text, rows, brand)| (text, rows, brand.filter(|&brand| holds(text, brand)))).collect()
}

/// Whether a column marks one row of each respondent, with 1 or yes.
pub fn is_flag(column: &Column) -> bool {
    column.filled() > 0 && column.answers().all(|(text, _)| flag(text).is_some() || is_missing(text))
}

pub fn flag(text: &str) -> Option<bool> {
    text.parse::<f64>()
        .ok()
        .or_else(|| scale::yes_or_no(text))
        .filter(|value| [0.0, 1.0].contains(value))
        .map(|value| value == 1.0)
}

impl Brands {
    pub fn new(table: &Table, reading: &mut SurveyReading) -> Result<Self> {
        let mapping = reading.mapping.clone();
        let mut brands = Self { names: Vec::new(), of_answer: BTreeMap::new() };
        for name in mapping.columns.iter().filter_map(|column| column.brand.as_deref()) {
            let index = brands.include(name);
            brands.of_answer.insert(name.into(), Some(index));
        }
        for column in mapping.with_role(SurveyRole::RatedBrand) {
            let mut answers: Vec<(&str, usize)> = table.column(&column.column)?.answers().collect();
            limits::SURVEY_BRANDS.check(answers.len() / 4)?;
            // The commonest spelling names the brand, and the order of the rows changes nothing.
            answers.sort_by_cached_key(|&(text, rows)| (key(rated_name(table, text, rows)), std::cmp::Reverse(rows)));
            for (text, rows) in answers.into_iter().filter(|(text, _)| !is_no_brand(text)) {
                let renamed = mapping.brands.get(text).and_then(Option::as_deref);
                let index = brands.include(renamed.unwrap_or_else(|| rated_name(table, text, rows)));
                brands.of_answer.insert(text.into(), Some(index));
            }
        }
        let rated = brands.names.clone();
        let mut answers: BTreeMap<&str, Answer> = BTreeMap::new();
        for mapped in mapping.with_role(SurveyRole::LastBrand).chain(mapping.with_role(SurveyRole::NextBrand)) {
            let column = table.column(&mapped.column)?;
            if mapping.has(SurveyRole::RatedBrand) && is_flag(column) {
                continue;
            }
            let is_coded = share_of_answers(column, |text| code_of(text).is_some()) > 0.5;
            for (text, rows, brand) in spelled_brands(column, &rated) {
                let is_code = number::parse(text).is_some() || is_coded && code_of(text).is_some();
                let answer = answers.entry(text).or_insert(Answer { column, rows: 0, brand, is_code });
                answer.rows += rows;
                answer.brand = answer.brand.and(brand);
            }
        }
        let is_named = |index: usize| {
            answers.values().any(|answer| answer.brand == Some(index))
                || mapping.brands.values().flatten().any(|brand| *brand == rated[index])
        };
        let unnamed: Vec<&str> =
            (0..rated.len()).filter(|&index| !is_named(index)).map(|index| rated[index].as_str()).collect();
        let mut counted_as: Vec<(&str, usize, Option<&str>)> = Vec::new();
        for (text, answer) in &answers {
            let (text, Answer { column, rows, brand, is_code }) = (*text, *answer);
            let brand = match (mapping.brands.get(text), brand) {
                (Some(chosen), _) => chosen.as_deref(),
                (None, Some(index)) => Some(rated[index].as_str()),
                _ if is_no_brand(text) || is_code && (text.starts_with('-') || !column.codebook.is_empty()) => None,
                _ if is_catch_all(text) => Some(OTHER),
                _ => {
                    ask_about(table, text, *answer, &rated, &unnamed, reading);
                    Some(OTHER)
                }
            };
            counted_as.push((text, rows, brand));
        }
        // Brands without ratings come in the order of their names, whatever the answers that count as them.
        for name in counted_as.iter().filter_map(|(.., brand)| *brand).collect::<BTreeSet<_>>() {
            limits::SURVEY_BRANDS.check(brands.include(name))?;
        }
        for (text, rows, brand) in counted_as {
            let index = brand.map(|brand| brands.include(brand));
            brands.of_answer.insert(text.into(), index);
            let brand = index.map(|index| brands.names[index].clone());
            reading.brand_answers.push(BrandAnswer { text: text.into(), rows, brand });
        }
        limits::SURVEY_BRANDS.check(brands.names.len())?;
        Ok(brands)
    }

    pub fn of(&self, answer: &str) -> Option<usize> {
        self.of_answer.get(answer).copied().flatten()
    }

    fn include(&mut self, name: &str) -> usize {
        let catch_all = || self.names.iter().position(|other| name == OTHER && is_catch_all(other));
        words::position(&self.names, name).or_else(catch_all).unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
    }
}

/// An answer that is no rated brand counts as Other, unless the file is plain, or it could be a code, a slip, or another
/// name for one of the `unnamed` brands, which are rated but which nobody seems to buy.
fn ask_about(
    table: &Table,
    text: &str,
    answer: Answer,
    rated: &[String],
    unnamed: &[&str],
    reading: &mut SurveyReading,
) {
    let Answer { column, rows, is_code, .. } = answer;
    let near = words::nearest(rated, text).filter(|_| !is_code);
    let could_be = match near {
        Some(near) => vec![near],
        None if !is_code && rows >= FEWEST_ALIKE && rows * 20 >= column.filled() => unnamed.to_vec(),
        None => Vec::new(),
    };
    let asked = |reading: &SurveyReading| {
        reading.questions.iter().any(|question| question.problem.column.as_ref() == Some(&column.name))
    };
    if rated.is_empty()
        || !(is_code || !could_be.is_empty() || reading.is_plain)
        || is_code && asked(reading)
        || reading.questions.len() > 8
    {
        return;
    }
    let count_as = |wording: String, brand: Option<&str>| {
        reading.answer(wording, |mapping| drop(mapping.brands.insert(text.into(), brand.map(String::from))))
    };
    let mut answers: Vec<_> =
        could_be.iter().take(6).map(|near| count_as(format!("It is {near}"), Some(near))).collect();
    let in_order = codes_in_order(column, rated);
    let is_open = in_order.iter().all(|(code, _)| !reading.mapping.brands.contains_key(*code));
    let fault = if is_code && is_open && in_order.iter().any(|(code, _)| *code == text) {
        let wording = listed(in_order.iter().map(|(code, brand)| format!("{code} is {brand}")));
        answers.push(reading.answer(wording, |mapping| {
            mapping.brands.extend(in_order.iter().map(|(code, brand)| (code.to_string(), Some(brand.to_string()))));
        }));
        "is a code, not the name of a brand".into()
    } else {
        answers.extend([
            count_as("Count it as Other".into(), Some(OTHER)),
            count_as("Count it as no answer".into(), None),
        ]);
        let what = if is_code { "is a code for none of" } else { "is not one of" };
        format!("{what} the rated brands, {}", quoted_list(rated))
    };
    let suggestion = near.map_or(String::new(), |near| format!("did you mean {}? If not, ", quoted(near)));
    let hint = format!("{suggestion}say which brand it counts as (mapping.brands)");
    let rows = Excerpt::of(table, &[column], column.rows_with(text));
    reading.ask(table.fault_of(column, text, &fault, &hint), rows, answers);
}

/// Each code's brand, if the codes count the rated brands in order: from 1, from 0, or from a start such as 101.
fn codes_in_order<'a>(column: &'a Column, rated: &'a [String]) -> Vec<(&'a str, &'a str)> {
    let mut codes: Vec<(&str, f64)> =
        column.answers().take(200).filter_map(|(text, _)| Some((text, code_of(text)?))).collect();
    codes.retain(|(_, code)| *code >= 0.0);
    codes.sort_by(|a, b| a.1.total_cmp(&b.1));
    let has = |wanted: f64| codes.iter().any(|(_, code)| *code == wanted);
    let first = match codes.first() {
        Some(&(_, lowest)) if lowest > rated.len() as f64 && codes.len() > 1 => lowest,
        _ if has(0.0) && !has(rated.len() as f64) => 0.0,
        _ => 1.0,
    };
    codes.retain(|(_, code)| *code >= first);
    codes.into_iter().filter_map(|(text, code)| Some((text, rated.get((code - first) as usize)?.as_str()))).collect()
}
