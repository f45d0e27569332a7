//! What a worker does with each request. All that it holds is a cache: its replies follow from the request and the files.

pub mod examples;
pub mod formats;
mod opening;
mod page;
mod panel;
mod protocol;
mod reading;
mod saving;
mod scenarios;
mod study;
mod survey;
mod tables;

pub use page::*;
pub use protocol::*;

use crate::input::panel::{WHOLE_BUSINESS, season};
use crate::jobs::{Jobs, Packed};
use crate::project::{Assumptions, Project};
use crate::report::{self, Topic};
use reading::Read;
use study::{Sections, View};
use tables::{Halt, Store, unreadable};

#[derive(Default)]
pub struct Session {
    store: Store,
    read: Option<Read>,
    /// The reading that the page has.
    told: Option<Data>,
    jobs: Jobs,
}

/// Sends a reply that more will follow.
type Tell<'a> = &'a mut dyn FnMut(Reply);

impl Session {
    /// `attachment` is the file beside the request, if there is one and it could be read.
    pub fn handle(&mut self, request: Request, attachment: Option<Vec<u8>>, tell: Tell) -> Option<Parcel> {
        let answer = match request {
            Request::Absorb(key, outcomes) => {
                self.jobs.absorb(key, outcomes);
                return None;
            }
            Request::Work(batch) => {
                let inputs = Packed(attachment.unwrap_or_default());
                for work in [crate::panel::work, crate::survey::work] {
                    work(&batch, &inputs, &mut |step, outcome| tell(Reply::Outcomes(vec![(step, outcome)])));
                }
                Ok(Reply::Done.into())
            }
            Request::Load { table, is_converted } => self.load(table, attachment, is_converted),
            Request::Open(opening) => self.open(opening, tell).map(|opened| Reply::Opened(Box::new(opened)).into()),
            Request::Show(show) => self.show(show, tell),
            Request::Export(project, export) => self.export(&project, &export, tell),
            Request::Sample(sample) => Ok(saving::sample(&sample)),
            Request::Lesson(george) => Ok(Reply::Taught(Box::new(report::lesson::section(&george))).into()),
            Request::WarmUp => self.warm_up().map(|()| Reply::Done.into()),
            Request::Convert(_) | Request::Write(_) => Ok(Reply::Done.into()),
        };
        Some(answer.unwrap_or_else(|halt| match halt {
            Halt::Missing(table) => Reply::Missing(table).into(),
            Halt::Refused(refusal) => Reply::Refused(refusal).into(),
        }))
    }

    fn load(&mut self, table: TableKey, bytes: Option<Vec<u8>>, is_converted: bool) -> Result<Parcel, Halt> {
        let bytes = bytes.ok_or_else(|| unreadable(&table.file))?;
        Ok(if self.store.load(table, bytes, is_converted)? { Reply::Done } else { Reply::Foreign }.into())
    }

    fn show(&mut self, show: Show, tell: Tell) -> Result<Parcel, Halt> {
        let Show { project, topic, selection, workers, has_data } = show;
        let mut completed = Project::clone(&project);
        self.jobs.defer_to(Some(workers));
        let (page, data) = self.page(&mut completed, Some(topic), &selection, tell)?;
        let (tickets, inputs) = self.jobs.take_tickets();
        let data = Some(data).filter(|data| !has_data || self.told.as_ref() != Some(data));
        if data.is_some() {
            self.told.clone_from(&data);
        }
        let shown =
            Shown { completed: Some(completed).filter(|completed| *completed != *project), data, page, tickets };
        Ok(Parcel { reply: Reply::Shown(Box::new(shown)), files: inputs.into_iter().map(|inputs| inputs.0).collect() })
    }

    /// Reads the project's data, unless that is how it was last read, and completes the project.
    fn read(&mut self, project: &mut Project, tell: Tell) -> Result<(&mut Read, &mut Jobs), Halt> {
        self.store.require(&project.datasets)?;
        if let Some(file) = project.dataset_mut().monthly_sales.take() {
            let key = TableKey::new(&file, Default::default());
            let season = season::read(self.store.get(&key).ok_or(Halt::Missing(key))?)?;
            project.assumptions.season = Some(season.map(|month| (100.0 * month).round()));
        }
        let tables = self.store.tables(project.dataset())?;
        reading::carry(project.dataset_mut(), tables)?;
        // The old analysis goes first, so that two are never in memory.
        self.read.take_if(|read| !read.is_of(project.dataset()));
        let read = self.read.get_or_insert_with(|| {
            tell(Reply::Stage("Checking the data".into()));
            self.jobs.forget();
            let read = Read::new(project.dataset(), tables);
            tell(Reply::Stage("Fitting the model".into()));
            read
        });
        read.complete(project);
        Ok((read, &mut self.jobs))
    }

    /// With no topic, the page has no sections.
    fn page(
        &mut self,
        project: &mut Project,
        topic: Option<Topic>,
        selection: &Selection,
        tell: Tell,
    ) -> Result<(Page, Data), Halt> {
        let (read, jobs) = self.read(project, tell)?;
        let (mut data, is_report) = (read.data.clone(), topic == Some(Topic::Report));
        let mut page = Page { topic: topic.unwrap_or_default(), obstacle: data.refusal.clone(), ..Page::default() };
        let Some((study, _)) = &mut read.study else { return Ok((page, data)) };
        let mut topics = project.kind().topics().to_vec();
        topics.retain(|&own| is_report || Some(own) == topic);
        let view = View { project, assumptions: &project.assumptions, selection, is_report };
        let shown = study.show(view, &topics, jobs).unwrap_or_else(|refusal| {
            // If the usual assumptions give figures, the fault is in the user's, which they need the controls to mend.
            let usual = study.show(View { assumptions: &Assumptions::default(), ..view }, &[], jobs);
            if usual.is_err() {
                data.refusal = Some(refusal.clone());
            }
            Sections { obstacle: Some(refusal), ..usual.unwrap_or_default() }
        });
        for (topic, mut section) in topics.into_iter().zip(shown.sections) {
            if topic == Topic::Scenarios {
                section = read.scenarios.compare(study.as_mut(), view);
            } else if !matches!(topic, Topic::Data | Topic::Report) {
                section.cautions.extend(Flag::beside(&shown.flags, topic));
            }
            // Data has its own account, and the assumptions are no finding.
            if !matches!(topic, Topic::Data | Topic::Report) && !section.exhibits.is_empty() {
                section.cautions.extend(data.cautions().iter().cloned());
            }
            if section.title.is_empty() {
                section.title = topic.title().into();
            }
            if !is_report {
                page.sections.push(section);
            } else if section.is_pending || !section.exhibits.is_empty() {
                page.sections.push(section.for_paper());
            }
        }
        // A file with no brands may yet be given some, and one of those is then to be in focus.
        if let Some(first) = shown.facts.brands.first().filter(|first| first.name != WHOLE_BUSINESS) {
            project.focus = project.focus.or(shown.facts.focus);
            project.pin(first.id);
        }
        Ok((Page { facts: shown.facts, flags: shown.flags, obstacle: shown.obstacle, ..page }, data))
    }
}
