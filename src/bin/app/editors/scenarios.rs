//! Keeping, naming and returning to scenarios.

use crate::app::app;
use crate::views::fields::{button, edit_button, text};
use crate::views::layout::{each, group};
use customer_equity::internal::project::{Command, ScenarioId};
use leptos::prelude::*;

pub fn list() -> AnyView {
    let app = app();
    let entry = move |(index, id): (usize, ScenarioId)| {
        let name =
            move || app.with_project(|project| Some(project.scenarios.iter().find(|own| own.id == id)?.name.clone()));
        let rename = move |name| app.edit(Command::RenameScenario(id, name));
        group(
            "row",
            [
                text(format!("Name of scenario {}", index + 1), move || name().unwrap_or_default(), rename),
                edit_button("", "Use these assumptions", move || app.edit(Command::UseScenario(id))),
                button("quiet", "Remove", move || app.edit(Command::RemoveScenario(id))),
            ],
        )
    };
    let keep = button("primary", "Keep the current assumptions as a scenario", move || app.edit(Command::KeepScenario));
    let all = move || app.with_project(|project| project.scenarios.iter().map(|own| own.id).enumerate().collect());
    group("editor card", [each(all, entry), group("row", [keep])])
}
