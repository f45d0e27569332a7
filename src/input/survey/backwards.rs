//! People rate the brands that they buy above the others. If codes say otherwise on most drivers, 1 may mean "agree".

use super::items::Item;
use super::liking::{Liking, Trend};
use super::{SurveyMapping, SurveyReading, SurveyRole as Role};
use crate::input::file::{Column, Table};
use crate::input::reading::Excerpt;
use crate::problem::Problem;

/// The drivers that are answered in bare codes, if those seem to run backwards.
pub fn drivers<'a>(items: &'a [Item<'a>], liking: &Liking, is_plain: bool) -> Vec<&'a Item<'a>> {
    let is_coded = |item: &&Item| {
        let codes = item.bare_values();
        item.role.has_driver()
            && ((3..=11).contains(&codes.len()) || codes == [1.0, 2.0])
            && codes.iter().all(|code| code.fract() == 0.0 && *code <= 20.0)
    };
    let coded: Vec<&Item> = items.iter().filter(is_coded).collect();
    let rated = coded.iter().filter(|item| item.role == Role::Rating);
    let trends: Vec<Trend> = rated.filter_map(|item| Trend::of(&liking.pairs(item))).collect();
    let falling = trends.iter().filter(|trend| trend.z < -2.5).count();
    if falling * 2 > trends.len() && (trends.len() >= 3 || !is_plain) { coded } else { Vec::new() }
}

pub fn ask(table: &Table, coded: &[&Item], reading: &mut SurveyReading) {
    let low = coded.iter().map(|item| item.tally[0].0).fold(f64::INFINITY, f64::min);
    let high = coded.iter().map(|item| item.highest()).fold(f64::NEG_INFINITY, f64::max);
    let settle = |mapping: &mut SurveyMapping, is_turned: bool| {
        for member in coded.iter().flat_map(|item| &item.members) {
            for (text, &value) in member.column.cells.texts().zip(&member.values).filter(|(_, value)| value.is_finite())
            {
                member.settle(mapping, text, Some(if is_turned { low + high - value } else { value }));
            }
        }
    };
    let answers = vec![
        reading.answer(format!("{low} is best"), |mapping| settle(mapping, true)),
        reading.answer(format!("{high} is best"), |mapping| settle(mapping, false)),
    ];
    let mapping = &reading.mapping;
    let bought = mapping.with_role(Role::LastBrand).chain(mapping.with_role(Role::NextBrand)).take(1);
    let mut columns: Vec<&Column> = bought.filter_map(|mapped| table.column(&mapped.column).ok()).collect();
    columns.extend(coded[0].members.iter().map(|member| member.column));
    let fault = format!(
        "people rate their own brand lower than the others, so the scale from {low} to {high} may run backwards"
    );
    let hint = "export the answers as labels, or say which end is best (mapping.columns[].values)";
    let problem = Problem::new(fault, hint).in_column(&coded[0].members[0].column.name);
    reading.ask(problem, Excerpt::of(table, &columns, 0..table.rows()), answers);
}
