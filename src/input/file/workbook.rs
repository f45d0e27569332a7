//! Excel and OpenDocument workbooks.

use super::grid::{Grid, GridBuilder};
use super::{Location, Table, archive, ods};
use crate::input::limits;
use crate::input::words::counted;
use crate::problem::{Problem, Refusal, Result, quoted, quoted_list, refuse};
use calamine::{Cell, Data, DataRef, Reader, Sheet, SheetType, SheetVisible, Sheets};
use std::io::{Cursor, Read};

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], location: &Location) -> Result<Table> {
    check_size(bytes)?;
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = book.sheet_names();
    if let Some(wanted) = location.sheet.as_ref().filter(|wanted| !sheets.contains(wanted)) {
        return refuse(
            format!("there is no sheet {}", quoted(wanted)),
            format!("the sheets are {}", quoted_list(&sheets)),
        );
    }
    let mut candidates = book.sheets_metadata().to_vec();
    candidates.retain(|sheet| {
        sheet.typ == SheetType::WorkSheet && location.sheet.as_ref().is_none_or(|wanted| *wanted == sheet.name)
    });
    let mut notes = Vec::new();
    // A hidden sheet is an old or raw copy, unless nothing else is a table.
    let (shown, hidden): (Vec<_>, Vec<_>) = candidates.iter().partition(|sheet| sheet.visible == SheetVisible::Visible);
    let mut found = Found::among(&mut book, &shown)?;
    if found.grid.row_numbers.len() < FEWEST_ROWS && !hidden.is_empty() {
        found = Found::among(&mut book, &candidates.iter().collect::<Vec<_>>())?;
    }
    let passed_over: Vec<&String> =
        hidden.iter().map(|sheet| &sheet.name).filter(|&name| Some(name) != found.sheet.as_ref()).collect();
    if !passed_over.is_empty() {
        notes.push(format!("Passed over {}.", counted(passed_over.len(), "hidden sheet")));
    }
    let mut table = Table::from_grid(found.grid, location)?;
    let headings: Vec<&String> = table.columns.iter().map(|column| &column.name).collect();
    for (sheet, top) in found.others {
        if headings.iter().filter(|&&heading| top.contains(heading)).count() * 10 >= headings.len() * 9 {
            table.twin_sheets.push(sheet);
        }
    }
    table.notes.extend(notes);
    Ok(Table { sheet: found.sheet, sheets, ..table })
}

/// The sheet with the most cells. The others are usually notes, codebooks and summaries.
#[derive(Default)]
struct Found {
    sheet: Option<String>,
    grid: Grid,
    /// The other sheets that are long enough to be tables, and the texts of their widest row near the top.
    others: Vec<(String, Vec<String>)>,
}

const FEWEST_ROWS: usize = 15;

impl Found {
    fn among(book: &mut Book, sheets: &[&Sheet]) -> Result<Self> {
        let (mut found, mut most) = (Self::default(), 0);
        for sheet in sheets {
            let grid = cells(book, &sheet.name)?;
            if grid.row_numbers.len() >= FEWEST_ROWS {
                let rows = (0..FEWEST_ROWS).rev().map(|row| grid.row(row));
                let top = rows.max_by_key(|row| row.iter().filter(|cell| !cell.is_empty()).count()).unwrap_or_default();
                found.others.push((sheet.name.clone(), top.into_iter().map(String::from).collect()));
            }
            let filled = grid.columns.iter().flat_map(|cells| &cells.codes).filter(|&&code| code != 0).count();
            if filled > most {
                most = filled;
                found.sheet = Some(sheet.name.clone());
                found.grid = grid;
            }
        }
        found.others.retain(|(name, _)| Some(name) != found.sheet.as_ref());
        Ok(found)
    }
}

fn cells(book: &mut Book, sheet: &str) -> Result<Grid> {
    let mut grid = GridBuilder::default();
    let mut take = |cell: Cell<DataRef>| {
        let (row, column) = cell.get_position();
        put(&mut grid, row, column as usize, &cell.get_value().clone().into())
    };
    // Cell by cell where the format allows, so that one stray cell far down the sheet costs no memory.
    match book {
        Sheets::Xlsx(book) => {
            let mut reader = book.worksheet_cells_reader(sheet).map_err(unreadable)?;
            while let Some(cell) = reader.next_cell().map_err(unreadable)? {
                take(cell)?;
            }
        }
        Sheets::Xlsb(book) => {
            let mut reader = book.worksheet_cells_reader(sheet).map_err(unreadable)?;
            while let Some(cell) = reader.next_cell().map_err(unreadable)? {
                take(cell)?;
            }
        }
        _ => {
            let range = book.worksheet_range(sheet).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                put(&mut grid, top + row as u32, left as usize + column, value)?;
            }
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

fn check_size(bytes: &[u8]) -> Result<()> {
    if !bytes.starts_with(b"PK") {
        return limits::UNPACKED_BYTES.check(bytes.len());
    }
    let mut archive = archive::open(bytes)?;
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
    if archive.index_for_name("content.xml").is_some() {
        ods::check_extent(&archive::part(&mut archive, "content.xml")?)?;
    }
    Ok(())
}

fn unreadable(cause: impl ToString) -> Refusal {
    let fault = format!("this cannot be read as a workbook ({})", cause.to_string());
    Problem::new(fault, "remove any password, or save it again as .xlsx or CSV").into()
}
