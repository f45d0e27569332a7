//! The Web Worker: decodes a request, hands it to the session, and encodes the replies.

use customer_equity::input::limits;
use customer_equity::jobs::Packed;
use customer_equity::problem::{Problem, Refusal, Result};
use customer_equity::session::{NamedBytes, Reply, Session};
use js_sys::Uint8Array;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, FileReaderSync};

/// A long job's outcomes are sent on this often, not one by one.
const BATCH_MILLISECONDS: f64 = 120.0;
const PART_BYTES: usize = 1 << 22;
const LARGE_BYTES: usize = 1 << 25;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

fn main() {}

/// Called by `www/worker-start.js` for each message from the page.
#[wasm_bindgen]
pub fn handle(request: Vec<u8>, files: Vec<File>) -> Result<(), JsError> {
    let request = Packed(request).open().ok_or_else(|| JsError::new("the request cannot be read"))?;
    let (mut batch, mut sent_at) = (Vec::new(), js_sys::Date::now());
    let mut tell = |reply| match reply {
        Reply::Outcomes(outcomes) => {
            batch.extend(outcomes);
            if js_sys::Date::now() - sent_at > BATCH_MILLISECONDS {
                post(&Reply::Outcomes(std::mem::take(&mut batch)));
                sent_at = js_sys::Date::now();
            }
        }
        other => post(&other),
    };
    let uploads =
        files.iter().map(|file| read(file).map_err(|refusal| refusal.in_file(&file.name()))).collect::<Result<_>>();
    let last = uploads.map_or_else(Reply::Refused, |uploads| {
        SESSION.with_borrow_mut(|session| session.handle(request, uploads, &mut tell))
    });
    if !batch.is_empty() {
        post(&Reply::Outcomes(batch));
    }
    post(&last);
    Ok(())
}

fn read(file: &File) -> Result<NamedBytes> {
    limits::FILE_BYTES.check(file.size() as usize)?;
    let unreadable = |_| {
        Refusal::from(Problem::new(
            "this file cannot be read; it may be a folder, or have been moved or changed",
            "choose it again",
        ))
    };
    let mut bytes = vec![0; file.size() as usize];
    // A large file is read in parts, each freed at once, so that it is not in memory twice. A small one is left to the
    // collector, which it prompts to free the reader too.
    let is_large = bytes.len() > LARGE_BYTES;
    let step = if is_large { PART_BYTES } else { LARGE_BYTES };
    for (part, start) in bytes.chunks_mut(step).zip((0..).step_by(step)) {
        let slice = file.slice_with_i32_and_i32(start, start + part.len() as i32);
        let buffer = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice)).map_err(unreadable)?;
        Uint8Array::new(&buffer).copy_to(part);
        if is_large {
            buffer.transfer_with_length(0).ok();
        }
    }
    Ok((file.name(), bytes))
}

fn post(reply: &Reply) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let message = match reply {
        Reply::File((name, bytes)) => JsValue::from(
            File::new_with_u8_array_sequence(&js_sys::Array::of1(&Uint8Array::from(&bytes[..])), name).unwrap_throw(),
        ),
        _ => Uint8Array::from(&Packed::new(reply).0[..]).into(),
    };
    scope.post_message(&message).unwrap_throw();
}
