//! What the scripts in `www` do for the page.

use wasm_bindgen::prelude::*;
use web_sys::{Blob, File};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker(id: u32, program: &str, on_reply: &JsValue, on_death: &JsValue);

    #[wasm_bindgen(js_name = sendToWorker)]
    pub fn send_to_worker(id: u32, request: js_sys::Uint8Array, file: Option<Blob>);

    #[wasm_bindgen(js_name = stopWorker)]
    pub fn stop_worker(id: u32);

    #[wasm_bindgen(js_name = onUpdate)]
    pub fn on_update(offer: &JsValue);

    #[wasm_bindgen(js_name = takeUpdate)]
    pub fn take_update();

    /// `content` is a file, bytes or text.
    #[wasm_bindgen(js_name = saveFile)]
    pub fn save_file(name: &str, content: &JsValue);

    /// Gives a `Uint8Array`.
    #[wasm_bindgen(catch, js_name = svgToPng)]
    pub async fn svg_to_png(svg: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = copyChart)]
    pub async fn copy_chart(svg: &str, as_png: bool) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_name = copyTable)]
    pub async fn copy_table(text: &str, html: &str) -> Result<(), JsValue>;

    /// Gives a small PNG in base 64.
    #[wasm_bindgen(catch, js_name = readLogo)]
    pub async fn read_logo(file: &File) -> Result<JsValue, JsValue>;

    /// Gives `{ png, aspect }`.
    #[wasm_bindgen(catch, js_name = logoPicture)]
    pub async fn logo_picture(base64: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = canKeep)]
    pub fn can_keep() -> bool;

    #[wasm_bindgen(js_name = tabId)]
    pub fn tab_id() -> String;

    /// These four start at once, and run in the order in which they are called.
    #[wasm_bindgen(js_name = claimSlot)]
    pub fn claim_slot(slot: &str) -> js_sys::Promise;

    #[wasm_bindgen(js_name = storeWork)]
    pub fn store_work(slot: &str, name: &str, work: Option<Blob>, project: Option<Blob>) -> js_sys::Promise;

    #[wasm_bindgen(js_name = releaseSlot)]
    pub fn release_slot();

    #[wasm_bindgen(js_name = deleteSlot)]
    pub fn delete_slot(slot: &str) -> js_sys::Promise;

    /// Gives `{ id, name, savedAt }` for each analysis kept.
    #[wasm_bindgen(catch, js_name = listKept)]
    pub async fn list_kept() -> Result<JsValue, JsValue>;

    /// Gives a `KeptCopy` of that slot, or with none of the one that this tab was keeping.
    #[wasm_bindgen(catch, js_name = loadKept)]
    pub async fn load_kept(slot: Option<String>) -> Result<JsValue, JsValue>;

    pub type KeptCopy;

    #[wasm_bindgen(method, getter)]
    pub fn slot(this: &KeptCopy) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn project(this: &KeptCopy) -> Blob;

    #[wasm_bindgen(method, getter)]
    pub fn work(this: &KeptCopy) -> Vec<u8>;

    #[wasm_bindgen(catch, js_name = forgetKept)]
    pub async fn forget_kept() -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = onRemoved)]
    pub fn on_removed(notify: &JsValue);
}

pub fn first_file(list: Option<web_sys::FileList>) -> Option<File> {
    list?.get(0)
}

pub fn text_file(name: &str, text: &str) -> Option<File> {
    File::new_with_str_sequence(&js_sys::Array::of1(&text.into()), name).ok()
}

pub fn confirm(question: &str) -> bool {
    leptos::prelude::window().confirm_with_message(question).unwrap_or(false)
}
