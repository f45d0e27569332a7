//! What must hold of any panel analysis.

use crate::support::*;
use customer_equity::internal::panel::household_model::{FitHouseholds, Shelves};
use customer_equity::internal::simulate::PanelMarket;
use customer_equity::panel::Direction;
use customer_equity::panel::LastingEffect;
use customer_equity::panel::{PanelBrand, PanelResult};

#[track_caller]
pub fn assert_same(a: &PanelResult, b: &PanelResult) {
    assert_eq!((a.periods, a.households, a.brands.len()), (b.periods, b.households, b.brands.len()));
    for (a, b) in a.brands.iter().zip(&b.brands) {
        assert_near(a.log_likelihood, b.log_likelihood, 1e-5);
        a.evolution
            .iter()
            .zip(&b.evolution)
            .for_each(|(a, b)| assert_close(a.restated_equity, b.restated_equity, 1e-3));
    }
}

#[test]
fn simulated_parameters_are_recovered() {
    let market = PanelMarket { households: 12_000, price_elasticity: 0.0, ..PanelMarket::grocery(5) };
    for brand in panel(market.csv(), json!({ "timingModel": "BG/BB" })).brands {
        let truth = market.brands.iter().find(|truth| truth.name == brand.name).unwrap();
        for (name, truth) in
            ["alpha", "beta", "gamma", "delta"].into_iter().zip([truth.purchase, truth.dropout].concat())
        {
            assert_near(brand.parameters[name].unwrap(), truth, 3.5 * brand.standard_errors[name].unwrap());
        }
    }
}

#[test]
fn row_order_changes_nothing_not_even_the_band() {
    let csv = grocery(300, 40);
    let [a, b] =
        [csv.clone(), reversed(&csv)].map(|csv| panel(csv, json!({ "intervals": true, "brands": ["Tuppence"] })));
    assert_same(&a, &b);
    assert_close(a.brands[0].evolution[5].interval.unwrap()[0], b.brands[0].evolution[5].interval.unwrap()[0], 1e-3);
}

#[test]
fn as_known_then_never_looks_ahead() {
    let csv = grocery(500, 60);
    for model in ["BG/BB", "BG/NBD", "Pareto/NBD"] {
        let settings = json!({ "view": "asKnownThen", "warmUpPeriods": 20, "brands": ["Tuppence", "Hearthwick"], "timingModel": model });
        let whole = panel(&csv, settings.clone());
        for last in [25, 41, 60] {
            let known: String = csv
                .lines()
                .filter(|line| line.split(',').nth(1).unwrap().parse::<usize>().map_or(true, |week| week <= last))
                .map(|line| format!("{line}\n"))
                .collect();
            for (then, now) in panel(known, settings.clone()).brands.iter().zip(&whole.brands) {
                assert_close(now.evolution[last - 20].customer_equity.unwrap(), then.customer_equity, 1e-3);
            }
        }
    }
}

#[test]
fn the_parts_add_up() {
    for (timing, quantity) in [("BG/BB", "Normal/Normal"), ("BG/NBD", "Gamma-Gamma"), ("Pareto/NBD", "Normal/Normal")] {
        for brand in
            panel(grocery(400, 50), json!({ "customers": true, "timingModel": timing, "quantityModel": quantity }))
                .brands
        {
            assert_close(brand.customers.iter().map(|customer| customer.value).sum(), brand.customer_equity, 1e-9);
            assert!(brand.customers.is_sorted_by(|a, b| a.value >= b.value));
            brand.evolution.iter().for_each(|moment| {
                assert_close(moment.by_activity.unwrap().iter().sum(), moment.restated_equity, 1e-9)
            });
            assert_close(brand.evolution[0].known_at_start.unwrap(), brand.evolution[0].restated_equity, 1e-12);
        }
    }
}

#[test]
fn horizon_rate_projection_and_costs_act_as_they_must() {
    let csv = grocery(300, 40);
    let equity = |settings: Value| panel(&csv, settings).brands[0].customer_equity;
    assert_eq!(equity(json!({ "horizonYears": 0 })), 0.0);
    assert!(
        equity(json!({ "discountRate": 0.3 })) < equity(json!({}))
            && equity(json!({})) < equity(json!({ "horizonYears": "forever" }))
    );
    assert_close(
        equity(json!({ "horizonYears": 100, "discountRate": 0.3 })),
        equity(json!({ "horizonYears": "forever", "discountRate": 0.3 })),
        1e-9,
    );
    let projected = equity(json!({ "discountRate": 0, "population": 4000, "panelSize": 400, "marketingCost": 50 }));
    assert_close(projected, 10.0 * equity(json!({ "discountRate": 0 })) - 150.0, 1e-9);
}

#[test]
fn a_still_market_has_no_trend_and_a_shrinking_one_has() {
    let direction = |market: PanelMarket| {
        panel(market.csv(), json!({ "intervals": true })).brands[0].trend.as_ref().unwrap().direction
    };
    let mut leaking = PanelMarket::still(1, 900);
    (leaking.brands[0].dropout, leaking.brands[0].newcomers) = ([2.0, 150.0], 0.0);
    assert_eq!(
        (direction(PanelMarket::still(1, 900)), direction(leaking)),
        (Some(Direction::Unclear), Some(Direction::Falling))
    );
}

#[test]
fn the_placebo_shows_the_gain_that_is_not_a_gain() {
    let mut habit = PanelMarket::still(2, 2_500);
    habit.brands[0].lasting_lift = 0.5;
    let [none, real] = [PanelMarket::still(2, 2_500), habit]
        .map(|market| panel(market.csv(), json!({ "promotion": true })).brands.remove(0).promotion.unwrap());
    assert_eq!((none.lasting_effect, real.lasting_effect), (Some(LastingEffect::None), Some(LastingEffect::Gain)));
    let (dpq, [low, high]) = (&none.responses[4], none.responses[4].interval[13].unwrap());
    assert!(low > 0.0 && (low..high).contains(&dpq.placebo[13].unwrap()), "{dpq:?}");
}

#[test]
fn feature_can_be_the_shocked_variable() {
    let promotion = panel(grocery(1_500, 138), json!({ "promotion": { "variable": "feature" } }))
        .brands
        .remove(0)
        .promotion
        .unwrap();
    // In the simulation a feature mostly comes with a price cut.
    assert!(
        promotion.equations[0].name == "Feature"
            && promotion.responses[0].change[0] < 0.0
            && promotion.responses[1].change[0] > 0.0
    );
}

#[test]
fn the_household_models_elasticity_is_its_own_derivative() {
    let data = read_panel(grocery(500, 60), json!({}));
    let households = FitHouseholds {
        shelves: Shelves::new(&data.brands.iter().collect::<Vec<_>>(), 60, data.buyers()),
        as_in_paper: false,
    };
    let (fit, shelves) = (households.fit().unwrap(), &households.shelves);
    assert!(!fit.quantity.is_empty());
    for (shopper, brand) in (0..40).map(|shopper| (shopper, shopper % 3)) {
        let log_units = |step: f64| {
            let mut offers = shelves.offers[30].clone();
            offers[brand][0] *= f64::exp(step);
            let behaviour = fit.behaviour(shelves, shopper, &offers, brand);
            (behaviour.chance * behaviour.units).ln()
        };
        assert_near(
            fit.behaviour(shelves, shopper, &shelves.offers[30], brand).elasticity,
            (log_units(1e-5) - log_units(-1e-5)) / 2e-5,
            1e-6,
        );
    }
}

#[test]
fn too_little_data_for_one_step_stops_no_other() {
    let result = panel(grocery(400, 14), json!({ "promotion": true, "compareModels": true, "householdModel": true }));
    let PanelBrand { promotion, trials, customer_equity, .. } = &result.brands[0];
    assert!(promotion.as_ref().unwrap().obstacle.as_ref().unwrap().contains("at least 14 periods"));
    assert!(*customer_equity > 0.0 && trials.models.iter().all(|trial| trial.chi_squared.is_some()));
}
