//! Which columns say how often people buy, and what they spend.

use super::grids::{self, Grid};
use super::{SurveyColumn, SurveyRole as Role};
use crate::input::cell::band::{self, Period};
use crate::input::cell::{number, scale};
use crate::input::file::Column;
use crate::input::reading::{is_numeric, rough_numbers, share_of_answers};
use crate::input::words::{mentions, plain};

const FREQUENCY: &str = "how often|frequency|frequently|how many times|times per|times a|purchases|trips|visits|freq";
const SPEND: &str = "spend*|spent|cost*|bill|pay|paid|amount|ticket|fare|basket";
const NEITHER: &str = "income|earn*|salary|age|hours|minutes|mintues|time spent|who|id|pay attention|paid attention|\
                       agree|satisf*|importan*|willing";

/// The spare columns that could hold the frequency or the spend, surest first: 3 for wording and bands, 2 for wording
/// and numbers, 1 for bands or wording alone.
pub fn candidates(spare: &[&Column], role: Role) -> Vec<(u8, SurveyColumn)> {
    let mut candidates: Vec<(u8, SurveyColumn)> = Vec::new();
    for &column in spare {
        let words = plain(&column.wording);
        if mentions(&words, NEITHER) || column.filled() == 0 {
            continue;
        }
        let is_band = |text: &str| match role {
            Role::Frequency => is_frequency_band(text),
            _ => text.contains(number::is_currency_sign) && band::amounts(&[text])[0].is_some(),
        };
        let asks = mentions(&words, if role == Role::Frequency { FREQUENCY } else { SPEND })
            && (role == Role::Spend || !mentions(&words, SPEND));
        let is_short = column.answers().nth(40).is_none();
        let sureness = match (asks, is_short && share_of_answers(column, is_band) > 0.6) {
            (true, true) => 3,
            (false, true) => 1,
            (false, false) => continue,
            (true, false) if is_statement(column, &words) => continue,
            (true, false) if share_of_answers(column, |text| number::parse(text).is_some()) > 0.5 => 2,
            (true, false) if !is_short || column.answers().nth(1).is_none() => continue,
            (true, false) if share_of_answers(column, |text| text.contains(char::is_numeric)) > 0.5 => 2,
            (true, false) => 1,
        };
        let mut mapped = covering(&column.name, role, &column.wording);
        if role == Role::Spend && mentions(&words, "per purchase|per trip|per visit|each|per order") {
            mapped = SurveyColumn::new(&column.name, role);
        } else if role == Role::Spend && mapped.per.is_none() {
            mapped.per = column.answers().take(5).find_map(|(text, _)| Period::named_in(text));
        }
        candidates.push((sureness, mapped));
    }
    candidates.sort_by_cached_key(|(sureness, _)| std::cmp::Reverse(*sureness));
    candidates
}

fn is_frequency_band(text: &str) -> bool {
    mentions(&plain(text), "once|twice|times|every|daily|weekly|monthly")
        && band::frequencies(&[text], Period::Year)[0].is_some()
}

/// Whether people were asked how far they agree with it: "I pay more for good food".
fn is_statement(column: &Column, words: &str) -> bool {
    let is_on_a_scale = is_numeric(column) && rough_numbers(column).all(|(value, _)| value <= 11.0 || value >= 97.0);
    let is_worded = |text: &str| scale::lean(&plain(text)).is_some() || scale::yes_or_no(text).is_some();
    mentions(words, "i|im|my|me") && is_on_a_scale || share_of_answers(column, is_worded) > 0.5
}

/// A column in a role, covering the time that `question` names.
fn covering(column: &str, role: Role, question: &str) -> SurveyColumn {
    let (per, periods) = Period::span_in(question);
    SurveyColumn { per, periods, ..SurveyColumn::new(column, role) }
}

/// Whether a grid counts each brand's visits or purchases. Unlike a rating of "frequency of flights", it is often 0.
pub fn counts_purchases(grid: &Grid) -> bool {
    let words = plain(&grid.stem);
    if !mentions(&words, FREQUENCY) && !mentions(&words, "times|visited|bought|spend|spent|orders") {
        return false;
    }
    let columns = || grid.columns.iter().map(|(column, _)| *column);
    let cells: usize = columns().map(|column| column.cells.codes.len()).sum();
    let positive = || columns().flat_map(rough_numbers).filter(|(value, _)| *value > 0.0);
    let has_zeros = columns().flat_map(rough_numbers).any(|(value, _)| value == 0.0);
    let is_counted = positive().map(|(_, rows)| rows).sum::<usize>() * 100 < cells * 85
        && positive().any(|(value, _)| value > 1.0)
        && (has_zeros || mentions(&words, "how many|number of") || Period::named_in(&words).is_some());
    let is_banded = |column: &Column| column.answers().take(15).filter(|(text, _)| is_frequency_band(text)).count() > 1;
    is_counted || columns().any(is_banded)
}

/// The columns whose sum is the frequency: the one grid of counts that is not one occasion among several.
pub fn summed_frequency(counts: &[Grid]) -> Vec<SurveyColumn> {
    let question = |grid: &Grid| grids::split(&grid.stem).map(|(question, _)| question.to_string());
    let is_whole = |grid: &&Grid| {
        let sisters = counts.iter().filter(|other| question(other).is_some() && question(other) == question(grid));
        sisters.count() < 2 && !mentions(&plain(&grid.stem), SPEND)
    };
    let [grid] = counts.iter().filter(is_whole).collect::<Vec<_>>()[..] else { return Vec::new() };
    let part = |(column, _): &(&Column, String)| SurveyColumn {
        summed: true,
        ..covering(&column.name, Role::Frequency, &grid.stem)
    };
    grid.columns.iter().map(part).collect()
}
