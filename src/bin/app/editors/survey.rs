//! A survey's assumptions, and the controls of its exhibits.

use super::shared::{brands_with, currency, flag, in_force, number, option, paper_settings, per_brand, switch};
use crate::app::app;
use crate::views::fields::{button, choice, edit_button, named, text, worded};
use crate::views::layout::{disclosure, each, group, hint, live, memo, when};
use crate::views::number::Number;
use customer_equity::internal::bounds::{CHANGE, DISCOUNT_RATE, FRACTION, HORIZON_YEARS, MARGIN, PEOPLE, YEARS};
use customer_equity::internal::lab::Event;
use customer_equity::internal::project::{Assumptions, BrandId, Choice, Command, DriverId, Setting, Subject};
use customer_equity::internal::report::{Format, percent};
use customer_equity::internal::session::Export;
use customer_equity::internal::survey::settings::PAPER_MARGIN;
use customer_equity::survey::FirstPurchase;
use leptos::prelude::*;
use std::collections::BTreeMap;

const RATE: Format = Format::Percent(1);

pub fn assumptions() -> AnyView {
    let app = app();
    let focus = move || app.with_project(|project| project.focus);
    let brand = choice(
        "Your brand",
        move || brands_with(app, focus()).into_iter().map(|(id, name)| (Some(id), name)).collect(),
        focus,
        move |brand| {
            if let Some(brand) = brand {
                app.edit(Command::Focus(brand));
            }
        },
    );
    let market = Number::new("Customers in the market", Format::Count, PEOPLE.range).or(in_force(Setting::Population));
    let years = Number::new("", Format::Number, YEARS.range).unit(|| "years".into()).or(|| HORIZON_YEARS);
    vec![
        brand,
        number(market.placeholder(), Setting::Population),
        per_brand("Margin", Number::new("", RATE, MARGIN.range).or(|| PAPER_MARGIN).placeholder(), Setting::Margin),
        per_brand("Discount rate", Number::new("", RATE, FRACTION.range).or(|| DISCOUNT_RATE), Setting::DiscountRate),
        per_brand("Horizon", years, Setting::HorizonYears),
        currency(),
        disclosure("fold", "Market shares", false, market_shares),
        disclosure("fold", "Growth and costs", false, growth),
        disclosure("fold", "Model", false, model),
        paper_settings("no brand constants, a cutoff of 0.5, and importance per rating point"),
    ]
    .into_any()
}

fn growth() -> AnyView {
    let (app, setting) = (app(), Setting::MarketCapitalization);
    let focus = move || app.with_project(|project| project.focus);
    let capitalization = Number::money("Your market capitalisation").or_say("to compare").view(
        move || app.assumptions(|own| own.value(setting).by_brand.get(&focus()?).copied()),
        move |value| app.edit(Command::Set { setting, brand: focus(), value }),
    );
    let timings =
        worded(&[(FirstPurchase::Immediate, "At once"), (FirstPurchase::AfterOneInterval, "After one interval")]);
    group(
        "stack",
        [
            number(Number::new("Market growth a year", RATE, CHANGE.range).or(|| 0.0), Setting::MarketGrowth),
            per_brand("Margin trend a year", Number::new("", RATE, CHANGE.range).or(|| 0.0), Setting::MarginTrend),
            per_brand("Maintenance cost a year", Number::money("").or(|| 0.0), Setting::MaintenanceCost),
            option("First purchase", timings, |own| own.first_purchase, Choice::FirstPurchase),
            capitalization,
        ],
    )
}

fn model() -> AnyView {
    let cutoff = Number::new("Eigenvalue cutoff", Format::Number, 0.0..=1.0).or_say("automatic");
    group(
        "stack",
        [
            switch("Brand constants", Assumptions::has_brand_constants, Choice::BrandConstants),
            number(cutoff, Setting::EigenvalueCutoff),
        ],
    )
}

/// Shares are applied together, since they must add up.
fn market_shares() -> AnyView {
    let app = app();
    let given = memo(move || app.assumptions(|own| own.value(Setting::MarketShare).by_brand));
    let start = memo(move || {
        let given = given.get();
        app.facts(|facts| {
            let share = |id, own: Option<f64>| match given.get(&id) {
                Some(&share) => share,
                None if given.is_empty() => (own.unwrap_or(0.0) * 1000.0).round() / 1000.0,
                None => 0.0,
            };
            facts.brands.iter().map(|own| (own.id, share(own.id, own.market_share))).collect::<BTreeMap<_, _>>()
        })
    });
    // What was typed and is not yet applied. It outlives a refusal, so that one share can be mended.
    let typed = RwSignal::new(BTreeMap::<BrandId, f64>::new());
    let shares =
        move || start.get().into_iter().map(|(id, share)| (id, *typed.read().get(&id).unwrap_or(&share))).collect();
    let shares: Memo<BTreeMap<BrandId, f64>> = memo(shares);
    let applied = memo(move || app.page.read().as_ref().map(|page| page.facts.brands.clone()));
    Effect::watch(move || applied.track(), move |(), _, _| typed.set(BTreeMap::new()), false);
    let field = move |(id, name): (BrandId, String)| {
        Number::new(format!("Share: {name}"), RATE, FRACTION.range).view(
            move || shares.read().get(&id).copied(),
            move |share| {
                typed.write().insert(id, share.unwrap_or(0.0));
            },
        )
    };
    let reset =
        move || button("quiet", "Use the survey's own", move || app.edit(Command::MarketShares(BTreeMap::new())));
    let apply = edit_button("", "Apply shares", move || app.edit(Command::MarketShares(shares.get())));
    group(
        "stack",
        [
            hint("Each brand's true share of customers. The survey is weighted to match."),
            flag(Subject::Setting(Setting::MarketShare)),
            each(move || brands_with(app, None), field),
            live(move || hint(format!("They add up to {}.", percent(shares.read().values().sum())))),
            group("row", [apply, when(move || !given.read().is_empty(), reset)]),
        ],
    )
}

pub fn categories() -> AnyView {
    let app = app();
    let field = move |(id, name): (DriverId, String)| {
        let category = move || app.facts(|facts| facts.levers.iter().find(|lever| lever.id == id)?.category.clone());
        text(
            name,
            move || category().unwrap_or_default(),
            move |text| app.edit(Command::Choose(Choice::Category(id, text))),
        )
    };
    let drivers = move || {
        app.facts(|facts| {
            facts.levers.iter().filter(|own| own.category.is_some()).map(|own| (own.id, own.name.clone())).collect()
        })
    };
    disclosure("reveal", "Change the categories", false, move || {
        group(
            "stack",
            [
                hint("They are guessed from the drivers' names. Type any category you like."),
                group("columns", [each(drivers, field)]),
            ],
        )
    })
}

pub fn comparison() -> AnyView {
    let app = app();
    let given = move || app.assumptions(|own| own.compare_by.clone());
    let columns = memo(move || {
        let mut columns: Vec<String> = app.facts(|facts| facts.segments.iter().map(|own| own.column.clone()).collect());
        columns.dedup();
        columns.extend(given().filter(|given| !columns.contains(given)));
        columns
    });
    let select = move || {
        choice(
            "Compare by",
            move || named("", columns.get()),
            move || given().or(columns.read().first().cloned()),
            move |column| app.edit(Command::Choose(Choice::CompareBy(column))),
        )
    };
    when(move || columns.read().len() > 1, move || group("row", [select()]))
}

pub fn top_share() -> AnyView {
    group("row", [number(Number::new("Top customers", RATE, FRACTION.range).or(|| 0.1), Setting::TopShare)])
}

pub fn respondent() -> AnyView {
    let app = app();
    group(
        "row",
        [
            text(
                "Respondent",
                move || app.selection.read().person.clone(),
                move |name| app.select(|own| own.person = name),
            ),
            button("", "Download all respondents", move || app.send(Event::Export(Export::People(Default::default())))),
        ],
    )
}
