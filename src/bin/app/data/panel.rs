//! A panel's mapping: each column's role, the periods, a filter, the brands, and the marketing file.

use super::card;
use crate::app::{App, app};
use crate::views::fields::{button, check, choice, file_button, named, text, worded};
use crate::views::layout::{disclosure, each, each_index, group, hint, live, memo, when};
use customer_equity::internal::input::cell::band::Period;
use customer_equity::internal::input::cell::date::DateOrder;
use customer_equity::internal::input::panel::{PanelMapping, PanelReading, PanelRole as Role};
use customer_equity::internal::input::words::counted;
use customer_equity::internal::project::{Command, Mapping};
use customer_equity::internal::session::Reading;
use leptos::prelude::*;

const ROLES: [(Role, &str); 22] = [
    (Role::Unused, "Not used"),
    (Role::Household, "Customer"),
    (Role::Email, "Customer, where the id is blank"),
    (Role::Trait, "Channel or other trait of the customer"),
    (Role::Order, "Order number"),
    (Role::Status, "Status of the order"),
    (Role::Date, "Date"),
    (Role::Period, "Week or period number"),
    (Role::Year, "Year of that number"),
    (Role::Brand, "Brand"),
    (Role::Quantity, "Quantity"),
    (Role::Units, "Number of packs"),
    (Role::Spend, "Amount of the line or order"),
    (Role::UnitPrice, "Price of one unit"),
    (Role::Charge, "Tax or shipping, to take off"),
    (Role::Discount, "Discount, to take off"),
    (Role::Refund, "Refund, to take off"),
    (Role::Currency, "Currency"),
    (Role::RegularSpend, "Spend at the regular price"),
    (Role::Feature, "Feature"),
    (Role::Display, "Display"),
    (Role::Marketing, "Other marketing"),
];
const MOST_LISTED: usize = 120;
const FEW_COLUMNS: usize = 6;

pub fn with<T: Default>(app: App, read: impl FnOnce(&PanelReading) -> T) -> T {
    if let Some(Reading::Panel(reading)) = app.data.get().as_deref().map(|data| &data.reading) {
        read(reading)
    } else {
        T::default()
    }
}

pub fn edit(app: App, change: impl FnOnce(&mut PanelMapping)) {
    if let Some(Mapping::Panel(mut mapping)) = app.data_project.get_untracked().map(|own| own.dataset().mapping.clone())
    {
        change(&mut mapping);
        app.edit(Command::Map(Box::new(Mapping::Panel(mapping))));
    }
}

pub fn editors() -> AnyView {
    let app = app();
    let periods = || {
        [(None, "As the file has them".into())]
            .into_iter()
            .chain(Period::ALL.map(|period| (Some(period), format!("A {}", period.name()))))
            .collect()
    };
    let orders = || {
        worded(&[
            (None, "As the file shows"),
            (Some(DateOrder::DayFirst), "Day first"),
            (Some(DateOrder::MonthFirst), "Month first"),
            (Some(DateOrder::YearFirst), "Year first"),
        ])
    };
    let order = move || {
        choice(
            "Dates",
            orders,
            move || with(app, |reading| reading.mapping.date_order),
            move |order| edit(app, |mapping| mapping.date_order = order),
        )
    };
    // A shop's export has dozens of columns, so those in use come first.
    let names = move |is_used: bool| {
        with(app, |reading| {
            let has_role = |name: &String| reading.mapping.role_of(name).is_some();
            let all = reading.preview.columns.iter().map(|column| &column.name);
            all.filter(|name| has_role(name) == is_used).take(MOST_LISTED).cloned().collect::<Vec<String>>()
        })
    };
    let (used, unused) = (memo(move || names(true)), memo(move || names(false)));
    let list = move |names: Memo<Vec<String>>| group("roles", [each(move || names.get(), column)]);
    let others = move || {
        disclosure("reveal", "Other columns", unused.read_untracked().len() <= FEW_COLUMNS, move || list(unused))
    };
    vec![
        super::answers::cards(),
        card(
            "The columns",
            "What each is used for. The analysis needs a customer, a date or period, and an amount.",
            [list(used), when(move || !unused.read().is_empty(), others)],
        ),
        card(
            "Periods and lines",
            "A customer's lines of one brand in one period make one purchase.",
            [
                group(
                    "row",
                    [
                        choice(
                            "Length of a period",
                            periods,
                            move || with(app, |reading| reading.mapping.period),
                            move |period| edit(app, |mapping| mapping.period = period),
                        ),
                        when(move || with(app, |reading| reading.mapping.has(Role::Date)), order),
                    ],
                ),
                filter(),
                marketing(),
            ],
        ),
        when(move || with(app, |reading| !reading.brand_answers.is_empty()), brands),
    ]
    .into_any()
}

fn column(name: String) -> AnyView {
    let (app, own) = (app(), StoredValue::new(name.clone()));
    let role = move || with(app, |reading| reading.mapping.role_of(&own.read_value())).unwrap_or(Role::Unused);
    let examples = move || {
        with(app, |reading| {
            reading.preview.columns.iter().find(|column| column.name == *own.read_value()).map(|column| {
                let filled = column.first_cells.iter().filter(|cell| !cell.is_empty());
                filled.take(3).cloned().collect::<Vec<_>>().join(", ")
            })
        })
    };
    let set = move |role: Role| app.edit(Command::PanelRole { column: own.get_value(), role });
    view! { <div class="role short"><div class="about"><b>{name.clone()}</b><span class="hint">{examples}</span></div>{choice(format!("~Role of {name}"), || worded(&ROLES), role, set)}</div> }.into_any()
}

fn filter() -> AnyView {
    let app = app();
    let answers = move |name: &str| {
        with(app, |reading| {
            reading
                .preview
                .columns
                .iter()
                .find(|column| column.name == name)
                .map(|column| column.answers.clone())
                .unwrap_or_default()
        })
    };
    let columns = move || {
        named(
            "Keep every line",
            with(app, |reading| {
                reading
                    .preview
                    .columns
                    .iter()
                    .filter(|column| !column.answers.is_empty())
                    .map(|column| column.name.clone())
                    .collect::<Vec<_>>()
            }),
        )
    };
    let chosen = memo(move || with(app, |reading| reading.mapping.filter.keys().next().cloned()));
    let choose = move |name: Option<String>| {
        edit(app, |mapping| {
            mapping.filter =
                name.into_iter().map(|name| (name.clone(), answers(&name).into_iter().take(1).collect())).collect()
        })
    };
    let value = move |text: String| {
        let own = text.clone();
        check(
            text.clone(),
            move || with(app, |reading| reading.mapping.filter.values().flatten().any(|kept| *kept == own)),
            move |is_kept| {
                edit(app, |mapping| {
                    for kept in mapping.filter.values_mut() {
                        kept.retain(|other| *other != text);
                        kept.extend(is_kept.then(|| text.clone()));
                    }
                });
            },
        )
    };
    group(
        "stack",
        [
            group("row", [choice("Filter by", columns, move || chosen.get(), choose)]),
            group("columns", [each(move || chosen.get().map(|name| answers(&name)).unwrap_or_default(), value)]),
        ],
    )
}

fn marketing() -> AnyView {
    let app = app();
    let name = memo(move || Some(app.data_project.get()?.dataset().marketing.as_ref()?.name.clone()));
    let set = move |file| app.upload(file, |file| app.edit(Command::Marketing(Some(file))));
    let remove = live(move || {
        let remove = |name| button("quiet", format!("Remove {name}"), move || app.edit(Command::Marketing(None)));
        name.get().map(remove).into_any()
    });
    group(
        "stack",
        [
            hint(
                "Feature, display, regular price and other marketing can come in a second file, with a row for each brand and week.",
            ),
            group("row", [file_button("button", "Add a marketing file", set), remove]),
        ],
    )
}

fn brands() -> AnyView {
    let app = app();
    let answer = move |index: usize| with(app, |reading| reading.brand_answers.get(index).cloned());
    let field = move |index: usize| {
        let label = memo(move || answer(index).map(|answer| (answer.text, answer.rows)).unwrap_or_default());
        live(move || {
            let (name, rows) = label.get();
            let (shown, own) = (if name.is_empty() { "(empty)" } else { &name }, name.clone());
            let set = move |brand: String| {
                edit(app, |mapping| {
                    drop(mapping.brands.insert(own.clone(), Some(brand).filter(|brand| !brand.is_empty())))
                })
            };
            untrack(|| {
                text(
                    format!("{shown} ({})", counted(rows, "line")),
                    move || answer(index).and_then(|answer| answer.brand).unwrap_or_default(),
                    set,
                )
            })
        })
    };
    card(
        "The brands",
        "Type over a name to rename it. Give two the same name to merge them, or clear one to leave its lines out.",
        [group(
            "columns",
            [each_index(move || with(app, |reading| reading.brand_answers.len().min(MOST_LISTED)), field)],
        )],
    )
}
