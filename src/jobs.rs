//! Long calculations, in numbered steps that can run here or in other workers and be picked up where they stopped.
//!
//! An analysis asks for a job's outcomes and uses those that are in. A job is known by its inputs, and a step's
//! outcome depends only on those and the step's number, so results do not depend on where or when it ran.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, Ordering};

pub trait Task: Serialize + DeserializeOwned {
    /// Tells a worker which task it has been sent.
    const NAME: &'static str;
    /// How many steps a worker takes at a time: enough to repay getting ready for them.
    const BATCH: usize;
    type Outcome: Serialize + DeserializeOwned;

    fn run(&self, steps: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome));
}

/// Identifies a job by its task and inputs.
pub type Key = u64;

/// Data too large to go into a key. It cannot change, so a serial number stands for it.
pub struct Stamped<D> {
    stamp: u64,
    data: D,
}

#[derive(Default)]
pub struct Jobs {
    /// `None` runs each job at once, to its end.
    workers: Option<Workers>,
    /// How often a job was asked for and was not finished.
    waits: usize,
    /// Least recently wanted first.
    outcomes: Vec<(Key, BTreeMap<u32, Packed>)>,
    tickets: Vec<Ticket>,
    /// The packed task of each ticket that is to be started.
    inputs: Vec<Packed>,
}

/// What the page's other workers can take on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Workers {
    /// How many more jobs they can start.
    pub room: usize,
    /// Jobs that they have started, or that the user cancelled.
    pub taken: Vec<Key>,
}

/// A job that is wanted and not finished.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub key: Key,
    pub label: String,
    pub done: usize,
    pub steps: usize,
    /// What is left of it, if it is to be started now. The batches can run in any workers, in any order.
    pub batches: Vec<Batch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    task: String,
    steps: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packed(#[serde(with = "serde_bytes")] pub Vec<u8>);

const MOST_KEPT: usize = 200;

impl<D> Stamped<D> {
    pub fn new(data: D) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { stamp: NEXT.fetch_add(1, Ordering::Relaxed), data }
    }

    /// What is made of it under `inputs`. Made again, it has the same stamp, and so finds its jobs' outcomes.
    pub fn derive<M>(&self, inputs: &impl Serialize, made: M) -> Stamped<M> {
        Stamped { stamp: key_of((self.stamp, Packed::new(inputs).0)), data: made }
    }
}

fn key_of(parts: impl Hash) -> Key {
    foldhash::quality::FixedState::default().hash_one(parts)
}

impl<D> Deref for Stamped<D> {
    type Target = D;

    fn deref(&self) -> &D {
        &self.data
    }
}

impl Jobs {
    /// From now on jobs are handed to `workers`, or with none run here.
    pub fn defer_to(&mut self, workers: Option<Workers>) {
        self.workers = workers;
        self.take_tickets();
    }

    /// The tickets, and the inputs of each one that has batches.
    pub fn take_tickets(&mut self) -> (Vec<Ticket>, Vec<Packed>) {
        (std::mem::take(&mut self.tickets), std::mem::take(&mut self.inputs))
    }

    /// For new data, which no outcome so far is about.
    pub fn forget(&mut self) {
        self.outcomes.clear();
    }

    pub fn waits(&self) -> usize {
        self.waits
    }

    pub fn absorb(&mut self, key: Key, outcomes: Vec<(u32, Packed)>) {
        if let Some((_, known)) = self.outcomes.iter_mut().find(|(other, _)| *other == key) {
            known.extend(outcomes);
        }
    }

    /// The outcome of each of `steps` that is in. `prepare` can capture nothing, so the key covers all that it uses.
    pub fn outcomes<D, I: Serialize, T: Task>(
        &mut self,
        label: &str,
        data: &Stamped<D>,
        inputs: I,
        steps: Range<u32>,
        prepare: fn(&D, I) -> T,
    ) -> Vec<Option<T::Outcome>> {
        let key = key_of((T::NAME, data.stamp, &steps, Packed::new(&inputs).0));
        let mut known = match self.outcomes.iter().position(|(other, _)| *other == key) {
            Some(place) => self.outcomes.remove(place).1,
            None => BTreeMap::new(),
        };
        let missing: Vec<u32> = steps.clone().filter(|step| !known.contains_key(step)).collect();
        if !missing.is_empty() {
            if self.workers.is_some() {
                let ticket =
                    Ticket { key, label: label.into(), done: known.len(), steps: steps.len(), batches: Vec::new() };
                self.defer(ticket, &missing, || prepare(data, inputs));
            } else {
                prepare(data, inputs).run(&missing, &mut |step, outcome| {
                    known.insert(step, Packed::new(&outcome));
                });
            }
        }
        let outcomes = steps.map(|step| known.get(&step).and_then(Packed::open)).collect();
        self.outcomes.drain(..self.outcomes.len().saturating_sub(MOST_KEPT));
        self.outcomes.push((key, known));
        outcomes
    }

    /// All the outcomes, once the last is in.
    pub fn finished<D, I: Serialize, T: Task>(
        &mut self,
        label: &str,
        data: &Stamped<D>,
        inputs: I,
        steps: Range<u32>,
        prepare: fn(&D, I) -> T,
    ) -> Option<Vec<T::Outcome>> {
        self.outcomes(label, data, inputs, steps, prepare).into_iter().collect()
    }

    fn defer<T: Task>(&mut self, mut ticket: Ticket, missing: &[u32], task: impl FnOnce() -> T) {
        self.waits += 1;
        if self.tickets.iter().any(|other| other.key == ticket.key) {
            return;
        }
        if let Some(workers) = &mut self.workers
            && workers.room > 0
            && !workers.taken.contains(&ticket.key)
        {
            workers.room -= 1;
            let batch = |steps: &[u32]| Batch { task: T::NAME.into(), steps: steps.into() };
            ticket.batches = missing.chunks(T::BATCH).map(batch).collect();
            self.inputs.push(Packed::new(&task()));
        }
        self.tickets.push(ticket);
    }
}

impl Batch {
    pub fn task(&self) -> &str {
        &self.task
    }

    /// Runs the batch if it is for a `T`.
    pub fn run_as<T: Task>(&self, inputs: &Packed, deliver: &mut dyn FnMut(u32, Packed)) {
        if self.task == T::NAME
            && let Some(task) = inputs.open::<T>()
        {
            task.run(&self.steps, &mut |step, outcome| deliver(step, Packed::new(&outcome)));
        }
    }
}

impl Packed {
    pub fn new(value: &impl Serialize) -> Self {
        Self(postcard::to_allocvec(value).unwrap_or_default())
    }

    pub fn open<T: DeserializeOwned>(&self) -> Option<T> {
        postcard::from_bytes(&self.0).ok()
    }
}
