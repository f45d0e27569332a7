//! An exhibit's table, and text with its terms defined.

use super::layout::{each_index, memo};
use crate::app::app;
use customer_equity::internal::panel::customers::CustomerOrder;
use customer_equity::internal::report::glossary::gloss;
use customer_equity::internal::report::{Format, Table};
use leptos::prelude::*;

/// What a table of households lets the user do.
#[derive(Clone, Copy, PartialEq)]
pub enum Handling {
    Plain,
    /// A name opens that household.
    Linked,
    /// And a heading sorts by it.
    Sorted,
}

const ORDERS: [CustomerOrder; 10] = {
    use CustomerOrder::*;
    [Name, Purchases, Silence, Pact, Orders, Revenue, Value, Low, High, ValueAtRisk]
};

pub fn glossed(text: &str) -> AnyView {
    let dismiss = |event: web_sys::KeyboardEvent| {
        drop((event.key() == "Escape").then(|| event_target::<web_sys::HtmlElement>(&event).blur()))
    };
    let piece = |(text, definition): (&str, Option<&'static str>)| {
        match definition {
        Some(definition) => view! { <span class="term" tabindex="0" role="button" aria-description=definition data-definition=definition on:keydown=dismiss>{text.to_string()}</span> }.into_any(),
        None => text.to_string().into_any(),
    }
    };
    gloss(text).into_iter().map(piece).collect::<Vec<_>>().into_any()
}

pub fn table(table: Memo<Table>, title: Memo<String>, handling: Handling) -> AnyView {
    let app = app();
    let currency = memo(move || app.currency());
    let class = |format: Format| if format == Format::Text { "words" } else { "number" };
    let heading = move |index: usize| {
        let column = memo(move || {
            table
                .read()
                .columns
                .get(index)
                .map(|column| (column.title.clone(), class(column.format)))
                .unwrap_or_default()
        });
        let Some(&order) = ORDERS.get(index).filter(|_| handling == Handling::Sorted) else {
            return view! { <th scope="col" class=move || column.get().1>{move || column.get().0}</th> }.into_any();
        };
        let direction = move || {
            Some(app.selection.read())
                .filter(|selection| selection.order == order)
                .map(|selection| if selection.is_rising { "ascending" } else { "descending" })
        };
        let sort = move |_| {
            app.select(|selection| {
                selection.is_rising =
                    if selection.order == order { !selection.is_rising } else { order == CustomerOrder::Name };
                selection.order = order;
                selection.page = 0;
            })
        };
        view! { <th scope="col" class=move || column.get().1 aria-sort=direction><button type="button" on:click=sort>{move || column.get().0}</button></th> }.into_any()
    };
    let rows = move || {
        let (table, currency) = (table.read(), currency.read());
        let row = |row: usize| {
            let name = table.columns[0].show(row, &currency);
            let label = match handling {
                Handling::Plain => name.into_any(),
                _ => super::fields::button("link", name.clone(), move || {
                    app.select(|selection| selection.person = name.clone());
                    document().get_element_by_id("household").inspect(|exhibit| exhibit.scroll_into_view());
                }),
            };
            let cells = table.columns[1..]
                .iter()
                .map(|column| view! { <td class=class(column.format)>{column.show(row, &currency)}</td> });
            view! { <tr><th scope="row">{label}</th>{cells.collect_view()}</tr> }
        };
        (0..table.rows()).map(row).collect_view()
    };
    view! {
        <div class="scroller" tabindex="0" role="group" aria-label=move || format!("Table: {}", title.get())>
            <table><thead><tr>{each_index(move || table.read().columns.len(), heading)}</tr></thead><tbody>{rows}</tbody></table>
        </div>
    }
    .into_any()
}
