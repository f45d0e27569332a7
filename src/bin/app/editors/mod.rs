//! The controls that change an analysis, and where each stands among the exhibits.

mod budget;
mod initiatives;
mod panel;
mod promotion;
mod scenarios;
mod shared;
mod survey;

pub use panel::assumptions as panel_assumptions;
pub use survey::assumptions as survey_assumptions;

use crate::lab::lab;
use crate::views::fields::when;
use customer_equity::report::Topic;
use leptos::prelude::*;

/// What stands over a section's leading sentence.
pub fn above(topic: Topic) -> AnyView {
    let lab = lab();
    when(move || topic != Topic::Scenarios && lab.panel(|facts| facts.fitted.len() > 1), panel::brand_tabs)
}

/// What stands between its opening and its exhibits.
pub fn below_opening(topic: Topic) -> AnyView {
    let lab = lab();
    match topic {
        Topic::Initiatives => when(move || lab.survey(|facts| facts.returns.is_empty()), initiatives::add_button),
        Topic::Budget => when(
            move || lab.survey(|facts| facts.budget.as_ref().is_some_and(|(_, uses)| !uses.is_empty())),
            budget::total,
        ),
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
