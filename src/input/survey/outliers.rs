//! One respondent, or a few, whose weight or spend outweighs the rest.

use super::{Outliers, Respondent, Survey, SurveyMapping, SurveyReading, SurveyRole as Role, screen};
use crate::input::file::{Column, Table};
use crate::input::reading::Excerpt;
use crate::input::words::counted;
use crate::problem::Result;

struct Measure {
    role: Role,
    /// What a sentence calls it, and the total that it adds to.
    name: &'static str,
    total: &'static str,
    /// The least that an outlier is of the next value. Bands of frequency leap: monthly, weekly.
    least_ratio: f64,
}

const MEASURES: [Measure; 3] = [
    Measure { role: Role::Weight, name: "weight", total: "weight", least_ratio: 4.0 },
    Measure { role: Role::Frequency, name: "frequency", total: "yearly spend", least_ratio: 8.0 },
    Measure { role: Role::Spend, name: "spend", total: "yearly spend", least_ratio: 4.0 },
];

/// Outliers that hold less of the total than this change no headline by much.
const LEAST_SHARE: f64 = 0.05;
const MOST_OUTLIERS: usize = 10;
/// The values below a gap that show how fast the tail thins.
const TAIL: usize = 20;

impl Measure {
    fn of(&self, person: &Respondent) -> f64 {
        match self.role {
            Role::Weight => person.weight,
            Role::Frequency => person.purchases_per_year,
            _ => person.spend_per_purchase,
        }
    }

    /// A respondent's part of the total. One with a gap has none yet.
    fn stake(&self, person: &Respondent) -> f64 {
        if self.role == Role::Weight { person.weight } else { screen::yearly_spend(person).max(0.0) }
    }

    fn make_typical(&self, person: &mut Respondent, median: f64) {
        match self.role {
            Role::Weight => person.weight = median,
            // Gaps are filled with the average.
            Role::Frequency => person.purchases_per_year = f64::NAN,
            _ => person.spend_per_purchase = f64::NAN,
        }
    }

    fn setting<'a>(&self, mapping: &'a mut SurveyMapping) -> &'a mut Option<Outliers> {
        if self.role == Role::Weight { &mut mapping.outlying_weights } else { &mut mapping.outlying_spenders }
    }
}

/// Does with outliers what the mapping says, or asks. `first_rows` has each serial's first row in the table.
pub fn settle(table: &Table, first_rows: &[usize], survey: &mut Survey, reading: &mut SurveyReading) -> Result<()> {
    for measure in &MEASURES {
        let people = &survey.respondents;
        let mut values: Vec<f64> = people.iter().map(|person| measure.of(person)).filter(|own| *own > 0.0).collect();
        values.sort_unstable_by(|a, b| b.total_cmp(a));
        let Some(count) = outliers(&values, measure.least_ratio) else { continue };
        let is_out: Vec<bool> = people.iter().map(|person| measure.of(person) > values[count]).collect();
        let side = |is_outlier: bool| {
            people.iter().zip(&is_out).filter(move |(_, own)| **own == is_outlier).map(|(person, _)| person)
        };
        let stake = |is_outlier: bool| side(is_outlier).map(|person| measure.stake(person)).sum::<f64>();
        let share = stake(true) / (stake(true) + stake(false));
        if share.is_nan() || share < LEAST_SHARE {
            continue;
        }
        let (who, name) = (counted(count, "respondent"), measure.name);
        let verb = if count == 1 { "holds" } else { "hold" };
        let holds = format!("{who} {verb} {:.0}% of all {}", 100.0 * share, measure.total);
        match *measure.setting(&mut reading.mapping) {
            Some(Outliers::Keep) => reading.cautions.push(format!("{holds}, so the figures hang on their answers.")),
            Some(Outliers::LeaveOut) => {
                screen::keep(survey, &is_out.iter().map(|is_out| !is_out).collect::<Vec<_>>());
                reading.cautions.push(format!("Left out {who} whose {name} outweighed the rest."));
            }
            Some(Outliers::Typical) => {
                for (person, _) in survey.respondents.iter_mut().zip(&is_out).filter(|(_, is_out)| **is_out) {
                    measure.make_typical(person, values[values.len() / 2]);
                }
                reading.cautions.push(format!("Gave a typical {name} to {who} whose own outweighed the rest."));
            }
            None => {
                let shown = side(true).take(3).chain(side(false).take(3));
                let rows: Vec<usize> = shown.map(|person| first_rows[person.serial as usize - 1]).collect();
                ask(table, measure, &rows, &holds, reading)?;
                reading.settled()?;
            }
        }
    }
    Ok(())
}

/// How many of `values`, which fall, stand above a gap that the tail below them does not explain.
///
/// In a power-law tail the gap between the logs of the top two is exponential, with the mean that Hill's estimator
/// gives. Six times that mean comes by chance to under one sample in a hundred, and to fewer with a lighter tail.
fn outliers(values: &[f64], least_ratio: f64) -> Option<usize> {
    let total: f64 = values.iter().sum();
    let most = (values.len() / 50).clamp(1, MOST_OUTLIERS);
    (1..=most).rev().find(|&count| {
        let Some(&floor) = values.get(count + TAIL) else { return false };
        let usual_gap = values[count..count + TAIL].iter().map(|value| (value / floor).ln()).sum::<f64>() / TAIL as f64;
        let ratio = values[count - 1] / values[count];
        let is_apart = ratio.ln() > 6.0 * usual_gap && values[count - 1] >= 10.0 * values[values.len() / 2];
        ratio >= least_ratio && (is_apart || 2.0 * values[count - 1] > total)
    })
}

fn ask(table: &Table, measure: &Measure, rows: &[usize], holds: &str, reading: &mut SurveyReading) -> Result<()> {
    let mapped = reading.mapping.with_role(measure.role);
    let columns: Vec<&Column> = mapped.map(|mapped| table.column(&mapped.column)).collect::<Result<_>>()?;
    let Some(column) = columns.first() else { return Ok(()) };
    let choose = |wording: &str, choice| reading.answer(wording, |mapping| *measure.setting(mapping) = Some(choice));
    let answers = vec![
        choose(&format!("Give them a typical {}", measure.name), Outliers::Typical),
        choose("Leave them out", Outliers::LeaveOut),
        choose("It is right; keep it", Outliers::Keep),
    ];
    let setting = if measure.role == Role::Weight { "outlyingWeights" } else { "outlyingSpenders" };
    let hint = format!("correct it if it is a slip or a code, or say what to do with it (mapping.{setting})");
    let problem = table.fault(column, rows[0], &format!("outweighs the rest: with it, {holds}"), &hint);
    reading.ask(problem, Excerpt::of(table, &columns, rows.iter().copied()), answers);
    Ok(())
}
