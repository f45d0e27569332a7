//! The page's state, driven as a user drives it. No edit may lose work or change whose figures are shown.

mod background;
mod edits;
mod keeping;
mod walk;
mod waves;

use crate::tab::Tab;
use customer_equity::internal::input::survey::{SurveyMapping, SurveyReading, SurveyRole, outline::Question};
use customer_equity::internal::project::*;
use customer_equity::internal::report::Topic;
use customer_equity::internal::session::Reading;
use customer_equity::problem::Result;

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

    /// A refusal leaves the mapping as it is.
    fn mapping(&self, renamed: Result<SurveyMapping>) -> Command {
        Command::Map(Box::new(Mapping::Survey(renamed.unwrap_or_else(|_| self.reading().mapping.clone()))))
    }

    fn renaming_brand(&self, old: &str, new: &str) -> Command {
        self.mapping(self.reading().with_brand_renamed(old, new))
    }

    fn renaming_driver(&self, old: &str, new: &str) -> Command {
        let is_its = |question: &Question| question.entries.iter().any(|entry| entry.driver_name() == old);
        let Some(question) = self.reading().outline(&[]).into_iter().find(is_its) else { return Command::KeepScenario };
        self.mapping(self.reading().with_driver_renamed(&question, new))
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
