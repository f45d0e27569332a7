//! A survey in which no ratings of rival brands were found: its headers are codes, or it never asked for them.

use super::brands::find_brand;
use super::detect::{adds_up, is_about_a_choice, unused};
use super::grids::{self, Grid};
use super::{FEWEST_ALIKE, SurveyColumn, SurveyMapping, SurveyReading, SurveyRole as Role};
use crate::input::cell::scale;
use crate::input::file::{Column, Table};
use crate::input::reading::{Excerpt, is_numeric, rough_numbers, share_of_answers};
use crate::input::words::{mentions, plain};
use crate::problem::{Problem, Result, listed};

const SELLERS: &str =
    "brand|provider|supplier|company|bank|carrier|airline|operator|insurer|network|retailer|supermarket|vendor";

const BUYING: &str = "buy|bought|shop|shopped|visit|visited|fly|flew|customer|store|restaurant";

pub fn ask(table: &Table, reading: &mut SurveyReading) -> Result<()> {
    let spare = unused(table, &reading.mapping.columns);
    let coded = coded_grids(&spare);
    let last = reading.mapping.with_role(Role::LastBrand).find_map(|mapped| table.column(&mapped.column).ok());
    let related = reading.mapping.with_role(Role::Relationship).filter_map(|mapped| table.column(&mapped.column).ok());
    let statements: Vec<&Column> = related.chain(spare.iter().copied().filter(|column| is_rating(column))).collect();
    if !coded.is_empty() {
        ask_about_pattern(table, &coded, reading);
    } else if let Some(own) = last.or_else(|| provider(&spare, &[]))
        && statements.len() > 1
    {
        return Err(own_brand_only().in_column(&own.name).into());
    } else {
        let hint = "name the columns like \"Quality [Aurora]\", or give them the role of a rating, each with its \
                    driver and brand (mapping.columns)";
        let problem = Problem::new("no columns were found that rate two or more brands", hint);
        reading.ask(problem, Excerpt::of(table, &spare, 0..table.rows()), Vec::new());
    }
    Ok(())
}

pub fn own_brand_only() -> Problem {
    Problem::new(
        "each person rated only their own provider, so this survey cannot show why people choose one brand over another",
        "next time, ask everyone to rate two or more brands, including ones that they do not use, and which they will \
         buy next; Templates makes such a questionnaire",
    )
}

/// A column that asks whose customer someone is, and whose answers are none of `brands`.
pub fn provider<'a>(columns: &[&'a Column], brands: &[String]) -> Option<&'a Column> {
    columns.iter().copied().find(|column| {
        let words = plain(&column.wording);
        let common = column.answers().take(200).filter(|(_, rows)| *rows >= FEWEST_ALIKE).count();
        let is_name = |text: &str| {
            find_brand(brands, text).is_none()
                && text.contains(char::is_alphabetic)
                && scale::yes_or_no(text).or(scale::points(&[text])[0]).is_none()
        };
        (mentions(&words, SELLERS) || mentions(&words, BUYING) && is_about_a_choice(&words))
            && (2..=40).contains(&common)
            && share_of_answers(column, is_name) > 0.9
    })
}

fn is_rating(column: &Column) -> bool {
    let labels: Vec<&str> = column.answers().take(16).map(|(text, _)| text).collect();
    let known = scale::points(&labels).into_iter().flatten().count();
    (3..16).contains(&labels.len()) && (known * 2 > labels.len() || is_numeric(column))
}

/// The largest family of grids with coded headers and the same numbered items: X5M1 to X5M4, X6M1 to X6M4.
fn coded_grids<'a>(columns: &[&'a Column]) -> Vec<Grid<'a>> {
    let is_answered =
        |column: &Column| is_rating(column) || rough_numbers(column).take(1).count() > 0 || column.filled() == 0;
    let mut grids = grids::by_code(columns.iter().copied());
    grids.retain(|grid| grid.columns.iter().all(|(column, _)| is_answered(column)));
    let items = |grid: &Grid| grid.columns.iter().map(|(_, item)| item.clone()).collect::<Vec<_>>();
    let all: Vec<Vec<String>> = grids.iter().map(items).collect();
    let size = |own: &&Vec<String>| all.iter().filter(|other| other == own).count() * own.len();
    let largest = all.iter().max_by_key(size);
    grids.retain(|grid| Some(&items(grid)) == largest);
    grids
}

fn ask_about_pattern(table: &Table, grids: &[Grid], reading: &mut SurveyReading) {
    let stems = listed(grids.iter().map(|grid| grid.stem.clone()));
    let items = grids[0].columns.len();
    let rating = |column: &Column, driver: &str, brand: String| SurveyColumn {
        driver: Some(driver.into()),
        brand: Some(brand),
        ..SurveyColumn::new(&column.name, Role::Rating)
    };
    let as_drivers = |mapping: &mut SurveyMapping| {
        let chances = grids.iter().position(|grid| grids.len() > 1 && adds_up(table, grid));
        for (index, grid) in grids.iter().enumerate() {
            for (column, item) in &grid.columns {
                let mut mapped = rating(column, &grid.stem, grids::brand_name(item));
                if chances == Some(index) {
                    mapped.role = Role::Intention;
                    mapped.driver = None;
                }
                mapping.assign(mapped);
            }
        }
    };
    let as_brands = |mapping: &mut SurveyMapping| {
        for (grid, number) in grids.iter().zip(1..) {
            for (column, item) in &grid.columns {
                mapping.assign(rating(column, &format!("Driver {item}"), format!("Brand {number}")));
            }
        }
    };
    let mut answers = vec![reading.answer(format!("Each group is a driver, rated for {items} brands"), as_drivers)];
    if grids.len() > 1 {
        answers.push(reading.answer(format!("Each group is a brand, rated on {items} drivers"), as_brands));
    }
    let fault = format!("the headers are codes that name no brands, but they come in groups of {items}: {stems}");
    let hint = "say what the groups are, and then type the names of the drivers and brands (mapping.columns)";
    let columns: Vec<&Column> = grids.iter().flat_map(|grid| &grid.columns).map(|(column, _)| *column).collect();
    let problem = Problem::new(fault, hint).in_column(&columns[0].name);
    reading.ask(problem, Excerpt::of(table, &columns, 0..table.rows()), answers);
}
