//! Real ids are for the screen and the customer list. Cautions go wherever a figure does.

use crate::desk::{Desk, unzipped};
use crate::shop::*;
use crate::support::*;
use customer_equity::export::{Document, deck, workbook};
use customer_equity::report::Topic;
use customer_equity::session::{Export, Kind, Mapping, Request};

fn text(archive: &[u8]) -> String {
    unzipped(archive).into_iter().map(|(_, text)| text).collect()
}

/// Customers go by phone number, and one salesperson's orders are kept.
fn desk() -> Desk {
    let mut sheet = Sheet::of(&orders(1));
    sheet.add("Served by", |row| if row[0].ends_with('0') { "Odo Varn" } else { "Isa Quell" }.into());
    sheet.add("Status", |row| if row[0] == "1111" { "Cancelled - ring Ned Orrin" } else { "Paid" }.into());
    for row in &mut sheet.rows {
        row[1] = format!("+44 7700 900{:0>3}", row[1]);
        row[4] = if row[0].ends_with('0') { "77.77".into() } else { row[4].clone() };
        row[0].insert_str(0, "INV-");
    }
    let mapping = Mapping::Panel(serde_json::from_value(json!({ "filter": { "Served by": ["Isa Quell"] } })).unwrap());
    Desk::open(Request::Open { mapping, settings: Box::default() }, &[("orders.csv", sheet.csv().as_bytes())])
        .unwrap()
        .0
}

#[test]
fn projects_and_reports_hold_serial_numbers() {
    let mut desk = desk();
    let (report, saved) = (desk.show(Topic::Report), desk.save());
    for private in ["7700", "Quell", "Varn", "Orrin", "77.77", "INV-"] {
        assert!(
            !text(&saved).contains(private) && !format!("{:?}", report.sections).contains(&format!("{private} ")),
            "{private}"
        );
    }
    assert!(Desk::file(Kind::Panel, "a.celab", saved).unwrap().0.show(Topic::Report) == report);

    assert!(format!("{:?}", desk.show(Topic::Customers).sections).contains("+44 7700 900"));
    let list = String::from_utf8(desk.export(Export::People(Box::default(), Default::default()))).unwrap();
    assert!(list.lines().any(|row| row.starts_with("'+44 7700 900017,") && row.contains(",No. 0")));
}

#[test]
fn ids_are_kept_only_by_choice_and_never_on_the_device() {
    let mut desk = desk();
    desk.settings.keep_ids = true;
    let saved = desk.save();
    assert!(text(&saved).contains("+44 7700 900017") && !text(&saved).contains("Varn"));
    assert!(!text(&desk.export(Export::KeptCopy(Box::new(desk.settings.clone())))).contains("7700"));
    assert!(Desk::file(Kind::Panel, "a.celab", saved).unwrap().0.show(Topic::Customers) == desk.show(Topic::Customers));
}

#[test]
fn what_was_left_out_stands_beside_each_headline_and_in_each_export() {
    let mut desk = desk();
    let sections = desk.show(Topic::Report).sections;
    let says = |text: &str| text.contains("by the filter");
    for section in sections.iter().filter(|section| !section.figures.is_empty()) {
        assert!(section.cautions.iter().any(|caution| says(caution)), "{}", section.title);
    }
    let document =
        Document { title: "A".into(), currency: "$".into(), sections, theme: Default::default(), logo: None };
    assert!(says(&text(&workbook::write(&document).unwrap())) && says(&text(&deck::write(&document, &[]).unwrap())));
    assert!(says(&String::from_utf8(desk.export(Export::People(Box::default(), Default::default()))).unwrap()));
}

#[test]
fn a_failed_holdout_stands_beside_the_headline() {
    // Half the trade stops in the last third, which the first two cannot foretell.
    let mut orders = orders(2);
    orders.retain(|order| order.day < 2 * DAYS / 3 || order.number % 2 == 0);
    let mut desk = Desk::file(Kind::Panel, "a.csv", Sheet::of(&orders).csv()).unwrap().0;
    let cautions = desk.show(Topic::EquityOverTime).sections.remove(0).cautions;
    assert!(cautions.iter().any(|caution| caution.contains("too many purchases")), "{cautions:?}");
}
