//! The first screen's smaller offers: the lesson, saved work, templates, and examples for a class.

use super::fields::{button, file_button, lines};
use super::layout::{disclosure, group, hint, live, when};
use super::number::Number;
use crate::app::app;
use crate::browser;
use customer_equity::internal::lab::{Event, Screen};
use customer_equity::internal::project::Kind;
use customer_equity::internal::report::Format;
use customer_equity::internal::session::{Questions, Sample};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Kept {
    id: String,
    name: String,
    saved_at: String,
}

pub fn tools() -> AnyView {
    let app = app();
    let card = |title: &'static str, content: Vec<AnyView>| {
        view! { <section class="tool"><h2>{title}</h2>{content}</section> }.into_any()
    };
    let open = file_button("button", "Open a project", move |file| app.open(Kind::Survey, file));
    group(
        "tools",
        [
            card(
                "New to customer equity?",
                vec![
                    hint("One customer, two brands, three steps."),
                    button("", "Start the first lesson", move || app.send(Event::Go(Screen::Lesson))),
                ],
            ),
            card(
                "Saved work",
                vec![hint("A project file holds the data and your assumptions."), open, when(browser::can_keep, kept)],
            ),
            card(
                "No data yet?",
                vec![
                    hint("Get a questionnaire and empty files for your own brands."),
                    disclosure("reveal", "Templates", false, templates),
                ],
            ),
            card(
                "Teaching?",
                vec![
                    hint("Make a fresh example, with its true parameters."),
                    disclosure("reveal", "Example from a seed", false, seeded),
                ],
            ),
        ],
    )
}

fn kept() -> AnyView {
    let (app, all) = (app(), RwSignal::new(Vec::<Kept>::new()));
    spawn_local(async move {
        let list = browser::list_kept().await.ok().and_then(|list| serde_wasm_bindgen::from_value(list).ok());
        all.try_set(list.unwrap_or_default());
    });
    let forget = move || {
        if !browser::confirm("Delete every analysis that is kept on this device? This cannot be undone.") {
            return;
        }
        app.send(Event::Removed(None));
        spawn_local(async move {
            if browser::forget_kept().await.is_err() {
                return app
                    .complain("what is kept could not be deleted", "clear this site's data in the browser's settings");
            }
            all.try_set(Vec::new());
            app.notify("Nothing is kept on this device now.");
        });
    };
    live(move || {
        let entry = |Kept { id, name, saved_at }| {
            group("kept-entry", [button("link", name, move || app.open_kept(Some(id.clone()))), hint(saved_at)])
        };
        let entries: Vec<AnyView> = all.get().into_iter().map(entry).collect();
        (!entries.is_empty())
            .then(|| {
                group(
                    "stack",
                    [
                        hint("Kept on this device, where its other users can read it:"),
                        entries.into_any(),
                        button("quiet", "Forget everything", forget),
                    ],
                )
            })
            .into_any()
    })
}

fn templates() -> AnyView {
    let app = app();
    let [brands, drivers, bonds] =
        ["Our brand\nRival A\nRival B", "Quality\nFair prices\nConvenience", "Loyalty programme\nTrust"]
            .map(|text| RwSignal::new(text.to_string()));
    let names = |text: RwSignal<String>| {
        text.read_untracked().lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect()
    };
    let offer = move |label, sample: fn(Questions) -> Sample| {
        button("", label, move || {
            app.send(Event::Sample(sample(Questions {
                brands: names(brands),
                drivers: names(drivers),
                relationship_drivers: names(bonds),
            })))
        })
    };
    group(
        "stack",
        [
            lines("Brands, one to a line", brands),
            lines("Drivers, rated for every brand", drivers),
            lines("Drivers, rated for the last brand only", bonds),
            offer("Questionnaire", Sample::Questionnaire),
            offer("Survey template", Sample::SurveyTemplate),
            offer("Panel template", Sample::PanelTemplate),
        ],
    )
}

fn seeded() -> AnyView {
    let (app, seed) = (app(), RwSignal::new(2_u32));
    let offers = move |kind: Kind, name: &str| {
        let buttons = [
            button("quiet", format!("Open the {name}"), move || app.open_example(kind, seed.get_untracked())),
            button("quiet", format!("Download the {name}"), move || {
                app.send(Event::Sample(Sample::Example { kind, seed: seed.get_untracked() }))
            }),
            button("quiet", format!("Download the {name}'s true parameters"), move || {
                app.send(Event::Sample(Sample::Truth { kind, seed: seed.get_untracked() }))
            }),
        ];
        group("stack", buttons)
    };
    let field = Number::new("Seed", Format::Count, 0.0..=4e9)
        .view(move || Some(seed.get().into()), move |value| seed.set(value.unwrap_or(0.0) as u32));
    group("stack", [field, offers(Kind::Survey, "survey"), offers(Kind::Panel, "panel")])
}
