//! The one interface behind which each analysis sits: read, fit, and then ask.

use crate::input::Table;
use crate::input::reading::Reading;
use crate::jobs::Jobs;
use crate::problem::{Refusal, Result};

/// The files of one dataset.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub data: &'a Table,
    pub marketing: Option<&'a Table>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Ready,
    /// A job has yet to finish. The result holds what is in so far.
    Pending,
    Unavailable(Refusal),
}

/// Checked data and its fitted models. It remembers each step by that step's inputs, and nothing else: the same
/// settings give the same result whatever was asked before.
pub trait Analysis: Sized {
    type Mapping;
    type Settings;
    type Query;
    type Result;

    fn read(tables: Tables, mapping: &Self::Mapping) -> (Reading<Self::Mapping>, Result<Self>);

    /// The headline figures, which need no job.
    fn fit(&mut self, settings: &Self::Settings) -> Result<Self::Result>;

    /// The queries that a program's settings switch on.
    fn queries(settings: &Self::Settings) -> Vec<Self::Query>;

    /// Adds to a result of `fit` as much as `jobs` has of one query's answer.
    fn add(
        &mut self,
        query: &Self::Query,
        settings: &Self::Settings,
        result: &mut Self::Result,
        jobs: &mut Jobs,
    ) -> Result<()>;

    fn ask(
        &mut self,
        query: &Self::Query,
        settings: &Self::Settings,
        result: &mut Self::Result,
        jobs: &mut Jobs,
    ) -> Answer {
        let waits = jobs.waits();
        match self.add(query, settings, result, jobs) {
            Err(refusal) => Answer::Unavailable(refusal),
            Ok(()) if jobs.waits() > waits => Answer::Pending,
            Ok(()) => Answer::Ready,
        }
    }
}
