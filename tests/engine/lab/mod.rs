//! The page's state, driven as a user drives it. No edit may lose work or change whose figures are shown.

mod background;
mod edits;
mod keeping;
mod walk;
mod waves;

use crate::tab::Tab;
use customer_equity::internal::input::survey::{SurveyReading, SurveyRole};
use customer_equity::internal::project::*;
use customer_equity::internal::report::Topic;
use customer_equity::internal::session::Reading;

pub fn set(setting: Setting, value: f64) -> Command {
    Command::Set { setting, brand: None, value: Some(value) }
}

pub fn shift(initiative: InitiativeId, driver: DriverId, size: f64) -> Command {
    Command::ChangeInitiative(initiative, Change::Shift { driver, size, room: [-1.0, 1.0] })
}

/// The edits that take more than one command's worth of looking up, made as the page makes them.
impl Tab {
    pub fn brand(&self, name: &str) -> BrandId {
        self.project().brands.ids()[name]
    }

    pub fn initiative(&self, place: usize) -> Initiative {
        self.project().assumptions.initiatives[place].clone()
    }

    /// The headline figures of a section, without waiting for its jobs.
    pub fn figures(&mut self, topic: Topic) -> Vec<String> {
        let page = self.glance(topic);
        assert_eq!(page.obstacle, None);
        page.sections[0].figures.clone().into_iter().map(|figure| figure.value).collect()
    }

    fn reading(&self) -> &SurveyReading {
        let Reading::Survey(reading) = &self.desk().data.reading else { panic!("not a survey") };
        reading
    }

    fn renaming_brand(&self, old: &str, new: &str) -> Command {
        let mut mapping = self.reading().mapping.clone();
        self.reading().rename_brand(&mut mapping, old, new);
        Command::Map(Box::new(Mapping::Survey(mapping)))
    }

    fn renaming_driver(&self, old: &str, new: &str) -> Command {
        let mut mapping = self.reading().mapping.clone();
        for entry in mapping.columns.iter_mut().filter(|entry| entry.driver_name() == old) {
            entry.driver = Some(new.into());
        }
        Command::Map(Box::new(Mapping::Survey(mapping)))
    }

    fn giving_role(&self, column: &str, role: Option<SurveyRole>) -> Command {
        let reading = self.reading();
        let name = |&index: &usize| reading.preview.columns[index].name.clone();
        let mut questions = reading.outline(&self.project().dataset().shelf.entries()).into_iter();
        let question = questions.find(|own| own.columns.iter().any(|index| name(index) == column)).unwrap();
        Command::SurveyRole {
            columns: question.columns.iter().map(name).collect(),
            entries: role.map(|role| reading.entries_as(&question, role)).unwrap_or_default(),
        }
    }
}
