//! Values printed in the papers.

use crate::support::*;
use customer_equity::internal::panel::ledger::History;
use customer_equity::internal::panel::quantity::{GammaGamma, Spender};
use customer_equity::internal::panel::timing::{Fitter, Timing, TimingModel, Window};
use customer_equity::internal::stats::random::Dice;
use customer_equity::internal::stats::varimax::varimax;
use customer_equity::internal::survey::initiative::roi;
use nalgebra::DMatrix;

/// Rust, Lemon & Zeithaml's Table 2, in thousandths.
#[rustfmt::skip]
const LOADINGS: [[i32; 11]; 17] = [
    [-13, -4, 33, 38, 15, 116, -24, 984, 29, 43, 2],
    [97, 58, 174, 76, 147, 212, 14, 49, 68, 904, 83],
    [44, -7, 128, 54, 78, 23, 39, 30, 975, 59, 34],
    [78, 68, 219, 161, 43, 830, 66, 163, 18, 260, -15],
    [-31, 130, 38, 938, -10, 22, 48, -11, 74, 101, 58],
    [216, -77, 248, 656, 322, 299, -207, 125, -38, -58, 16],
    [11, 122, 150, 93, 880, 1, 256, 21, 77, 137, 6],
    [21, 100, 188, -42, 226, 51, 921, -26, 41, 11, 29],
    [-16, 44, 605, 105, 458, 266, 28, -34, 104, 109, 218],
    [98, 112, 878, 107, 69, 92, 203, 58, 110, 142, 81],
    [921, 44, 90, 32, -7, -60, 18, 14, -3, 137, -103],
    [898, 87, 82, -2, 22, -71, -29, 32, -7, 77, 104],
    [708, 232, -22, 116, 29, 166, 58, -33, 10, -69, 240],
    [681, 309, -73, -59, -1, 356, -12, -61, 136, -75, 219],
    [214, 851, 69, 77, -36, 42, 138, -4, -44, 118, 92],
    [175, 876, 65, 31, 166, 35, -15, 1, 36, -42, 129],
    [246, 227, 179, 69, 41, -3, 31, 6, 38, 91, 889],
];

#[test]
fn table_2_comes_back_from_a_random_rotation() {
    let printed = DMatrix::from_fn(17, 11, |row, column| f64::from(LOADINGS[row][column]) / 1000.0);
    for seed in 0..5 {
        let mut dice = Dice::new(seed);
        let rotated = varimax(&(&printed * DMatrix::from_fn(11, 11, |_, _| dice.normal()).qr().q()));
        for column in printed.column_iter() {
            let gap = rotated.column_iter().map(|other| (other - column).amax()).fold(f64::INFINITY, f64::min);
            assert!(gap < 0.001, "seed {seed}: {gap}");
        }
    }
}

#[test]
fn table_5_follows_from_equation_8() {
    for (cost, gain, printed) in
        [(70e6, 101.3e6, 0.447), (45e6, 58.1e6, 0.291), (50e6, 85.5e6, 0.710), (100_000.0, 87_540.0, -0.125)]
    {
        assert_near(roi(gain, cost).unwrap(), printed, 0.0005);
    }
}

/// Fader, Hardie & Shang (2010).
#[test]
fn the_donations_fit() {
    let Some(file) = reference("donations.csv") else { return };
    let (snapshot, clock) = histories(&read_panel(file, json!({})), TimingModel::BgBb, 7);
    let fit = Fitter::new(TimingModel::BgBb, clock.ticks_per_period()).fit(&snapshot.histories).unwrap();
    fit.parameters()
        .into_iter()
        .zip([1.204, 0.750, 0.657, 2.783])
        .for_each(|(fitted, printed)| assert_near(fitted.unwrap(), printed, 0.0005));
    assert_near(fit.log_likelihood, -33_225.6, 0.05);
}

#[test]
fn the_donor_who_gave_every_year() {
    let donor = History { repeats: 6, last: 6, observed: 6, households: 1.0, quantity: 1.0 };
    let model = Timing::with_parameters(TimingModel::BgBb, &[1.204, 0.750, 0.657, 2.783], 1.0, &[donor]);
    let outlook = model.forecast(6, Window::new(0.1, None, 1.0)).of(&donor);
    assert_near(outlook.active, 0.93, 0.005);
    assert_near(outlook.purchases, 5.91, 0.005);
}

/// Fader & Hardie's fit to CDNOW's spend on repeat purchase days in the first 39 weeks.
#[test]
fn the_cdnow_gamma_gamma_fit() {
    let Some(file) = reference("cdnow.csv") else { return };
    // Without its quantities, each purchase is measured by its spend.
    let panel =
        read_panel(String::from_utf8(file).unwrap().replacen("quantity", "note", 1), json!({ "period": "day" }));
    let mut spends = std::collections::BTreeMap::<u32, Vec<f64>>::new();
    panel.brands[0]
        .purchases
        .iter()
        .filter(|purchase| purchase.tick < 273)
        .for_each(|purchase| spends.entry(purchase.household).or_default().push(purchase.quantity));
    let repeats = spends.values().map(|spends| &spends[1..]).filter(|repeats| !repeats.is_empty());
    let fit = GammaGamma::fit(
        repeats
            .map(|own| Spender {
                purchases: own.len() as u32,
                mean: own.iter().sum::<f64>() / own.len() as f64,
                households: 1.0,
            })
            .collect(),
    )
    .unwrap();
    fit.parameters
        .into_iter()
        .zip([6.25, 3.74, 15.44])
        .for_each(|(fitted, printed)| assert_near(fitted, printed, 0.005));
}
