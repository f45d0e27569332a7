//! A card for each initiative, whose results follow its sliders.

use crate::lab::{Lab, lab};
use crate::views::fields::{
    Number, button, choice, disclosure, each, each_index, group, hint, memo, named, slider, text, when,
};
use crate::views::section::figures;
use customer_equity::assumptions::CHANGE;
use customer_equity::report::Format;
use customer_equity::session::Lever;
use customer_equity::survey::Initiative;
use leptos::prelude::*;

/// One initiative, by its place in the settings.
#[derive(Clone, Copy)]
pub struct Card {
    pub lab: Lab,
    pub index: usize,
}

impl Card {
    pub fn get(self) -> Initiative {
        self.lab
            .settings
            .read()
            .survey
            .initiatives
            .as_ref()
            .and_then(|all| all.get(self.index).cloned())
            .unwrap_or_default()
    }

    pub fn edit(self, change: impl FnOnce(&mut Initiative)) {
        self.lab.edit(|settings| {
            if let Some(initiative) = settings.survey.initiatives.as_mut().and_then(|all| all.get_mut(self.index)) {
                let aim =
                    |initiative: &Initiative| initiative.lead().map(|(driver, shift)| (driver.clone(), shift > 0.0));
                let before = aim(initiative);
                change(initiative);
                // A response curve is about one driver, moving one way.
                if aim(initiative) != before {
                    initiative.response = None;
                }
            }
        });
    }

    fn brand(self) -> usize {
        let name = self.get().brand;
        self.lab.survey(|facts| {
            facts
                .assumptions
                .brands
                .iter()
                .position(|brand| Some(brand) == name.as_ref())
                .unwrap_or(facts.assumptions.own_brand)
        })
    }
}

fn count(lab: Lab) -> usize {
    lab.settings.read().survey.initiatives.as_ref().map_or(0, Vec::len)
}

fn first_shift(lever: &Lever, brand: usize) -> (String, f64) {
    (lever.name.clone(), lever.usual_shift.clamp(lever.ranges[brand][0], lever.ranges[brand][1]))
}

pub fn add_button() -> AnyView {
    let lab = lab();
    let add = move || {
        let initiative = lab.survey(|facts| Initiative {
            name: format!("Initiative {}", count(lab) + 1),
            cost: facts.usual_cost,
            shifts: facts.levers.iter().take(1).map(|lever| first_shift(lever, facts.assumptions.own_brand)).collect(),
            ..Initiative::default()
        });
        lab.edit(|settings| settings.survey.initiatives.get_or_insert_default().push(initiative));
    };
    group("row", [button("primary", "Add an initiative", add)])
}

pub fn cards() -> AnyView {
    let lab = lab();
    group(
        "editor",
        [group("cards", [each_index(move || count(lab), move |index| card(Card { lab, index }))]), add_button()],
    )
}

pub fn focus() -> AnyView {
    let lab = lab();
    let options = move || (0..count(lab)).map(|index| (index, Card { lab, index }.get().name)).collect();
    when(
        move || count(lab) > 1,
        move || {
            group(
                "editor row",
                [choice(
                    "Look closer at",
                    options,
                    move || lab.focus.read().initiative,
                    move |index| lab.look(|focus| focus.initiative = index),
                )],
            )
        },
    )
}

fn card(card: Card) -> AnyView {
    let Card { lab, index } = card;
    let unused = move || {
        let shifts = card.get().shifts;
        named(
            "Add a driver…",
            lab.survey(|facts| {
                facts
                    .levers
                    .iter()
                    .map(|lever| lever.name.clone())
                    .filter(|name| !shifts.contains_key(name))
                    .collect::<Vec<_>>()
            }),
        )
    };
    let add_driver = move |name: Option<String>| {
        let shift = lab.survey(|facts| {
            facts
                .levers
                .iter()
                .find(|lever| Some(&lever.name) == name.as_ref())
                .map(|lever| first_shift(lever, card.brand()))
        });
        card.edit(|initiative| initiative.shifts.extend(shift));
    };
    let moves_price = move || {
        let shifts = card.get().shifts;
        lab.survey(|facts| facts.levers.iter().any(|lever| lever.is_price && shifts.contains_key(&lever.name)))
    };
    let is_free = move || card.get().margin_change.or(card.get().spend_change).is_none();
    let price = move || {
        group(
            "stack",
            [
                when(is_free, || {
                    view! { <p class="caution">"A change in price is not free. What does it do to margin, or to spend?"</p> }.into_any()
                }),
                economics(card),
            ],
        )
    };
    let remove =
        move || lab.edit(|settings| settings.survey.initiatives.iter_mut().for_each(|all| drop(all.remove(index))));
    let content = [
        group(
            "pair wide-left",
            [
                text("Name", move || card.get().name, move |name| card.edit(|initiative| initiative.name = name)),
                Number::money("Cost now").view(
                    move || Some(card.get().cost),
                    move |cost| card.edit(|initiative| initiative.cost = cost.unwrap_or(0.0)),
                ),
            ],
        ),
        each(move || card.get().shifts.into_keys().collect(), move |driver| shift(card, driver)),
        choice("~Add a driver", unused, || None, add_driver),
        when(moves_price, price),
        figures(move || lab.survey(|facts| facts.returns.get(index).cloned().unwrap_or_default())),
        disclosure("reveal", "More options", false, move || {
            group(
                "stack",
                [
                    when(move || !moves_price(), move || economics(card)),
                    options(card),
                    group("row", [button("quiet", "Remove this initiative", remove)]),
                ],
            )
        }),
    ];
    view! { <section class="card" aria-label=move || format!("Initiative {}: {}", index + 1, card.get().name)>{content}</section> }.into_any()
}

fn shift(card: Card, driver: String) -> AnyView {
    let (name, label) = (StoredValue::new(driver.clone()), format!("Stop shifting {driver}"));
    let lever = memo(move || {
        card.lab.survey(|facts| facts.levers.iter().find(|lever| lever.name == *name.read_value()).cloned())
    });
    let size = move || card.get().shifts.get(&*name.read_value()).copied().unwrap_or(0.0);
    let limits = move || {
        lever.get().map_or([0.0, 1.0, 0.01], |lever| {
            [lever.ranges[card.brand()][0], lever.ranges[card.brand()][1], lever.step]
        })
    };
    let wording = move || {
        format!("{}{}", if size() > 0.0 { "+" } else { "" }, Format::Number.show(size(), ""))
            + &lever.get().map_or(String::new(), |lever| format!(" from {:.2}", lever.means[card.brand()]))
    };
    let set = move |shift: f64| {
        let [lowest, highest, _] = limits();
        card.edit(|initiative| {
            let before = initiative.shifts.insert(name.get_value(), shift).unwrap_or(shift);
            initiative
                .ranges
                .entry(name.get_value())
                .and_modify(|ends| *ends = ends.map(|end| (end + shift - before).clamp(lowest, highest)));
        });
    };
    let remove = move |_| {
        card.edit(|initiative| {
            let name = name.get_value();
            initiative.shifts.remove(&name);
            initiative.ranges.remove(&name);
            initiative.standard_errors.remove(&name);
        });
    };
    view! { <div class="shift">{slider(driver, limits, size, wording, set)}<button type="button" class="quiet cross" aria-label=label on:click=remove>"×"</button></div> }.into_any()
}

fn economics(card: Card) -> AnyView {
    let field = |label| Number::new(label, Format::Percent(1), CHANGE.range).or(|| 0.0);
    group(
        "pair",
        [
            field("Change in margin").unit(|| "points".into()).view(
                move || card.get().margin_change,
                move |change| card.edit(|initiative| initiative.margin_change = change),
            ),
            field("Change in spend").view(
                move || card.get().spend_change,
                move |change| card.edit(|initiative| initiative.spend_change = change),
            ),
        ],
    )
}

fn options(card: Card) -> AnyView {
    let lab = card.lab;
    let yearly = move || card.get().later_costs.first().copied();
    let years = move || Some(card.get().later_costs.len() as f64).filter(|&years| years > 0.0);
    let spread = move |cost: Option<f64>, years: Option<f64>| {
        card.edit(|initiative| {
            initiative.later_costs = cost.map_or(Vec::new(), |cost| vec![cost; years.unwrap_or(1.0) as usize])
        })
    };
    let segment = move || {
        choice(
            "Reaches",
            move || {
                named(
                    "Everyone",
                    lab.survey(|facts| facts.segments.iter().map(|segment| segment.name.clone()).collect::<Vec<_>>()),
                )
            },
            move || card.get().segment,
            move |segment| card.edit(|initiative| initiative.segment = segment),
        )
    };
    group(
        "stack",
        [
            group(
                "pair",
                [
                    Number::money("Then each year").or(|| 0.0).view(yearly, move |cost| spread(cost, years())),
                    Number::new("For", Format::Count, 1.0..=50.0)
                        .unit(|| "years".into())
                        .view(years, move |years| spread(yearly().or(Some(0.0)), years)),
                ],
            ),
            group(
                "pair",
                [
                    choice(
                        "Whose initiative",
                        move || named("Your brand", lab.survey(|facts| facts.assumptions.brands.clone())),
                        move || card.get().brand,
                        move |brand| card.edit(|initiative| initiative.brand = brand),
                    ),
                    when(move || lab.survey(|facts| !facts.segments.is_empty()), segment),
                ],
            ),
            hint(
                "If a shift is in doubt, give a pessimistic and an optimistic value, or a test market's standard error.",
            ),
            each(move || card.get().shifts.into_keys().collect(), move |driver| doubts(card, driver)),
        ],
    )
}

fn doubts(card: Card, driver: String) -> AnyView {
    let name = StoredValue::new(driver.clone());
    let end = move |label: &str, end: usize| {
        Number::new(label, Format::Number, -1e9..=1e9).on_change_only().view(
            move || Some(card.get().ranges.get(&*name.read_value())?[end]),
            move |value| {
                card.edit(|initiative| {
                    let mut ends = initiative
                        .ranges
                        .remove(&*name.read_value())
                        .unwrap_or([initiative.shifts.get(&*name.read_value()).copied().unwrap_or(0.0); 2]);
                    initiative.ranges.extend(value.map(|value| {
                        ends[end] = value;
                        (name.get_value(), ends)
                    }));
                });
            },
        )
    };
    let error = Number::new("Standard error", Format::Number, 0.0..=1e9).view(
        move || card.get().standard_errors.get(&*name.read_value()).copied(),
        move |value| {
            card.edit(|initiative| {
                initiative.standard_errors.remove(&*name.read_value());
                initiative.standard_errors.extend(value.map(|value| (name.get_value(), value)));
            });
        },
    );
    view! { <fieldset><legend>{driver}</legend>{group("trio", [end("Pessimistic", 0), end("Optimistic", 1), error])}</fieldset> }.into_any()
}
