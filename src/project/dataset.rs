//! A file of data, and how it is read.

use super::roles::Shelf;
use crate::input::cell::number::DecimalMark;
use crate::input::file::Location;
use crate::input::panel::PanelMapping;
use crate::input::survey::SurveyMapping;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Survey,
    Panel,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mapping {
    Survey(SurveyMapping),
    Panel(PanelMapping),
}

/// Bytes that the page holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataFile {
    pub name: String,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Upload(FileId),
    /// One of the tables in a project file, which holds only the columns in use.
    Stored {
        file: FileId,
        table: usize,
    },
    Example {
        kind: Kind,
        seed: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    pub file: DataFile,
    pub marketing: Option<DataFile>,
    pub mapping: Mapping,
    /// The rest serves edits, and is not saved.
    pub shelf: Shelf,
    /// What the session has yet to do to fit the mapping to the file.
    pub carry: Option<Carry>,
    /// A file that the session has yet to take the season from.
    pub monthly_sales: Option<DataFile>,
    /// The names and wordings of the file's columns.
    pub columns: Vec<String>,
    pub wordings: Vec<String>,
    /// How the file differs from the one before, in sentences.
    pub changes: Vec<String>,
    /// Until a new file first gives results, its new brands have yet to be told.
    pub is_new: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Carry {
    /// The mapping was made for another table.
    FromEarlierTable,
    /// A saved mapping, as its file has it, takes its place.
    FromFile { name: String, bytes: Vec<u8> },
}

impl Dataset {
    pub fn new(file: DataFile, mapping: Mapping) -> Self {
        Self {
            is_new: !file.origin.is_stored(),
            file,
            marketing: None,
            mapping,
            shelf: Shelf::default(),
            carry: None,
            monthly_sales: None,
            columns: Vec::new(),
            wordings: Vec::new(),
            changes: Vec::new(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &DataFile> {
        [&self.file].into_iter().chain(&self.marketing).chain(&self.monthly_sales)
    }
}

impl Origin {
    pub fn file(self) -> Option<FileId> {
        match self {
            Self::Upload(file) | Self::Stored { file, .. } => Some(file),
            Self::Example { .. } => None,
        }
    }

    pub fn is_stored(self) -> bool {
        matches!(self, Self::Stored { .. })
    }
}

impl Mapping {
    pub fn detected(kind: Kind) -> Self {
        match kind {
            Kind::Survey => Self::Survey(SurveyMapping::default()),
            Kind::Panel => Self::Panel(PanelMapping::default()),
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Survey(_) => Kind::Survey,
            Self::Panel(_) => Kind::Panel,
        }
    }

    pub fn location(&self) -> Location {
        match self {
            Self::Survey(mapping) => mapping.location(),
            Self::Panel(mapping) => mapping.location(),
        }
    }

    pub fn set_location(&mut self, location: Location) {
        let (Self::Survey(SurveyMapping { sheet, header_row, .. })
        | Self::Panel(PanelMapping { sheet, header_row, .. })) = self;
        *sheet = location.sheet;
        *header_row = location.header_row;
    }

    pub fn decimal_mark(&mut self) -> &mut Option<DecimalMark> {
        match self {
            Self::Survey(mapping) => &mut mapping.decimal_mark,
            Self::Panel(mapping) => &mut mapping.decimal_mark,
        }
    }
}
