//! The workers that run long jobs. Ending one loses nothing: its outcomes so far are with the main worker.

use super::Lab;
use super::link::Link;
use customer_equity::jobs::{Batch, Key, Ticket, Workers};
use customer_equity::session::{Reply, Request};
use leptos::prelude::*;
use std::collections::VecDeque;
use std::rc::Rc;
use web_sys::File;

#[derive(Default)]
pub struct Pool {
    started: Vec<Job>,
    idle: Vec<Rc<Link>>,
    /// The section's unfinished jobs, and the most that there have been.
    wanted: Vec<Ticket>,
    most_wanted: usize,
    paused: Vec<Key>,
    /// When the section was last brought up to date.
    shown_at: f64,
}

struct Job {
    key: Key,
    inputs: File,
    /// Those that no worker has yet.
    batches: VecDeque<Batch>,
    workers: Vec<Rc<Link>>,
    done: usize,
}

#[derive(Clone, PartialEq)]
pub struct Progress {
    pub label: String,
    pub share: f64,
    pub is_paused: bool,
}

const MOST_WORKERS: f64 = 4.0;
/// Each worker holds its own copy of a brand's purchases, so the pool shrinks as the file grows.
const ROWS_IN_POOL: f64 = 7e6;
/// How often the section takes in the outcomes of jobs that are still running.
const REDRAW_MILLISECONDS: f64 = 600.0;

impl Pool {
    fn job(&mut self, key: Key) -> Option<&mut Job> {
        self.started.iter_mut().find(|job| job.key == key)
    }

    fn progress(&self) -> Option<Progress> {
        let left = |ticket: &Ticket| {
            let done = self.started.iter().find(|job| job.key == ticket.key).map_or(ticket.done, |job| job.done);
            1.0 - done as f64 / ticket.steps as f64
        };
        let active = self.wanted.iter().find(|ticket| !self.paused.contains(&ticket.key));
        active.or(self.wanted.first()).map(|ticket| Progress {
            label: ticket.label.clone(),
            share: 1.0 - self.wanted.iter().map(left).sum::<f64>() / self.most_wanted as f64,
            is_paused: active.is_none(),
        })
    }

    /// A job for a section that the user has left gives way to those that they are waiting for. Says whether one of
    /// those could then be started.
    fn make_room(&mut self, size: usize) -> bool {
        let mut awaited =
            self.wanted.iter().map(|ticket| ticket.key).filter(|key| !self.paused.contains(key)).peekable();
        if awaited.peek().is_some() {
            self.started.retain(|job| self.wanted.iter().any(|ticket| ticket.key == job.key));
        }
        self.started.len() < size && awaited.any(|key| self.started.iter().all(|job| job.key != key))
    }

    /// The next batch of the job with the fewest workers, if one of `size` workers is free.
    fn next_batch(&mut self, size: usize) -> Option<(Key, Batch, File)> {
        let busy: usize = self.started.iter().map(|job| job.workers.len()).sum();
        let open = self.started.iter_mut().filter(|job| busy < size && !job.batches.is_empty());
        let job = open.min_by_key(|job| job.workers.len())?;
        Some((job.key, job.batches.pop_front()?, job.inputs.clone()))
    }

    /// Takes a worker off its job, and says whether that ends the job.
    fn release(&mut self, key: Key, worker: *const Link) -> bool {
        let workers = self.job(key).map(|job| job.workers.extract_if(.., |link| Rc::as_ptr(link) == worker).next());
        self.idle.extend(workers.flatten());
        self.started.extract_if(.., |job| job.workers.is_empty() && job.batches.is_empty()).count() > 0
    }
}

impl Lab {
    fn pool<T: Default>(self, change: impl FnOnce(&mut Pool) -> T) -> T {
        self.inner.try_update_value(|inner| change(&mut inner.pool)).unwrap_or_default()
    }

    fn pool_size(self) -> usize {
        let room = ROWS_IN_POOL / self.data.get_untracked().map_or(1, |data| data.preview().rows) as f64;
        window().navigator().hardware_concurrency().min(room).clamp(1.0, MOST_WORKERS) as usize
    }

    pub(super) fn workers(self) -> Workers {
        let size = self.pool_size();
        self.pool(|Pool { started, paused, .. }| Workers {
            room: size.saturating_sub(started.len()),
            taken: started.iter().map(|job| job.key).chain(paused.iter().copied()).collect(),
        })
    }

    /// `inputs` has a file for each ticket with batches.
    pub(super) fn dispatch(self, mut tickets: Vec<Ticket>, inputs: Vec<File>) {
        let size = self.pool_size();
        let has_room = self.pool(|pool| {
            for (ticket, inputs) in tickets.iter_mut().filter(|ticket| !ticket.batches.is_empty()).zip(inputs) {
                let (key, done, batches) = (ticket.key, ticket.done, std::mem::take(&mut ticket.batches).into());
                let job = Job { key, inputs, batches, workers: Vec::new(), done };
                pool.started.extend(Some(job).filter(|_| !pool.paused.contains(&key)));
            }
            pool.most_wanted = if tickets.is_empty() { 0 } else { pool.most_wanted.max(tickets.len()) };
            // A worker's memory never shrinks, so none is kept once the section has no work left.
            pool.idle.retain(|_| !tickets.is_empty());
            (pool.wanted, pool.shown_at) = (tickets, js_sys::Date::now());
            pool.make_room(size)
        });
        self.progress.set(self.pool(|pool| pool.progress()));
        self.deal();
        if has_room {
            self.refresh();
        }
    }

    fn deal(self) {
        let size = self.pool_size();
        while let Some((key, batch, inputs)) = self.pool(|pool| pool.next_batch(size)) {
            let link = self.pool(|pool| pool.idle.pop()).unwrap_or_else(|| self.take_link());
            self.pool(|pool| pool.job(key).map(|job| job.workers.push(link.clone())));
            link.on_death(move || self.fail_jobs());
            let worker = Rc::as_ptr(&link);
            link.send(&Request::Work(batch), &[inputs], move |reply, _| self.heed(key, worker, reply));
        }
    }

    fn heed(self, key: Key, worker: *const Link, reply: Reply) {
        let is_due = match reply {
            Reply::Outcomes(outcomes) => {
                self.pool(|pool| pool.job(key).map(|job| job.done += outcomes.len()));
                self.progress.set(self.pool(|pool| pool.progress()));
                self.main_link().inspect(|main| main.send(&Request::Absorb(key, outcomes), &[], |_, _| ()));
                !self.is_updating.get_untracked()
                    && js_sys::Date::now() - self.pool(|pool| pool.shown_at) > REDRAW_MILLISECONDS
            }
            Reply::Done => self.pool(|pool| pool.release(key, worker)),
            _ => return self.fail_jobs(),
        };
        self.deal();
        if is_due {
            self.refresh();
        }
    }

    fn fail_jobs(self) {
        self.pool(|pool| pool.idle.clear());
        self.pause_jobs();
        self.complain(
            "a background calculation stopped unexpectedly",
            "the results shown still hold; choose Resume to try it again",
        );
    }

    pub fn pause_jobs(self) {
        self.pool(|pool| {
            pool.started.clear();
            pool.paused.extend(pool.wanted.iter().map(|ticket| ticket.key));
        });
        self.progress.update(|progress| progress.iter_mut().for_each(|progress| progress.is_paused = true));
    }

    pub fn resume_jobs(self) {
        self.pool(|pool| pool.paused.clear());
        self.refresh();
    }

    /// For new data. The idle workers go too, and their memory with them.
    pub(super) fn stop_jobs(self) {
        self.pool(|pool| *pool = Pool::default());
        self.progress.set(None);
    }
}
