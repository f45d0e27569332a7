//! What the page and its workers say to each other. A request carries the whole project, so a worker that is new, or
//! that last saw another state of it, gives the same reply.

use super::page::{Data, Page, Selection};
use crate::export::{Document, Picture};
use crate::input::file::Location;
use crate::jobs::{Batch, Key, Packed, Ticket, Workers};
use crate::problem::Refusal;
use crate::project::{DataFile, Kind, Project};
use crate::report::{Section, Topic};
use crate::survey::george::George;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// With the job's inputs beside it.
    Work(Batch),
    /// It gets no reply.
    Absorb(Key, Vec<(u32, Packed)>),
    /// With the file beside it, or with the table that `Convert` made of it.
    Load {
        table: TableKey,
        is_converted: bool,
    },
    Open(Opening),
    Show(Show),
    Export(Arc<Project>, Export),
    Sample(Sample),
    Lesson(George),
    /// Runs both examples, so that the browser compiles the engine before it is needed.
    WarmUp,
    /// This and the next go to the worker for other formats. The file is beside it.
    Convert(TableKey),
    Write(Office),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Show {
    pub project: Arc<Project>,
    pub topic: Topic,
    pub selection: Selection,
    pub workers: Workers,
    /// Whether the page still has the reading that it was last sent.
    pub has_data: bool,
}

/// A table in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableKey {
    pub file: DataFile,
    pub location: Location,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opening {
    /// Data, or a project.
    pub file: DataFile,
    /// What the user took it for.
    pub kind: Kind,
    pub currency: String,
    /// For a copy that was kept on the device: its latest work.
    pub work: Option<Vec<u8>>,
}

/// A file that is made from the project and its data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Export {
    Project,
    /// The work, and then if asked a project that never holds ids.
    KeptCopy {
        with_data: bool,
    },
    Mapping,
    /// Every respondent, or every household of the brand in focus.
    People(Selection),
}

/// A file that needs no project.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Sample {
    Example {
        kind: Kind,
        seed: u32,
    },
    /// The parameters that an example was simulated from.
    Truth {
        kind: Kind,
        seed: u32,
    },
    SurveyTemplate(Questions),
    Questionnaire(Questions),
    PanelTemplate(Questions),
}

/// What a user means to ask about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Questions {
    pub brands: Vec<String>,
    pub drivers: Vec<String>,
    pub relationship_drivers: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Office {
    Workbook(Box<Document>),
    /// With a picture of each chart, in order.
    Deck(Box<Document>, Vec<Picture>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// More follows.
    Stage(String),
    /// More follows.
    Outcomes(Vec<(u32, Packed)>),
    /// Load that table, and ask again.
    Missing(TableKey),
    /// The file to be loaded has to be converted first.
    Foreign,
    Opened(Box<Opened>),
    /// With a file of inputs for each ticket that has batches.
    Shown(Box<Shown>),
    /// With the files, of which the first goes by that name.
    Written(String),
    Taught(Box<Section>),
    Refused(Refusal),
    Done,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opened {
    pub project: Project,
    pub data: Data,
    /// Says so, if the project was saved with other figures.
    pub notice: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shown {
    /// The project, if reading its data added to it.
    pub completed: Option<Project>,
    /// The reading, if it is not the one last told.
    pub data: Option<Data>,
    pub page: Page,
    pub tickets: Vec<Ticket>,
}

/// A reply, and the files that travel beside it. The page passes those on unread.
pub struct Parcel {
    pub reply: Reply,
    pub files: Vec<Vec<u8>>,
}

impl Parcel {
    pub fn file(name: String, bytes: Vec<u8>) -> Self {
        Self { reply: Reply::Written(name), files: vec![bytes] }
    }
}

impl From<Reply> for Parcel {
    fn from(reply: Reply) -> Self {
        Self { reply, files: Vec::new() }
    }
}
