//! The analysis as an Excel workbook: a sheet for each section, with real numbers and native charts.

use super::workbook_chart::ChartData;
use super::{Document, unwritable};
use crate::problem::Result;
use crate::report::{Cell, Format as Kind, Section, Table};
use rust_xlsxwriter::{Color, Format, FormatAlign, FormatBorder, Image, Workbook, Worksheet, XlsxError};

/// The rows that a chart covers, and the columns that a sentence may run over.
const CHART_ROWS: u32 = 19;
const TEXT_COLUMNS: u16 = 7;
/// Of the first column and of the others, in characters.
const WIDTHS: [f64; 2] = [36.0, 16.0];
const INK: u32 = 0x1c2530;

pub fn write(document: &Document) -> Result<Vec<u8>> {
    document.check_finished()?;
    build(document).map_err(unwritable)
}

fn build(document: &Document) -> Result<Vec<u8>, XlsxError> {
    let (mut book, mut charts) = (Workbook::new(), ChartData::new(document)?);
    for section in &document.sections {
        let sheet = book
            .add_worksheet()
            .set_name(&section.title)?
            .set_screen_gridlines(false)
            .set_landscape()
            .set_print_fit_to_pages(1, 0);
        let widest =
            section.exhibits.iter().map(|exhibit| exhibit.table.columns.len() as u16).fold(TEXT_COLUMNS, u16::max);
        sheet.set_column_range_width(1, widest, WIDTHS[1])?.set_column_width(0, WIDTHS[0])?;
        if let Some(logo) = &document.logo {
            let image = Image::new_from_buffer(&logo.png)?.set_scale_to_size(140, 44, true).set_alt_text("Logo");
            sheet.insert_image(0, TEXT_COLUMNS, &image)?;
        }
        write_section(sheet, section, document, &mut charts)?;
    }
    book.push_worksheet(charts.sheet);
    book.save_to_buffer()
}

fn write_section(
    sheet: &mut Worksheet,
    section: &Section,
    document: &Document,
    charts: &mut ChartData,
) -> Result<(), XlsxError> {
    let mut row = 0;
    let (mut breaks, mut page_start) = (Vec::new(), 0);
    sentence(sheet, &mut row, &section.lead, 15.0, true)?;
    for text in [&section.basis].into_iter().chain(&section.cautions) {
        sentence(sheet, &mut row, text, 11.0, false)?;
    }
    for exhibit in &section.exhibits {
        row += 1;
        if row - page_start > 12 {
            page_start = row;
            breaks.push(row);
        }
        sentence(sheet, &mut row, &exhibit.title, 13.0, true)?;
        sentence(sheet, &mut row, &exhibit.finding, 11.0, false)?;
        if let Some(chart) = &exhibit.chart {
            sheet.insert_chart(
                row,
                0,
                charts
                    .add(chart, &exhibit.title)?
                    .set_width(860)
                    .set_height(20 * CHART_ROWS - 16)
                    .set_alt_text(&exhibit.finding),
            )?;
            // Programs differ in their usual row height, and the chart must not cover the table.
            (row..row + CHART_ROWS).try_for_each(|row| sheet.set_row_height(row, 15.5).map(drop))?;
            row += CHART_ROWS;
        }
        row = write_table(sheet, row, &exhibit.table, &document.currency)?;
        if !exhibit.method.text.is_empty() {
            sentence(
                sheet,
                &mut row,
                &format!("{} Source: {}.", exhibit.method.text, exhibit.method.source),
                9.0,
                false,
            )?;
        }
    }
    sheet.set_page_breaks(&breaks).map(drop)
}

fn sentence(sheet: &mut Worksheet, row: &mut u32, text: &str, size: f64, is_bold: bool) -> Result<(), XlsxError> {
    if text.is_empty() {
        return Ok(());
    }
    let format = Format::new().set_font_size(size).set_font_color(INK).set_text_wrap().set_align(FormatAlign::Top);
    sheet.merge_range(*row, 0, *row, TEXT_COLUMNS - 1, text, &if is_bold { format.set_bold() } else { format })?;
    // Merged cells do not grow to fit their text.
    sheet.set_row_height(*row, ((text.chars().count() as f64 * size / 1250.0).ceil() * size * 1.4 + 4.0).min(400.0))?;
    *row += 1;
    Ok(())
}

/// Returns the row after the table.
fn write_table(sheet: &mut Worksheet, top: u32, table: &Table, currency: &str) -> Result<u32, XlsxError> {
    // Not every program makes a row taller for wrapped text. Text in the last column runs on instead.
    let wraps = |index: u16| usize::from(index) + 1 < table.columns.len();
    let lines = |text: &str, index: u16| (1.4 * text.chars().count() as f64 / WIDTHS[usize::from(index > 0)]).ceil();
    let mut heights = vec![1.0_f64; table.rows() + 1];
    for (column, index) in table.columns.iter().zip(0..) {
        heights[0] = heights[0].max(lines(&column.title, index));
        let align = if column.format == Kind::Text { FormatAlign::Left } else { FormatAlign::Right };
        let header = Format::new()
            .set_bold()
            .set_text_wrap()
            .set_align(align)
            .set_indent(u8::from(index > 0 && column.format == Kind::Text))
            .set_border_bottom(FormatBorder::Thin)
            .set_background_color(Color::RGB(0xeef1f5));
        sheet.write_string_with_format(top, index, &column.title, &header)?;
        for (place, row) in (0..table.rows()).zip(top + 1..) {
            if let Cell::Text(text) = &column.cells[place] {
                let mut format = Format::new().set_indent(u8::from(index > 0));
                if wraps(index) {
                    (format, heights[place + 1]) = (format.set_text_wrap(), heights[place + 1].max(lines(text, index)));
                }
                sheet.write_string_with_format(row, index, text, &format)?;
            } else if let Some((number, kind)) = column.number(place) {
                sheet.write_number_with_format(
                    row,
                    index,
                    number,
                    &Format::new().set_num_format(number_format(kind, number, currency)),
                )?;
            }
        }
    }
    heights
        .iter()
        .zip(top..)
        .try_for_each(|(lines, row)| sheet.set_row_height(row, 15.0 * lines.min(20.0)).map(drop))?;
    Ok(top + 1 + table.rows() as u32)
}

/// `size` is a typical value.
pub(super) fn number_format(kind: Kind, size: f64, currency: &str) -> String {
    let decimals = |places: u8| format!("0{}{}", if places > 0 { "." } else { "" }, "0".repeat(places.into()));
    let for_size = if size.abs() >= 1000.0 || size.fract() == 0.0 {
        0
    } else if size.abs() >= 0.1 {
        2
    } else {
        4
    };
    let money = format!("\"{}\"#,##{}", currency.replace('"', ""), decimals(for_size));
    match kind {
        Kind::Count => "#,##0".into(),
        Kind::Text | Kind::Number => format!("#,##{}", decimals(for_size)),
        Kind::Decimal(places) => format!("#,##{}", decimals(places)),
        Kind::Money => money,
        Kind::MoneyChange => format!("+{money};-{money};{money}"),
        Kind::Percent(places) => decimals(places) + "%",
        Kind::PercentChange(places) => format!("+{0}%;-{0}%;{0}%", decimals(places)),
        Kind::Chance => "0.0%".into(),
        Kind::PValue | Kind::Statistic => decimals(if size.fract() == 0.0 && kind == Kind::Statistic { 0 } else { 3 }),
    }
}
