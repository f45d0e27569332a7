//! What a reading did with a file's columns, in words. It is told from the finished mapping, so that it is the same
//! whether the mapping was detected, answered or saved.

use super::{SurveyColumn, SurveyReading, SurveyRole as Role};
use crate::input::cell::{band, number, scale};
use crate::input::file::Table;
use crate::input::words::counted;
use crate::problem::{Result, listed, quoted};

/// Where at least this share of answers was filled in or set aside, a headline could change.
const MANY: f64 = 0.05;

pub fn of_mapping(table: &Table, reading: &mut SurveyReading) -> Result<()> {
    let (mut codes, mut coded_cells, mut has_answer_codes) = (Vec::<&str>::new(), 0, false);
    for mapped in reading.mapping.columns.iter().filter(|mapped| mapped.role.is_numeric()) {
        let column = table.column(&mapped.column)?;
        let mut has_dates = false;
        for (text, rows) in column.answers().take(if mapped.values.is_empty() { 20 } else { usize::MAX }) {
            match mapped.values.get(text) {
                Some(None) if text.len() < 8 && number::parse(text).is_some() => {
                    codes.push(text);
                    coded_cells += rows;
                }
                Some(Some(value)) => has_dates |= *value < 20_000.0 && band::is_date(text),
                None => has_answer_codes |= mapped.role.has_driver() && scale::code_number(text).is_some(),
                Some(None) => {}
            }
        }
        if has_dates {
            let name = quoted(&column.name);
            reading
                .notes
                .push(format!("Read the dates in {name} as the bands, such as 1-2, that they were made from."));
        }
    }
    codes.sort_by_cached_key(|code| (code.len(), *code));
    codes.dedup();
    if !codes.is_empty() {
        let codes = listed(codes.into_iter().map(String::from));
        reading.notes.push(format!("Read {codes} as no answer, in {}.", counted(coded_cells, "cell")));
    }
    if has_answer_codes {
        reading.notes.push("Read the ratings' answer codes by their numbers, so that A3 is 3.".into());
    }
    let frequencies: Vec<&SurveyColumn> = reading.mapping.with_role(Role::Frequency).collect();
    if frequencies.len() > 1 {
        reading.notes.push(format!("Added up {} columns to find how often people buy.", frequencies.len()));
    }
    for mapped in frequencies.into_iter().take(1).chain(reading.mapping.with_role(Role::Spend)) {
        if let (Some(per), Some(periods)) = (mapped.per, mapped.periods) {
            reading.notes.push(format!("Read {} as covering {periods} {}s.", quoted(&mapped.column), per.name()));
        }
    }
    for mapped in reading.mapping.with_role(Role::Weight) {
        reading.notes.push(format!("Weighted the respondents by {}.", quoted(&mapped.column)));
    }
    Ok(())
}

/// Tells of something that was done to a share of the answers: as a caution if it is large, and not at all if it is 0.
pub fn tell(reading: &mut SurveyReading, share: f64, sentence: String) {
    if share >= MANY {
        reading.cautions.push(sentence);
    } else if share > 0.0 {
        reading.notes.push(sentence);
    }
}
