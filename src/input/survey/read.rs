//! Reading the mapped columns into a [`Survey`], with every bad cell reported.

use super::brands::{Brands, flag, is_flag, is_no_brand};
use super::scales::Stretch;
use super::{Respondent, Survey, SurveyColumn, SurveyReading, SurveyRole as Role};
use super::{account, outliers, roles, screen, segments, unrated};
use crate::input::cell::scale;
use crate::input::file::{Column, Table};
use crate::input::limits;
use crate::input::words::{self, counted};
use crate::problem::{Problem, Refusal, Result, refuse};
use crate::stats::weighted_mean;

/// Ten a day. Each purchase is a step of the lifetime sum.
const MOST_PURCHASES_A_YEAR: f64 = 3_650.0;

struct Reader<'a> {
    table: &'a Table,
    brands: &'a Brands,
    stretches: &'a [Stretch],
    reading: &'a mut SurveyReading,
    rows: Vec<Row>,
    /// Each respondent's first row in the table.
    first_rows: Vec<usize>,
    bad_cells: Refusal,
}

#[derive(Clone, Copy)]
struct Row {
    index: usize,
    person: usize,
    /// The brand that the row is about, in a file with a row per respondent and brand.
    brand: Option<usize>,
}

pub fn survey(table: &Table, brands: &Brands, stretches: &[Stretch], reading: &mut SurveyReading) -> Result<Survey> {
    let mapping = reading.mapping.clone();
    roles::check(&mapping.columns, mapping.has(Role::RatedBrand))?;
    let names = |role| {
        let mut names: Vec<String> = Vec::new();
        for name in mapping.with_role(role).map(SurveyColumn::driver_name) {
            if words::position(&names, name).is_none() {
                names.push(name.into());
            }
        }
        names
    };
    let (drivers, relationship_drivers) = (names(Role::Rating), names(Role::Relationship));
    limits::DRIVERS.check(drivers.len() + relationship_drivers.len())?;
    let mut reader = Reader::new(table, brands, stretches, reading)?;
    let width = brands.names.len();
    limits::RESPONDENTS.check(reader.first_rows.len())?;
    limits::RATINGS
        .check(reader.first_rows.len().saturating_mul(width * (drivers.len() + relationship_drivers.len())))?;

    let driver_of = |names: &[String], mapped: &SurveyColumn| words::position(names, mapped.driver_name()).unwrap_or(0);
    let ratings = reader.numbers(Role::Rating, drivers.len(), |mapped| driver_of(&drivers, mapped))?;
    let relationship_ratings = reader
        .numbers(Role::Relationship, relationship_drivers.len(), |mapped| driver_of(&relationship_drivers, mapped))?;
    let mut intentions = reader.numbers(Role::Intention, 1, |_| 0)?;
    let weights = reader.numbers(Role::Weight, 1, |_| 0)?;
    let frequencies = reader.frequencies()?;
    let spends = reader.numbers(Role::Spend, 1, |_| 0)?;
    let (last, next) = (reader.brand(Role::LastBrand)?, reader.brand(Role::NextBrand)?);
    let labels = reader.names()?;
    let (segments, segments_of_row) = segments::read(table, &mapping)?;
    let mut memberships = vec![0; labels.len()];
    reader.rows.iter().for_each(|row| memberships[row.person] |= segments_of_row[row.index]);
    let Reader { bad_cells, first_rows, .. } = reader;
    bad_cells.into_result()?;
    if rate_one_brand_each(&ratings, width, drivers.len()) {
        return Err(unrated::own_brand_only().into());
    }

    let uneven = scale_to_one(&mut intentions, width);
    let spend_period = mapping.with_role(Role::Spend).find_map(SurveyColumn::times_a_year);
    let assumed = |role, value: Option<f64>| value.filter(|_| !mapping.has(role));
    let respondent = |(person, name): (usize, String)| {
        let purchases_per_year = assumed(Role::Frequency, mapping.purchases_per_year).unwrap_or(frequencies[person]);
        let to_purchase =
            spend_period.map_or(1.0, |times| if purchases_per_year == 0.0 { 0.0 } else { times / purchases_per_year });
        Respondent {
            name,
            serial: person as u32 + 1,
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
            format!("no respondents are left. {}", reading.cautions.join(" ")),
            "check the columns' roles, and who is left out",
        );
    }
    outliers::settle(table, &first_rows, &mut survey, reading)?;
    screen::tell_of_spenders(&survey, reading);
    if uneven > 0 {
        let who = counted(uneven, "respondent");
        reading.notes.push(format!("Scaled the intentions of {who}, which did not add up to 100%."));
    }
    fill_gaps(&mut survey, reading)?;
    Ok(survey)
}

/// Whether nearly everyone who gave ratings gave them to one brand, so that there is nothing to compare it with.
fn rate_one_brand_each(ratings: &[f64], brands: usize, drivers: usize) -> bool {
    let is_rated = |ratings: &&[f64]| ratings.iter().any(|rating| !rating.is_nan());
    let rated = ratings.chunks_exact(brands * drivers).map(|own| own.chunks_exact(drivers).filter(is_rated).count());
    let (mut one, mut several) = (0, 0);
    for count in rated {
        one += usize::from(count == 1);
        several += usize::from(count > 1);
    }
    one > 50 * several
}

impl<'a> Reader<'a> {
    fn new(
        table: &'a Table,
        brands: &'a Brands,
        stretches: &'a [Stretch],
        reading: &'a mut SurveyReading,
    ) -> Result<Self> {
        let column =
            |role| reading.mapping.with_role(role).next().map(|mapped| table.column(&mapped.column)).transpose();
        let mut bad_cells = Refusal::default();
        let (Some(id), Some(rated)) = (column(Role::Respondent)?, column(Role::RatedBrand)?) else {
            let rows = (0..table.rows()).map(|index| Row { index, person: index, brand: None }).collect();
            return Ok(Self {
                table,
                brands,
                stretches,
                reading,
                rows,
                first_rows: (0..table.rows()).collect(),
                bad_cells,
            });
        };
        let brand_of = rated.lookup(|text| brands.of(text));
        let is_no_row = rated.lookup(|text| !text.is_empty() && is_no_brand(text));
        let mut person_of = vec![None; id.counts.len()];
        let (mut rows, mut first_rows) = (Vec::new(), Vec::new());
        // A bit for each brand that a respondent has a row for.
        let mut brands_seen: Vec<u64> = Vec::new();
        for index in 0..table.rows() {
            let (code, rated_code) = (id.cells.codes[index] as usize, rated.cells.codes[index] as usize);
            let person = *person_of[code].get_or_insert(first_rows.len());
            if person == first_rows.len() {
                first_rows.push(index);
                brands_seen.push(0);
            }
            if is_no_row[rated_code] {
                continue;
            }
            let Some(brand) = brand_of[rated_code].filter(|_| code != 0) else {
                let (column, hint) =
                    (if code == 0 { id } else { rated }, "every row needs its respondent and its brand");
                bad_cells.add(|| table.fault(column, index, "cannot be used here", hint));
                continue;
            };
            if brands_seen[person] & 1 << brand != 0 {
                let hint = "keep one row for each respondent and brand";
                bad_cells.add(|| table.fault(rated, index, "has a second row for this respondent", hint));
            }
            brands_seen[person] |= 1 << brand;
            rows.push(Row { index, person, brand: Some(brand) });
        }
        Ok(Self { table, brands, stretches, reading, rows, first_rows, bad_cells })
    }

    /// Each respondent's purchases a year, over all the columns that add up to them.
    fn frequencies(&mut self) -> Result<Vec<f64>> {
        let names: Vec<String> =
            self.reading.mapping.with_role(Role::Frequency).map(|mapped| mapped.column.clone()).collect();
        let slots = names.len().max(1);
        let slot_of = |mapped: &SurveyColumn| names.iter().position(|name| *name == mapped.column).unwrap_or(0);
        let parts = self.numbers(Role::Frequency, slots, slot_of)?;
        let sum = |parts: &[f64]| parts.iter().copied().filter(|part| !part.is_nan()).reduce(|sum, part| sum + part);
        let sums: Vec<f64> = parts.chunks_exact(slots).map(|parts| sum(parts).unwrap_or(f64::NAN)).collect();
        if let Some(person) = sums.iter().position(|&sum| sum > MOST_PURCHASES_A_YEAR) {
            let problem =
                Problem::new("this row adds up to more than ten purchases a day", "correct it, or leave it empty");
            self.bad_cells.add(|| problem.in_row(self.table.row_numbers[self.first_rows[person]]).in_column(&names[0]));
        }
        Ok(sums)
    }

    /// A role's answers by respondent, brand (if it has one) and slot; NaN where there is none.
    fn numbers(&mut self, role: Role, slots: usize, slot_of: impl Fn(&SurveyColumn) -> usize) -> Result<Vec<f64>> {
        let width = if role.has_brand() { self.brands.names.len() } else { 1 };
        let mut columns = Vec::new();
        for mapped in self.reading.mapping.clone().with_role(role) {
            let column = self.table.column(&mapped.column)?;
            let brand = mapped.brand.as_deref().and_then(|brand| self.brands.of(brand));
            let stretch = self.stretches.iter().find(|stretch| stretch.covers(column));
            columns.push((column, self.values(mapped, column)?, stretch, brand, slot_of(mapped)));
        }
        let mut numbers = vec![f64::NAN; self.first_rows.len() * width * slots];
        for row in &self.rows {
            for (column, values, stretch, brand, slot) in &columns {
                let brand = if role.has_brand() { brand.or(row.brand).unwrap_or(0) } else { 0 };
                let target = &mut numbers[(row.person * width + brand) * slots + slot];
                let value = values[column.cells.codes[row.index] as usize];
                let value = value.map(|value| stretch.map_or(value, |stretch| stretch.applied(row.index, value)));
                let (fault, hint) = match value {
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
        let rate = mapped.times_a_year().filter(|_| mapped.role == Role::Frequency).unwrap_or(1.0);
        let numbers = self.reading.numbers(self.table, column)?;
        let value = |(text, number): (&str, Option<f64>)| {
            let number = number.or_else(|| scale::code_number(text).filter(|_| mapped.role.has_driver()));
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
        let mapped = self.reading.mapping.with_role(Role::Respondent).next();
        let ids = mapped.map(|mapped| self.table.column(&mapped.column)).transpose()?;
        let name = |&row: &usize| match ids.map_or("", |ids| ids.cells.at(row)) {
            "" => format!("Row {}", self.table.row_numbers[row]),
            id => id.into(),
        };
        Ok(self.first_rows.iter().map(name).collect())
    }

    fn brand(&mut self, role: Role) -> Result<Vec<Option<usize>>> {
        let mut named = vec![None; self.first_rows.len()];
        for mapped in self.reading.mapping.with_role(role) {
            let column = self.table.column(&mapped.column)?;
            let (brands, flags) = (column.lookup(|text| self.brands.of(text)), column.lookup(flag));
            let (marks_rows, mut here) = (is_flag(column), vec![None; self.first_rows.len()]);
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
        let gave = format!("Gave {} with no {what} the average, {mean:.1}.", counted(gaps, "respondent"));
        account::tell(reading, gaps as f64 / survey.respondents.len() as f64, gave);
    }
    let idle = survey.respondents.iter().filter(|person| person.purchases_per_year == 0.0).count();
    let gave = format!("Gave no lifetime value to {} who never buy.", counted(idle, "respondent"));
    account::tell(reading, idle as f64 / survey.respondents.len() as f64, gave);

    // A brand without ratings, such as Other, has none to miss.
    let (width, drivers) = (survey.brands.len(), survey.drivers.len());
    let mut gaps = vec![0; width];
    for (cell, ratings) in survey.ratings.chunks_exact(drivers).enumerate() {
        gaps[cell % width] += ratings.iter().filter(|rating| rating.is_nan()).count();
    }
    let each = survey.respondents.len() * drivers;
    gaps.retain(|&gaps| gaps < each);
    let unrated = gaps.iter().sum::<usize>() + survey.relationship_ratings.iter().filter(|own| own.is_nan()).count();
    let filled = format!("Filled {} with the average for that driver and brand.", counted(unrated, "missing rating"));
    let all = gaps.len() * each + survey.relationship_ratings.len();
    account::tell(reading, unrated as f64 / all.max(1) as f64, filled);
    Ok(())
}
