//! Project files.

use crate::support::*;
use crate::tab::{Tab, parts, unzipped, zipped};
use customer_equity::internal::project::{Kind, file};
use customer_equity::internal::report::Topic;
use customer_equity::internal::session::examples::{self, EXAMPLE_SEED};

#[test]
fn a_project_reopens_to_the_same_report_and_holds_no_personal_column() {
    let private = |csv: &str| {
        edited(csv, |row, cells| {
            cells[0] = if row == 0 { cells[0].clone() } else { format!("p{}@example.com", cells[0]) };
            cells.extend(if row == 0 {
                ["IPAddress".into(), "RecipientLastName".into()]
            } else {
                [format!("192.0.2.{}", row % 250), "Surname".into()]
            });
        })
    };
    for (kind, csv) in [(Kind::Survey, airline(120)), (Kind::Panel, grocery(250, 30))] {
        let mut tab = Tab::file(kind, "raw.csv", format!("Secret client\n{}", private(&csv)));
        let saved = tab.save();
        let mut reopened = tab.reopened();
        assert!(reopened.show(Topic::Report) == tab.show(Topic::Report));
        let people = reopened.people();
        assert!(!people.contains("example.com") && people.lines().count() > 100);
        let everything: String = unzipped(&saved)
            .into_iter()
            .map(|(_, text)| text)
            .chain([format!("{:?}", tab.show(Topic::Report))])
            .collect();
        ["example.com", "192.0.2", "Surname", "Secret"]
            .into_iter()
            .for_each(|private| assert!(!everything.contains(private), "{private}"));
    }
}

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/projects/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The files in `tests/projects` were saved by the version in their names, from the data and settings there.
#[test]
fn every_released_version_opens_whole() {
    let settings: Value = serde_json::from_slice(&stored("settings.json")).unwrap();
    for version in 1..=file::VERSION {
        for (kind, name) in [(Kind::Survey, "survey"), (Kind::Panel, "panel")] {
            let mut old = Tab::file(kind, "old.celab", stored(&format!("{name}-{version}.celab")));
            let mut fresh = Tab::file(kind, "old.csv", stored(&format!("{name}.csv"))).with(settings.clone());
            let (project, expected) = (old.project(), fresh.project());
            assert_eq!((&project.assumptions, &project.scenarios), (&expected.assumptions, &expected.scenarios));
            assert_eq!((project.currency.as_str(), project.colours.values().next()), ("€", Some(&11141205)));
            assert!(old.glance(Topic::Report) == fresh.glance(Topic::Report));
            assert!(old.page().flags.is_empty() && old.page().obstacle.is_none());
        }
    }
}

/// The package goes by names, and never sees a project.
#[test]
fn a_format_1_project_gives_what_the_package_gives_for_its_settings() {
    let settings: Value = serde_json::from_slice(&stored("settings.json")).unwrap();
    let expected = survey(stored("survey.csv"), settings["survey"].clone());
    let kestrel = expected.brands.iter().find(|brand| brand.name == "Kestrel").unwrap();
    let saved = headlines(&Tab::file(Kind::Survey, "old.celab", stored("survey-1.celab")).save());
    assert!(saved.contains(&kestrel.customer_equity) && saved.contains(&expected.initiatives[0].roi.unwrap()));
    let expected = panel(stored("panel.csv"), settings["panel"].clone());
    let saved = headlines(&Tab::file(Kind::Panel, "old.celab", stored("panel-1.celab")).save());
    assert!(saved.contains(&expected.brands[0].customer_equity));
}

#[test]
fn in_format_1_a_scenario_that_names_no_brand_is_the_first_brands() {
    let initiatives = json!([{ "name": "A", "cost": 1, "shifts": { "Trust": 0.1 } }]);
    let scenario = json!({ "name": "Early", "survey": { "initiatives": initiatives }, "panel": {} });
    let settings = json!({ "survey": { "brand": "Lumen" }, "scenarios": [scenario] });
    let tab = Tab::file(Kind::Survey, "a.csv", airline(80)).with(settings);
    assert_eq!(tab.project().scenarios[0].assumptions.initiatives[0].brand, Some(tab.brand("Norvik")));
}

fn work(project: &[u8]) -> Value {
    serde_json::from_slice(&parts(project)[0].1).unwrap()
}

fn headlines(project: &[u8]) -> Vec<f64> {
    let saved = work(project)["content"]["headlines"].take();
    saved.as_array().unwrap().iter().map(|headline| headline["value"].as_f64().unwrap()).collect()
}

#[test]
fn a_logo_scenarios_and_a_marketing_file_come_through_from_format_1() {
    for name in ["survey-with-logo", "panel-with-marketing"] {
        let Some(bytes) = reference(&format!("projects/{name}.celab")) else { return };
        let (old, mut tab) = (work(&bytes)["content"].take(), Tab::file(Kind::Survey, "old.celab", &bytes));
        let report = tab.glance(Topic::Report);
        assert!(report.flags.is_empty() && report.obstacle.is_none(), "{:?}", report.flags);
        let mut again = tab.reopened();
        assert!(again.glance(Topic::Report) == report && again.lab.notice.is_none());
        let project = again.project();
        assert_eq!(project.logo.as_deref(), old["logo"].as_str());
        assert_eq!(project.scenarios.len(), old["scenarios"].as_array().unwrap().len());
        assert_eq!(project.colours.len(), old["colours"].as_object().unwrap().len());
        if project.kind() == Kind::Survey {
            assert_eq!(project.assumptions.initiatives.len(), old["survey"]["initiatives"].as_array().unwrap().len());
        } else {
            assert!(project.dataset().marketing.is_some() && !report.facts.marketing.is_empty());
        }
    }
}

#[test]
fn a_project_says_once_that_its_figures_have_moved() {
    let saved = Tab::example(Kind::Survey).save();
    assert_eq!(Tab::file(Kind::Survey, "a.celab", &saved).lab.notice, None);
    let (mut parts, mut work) = (parts(&saved), work(&saved));
    work["content"]["headlines"][0]["value"] = json!(2e6);
    parts[0].1 = work.to_string().into();
    let mut tab = Tab::file(Kind::Survey, "a.celab", zipped(parts));
    assert!(tab.lab.notice.as_ref().unwrap().contains("went from $2.00\u{a0}m to "), "{:?}", tab.lab.notice);
    assert_eq!(tab.reopened().lab.notice, None);
}

#[test]
fn a_newer_or_damaged_project_gets_a_clear_message() {
    let newer = zipped(vec![("settings.json".into(), br#"{"version": 99, "content": {"novel": 1}}"#.into())]);
    assert!(Tab::try_file(Kind::Survey, "new.celab", newer).err().unwrap().contains("saved by a newer"));
    assert!(
        Tab::try_file(Kind::Survey, "cut.celab", &Tab::example(Kind::Survey).save()[..500])
            .err()
            .unwrap()
            .contains("not a whole file")
    );
}

#[test]
fn a_file_dropped_on_the_wrong_question_opens_as_what_it_is() {
    assert_eq!(Tab::file(Kind::Survey, "a.csv", grocery(250, 30)).project().kind(), Kind::Panel);
}

#[test]
fn the_examples_teach_what_they_are_meant_to() {
    let survey = survey(
        customer_equity::internal::simulate::SurveyMarket::airline(EXAMPLE_SEED).csv(),
        serde_json::to_value(examples::settings(Kind::Survey).survey).unwrap(),
    );
    assert!(survey.initiatives[0].conservative_roi > Some(0.0) && survey.initiatives[2].roi < Some(0.0));
    assert!(
        survey.brands[1].equity_share > survey.brands[1].market_share + 0.1
            && survey.brands[2].equity_share < survey.brands[2].market_share - 0.1
    );
    let panel = panel(customer_equity::internal::simulate::PanelMarket::grocery(EXAMPLE_SEED).csv(), json!({}));
    assert!(panel.periods == 138 && panel.brands[0].equity_share < panel.brands[0].market_share - 0.1);
}
