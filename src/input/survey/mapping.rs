//! What each column of a survey file means.

use crate::input::cell::band::Period;
use crate::input::cell::number::DecimalMark;
use crate::input::file::Location;
use crate::input::reading::FileMapping;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How to read a survey file. Whatever is left out is worked out from the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SurveyMapping {
    pub sheet: Option<String>,
    /// The first header row, from 1.
    pub header_row: Option<u32>,
    pub decimal_mark: Option<DecimalMark>,
    /// The columns in use. With none given they are detected.
    pub columns: Vec<SurveyColumn>,
    /// The brand that an answer counts as, or null to count it as no answer.
    pub brands: BTreeMap<String, Option<String>>,
    /// One frequency for everyone, where no column gives it.
    pub purchases_per_year: Option<f64>,
    /// One spend for everyone, where no column gives it.
    pub spend_per_purchase: Option<f64>,
    /// Keeps previews, test answers and unfinished answers.
    pub keep_unfinished: bool,
    pub leave_out_straight_liners: bool,
    pub leave_out_extreme_spenders: bool,
    /// What to do if a driver is rated on two scales. If this is left out, that is asked.
    pub mixed_scales: Option<MixedScales>,
    /// What to do if a few respondents' weights outweigh the rest. If this is left out, that is asked.
    pub outlying_weights: Option<Outliers>,
    /// The same, for their frequency or spend.
    pub outlying_spenders: Option<Outliers>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum MixedScales {
    /// Puts the longer scale onto the shorter, end to end.
    Rescale,
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Outliers {
    /// Gives them the median weight, or the average frequency or spend.
    Typical,
    LeaveOut,
    Keep,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SurveyColumn {
    pub column: String,
    /// The question, where the file has it beside the column's name. The column is then found by it, so that a wave
    /// whose questions were renumbered is read right.
    #[serde(default)]
    pub wording: Option<String>,
    pub role: SurveyRole,
    /// For a rating or a relationship rating.
    #[serde(default)]
    pub driver: Option<String>,
    /// For a rating or an intention, unless the file has a row per respondent and brand.
    #[serde(default)]
    pub brand: Option<String>,
    /// The period that a frequency (by default a year) or a spend (by default one purchase) refers to.
    #[serde(default)]
    pub per: Option<Period>,
    /// How many of those periods it covers, if not one: 3 for "in the past three months".
    #[serde(default)]
    pub periods: Option<f64>,
    /// For a frequency: whether it is one of several columns that add up to it, such as the visits to each brand.
    #[serde(default)]
    pub summed: bool,
    /// For a weight: that it is a sampling weight, although it looks like what people weigh. For a spend: that it is
    /// in one currency, although the file names several.
    #[serde(default)]
    pub confirmed: bool,
    /// The number that a label or code stands for, or null for no answer. Frequencies here are per year.
    #[serde(default)]
    pub values: BTreeMap<String, Option<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum SurveyRole {
    Respondent,
    /// Of several such columns, the first that names a brand counts.
    LastBrand,
    NextBrand,
    Intention,
    Frequency,
    Spend,
    Rating,
    Relationship,
    Weight,
    Segment,
    /// The brand that a row is about, in a file with a row per respondent and brand.
    RatedBrand,
}

impl SurveyMapping {
    pub fn location(&self) -> Location {
        Location { sheet: self.sheet.clone(), header_row: self.header_row }
    }

    pub fn with_role(&self, role: SurveyRole) -> impl Iterator<Item = &SurveyColumn> {
        self.columns.iter().filter(move |column| column.role == role)
    }

    pub fn has(&self, role: SurveyRole) -> bool {
        self.with_role(role).next().is_some()
    }

    /// Gives a column a role, in place of any that it had.
    pub fn assign(&mut self, column: SurveyColumn) {
        match self.columns.iter_mut().find(|other| other.column == column.column) {
            Some(other) => *other = column,
            None => self.columns.push(column),
        }
    }
}

impl FileMapping for SurveyMapping {
    fn decimal_mark(&mut self) -> &mut Option<DecimalMark> {
        &mut self.decimal_mark
    }

    fn sheet(&mut self) -> &mut Option<String> {
        &mut self.sheet
    }
}

impl SurveyColumn {
    pub fn new(column: &str, role: SurveyRole) -> Self {
        Self {
            column: column.into(),
            wording: None,
            role,
            driver: None,
            brand: None,
            per: None,
            periods: None,
            summed: false,
            confirmed: false,
            values: BTreeMap::new(),
        }
    }

    /// How many times the span that it covers goes into a year, if it names one.
    pub fn times_a_year(&self) -> Option<f64> {
        self.per.map(|per| per.in_a_year() / self.periods.unwrap_or(1.0))
    }

    /// The driver that it rates, which is named after the column unless a name was given.
    pub fn driver_name(&self) -> &str {
        self.driver.as_deref().unwrap_or(&self.column)
    }
}

impl SurveyRole {
    pub fn is_numeric(self) -> bool {
        matches!(
            self,
            Self::Intention | Self::Frequency | Self::Spend | Self::Rating | Self::Relationship | Self::Weight
        )
    }

    /// Whether giving it to a question of so many columns takes it from any other.
    pub fn is_exclusive(self, columns: usize) -> bool {
        match self {
            Self::Rating | Self::Relationship | Self::Segment | Self::LastBrand | Self::NextBrand => false,
            Self::Intention => columns > 1,
            Self::Respondent | Self::Frequency | Self::Spend | Self::Weight | Self::RatedBrand => true,
        }
    }

    pub fn has_driver(self) -> bool {
        matches!(self, Self::Rating | Self::Relationship)
    }

    pub fn has_brand(self) -> bool {
        matches!(self, Self::Rating | Self::Intention)
    }
}
