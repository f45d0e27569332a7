//! A table into a checked [`Survey`]: propose a mapping, complete it, ask about what is in doubt, then read.

mod brands;
mod detect;
mod doubts;
mod grids;
mod mapping;
pub mod outline;
mod read;
mod screen;
mod values;

pub use mapping::{SurveyColumn, SurveyMapping, SurveyRole};
pub use screen::is_screening;

use super::Table;
use super::reading::Reading;
use crate::problem::Result;
use serde::{Deserialize, Serialize};

/// A survey that is ready to fit. Only [`read`] makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Survey {
    pub brands: Vec<String>,
    pub drivers: Vec<String>,
    pub relationship_drivers: Vec<String>,
    /// Respondent by brand by driver; NaN where there is no rating.
    pub ratings: Vec<f64>,
    /// Respondent by relationship driver; NaN where there is no rating.
    pub relationship_ratings: Vec<f64>,
    /// Respondent by brand, each respondent's summing to 1, or all 0 where none were stated.
    pub intentions: Vec<f64>,
    pub respondents: Vec<Respondent>,
    pub segments: Vec<Segment>,
}

/// The respondents who share an answer in a segment column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub column: String,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Respondent {
    /// From the respondent column, or else the row's number.
    pub name: String,
    /// A bit for each of the survey's segments.
    pub segments: u64,
    /// Above 0.
    pub weight: f64,
    /// Known for everyone or for no one.
    pub last_brand: Option<usize>,
    /// Known wherever no intentions were stated.
    pub next_brand: Option<usize>,
    pub purchases_per_year: f64,
    pub spend_per_purchase: f64,
}

pub type SurveyReading = Reading<SurveyMapping>;

/// What was understood of `table`, and the survey if nothing stands in its way.
pub fn read(table: &Table, mapping: &SurveyMapping) -> (SurveyReading, Result<Survey>) {
    let mut reading = Reading::new(table, mapping.clone());
    if mapping.columns.is_empty() {
        reading.mapping.columns = detect::columns(table);
    }
    reading.is_plain = detect::is_plain(&reading.mapping.columns);
    let survey = values::complete(table, &mut reading.mapping.columns).and_then(|()| {
        let brands = brands::Brands::new(table, &mut reading)?;
        doubts::ask(table, &brands, &mut reading)?;
        reading.settled()?;
        read::survey(table, &brands, &mut reading)
    });
    (reading, survey.map_err(|refusal| refusal.in_file(&table.file)))
}

/// A driver named `Quality > Leg room` is a sub-driver: Leg room explains Quality, and not choice.
pub fn parent_and_child(driver: &str) -> Option<(&str, &str)> {
    driver.split_once(" > ").map(|(parent, child)| (parent.trim(), child.trim()))
}

impl Survey {
    /// The same survey with only some of its respondents.
    pub fn subset(&self, kept: &[bool]) -> Self {
        let mut survey = self.clone();
        screen::keep(&mut survey, kept);
        survey
    }

    pub fn has_last_brand(&self) -> bool {
        self.respondents.iter().any(|respondent| respondent.last_brand.is_some())
    }
}
