//! Exhibits and forms into files. Nothing here knows a model.

pub mod deck;
mod slide;
pub mod templates;
pub mod text;
pub mod workbook;
mod workbook_chart;

use crate::problem::{Problem, Refusal, refuse};
use crate::report::{Section, Theme};
use serde::{Deserialize, Serialize};

/// A whole analysis, ready to be written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Document {
    pub title: String,
    pub currency: String,
    pub sections: Vec<Section>,
    pub theme: Theme,
    pub logo: Option<Picture>,
}

impl Document {
    fn check_finished(&self) -> Result<(), Refusal> {
        if self.sections.iter().any(|section| section.is_pending) {
            return refuse("the background calculations have not finished", "resume them, and export once they have");
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    #[serde(with = "serde_bytes")]
    pub png: Vec<u8>,
    /// Width over height.
    pub aspect: f64,
}

pub fn unwritable(cause: impl ToString) -> Refusal {
    Problem::new(
        format!("the file could not be written ({})", cause.to_string()),
        "try again with fewer brands, or copy the tables one by one",
    )
    .into()
}

/// Named parts as a zip archive.
pub fn archive<'a>(parts: impl IntoIterator<Item = (String, std::borrow::Cow<'a, [u8]>)>) -> Result<Vec<u8>, Refusal> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(2)))
            .map_err(unwritable)?;
        std::io::Write::write_all(&mut zip, &bytes).map_err(unwritable)?;
    }
    Ok(zip.finish().map_err(unwritable)?.into_inner())
}

/// Text that is safe inside XML or HTML.
pub fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " "))
        .into_owned()
}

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
