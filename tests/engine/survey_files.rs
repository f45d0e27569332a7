//! One survey as different tools and people write it gives one result, or a question.

use crate::support::*;
use crate::survey_laws::assert_same;
use customer_equity::internal::input::survey::{SurveyRole, read};

const BRANDS: [&str; 4] = ["Norvik", "Kestrel", "Skylark", "Lumen"];
const AGREEMENT: [&str; 5] = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"];
/// The first rating column.
const RATINGS: usize = 9;

/// The survey with questions for headers and labels for ratings. `heading` joins a grid's question and its item.
fn worded(csv: &str, heading: impl Fn(usize, &str, &str) -> String) -> String {
    edited(csv, |row, cells| {
        for (index, cell) in cells.iter_mut().enumerate() {
            *cell = match (row, index, cell.trim_end_matches(']').split_once(" [")) {
                (0, 0..5, _) => [
                    "Timestamp",
                    "Why do you travel?",
                    "Which airline did you last fly?",
                    "How many times a year do you fly?",
                    "What does a ticket cost you?",
                ][index]
                    .into(),
                (0, _, Some(("intent", brand))) => {
                    heading(index, "What is the chance that you fly each next time?", brand)
                }
                (0, _, Some((driver, "last brand"))) => heading(index, "About the airline that you flew last", driver),
                (0, _, Some((driver, brand))) => {
                    heading(index, &format!("Q{}. It does well on: {driver}", index.div_ceil(4)), brand)
                }
                (_, RATINGS.., _) => AGREEMENT[cell.parse::<usize>().unwrap() - 1].into(),
                _ => continue,
            };
        }
    })
}

#[test]
fn exports_with_one_header_row() {
    let (csv, clean) = (airline(120), survey(airline(120), json!({})));
    let google = worded(&csv, |_, question, item| format!("{question}  [{item}]"));
    assert_same(&clean, &survey(&google, json!({})));
    assert_eq!(survey(&google, json!({})).drivers[1].name, "Cabin comfort");
    // Microsoft Forms heads a column with its item alone, and numbers the repeats.
    let microsoft =
        worded(
            &csv,
            |index, _, item| {
                if (RATINGS..37).contains(&index) { format!("{item}{}", (index - 1) / 4) } else { item.into() }
            },
        );
    assert_same(&clean, &survey(microsoft, json!({})));
    let lime =
        edited(&google, |row, cells| cells.insert(0, if row == 0 { "Date submitted" } else { "2026-01-05" }.into()));
    assert_same(
        &clean,
        &survey(lime.clone() + lime.lines().last().unwrap().trim_start_matches("2026-01-05"), json!({})),
    );
}

#[test]
fn a_spreadsheets_ways_of_saving() {
    let (csv, clean) = (airline(120), survey(airline(120), json!({})));
    let european = csv.replace(',', ";").replace('.', ",");
    let utf16: Vec<u8> =
        format!("\u{feff}{}", csv.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let money = edited(&csv, |row, cells| {
        cells[4] = if row == 0 { " Spend per Purchase ".into() } else { format!("\"$ {}.00\"", cells[4]) }
    });
    let framed =
        format!("Wave 3,,\r\n\r\n{}\r\n,,\r\nTotal,,,412,1\r\nSource: fieldwork\r\n", csv.replace('\n', "\r\n"));
    let shouting = edited(&csv, |row, cells| {
        cells[2] = if row % 3 == 1 { cells[2].to_uppercase() + " " } else { cells[2].clone() }
    });
    for bytes in [european.into_bytes(), utf16, money.into(), framed.into(), shouting.into()] {
        assert_same(&clean, &survey(bytes, json!({})));
    }
}

#[test]
fn a_bad_cell_is_placed_as_a_spreadsheet_numbers_it() {
    // Every row counts, and so do a title, an empty row, and a cell with a line break in it.
    let csv = edited(&airline(1_100), |row, cells| match row {
        5 => cells[0] = "\"two\nlines\"".into(),
        1_029 => cells[RATINGS + 1] = "cheap".into(),
        _ => {}
    });
    assert_refused(
        try_survey(format!("Title\n\n{csv}"), json!({})),
        &["test.csv, row 1032, column \"Cabin comfort [Kestrel]\": \"cheap\"", "hint:"],
    );
    assert_refused(
        try_survey(
            edited(&airline(50), |row, cells| cells[4] = if row == 9 { "1,200".into() } else { cells[4].clone() }),
            json!({}),
        ),
        &["row 10", "more cells than the header"],
    );
    assert_refused(try_survey(airline(50).replacen("\n9,", "\n9,\"", 1), json!({})), &["row 10", "never closes"]);
}

/// The result of giving the first answer to the file's one question, which must mention `words`.
fn answered(csv: &str, words: &str, answer: usize) -> customer_equity::survey::SurveyResult {
    let (reading, outcome) = read(&table(csv), &Default::default());
    assert_refused(outcome, &[words]);
    survey(csv, json!({ "mapping": reading.questions[0].answers[answer].1 }))
}

#[test]
fn what_could_be_wrong_unseen_is_asked() {
    let (csv, clean) = (airline(120), survey(airline(120), json!({})));
    let backwards = edited(&csv, |row, cells| {
        cells
            .iter_mut()
            .skip(RATINGS)
            .filter(|_| row > 0)
            .for_each(|cell| *cell = (6 - cell.parse::<u8>().unwrap()).to_string())
    });
    assert_same(&clean, &answered(&backwards, "may run backwards", 0));
    let coded = edited(&csv, |row, cells| {
        cells[2] = BRANDS
            .iter()
            .position(|brand| *brand == cells[2] && row > 0)
            .map_or(cells[2].clone(), |code| (code + 1).to_string())
    });
    assert_same(&clean, &answered(&coded, "is a code", 0));
    assert_same(&clean, &answered(&csv.replacen(",Kestrel,", ",Kestrle,", 1), "did you mean \"Kestrel\"", 0));
    let banded =
        edited(&csv, |row, cells| cells[3] = if row == 0 { cells[3].clone() } else { (1 + row % 6).to_string() });
    assert_eq!(answered(&banded, "codes of bands", 0).respondents, 120);
    let with = |value: &str| {
        edited(&csv, |row, cells| cells[RATINGS] = if row == 3 { value.into() } else { cells[RATINGS].clone() })
    };
    assert_same(&survey(with(""), json!({})), &answered(&with("9"), "off the scale of 1 to 5", 0));
    ["-99", "99", "N/A", "Don't know"]
        .into_iter()
        .for_each(|code| assert_same(&survey(with(""), json!({})), &survey(with(code), json!({}))));
}

#[test]
fn age_and_ids_are_not_drivers() {
    let csv = airline(120);
    let extra = edited(&csv, |row, cells| {
        cells.extend(if row == 0 {
            ["age".into(), "panel_id".into(), "Hours online".into()]
        } else {
            [20 + row % 50, 9_000 + row, row % 5].map(|value| value.to_string())
        })
    });
    assert_same(&survey(csv, json!({})), &survey(extra, json!({})));
}

#[test]
fn trackers_that_lack_something() {
    let csv = customer_equity::internal::simulate::SurveyMarket {
        respondents: 300,
        states_intentions: false,
        ..customer_equity::internal::simulate::SurveyMarket::airline(1)
    }
    .csv();
    assert_same(
        &survey(&csv, json!({})),
        &survey(
            csv.replacen("last_brand", "Previous airline", 1).replacen("next_brand", "Current airline", 1),
            json!({}),
        ),
    );
    let without = |from: usize, to: usize| edited(&csv, |_, cells| drop(cells.drain(from..to)));
    assert_refused(try_survey(without(3, 5), json!({})), &["how often people buy", "what people spend"]);
    let assumed = survey(
        without(3, 5),
        json!({ "margin": 1, "horizonYears": 0, "mapping": { "purchasesPerYear": 2, "spendPerPurchase": 50 } }),
    );
    assert_close(assumed.brands.iter().map(|brand| brand.mean_lifetime_value).sum(), 50.0, 1e-9);
    let no_last = edited(&without(2, 3), |_, cells| cells.truncate(cells.len() - 3));
    assert_eq!(survey(no_last, json!({})).drivers[0].name, "Cabin comfort");
    let other = edited(&csv, |row, cells| {
        [2, 5].into_iter().filter(|at| row % (at + 9) == 1).for_each(|at| cells[at] = "Other (please specify)".into())
    });
    assert!(survey(other, json!({})).brands.iter().any(|brand| brand.name == "Other" && brand.customer_equity > 0.0));
}

#[test]
fn straight_liners_and_extreme_spenders_go_only_when_asked() {
    let csv = edited(&airline(120), |row, cells| match row {
        1 => cells[RATINGS..].fill("3".into()),
        2 => cells[4] = "90000000".into(),
        _ => {}
    });
    let left = |mapping: Value| survey(&csv, json!({ "mapping": mapping })).respondents;
    assert_eq!(
        [
            json!({ "outlyingSpenders": "keep" }),
            json!({ "leaveOutStraightLiners": true, "outlyingSpenders": "keep" }),
            json!({ "leaveOutStraightLiners": true, "leaveOutExtremeSpenders": true })
        ]
        .map(left),
        [120, 119, 118]
    );
}

#[test]
fn a_returned_mapping_reads_the_next_wave_whatever_its_column_order() {
    let wave = |respondents| worded(&airline(respondents), |_, question, item| format!("{question} - {item}"));
    let mapping = try_survey(wave(100), json!({})).unwrap().mapping;
    assert_same(
        &survey(airline(150), json!({})),
        &survey(edited(&wave(150), |_, cells| cells.reverse()), json!({ "mapping": mapping })),
    );
}

#[test]
fn the_template_is_read_once_it_is_filled() {
    let names = |names: &[&str]| names.iter().map(|name| name.to_string()).collect::<Vec<_>>();
    let template = String::from_utf8(customer_equity::internal::export::templates::survey(
        &names(&BRANDS),
        &names(&["=1+1"]),
        &names(&["Trust"]),
    ))
    .unwrap();
    let answers = edited(&airline(100), |_, cells| *cells = [&cells[..1], &cells[2..13], &cells[39..]].concat());
    assert!(template.contains(",'=1+1 [Norvik]"));
    assert_eq!(survey(template + answers.split_once('\n').unwrap().1, json!({})).drivers[1].name, "=1+1");
}

#[test]
fn real_exports_have_their_headers_and_rows() {
    // Each file's rows of data, and one column's name and wording, as Python's csv module and pyreadstat read them.
    let files = [
        ("googleforms_grid.csv", 40, "Timestamp", "Timestamp"),
        ("limesurvey_text_headings.csv", 7, "Describe yourselves [Extraversion]", "Describe yourselves [Extraversion]"),
        ("msforms_likert.csv", 30, "Start time", "Start time"),
        ("qualtrics_2016_matrix.csv", 5, "Q4_2", "Click to write"),
        ("qualtrics_2016_missing_codes.csv", 61, "Q13_10", "This is a question with a 999"),
        ("qualtrics_2016_side_by_side.csv", 10, "Q5#1_1_1_TEXT", "Click to write"),
        ("qualtrics_current_numeric_german.csv", 1, "StartDate", "Anfangsdatum"),
        ("qualtrics_current_text_rows.csv", 26, "Vegetable_6", "Cucumber"),
        ("qualtrics_legacy_matrix.csv", 5, "ResponseID", "ResponseID"),
        ("surveymonkey_2014_not_utf8.csv", 40, "Household Income", "Household Income"),
        ("surveymonkey_matrix.csv", 28, "Collector ID", "Collector ID"),
        ("phone.sav", 725, "q7", "Company currently with"),
        ("spss_sample.zsav", 5, "mylabl", ""),
        // The seventh row of this one is empty.
        ("spss_sample_missing.sav", 6, "myord", ""),
    ];
    for (file, rows, name, wording) in files {
        let Some(bytes) = reference(&format!("exports/{file}")) else { return };
        let table = table(bytes);
        assert_eq!(table.rows(), rows, "{file}");
        assert!(table.column(name).unwrap().wording.starts_with(wording), "{file}");
    }
}

#[test]
fn a_real_tracker_is_understood() {
    let Some(bytes) = reference("exports/phone.sav") else { return };
    let mapping = try_survey(&bytes, json!({ "mapping": { "purchasesPerYear": 0.5 } })).unwrap().mapping;
    let columns = |role| mapping.with_role(role).map(|entry| entry.column.as_str()).collect::<Vec<_>>();
    assert_eq!(
        [SurveyRole::LastBrand, SurveyRole::NextBrand, SurveyRole::Spend].map(columns),
        [vec!["q11", "q12", "q13"], vec!["q7"], vec!["q26"]]
    );
    assert!(
        columns(SurveyRole::Rating).len() == 19 * 8
            && columns(SurveyRole::Rating).iter().all(|name| name.starts_with("q20"))
            && columns(SurveyRole::Relationship).is_empty()
    );
}
