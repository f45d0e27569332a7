//! Controls that both analyses have.

use crate::app::{App, app};
use crate::views::fields::{check, choice};
use crate::views::layout::{Reader, caution, each, group, hint, memo, when};
use crate::views::number::Number;
use customer_equity::internal::project::{Assumptions, BrandId, CURRENCIES, Choice, Command, Setting, Subject};
use leptos::prelude::*;

/// Why something that the user set is not in use, beside the control for it.
pub fn flag(subject: Subject) -> AnyView {
    let app = app();
    caution(move || Some(app.page.read().as_ref()?.flag(subject)?.reason.in_words()))
}

fn one_number(field: Number, setting: Setting) -> AnyView {
    let app = app();
    field.view(
        move || app.assumptions(|own| own.number(setting)),
        move |value| app.edit(Command::Set { setting, brand: None, value }),
    )
}

pub fn number(field: Number, setting: Setting) -> AnyView {
    (one_number(field, setting), flag(Subject::Setting(setting))).into_any()
}

/// What holds while a setting is empty, where that depends on the data.
pub fn in_force(setting: Setting) -> impl Reader<f64> + Copy {
    let app = app();
    move || app.facts(|facts| facts.in_force.get(&setting).copied().unwrap_or_default())
}

pub fn switch(label: &str, is_on: fn(&Assumptions) -> bool, choice: fn(bool) -> Choice) -> AnyView {
    let app = app();
    check(label, move || app.assumptions(is_on), move |is_on| app.edit(Command::Choose(choice(is_on))))
}

pub fn option<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &str,
    options: Vec<(T, String)>,
    value: fn(&Assumptions) -> T,
    chosen: fn(T) -> Choice,
) -> AnyView {
    let app = app();
    choice(
        label,
        move || options.clone(),
        move || app.assumptions(value),
        move |value| app.edit(Command::Choose(chosen(value))),
    )
}

pub fn paper_settings(effect: &str) -> AnyView {
    let switch = switch("Use the paper's settings", |own| own.paper_settings, Choice::PaperSettings);
    group("fold", [switch, hint(format!("Switches to {effect}. A number that you typed stays."))])
}

pub fn currency() -> AnyView {
    let app = app();
    // A file may bring a currency that is not in the list.
    let signs = move || {
        let mut signs: Vec<String> = CURRENCIES.iter().map(|(sign, _)| sign.to_string()).collect();
        signs.extend(Some(app.currency()).filter(|own| !signs.contains(own)));
        signs.into_iter().map(|sign| (sign.clone(), sign)).collect()
    };
    choice("Currency", signs, move || app.currency(), move |sign| app.edit(Command::Currency(sign)))
}

/// The chosen brands, and then any of `referred` that have gone from the data.
pub fn brands_with(app: App, referred: impl IntoIterator<Item = BrandId>) -> Vec<(BrandId, String)> {
    let chosen = app.facts(|facts| {
        facts.brands.iter().filter(|own| own.is_chosen).map(|own| (own.id, own.name.clone())).collect::<Vec<_>>()
    });
    [chosen, gone_brands(app, referred)].concat()
}

pub fn gone_brands(app: App, referred: impl IntoIterator<Item = BrandId>) -> Vec<(BrandId, String)> {
    app.with_project(|project| {
        let gone = referred.into_iter().filter(|&id| project.brands.name_in_data(id).is_none());
        gone.map(|id| (id, format!("{} (not in the data)", project.brands.name(id)))).collect()
    })
}

/// One field for all the brands, or one for each.
pub fn per_brand(label: &'static str, field: Number, setting: Setting) -> AnyView {
    let (app, common) = (app(), field.relabelled(label.into()));
    let value = memo(move || app.assumptions(|own| own.value(setting)));
    let differs = move || value.read().differs;
    let own = move |(id, name): (BrandId, String)| {
        field
            .relabelled(format!("{label}: {name}"))
            .view(move || value.read().of(id), move |value| app.edit(Command::Set { setting, brand: Some(id), value }))
    };
    let brands = move || if differs() { brands_with(app, value.get().by_brand.into_keys()) } else { Vec::new() };
    let switch = move || {
        check(format!("{label} differs by brand"), differs, move |is_on| app.edit(Command::Differ(setting, is_on)))
    };
    group(
        "per-brand",
        [
            when(move || !differs(), move || one_number(common.clone(), setting)),
            each(brands, own),
            flag(Subject::Setting(setting)),
            when(move || differs() || brands_with(app, None).len() > 1, switch),
        ],
    )
}
