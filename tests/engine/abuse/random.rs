//! Whole files of odd markets, under odd settings and mappings.

use super::*;
use customer_equity::internal::simulate::{PanelMarket, SurveyMarket};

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
            result
                .brands
                .iter()
                .all(|brand| (0.0..=brand.customer_equity * (1.0 + 1e-9)).contains(&brand.lost_for_good_equity))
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

/// Small and odd logs under the default forecast: shoppers or subscribers, in any periods, with amounts that may be 0.
#[test]
fn random_firms() {
    each_case(100, |seed, dice| {
        let (days, cycle) = (one_of(dice, &[25, 100, 400, 1_200]), one_of(dice, &[0.0, 0.0, 7.0, 30.44, 365.25]));
        let (price, mut csv) =
            (one_of(dice, &[0.0, 1e-3, 20.0, 20.0, 1e12]), String::from("customer,date,amount,channel\n"));
        for customer in 0..one_of(dice, &[12, 60, 300]) {
            let (mut day, wait) =
                (dice.below(days) as f64 * one_of(dice, &[0.0, 1.0, 1.0]), 1.0 + 90.0 * dice.uniform());
            while day < days as f64 && dice.uniform() < 0.95 {
                let amount = price * one_of(dice, &[1.0, 1.0, 1.0, 1.0, 0.0, 3.0]);
                csv += &format!("c{customer},{},{amount},{}\n", 45_000 + day as u32, ["Ads", "Mail"][customer % 2]);
                day += if cycle > 0.0 { cycle } else { 1.0 + wait * dice.exponential() };
            }
        }
        let season = one_of(dice, &[json!(null), json!(null), json!([0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0, 1])]);
        let settings = json!({
            "mapping": { "period": one_of(dice, &[None, None, Some("day"), Some("month"), Some("quarter")]), "keepGaps": dice.uniform() < 0.5,
                "keepStrayDates": true, "keepDuplicates": true, "keepSharedIds": true, "keepWildAmounts": true },
            "view": one_of(dice, &["restated", "asKnownThen"]), "discountRate": one_of(dice, &[0.0, 0.001, 0.1, 1.0]),
            "horizonYears": one_of(dice, &[json!(0), json!(0.01), json!(3), json!(100), json!("forever")]),
            "priceTrend": one_of(dice, &[0.0, 0.0, -0.5, 0.5]), "season": season, "warmUpPeriods": one_of(dice, &[None, Some(1), Some(3)]),
            "customers": true, "backtests": true, "intervals": seed % 10 == 0,
        });
        let Some(result) = sound(try_panel(&csv, settings.clone())).map(|analysed| analysed.result) else { return };
        let brand = &result.brands[0];
        let [low, high] = brand.equity_interval.unwrap();
        assert!(
            0.0 <= low && low <= brand.customer_equity * (1.0 + 1e-9) && brand.customer_equity <= high * (1.0 + 1e-9)
        );
        for own in &brand.customers {
            assert!(
                (0.0..=1.0 + 1e-9).contains(&own.pact)
                    && own.value_range[0] <= own.value
                    && own.value <= own.value_range[1]
            );
        }
        assert_showable(Kind::Panel, &csv, &settings, seed % 20 == 0);
    });
}

/// Any column in any role, as the Data section allows.
#[test]
fn random_mappings() {
    let (survey, panel) = (airline(60), grocery(150, 24));
    let detected =
        [json!(try_survey(&survey, json!({})).unwrap().mapping), json!(try_panel(&panel, json!({})).unwrap().mapping)];
    let roles = [
        "respondent lastBrand nextBrand intention frequency spend rating relationship weight segment ratedBrand",
        "household date period year brand quantity units spend unitPrice regularSpend feature display marketing trait",
    ];
    each_case(1_000, |seed, dice| {
        let kind = seed as usize % 2;
        let mut mapping = detected[kind].clone();
        let columns = mapping["columns"].as_array_mut().unwrap();
        for _ in 0..1 + dice.below(3) {
            let (at, role) = (dice.below(columns.len()), one_of(dice, &Vec::from_iter(roles[kind].split(' '))));
            columns[at]["role"] = json!(role);
            let name = columns[at]["column"].clone();
            columns.retain(|other| other["column"] == name || other["role"] != role || role == "rating");
        }
        if kind == 0 {
            sound(try_survey(&survey, json!({ "mapping": mapping, "details": true })).map(|analysed| analysed.result));
        } else {
            mapping["period"] = json!(one_of(dice, &[None, Some("day"), Some("month"), Some("year")]));
            sound(try_panel(&panel, json!({ "mapping": mapping })).map(|analysed| analysed.result));
        }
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
