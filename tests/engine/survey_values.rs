//! Labels, codes, scales and outliers: each gives its clean twin's answers, at once or after one question.

use crate::support::*;
use crate::survey_sheet::*;
use customer_equity::internal::input::survey::read;

const SIX_POINTS: [&str; 6] = [
    "Extremely dissatisfied",
    "Moderately dissatisfied",
    "Slightly dissatisfied",
    "Slightly satisfied",
    "Moderately satisfied",
    "Extremely satisfied",
];

/// A sheet with `code` scattered over some columns, and its twin with those cells blank.
fn with_code(market: &Market, starts: &[&str], code: &str, share: f64) -> [Sheet; 2] {
    [code, ""].map(|cell| {
        let mut sheet = market.sheet();
        starts.iter().zip(1..).for_each(|(start, seed)| sheet.scatter(start, cell, share, seed));
        sheet
    })
}

#[test]
fn graded_words_keep_their_order() {
    let clean = Market { scale: [1.0, 6.0], ..Market::new(1) }.sheet();
    let mut worded = clean.clone();
    worded.change_ratings(|_, cell| SIX_POINTS[point(cell) - 1].into());
    assert_reads_as(&worded, &clean);
}

#[test]
fn two_labels_share_a_point_only_when_asked() {
    let clean = Market::new(1).sheet();
    let mut worded = clean.clone();
    worded.change_ratings(|row, cell| {
        let middle = if row % 2 == 0 { "Neutral" } else { "Undecided" };
        ["Strongly disagree", "Disagree", middle, "Agree", "Strongly agree"][point(cell) - 1].into()
    });
    assert_asks(&worded, "share a point of the scale", "It means the same", &clean);
}

#[test]
fn value_labels_are_ordered_by_their_codes() {
    let [mut worded, clean] = with_code(&Market { scale: [1.0, 6.0], ..Market::new(1) }, &DRIVERS, "7", 0.1);
    // By their words alone, "somewhat" would be the weaker.
    let labels = [
        "Strongly disagree",
        "Somewhat disagree",
        "Disagree",
        "Agree",
        "Somewhat agree",
        "Strongly agree",
        "Never heard of it",
    ];
    worded.change_ratings(|_, cell| labels[point(cell) - 1].into());
    for codes in [[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 9.0], [6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 99.0]] {
        let mut table = worded.table();
        for column in table.columns.iter_mut().filter(|column| DRIVERS.iter().any(|name| column.name.starts_with(name)))
        {
            column.codebook = labels.map(String::from).into_iter().zip(codes).collect();
        }
        assert_same_answers(&unasked(&table), &unasked(&clean.table()));
    }
}

#[test]
fn a_value_label_past_the_end_of_a_scale_is_no_rating() {
    for label in ["No experience", "Too new to judge"] {
        let [mut worded, clean] = with_code(&Market::new(1), &DRIVERS, "6", 0.06);
        let labels = ["Poor", "2", "3", "4", "Excellent", label];
        worded.change_ratings(|_, cell| labels[point(cell) - 1].into());
        let mut table = worded.table();
        for column in table.columns.iter_mut().filter(|column| DRIVERS.iter().any(|name| column.name.starts_with(name)))
        {
            column.codebook = [("Poor".into(), 1.0), ("Excellent".into(), 5.0), (label.into(), 6.0)].into();
        }
        assert_same_answers(&answering(&table, &["It means no answer"]).0, &unasked(&clean.table()));
    }
}

#[test]
fn codes_far_off_a_scale_are_no_answer_however_many_gave_them() {
    for (scale, code) in [([1.0, 5.0], "9"), ([1.0, 5.0], "88"), ([0.0, 10.0], "99"), ([0.0, 100.0], "999")] {
        for share in [0.03, 0.6] {
            let [coded, clean] = with_code(&Market { scale, ..Market::new(2) }, &DRIVERS, code, share);
            assert_reads_as(&coded, &clean);
        }
    }
    for (start, code) in
        [("spend", "9999"), ("spend", "9999.99"), ("purchases", "999"), ("intent", "999"), ("spend", "#DIV/0!")]
    {
        let [coded, clean] = with_code(&Market::new(2), &[start], code, 0.1);
        assert_reads_as(&coded, &clean);
    }
}

#[test]
fn codes_just_past_a_scale_are_asked_about() {
    for (scale, code) in [([1.0, 5.0], "6"), ([1.0, 5.0], "0"), ([1.0, 7.0], "8"), ([0.0, 10.0], "11")] {
        for (starts, share) in [(&DRIVERS[..], 0.2), (&DRIVERS[..], 0.04), (&DRIVERS[..1], 0.004)] {
            let [coded, clean] = with_code(&Market { scale, ..Market::new(3) }, starts, code, share);
            assert_asks(&coded, "Quality", "It means no answer", &clean);
        }
    }
    let [coded, clean] = with_code(&Market { scale: [1.0, 10.0], ..Market::new(3) }, &DRIVERS, "0", 0.15);
    assert_asks(&coded, "\"0\"", "It means no answer", &clean);
}

#[test]
fn a_code_among_real_amounts_is_asked_about() {
    let [coded, clean] = with_code(&Market::new(4), &["spend"], "12345", 0.1);
    assert_asks(&coded, "far above the other answers", "It means no answer", &clean);
    let [coded, clean] = with_code(&Market::new(4), &["spend"], "99", 0.1);
    let (survey, _, asked) = answering(&coded.table(), &["It is a real answer"]);
    assert!(asked.contains("\"99\" was given"), "{asked}");
    assert!(survey.respondents.iter().filter(|person| person.spend_per_purchase == 99.0).count() > 15);
    let [mut coded, mut clean] = [coded, clean];
    for sheet in [&mut coded, &mut clean] {
        sheet.change("spend", |row, cell| {
            if cell.is_empty() || cell == "99" { "" } else { ["20", "150"][row % 2] }.into()
        });
    }
    coded.change("spend", |_, cell| if cell.is_empty() { "99" } else { cell }.into());
    assert_asks(&coded, "code", "It means no answer", &clean);
}

#[test]
fn a_code_in_intentions_shows_in_their_sum() {
    let [mut coded, mut clean] = [Market::new(4).sheet(), Market::new(4).sheet()];
    coded.change("intent", |row, cell| if row % 20 == 0 { "99" } else { cell }.into());
    clean.change("intent", |row, cell| if row % 20 == 0 { "" } else { cell }.into());
    assert_reads_as(&coded, &clean);
}

#[test]
fn two_scales_in_one_driver_are_asked_about() {
    let clean = Market::new(5).sheet();
    type Rows = fn(usize) -> bool;
    let ways: [(&str, Rows, &str); 4] = [
        ("Quality", |row| row % 2 == 1, "\"wave\" is \"Wave 2\""),
        ("Quality", |row| row % 3 == 1, "\"Country\" is \"C1\""),
        ("Quality", |row| row >= 200, "rows 202 to 301"),
        ("Quality [Cedar]", |_| true, "Quality [Cedar]"),
    ];
    for (start, is_long, place) in ways {
        let mut mixed = clean.clone();
        mixed.add("Country", |row| format!("C{}", row % 3));
        mixed.change(start, |row, cell| if is_long(row) { (25 * (point(cell) - 1)).to_string() } else { cell.into() });
        let reading = assert_asks(&mixed, place, "Put them all on 1 to 5", &clean);
        assert!(reading.cautions[0].contains("two scales"));
    }
}

#[test]
fn scales_that_differ_by_two_points_are_told_apart() {
    let (mut mixed, long) = (Market::new(5).sheet(), Market { scale: [1.0, 7.0], ..Market::new(5) }.sheet());
    for (own, other) in mixed.columns.iter_mut().zip(long.columns) {
        own.1.splice(150.., other.1[150..].iter().cloned());
    }
    let (survey, _, asked) = answering(&mixed.table(), &["Put them"]);
    assert!(asked.contains("two scales: 1 to 7"), "{asked}");
    assert!(survey.ratings.iter().all(|rating| (1.0..=5.0).contains(rating)));
}

#[test]
fn bands_that_became_dates_are_bands_again() {
    let banded = |bands: [&str; 4]| {
        let mut sheet = Market::new(6).sheet();
        sheet.change("purchases", |row, _| bands[row % 4].into());
        sheet
    };
    let clean = banded(["1.5", "4", "8", "19"]);
    assert_reads_as(&banded(["02-Jan", "05-Mar", "10-Jun", "14-24"]), &clean);
    assert_reads_as(&banded(["2024-02-01", "2024-05-03", "2024-10-06", "14-24"]), &clean);
    assert_reads_as(&banded(["45293", "45356", "45453", "14-24"]), &clean);
}

#[test]
fn answer_codes_are_points_but_never_amounts_or_brands() {
    let clean = Market::new(7).sheet();
    let mut coded = clean.clone();
    coded.change_ratings(|_, cell| format!("AO0{cell}"));
    assert_reads_as(&coded, &clean);
    let mut turned = clean.clone();
    turned.change_ratings(|_, cell| format!("A{}", 6 - point(cell)));
    assert_asks(&turned, "backwards", "1 is best", &clean);
    coded.change("last_brand", |_, cell| format!("SQ00{}", 1 + BRANDS.iter().position(|own| *own == cell).unwrap()));
    assert_asks(&coded, "is a code", "SQ001 is Alder", &clean);
    for start in ["purchases", "spend"] {
        let mut coded = clean.clone();
        coded.change(start, |row, _| format!("AO0{}", 1 + row % 4));
        assert_refused(read(&coded.table(), &Default::default()).1, &[start, "\"AO01\"", "code"]);
    }
}

#[test]
fn one_weight_or_spender_cannot_outweigh_the_rest_unasked() {
    for (start, words) in
        [("weight", "of all weight"), ("spend", "of all yearly spend"), ("purchases", "of all yearly spend")]
    {
        let (mut heavy, mut clean) = (Market::new(8).sheet(), Market::new(8).sheet());
        heavy.change(start, |row, cell| if row == 7 { "3210" } else { cell }.into());
        clean.columns.iter_mut().for_each(|(_, cells)| drop(cells.remove(7)));
        assert!(assert_asks(&heavy, words, "Leave them out", &clean).cautions[0].starts_with("Left out 1 respondent"));
        let (kept, reading, _) = answering(&heavy.table(), &["It is right"]);
        assert!(kept.respondents.len() == 300 && reading.cautions[0].contains(words));
    }
}

#[test]
fn weights_are_found_by_declaration_or_by_name_and_values() {
    let clean = Market::new(9).sheet();
    let named = |name: &str| {
        let mut sheet = clean.clone();
        sheet.rename(|header| if header == "weight" { name } else { header }.into());
        sheet
    };
    for name in ["wt_final", "Final weight", "FINALWT", "weight_2024"] {
        assert_reads_as(&named(name), &clean);
    }
    let mut declared = named("v77").table();
    declared.weight = Some("v77".into());
    assert_same_answers(&unasked(&declared), &unasked(&clean.table()));

    let mut unweighted = clean.clone();
    unweighted.remove("weight");
    let bodies = |name: &str| {
        let mut sheet = unweighted.clone();
        sheet.add(name, |row| (55 + row % 45).to_string());
        sheet
    };
    assert_reads_as(&bodies("Body weight (kg)"), &unweighted);
    assert_asks(&bodies("Weight"), "what people weigh", "Do not weight", &unweighted);
}

#[test]
fn a_statement_is_not_spend() {
    for answers in [["1", "2", "3", "4", "5"], ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]]
    {
        let mut sheet = Market::new(9).sheet();
        sheet.remove("spend");
        sheet.add("I pay more for good food", |row| answers[row % 5].into());
        let (reading, outcome) = read(&sheet.table(), &Default::default());
        assert_refused(outcome, &["no column clearly says what people spend"]);
        assert!(reading.questions[0].answers.is_empty());
    }
}

#[test]
fn numbered_labels_run_the_way_that_their_words_do() {
    let clean = Market::new(1).sheet();
    for labels in [
        ["5 - Very poor", "4 - Poor", "3 - Average", "2 - Good", "1 - Excellent"],
        ["5 = Strongly disagree", "4", "3", "2", "1 = Strongly agree"],
        ["1 - Very poor", "2", "3", "4", "5 - Excellent"],
    ] {
        let mut worded = clean.clone();
        worded.change_ratings(|_, cell| labels[point(cell) - 1].into());
        assert_reads_as(&worded, &clean);
    }
    let [coded, blank] = with_code(&Market::new(1), &DRIVERS, "6 - Don't know", 0.05);
    assert_reads_as(&coded, &blank);
}

#[test]
fn a_frequency_covers_the_span_that_its_header_is_short_for() {
    for (header, times_a_year) in [("Purchases P3M", 4.0), ("Purchases L6M", 2.0), ("Purchases per fortnight", 26.0)] {
        let (mut short, mut clean) = (Market::new(1).sheet(), Market::new(1).sheet());
        short.rename(|own| own.replace("purchases_per_year", header));
        clean.change("purchases_per_year", |_, cell| (point(cell) as f64 * times_a_year).to_string());
        assert_reads_as(&short, &clean);
    }
}

#[test]
fn spend_in_several_currencies_is_asked_about() {
    let clean = Market::new(1).sheet();
    let (mut signed, mut named) = (clean.clone(), clean.clone());
    signed.change("spend", |row, cell| format!("{}{cell}", if row % 5 == 0 { "€" } else { "$" }));
    named.add("Currency", |row| if row % 5 == 0 { "SEK" } else { "USD" }.into());
    for sheet in [signed, named] {
        assert_asks(&sheet, "several currencies", "It is all in one", &clean);
    }
}

#[test]
fn screened_out_and_repeated_rows_are_left_out() {
    let clean = Market::new(1).sheet();
    let mut padded = clean.clone();
    padded.rename(|own| own.replace("respondent", "Response ID"));
    padded.columns.iter_mut().for_each(|(_, cells)| cells.extend_from_within(..80));
    padded.add("Status", |row| if row >= 340 { "Screened out" } else { "Complete" }.into());
    assert_reads_as(&padded, &clean);
}
