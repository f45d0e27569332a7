//! The paper's Table 1, which stands in the Data section.

use super::{PAPER, PanelContext, Words};
use crate::panel::description::Description;
use crate::report::*;

pub fn section(context: PanelContext, has_quantity: bool) -> Section {
    let rows = &context.result.description;
    let column = |value: fn(&Description) -> Option<f64>| rows.iter().map(value);
    let Words { person, order, a_person, an_order } = context.words();
    let names = rows
        .iter()
        .map(|row| if row.name == context.brand.name { context.label(context.brand) } else { row.name.clone() });
    let mut table = Table::new(context.brand_heading(), names)
        .numbers(&format!("{a_person}s"), Format::Count, column(|row| Some(row.households as f64)))
        .numbers(&format!("{an_order}s"), Format::Count, column(|row| Some(row.purchases as f64)))
        .numbers(&format!("Quantity a {}", context.unit), Format::Number, column(|row| Some(row.quantity_per_period)))
        .numbers("Share of quantity", Format::Percent(1), column(|row| Some(row.quantity_share)))
        .numbers("Regular price", Format::Money, column(|row| Some(row.regular_price)))
        .numbers("Price paid", Format::Money, column(|row| Some(row.price_paid)))
        .numbers("Paid ÷ regular", Format::Percent(1), column(|row| Some(row.price_paid / row.regular_price)))
        .numbers("Feature", Format::Percent(0), column(|row| row.feature))
        .numbers("Display", Format::Percent(0), column(|row| row.display));
    // Without quantities, each purchase is its own spend at a price of 1.
    if !has_quantity {
        table.columns.retain(|column| !column.title.to_lowercase().contains("price") && !column.title.contains('÷'));
        table.columns[3].title = format!("Sales a {}", context.unit);
        table.columns[3].format = Format::Money;
        table.columns[4].title = "Share of sales".into();
    }
    table.columns.retain(|column| column.cells.iter().any(|cell| *cell != Cell::Blank));
    let (first, all) = (&rows[0], &rows[rows.len() - 1]);
    let chosen: f64 = rows[..rows.len() - 1].iter().map(|row| row.quantity_share).sum();
    let unchosen = if rows.len() > 1 && chosen < 1.0 - 1e-9 {
        " The category includes brands that are not chosen; add them under Brands, in the assumptions."
    } else {
        ""
    };
    let finding = format!(
        "{} {person}s made {} {order}s in {}, counting those of one {} as one.{unchosen}",
        count(all.households as f64),
        count(all.purchases as f64),
        context.periods(context.result.periods),
        context.unit
    );
    let text = "A purchase is all that a customer bought in one period, of one brand if there are several. Prices are for one unit of quantity, and are means over the periods with sales. Without a regular price in the data, it is the 90th percentile of the last 13 periods' prices. Feature and display are the flagged share of quantity.";
    let method = Method::new(text, format!("{PAPER}, Table 1")).formula(format!(
        r"\frac{{\text{{paid}}}}{{\text{{regular}}}} = \frac{{{}}}{{{}}}",
        tex(first.price_paid),
        tex(first.regular_price)
    ));
    Section {
        exhibits: vec![Exhibit::new("description", "The file at a glance", finding, table, method)],
        ..Section::default()
    }
}
