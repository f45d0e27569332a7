//! The engine's tests, in one program so that it is linked once.
#![cfg(not(target_arch = "wasm32"))]

mod abuse;
mod budget;
mod checks;
mod desk;
mod exports;
mod findings;
mod layers;
mod numeric_files;
mod panel_files;
mod panel_laws;
mod panel_pitfalls;
mod papers;
mod peers;
mod projects;
mod support;
mod survey_dressed;
mod survey_files;
mod survey_laws;
mod survey_layouts;
mod survey_privacy;
mod survey_sheet;
mod survey_values;
mod timing_models;
