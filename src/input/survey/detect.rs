//! Proposing a role for each column of a survey, from its content as well as its name.

use super::brands::{code_of, find_brand, is_flag};
use super::grids::{self, Grid};
use super::{SurveyColumn, SurveyRole as Role, amounts, unrated, weights};
use crate::input::cell::{is_missing, number, scale};
use crate::input::file::{Column, Table};
use crate::input::reading::{is_numeric, rough_numbers, share_of_answers};
use crate::input::words::{is_any, key, mentions, plain};

const PLAIN_NAMES: [(Role, &str); 7] = [
    (
        Role::Respondent,
        "respondent|respondentid|responseid|respid|id|caseid|obs|participant|participantid|recordno|recordid",
    ),
    (Role::LastBrand, "lastbrand"),
    (Role::NextBrand, "nextbrand"),
    (Role::Frequency, "purchasesperyear"),
    (Role::Spend, "spendperpurchase"),
    (Role::Weight, "weight|weights|wt|wgt|samplingweight|sampleweight|surveyweight"),
    (Role::Segment, "segment|wave"),
];
const INTENTION: &str =
    "intent|intents|intention*|chance*|probabilit*|next time|next purchase*|allocate|likely to|likelihood";
/// Brand grids that record behaviour or knowledge, which would explain choice by restating it.
const NOT_A_DRIVER: &str = "aided|unaided|heard of|aware of|ever used|ever bought|have you used|have you bought|consider*|\
    rank*|display order|have you visited|have you tried|have you purchased|did you buy|did you use|did you visit|\
    did you drink|did you eat|did you last|will you buy|by occasion|which occasion*|what occasion*|time of day";
/// The words of questions about the brand bought before, the one to be bought, and the one held now.
const TENSES: [&str; 3] = [
    "last|recent*|previous*|before|prior|former*|forprevious",
    "next|will|plan|intend",
    "current*|now|present*|main|usual*|most often",
];
const NOT_A_RATING: &str = "id|order|position|row|index|age|time|date|duration";

pub fn columns(table: &Table) -> Vec<SurveyColumn> {
    let mut found: Vec<SurveyColumn> = Vec::new();
    for column in &table.columns {
        let named = |names: &str| is_any(&key(&column.name), names) || is_any(&key(&column.wording), names);
        let role = PLAIN_NAMES.iter().find(|(_, names)| named(names)).map(|(role, _)| *role);
        let is_spare = |role| role == Role::Respondent && found.iter().any(|other| other.role == role);
        found.extend(role.filter(|&role| !is_spare(role)).map(|role| SurveyColumn::new(&column.name, role)));
    }
    if let Some(declared) = table.weight.as_deref().and_then(|name| table.column(name).ok()) {
        found.retain(|found| found.role != Role::Weight && found.column != declared.name);
        found.push(weights::sampling(declared));
    }
    let mut brands = grids::brands(table);
    let mut grids = grids::by_brand(unused(table, &found).into_iter(), &brands);
    let is_count = |grid: &mut Grid| {
        grid.columns.len() > 1
            && !mentions(&plain(&grid.stem), INTENTION)
            && amounts::counts_purchases(grid)
            && !adds_up(table, grid)
    };
    let counts: Vec<Grid> = grids.extract_if(.., is_count).collect();
    if let Some(rated) = rated_brand(table, &mut found).filter(|_| grids.iter().all(|grid| grid.columns.len() < 2)) {
        brands = rated.answers().map(|(text, _)| text.into()).collect();
        found.push(SurveyColumn::new(&rated.name, Role::RatedBrand));
        long_columns(table, &mut found);
    } else {
        brand_grids(table, grids, brands.len(), &mut found);
    }
    brand_columns(table, &brands, &mut found);
    let has = |found: &[SurveyColumn], role| found.iter().any(|column| column.role == role);
    // With no sign of a brand bought, rows such as "Fresh food" under a question on one's own provider are no brands.
    if ![Role::LastBrand, Role::NextBrand, Role::Intention, Role::RatedBrand].iter().any(|&role| has(&found, role))
        && naming_brands(table, &found, &brands).is_empty()
        && unrated::provider(&unused(table, &found), &brands).is_some()
    {
        found.retain(|column| column.role != Role::Rating);
    }
    // No column of a brand's grid is the respondent's own frequency, spend or weight.
    let mut spare = unused(table, &found);
    let in_grids = grids::by_brand(spare.iter().copied(), &brands);
    let in_grids: Vec<&str> = in_grids
        .iter()
        .filter(|grid| grid.columns.len() > 1)
        .flat_map(|grid| &grid.columns)
        .map(|(column, _)| column.name.as_str())
        .collect();
    spare.retain(|column| !in_grids.contains(&column.name.as_str()) && !names_a_brand(&column.wording, &brands));
    for role in [Role::Frequency, Role::Spend] {
        let candidates = amounts::candidates(&spare, role);
        // A tie, or a match on content alone, is left for the user to settle.
        if let Some((sureness, best)) = candidates.first()
            && *sureness > 1
            && candidates.get(1).is_none_or(|(next, _)| next < sureness)
            && !has(&found, role)
        {
            found.push(best.clone());
        }
    }
    if !has(&found, Role::Frequency) {
        found.extend(amounts::summed_frequency(&counts));
    }
    if !has(&found, Role::Weight) {
        spare.retain(|column| found.iter().all(|found| found.column != column.name));
        found.extend(weights::candidates(&spare).into_iter().map(weights::sampling));
    }
    relationship_columns(table, &brands, &mut found);
    found.sort_by_cached_key(|found| table.columns.iter().position(|column| column.name == found.column));
    found
}

pub fn is_plain(columns: &[SurveyColumn]) -> bool {
    columns.iter().all(|column| match column.role {
        Role::Rating | Role::Relationship | Role::Intention => column.column.ends_with(']'),
        role => PLAIN_NAMES.iter().any(|(other, names)| *other == role && is_any(&key(&column.column), names)),
    })
}

/// Whether plain words ask about the brand that someone bought, will buy or holds.
pub fn is_about_a_choice(words: &str) -> bool {
    TENSES.iter().any(|tense| mentions(words, tense))
}

/// Whether a header is one cell of a brand's own grid: `Visits - Alder: Morning`.
fn names_a_brand(wording: &str, brands: &[String]) -> bool {
    let Some((stem, _)) = grids::split(wording) else { return false };
    let item = grids::split(stem).map_or(stem, |(_, item)| item);
    crate::input::words::position(brands, item).is_some()
}

pub fn unused<'a>(table: &'a Table, found: &[SurveyColumn]) -> Vec<&'a Column> {
    let used: std::collections::BTreeSet<&str> = found.iter().map(|found| found.column.as_str()).collect();
    table.columns.iter().filter(|column| !used.contains(column.name.as_str())).collect()
}

fn brand_grids(table: &Table, grids: Vec<Grid>, brands: usize, found: &mut Vec<SurveyColumn>) {
    let is_plain =
        found.iter().any(|column| matches!(column.role, Role::Frequency | Role::LastBrand | Role::NextBrand));
    let bracketed = |grid: &Grid| is_plain && grid.columns.iter().all(|(column, _)| column.wording.ends_with(']'));
    let mut grids: Vec<Grid> =
        grids.into_iter().filter(|grid| grid.columns.len() * 2 > brands || bracketed(grid)).collect();
    let worded = |grid: &Grid| mentions(&plain(&grid.stem), INTENTION);
    let named = grids.iter().position(|grid| is_any(&key(&grid.stem), "intent|intention"));
    let summing =
        |must_say_so: bool| grids.iter().position(|grid| (worded(grid) || !must_say_so) && adds_up(table, grid));
    let chances = || grids.iter().position(|grid| worded(grid) && looks_like_chances(grid));
    let mut assign = |grid: &Grid, role, driver: Option<&String>| {
        let column = |(column, brand): &(&Column, String)| SurveyColumn {
            brand: Some(brand.clone()),
            driver: driver.cloned(),
            ..SurveyColumn::new(&column.name, role)
        };
        found.extend(grid.columns.iter().map(column));
    };
    if let Some(index) =
        named.or_else(|| summing(true)).or_else(chances).or_else(|| summing(false).filter(|_| !is_plain))
    {
        assign(&grids.remove(index), Role::Intention, None);
    }
    grids.retain(|grid| {
        bracketed(grid) || !worded(grid) && !mentions(&plain(&grid.stem), NOT_A_DRIVER) && holds_ratings(grid)
    });
    let stems: Vec<&str> = grids.iter().map(|grid| grid.stem.as_str()).collect();
    let names = grids::driver_names(&stems);
    for (grid, short) in grids.iter().zip(&names) {
        let is_unique = stems.iter().filter(|stem| key(stem) == key(&grid.stem)).count() == 1;
        assign(grid, Role::Rating, Some(if bracketed(grid) && (is_unique || is_plain) { &grid.stem } else { short }));
    }
}

/// Whether most respondents' answers sum to 100, 10 or 1.
pub fn adds_up(table: &Table, grid: &Grid) -> bool {
    let value = |column: &Column, row| {
        number::parse(column.cells.at(row)).map_or(0.0, |number| number.under(number::DecimalMark::Point).max(0.0))
    };
    let sums =
        (0..table.rows().min(300)).map(|row| grid.columns.iter().map(|(column, _)| value(column, row)).sum::<f64>());
    let sums: Vec<f64> = sums.filter(|&sum| sum > 0.0).collect();
    let mostly =
        |total: f64| sums.iter().filter(|&&sum| (sum / total - 1.0).abs() < 0.03).count() * 10 > sums.len() * 7;
    // Ranks of four brands sum to 10 too, and one tick a row sums to 1.
    let values = || grid.columns.iter().flat_map(|(column, _)| rough_numbers(column)).map(|(value, _)| value);
    mostly(100.0)
        || mostly(10.0) && values().any(|value| value == 0.0)
        || mostly(1.0) && values().any(|value| value.fract() != 0.0)
}

/// Percentages that were not forced to add up. A five-point likelihood is not a probability.
fn looks_like_chances(grid: &Grid) -> bool {
    grid.columns
        .iter()
        .flat_map(|(column, _)| rough_numbers(column))
        .any(|(value, _)| (50.0..=100.0).contains(&value) && value < 97.0)
}

fn holds_ratings(grid: &Grid) -> bool {
    let mut columns = grid.columns.iter().map(|(column, _)| column);
    columns.clone().any(|column| column.filled() > 0)
        && columns.all(|column| is_numeric(column) || column.answers().count() <= 15)
}

/// In a file with a row per respondent and brand, the column that names the brand.
fn rated_brand<'a>(table: &'a Table, found: &mut Vec<SurveyColumn>) -> Option<&'a Column> {
    let named =
        found.iter().find(|found| found.role == Role::Respondent).and_then(|found| table.column(&found.column).ok());
    let id = named.or(table.columns.first()).filter(|id| id.answers().count() * 3 <= table.rows() * 2)?;
    let once_each = |column: &&Column| {
        let mut pairs: Vec<(u32, u32)> =
            id.cells.codes.iter().copied().zip(column.cells.codes.iter().copied()).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs.len() * 20 >= table.rows() * 19
    };
    let mut candidates: Vec<&Column> = unused(table, found)
        .into_iter()
        .filter(|column| (2..=160).contains(&column.answers().take(161).count()))
        .collect();
    candidates.sort_by_cached_key(|column| {
        (!is_any(&key(&column.name), "brand|alt|alternative|ratedbrand"), is_numeric(column))
    });
    let rated = candidates.into_iter().take(3).find(once_each)?;
    if named.is_none() {
        found.push(SurveyColumn::new(&id.name, Role::Respondent));
    }
    Some(rated)
}

/// What differs between one respondent's rows is about the brand; the rest, such as age, is about the person.
fn long_columns(table: &Table, found: &mut Vec<SurveyColumn>) {
    let Some(id) =
        found.iter().find(|found| found.role == Role::Respondent).and_then(|found| table.column(&found.column).ok())
    else {
        return;
    };
    for column in unused(table, found) {
        let mut first = vec![0; id.counts.len()];
        let varies = id.cells.codes.iter().zip(&column.cells.codes).any(|(&person, &code)| {
            let first = &mut first[person as usize];
            *first = if *first == 0 { code } else { *first };
            code != 0 && *first != code
        });
        let words = plain(&column.wording);
        let role = match () {
            () if !varies
                || mentions(&words, NOT_A_RATING) && words.split(' ').count() < 3 && !is_any(&words, "time") =>
            {
                continue;
            }
            () if is_flag(column) && mentions(&words, "last|previous|current") => Role::LastBrand,
            () if is_flag(column) && mentions(&words, "chosen|choice|next|bought") => Role::NextBrand,
            () if mentions(&words, INTENTION) => Role::Intention,
            () if column.name.starts_with("Column ") || !is_numeric(column) && column.answers().count() > 15 => {
                continue;
            }
            () => Role::Rating,
        };
        found.push(SurveyColumn {
            driver: role.has_driver().then(|| column.wording.clone()),
            ..SurveyColumn::new(&column.name, role)
        });
    }
}

/// The unused columns whose answers are brands, or whose wording asks for one and whose answers are codes.
pub fn naming_brands<'a>(table: &'a Table, found: &[SurveyColumn], brands: &[String]) -> Vec<&'a Column> {
    let names_brands = |column: &&Column| {
        let distinct = column.answers().take(200).count();
        let is_coded = || {
            distinct <= brands.len() + 3
                && mentions(&plain(&column.wording), "which|brand")
                && share_of_answers(column, |text| code_of(text).is_some()) > 0.8
        };
        (2..200).contains(&distinct)
            && !grids::split(&column.wording).is_some_and(|(_, item)| grids::is_last_brand(item))
            && (share_of_answers(column, |text| find_brand(brands, text).is_some()) > 0.5 || is_coded())
    };
    unused(table, found).into_iter().filter(names_brands).collect()
}

fn brand_columns(table: &Table, brands: &[String], found: &mut Vec<SurveyColumn>) {
    let columns = naming_brands(table, found, brands);
    let [past, future, present] = [0, 1, 2].map(|tense| {
        let tense_of = |column: &Column| TENSES.iter().position(|words| mentions(&plain(&column.wording), words));
        columns.iter().copied().filter(|column| tense_of(column) == Some(tense)).collect::<Vec<_>>()
    });
    let has = |found: &[SurveyColumn], role| found.iter().any(|column: &SurveyColumn| column.role == role);
    let has_outcome = has(found, Role::Intention) || has(found, Role::NextBrand) || !future.is_empty();
    let (last, next) = match (has_outcome, past.is_empty(), present.is_empty()) {
        (false, ..) => (past, present),
        (true, true, true) if future.is_empty() => (columns, future),
        (true, _, false) => (present, future),
        (true, ..) => (past, future),
    };
    for (role, columns) in [(Role::LastBrand, last), (Role::NextBrand, next)] {
        // Routing can spread one question over several columns; columns that overlap are different questions.
        let overlap = (0..table.rows())
            .filter(|&row| columns.iter().filter(|column| column.cells.codes[row] != 0).count() > 1)
            .count();
        if !has(found, role) && overlap * 4 <= table.rows() {
            found.extend(columns.iter().map(|column| SurveyColumn::new(&column.name, role)));
        }
    }
}

fn relationship_columns(table: &Table, brands: &[String], found: &mut Vec<SurveyColumn>) {
    let relationship = |column: &Column, driver: &str| SurveyColumn {
        driver: Some(driver.into()),
        ..SurveyColumn::new(&column.name, Role::Relationship)
    };
    for column in unused(table, found) {
        found.extend(
            grids::split(&column.wording)
                .filter(|(_, item)| grids::is_last_brand(item))
                .map(|(stem, _)| relationship(column, stem)),
        );
    }
    let has = |role| found.iter().any(|column| column.role == role);
    if has(Role::Relationship) || !has(Role::LastBrand) {
        return;
    }
    // A grid of statements is proposed only if it is answered on a scale like the brands'.
    let rated =
        found.iter().filter(|found| found.role == Role::Rating).filter_map(|found| table.column(&found.column).ok());
    let scale: std::collections::BTreeSet<String> =
        rated.flat_map(|column| column.answers().take(20)).map(|(text, _)| key(text)).collect();
    let is_worded = |column: &Column| share_of_answers(column, |text| scale::lean(&plain(text)).is_some()) > 0.9;
    let on_scale = |column: &Column| {
        column.answers().filter(|(text, _)| !is_missing(text)).take(3).count() > 2
            && share_of_answers(column, |text| scale.contains(&key(text))) > 0.9
    };
    let spare = unused(table, found);
    let mut proposed: Vec<(&Column, String)> = Vec::new();
    for grid in grids::by_item(spare.iter().copied()) {
        let is_about_people = mentions(&plain(&grid.stem), "important|importance|rank*|question time");
        let is_about_a_brand = names_a_brand(&grid.columns[0].0.wording, brands) || amounts::counts_purchases(&grid);
        if !is_about_people
            && !is_about_a_brand
            && grid.columns.iter().all(|(column, _)| on_scale(column) || is_worded(column))
        {
            proposed.extend(grid.columns);
        }
    }
    // Microsoft Forms leaves out the question, so its statements stand alone.
    if found.iter().any(|found| found.brand.as_ref().is_some_and(|brand| key(brand) == key(&found.column))) {
        let alone = spare
            .iter()
            .filter(|column| on_scale(column) && !is_numeric(column) && grids::split(&column.wording).is_none());
        proposed.extend(alone.map(|column| (*column, column.wording.clone())));
    }
    found.extend(proposed.iter().map(|(column, item)| relationship(column, item)));
}
