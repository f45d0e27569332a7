//! The promotion to try, and the VAR's options.

use crate::app::app;
use crate::views::fields::{check, choice, named, slider};
use crate::views::layout::{disclosure, group, memo, when};
use crate::views::number::Number;
use customer_equity::internal::panel::promotion::{Differenced, PRICE_CUT, PromotionSettings};
use customer_equity::internal::project::{Choice, Command};
use customer_equity::internal::report::Format;
use leptos::prelude::*;

pub fn controls() -> AnyView {
    let app = app();
    let own = move || app.assumptions(|assumptions| assumptions.promotion.clone());
    let edit = move |change: &dyn Fn(&mut PromotionSettings)| {
        let mut promotion = untrack(own);
        change(&mut promotion);
        app.edit(Command::Choose(Choice::Promotion(promotion)));
    };
    let cut = move || own().price_cut.unwrap_or(PRICE_CUT);
    let variables = memo(move || {
        let mut names = app.facts(|facts| facts.marketing.clone());
        names.extend(own().variable.filter(|name| !names.contains(name)));
        names
    });
    let variable = move || {
        choice(
            "Promotion",
            move || named("Price cut", variables.get()),
            move || own().variable,
            move |variable| edit(&|own| (own.variable, own.shock) = (variable.clone(), None)),
        )
    };
    let depth = move || {
        slider(
            "Depth of the cut",
            || [0.01, 0.7, 0.01],
            cut,
            move || Format::Percent(0).show(cut(), ""),
            move |cut| edit(&|own| own.price_cut = Some(cut)),
        )
    };
    let size = move || {
        Number::new("Size of the rise", Format::Number, 1e-9..=1e30)
            .or_say("usual")
            .view(move || own().shock, move |shock| edit(&|own| own.shock = shock))
    };
    let difference = move |label: &str, series: Differenced| {
        check(
            label,
            move || own().difference.unwrap_or_default().contains(&series),
            move |is_on| {
                edit(&|own| {
                    own.difference = Some(
                        own.difference
                            .iter()
                            .flatten()
                            .copied()
                            .filter(|other| *other != series)
                            .chain(is_on.then_some(series))
                            .collect(),
                    )
                });
            },
        )
    };
    let options = move || {
        let orders = || {
            [(None, "By Schwarz's criterion".into())]
                .into_iter()
                .chain((1..=4).map(|lags| (Some(lags), lags.to_string())))
                .collect()
        };
        group(
            "row",
            [
                choice("Lags", orders, move || own().lags, move |lags| edit(&|own| own.lags = lags)),
                difference("Difference the price", Differenced::Price),
                difference("Difference sales", Differenced::Sales),
            ],
        )
    };
    group(
        "editor card",
        [
            group(
                "row",
                [
                    when(move || !variables.read().is_empty(), variable),
                    when(move || own().variable.is_none(), depth),
                    when(move || own().variable.is_some(), size),
                ],
            ),
            disclosure("reveal", "Options of the VAR", false, options),
        ],
    )
}
