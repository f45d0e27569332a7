//! Excel and OpenDocument workbooks.

use super::grid::{Grid, GridBuilder};
use super::{Location, Table};
use crate::input::limits;
use crate::problem::{Problem, Refusal, Result, quoted, quoted_list, refuse};
use calamine::{Data, Reader, Sheets};
use std::io::{Cursor, Read};

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], location: &Location) -> Result<Table> {
    check_unpacked_size(bytes)?;
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = book.sheet_names();
    if let Some(wanted) = location.sheet.as_ref().filter(|wanted| !sheets.contains(wanted)) {
        return refuse(
            format!("there is no sheet {}", quoted(wanted)),
            format!("the sheets are {}", quoted_list(&sheets)),
        );
    }
    // The data is on the sheet with the most cells; the others are notes, codebooks and summaries.
    let mut best: Option<(usize, &String, Grid)> = None;
    for (sheet, about) in sheets.iter().zip(book.sheets_metadata().to_vec()) {
        if about.typ == calamine::SheetType::WorkSheet && location.sheet.as_ref().is_none_or(|wanted| wanted == sheet) {
            let grid = cells(&mut book, sheet)?;
            let filled = grid.columns.iter().flat_map(|cells| &cells.codes).filter(|&&code| code != 0).count();
            if best.as_ref().is_none_or(|(most, ..)| filled > *most) {
                best = Some((filled, sheet, grid));
            }
        }
    }
    let (sheet, grid) = best.map(|(_, sheet, grid)| (Some(sheet.clone()), grid)).unwrap_or_default();
    Ok(Table { sheet, sheets, ..Table::from_grid(grid, location)? })
}

fn cells(book: &mut Book, sheet: &str) -> Result<Grid> {
    let mut grid = GridBuilder::default();
    if let Sheets::Xlsx(book) = book {
        // Cell by cell, so that one stray cell far down the sheet costs no memory.
        let mut reader = book.worksheet_cells_reader(sheet).map_err(unreadable)?;
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            put(&mut grid, row, column as usize, &cell.get_value().clone().into())?;
        }
    } else {
        let range = book.worksheet_range(sheet).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            put(&mut grid, top + row as u32, left as usize + column, value)?;
        }
    }
    Ok(grid.finish())
}

fn put(grid: &mut GridBuilder, row: u32, column: usize, value: &Data) -> Result<u32> {
    let row = row.saturating_add(1);
    match value {
        Data::Float(number) => grid.set_number(row, column, *number),
        Data::String(text) => grid.set(row, column, text.as_bytes()),
        Data::DateTime(stamp) => {
            let text = stamp.as_datetime().map_or(value.to_string(), |stamp| stamp.to_string());
            grid.set(row, column, text.trim_end_matches(" 00:00:00").as_bytes())
        }
        other => grid.set(row, column, other.to_string().as_bytes()),
    }
}

fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    if !bytes.starts_with(b"PK") {
        return limits::UNPACKED_BYTES.check(bytes.len());
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut total: u64 = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?;
        let declared = part.size();
        total = total.saturating_add(declared);
        limits::UNPACKED_BYTES.check(usize::try_from(total).unwrap_or(usize::MAX))?;
        // The declared size may be false.
        if std::io::copy(&mut part.by_ref().take(declared + 1), &mut std::io::sink()).map_err(unreadable)? > declared {
            return Err(unreadable("a part is larger than it claims"));
        }
    }
    Ok(())
}

fn unreadable(cause: impl ToString) -> Refusal {
    let fault = format!("this cannot be read as a workbook ({})", cause.to_string());
    Problem::new(fault, "unzip it if it is an archive, remove any password, or save it again as .xlsx or CSV").into()
}
