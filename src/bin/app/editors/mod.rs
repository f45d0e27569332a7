//! The controls that change an analysis, and where each stands among the exhibits.

mod budget;
mod initiatives;
mod panel;
mod promotion;
mod scenarios;
mod shared;
mod survey;

use crate::app::app;
use crate::views::layout::when;
use customer_equity::internal::project::Kind;
use customer_equity::internal::report::Topic;
use leptos::prelude::*;

pub fn assumptions(kind: Kind) -> AnyView {
    match kind {
        Kind::Survey => survey::assumptions(),
        Kind::Panel => panel::assumptions(),
    }
}

/// A survey's brand is chosen among its assumptions.
pub fn brand_tabs() -> AnyView {
    let app = app();
    when(move || app.with_project(|project| project.kind()) == Kind::Panel, panel::brand_tabs)
}

/// What stands between a section's opening and its exhibits.
pub fn below_opening(topic: Topic) -> AnyView {
    let app = app();
    match topic {
        // With no figures there is no exhibit for the cards to follow.
        Topic::Initiatives => when(move || app.facts(|facts| facts.returns.is_empty()), initiatives::cards),
        Topic::Budget => when(move || app.facts(|facts| !facts.curves.is_empty()), budget::total),
        Topic::Promotions => promotion::controls(),
        Topic::Scenarios => scenarios::list(),
        _ => ().into_any(),
    }
}

/// What stands inside the exhibit of that id, and what after it.
pub fn around(id: &str) -> (AnyView, AnyView) {
    let nothing = || ().into_any();
    match id {
        "returns" => (nothing(), initiatives::cards()),
        "split" => (nothing(), budget::curves()),
        "break-even" => (nothing(), initiatives::focus()),
        "categories" => (survey::categories(), nothing()),
        "segments" => (survey::comparison(), nothing()),
        "concentration" => (survey::top_share(), nothing()),
        "respondent" => (survey::respondent(), nothing()),
        "households" => (panel::household_list(), nothing()),
        _ => (nothing(), nothing()),
    }
}
