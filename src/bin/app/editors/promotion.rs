//! The promotion to try, and the VAR's options.

use crate::lab::lab;
use crate::views::fields::{Number, check, choice, disclosure, group, named, slider, when};
use customer_equity::assumptions::Extra;
use customer_equity::panel::promotion::{Differenced, PRICE_CUT, PromotionSettings};
use customer_equity::report::Format;
use leptos::prelude::*;

pub fn controls() -> AnyView {
    let lab = lab();
    let own = move || Extra::settings(&lab.settings.read().panel.promotion).unwrap_or_default();
    let edit = move |change: &dyn Fn(&mut PromotionSettings)| {
        let mut promotion = untrack(own);
        change(&mut promotion);
        lab.edit(|settings| settings.panel.promotion = Some(Extra::With(promotion)));
    };
    let cut = move || own().price_cut.unwrap_or(PRICE_CUT);
    let variable = move || {
        choice(
            "Promotion",
            move || named("Price cut", lab.panel(|facts| facts.marketing.clone())),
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
                    when(move || lab.panel(|facts| !facts.marketing.is_empty()), variable),
                    when(move || own().variable.is_none(), depth),
                    when(move || own().variable.is_some(), size),
                ],
            ),
            disclosure("reveal", "Options of the VAR", false, options),
        ],
    )
}
