//! A worker's messages from and to the page.

use customer_equity::internal::jobs::Packed;
use customer_equity::internal::session::{Parcel, Request};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// In `www/worker-start.js`.
    #[wasm_bindgen(js_name = postReply)]
    fn post_reply(reply: Uint8Array, files: Array);
}

pub fn receive(request: Vec<u8>, attachment: Option<Vec<Uint8Array>>) -> Result<(Request, Option<Vec<u8>>), JsError> {
    let request = Packed(request).open().ok_or_else(|| JsError::new("the request cannot be read"))?;
    let attachment = attachment.map(|pieces| {
        let (mut bytes, mut start) = (vec![0; pieces.iter().map(|piece| piece.length() as usize).sum()], 0);
        for piece in pieces {
            let end = start + piece.length() as usize;
            piece.copy_to(&mut bytes[start..end]);
            start = end;
            // Frees the browser's copy at once, where it can, so that a large file is not in memory twice.
            piece.buffer().transfer_with_length(0).ok();
        }
        bytes
    });
    Ok((request, attachment))
}

pub fn post(parcel: Parcel) {
    let files = parcel.files.into_iter().map(|bytes| Uint8Array::from(&bytes[..])).collect();
    post_reply(Uint8Array::from(&Packed::new(&parcel.reply).0[..]), files);
}
