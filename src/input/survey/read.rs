//! Reading the mapped columns into a [`Survey`], with every bad cell reported.

use super::brands::{Brands, flag, is_flag};
use super::{Respondent, Segment, Survey, SurveyColumn, SurveyReading, SurveyRole as Role, screen};
use crate::input::cell::is_missing;
use crate::input::file::{Column, Table};
use crate::input::limits;
use crate::input::people::People;
use crate::input::words::{self, counted, key};
use crate::order::Order;
use crate::problem::{Problem, Refusal, Result, quoted, refuse};
use crate::stats::weighted_mean;
use std::collections::BTreeMap;

/// Ten a day. Each purchase is a step of the lifetime sum.
const MOST_PURCHASES_A_YEAR: f64 = 3_650.0;

const MOST_SEGMENTS: usize = 20;

struct Reader<'a> {
    table: &'a Table,
    brands: &'a Brands,
    reading: &'a mut SurveyReading,
    rows: Vec<Row>,
    people: usize,
    bad_cells: Refusal,
}

#[derive(Clone, Copy)]
struct Row {
    index: usize,
    person: usize,
    /// The brand that the row is about, in a file with a row per respondent and brand.
    brand: Option<usize>,
}

pub fn survey(table: &Table, brands: &Brands, reading: &mut SurveyReading) -> Result<Survey> {
    let mapping = reading.mapping.clone();
    check_roles(&mapping.columns, mapping.has(Role::RatedBrand))?;
    let names = |role| {
        let mut names: Vec<String> = Vec::new();
        for name in mapping.with_role(role).map(SurveyColumn::driver_name) {
            names.extend(words::position(&names, name).is_none().then(|| name.into()));
        }
        names
    };
    let (drivers, relationship_drivers) = (names(Role::Rating), names(Role::Relationship));
    limits::DRIVERS.check(drivers.len() + relationship_drivers.len())?;
    let mut reader = Reader::new(table, brands, reading)?;
    let width = brands.names.len();
    limits::RESPONDENTS.check(reader.people)?;
    limits::RATINGS.check(reader.people.saturating_mul(width * (drivers.len() + relationship_drivers.len())))?;

    let driver_of = |names: &[String], mapped: &SurveyColumn| words::position(names, mapped.driver_name()).unwrap_or(0);
    let ratings = reader.numbers(Role::Rating, drivers.len(), |mapped| driver_of(&drivers, mapped))?;
    let relationship_ratings = reader
        .numbers(Role::Relationship, relationship_drivers.len(), |mapped| driver_of(&relationship_drivers, mapped))?;
    let mut intentions = reader.numbers(Role::Intention, 1, |_| 0)?;
    let [weights, frequencies, spends] =
        [Role::Weight, Role::Frequency, Role::Spend].map(|role| reader.numbers(role, 1, |_| 0));
    let (weights, frequencies, spends) = (weights?, frequencies?, spends?);
    let (last, next) = (reader.brand(Role::LastBrand)?, reader.brand(Role::NextBrand)?);
    let (labels, (segments, memberships)) = (reader.names()?, reader.segments()?);
    reader.bad_cells.into_result()?;

    let uneven = scale_to_one(&mut intentions, width);
    let spend_period = mapping.with_role(Role::Spend).find_map(|mapped| mapped.per);
    let assumed = |role, value: Option<f64>| value.filter(|_| !mapping.has(role));
    let respondent = |(person, name): (usize, String)| {
        let purchases_per_year = assumed(Role::Frequency, mapping.purchases_per_year).unwrap_or(frequencies[person]);
        let to_purchase = spend_period
            .map_or(1.0, |per| if purchases_per_year == 0.0 { 0.0 } else { per.in_a_year() / purchases_per_year });
        Respondent {
            name,
            segments: memberships[person],
            weight: if mapping.has(Role::Weight) { weights[person] } else { 1.0 },
            last_brand: last[person],
            next_brand: next[person],
            purchases_per_year,
            spend_per_purchase: assumed(Role::Spend, mapping.spend_per_purchase)
                .unwrap_or(spends[person] * to_purchase),
        }
    };
    let respondents = labels.into_iter().enumerate().map(respondent).collect();
    let mut survey = Survey {
        brands: brands.names.clone(),
        drivers,
        relationship_drivers,
        ratings,
        relationship_ratings,
        intentions,
        respondents,
        segments,
    };
    screen::screen(&mut survey, mapping.has(Role::LastBrand), reading);
    if survey.respondents.is_empty() {
        return refuse(
            format!("no respondents are left. {}", reading.notes.join(" ")),
            "check the columns' roles, and who is left out",
        );
    }
    if uneven > 0 {
        reading
            .notes
            .push(format!("Scaled the intentions of {}, which did not add up to 100%.", counted(uneven, "respondent")));
    }
    fill_gaps(&mut survey, reading)?;
    Ok(survey)
}

fn check_roles(columns: &[SurveyColumn], is_long: bool) -> Result<()> {
    let mut seen = BTreeMap::new();
    let mut refusal = Refusal::default();
    let has = |role| columns.iter().any(|column| column.role == role);
    for mapped in columns {
        let mut fault = |fault: String, hint: &str| refusal.add(|| Problem::new(fault, hint).in_column(&mapped.column));
        let driver = mapped.role.has_driver().then(|| key(mapped.driver_name()));
        if mapped.role.has_brand() && mapped.brand.is_none() && !is_long {
            fault("this column has no brand".into(), "say which brand it is about");
        } else if mapped.role == Role::Relationship && !has(Role::LastBrand) {
            fault(
                "a relationship driver rates the last brand, and there is no last brand".into(),
                "choose the last brand's column, or leave this one out",
            );
        } else if mapped.role == Role::RatedBrand && !has(Role::Respondent) {
            fault(
                "a row per brand needs a column that tells respondents apart".into(),
                "give one the role of respondent",
            );
        } else if driver.as_deref() == Some("inertia") {
            fault(
                "\"Inertia\" is the model's own name for having been bought last".into(),
                "give this driver another name",
            );
        } else if mapped.values.values().flatten().any(|value| !value.is_finite() || value.abs() > 1e100) {
            fault("one of this column's values is not a number".into(), "give each label a number, or none");
        } else if !matches!(mapped.role, Role::LastBrand | Role::NextBrand | Role::Segment)
            && let Some(other) = seen.insert((mapped.role, driver, mapped.brand.as_deref().map(key)), &mapped.column)
        {
            fault(
                format!("this column has the same role as {}", quoted(other)),
                "leave one of them out, or rename its driver",
            );
        }
    }
    for (_, name) in seen.iter().filter(|((role, driver, _), _)| {
        *role == Role::Relationship && seen.keys().any(|(role, other, _)| *role == Role::Rating && other == driver)
    }) {
        refusal.add(|| {
            Problem::new("this relationship driver has the name of a rated driver", "give it another name")
                .in_column(name)
        });
    }
    refusal.into_result()
}

impl<'a> Reader<'a> {
    fn new(table: &'a Table, brands: &'a Brands, reading: &'a mut SurveyReading) -> Result<Self> {
        let finished = screen::finished_rows(table, reading);
        let indices = (0..table.rows()).filter(|&index| finished[index]);
        let column =
            |role| reading.mapping.with_role(role).next().map(|mapped| table.column(&mapped.column)).transpose();
        let mut bad_cells = Refusal::default();
        let (rows, people) = if let (Some(id), Some(rated)) = (column(Role::Respondent)?, column(Role::RatedBrand)?) {
            let brand_of = rated.lookup(|text| brands.of(text));
            let (mut person_of, mut rows_seen, mut rows) = (vec![None; id.counts.len()], Vec::<u64>::new(), Vec::new());
            for index in indices {
                let (code, brand) = (id.cells.codes[index] as usize, brand_of[rated.cells.codes[index] as usize]);
                let Some(bit) = brand.filter(|_| code != 0).map(|brand| 1 << brand) else {
                    bad_cells.add(|| {
                        table.fault(
                            if code == 0 { id } else { rated },
                            index,
                            "cannot be used here",
                            "every row needs its respondent and its brand",
                        )
                    });
                    continue;
                };
                let person = *person_of[code].get_or_insert(rows_seen.len());
                rows_seen.resize(rows_seen.len().max(person + 1), 0);
                if rows_seen[person] & bit != 0 {
                    bad_cells.add(|| {
                        table.fault(
                            rated,
                            index,
                            "has a second row for this respondent",
                            "keep one row for each respondent and brand",
                        )
                    });
                }
                rows_seen[person] |= bit;
                rows.push(Row { index, person, brand });
            }
            (rows, rows_seen.len())
        } else {
            let rows: Vec<Row> =
                indices.enumerate().map(|(person, index)| Row { index, person, brand: None }).collect();
            let people = rows.len();
            (rows, people)
        };
        Ok(Self { table, brands, reading, rows, people, bad_cells })
    }

    /// A role's answers by respondent, brand (if it has one) and slot; NaN where there is none.
    fn numbers(&mut self, role: Role, slots: usize, slot_of: impl Fn(&SurveyColumn) -> usize) -> Result<Vec<f64>> {
        let width = if role.has_brand() { self.brands.names.len() } else { 1 };
        let mut columns = Vec::new();
        for mapped in self.reading.mapping.clone().with_role(role) {
            let column = self.table.column(&mapped.column)?;
            let brand = mapped.brand.as_deref().and_then(|brand| self.brands.of(brand));
            columns.push((column, self.values(mapped, column)?, brand, slot_of(mapped)));
        }
        let mut numbers = vec![f64::NAN; self.people * width * slots];
        for row in &self.rows {
            for (column, values, brand, slot) in &columns {
                let brand = if role.has_brand() { brand.or(row.brand).unwrap_or(0) } else { 0 };
                let target = &mut numbers[(row.person * width + brand) * slots + slot];
                let (fault, hint) = match values[column.cells.codes[row.index] as usize] {
                    Ok(value) if target.is_nan() => {
                        *target = value;
                        continue;
                    }
                    Ok(value) if value.is_nan() || value == *target => continue,
                    Ok(_) => ("differs from this respondent's earlier row", "give one answer for each respondent"),
                    Err(fault) => *fault,
                };
                self.bad_cells.add(|| self.table.fault(column, row.index, fault, hint));
            }
        }
        Ok(numbers)
    }

    /// Each of a column's texts as a number, NaN for no answer, or its fault and the way out.
    fn values(
        &mut self,
        mapped: &SurveyColumn,
        column: &Column,
    ) -> Result<Vec<Result<f64, &'static (&'static str, &'static str)>>> {
        let rate = mapped.per.filter(|_| mapped.role == Role::Frequency).map_or(1.0, |per| per.in_a_year());
        let numbers = self.reading.numbers(self.table, column)?;
        let value = |(text, number): (&str, Option<f64>)| {
            let value = match (mapped.values.get(text), number) {
                (Some(given), _) => given.unwrap_or(f64::NAN),
                (None, Some(number)) => number * rate,
                (None, None) if text.is_empty() => f64::NAN,
                (None, None) => {
                    return Err(&(
                        "is not a number, or a label with a known value",
                        "correct it, leave the cell empty, or give this label a value in the mapping",
                    ));
                }
            };
            match mapped.role {
                Role::Weight if value.is_nan() => {
                    Err(&("is not a weight", "give every respondent a weight, or 0 to leave them out"))
                }
                Role::Frequency if value > MOST_PURCHASES_A_YEAR => {
                    Err(&("is more than ten purchases a day", "correct it, or leave the cell empty"))
                }
                role if value < 0.0 && !role.has_driver() => {
                    Err(&("is below zero", "correct it, or leave the cell empty"))
                }
                _ => Ok(value),
            }
        };
        Ok(column.cells.texts().zip(numbers).map(value).collect())
    }

    fn names(&self) -> Result<Vec<String>> {
        let column = self
            .reading
            .mapping
            .with_role(Role::Respondent)
            .next()
            .map(|mapped| self.table.column(&mapped.column))
            .transpose()?;
        let people = column.map(|column| (column, People::new(self.table, column)));
        let mut names = vec![String::new(); self.people];
        for row in &self.rows {
            let given = people
                .as_ref()
                .map(|(column, people)| people.name(column.cells.codes[row.index]))
                .filter(|name| !name.is_empty());
            names[row.person] =
                given.map_or_else(|| format!("Row {}", self.table.row_numbers[row.index]), String::from);
        }
        Ok(names)
    }

    /// The segments, and each respondent's as bits.
    fn segments(&mut self) -> Result<(Vec<Segment>, Vec<u64>)> {
        let (mut segments, mut memberships) = (Vec::<Segment>::new(), vec![0; self.people]);
        let mapped: Vec<SurveyColumn> = self.reading.mapping.with_role(Role::Segment).cloned().collect();
        for column in &mapped {
            let column = self.table.column(&column.column)?;
            let mut answers: Vec<(&str, usize)> =
                column.answers().filter(|(text, _)| !is_missing(text)).take(4 * MOST_SEGMENTS).collect();
            answers.order_by_key(|&(text, count)| (text.parse::<i64>().ok(), key(text), std::cmp::Reverse(count)));
            answers.dedup_by_key(|(text, _)| key(text));
            if answers.len() > MOST_SEGMENTS || segments.len() + answers.len() > u64::BITS as usize {
                self.reading.notes.push(format!(
                    "Did not use {} for segments, because it has too many different answers.",
                    quoted(&column.name)
                ));
                continue;
            }
            let bits = column.lookup(|text| {
                answers
                    .iter()
                    .position(|(other, _)| key(other) == key(text))
                    .map_or(0, |index| 1 << (segments.len() + index))
            });
            self.rows.iter().for_each(|row| memberships[row.person] |= bits[column.cells.codes[row.index] as usize]);
            let name = |text: &str| {
                if mapped.len() > 1 || text.parse::<f64>().is_ok() {
                    format!("{} {text}", column.name)
                } else {
                    text.into()
                }
            };
            segments.extend(answers.iter().map(|(text, _)| Segment { column: column.name.clone(), name: name(text) }));
        }
        Ok((segments, memberships))
    }

    fn brand(&mut self, role: Role) -> Result<Vec<Option<usize>>> {
        let mut named = vec![None; self.people];
        for mapped in self.reading.mapping.with_role(role) {
            let column = self.table.column(&mapped.column)?;
            let (brands, flags) = (column.lookup(|text| self.brands.of(text)), column.lookup(flag));
            let (marks_rows, mut here) = (is_flag(column), vec![None; self.people]);
            for row in &self.rows {
                let code = column.cells.codes[row.index] as usize;
                let Some(brand) = row.brand.filter(|_| marks_rows && flags[code] == Some(true)).or(brands[code]) else {
                    continue;
                };
                if *here[row.person].get_or_insert(brand) != brand {
                    self.bad_cells.add(|| {
                        self.table.fault(
                            column,
                            row.index,
                            "differs from this respondent's earlier row",
                            "name one brand for each respondent",
                        )
                    });
                }
            }
            named.iter_mut().zip(here).for_each(|(named, here)| *named = named.or(here));
        }
        Ok(named)
    }
}

/// Scales each respondent's intentions to sum to 1, and counts those that did not sum to 1, 10 or 100.
fn scale_to_one(intentions: &mut [f64], brands: usize) -> usize {
    let mut uneven = 0;
    for stated in intentions.chunks_exact_mut(brands) {
        let total: f64 = stated.iter().filter(|value| !value.is_nan()).sum();
        stated.iter_mut().for_each(|value| *value = if *value > 0.0 { *value / total } else { 0.0 });
        uneven +=
            usize::from(total > 0.0 && [1.0, 10.0, 100.0].iter().all(|whole| (total / whole - 1.0).abs() > 0.025));
    }
    uneven
}

fn fill_gaps(survey: &mut Survey, reading: &mut SurveyReading) -> Result<()> {
    type Field = fn(&mut Respondent) -> &mut f64;
    let fields: [(&str, Field, f64); 2] = [
        ("purchases a year", |person| &mut person.purchases_per_year, MOST_PURCHASES_A_YEAR),
        ("spend per purchase", |person| &mut person.spend_per_purchase, 1e100),
    ];
    for (what, field, most) in fields {
        let mean = weighted_mean(survey.respondents.iter_mut().map(|person| (person.weight, *field(person))));
        let Some(mean) = mean.filter(|&mean| mean > 0.0 && mean <= most) else {
            return refuse(
                format!("there is no usable figure for {what}"),
                "choose its column, or assume one figure above 0 for everyone",
            );
        };
        let gaps =
            survey.respondents.iter_mut().map(field).filter(|value| value.is_nan()).map(|value| *value = mean).count();
        if gaps > 0 {
            reading.notes.push(format!("Gave {} with no {what} the average, {mean:.1}.", counted(gaps, "respondent")));
        }
    }
    let idle = survey.respondents.iter().filter(|person| person.purchases_per_year == 0.0).count();
    if idle > 0 {
        reading.notes.push(format!("Gave no lifetime value to {} who never buy.", counted(idle, "respondent")));
    }
    let unrated = survey.ratings.iter().chain(&survey.relationship_ratings).filter(|rating| rating.is_nan()).count();
    if unrated > 0 {
        reading
            .notes
            .push(format!("Filled {} with the average for that driver and brand.", counted(unrated, "missing rating")));
    }
    Ok(())
}
