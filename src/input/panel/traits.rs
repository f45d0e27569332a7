//! What is known of each customer from its first line, such as the channel that won it.

use super::customers::Customers;
use super::lines::Lines;
use super::log::Log;
use crate::input::file::Column;
use crate::input::words::{is_catch_all, key};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize)]
pub struct Trait {
    pub name: String,
    pub levels: Vec<String>,
    pub of_household: Vec<u8>,
}

/// A column's commonest answers, with spellings merged. The rest are blank: a rare one could name a person.
pub struct Answers {
    pub column: String,
    /// From the commonest, after a blank.
    pub names: Vec<String>,
    pub of_row: Vec<u32>,
}

const OTHER_LEVEL: &str = "Other";
const FEWEST_CUSTOMERS: usize = 20;
const MOST_LEVELS: usize = 12;

/// One answer, however it is spelled.
#[derive(Default)]
struct Spellings<'a> {
    /// With the rows that have each.
    texts: BTreeMap<&'a str, usize>,
    codes: Vec<usize>,
    customers: Vec<u32>,
}

impl Answers {
    pub fn new(log: &Log, column: &Column, customers: &Customers) -> Self {
        let codes = log.orders.carried(column);
        let mut holders = vec![Vec::new(); column.counts.len()];
        let mut rows = vec![0; column.counts.len()];
        for row in log.rows.iter().map(|&row| row as usize) {
            let own = &mut holders[codes[row] as usize];
            if own.len() < FEWEST_CUSTOMERS && !own.contains(&customers.of_row[row]) {
                own.push(customers.of_row[row]);
            }
            rows[codes[row] as usize] += 1;
        }
        let mut answers: BTreeMap<String, Spellings> = BTreeMap::new();
        for (code, text) in column.cells.texts().enumerate() {
            if rows[code] > 0 && !key(text).is_empty() && !is_catch_all(text) {
                let own = answers.entry(key(text)).or_default();
                own.texts.insert(text, rows[code]);
                own.codes.push(code);
                own.customers.append(&mut holders[code]);
            }
        }
        let mut answers: Vec<Spellings> = answers.into_values().collect();
        answers.retain_mut(|own| {
            own.customers.sort_unstable();
            own.customers.dedup();
            own.customers.len() >= FEWEST_CUSTOMERS
        });
        answers.sort_by_cached_key(|own| std::cmp::Reverse(own.texts.values().sum::<usize>()));
        let (mut names, mut of_code) = (vec![String::new()], vec![0; rows.len()]);
        for answer in answers.into_iter().take(MOST_LEVELS - 1) {
            answer.codes.iter().for_each(|&code| of_code[code] = names.len() as u32);
            names.extend(answer.texts.into_iter().max_by_key(|&(_, rows)| rows).map(|(text, _)| text.into()));
        }
        Self { column: column.name.clone(), names, of_row: codes.iter().map(|&code| of_code[code as usize]).collect() }
    }
}

/// With a level for each of the file's customers, by its number. A later line would tell who came back.
pub fn of_customers(lines: &Lines) -> Vec<Trait> {
    let mut traits = Vec::new();
    for answers in &lines.traits {
        let mut firsts = vec![None; lines.customers.ids.len() + 1];
        for line in &lines.sorted {
            let answer = answers.of_row[line.row()];
            let own = (line.period(), line.day(), answer == 0, answer);
            let first = &mut firsts[lines.customers.of_row[line.row()] as usize];
            *first = Some(first.map_or(own, |first| own.min(first)));
        }
        let mut counts = vec![0; answers.names.len()];
        firsts.iter().flatten().for_each(|&(.., answer)| counts[answer as usize] += 1);
        let kept: Vec<usize> = (1..counts.len()).filter(|&answer| counts[answer] >= FEWEST_CUSTOMERS).collect();
        let mut levels: Vec<String> = kept.iter().map(|&answer| answers.names[answer].clone()).collect();
        if kept.iter().map(|&answer| counts[answer]).sum::<usize>() < counts.iter().sum() {
            levels.push(OTHER_LEVEL.into());
        }
        let level = |answer: u32| kept.iter().position(|&own| own == answer as usize).unwrap_or(kept.len()) as u8;
        let of_household = firsts.iter().map(|first| first.map_or(0, |(.., answer)| level(answer))).collect();
        traits.push(Trait { name: answers.column.clone(), levels, of_household });
    }
    traits
}
