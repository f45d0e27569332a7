//! The effects of the event in hand, and the workers that have no task yet.

use super::{Effect, Program, WorkerId};
use crate::project::FileId;
use crate::session::Request;

#[derive(Default)]
pub struct Outbox {
    effects: Vec<Effect>,
    started: u32,
    /// Started with the page, so that the first click finds a worker ready.
    spare: Option<WorkerId>,
    warming_up: Option<WorkerId>,
}

impl Outbox {
    pub fn push(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub fn take(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn start(&mut self, program: Program) -> WorkerId {
        self.started += 1;
        self.push(Effect::Start(WorkerId(self.started), program));
        WorkerId(self.started)
    }

    pub fn send(&mut self, worker: WorkerId, request: Request, file: Option<FileId>) {
        self.push(Effect::Send { worker, request: Box::new(request), file });
    }

    pub fn stop(&mut self, worker: WorkerId) {
        self.push(Effect::Stop(worker));
    }

    /// A worker that holds no data, and stays the spare.
    pub fn spare(&mut self) -> WorkerId {
        let spare = self.spare.unwrap_or_else(|| self.start(Program::Engine));
        *self.spare.insert(spare)
    }

    /// A worker for the caller to keep.
    pub fn engine(&mut self) -> WorkerId {
        if let Some(worker) = self.warming_up.take() {
            self.stop(worker);
        }
        self.spare.take().unwrap_or_else(|| self.start(Program::Engine))
    }

    /// The browser then compiles the engine while the user reads, and not while the page draws their first result.
    pub fn warm_up(&mut self) {
        self.spare();
        let worker = self.start(Program::Engine);
        self.send(worker, Request::WarmUp, None);
        self.warming_up = Some(worker);
    }

    /// Stops a worker that has finished warming up, or a spare that has died.
    pub fn retire(&mut self, worker: WorkerId) {
        if self.warming_up.take_if(|own| *own == worker).or(self.spare.take_if(|own| *own == worker)).is_some() {
            self.stop(worker);
        }
    }
}
