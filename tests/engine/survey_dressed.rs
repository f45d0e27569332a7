//! However a clean survey is dressed, it gives the clean answers or asks; and a clean survey asks nothing.

use crate::survey_privacy::assert_stores_alike;
use crate::survey_sheet::*;
use customer_equity::internal::input::survey::read;
use customer_equity::internal::stats::random::Dice;

const RIGHT_ANSWERS: [&str; 5] =
    ["It means no answer", "Put them all on 1 to 5", "Leave them out", "AO01 is", "1 is best"];

fn one_of<T: Copy>(dice: &mut Dice, options: &[T]) -> T {
    options[dice.below(options.len())]
}

/// Changes the dressed sheet, and the clean one as far as the dress loses answers.
type Dress = fn(&mut Sheet, &mut Sheet, &mut Dice);

/// In an order in which each can follow any before it.
const DRESSES: [Dress; 9] = [
    outlier,
    scale_of_quality,
    code_in_price,
    words_for_service,
    code_in_spend,
    dates_for_frequency,
    codes_for_brands,
    unfinished_rows,
    other_headers,
];

fn outlier(dressed: &mut Sheet, clean: &mut Sheet, dice: &mut Dice) {
    let start = one_of(dice, &["weight", "spend"]);
    for (header, cells) in &mut dressed.columns {
        cells.push(if header.starts_with(start) { "76543".into() } else { cells[0].clone() });
    }
    // A weight of 0 leaves the twin's row out, and keeps the two sheets' rows in step.
    for (header, cells) in &mut clean.columns {
        cells.push(if header == "weight" { "0".into() } else { cells[0].clone() });
    }
}

fn scale_of_quality(dressed: &mut Sheet, _: &mut Sheet, dice: &mut Dice) {
    let way = dice.below(3);
    // A row at the edge of a block has to show which scale it is on, which it nearly always does on 0 to 100.
    let factor = one_of(dice, &[25.0, if way == 2 { 25.0 } else { 2.5 }]);
    let waves = dressed.columns[1].1.clone();
    dressed.change(if way == 0 { "Quality [Birch]" } else { "Quality" }, |row, cell| {
        let is_long = [true, waves[row] == "Wave 2", row < 120][way];
        if is_long { (factor * (point(cell) - 1) as f64).to_string() } else { cell.into() }
    });
}

fn code_in_price(dressed: &mut Sheet, clean: &mut Sheet, dice: &mut Dice) {
    let code = one_of(dice, &["0", "6", "7", "8", "9", "88", "99", "999", "-99", "#N/A", "#VALUE!"]);
    let (share, seed) = (one_of(dice, &[0.004, 0.05, 0.3]), dice.below(1_000) as u32);
    dressed.scatter("Price", code, share, seed);
    clean.scatter("Price", "", share, seed);
}

fn words_for_service(dressed: &mut Sheet, _: &mut Sheet, dice: &mut Dice) {
    let scales = [
        ["Extremely dissatisfied", "Slightly dissatisfied", "Neither", "Slightly satisfied", "Extremely satisfied"],
        ["Not at all good", "Slightly good", "Moderately good", "Very good", "Extremely good"],
        ["AO01", "AO02", "AO03", "AO04", "AO05"],
    ];
    let labels = one_of(dice, &scales);
    dressed.change("Service", |_, cell| labels[point(cell) - 1].into());
}

fn code_in_spend(dressed: &mut Sheet, clean: &mut Sheet, dice: &mut Dice) {
    let (code, every) = (one_of(dice, &["999", "9998", "9999", "99999", "-1", "#REF!"]), one_of(dice, &[7, 40, 290]));
    dressed.change("spend", |row, cell| if row % every == 3 && row < 293 { code } else { cell }.into());
    clean.change("spend", |row, cell| if row % every == 3 && row < 293 { "" } else { cell }.into());
}

fn dates_for_frequency(dressed: &mut Sheet, clean: &mut Sheet, dice: &mut Dice) {
    let dates = [["2-Jan", "5-Mar", "13-19"], ["01/02/2025", "03/05/2025", "13-19"], ["45659", "45721", "13-19"]];
    let bands = one_of(dice, &dates);
    dressed.change("purchases", |row, _| bands[row % 3].into());
    clean.change("purchases", |row, _| ["1.5", "4", "16"][row % 3].into());
}

fn codes_for_brands(dressed: &mut Sheet, _: &mut Sheet, _: &mut Dice) {
    dressed.change("last_brand", |_, cell| format!("AO0{}", 1 + BRANDS.iter().position(|own| *own == cell).unwrap()));
}

fn unfinished_rows(dressed: &mut Sheet, _: &mut Sheet, _: &mut Dice) {
    dressed.columns.iter_mut().for_each(|(_, cells)| cells.insert(9, "77777".into()));
    dressed.add("Finished", |row| (row != 9).to_string());
}

fn other_headers(dressed: &mut Sheet, _: &mut Sheet, dice: &mut Dice) {
    let layout = one_of(dice, &["# - @", "Q1. [#] @", "#: @"]);
    dressed.rename(|header| match (header, header.trim_end_matches(']').split_once(" [")) {
        (_, Some((stem, brand))) => layout.replace('#', stem).replace('@', brand),
        ("last_brand", _) => "Which brand did you buy last?".into(),
        ("weight", _) => "Final weight".into(),
        _ => header.into(),
    });
}

fn failing(seeds: std::ops::Range<u32>, case: fn(u32)) -> Vec<u32> {
    seeds.filter(|&seed| std::panic::catch_unwind(|| case(seed)).is_err()).collect()
}

#[test]
fn a_dressed_survey_gives_the_clean_answers_or_asks() {
    let case = |seed: u32| {
        let mut dice = Dice::new(seed);
        let (mut dressed, mut clean) = (Market::new(seed).sheet(), Market::new(seed).sheet());
        for dress in DRESSES {
            if dice.uniform() < 0.4 {
                dress(&mut dressed, &mut clean, &mut dice);
            }
        }
        let table = dressed.table();
        let (survey, reading, _) = answering(&table, &RIGHT_ANSWERS);
        assert_same_answers(&survey, &unasked(&clean.table()));
        assert_stores_alike(&table, &reading.mapping);
    };
    assert_eq!(failing(0..200, case), [0; 0], "the seeds that fail");
}

#[test]
fn clean_surveys_ask_nothing() {
    let mut asked = Vec::new();
    for seed in 0..400 {
        let dice = &mut Dice::new(seed);
        let market = Market {
            respondents: one_of(dice, &[60, 150, 400, 1_200]),
            scale: one_of(
                dice,
                &[[1.0, 5.0], [1.0, 7.0], [0.0, 10.0], [1.0, 10.0], [0.0, 100.0], [1.0, 6.0], [1.0, 4.0]],
            ),
            effect: one_of(dice, &[0.0, 0.3, 0.8]),
            centre: one_of(dice, &[0.3, 0.5, 0.65, 0.8]),
            skew: one_of(dice, &[0.3, 0.7, 1.1]),
            ..Market::new(seed)
        };
        if let Err(refusal) = read(&market.sheet().table(), &Default::default()).1 {
            asked.push(format!("seed {seed}: {refusal}"));
        }
    }
    assert!(asked.is_empty(), "{}", asked.join("\n"));
}
