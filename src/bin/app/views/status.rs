//! What is going on, and what went wrong.

use super::fields::{button, group, live, memo, when};
use crate::browser;
use crate::lab::lab;
use customer_equity::problem::{Problem, Refusal};
use leptos::prelude::*;

fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    // A setting's name in the package means nothing on the page.
    let rest = letters.next().map_or(String::new(), |first| first.to_uppercase().chain(letters).collect());
    let rest =
        rest.rsplit_once(" (").filter(|(_, aside)| aside.contains("mapping")).map_or(rest.as_str(), |(rest, _)| rest);
    format!("{rest}{}", if rest.ends_with(['.', '?']) { "" } else { "." })
}

pub fn problem(problem: &Problem) -> AnyView {
    let place = Some(problem.place())
        .filter(|place| !place.is_empty())
        .map(|place| view! { <span class="place">{place}</span> });
    view! { <div class="problem">{place}<strong>{sentence(&problem.fault)}</strong>" "<span>{sentence(&problem.hint)}</span></div> }.into_any()
}

pub fn problems(refusal: &Refusal) -> AnyView {
    let more = (refusal.unlisted > 0).then(|| view! { <p>{format!("And {} more like these.", refusal.unlisted)}</p> });
    (refusal.problems.iter().map(problem).collect::<Vec<_>>(), more).into_any()
}

/// Messages that float over the page.
pub fn notices() -> AnyView {
    let (lab, has_update) = (lab(), RwSignal::new(false));
    browser::on_update(&browser::callback(move || has_update.set(true)));
    let alert = live(move || {
        let content = |refusal: &Refusal| view! { <div class="notice alert" role="alert"><div>{problems(refusal)}</div>{button("quiet", "Dismiss", move || lab.alert.set(None))}</div> };
        lab.alert.read().as_ref().map(content).into_any()
    });
    let waiting = when(
        move || lab.stage.read().is_some() || lab.is_updating.get(),
        move || {
            let cancel = when(move || !lab.is_restarting(), move || button("quiet", "Cancel", move || lab.cancel()));
            view! { <div class="notice waiting"><span>{move || lab.stage.get().unwrap_or("Updating".into())}"…"</span><progress aria-label="Working" />{cancel}</div> }.into_any()
        },
    );
    let progress = when(
        move || lab.progress.read().is_some() && matches!(lab.screen.get(), crate::lab::Screen::Analysis(_)),
        move || {
            let is_paused = memo(move || lab.progress.read().as_ref().is_some_and(|progress| progress.is_paused));
            let label = move || {
                lab.progress
                    .get()
                    .map(|progress| progress.label + if progress.is_paused { ": cancelled" } else { "…" })
            };
            let control = live(move || {
                if is_paused.get() {
                    button("quiet", "Resume", move || lab.resume_jobs())
                } else {
                    button("quiet", "Cancel", move || lab.pause_jobs())
                }
            });
            view! { <div class="notice jobs"><span>{label}</span><progress aria-label="Background calculations" value=move || lab.progress.get().map(|progress| progress.share) />{control}</div> }.into_any()
        },
    );
    let update = when(
        move || has_update.get(),
        || group("notice", ["A new version is ready.".into_any(), button("quiet", "Update", browser::take_update)]),
    );
    let toast = move || lab.toast.get().map(|text| view! { <div class="notice">{text}</div> });
    view! { <section class="notices" aria-label="Status">{alert}{update}{progress}{waiting}<div role="status">{toast}</div></section> }.into_any()
}
