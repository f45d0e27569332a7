//! Bringing a worker's analysis in line with a project, and the project in line with what its data turns out to hold.

use super::scenarios::Summaries;
use super::study::{self, Contents, Study};
use super::{Data, TableKey};
use crate::analysis::Tables;
use crate::input::cell::number::is_currency_code;
use crate::input::words::{self, is_catch_all};
use crate::input::{panel, survey};
use crate::problem::{Problem, Refusal, Result, quoted_list};
use crate::project::{CURRENCIES, Carry, Dataset, Mapping, Project, file};

/// One dataset under one mapping.
pub struct Read {
    tables: Vec<TableKey>,
    pub data: Data,
    pub study: Option<(Box<dyn Study>, Contents)>,
    pub scenarios: Summaries,
}

impl Read {
    pub fn new(dataset: &Dataset, tables: Tables) -> Self {
        let (mut data, study) = study::read(tables, &dataset.mapping);
        let study = study.map(|study| {
            let contents = study.contents(&data.reading);
            data.summary.clone_from(&contents.summary);
            (study, contents)
        });
        Self { tables: TableKey::of(dataset), data, study, scenarios: Summaries::default() }
    }

    pub fn is_of(&self, dataset: &Dataset) -> bool {
        self.tables == TableKey::of(dataset) && self.data.mapping() == dataset.mapping
    }

    /// Fills in what the mapping left open, and gives each brand and driver its id.
    pub fn complete(&self, project: &mut Project) {
        let (dataset, columns) = (&mut project.datasets[0], &self.data.preview().columns);
        dataset.mapping = self.data.mapping();
        dataset.columns = columns.iter().map(|column| column.name.clone()).collect();
        if !dataset.file.origin.is_stored() {
            dataset.wordings = columns.iter().map(|column| column.wording.clone()).collect();
        }
        let Some((_, contents)) = &self.study else { return };
        let is_first = project.brands.ids().is_empty();
        let turnover = project.brands.identify(&contents.brands);
        project.drivers.identify(&contents.drivers);
        if !std::mem::take(&mut dataset.is_new) {
            return;
        }
        if let Some(sign) = contents.currency.as_deref().and_then(currency_sign).filter(|_| is_first) {
            project.currency = sign;
        }
        if !dataset.changes.is_empty() {
            for (what, mut names) in
                [("New among the brands", turnover.new), ("No longer among the brands", turnover.gone)]
            {
                names.retain(|name| !is_catch_all(name));
                if !names.is_empty() {
                    dataset.changes.push(format!("{what}: {}.", quoted_list(names)));
                }
            }
        }
    }
}

/// Fits the mapping to a table that it was not made for.
pub fn carry(dataset: &mut Dataset, tables: Tables) -> Result<()> {
    let Some(carry) = dataset.carry.take() else { return Ok(()) };
    let (mut old, earlier, opening) = match carry {
        Carry::FromEarlierTable => {
            (dataset.mapping.clone(), &dataset.wordings[..], "Read with the mapping from before.")
        }
        Carry::FromFile { name, bytes } => {
            let saved = saved_mapping(&bytes, dataset).map_err(|refusal| refusal.in_file(&name))?;
            (saved, &[][..], "Read with the saved mapping.")
        }
    };
    old.set_location(dataset.mapping.location());
    let changes;
    (dataset.mapping, changes) = match &old {
        Mapping::Survey(old) => {
            let (mapping, changes) = survey::carry_over(tables.data, old, earlier);
            (Mapping::Survey(mapping), changes)
        }
        Mapping::Panel(old) => {
            let (mapping, changes) = panel::carry_over(tables.data, old);
            (Mapping::Panel(mapping), changes)
        }
    };
    dataset.changes = [vec![opening.into()], changes].concat();
    dataset.is_new = true;
    Ok(())
}

fn saved_mapping(bytes: &[u8], dataset: &Dataset) -> Result<Mapping> {
    let mapping: Mapping = file::from_json(bytes)?;
    if mapping.kind() != dataset.mapping.kind() {
        let problem = Problem::new(
            "this mapping is for the other kind of analysis",
            "use one that was saved from a file like this one",
        );
        return Err(Refusal::from(problem));
    }
    Ok(mapping)
}

/// A garbled sign stands for no known currency.
fn currency_sign(code: &str) -> Option<String> {
    let known = CURRENCIES.iter().find(|(sign, codes)| *sign == code || words::is_any(code, codes));
    known.map(|(sign, _)| sign.to_string()).or(is_currency_code(code).then(|| code.into()))
}
