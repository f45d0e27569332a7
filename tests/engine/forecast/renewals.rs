//! Customers who pay at fixed intervals.

use super::firm::*;
use crate::support::*;
use chrono::Datelike;
use customer_equity::internal::stats::random::Dice;

#[test]
fn the_published_beta_geometric_fit() {
    // Fader & Hardie (2007): of 1,000 high-end customers, those left after each of seven years.
    let left = [1_000, 869, 743, 653, 593, 551, 517, 491];
    let mut orders = Vec::new();
    for (year, count) in (0..).zip(left) {
        orders.extend((0..count).map(|customer| Order { customer, day: 365 * year, amount: 100.0 }));
    }
    // A late newcomer shows that the last renewal date has passed.
    orders.push(Order { customer: 1_000, day: 365 * 7 + 40, amount: 100.0 });
    let brand =
        forecast(&csv(&orders, 9_999), 52.0, json!({ "mapping": { "keepGaps": true, "keepStrayDates": true } }));
    let model = brand.blend.unwrap().models.into_iter().find(|own| own.name == "Renewals").unwrap();
    assert_close(model.parameters["alpha"].unwrap(), 0.668, 0.01);
    assert_close(model.parameters["beta"].unwrap(), 3.806, 0.01);
    assert_near(model.log_likelihood, -1_611.16, 0.02);
    assert_near(brand.active_households, 492.0, 1e-6);
    // Their projection for year 8 is 46.0%.
    assert_close(brand.customer_equity, 100.0 * 491.0 * (3.806 + 7.0) / (0.668 + 3.806 + 7.0), 0.005);
}

/// Each of `plans` is days and a price. One payment in ten is up to five days late.
fn subscribers(plans: &[(f64, f64)], churn: [f64; 2]) -> Vec<Order> {
    let (mut dice, mut orders) = (Dice::new(5), Vec::new());
    for customer in 0..3_000 {
        let ((length, amount), mut due) = (plans[customer / 2 % plans.len()], dice.below(1_100) as f64);
        let leaves = dice.beta([1.0, length.mul_add(-0.02, 10.0)]) * churn[customer % 2];
        while due < 1_900.0 {
            let late = if dice.uniform() < 0.1 { dice.below(6) } else { 0 };
            orders.push(Order { customer, day: due as i32 + late as i32, amount });
            due += if dice.uniform() < leaves { 9_999.0 } else { length };
        }
    }
    orders.sort_by_key(|order| order.day);
    orders
}

#[test]
fn monthly_and_yearly_plans_in_one_file() {
    let orders = subscribers(&[(30.44, 15.0), (365.25, 150.0)], [1.0; 2]);
    let brand = forecast(&csv(&orders, 1_100), 104.0, json!({ "customers": true, "backtests": true }));
    let truth = paid(&orders, 1_100, 728);
    assert_close(brand.customer_equity, truth, 0.05);
    assert!(brand.equity_interval.is_some_and(|[low, high]| low < truth && truth < high));
    let days = &brand.blend.as_ref().unwrap().renewal_days;
    assert!(days.len() == 2 && days[0].round() == 30.0 && days[1].round() == 365.0, "{days:?}");
    for customer in &brand.customers {
        let is_gone = 7.0 * customer.silence > if customer.mean_spend < 20.0 { 40.0 } else { 375.0 };
        assert!(!is_gone || customer.pact == 0.0 && customer.value == 0.0);
        // No more can come in than every payment that falls due.
        assert!(customer.value_range[1] <= 25.0 * 15.0 + 1e-6, "{customer:?}");
    }
}

#[test]
fn a_channel_that_churns_faster_is_told_apart() {
    let orders = subscribers(&[(30.44, 15.0)], [0.5, 1.0]);
    let blend = forecast(&with_channels(&csv(&orders, 1_100)), 52.0, json!({})).blend.unwrap();
    let leaving = |name: &str| blend.traits[0].levels.iter().find(|level| level.name == name).unwrap().leaving;
    assert_close(leaving("Social") / leaving("Search"), 2.0, 0.25);
}

#[test]
fn the_reference_subscriptions_keep_those_who_are_paid_up() {
    for (name, days) in [("annual-renewals", 366.0), ("monthly-subscription", 31.0)] {
        let Some(file) = reference(&format!("raw/{name}.csv")) else { return };
        let brand = panel(file, json!({ "customers": true })).brands.remove(0);
        let paid_up = brand.customers.iter().filter(|own| 7.0 * own.silence < days).count();
        assert_close(brand.active_households, paid_up as f64, 0.02);
    }
}

#[test]
fn shoppers_are_not_taken_for_subscribers() {
    for ordering in [1.0, 12.0, 40.0] {
        let log = csv(&Firm { won: 1.0, ordering, ..SHOP }.orders(800), 800);
        assert!(forecast(&log, 52.0, json!({})).blend.unwrap().renewal_days.is_empty());
    }
}

#[test]
fn no_horizon_is_the_limit_of_long_ones() {
    let subscribers = csv(&subscribers(&[(30.44, 15.0)], [1.0; 2]), 500);
    for log in [subscribers, csv(&SHOP.orders(400), 400)] {
        let equity = |horizon| panel(&log, json!({ "horizonYears": horizon })).brands[0].customer_equity;
        assert_close(equity(json!("forever")), equity(json!(100)), 1e-3);
    }
}

#[test]
fn bills_on_the_first_of_the_month_give_what_month_numbers_give() {
    let (mut dice, mut bills) = (Dice::new(2), Vec::new());
    for customer in 0..2_000 {
        let (first, leaves) = (dice.below(24), dice.beta([1.0, 12.0]));
        let stays = (first + 1..36).take_while(|_| dice.uniform() > leaves).count();
        bills.extend((first..=first + stays).map(|month| (customer, month)));
    }
    let log = |heading: &str, time: fn(usize) -> String| {
        let lines =
            bills.iter().filter(|own| own.1 < 24).map(|(customer, month)| format!("{customer},{},9\n", time(*month)));
        forecast(&format!("customer,{heading},amount\n{}", lines.collect::<String>()), 52.0, json!({}))
    };
    let dated = log("date", |month| format!("{}-{:02}-01", 2023 + month / 12, month % 12 + 1));
    let numbered = log("month", |month| (month + 1).to_string());
    assert_close(dated.customer_equity, 9.0 * bills.iter().filter(|own| own.1 >= 24).count() as f64, 0.04);
    assert_close(dated.customer_equity, numbered.customer_equity, 1e-3);
    assert_near(dated.active_households, bills.iter().filter(|own| own.1 == 23).count() as f64, 1e-6);
}

#[test]
fn extras_offers_and_one_billing_day_do_not_upset_a_subscription() {
    let plain = subscribers(&[(30.44, 20.0)], [1.0; 2]);
    let mut dice = Dice::new(8);
    let mut with_extras = plain.clone();
    for order in plain.iter().filter(|own| own.day % 4 == 0) {
        with_extras.push(Order { day: order.day + 8 + dice.below(15) as i32, amount: 6.0, ..*order });
    }
    let mut with_offer = plain.clone();
    with_offer.iter_mut().filter(|own| (1_070..1_100).contains(&own.day)).for_each(|own| own.amount = 10.0);
    let mut seen = std::collections::BTreeSet::new();
    let mut on_the_first = plain.clone();
    for order in on_the_first.iter_mut().filter(|own| !seen.insert(own.customer)) {
        order.day -= date(order.day).day0() as i32;
    }
    on_the_first.sort_by_key(|own| (own.customer, own.day));
    on_the_first.dedup_by_key(|own| (own.customer, own.day));
    for mut orders in [with_extras, with_offer, on_the_first] {
        orders.sort_by_key(|own| own.day);
        let brand = forecast(&csv(&orders, 1_100), 104.0, json!({}));
        assert_close(brand.customer_equity, paid(&orders, 1_100, 728), 0.08);
        assert_eq!(brand.blend.unwrap().renewal_days.len(), 1);
    }
}
