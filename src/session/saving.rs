//! The files that the engine writes.

use super::study::View;
use super::tables::Halt;
use super::{Export, Parcel, Reply, Sample, Selection, Session, Tell, examples};
use crate::export::{templates, text};
use crate::input::words::stem;
use crate::problem::{Problem, Refusal};
use crate::project::Project;
use crate::project::file::{self, Headline, Work};

impl Session {
    pub(super) fn export(&mut self, project: &Project, export: &Export, tell: Tell) -> Result<Parcel, Halt> {
        let mut project = project.clone();
        let named = |ending: &str| format!("{}{ending}", stem(&project.dataset().file.name));
        let (archive, mapping) = (named(&format!(".{}", file::EXTENSION)), named(" mapping.json"));
        let (read, jobs) = self.read(&mut project, tell)?;
        let Some((study, _)) = &mut read.study else {
            let problem = Problem::new("the file awaits an answer under Data", "settle that first, or undo the change");
            return Err(Refusal::from(problem).into());
        };
        let view = View {
            project: &project,
            assumptions: &project.assumptions,
            selection: &Selection::default(),
            is_report: false,
        };
        let mut work = || {
            let summary = study.summary(view).ok();
            let headlines = summary.iter().flat_map(|summary| summary.measures());
            let headlines = headlines.filter_map(|own| {
                Some(Headline { key: own.key.clone(), value: own.value.filter(|value| value.is_finite())? })
            });
            Work::write(&project, headlines.collect())
        };
        Ok(match export {
            Export::Mapping => Parcel::file(mapping, file::to_json(&project.dataset().mapping)?),
            Export::People(selection) => {
                // A list that is taken away has its final cautions, so their jobs run here.
                jobs.defer_to(None);
                let mut people = study.people(View { selection, ..view }, jobs)?;
                people.cautions.extend(read.data.cautions().iter().cloned());
                let name = format!("{} {}.csv", stem(&project.dataset().file.name), people.name);
                Parcel::file(name, text::csv(&people.table, &people.cautions))
            }
            Export::Project => {
                let work = work()?;
                Parcel::file(archive, self.archive(&project, work, project.keep_ids)?)
            }
            Export::KeptCopy { with_data } => {
                let mut files = vec![work()?];
                if *with_data {
                    files.push(self.archive(&project, files[0].clone(), false)?);
                }
                Parcel { reply: Reply::Written(project.dataset().file.name.clone()), files }
            }
        })
    }

    fn archive(&self, project: &Project, work: Vec<u8>, keeps_ids: bool) -> Result<Vec<u8>, Halt> {
        let mut datasets = Vec::new();
        for dataset in &project.datasets {
            datasets.push((&dataset.mapping, self.store.tables(dataset)?));
        }
        Ok(file::write(work, &datasets, keeps_ids)?)
    }
}

pub fn sample(sample: &Sample) -> Parcel {
    match sample {
        &Sample::Example { kind, seed } => Parcel::file(examples::name(kind, seed, ".csv"), examples::csv(kind, seed)),
        &Sample::Truth { kind, seed } => {
            Parcel::file(examples::name(kind, seed, " true parameters.json"), examples::truth(kind, seed))
        }
        Sample::SurveyTemplate(asked) => Parcel::file(
            "survey-template.csv".into(),
            templates::survey(&asked.brands, &asked.drivers, &asked.relationship_drivers),
        ),
        Sample::Questionnaire(asked) => Parcel::file(
            "questionnaire.txt".into(),
            templates::questionnaire(&asked.brands, &asked.drivers, &asked.relationship_drivers),
        ),
        Sample::PanelTemplate(asked) => Parcel::file("panel-template.csv".into(), templates::panel(&asked.brands)),
    }
}
