//! A marketing file's columns are what their values show them to be.

use crate::support::*;
use customer_equity::internal::input::panel::{Panel, PanelMapping, read};
use customer_equity::problem::Result;

/// A marketing file for Tuppence alone.
fn with(purchases: &str, header: &str, cell: impl Fn(usize) -> String, mapping: &PanelMapping) -> Result<Panel> {
    let rows: String = (1..=30).map(|week| format!("Tuppence,{week},{}\n", cell(week))).collect();
    read(&table(purchases), Some(&table(format!("brand,week,{header}\n{rows}"))), mapping).1
}

fn series(panel: &Panel, brand: &str, name: &str) -> Option<Vec<f64>> {
    let brand = panel.brands.iter().find(|own| own.name == brand).unwrap();
    Some(brand.marketing.get(name)?.iter().map(|&(_, value)| value).collect())
}

#[test]
fn percentages_are_shares_and_other_brands_keep_their_data() {
    let csv = grocery(300, 30);
    let panel = with(&csv, "Feature", |week| (week % 5 * 25).to_string(), &Default::default()).unwrap();
    assert_eq!(series(&panel, "Tuppence", "Feature").unwrap()[..5], [0.25, 0.5, 0.75, 1.0, 0.0]);
    assert_eq!(
        series(&panel, "Hearthwick", "Feature").unwrap(),
        series(&read_panel(&csv, json!({})), "Hearthwick", "Feature").unwrap()
    );
}

#[test]
fn money_spent_on_display_is_not_a_display() {
    let csv = grocery(300, 30);
    for (header, name, size) in [("display ads", "display ads", 3), ("display", "display (amount)", 500)] {
        let panel = with(&csv, header, |week| (week * size).to_string(), &Default::default()).unwrap();
        assert_eq!(series(&panel, "Tuppence", name).unwrap()[1], 2.0 * size as f64);
        assert_eq!(series(&panel, "Tuppence", "Display"), series(&read_panel(&csv, json!({})), "Tuppence", "Display"));
    }
}

#[test]
fn a_packs_price_is_not_set_against_grams() {
    // A pack is 250 grams.
    let csv = grocery(300, 30);
    let panel = with(&csv, "regular_price", |_| "3.75".into(), &Default::default()).unwrap();
    assert_close(series(&panel, "Tuppence", "Regular price").unwrap()[0], 3.75 / 250.0, 1e-6);
    let no_packs = edited(&csv, |_, cells| *cells = [0, 1, 2, 4, 5].map(|at| cells[at].clone()).into());
    assert_refused(
        with(&no_packs, "regular_price", |_| "3.75".into(), &Default::default()),
        &["\"regular_price\"", "price of a pack"],
    );
    let without = PanelMapping { keep_regular_prices: Some(false), ..Default::default() };
    assert_eq!(
        series(&with(&no_packs, "regular_price", |_| "3.75".into(), &without).unwrap(), "Tuppence", "Regular price"),
        None
    );
}

#[test]
fn a_misnamed_brand_is_a_caution() {
    let rows: String = (1..=30).map(|week| format!("Tuppence,{week},1\nHW Roasters,{week},0\n")).collect();
    let marketing = table(format!("brand,week,feature\n{rows}"));
    let (reading, _) = read(&table(grocery(300, 30)), Some(&marketing), &Default::default());
    assert!(reading.cautions.iter().any(|caution| caution.contains("30 rows") && caution.contains("HW Roasters")));
}
