//! The JavaScript package's exports, in a browser.
#![cfg(all(target_arch = "wasm32", feature = "js"))]

use customer_equity::internal::js::{analyze_panel, analyze_survey};
use customer_equity::internal::simulate::{PanelMarket, SurveyMarket};
use js_sys::{JSON, Object, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn file(csv: &str) -> JsValue {
    let file = Object::new();
    Reflect::set(&file, &"name".into(), &"test.csv".into()).unwrap();
    Reflect::set(&file, &"bytes".into(), &Uint8Array::from(csv.as_bytes())).unwrap();
    file.into()
}

fn as_json(result: &JsValue) -> serde_json::Value {
    serde_json::from_str(&String::from(JSON::stringify(result).unwrap())).unwrap()
}

fn message(error: JsValue) -> String {
    error.dyn_into::<js_sys::Error>().unwrap().message().into()
}

#[wasm_bindgen_test]
fn a_survey_recovers_its_inertia_and_lists_its_placeholders() {
    let market = SurveyMarket::airline(1);
    let result = as_json(&analyze_survey(file(&market.csv()), None).unwrap());
    assert!((result["drivers"][0]["coefficient"].as_f64().unwrap() - market.inertia).abs() < 0.1);
    assert_eq!(result["placeholders"], serde_json::json!(["margin", "population"]));
    assert_eq!(result["mapping"]["columns"][0]["role"], "respondent");
}

#[wasm_bindgen_test]
fn a_panels_two_views_end_on_the_same_value() {
    let csv = PanelMarket { households: 400, weeks: 40, ..PanelMarket::grocery(1) }.csv();
    let [restated, then] = ["restated", "asKnownThen"].map(|view| {
        as_json(&analyze_panel(file(&csv), JSON::parse(&format!(r#"{{"view":"{view}"}}"#)).ok(), None).unwrap())
    });
    assert_eq!(
        restated["brands"][0]["evolution"][26]["customerEquity"],
        then["brands"][0]["evolution"][26]["customerEquity"]
    );
    assert_ne!(
        restated["brands"][0]["evolution"][0]["customerEquity"],
        then["brands"][0]["evolution"][0]["customerEquity"]
    );
}

#[wasm_bindgen_test]
fn bad_settings_are_refused_by_name() {
    let csv = SurveyMarket { respondents: 60, ..SurveyMarket::airline(1) }.csv();
    for (settings, name) in [
        (r#"{"margins":0.1}"#, "margins"),
        (r#"{"margin":15}"#, "margin"),
        (r#"{"budget":{"totl":1}}"#, "totl"),
        (r#"{"population":"many"}"#, "population"),
    ] {
        assert!(
            message(analyze_survey(file(&csv), JSON::parse(settings).ok()).unwrap_err()).contains(name),
            "{settings}"
        );
    }
    let not_a_number = Object::new();
    Reflect::set(&not_a_number, &"discountRate".into(), &f64::NAN.into()).unwrap();
    assert!(message(analyze_survey(file(&csv), Some(not_a_number.into())).unwrap_err()).contains("discountRate"));
    assert!(message(analyze_survey(JsValue::NULL, None).unwrap_err()).contains("name, bytes"));
}
