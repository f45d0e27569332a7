//! A panel's assumptions, and the controls of its exhibits.

use super::shared::{currency, number, per_brand, whole_number};
use crate::lab::lab;
use crate::views::fields::{
    Number, button, check, choice, disclosure, each, group, guarded_button, hint, memo, text, when, worded,
};
use customer_equity::assumptions::{DISCOUNT_RATE, Extra, HORIZON_YEARS, MARGIN, PEOPLE, YEARS};
use customer_equity::panel::quantity::{Basis, QuantityModel};
use customer_equity::panel::timing::TimingModel;
use customer_equity::panel::{Assumptions, ComparisonSettings, Forever, Horizon, PAPER_MARGIN, View};
use customer_equity::report::{Format, Ink};
use customer_equity::session::Export;
use leptos::prelude::*;

const RATE: Format = Format::Percent(1);
/// The largest brands are offered; smaller ones can be merged or filtered under Data.
const MOST_OFFERED: usize = 40;

pub fn assumptions() -> AnyView {
    let lab = lab();
    let now = move |of: fn(&Assumptions) -> f64| move || lab.panel(|facts| of(&facts.assumptions));
    let figures = move |of: fn(&Assumptions) -> &Vec<f64>| {
        move || {
            lab.panel(|facts| {
                facts.assumptions.brands.iter().cloned().zip(of(&facts.assumptions).iter().copied()).collect()
            })
        }
    };
    let is_endless = move || lab.panel(|facts| facts.assumptions.horizon_years.is_none());
    let years = move || {
        if let Some(Horizon::Years(years)) = lab.settings.read().panel.horizon_years { Some(years) } else { None }
    };
    let horizon = move || {
        Number::new("Horizon", Format::Number, YEARS.range).unit(|| "years".into()).or(|| HORIZON_YEARS).view(
            years,
            move |years| {
                lab.edit(|settings| settings.panel.horizon_years = Some(Horizon::Years(years.unwrap_or(HORIZON_YEARS))))
            },
        )
    };
    let endless = check("No horizon", is_endless, move |is_on| {
        lab.edit(|settings| {
            settings.panel.horizon_years =
                Some(if is_on { Horizon::Forever(Forever::Forever) } else { Horizon::Years(HORIZON_YEARS) })
        })
    });
    let year = move || {
        number(Number::new("Periods in a year", Format::Number, 0.1..=366.0).or(|| 52.0).placeholder(), |settings| {
            &mut settings.panel.periods_per_year
        })
    };
    let projection = move || {
        group(
            "stack",
            [
                number(
                    Number::new("Households in the panel", Format::Count, PEOPLE.range)
                        .on_change_only()
                        .or(now(|own| own.panel_size)),
                    |settings| &mut settings.panel.panel_size,
                ),
                hint("Count those that bought nothing too."),
                per_brand(
                    "Marketing cost a year",
                    Number::money("").or(|| 0.0),
                    |settings| &mut settings.panel.marketing_cost,
                    figures(|own| &own.marketing_costs),
                ),
            ],
        )
    };
    let paper = check(
        "Use the paper's settings",
        move || lab.settings.read().panel.paper_settings == Some(true),
        move |is_on| {
            lab.edit(|settings| {
                settings.panel.paper_settings = is_on.then_some(true);
                settings.panel.view = None;
                settings.panel.horizon_years = None;
                settings.panel.spend_model = None;
            });
        },
    );
    vec![
        per_brand(
            "Margin",
            Number::new("", RATE, MARGIN.range).or(|| PAPER_MARGIN).placeholder(),
            |settings| &mut settings.panel.margin,
            figures(|own| &own.margins),
        ),
        number(
            Number::new("Households in the market", Format::Count, PEOPLE.range)
                .or(now(|own| own.population))
                .placeholder(),
            |settings| &mut settings.panel.population,
        ),
        when(
            move || lab.settings.read().panel.population.is_none(),
            move || {
                button("link", "The file holds all my customers", move || {
                    lab.edit(|settings| settings.panel.population = Some(now(|own| own.panel_size)()))
                })
            },
        ),
        when(move || lab.panel(|facts| facts.unit == "period"), year),
        number(Number::new("Discount rate", RATE, 0.0..=1.0).or(|| DISCOUNT_RATE), |settings| {
            &mut settings.panel.discount_rate
        }),
        group("per-brand", [when(move || !is_endless(), horizon), endless]),
        currency(),
        when(move || lab.panel(|facts| facts.all_brands.len() > 1), || disclosure("fold", "Brands", false, brands)),
        disclosure("fold", "Panel size and costs", false, projection),
        disclosure("fold", "Model", false, model),
        group("fold", [paper, hint("Switches to units at a mean price, “as known then”, with no horizon.")]),
    ]
    .into_any()
}

fn brands() -> AnyView {
    let lab = lab();
    let chosen = move || {
        lab.settings.read().panel.brands.clone().unwrap_or_else(|| lab.panel(|facts| facts.assumptions.brands.clone()))
    };
    let switch = move |brand: String| {
        let name = brand.clone();
        check(
            brand.clone(),
            move || chosen().contains(&name),
            move |is_on| {
                let brands = lab.panel(|facts| {
                    facts
                        .all_brands
                        .iter()
                        .filter(|other| if **other == brand { is_on } else { chosen().contains(other) })
                        .cloned()
                        .collect()
                });
                lab.edit(|settings| settings.panel.brands = Some(brands));
            },
        )
    };
    group(
        "stack",
        [each(move || lab.panel(|facts| facts.all_brands.iter().take(MOST_OFFERED).cloned().collect()), switch)],
    )
}

fn model() -> AnyView {
    let lab = lab();
    let views = worded(&[(Some(View::Restated), "Restated"), (Some(View::AsKnownThen), "As known then")]);
    let periods = |label, default: fn(&Assumptions) -> u32| {
        Number::new(label, Format::Count, 1.0..=4000.0)
            .on_change_only()
            .unit(move || lab.panel(|facts| format!("{}s", facts.unit)))
            .or(move || lab.panel(|facts| default(&facts.assumptions).into()))
    };
    let size = move || lab.settings.read().panel.size_model();
    let set_size = move |basis: Basis, model: QuantityModel| {
        lab.edit(|settings| {
            settings.panel.spend_model = (basis == Basis::Spend).then_some(model);
            settings.panel.quantity_model = (basis == Basis::Quantity).then_some(model);
        })
    };
    let calibration = periods("Calibration, for Checks", |own| own.calibration_periods).view(
        move || Extra::settings(&lab.settings.read().panel.compare_models)?.calibration_periods.map(f64::from),
        move |periods| {
            lab.edit(|settings| {
                settings.panel.compare_models =
                    periods.map(|periods| Extra::With(ComparisonSettings { calibration_periods: Some(periods as u32) }))
            });
        },
    );
    group(
        "stack",
        [
            choice(
                "View",
                move || views.clone(),
                move || lab.panel(|facts| Some(facts.assumptions.view)),
                move |view| lab.edit(|settings| settings.panel.view = view),
            ),
            choice(
                "Purchases",
                || worded(&TimingModel::ALL.map(|model| (model, model.name()))),
                move || lab.settings.read().panel.timing_model.unwrap_or_default(),
                move |model| lab.edit(|settings| settings.panel.timing_model = Some(model)),
            ),
            choice(
                "Value customers by",
                || worded(&[(Basis::Spend, "What they pay"), (Basis::Quantity, "Units × the mean price")]),
                move || size().0,
                move |basis| set_size(basis, untrack(size).1),
            ),
            choice(
                "Size of a purchase",
                || worded(&QuantityModel::ALL.map(|model| (model, model.name()))),
                move || size().1,
                move |model| set_size(untrack(size).0, model),
            ),
            whole_number(periods("Warm-up", |own| own.warm_up_periods), |settings| &mut settings.panel.warm_up_periods),
            calibration,
        ],
    )
}

pub fn brand_tabs() -> AnyView {
    let lab = lab();
    let tab = move |brand: String| {
        let name = StoredValue::new(brand.clone());
        let colour = move || {
            lab.theme(lab.is_dark.get()).css(Ink::Brand(
                lab.panel(|facts| facts.all_brands.iter().position(|other| *other == *name.read_value()).unwrap_or(0)),
            ))
        };
        let choose = move |_| lab.look(|focus| (focus.brand, focus.page) = (Some(name.get_value()), 0));
        view! { <button type="button" aria-pressed=move || lab.panel(|facts| facts.brand == *name.read_value()).to_string() on:click=choose><i style:background=colour />{brand}</button> }.into_any()
    };
    view! { <div class="pills" role="group" aria-label="Brand in focus">{each(move || lab.panel(|facts| facts.fitted.clone()), tab)}</div> }.into_any()
}

pub fn household_list() -> AnyView {
    let lab = lab();
    let (page, pages) = (memo(move || lab.focus.read().page), memo(move || lab.panel(|facts| facts.pages)));
    group(
        "row",
        [
            text(
                "Find a household",
                move || lab.focus.read().search.clone(),
                move |search| lab.look(|focus| (focus.search, focus.page) = (search, 0)),
            ),
            guarded_button("", "Previous", move || page.get() > 0, move || lab.look(|focus| focus.page -= 1)),
            guarded_button("", "Next", move || page.get() + 1 < pages.get(), move || lab.look(|focus| focus.page += 1)),
            button("", "Download all households", move || {
                lab.download(Export::People(Box::new(lab.settings.get_untracked()), lab.focus.get_untracked()))
            }),
        ],
    )
}
