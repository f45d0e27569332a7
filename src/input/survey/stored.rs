//! What a project holds of a survey: the columns in use, with serial numbers for ids and nobody's own words.

use super::brands::{self, code_of, is_flag};
use super::{FEWEST_ALIKE, SurveyColumn, SurveyMapping, SurveyRole as Role, layout, read_tidy, segments};
use crate::input::cell::{band, is_missing, number, scale};
use crate::input::file::{Cells, Column, Table};
use crate::input::reading::{BrandAnswer, Reading};
use crate::input::words::{self, key, plain};
use crate::problem::Result;
use std::collections::{BTreeMap, BTreeSet};

/// A list of value labels that is longer than this was made from what people typed.
const MOST_LABELS: usize = 20;

/// The table and the mapping to store. They give the same figures, notes and cautions as the originals, and the
/// mapping still reads the next wave's export.
pub fn stored(table: &Table, mapping: &SurveyMapping, keeps_ids: bool) -> Result<(Table, SurveyMapping)> {
    let tidied = layout::tidied(table, mapping);
    let table = tidied.as_ref().unwrap_or(table);
    let mut reading = Reading::new(table, mapping.clone());
    read_tidy(table, &mut reading)?;
    let mut mapping = reading.mapping;
    let fewest = FEWEST_ALIKE * segments::rows_per_respondent(table, &mapping)?;
    let is_long = mapping.has(Role::RatedBrand);
    let (unused, groups) = (segments::unused(table, &mapping)?, segments::groups(table, &mapping)?);
    let is_unused = |name: &str| table.column(name).is_ok_and(|own| unused.iter().any(|other| other.name == own.name));
    mapping.columns.retain(|mapped| mapped.role != Role::Segment || !is_unused(&mapped.column));
    let brand_texts = forget_write_ins(table, &mut mapping, &reading.brand_answers, fewest);
    let label_texts = forget_free_text(table, &mut mapping, fewest)?;

    let mut columns: BTreeMap<&str, Column> = BTreeMap::new();
    for mapped in &mapping.columns {
        let column = table.column(&mapped.column)?;
        let own = groups.iter().find(|groups| groups.column.name == column.name && !groups.names.is_empty());
        let mut kept = match mapped.role {
            Role::Respondent if keeps_ids => rewritten(column, |text, _| text),
            Role::Respondent => column.with_cells(serials(column, is_long)),
            Role::Segment => {
                rewritten(column, |_, code| own.and_then(|own| Some(own.names[own.of_code[code]?])).unwrap_or(""))
            }
            Role::RatedBrand => {
                rewritten(column, |text, code| brands::rated_name(table, text, column.counts[code] as usize))
            }
            Role::LastBrand | Role::NextBrand if is_long && is_flag(column) => {
                rewritten(column, |text, _| if is_missing(text) { "" } else { text })
            }
            Role::LastBrand | Role::NextBrand => {
                rewritten(column, |text, _| brand_texts.get(text).map_or("", String::as_str))
            }
            _ => rewritten(column, |text, _| label_texts.get(text).map_or(text, String::as_str)),
        };
        if !mapped.role.is_numeric() || kept.codebook.len() > MOST_LABELS {
            kept.codebook.clear();
        }
        kept.codebook.retain(|label, _| !label_texts.contains_key(label));
        columns.entry(&column.name).or_insert(kept);
    }
    let columns = table.columns.iter().filter_map(|column| columns.remove(column.name.as_str())).collect();
    let mut stored = table.extract(&(0..table.rows() as u32).collect::<Vec<_>>(), columns);
    stored.notes.extend(unused.into_iter().map(segments::unused_note));
    Ok((stored, mapping))
}

/// The column with each text replaced by what `text_of` makes of it and its code.
fn rewritten<'a>(column: &'a Column, text_of: impl Fn(&'a str, usize) -> &'a str) -> Column {
    let codes = column.cells.codes.iter().copied();
    column.with_cells(Cells::gathered(codes, |code| text_of(column.cells.text(code), code as usize)))
}

/// Each row's serial number, as the reader gives them: a row's own, or its id's where a respondent has several rows.
fn serials(ids: &Column, is_long: bool) -> Cells {
    let rows = 0..ids.cells.codes.len() as u32;
    let people: Vec<u32> = if is_long { ids.cells.codes.clone() } else { rows.collect() };
    let mut count = 0;
    Cells::gathered(people, |_| {
        count += 1;
        count.to_string()
    })
}

/// Takes the write-ins out of the mapping's brands, and returns the text to store for each answer that has a brand.
fn forget_write_ins(
    table: &Table,
    mapping: &mut SurveyMapping,
    answers: &[BrandAnswer],
    fewest: usize,
) -> BTreeMap<String, String> {
    let mut names: Vec<String> = mapping.columns.iter().filter_map(|mapped| mapped.brand.clone()).collect();
    let rated = names.clone();
    names.extend(answers.iter().filter_map(|answer| answer.brand.clone()));
    names.sort_unstable();
    names.dedup();
    let headers: Vec<String> = table.columns.iter().map(|column| plain(&column.wording)).collect();
    // One respondent can type the same words as both the last and the next brand.
    let columns = mapping.columns.iter().filter(|mapped| matches!(mapped.role, Role::LastBrand | Role::NextBrand));
    let fewest = fewest * columns.count().clamp(1, 2);
    mapping.brands.retain(|text, _| {
        code_of(text).is_some()
            || words::nearest(&names, text).is_some()
            || answers.iter().any(|answer| answer.text == *text && answer.rows >= fewest)
            || headers.iter().any(|header| header.ends_with(&format!(" {}", plain(text))))
    });
    let mut texts = BTreeMap::new();
    for BrandAnswer { text, brand, .. } in answers {
        if mapping.brands.get(text) == Some(brand) {
            texts.insert(text.clone(), text.clone());
        } else if let Some(brand) = brand {
            // The brand's own name will do, unless the mapping counts that as another brand.
            let is_taken = mapping.brands.get(brand).is_some_and(|other| other.as_ref() != Some(brand));
            let stored = if is_taken { format!("{brand} (write-in)") } else { brand.clone() };
            if is_taken || !rated.contains(brand) {
                mapping.brands.insert(stored.clone(), Some(brand.clone()));
            }
            texts.insert(text.clone(), stored);
        }
    }
    texts
}

/// Gives the rare free text in numeric columns a neutral label with the same value, and returns each one's label.
fn forget_free_text(table: &Table, mapping: &mut SurveyMapping, fewest: usize) -> Result<BTreeMap<String, String>> {
    let (mut listed, mut occurring): (BTreeSet<String>, BTreeSet<&str>) = Default::default();
    for mapped in mapping.columns.iter().filter(|mapped| mapped.role.is_numeric()) {
        let column = table.column(&mapped.column)?;
        if column.codebook.len() <= MOST_LABELS {
            listed.extend(column.codebook.keys().map(|label| key(label)));
        }
        // Counted column by column, since one respondent can type the same words all along a grid.
        for (text, rows) in column.answers().filter(|(text, _)| mapped.values.contains_key(*text)) {
            occurring.insert(text);
            if rows >= fewest || column.wording.ends_with(text) {
                listed.insert(key(text));
            }
        }
    }
    let is_free = |text: &str| !(text.is_empty() || listed.contains(&key(text)) || is_stock_answer(text));
    let labels = (1..).map(|number| format!("Write-in {number}")).filter(|label| !occurring.contains(label.as_str()));
    let free = occurring.iter().filter(|text| is_free(text)).map(|text| text.to_string());
    let texts: BTreeMap<String, String> = free.zip(labels).collect();
    for SurveyColumn { values, .. } in &mut mapping.columns {
        let free: Vec<(String, Option<f64>)> = values.extract_if(.., |text, _| is_free(text)).collect();
        values.extend(free.into_iter().filter_map(|(text, value)| Some((texts.get(&text)?.clone(), value))));
    }
    Ok(texts)
}

/// Whether a label is made only of short numbers and the words of scales and bands, and so can name nobody.
fn is_stock_answer(text: &str) -> bool {
    let is_stock = |word: &str| {
        word.len() <= 6 && word.starts_with(|c: char| c.is_ascii_digit()) || scale::is_word(word) || band::is_word(word)
    };
    let digits = text.chars().filter(char::is_ascii_digit).count();
    let is_known = number::parse(text).is_some() || band::is_date(text) || scale::code_number(text).is_some();
    digits <= 8 && (is_known || plain(text).split_whitespace().all(is_stock))
}
