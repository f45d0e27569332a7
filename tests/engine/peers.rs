//! Values from other programs: R's mlogit and varimax, xlogit, and statsmodels 0.15.

use crate::numeric_files::{TARIFF_TERMS, rows, tariff_choices};
use crate::support::*;
use customer_equity::internal::input::Table;
use customer_equity::internal::panel::household_model::brand_choice;
use customer_equity::internal::stats::pca::Pca;
use customer_equity::internal::stats::probit::Probit;
use customer_equity::internal::stats::var::{System, Var};
use customer_equity::internal::stats::{adf, varimax::varimax};

fn expected(path: &[&str]) -> Option<Value> {
    let all: Value = serde_json::from_slice(&reference("choices/reference-values.json")?).unwrap();
    Some(path.iter().fold(&all, |value, key| &value[key]).clone())
}

fn choices(file: &str) -> Table {
    table(reference(&format!("choices/{file}")).unwrap())
}

#[test]
fn the_brand_choice_model_is_mlogits() {
    let Some(all) = expected(&["conditional_logit"]) else { return };
    for name in
        ["yogurt_constants", "cracker_constants", "fishing_constants", "mode_constants", "electricity_constants"]
    {
        let (case, table) = (&all[name], choices(all[name]["file"].as_str().unwrap()));
        let variables: Vec<&str> =
            case["variables"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
        let fit = brand_choice(4, variables.len(), &rows(&table, &variables), &column(&table, "chosen")).unwrap();
        let constants = (0..4).map(|row| format!("asc_{}", table.column("alt").unwrap().cells.at(row)));
        for (term, estimate) in variables.iter().map(|name| name.to_string()).chain(constants).zip(fit) {
            assert_eq!(estimate.is_some(), case["coef"][&term].is_number(), "{name} {term}");
            estimate
                .into_iter()
                .flatten()
                .zip(["coef", "se"])
                .for_each(|(ours, kind)| assert_near(ours, case[kind][&term].as_f64().unwrap(), 1e-5));
        }
    }
}

#[test]
fn the_mixed_logit_is_xlogits() {
    let Some(peer) = expected(&["mixed_logit", "R=100", "xlogit"]) else { return };
    let (fit, names) = (tariff_choices(&choices("electricity_long.csv"))(100), TARIFF_TERMS);
    assert_near(fit.log_likelihood, peer["loglik"].as_f64().unwrap(), 1e-4);
    let covariance = fit.information.try_inverse().unwrap();
    for (index, name) in names.map(String::from).into_iter().chain(names.map(|name| format!("sd.{name}"))).enumerate() {
        assert_near(fit.coefficients[index], peer["coef"][&name].as_f64().unwrap(), 1e-4);
        assert_close(covariance[(index, index)].sqrt(), peer["se"][&name].as_f64().unwrap(), 1e-3);
    }
}

/// mlogit's own two seeds differ by 0.37 in log-likelihood, and by up to a quarter of a standard error.
#[test]
fn the_probit_is_mlogits_within_simulation_error() {
    let Some(peer) = expected(&["multinomial_probit"]) else { return };
    let table = choices("mode_long.csv");
    let (measured, outcomes) = (rows(&table, &["cost", "time"]), column(&table, "chosen"));
    let values: Vec<f64> = measured
        .chunks(2)
        .enumerate()
        .flat_map(|(row, own)| (1..4).map(move |mode| f64::from(u8::from(row % 4 == mode))).chain(own.iter().copied()))
        .collect();
    let probit = Probit {
        alternatives: 4,
        variables: 5,
        values: &values,
        outcomes: &outcomes,
        weights: &vec![1.0; outcomes.len() / 4],
        draws: 100,
    };
    let fit = probit.fit_correlated(&probit.fit_independent(&[0.0; 5]).unwrap()).unwrap();
    let mean = |value: &dyn Fn(&Value) -> &Value| {
        ["seed_20", "seed_21"].iter().map(|seed| value(&peer[seed]).as_f64().unwrap() / 2.0).sum::<f64>()
    };
    assert_near(fit.log_likelihood, mean(&|run| &run["loglik"]), 0.5);
    for (index, name) in [
        "(Intercept):car",
        "(Intercept):carpool",
        "(Intercept):rail",
        "cost",
        "time",
        "car.carpool",
        "carpool.carpool",
        "car.rail",
    ]
    .into_iter()
    .enumerate()
    {
        assert_near(fit.coefficients[index], mean(&|run| &run["coef"][name]), 0.5 * mean(&|run| &run["se"][name]));
    }
}

#[test]
fn components_and_varimax_are_rs() {
    let Some(peer) = expected(&["pca_varimax"]) else { return };
    let items: Vec<&str> = peer["items"].as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect();
    let values = rows(&choices("bfi_likert.csv"), &items);
    let pca = Pca::new(items.len(), values.chunks(items.len()).map(|row| (1.0, row)));
    pca.eigenvalues
        .iter()
        .enumerate()
        .for_each(|(index, &ours)| assert_near(ours, peer["eigenvalues"][index].as_f64().unwrap(), 1e-9));
    let rotated = varimax(&pca.loadings(5));
    (0..items.len() * 5)
        .for_each(|at| assert_near(rotated[(at / 5, at % 5)], peer["varimax"][at / 5][at % 5].as_f64().unwrap(), 1e-6));
}

/// Brand 4's ln price and ln sales and brand 5's ln sales, with brand 4's deal and feature as controls.
fn orange_juice() -> Option<System> {
    let table = table(reference("orange-juice.csv")?);
    let series = vec![
        column(&table, "price4").iter().map(|price| price.ln()).collect(),
        column(&table, "logmove4"),
        column(&table, "logmove5"),
    ];
    Some(System { series, controls: vec![column(&table, "deal4"), column(&table, "feat4")] })
}

/// `adfuller(series, autolag="BIC")`.
#[test]
fn the_unit_root_test_is_statsmodels() {
    let Some(system) = orange_juice() else { return };
    let peer = [
        (-2.518_919_369_890, 0.110_938_635_535, 3),
        (-10.187_740_050_646, 6.441_876_659e-18, 0),
        (-11.415_281_826_801, 7.087_165_636e-21, 0),
    ];
    for (series, (statistic, p_value, lags)) in system.series.iter().zip(peer) {
        let test = adf::test(series).unwrap();
        assert_near(test.statistic, statistic, 1e-9);
        assert_close(test.p_value, p_value, 1e-6);
        assert_eq!(test.lags, lags);
    }
}

/// `VAR(series, exog=controls)`: `select_order(4)`, and `fit(2).orth_ma_rep(13)` scaled to a unit shock.
#[test]
fn lag_choice_and_responses_are_statsmodels() {
    let Some(system) = orange_juice() else { return };
    let criteria = [-4.741_098_001_875, -4.539_801_041_006, -4.256_369_652_533, -4.041_788_127_654];
    system.schwarz(4).into_iter().zip(criteria).for_each(|(ours, peer)| assert_near(ours.unwrap(), peer, 1e-9));
    let var = Var::new(&system, 2);
    let [coefficient, error] = var.coefficients().unwrap()[1][1];
    assert_near(coefficient, -0.594_609_930_983, 1e-9);
    assert_near(error, 0.770_570_094_922, 1e-9);
    let responses = var.fit().unwrap().responses(13);
    let peer = [
        (0, [1.0, -4.583_189_472_8, 0.567_972_839_5]),
        (1, [0.360_802_453_3, -0.832_130_591_4, -0.676_353_678_0]),
        (13, [0.023_909_526_1, -0.000_030_365_1, -0.008_247_149_5]),
    ];
    for (period, values) in peer {
        responses.iter().zip(values).for_each(|(path, value)| assert_near(path[period], value, 1e-9));
    }
}
