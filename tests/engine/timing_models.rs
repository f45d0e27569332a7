//! The three timing models against their textbook formulas, worked out the slow way.

use crate::support::*;
use customer_equity::internal::panel::ledger::History;
use customer_equity::internal::panel::timing::{Outlook, Timing, TimingModel, Window};
use customer_equity::internal::stats::random::Dice;
use special::Beta;

fn history(repeats: u32, last: u32, observed: u32) -> History {
    History { repeats, last, observed, households: 1.0, quantity: 1.0 }
}

fn outlook(model: TimingModel, parameters: [f64; 4], history: History, window: Window) -> (f64, Outlook) {
    let timing = Timing::with_parameters(model, &parameters, 1.0, &[history]);
    (timing.log_likelihood, timing.forecast(history.observed, window).of(&history))
}

/// Simpson's rule, in `ln(1 + t)` so that it is fine where t is small.
fn integral(from: f64, to: f64, function: impl Fn(f64) -> f64) -> f64 {
    let step = (to - from).ln_1p() / 20_000.0;
    let weight = |index: u32| if index.is_multiple_of(20_000) { 1.0 } else { f64::from(2 + 2 * (index % 2)) };
    (0..=20_000)
        .map(|index| {
            weight(index) * (step * f64::from(index)).exp() * function(from + (step * f64::from(index)).exp_m1())
        })
        .sum::<f64>()
        * step
        / 3.0
}

fn cases() -> impl Iterator<Item = ([f64; 4], History, Window)> {
    (0..30).map(|seed| {
        let mut dice = Dice::new(seed);
        let parameters = [0.5, 8.0, 0.7, 12.0].map(|typical| typical * dice.normal().exp());
        let (last, silence) = (dice.below(30) as u32 * (seed % 3), dice.below(40) as u32);
        let repeats = if last == 0 { 0 } else { 1 + dice.below(last as usize) as u32 / 2 };
        (
            parameters,
            history(repeats, last, last + silence),
            Window::new(0.3 * dice.uniform(), Some(f64::from(1 + seed % 4)), 52.0),
        )
    })
}

#[test]
fn bgbb_is_its_sum_of_beta_functions() {
    for (parameters @ [alpha, beta, gamma, delta], own, window) in cases() {
        let [x, n] = [own.repeats, own.observed].map(f64::from);
        let chance = |buys: f64, periods: f64, leaves: f64, lives: f64| {
            ((alpha + buys).ln_beta(beta + periods - buys) - alpha.ln_beta(beta)
                + (gamma + leaves).ln_beta(delta + lives)
                - gamma.ln_beta(delta))
            .exp()
        };
        let likelihood =
            chance(x, n, 0.0, n) + (own.last..own.observed).map(f64::from).map(|i| chance(x, i, 1.0, i)).sum::<f64>();
        let ahead = (1..=window.periods.unwrap() as u32)
            .map(f64::from)
            .map(|s| (-window.force * s).exp() * chance(x + 1.0, n + 1.0, 0.0, n + s));
        let (log_likelihood, outlook) = outlook(TimingModel::BgBb, parameters, own, window);
        assert_near(log_likelihood, likelihood.ln(), 1e-6);
        assert_close(outlook.active, chance(x, n, 0.0, n + 1.0) / likelihood, 1e-6);
        assert_close(outlook.purchases, ahead.sum::<f64>() / likelihood, 1e-6);
    }
}

#[test]
fn pareto_nbd_is_its_integral_over_the_time_of_dropout() {
    for (parameters @ [r, alpha, s, beta], own, window) in cases() {
        let [x, last, end] = [own.repeats, own.last, own.observed].map(f64::from);
        let rising: f64 = (0..own.repeats).map(|i| r + f64::from(i)).product();
        let alive = |t: f64| rising * alpha.powf(r) / (alpha + t).powf(r + x) * (beta / (beta + t)).powf(s);
        let likelihood = alive(end) + integral(last, end, |t| alive(t) * s / (beta + t));
        let life = integral(0.0, window.periods.unwrap(), |t| {
            (-window.force * t).exp() * ((beta + end) / (beta + end + t)).powf(s)
        });
        let (log_likelihood, outlook) = outlook(TimingModel::ParetoNbd, parameters, own, window);
        assert_near(log_likelihood, likelihood.ln(), 1e-5);
        assert_close(outlook.purchases, alive(end) / likelihood * (r + x) / (alpha + end) * life, 1e-5);
    }
}

/// Fader, Hardie & Lee's equation 10, with ₂F₁ as its series.
#[test]
fn bgnbd_expects_what_its_paper_does() {
    for (parameters @ [r, alpha, a, b], own, window) in
        cases().chain([([0.11, 2.24, 0.31, 0.50], history(0, 0, 1), Window::undiscounted(30))])
    {
        let ([x, last, end], t) = ([own.repeats, own.last, own.observed].map(f64::from), window.periods.unwrap());
        let z = t / (alpha + end + t);
        let terms = (0..200_000).map(f64::from).scan(1.0, |term, k| {
            *term *= (r + x + k) * (b + x + k) / (a + b + x - 1.0 + k) / (k + 1.0) * z;
            Some(*term)
        });
        let if_alive = (a + b + x - 1.0) / (a - 1.0) * (1.0 - (1.0 - z).powf(r + x) * (1.0 + terms.sum::<f64>()));
        let odds = if x > 0.0 { a / (b + x - 1.0) * ((alpha + end) / (alpha + last)).powf(r + x) } else { 0.0 };
        assert_close(
            outlook(TimingModel::BgNbd, parameters, own, Window::undiscounted(t as usize)).1.purchases,
            if_alive / (1.0 + odds),
            3e-4,
        );
    }
}

#[test]
fn heavy_buyers_stay_finite() {
    for (model, parameters) in [
        (TimingModel::BgNbd, [0.243, 4.414, 0.793, 2.426]),
        (TimingModel::ParetoNbd, [0.553, 10.58, 0.606, 11.67]),
        (TimingModel::BgBb, [0.5, 30.0, 0.6, 80.0]),
    ] {
        // In days: 221 purchases with the last after 103.43 of 103.57 weeks, 170 with no silence, and 300 long ago.
        for own in [history(221, 724, 725), history(170, 725, 725), history(300, 310, 3_600)] {
            let timing =
                Timing::with_parameters(model, &parameters, if model == TimingModel::BgBb { 1.0 } else { 7.0 }, &[own]);
            let outlook = timing.forecast(own.observed, Window::new(0.1, None, 52.0)).of(&own);
            assert!(timing.log_likelihood.is_finite() && outlook.purchases.is_finite(), "{model:?} {own:?}");
            assert_eq!(outlook.active > 0.9, own.observed < 1_000, "{model:?} {own:?}");
        }
    }
}
