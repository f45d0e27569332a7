//! The questions to ask of a survey: what is missing, and where a guess could be wrong unseen.

use super::brands::Brands;
use super::{SurveyColumn, SurveyMapping, SurveyReading, SurveyRole as Role, detect};
use crate::input::file::{Column, Table};
use crate::input::reading::rough_numbers;
use crate::input::words::key;
use crate::problem::{Problem, Result, quoted, quoted_list};
use std::collections::BTreeMap;

pub fn ask(table: &Table, brands: &Brands, reading: &mut SurveyReading) -> Result<()> {
    if !reading.mapping.has(Role::Rating) || brands.names.len() < 2 {
        let hint =
            "give columns the role of a rating, each with its driver and brand, or name them like \"Quality [Aurora]\"";
        reading.ask(
            Problem::new("no columns were found that rate two or more brands", hint),
            Default::default(),
            Vec::new(),
        );
        return Ok(());
    }
    choices(table, brands, reading);
    let assumed = [reading.mapping.purchases_per_year, reading.mapping.spend_per_purchase];
    for (role, assumed) in [Role::Frequency, Role::Spend].into_iter().zip(assumed) {
        match reading.mapping.clone().with_role(role).next() {
            Some(mapped) => band_codes(table, mapped, reading)?,
            None if assumed.is_none() => missing_amount(table, role, reading),
            None => {}
        }
    }
    let mut drivers: BTreeMap<String, Vec<(SurveyColumn, &Column)>> = BTreeMap::new();
    for mapped in reading.mapping.columns.iter().filter(|column| column.role.has_driver()) {
        drivers.entry(key(mapped.driver_name())).or_default().push((mapped.clone(), table.column(&mapped.column)?));
    }
    off_scale(table, &drivers, reading);
    backwards(table, brands, &drivers, reading)
}

fn choices(table: &Table, brands: &Brands, reading: &mut SurveyReading) {
    let mapping = reading.mapping.clone();
    if mapping.has(Role::Intention) || mapping.has(Role::NextBrand) {
        return;
    }
    let spare = detect::naming_brands(table, &mapping.columns, &brands.names);
    let as_choice =
        |wording: String, name: &str| reading.answer(wording, |m| m.assign(SurveyColumn::new(name, Role::NextBrand)));
    let mut answers: Vec<_> = spare
        .iter()
        .take(6)
        .map(|column| as_choice(format!("Use {}", quoted(&column.wording)), &column.name))
        .collect();
    answers.extend(
        mapping
            .with_role(Role::LastBrand)
            .take(1)
            .map(|last| as_choice("Explain the last brand itself, without inertia".into(), &last.column)),
    );
    let names: Vec<&str> = spare.iter().map(|column| column.name.as_str()).collect();
    let could_be = if names.is_empty() { String::new() } else { format!(" (it could be {})", quoted_list(&names)) };
    let fault = format!("no column clearly says which brand people will buy next{could_be}");
    let hint =
        "give a column the role of next brand, or add \"next_brand\" or an \"intent [Brand]\" column for each brand";
    reading.ask(Problem::new(fault, hint), Default::default(), answers);
}

fn missing_amount(table: &Table, role: Role, reading: &mut SurveyReading) {
    let (what, column, setting) = match role {
        Role::Frequency => ("how often people buy", "purchases_per_year", "purchasesPerYear"),
        _ => ("what people spend on a purchase", "spend_per_purchase", "spendPerPurchase"),
    };
    let mut candidates = detect::candidates(table, &reading.mapping.columns, role);
    candidates.truncate(6);
    let names = quoted_list(candidates.iter().map(|(_, candidate)| &candidate.column));
    let could_be = if candidates.is_empty() { String::new() } else { format!(" (it could be {names})") };
    let answers = candidates
        .into_iter()
        .map(|(_, mapped)| reading.answer(format!("Use {}", quoted(&mapped.column)), |m| m.assign(mapped)))
        .collect();
    let hint = format!(
        "choose its column, add one called \"{column}\", or assume one figure for everyone (mapping.{setting})"
    );
    reading.ask(Problem::new(format!("no column clearly says {what}{could_be}"), hint), Default::default(), answers);
}

/// The numbers that the mapping has not settled, in rising order.
fn bare_numbers<'a>(columns: impl IntoIterator<Item = (&'a SurveyColumn, &'a Column)>) -> Vec<(f64, usize)> {
    let mut counts: BTreeMap<i64, (f64, usize)> = BTreeMap::new();
    for (mapped, column) in columns {
        let settled: Vec<f64> = mapped.values.keys().filter_map(|text| text.parse().ok()).collect();
        for (value, rows) in rough_numbers(column).take(200).filter(|(value, _)| !settled.contains(value)) {
            counts.entry((value * 1e3) as i64).or_insert((value, 0)).1 += rows;
        }
    }
    counts.into_values().collect()
}

/// Gives each bare number in the named columns the value `change` makes of it.
fn settle(mapping: &mut SurveyMapping, columns: &[&Column], change: impl Fn(f64) -> Option<Option<f64>>) {
    for column in columns {
        for mapped in mapping.columns.iter_mut().filter(|mapped| key(&mapped.column) == key(&column.name)) {
            for (text, _) in column.answers() {
                let value = match mapped.values.get(text) {
                    Some(settled) => settled.filter(|_| column.codebook.contains_key(text)),
                    None => text.replace(',', ".").parse().ok(),
                };
                mapped.values.extend(value.and_then(&change).map(|value| (text.into(), value)));
            }
        }
    }
}

/// Whole numbers from 1 with no gap may be the codes of bands.
fn band_codes(table: &Table, mapped: &SurveyColumn, reading: &mut SurveyReading) -> Result<()> {
    let column = table.column(&mapped.column)?;
    let numbers = bare_numbers([(mapped, column)]);
    let codes: Vec<f64> = numbers.iter().map(|number| number.0).filter(|&value| value < 97.0).collect();
    let (fewest, most) = if reading.is_plain { (4, 9) } else { (3, 12) };
    let is_run = codes.iter().all(|code| code.fract() == 0.0)
        && codes.last().is_some_and(|&top| top <= codes.len() as f64 + 1.0);
    if is_run && (fewest..=most).contains(&codes.len()) && numbers.len() <= codes.len() + 1 && codes[0] >= 1.0 {
        let (unit, rate) = match (mapped.role, mapped.per) {
            (Role::Frequency, per) => (
                format!("purchases a {}", per.map_or("year", |per| per.name())),
                per.map_or(1.0, |per| per.in_a_year()),
            ),
            _ => ("amounts of money".into(), 1.0),
        };
        let fault = format!(
            "holds only {} to {}, which may be the codes of bands and not {unit}",
            codes[0],
            codes[codes.len() - 1]
        );
        let hint = "give each code its value (the column's values in the mapping), or export the answers as labels";
        let answer = reading
            .answer(format!("They really are {unit}"), |m| settle(m, &[column], |value| Some(Some(value * rate))));
        reading.ask(
            Problem::new(format!("this column {fault}"), hint).in_column(&column.name),
            Default::default(),
            vec![answer],
        );
    }
    Ok(())
}

type Drivers<'a> = BTreeMap<String, Vec<(SurveyColumn, &'a Column)>>;

/// A rare answer far past the top of a short scale is a slip or a code for "don't know".
fn off_scale(table: &Table, drivers: &Drivers, reading: &mut SurveyReading) {
    let mut strays: BTreeMap<i64, (Problem, Vec<&Column>)> = BTreeMap::new();
    for members in drivers.values() {
        let numbers = bare_numbers(members.iter().map(|(mapped, column)| (mapped, *column)));
        let on_scale = 1 + numbers.windows(2).take_while(|pair| pair[1].0 - pair[0].0 <= 2.0).count();
        let rows = |numbers: &[(f64, usize)]| numbers.iter().map(|number| number.1).sum::<usize>();
        let (scale, rest) = numbers.split_at(on_scale.min(numbers.len()));
        let is_short =
            (3..=11).contains(&scale.len()) && scale.iter().all(|(value, _)| value.fract() == 0.0 && *value <= 11.0);
        for &(stray, _) in rest.iter().filter(|_| is_short && rest.len() <= 3 && rows(rest) * 4 < rows(scale)) {
            for (_, column) in members {
                let Some((text, _)) = column.answers().find(|(text, _)| text.parse() == Ok(stray)) else { continue };
                let fault = format!(
                    "is off the scale of {} to {} that the other answers use",
                    scale[0].0,
                    scale[scale.len() - 1].0
                );
                let hint = "correct it, or say what it means (the column's values in the mapping)";
                strays
                    .entry(stray as i64)
                    .or_insert_with(|| (table.fault_of(column, text, &fault, hint), Vec::new()))
                    .1
                    .push(column);
            }
        }
    }
    for (stray, (problem, columns)) in strays {
        let means = |wording: &str, meaning| {
            reading.answer(wording, |m| settle(m, &columns, |value| (value as i64 == stray).then_some(meaning)))
        };
        let answers = vec![means("It means no answer", None), means("It is a real rating", Some(stray as f64))];
        reading.ask(problem, Default::default(), answers);
    }
}

/// People rate the brand they buy above the others. If codes say otherwise on most drivers, 1 may mean "agree".
fn backwards(table: &Table, brands: &Brands, drivers: &Drivers, reading: &mut SurveyReading) -> Result<()> {
    let mapping = reading.mapping.clone();
    let Some(own) = mapping.with_role(Role::LastBrand).chain(mapping.with_role(Role::NextBrand)).next() else {
        return Ok(());
    };
    let own = table.column(&own.column)?;
    let rated = mapping.with_role(Role::RatedBrand).next().map(|rated| table.column(&rated.column)).transpose()?;
    let (mut coded, mut ends, mut lower, mut scales) = (Vec::new(), (f64::INFINITY, 0.0_f64), 0, 0);
    for members in drivers.values() {
        let numbers = bare_numbers(members.iter().map(|(mapped, column)| (mapped, *column)));
        if !(3..=11).contains(&numbers.len()) || numbers.iter().any(|(value, _)| value.fract() != 0.0 || *value > 20.0)
        {
            continue;
        }
        coded.extend(members.iter().map(|(_, column)| *column));
        ends = (ends.0.min(numbers[0].0), ends.1.max(numbers[numbers.len() - 1].0));
        let mut sums = [[0.0; 2]; 2];
        for (mapped, column) in members.iter().filter(|(mapped, _)| mapped.role == Role::Rating) {
            let values = column.lookup(|text| text.parse::<f64>().ok().filter(|_| !mapped.values.contains_key(text)));
            for row in 0..table.rows().min(1_000) {
                let brand = mapped
                    .brand
                    .as_deref()
                    .or(rated.map(|rated| rated.cells.at(row)))
                    .and_then(|brand| brands.of(brand));
                if let (Some(value), Some(own)) =
                    (values[column.cells.codes[row] as usize], brands.of(own.cells.at(row)))
                {
                    let [count, sum] = &mut sums[usize::from(brand == Some(own))];
                    (*count, *sum) = (*count + 1.0, *sum + value);
                }
            }
        }
        if sums[1][0] > 0.0 {
            scales += 1;
            // Two standard errors, for answers that spread by about a point.
            lower += usize::from(sums[1][1] / sums[1][0] < sums[0][1] / sums[0][0] - 2.0 / sums[1][0].sqrt());
        }
    }
    if lower * 2 > scales && (scales >= 3 || !reading.is_plain) {
        let fault = format!(
            "people rate their own brand lower than the others, so the scale from {} to {} may run backwards",
            ends.0, ends.1
        );
        let hint = "say which end is best (the columns' values in the mapping), or export the answers as labels";
        let best = |end: f64, turn: &dyn Fn(f64) -> f64| {
            reading.answer(format!("{end} is best"), |m| settle(m, &coded, |value| Some(Some(turn(value)))))
        };
        let answers = vec![best(ends.0, &|value| ends.0 + ends.1 - value), best(ends.1, &|value| value)];
        reading.ask(Problem::new(fault, hint).in_column(&coded[0].name), Default::default(), answers);
    }
    Ok(())
}
