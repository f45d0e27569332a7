//! Ids show on screen and in the respondent list; reports and projects hold serial numbers and nobody's own words.

use crate::support::*;
use crate::survey_sheet::*;
use crate::tab::Tab;
use customer_equity::internal::input::Table;
use customer_equity::internal::input::survey::{SurveyMapping, read, stored};
use customer_equity::internal::project::Kind;
use customer_equity::internal::report::Topic;

/// A survey with "secret" wherever a person could be named.
fn personal(seed: u32) -> Sheet {
    let mut sheet = Market::new(seed).sheet();
    sheet.change("respondent", |row, _| format!("secret{row}@example.org"));
    sheet.change("last_brand", |row, cell| match row {
        10 => "Other: ask secret me".into(),
        11 => "Secret corner shop".into(),
        _ => cell.into(),
    });
    sheet.change("wave", |row, cell| if row == 12 { "secret wave" } else { cell }.into());
    sheet.change("spend", |row, cell| if row == 13 { "about 20, says secret" } else { cell }.into());
    sheet.change("Price [Birch]", |row, cell| if row == 14 { "Don't know, ask secret" } else { cell }.into());
    sheet.add("segment", |row| format!("secret street {row}"));
    sheet.add("Comments", |row| format!("secret {row}"));
    sheet.add("Finished", |row| (row > 2).to_string());
    sheet.change("Quality [Alder]", |row, cell| if row == 1 { "unfinished secret" } else { cell }.into());
    sheet
}

fn everything(table: &Table, mapping: &SurveyMapping) -> String {
    let mut all = format!("{mapping:?} {:?} {:?}", table.notes, table.cautions);
    for column in &table.columns {
        all += &format!("{} {:?} {:?}", column.name, column.codebook, column.cells.texts().collect::<Vec<_>>());
    }
    all.to_lowercase()
}

/// Asserts that what is stored of a table reads as the table does, and returns it.
#[track_caller]
pub fn assert_stores_alike(table: &Table, mapping: &SurveyMapping) -> (Table, SurveyMapping) {
    let (reading, survey) = read(table, mapping);
    let (kept, kept_mapping) = stored(table, mapping, false).unwrap();
    let (again, reopened) = read(&kept, &kept_mapping);
    let (survey, reopened) = (survey.unwrap(), reopened.unwrap());
    assert_same_answers(&reopened, &survey);
    assert_eq!((&again.notes, &again.cautions), (&reading.notes, &reading.cautions));
    assert_eq!((&reopened.drivers, &reopened.segments), (&survey.drivers, &survey.segments));
    for (after, before) in reopened.respondents.iter().zip(&survey.respondents) {
        assert_eq!(
            (after.serial, after.segments, &after.name),
            (before.serial, before.segments, &before.serial.to_string())
        );
    }
    (kept, kept_mapping)
}

#[test]
fn a_stored_survey_names_nobody_and_reads_the_same() {
    let mut table = personal(1).table();
    table.columns[2].codebook = [("Secret corner shop".to_string(), 9.0)].into();
    let mut mapping = read(&table, &Default::default()).0.mapping;
    mapping.brands.insert("Secret corner shop".into(), Some("Birch".into()));
    let (kept, kept_mapping) = assert_stores_alike(&table, &mapping);
    let all = everything(&kept, &kept_mapping);
    assert!(!all.contains("secret"), "{}", &all[all.find("secret").unwrap().saturating_sub(60)..][..120]);
    assert_eq!((kept.rows(), &kept.cautions[..]), (297, &["Left out 3 unfinished answers.".to_string()][..]));
    assert_stores_alike(&kept, &kept_mapping);

    let mut next = personal(2);
    next.change("last_brand", |_, cell| cell.replace("Secret corner shop", "Birch"));
    assert_same_answers(&read(&next.table(), &kept_mapping).1.unwrap(), &unasked(&next.table()));

    let (with_ids, _) = stored(&table, &mapping, true).unwrap();
    assert_eq!(with_ids.columns[0].cells.at(0), "secret3@example.org");
}

#[test]
fn a_row_for_each_brand_keeps_one_serial_for_each_respondent() {
    let wide = Market::new(1).sheet();
    let mut long = Sheet { columns: vec![("brand".into(), (0..1_200).map(|row| BRANDS[row / 300].into()).collect())] };
    for (header, cells) in &wide.columns[..6] {
        long.add(header, |row| cells[row % 300].clone());
    }
    for grid in wide.columns[6..].chunks(4) {
        long.add(grid[0].0.split_once(" [").unwrap().0, |row| grid[row / 300].1[row % 300].clone());
    }
    long.change("respondent", |_, id| format!("Secret {id}"));
    long.change("wave", |row, cell| if row % 300 == 5 { "secret wave" } else { cell }.into());
    assert_reads_as(&long, &wide);
    let (kept, mapping) = assert_stores_alike(&long.table(), &Default::default());
    assert!(!everything(&kept, &mapping).contains("secret"));
}

#[test]
fn ids_show_on_screen_and_in_the_list_but_not_in_the_report() {
    let mut sheet = personal(1);
    sheet.change("last_brand", |_, cell| cell.replace("Secret corner shop", "Birch"));
    let mut tab = Tab::file(Kind::Survey, "a.csv", sheet.csv());
    assert!(format!("{:?}", tab.show(Topic::Equity).sections).contains("Respondent secret3@example.org spends"));
    let report = format!("{:?}", tab.show(Topic::Report).sections).to_lowercase();
    assert!(report.contains("respondent 1 spends") && !report.contains("secret"));
    let list = tab.people();
    assert!(list.contains("secret4@example.org,2,"), "{}", &list[..400]);
    assert_eq!(survey(sheet.csv(), json!({ "customers": true })).customers[0].name, "secret3@example.org");
}
