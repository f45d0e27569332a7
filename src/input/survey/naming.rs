//! Renaming, merging and unmerging a survey's brands and drivers. Each gives the mapping that results.

use super::outline::{Question, parts};
use super::{SurveyColumn, SurveyMapping, SurveyReading};
use crate::input::words::key;
use crate::problem::{Result, quoted, refuse};

impl SurveyReading {
    /// If another brand has that name, they merge and its ratings serve.
    pub fn with_brand_renamed(&self, old: &str, new: &str) -> Result<SurveyMapping> {
        let (mut mapping, brands) = (self.mapping.clone(), self.brands());
        if new.is_empty() {
            return refuse("a brand needs a name", "to leave it out, call it Other");
        }
        let taken = brands.iter().find(|brand| *brand != old && key(brand) == key(new));
        let merged = self.brand_answers.iter().find(|answer| key(&answer.text) == key(new));
        if let Some(other) = merged.and_then(|answer| answer.brand.as_ref()).filter(|other| *other != old)
            && taken.is_none()
        {
            return refuse(format!("{} counts as {other}", quoted(new)), "change that below, or choose another name");
        }
        let new = taken.map_or(new, String::as_str);
        if new == "Other" || taken.is_some() {
            mapping.columns.retain(|entry| entry.brand.as_deref() != Some(old));
        }
        for brand in mapping.columns.iter_mut().map(|entry| &mut entry.brand).chain(mapping.brands.values_mut()) {
            if brand.as_deref() == Some(old) {
                *brand = Some(new.into());
            }
        }
        for answer in self.brand_answers.iter().filter(|answer| answer.brand.as_deref() == Some(old)) {
            mapping.brands.entry(answer.text.clone()).or_insert(Some(new.into()));
        }
        if taken.is_none() {
            self.restore_columns(&mut mapping, new);
        }
        Ok(mapping)
    }

    /// With none, it is no answer.
    pub fn with_answer_counted_as(&self, text: &str, brand: Option<String>) -> SurveyMapping {
        let mut mapping = self.mapping.clone();
        if let Some(brand) = brand.as_ref().filter(|brand| !self.brands().contains(brand)) {
            self.restore_columns(&mut mapping, brand);
        }
        mapping.brands.insert(text.into(), brand);
        mapping
    }

    /// Columns for different brands that take one name become one grid.
    pub fn with_driver_renamed(&self, question: &Question, name: &str) -> Result<SurveyMapping> {
        if name.is_empty() {
            return refuse("a driver needs a name", "to leave it out, change its role");
        }
        let is_own = |entry: &SurveyColumn| question.entries.iter().any(|own| own.column == entry.column);
        let clashes = |entry: &SurveyColumn| {
            let is_namesake = entry.role.has_driver() && !is_own(entry) && key(entry.driver_name()) == key(name);
            is_namesake && question.entries.iter().any(|own| own.brand == entry.brand || own.role != entry.role)
        };
        if self.mapping.columns.iter().any(clashes) {
            return refuse(format!("another driver is called {}", quoted(name)), "choose another name");
        }
        let mut mapping = self.mapping.clone();
        mapping.change(question, |entry| entry.driver = Some(name.into()));
        Ok(mapping)
    }

    /// A brand that comes out of a merger takes back its own column in each grid.
    fn restore_columns(&self, mapping: &mut SurveyMapping, brand: &str) {
        if brand == "Other" || mapping.columns.iter().any(|entry| entry.brand.as_deref() == Some(brand)) {
            return;
        }
        let columns = &self.preview.columns;
        let entry_of = |name: &str| self.mapping.columns.iter().find(|entry| entry.column == name);
        for column in columns.iter().filter(|column| entry_of(&column.name).is_none()) {
            let Some((stem, _)) = parts(&column.wording).filter(|(_, item)| key(item) == key(brand)) else { continue };
            let grid = columns.iter().filter(|other| parts(&other.wording).is_some_and(|(own, _)| own == stem));
            if let Some(sibling) = grid.filter_map(|other| entry_of(&other.name)).find(|own| own.brand.is_some()) {
                let (column, brand) = (column.name.clone(), Some(brand.into()));
                mapping.columns.push(SurveyColumn { column, brand, wording: None, ..sibling.clone() });
            }
        }
        mapping.columns.sort_by_key(|entry| columns.iter().position(|column| column.name == entry.column));
    }
}
