//! The work of the worker that reads workbooks and SPSS files and writes Office files. It is loaded only for those.

use super::tables::unreadable;
use super::{Office, Parcel, Reply, Request};
use crate::export::{deck, workbook};
use crate::input::file::Location;
use crate::input::{Source, Table};
use crate::jobs::Packed;
use crate::problem::{Result, quoted};

pub fn handle(request: Request, attachment: Option<Vec<u8>>) -> Parcel {
    answer(request, attachment).unwrap_or_else(|refusal| Reply::Refused(refusal).into())
}

fn answer(request: Request, attachment: Option<Vec<u8>>) -> Result<Parcel> {
    Ok(match request {
        Request::Convert(key) => {
            let bytes = attachment.ok_or_else(|| unreadable(&key.file))?;
            let table = table(Source { name: &key.file.name, bytes: &bytes }, &key.location)?;
            Parcel::file(key.file.name, Packed::new(&table).0)
        }
        Request::Write(Office::Workbook(document)) => {
            Parcel::file(format!("{}.xlsx", document.title), workbook::write(&document)?)
        }
        Request::Write(Office::Deck(document, pictures)) => {
            Parcel::file(format!("{}.pptx", document.title), deck::write(&document, &pictures)?)
        }
        _ => Reply::Done.into(),
    })
}

/// The next wave may lack the sheet that was chosen in the last.
fn table(source: Source, location: &Location) -> Result<Table> {
    let Some(wanted) = &location.sheet else { return source.table(location) };
    source.table(location).or_else(|refusal| match source.table(&Location::default()) {
        Ok(mut table) if !table.sheets.contains(wanted) => {
            table.cautions.push(format!("This file has no sheet {}, so another is read.", quoted(wanted)));
            Ok(table)
        }
        _ => Err(refusal),
    })
}
