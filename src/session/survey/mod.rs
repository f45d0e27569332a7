//! A survey's sections, and the queries that each is made from.

mod facts;
mod settings;

use super::study::{Answers, Contents, People, Sections, Study, View};
use super::{Facts, Flag, Reading};
use crate::analysis::Analysis;
use crate::input::survey::SurveyColumn;
use crate::input::words::{counted, key};
use crate::jobs::Jobs;
use crate::problem::Result;
use crate::project::{Found, Setting};
use crate::report::scenarios::{self, Summary};
use crate::report::survey::{budget, checks, drivers, equity, initiatives};
use crate::report::{self, Section, Topic, Writer};
use crate::survey::analysis::{SurveyAnalysis, SurveyQuery as Query};
use crate::survey::{BudgetSettings, SurveySettings};
use settings::{Resolved, resolve};

fn queries(topic: Topic, view: View, settings: &SurveySettings) -> Vec<Query> {
    match topic {
        Topic::Drivers => [Query::Details, Query::Holdout]
            .into_iter()
            .chain(settings.compare_by.clone().map(Query::Comparison))
            .collect(),
        Topic::Equity => vec![Query::Details, Query::Holdout],
        Topic::Initiatives => vec![Query::Risks, Query::Holdout],
        Topic::Budget => {
            vec![Query::Budget(BudgetSettings { total: view.assumptions.number(Setting::Budget) }), Query::Holdout]
        }
        Topic::Checks => vec![Query::Checks],
        _ => Vec::new(),
    }
}

fn are_all_set_aside(view: View, resolved: &Resolved) -> bool {
    let mut own = view.assumptions.initiatives.iter().filter(|own| own.brand == view.project.focus).peekable();
    own.peek().is_some() && own.all(|own| !resolved.ids.contains(&own.id))
}

impl Study for SurveyAnalysis {
    fn contents(&self, reading: &Reading) -> Contents {
        let (survey, mut brands, mut drivers) = (&self.survey, Vec::new(), Vec::new());
        if let Reading::Survey(reading) = reading {
            let asked = |entry: &SurveyColumn| entry.wording.clone().unwrap_or_else(|| entry.column.clone());
            let entries = reading.mapping.columns.iter();
            for name in &survey.brands {
                let columns = entries.clone().filter(|entry| entry.brand.as_ref() == Some(name)).map(asked);
                let answers = reading.brand_answers.iter().filter(|answer| answer.brand.as_ref() == Some(name));
                let sources = columns.chain(answers.map(|answer| answer.text.clone())).collect();
                brands.push(Found { name: name.clone(), sources });
            }
            let rating: Vec<(String, String)> = entries
                .filter(|entry| entry.role.has_driver())
                .map(|entry| (key(entry.driver_name()), asked(entry)))
                .collect();
            for name in survey.drivers.iter().chain(&survey.relationship_drivers) {
                let own = key(name);
                let sources =
                    rating.iter().filter(|(driver, _)| *driver == own).map(|(_, asked)| asked.clone()).collect();
                drivers.push(Found { name: name.clone(), sources });
            }
        }
        let summary = format!(
            "{} rated {} on {}.",
            counted(survey.respondents.len(), "respondent"),
            counted(brands.len(), "brand"),
            counted(drivers.len(), "driver")
        );
        Contents { brands, drivers, people: survey.respondents.len(), summary, currency: None }
    }

    fn show(&mut self, view: View, topics: &[Topic], jobs: &mut Jobs) -> Result<Sections> {
        let resolved = resolve(self, view)?;
        let (settings, writer) = (&resolved.settings, Writer { currency: &view.project.currency });
        let mut result = self.fit(settings)?;
        let obstacle = view.lost_focus();
        let mut sections = Vec::new();
        for &topic in topics.iter().filter(|_| obstacle.is_none()) {
            let answers = Answers::ask(self, queries(topic, view, settings), settings, &mut result, jobs);
            let is_untested = answers.pending.contains(&Query::Holdout);
            let mut section = match topic {
                Topic::Drivers => drivers::section(&result, writer),
                Topic::Equity => {
                    let mut working = self.working(&result.assumptions, view.selection.person.trim());
                    if let Some(working) = working.as_mut().filter(|_| view.is_report) {
                        working.respondent.name = working.respondent.serial.to_string();
                    }
                    equity::section(&result, working.as_ref(), writer)
                }
                Topic::Initiatives => {
                    let chosen = resolved.ids.iter().position(|&id| Some(id) == view.selection.initiative);
                    let all = settings.initiatives.as_deref().unwrap_or_default();
                    initiatives::section(&result, all, chosen, is_untested, writer)
                }
                Topic::Budget => budget::section(&result, is_untested, writer),
                Topic::Checks => checks::section(&result),
                Topic::Report => scenarios::assumptions(report::survey::assumptions(&result)),
                _ => Section::default(),
            };
            if matches!(topic, Topic::Initiatives | Topic::Budget) && are_all_set_aside(view, &resolved) {
                section.lead = format!("{}'s initiatives have no figures.", view.focus().unwrap_or_default());
            }
            sections.push(answers.mark(section));
        }
        let facts = Facts { segments: self.survey.segments.clone(), ..facts::facts(view, &resolved, &result) };
        Ok(Sections { sections, facts, flags: resolved.flags, obstacle })
    }

    fn summary(&mut self, view: View) -> Result<Summary> {
        let resolved = resolve(self, view)?;
        let keys = resolved.ids.iter().map(|id| format!("initiative {}", id.0));
        let summary = scenarios::of_survey(&self.fit(&resolved.settings)?, keys);
        Ok(Summary { cautions: Flag::beside(&resolved.flags, Topic::Scenarios), ..summary })
    }

    fn people(&mut self, view: View, jobs: &mut Jobs) -> Result<People> {
        let resolved = resolve(self, view)?;
        let mut result = self.fit(&resolved.settings)?;
        Answers::ask(self, vec![Query::Respondents, Query::Holdout], &resolved.settings, &mut result, jobs);
        let cautions = [report::survey::cautions(&result), Flag::beside(&resolved.flags, Topic::Equity)].concat();
        Ok(People { name: "respondents", table: equity::list(&result), cautions })
    }
}
