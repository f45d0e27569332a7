//! Pareto/NBD with seasons, a rhythm and groups.

use super::firm::*;
use crate::support::*;
use customer_equity::internal::input::Panel;
use customer_equity::internal::panel::forecast::book::Book;
use customer_equity::internal::panel::forecast::habits::{Habits, Parts, Standings};
use customer_equity::internal::panel::forecast::steps::Steps;
use customer_equity::internal::panel::forecast::window::Weights;
use customer_equity::internal::panel::ledger::History;
use customer_equity::internal::panel::timing::{Timing, TimingModel, Window};
use customer_equity::internal::stats::random::Dice;

/// Fader and Hardie's Pareto/NBD for CDNOW's first 39 weeks, in days.
const PUBLISHED: [f64; 4] = [0.553, 10.58 * 7.0, 0.606, 11.67 * 7.0];
const LAST_DAY: usize = 272;

/// With a step for each day, so that time is all but continuous.
fn by_day(panel: &Panel) -> Book {
    Book::new(panel.brands[0].days.iter(), Steps::new(&panel.calendar, 52.0), &[])
}

#[test]
fn with_its_extras_off_it_is_pareto_nbd() {
    let Some(file) = reference("cdnow.csv") else { return };
    let book = by_day(&read_panel(file, json!({ "period": "day" })));
    let sample = book.sample(LAST_DAY, None);
    // The published −9,595.0 is of a density in weeks.
    let repeats: usize = sample.rows.iter().map(|row| row.orders.len() - 1).sum();
    let published = -9_595.0 - repeats as f64 * 7.0_f64.ln();
    assert_close(Habits::plain_log_likelihood(&sample, PUBLISHED), published, 5e-4);

    let mut fit = Habits::fit(&sample.merged(false), &Parts::default(), None).unwrap();
    for (ours, published) in fit.parameters().into_iter().zip(PUBLISHED) {
        assert_close(ours, published, 0.1);
    }

    let [r, alpha, s, beta] = PUBLISHED;
    fit.at.fill(0.0);
    fit.at[..4].copy_from_slice(&[r / alpha, 1.0 / r, s / beta, 1.0 / s].map(f64::ln));
    for window in [Window::undiscounted(273), Window { force: 3e-4, periods: None }] {
        let outlooks = Standings::new(&fit, &sample).outlooks(&Weights::new(&book.steps, window));
        let mut pareto = Timing::with_parameters(TimingModel::ParetoNbd, &PUBLISHED, 1.0, &[]).forecast(272, window);
        for (row, ours) in sample.rows.iter().zip(outlooks) {
            let first = u32::from(row.account.first);
            let (repeats, last) = (row.orders.len() as u32 - 1, u32::from(row.last().step) - first);
            let theirs = pareto.of(&History { repeats, last, observed: 272 - first, households: 1.0, quantity: 0.0 });
            assert_near(ours.active, theirs.active, 0.01);
            // Leaving only at the end of a day moves the odds by up to the orders of one day.
            let a_day = (r + f64::from(repeats)) / (alpha + f64::from(272 - first));
            assert_close(ours.purchases, theirs.purchases, 0.02 + a_day);
        }
    }
}

#[test]
fn simulated_parameters_seasons_and_channels_are_recovered() {
    let orders = Firm { won: 12.0, season: CHRISTMAS, social: [0.6, 2.0, 0.8], ..SHOP }.orders(1_820);
    let brand = forecast(&with_channels(&csv(&orders, 1_092)), 104.0, json!({}));
    assert_close(brand.customer_equity, paid(&orders, 1_092, 728), 0.06);
    assert_close(brand.parameters["r"].unwrap(), 2.0, 0.15);
    assert_close(brand.parameters["s"].unwrap(), 1.0, 0.3);
    let blend = brand.blend.unwrap();
    for (ours, truth) in blend.season.unwrap().into_iter().zip(CHRISTMAS) {
        // The week that straddles New Year carries some of December into January.
        assert_near(ours, truth, 0.12 * truth.max(1.0));
    }
    let level = |name: &str| blend.traits[0].levels.iter().find(|level| level.name == name).unwrap();
    let [search, social] = CHANNELS.map(level);
    assert_close(social.ordering / search.ordering, 0.6, 0.08);
    assert_close(social.leaving / search.leaving, 2.0, 0.2);
    assert_close(social.order_value / search.order_value, 0.8, 0.04);
}

#[test]
fn cohorts_that_worsen_are_seen_to() {
    let orders = Firm { won: 8.0, drift: 0.6, season: CHRISTMAS, ..SHOP }.orders(1_456);
    let brand = forecast(&csv(&orders, 1_092), 52.0, json!({}));
    assert_close(brand.customer_equity, paid(&orders, 1_092, 364), 0.1);
    let cohorts = brand.blend.unwrap().cohorts;
    assert_close(cohorts[9].ordering / cohorts[1].ordering, 0.36, 0.2);
}

#[test]
fn a_trait_that_tells_nothing_changes_nothing() {
    let log = csv(&SHOP.orders(500), 500);
    let (plain, with) = (forecast(&log, 52.0, json!({})), forecast(&with_channels(&log), 52.0, json!({})));
    assert_close(with.customer_equity, plain.customer_equity, 1e-9);
    assert!(!with.blend.unwrap().traits[0].matters);
}

/// Donors who give once a year, in December or else near their own anniversary, skip some years, and leave.
fn donors(is_december: bool) -> Vec<Order> {
    let (mut dice, mut orders) = (Dice::new(3), Vec::new());
    for customer in 0..3_000 {
        let (first, own, gives, leaves) =
            (dice.below(6), dice.below(365), dice.beta([6.0, 1.5]), dice.beta([1.0, 5.0]));
        for year in first..7 {
            let within = if is_december { 333 + dice.below(30) } else { own + dice.below(50) };
            if year == first || dice.uniform() < gives {
                orders.push(Order { customer, day: (365 * year + within) as i32, amount: 50.0 });
            }
            if dice.uniform() < leaves {
                break;
            }
        }
    }
    orders.sort_by_key(|order| order.day);
    orders
}

#[test]
fn yearly_givers_are_neither_written_off_nor_kept_for_ever() {
    for is_december in [true, false] {
        let (orders, days) = (donors(is_december), 5 * 365);
        let brand = forecast(&csv(&orders, days), 104.0, json!({ "customers": true }));
        assert_close(brand.customer_equity, paid(&orders, days, 728), 0.1);
        let active = |silence: std::ops::Range<f64>| {
            let own: Vec<f64> =
                brand.customers.iter().filter(|own| silence.contains(&own.silence)).map(|own| own.pact).collect();
            own.iter().sum::<f64>() / own.len() as f64
        };
        assert!(
            active(0.0..50.0) > 0.75 && active(150.0..999.0) < 0.4,
            "{} {}",
            active(0.0..50.0),
            active(150.0..999.0)
        );
    }
}

#[test]
fn a_welcome_offer_is_not_what_later_orders_come_to() {
    let (mut orders, mut seen) = (SHOP.orders(700), std::collections::BTreeSet::new());
    orders.iter_mut().filter(|own| seen.insert(own.customer)).for_each(|own| own.amount /= 4.0);
    assert_close(forecast(&csv(&orders, 336), 52.0, json!({})).customer_equity, paid(&orders, 336, 364), 0.12);
}

#[test]
fn those_first_seen_in_an_unfinished_last_week_are_valued() {
    let orders = SHOP.orders(304);
    let newest = format!("C{}", orders.iter().map(|own| own.customer).max().unwrap());
    let brand = forecast(&csv(&orders, 304), 52.0, json!({ "customers": true }));
    assert!(brand.customers.iter().any(|own| own.household == newest && own.value > 0.0));
}

#[test]
fn a_price_trend_offsets_the_discount_rate() {
    let log = csv(&SHOP.orders(400), 400);
    let flat = panel(&log, json!({ "discountRate": 0 })).brands.remove(0);
    let rising = panel(&log, json!({ "discountRate": 0.07, "priceTrend": 0.07 })).brands.remove(0);
    assert_close(rising.customer_equity, flat.customer_equity, 1e-9);
    assert_close(rising.next_year.revenue, flat.next_year.revenue * 1.07_f64.sqrt(), 1e-3);
    assert_refused(try_panel(&log, json!({ "horizonYears": "forever", "priceTrend": 0.1 })), &["price trend"]);
    let undiscounted = json!({ "horizonYears": "forever", "discountRate": 0, "priceTrend": -0.05 });
    assert_refused(try_panel(&log, undiscounted), &["no limit"]);
}
