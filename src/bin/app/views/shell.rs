//! The frame round every screen, and the analysis within it.

use super::fields::{button, check, disclosure, group, guarded_button, hint, live, memo, when};
use super::{home, lesson, report, section, status};
use crate::lab::{Keeping, Screen, lab};
use crate::{address, browser, data, editors};
use customer_equity::report::Topic;
use customer_equity::session::Kind;
use leptos::prelude::*;

pub fn shell() -> AnyView {
    let lab = lab();
    let place = memo(move || std::mem::discriminant(&lab.screen.get()));
    let body = live(move || {
        place.get();
        untrack(|| match lab.screen.get() {
            Screen::Home => home::home(),
            Screen::Lesson => lesson::lesson(),
            Screen::Analysis(_) => analysis(),
        })
    });
    let is_analysis = move || matches!(lab.screen.get(), Screen::Analysis(_));
    let theme = view! { <button type="button" class="quiet" on:click=move |_| lab.is_dark.update(|is_dark| *is_dark = !*is_dark)>{move || if lab.is_dark.get() { "Light" } else { "Dark" }}</button> };
    view! {
        <header>
            <div class="bar">
                <a class="name" href="#start"><span class="mark" aria-hidden="true"><i /><i /><i /></span>"Customer Equity Lab"</a>
                <span class="file">{move || lab.data.get().filter(|_| is_analysis()).map(|data| data.preview().file.clone())}</span>
                <div class="row">{when(move || is_analysis() && lab.data.read().is_some(), actions)}{theme}</div>
            </div>
            {when(is_analysis, tabs)}
        </header>
        {body}
        {status::notices()}
    }
    .into_any()
}

fn actions() -> AnyView {
    let lab = lab();
    let keep = move || {
        let state = move || match lab.keeping.get() {
            Keeping::Off => "",
            Keeping::Saving => "Saving…",
            Keeping::Saved => "Kept",
            Keeping::Failed => "Not kept",
        };
        let switch = check(
            "Keep on this device",
            move || lab.keeping.get() != Keeping::Off,
            move |is_on| lab.set_keeping(if is_on { Keeping::Saving } else { Keeping::Off }, true),
        );
        view! { {switch}<span class="kept" role="status">{state}</span> }.into_any()
    };
    vec![
        when(browser::can_keep, keep),
        guarded_button("quiet", "Undo", move || !lab.history.read().past.is_empty(), move || lab.step(true)),
        guarded_button("quiet", "Redo", move || !lab.history.read().future.is_empty(), move || lab.step(false)),
        button("quiet", "Open another", move || lab.go(Screen::Home)),
        button("", "Save project", move || lab.save_project()),
    ]
    .into_any()
}

fn tabs() -> AnyView {
    let lab = lab();
    let topics = memo(move || lab.data.get().map_or(&[Topic::Data][..], |data| data.kind().topics()));
    let tab = move |&topic: &Topic| {
        let screen = Screen::Analysis(topic);
        view! { <a href=address(screen) aria-current=move || (lab.screen.get() == screen).then_some("page")>{topic.title()}</a> }
    };
    view! { <nav aria-label="Sections">{move || topics.get().iter().map(tab).collect_view()}</nav> }.into_any()
}

fn analysis() -> AnyView {
    let lab = lab();
    let topic = memo(move || if let Screen::Analysis(topic) = lab.screen.get() { topic } else { Topic::Data });
    // The section on screen stays until the next is ready.
    let shown = memo(move || {
        if topic.get() == Topic::Data {
            Some(Topic::Data)
        } else {
            lab.page.get().map(|page| page.topic).filter(|&topic| topic != Topic::Data)
        }
    });
    let content = live(move || match shown.get() {
        None => view! { <h1 class="unseen">"Loading"</h1> }.into_any(),
        Some(Topic::Data) => untrack(data::section),
        Some(Topic::Report) => untrack(report::report),
        Some(topic) => untrack(|| {
            let source = section::of_page(0);
            let is_outdated = move || lab.data.read().as_ref().is_some_and(|data| data.refusal.is_some());
            let outdated = when(is_outdated, || {
                view! { <p class="caution">"These results are from the last reading of the file that worked. "<a href="#data">"Your latest change under Data"</a>" is not in them."</p> }.into_any()
            });
            (
                outdated,
                editors::above(topic),
                section::opening(&source, false),
                editors::below_opening(topic),
                section::exhibits(&source, false),
            )
                .into_any()
        }),
    });
    let kind = memo(move || {
        lab.data
            .get()
            .filter(|_| lab.page.read().is_some() && !(topic.get() == Topic::Data && lab.draft.read().is_some()))
            .map(|data| data.kind())
    });
    let aside = live(move || {
        let Some(kind) = kind.get() else { return ().into_any() };
        let is_wide = window().inner_width().ok().and_then(|width| width.as_f64()).is_some_and(|width| width >= 980.0);
        let fields = move || {
            group(
                "stack",
                [
                    if kind == Kind::Survey { editors::survey_assumptions() } else { editors::panel_assumptions() },
                    hint("Your data stays in this browser."),
                ],
            )
        };
        untrack(|| {
            view! { <aside aria-label="Assumptions">{disclosure("assumptions", "Assumptions", is_wide, fields)}</aside> }.into_any()
        })
    });
    let is_behind = move || shown.get() != Some(topic.get());
    view! { <div class="desk"><main class:behind=is_behind aria-busy=move || (is_behind() || lab.is_updating.get()).to_string()>{content}</main>{aside}</div> }.into_any()
}
