//! A project's next file.

use super::*;
use crate::support::*;
use customer_equity::internal::input::file::Location;
use customer_equity::internal::lab::Event;

fn next_wave(tab: &mut Tab, bytes: impl AsRef<[u8]>) -> String {
    let file = tab.upload("next.csv", bytes);
    tab.edit(Command::NextWave(file));
    tab.project().dataset().changes.join(" ")
}

/// By driver, so that their order does not matter.
fn effects(tab: &mut Tab) -> Vec<Vec<String>> {
    let table = tab.glance(Topic::Drivers).sections.remove(0).exhibits.remove(0).table;
    let mut rows: Vec<Vec<String>> =
        (0..table.rows()).map(|row| table.columns.iter().map(|column| column.show(row, "$")).collect()).collect();
    rows.sort();
    rows
}

#[test]
fn a_surveys_next_wave_reads_as_it_does_alone_and_says_what_changed() {
    let Some(first) = reference("qualtrics.csv") else { return };
    for (name, words) in
        [("renumbered", "Renumbered"), ("new-brand", "Zephyr"), ("question-dropped", "No longer asked")]
    {
        let next = reference(&format!("raw/wave-{name}.csv")).unwrap();
        let mut alone = Tab::file(Kind::Survey, "next.csv", &next);
        let mut open = Tab::file(Kind::Survey, "first.csv", &first);
        for mut tab in [open.reopened(), open] {
            let before = effects(&mut tab);
            let changes = next_wave(&mut tab, &next);
            assert!(changes.contains(words), "{name}: {changes}");
            assert_eq!(effects(&mut tab), effects(&mut alone), "{name}");
            assert_eq!(tab.desk().data.summary, alone.desk().data.summary);
            tab.act(Event::Undo);
            assert_eq!(effects(&mut tab), before);
        }
    }
}

#[test]
fn an_initiative_follows_its_question_through_a_new_name_and_a_new_number() {
    let Some(first) = reference("qualtrics.csv") else { return };
    let mut tab = Tab::file(Kind::Survey, "first.csv", first);
    for (place, lever) in tab.glance(Topic::Initiatives).facts.levers.into_iter().enumerate() {
        tab.edit(Command::AddInitiative { cost: 100.0, shift: Some(Shift::new(lever.id, 0.01)) });
        tab.edit(tab.renaming_driver(&lever.name, &format!("Driver {place}")));
    }
    let before = tab.page().facts.returns.clone();
    // The same answers under other numbers.
    next_wave(&mut tab, reference("raw/wave-renumbered.csv").unwrap());
    assert!(before.len() > 3 && tab.page().facts.returns == before);
}

#[test]
fn a_panels_next_wave_keeps_its_marketing_file_and_counts_its_own_customers() {
    let mut tab = Tab::file(Kind::Panel, "a.csv", grocery(250, 30));
    let rows: String = (1..=30).map(|week| format!("Tuppence,{week},{}\n", week % 7 * 100)).collect();
    let file = tab.upload("marketing.csv", format!("brand,week,television\n{rows}"));
    tab.edit(Command::Marketing(Some(file)));
    tab.edit(Command::Choose(Choice::WholeMarket(true)));
    let next = grocery(400, 30);
    for mut tab in [tab.reopened(), tab] {
        next_wave(&mut tab, &next);
        let facts = tab.glance(Topic::EquityOverTime).facts;
        assert!(facts.marketing.contains(&"television".into()), "{:?}", facts.marketing);
        assert_eq!(facts.in_force[&Setting::Population], read_panel(&next, json!({})).buyers() as f64);
    }
}

#[test]
fn a_files_only_brand_stays_in_focus_when_a_larger_rival_joins() {
    let all = grocery(400, 30);
    let rows = all.lines().filter(|row| row.starts_with("household") || row.contains("Hearthwick"));
    let mut tab = Tab::file(Kind::Panel, "a.csv", rows.collect::<Vec<_>>().join("\n"));
    next_wave(&mut tab, all);
    assert!(tab.glance(Topic::EquityOverTime).sections[0].lead.starts_with("Hearthwick's"));
}

fn workbook(sheets: &[(&str, String)]) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, csv) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (line, row) in csv.lines().zip(0..) {
            sheet.write_row(row, 0, line.split(',')).unwrap();
        }
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn the_next_wave_is_read_from_the_chosen_sheet_if_it_has_one() {
    let mut tab = Tab::file(Kind::Survey, "a.xlsx", workbook(&[("All", airline(90)), ("North", airline(60))]));
    tab.edit(Command::Relocate(Location { sheet: Some("North".into()), header_row: None }));
    next_wave(&mut tab, workbook(&[("All", airline(95)), ("North", airline(65))]));
    assert!(tab.desk().data.summary.starts_with("65 "));
    next_wave(&mut tab, workbook(&[("May", airline(70))]));
    assert!(tab.desk().data.summary.starts_with("70 ") && tab.desk().data.cautions()[0].contains("no sheet"));
}
