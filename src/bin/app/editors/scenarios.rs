//! Keeping, naming and returning to scenarios.

use crate::lab::lab;
use crate::views::fields::{button, each_index, group, text};
use customer_equity::session::Scenario;
use leptos::prelude::*;

pub fn list() -> AnyView {
    let lab = lab();
    let keep = move || {
        lab.edit(|settings| {
            settings.scenarios.push(Scenario {
                name: format!("Scenario {}", settings.scenarios.len() + 1),
                survey: settings.survey.clone(),
                panel: settings.panel.clone(),
            })
        });
    };
    let entry = move |index: usize| {
        let name =
            move || lab.settings.read().scenarios.get(index).map(|scenario| scenario.name.clone()).unwrap_or_default();
        let apply = move || {
            lab.edit(|settings| {
                Scenario { survey: settings.survey, panel: settings.panel, .. } = settings.scenarios[index].clone()
            })
        };
        group(
            "row",
            [
                text(format!("Name of scenario {}", index + 1), name, move |name| {
                    lab.edit(|settings| settings.scenarios[index].name = name)
                }),
                button("", "Use these assumptions", apply),
                button("quiet", "Remove", move || lab.edit(|settings| drop(settings.scenarios.remove(index)))),
            ],
        )
    };
    group(
        "editor card",
        [
            each_index(move || lab.settings.read().scenarios.len(), entry),
            group("row", [button("primary", "Keep the current assumptions as a scenario", keep)]),
        ],
    )
}
