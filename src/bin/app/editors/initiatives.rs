//! A card for each initiative, whose results follow its sliders.

use super::shared::{brands_with, flag};
use crate::app::{App, app};
use crate::views::fields::{button, choice, named, slider, text};
use crate::views::layout::{caution, disclosure, each, group, hint, live, memo, when};
use crate::views::number::Number;
use crate::views::section::figures;
use customer_equity::internal::bounds::CHANGE;
use customer_equity::internal::project::{Change, Command, DriverId, Initiative, InitiativeId, Shift, Subject};
use customer_equity::internal::report::Format;
use customer_equity::internal::session::{Lever, Standing};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Card {
    pub app: App,
    pub id: InitiativeId,
}

impl Card {
    pub fn read<T: Default>(self, read: impl FnOnce(&Initiative) -> T) -> T {
        self.app.with_project(|project| project.initiative(self.id).map(read).unwrap_or_default())
    }

    pub fn change(self, change: Change) {
        self.app.edit(Command::ChangeInitiative(self.id, change));
    }

    /// The drivers that it shifts, and their names.
    fn drivers(self) -> Vec<(DriverId, String)> {
        let named = |id| (id, self.app.with_project(|project| project.drivers.name(id).into()));
        self.read(|own| own.shifts.clone()).into_iter().map(|shift| named(shift.driver)).collect()
    }

    fn shift(self, driver: DriverId) -> Option<Shift> {
        self.read(|own| own.shift(driver))
    }

    fn lever(self, driver: DriverId) -> Option<Lever> {
        self.app.facts(|facts| facts.levers.iter().find(|lever| lever.id == driver).cloned())
    }

    /// Where its brand stands on a driver, if both are in the data.
    fn standing(self, driver: DriverId) -> Option<Standing> {
        self.lever(driver)?.standings.get(&self.read(|own| own.brand)?).copied()
    }

    fn set_shift(self, driver: DriverId, size: impl FnOnce(Standing) -> f64) {
        if let Some(standing) = self.standing(driver) {
            self.change(Change::Shift { driver, size: size(standing), room: standing.room });
        }
    }
}

pub fn cards() -> AnyView {
    let app = app();
    let add = move || {
        let (cost, shift) = app.facts(|facts| {
            let usual = |lever: &Lever| Some(Shift::new(lever.id, lever.standings.get(&facts.focus?)?.usual_shift));
            (facts.usual_cost, facts.levers.first().and_then(usual))
        });
        app.edit(Command::AddInitiative { cost, shift });
    };
    let ids = move || app.assumptions(|own| own.initiatives.iter().map(|own| own.id).collect());
    let add = button("primary", "Add an initiative", move || untrack(add));
    group("editor", [group("cards", [each(ids, move |id| card(Card { app, id }))]), group("row", [add])])
}

pub fn focus() -> AnyView {
    let app = app();
    let options = memo(move || {
        let (valued, focus) = app.facts(|facts| (facts.returns.keys().copied().collect::<Vec<_>>(), facts.focus));
        let mut all = app.assumptions(|own| own.initiatives.clone());
        all.retain(|own| valued.contains(&own.id));
        all.sort_by_key(|own| own.brand != focus);
        all.into_iter().map(|own| (Some(own.id), own.name)).collect::<Vec<_>>()
    });
    let select = move || {
        choice(
            "Look closer at",
            move || options.get(),
            move || app.selection.read().initiative,
            move |id| app.select(|selection| selection.initiative = id),
        )
    };
    when(move || options.read().len() > 1, move || group("editor row", [select()]))
}

fn card(card: Card) -> AnyView {
    let Card { app, id } = card;
    let unused = move || {
        let levers = app.facts(|facts| facts.levers.iter().map(|own| (own.id, own.name.clone())).collect::<Vec<_>>());
        let unused = levers.into_iter().filter(|(id, _)| card.shift(*id).is_none()).map(|(id, name)| (Some(id), name));
        [(None, "Add a driver…".into())].into_iter().chain(unused).collect()
    };
    let add_driver = move |driver: Option<DriverId>| {
        if let Some(driver) = driver {
            card.set_shift(driver, |standing| standing.usual_shift);
        }
    };
    let moves_price = move || card.drivers().into_iter().any(|(id, _)| card.lever(id).is_some_and(|own| own.is_price));
    let price = move || {
        let is_free = move || card.read(|own| own.margin_change.or(own.spend_change).is_none());
        let warning = "A change in price is not free. What does it do to margin, or to spend?";
        group("stack", [caution(move || is_free().then(|| warning.into())), economics(card)])
    };
    let whose = memo(move || {
        let brand = card.read(|own| own.brand)?;
        app.with_project(|project| (project.focus != Some(brand)).then(|| project.brands.name(brand).to_string()))
    });
    let more = move || {
        let remove = button("quiet", "Remove this initiative", move || app.edit(Command::RemoveInitiative(id)));
        group("stack", [when(move || !moves_price(), move || economics(card)), options(card), group("row", [remove])])
    };
    let returns = memo(move || app.facts(|facts| facts.returns.get(&id).cloned().unwrap_or_default()));
    let content = [
        group(
            "pair wide-left",
            [
                text("Name", move || card.read(|own| own.name.clone()), move |name| card.change(Change::Name(name))),
                Number::money("Cost now").view(
                    move || card.read(|own| Some(own.cost)),
                    move |cost| card.change(Change::Cost(cost.unwrap_or(0.0))),
                ),
            ],
        ),
        live(move || whose.get().map(|brand| hint(format!("This is {brand}'s initiative."))).into_any()),
        each(move || card.drivers(), move |(driver, name)| shift(card, driver, name)),
        choice("~Add a driver", unused, || None, add_driver),
        when(moves_price, price),
        flag(Subject::Initiative(id)),
        when(move || !returns.read().is_empty(), move || figures(move || returns.get())),
        disclosure("reveal", "More options", false, more),
    ];
    view! { <section class="card" aria-label=move || format!("Initiative: {}", card.read(|own| own.name.clone()))>{content}</section> }.into_any()
}

fn shift(card: Card, driver: DriverId, name: String) -> AnyView {
    let label = format!("Stop shifting {name}");
    let size = move || card.shift(driver).map_or(0.0, |shift| shift.size);
    let limits = move || match card.lever(driver).zip(card.standing(driver)) {
        Some((lever, Standing { reach: [low, high], .. })) => [low, high, lever.step],
        None => [size(), size(), 0.01],
    };
    let wording = move || {
        let from = card.standing(driver).map_or(", not in the data".into(), |own| format!(" from {:.2}", own.mean));
        format!("{}{}{from}", if size() > 0.0 { "+" } else { "" }, Format::Number.show(size(), ""))
    };
    let slider = slider(name, limits, size, wording, move |size| card.set_shift(driver, |_| size));
    view! { <div class="shift">{slider}<button type="button" class="quiet cross" aria-label=label on:click=move |_| card.change(Change::RemoveShift(driver))>"×"</button></div> }.into_any()
}

fn economics(card: Card) -> AnyView {
    let field = |label| Number::new(label, Format::Percent(1), CHANGE.range).or(|| 0.0);
    group(
        "pair",
        [
            field("Change in margin").unit(|| "points".into()).view(
                move || card.read(|own| own.margin_change),
                move |change| card.change(Change::MarginChange(change)),
            ),
            field("Change in spend").view(
                move || card.read(|own| own.spend_change),
                move |change| card.change(Change::SpendChange(change)),
            ),
        ],
    )
}

fn options(card: Card) -> AnyView {
    let app = card.app;
    let yearly = move || card.read(|own| own.later_costs.first().copied());
    let years = move || Some(card.read(|own| own.later_costs.len()) as f64).filter(|&years| years > 0.0);
    let spread = move |cost: Option<f64>, years: Option<f64>| {
        card.change(Change::LaterCosts(cost.map_or(Vec::new(), |cost| vec![cost; years.unwrap_or(1.0) as usize])))
    };
    let (brand, segment) = (move || card.read(|own| own.brand), move || card.read(|own| own.segment.clone()));
    let segments = memo(move || {
        let mut names: Vec<String> = app.facts(|facts| facts.segments.iter().map(|own| own.name.clone()).collect());
        names.extend(segment().filter(|own| !names.contains(own)));
        names
    });
    let reaches = move || {
        choice(
            "Reaches",
            move || named("Everyone", segments.get()),
            segment,
            move |own| card.change(Change::Segment(own)),
        )
    };
    let whose = choice(
        "Whose initiative",
        move || brands_with(app, brand()).into_iter().map(|(id, name)| (Some(id), name)).collect(),
        brand,
        move |brand| {
            if let Some(brand) = brand {
                card.change(Change::Brand(brand));
            }
        },
    );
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
            group("pair", [whose, when(move || !segments.read().is_empty(), reaches)]),
            hint(
                "If a shift is in doubt, give a pessimistic and an optimistic value, or a test market's standard error.",
            ),
            each(move || card.drivers(), move |(driver, name)| doubts(card, driver, name)),
        ],
    )
}

fn doubts(card: Card, driver: DriverId, name: String) -> AnyView {
    let end = move |label: &str, end: usize| {
        let set = move |value: Option<f64>| {
            let Some(shift) = card.shift(driver) else { return };
            let mut ends = shift.range.unwrap_or([shift.size; 2]);
            ends[end] = value.unwrap_or(shift.size);
            card.change(Change::Range(driver, Some(ends).filter(|ends| *ends != [shift.size; 2])));
        };
        Number::new(label, Format::Number, -1e9..=1e9)
            .on_change_only()
            .view(move || Some(card.shift(driver)?.range?[end]), set)
    };
    let error = Number::new("Standard error", Format::Number, 0.0..=1e9).view(
        move || card.shift(driver)?.standard_error,
        move |error| card.change(Change::StandardError(driver, error)),
    );
    view! { <fieldset><legend>{name}</legend>{group("trio", [end("Pessimistic", 0), end("Optimistic", 1), error])}</fieldset> }.into_any()
}
