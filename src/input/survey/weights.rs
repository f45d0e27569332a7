//! Which column holds the sampling weights, and not what people weigh.

use super::{SurveyColumn, SurveyReading, SurveyRole as Role};
use crate::input::file::{Column, Table};
use crate::input::reading::{Excerpt, is_numeric, rough_numbers};
use crate::input::words::{is_any, key, mentions, plain};
use crate::problem::{Problem, Result, quoted, quoted_list};

const WEIGHT: &str = "weight|weights|weighting|wt|wts|wgt|wght|gewicht|gewichtung|poids|ponder*";
const OF_A_SAMPLE: &str =
    "final|sampl*|survey|design|rim|rake*|raking|post|poststrat*|population|expansion|case|weighting|factor";
const OF_A_BODY: &str = "body|kg|kgs|kilo*|lb|lbs|pounds|stone|grams|your|you|my|i|birth|loss|lose|gain|ideal";

/// The spare columns whose header and values both speak of weights. A final weight puts the others out of use.
pub fn candidates<'a>(spare: &[&'a Column]) -> Vec<&'a Column> {
    let header = |column: &Column| plain(&format!("{} {}", column.name, column.wording));
    let is_weight = |column: &&Column| {
        let (words, name) = (header(column), key(&column.name));
        let bare = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_joined = |part: &str| {
            bare.strip_suffix(part).or(bare.strip_prefix(part)).is_some_and(|rest| is_any(rest, "|final|fin|samp|p|w"))
        };
        // So short a name needs values that centre on 1.
        let is_short = is_any(bare, "w|rim|rake|pw") && (0.7..1.4).contains(&mean(column));
        if !(mentions(&words, WEIGHT) || WEIGHT.split('|').any(is_joined) || is_short)
            || mentions(&words, OF_A_BODY)
            || !is_numeric(column)
            || rough_numbers(column).any(|(value, _)| value < 0.0)
        {
            return false;
        }
        let is_scaled =
            (0.2..5.0).contains(&mean(column)) && rough_numbers(column).any(|(value, _)| value.fract() != 0.0);
        is_scaled || mentions(&words, OF_A_SAMPLE) && column.wording.split(' ').count() <= 5
    };
    let mut candidates: Vec<&Column> = spare.iter().copied().filter(is_weight).collect();
    let is_final = |column: &&Column| header(column).contains("final");
    if candidates.iter().any(is_final) {
        candidates.retain(is_final);
    }
    candidates
}

/// The entry for a column that is declared or named as a sampling weight, whatever its values look like.
pub fn sampling(column: &Column) -> SurveyColumn {
    SurveyColumn { confirmed: could_be_bodies(column), ..SurveyColumn::new(&column.name, Role::Weight) }
}

fn mean(column: &Column) -> f64 {
    rough_numbers(column).map(|(value, rows)| value * rows as f64).sum::<f64>() / column.filled().max(1) as f64
}

/// Whether its values could be adults' weights in kilograms or pounds.
fn could_be_bodies(column: &Column) -> bool {
    let in_range = rough_numbers(column).filter(|(value, _)| (35.0..400.0).contains(value));
    (50.0..230.0).contains(&mean(column))
        && column.answers().nth(8).is_some()
        && in_range.map(|(_, rows)| rows).sum::<usize>() * 100 >= column.filled() * 97
}

pub fn ask(table: &Table, reading: &mut SurveyReading) -> Result<()> {
    let mapped: Vec<SurveyColumn> = reading.mapping.with_role(Role::Weight).cloned().collect();
    let columns = mapped.iter().map(|mapped| table.column(&mapped.column)).collect::<Result<Vec<_>>>()?;
    let only = |wording: String, kept: Option<&SurveyColumn>| {
        reading.answer(wording, |mapping| {
            mapping.columns.retain(|other| other.role != Role::Weight);
            mapping.columns.extend(kept.map(|kept| SurveyColumn { confirmed: true, ..kept.clone() }));
        })
    };
    let (fault, hint, mut answers) = match &mapped[..] {
        [] => return Ok(()),
        [one] if one.confirmed || !could_be_bodies(columns[0]) => return Ok(()),
        [one] => (
            "this weight could be what people weigh, and not how much each respondent counts".to_string(),
            "leave the column out, or confirm it (mapping.columns[].confirmed)",
            vec![only("It is a sampling weight".into(), Some(one))],
        ),
        several => (
            format!("{} could each be the weight", quoted_list(several.iter().map(|mapped| &mapped.column))),
            "give one of them the role of weight (mapping.columns)",
            several.iter().take(6).map(|one| only(format!("Use {}", quoted(&one.column)), Some(one))).collect(),
        ),
    };
    answers.push(only("Do not weight the respondents".into(), None));
    let problem = Problem::new(fault, hint).in_column(&columns[0].name);
    reading.ask(problem, Excerpt::of(table, &columns, 0..table.rows()), answers);
    Ok(())
}
