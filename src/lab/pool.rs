//! The workers that run long jobs. Ending one loses nothing: its outcomes so far are with the project's own worker.

use super::WorkerId;
use super::outbox::Outbox;
use crate::jobs::{Batch, Key, Ticket, Workers};
use crate::project::FileId;
use crate::session::Request;
use std::collections::VecDeque;

#[derive(Default)]
pub struct Pool {
    started: Vec<Job>,
    idle: Vec<WorkerId>,
    /// The section's unfinished jobs, and the most that there have been.
    wanted: Vec<Ticket>,
    most_wanted: usize,
    /// Since the user last cancelled them.
    is_paused: bool,
}

struct Job {
    key: Key,
    inputs: FileId,
    /// Those that no worker has yet.
    batches: VecDeque<Batch>,
    workers: Vec<WorkerId>,
    done: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub label: String,
    pub share: f64,
    pub is_paused: bool,
}

const MOST_WORKERS: usize = 4;
/// Each worker holds its own copy of a brand's purchases, so the pool shrinks as the file grows.
const ROWS_IN_POOL: usize = 7_000_000;

pub fn size(cores: usize, rows: usize) -> usize {
    cores.min(ROWS_IN_POOL / rows.max(1)).clamp(1, MOST_WORKERS)
}

impl Pool {
    pub fn progress(&self) -> Option<Progress> {
        let left = |ticket: &Ticket| {
            let done = self.started.iter().find(|job| job.key == ticket.key).map_or(ticket.done, |job| job.done);
            1.0 - done as f64 / ticket.steps as f64
        };
        self.wanted.first().map(|ticket| Progress {
            label: ticket.label.clone(),
            share: 1.0 - self.wanted.iter().map(left).sum::<f64>() / self.most_wanted as f64,
            is_paused: self.is_paused,
        })
    }

    pub fn workers(&self, size: usize) -> Workers {
        Workers {
            room: if self.is_paused { 0 } else { size.saturating_sub(self.started.len()) },
            taken: self.started.iter().map(|job| job.key).collect(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.started.iter().map(|job| job.inputs)
    }

    pub fn has(&self, worker: WorkerId) -> bool {
        self.idle.contains(&worker) || self.key_of(worker).is_some()
    }

    pub fn key_of(&self, worker: WorkerId) -> Option<Key> {
        self.started.iter().find(|job| job.workers.contains(&worker)).map(|job| job.key)
    }

    /// Takes on a section's jobs, with a file of inputs for each ticket that has batches. Says whether there is room
    /// for one that has not been started, so that the section is to be asked for again.
    pub fn accept(&mut self, mut tickets: Vec<Ticket>, inputs: &[FileId], size: usize, outbox: &mut Outbox) -> bool {
        for (ticket, &inputs) in tickets.iter_mut().filter(|ticket| !ticket.batches.is_empty()).zip(inputs) {
            let batches = std::mem::take(&mut ticket.batches).into();
            if !self.is_paused {
                self.started.push(Job { key: ticket.key, inputs, batches, workers: Vec::new(), done: ticket.done });
            }
        }
        self.wanted = tickets;
        if self.wanted.is_empty() {
            // A worker's memory never shrinks, so none is kept once the section has no work left.
            for worker in self.idle.drain(..) {
                outbox.stop(worker);
            }
            self.most_wanted = 0;
            return false;
        }
        self.most_wanted = self.most_wanted.max(self.wanted.len());
        // A job for a section that the user has left gives way to those that they are waiting for.
        for job in self.started.extract_if(.., |job| self.wanted.iter().all(|ticket| ticket.key != job.key)) {
            for worker in job.workers {
                outbox.stop(worker);
            }
        }
        !self.is_paused && self.started.len() < size.min(self.wanted.len())
    }

    /// Gives each free worker the next batch of the job that has fewest.
    pub fn deal(&mut self, size: usize, outbox: &mut Outbox) {
        while self.started.iter().map(|job| job.workers.len()).sum::<usize>() < size {
            let open = self.started.iter_mut().filter(|job| !job.batches.is_empty());
            let Some(job) = open.min_by_key(|job| job.workers.len()) else { return };
            let Some(batch) = job.batches.pop_front() else { return };
            let worker = self.idle.pop().unwrap_or_else(|| outbox.engine());
            job.workers.push(worker);
            outbox.send(worker, Request::Work(batch), Some(job.inputs));
        }
    }

    pub fn count(&mut self, key: Key, steps: usize) {
        if let Some(job) = self.started.iter_mut().find(|job| job.key == key) {
            job.done += steps;
        }
    }

    /// Takes a worker off its batch, and says whether that ends the job.
    pub fn release(&mut self, worker: WorkerId) -> bool {
        for job in &mut self.started {
            job.workers.retain(|own| *own != worker);
        }
        self.idle.push(worker);
        self.started.extract_if(.., |job| job.workers.is_empty() && job.batches.is_empty()).count() > 0
    }

    /// Ends every worker. What the section lacks is still told.
    pub fn pause(&mut self, outbox: &mut Outbox) {
        for worker in self.started.drain(..).flat_map(|job| job.workers).chain(self.idle.drain(..)) {
            outbox.stop(worker);
        }
        self.is_paused = true;
    }

    /// Says whether they were cancelled.
    pub fn resume(&mut self) -> bool {
        std::mem::take(&mut self.is_paused)
    }

    /// For another worker or other data, which these jobs' outcomes would not reach.
    pub fn clear(&mut self, outbox: &mut Outbox) {
        self.pause(outbox);
        *self = Self::default();
    }
}
