//! The page's whole state, as a reducer: an [`Event`] goes in, and the [`Effect`]s for the browser come out.
//!
//! Events only record what is wanted. After each one, `advance` starts whatever can be started, so no path through a
//! cancel, a death or a late reply can forget a step.

mod desk;
mod event;
mod keeper;
mod line;
mod outbox;
mod pool;
mod replies;

pub use desk::Desk;
pub use event::{Control, Effect, Event, Program, Screen, WorkerId};
pub use keeper::Keeping;
pub use pool::Progress;

use crate::jobs::Workers;
use crate::problem::Refusal;
use crate::project::{Command, DataFile, FileId, Gesture, Kind, Project};
use crate::report::{Section, Topic};
use crate::session::{Opening, Request, Selection};
use desk::{Outlook, Step};
use keeper::Keeper;
use line::Line;
use outbox::Outbox;
use pool::Pool;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Default)]
pub struct Lab {
    pub screen: Screen,
    pub selection: Selection,
    /// The project in use.
    pub open: Option<Desk>,
    /// A file that gives no analysis yet, or would displace unsaved work. The project in use stays as it is meanwhile.
    pub draft: Option<Desk>,
    /// What went wrong last.
    pub fault: Option<Fault>,
    /// What the user is told once, on opening a project.
    pub notice: Option<String>,
    pub lesson: Option<Section>,
    arrival: Option<Arrival>,
    /// The open project as it was when the user chose to open another. What they did after that was not given up.
    given_up: Option<Arc<Project>>,
    /// The workers that are each writing one file.
    writers: Vec<WorkerId>,
    pool: Pool,
    keeper: Option<Keeper>,
    outbox: Outbox,
    device: Device,
    /// When the open project's page last came.
    shown_at: f64,
}

/// What the lab needs to know of where it runs.
#[derive(Default)]
pub struct Device {
    pub cores: usize,
    /// Unique to this tab.
    pub tab: String,
    /// How many slots in the device's storage this tab has made.
    slots: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The control whose edit was refused.
    pub control: Option<u32>,
    pub refusal: Refusal,
}

/// A file that is being opened, in a worker of its own.
struct Arrival {
    line: Line,
    file: DataFile,
    slot: Option<String>,
}

impl Device {
    pub fn new(cores: usize, tab: String) -> Self {
        Self { cores, tab, slots: 0 }
    }

    fn new_slot(&mut self) -> String {
        self.slots += 1;
        format!("{}-{}", self.tab, self.slots)
    }
}

impl Lab {
    pub fn new(device: Device) -> Self {
        Self { device, ..Self::default() }
    }

    /// `now` is in milliseconds.
    pub fn update(&mut self, event: Event, now: f64) -> Vec<Effect> {
        match event {
            Event::Started => self.outbox.warm_up(),
            Event::Open { file, kind } => self.receive(file, kind, None, None),
            Event::OpenKept { slot, file, work } => self.receive(file, Kind::default(), Some(slot), Some(work)),
            Event::Edit(command, control) => self.edit(command, control, now),
            Event::Undo => self.step(Step::Undo),
            Event::Redo => self.step(Step::Redo),
            Event::Go(screen) => self.go(screen),
            Event::Select(selection) => {
                self.selection = selection;
                self.refresh();
            }
            Event::Cancel => self.cancel(),
            Event::PauseJobs => self.pool.pause(&mut self.outbox),
            Event::ResumeJobs => self.resume_jobs(),
            Event::DiscardDraft => {
                self.discard_draft();
                self.go(self.first_result());
            }
            Event::UseDraft => self.use_draft(),
            Event::Export(export) => {
                if let Some(desk) = &mut self.open {
                    desk.export(export);
                }
            }
            Event::Sample(sample) => self.write(Program::Engine, Request::Sample(sample)),
            Event::Write(office) => self.write(Program::Formats, Request::Write(office)),
            Event::Teach(george) => {
                let spare = self.outbox.spare();
                self.outbox.send(spare, Request::Lesson(george), None);
            }
            Event::Keep(is_on) => self.keep(is_on),
            Event::Alert(fault) => self.fault = fault,
            Event::DismissNotice => self.notice = None,
            Event::Replied { worker, reply, files } => self.heed(worker, reply, &files, now),
            Event::Died(worker) => self.lose(worker),
            Event::Claimed { slot, is_granted } => self.claimed(&slot, is_granted),
            Event::Stored { slot, is_done } => self.stored(&slot, is_done),
            Event::Removed(slot) => self.removed(slot.as_deref()),
        }
        self.advance();
        self.outbox.take()
    }

    /// The desk that the Data section shows.
    pub fn data_desk(&self) -> Option<&Desk> {
        self.draft.as_ref().or(self.open.as_ref())
    }

    pub fn shows_draft(&self) -> bool {
        self.draft.is_some() && self.screen == Screen::Analysis(Topic::Data)
    }

    /// The desk on screen, which Undo is for.
    pub fn desk(&self) -> Option<&Desk> {
        if self.shows_draft() { self.draft.as_ref() } else { self.open.as_ref() }
    }

    /// What the user is waiting for.
    pub fn stage(&self) -> Option<&str> {
        if let Some(arrival) = &self.arrival {
            return Some(arrival.line.stage.as_deref().unwrap_or("Starting"));
        }
        let writing = (!self.writers.is_empty()).then_some("Writing the file");
        writing.or_else(|| self.draft.iter().chain(&self.open).find_map(Desk::stage))
    }

    pub fn progress(&self) -> Option<Progress> {
        self.pool.progress().filter(|_| matches!(self.screen, Screen::Analysis(_)))
    }

    pub fn keeping(&self) -> Keeping {
        match (&self.keeper, &self.open) {
            (Some(keeper), Some(desk)) => keeper.state(desk.project(), desk.gives_results()),
            _ => Keeping::Off,
        }
    }

    /// Whether closing the page would lose work, be it on the open project or on a file that awaits an answer.
    pub fn is_unsaved(&self) -> bool {
        self.draft.as_ref().is_some_and(Desk::is_changed) || self.is_open_unsaved()
    }

    fn is_open_unsaved(&self) -> bool {
        self.open.as_ref().is_some_and(Desk::is_changed) && self.keeping() != Keeping::Saved
    }

    fn may_replace_open(&self) -> bool {
        !self.is_open_unsaved() || self.open.as_ref().map(Desk::project) == self.given_up.as_ref()
    }

    /// The files that may still be needed, by an undo too.
    pub fn files(&self) -> BTreeSet<FileId> {
        let of_desks = self.open.iter().chain(&self.draft).flat_map(Desk::files);
        let arriving = self.arrival.iter().filter_map(|arrival| arrival.file.origin.file());
        of_desks.chain(arriving).chain(self.pool.files()).collect()
    }

    fn receive(&mut self, file: DataFile, kind: Kind, slot: Option<String>, work: Option<Vec<u8>>) {
        if let Some(mut earlier) = self.arrival.take() {
            earlier.line.close(&mut self.outbox);
        }
        let currency = self.open.as_ref().map_or("$".into(), |desk| desk.project().currency.clone());
        let mut line = Line::default();
        line.ask(Request::Open(Opening { file: file.clone(), kind, currency, work }), &mut self.outbox);
        self.arrival = Some(Arrival { line, file, slot });
        self.given_up = self.open.as_ref().map(|desk| desk.project().clone());
        self.fault = None;
    }

    fn edit(&mut self, command: Command, control: Option<Control>, now: f64) {
        let gradual = control.filter(|control| control.is_gradual);
        let gesture = gradual.map(|control| Gesture { control: control.id, milliseconds: now });
        if let Some(desk) = self.draft.as_mut().filter(|_| command.is_about_data()).or(self.open.as_mut()) {
            desk.push(Step::Edit { command, control, gesture });
            self.fault = None;
            self.resume_jobs();
        }
    }

    fn step(&mut self, step: Step) {
        if let Some(desk) = if self.shows_draft() { &mut self.draft } else { &mut self.open } {
            desk.push(step);
            self.fault = None;
            self.resume_jobs();
        }
    }

    /// A section that neither project has leads to the first screen.
    fn go(&mut self, screen: Screen) {
        let exists = |topic| {
            topic == Topic::Data && self.draft.is_some()
                || self.open.as_ref().is_some_and(|desk| desk.project().kind().topics().contains(&topic))
        };
        let screen = match screen {
            Screen::Analysis(topic) if !exists(topic) => Screen::Home,
            other => other,
        };
        if std::mem::replace(&mut self.screen, screen) != screen {
            self.fault.take_if(|fault| fault.control.is_some());
            self.resume_jobs();
            self.refresh();
        }
    }

    fn first_result(&self) -> Screen {
        self.open.as_ref().map_or(Screen::Home, |desk| Screen::Analysis(desk.project().kind().first_result()))
    }

    fn refresh(&mut self) {
        if let Some(desk) = &mut self.open {
            desk.is_stale = true;
            desk.deaths = 0;
        }
    }

    fn resume_jobs(&mut self) {
        if self.pool.resume() {
            self.refresh();
        }
    }

    fn cancel(&mut self) {
        if let Some(mut arrival) = self.arrival.take() {
            arrival.line.close(&mut self.outbox);
        } else if !self.writers.is_empty() {
            for worker in self.writers.drain(..) {
                self.outbox.stop(worker);
            }
        } else if let Some(draft) = self.draft.as_mut().filter(|draft| draft.is_busy()) {
            draft.cancel(&mut self.outbox);
        } else if let Some(desk) = self.open.as_mut().filter(|desk| desk.is_busy()) {
            desk.cancel(&mut self.outbox);
            self.halt();
        }
    }

    /// After the open project's worker was ended for good: the page that there is stays, with its jobs cancelled.
    fn halt(&mut self) {
        self.pool.pause(&mut self.outbox);
        self.keeper.iter_mut().for_each(Keeper::lose_worker);
        if matches!(self.screen, Screen::Analysis(_)) {
            let page = self.open.as_ref().and_then(|desk| desk.page.as_ref());
            self.screen = page.map_or(Screen::Home, |page| Screen::Analysis(page.topic));
        }
    }

    fn discard_draft(&mut self) {
        if let Some(mut draft) = self.draft.take() {
            draft.line.close(&mut self.outbox);
        }
    }

    fn write(&mut self, program: Program, request: Request) {
        let worker = self.outbox.start(program);
        self.outbox.send(worker, request, None);
        self.writers.push(worker);
    }

    fn keep(&mut self, is_on: bool) {
        match self.keeper.take() {
            Some(keeper) if is_on => self.keeper = Some(keeper),
            Some(keeper) => keeper.delete(&mut self.outbox),
            None if is_on && self.open.is_some() => self.keeper = Some(Keeper::new(self.device.new_slot())),
            None => {}
        }
    }

    fn pool_size(&self) -> usize {
        pool::size(self.device.cores, self.open.as_ref().map_or(0, |desk| desk.data.preview().rows))
    }

    fn advance(&mut self) {
        let (size, selection) = (self.pool_size(), &self.selection);
        if let Some(draft) = &mut self.draft {
            draft.advance(Outlook { topic: None, selection, workers: Workers::default() }, &mut self.outbox);
        }
        let Some(desk) = &mut self.open else { return };
        let topic = if let Screen::Analysis(topic) = self.screen { Some(topic) } else { None };
        desk.advance(Outlook { topic, selection, workers: self.pool.workers(size) }, &mut self.outbox);
        if desk.is_idle()
            && desk.gives_results()
            && let Some(keeper) = &mut self.keeper
            && let Some(export) = keeper.next_save(desk.project(), || self.device.new_slot())
        {
            desk.write(export, &mut self.outbox);
        }
        self.pool.deal(size, &mut self.outbox);
    }
}
