//! Long calculations, in numbered steps that can run here or in other workers and be picked up where they stopped.
//!
//! An analysis asks for a job's outcomes and uses those that are in. A step's outcome depends only on the job and
//! the step's number, so results do not depend on where it ran. A search may start from the step before, if it goes
//! on to the top.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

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

#[derive(Default)]
pub struct Jobs {
    /// `None` runs each job at once, to its end.
    workers: Option<Workers>,
    /// Counts changes of data, so that a late outcome for old data matches no job.
    epoch: u32,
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

impl Jobs {
    /// From now on, jobs are handed to `workers`.
    pub fn defer_to(&mut self, workers: Workers) {
        self.workers = Some(workers);
        self.take_tickets();
    }

    /// The tickets, and the inputs of each one that has batches.
    pub fn take_tickets(&mut self) -> (Vec<Ticket>, Vec<Packed>) {
        (std::mem::take(&mut self.tickets), std::mem::take(&mut self.inputs))
    }

    pub fn forget(&mut self) {
        self.epoch += 1;
        self.outcomes.clear();
    }

    pub fn absorb(&mut self, key: Key, outcomes: Vec<(u32, Packed)>) {
        if let Some((_, known)) = self.outcomes.iter_mut().find(|(other, _)| *other == key) {
            known.extend(outcomes);
        }
    }

    /// The outcome of each of `steps` that is in. `inputs` must cover all that `task` depends on, apart from the data.
    pub fn outcomes<T: Task>(
        &mut self,
        label: &str,
        inputs: &impl Serialize,
        steps: Range<u32>,
        task: impl FnOnce() -> T,
    ) -> Vec<Option<T::Outcome>> {
        let key = foldhash::quality::FixedState::default().hash_one((T::NAME, self.epoch, Packed::new(inputs).0));
        let mut known =
            self.outcomes.extract_if(.., |(other, _)| *other == key).next().map(|(_, known)| known).unwrap_or_default();
        let missing: Vec<u32> = steps.clone().filter(|step| !known.contains_key(step)).collect();
        match &mut self.workers {
            _ if missing.is_empty() || self.tickets.iter().any(|ticket| ticket.key == key) => {}
            None => task().run(&missing, &mut |step, outcome| drop(known.insert(step, Packed::new(&outcome)))),
            Some(workers) => {
                let (done, mut batches) = (steps.len() - missing.len(), Vec::new());
                if workers.room > 0 && !workers.taken.contains(&key) {
                    workers.room -= 1;
                    batches.extend(
                        missing.chunks(T::BATCH).map(|steps| Batch { task: T::NAME.into(), steps: steps.into() }),
                    );
                    self.inputs.push(Packed::new(&task()));
                }
                self.tickets.push(Ticket { key, label: label.into(), done, steps: steps.len(), batches });
            }
        }
        let outcomes = steps.map(|step| known.get(&step).and_then(Packed::open)).collect();
        self.outcomes.drain(..self.outcomes.len().saturating_sub(MOST_KEPT));
        self.outcomes.push((key, known));
        outcomes
    }

    /// All the outcomes, once the last is in.
    pub fn finished<T: Task>(
        &mut self,
        label: &str,
        inputs: &impl Serialize,
        steps: u32,
        task: impl FnOnce() -> T,
    ) -> Option<Vec<T::Outcome>> {
        self.outcomes(label, inputs, 0..steps, task).into_iter().collect()
    }
}

impl Batch {
    /// Runs the batch if it is for a `T`.
    pub fn run_as<T: Task>(&self, inputs: &Packed, deliver: &mut dyn FnMut(u32, Packed)) {
        if let Some(task) = Some(inputs).filter(|_| self.task == T::NAME).and_then(Packed::open::<T>) {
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
