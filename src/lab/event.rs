//! What happens to the lab, and what it asks the browser to do.

use super::Fault;
use crate::project::{Command, DataFile, FileId, Kind};
use crate::report::Topic;
use crate::session::{Export, Office, Reply, Request, Sample, Selection};
use crate::survey::george::George;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Screen {
    #[default]
    Home,
    Lesson,
    Analysis(Topic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorkerId(pub u32);

/// The control that an edit came from, beside which its refusal is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Control {
    pub id: u32,
    /// Whether it sends a run of values, as a slider does, of which the last replaces the others.
    pub is_gradual: bool,
}

#[derive(Debug)]
pub enum Event {
    /// The page has loaded.
    Started,
    Open {
        file: DataFile,
        kind: Kind,
    },
    /// A copy from the device's storage: its place there, its project, and its latest work.
    OpenKept {
        slot: String,
        file: DataFile,
        work: Vec<u8>,
    },
    Edit(Command, Option<Control>),
    Undo,
    Redo,
    Go(Screen),
    Select(Selection),
    /// Stops what the user is waiting for.
    Cancel,
    PauseJobs,
    ResumeJobs,
    DiscardDraft,
    /// Gives up the open project for a draft that has results.
    UseDraft,
    Export(Export),
    Sample(Sample),
    Write(Office),
    Teach(George),
    Keep(bool),
    Alert(Option<Fault>),
    DismissNotice,

    Replied {
        worker: WorkerId,
        reply: Reply,
        files: Vec<FileId>,
    },
    Died(WorkerId),
    /// Whether no other tab has that slot.
    Claimed {
        slot: String,
        is_granted: bool,
    },
    Stored {
        slot: String,
        is_done: bool,
    },
    /// This tab or another has deleted that slot, or with none all of them.
    Removed(Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Program {
    Engine,
    /// Reads workbooks and SPSS files, and writes Office files.
    Formats,
}

#[derive(Debug)]
pub enum Effect {
    Start(WorkerId, Program),
    Send {
        worker: WorkerId,
        request: Box<Request>,
        file: Option<FileId>,
    },
    Stop(WorkerId),
    Download {
        name: String,
        file: FileId,
    },
    /// These four must be carried out in order.
    Claim(String),
    Store {
        slot: String,
        name: String,
        work: FileId,
        data: Option<FileId>,
    },
    /// Lets go of this tab's slot, and leaves what is in it.
    Release,
    Delete(String),
}
