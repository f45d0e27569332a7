//! The first screen: two questions, each with an example and a place for a file.

use super::fields::{button, disclosure, file_button, group, guarded_button, lines, live};
use super::tools;
use crate::browser;
use crate::lab::{Lab, Origin, Screen, lab};
use customer_equity::session::{EXAMPLE_SEED, Kind};
use leptos::prelude::*;

const SURVEY_SKETCH: &str = r#"<svg viewBox="0 0 320 84"><g class="a"><rect y="2" width="236" height="13" rx="2"/></g><g class="b"><rect y="46" width="150" height="13" rx="2"/></g><g class="m"><rect y="18" width="122" height="13" rx="2"/><rect y="62" width="262" height="13" rx="2"/></g></svg>"#;
const PANEL_SKETCH: &str = r#"<svg viewBox="0 0 320 84" fill="none" stroke-width="3" stroke-linejoin="round"><path class="m" stroke-width="1.5" d="M2 62l16-9 16 14 16-30 16 28 16-6 16 11 16-36 16 30 16-4 16 9 16-27 16 24 16-3 16 8 16-33 16 28 16-5"/><path class="a" d="M2 44c40-3 60-14 100-16s60-6 90-13 60-5 82-9"/><path class="b" d="M2 20c40 1 60 8 100 12s60 8 90 13 60 7 82 8"/></svg>"#;

pub fn home() -> AnyView {
    let lab = lab();
    let resume = live(move || {
        lab.data
            .get()
            .map(|data| {
                button("", format!("Back to {}", data.preview().file), move || {
                    lab.go(Screen::Analysis(data.kind().first_result()))
                })
            })
            .into_any()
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

pub fn open_dropped(lab: Lab, kind: Kind, event: &web_sys::DragEvent) {
    let files = browser::files_of(event.data_transfer().and_then(|transfer| transfer.files()));
    if let Some(file) = files.into_iter().next() {
        event.prevent_default();
        event.stop_propagation();
        lab.open(kind, Origin::Files(vec![file]));
    }
}

fn question(kind: Kind, sketch: &'static str, [source, title, needs, example]: [&'static str; 4]) -> AnyView {
    let (lab, is_over, pasted) = (lab(), RwSignal::new(false), RwSignal::new(String::new()));
    let open_pasted = move || {
        browser::text_file("Pasted table", &pasted.read_untracked())
            .into_iter()
            .for_each(|file| lab.open(kind, Origin::Files(vec![file])))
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
        open_dropped(lab, kind, &event);
    };
    view! {
        <section class="question" class:over=move || is_over.get() aria-label=source on:dragover=move |_| is_over.set(true) on:dragleave=move |_| is_over.set(false) on:drop=dropped>
            <p class="eyebrow">{source}</p>
            <h2>{title}</h2>
            <div class="sketch" aria-hidden="true" inner_html=sketch />
            <p>{needs}</p>
            <div class="row">{button("primary", "Open example", move || lab.open(kind, Origin::Example(EXAMPLE_SEED)))}<span class="hint">{example}", simulated"</span></div>
            {file_button("drop", "Drop a file here, or choose one: CSV, Excel or SPSS", move |files| lab.open(kind, Origin::Files(files)))}
            {disclosure("reveal", "Or paste a table", false, paste)}
        </section>
    }
    .into_any()
}
