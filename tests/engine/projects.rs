//! Project files, and the session that the page's worker runs.

use crate::desk::{Desk, unzipped};
use crate::support::*;
use customer_equity::report::Topic;
use customer_equity::session::{EXAMPLE_SEED, Export, Kind, project};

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
        let mut desk = Desk::file(kind, "raw.csv", format!("Secret client\n{}", private(&csv))).unwrap().0;
        desk.settings.survey.initiatives = Desk::example(Kind::Survey).settings.survey.initiatives;
        let saved = desk.save();
        let mut reopened = Desk::file(Kind::Survey, "raw.celab", &saved).unwrap().0;
        assert_eq!(reopened.settings, desk.settings);
        assert!(reopened.show(Topic::Report) == desk.show(Topic::Report));
        let people = String::from_utf8(reopened.export(Export::People(Box::default(), Default::default()))).unwrap();
        assert!(!people.contains("example.com") && people.lines().count() > 100);
        let everything: String = unzipped(&saved)
            .into_iter()
            .map(|(_, text)| text)
            .chain([format!("{:?}", desk.show(Topic::Report))])
            .collect();
        ["example.com", "192.0.2", "Surname", "Secret"]
            .into_iter()
            .for_each(|private| assert!(!everything.contains(private), "{private}"));
    }
}

/// The files in `tests/projects` were saved by the version in their names, from the simulators and settings here.
#[test]
fn every_released_version_opens_whole() {
    for version in 1..=project::VERSION {
        let read = |name: &str| std::fs::read(format!("{}/tests/projects/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for (kind, name) in [(Kind::Survey, "survey"), (Kind::Panel, "panel")] {
            let mut stored = Desk::file(kind, "old.celab", read(&format!("{name}-{version}.celab"))).unwrap().0;
            let mut fresh = Desk::file(kind, "old.csv", read(&format!("{name}.csv"))).unwrap().0;
            fresh.settings = serde_json::from_slice(&read("settings.json")).unwrap();
            assert_eq!(stored.settings, fresh.settings);
            assert!(stored.try_show(Topic::Report, 0, 0) == fresh.try_show(Topic::Report, 0, 0));
        }
    }
}

#[test]
fn a_newer_or_damaged_project_gets_a_clear_message() {
    let newer = customer_equity::export::archive([(
        "settings.json".to_string(),
        br#"{"version": 99, "content": {"novel": 1}}"#.into(),
    )])
    .unwrap();
    assert!(Desk::file(Kind::Survey, "new.celab", newer).err().unwrap().contains("saved by a newer"));
    assert!(
        Desk::file(Kind::Survey, "cut.celab", &Desk::example(Kind::Survey).save()[..500])
            .err()
            .unwrap()
            .contains("not a whole file")
    );
}

#[test]
fn results_do_not_depend_on_the_number_of_workers_or_on_stopping_them() {
    let page = |room, most| {
        Desk::file(Kind::Panel, "a.csv", grocery(300, 45)).unwrap().0.try_show(Topic::Report, room, most).unwrap()
    };
    assert!(page(1, usize::MAX) == page(4, usize::MAX) && page(2, 40) == page(4, usize::MAX));
}

#[test]
fn a_file_dropped_on_the_wrong_question_opens_as_what_it_is() {
    assert_eq!(Desk::file(Kind::Survey, "a.csv", grocery(250, 30)).unwrap().1.kind(), Kind::Panel);
}

#[test]
fn the_examples_teach_what_they_are_meant_to() {
    let survey = survey(
        customer_equity::simulate::SurveyMarket::airline(EXAMPLE_SEED).csv(),
        serde_json::to_value(Desk::example(Kind::Survey).settings.survey).unwrap(),
    );
    assert!(survey.initiatives[0].conservative_roi > Some(0.0) && survey.initiatives[2].roi < Some(0.0));
    assert!(
        survey.brands[1].equity_share > survey.brands[1].market_share + 0.1
            && survey.brands[2].equity_share < survey.brands[2].market_share - 0.1
    );
    let panel = panel(customer_equity::simulate::PanelMarket::grocery(EXAMPLE_SEED).csv(), json!({}));
    assert!(panel.periods == 138 && panel.brands[0].equity_share < panel.brands[0].market_share - 0.1);
}
