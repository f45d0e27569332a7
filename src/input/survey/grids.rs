//! Finding the brands in a survey's headers, and the grids of columns that ask one question of each.

use super::brands::{find_brand, is_no_brand};
use crate::input::cell::{is_missing, number, scale};
use crate::input::file::{Column, Table};
use crate::input::words::{is_any, key, plain};
use std::collections::BTreeMap;

/// One question, asked of several items.
pub struct Grid<'a> {
    /// The wording that its columns share.
    pub stem: String,
    /// Each column and its item: a brand, or a statement.
    pub columns: Vec<(&'a Column, String)>,
}

const JOINTS: &[char] = &[' ', '-', '–', '—', ':', '_', '.', ',', '|', '/'];

/// A header's question and item: `Quality [Delta]`, `Quality - Delta`, `Quality (Delta)`, `Quality_Delta`,
/// `[Quality] Delta`.
pub fn split(wording: &str) -> Option<(&str, &str)> {
    let bracketed = |open, close| wording.strip_suffix(close).and_then(|rest: &str| rest.rsplit_once(open));
    let joined = || {
        let cut = |joint: &str| wording.rfind(joint).map(|at| (at, joint.len()));
        let (at, length) = [" - ", " – ", ": "].into_iter().filter_map(cut).max()?;
        Some((&wording[..at], &wording[at + length..]))
    };
    let after_bracket = || wording.rfind("] ").map(|at| wording.split_at(at + 1));
    let parts = bracketed('[', ']')
        .or_else(joined)
        .or_else(after_bracket)
        .or(bracketed('(', ')'))
        .or(wording.rsplit_once('-'))
        .or(wording.rsplit_once('_'));
    parts.map(|(stem, item)| (stem.trim_matches(JOINTS), item.trim())).filter(|(_, item)| !item.is_empty())
}

/// A coded header's question and item: `X5` and `M1` of `X5M1`, `Q5` and `1` of `Q5_1`.
pub fn split_code(header: &str) -> Option<(&str, &str)> {
    let numbered = header.trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = numbered.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (stem, item) = if numbered.len() == header.len() {
        // Q5a, Q5b.
        Some(header.split_at(stem.len()))
            .filter(|(stem, item)| item.len() == 1 && stem.contains(|c: char| c.is_ascii_digit()))?
    } else {
        header.split_at(stem.len())
    };
    let is_code = header.len() <= 24 && !header.contains(' ') && header.starts_with(char::is_alphabetic);
    Some((stem.trim_matches(JOINTS), item)).filter(|(stem, _)| is_code && !stem.is_empty())
}

/// A name for the brand of a grid's item: the item itself, or `Brand 1` for `M1`.
pub fn brand_name(item: &str) -> String {
    let number = item.parse::<u16>().ok().map(f64::from).or(scale::code_number(item));
    match number {
        Some(number) => format!("Brand {number}"),
        None if item.len() == 1 => format!("Brand {item}"),
        None => item.into(),
    }
}

/// Whether a grid's item stands for whichever brand the respondent bought last.
pub fn is_last_brand(item: &str) -> bool {
    let letters = item.to_ascii_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    is_any(&letters, "lastbrand|currentbrand|mybrand|yourbrand|ownbrand")
}

/// The brands that the headers name, as the headers spell them.
pub fn brands(table: &Table) -> Vec<String> {
    let mut items: Vec<&str> = Vec::new();
    let by_item = by_item(table.columns.iter());
    // A brand's name ends several grids; a statement ends only one.
    let recurs = |item: &str| {
        by_item.iter().filter(|grid| grid.columns.iter().any(|(_, other)| key(other) == key(item))).count() > 1
    };
    let is_name = |item: &&str| item.contains(char::is_alphabetic) && !is_last_brand(item) && !is_not_a_brand(item);
    let seeds = match answered_brands(table) {
        answered if answered.len() > 1 => answered,
        _ => {
            let in_brackets = |grid: &&Grid| grid.columns.iter().all(|(column, _)| column.wording.ends_with(']'));
            let intent = by_item.iter().filter(in_brackets).find(|grid| key(&grid.stem).starts_with("intent"));
            let widest =
                by_item.iter().rev().max_by_key(|grid| grid.columns.iter().filter(|(_, item)| recurs(item)).count());
            let grid = intent
                .or(widest.filter(|grid| by_item.len() == 1 || grid.columns.iter().any(|(_, item)| recurs(item))));
            grid.iter()
                .flat_map(|grid| &grid.columns)
                .map(|(_, item)| item.as_str())
                .filter(is_name)
                .map(String::from)
                .collect()
        }
    };
    // Brands that nobody named, and the headers' own spellings, come from the grids that hold the rest.
    let known = |grid: &Grid| grid.columns.iter().filter(|(_, item)| find_brand(&seeds, item).is_some()).count();
    for grid in by_item.iter().filter(|grid| known(grid) > 1) {
        let is_brand = |item: &&str| {
            find_brand(&seeds, item).is_some()
                || is_name(item) && (recurs(item) || known(grid) * 2 >= grid.columns.len())
        };
        for item in grid.columns.iter().map(|(_, item)| item.as_str()).filter(is_brand) {
            if !items.iter().any(|other| key(other) == key(item)) {
                items.push(item);
            }
        }
    }
    let mut brands: Vec<String> = items.into_iter().map(String::from).collect();
    let listed = brands.clone();
    for seed in seeds {
        // A seed that heads columns under its own name is a brand, even if another's name is part of it.
        let is_respelling = find_brand(&listed, &seed)
            .is_some_and(|index| key(&listed[index]) == key(&seed) || !has_header(table, &seed));
        if !is_respelling && table.columns.iter().any(|column| without_brand(&column.wording, &seed).is_some()) {
            brands.push(seed);
        }
    }
    brands
}

/// Whether a header ends with `brand`.
fn has_header(table: &Table, brand: &str) -> bool {
    let wanted = key(brand);
    table.columns.iter().any(|column| key(&column.wording).ends_with(&wanted))
}

fn is_not_a_brand(item: &str) -> bool {
    let words = plain(item);
    is_no_brand(item)
        || is_any(&words, "total|sum|text|comment|comments|time|all of these|all of them|all of the above|any of these")
        || words.ends_with(" text")
        || words.contains("specify")
}

/// The answers of the column whose answers turn up in the most headers.
fn answered_brands(table: &Table) -> Vec<String> {
    let mut candidates: Vec<Vec<&str>> = table
        .columns
        .iter()
        .filter_map(|column| {
            let mut answers: Vec<(&str, usize)> = column.answers().take(200).collect();
            answers.retain(|(text, _)| {
                text.len() < 60 && !is_missing(text) && !is_not_a_brand(text) && number::parse(text).is_none()
            });
            answers.retain(|(text, _)| scale::yes_or_no(text).is_none() || text.len() == 1);
            answers.sort_by_cached_key(|&(text, count)| (std::cmp::Reverse(count), text));
            if (2..150).contains(&answers.len()) {
                Some(answers.into_iter().map(|(text, _)| text).collect())
            } else {
                None
            }
        })
        .collect();
    let mut mentions: BTreeMap<&str, usize> = candidates.iter().flatten().map(|&answer| (answer, 0)).collect();
    let headers: Vec<String> = table.columns.iter().map(|column| key(&column.wording)).collect();
    for (answer, count) in &mut mentions {
        let wanted = key(answer);
        let likely = table.columns.iter().zip(&headers).filter(|(_, header)| header.contains(&wanted));
        *count = likely.filter(|(column, _)| without_brand(&column.wording, answer).is_some()).count();
    }
    candidates.iter_mut().for_each(|answers| answers.retain(|answer| mentions[answer] > 0));
    let best = candidates
        .into_iter()
        .filter(|answers| answers.len() > 1)
        .max_by_key(|answers| answers.iter().map(|answer| mentions[answer]).sum::<usize>());
    let mut brands: Vec<String> = Vec::new();
    for answer in best.unwrap_or_default() {
        if !brands.iter().any(|other| key(other) == key(answer)) {
            brands.push(answer.into());
        }
    }
    brands
}

/// What is left of a header that ends or starts with `brand`.
fn without_brand<'a>(wording: &'a str, brand: &str) -> Option<&'a str> {
    let wanted = key(brand);
    if let Some((stem, _)) = split(wording).filter(|(_, item)| key(item) == wanted) {
        return Some(stem);
    }
    // Microsoft Forms heads a column with the brand alone, and numbers the repeats.
    let whole = key(wording);
    if whole.strip_prefix(&wanted).is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit())) {
        return Some("");
    }
    // A single letter at either end of a sentence is no sign of a brand.
    let mut cuts = wording
        .match_indices(|c: char| JOINTS.contains(&c) && (c != ' ' || wanted.len() > 1) || c == ']')
        .map(|(at, mark)| at + mark.len());
    let rest = if whole.ends_with(&wanted) {
        cuts.find(|&at| key(&wording[at..]) == wanted).map(|at| &wording[..at])
    } else if whole.starts_with(&wanted) {
        cuts.find(|&at| key(&wording[..at]) == wanted).map(|at| &wording[at..])
    } else {
        None
    };
    rest.map(|rest| rest.trim_matches(JOINTS))
}

/// The grids whose items are brands.
pub fn by_brand<'a>(columns: impl Iterator<Item = &'a Column>, brands: &[String]) -> Vec<Grid<'a>> {
    let by_key: BTreeMap<String, &String> = brands.iter().map(|brand| (key(brand), brand)).collect();
    gather(columns.filter_map(|column| {
        let exact = split(&column.wording).and_then(|(stem, item)| Some((stem, *by_key.get(&key(item))?)));
        let loose = || {
            let matches = brands.iter().filter_map(|brand| Some((without_brand(&column.wording, brand)?, brand)));
            matches.max_by_key(|(_, brand)| brand.len())
        };
        let alike = || split(&column.wording).and_then(|(stem, item)| Some((stem, &brands[find_brand(brands, item)?])));
        if split(&column.wording).is_some_and(|(_, item)| is_no_brand(item)) && exact.is_none() {
            return None;
        }
        exact.or_else(loose).or_else(alike).map(|(stem, brand)| (column, stem, brand.as_str()))
    }))
}

/// The grids of two or more columns, whatever their items.
pub fn by_item<'a>(columns: impl Iterator<Item = &'a Column>) -> Vec<Grid<'a>> {
    let mut grids =
        gather(columns.filter_map(|column| split(&column.wording).map(|(stem, item)| (column, stem, item))));
    grids.retain(|grid| grid.columns.len() > 1);
    grids
}

/// The grids of two or more columns whose headers are codes.
pub fn by_code<'a>(columns: impl Iterator<Item = &'a Column>) -> Vec<Grid<'a>> {
    let mut grids =
        gather(columns.filter_map(|column| split_code(&column.wording).map(|(stem, item)| (column, stem, item))));
    grids.retain(|grid| grid.columns.len() > 1);
    grids
}

fn gather<'a, 'b>(parts: impl Iterator<Item = (&'a Column, &'a str, &'b str)>) -> Vec<Grid<'a>> {
    let mut grids: Vec<Grid> = Vec::new();
    let mut open: BTreeMap<(String, Option<&str>), usize> = BTreeMap::new();
    for (column, stem, item) in parts {
        // Cut-off wordings can be alike; the tool's id, or an item that comes again, tells the questions apart.
        let id = column.question_id.as_deref().filter(|_| stem.is_empty() || stem.ends_with("..."));
        let index = open.entry((key(stem), id)).or_insert(grids.len());
        if grids.get(*index).is_none_or(|grid| grid.columns.iter().any(|(_, other)| other == item)) {
            *index = grids.len();
            grids.push(Grid { stem: stem.into(), columns: Vec::new() });
        }
        grids[*index].columns.push((column, item.into()));
    }
    grids
}

/// Short names for drivers: without question numbers, or an opening that they all share.
pub fn driver_names(stems: &[&str]) -> Vec<String> {
    let bare: Vec<&str> = stems.iter().map(|stem| without_number(stem)).collect();
    let opening = |stem: &'_ str| {
        [": ", " - ", "? "].iter().filter_map(|joint| stem.rfind(joint).map(|at| at + joint.len())).max()
    };
    let mut names: Vec<String> = Vec::new();
    for (index, stem) in bare.iter().enumerate() {
        let shared = opening(stem)
            .filter(|&end| bare.iter().filter(|other| other.starts_with(&stem[..end])).count() * 2 > bare.len().max(2));
        let short = stem[shared.unwrap_or(0)..].trim_matches(JOINTS);
        let short = short.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(short);
        let is_free = !short.is_empty() && !names.iter().any(|name| key(name) == key(short));
        names.push(if is_free { short.into() } else { format!("{short} Question {}", index + 1).trim().into() });
    }
    names
}

/// `Q5. Good value` as `Good value`.
fn without_number(stem: &str) -> &str {
    let is_number = |word: &str| word.starts_with(['Q', 'q']) && word[1..].starts_with(|c: char| c.is_ascii_digit());
    stem.split_once(' ').filter(|(first, _)| is_number(first)).map_or(stem, |(_, rest)| rest.trim_start_matches(JOINTS))
}
