//! The JavaScript package: each export decodes its arguments, calls the library and encodes the answer.

use crate::Source;
use crate::problem::{Problem, Refusal, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** A file's name, which messages use, and its content. */
export interface DataFile { name: string; bytes: Uint8Array | ArrayBuffer }
/** How the file was read: the mapping can be given again for the next wave. */
export interface Reading<Mapping> { mapping: Mapping; notes: string[]; cautions: string[] }
/** What each function throws for a bad file or setting. */
export interface RefusalError extends Error { problems: Problem[] }
"#;

/// A brand survey into drivers, customer equity and the return on each initiative.
#[wasm_bindgen(js_name = analyzeSurvey, unchecked_return_type = "SurveyResult & Reading<SurveyMapping>")]
pub fn analyze_survey(
    #[wasm_bindgen(unchecked_param_type = "DataFile")] file: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "SurveySettings")] settings: Option<JsValue>,
) -> Result<JsValue, JsValue> {
    answer((|| crate::analyze_survey(File::new(&file)?.source(), &decode(settings)?))())
}

/// A purchase panel into customer equity over time. `marketing` has a row per brand and period.
#[wasm_bindgen(js_name = analyzePanel, unchecked_return_type = "PanelResult & Reading<PanelMapping>")]
pub fn analyze_panel(
    #[wasm_bindgen(unchecked_param_type = "DataFile")] file: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PanelSettings")] settings: Option<JsValue>,
    #[wasm_bindgen(unchecked_optional_param_type = "DataFile")] marketing: Option<JsValue>,
) -> Result<JsValue, JsValue> {
    answer((|| {
        let marketing = marketing.as_ref().map(File::new).transpose()?;
        crate::analyze_panel(File::new(&file)?.source(), marketing.as_ref().map(File::source), &decode(settings)?)
    })())
}

/// A file of earlier sales, month by month, as a panel's `season`.
#[wasm_bindgen(js_name = readSeason, unchecked_return_type = "NonNullable<PanelSettings[\"season\"]>")]
pub fn read_season(#[wasm_bindgen(unchecked_param_type = "DataFile")] file: JsValue) -> Result<JsValue, JsValue> {
    answer(File::new(&file).and_then(|file| crate::read_season(file.source())))
}

struct File {
    name: String,
    bytes: Vec<u8>,
}

impl File {
    fn new(file: &JsValue) -> Result<Self> {
        let field = |name: &str| js_sys::Reflect::get(file, &name.into()).unwrap_or_default();
        let (name, bytes) = (field("name").as_string(), field("bytes"));
        let bytes = match bytes.dyn_into::<js_sys::ArrayBuffer>() {
            Ok(buffer) => Some(js_sys::Uint8Array::new(&buffer)),
            Err(other) => other.dyn_into::<js_sys::Uint8Array>().ok(),
        };
        let (name, bytes) = name.zip(bytes).ok_or_else(|| {
            Problem::new("this is not a file", "pass { name, bytes }, with a string and a Uint8Array")
        })?;
        crate::input::limits::FILE_BYTES.check(bytes.length() as usize).map_err(|refusal| refusal.in_file(&name))?;
        Ok(Self { name, bytes: bytes.to_vec() })
    }

    fn source(&self) -> Source<'_> {
        Source { name: &self.name, bytes: &self.bytes }
    }
}

fn decode<S: DeserializeOwned + Default>(settings: Option<JsValue>) -> Result<S> {
    let refusal =
        |fault: String| Refusal::from(Problem::new(fault, "see the package's types for the settings and their values"));
    let Some(settings) = settings else { return Ok(S::default()) };
    // Read straight from JavaScript, a misspelt setting would go unseen.
    let tree: serde_value::Value =
        serde_wasm_bindgen::from_value(settings).map_err(|error| refusal(format!("settings: {error}")))?;
    serde_path_to_error::deserialize(tree).map_err(|error| refusal(format!("setting {error}")))
}

fn answer(result: Result<impl Serialize>) -> Result<JsValue, JsValue> {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible();
    let refusal = match result {
        Ok(result) => return Ok(result.serialize(&serializer)?),
        Err(refusal) => refusal,
    };
    let error = js_sys::Error::new(&refusal.to_string());
    js_sys::Reflect::set(&error, &"problems".into(), &refusal.problems.serialize(&serializer)?)?;
    Err(error.into())
}
