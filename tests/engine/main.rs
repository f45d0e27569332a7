//! The engine's tests, in one program so that it is linked once.
#![cfg(not(target_arch = "wasm32"))]

mod abuse;
mod budget;
mod checks;
mod exports;
mod file_forms;
mod findings;
mod forecast;
mod lab;
mod layers;
mod marketing_files;
mod numeric_files;
mod order_dressing;
mod order_logs;
mod panel_files;
mod panel_laws;
mod panel_pitfalls;
mod papers;
mod peers;
mod privacy;
mod projects;
mod resaved_logs;
mod sentences;
mod shop;
mod shop_exports;
mod snapshots;
mod support;
mod survey_dressed;
mod survey_files;
mod survey_laws;
mod survey_layouts;
mod survey_privacy;
mod survey_sheet;
mod survey_values;
mod tab;
mod timing_models;
