//! What only the user can say of a purchase file: exchange rates, a missing amount, which statuses are sales, and
//! the answers already given.

use super::card;
use super::panel::{edit, with};
use crate::app::{App, app};
use crate::views::fields::check;
use crate::views::layout::{each, group, hint, when};
use crate::views::number::Number;
use customer_equity::internal::input::panel::{PanelMapping, PanelRole as Role};
use customer_equity::internal::report::Format;
use leptos::prelude::*;

type Answer = fn(&mut PanelMapping) -> &mut Option<bool>;

const ANSWERS: [(&str, Answer); 10] = [
    ("The amounts are in cents", |mapping| &mut mapping.is_in_cents),
    ("An amount that repeats on each line is the order's total", |mapping| &mut mapping.is_order_total),
    ("Swap day and month back", |mapping| &mut mapping.swap_day_and_month),
    ("Keep lines that lie far in time from the rest", |mapping| &mut mapping.keep_stray_dates),
    ("A long gap in sales is real", |mapping| &mut mapping.keep_gaps),
    ("Keep orders that are in the file twice", |mapping| &mut mapping.keep_duplicates),
    ("An id with far more purchases than any other is one customer", |mapping| &mut mapping.keep_shared_ids),
    ("Long ids that look rounded are whole", |mapping| &mut mapping.keep_rounded_ids),
    ("Keep amounts that are far above all the others", |mapping| &mut mapping.keep_wild_amounts),
    ("Keep regular prices that are far from those paid", |mapping| &mut mapping.keep_regular_prices),
];

pub fn cards() -> AnyView {
    let app = app();
    let lacks_amount = move || {
        with(app, |reading| {
            let mapping = &reading.mapping;
            let has_time = mapping.has(Role::Date) || mapping.has(Role::Period);
            has_time && mapping.has(Role::Household) && !mapping.has(Role::Spend) && !mapping.has(Role::UnitPrice)
        })
    };
    let has_answers = move || ANSWERS.iter().any(|&(_, answer)| given(app, answer).is_some());
    vec![
        when(move || with(app, |reading| !reading.currencies.is_empty()), rates),
        when(lacks_amount, amount),
        when(has_answers, answers),
        when(
            move || with(app, |reading| reading.mapping.has(Role::Status) && !reading.mapping.statuses.is_empty()),
            statuses,
        ),
    ]
    .into_any()
}

fn given(app: App, answer: Answer) -> Option<bool> {
    with(app, |reading| *answer(&mut reading.mapping.clone()))
}

fn rates() -> AnyView {
    let app = app();
    let field = move |currency: String| {
        let is_commonest = untrack(|| with(app, |reading| reading.currencies.first() == Some(&currency)));
        let field = Number::new(format!("1 {currency} is worth"), Format::Number, 1e-9..=1e9).on_change_only();
        let name = currency.clone();
        (if is_commonest { field.or(|| 1.0) } else { field }).view(
            move || with(app, |reading| reading.mapping.rates.get(&name).copied()),
            move |rate| {
                edit(app, |mapping| {
                    mapping.rates.remove(&currency);
                    mapping.rates.extend(rate.map(|rate| (currency.clone(), rate)));
                })
            },
        )
    };
    card(
        "Exchange rates",
        "Results are in the currency that is worth 1.",
        [group("row", [each(move || with(app, |reading| reading.currencies.clone()), field)])],
    )
}

fn amount() -> AnyView {
    let app = app();
    let field = Number::new("Amount of a purchase", Format::Money, 1e-9..=1e15).on_change_only().view(
        move || with(app, |reading| reading.mapping.spend_per_purchase),
        move |amount| edit(app, |mapping| mapping.spend_per_purchase = amount),
    );
    card(
        "One amount for every purchase",
        "Where no column gives it, assume it. Customers then differ only in how often they buy.",
        [group("row", [field])],
    )
}

fn answers() -> AnyView {
    let app = app();
    let switch = move |(label, answer): (&'static str, Answer)| {
        let now = move || given(app, answer);
        let set = move |is_on| edit(app, |mapping| *answer(mapping) = Some(is_on));
        when(move || now().is_some(), move || check(label, move || now() == Some(true), set))
    };
    card("Your answers", "You can change your mind here.", ANSWERS.map(switch))
}

fn statuses() -> AnyView {
    let app = app();
    let of_column = move |column: String| {
        let column = StoredValue::new(column);
        let values = move || {
            with(app, |reading| reading.mapping.statuses.get(&*column.read_value()).cloned().unwrap_or_default())
        };
        let switch = move |value: String| {
            let name = value.clone();
            check(
                value.clone(),
                move || values().get(&name) == Some(&true),
                move |is_sale| {
                    edit(app, |mapping| {
                        mapping.statuses.entry(column.get_value()).or_default().insert(value.clone(), is_sale);
                    })
                },
            )
        };
        group(
            "stack",
            [hint(column.get_value()), group("columns", [each(move || values().into_keys().collect(), switch)])],
        )
    };
    let columns = move || {
        with(app, |reading| {
            let mapping = &reading.mapping;
            mapping.statuses.keys().filter(|column| mapping.role_of(column) == Some(Role::Status)).cloned().collect()
        })
    };
    card("What counts as a sale", "Lines with a status that is not ticked are left out.", [each(columns, of_column)])
}
