//! The workers that run long jobs. Ending one loses nothing: its outcomes so far are with the main worker.

use super::Lab;
use super::link::Link;
use customer_equity::jobs::{Key, Order, Ticket, Workers};
use customer_equity::session::{Reply, Request};
use leptos::prelude::*;
use std::rc::Rc;

#[derive(Default)]
pub struct Pool {
    running: Vec<(Key, Rc<Link>)>,
    idle: Vec<Rc<Link>>,
    /// The section's unfinished jobs, and the most that there have been.
    wanted: Vec<Key>,
    most_wanted: usize,
    paused: Vec<Key>,
}

#[derive(Clone, PartialEq)]
pub struct Progress {
    pub label: String,
    pub share: f64,
    pub is_paused: bool,
}

const MOST_WORKERS: f64 = 4.0;
/// Each worker holds its own copy of a brand's purchases, so the pool shrinks as the file grows.
const ROWS_IN_POOL: f64 = 6e6;

impl Lab {
    pub(super) fn workers(self) -> Workers {
        let room = ROWS_IN_POOL / self.data.get_untracked().map_or(1, |data| data.preview().rows) as f64;
        let size = window().navigator().hardware_concurrency().min(room).clamp(1.0, MOST_WORKERS) as usize;
        self.inner.with_value(|inner| {
            let Pool { running, paused, .. } = &inner.pool;
            Workers {
                idle: size.saturating_sub(running.len()),
                taken: running.iter().map(|(key, _)| *key).chain(paused.iter().copied()).collect(),
            }
        })
    }

    pub(super) fn dispatch(self, tickets: Vec<Ticket>) {
        let mut made_room = false;
        self.inner.update_value(|inner| {
            let pool = &mut inner.pool;
            pool.wanted = tickets.iter().map(|ticket| ticket.key).collect();
            pool.most_wanted = if tickets.is_empty() { 0 } else { pool.most_wanted.max(tickets.len()) };
            let active = tickets.iter().find(|ticket| !pool.paused.contains(&ticket.key));
            let left: f64 = tickets.iter().map(|ticket| 1.0 - ticket.done as f64 / ticket.steps as f64).sum();
            let progress = active.or(tickets.first()).map(|ticket| Progress {
                label: ticket.label.clone(),
                share: 1.0 - left / pool.most_wanted as f64,
                is_paused: active.is_none(),
            });
            self.progress.set(progress);
            // A job for a section that the user has left gives way to one that they are waiting for.
            let is_waiting = |ticket: &Ticket| {
                ticket.order.is_none()
                    && !pool.paused.contains(&ticket.key)
                    && pool.running.iter().all(|(key, _)| *key != ticket.key)
            };
            if tickets.iter().any(is_waiting) {
                made_room = pool.running.extract_if(.., |(key, _)| !pool.wanted.contains(key)).count() > 0;
            }
        });
        tickets
            .into_iter()
            .filter_map(|ticket| Some((ticket.key, ticket.order?)))
            .for_each(|(key, order)| self.run(key, order));
        if made_room {
            self.refresh();
        }
    }

    fn run(self, key: Key, order: Order) {
        if self.workers().taken.contains(&key) {
            return;
        }
        let link =
            self.inner.try_update_value(|inner| inner.pool.idle.pop()).flatten().unwrap_or_else(|| self.take_link());
        self.inner.update_value(|inner| inner.pool.running.push((key, link.clone())));
        link.on_death(move || {
            self.inner.update_value(|inner| inner.pool.idle.clear());
            self.pause_jobs();
            self.complain(
                "a background calculation stopped unexpectedly",
                "the results shown still hold; choose Resume to try it again",
            );
        });
        link.send(&Request::Work(order), &[], move |reply| {
            match (reply, self.main_link()) {
                (Reply::Outcomes(outcomes), Some(main)) => main.send(&Request::Absorb(key, outcomes), &[], drop),
                (reply, _) if reply.is_last() => self.inner.update_value(|inner| {
                    let Pool { running, idle, .. } = &mut inner.pool;
                    idle.extend(running.extract_if(.., |(other, _)| *other == key).map(|(_, link)| link));
                }),
                _ => {}
            }
            self.refresh();
        });
    }

    pub fn pause_jobs(self) {
        self.inner.update_value(|inner| {
            inner.pool.running.clear();
            inner.pool.paused.extend(&inner.pool.wanted);
        });
        self.progress.update(|progress| progress.iter_mut().for_each(|progress| progress.is_paused = true));
    }

    pub fn resume_jobs(self) {
        self.inner.update_value(|inner| inner.pool.paused.clear());
        self.refresh();
    }

    /// For new data. The idle workers go too, and their memory with them.
    pub(super) fn stop_jobs(self) {
        self.inner.update_value(|inner| inner.pool = Pool::default());
        self.progress.set(None);
    }
}
