//! A mapping carried to another wave of the same survey. Tools number questions by their order, so a column is known
//! by its wording, and by its name only where a file has no wordings.

use super::{SurveyColumn, SurveyMapping, SurveyReading, SurveyRole as Role, detect, layout};
use crate::input::file::{Column, Table};
use crate::input::words::{self, counted, key};
use crate::problem::{Problem, Result, quoted, quoted_list};

/// Points each of the mapping's entries at the column with its wording, and notes each column's wording.
pub fn follow_wordings(table: &Table, reading: &mut SurveyReading) -> Result<()> {
    let places = places(table, &reading.mapping.columns);
    let mut moved = 0;
    for (entry, place) in reading.mapping.columns.iter_mut().zip(places) {
        let Some(column) = place.map(|place| &table.columns[place]) else {
            let asked = &table.column(&entry.column)?.wording;
            let fault = format!(
                "this column asks {}, and the mapping is for {}",
                quoted(asked),
                quoted(entry.wording.as_deref().unwrap_or_default())
            );
            let hint = "take it out of the mapping, or remove its wording there if it is the same question";
            return Err(Problem::new(fault, hint).in_column(&entry.column).into());
        };
        moved += usize::from(key(&column.name) != key(&entry.column));
        point_at(entry, column);
    }
    if moved > 0 {
        reading.notes.push(format!("Found {} by their wording, under other names.", counted(moved, "column")));
    }
    Ok(())
}

/// The mapping for `table`, and what has changed, in sentences. `earlier` has the wordings of the last wave's columns,
/// as far as they are known.
pub fn carry_over(table: &Table, old: &SurveyMapping, earlier: &[String]) -> (SurveyMapping, Vec<String>) {
    let mut mapping = SurveyMapping { columns: Vec::new(), ..old.clone() };
    let tidied = layout::tidied(table, &mapping);
    let table = tidied.as_ref().unwrap_or(table);
    let proposed = detect::columns(table);
    let (mut renumbered, mut reworded, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    for (entry, place) in old.columns.iter().zip(places(table, &old.columns)) {
        let Some(column) = place.map(|place| &table.columns[place]) else {
            missing.push(entry);
            continue;
        };
        if key(&column.name) != key(&entry.column) {
            renumbered.push(title(entry));
        }
        mapping.columns.push(moved(entry, column));
    }
    if mapping.columns.len() * 2 < old.columns.len() {
        let change = "Most of this file's questions differ from the last one's, so its columns were detected afresh.";
        return (
            SurveyMapping { sheet: mapping.sheet, header_row: mapping.header_row, ..Default::default() },
            vec![change.into()],
        );
    }

    let is_new = |column: &Column| !earlier.contains(&column.wording);
    let mut spare: Vec<(&SurveyColumn, &Column)> = proposed
        .iter()
        .filter(|own| mapping.columns.iter().all(|entry| entry.column != own.column))
        .filter_map(|own| Some((own, table.column(&own.column).ok()?)))
        .filter(|(_, column)| is_new(column))
        .collect();
    let mut dropped = Vec::new();
    for entry in missing {
        match spare.iter().position(|(own, _)| is_same_question(own, entry)) {
            // A new wording may have another period or scale, so those are read afresh.
            Some(place) => {
                let (own, column) = spare.remove(place);
                reworded.push(column.wording.clone());
                mapping.columns.push(own.clone());
            }
            None => dropped.push(entry),
        }
    }
    let mut unused = Vec::new();
    for (own, column) in spare {
        match in_known_grid(own, &proposed, &mapping, old) {
            Some(sibling) => mapping.columns.push(SurveyColumn { brand: own.brand.clone(), ..moved(&sibling, column) }),
            None if !earlier.is_empty() || own.role.has_driver() => unused.push(title(own)),
            None => {}
        }
    }
    mapping.columns.sort_by_cached_key(|entry| table.columns.iter().position(|column| column.name == entry.column));

    let is_gone = |entry: &SurveyColumn| mapping.columns.iter().all(|own| title(own) != title(entry));
    let gone = dropped.iter().map(|entry| if is_gone(entry) { title(entry) } else { asked(entry).into() }).collect();
    let lists = [
        ("Renumbered, and matched by wording", renumbered),
        ("Worded differently, and taken as the same question", reworded),
        ("No longer asked, and left out", gone),
        ("In this file and not used, until you give it a role", unused),
    ];
    let changes = lists.into_iter().filter(|(_, titles)| !titles.is_empty());
    let changes = changes.map(|(what, titles)| format!("{what}: {}.", quoted_list(distinct(titles)))).collect();
    (mapping, changes)
}

/// Each entry's column. Entries that kept both name and wording go first, since a wording can occur twice.
fn places(table: &Table, entries: &[SurveyColumn]) -> Vec<Option<usize>> {
    let names: Vec<&str> = table.columns.iter().map(|column| column.name.as_str()).collect();
    let stays = |entry: &SurveyColumn| {
        let place =
            names.iter().position(|name| *name == entry.column).or_else(|| words::position(&names, &entry.column))?;
        let Column { name, wording, .. } = &table.columns[place];
        entry
            .wording
            .as_ref()
            .is_none_or(|own| own == wording || name == wording || key(own) == key(wording))
            .then_some(place)
    };
    let mut places: Vec<Option<usize>> = entries.iter().map(stays).collect();
    if places.contains(&None) {
        let wordings: Vec<String> = table.columns.iter().map(|column| key(&column.wording)).collect();
        for index in 0..entries.len() {
            if places[index].is_none() {
                let wanted = key(asked(&entries[index]));
                places[index] =
                    (0..wordings.len()).find(|&place| wordings[place] == wanted && !places.contains(&Some(place)));
            }
        }
    }
    places
}

fn asked(entry: &SurveyColumn) -> &str {
    entry.wording.as_deref().unwrap_or(&entry.column)
}

fn point_at(entry: &mut SurveyColumn, column: &Column) {
    // A driver that is named after its column keeps its name.
    if entry.role.has_driver() && entry.column != column.name {
        entry.driver = Some(entry.driver_name().into());
    }
    entry.column.clone_from(&column.name);
    entry.wording = (column.wording != column.name).then(|| column.wording.clone());
}

fn moved(entry: &SurveyColumn, column: &Column) -> SurveyColumn {
    let mut entry = entry.clone();
    point_at(&mut entry, column);
    entry
}

fn is_same_question(new: &SurveyColumn, old: &SurveyColumn) -> bool {
    let is_same_driver = !new.role.has_driver() || key(new.driver_name()) == key(old.driver_name());
    new.role == old.role && is_same_driver && new.brand.as_deref().map(key) == old.brand.as_deref().map(key)
}

/// For a new brand's column: the entry of another brand in the same grid.
fn in_known_grid(
    new: &SurveyColumn,
    proposed: &[SurveyColumn],
    mapping: &SurveyMapping,
    old: &SurveyMapping,
) -> Option<SurveyColumn> {
    // A brand that the user merged into another stays merged.
    let brand = new.brand.as_ref()?;
    if old.brands.iter().any(|(text, other)| key(text) == key(brand) && other.as_ref() != Some(brand)) {
        return None;
    }
    let mut siblings = proposed.iter().filter(|own| own.role == new.role && own.driver == new.driver);
    siblings
        .find_map(|own| mapping.columns.iter().find(|entry| entry.column == own.column && entry.role == new.role))
        .cloned()
}

fn title(entry: &SurveyColumn) -> String {
    match entry.role {
        Role::Rating | Role::Relationship => entry.driver_name().into(),
        _ => asked(entry).into(),
    }
}

fn distinct(titles: Vec<String>) -> Vec<String> {
    let mut distinct = Vec::new();
    for title in titles {
        if !distinct.contains(&title) {
            distinct.push(title);
        }
    }
    distinct
}
