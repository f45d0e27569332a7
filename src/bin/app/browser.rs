//! What `www/boot.js`, `www/files.js` and `www/storage.js` do for the page.

use wasm_bindgen::prelude::*;
use web_sys::{File, Worker};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = startWorker)]
    pub fn start_worker() -> Worker;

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

    /// There is no `project` if only the settings have changed.
    #[wasm_bindgen(catch, js_name = keepWork)]
    pub async fn keep_work(name: &str, project: Option<File>, settings: &File) -> Result<(), JsValue>;

    /// Gives `{ id, name, savedAt }` for each analysis kept.
    #[wasm_bindgen(catch, js_name = listKept)]
    pub async fn list_kept() -> Result<JsValue, JsValue>;

    /// Gives the files of the analysis with that id, or with none of the one that this tab was keeping.
    #[wasm_bindgen(catch, js_name = loadKept)]
    pub async fn load_kept(id: Option<String>) -> Result<JsValue, JsValue>;

    /// Lets go of this tab's analysis, and deletes it if asked.
    #[wasm_bindgen(catch, js_name = stopKeeping)]
    pub async fn stop_keeping(deletes: bool) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_name = forgetKept)]
    pub async fn forget_kept() -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = onForgotten)]
    pub fn on_forgotten(notify: &JsValue);
}

pub fn files_of(list: Option<web_sys::FileList>) -> Vec<File> {
    list.map(|list| (0..list.length()).filter_map(|index| list.get(index)).collect()).unwrap_or_default()
}

pub fn text_file(name: &str, text: &str) -> Option<File> {
    File::new_with_str_sequence(&js_sys::Array::of1(&text.into()), name).ok()
}

/// A function that JavaScript keeps for the life of the page.
pub fn callback(call: impl Fn() + 'static) -> JsValue {
    Closure::<dyn Fn()>::new(call).into_js_value()
}
