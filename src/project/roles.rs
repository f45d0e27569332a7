//! Giving columns another role in such a way that changing it back restores all that the change took away.

use super::{Dataset, Mapping};
use crate::input::panel::{PanelColumn, PanelRole};
use crate::input::survey::{SurveyColumn, SurveyRole};
use serde::{Deserialize, Serialize};

/// What changes of role have taken out of the mapping.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shelf {
    entries: Vec<Shelved>,
    /// A purchase file's roles hang together, so all of them are kept from before each of the last changes to one column.
    layouts: Vec<Layout>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Shelved {
    entry: SurveyColumn,
    /// The column that took its role.
    displaced_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Layout {
    changed: String,
    role: PanelRole,
    columns: Vec<PanelColumn>,
    is_order_total: Option<bool>,
}

impl Shelf {
    /// The entries that a survey's columns had in their earlier roles.
    pub fn entries(&self) -> Vec<&SurveyColumn> {
        self.entries.iter().map(|shelved| &shelved.entry).collect()
    }

    fn put(&mut self, entry: SurveyColumn, displaced_by: Option<String>) {
        self.entries.retain(|other| other.entry.column != entry.column || other.entry.role != entry.role);
        self.entries.push(Shelved { entry, displaced_by });
    }

    fn take(&mut self, column: &str, role: SurveyRole) -> Option<SurveyColumn> {
        let place = self.entries.iter().position(|own| own.entry.column == column && own.entry.role == role)?;
        Some(self.entries.remove(place).entry)
    }
}

impl Dataset {
    /// `fresh` has an entry for each of `columns` in their new role, or none if they are to be unused.
    pub(super) fn set_survey_role(&mut self, columns: &[String], fresh: Vec<SurveyColumn>) {
        let Mapping::Survey(mapping) = &mut self.mapping else { return };
        let own: Vec<SurveyColumn> = mapping.columns.extract_if(.., |entry| columns.contains(&entry.column)).collect();
        let gives_way = |shelved: &mut Shelved| {
            own.iter().any(|own| Some(&own.column) == shelved.displaced_by.as_ref() && own.role == shelved.entry.role)
        };
        for Shelved { entry, .. } in self.shelf.entries.extract_if(.., gives_way).collect::<Vec<_>>() {
            if mapping.columns.iter().all(|other| other.column != entry.column) {
                mapping.columns.push(entry);
            }
        }
        for entry in own {
            self.shelf.put(entry, None);
        }
        if let Some(first) = fresh.first().filter(|first| first.role.is_exclusive(fresh.len())) {
            for entry in mapping.columns.extract_if(.., |entry| entry.role == first.role) {
                self.shelf.put(entry, Some(first.column.clone()));
            }
        }
        // The columns of a grid that were never in use, as a merged brand's, stay out when the rest come back.
        let earlier: Vec<SurveyColumn> =
            fresh.iter().filter_map(|own| self.shelf.take(&own.column, own.role)).collect();
        mapping.columns.extend(if earlier.is_empty() { fresh } else { earlier });
        mapping.columns.sort_by_key(|entry| self.columns.iter().position(|name| *name == entry.column));
    }

    pub(super) fn set_panel_role(&mut self, column: &str, role: PanelRole) {
        let Mapping::Panel(mapping) = &mut self.mapping else { return };
        let layouts = &mut self.shelf.layouts;
        layouts.retain(|layout| layout.changed == column);
        if let Some(place) = layouts.iter().position(|layout| layout.role == role) {
            let layout = layouts.split_off(place).swap_remove(0);
            mapping.columns = layout.columns;
            mapping.is_order_total = layout.is_order_total;
            return;
        }
        layouts.push(Layout {
            changed: column.into(),
            role: mapping.role_of(column).unwrap_or(PanelRole::Unused),
            columns: mapping.columns.clone(),
            is_order_total: mapping.is_order_total,
        });
        mapping.assign(column, role);
    }

    /// A mapping whose roles were set in another way makes the earlier layouts stale.
    pub(super) fn set_mapping(&mut self, mapping: Mapping) {
        if let (Mapping::Panel(old), Mapping::Panel(new)) = (&self.mapping, &mapping)
            && old.columns != new.columns
        {
            self.shelf.layouts.clear();
        }
        self.mapping = mapping;
    }
}
