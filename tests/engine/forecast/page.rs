//! The forecast in a project.

use super::firm::*;
use crate::support::*;
use crate::tab::{Tab, parts, unzipped, zipped};
use customer_equity::internal::project::{Choice, Command, Kind};
use customer_equity::internal::report::Topic;
use customer_equity::panel::TimingModel;

fn shop() -> String {
    with_channels(&csv(&Firm { won: 1.0, social: [0.4, 2.0, 1.0], season: CHRISTMAS, ..SHOP }.orders(800), 800))
}

#[test]
fn a_firm_is_told_of_customers_and_orders() {
    let mut tab = Tab::file(Kind::Panel, "a.csv", shop());
    let mut words = String::new();
    for section in tab.show(Topic::Report).sections.into_iter().filter(|own| own.title != "Promotions") {
        words += &format!("{:?}", (section.lead, section.basis, section.figures, section.cautions));
        for own in section.exhibits {
            words += &format!("{:?}", (own.title, own.finding, own.table, own.chart, own.method.text));
        }
    }
    for never in ["ousehold", "\"All\"", "market size"] {
        assert!(!words.contains(never), "{never}: {}", &words[words.find(never).unwrap().saturating_sub(80)..][..160]);
    }
    for always in ["and rising", "Had you run this on", "Backtest error", "A customer from \\\"Search\\\" pays"] {
        assert!(words.contains(always), "{always}");
    }
    assert!(tab.people().contains("Chance active,Orders next year,Revenue next year,Value,Low,High"));

    tab.edit(Command::Choose(Choice::WholeMarket(false)));
    assert!(tab.section(Topic::Customers).lead.contains("households"));
}

#[test]
fn a_season_from_a_file_is_saved_and_can_be_undone() {
    let mut tab = Tab::file(Kind::Panel, "a.csv", shop());
    let learned = tab.section(Topic::Forecast);
    let file = tab.upload("sales.csv", "Month,Sales\nJan,5\nFeb,6\n");
    tab.edit(Command::MonthlySales(file));
    assert!(tab.fault().unwrap().contains("sales.csv") && tab.project().assumptions.season.is_none());

    let rows: String =
        (1..=12).map(|month| format!("2022-{month:02},{}\n", if month == 7 { 1_300 } else { 100 })).collect();
    let file = tab.upload("sales.csv", format!("Month,Sales\n{rows}"));
    tab.edit(Command::MonthlySales(file));
    assert_eq!(tab.project().assumptions.season.unwrap()[5..8], [50.0, 650.0, 50.0]);
    let given = tab.section(Topic::Forecast);
    assert!(given != learned && tab.reopened().section(Topic::Forecast) == given);
    tab.act(customer_equity::internal::lab::Event::Undo);
    assert!(tab.section(Topic::Forecast) == learned);
}

#[test]
fn a_rare_trait_is_neither_saved_nor_shown() {
    let log = edited(&shop(), |row, cells| match row % 50 {
        _ if cells[0] == "C7" => cells[3] = "Referred by Ada Byron".into(),
        3 => cells[3] = format!(" {}", cells[3].to_uppercase()),
        _ => {}
    });
    let mut tab = Tab::file(Kind::Panel, "a.csv", log);
    let section = tab.section(Topic::Forecast);
    assert!(tab.reopened().section(Topic::Forecast) == section);
    let everything = format!("{section:?}{:?}", unzipped(&tab.save()));
    assert!(!everything.contains("Byron") && !everything.contains("SOCIAL") && everything.contains("Social"));
}

#[test]
fn format_2_takes_the_new_default_but_keeps_a_choice() {
    let opened = |size: &str| {
        let mut parts = parts(&Tab::file(Kind::Panel, "a.csv", grocery(200, 30)).save());
        let mut work: Value = serde_json::from_slice(&parts[0].1).unwrap();
        work["version"] = json!(2);
        work["content"]["project"]["assumptions"] =
            json!({ "timingModel": "BG/BB", "sizeModel": size, "isWholeMarket": false });
        parts[0].1 = work.to_string().into();
        Tab::file(Kind::Panel, "a.celab", zipped(parts)).project().assumptions.clone()
    };
    assert_eq!(opened("Normal/Normal"), Default::default());
    assert_eq!(opened("Gamma-Gamma").timing_model, Some(TimingModel::BgBb));
}
