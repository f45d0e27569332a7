//! What must hold of any survey analysis, and what trips up other logit programs.

use crate::support::*;
use customer_equity::internal::simulate::SurveyMarket;
use customer_equity::survey::SurveyResult;

fn initiative(shift: f64) -> Value {
    json!({ "name": "Seats", "brand": "Kestrel", "cost": 500, "shifts": { "Cabin comfort": shift, "Trust": shift } })
}

#[track_caller]
pub fn assert_same(a: &SurveyResult, b: &SurveyResult) {
    assert_eq!(a.drivers.len(), b.drivers.len());
    a.drivers.iter().zip(&b.drivers).for_each(|(a, b)| assert_near(a.coefficient, b.coefficient, 1e-7));
    for brand in &a.brands {
        assert_close(
            b.brands.iter().find(|other| other.name == brand.name).unwrap().mean_lifetime_value,
            brand.mean_lifetime_value,
            1e-7,
        );
    }
}

#[test]
fn simulated_parameters_are_recovered() {
    for states_intentions in [true, false] {
        let market = SurveyMarket { respondents: 6_000, states_intentions, ..SurveyMarket::airline(3) };
        let result = survey(market.csv(), json!({ "eigenvalueCutoff": 0 }));
        let truth = [market.inertia]
            .into_iter()
            .chain(market.drivers.iter().chain(&market.relationship_drivers).map(|driver| driver.coefficient));
        result
            .drivers
            .iter()
            .zip(truth)
            .for_each(|(driver, truth)| assert_near(driver.coefficient, truth, 3.5 * driver.standard_error));
    }
}

#[test]
fn row_order_and_text_ids_change_nothing() {
    let csv = airline(200);
    let shuffled = edited(&reversed(&csv), |row, cells| {
        cells[0] = if row == 0 { cells[0].clone() } else { format!("R_{}", cells[0]) }
    });
    assert_same(&survey(&csv, json!({})), &survey(shuffled, json!({})));
}

#[test]
fn a_weight_of_two_is_the_row_twice() {
    let csv = airline(150);
    let weighted = edited(&csv, |row, cells| {
        cells.push(if row == 0 { "weight".into() } else { (1 + usize::from(row <= 40)).to_string() })
    });
    let doubled: String = csv.lines().chain(csv.lines().skip(1).take(40)).map(|line| format!("{line}\n")).collect();
    let settings = json!({ "eigenvalueCutoff": 0.5, "marketShares": { "Norvik": 0.3, "Kestrel": 0.2, "Skylark": 0.35, "Lumen": 0.15 } });
    assert_same(&survey(weighted, settings.clone()), &survey(doubled, settings));
}

#[test]
fn a_zero_shift_changes_nothing_and_loses_its_cost() {
    let result = &survey(airline(200), json!({ "initiatives": [initiative(0.0)] })).initiatives[0];
    assert_eq!((result.equity_change, result.roi, result.conservative_roi), (0.0, Some(-1.0), Some(-1.0)));
}

#[test]
fn undiscounted_equity_over_all_brands_is_the_margin_on_every_purchase() {
    let (csv, settings) = (
        airline(200),
        json!({ "discountRate": 0, "margin": 0.2, "horizonYears": 2, "firstPurchase": "afterOneInterval" }),
    );
    let [frequencies, spends] = ["purchases_per_year", "spend_per_purchase"].map(|name| column(&table(&csv), name));
    let expected: f64 = frequencies.iter().zip(spends).map(|(frequency, spend)| 0.2 * spend * 2.0 * frequency).sum();
    assert_close(survey(csv, settings).brands.iter().map(|brand| brand.customer_equity).sum(), expected, 1e-10);
}

#[test]
fn growth_offsets_discounting_and_costs_come_off() {
    let (csv, equity) = (airline(100), |result: SurveyResult| result.brands[0].customer_equity);
    let flat = equity(survey(&csv, json!({ "discountRate": 0 })));
    assert!(equity(survey(&csv, json!({ "discountRate": 0.2 }))) < flat);
    assert_close(
        equity(survey(&csv, json!({ "discountRate": 0.21, "marketGrowth": 0.1, "marginTrend": 0.1 }))),
        flat,
        1e-10,
    );
    assert_close(
        equity(survey(&csv, json!({ "discountRate": 0, "maintenanceCost": { "Norvik": 100 } }))),
        flat - 300.0,
        1e-10,
    );
}

#[test]
fn calibrated_intentions_average_to_the_market_shares() {
    let shares = json!({ "Norvik": 0.4, "Kestrel": 0.3, "Skylark": 0.2, "Lumen": 0.1 });
    // With no horizon only purchase 0 counts, and with equal spends equity shares are the mean intentions.
    let csv = edited(&airline(200), |row, cells| cells[4] = if row == 0 { cells[4].clone() } else { "100".into() });
    for brand in survey(csv, json!({ "marketShares": shares, "horizonYears": 0 })).brands {
        assert_near(brand.equity_share, shares[&brand.name].as_f64().unwrap(), 1e-9);
        assert_near(brand.market_share, shares[&brand.name].as_f64().unwrap(), 1e-12);
    }
}

#[test]
fn a_partial_follow_up_undoes_overclaiming() {
    // Half are followed up and buy as they said; all overstate Kestrel threefold.
    let mut dice = customer_equity::internal::stats::random::Dice::new(1);
    let csv = edited(&airline(6_000), |row, cells| {
        let stated: Vec<f64> = cells[5..9].iter().map(|cell| cell.parse().unwrap_or(0.0)).collect();
        cells.push(
            if row == 0 {
                "next_brand"
            } else if row % 2 == 0 {
                ["Norvik", "Kestrel", "Skylark", "Lumen"][dice.pick(&stated)]
            } else {
                ""
            }
            .into(),
        );
        cells[6] = if row == 0 { cells[6].clone() } else { (3.0 * stated[1]).to_string() };
    });
    survey(csv, json!({}))
        .brands
        .iter()
        .zip([1.0, 1.0 / 3.0, 1.0, 1.0])
        .for_each(|(brand, truth)| assert_close(brand.calibration.unwrap(), truth, 0.15));
}

#[test]
fn an_initiative_is_the_sum_of_its_segments_and_its_later_costs_are_discounted() {
    let with = |extra: Value| {
        Value::Object(
            initiative(0.2)
                .as_object()
                .unwrap()
                .clone()
                .into_iter()
                .chain(extra.as_object().unwrap().clone())
                .collect(),
        )
    };
    let all = [
        json!({ "marginChange": -0.001 }),
        json!({ "marginChange": -0.001, "segment": "Business" }),
        json!({ "marginChange": -0.001, "segment": "Leisure", "laterCosts": [110, 121] }),
    ];
    let results = survey(airline(300), json!({ "initiatives": all.map(with) })).initiatives;
    assert_close(results[1].equity_change + results[2].equity_change, results[0].equity_change, 1e-9);
    assert_close(results[2].cost, 700.0, 1e-12);
}

#[test]
fn the_projection_ends_on_the_equity_and_intervals_hold_the_estimate() {
    let doubted = json!({ "name": "Seats", "cost": 300, "shifts": { "Cabin comfort": 0.2 }, "ranges": { "Cabin comfort": [0.1, 0.3] } });
    let result = survey(airline(300), json!({ "intervals": true, "details": true, "initiatives": [doubted] }));
    let (own, risk) = (&result.initiatives[0], result.initiatives[0].risk.as_ref().unwrap());
    let [without, with] = risk.projection.last().unwrap().equity;
    assert_close(without, result.brands[0].customer_equity, 1e-9);
    assert_close(with - without, own.equity_change, 1e-7);
    let [low, high] = risk.interval.unwrap();
    for [from, to] in [risk.coefficient_interval, risk.rating_interval, risk.shift_interval].map(Option::unwrap) {
        assert!(low < from && from < own.roi.unwrap() && own.roi.unwrap() < to && to < high);
    }
    let details = result.details.unwrap();
    assert_close(details.value_bands.iter().map(|band| band.customers).sum(), 1.0, 1e-9);
    assert!(details.concentration.is_sorted() && details.concentration[20] > 0.999_999);
}

#[test]
fn a_sub_driver_shifts_its_driver_by_its_slope() {
    // Cabin comfort is exactly half of leg room, plus a constant.
    let csv = edited(&airline(200), |row, cells| {
        let legs: Vec<String> = cells[9..13]
            .iter()
            .map(|cell| {
                if row == 0 {
                    cell.replace("comfort", "comfort > Leg room")
                } else {
                    (2 * cell.parse::<u8>().unwrap() - 1).to_string()
                }
            })
            .collect();
        cells.extend(legs);
    });
    let shifts = [json!({ "Leg room": 0.4 }), json!({ "Cabin comfort": 0.2 })];
    let result =
        survey(csv, json!({ "initiatives": shifts.map(|shifts| json!({ "name": "A", "cost": 1, "shifts": shifts })) }));
    assert_near(result.sub_drivers[0].slope, 0.5, 1e-9);
    assert_close(result.initiatives[0].equity_change, result.initiatives[1].equity_change, 1e-8);
}

#[test]
fn a_segment_fitted_apart_is_its_own_survey() {
    let csv = airline(400);
    let business: String =
        csv.lines().filter(|line| !line.contains("Leisure")).map(|line| format!("{line}\n")).collect();
    let (alone, comparison) =
        (survey(business, json!({})), survey(csv, json!({ "compareBy": "segment" })).comparison.unwrap());
    alone
        .drivers
        .iter()
        .for_each(|driver| assert_near(comparison.segments[0].drivers[&driver.name][0], driver.coefficient, 1e-7));
}

#[test]
fn a_shift_off_the_scale_is_refused() {
    assert_refused(
        try_survey(airline(100), json!({ "initiatives": [initiative(2.0)] })),
        &["Seats", "Cabin comfort", "off the scale of 1 to 5"],
    );
}

#[test]
fn a_perfect_predictor_is_named() {
    let csv = SurveyMarket { respondents: 200, states_intentions: false, ..SurveyMarket::airline(1) }.csv();
    let rigged = edited(&csv, |row, cells| {
        let marks = ["Norvik", "Kestrel", "Skylark", "Lumen"].map(|brand| {
            if row == 0 { format!("Giveaway [{brand}]") } else { u8::from(cells[5] == brand).to_string() }
        });
        cells.extend(marks);
    });
    assert_refused(try_survey(rigged, json!({ "paperSettings": true })), &["Giveaway", "predicted perfectly"]);
}

#[test]
fn a_rating_that_is_equal_across_brands_is_left_out_and_named() {
    let csv = airline(150);
    let flat = edited(&csv, |row, cells| {
        cells.extend(
            ["Norvik", "Kestrel", "Skylark", "Lumen"]
                .map(|brand| if row == 0 { format!("Safety [{brand}]") } else { (1 + row % 5).to_string() }),
        )
    });
    let result = survey(flat, json!({}));
    assert_eq!(result.left_out[0].name, "Safety");
    assert_same(&result, &survey(csv, json!({})));
}

#[test]
fn a_duplicated_question_is_named_and_shares_its_effect() {
    let csv = airline(150);
    let twice = edited(&csv, |_, cells| {
        cells.extend(cells[9..13].iter().map(|cell| cell.replace("Cabin comfort", "Comfort again")).collect::<Vec<_>>())
    });
    let (once, twice) =
        (survey(csv, json!({ "eigenvalueCutoff": 0 })), survey(twice, json!({ "eigenvalueCutoff": 0 })));
    assert_eq!(twice.duplicates, ["Cabin comfort", "Comfort again"]);
    assert_near(2.0 * twice.drivers[1].coefficient, once.drivers[1].coefficient, 1e-7);
}

#[test]
fn a_brand_that_nobody_would_buy_has_no_equity() {
    let result = survey(
        edited(&airline(200), |row, cells| cells[8] = if row == 0 { cells[8].clone() } else { "0".into() }),
        json!({ "checks": true }),
    );
    assert!(result.brands[3].equity_share < 1e-50 && result.brands[3].constant.is_none());
}

/// In a small survey where few switch, the likelihood can peak at effects a hundred times the true ones.
#[test]
fn a_fit_that_is_all_but_perfect_is_refused() {
    let mut refused = 0;
    for seed in 0..1_000 {
        let market = SurveyMarket { states_intentions: false, inertia: 4.0, ..SurveyMarket::sized(seed, 50, 3, 4) };
        match try_survey(market.csv(), json!({})) {
            Ok(analysed) => assert!(analysed.result.drivers[0].interval[0] < 5.0 * market.inertia, "seed {seed}"),
            Err(refusal) => refused += usize::from(refusal.to_string().contains("nearly all 50 choices")),
        }
    }
    assert!(refused > 0);
}
