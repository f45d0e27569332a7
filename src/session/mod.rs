//! What a worker holds between requests: the table, the fitted models and the jobs. It needs no browser.

mod examples;
mod panel;
pub mod project;
mod protocol;
mod survey;

pub use examples::EXAMPLE_SEED;
pub use protocol::*;

use crate::export::{deck, templates, text, workbook};
use crate::input::cell::number::is_currency_code;
use crate::input::{Source, Table, words};
use crate::jobs::{Jobs, Packed};
use crate::panel::PanelAnalysis;
use crate::problem::{Problem, Result};
use crate::report::{self, Section, Topic, Writer, scenarios};
use crate::survey::SurveyAnalysis;

#[derive(Default)]
pub struct Session {
    table: Table,
    marketing: Option<Table>,
    is_stored: bool,
    /// The last mapping that worked, and its analysis.
    working: Option<(Mapping, Analysis)>,
    /// What that reading left out or assumed.
    cautions: Vec<String>,
    /// Until a new file first gives results, its own currency is taken.
    is_new: bool,
    jobs: Jobs,
}

enum Analysis {
    Survey(Box<SurveyAnalysis>),
    Panel(Box<PanelAnalysis>),
}

impl Session {
    /// Returns the last reply. Any before it go to `tell`.
    pub fn handle(&mut self, request: Request, files: Vec<NamedBytes>, tell: &mut dyn FnMut(Reply)) -> Reply {
        let reply = match request {
            Request::Open { mapping, settings } => self.open(files, &mapping, *settings, tell),
            Request::OpenExample { mapping, seed, settings } => {
                let settings = settings.map_or_else(|| examples::settings(mapping.kind()), |settings| *settings);
                self.open(vec![examples::file(mapping.kind(), seed)], &mapping, settings, tell)
            }
            Request::Map { mapping, settings } => Ok(self.read(&mapping, *settings, tell)),
            Request::Remap(settings) => {
                let (name, bytes) = files.into_iter().next().unwrap_or_default();
                project::from_json(&bytes)
                    .map(|mapping| self.read(&mapping, *settings, tell))
                    .map_err(|refusal| refusal.in_file(&name))
            }
            Request::Show { settings, topic, focus, workers } => {
                self.jobs.defer_to(workers);
                self.show(&settings, topic, &focus).map(|page| {
                    let (tickets, inputs) = self.jobs.take_tickets();
                    inputs.into_iter().for_each(|inputs| tell(Reply::File(("inputs".into(), inputs.0))));
                    Reply::Shown(Box::new(page), tickets)
                })
            }
            Request::Lesson(george) => Ok(Reply::Taught(Box::new(report::lesson::section(&george)))),
            Request::Absorb(key, outcomes) => {
                self.jobs.absorb(key, outcomes);
                Ok(Reply::Done)
            }
            Request::Work(batch) => {
                let inputs = Packed(files.into_iter().next().unwrap_or_default().1);
                for work in [crate::panel::work, crate::survey::work] {
                    work(&batch, &inputs, &mut |step, outcome| tell(Reply::Outcomes(vec![(step, outcome)])));
                }
                Ok(Reply::Done)
            }
            Request::Export(export) => self.export(&export).map(|file| {
                tell(Reply::File(file));
                Reply::Done
            }),
        };
        reply.unwrap_or_else(Reply::Refused)
    }

    fn open(
        &mut self,
        files: Vec<NamedBytes>,
        mapping: &Mapping,
        settings: Settings,
        tell: &mut dyn FnMut(Reply),
    ) -> Result<Reply> {
        tell(Reply::Stage("Reading the file".into()));
        if let Some((name, bytes)) = files.first().filter(|(name, bytes)| project::is_project(name, bytes)) {
            let mut project = project::read(bytes).map_err(|refusal| refusal.in_file(name))?;
            let saved = files.get(1).map_or(Ok(project.settings), |(_, latest)| project::from_json(latest))?;
            (self.table, self.marketing, self.is_stored) = (project.tables.remove(0), project.tables.pop(), true);
            // A project that is opened again after a stop carries on from where the user was.
            let is_fresh = *mapping == Mapping::detected(mapping.kind());
            return Ok(if is_fresh {
                self.read(&project.mapping, saved, tell)
            } else {
                self.read(mapping, settings, tell)
            });
        }
        self.is_new = *mapping == Mapping::detected(mapping.kind());
        let locations = [mapping.location(), Default::default()];
        let mut tables = files
            .into_iter()
            .zip(locations)
            .map(|((name, bytes), location)| Source { name: &name, bytes: &bytes }.table(&location));
        self.table = tables.next().transpose()?.unwrap_or_default();
        self.marketing = tables.next().transpose()?;
        let reply = self.read(mapping, settings.clone(), tell);
        // A file dropped on the wrong question is opened as what it is.
        let kinds = [Kind::Survey, Kind::Panel].map(Mapping::detected);
        if let (None, Some(asked)) = (&self.working, kinds.iter().position(|detected| detected == mapping)) {
            let second = self.read(&kinds[1 - asked], settings, tell);
            if self.working.is_some() {
                return Ok(second);
            }
        }
        Ok(reply)
    }

    fn read(&mut self, mapping: &Mapping, mut settings: Settings, tell: &mut dyn FnMut(Reply)) -> Reply {
        tell(Reply::Stage("Checking the data".into()));
        let fitting = &mut || tell(Reply::Stage("Fitting the model".into()));
        let (reading, opened) = match mapping {
            Mapping::Survey(mapping) => survey::read(&self.table, mapping, &mut settings.survey, fitting),
            Mapping::Panel(mapping) => {
                panel::read(&self.table, self.marketing.as_ref(), mapping, &mut settings.panel, fitting)
            }
        };
        let mut data = Data { reading, refusal: None, summary: String::new(), is_stored: self.is_stored };
        match opened {
            Ok((analysis, summary)) => {
                if let Analysis::Panel(analysis) = &analysis
                    && let Some(code) = analysis.panel.currency.as_deref().filter(|_| self.is_new)
                {
                    settings.currency = currency_sign(code).unwrap_or(settings.currency);
                }
                self.is_new = false;
                self.working = Some((data.mapping(), analysis));
                self.cautions = data.cautions().into();
                data.summary = summary;
                self.jobs.forget();
            }
            Err(refusal) => data.refusal = Some(refusal),
        }
        Reply::Read(Box::new(data), Box::new(settings))
    }

    fn show(&mut self, settings: &Settings, topic: Topic, focus: &Focus) -> Result<Page> {
        let (mapping, analysis) = self.working.as_mut().ok_or_else(nothing_open)?;
        let (all, is_report) = (mapping.kind().topics(), topic == Topic::Report);
        let (mut sections, mut last) = (Vec::new(), None);
        for &shown in all.iter().filter(|&&own| own == topic || is_report) {
            let compared = (shown == Topic::Scenarios).then(|| analysis.compare(settings, focus));
            let (section, facts) = match analysis {
                Analysis::Survey(analysis) => {
                    survey::show(analysis, settings, shown, focus, &mut self.jobs, is_report)?
                }
                Analysis::Panel(analysis) => panel::show(analysis, settings, shown, focus, &mut self.jobs, is_report)?,
            };
            let mut section = compared.unwrap_or(section);
            // Data has its own account, and the assumptions are no finding.
            if !matches!(shown, Topic::Data | Topic::Report) && !section.exhibits.is_empty() {
                section.cautions.extend(self.cautions.iter().cloned());
            }
            let section = if is_report { section.for_paper() } else { section };
            if !is_report || !section.exhibits.is_empty() {
                sections.push(if section.title.is_empty() {
                    Section { title: shown.title().into(), ..section }
                } else {
                    section
                });
            }
            last = Some(facts);
        }
        Ok(Page { topic, sections, facts: last.ok_or_else(nothing_open)? })
    }

    fn export(&mut self, export: &Export) -> Result<NamedBytes> {
        let stem = words::stem(&self.table.file);
        let named = |ending: &str| format!("{stem}{ending}");
        let working = self.working.as_mut().ok_or_else(nothing_open);
        Ok(match export {
            Export::Example { kind, seed } => examples::file(*kind, *seed),
            Export::Truth { kind, seed } => examples::truth(*kind, *seed),
            Export::SurveyTemplate(asked) => (
                "survey-template.csv".into(),
                templates::survey(&asked.brands, &asked.drivers, &asked.relationship_drivers),
            ),
            Export::Questionnaire(asked) => (
                "questionnaire.txt".into(),
                templates::questionnaire(&asked.brands, &asked.drivers, &asked.relationship_drivers),
            ),
            Export::PanelTemplate(asked) => ("panel-template.csv".into(), templates::panel(&asked.brands)),
            Export::Project(settings) | Export::KeptCopy(settings) => {
                let keeps_ids = settings.keep_ids && matches!(export, Export::Project(_));
                let bytes = project::write(settings, &working?.0, &self.table, self.marketing.as_ref(), keeps_ids)?;
                (named(&format!(".{}", project::EXTENSION)), bytes)
            }
            Export::Settings(settings) => (named(" settings.json"), project::to_json(settings)?),
            Export::Mapping => (named(" mapping.json"), project::to_json(&working?.0)?),
            Export::People(settings, focus) => {
                let (ending, (table, mut cautions)) = match &mut working?.1 {
                    Analysis::Survey(analysis) => {
                        (" respondents.csv", survey::people(analysis, settings, &mut self.jobs)?)
                    }
                    Analysis::Panel(analysis) => {
                        (" households.csv", panel::people(analysis, settings, focus, &mut self.jobs)?)
                    }
                };
                cautions.extend(self.cautions.iter().cloned());
                (named(ending), text::csv(&table, &cautions))
            }
            Export::Workbook(document) => (format!("{}.xlsx", document.title), workbook::write(document)?),
            Export::Deck(document, pictures) => (format!("{}.pptx", document.title), deck::write(document, pictures)?),
        })
    }
}

impl Analysis {
    fn compare(&mut self, settings: &Settings, focus: &Focus) -> Section {
        let now = Scenario { name: "Now".into(), survey: settings.survey.clone(), panel: settings.panel.clone() };
        let summarise = |scenario: &Scenario| match self {
            Self::Survey(analysis) => (scenario.name.clone(), survey::summary(analysis, &scenario.survey)),
            Self::Panel(analysis) => (scenario.name.clone(), panel::summary(analysis, &scenario.panel, focus)),
        };
        scenarios::section(
            &[&now].into_iter().chain(&settings.scenarios).map(summarise).collect::<Vec<_>>(),
            Writer { currency: &settings.currency },
        )
    }
}

/// A garbled sign stands for no known currency.
fn currency_sign(code: &str) -> Option<String> {
    let known = CURRENCIES.iter().find(|(sign, codes)| *sign == code || words::is_any(code, codes));
    known.map(|(sign, _)| sign.to_string()).or(is_currency_code(code).then(|| code.into()))
}

fn nothing_open() -> Problem {
    Problem::new("no analysis is open", "open a file or an example")
}

/// Drops from a setting the brands that the data no longer has.
fn keep_brands(setting: &mut Option<crate::assumptions::PerBrand>, brands: &[String]) {
    if let Some(crate::assumptions::PerBrand::Each(each)) = setting {
        each.retain(|brand, _| brands.contains(brand));
    }
}
