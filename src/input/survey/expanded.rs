//! SurveyMonkey's expanded layout, which has a column for each possible answer and fills only the one picked.

use super::detect::is_about_a_choice;
use super::grids::split;
use super::layout::{Replacement, new_column};
use crate::input::cell::band::{self, Period};
use crate::input::cell::{number, scale};
use crate::input::file::{Cells, Column, Table};
use crate::input::words::{is_catch_all, plain};
use std::collections::BTreeSet;

const JOINTS: [&str; 3] = [" - ", " – ", ": "];

/// One column for each question whose answers each had a column.
pub fn folded(table: &Table, named: &BTreeSet<&str>) -> Vec<Replacement> {
    let mut taken: BTreeSet<&str> = table.columns.iter().map(|column| column.name.as_str()).collect();
    let (mut replacements, mut start) = (Vec::new(), 0);
    while start < table.columns.len() {
        let Some((question, opening)) = question_of(&table.columns[start]) else {
            start += 1;
            continue;
        };
        let answers: Vec<&str> = table.columns[start..].iter().map_while(|column| answer_of(column, opening)).collect();
        let old = start..start + answers.len().max(1);
        let columns = &table.columns[old.clone()];
        start = old.end;
        if columns.iter().filter(|column| column.filled() > 0).count() < 2
            || columns.iter().any(|column| named.contains(column.name.as_str()))
            || !has_one_answer(question, &answers)
        {
            continue;
        }
        if let Some(picks) = picks(columns, table.rows())
            && taken.insert(question)
        {
            let cells = Cells::gathered(picks, |pick| if pick == 0 { "" } else { answers[pick as usize - 1] });
            replacements.push(Replacement { old, new: vec![new_column(question.into(), question.into(), cells)] });
        }
    }
    replacements
}

/// The question of a column that may be one answer's, and the same with the joint that follows it.
fn question_of(column: &Column) -> Option<(&str, &str)> {
    if column.answers().nth(1).is_some() {
        return None;
    }
    // The cell repeats the answer, which may itself hold a joint: "1 - Poor".
    let by_cell = column.answers().next().and_then(|(text, _)| column.wording.strip_suffix(text));
    let by_joint = split(&column.wording).and_then(|(_, item)| column.wording.strip_suffix(item));
    [by_cell, by_joint].into_iter().flatten().find_map(|opening| {
        let question = JOINTS.iter().find_map(|joint| opening.strip_suffix(joint))?;
        Some((question, opening))
    })
}

fn answer_of<'a>(column: &'a Column, opening: &str) -> Option<&'a str> {
    let answer = column.wording.strip_prefix(opening)?;
    if is_catch_all(answer) {
        Some("Other")
    } else if column.answers().nth(1).is_none() {
        Some(answer)
    } else {
        None
    }
}

/// Whether a question asks for a point, a band or a brand bought. Any other is a grid of ticks.
fn has_one_answer(question: &str, answers: &[&str]) -> bool {
    let (points, amounts, frequencies) =
        (scale::points(answers), band::amounts(answers), band::frequencies(answers, Period::Year));
    let is_known = |&index: &usize| {
        number::parse(answers[index]).is_some() || points[index].or(amounts[index]).or(frequencies[index]).is_some()
    };
    (0..answers.len()).filter(is_known).count() * 2 > answers.len() || is_about_a_choice(&plain(question))
}

/// The one column that each row fills, from 1, or 0 for none; `None` if a row fills two.
fn picks(columns: &[Column], rows: usize) -> Option<Vec<u32>> {
    let mut picks = vec![0; rows];
    for (column, number) in columns.iter().zip(1..) {
        for (pick, _) in picks.iter_mut().zip(&column.cells.codes).filter(|(_, code)| **code != 0) {
            if *pick != 0 {
                return None;
            }
            *pick = number;
        }
    }
    Some(picks)
}
