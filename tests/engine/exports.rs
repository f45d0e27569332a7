//! Exhibits are whole, and users' text stays text wherever they go.

use crate::support::*;
use crate::tab::{Tab, unzipped};
use calamine::{Data, Reader};
use customer_equity::internal::export::{Document, Picture, text};
use customer_equity::internal::lab::Event;
use customer_equity::internal::project::Kind;
use customer_equity::internal::report::{Exhibit, Section, Theme, Topic};
use customer_equity::internal::session::Office;

fn hostile() -> Vec<Section> {
    let csv = airline(150).replace("Norvik", "=1+1").replace("Kestrel", "<b>&").replace("Punctuality", "@SUM(A1)");
    Tab::file(Kind::Survey, "a.csv", csv).with_example_initiatives().show(Topic::Report).sections
}

fn document(sections: Vec<Section>) -> Box<Document> {
    Box::new(Document { title: "<i>".into(), currency: "€".into(), sections, theme: Theme::default(), logo: None })
}

fn exhibits(sections: &[Section]) -> impl Iterator<Item = &Exhibit> {
    sections.iter().flat_map(|section| &section.exhibits)
}

#[test]
fn every_exhibit_has_its_finding_table_formula_and_source() {
    for kind in [Kind::Survey, Kind::Panel] {
        let sections = Tab::example(kind).show(Topic::Report).sections;
        for exhibit in exhibits(&sections[..sections.len() - 1]) {
            let Exhibit { id, finding, table, method, .. } = exhibit;
            assert!(
                finding.ends_with('.')
                    && table.rows() > 0
                    && table.columns.iter().all(|column| column.cells.len() == table.rows()),
                "{id}"
            );
            assert!(
                !method.source.is_empty()
                    && !method.formulas.is_empty()
                    && method.formulas.iter().all(|formula| !formula.contains("merror")),
                "{id}"
            );
        }
    }
}

#[test]
fn the_workbook_has_real_numbers_native_charts_and_no_formula() {
    let sections = hostile();
    let bytes = Tab::new(1).download(Event::Write(Office::Workbook(document(sections.clone()))));
    let parts = unzipped(&bytes);
    assert_eq!(
        parts.iter().filter(|(name, _)| name.starts_with("xl/charts/chart")).count(),
        exhibits(&sections).filter(|exhibit| exhibit.chart.is_some()).count()
    );
    assert!(parts.iter().all(|(name, xml)| !name.contains("worksheets") || !xml.contains("<f>")));
    let mut book = calamine::open_workbook_auto_from_rs(std::io::Cursor::new(bytes)).unwrap();
    assert!(book.sheet_names().contains(&"Assumptions".into()));
    let sheet = book.worksheet_range("Equity").unwrap();
    let row = sheet.rows().find(|row| row[0] == Data::String("=1+1".into())).unwrap();
    assert_eq!(row[1], Data::Float(survey(airline(150), json!({})).brands[0].customer_equity));
}

#[test]
fn the_deck_is_well_formed_and_keeps_markup_as_text() {
    let sections = hostile();
    let pictures = exhibits(&sections)
        .filter(|exhibit| exhibit.chart.is_some())
        .map(|_| Picture { png: Vec::new(), aspect: 2.0 })
        .collect();
    let parts = unzipped(&Tab::new(1).download(Event::Write(Office::Deck(document(sections), pictures))));
    for (name, xml) in parts.iter().filter(|(name, _)| !name.ends_with(".png")) {
        let mut reader = quick_xml::Reader::from_str(xml);
        while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
        assert!(!xml.contains("<b>") && !xml.contains("<i>"), "{name}");
    }
    assert!(parts.iter().any(|(_, xml)| xml.contains("<a:tbl>") && xml.contains("<a:t>&lt;b&gt;&amp;</a:t>")));
}

#[test]
fn copied_tables_and_drawn_charts_keep_text_as_text() {
    for exhibit in exhibits(&hostile()) {
        let [plain, html] = text::clipboard(&exhibit.table, "$", &[]);
        let csv = String::from_utf8(text::csv(&exhibit.table, &[])).unwrap();
        assert!(
            plain.split(['\t', '\n']).chain(csv.split([',', '\n'])).all(|cell| !cell.starts_with(['=', '@']))
                && !html.contains("<b>"),
            "{}",
            exhibit.id
        );
        #[cfg(feature = "charts")]
        for (chart, width) in exhibit.chart.iter().flat_map(|chart| [(chart, 300.0), (chart, 900.0)]) {
            let drawing = customer_equity::internal::chart::draw(chart, width, &Theme::default(), "$");
            assert!(
                !drawing.svg.contains("<b>") && !drawing.svg.contains("NaN") && !drawing.spots.is_empty(),
                "{}",
                exhibit.id
            );
        }
    }
}
