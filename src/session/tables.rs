//! The tables that a worker has been sent, and the project file that they may have come in.

use super::{TableKey, examples};
use crate::analysis::Tables;
use crate::input::file::Location;
use crate::input::{Source, Table};
use crate::jobs::Packed;
use crate::problem::{Problem, Refusal, Result};
use crate::project::file::{self, Archive};
use crate::project::{DataFile, Dataset, FileId, Origin};

#[derive(Default)]
pub struct Store {
    tables: Vec<(TableKey, Table)>,
    archive: Option<(FileId, Archive)>,
}

/// Why a request cannot be answered as it stands.
pub enum Halt {
    Missing(TableKey),
    Refused(Refusal),
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl TableKey {
    /// Only a file as it came has other sheets and rows to choose from.
    pub fn new(file: &DataFile, location: Location) -> Self {
        Self { file: file.clone(), location: if file.origin.is_stored() { Location::default() } else { location } }
    }

    pub fn of(dataset: &Dataset) -> Vec<Self> {
        let others = dataset.files().skip(1).map(|file| Self::new(file, Location::default()));
        [Self::new(&dataset.file, dataset.mapping.location())].into_iter().chain(others).collect()
    }
}

pub fn unreadable(file: &DataFile) -> Refusal {
    let fault = "this file cannot be read; it may be a folder, or have been moved or changed";
    Refusal::from(Problem::new(fault, "choose it again")).in_file(&file.name)
}

impl Store {
    /// Says whether the file was in a format that is read here.
    pub fn load(&mut self, key: TableKey, bytes: Vec<u8>, is_converted: bool) -> Result<bool> {
        let name = &key.file.name;
        let table = match key.file.origin {
            _ if is_converted => Packed(bytes).open().ok_or_else(|| unreadable(&key.file))?,
            Origin::Upload(id) | Origin::Stored { file: id, .. }
                if key.file.origin.is_stored() || file::is_project(name, &bytes) =>
            {
                let (archive, tables) = file::read(&bytes, id).map_err(|refusal| refusal.in_file(name))?;
                for (place, table) in tables.into_iter().enumerate() {
                    let file = DataFile { name: table.file.clone(), origin: Origin::Stored { file: id, table: place } };
                    self.put(TableKey::new(&file, Location::default()), table);
                }
                self.archive = Some((id, archive));
                return Ok(true);
            }
            _ => match (Source { name, bytes: &bytes }).text_table(&key.location)? {
                Some(table) => table,
                None => return Ok(false),
            },
        };
        self.put(key, table);
        Ok(true)
    }

    /// The project that `file` turned out to be.
    pub fn archive(&self, file: &DataFile) -> Option<&Archive> {
        self.archive.as_ref().filter(|(id, _)| file.origin == Origin::Upload(*id)).map(|(_, archive)| archive)
    }

    /// Keeps the tables of `datasets` and no others, and says if one is not here.
    pub fn require(&mut self, datasets: &[Dataset]) -> Result<(), Halt> {
        let wanted: Vec<TableKey> = datasets.iter().flat_map(TableKey::of).collect();
        self.tables.retain(|(key, _)| wanted.contains(key));
        for key in wanted {
            if self.get(&key).is_some() {
                continue;
            }
            if self.archive(&key.file).is_some() {
                let problem = Problem::new("this is a project, not a file of data", "open it from the first screen");
                return Err(Refusal::from(problem).in_file(&key.file.name).into());
            }
            let Origin::Example { kind, seed } = key.file.origin else { return Err(Halt::Missing(key)) };
            self.load(key, examples::csv(kind, seed), false)?;
        }
        Ok(())
    }

    pub fn tables(&self, dataset: &Dataset) -> Result<Tables<'_>, Halt> {
        let mut tables = Vec::new();
        for key in TableKey::of(dataset) {
            tables.push(self.get(&key).ok_or(Halt::Missing(key))?);
        }
        Ok(Tables { data: tables[0], marketing: tables.get(1).copied() })
    }

    pub fn get(&self, key: &TableKey) -> Option<&Table> {
        self.tables.iter().find(|(other, _)| other == key).map(|(_, table)| table)
    }

    fn put(&mut self, key: TableKey, table: Table) {
        self.tables.retain(|(other, _)| *other != key);
        self.tables.push((key, table));
    }
}
