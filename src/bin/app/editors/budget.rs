//! The budget, and each initiative's response curve.

use super::initiatives::Card;
use super::shared::{flag, in_force, number};
use crate::app::app;
use crate::views::fields::button;
use crate::views::layout::{each, each_index, group, hint, live, memo, when};
use crate::views::number::Number;
use customer_equity::internal::project::{Change, Curve, Setting, Subject};
use customer_equity::internal::report::Format;
use customer_equity::survey::{Judgement, ResponseCurve};
use leptos::prelude::*;

pub fn total() -> AnyView {
    group("editor row", [number(Number::money("Budget").or(in_force(Setting::Budget)), Setting::Budget)])
}

pub fn curves() -> AnyView {
    let app = app();
    let ids = move || app.facts(|facts| facts.curves.iter().map(|(id, _)| *id).collect());
    group(
        "editor",
        [
            hint(
                "Your judgement: what shift would each level of spend buy? To let a rival answer, add an initiative for its brand under Initiatives.",
            ),
            group("cards", [each(ids, move |id| curve(Card { app, id }))]),
        ],
    )
}

fn curve(card: Card) -> AnyView {
    let Card { app, id } = card;
    let given = memo(move || card.read(|own| own.curve.clone()));
    // The user's own judgements are shown even while they are set aside.
    let curve = memo(move || {
        given.get().or_else(|| app.facts(|facts| Some(facts.curves.iter().find(|(own, _)| *own == id)?.1.clone())))
    });
    let response = move || curve.get().map(|curve| curve.response).unwrap_or_default();
    let edit = move |change: &dyn Fn(&mut ResponseCurve)| {
        if let Some(Curve { driver, mut response }) = curve.get_untracked() {
            change(&mut response);
            card.change(Change::Curve(Some(Curve { driver, response })));
        }
    };
    let judgement = move |index: usize| {
        let field = move |field: Number, part: fn(&mut Judgement) -> &mut f64| {
            let set = move |value: Option<f64>| {
                edit(&|response| {
                    if let (Some(judgement), Some(value)) = (response.judgements.get_mut(index), value) {
                        *part(judgement) = value;
                    }
                })
            };
            field.on_change_only().view(move || response().judgements.get_mut(index).map(|own| *part(own)), set)
        };
        group(
            "pair",
            [
                field(Number::money(format!("Spend {}", index + 1)), |own| &mut own.spend),
                field(Number::new(format!("Shift {}", index + 1), Format::Number, -1e9..=1e9), |own| &mut own.shift),
            ],
        )
    };
    let add = move || {
        edit(&|response| {
            let top = response.judgements.iter().copied().max_by(|a, b| a.spend.total_cmp(&b.spend));
            response.judgements.extend(top.map(|top| Judgement { spend: 1.5 * top.spend, ..top }));
        })
    };
    let name = memo(move || card.read(|own| own.name.clone()));
    let heading = move || {
        let driver = app.with_project(|project| Some(project.drivers.name(curve.get()?.driver).to_string()));
        let badge = given.read().is_none().then(|| view! { <span class="badge">"placeholder"</span> });
        view! { <h3>{name.get()}{badge}</h3>{hint(format!("Shifts are in {}.", driver.unwrap_or_default()))} }
            .into_any()
    };
    let content = [
        live(heading),
        flag(Subject::Curve(id)),
        each_index(move || response().judgements.len(), judgement),
        group(
            "pair",
            [
                Number::money("At least")
                    .or(|| 0.0)
                    .on_change_only()
                    .view(move || response().min_spend, move |least| edit(&|own| own.min_spend = least)),
                Number::money("At most")
                    .or_say("the largest")
                    .on_change_only()
                    .view(move || response().max_spend, move |most| edit(&|own| own.max_spend = most)),
            ],
        ),
        group(
            "row",
            [
                when(move || response().judgements.len() < 3, move || button("quiet", "Add a third judgement", add)),
                when(
                    move || response().judgements.len() > 2,
                    move || {
                        button("quiet", "Remove the last judgement", move || edit(&|own| own.judgements.truncate(2)))
                    },
                ),
                when(
                    move || given.read().is_some(),
                    move || button("quiet", "Start afresh", move || card.change(Change::Curve(None))),
                ),
            ],
        ),
    ];
    view! { <section class="card" aria-label=move || format!("Response curve: {}", name.get())>{content}</section> }
        .into_any()
}
