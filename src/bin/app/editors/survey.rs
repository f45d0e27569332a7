//! A survey's assumptions, and the controls of its exhibits.

use super::shared::{currency, number, per_brand};
use crate::lab::lab;
use crate::views::fields::{
    Number, button, check, choice, disclosure, each, each_index, group, hint, live, memo, named, text, when, worded,
};
use customer_equity::assumptions::{CHANGE, DISCOUNT_RATE, FRACTION, HORIZON_YEARS, MARGIN, PEOPLE, YEARS};
use customer_equity::report::{Format, percent};
use customer_equity::session::Export;
use customer_equity::survey::{Assumptions, FirstPurchase, PAPER_MARGIN};
use leptos::prelude::*;

const RATE: Format = Format::Percent(1);

pub fn assumptions() -> AnyView {
    let lab = lab();
    let figures = move |of: fn(&Assumptions) -> &Vec<f64>| {
        move || {
            lab.survey(|facts| {
                facts.assumptions.brands.iter().cloned().zip(of(&facts.assumptions).iter().copied()).collect()
            })
        }
    };
    let brand = choice(
        "Your brand",
        move || named("", lab.survey(|facts| facts.assumptions.brands.clone())),
        move || lab.survey(|facts| Some(facts.assumptions.brands[facts.assumptions.own_brand].clone())),
        move |brand| {
            lab.edit(|settings| settings.survey.brand = brand);
        },
    );
    let growth = move || {
        let timings =
            worded(&[(FirstPurchase::Immediate, "At once"), (FirstPurchase::AfterOneInterval, "After one interval")]);
        group(
            "stack",
            [
                number(Number::new("Market growth a year", RATE, CHANGE.range).or(|| 0.0), |settings| {
                    &mut settings.survey.market_growth
                }),
                per_brand(
                    "Margin trend a year",
                    Number::new("", RATE, CHANGE.range).or(|| 0.0),
                    |settings| &mut settings.survey.margin_trend,
                    figures(|own| &own.margin_trends),
                ),
                per_brand(
                    "Maintenance cost a year",
                    Number::money("").or(|| 0.0),
                    |settings| &mut settings.survey.maintenance_cost,
                    figures(|own| &own.maintenance_costs),
                ),
                choice(
                    "First purchase",
                    move || timings.clone(),
                    move || lab.settings.read().survey.first_purchase.unwrap_or_default(),
                    move |timing| lab.edit(|settings| settings.survey.first_purchase = Some(timing)),
                ),
                number(Number::money("Your market capitalisation").or_say("to compare"), |settings| {
                    &mut settings.survey.market_capitalization
                }),
            ],
        )
    };
    let model = move || {
        group(
            "stack",
            [
                check(
                    "Brand constants",
                    move || lab.survey(|facts| facts.assumptions.method.brand_constants),
                    move |is_on| lab.edit(|settings| settings.survey.brand_constants = Some(is_on)),
                ),
                number(Number::new("Eigenvalue cutoff", Format::Number, 0.0..=1.0).or_say("automatic"), |settings| {
                    &mut settings.survey.eigenvalue_cutoff
                }),
            ],
        )
    };
    let paper = check(
        "Use the paper's settings",
        move || lab.settings.read().survey.paper_settings == Some(true),
        move |is_on| {
            lab.edit(|settings| {
                (settings.survey.paper_settings, settings.survey.brand_constants, settings.survey.eigenvalue_cutoff) =
                    (is_on.then_some(true), None, None)
            });
        },
    );
    vec![
        brand,
        number(
            Number::new("Customers in the market", Format::Count, PEOPLE.range)
                .or(move || lab.survey(|facts| facts.assumptions.population))
                .placeholder(),
            |settings| &mut settings.survey.population,
        ),
        per_brand(
            "Margin",
            Number::new("", RATE, MARGIN.range).or(|| PAPER_MARGIN).placeholder(),
            |settings| &mut settings.survey.margin,
            figures(|own| &own.margins),
        ),
        per_brand(
            "Discount rate",
            Number::new("", RATE, FRACTION.range).or(|| DISCOUNT_RATE),
            |settings| &mut settings.survey.discount_rate,
            figures(|own| &own.discount_rates),
        ),
        per_brand(
            "Horizon",
            Number::new("", Format::Number, YEARS.range).unit(|| "years".into()).or(|| HORIZON_YEARS),
            |settings| &mut settings.survey.horizon_years,
            figures(|own| &own.horizons),
        ),
        currency(),
        disclosure("fold", "Market shares", false, market_shares),
        disclosure("fold", "Growth and costs", false, growth),
        disclosure("fold", "Model", false, model),
        group(
            "fold",
            [paper, hint("Switches to no brand constants, a fixed cutoff of 0.5, and importance per rating point.")],
        ),
    ]
    .into_any()
}

/// Shares are applied together, since they must add up.
fn market_shares() -> AnyView {
    let lab = lab();
    let (brands, in_force) = (
        memo(move || lab.survey(|facts| facts.assumptions.brands.clone())),
        memo(move || lab.survey(|facts| facts.market_shares.clone())),
    );
    live(move || {
        let drafts = RwSignal::new(
            in_force.get().into_iter().map(|share| Some((share * 1000.0).round() / 1000.0)).collect::<Vec<_>>(),
        );
        let names = brands.get();
        let field = move |index: usize| {
            Number::new(format!("Share: {}", names[index]), RATE, FRACTION.range)
                .view(move || drafts.read()[index], move |share| drafts.update(|drafts| drafts[index] = share))
        };
        let apply = move || {
            lab.edit(|settings| {
                settings.survey.market_shares = Some(
                    brands
                        .get_untracked()
                        .into_iter()
                        .zip(drafts.get_untracked())
                        .map(|(brand, share)| (brand, share.unwrap_or(0.0)))
                        .collect(),
                )
            })
        };
        let reset = move || {
            button("quiet", "Use the survey's own", move || lab.edit(|settings| settings.survey.market_shares = None))
        };
        untrack(|| {
            group(
                "stack",
                [
                    hint("Each brand's true share of customers. The survey is weighted to match."),
                    each_index(move || drafts.read().len(), field),
                    live(move || hint(format!("They add up to {}.", percent(drafts.read().iter().flatten().sum())))),
                    group(
                        "row",
                        [
                            button("", "Apply shares", apply),
                            when(move || lab.settings.read().survey.market_shares.is_some(), reset),
                        ],
                    ),
                ],
            )
        })
    })
}

pub fn categories() -> AnyView {
    let lab = lab();
    let field = move |driver: String| {
        let name = driver.clone();
        let category = move || {
            lab.survey(|facts| {
                facts
                    .levers
                    .iter()
                    .find(|lever| lever.name == name)
                    .and_then(|lever| lever.category.clone())
                    .unwrap_or_default()
            })
        };
        text(driver.clone(), category, move |category| {
            lab.edit(|settings| {
                let categories = settings.survey.categories.get_or_insert_default();
                categories.remove(&driver);
                categories.extend((!category.is_empty()).then(|| (driver.clone(), category)));
            });
        })
    };
    let drivers = move || {
        lab.survey(|facts| {
            facts.levers.iter().filter(|lever| lever.category.is_some()).map(|lever| lever.name.clone()).collect()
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
    let lab = lab();
    let columns = memo(move || {
        let mut columns: Vec<String> =
            lab.survey(|facts| facts.segments.iter().map(|segment| segment.column.clone()).collect());
        columns.dedup();
        columns
    });
    let chosen = move || lab.settings.read().survey.compare_by.clone().or(columns.read().first().cloned());
    when(
        move || columns.read().len() > 1,
        move || {
            group(
                "row",
                [choice(
                    "Compare by",
                    move || named("", columns.get()),
                    chosen,
                    move |column| lab.edit(|settings| settings.survey.compare_by = column),
                )],
            )
        },
    )
}

pub fn top_share() -> AnyView {
    group(
        "row",
        [number(Number::new("Top customers", RATE, FRACTION.range).or(|| 0.1), |settings| {
            &mut settings.survey.top_share
        })],
    )
}

pub fn respondent() -> AnyView {
    let lab = lab();
    let download = move || lab.download(Export::People(Box::new(lab.settings.get_untracked()), Default::default()));
    group(
        "row",
        [
            text(
                "Respondent",
                move || lab.focus.read().person.clone(),
                move |name| lab.look(|focus| focus.person = name),
            ),
            button("", "Download all respondents", download),
        ],
    )
}
