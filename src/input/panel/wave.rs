//! A mapping carried to a later export of the same purchases.

use super::{PanelMapping, PanelRole as Role};
use crate::input::Table;
use crate::problem::quoted_list;

/// The mapping for `table`, and what has changed, in sentences.
pub fn carry_over(table: &Table, old: &PanelMapping) -> (PanelMapping, Vec<String>) {
    let mut mapping = old.clone();
    let gone: Vec<_> = mapping.columns.extract_if(.., |mapped| table.column(&mapped.column).is_err()).collect();
    let gone: Vec<_> = gone.into_iter().filter(|mapped| mapped.role != Role::Unused).collect();
    if gone.is_empty() {
        return (mapping, Vec::new());
    }
    let names = quoted_list(gone.iter().map(|mapped| &mapped.column));
    let mut changes = vec![format!("No longer in the file: {names}.")];
    // A column that was renamed has the role that detection would give it.
    let detected = super::roles::detected(table);
    for mapped in gone {
        let found =
            detected.columns.iter().find(|own| own.role == mapped.role && mapping.role_of(&own.column).is_none());
        if let Some(found) = found {
            changes.push(format!(
                "{} takes the place of {}.",
                quoted_list([&found.column]),
                quoted_list([&mapped.column])
            ));
            mapping.columns.push(found.clone());
        }
    }
    (mapping, changes)
}
