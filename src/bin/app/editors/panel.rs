//! A panel's assumptions, and the controls of its exhibits.

use super::shared::{currency, flag, gone_brands, in_force, number, option, paper_settings, per_brand, switch};
use crate::app::app;
use crate::views::fields::{button, check, guarded_button, text, worded};
use crate::views::layout::{disclosure, each, group, hint, memo, when};
use crate::views::number::Number;
use customer_equity::internal::bounds::{DISCOUNT_RATE, HORIZON_YEARS, MARGIN, PEOPLE, YEARS};
use customer_equity::internal::lab::Event;
use customer_equity::internal::panel::settings::PAPER_MARGIN;
use customer_equity::internal::project::{Assumptions, BrandId, Choice, Command, Setting, Subject};
use customer_equity::internal::report::{Format, Ink};
use customer_equity::internal::session::Export;
use customer_equity::panel::{Basis, QuantityModel, TimingModel, View};
use leptos::prelude::*;

const RATE: Format = Format::Percent(1);
/// The largest brands are offered; smaller ones can be merged or filtered under Data.
const MOST_OFFERED: usize = 40;

pub fn assumptions() -> AnyView {
    let app = app();
    let market = || {
        let field = Number::new("Households in the market", Format::Count, PEOPLE.range);
        number(field.or(in_force(Setting::Population)).placeholder(), Setting::Population)
    };
    let horizon = || {
        let field = Number::new("Horizon", Format::Number, YEARS.range).unit(|| "years".into());
        number(field.or(|| HORIZON_YEARS), Setting::HorizonYears)
    };
    let year = || {
        let field = Number::new("Periods in a year", Format::Number, 0.1..=366.0);
        number(field.or(|| 52.0).placeholder(), Setting::PeriodsPerYear)
    };
    vec![
        per_brand("Margin", Number::new("", RATE, MARGIN.range).or(|| PAPER_MARGIN).placeholder(), Setting::Margin),
        group(
            "per-brand",
            [
                when(move || !app.assumptions(|own| own.is_whole_market), market),
                switch("The file holds all my customers", |own| own.is_whole_market, Choice::WholeMarket),
            ],
        ),
        when(move || app.facts(|facts| facts.unit == "period"), year),
        number(Number::new("Discount rate", RATE, 0.0..=1.0).or(|| DISCOUNT_RATE), Setting::DiscountRate),
        group(
            "per-brand",
            [
                when(move || !app.assumptions(Assumptions::has_no_horizon), horizon),
                switch("No horizon", Assumptions::has_no_horizon, Choice::Endless),
            ],
        ),
        currency(),
        when(
            move || app.facts(|facts| facts.brands.len() > 1) || app.assumptions(|own| own.brands.is_some()),
            || disclosure("fold", "Brands", false, brands),
        ),
        disclosure("fold", "Panel size and costs", false, projection),
        disclosure("fold", "Model", false, model),
        paper_settings("units at a mean price, “as known then”, with no horizon"),
    ]
    .into_any()
}

fn projection() -> AnyView {
    let size = Number::new("Households in the panel", Format::Count, PEOPLE.range).on_change_only();
    group(
        "stack",
        [
            number(size.or(in_force(Setting::PanelSize)), Setting::PanelSize),
            hint("Count those that bought nothing too."),
            per_brand("Marketing cost a year", Number::money("").or(|| 0.0), Setting::MarketingCost),
        ],
    )
}

fn brands() -> AnyView {
    let app = app();
    let focus = move || app.with_project(|project| project.focus);
    let chosen = memo(move || {
        let in_force =
            || app.facts(|facts| facts.brands.iter().filter(|own| own.is_chosen).map(|own| own.id).collect());
        let mut chosen: Vec<BrandId> = app.assumptions(|own| own.brands.clone()).unwrap_or_else(in_force);
        chosen.extend(focus().filter(|focus| !chosen.contains(focus)));
        chosen
    });
    let offered = move || {
        let largest = app.facts(|facts| {
            let offered = facts.brands.iter().enumerate().filter(|(rank, own)| *rank < MOST_OFFERED || own.is_chosen);
            offered.map(|(_, own)| (own.id, own.name.clone())).collect::<Vec<_>>()
        });
        [largest, gone_brands(app, chosen.get())].concat()
    };
    let switch = move |(id, name): (BrandId, String)| {
        let set = move |is_on: bool| {
            if !is_on && focus() == Some(id) {
                return app.complain("this is the brand in focus", "choose another above the figures first");
            }
            let others = chosen.get().into_iter().filter(|&other| other != id);
            app.edit(Command::Choose(Choice::Brands(others.chain(is_on.then_some(id)).collect())));
        };
        check(name, move || chosen.read().contains(&id), set)
    };
    group("stack", [each(offered, switch), flag(Subject::Brands)])
}

fn model() -> AnyView {
    let app = app();
    let periods = |label, setting| {
        let field = Number::new(label, Format::Count, 1.0..=4000.0).on_change_only();
        number(field.unit(move || app.facts(|facts| format!("{}s", facts.unit))).or(in_force(setting)), setting)
    };
    let views = worded(&[(View::Restated, "Restated"), (View::AsKnownThen, "As known then")]);
    let bases = worded(&[(Basis::Spend, "What they pay"), (Basis::Quantity, "Units × the mean price")]);
    let timings = worded(&TimingModel::ALL.map(|model| (model, model.name())));
    let sizes = worded(&QuantityModel::ALL.map(|model| (model, model.name())));
    group(
        "stack",
        [
            option("View", views, Assumptions::view_in_force, Choice::View),
            option("Purchases", timings, |own| own.timing_model, Choice::TimingModel),
            option("Value customers by", bases, Assumptions::basis_in_force, Choice::Basis),
            option("Size of a purchase", sizes, |own| own.size_model, Choice::SizeModel),
            periods("Warm-up", Setting::WarmUpPeriods),
            periods("Calibration, for Checks", Setting::CalibrationPeriods),
        ],
    )
}

pub fn brand_tabs() -> AnyView {
    let app = app();
    let valued = memo(move || {
        app.facts(|facts| {
            let valued = facts.brands.iter().filter(|own| own.market_share.is_some());
            valued.map(|own| (own.id, own.name.clone())).collect::<Vec<_>>()
        })
    });
    let tab = move |(id, name): (BrandId, String)| {
        let rank = move || app.facts(|facts| facts.brands.iter().position(|own| own.id == id).unwrap_or(0));
        let colour = move || app.theme(app.is_dark.get()).css(Ink::Brand(rank()));
        let is_pressed = move || app.facts(|facts| facts.focus == Some(id)).to_string();
        let choose = move |_| {
            app.edit(Command::Focus(id));
            app.select(|selection| selection.page = 0);
        };
        view! { <button type="button" aria-pressed=is_pressed on:click=choose><i style:background=colour />{name}</button> }.into_any()
    };
    when(
        move || valued.read().len() > usize::from(app.facts(|facts| facts.focus.is_some())),
        move || {
            view! { <div class="pills" role="group" aria-label="Brand in focus">{each(move || valued.get(), tab)}</div> }.into_any()
        },
    )
}

pub fn household_list() -> AnyView {
    let app = app();
    let pages = memo(move || app.facts(|facts| facts.pages));
    let page = memo(move || app.selection.read().page.min(pages.get().saturating_sub(1)));
    let turn = move |to: usize| app.select(|selection| selection.page = to);
    let search = move |search| {
        app.select(|selection| {
            selection.search = search;
            selection.page = 0;
        })
    };
    group(
        "row",
        [
            text("Find a household", move || app.selection.read().search.clone(), search),
            guarded_button("", "Previous", move || page.get() > 0, move || turn(page.get_untracked() - 1)),
            guarded_button("", "Next", move || page.get() + 1 < pages.get(), move || turn(page.get_untracked() + 1)),
            button("", "Download all households", move || {
                app.send(Event::Export(Export::People(app.selection.get_untracked())))
            }),
        ],
    )
}
