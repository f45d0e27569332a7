//! Exhibits and forms into files. Nothing here knows a model.

pub mod templates;

/// Rows as CSV that a spreadsheet opens as UTF-8.
pub fn csv<S: AsRef<str>>(rows: impl IntoIterator<Item = impl IntoIterator<Item = S>>) -> Vec<u8> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{feff}".as_bytes().to_vec());
    for row in rows {
        // Writing to memory cannot fail.
        let _ = writer.write_record(row.into_iter().map(|cell| inert(cell.as_ref())));
    }
    writer.into_inner().unwrap_or_default()
}

/// Text that a spreadsheet would run as a formula, behind the apostrophe that keeps it text.
pub fn inert(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    format!("{}{text}", if is_formula { "'" } else { "" })
}
