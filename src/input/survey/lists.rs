//! Pick-any questions with all the ticked brands in one cell: `Alder; Cedar`.

use super::brands::is_no_brand;
use super::detect::is_about_a_choice;
use super::layout::{Replacement, new_column};
use super::{FEWEST_ALIKE, grids};
use crate::input::cell::is_missing;
use crate::input::file::{Cells, Column, Table};
use crate::input::limits;
use crate::input::reading::is_numeric;
use crate::input::words::{self, is_any, is_catch_all, key, plain};
use std::collections::{BTreeMap, BTreeSet};

/// Of those that fit a column equally well, the first is used.
const SEPARATORS: [char; 9] = [';', '|', '\n', '\t', ',', '/', '+', '&', ' '];
/// A column is judged on so many of its distinct answers.
const SAMPLE: usize = 200;

/// For each column of lists, a column of 1 and 0 for each brand.
pub fn spread(table: &Table, named: &BTreeSet<&str>) -> Vec<Replacement> {
    let is_open = |column: &Column| {
        !named.contains(column.name.as_str())
            && !is_any(&key(&column.name), "lastbrand|nextbrand|segment|wave")
            && column.answers().take(SAMPLE).any(|(text, _)| text.contains(SEPARATORS))
            && !is_numeric(column)
    };
    let open: Vec<usize> = (0..table.columns.len()).filter(|&index| is_open(&table.columns[index])).collect();
    if open.is_empty() {
        return Vec::new();
    }
    let known = known_brands(table);
    let lists: Vec<(usize, char)> =
        open.into_iter().filter_map(|index| Some((index, separator(&table.columns[index], &known)?))).collect();
    let brands = listed_brands(table, &lists, &known);
    let cells = (lists.len() * brands.len()).saturating_mul(table.rows());
    if brands.len() > limits::SURVEY_BRANDS.most || cells > limits::RATINGS.most {
        return Vec::new();
    }
    let replacement = |&(index, separator): &(usize, char)| Replacement {
        old: index..index + 1,
        new: ticks(&table.columns[index], separator, &known, &brands),
    };
    lists.iter().map(replacement).collect()
}

/// The brands of the headers, and the common answers to questions about the one brand bought.
fn known_brands(table: &Table) -> Vec<String> {
    let mut known = grids::brands(table);
    for column in table.columns.iter().filter(|column| is_about_a_choice(&plain(&column.wording))) {
        let common = column.answers().take(SAMPLE).filter(|(text, rows)| *rows >= FEWEST_ALIKE && is_name(text));
        let mut answers: Vec<String> = common.map(|(text, _)| text.into()).collect();
        answers.sort_by_cached_key(|answer| key(answer));
        if answers.len() > limits::SURVEY_BRANDS.most || is_numeric(column) || are_lists(&answers) {
            continue;
        }
        for answer in answers {
            if words::position(&known, &answer).is_none() {
                known.push(answer);
            }
        }
    }
    known
}

/// Whether any answer is only other answers, joined.
fn are_lists(answers: &[String]) -> bool {
    answers.iter().any(|answer| {
        let others: Vec<String> = answers.iter().filter(|other| other.len() < answer.len()).cloned().collect();
        SEPARATORS.iter().filter(|&&separator| separator != ' ' && answer.contains(separator)).any(|&separator| {
            let pieces = pieces(answer, separator, &others);
            pieces.len() > 1 && pieces.iter().all(|piece| others.iter().any(|other| other == piece))
        })
    })
}

fn is_name(text: &str) -> bool {
    !is_no_brand(text) && !is_catch_all(text) && !is_all(text)
}

fn is_all(text: &str) -> bool {
    is_any(&plain(text), "all|all of these|all of them|all of the above")
}

/// The parts of a list. A known brand is taken whole, the longest first, even if it holds the separator.
fn pieces<'a>(text: &'a str, separator: char, known: &'a [String]) -> Vec<&'a str> {
    let is_padding = |c: char| c.is_whitespace() || "[]\"'".contains(c);
    let (mut pieces, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_start_matches(|c| c == separator || is_padding(c));
        if rest.is_empty() {
            return pieces;
        }
        let leads = |brand: &&String| {
            rest.split_at_checked(brand.len()).is_some_and(|(head, tail)| {
                let tail = tail.trim_start_matches(|c| c != separator && is_padding(c));
                !head.is_empty() && head.eq_ignore_ascii_case(brand) && (tail.is_empty() || tail.starts_with(separator))
            })
        };
        if let Some(brand) = known.iter().filter(leads).max_by_key(|brand| brand.len()) {
            pieces.push(brand.as_str());
            rest = &rest[brand.len()..];
        } else {
            let (piece, tail) = rest.split_once(separator).unwrap_or((rest, ""));
            pieces.push(piece.trim_matches(is_padding));
            rest = tail;
        }
    }
}

/// The separator under which a column is mostly known brands, and often several at once.
fn separator(column: &Column, known: &[String]) -> Option<char> {
    let mut best: Option<(usize, char)> = None;
    for separator in SEPARATORS {
        if !column.answers().take(SAMPLE).any(|(text, _)| text.contains(separator)) {
            continue;
        }
        let (mut brands, mut others, mut several) = (0, 0, 0);
        for (text, rows) in column.answers().take(SAMPLE).filter(|(text, _)| is_name(text)) {
            let pieces = pieces(text, separator, known);
            let found = pieces.iter().filter(|piece| known.iter().any(|brand| brand == *piece)).count();
            brands += rows * found;
            others += rows * (pieces.len() - found);
            several += if found > 1 { rows } else { 0 };
        }
        // Any sentence splits at its spaces, so there nearly every word must be a brand.
        let is_mostly_brands = brands > others * if separator == ' ' { 20 } else { 1 };
        let is_often =
            several >= FEWEST_ALIKE && (several * 10 >= brands || !is_about_a_choice(&plain(&column.wording)));
        if is_mostly_brands && is_often && best.is_none_or(|(most, _)| brands > most) {
            best = Some((brands, separator));
        }
    }
    best.map(|(_, separator)| separator)
}

/// The known brands that are listed, and then any that nobody bought but that too many list to be a write-in.
fn listed_brands(table: &Table, lists: &[(usize, char)], known: &[String]) -> Vec<String> {
    let mut most: BTreeMap<&str, usize> = BTreeMap::new();
    for &(index, separator) in lists {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for (text, rows) in table.columns[index].answers().take(10 * SAMPLE).filter(|(text, _)| !is_no_brand(text)) {
            for piece in pieces(text, separator, known) {
                *counts.entry(piece).or_default() += rows;
            }
        }
        for (piece, rows) in counts {
            let most = most.entry(piece).or_default();
            *most = rows.max(*most);
        }
    }
    let mut brands: Vec<String> = known.iter().filter(|brand| most.contains_key(brand.as_str())).cloned().collect();
    for (piece, rows) in most {
        if rows >= FEWEST_ALIKE.max(table.rows() / 30) && is_name(piece) && words::position(&brands, piece).is_none() {
            brands.push(piece.into());
        }
    }
    brands
}

fn ticks(column: &Column, separator: char, known: &[String], brands: &[String]) -> Vec<Column> {
    // A bit for each brand. An empty cell ticks none, and "don't know" is no answer.
    let ticked: Vec<Option<u64>> = column.lookup(|text| {
        if !text.is_empty() && is_missing(text) {
            return None;
        }
        let mut bits = if is_all(text) { u64::MAX } else { 0 };
        for piece in pieces(text, separator, known) {
            if let Some(brand) = brands.iter().position(|brand| brand.eq_ignore_ascii_case(piece)) {
                bits |= 1 << brand;
            }
        }
        Some(bits)
    });
    let of_brand = |(index, brand): (usize, &String)| {
        let cells = Cells::gathered(column.cells.codes.iter().copied(), |code| match ticked[code as usize] {
            None => "",
            Some(bits) if bits >> index & 1 == 1 => "1",
            Some(_) => "0",
        });
        let heading = |text: &str| format!("{} - {brand}", text.trim_end_matches('?'));
        new_column(heading(&column.name), heading(&column.wording), cells)
    };
    brands.iter().enumerate().map(of_brand).collect()
}
