//! The project file: a zip of the work, the mappings, and the columns that the analysis uses, already read.
//! `docs/project-file.md` describes it. A change to it needs a new version, and a migration from each older one.

mod tables;

use super::{Assumptions, DataFile, Dataset, FileId, Mapping, Origin, Project, named};
use crate::analysis::Tables;
use crate::export::{archive, unwritable};
use crate::input::{Table, limits, panel, survey};
use crate::problem::{Problem, Refusal, Result, refuse};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use tables::StoredTable;

pub const VERSION: u32 = 3;
pub const EXTENSION: &str = "celab";
const WORK: &str = "settings.json";
const MAPPINGS: &str = "mapping.json";
const TABLES: &str = "tables.json";

/// A project file's datasets, and its work as yet unread: a kept copy may have later work to put in its place.
pub struct Archive {
    pub datasets: Vec<Dataset>,
    pub work: Vec<u8>,
}

/// A project without its data.
#[derive(Serialize, Deserialize)]
pub struct Work {
    pub project: Project,
    /// What it gave when it was saved. Format 1 did not say.
    pub headlines: Option<Vec<Headline>>,
}

#[derive(Serialize, Deserialize)]
pub struct Headline {
    pub key: String,
    pub value: f64,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    content: T,
}

/// With the places of its tables.
#[derive(Serialize, Deserialize)]
struct StoredDataset {
    mapping: Mapping,
    data: usize,
    marketing: Option<usize>,
}

pub fn to_json(content: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(&Versioned { version: VERSION, content }).map_err(unwritable)
}

pub fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    version(bytes)?;
    Ok(serde_json::from_slice::<Versioned<T>>(bytes).map_err(damaged)?.content)
}

fn version(bytes: &[u8]) -> Result<u32> {
    let version = serde_json::from_slice::<Versioned<IgnoredAny>>(bytes).map_err(damaged)?.version;
    if version > VERSION {
        return refuse(
            format!(
                "this was saved by a newer Customer Equity Lab, in format {version}; this one reads up to format {VERSION}"
            ),
            "open it with the newer version",
        );
    }
    Ok(version)
}

pub fn is_project(name: &str, bytes: &[u8]) -> bool {
    name.ends_with(&format!(".{EXTENSION}"))
        || bytes.starts_with(b"PK") && bytes.get(30..).is_some_and(|rest| rest.starts_with(WORK.as_bytes()))
}

impl Work {
    pub fn write(project: &Project, headlines: Vec<Headline>) -> Result<Vec<u8>> {
        let mut project = Project { datasets: Vec::new(), ..project.clone() };
        let mut brands: BTreeSet<_> = project.colours.keys().copied().chain(project.focus).collect();
        let mut drivers = BTreeSet::new();
        for assumptions in project.scenarios.iter().map(|own| &own.assumptions).chain([&project.assumptions]) {
            brands.extend(assumptions.values.values().flat_map(|value| value.by_brand.keys()));
            brands.extend(assumptions.brands.iter().flatten());
            drivers.extend(assumptions.categories.keys());
            for initiative in &assumptions.initiatives {
                brands.extend(initiative.brand);
                drivers.extend(initiative.shifts.iter().map(|shift| shift.driver));
                drivers.extend(initiative.curve.as_ref().map(|curve| curve.driver));
            }
        }
        project.brands.keep_only(&brands);
        project.drivers.keep_only(&drivers);
        to_json(&Self { project, headlines: Some(headlines) })
    }

    /// `datasets` must not be empty.
    pub fn read(bytes: &[u8], mut datasets: Vec<Dataset>) -> Result<Self> {
        if version(bytes)? == 1 {
            let project = from_json::<named::Settings>(bytes)?.into_project(datasets.remove(0));
            return Ok(Self { project, headlines: None });
        }
        let mut work: Self = from_json(bytes)?;
        work.project.datasets = datasets;
        if version(bytes)? == 2 {
            let scenarios = work.project.scenarios.iter_mut().map(|scenario| &mut scenario.assumptions);
            scenarios.chain([&mut work.project.assumptions]).for_each(Assumptions::upgrade_from_format_2);
        }
        Ok(work)
    }
}

pub fn write(work: Vec<u8>, datasets: &[(&Mapping, Tables)], keeps_ids: bool) -> Result<Vec<u8>> {
    let (mut mappings, mut tables, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |table: Table| {
        let (table, bytes) = StoredTable::pack(table);
        numbers.push((format!("table{}.u32", tables.len()), bytes));
        tables.push(table);
        tables.len() - 1
    };
    for &(mapping, Tables { data, marketing }) in datasets {
        let (data, mapping) = match mapping {
            Mapping::Survey(own) => {
                survey::stored(data, own, keeps_ids).map(|(data, own)| (data, Mapping::Survey(own)))
            }
            Mapping::Panel(own) => panel::stored(data, own, keeps_ids).map(|(data, own)| (data, Mapping::Panel(own))),
        }?;
        mappings.push(StoredDataset {
            mapping,
            data: add(data),
            marketing: marketing.map(panel::stored_marketing).map(&mut add),
        });
    }
    let described = [(WORK.into(), work), (MAPPINGS.into(), to_json(&mappings)?), (TABLES.into(), to_json(&tables)?)];
    archive(described.into_iter().chain(numbers).map(|(name, bytes)| (name, bytes.into())))
}

/// `file` is what the page knows these bytes by.
pub fn read(bytes: &[u8], file: FileId) -> Result<(Archive, Vec<Table>)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut part = |name: &str| -> Result<Vec<u8>> {
        let (file, mut bytes) = (zip.by_name(name).map_err(damaged)?, Vec::new());
        let size = file.size();
        limits::UNPACKED_BYTES.check(usize::try_from(size).unwrap_or(usize::MAX))?;
        bytes.reserve_exact(size as usize);
        file.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    };
    let work = part(WORK)?;
    version(&work)?;
    let mut tables: Vec<Table> = Vec::new();
    for (number, stored) in from_json::<Vec<StoredTable>>(&part(TABLES)?)?.into_iter().enumerate() {
        limits::CELLS.check(tables.iter().map(|table| table.rows() * table.columns.len().max(1)).sum())?;
        tables.push(stored.unpack(&part(&format!("table{number}.u32"))?)?);
    }
    let mappings = part(MAPPINGS)?;
    let stored = if version(&mappings)? == 1 {
        vec![StoredDataset { mapping: from_json(&mappings)?, data: 0, marketing: (tables.len() > 1).then_some(1) }]
    } else {
        from_json(&mappings)?
    };
    let data_file = |table: usize| -> Result<DataFile> {
        let name = tables.get(table).ok_or_else(|| damaged("a table is missing"))?.file.clone();
        Ok(DataFile { name, origin: Origin::Stored { file, table } })
    };
    let mut datasets = Vec::new();
    for StoredDataset { mapping, data, marketing } in stored {
        datasets.push(Dataset {
            marketing: marketing.map(data_file).transpose()?,
            ..Dataset::new(data_file(data)?, mapping)
        });
    }
    if datasets.is_empty() {
        return Err(damaged("it holds no data"));
    }
    Ok((Archive { datasets, work }, tables))
}

fn damaged(cause: impl ToString) -> Refusal {
    Problem::new(
        format!("this is not a whole file saved by Customer Equity Lab ({})", cause.to_string()),
        "use another copy, or start again from the data",
    )
    .into()
}
