//! Pick-any grids, expanded and coded headers, and trackers: each layout gives its plain twin's answers.

use crate::support::*;
use crate::survey_sheet::*;
use customer_equity::internal::input::survey::{SurveyRole, read};

/// A survey whose ratings are ticks.
fn ticked(brands: [&'static str; 4]) -> Sheet {
    let mut sheet = Market { brands, ..Market::new(1) }.sheet();
    sheet.change_ratings(|_, cell| u8::from(point(cell) > 3).to_string());
    sheet
}

#[test]
fn brands_whose_names_contain_one_another_stay_apart() {
    let clean = Market { brands: ["Fizz", "Fizz Zero", "Diet Fizz", "Zing"], ..Market::new(1) }.sheet();
    for layout in ["Q3. [#] @", "# - @", "# @"] {
        let mut worded = clean.clone();
        worded.rename(|header| match header.trim_end_matches(']').split_once(" [") {
            Some((stem, brand)) => layout.replace('#', stem).replace('@', brand),
            None => header.into(),
        });
        assert_reads_as(&worded, &clean);
    }
}

#[test]
fn a_longer_name_without_ratings_is_not_the_brand_that_it_starts_with() {
    let with = |answer: &str| {
        let mut sheet = Market::new(1).sheet();
        sheet.scatter("last_brand", answer, 0.1, 1);
        sheet.rename(|header| header.replace("last_brand", "Which did you buy last?"));
        sheet
    };
    assert_reads_as(&with("Alder Zero"), &with("Other"));
    assert_reads_as(&with("Alder Airlines"), &with("Alder"));
    assert_reads_as(&with("None of these"), &with(""));
}

#[test]
fn a_common_answer_may_be_the_rated_brand_that_nobody_named() {
    let clean = Market::new(1).sheet();
    let mut renamed = clean.clone();
    renamed.change("last_brand", |_, cell| cell.replace("Cedar", "Evergreen"));
    renamed.rename(|header| header.replace("last_brand", "Which did you buy last?"));
    assert_asks(&renamed, "\"Evergreen\"", "It is Cedar", &clean);
}

#[test]
fn amounts_with_two_levels_are_not_ticks() {
    let mut sheet = ticked(BRANDS);
    sheet.change("Price", |_, cell| (20 * point(cell)).to_string());
    assert!(unasked(&sheet.table()).ratings.contains(&20.0));
}

#[test]
fn ticks_in_columns() {
    let clean = ticked(BRANDS);
    for [on, off] in [["@", ""], ["@", "0"], ["@", "NO TO @"], ["Checked", "Unchecked"], ["1", "-99"], ["#", ""]] {
        let mut marked = clean.clone();
        for driver in DRIVERS {
            for (brand, number) in BRANDS.iter().zip(1..) {
                let mark = |cell: &str| if cell == "1" { on } else { off }.replace('@', brand);
                marked.change(&format!("{driver} [{brand}]"), |_, cell| mark(cell).replace('#', &format!("{number}")));
            }
            marked.add(&format!("{driver} [None of these]"), |row| if row % 9 == 0 { "1" } else { "" }.into());
        }
        assert_reads_as(&marked, &clean);
    }
}

#[test]
fn ticks_in_one_cell() {
    for brands in [BRANDS, ["Fizz", "Fizz Zero", "Smith, Jones & Co", "Diet Fizz"]] {
        let clean = ticked(brands);
        for separator in [";", "; ", ", ", ",", "|", " / ", "\n"] {
            let mut listed = clean.clone();
            for driver in DRIVERS {
                let columns = listed.remove(driver);
                listed.add(&format!("Which are good on: {driver}?"), |row| {
                    let on = brands.iter().zip(&columns).filter(|(_, (_, cells))| cells[row] == "1");
                    let list = on.map(|(brand, _)| *brand).collect::<Vec<_>>().join(separator);
                    match row {
                        _ if list.is_empty() && row % 2 == 0 => "None of these".into(),
                        5 => format!("{list}{separator}ask Jo"),
                        _ => list,
                    }
                });
            }
            assert_reads_as(&listed, &clean);
            assert_eq!(unasked(&listed.table()).drivers, DRIVERS);
        }
    }
}

#[test]
fn a_column_for_each_row_and_answer() {
    let clean = Market::new(2).sheet();
    let agreement = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"];
    for labels in [["1", "2", "3", "4", "5"], ["1 - Poor", "2", "3", "4", "5 - Great"], agreement] {
        let mut expanded = clean.clone();
        for driver in DRIVERS {
            for (brand, (_, cells)) in BRANDS.iter().zip(expanded.remove(driver)) {
                for (label, own) in labels.iter().zip(1..) {
                    let cell = |row: usize| if point(&cells[row]) == own { label.to_string() } else { String::new() };
                    expanded.add(&format!("{driver} - {brand} - {label}"), cell);
                }
            }
        }
        let (_, last) = expanded.remove("last_brand").remove(0);
        for brand in BRANDS {
            let cell = |row: usize| if last[row] == brand { brand } else { "" }.into();
            expanded.add(&format!("Which did you buy last? - {brand}"), cell);
        }
        assert_reads_as(&expanded, &clean);
    }
}

#[test]
fn visits_to_each_brand_add_up_to_the_frequency_and_drive_nothing() {
    let visits = |row: usize, brand: usize| (row * 7 + brand * (1 + row % 5)) % 3;
    let (mut tracker, mut clean) = (Market::new(3).sheet(), Market::new(3).sheet());
    clean.change("purchases", |row, _| (2 * (0..4).map(|brand| visits(row, brand)).sum::<usize>()).to_string());
    tracker.remove("purchases");
    for (index, brand) in BRANDS.iter().enumerate() {
        tracker.add(&format!("Visits in the past 6 months: {brand}"), |row| visits(row, index).to_string());
        for (number, occasion) in ["Morning", "Noon", "Night"].iter().enumerate() {
            tracker.add(&format!("Visits by hour - {brand}: {occasion}"), |row| visits(row, number).to_string());
            tracker.add(&format!("Trips by meal - {occasion}: {brand}"), |row| visits(row, number).to_string());
        }
    }
    assert_reads_as(&tracker, &clean);
}

fn coded_headers() -> Sheet {
    let mut coded = Market::new(4).sheet();
    for (number, (header, _)) in coded.columns.iter_mut().skip(6).enumerate() {
        *header = format!("X{}M{}", 5 + number / 4, 1 + number % 4);
    }
    coded.change("last_brand", |_, cell| (101 + BRANDS.iter().position(|own| *own == cell).unwrap()).to_string());
    coded
}

#[test]
fn coded_headers_are_assigned_by_their_pattern() {
    let clean = Market { brands: ["Brand 1", "Brand 2", "Brand 3", "Brand 4"], ..Market::new(4) }.sheet();
    let (survey, _, asked) = answering(&coded_headers().table(), &["Each group is a driver", "101 is Brand 1"]);
    assert!(asked.contains("groups of 4: X5, X6, X7 and X8"), "{asked}");
    assert_same_answers(&survey, &unasked(&clean.table()));
}

#[test]
fn a_coded_grid_takes_a_role_as_one_question() {
    let (reading, _) = read(&coded_headers().table(), &Default::default());
    let question = reading.outline(&[]).into_iter().find(|question| question.title == "X6").unwrap();
    let rated = reading
        .entries_as(&question, SurveyRole::Rating)
        .into_iter()
        .map(|own| format!("{} {}", own.driver_name(), own.brand.as_ref().unwrap()));
    assert_eq!(rated.collect::<Vec<_>>(), ["X6 Brand 1", "X6 Brand 2", "X6 Brand 3", "X6 Brand 4"]);
}

#[test]
fn a_survey_of_ones_own_provider_is_told_why_it_cannot_be_fitted() {
    let mut own = Market::new(5).sheet();
    own.columns
        .retain(|(header, _)| !header.contains('[') || header.ends_with("[Alder]") && !header.starts_with("intent"));
    for (last, layout) in [("Main provider", "Satisfaction with: #"), ("last_brand", "# [last brand]")] {
        let mut sheet = own.clone();
        sheet.rename(|header| match header.split_once(" [") {
            Some((driver, _)) => layout.replace('#', driver),
            None => header.replace("last_brand", last),
        });
        assert_refused(try_survey(sheet.csv(), json!({})), &[last, "only their own provider"]);
    }
    let mut routed = Market::new(5).sheet();
    let last = routed.columns[2].1.clone();
    for (driver, brand) in DRIVERS.iter().flat_map(|driver| BRANDS.map(|brand| (driver, brand))) {
        routed.change(&format!("{driver} [{brand}]"), |row, cell| if last[row] == brand { cell } else { "" }.into());
    }
    assert_refused(try_survey(routed.csv(), json!({})), &["only their own provider"]);
}
