//! The work of the worker that reads workbooks and SPSS files and writes Office files. It is loaded only for those.

use super::tables::unreadable;
use super::{Office, Parcel, Reply, Request};
use crate::export::{deck, workbook};
use crate::input::Source;
use crate::jobs::Packed;
use crate::problem::Result;

pub fn handle(request: Request, attachment: Option<Vec<u8>>) -> Parcel {
    answer(request, attachment).unwrap_or_else(|refusal| Reply::Refused(refusal).into())
}

fn answer(request: Request, attachment: Option<Vec<u8>>) -> Result<Parcel> {
    Ok(match request {
        Request::Convert(key) => {
            let bytes = attachment.ok_or_else(|| unreadable(&key.file))?;
            let table = Source { name: &key.file.name, bytes: &bytes }.table(&key.location)?;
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
