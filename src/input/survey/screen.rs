//! Which answers to leave out of a survey.

use super::{Outliers, Respondent, Survey, SurveyReading, account};
use crate::input::file::Table;
use crate::input::words::{counted, is_any, key, mentions, plain};
use std::collections::BTreeSet;

const STATUS: &str = "status|responsetype";
const OUTCOME: &str = "status|responsestatus|completionstatus|surveystatus|disposition|outcome";
const TURNED_AWAY: &str = "screened*|screenout|screen out|terminate*|disqualified|overquota|over quota|quota full|\
    incomplete|partial|in progress|dropped out|abandoned";
/// A survey tool's own ids, which no two answers share.
const RESPONSE_ID: &str = "responseid|respondentid";
const FINISHED: &str = "finished";
const SUBMITTED: &str = "submitdate|datesubmitted";
const EXTREME: &str = "whose yearly spend is far above everyone else's";

/// The rows that are real, finished answers, as far as the survey tool's own columns tell, and what the rest were.
pub fn finished_rows(table: &Table) -> (Vec<u32>, Vec<String>) {
    let mut cautions = Vec::new();
    let mut kept = vec![true; table.rows()];
    let named = |names: &str| table.columns.iter().find(|column| is_any(&key(&column.name), names));
    let from_qualtrics = named(FINISHED).is_some();
    // Qualtrics codes previews 1 and 17, tests 2, and spam 8, 9 and 12.
    let is_trial = |text: &str| mentions(&plain(text), "preview|test|spam") || is_any(text, "1|2|8|9|12|17");
    type Rule<'a> = (&'a str, &'a dyn Fn(&str) -> bool, &'a str);
    let rules: [Rule; 4] = [
        (STATUS, &|text| from_qualtrics && is_trial(text), "preview or test answer"),
        (OUTCOME, &|text| mentions(&plain(text), TURNED_AWAY), "screened-out or partial answer"),
        (FINISHED, &|text| super::brands::flag(text) == Some(false), "unfinished answer"),
        (SUBMITTED, &str::is_empty, "unfinished answer"),
    ];
    for (names, is_out, what) in rules {
        let Some(column) = named(names).filter(|column| column.filled() > 0) else {
            continue;
        };
        let out = column.lookup(is_out);
        let rows = kept.iter_mut().zip(&column.cells.codes).filter(|(kept, code)| **kept && out[**code as usize]);
        let count = rows.map(|(kept, _)| *kept = false).count();
        if count > 0 {
            cautions.push(format!("Left out {}.", counted(count, what)));
        }
    }
    if named(RESPONSE_ID).is_some_and(|ids| ids.answers().any(|(_, rows)| rows > 1)) {
        let (mut seen, mut count) = (BTreeSet::new(), 0);
        for (row, kept) in kept.iter_mut().enumerate().filter(|(_, kept)| **kept) {
            *kept = seen.insert(table.columns.iter().map(|column| column.cells.codes[row]).collect::<Vec<u32>>());
            count += usize::from(!*kept);
        }
        if count > 0 {
            cautions.push(format!("Left out {}, like those of overlapping exports.", counted(count, "duplicate row")));
        }
    }
    ((0..).zip(kept).filter(|(_, kept)| *kept).map(|(row, _)| row).collect(), cautions)
}

/// Leaves out the respondents that cannot be used, and those that the mapping asks to.
pub fn screen(survey: &mut Survey, has_last_brand: bool, reading: &mut SurveyReading) {
    let (brands, people) = (survey.brands.len(), survey.respondents.len());
    let mut kept = vec![true; people];
    let leaves_straight_liners = reading.mapping.leave_out_straight_liners;
    let leaves_spenders = reading.mapping.leave_out_extreme_spenders;
    let mut rule = |applies: bool, why: &str, is_out: &dyn Fn(usize) -> bool| {
        let out: Vec<usize> = (0..people).filter(|&index| kept[index] && is_out(index)).collect();
        out.iter().for_each(|&index| kept[index] = !applies);
        let who = counted(out.len(), "respondent");
        match (out.len(), applies) {
            (0, _) => {}
            (_, true) => reading.cautions.push(format!("Left out {who} {why}.")),
            (count, false) => account::tell(
                reading,
                count as f64 / people as f64,
                format!("Kept {who} {why}; you can choose to leave them out."),
            ),
        }
    };
    let (person, ratings) = (|index: usize| &survey.respondents[index], brands * survey.drivers.len());
    let has_no_choice = |index: usize| {
        person(index).next_brand.is_none() && survey.intentions[index * brands..][..brands].iter().all(|&p| p == 0.0)
    };
    rule(true, "with no next brand and no intentions", &has_no_choice);
    rule(true, "with no last brand", &|index| has_last_brand && person(index).last_brand.is_none());
    rule(true, "with a weight of 0", &|index| person(index).weight == 0.0);
    let is_straight = |index: usize| {
        let mut given = survey.ratings[index * ratings..][..ratings].iter().filter(|rating| !rating.is_nan());
        given.next().is_some_and(|first| given.clone().all(|rating| rating == first) && given.count() >= 7)
    };
    rule(leaves_straight_liners, "who gave every brand the same rating on everything", &is_straight);
    if leaves_spenders {
        let fence = far_out(survey);
        rule(true, EXTREME, &|index| yearly_spend(person(index)) > fence);
    }

    keep(survey, &kept);
}

/// Tells of the extreme spenders who were kept: as a caution if they hold enough of the spend to move a headline.
pub fn tell_of_spenders(survey: &Survey, reading: &mut SurveyReading) {
    let fence = far_out(survey);
    let spends = || survey.respondents.iter().map(yearly_spend).filter(|&spend| spend > 0.0);
    let extreme = || spends().filter(|&spend| spend > fence);
    let is_told =
        reading.mapping.leave_out_extreme_spenders || reading.mapping.outlying_spenders == Some(Outliers::Keep);
    if extreme().count() > 0 && !is_told {
        let kept =
            format!("Kept {} {EXTREME}; you can choose to leave them out.", counted(extreme().count(), "respondent"));
        account::tell(reading, extreme().sum::<f64>() / spends().sum::<f64>(), kept);
    }
}

pub fn yearly_spend(person: &Respondent) -> f64 {
    person.purchases_per_year * person.spend_per_purchase
}

pub fn keep(survey: &mut Survey, kept: &[bool]) {
    keep_rows(&mut survey.ratings, kept);
    keep_rows(&mut survey.relationship_ratings, kept);
    keep_rows(&mut survey.intentions, kept);
    keep_rows(&mut survey.respondents, kept);
}

/// Tukey's outer fence on a log scale, and at least twenty times the upper quartile.
fn far_out(survey: &Survey) -> f64 {
    let mut amounts: Vec<f64> = survey.respondents.iter().map(yearly_spend).filter(|&spend| spend > 0.0).collect();
    amounts.sort_unstable_by(f64::total_cmp);
    let quartiles = amounts.get(amounts.len() / 4).zip(amounts.get(amounts.len() * 3 / 4));
    quartiles.map_or(f64::INFINITY, |(low, high)| high * (high / low).powi(3).max(20.0))
}

fn keep_rows<T>(values: &mut Vec<T>, kept: &[bool]) {
    if kept.contains(&false) {
        let mut flags = kept.iter().flat_map({
            let width = values.len() / kept.len();
            move |&kept| std::iter::repeat_n(kept, width)
        });
        values.retain(|_| flags.next().unwrap_or(false));
    }
}
