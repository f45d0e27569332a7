//! A panel's assumptions, and the controls of its exhibits.

use super::shared::{currency, flag, gone_brands, in_force, number, option, paper_settings, per_brand, switch};
use crate::app::{App, app};
use crate::views::fields::{button, check, choice, file_button, guarded_button, text, worded};
use crate::views::layout::{Reader, disclosure, each, group, hint, live, memo, when};
use crate::views::number::Number;
use customer_equity::internal::bounds::{DISCOUNT_RATE, HORIZON_YEARS, MARGIN, PEOPLE, YEARS};
use customer_equity::internal::input::words::MONTHS;
use customer_equity::internal::lab::Event;
use customer_equity::internal::panel::settings::{PAPER_MARGIN, PRICE_TREND};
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
    let bases = || worded(&[(true, "A firm's own customers"), (false, "A sample of households")]);
    let is_firm = is_firm();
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
        choice("The file holds", bases, is_firm, move |is_firm| {
            app.edit(Command::Choose(Choice::WholeMarket(is_firm)))
        }),
        when(move || !is_firm(), market),
        when(move || app.facts(|facts| facts.unit == "period"), year),
        number(Number::new("Discount rate", RATE, 0.0..=1.0).or(|| DISCOUNT_RATE), Setting::DiscountRate),
        group(
            "per-brand",
            [
                when(move || !app.assumptions(Assumptions::has_no_horizon), horizon),
                switch("No horizon", Assumptions::has_no_horizon, Choice::Endless),
            ],
        ),
        price_trend(),
        currency(),
        when(
            move || app.facts(|facts| facts.brands.len() > 1) || app.assumptions(|own| own.brands.is_some()),
            || disclosure("fold", "Brands", false, brands),
        ),
        when(move || has_season(app), || disclosure("fold", "Season", false, season)),
        when(is_firm, || disclosure("fold", "Costs", false, costs)),
        when(move || !is_firm(), || disclosure("fold", "Panel size and costs", false, projection)),
        disclosure("fold", "Model", false, model),
        paper_settings("BG/BB, units at a mean price, “as known then”, with no horizon"),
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
            costs(),
        ],
    )
}

fn costs() -> AnyView {
    per_brand("Marketing cost a year", Number::money("").or(|| 0.0), Setting::MarketingCost)
}

fn is_firm() -> impl Reader<bool> + Copy {
    let app = app();
    move || app.assumptions(|own| own.is_whole_market).unwrap_or_else(|| app.facts(|facts| facts.is_firm))
}

fn price_trend() -> AnyView {
    let app = app();
    let field = Number::new("Price trend a year", RATE, PRICE_TREND.range).or(|| 0.0);
    let seen = move || {
        let show = |trend| Format::PercentChange(1).show(trend, "");
        let trend = app.facts(|facts| facts.order_value_trend);
        trend.map(|own| hint(format!("The same customers' orders changed by {} last year.", show(own)))).into_any()
    };
    group("per-brand", [number(field, Setting::PriceTrend), live(seen)])
}

fn has_season(app: App) -> bool {
    app.assumptions(|own| own.timing_in_force().is_none())
        && (app.facts(|facts| facts.season.is_some()) || app.assumptions(|own| own.season.is_some()))
}

fn season() -> AnyView {
    const USUAL: f64 = 100.0;
    let app = app();
    let given = move || app.assumptions(|own| own.season);
    let learned = move || app.facts(|facts| facts.season).unwrap_or([USUAL; 12]);
    let month = |month: usize| {
        let set = move |index: Option<f64>| {
            let mut season = given().unwrap_or_else(learned);
            season[month] = index.unwrap_or(USUAL);
            app.edit(Command::Choose(Choice::Season(Some(season))));
        };
        let field = Number::new(&MONTHS[month][..3], Format::Number, 0.0..=1200.0).on_change_only();
        field.or(move || learned()[month]).view(move || given().map(|season| season[month]), set)
    };
    let take = move |file| app.upload(file, |file| app.edit(Command::MonthlySales(file)));
    let clear =
        move || button("quiet", "Learn it from the orders", move || app.edit(Command::Choose(Choice::Season(None))));
    group(
        "stack",
        [
            hint(
                "Each month's sales, with 100 for a usual month. They are learned from the orders, unless you type over them or use a file.",
            ),
            group("months", std::array::from_fn::<_, 12, _>(month)),
            file_button("button", "Use a file of monthly sales", take),
            when(move || given().is_some(), clear),
            flag(Subject::Season),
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
    let timings = move || {
        let default = (!app.assumptions(|own| own.paper_settings)).then(|| (None, "The default forecast".to_string()));
        default.into_iter().chain(TimingModel::ALL.map(|model| (Some(model), model.name().into()))).collect()
    };
    let timing = move || app.assumptions(Assumptions::timing_in_force);
    let sizes = || {
        let bases = worded(&[(Basis::Spend, "What they pay"), (Basis::Quantity, "Units × the mean price")]);
        let sizes = worded(&QuantityModel::ALL.map(|model| (model, model.name())));
        let basis = option("Value customers by", bases, Assumptions::basis_in_force, Choice::Basis);
        (basis, option("Size of a purchase", sizes, |own| own.size_model, Choice::SizeModel)).into_any()
    };
    group(
        "stack",
        [
            option("View", views, Assumptions::view_in_force, Choice::View),
            choice("Purchases", timings, timing, move |model| app.edit(Command::Choose(Choice::TimingModel(model)))),
            when(move || timing().is_some(), sizes),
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
    let is_firm = memo(is_firm());
    live(move || {
        let person = if is_firm.get() { "customer" } else { "household" };
        let download = move || app.send(Event::Export(Export::People(app.selection.get_untracked())));
        untrack(|| {
            group(
                "row",
                [
                    text(format!("Find a {person}"), move || app.selection.read().search.clone(), search),
                    guarded_button("", "Previous", move || page.get() > 0, move || turn(page.get_untracked() - 1)),
                    guarded_button(
                        "",
                        "Next",
                        move || page.get() + 1 < pages.get(),
                        move || turn(page.get_untracked() + 1),
                    ),
                    button("", format!("Download all {person}s"), download),
                ],
            )
        })
    })
}
