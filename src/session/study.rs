//! What a session asks of an analysis, whatever its kind, and what both kinds need to answer.

use super::{Data, Facts, Flag, Reading, Selection};
use crate::analysis::{Analysis, Answer, Tables};
use crate::assumptions::PerBrand;
use crate::jobs::Jobs;
use crate::panel::analysis::PanelAnalysis;
use crate::problem::{Problem, Refusal, Result, quoted_list};
use crate::project::{Assumptions, BrandId, Found, Mapping, Project, Setting, Subject};
use crate::report::scenarios::Summary;
use crate::report::{self, Section, Topic};
use crate::survey::analysis::SurveyAnalysis;

pub trait Study {
    /// The brands and drivers in the data, and what else there is to say of it.
    fn contents(&self, reading: &Reading) -> Contents;

    /// A section for each of `topics`. The scenarios' is left empty.
    fn show(&mut self, view: View, topics: &[Topic], jobs: &mut Jobs) -> Result<Sections>;

    fn summary(&mut self, view: View) -> Result<Summary>;

    fn people(&mut self, view: View, jobs: &mut Jobs) -> Result<People>;
}

pub struct Contents {
    pub brands: Vec<Found>,
    pub drivers: Vec<Found>,
    /// The respondents, or the households that bought in a whole period.
    pub people: usize,
    pub summary: String,
    /// The code or sign that the file gives its amounts.
    pub currency: Option<String>,
}

/// A project under its own assumptions or a scenario's.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub project: &'a Project,
    pub assumptions: &'a Assumptions,
    pub selection: &'a Selection,
    /// A report is handed on, so it knows people only by their serial numbers.
    pub is_report: bool,
}

#[derive(Default)]
pub struct Sections {
    pub sections: Vec<Section>,
    pub facts: Facts,
    pub flags: Vec<Flag>,
    /// Why the brand in focus has no figures, where others have.
    pub obstacle: Option<Refusal>,
}

pub struct People {
    pub name: &'static str,
    pub table: report::Table,
    pub cautions: Vec<String>,
}

/// The one place where a mapping's kind chooses the analysis.
pub fn read(tables: Tables, mapping: &Mapping) -> (Data, Option<Box<dyn Study>>) {
    let (reading, study): (Reading, Result<Box<dyn Study>>) = match mapping {
        Mapping::Survey(mapping) => {
            let (reading, analysis) = SurveyAnalysis::read(tables, mapping);
            (Reading::Survey(reading), analysis.map(|analysis| Box::new(analysis) as _))
        }
        Mapping::Panel(mapping) => {
            let (reading, analysis) = PanelAnalysis::read(tables, mapping);
            (Reading::Panel(reading), analysis.map(|analysis| Box::new(analysis) as _))
        }
    };
    (Data { reading, refusal: study.as_ref().err().cloned(), summary: String::new() }, study.ok())
}

/// What a section's queries came to.
pub struct Answers<Q> {
    pub pending: Vec<Q>,
    /// Why each of those that are unavailable is, in sentences.
    pub cautions: Vec<String>,
}

impl<Q> Answers<Q> {
    pub fn ask<A: Analysis<Query = Q>>(
        analysis: &mut A,
        queries: Vec<Q>,
        settings: &A::Settings,
        result: &mut A::Result,
        jobs: &mut Jobs,
    ) -> Self {
        let mut answers = Self { pending: Vec::new(), cautions: Vec::new() };
        for query in queries {
            match analysis.ask(&query, settings, result, jobs) {
                Answer::Ready => {}
                Answer::Pending => answers.pending.push(query),
                Answer::Unavailable(refusal) => answers.cautions.push(refusal.in_words()),
            }
        }
        answers
    }

    pub fn mark(self, mut section: Section) -> Section {
        section.is_pending = !self.pending.is_empty();
        section.cautions.extend(self.cautions);
        section
    }
}

impl Flag {
    pub fn new(subject: Subject, outcome: impl Into<String>, fault: String, hint: &str) -> Self {
        Self { subject, outcome: outcome.into(), reason: Problem::new(fault, hint).into() }
    }

    /// Those that bear on a section, in words.
    pub fn beside(flags: &[Self], topic: Topic) -> Vec<String> {
        let bears = |flag: &&Self| match flag.subject {
            Subject::Setting(Setting::CalibrationPeriods) => topic == Topic::Checks,
            Subject::Setting(_) | Subject::Brands | Subject::Season => true,
            Subject::CompareBy => topic == Topic::Drivers,
            Subject::Promotion => topic == Topic::Promotions,
            Subject::Initiative(_) => matches!(topic, Topic::Initiatives | Topic::Budget | Topic::Scenarios),
            Subject::Curve(_) => topic == Topic::Budget,
        };
        flags.iter().filter(bears).map(Self::in_words).collect()
    }
}

impl View<'_> {
    /// The name of the brand in focus, if it is in the data.
    pub fn focus(&self) -> Option<&str> {
        self.project.brands.name_in_data(self.project.focus?)
    }

    /// Why there are no figures, if the brand in focus has gone. They never pass to another brand unasked.
    pub fn lost_focus(&self) -> Option<Refusal> {
        let name = self.project.brands.name(self.project.focus.filter(|_| self.focus().is_none())?);
        let hint = "choose another brand, or undo the change that took it away";
        Some(
            Problem::new(format!("the brand in focus, {}, is no longer in the data", quoted_list([name])), hint).into(),
        )
    }

    pub fn whole_number(&self, setting: Setting) -> Option<u32> {
        self.assumptions.number(setting).map(|number| number.round() as u32)
    }

    /// The fault, if some of those brands are not in the data.
    pub fn absent(&self, brands: impl IntoIterator<Item = BrandId>) -> Option<String> {
        let roster = &self.project.brands;
        let names: Vec<&str> =
            brands.into_iter().filter(|&id| roster.name_in_data(id).is_none()).map(|id| roster.name(id)).collect();
        let verb = if names.len() == 1 { "is" } else { "are" };
        (!names.is_empty()).then(|| format!("{} {verb} no longer in the data", quoted_list(names)))
    }

    pub fn per_brand(&self, setting: Setting, flags: &mut Vec<Flag>) -> Option<PerBrand> {
        let value = self.assumptions.value(setting);
        if !value.differs {
            return value.all.map(PerBrand::All);
        }
        if let Some(fault) = self.absent(value.by_brand.keys().copied()) {
            let outcome = format!("A {} is kept and not used.", setting.name());
            flags.push(Flag::new(Subject::Setting(setting), outcome, fault, "clear it under Assumptions"));
        }
        let each = self.project.brands.ids().into_iter().filter_map(|(name, id)| Some((name.into(), value.of(id)?)));
        Some(PerBrand::Each(each.collect()))
    }
}
