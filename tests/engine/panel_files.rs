//! One panel as different shops and spreadsheets write it gives one result, or a question.

use crate::panel_laws::assert_same;
use crate::support::*;
use chrono::NaiveDate;
use customer_equity::analyze_panel;

/// The panel with dates for weeks, spread over each week's days. The first and last day both occur.
fn dated(csv: &str, spell: impl Fn(NaiveDate) -> String) -> String {
    edited(csv, |row, cells| {
        cells[1] = cells[1].parse::<i32>().map_or("date".into(), |week| {
            spell(NaiveDate::from_epoch_days(19_000 + 7 * week + row as i32 % 7).unwrap())
        })
    })
}

fn csv() -> String {
    grocery(800, 60)
}

/// The default forecast also uses the day and the date, which week numbers do not have.
fn by_week() -> Value {
    json!({ "timingModel": "BG/BB" })
}

#[test]
fn every_way_of_writing_time() {
    let clean = panel(dated(&csv(), |date| date.to_string()), json!({}));
    assert_same(&panel(csv(), by_week()), &panel(dated(&csv(), |date| date.to_string()), by_week()));
    for format in [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y 4:05 PM",
        "%d.%m.%Y",
        "%d-%b-%Y",
        "\"%B %-d, %Y\"",
        "%Y%m%d",
        "%Y-%m-%dT23:59:00Z",
    ] {
        assert_same(&clean, &panel(dated(&csv(), |date| date.format(format).to_string()), json!({})));
    }
    let clean = panel(csv(), json!({}));
    let weeks = |spell: fn(usize, usize) -> String| {
        edited(&csv(), |_, cells| {
            cells[1] = cells[1]
                .parse::<usize>()
                .map_or(spell(0, 0), |week| spell(2021 + (week + 30) / 52, (week + 30) % 52 + 1))
        })
    };
    assert_same(
        &clean,
        &panel(weeks(|year, week| if year == 0 { "week".into() } else { format!("{year}{week:02}") }), json!({})),
    );
    assert_same(
        &clean,
        &panel(weeks(|year, week| if year == 0 { "year,week".into() } else { format!("{year},W{week}") }), json!({})),
    );
    let mondays = edited(&csv(), |_, cells| {
        cells[1] = cells[1]
            .parse::<i32>()
            .map_or("Week commencing".into(), |week| NaiveDate::from_epoch_days(19_002 + 7 * week).unwrap().to_string())
    });
    assert_same(&panel(csv(), by_week()), &panel(mondays, by_week()));
}

#[test]
fn a_last_week_that_is_cut_short_is_left_out() {
    let analysed = try_panel(
        dated(&csv(), |date| date.to_string())
            + &format!("1,{},Tuppence,1,250,4,4,0,0\n", NaiveDate::from_epoch_days(19_000 + 7 * 61).unwrap()),
        by_week(),
    )
    .unwrap();
    assert_same(&panel(csv(), by_week()), &analysed.result);
    assert!(analysed.notes[0].contains("Left out the last week"));
}

#[test]
fn months_are_calendar_months() {
    let data = read_panel(
        "customer,date,spend\na,2024-01-15,1\nb,2024-02-29,1\na,2024-03-01,1\na,2024-03-31,1\n",
        json!({ "period": "month" }),
    );
    assert_eq!(data.calendar.labels, ["2024-01", "2024-02", "2024-03"]);
    assert_eq!(data.brands[0].revenue, [(0, 1.0), (1, 1.0), (2, 2.0)]);
}

#[test]
fn what_could_be_wrong_unseen_is_asked() {
    let early = edited(&csv(), |row, cells| {
        cells[1] = cells[1]
            .parse::<usize>()
            .map_or("date".into(), |week| format!("{:02}/{:02}/2024", 1 + row % 12, 1 + week % 12))
    });
    assert_refused(try_panel(&early, json!({})), &["could be", "2024 or", "mapping.dateOrder"]);
    assert!(try_panel(&early, json!({ "mapping": { "dateOrder": "dayFirst" } })).is_ok());
    let slip = csv() + "1,600,Tuppence,1,250,4,4,0,0\n";
    assert_refused(try_panel(&slip, json!({})), &["\"600\" lies far in time"]);
    assert_same(&panel(csv(), json!({})), &panel(&slip, json!({ "mapping": { "keepStrayDates": false } })));
    assert_refused(
        try_panel("household;week;spend\n1;1;1.200\n1;5;3\n", json!({})),
        &["row 2", "could be 1.2 or 1200"],
    );
    assert_refused(try_panel(csv().replacen("\n2,", "\n1.23457E+11,", 1), json!({})), &["rounded"]);
}

#[test]
fn a_shops_own_columns() {
    let clean = panel(csv(), json!({}));
    let shop = edited(&csv(), |row, cells| {
        *cells = match row {
            0 => ["Order ID", "Customer Email", "WeekNo", "Brand", "Qty", "Unit Price", "Category"]
                .map(String::from)
                .into(),
            _ => {
                let address = if row % 2 == 0 {
                    format!("c{}@example.com", cells[0])
                } else {
                    format!("C{}@Example.com", cells[0])
                };
                let price = cells[5].parse::<f64>().unwrap() / cells[4].parse::<f64>().unwrap();
                vec![
                    row.to_string(),
                    address,
                    cells[1].clone(),
                    cells[2].replace("Marlow Roast", ["Marlow Roast", "Marlow"][row % 2]),
                    cells[4].clone(),
                    format!("€{price:.8}"),
                    "Coffee".into(),
                ]
            }
        };
    });
    let others = "0,,5,Tuppence,1,4,Coffee\n0,Guest,5,Tuppence,1,4,Coffee\n0,c1@example.com,5,Tuppence,1,4,Tea\n";
    let analysed = try_panel(shop + others, json!({ "customers": true, "mapping": { "filter": { "Category": ["coffee"] }, "brands": { "Marlow": "Marlow Roast" } } })).unwrap();
    assert_same(&clean, &analysed.result);
    assert!(analysed.notes.iter().any(|note| note.starts_with("Left out 2 of") && note.contains("no customer")));
    assert!(analysed.result.brands[0].customers.iter().all(|customer| customer.household.ends_with("xample.com")));
}

#[test]
fn with_no_quantity_and_no_brand_spend_is_what_is_bought() {
    let bare = edited(&csv(), |_, cells| *cells = [0, 1, 5].map(|at| cells[at].clone()).into());
    let priced_at_one =
        edited(&bare, |row, cells| cells.push(if row == 0 { "quantity".into() } else { cells[2].clone() }));
    assert_same(&panel(priced_at_one, json!({})), &panel(&bare, json!({})));
    assert_eq!(panel(bare, json!({})).brands[0].name, "All");
}

#[test]
fn a_brand_called_total_is_no_total_row() {
    let brand_first = edited(&csv().replace("Tuppence", "Total"), |_, cells| cells.swap(0, 2));
    assert_same(&panel(csv(), json!({})), &panel(brand_first + "Grand total,,,1,2,3,4,,\n", json!({})));
}

#[test]
fn marketing_can_come_in_a_second_file() {
    let mut weeks: Vec<String> = edited(&csv(), |_, cells| *cells = [2, 1, 7, 8].map(|at| cells[at].clone()).into())
        .lines()
        .map(|line| format!("{line}\n"))
        .collect();
    weeks[1..].sort();
    weeks.dedup();
    let (purchases, settings) =
        (edited(&csv(), |_, cells| cells.truncate(7)), json!({ "promotion": { "variable": "Display" } }));
    let joined = analyze_panel(
        source(&purchases),
        Some(source(&weeks.concat())),
        &serde_json::from_value(settings.clone()).unwrap(),
    )
    .unwrap()
    .result;
    let elasticity = |result: customer_equity::panel::PanelResult| {
        result.brands[0].promotion.as_ref().unwrap().sales_elasticity.unwrap()
    };
    assert_near(elasticity(joined), elasticity(panel(csv(), settings)), 1e-9);
}

#[test]
fn a_workbook_is_searched_for_its_data() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().set_name("Notes").unwrap().write(0, 0, "About this file").unwrap();
    let (sheet, date) =
        (book.add_worksheet().set_name("Sales").unwrap(), rust_xlsxwriter::Format::new().set_num_format("dd/mm/yyyy"));
    for (line, row) in dated(&csv(), |date| (date.to_epoch_days() + 25_569).to_string()).lines().zip(3..) {
        for (cell, column) in line.split(',').zip(1..) {
            match cell.parse::<f64>() {
                Ok(number) if column == 2 => sheet.write_with_format(row, column, number, &date),
                Ok(number) => sheet.write(row, column, number),
                Err(_) => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
    let bytes = book.save_to_buffer().unwrap();
    assert_same(&panel(csv(), by_week()), &panel(&bytes, by_week()));
    assert_refused(try_panel(&bytes, json!({ "mapping": { "sheet": "Costs" } })), &["no sheet \"Costs\"", "\"Sales\""]);
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_refused(try_panel("1\n".repeat(6_000_002), json!({})), &["limit of 6,000,000 rows"]);
    let mut bomb = customer_equity::internal::export::archive([(
        "xl/worksheets/sheet1.xml".to_string(),
        vec![b' '; 1_000].into(),
    )])
    .unwrap();
    // The central directory's entry says how large the part unpacks.
    let entry = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
    assert_refused(try_panel(&bomb, json!({})), &["limit of 500,000,000 bytes", "save the data as CSV"]);
    bomb[entry + 24..entry + 28].copy_from_slice(&10_u32.to_le_bytes());
    assert_refused(try_panel(&bomb, json!({})), &["cannot be read as a workbook"]);
}

#[test]
fn weekly_totals_are_not_taken_for_purchases() {
    let weeks: String = (1..40).map(|week| format!("{week},{}.5,{}\n", 900 + 7 * week, week % 2)).collect();
    assert_refused(try_panel(format!("week,sales,deal\n{weeks}"), json!({})), &["sales totals"]);
    let orders: String = (1..40).map(|week| format!("{week},p{}@example.com,9.5\n", week % 12)).collect();
    assert_refused(try_panel(format!("week,contact,total\n{orders}"), json!({})), &["could be \"contact\""]);
}
