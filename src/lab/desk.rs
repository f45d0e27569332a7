//! One project and the worker that answers for it.
//!
//! An edit shows in the controls at once, and enters the history only when the worker has given figures for it. So one
//! that is refused or cancelled leaves no trace, and costs no redo.

use super::line::Line;
use super::outbox::Outbox;
use super::{Control, Fault};
use crate::jobs::{Ticket, Workers};
use crate::problem::Refusal;
use crate::project::{Command, FileId, Gesture, History, Project};
use crate::report::Topic;
use crate::session::{Data, Export, Opened, Page, Reply, Request, Selection, Show, Shown};
use std::collections::VecDeque;
use std::sync::Arc;

pub struct Desk {
    pub(super) line: Line,
    /// With the steps that the worker has accepted.
    checked: History,
    steps: VecDeque<Step>,
    /// With all the steps.
    shown: History,
    exports: VecDeque<Export>,
    errand: Option<Errand>,
    pub data: Arc<Data>,
    /// Whether that is the reading which the worker last sent.
    has_data: bool,
    /// Of the checked project.
    pub page: Option<Arc<Page>>,
    /// Whether the page is to be asked for again.
    pub(super) is_stale: bool,
    /// What a file has of it, be that a project or the data as it came.
    pub(super) saved: Option<Arc<Project>>,
    /// Where on the device it came from, until it is the open project.
    pub(super) slot: Option<String>,
    /// Since the user last asked for anything.
    pub(super) deaths: u8,
}

#[derive(Clone)]
pub enum Step {
    Edit { command: Command, control: Option<Control>, gesture: Option<Gesture> },
    Undo,
    Redo,
}

/// What the request that is out is for.
enum Errand {
    /// The page after the first of the steps.
    Step,
    Page,
    Export(Export, Arc<Project>),
}

/// What a reply means for the rest of the lab.
pub enum Outcome {
    Shown(Vec<Ticket>),
    Written { export: Export, name: String },
    NotWritten(Export, Refusal),
    Refused(Fault),
}

/// What is to be shown, and by which workers.
pub struct Outlook<'a> {
    /// `None` while no section is on screen.
    pub topic: Option<Topic>,
    pub selection: &'a Selection,
    pub workers: Workers,
}

impl Step {
    fn take(self, history: &mut History) {
        match self {
            Self::Edit { command, gesture, .. } => history.apply(command, gesture),
            Self::Undo => history.undo(),
            Self::Redo => history.redo(),
        }
    }

    fn gesture(&self) -> Option<Gesture> {
        if let Self::Edit { gesture, .. } = self { *gesture } else { None }
    }
}

impl Desk {
    pub(super) fn new(line: Line, opened: Opened, slot: Option<String>) -> Self {
        let history = History::new(opened.project);
        Self {
            line,
            saved: Some(history.present().clone()),
            checked: history.clone(),
            steps: VecDeque::new(),
            shown: history,
            exports: VecDeque::new(),
            errand: None,
            data: Arc::new(opened.data),
            has_data: true,
            page: None,
            is_stale: true,
            slot,
            deaths: 0,
        }
    }

    /// As the controls show it.
    pub fn project(&self) -> &Arc<Project> {
        self.shown.present()
    }

    pub fn history(&self) -> &History {
        &self.shown
    }

    pub fn gives_results(&self) -> bool {
        self.data.refusal.is_none()
    }

    /// Whether the user is waiting for it. They do not wait for a copy to be kept.
    pub fn is_busy(&self) -> bool {
        let is_awaited = !matches!(self.errand, None | Some(Errand::Export(Export::KeptCopy { .. }, _)));
        is_awaited || !self.steps.is_empty() || !self.exports.is_empty()
    }

    pub(super) fn is_changed(&self) -> bool {
        self.saved.as_ref() != Some(self.project())
    }

    pub(super) fn is_idle(&self) -> bool {
        self.errand.is_none()
    }

    pub(super) fn stage(&self) -> Option<&str> {
        let writing = matches!(self.errand, Some(Errand::Export(..))).then_some("Writing the file");
        self.is_busy().then(|| self.line.stage.as_deref().or(writing).unwrap_or("Updating"))
    }

    pub(super) fn files(&self) -> impl Iterator<Item = FileId> {
        let datasets = self.checked.all().chain(self.shown.all()).flat_map(|project| &project.datasets);
        let of_steps = self.steps.iter().filter_map(|step| match step {
            Step::Edit { command: Command::NextWave(file) | Command::Marketing(Some(file)), .. } => Some(file),
            _ => None,
        });
        datasets.flat_map(|dataset| dataset.files()).chain(of_steps).filter_map(|file| file.origin.file())
    }

    pub(super) fn push(&mut self, step: Step) {
        let before = self.shown.present().clone();
        step.clone().take(&mut self.shown);
        if Arc::ptr_eq(&before, self.shown.present()) {
            return;
        }
        // A dragged slider never builds a queue.
        let is_waiting = self.steps.len() > usize::from(matches!(self.errand, Some(Errand::Step)));
        let earlier = self.steps.back().and_then(Step::gesture);
        if is_waiting && step.gesture().zip(earlier).is_some_and(|(now, earlier)| now.continues(earlier)) {
            self.steps.pop_back();
        }
        self.steps.push_back(step);
        self.deaths = 0;
    }

    pub(super) fn export(&mut self, export: Export) {
        self.exports.push_back(export);
        self.deaths = 0;
    }

    /// Sends the next request, if the worker is free and there is one.
    pub(super) fn advance(&mut self, outlook: Outlook, outbox: &mut Outbox) {
        if self.errand.is_some() {
            return;
        }
        let mut history = self.checked.clone();
        if let Some(step) = self.steps.front() {
            step.clone().take(&mut history);
            self.errand = Some(Errand::Step);
        } else if let Some(export) = self.exports.pop_front() {
            return self.write(export, outbox);
        } else if self.is_stale && outlook.topic.is_some() {
            self.errand = Some(Errand::Page);
        } else {
            return;
        }
        self.is_stale = false;
        let show = Show {
            project: history.present().clone(),
            topic: outlook.topic.unwrap_or_default(),
            selection: outlook.selection.clone(),
            workers: outlook.workers,
            has_data: self.has_data,
        };
        self.line.ask(Request::Show(show), outbox);
    }

    /// Only while it is idle.
    pub(super) fn write(&mut self, export: Export, outbox: &mut Outbox) {
        let project = self.checked.present().clone();
        self.line.ask(Request::Export(project.clone(), export.clone()), outbox);
        self.errand = Some(Errand::Export(export, project));
    }

    pub(super) fn heed(&mut self, reply: Reply, files: &[FileId], outbox: &mut Outbox) -> Option<Outcome> {
        let reply = self.line.heed(reply, files, outbox)?;
        Some(match (self.errand.take()?, reply) {
            (Errand::Export(export, _), Reply::Refused(refusal)) => Outcome::NotWritten(export, refusal),
            (Errand::Export(export, project), Reply::Written(name)) => {
                if matches!(export, Export::Project) {
                    self.saved = Some(project);
                }
                Outcome::Written { export, name }
            }
            (Errand::Step, Reply::Refused(refusal)) => self.refuse(refusal),
            (Errand::Step, Reply::Shown(shown)) => match self.objection(&shown.page) {
                Some(refusal) => {
                    self.has_data = shown.data.is_none();
                    self.refuse(refusal)
                }
                None => {
                    self.steps.pop_front()?.take(&mut self.checked);
                    self.show(*shown)
                }
            },
            (_, Reply::Shown(shown)) => self.show(*shown),
            (_, Reply::Refused(refusal)) => Outcome::Refused(Fault { control: None, refusal }),
            _ => return None,
        })
    }

    /// Drops all that is under way. The page on screen is still that of the project.
    pub(super) fn cancel(&mut self, outbox: &mut Outbox) {
        self.line.close(outbox);
        self.errand = None;
        self.exports.clear();
        self.steps.clear();
        self.shown = self.checked.clone();
        self.is_stale = false;
    }

    /// Tries once more in a new worker. Says whether it has given up, since the same request would stop that too.
    pub(super) fn survive(&mut self, outbox: &mut Outbox) -> bool {
        self.deaths += 1;
        if self.deaths > 1 {
            self.cancel(outbox);
            self.deaths = 0;
            return true;
        }
        self.line.close(outbox);
        if let Some(Errand::Export(export, _)) = self.errand.take()
            && !matches!(export, Export::KeptCopy { .. })
        {
            self.exports.push_front(export);
        }
        self.is_stale = true;
        false
    }

    /// Why the first step cannot stand: it takes away the figures, or what it sets would at once be set aside.
    fn objection(&self, after: &Page) -> Option<Refusal> {
        let (Some(Step::Edit { command, .. }), Some(before)) = (self.steps.front(), &self.page) else { return None };
        if command.is_about_data() {
            return None;
        }
        if before.obstacle.is_none() && after.obstacle.is_some() {
            return after.obstacle.clone();
        }
        let subject =
            command.subject().filter(|&subject| before.obstacle.is_none() && before.flag(subject).is_none())?;
        Some(after.flag(subject)?.reason.clone())
    }

    fn refuse(&mut self, refusal: Refusal) -> Outcome {
        let control = match self.steps.pop_front() {
            Some(Step::Edit { control, .. }) => control.map(|control| control.id),
            _ => None,
        };
        self.replay();
        self.is_stale = true;
        Outcome::Refused(Fault { control, refusal })
    }

    fn show(&mut self, shown: Shown) -> Outcome {
        if let Some(project) = shown.completed {
            self.checked.complete(project);
        }
        self.replay();
        self.page = Some(Arc::new(shown.page));
        if let Some(data) = shown.data {
            self.data = Arc::new(data);
            self.has_data = true;
        }
        Outcome::Shown(shown.tickets)
    }

    fn replay(&mut self) {
        self.shown = self.checked.clone();
        for step in self.steps.clone() {
            step.take(&mut self.shown);
        }
    }
}
