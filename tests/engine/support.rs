//! Shorthand for the tests.

pub use crate::numeric_files::{column, table};
use customer_equity::internal::input::{self, Panel, Source};
use customer_equity::internal::panel::brand::Buyers;
use customer_equity::internal::panel::ledger::Snapshot;
use customer_equity::internal::panel::quantity::Basis;
use customer_equity::internal::panel::timing::{Clock, TimingModel};
use customer_equity::internal::simulate::{PanelMarket, SurveyMarket};
use customer_equity::panel::PanelResult;
use customer_equity::problem::Result;
use customer_equity::survey::SurveyResult;
use customer_equity::{Analyzed, analyze_panel, analyze_survey};
pub use serde_json::{Value, json};

/// A file of the reference data, which is kept beside the checkout. Without it the test is skipped, unless in CI.
pub fn reference(path: &str) -> Option<Vec<u8>> {
    let bytes = std::fs::read(format!("{}/../shared/data/{path}", env!("CARGO_MANIFEST_DIR"))).ok();
    assert!(bytes.is_some() || std::env::var_os("REQUIRE_REFERENCE_DATA").is_none(), "{path} is missing");
    if bytes.is_none() {
        // Straight to the terminal, past the test runner's capture.
        std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: no reference file {path}\n").as_bytes())
            .unwrap();
    }
    bytes
}

pub fn source(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Source<'_> {
    Source { name: "test.csv", bytes: bytes.as_ref() }
}

pub fn try_survey(
    bytes: impl AsRef<[u8]>,
    settings: Value,
) -> Result<Analyzed<SurveyResult, input::survey::SurveyMapping>> {
    analyze_survey(source(&bytes), &serde_json::from_value(settings).unwrap())
}

pub fn try_panel(
    bytes: impl AsRef<[u8]>,
    settings: Value,
) -> Result<Analyzed<PanelResult, input::panel::PanelMapping>> {
    analyze_panel(source(&bytes), None, &serde_json::from_value(settings).unwrap())
}

#[track_caller]
pub fn survey(bytes: impl AsRef<[u8]>, settings: Value) -> SurveyResult {
    try_survey(bytes, settings).unwrap_or_else(|refusal| panic!("{refusal}")).result
}

#[track_caller]
pub fn panel(bytes: impl AsRef<[u8]>, settings: Value) -> PanelResult {
    try_panel(bytes, settings).unwrap_or_else(|refusal| panic!("{refusal}")).result
}

pub fn read_panel(bytes: impl AsRef<[u8]>, mapping: Value) -> Panel {
    input::panel::read(&table(bytes), None, &serde_json::from_value(mapping).unwrap()).1.unwrap()
}

/// The largest brand's histories at the end of a period, on the clock that `model` counts by.
pub fn histories(panel: &Panel, model: TimingModel, periods: usize) -> (Snapshot, std::sync::Arc<Clock>) {
    let buyers = Buyers::new(&panel.brands[0], &panel.calendar, model, Basis::Quantity);
    (buyers.ledger().replay(None).until(buyers.clock.ends[periods - 1]).clone(), buyers.clock.clone())
}

pub fn airline(respondents: usize) -> String {
    SurveyMarket { respondents, ..SurveyMarket::airline(7) }.csv()
}

pub fn grocery(households: usize, weeks: usize) -> String {
    PanelMarket { households, weeks, ..PanelMarket::grocery(7) }.csv()
}

/// A CSV with each row's cells changed. Row 0 is the header.
pub fn edited(csv: &str, mut change: impl FnMut(usize, &mut Vec<String>)) -> String {
    let line = |(row, line): (usize, &str)| {
        let mut cells: Vec<String> = line.split(',').map(String::from).collect();
        change(row, &mut cells);
        cells.join(",") + "\n"
    };
    csv.lines().enumerate().map(line).collect()
}

/// The same rows in another order.
pub fn reversed(csv: &str) -> String {
    csv.lines()
        .take(1)
        .chain(csv.lines().skip(1).collect::<Vec<_>>().into_iter().rev())
        .map(|line| format!("{line}\n"))
        .collect()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, relative: f64) {
    assert_near(actual, expected, relative * expected.abs());
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, mentions: &[&str]) {
    let message = result.err().expect("a refusal").to_string();
    mentions.iter().for_each(|words| assert!(message.contains(words), "{message:?} does not mention {words:?}"));
}
