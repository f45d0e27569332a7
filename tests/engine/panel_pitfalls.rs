//! What has gone wrong for users of other customer-base and time-series tools.

use crate::support::*;
use customer_equity::internal::panel::quantity::{GammaGamma, Spender};
use customer_equity::internal::panel::timing::{TimingModel, Unfit};
use customer_equity::internal::simulate::PanelMarket;
use customer_equity::internal::stats::adf;
use customer_equity::internal::stats::random::Dice;
use customer_equity::internal::stats::var::{System, Var};

/// Forty households that each buy two units, for 5, in every one of 30 weeks.
fn clockwork() -> String {
    (0..1200).fold("household,week,quantity,spend\n".into(), |csv: String, line| {
        csv + &format!("{},{},2,5\n", line % 40, line / 40 + 1)
    })
}

#[test]
fn a_years_horizon_is_52_weeks_and_rate_zero_discounts_nothing() {
    let result = panel(clockwork(), json!({ "horizonYears": 1, "discountRate": 0, "margin": 0.5 }));
    assert_close(result.brands[0].customer_equity, 40.0 * 52.0 * 5.0 * 0.5, 1e-5);
    let discounted: f64 = (1..=104).map(|week| 1.1_f64.powf(f64::from(-week) / 52.0)).sum();
    assert_close(
        panel(clockwork(), json!({ "horizonYears": 2, "margin": 1 })).brands[0].customer_equity,
        40.0 * 5.0 * discounted,
        1e-5,
    );
}

#[test]
fn a_loyal_base_is_told_that_dropout_cannot_be_seen() {
    assert!(!panel(clockwork(), json!({})).brands[0].shows_dropout);
    let short = PanelMarket { weeks: 11, ..PanelMarket::still(1, 800) }.csv();
    for settings in [json!({}), json!({ "timingModel": "BG/BB" })] {
        assert!(!panel(&short, settings).brands[0].shows_dropout);
    }
    assert!(panel(grocery(1_000, 100), json!({ "brands": ["Tuppence"] })).brands[0].shows_dropout);
}

#[test]
fn very_skewed_spend_has_no_gamma_gamma_mean() {
    let mut dice = Dice::new(1);
    // Rates from a gamma of shape ½, and quantities of shape 3.
    let spender = |purchases: u32| Spender {
        purchases,
        mean: (0..3 * purchases).map(|_| dice.exponential()).sum::<f64>()
            / f64::from(purchases)
            / dice.normal().powi(2),
        households: 1.0,
    };
    assert_eq!(GammaGamma::fit((0..2_000).map(|index| 1 + index % 6).map(spender).collect()), Err(Unfit::NoFiniteMean));
}

#[test]
fn refunds_are_netted_and_free_items_kept_and_both_counted() {
    let csv = clockwork() + "1,3,-1,-2.5\n2,3,-2,-5\nnew,30,1,0\nnever,30,-1,-2.5\n";
    let analysed = try_panel(&csv, json!({})).unwrap();
    assert!(
        analysed.notes.iter().any(|note| note.contains("Netted 2 refunds"))
            && analysed.cautions.iter().any(|note| note.contains("1 refund with no earlier purchase"))
            && analysed.notes.iter().any(|note| note.contains("1 free item"))
    );
    let purchases = &read_panel(csv, json!({})).brands[0].purchases;
    assert_eq!(
        (purchases.len(), purchases.iter().map(|purchase| purchase.quantity).sum::<f64>(), analysed.result.households),
        (1200, 2398.0, 41)
    );
}

#[test]
fn several_lines_a_day_are_one_purchase_on_both_sides_of_the_split() {
    let dated = edited(&grocery(400, 45), |row, cells| {
        cells[1] = if row == 0 {
            "date".into()
        } else {
            (45_000 + 7 * cells[1].parse::<usize>().unwrap() + row % 7).to_string()
        }
    });
    let part = |share: f64| {
        edited(&dated, |row, cells| {
            for at in [4, 5].into_iter().filter(|_| row > 0) {
                cells[at] = format!("{:.4}", cells[at].parse::<f64>().unwrap() * share);
            }
        })
    };
    let split = part(0.25) + part(0.75).split_once('\n').unwrap().1;
    let [whole, split] = [dated, split].map(|csv| panel(csv, json!({ "compareModels": true })).brands.remove(0));
    for (a, b) in whole.trials.models.iter().zip(&split.trials.models) {
        assert_near(a.chi_squared.unwrap(), b.chi_squared.unwrap(), 1e-6);
        assert!(
            a.late_households > 0
                && a.late_households + a.groups.iter().map(|group| group.households).sum::<usize>() == whole.households
        );
    }
}

#[test]
fn a_failed_fit_yields_no_figure() {
    let result = panel(
        grocery(300, 40) + "1,5,Tiny,1,1,1,1,0,0\n1,9,Tiny,1,1,1,1,0,0\n",
        json!({ "brands": ["Tiny", "Tuppence"] }),
    );
    assert_eq!((result.brands.len(), result.unfitted[0].name.as_str()), (1, "Tiny"));
    assert_refused(try_panel("household,week,spend\n1,1,5\n1,2,5\n1,9,5\n", json!({})), &["fewer than 10 customers"]);
}

#[test]
fn equal_histories_are_merged() {
    let (snapshot, _) = histories(
        &read_panel(PanelMarket { weeks: 12, ..PanelMarket::still(1, 30_000) }.csv(), json!({})),
        TimingModel::BgBb,
        12,
    );
    // There are only so many (x, t_x, n) with n below 12.
    let possible: u32 = (0..12).map(|n| 1 + n * (n + 1) / 2).sum();
    assert!(snapshot.households() > 5_000.0 && snapshot.histories.len() as u32 <= possible);
}

#[test]
fn a_price_that_never_moves_is_named_and_lags_are_capped() {
    let obstacle = panel(clockwork(), json!({ "promotion": true, "warmUpPeriods": 5 }))
        .brands
        .remove(0)
        .promotion
        .unwrap()
        .obstacle
        .unwrap();
    assert!(obstacle.contains("price never moves"), "{obstacle}");
    // 24 periods of series leave 21 rows at two lags: three for each of 7 coefficients.
    assert_eq!(
        panel(grocery(900, 36), json!({ "promotion": { "lags": 4 }, "warmUpPeriods": 13 })).brands[0]
            .promotion
            .as_ref()
            .unwrap()
            .lags,
        Some(2)
    );
}

#[test]
fn a_straight_line_cannot_be_tested_and_a_copied_series_cannot_be_fitted() {
    assert!(
        adf::test(&[3.0; 60]).is_none()
            && adf::test(&(0..60).map(|t| 0.1 * f64::from(t)).collect::<Vec<_>>()).is_none()
    );
    let mut dice = Dice::new(1);
    let noise: Vec<f64> = (0..60).map(|_| dice.normal()).collect();
    assert!(Var::new(&System { series: vec![noise.clone(), noise], controls: Vec::new() }, 1).fit().is_none());
}

fn autoregression(seed: u32, carry: f64) -> System {
    let mut dice = Dice::new(seed);
    let mut state = [0.0; 2];
    let points: Vec<[f64; 2]> = (0..120)
        .map(|_| {
            state[0] = carry * state[0] + dice.normal();
            state[1] = 0.2 * state[1] - 2.0 * state[0] + dice.normal();
            state
        })
        .collect();
    System { series: [0, 1].map(|at| points.iter().map(|point| point[at]).collect()).into(), controls: Vec::new() }
}

#[test]
fn an_explosive_system_is_recognised() {
    let is_explosive = |carry| Var::new(&autoregression(1, carry), 2).fit().unwrap().is_explosive();
    assert!(is_explosive(1.05) && !is_explosive(0.9));
}

#[test]
fn the_seeded_bootstrap_repeats_and_covers() {
    let interval = |seed: u32| {
        let (system, mut dice) = (autoregression(seed, 0.4), Dice::new(seed + 1000));
        let var = Var::new(&system, 1);
        let fitted = var.fit().unwrap();
        customer_equity::internal::stats::interval(
            (0..200).map(|_| var.resample(&fitted, |rows| dice.below(rows)).unwrap().responses(1)[1][1]),
        )
        .unwrap()
    };
    assert_eq!(interval(0), interval(0));
    // A period on, the second series has moved by 0.2·(−2) − 2·0.4.
    let covered = (0..100).map(interval).filter(|[low, high]| (*low..*high).contains(&-1.2)).count();
    assert!((88..100).contains(&covered), "{covered}");
}
