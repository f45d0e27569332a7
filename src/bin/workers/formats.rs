//! The Web Worker for workbooks, SPSS files and decks.

mod port;

use customer_equity::internal::session::formats;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

fn main() {}

/// Called by `www/worker-start.js` for each message from the page.
#[wasm_bindgen]
pub fn handle(request: Vec<u8>, attachment: Option<Vec<Uint8Array>>) -> Result<(), JsError> {
    let (request, attachment) = port::receive(request, attachment)?;
    port::post(formats::handle(request, attachment));
    Ok(())
}
