//! Backtests, months and intervals.

use super::firm::*;
use crate::support::*;

#[test]
fn a_backtest_is_what_the_shorter_file_gives() {
    let orders = Firm { won: 2.0, season: CHRISTMAS, social: [0.5, 2.0, 1.0], ..SHOP }.orders(1_092);
    let log = |days| with_channels(&csv(&orders, days));
    for model in [json!(null), json!("BG/BB"), json!("Pareto/NBD")] {
        let record = forecast(&log(1_092), 52.0, json!({ "backtests": true, "timingModel": model })).record.unwrap();
        let backtest = record.backtests.iter().find(|own| own.as_of == date(727).to_string()).unwrap();
        let then = forecast(&log(728), 52.0, json!({ "timingModel": model }));
        assert_close(backtest.predicted, then.customer_equity, 1e-6);
        assert_close(backtest.actual, paid(&orders, 728, 364), 1e-4);
        let last_year = orders.iter().filter(|own| (364..728).contains(&own.day)).map(|own| own.amount);
        assert_close(backtest.naive, last_year.sum(), 1e-4);
        assert_close(backtest.tenths.iter().map(|own| own.actual).sum(), backtest.actual, 1e-9);
        assert!(backtest.tenths[0].actual > 3.0 * backtest.tenths[9].actual && backtest.within_range >= 0.9);
    }
}

#[test]
fn the_months_add_up_to_the_file_and_to_next_year() {
    // It ends on 15 May, and 52 weeks on is 14 May.
    let (orders, days) = (Firm { season: CHRISTMAS, ..SHOP }.orders(865), 865);
    let brand = forecast(&csv(&orders, days), 52.0, json!({ "backtests": true, "customers": true }));
    let months = brand.record.unwrap().months;
    assert_close(months.iter().filter_map(|own| own.revenue).sum(), orders.iter().map(|own| own.amount).sum(), 1e-5);
    let ahead: Vec<f64> = months.iter().filter_map(|own| own.forecast).collect();
    assert_close(ahead[..12].iter().sum::<f64>() + ahead[12] * 14.0 / 31.0, brand.next_year.revenue, 0.01);
    assert_close(brand.next_year.revenue, brand.customer_equity, 1e-9);
    assert_close(brand.customers.iter().map(|own| own.next_year_revenue).sum(), brand.customer_equity, 1e-9);
    assert!(ahead[7] > 2.0 * ahead[4], "December against September: {ahead:?}");
}

#[test]
fn the_interval_holds_where_the_model_is_wrong() {
    // Customers' tastes move, and so does the whole market, as no model here allows.
    let mut held = 0;
    for seed in 1..=10 {
        let mut orders = Firm { seed, won: 1.5, old: 300, ordering: 9.0, season: CHRISTMAS, ..SHOP }.orders(1_200);
        let wave = |day: i32, phase: usize| (f64::from(day) / 150.0 + phase as f64).sin();
        let mut dice = customer_equity::internal::stats::random::Dice::new(seed);
        orders.retain(|own| {
            dice.uniform() < 0.65 + 0.25 * wave(own.day, own.customer) + 0.1 * wave(own.day, seed as usize)
        });
        let [low, high] = forecast(&csv(&orders, 800), 52.0, json!({ "backtests": true })).equity_interval.unwrap();
        held += u32::from((low..high).contains(&paid(&orders, 800, 364)));
        assert!(high < 2.5 * low);
    }
    assert!(held >= 9, "{held}");
}

#[test]
fn the_interval_widens_with_the_horizon_and_is_wider_than_sampling_error() {
    let log = csv(&Firm { won: 2.0, ..SHOP }.orders(800), 800);
    let width = |[low, high]: [f64; 2]| high / low;
    let near = forecast(&log, 52.0, json!({ "intervals": true }));
    let far = forecast(&log, 260.0, json!({ "backtests": true }));
    assert!(width(far.equity_interval.unwrap()) > width(near.equity_interval.unwrap()));
    assert!(width(near.equity_interval.unwrap()) > width(near.evolution.last().unwrap().interval.unwrap()));
}

#[test]
fn a_new_brand_has_only_its_own_history() {
    let old = edited(&csv(&SHOP.orders(1_092), 1_092), |row, cells| {
        cells.push(if row == 0 { "Brand" } else { "Old" }.into())
    });
    let line = |own: &Order| format!("N{},{},{:.2},New\n", own.customer, date(own.day + 910), own.amount);
    let log = old + &Firm { seed: 2, ..SHOP }.orders(182).iter().map(line).collect::<String>();
    let record = panel(log, json!({ "backtests": true, "brands": ["New"] })).brands.remove(0).record.unwrap();
    assert!(record.has_unseen_season && !record.backtests.is_empty());
}
