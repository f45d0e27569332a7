//! George's lesson, with a slider for each thing about him.

use super::fields::{button, slider};
use super::layout::{group, memo, when};
use super::section::{self, Source};
use crate::app::app;
use customer_equity::internal::lab::Event;
use customer_equity::internal::project::Kind;
use customer_equity::internal::report::Format;
use customer_equity::internal::session::examples::EXAMPLE_SEED;
use customer_equity::internal::survey::george::George;
use leptos::prelude::*;
use std::sync::Arc;

pub fn lesson() -> AnyView {
    let (app, george) = (app(), RwSignal::new(George::default()));
    let taught = memo(move || app.state(|lab| lab.lesson.clone()));
    Effect::new(move || app.send(Event::Teach(george.get())));
    let dial = move |label: &str, limits: [f64; 3], format: Format, field: fn(&mut George) -> &mut f64| {
        let value = move || *field(&mut george.get());
        slider(
            label,
            move || limits,
            value,
            move || format.show(value(), "$"),
            move |value| george.update(|george| *field(george) = value),
        )
    };
    let dials = group(
        "stack",
        [
            dial("Stays with A", [0.01, 0.99, 0.01], Format::Percent(0), |george| &mut george.loyalty[0]),
            dial("Stays with B", [0.01, 0.99, 0.01], Format::Percent(0), |george| &mut george.loyalty[1]),
            dial("Purchases a year", [1.0, 52.0, 1.0], Format::Count, |george| &mut george.purchases_per_year),
            dial("Margin on each", [1.0, 50.0, 1.0], Format::Money, |george| &mut george.margin),
            dial("Discount rate", [0.0, 0.5, 0.01], Format::Percent(0), |george| &mut george.discount_rate),
            dial("Years", [1.0, 10.0, 1.0], Format::Count, |george| &mut george.horizon_years),
            button("quiet", "Back to the paper's George", move || george.set(George::default())),
        ],
    );
    let source: Source = Arc::new(move |visit| taught.read().iter().for_each(visit));
    let content = when(
        move || taught.read().is_some(),
        move || (section::opening(&source, false), section::exhibits(&source, false)).into_any(),
    );
    let next = button("primary", "Now do it for 600 people: open the survey example", move || {
        app.open_example(Kind::Survey, EXAMPLE_SEED)
    });
    view! { <div class="desk"><main>{content}<p>{next}</p></main><aside aria-label="George"><div class="assumptions"><h2>"George"</h2>{dials}</div></aside></div> }.into_any()
}
