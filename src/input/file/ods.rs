//! The size of an OpenDocument sheet, found before the reader lays out every cell up to the farthest one.

use crate::input::words::grouped;
use crate::problem::{Problem, Result};
use quick_xml::events::{BytesStart, Event};

/// Each cell costs the reader 32 bytes, whether it holds anything or not.
const MOST_CELLS: u64 = 20_000_000;
const MOST_EMPTY_CELLS: u64 = 5_000_000;

#[derive(Default)]
struct Extent {
    last_row: u64,
    last_column: u64,
    filled: u64,
}

/// `content` is the workbook's `content.xml`. Where that is damaged, the reader says so.
pub fn check_extent(content: &[u8]) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(content);
    let (mut sheet, mut empty, mut all) = (Extent::default(), 0_u64, 0_u64);
    let (mut row, mut row_repeats, mut column) = (0_u64, 1, 0_u64);
    loop {
        let tag = match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => continue,
        };
        match tag.local_name().as_ref() {
            "table" => {
                all += sheet.area();
                empty += sheet.area() - sheet.filled;
                sheet = Extent::default();
                row = 0;
            }
            "table-row" => {
                row_repeats = repeats(&tag, "table:number-rows-repeated");
                row += row_repeats;
                column = 0;
            }
            "table-cell" | "covered-table-cell" => {
                let column_repeats = repeats(&tag, "table:number-columns-repeated");
                column += column_repeats;
                if !holds_value(&tag) {
                    continue;
                }
                sheet.last_row = row;
                sheet.last_column = sheet.last_column.max(column);
                sheet.filled = (sheet.filled + row_repeats * column_repeats).min(sheet.area());
                if sheet.area() > MOST_CELLS - all || sheet.area() - sheet.filled > MOST_EMPTY_CELLS - empty {
                    let fault =
                        format!("a cell in column {column} stretches the sheet to {} cells", grouped(sheet.area()));
                    let hint = "delete any stray cell far from the table, or save the file as .xlsx or CSV";
                    return Err(Problem::new(fault, hint).in_row(row.min(u32::MAX.into()) as u32).into());
                }
            }
            _ => {}
        }
    }
}

impl Extent {
    fn area(&self) -> u64 {
        self.last_row.saturating_mul(self.last_column)
    }
}

fn repeats(tag: &BytesStart, name: &str) -> u64 {
    let given = tag.try_get_attribute(name).ok().flatten().and_then(|repeats| repeats.value.parse::<u64>().ok());
    given.unwrap_or(1).min(1 << 24)
}

fn holds_value(tag: &BytesStart) -> bool {
    let mut names = tag.attributes().flatten().map(|attribute| attribute.key);
    names.any(|name| name.as_ref().starts_with("office:") || name.as_ref() == "table:formula")
}
