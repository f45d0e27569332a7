//! A panel's mapping: each column's role, the periods, a filter, the brands, and the marketing file.

use super::card;
use crate::lab::{Lab, Origin, lab};
use crate::views::fields::{
    button, check, choice, disclosure, each, each_index, file_button, group, hint, live, memo, named, text, when,
    worded,
};
use customer_equity::input::cell::band::Period;
use customer_equity::input::cell::date::DateOrder;
use customer_equity::input::panel::{PanelMapping, PanelReading, PanelRole as Role};
use customer_equity::input::words::counted;
use customer_equity::session::{Mapping, Reading};
use leptos::prelude::*;

const ROLES: [(Role, &str); 21] = [
    (Role::Unused, "Not used"),
    (Role::Household, "Customer"),
    (Role::Email, "Customer, where the id is blank"),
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

pub fn with<T: Default>(lab: Lab, read: impl FnOnce(&PanelReading) -> T) -> T {
    if let Some(Reading::Panel(reading)) = lab.shown_data().as_deref().map(|data| &data.reading) {
        read(reading)
    } else {
        T::default()
    }
}

pub fn edit(lab: Lab, change: impl FnOnce(&mut PanelMapping)) {
    let mut mapping = untrack(|| with(lab, |reading| reading.mapping.clone()));
    change(&mut mapping);
    lab.map(Mapping::Panel(mapping));
}

pub fn editors() -> AnyView {
    let lab = lab();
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
            move || with(lab, |reading| reading.mapping.date_order),
            move |order| edit(lab, |mapping| mapping.date_order = order),
        )
    };
    // A shop's export has dozens of columns, so those in use come first.
    let names = move |is_used: bool| {
        with(lab, |reading| {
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
            "What each is used for. A panel needs a customer, a date or period, and an amount.",
            [list(used), when(move || !unused.read().is_empty(), others)],
        ),
        card(
            "Periods and lines",
            "A household's lines of one brand in one period make one purchase.",
            [
                group(
                    "row",
                    [
                        choice(
                            "Length of a period",
                            periods,
                            move || with(lab, |reading| reading.mapping.period),
                            move |period| edit(lab, |mapping| mapping.period = period),
                        ),
                        when(move || with(lab, |reading| reading.mapping.has(Role::Date)), order),
                    ],
                ),
                filter(),
                when(
                    move || {
                        lab.shown_data().is_some_and(|data| !data.is_stored)
                            && matches!(lab.shown_origin(), Some(Origin::Files(_)))
                    },
                    marketing,
                ),
            ],
        ),
        when(move || with(lab, |reading| !reading.brand_answers.is_empty()), brands),
    ]
    .into_any()
}

fn column(name: String) -> AnyView {
    let (lab, own) = (lab(), StoredValue::new(name.clone()));
    let role = move || with(lab, |reading| reading.mapping.role_of(&own.read_value())).unwrap_or(Role::Unused);
    let examples = move || {
        with(lab, |reading| {
            reading.preview.columns.iter().find(|column| column.name == *own.read_value()).map(|column| {
                let filled = column.first_cells.iter().filter(|cell| !cell.is_empty());
                filled.take(3).cloned().collect::<Vec<_>>().join(", ")
            })
        })
    };
    let set = move |role: Role| edit(lab, |mapping| mapping.assign(&own.read_value(), role));
    view! { <div class="role short"><div class="about"><b>{name.clone()}</b><span class="hint">{examples}</span></div>{choice(format!("~Role of {name}"), || worded(&ROLES), role, set)}</div> }.into_any()
}

fn filter() -> AnyView {
    let lab = lab();
    let answers = move |name: &str| {
        with(lab, |reading| {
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
            with(lab, |reading| {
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
    let chosen = memo(move || with(lab, |reading| reading.mapping.filter.keys().next().cloned()));
    let choose = move |name: Option<String>| {
        edit(lab, |mapping| {
            mapping.filter =
                name.into_iter().map(|name| (name.clone(), answers(&name).into_iter().take(1).collect())).collect()
        })
    };
    let value = move |text: String| {
        let own = text.clone();
        check(
            text.clone(),
            move || with(lab, |reading| reading.mapping.filter.values().flatten().any(|kept| *kept == own)),
            move |is_kept| {
                edit(lab, |mapping| {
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
    let lab = lab();
    let files = move || if let Some(Origin::Files(files)) = lab.shown_origin() { files } else { Vec::new() };
    let set = move |second: Vec<web_sys::File>| {
        lab.reread(
            Origin::Files(files().into_iter().take(1).chain(second).collect()),
            Mapping::Panel(untrack(|| with(lab, |reading| reading.mapping.clone()))),
        )
    };
    let remove = when(
        move || lab.shown_data().is_some() && files().len() > 1,
        move || button("quiet", "Remove the marketing file", move || set(Vec::new())),
    );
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
    let lab = lab();
    let answer = move |index: usize| with(lab, |reading| reading.brand_answers.get(index).cloned());
    let field = move |index: usize| {
        let label = memo(move || answer(index).map(|answer| (answer.text, answer.rows)).unwrap_or_default());
        live(move || {
            let (name, rows) = label.get();
            let (shown, own) = (if name.is_empty() { "(empty)" } else { &name }, name.clone());
            let set = move |brand: String| {
                edit(lab, |mapping| {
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
            [each_index(move || with(lab, |reading| reading.brand_answers.len().min(MOST_LISTED)), field)],
        )],
    )
}
