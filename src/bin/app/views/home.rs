//! The first screen: two questions, each with an example and a place for a file.

use super::fields::{button, file_button, guarded_button, lines};
use super::layout::{disclosure, group, live, memo};
use super::tools;
use crate::app::{App, app};
use crate::browser;
use customer_equity::internal::lab::{Event, Screen};
use customer_equity::internal::project::Kind;
use customer_equity::internal::report::Topic;
use customer_equity::internal::session::examples::EXAMPLE_SEED;
use leptos::prelude::*;

const SURVEY_SKETCH: &str = r#"<svg viewBox="0 0 320 84"><g class="a"><rect y="2" width="236" height="13" rx="2"/></g><g class="b"><rect y="46" width="150" height="13" rx="2"/></g><g class="m"><rect y="18" width="122" height="13" rx="2"/><rect y="62" width="262" height="13" rx="2"/></g></svg>"#;
const PANEL_SKETCH: &str = r#"<svg viewBox="0 0 320 84" fill="none" stroke-width="3" stroke-linejoin="round"><path class="m" stroke-width="1.5" d="M2 62l16-9 16 14 16-30 16 28 16-6 16 11 16-36 16 30 16-4 16 9 16-27 16 24 16-3 16 8 16-33 16 28 16-5"/><path class="a" d="M2 44c40-3 60-14 100-16s60-6 90-13 60-5 82-9"/><path class="b" d="M2 20c40 1 60 8 100 12s60 8 90 13 60 7 82 8"/></svg>"#;

pub fn home() -> AnyView {
    let app = app();
    let left = memo(move || {
        app.state(|lab| {
            let desk = lab.open.as_ref().or(lab.draft.as_ref())?;
            let topic = if desk.gives_results() { desk.project().kind().first_result() } else { Topic::Data };
            Some((desk.project().dataset().file.name.clone(), topic))
        })
    });
    let resume = live(move || {
        let back =
            |(name, topic)| button("", format!("Back to {name}"), move || app.send(Event::Go(Screen::Analysis(topic))));
        left.get().map(back).into_any()
    });
    view! {
        <main class="home">
            <h1>"Put a money value on marketing"</h1>
            <p class="pitch">"Turn a brand survey or a list of purchases into what your customers are worth, and see which spending pays back. Everything is calculated in this browser: your data never leaves your machine."</p>
            {resume}
            <div class="questions">
                {question(Kind::Survey, SURVEY_SKETCH, ["From a brand survey", "What are our customers worth, and which initiative pays back?", "People rate each brand and say what they will buy next.", "four airlines"])}
                {question(Kind::Panel, PANEL_SKETCH, ["From a purchase panel", "Is the brand's equity growing, and do price promotions build it?", "A line for each purchase: who, when and how much. A shop's order log will do.", "three coffee brands"])}
            </div>
            {tools::tools()}
            <p class="hint">"The methods are those of Rust, Lemon & Zeithaml (2004) and Yoo, Hanssens & Kim (2011). The examples are simulated, and their brands invented."</p>
        </main>
    }
    .into_any()
}

pub fn open_dropped(app: App, kind: Kind, event: &web_sys::DragEvent) {
    if let Some(file) = browser::first_file(event.data_transfer().and_then(|transfer| transfer.files())) {
        event.prevent_default();
        event.stop_propagation();
        app.open(kind, file);
    }
}

fn question(kind: Kind, sketch: &'static str, [source, title, needs, example]: [&'static str; 4]) -> AnyView {
    let (app, is_over, pasted) = (app(), RwSignal::new(false), RwSignal::new(String::new()));
    let open_pasted = move || {
        if let Some(file) = browser::text_file("Pasted table", &pasted.read_untracked()) {
            app.open(kind, file);
        }
    };
    let paste = move || {
        group(
            "stack",
            [
                lines("Cells copied from a spreadsheet, with their header", pasted),
                guarded_button("", "Read this table", move || !pasted.read().is_empty(), open_pasted),
            ],
        )
    };
    let dropped = move |event| {
        is_over.set(false);
        open_dropped(app, kind, &event);
    };
    view! {
        <section class="question" class:over=move || is_over.get() aria-label=source on:dragover=move |_| is_over.set(true) on:dragleave=move |_| is_over.set(false) on:drop=dropped>
            <p class="eyebrow">{source}</p>
            <h2>{title}</h2>
            <div class="sketch" aria-hidden="true" inner_html=sketch />
            <p>{needs}</p>
            <div class="row">{button("primary", "Open example", move || app.open_example(kind, EXAMPLE_SEED))}<span class="hint">{example}", simulated"</span></div>
            {file_button("drop", "Drop a file here, or choose one: CSV, Excel or SPSS", move |file| app.open(kind, file))}
            {disclosure("reveal", "Or paste a table", false, paste)}
        </section>
    }
    .into_any()
}
