//! The engine's Web Worker: decodes a request, hands it to the session, and encodes the replies.

mod port;

use customer_equity::internal::session::{Reply, Session};
use js_sys::Uint8Array;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// A long job's outcomes are sent on this often, not one by one.
const BATCH_MILLISECONDS: f64 = 120.0;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

fn main() {}

/// Called by `www/worker-start.js` for each message from the page.
#[wasm_bindgen]
pub fn handle(request: Vec<u8>, attachment: Option<Vec<Uint8Array>>) -> Result<(), JsError> {
    let (request, attachment) = port::receive(request, attachment)?;
    let (mut batch, mut sent_at) = (Vec::new(), js_sys::Date::now());
    let mut tell = |reply| match reply {
        Reply::Outcomes(outcomes) => {
            batch.extend(outcomes);
            if js_sys::Date::now() - sent_at > BATCH_MILLISECONDS {
                port::post(Reply::Outcomes(std::mem::take(&mut batch)).into());
                sent_at = js_sys::Date::now();
            }
        }
        other => port::post(other.into()),
    };
    let last = SESSION.with_borrow_mut(|session| session.handle(request, attachment, &mut tell));
    if !batch.is_empty() {
        port::post(Reply::Outcomes(batch).into());
    }
    if let Some(last) = last {
        port::post(last);
    }
    Ok(())
}
