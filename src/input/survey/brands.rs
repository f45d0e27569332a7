//! A survey's list of brands, and which of them each answer names.

use super::{SurveyReading, SurveyRole};
use crate::input::cell::{is_missing, number, scale};
use crate::input::file::{Column, Table};
use crate::input::limits;
use crate::input::reading::BrandAnswer;
use crate::input::words::{self, is_catch_all, key, mentions, plain};
use crate::order::Order;
use crate::problem::{Result, quoted, quoted_list};
use std::collections::BTreeMap;

pub struct Brands {
    pub names: Vec<String>,
    /// The brand, by position, that each answer and each mapped brand name counts as.
    of_answer: BTreeMap<String, Option<usize>>,
}

const OTHER: &str = "Other";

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
        || words == "none"
        || ["none of ", "no previous", "no prior", "never ", "i have not", "i havent", "i dont"]
            .iter()
            .any(|start| words.starts_with(start))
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
        let mut rated: Vec<&str> = mapping.columns.iter().filter_map(|column| column.brand.as_deref()).collect();
        for column in mapping.with_role(SurveyRole::RatedBrand) {
            let mut answers: Vec<(&str, usize)> = table.column(&column.column)?.answers().collect();
            limits::SURVEY_BRANDS.check(answers.len() / 4)?;
            // The commonest spelling names the brand, and the order of the rows changes nothing.
            answers.order_by_key(|&(text, count)| (key(text), std::cmp::Reverse(count)));
            rated.extend(answers.into_iter().map(|(text, _)| text));
        }
        for name in rated {
            let index = brands.include(name);
            brands.of_answer.insert(name.into(), Some(index));
        }
        let rated = brands.names.clone();
        let mut answers: BTreeMap<&str, (usize, &Column)> = BTreeMap::new();
        for mapped in mapping.with_role(SurveyRole::LastBrand).chain(mapping.with_role(SurveyRole::NextBrand)) {
            let column = table.column(&mapped.column)?;
            if !(mapping.has(SurveyRole::RatedBrand) && is_flag(column)) {
                column
                    .answers()
                    .take(500)
                    .for_each(|(text, count)| answers.entry(text).or_insert((0, column)).0 += count);
            }
        }
        for (text, (rows, column)) in answers {
            let is_code = number::parse(text).is_some() && find_brand(&rated, text).is_none();
            let brand = match (mapping.brands.get(text), find_brand(&rated, text)) {
                (Some(chosen), _) => chosen.as_deref(),
                (None, Some(index)) => Some(rated[index].as_str()),
                _ if is_no_brand(text)
                    || text.starts_with('-') && is_code
                    || is_code && !column.codebook.is_empty() =>
                {
                    None
                }
                _ if is_catch_all(text) => Some(OTHER),
                _ => {
                    ask_about(table, column, text, &rated, reading);
                    Some(OTHER)
                }
            };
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

/// An answer that is no rated brand counts as Other, unless it could be a code or a slip, or the file is plain.
fn ask_about(table: &Table, column: &Column, text: &str, rated: &[String], reading: &mut SurveyReading) {
    let is_code = number::parse(text).is_some();
    let near = words::nearest(rated, text);
    let asked = |reading: &SurveyReading| {
        reading.questions.iter().any(|question| question.problem.column.as_ref() == Some(&column.name))
    };
    if rated.is_empty()
        || !(is_code || near.is_some() || reading.is_plain)
        || is_code && asked(reading)
        || reading.questions.len() > 8
    {
        return;
    }
    let count_as = |wording: String, brand: Option<&str>| {
        reading.answer(wording, |mapping| drop(mapping.brands.insert(text.into(), brand.map(String::from))))
    };
    let mut answers: Vec<_> = near.iter().map(|near| count_as(format!("It is {near}"), Some(near))).collect();
    let fault = if is_code && !reading.mapping.brands.contains_key("1") {
        let order = rated.iter().zip(1..).map(|(brand, code)| format!("{code} is {brand}"));
        answers.push(reading.answer(order.collect::<Vec<_>>().join(", "), |mapping| {
            for (answer, _) in column.answers() {
                let code = answer.parse::<f64>().ok().filter(|code| *code >= 1.0);
                mapping
                    .brands
                    .extend(code.and_then(|code| Some((answer.into(), Some(rated.get(code as usize - 1)?.clone())))));
            }
        }));
        "is a code, not the name of a brand".into()
    } else {
        answers.extend([
            count_as("Count it as Other".into(), Some(OTHER)),
            count_as("Count it as no answer".into(), None),
        ]);
        format!("is not one of the rated brands, {}", quoted_list(rated))
    };
    let suggestion = near.map_or(String::new(), |near| format!("did you mean {}? If not, ", quoted(near)));
    let hint = format!("{suggestion}say which brand it counts as (mapping.brands)");
    reading.ask(table.fault_of(column, text, &fault, &hint), Default::default(), answers);
}
