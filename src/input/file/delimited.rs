//! CSV, TSV and pasted text.

use super::aligned::Layout;
use super::grid::GridBuilder;
use super::{Location, Table, not_a_table};
use crate::input::limits;
use crate::problem::{Problem, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::borrow::Cow;

const SAMPLE: usize = 1 << 16;

pub fn read(bytes: &[u8], location: &Location) -> Result<Table> {
    let decoded = decode(bytes);
    let text = decoded.as_bytes();
    let sample = &text[..text.len().min(SAMPLE)];
    if sample.iter().filter(|&&byte| byte == 0).count() > sample.len() / 100 {
        return not_a_table();
    }
    let lines = memchr::memchr_iter(b'\n', text).count();
    limits::ROWS.check(lines)?;
    let separator = separator(sample);
    if !splits_header(sample, separator)
        && let Some(layout) = Layout::of(&decoded)
    {
        return Ok(Table { separator: Some(' '), ..Table::from_grid(layout.grid(&decoded)?, location)? });
    }
    let (mut reader, mut record) = (reader(text, separator), csv::ByteRecord::new());
    let (mut grid, mut row, mut start) = (GridBuilder::expecting(lines + 1), 0, 0);
    // The reader is flexible and reads from memory, so it has no way to fail.
    while reader.read_byte_record(&mut record).unwrap_or(false) {
        row += 1 + blank_lines(text, start);
        let end = reader.position().byte() as usize;
        if end == text.len() && has_open_quote(&text[start..], &record) {
            let fault = "a quotation mark opens here and never closes, which hides the rest of the file";
            return Err(Problem::new(fault, "remove it, or close it").in_row(row).into());
        }
        start = end;
        for (column, field) in record.iter().enumerate() {
            grid.set(row, column, field)?;
        }
    }
    Ok(Table { separator: Some(separator.into()), ..Table::from_grid(grid.finish(), location)? })
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and plain letters tell it nothing.
    let telling = encoding_rs::Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
    detector.feed(&bytes[telling..bytes.len().min(telling + SAMPLE / 4)], false);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

fn reader(text: &[u8], separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text)
}

/// The separator that splits the most rows most evenly. A tie goes against the comma, which may be a decimal mark.
fn separator(sample: &[u8]) -> u8 {
    let evenness = |separator: u8| {
        let records = reader(sample, separator).into_byte_records().flatten().take(100);
        let mut widths: Vec<usize> = records.map(|record| record.len()).filter(|&width| width > 1).collect();
        widths.sort_by(Ord::cmp);
        let usual = widths.get(widths.len() / 2).map_or(0.0, |&width| width as f64);
        let agreement = widths.iter().map(|&width| usual.min(width as f64) / usual.max(width as f64));
        agreement.sum::<f64>() * usual.powf(0.25)
    };
    let scored = b",|;\t".iter().map(|&separator| (evenness(separator), separator));
    scored.filter(|&(score, _)| score > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(b',', |(_, separator)| separator)
}

/// In columns aligned by spaces, commas occur only within numbers and names, so few lines of words have one.
fn splits_header(sample: &[u8], separator: u8) -> bool {
    let records: Vec<_> = reader(sample, separator).into_byte_records().flatten().take(100).collect();
    let is_spaced = |record: &csv::ByteRecord| record.iter().any(|cell| cell.trim_ascii().contains(&b' '));
    let is_header = |record: &csv::ByteRecord| record.len() > 1 && !record.as_slice().iter().any(u8::is_ascii_digit);
    let has_word = |record: &csv::ByteRecord| record.as_slice().iter().any(u8::is_ascii_alphabetic);
    let is_aligned = records.iter().filter(|record| is_spaced(record)).count() * 10 >= records.len() * 9
        && records.iter().take(6).any(|record| record.len() == 1 && has_word(record))
        || records.iter().all(|record| record.len() == 1);
    !is_aligned || records.iter().any(|record| record.len() > 3 || is_header(record))
}

/// The empty lines from `start`, which the reader skips and a spreadsheet counts.
fn blank_lines(text: &[u8], start: usize) -> u32 {
    let ends = (start..text.len()).take_while(|&at| matches!(text[at], b'\r' | b'\n'));
    ends.filter(|&at| text[at] == b'\r' || at == 0 || text[at - 1] != b'\r').count() as u32
}

fn has_open_quote(raw: &[u8], record: &csv::ByteRecord) -> bool {
    let spans_lines =
        record.iter().next_back().is_some_and(|field| field.trim_ascii().iter().any(|b| b"\r\n".contains(b)));
    spans_lines && !raw.trim_ascii_end().ends_with(b"\"")
}
