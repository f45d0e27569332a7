//! Seeded random and mangled input. Each case gives finite results that obey the laws, or a refusal with a way out.
//! `ABUSE_CASES` sets how many of each kind are tried.

use crate::projects::Desk;
use crate::support::*;
use customer_equity::problem::Result;
use customer_equity::report::Topic;
use customer_equity::session::Kind;
use customer_equity::simulate::{PanelMarket, SurveyMarket};
use customer_equity::stats::random::Dice;

fn each_case(usual: u32, case: impl Fn(u32, &mut Dice)) {
    let seeds = 0..std::env::var("ABUSE_CASES").map_or(usual, |cases| cases.parse().unwrap());
    let fails = |&seed: &u32| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| case(seed, &mut Dice::new(seed)))).is_err()
    };
    assert_eq!(seeds.filter(fails).collect::<Vec<_>>(), [0; 0], "the seeds that fail");
}

fn one_of<T: Clone>(dice: &mut Dice, options: &[T]) -> T {
    options[dice.below(options.len())].clone()
}

fn sound<T: std::fmt::Debug>(outcome: Result<T>) -> Option<T> {
    match &outcome {
        Ok(result) => {
            let text = format!("{result:?}");
            let bad = text.match_indices("NaN").chain(text.match_indices("inf")).map(|(at, _)| at).find(|&at| {
                text[..at].ends_with([' ', '[', '(', '-']) && text[at + 3..].starts_with([',', ' ', ']', ')'])
            });
            assert!(
                bad.is_none(),
                "{}",
                bad.map_or("", |at| &text[text.floor_char_boundary(at.saturating_sub(150))..at + 3])
            );
        }
        Err(refusal) => assert!(
            !refusal.problems.is_empty()
                && refusal.problems.iter().all(|problem| !problem.fault.is_empty() && !problem.hint.is_empty())
        ),
    }
    outcome.ok()
}

/// Every section can be written and drawn.
fn assert_showable(kind: Kind, csv: &str, settings: &Value, with_jobs: bool) {
    let Ok((mut desk, _)) = Desk::file(kind, "a.csv", csv) else { return };
    desk.settings =
        serde_json::from_value(json!({ if kind == Kind::Survey { "survey" } else { "panel" }: settings })).unwrap();
    for section in
        desk.try_show(Topic::Report, usize::from(with_jobs) * 9, usize::MAX).into_iter().flat_map(|page| page.sections)
    {
        assert!(!section.lead.contains("NaN"));
        for exhibit in section.exhibits {
            assert!(!exhibit.finding.contains("NaN"));
            #[cfg(feature = "charts")]
            assert!(exhibit.chart.is_none_or(|chart| {
                customer_equity::chart::draw(&chart, 700.0, &Default::default(), "$").height.is_finite()
            }));
        }
    }
}

#[test]
fn random_surveys() {
    each_case(150, |seed, dice| {
        let mut market = SurveyMarket::sized(
            seed,
            one_of(dice, &[2, 25, 40, 60, 150]),
            one_of(dice, &[2, 3, 4, 7]),
            1 + dice.below(5),
        );
        (market.states_intentions, market.inertia, market.brands[1].constant) =
            (dice.uniform() < 0.6, one_of(dice, &[-1.0, 0.0, 1.0, 6.0]), one_of(dice, &[0.0, 0.0, -4.0, -40.0]));
        (market.segments[0].spend_per_purchase, market.segments[1].purchases_per_year) =
            (one_of(dice, &[1.0, 200.0, 1e12]), one_of(dice, &[0.1, 7.0, 300.0]));
        let gaps = one_of(dice, &[0.0, 0.0, 0.05, 0.4]);
        let csv = edited(&market.csv(), |row, cells| {
            cells.iter_mut().filter(|_| row > 0 && dice.uniform() < gaps).for_each(String::clear)
        });
        let initiative = json!({ "name": "A", "cost": one_of(dice, &[0.0, 1.0, 1e12]), "shifts": { "Driver 1": one_of(dice, &[0.0, 0.1, -0.3]), "Trust": one_of(dice, &[0.0, 0.2]) }, "brand": one_of(dice, &["Brand 1", "Brand 2"]), "marginChange": one_of(dice, &[0.0, -0.5]) });
        let settings = json!({
            "paperSettings": dice.uniform() < 0.3, "brand": one_of(dice, &["Brand 1", "Brand 2"]), "discountRate": one_of(dice, &[0.0, 0.1, 1.0]), "horizonYears": one_of(dice, &[0.0, 0.3, 3.0, 100.0]),
            "population": one_of(dice, &[1.0, 1e11]), "marketGrowth": one_of(dice, &[0.0, 0.0, -0.99, 1.0]), "firstPurchase": one_of(dice, &["immediate", "afterOneInterval"]), "initiatives": [initiative],
            "details": true, "intervals": true, "budget": true, "compareBy": "segment", "checks": seed % 10 == 0,
        });
        let Some(result) = sound(try_survey(&csv, settings.clone())).map(|analysed| analysed.result) else { return };
        let shares: f64 = result.brands.iter().map(|brand| brand.equity_share).sum();
        assert!(shares == 0.0 || (shares - 1.0).abs() < 1e-9);
        assert!(
            result.brands.iter().all(
                |brand| (0.0..=brand.customer_equity * (1.0 + 1e-9) + 1e-100).contains(&brand.lost_for_good_equity)
            )
        );
        assert_showable(Kind::Survey, &csv, &settings, seed % 10 == 0);
    });
}

#[test]
fn random_panels() {
    each_case(250, |seed, dice| {
        let mut market = PanelMarket {
            households: one_of(dice, &[1, 40, 100, 200]),
            weeks: one_of(dice, &[2, 4, 12, 30, 60]),
            ..PanelMarket::grocery(seed)
        };
        market.brands.truncate(1 + dice.below(3));
        for brand in &mut market.brands {
            (brand.purchase, brand.dropout) = (
                one_of(dice, &[[2.0, 5.0], [0.1, 0.1], [900.0, 1.0], [0.3, 9.0]]),
                one_of(dice, &[[1.0, 50.0], [0.02, 0.02], [1e-3, 1e6], [5.0, 5.0]]),
            );
            (brand.price, brand.promoted) = (one_of(dice, &[0.004, 4.0, 4.0, 1e12]), one_of(dice, &[0.0, 0.2]));
        }
        let is_dated = dice.uniform() < 0.3;
        let csv = edited(&market.csv(), |row, cells| {
            cells[1] = if !is_dated {
                cells[1].clone()
            } else {
                cells[1].parse::<usize>().map_or("date".into(), |week| (45_000 + 7 * week + row % 7).to_string())
            }
        });
        let settings = json!({
            "view": one_of(dice, &["restated", "asKnownThen"]), "discountRate": one_of(dice, &[0.0, 0.1, 1.0]), "horizonYears": one_of(dice, &[json!(0), json!(3), json!(100), json!("forever")]),
            "timingModel": one_of(dice, &["BG/BB", "BG/NBD", "Pareto/NBD"]), "quantityModel": one_of(dice, &["Normal/Normal", "Gamma-Gamma"]), "warmUpPeriods": one_of(dice, &[None, None, Some(1), Some(4)]),
            "marketingCost": one_of(dice, &[0.0, 0.0, 1e6]), "customers": true, "compareModels": true, "promotion": { "priceCut": one_of(dice, &[0.01, 0.95]) }, "householdModel": true, "intervals": seed % 15 == 0,
        });
        let Some(result) = sound(try_panel(&csv, settings.clone())).map(|analysed| analysed.result) else { return };
        for brand in &result.brands {
            assert!(
                brand.dpq >= 0.0
                    && brand.active_households <= brand.households as f64 + 1e-6
                    && brand.customers.iter().all(|own| (0.0..=1.0).contains(&own.pact) && own.det >= 0.0)
            );
        }
        assert_showable(Kind::Panel, &csv, &settings, seed % 15 == 0);
    });
}

#[test]
fn mangled_tables() {
    const JUNK: [&str; 30] = [
        "",
        "\"",
        ",",
        ";",
        "\n",
        "\r",
        "\t",
        "\0",
        "é",
        "[",
        "]",
        " - ",
        "1e99",
        "-0",
        "1,200",
        "NaN",
        "Total",
        "9999-99-99",
        "2024-02-30",
        "202453",
        "$",
        "%",
        "N/A",
        "Agree",
        "3–4 times a year",
        "{\"ImportId\":\"QID1\"}",
        "Response",
        "last brand",
        "\u{feff}",
        "99999999999999999999",
    ];
    let files = [
        airline(45),
        grocery(90, 14),
        edited(&grocery(90, 14), |row, cells| {
            cells[1] = cells[1].parse::<usize>().map_or("date".into(), |week| format!("{}/{week}/2024", 1 + row % 3))
        }),
    ];
    each_case(1_500, |seed, dice| {
        let (mut csv, columns) = (files[seed as usize % 3].clone(), if seed % 3 == 0 { 40 } else { 9 });
        for _ in 0..1 + dice.below(4) {
            let (junk, column, row, at) = (
                one_of(dice, &JUNK),
                dice.below(columns),
                dice.below(4),
                csv.floor_char_boundary(dice.below(csv.len() + 1)),
            );
            let put = |hits: &dyn Fn(usize) -> bool| {
                edited(&csv, |row, cells| {
                    cells.get_mut(column).filter(|_| hits(row)).into_iter().for_each(|cell| *cell = junk.into())
                })
            };
            csv = match dice.below(7) {
                0 => put(&|other| other == row),
                1 => put(&|other| other > 0),
                2 => put(&|other| other % 2 == 1),
                3 => format!("{}{junk}{}", &csv[..at], &csv[at..]),
                4 => csv[..at].into(),
                5 => csv[at..].into(),
                _ => edited(&csv, |_, cells| cells.extend(cells.get(column).cloned())),
            };
        }
        sound(try_survey(&csv, json!({})).map(|analysed| analysed.result));
        sound(try_panel(&csv, json!({})).map(|analysed| analysed.result));
    });
}

#[test]
fn mangled_cells() {
    use customer_equity::input::cell::{band, date, is_missing, number, scale};
    const PIECES: [&str; 24] = [
        "1", "0", "12", "2024", ",", ".", "-", "/", ":", " ", "é", "€", "k", "e", "T", "(", ")", "'", "Mar", " every ",
        "once", " year", "İ", "\u{a0}",
    ];
    each_case(20_000, |_, dice| {
        let text: String = (0..dice.below(9)).map(|_| one_of(dice, &PIECES)).collect();
        let _ = (date::parse_in_date_column(&text), is_missing(&text));
        let values = [
            band::amounts(&[&text])[0],
            band::frequencies(&[&text], band::Period::Week)[0],
            scale::points(&[&text])[0],
            number::parse(&text).map(|number| number.under(number::DecimalMark::Comma)),
        ];
        assert!(values.into_iter().flatten().all(f64::is_finite), "{text}");
    });
}

#[test]
fn mangled_binary_files() {
    let files: Vec<Vec<u8>> = ["workbook.xlsx", "spss.sav", "exports/spss_sample.zsav"]
        .into_iter()
        .filter_map(reference)
        .chain([Desk::file(Kind::Survey, "a.csv", airline(45)).unwrap().0.save()])
        .collect();
    each_case(6_000, |seed, dice| {
        let mut bytes = files[seed as usize % files.len()].clone();
        for _ in 0..1 + dice.below(5) {
            let at = dice.below(bytes.len());
            bytes[at] = dice.below(256) as u8;
        }
        bytes.truncate(if dice.uniform() < 0.2 { dice.below(bytes.len()) } else { bytes.len() });
        assert!(Desk::file(Kind::Survey, "a", bytes).err().is_none_or(|message| message.contains("hint: ")));
    });
}

#[test]
fn ten_years_of_daily_data() {
    let mut market = PanelMarket { weeks: 3_650, ..PanelMarket::still(1, 120) };
    (market.brands[0].purchase, market.brands[0].dropout) = ([0.8, 15.0], [1.0, 2_000.0]);
    let result = sound(try_panel(market.csv().replacen("week", "day", 1), json!({}))).unwrap().result;
    assert!(
        result.assumptions.periods_per_year == 365.0
            && result.brands[0].shows_dropout
            && result.brands[0].customer_equity > 0.0
    );
}
