//! One respondent, or a few, whose weight or spend outweighs the rest.

use super::{Outliers, Respondent, Survey, SurveyMapping, SurveyReading, SurveyRole as Role, screen};
use crate::input::file::{Column, Table};
use crate::input::reading::Excerpt;
use crate::input::words::counted;
use crate::problem::Result;

struct Measure {
    /// What a sentence calls it.
    name: &'static str,
    roles: &'static [Role],
    setting: &'static str,
    choice: fn(&mut SurveyMapping) -> &mut Option<Outliers>,
    of: fn(&Respondent) -> f64,
}

const MEASURES: [Measure; 2] = [
    Measure {
        name: "weight",
        roles: &[Role::Weight],
        setting: "outlyingWeights",
        choice: |mapping| &mut mapping.outlying_weights,
        of: |person| person.weight,
    },
    Measure {
        name: "yearly spend",
        roles: &[Role::Spend, Role::Frequency],
        setting: "outlyingSpenders",
        choice: |mapping| &mut mapping.outlying_spenders,
        of: |person| person.purchases_per_year * person.spend_per_purchase,
    },
];

/// Outliers that hold less of the total than this change no headline by much.
const LEAST_SHARE: f64 = 0.05;
const MOST_OUTLIERS: usize = 10;
/// The values below a gap that show how fast the tail thins.
const TAIL: usize = 20;

/// Does with outliers what the mapping says, or asks. `first_rows` has each serial's first row in the table.
pub fn settle(table: &Table, first_rows: &[usize], survey: &mut Survey, reading: &mut SurveyReading) -> Result<()> {
    for measure in &MEASURES {
        let mut values: Vec<f64> = survey.respondents.iter().map(measure.of).filter(|value| *value > 0.0).collect();
        values.sort_unstable_by(|a, b| b.total_cmp(a));
        let Some(count) = outliers(&values) else { continue };
        let share = 100.0 * values[..count].iter().sum::<f64>() / values.iter().sum::<f64>();
        let is_out: Vec<bool> = survey.respondents.iter().map(|person| (measure.of)(person) > values[count]).collect();
        let (who, name) = (counted(count, "respondent"), measure.name);
        let holds = format!("{who} {} {share:.0}% of all {name}", if count == 1 { "holds" } else { "hold" });
        match *(measure.choice)(&mut reading.mapping) {
            Some(Outliers::Keep) => reading.cautions.push(format!("{holds}, so the figures hang on their answers.")),
            Some(Outliers::LeaveOut) => {
                screen::keep(survey, &is_out.iter().map(|is_out| !is_out).collect::<Vec<_>>());
                reading.cautions.push(format!("Left out {who} whose {name} outweighed the rest."));
            }
            Some(Outliers::Typical) => {
                for (person, _) in survey.respondents.iter_mut().zip(&is_out).filter(|(_, is_out)| **is_out) {
                    if measure.roles == [Role::Weight] {
                        person.weight = values[values.len() / 2];
                    } else {
                        // Gaps are filled with the average.
                        person.purchases_per_year = f64::NAN;
                        person.spend_per_purchase = f64::NAN;
                    }
                }
                reading.cautions.push(format!("Gave a typical {name} to {who} whose own outweighed the rest."));
            }
            None => {
                let rows = |side: bool| {
                    let people = survey.respondents.iter().zip(&is_out).filter(move |(_, is_out)| **is_out == side);
                    people.map(|(person, _)| first_rows[person.serial as usize - 1])
                };
                let rows: Vec<usize> = rows(true).take(3).chain(rows(false).take(3)).collect();
                ask(table, measure, &rows, &holds, reading)?;
                return reading.settled();
            }
        }
    }
    Ok(())
}

/// How many of `values`, which fall, stand above a gap that the tail below them does not explain.
///
/// In a power-law tail the gap between the logs of the top two is exponential, with the mean that Hill's estimator
/// gives. Six times that mean comes by chance to under one sample in a hundred, and to fewer with a lighter tail.
fn outliers(values: &[f64]) -> Option<usize> {
    let total: f64 = values.iter().sum();
    let most = (values.len() / 50).clamp(1, MOST_OUTLIERS);
    (1..=most).rev().find(|&count| {
        let Some(&floor) = values.get(count + TAIL) else { return false };
        let usual_gap = values[count..count + TAIL].iter().map(|value| (value / floor).ln()).sum::<f64>() / TAIL as f64;
        let ratio = values[count - 1] / values[count];
        ratio >= 4.0
            && ratio.ln() > 6.0 * usual_gap
            && values[count - 1] >= 10.0 * values[values.len() / 2]
            && values[..count].iter().sum::<f64>() >= LEAST_SHARE * total
            || count == 1 && ratio >= 4.0 && 2.0 * values[0] > total
    })
}

fn ask(table: &Table, measure: &Measure, rows: &[usize], holds: &str, reading: &mut SurveyReading) -> Result<()> {
    let mapped = measure.roles.iter().flat_map(|&role| reading.mapping.with_role(role));
    let columns: Vec<&Column> = mapped.map(|mapped| table.column(&mapped.column)).collect::<Result<_>>()?;
    let Some(column) = columns.first() else { return Ok(()) };
    let choose = |wording: &str, choice| reading.answer(wording, |mapping| *(measure.choice)(mapping) = Some(choice));
    let answers = vec![
        choose(&format!("Give them a typical {}", measure.name), Outliers::Typical),
        choose("Leave them out", Outliers::LeaveOut),
        choose("It is right; keep it", Outliers::Keep),
    ];
    let hint = format!("correct it if it is a slip or a code, or say what to do with it (mapping.{})", measure.setting);
    let problem = table.fault(column, rows[0], &format!("outweighs the rest: with it, {holds}"), &hint);
    reading.ask(problem, Excerpt::of(table, &columns, rows.iter().copied()), answers);
    Ok(())
}
