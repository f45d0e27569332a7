//! Sentences claim no more than their figures show.

use crate::desk::Desk;
use crate::support::*;
use customer_equity::report::{Cell, Section, Topic};
use customer_equity::session::Kind;

fn section(desk: &mut Desk, topic: Topic) -> Section {
    desk.show(topic).sections.remove(0)
}

#[test]
fn a_single_cohort_is_not_said_to_have_new_customers() {
    let Some(file) = reference("donations.csv") else { return };
    let lead = section(&mut Desk::file(Kind::Panel, "a.csv", file).unwrap().0, Topic::EquityOverTime).lead;
    assert!(lead.contains("falling") && !lead.contains("new customers"), "{lead}");
}

#[test]
fn a_budget_that_loses_money_is_not_recommended() {
    let mut desk = Desk::example(Kind::Survey);
    assert!(section(&mut desk, Topic::Budget).lead.contains("put "));
    desk.settings.survey.population = Some(1e5);
    let lead = section(&mut desk, Topic::Budget).lead;
    assert!(lead.contains("loses money") && lead.contains("No budget pays"), "{lead}");
}

#[test]
fn a_lead_over_rivals_is_turned_round_only_where_less_is_clearly_better() {
    let Some(file) = reference("weighted.csv") else { return };
    let result = survey(&file, json!({}));
    let exhibits = section(&mut Desk::file(Kind::Survey, "a.csv", file).unwrap().0, Topic::Drivers).exhibits;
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
    let exhibits = section(&mut Desk::example(Kind::Panel), Topic::Promotions).exhibits;
    for id in ["response-dpq", "response-equity"] {
        let finding = &exhibits.iter().find(|exhibit| exhibit.id == id).unwrap().finding;
        // A slide's title is the first sentence.
        assert!(finding.split(". ").next().unwrap().contains("placebo"), "{finding}");
    }
}
