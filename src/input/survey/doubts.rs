//! The questions to ask of a survey: what is missing, and where a guess could be wrong unseen.

use super::brands::{Brands, code_of};
use super::items::{self, Item};
use super::liking::Liking;
use super::scales::{self, Stretch};
use super::{FEWEST_ALIKE, SurveyColumn, SurveyMapping, SurveyReading, SurveyRole as Role};
use super::{amounts, backwards, codes, currency, detect, unrated, weights};
use crate::input::cell::{band, scale};
use crate::input::file::{Column, Table};
use crate::input::reading::{Excerpt, share_of_answers};
use crate::problem::{Problem, Result, quoted, quoted_list};
use std::collections::BTreeSet;

const MOST_OFFERED: usize = 6;

/// Settles what the values settle and asks about the rest. Returns the ratings that are to be put on another scale.
pub fn ask(table: &Table, brands: &Brands, reading: &mut SurveyReading) -> Result<Vec<Stretch>> {
    if !reading.mapping.has(Role::Rating) || brands.names.len() < 2 {
        unrated::ask(table, reading)?;
        return Ok(Vec::new());
    }
    let items = without_sure_codes(table, reading)?;
    choices(table, brands, reading);
    weights::ask(table, reading)?;
    let assumed = [reading.mapping.purchases_per_year, reading.mapping.spend_per_purchase];
    for (role, assumed) in [Role::Frequency, Role::Spend].into_iter().zip(assumed) {
        if !reading.mapping.has(role) && assumed.is_none() {
            missing_amount(table, role, reading);
        }
    }
    currency::ask(table, reading)?;
    unknown_labels(table, &items, reading);
    for item in items.iter().filter(|item| matches!(item.role, Role::Frequency | Role::Spend)) {
        band_codes(table, item, reading);
    }

    // Each of these doubts would mislead the test for the next, so they are asked in turn.
    let liking = Liking::new(table, brands, &reading.mapping, &items)?;
    let mixtures = scales::mixtures(table, &items, &reading.mapping);
    let unmixed: Vec<&Item> = items.iter().filter(|item| !mixtures.iter().any(|own| own.explains(item))).collect();
    let mut suspects = codes::by_value(table, &unmixed);
    if suspects.is_empty() {
        suspects = codes::by_behaviour(&unmixed, &liking);
    }
    if !suspects.is_empty() {
        suspects.iter().take(MOST_OFFERED).for_each(|suspect| suspect.ask(table, reading));
        return Ok(Vec::new());
    }
    let asked = reading.questions.len();
    let stretches = scales::settle_or_ask(table, mixtures, reading);
    let turned = backwards::drivers(&items, &liking, reading.is_plain);
    if !turned.is_empty() && !stretches.is_empty() {
        // One set of values cannot turn two scales round.
        reading.cautions.push("People rate their own brand lower than others, so the scales may run backwards.".into());
    } else if !turned.is_empty() && reading.questions.len() == asked {
        backwards::ask(table, &turned, reading);
    }
    Ok(stretches)
}

/// The survey's items, once the mapping reads as no answer each code that the values give away.
fn without_sure_codes<'a>(table: &'a Table, reading: &mut SurveyReading) -> Result<Vec<Item<'a>>> {
    let items = items::all(table, &reading.mapping)?;
    let sure: Vec<_> = codes::by_value(table, &items.iter().collect::<Vec<_>>())
        .into_iter()
        .filter(|suspect| suspect.is_sure)
        .collect();
    if sure.is_empty() {
        drop(sure);
        return Ok(items);
    }
    sure.iter().for_each(|suspect| suspect.settle(&mut reading.mapping, None));
    items::all(table, &reading.mapping)
}

fn choices(table: &Table, brands: &Brands, reading: &mut SurveyReading) {
    let mapping = reading.mapping.clone();
    if mapping.has(Role::Intention) || mapping.has(Role::NextBrand) {
        return;
    }
    let mut spare = detect::naming_brands(table, &mapping.columns, &brands.names);
    if spare.is_empty() && !mapping.has(Role::LastBrand) {
        // Where the headers say nothing, a column with a code for each brand is the best hope.
        let has_a_code_each = |column: &&Column| {
            column.answers().take(100).count().abs_diff(brands.names.len()) <= 1
                && share_of_answers(column, |text| code_of(text).is_some()) > 0.9
        };
        spare = detect::unused(table, &mapping.columns).into_iter().filter(has_a_code_each).collect();
    }
    spare.truncate(MOST_OFFERED);
    let mut answers = Vec::new();
    for column in &spare {
        let next = SurveyColumn::new(&column.name, Role::NextBrand);
        answers.push(reading.answer(format!("Use {}", quoted(&column.wording)), |mapping| mapping.assign(next)));
    }
    let names = quoted_list(spare.iter().map(|column| &column.name));
    let could_be = if spare.is_empty() { String::new() } else { format!(" (it could be {names})") };
    if let Some(last) = mapping.with_role(Role::LastBrand).find_map(|mapped| table.column(&mapped.column).ok()) {
        answers.push(reading.answer(format!("Explain the brand in {} instead", quoted(&last.wording)), explain_last));
        spare.push(last);
    }
    let fault = format!("no column clearly says which brand people will buy next{could_be}");
    let hint = "add \"next_brand\" or an \"intent [Brand]\" column for each brand, or give a column the role of next \
                brand (mapping.columns)";
    reading.ask(Problem::new(fault, hint), excerpt(table, &spare), answers);
}

/// Makes the last brand the choice to explain, which leaves no last brand for a relationship driver to rate.
fn explain_last(mapping: &mut SurveyMapping) {
    mapping.columns.retain(|mapped| mapped.role != Role::Relationship);
    for mapped in mapping.columns.iter_mut().filter(|mapped| mapped.role == Role::LastBrand) {
        mapped.role = Role::NextBrand;
    }
}

fn excerpt(table: &Table, columns: &[&Column]) -> Excerpt {
    if columns.is_empty() { Excerpt::default() } else { Excerpt::of(table, columns, 0..table.rows()) }
}

/// What a sentence calls a frequency or a spend, its plain column, and the setting that stands in for it.
fn wording(role: Role) -> [&'static str; 3] {
    match role {
        Role::Frequency => ["how often people buy", "purchases_per_year", "purchasesPerYear"],
        _ => ["what people spend on a purchase", "spend_per_purchase", "spendPerPurchase"],
    }
}

fn missing_amount(table: &Table, role: Role, reading: &mut SurveyReading) {
    let [what, column, setting] = wording(role);
    let mut candidates = amounts::candidates(&detect::unused(table, &reading.mapping.columns), role);
    // A button cannot give codes their values, so it would only lead to another question.
    let is_coded = |column: &Column| share_of_answers(column, |text| scale::code_number(text).is_some()) > 0.5;
    candidates.retain(|(_, mapped)| !table.column(&mapped.column).is_ok_and(is_coded));
    candidates.truncate(MOST_OFFERED);
    let columns: Vec<&Column> = candidates.iter().filter_map(|(_, mapped)| table.column(&mapped.column).ok()).collect();
    let names = quoted_list(columns.iter().map(|column| &column.name));
    let could_be = if columns.is_empty() { String::new() } else { format!(" (it could be {names})") };
    let answers = candidates
        .into_iter()
        .map(|(_, mapped)| reading.answer(format!("Use {}", quoted(&mapped.column)), |m| m.assign(mapped)))
        .collect();
    let hint = format!(
        "choose its column, add one called \"{column}\", or assume one figure for everyone (mapping.{setting})"
    );
    reading.ask(
        Problem::new(format!("no column clearly says {what}{could_be}"), hint),
        excerpt(table, &columns),
        answers,
    );
}

/// Asks once about each label that several people gave and that has no value. A lone one is reported as a bad cell.
fn unknown_labels(table: &Table, items: &[Item], reading: &mut SurveyReading) {
    let mut asked: Vec<&str> = Vec::new();
    for item in items {
        let mut unknown: Vec<(&Column, &str)> = Vec::new();
        for member in &item.members {
            let answers = member.column.cells.texts().zip(&member.column.counts).zip(&member.values).skip(1);
            for ((text, &rows), value) in answers {
                if rows == 0 || !value.is_nan() || member.mapped.values.contains_key(text) {
                    continue;
                }
                if rows as usize >= FEWEST_ALIKE || member.values.len() < 30 && twin_of(item, text).is_some() {
                    unknown.push((member.column, text));
                }
            }
        }
        let Some(&(column, text)) = unknown.first() else { continue };
        if reading.questions.len() > MOST_OFFERED
            || item.role.has_driver() && unknown.iter().any(|(_, text)| asked.contains(text))
        {
            continue;
        }
        if item.role.has_driver() {
            asked.push(text);
        }
        let mut answers = Vec::new();
        // The answer holds for the same label in every driver.
        let give = |wording: String, value: Option<f64>| {
            reading.answer(wording, |mapping| {
                let alike = items
                    .iter()
                    .filter(|other| other.role == item.role || other.role.has_driver() && item.role.has_driver());
                for member in alike.flat_map(|other| &other.members) {
                    if member.column.answers().any(|(own, _)| own == text) && !member.mapped.values.contains_key(text) {
                        member.settle(mapping, text, value);
                    }
                }
            })
        };
        let fault = if let Some((twin, point)) = twin_of(item, text) {
            answers.push(give(format!("It means the same as {}", quoted(twin)), Some(point)));
            format!("would share a point of the scale with {}", quoted(twin))
        } else if scale::code_number(text).is_some() {
            "is an answer's code, and does not say what amount it stands for".into()
        } else if band::is_date(text) {
            "is a date, which a spreadsheet may have made of a band such as 1-2".into()
        } else {
            "is not a number, or a label with a known place on the scale".into()
        };
        if let Some(&code) = column.codebook.get(text).filter(|_| item.role.has_driver() && item.tally.len() > 1) {
            let point = if code > item.highest() { item.highest() + 1.0 } else { item.tally[0].0 - 1.0 };
            answers.push(give(format!("It is point {point} of the scale"), Some(point)));
        }
        // Among many unknown labels, one is more likely a point of the scale than a way to give no answer.
        let is_lone = unknown.iter().map(|(_, text)| text).collect::<BTreeSet<_>>().len() <= 2;
        if item.tally.len() > 1 && (is_lone || !item.role.has_driver() && scale::code_number(text).is_none()) {
            answers.push(give("It means no answer".into(), None));
        } else if matches!(item.role, Role::Frequency | Role::Spend) {
            let wording = "Leave this column out, and assume one figure";
            answers.push(reading.answer(wording, |mapping| mapping.columns.retain(|mapped| mapped.role != item.role)));
        }
        let hint = "export the answers as labels or numbers, or type each one's value under Values and columns (mapping.columns[].values)";
        let rows = if item.tally.len() > 1 { column.rows_with(text).take(6).collect() } else { vec![0, 1, 2] };
        reading.ask(table.fault_of(column, text, &fault, hint), Excerpt::of(table, &[column], rows), answers);
    }
}

/// The label whose point `text` would take by its wording, and that point.
fn twin_of<'a>(item: &'a Item, text: &'a str) -> Option<(&'a str, f64)> {
    let given = item.members[0].mapped.values.iter().filter_map(|(label, value)| Some((label.as_str(), (*value)?)));
    let given: Vec<(&str, f64)> = given.filter(|_| item.role.has_driver()).collect();
    let labels: Vec<&str> = given.iter().map(|(label, _)| *label).chain([text]).collect();
    let points = scale::points(&labels);
    let own = points[given.len()]?;
    given.into_iter().zip(points).find(|(_, point)| *point == Some(own)).map(|(twin, _)| twin)
}

/// Whole numbers from 1 with no gap may be the codes of bands.
fn band_codes(table: &Table, item: &Item, reading: &mut SurveyReading) {
    let (member, numbers) = (&item.members[0], item.bare_values());
    let codes: Vec<f64> = numbers.iter().copied().filter(|&value| value < 97.0).collect();
    let (fewest, most) = if reading.is_plain { (4, 9) } else { (3, 12) };
    let is_run = codes.iter().all(|code| code.fract() == 0.0)
        && codes.last().is_some_and(|&top| top <= codes.len() as f64 + 1.0);
    if !is_run || !(fewest..=most).contains(&codes.len()) || numbers.len() > codes.len() + 1 || codes[0] < 1.0 {
        return;
    }
    let unit = match (item.role, member.mapped.periods) {
        (Role::Frequency, None) => format!("purchases a {}", member.mapped.per.map_or("year", |per| per.name())),
        (Role::Frequency, Some(_)) => "numbers of purchases".into(),
        _ => "amounts of money".into(),
    };
    let top = codes[codes.len() - 1];
    let fault = format!("this column holds only {} to {top}, which may be the codes of bands and not {unit}", codes[0]);
    let hint = "export the answers as labels, or give each code its value (mapping.columns[].values)";
    let answer = reading.answer(format!("They really are {unit}"), |mapping| {
        for member in &item.members {
            for (text, value) in member.bare().filter(|(_, value)| *value <= top) {
                member.settle(mapping, text, Some(value));
            }
        }
    });
    reading.ask(
        Problem::new(fault, hint).in_column(&member.column.name),
        excerpt(table, &[member.column]),
        vec![answer],
    );
}
