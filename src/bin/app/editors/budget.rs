//! The budget, and each initiative's response curve.

use super::initiatives::Card;
use crate::lab::lab;
use crate::views::fields::{Number, button, each_index, group, hint, live, memo, when};
use customer_equity::assumptions::Extra;
use customer_equity::report::Format;
use customer_equity::survey::{BudgetSettings, Judgement, ResponseCurve};
use leptos::prelude::*;

pub fn total() -> AnyView {
    let lab = lab();
    let field = Number::money("Budget")
        .or(move || lab.survey(|facts| facts.budget.as_ref().map_or(0.0, |(total, _)| total.round())));
    let set = move |total| lab.edit(|settings| settings.survey.budget = Some(Extra::With(BudgetSettings { total })));
    group("editor row", [field.view(move || Extra::settings(&lab.settings.read().survey.budget)?.total, set)])
}

pub fn curves() -> AnyView {
    let lab = lab();
    let cards = each_index(move || lab.survey(|facts| facts.budget.as_ref().map_or(0, |(_, uses)| uses.len())), curve);
    group(
        "editor",
        [
            hint(
                "Your judgement: what shift would each level of spend buy? To let a rival answer, add an initiative for its brand under Initiatives.",
            ),
            group("cards", [cards]),
        ],
    )
}

fn curve(place: usize) -> AnyView {
    let lab = lab();
    let own = memo(move || lab.survey(|facts| facts.budget.as_ref()?.1.get(place).cloned()));
    let curve = move || own.get().map(|own| own.response).unwrap_or_default();
    let edit = move |change: &dyn Fn(&mut ResponseCurve)| {
        let Some(own) = own.get_untracked() else { return };
        let kept = untrack(|| Card { lab, index: own.initiative }.get().response).filter(|_| !own.is_placeholder);
        Card { lab, index: own.initiative }
            .edit(|initiative| change(initiative.response.insert(kept.unwrap_or(own.response))));
    };
    let judgement = move |index: usize| {
        let field = move |field: Number, part: fn(&mut Judgement) -> &mut f64| {
            field.on_change_only().view(
                move || curve().judgements.get_mut(index).map(|own| *part(own)),
                move |value| {
                    edit(&|curve| {
                        curve
                            .judgements
                            .get_mut(index)
                            .into_iter()
                            .zip(value)
                            .for_each(|(own, value)| *part(own) = value)
                    })
                },
            )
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
        edit(&|curve| {
            curve.judgements.extend(curve.judgements.last().map(|last| Judgement { spend: 1.5 * last.spend, ..*last }))
        })
    };
    let content = [
        live(move || {
            let (name, driver, is_placeholder) =
                own.get().map(|own| (own.name, own.driver, own.is_placeholder)).unwrap_or_default();
            view! { <h3>{name}{is_placeholder.then(|| view! { <span class="badge">"placeholder"</span> })}</h3>{hint(format!("Shifts are in {driver}."))} }.into_any()
        }),
        each_index(move || curve().judgements.len(), judgement),
        group(
            "pair",
            [
                Number::money("At least")
                    .or(|| 0.0)
                    .view(move || curve().min_spend, move |least| edit(&|curve| curve.min_spend = least)),
                Number::money("At most")
                    .or_say("the largest")
                    .view(move || curve().max_spend, move |most| edit(&|curve| curve.max_spend = most)),
            ],
        ),
        group(
            "row",
            [
                when(move || curve().judgements.len() < 3, move || button("quiet", "Add a third judgement", add)),
                when(
                    move || curve().judgements.len() > 2,
                    move || {
                        button("quiet", "Remove the last judgement", move || {
                            edit(&|curve| curve.judgements.truncate(2))
                        })
                    },
                ),
            ],
        ),
    ];
    view! { <section class="card" aria-label=move || own.get().map(|own| format!("Response curve {}: {}", place + 1, own.name))>{content}</section> }.into_any()
}
