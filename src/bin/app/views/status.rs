//! What is going on, and what went wrong.

use super::fields::button;
use super::layout::{group, live, memo, when};
use crate::app::app;
use crate::browser;
use customer_equity::internal::lab::{Event, Lab, Screen};
use customer_equity::internal::report::Topic;
use customer_equity::problem::{Problem, Refusal};
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;

pub fn problem(problem: &Problem) -> AnyView {
    let [fault, hint] = problem.sentences();
    let place = Some(problem.place())
        .filter(|place| !place.is_empty())
        .map(|place| view! { <span class="place">{place}</span> });
    view! { <div class="problem">{place}<strong>{fault}</strong>" "<span>{hint}</span></div> }.into_any()
}

pub fn problems(refusal: &Refusal) -> AnyView {
    let more = (refusal.unlisted > 0).then(|| view! { <p>{format!("And {} more like these.", refusal.unlisted)}</p> });
    (refusal.problems.iter().map(problem).collect::<Vec<_>>(), more).into_any()
}

/// What stands in place of a section that has no figures.
pub fn obstacle() -> AnyView {
    let app = app();
    let reason =
        live(move || app.page.read().as_ref().and_then(|page| page.obstacle.as_ref().map(problems)).into_any());
    let to_data = when(
        move || app.facts(|facts| facts.brands.is_empty()),
        move || button("primary", "Settle it under Data", move || app.send(Event::Go(Screen::Analysis(Topic::Data)))),
    );
    let undo = when(
        move || app.state(|lab| lab.desk().is_some_and(|desk| desk.history().can_undo())),
        move || button("", "Undo the last change", move || app.send(Event::Undo)),
    );
    view! {
        <div class="opening">
            <h1 class="lead">"There are no figures as things stand."</h1>
            <p class="basis">"Your assumptions and initiatives are all kept."</p>
            <div class="asking" role="alert">{reason}</div>
            {group("row", [to_data, undo])}
        </div>
    }
    .into_any()
}

/// Messages that float over the page.
pub fn notices() -> AnyView {
    let (app, has_update) = (app(), RwSignal::new(false));
    browser::on_update(&Closure::<dyn Fn()>::new(move || has_update.set(true)).into_js_value());
    let alert = live(move || {
        // A control that is still on the page shows its own.
        let is_shown = |control| app.runtime.with_value(|runtime| runtime.controls.contains(&control));
        let Some(fault) = app.fault.get().filter(|fault| !fault.control.is_some_and(is_shown)) else {
            return ().into_any();
        };
        let dismiss = button("quiet", "Dismiss", move || app.send(Event::Alert(None)));
        view! { <div class="notice alert" role="alert"><div>{problems(&fault.refusal)}</div>{dismiss}</div> }.into_any()
    });
    let notice = memo(move || app.state(|lab| lab.notice.clone()));
    let notice = live(move || {
        let dismiss = || button("quiet", "Dismiss", move || app.send(Event::DismissNotice));
        notice
            .get()
            .map(|text| view! { <div class="notice told" role="alert"><span>{text}</span>{dismiss()}</div> })
            .into_any()
    });
    let stage = memo(move || app.state(|lab| lab.stage().map(String::from)));
    let waiting = when(
        move || stage.read().is_some(),
        move || {
            let cancel = button("quiet", "Cancel", move || app.send(Event::Cancel));
            view! { <div class="notice waiting"><span>{move || stage.get()}"…"</span><progress aria-label="Working" />{cancel}</div> }.into_any()
        },
    );
    let update = when(
        move || has_update.get(),
        || group("notice", ["A new version is ready.".into_any(), button("quiet", "Update", browser::take_update)]),
    );
    let toast = move || app.toast.get().map(|text| view! { <div class="notice">{text}</div> });
    view! { <section class="notices" aria-label="Status">{alert}{notice}{update}{jobs()}{waiting}<div role="status">{toast}</div></section> }.into_any()
}

fn jobs() -> AnyView {
    let app = app();
    let progress = memo(move || app.state(Lab::progress));
    when(
        move || progress.read().is_some(),
        move || {
            let is_paused = memo(move || progress.read().as_ref().is_some_and(|progress| progress.is_paused));
            let label = move || progress.get().map(|own| own.label + if own.is_paused { ": cancelled" } else { "…" });
            let control = live(move || {
                if is_paused.get() {
                    button("quiet", "Resume", move || app.send(Event::ResumeJobs))
                } else {
                    button("quiet", "Cancel", move || app.send(Event::PauseJobs))
                }
            });
            view! { <div class="notice jobs"><span>{label}</span><progress aria-label="Background calculations" value=move || progress.get().map(|own| own.share) />{control}</div> }.into_any()
        },
    )
}
