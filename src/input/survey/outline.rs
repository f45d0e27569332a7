//! A survey's columns gathered into the questions that a person sees, and the edits made to a whole question.

use super::grids::{brand_name, is_last_brand, split, split_code};
use super::{SurveyColumn, SurveyMapping, SurveyReading, SurveyRole as Role};
use crate::input::cell::number::{self, DecimalMark};
use crate::input::cell::scale;
use crate::input::reading::ColumnPreview;
use std::collections::BTreeMap;

/// One column, or the columns of one grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub title: String,
    /// `None` if it is not used.
    pub role: Option<Role>,
    /// Positions in the preview.
    pub columns: Vec<usize>,
    /// The mapping's entry for each column, if it is used.
    pub entries: Vec<SurveyColumn>,
}

/// A header's question and item, whether it is worded or coded.
pub(super) fn parts(wording: &str) -> Option<(&str, &str)> {
    split(wording).or_else(|| split_code(wording))
}

impl SurveyReading {
    /// `earlier` has the entries that columns had in other roles. What was one question then stays one.
    pub fn outline(&self, earlier: &[&SurveyColumn]) -> Vec<Question> {
        let entries: BTreeMap<&str, &SurveyColumn> =
            self.mapping.columns.iter().map(|entry| (entry.column.as_str(), entry)).collect();
        let (mut questions, mut places) = (Vec::<Question>::new(), BTreeMap::new());
        for (index, column) in self.preview.columns.iter().enumerate() {
            let (entry, stem) =
                (entries.get(column.name.as_str()).copied(), parts(&column.wording).map(|(stem, _)| stem));
            let role = entry.map(|entry| entry.role);
            let was = earlier.iter().find(|own| own.column == column.name && own.role.has_brand());
            let stood_alone = || {
                let is_akin = |other: &&ColumnPreview| stem.is_some() && parts(&other.wording).map(|own| own.0) == stem;
                earlier.iter().any(|own| own.column == column.name && !own.role.has_brand())
                    && self.preview.columns.iter().filter(is_akin).count() < 2
            };
            let grid = match role {
                Some(Role::Rating) => entry.map(SurveyColumn::driver_name),
                Some(Role::Intention) if !stood_alone() => Some(""),
                Some(Role::Frequency) if entry.is_some_and(|entry| entry.summed) => Some(""),
                _ if was.is_some() => was.map(|was| stem.or(was.driver.as_deref()).unwrap_or_default()),
                Some(_) => None,
                None => stem,
            };
            let place = grid.map_or(questions.len(), |grid| *places.entry((role, grid)).or_insert(questions.len()));
            match questions.get_mut(place) {
                Some(question) => {
                    question.title = stem.filter(|stem| !stem.is_empty()).unwrap_or(&question.title).into()
                }
                None => questions.push(Question {
                    title: column.wording.clone(),
                    role,
                    columns: Vec::new(),
                    entries: Vec::new(),
                }),
            }
            questions[place].columns.push(index);
            questions[place].entries.extend(entry.cloned());
        }
        questions
    }

    /// An entry for each of a question's columns in another role, with drivers and brands named after the headers.
    pub fn entries_as(&self, question: &Question, role: Role) -> Vec<SurveyColumn> {
        let mut entries = Vec::new();
        let columns = || question.columns.iter().map(|&index| &self.preview.columns[index]);
        let is_long = self.mapping.has(Role::RatedBrand);
        for (index, column) in columns().enumerate() {
            let (stem, item) =
                parts(&column.wording).filter(|_| !is_long).unwrap_or((&column.wording, &column.wording));
            let known = question.entries.get(index).and_then(|entry| entry.brand.clone());
            // An item such as "M1" is no name, so a brand is numbered after it and a statement keeps its header.
            let is_coded = split_code(&column.wording).is_some();
            let name = if is_coded { brand_name(item) } else { item.into() };
            let brand = known.or_else(|| self.brand_of_item(item)).unwrap_or(name);
            let item = if is_coded { &column.wording } else { item };
            let driver = if role == Role::Relationship && !is_last_brand(item) { item } else { stem };
            entries.push(SurveyColumn {
                driver: role.has_driver().then(|| driver.into()),
                brand: Some(brand).filter(|_| role.has_brand() && !is_long),
                summed: role == Role::Frequency && question.columns.len() > 1,
                ..SurveyColumn::new(&column.name, role)
            });
        }
        entries
    }

    /// The brand that the same item stands for in another grid.
    fn brand_of_item(&self, item: &str) -> Option<String> {
        let is_alike = |wording: &str| parts(wording).is_some_and(|(_, other)| other == item);
        let mut alike = self.preview.columns.iter().filter(|column| is_alike(&column.wording));
        alike.find_map(|column| self.mapping.columns.iter().find(|entry| entry.column == column.name)?.brand.clone())
    }

    /// The brands that have columns of their own, and any that answers count as.
    pub fn brands(&self) -> Vec<String> {
        let mut brands: Vec<String> = Vec::new();
        let named = self.mapping.columns.iter().filter_map(|entry| entry.brand.as_ref());
        for brand in named.chain(self.brand_answers.iter().filter_map(|answer| answer.brand.as_ref())) {
            brands.extend((!brands.contains(brand)).then(|| brand.clone()));
        }
        brands
    }

    /// Each label or code of a question, and the number that it stands for, lowest first.
    pub fn labels(&self, question: &Question) -> Vec<(String, Option<f64>)> {
        let mut labels = question.entries.first().map(|entry| entry.values.clone()).unwrap_or_default();
        let rate = question
            .entries
            .first()
            .filter(|entry| entry.role == Role::Frequency)
            .and_then(SurveyColumn::times_a_year)
            .unwrap_or(1.0);
        for answers in question.columns.iter().map(|&index| &self.preview.columns[index].answers) {
            for answer in answers {
                let mark = self.mapping.decimal_mark.unwrap_or(DecimalMark::Point);
                let code = scale::code_number(answer).filter(|_| question.role.is_some_and(Role::has_driver));
                let number = number::parse(answer).map(|number| number.under(mark)).or(code);
                if number.is_none() || answers.len() <= 12 {
                    labels.entry(answer.clone()).or_insert(number.map(|number| number * rate));
                }
            }
        }
        let mut labels: Vec<_> = labels.into_iter().collect();
        labels.sort_by(|a, b| a.1.unwrap_or(f64::MAX).total_cmp(&b.1.unwrap_or(f64::MAX)));
        labels
    }
}

impl SurveyMapping {
    /// Changes the entry of each of a question's columns.
    pub fn change(&mut self, question: &Question, change: impl FnMut(&mut SurveyColumn)) {
        self.columns
            .iter_mut()
            .filter(|entry| question.entries.iter().any(|own| own.column == entry.column))
            .for_each(change);
    }
}

/// The same labels on a scale that runs the other way.
pub fn reversed(labels: Vec<(String, Option<f64>)>) -> Vec<(String, Option<f64>)> {
    let values = || labels.iter().filter_map(|(_, value)| *value);
    let ends = values().fold(f64::INFINITY, f64::min) + values().fold(f64::NEG_INFINITY, f64::max);
    labels.into_iter().map(|(label, value)| (label, value.map(|value| ends - value))).collect()
}
