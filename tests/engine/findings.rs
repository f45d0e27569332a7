//! Sentences claim no more than their figures show.

use crate::support::*;
use crate::survey_sheet::{Market, Sheet};
use crate::tab::Tab;
use customer_equity::internal::project::{Command, Kind, Setting};
use customer_equity::internal::report::{Cell, Topic};

#[test]
fn a_single_cohort_is_not_said_to_have_new_customers() {
    let Some(file) = reference("donations.csv") else { return };
    let lead = Tab::file(Kind::Panel, "a.csv", file).section(Topic::EquityOverTime).lead;
    assert!(lead.contains("falling") && !lead.contains("new customers"), "{lead}");
}

#[test]
fn a_budget_that_loses_money_is_not_recommended() {
    let mut tab = Tab::example(Kind::Survey);
    assert!(tab.section(Topic::Budget).lead.contains("put "));
    tab.edit(Command::Set { setting: Setting::Population, brand: None, value: Some(1e5) });
    let lead = tab.section(Topic::Budget).lead;
    assert!(lead.contains("loses money") && lead.contains("No budget pays"), "{lead}");
}

#[test]
fn a_lead_over_rivals_is_turned_round_only_where_less_is_clearly_better() {
    let Some(file) = reference("weighted.csv") else { return };
    let result = survey(&file, json!({}));
    let exhibits = Tab::file(Kind::Survey, "a.csv", file).section(Topic::Drivers).exhibits;
    let gaps = &exhibits.iter().find(|exhibit| exhibit.id == "gaps").unwrap().table.columns;
    let doubtful = result.drivers.iter().filter(|driver| driver.coefficient < 0.0 && driver.p_value > 0.05);
    assert!(doubtful.clone().count() > 0);
    for driver in doubtful {
        let row = gaps[0].cells.iter().position(|cell| *cell == Cell::Text(driver.name.clone())).unwrap();
        let mean: f64 = result.brands.iter().zip(&driver.mean_ratings).map(|(own, mean)| own.market_share * mean).sum();
        assert_eq!(gaps[2].number(row).unwrap().0 > 0.0, driver.mean_ratings[0] > mean, "{}", driver.name);
    }
}

#[test]
fn a_lasting_response_is_never_told_without_its_placebo() {
    let exhibits = Tab::example(Kind::Panel).section(Topic::Promotions).exhibits;
    for id in ["response-dpq", "response-equity"] {
        let finding = &exhibits.iter().find(|exhibit| exhibit.id == id).unwrap().finding;
        // A slide's title is the first sentence.
        assert!(finding.split(". ").next().unwrap().contains("placebo"), "{finding}");
    }
}

fn tab_with_initiative(sheet: &Sheet, driver: &str) -> Tab {
    let initiatives = json!([{ "name": "Better", "cost": 1, "shifts": { driver: 0.2 } }]);
    Tab::file(Kind::Survey, "a.csv", sheet.csv()).with(json!({ "survey": { "initiatives": initiatives } }))
}

const HEADLINES: [Topic; 4] = [Topic::Drivers, Topic::Equity, Topic::Initiatives, Topic::Budget];

#[test]
fn noise_is_not_said_to_pay_back() {
    let noise = Market { effect: 0.0, ..Market::new(3) }.sheet();
    for driver in ["Quality", "Price", "Service"] {
        let mut tab = tab_with_initiative(&noise, driver);
        assert!(tab.section(Topic::Initiatives).lead.starts_with("This survey cannot tell"));
        assert!(tab.section(Topic::Budget).lead.starts_with("This survey cannot say"));
        for topic in HEADLINES {
            let cautions = tab.section(topic).cautions;
            assert!(cautions[0].contains("provisional") && cautions.join(" ").contains("holdout"), "{cautions:?}");
        }
    }
    let mut tab = tab_with_initiative(&Market::new(3).sheet(), "Quality");
    assert!(tab.section(Topic::Initiatives).lead.starts_with("It pays back"));
    assert_eq!(tab.section(Topic::Initiatives).cautions.len(), 1);
}

#[test]
fn the_package_runs_the_holdout_only_with_checks() {
    let noise = Market { effect: 0.0, respondents: 150, ..Market::new(3) }.sheet().csv();
    assert_eq!(survey(&noise, json!({})).fails_holdout, None);
    assert_eq!(survey(&noise, json!({ "checks": true })).fails_holdout, Some(true));
}

#[test]
fn a_tiny_brand_is_named_beside_every_headline() {
    let mut sheet = Market::new(1).sheet();
    sheet.change("last_brand", |row, brand| if row < 2 { "Alder".into() } else { brand.replace("Alder", "Birch") });
    let mut tab = tab_with_initiative(&sheet, "Quality");
    for topic in HEADLINES {
        assert!(tab.section(topic).cautions[1].contains("Alder (2 buyers)"));
    }
}

#[test]
fn with_no_last_brand_nothing_is_said_of_retention() {
    let mut sheet = Market { respondents: 120, ..Market::new(1) }.sheet();
    let said = |sheet: &Sheet| {
        format!("{:?}", tab_with_initiative(sheet, "Quality").show(Topic::Report).sections).to_lowercase()
    };
    let with = said(&sheet);
    sheet.remove("last_brand");
    let without = said(&sheet);
    for words in ["retention", "switch", "inertia", "lost for good", "leavers", "last brand", "brand last"] {
        assert!(with.contains(words) && !without.contains(words), "{words}");
    }
}
