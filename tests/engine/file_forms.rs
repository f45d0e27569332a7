//! Archives, aligned text, encodings and workbooks.

use crate::shop::*;
use crate::support::*;
use customer_equity::internal::export::archive;
use std::io::Write;

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    archive(parts.iter().map(|(name, text)| (name.to_string(), text.as_bytes().into()))).unwrap()
}

#[test]
fn an_archive_of_one_table_is_that_table() {
    let (csv, clean) = (Sheet::of(&orders(1)).csv(), twin(&orders(1), Order::total));
    assert_gives(
        zipped(&[("readme.txt", "Exported today"), ("__MACOSX/._a.csv", "x"), ("export/a.CSV", &csv)]),
        json!({}),
        &clean,
    );
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(csv.as_bytes()).unwrap();
    assert_gives(gzip.finish().unwrap(), json!({}), &clean);
    assert_refused(try_panel(zipped(&[("a.csv", &csv), ("b.csv", &csv)]), json!({})), &["\"a.csv\" and \"b.csv\""]);
}

#[test]
fn columns_aligned_by_spaces() {
    let orders = orders(2);
    let text = |header: &str, row: &dyn Fn(&Order) -> String| export(header, &orders, |order| vec![row(order)]);
    let note = |order: &Order| if order.number.is_multiple_of(4) { "gift wrap" } else { "" };
    for aligned in [
        text(" customer_id  date dollar_value", &|order| {
            format!(" {:05} {} {:>8.2}", order.customer, date(order.day).format("%Y%m%d"), order.total())
        }),
        text("Customer Name  Order Date  Amount\n-------------  ----------  ------", &|order| {
            format!(
                "Name {:<8}  {}  {:>6}",
                order.customer,
                date(order.day),
                order.total().to_string().replace('.', ",")
            )
        }),
        text("Sales report\n\nCustomer ID  Order Date           Note        Total", &|order| {
            format!("{:>11}  {} 10:00:00  {:<9} {:>7.2}", order.customer, date(order.day), note(order), order.total())
        }) + "(1200 rows)\n",
    ] {
        assert_gives(aligned, json!({}), &twin(&orders, Order::total));
    }
}

#[test]
fn money_in_any_encoding() {
    let orders = orders(3);
    for sign in [0xA3, 0x80, 0xA5] {
        let csv = export("Customer,Date,Amount", &orders, |order| {
            vec![format!("{},{},@{}", order.customer, date(order.day), order.total())]
        });
        assert_gives(
            csv.bytes().map(|byte| if byte == b'@' { sign } else { byte }).collect::<Vec<u8>>(),
            json!({}),
            &twin(&orders, Order::total),
        );
    }
}

#[test]
fn a_hidden_sheet_is_passed_over_and_a_second_like_it_is_asked_about() {
    let orders = orders(4);
    let book = |is_hidden: bool| {
        let mut book = rust_xlsxwriter::Workbook::new();
        for (name, sheet) in
            [("Clean", Sheet::of(&orders)), ("Raw", Sheet::of(&[&orders[..], &crate::shop::orders(5)].concat()))]
        {
            let page = book.add_worksheet().set_name(name).unwrap().set_hidden(is_hidden && name == "Raw");
            page.write_row(0, 0, sheet.header).unwrap().write_row_matrix(1, 0, sheet.rows).unwrap();
        }
        book.save_to_buffer().unwrap()
    };
    assert_gives(book(true), json!({}), &twin(&orders, Order::total));
    assert_refused(try_panel(book(false), json!({})), &["\"Clean\"", "\"Raw\"", "mapping.sheet"]);
    assert_gives(book(false), json!({ "sheet": "Clean" }), &twin(&orders, Order::total));
}

#[test]
fn a_far_cell_is_refused_before_the_sheet_is_laid_out() {
    let (orders, cell) = (orders(6), |text: &String| {
        format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
    });
    let sheet = Sheet::of(&orders);
    let rows: String = [&sheet.header]
        .into_iter()
        .chain(&sheet.rows)
        .map(|row| format!("<table:table-row>{}</table:table-row>", row.iter().map(cell).collect::<String>()))
        .collect();
    let ods = |last: &str| {
        let padding = r#"<table:table-row table:number-rows-repeated="1040000"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>"#;
        let content = format!(
            r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="Orders">{rows}{padding}{last}</table:table></office:spreadsheet></office:body></office:document-content>"#
        );
        zipped(&[
            ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
            ("META-INF/manifest.xml", "<manifest/>"),
            ("content.xml", &content),
        ])
    };
    assert_gives(ods(""), json!({}), &twin(&orders, Order::total));
    let far = format!(
        r#"<table:table-row><table:table-cell table:number-columns-repeated="80"/>{}</table:table-row>"#,
        cell(&"note".into())
    );
    assert_refused(try_panel(ods(&far), json!({})), &["a cell in column 81", "stray cell"]);
}

#[test]
fn an_spss_column_is_known_by_its_name_as_well_as_its_label() {
    let orders = orders(7);
    let mut table = table(export("household,date,spend", &orders, |order| {
        vec![format!("{},{},{}", order.customer, date(order.day), order.total())]
    }));
    for (column, label) in table.columns.iter_mut().zip(["Who it was", "When they came in", "What the till rang up"]) {
        column.wording = label.into();
    }
    let panel = customer_equity::internal::input::panel::read(&table, None, &Default::default()).1.unwrap();
    assert_eq!(panel.buyers(), 260);
}
