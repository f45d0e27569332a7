//! A table into a checked [`Survey`]: tidy its layout, propose a mapping, complete it, ask about what is in doubt,
//! then read.

mod account;
mod amounts;
mod backwards;
mod brands;
mod codes;
mod currency;
mod detect;
mod doubts;
mod expanded;
mod grids;
mod items;
mod layout;
mod liking;
mod lists;
mod mapping;
mod naming;
mod outliers;
pub mod outline;
mod ratings;
mod read;
mod roles;
mod scales;
mod screen;
mod segments;
mod stored;
mod unrated;
mod values;
mod wave;
mod weights;

pub use mapping::{MixedScales, Outliers, SurveyColumn, SurveyMapping, SurveyRole};
pub use stored::stored;
pub use wave::carry_over;

use super::Table;
use super::reading::{Excerpt, Reading};
use crate::problem::{Problem, Result};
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
    /// From 1, in the file's order. It stands for the name in projects and reports.
    pub serial: u32,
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
    let tidied = layout::tidied(table, mapping);
    let tidy = tidied.as_ref().unwrap_or(table);
    let is_emptied = tidy.rows() == 0 && table.rows() > 0;
    let mut reading = Reading::new(if is_emptied { table } else { tidy }, mapping.clone());
    reading.preview.rows = table.rows();
    if is_emptied {
        let problem = Problem::new(
            format!("no respondents are left. {}", tidy.cautions.join(" ")),
            "export the finished answers, or keep these (mapping.keepUnfinished)",
        );
        let keep = reading.answer("Keep previews and unfinished answers", |mapping| mapping.keep_unfinished = true);
        reading.ask(problem, Excerpt::default(), vec![keep]);
    }
    let survey = reading.check_sheet(table).and_then(|()| read_tidy(tidy, &mut reading));
    (reading, survey.map_err(|refusal| refusal.in_file(&table.file)))
}

fn read_tidy(table: &Table, reading: &mut SurveyReading) -> Result<Survey> {
    if reading.mapping.columns.is_empty() {
        reading.mapping.columns = detect::columns(table);
    }
    wave::follow_wordings(table, reading)?;
    reading.is_plain = detect::is_plain(&reading.mapping.columns);
    reading.notes.extend(segments::unused(table, &reading.mapping)?.into_iter().map(segments::unused_note));
    values::complete(table, &mut reading.mapping.columns)?;
    let brands = brands::Brands::new(table, reading)?;
    let stretches = doubts::ask(table, &brands, reading)?;
    reading.settled()?;
    account::of_mapping(table, reading)?;
    read::survey(table, &brands, &stretches, reading)
}

/// Fewer respondents than this gave an answer that may be their own words, and not the questionnaire's.
const FEWEST_ALIKE: usize = 3;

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
