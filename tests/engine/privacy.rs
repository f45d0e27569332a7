//! Real ids are for the screen and the customer list. Cautions go wherever a figure does.

use crate::shop::*;
use crate::support::*;
use crate::tab::{Tab, unzipped};
use customer_equity::internal::export::{Document, deck, workbook};
use customer_equity::internal::lab::Event;
use customer_equity::internal::project::{Command, Kind, Mapping};
use customer_equity::internal::report::Topic;

fn text(archive: &[u8]) -> String {
    unzipped(archive).into_iter().map(|(_, text)| text).collect()
}

/// Customers go by phone number, and one salesperson's orders are kept.
fn tab() -> Tab {
    let mut sheet = Sheet::of(&orders(1));
    sheet.add("Served by", |row| if row[0].ends_with('0') { "Odo Varn" } else { "Isa Quell" }.into());
    sheet.add("Status", |row| if row[0] == "1111" { "Cancelled - ring Ned Orrin" } else { "Paid" }.into());
    for row in &mut sheet.rows {
        row[1] = format!("+44 7700 900{:0>3}", row[1]);
        row[4] = if row[0].ends_with('0') { "77.77".into() } else { row[4].clone() };
        row[0].insert_str(0, "INV-");
    }
    let mapping = Mapping::Panel(serde_json::from_value(json!({ "filter": { "Served by": ["Isa Quell"] } })).unwrap());
    let mut tab = Tab::file(Kind::Panel, "orders.csv", sheet.csv());
    tab.edit(Command::Map(Box::new(mapping)));
    tab
}

#[test]
fn projects_and_reports_hold_serial_numbers() {
    let mut tab = tab();
    let (report, saved) = (tab.show(Topic::Report), tab.save());
    for private in ["7700", "Quell", "Varn", "Orrin", "77.77", "INV-"] {
        assert!(
            !text(&saved).contains(private) && !format!("{:?}", report.sections).contains(&format!("{private} ")),
            "{private}"
        );
    }
    assert!(Tab::file(Kind::Panel, "a.celab", saved).show(Topic::Report) == report);

    assert!(format!("{:?}", tab.show(Topic::Customers).sections).contains("+44 7700 900"));
    let list = tab.people();
    assert!(list.lines().any(|row| row.starts_with("'+44 7700 900017,") && row.contains(",No. 0")));
}

#[test]
fn ids_are_kept_only_by_choice_and_never_on_the_device() {
    let mut tab = tab();
    tab.edit(Command::KeepIds(true));
    let saved = tab.save();
    assert!(text(&saved).contains("+44 7700 900017") && !text(&saved).contains("Varn"));
    tab.act(Event::Keep(true));
    let kept = &tab.kept["tab-1"];
    assert!(!text(&kept.data).contains("7700") && !String::from_utf8_lossy(&kept.work).contains("7700"));
    assert!(Tab::file(Kind::Panel, "a.celab", saved).show(Topic::Customers) == tab.show(Topic::Customers));
}

#[test]
fn what_was_left_out_stands_beside_each_headline_and_in_each_export() {
    let mut tab = tab();
    let sections = tab.show(Topic::Report).sections;
    let says = |text: &str| text.contains("by the filter");
    for section in sections.iter().filter(|section| !section.figures.is_empty()) {
        assert!(section.cautions.iter().any(|caution| says(caution)), "{}", section.title);
    }
    let document =
        Document { title: "A".into(), currency: "$".into(), sections, theme: Default::default(), logo: None };
    assert!(says(&text(&workbook::write(&document).unwrap())) && says(&text(&deck::write(&document, &[]).unwrap())));
    assert!(says(&tab.people()));
}

#[test]
fn a_failed_holdout_stands_beside_the_headline() {
    // Half the trade stops in the last third, which the first two cannot foretell.
    let mut orders = orders(2);
    orders.retain(|order| order.day < 2 * DAYS / 3 || order.number % 2 == 0);
    let mut tab = Tab::file(Kind::Panel, "a.csv", Sheet::of(&orders).csv());
    let cautions = tab.show(Topic::EquityOverTime).sections.remove(0).cautions;
    assert!(cautions.iter().any(|caution| caution.contains("typically off by")), "{cautions:?}");
}
