//! The frame round every screen, and the analysis within it.

use super::fields::{button, check, guarded_button};
use super::layout::{disclosure, group, hint, live, memo, when};
use super::{home, lesson, report, section, status};
use crate::app::app;
use crate::{address, browser, data, editors};
use customer_equity::internal::lab::{Event, Keeping, Lab, Screen};
use customer_equity::internal::project::History;
use customer_equity::internal::report::Topic;
use customer_equity::internal::session::Export;
use leptos::prelude::*;

pub fn shell() -> AnyView {
    let app = app();
    let place = memo(move || std::mem::discriminant(&app.screen.get()));
    let body = live(move || {
        place.get();
        untrack(|| match app.screen.get() {
            Screen::Home => home::home(),
            Screen::Lesson => lesson::lesson(),
            Screen::Analysis(_) => analysis(),
        })
    });
    let is_analysis = move || matches!(app.screen.get(), Screen::Analysis(_));
    let file = memo(move || {
        app.state(|lab| Some(lab.desk().filter(|_| is_analysis())?.project().dataset().file.name.clone()))
    });
    let theme = view! { <button type="button" class="quiet" on:click=move |_| app.is_dark.update(|is_dark| *is_dark = !*is_dark)>{move || if app.is_dark.get() { "Light" } else { "Dark" }}</button> };
    view! {
        <header>
            <div class="bar">
                <a class="name" href="#start"><span class="mark" aria-hidden="true"><i /><i /><i /></span>"Customer Equity Lab"</a>
                <span class="file">{move || file.get()}</span>
                <div class="row">{when(is_analysis, actions)}{theme}</div>
            </div>
            {when(is_analysis, tabs)}
        </header>
        {body}
        {status::notices()}
    }
    .into_any()
}

fn actions() -> AnyView {
    let app = app();
    let state = memo(move || {
        app.state(|lab| match lab.keeping() {
            Keeping::Saving => "Saving…",
            Keeping::NotSaved => "Not kept",
            _ if lab.is_unsaved() => "Unsaved",
            Keeping::Saved => "Kept",
            Keeping::Off => "",
        })
    });
    let mark = view! { <span class="kept" class:unsaved=move || matches!(state.get(), "Unsaved" | "Not kept") role="status">{move || state.get()}</span> };
    let keep = move || {
        check(
            "Keep on this device",
            move || app.state(Lab::keeping) != Keeping::Off,
            move |is_on| app.send(Event::Keep(is_on)),
        )
    };
    let is_open = move || app.state(|lab| !lab.shows_draft());
    let step = move |label, can: fn(&History) -> bool, event: fn() -> Event| {
        let is_enabled = memo(move || app.state(|lab| lab.desk().is_some_and(|desk| can(desk.history()))));
        guarded_button("quiet", label, move || is_enabled.get(), move || app.send(event()))
    };
    vec![
        when(move || browser::can_keep() && is_open(), keep),
        mark.into_any(),
        step("Undo", History::can_undo, || Event::Undo),
        step("Redo", History::can_redo, || Event::Redo),
        button("quiet", "Open another", move || app.send(Event::Go(Screen::Home))),
        when(is_open, move || button("", "Save project", move || app.send(Event::Export(Export::Project)))),
    ]
    .into_any()
}

fn tabs() -> AnyView {
    let app = app();
    let topics = memo(move || app.project.get().map_or(&[Topic::Data][..], |project| project.kind().topics()));
    let tab = move |&topic: &Topic| {
        let screen = Screen::Analysis(topic);
        view! { <a href=address(screen) aria-current=move || (app.screen.get() == screen).then_some("page")>{topic.title()}</a> }
    };
    view! { <nav aria-label="Sections">{move || topics.get().iter().map(tab).collect_view()}</nav> }.into_any()
}

fn analysis() -> AnyView {
    let app = app();
    let topic = memo(move || if let Screen::Analysis(topic) = app.screen.get() { topic } else { Topic::Data });
    // The section on screen stays until the next is ready.
    let shown = memo(move || {
        if topic.get() == Topic::Data {
            Some(Topic::Data)
        } else {
            app.page.get().map(|page| page.topic).filter(|&topic| topic != Topic::Data)
        }
    });
    let has_obstacle = memo(move || app.page.read().as_ref().is_some_and(|page| page.obstacle.is_some()));
    let content = live(move || match shown.get() {
        None => view! { <h1 class="unseen">"Loading"</h1> }.into_any(),
        Some(Topic::Data) => untrack(data::section),
        Some(_) if has_obstacle.get() => untrack(|| (editors::brand_tabs(), status::obstacle()).into_any()),
        Some(Topic::Report) => untrack(report::report),
        Some(topic) => untrack(|| {
            let source = section::of_page(0);
            (
                editors::brand_tabs(),
                section::opening(&source, false),
                editors::below_opening(topic),
                section::exhibits(&source, false),
            )
                .into_any()
        }),
    });
    let has_controls = move || app.facts(|facts| !facts.brands.is_empty()) && !app.state(Lab::shows_draft);
    let kind = memo(move || app.project.get().filter(|_| has_controls()).map(|project| project.kind()));
    let aside = live(move || {
        let Some(kind) = kind.get() else { return ().into_any() };
        let is_wide = window().inner_width().ok().and_then(|width| width.as_f64()).is_some_and(|width| width >= 980.0);
        let fields = move || group("stack", [editors::assumptions(kind), hint("Your data stays in this browser.")]);
        untrack(|| {
            view! { <aside aria-label="Assumptions">{disclosure("assumptions", "Assumptions", is_wide, fields)}</aside> }.into_any()
        })
    });
    let is_behind = move || shown.get() != Some(topic.get());
    let is_busy = memo(move || is_behind() || app.state(|lab| lab.desk().is_some_and(|desk| desk.is_busy())));
    view! { <div class="desk"><main class:behind=is_behind aria-busy=move || is_busy.get().to_string()>{content}</main>{aside}</div> }.into_any()
}
