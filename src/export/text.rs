//! A table as text, for the clipboard or a CSV file.

use super::{escaped, inert};
use crate::report::{Cell, Column, Format, Table};

/// With numbers in full, as a program would want them. Cautions stand in a last column, so that every row stays data.
pub fn csv(table: &Table, cautions: &[String]) -> Vec<u8> {
    let cell = |column: &Column, row: usize| match &column.cells[row] {
        Cell::Text(text) => text.clone(),
        _ => column.number(row).map_or(String::new(), |(number, _)| number.to_string()),
    };
    let mut header: Vec<String> = table.columns.iter().map(|column| column.title.clone()).collect();
    header.extend((!cautions.is_empty()).then(|| "Cautions for the whole list".into()));
    let row = |row: usize| {
        let mut cells: Vec<String> = table.columns.iter().map(|column| cell(column, row)).collect();
        cells.resize(header.len(), if row == 0 { cautions.join(" ") } else { String::new() });
        cells
    };
    super::csv([header.clone()].into_iter().chain((0..table.rows()).map(row)))
}

/// Tab-separated text and HTML, with numbers that a spreadsheet reads as numbers and a slide can show.
pub fn clipboard(table: &Table, currency: &str, cautions: &[String]) -> [String; 2] {
    let cell = |column: &Column, row: usize| match (&column.cells[row], column.number(row)) {
        (Cell::Text(text), _) => inert(&text.replace(char::is_control, " ")),
        (_, Some((number, Format::Money | Format::MoneyChange))) if number.abs() >= 100.0 => {
            format!("{}{currency}{}", if number < 0.0 { "-" } else { "" }, Format::Count.show(number.abs(), ""))
        }
        (_, Some((number, Format::PValue))) => format!("{number:.4}"),
        (_, Some((number, Format::Chance))) => Format::Percent(1).show(number, ""),
        (_, Some(_)) => column.show(row, currency).replace('−', "-").replace('+', ""),
        (_, None) => String::new(),
    };
    let header: Vec<String> = table.columns.iter().map(|column| inert(&column.title)).collect();
    let rows: Vec<Vec<String>> =
        (0..table.rows()).map(|row| table.columns.iter().map(|column| cell(column, row)).collect()).collect();
    let html_row = |tag: &str, cells: &[String]| {
        let align = |column: &Column| if column.format == Format::Text { "left" } else { "right" };
        format!(
            "<tr>{}</tr>",
            cells
                .iter()
                .zip(&table.columns)
                .map(|(text, column)| format!("<{tag} align=\"{}\">{}</{tag}>", align(column), escaped(text)))
                .collect::<String>()
        )
    };
    let html = format!(
        "<table>{}{}</table>{}",
        html_row("th", &header),
        rows.iter().map(|row| html_row("td", row)).collect::<String>(),
        cautions.iter().map(|caution| format!("<p>{}</p>", escaped(caution))).collect::<String>()
    );
    // A spreadsheet takes a leading quotation mark as the start of a quoted cell.
    let field =
        |text: &String| if text.starts_with('"') { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.clone() };
    let mut plain: String =
        [header].iter().chain(&rows).map(|row| row.iter().map(field).collect::<Vec<_>>().join("\t") + "\n").collect();
    for caution in cautions {
        plain += &format!("\n{}", field(&inert(&caution.replace(char::is_control, " "))));
    }
    [plain, html]
}
