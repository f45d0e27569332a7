//! The budget and the break-even shift, against brute force.

use crate::support::*;
use customer_equity::internal::stats::curves::Monotone;
use customer_equity::internal::stats::random::Dice;
use customer_equity::internal::survey::allocation::Allocation;

#[test]
fn the_search_is_as_good_as_trying_every_split() {
    const STEPS: usize = 30;
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        // Curves that may be S-shaped, some with a least spend, feeding one saturating or accelerating return.
        let mut curve = || {
            let first = dice.uniform();
            Monotone::new(vec![
                [0.0, 0.0],
                [2.0 + 4.0 * dice.uniform(), first * first],
                [10.0, first * first + dice.uniform()],
            ])
        };
        let curves = [curve(), curve(), curve()];
        let (bounds, base, budget) = (
            vec![[0.0, 10.0], [2.0 * dice.uniform(), 10.0], [0.0, 5.0 + 5.0 * dice.uniform()]],
            4.0 * dice.uniform() - 3.0,
            4.0 + 20.0 * dice.uniform(),
        );
        let gain = |spends: &[f64]| {
            60.0 / (1.0 + (-base - curves.iter().zip(spends).map(|(curve, &spend)| curve.at(spend)).sum::<f64>()).exp())
        };
        for price in [0.0, 1.0] {
            let worth = |spends: &[f64]| gain(spends) - price * spends.iter().sum::<f64>();
            let grid = (0..(STEPS + 1).pow(3)).map(|index| {
                [0, 1, 2].map(|at| {
                    bounds[at][0]
                        + (bounds[at][1] - bounds[at][0]) * (index / (STEPS + 1).pow(at as u32) % (STEPS + 1)) as f64
                            / STEPS as f64
                })
            });
            let exhaustive = grid
                .filter(|spends| spends.iter().sum::<f64>() <= budget)
                .map(|spends| worth(&spends))
                .fold(f64::MIN, f64::max);
            let found = Allocation { bounds: bounds.clone(), gain: &gain }.best(budget, price, None);
            assert!(
                found.iter().sum::<f64>() <= budget + 1e-9 && worth(&found) >= exhaustive - 1e-6,
                "seed {seed}: {} against {exhaustive}",
                worth(&found)
            );
        }
    }
}

fn planned(name: &str, cost: f64, driver: &str, shift: f64) -> Value {
    json!({ "name": name, "cost": cost, "shifts": { driver: shift } })
}

#[test]
fn a_split_is_worth_what_its_shifts_are_worth_together() {
    let (csv, initiatives) = (
        airline(200),
        [planned("Seats", 900.0, "Cabin comfort", 0.3), planned("Perks", 500.0, "Loyalty programme", 0.3)],
    );
    let budget = survey(&csv, json!({ "initiatives": initiatives, "budget": { "total": 1000 } })).budget.unwrap();
    let together = json!({ "name": "Both", "cost": 1, "shifts": { "Cabin comfort": budget.best.shifts[0], "Loyalty programme": budget.best.shifts[1] } });
    assert_close(
        budget.best.equity_change,
        survey(&csv, json!({ "initiatives": [together] })).initiatives[0].equity_change,
        1e-9,
    );
    assert_near(budget.best.spent, 1000.0, 1e-6);
    let net = |split: &customer_equity::survey::Split| split.equity_change - split.spent;
    assert!(budget.frontier.iter().all(|split| net(split) <= net(&budget.optimum) + 1e-3));
    // Appeal that every brand gains moves nobody.
    assert_near(budget.rivalry[0].roi_if_matched.unwrap(), -1.0, 1e-9);
}

#[test]
fn a_rivals_answer_lowers_the_return() {
    let answer = json!({ "name": "Answer", "brand": "Kestrel", "cost": 1, "shifts": { "Cabin comfort": 0.2 } });
    let rivalry = &survey(
        airline(200),
        json!({ "initiatives": [planned("Seats", 900.0, "Cabin comfort", 0.3), answer], "budget": true }),
    )
    .budget
    .unwrap()
    .rivalry[0];
    assert!(rivalry.roi > rivalry.roi_if_answered && rivalry.roi_if_answered > rivalry.roi_if_matched);
}

#[test]
fn the_break_even_shift_gives_an_roi_of_zero() {
    let csv = airline(200);
    for cost in [200.0, 3_000.0] {
        let scaled = |scale: f64| json!({ "intervals": true, "initiatives": [{ "name": "A", "cost": cost, "marginChange": -0.001, "shifts": { "Cabin comfort": 0.2 * scale, "Trust": 0.1 * scale } }] });
        let scale = survey(&csv, scaled(1.0)).initiatives[0].risk.as_ref().unwrap().break_even_scale.unwrap();
        assert_near(survey(&csv, scaled(scale)).initiatives[0].roi.unwrap(), 0.0, 1e-8);
    }
}

#[test]
fn the_best_split_is_never_below_the_plan_whatever_the_curves_say() {
    let csv = airline(100);
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let initiatives = ["Cabin comfort", "Loyalty programme", "Trust"].map(|driver| {
            let mut own = planned(driver, 100.0 + 900.0 * dice.uniform(), driver, 0.05 + 0.4 * dice.uniform());
            let judged = [1.0, 2.0, 3.0].map(|step| {
                json!({ "spend": 300.0 * (step - 0.9 * dice.uniform()), "shift": 0.1 * (step - 0.9 * dice.uniform()) })
            });
            own["response"] = json!({ "judgements": judged });
            own
        });
        let result = survey(&csv, json!({ "initiatives": initiatives, "budget": true }));
        let budget = result.budget.unwrap();
        assert!(budget.best.spent <= budget.planned.spent * (1.0 + 1e-9), "seed {seed}");
        assert!(budget.best.equity_change >= budget.planned.equity_change - 1e-6, "seed {seed}");
    }
}

#[test]
fn the_sensitivity_to_the_discount_rate_is_the_roi_at_those_rates() {
    let initiative = json!({ "name": "A", "cost": 100, "laterCosts": [400, 400], "shifts": { "Cabin comfort": 0.2 } });
    let at = |rate: f64| {
        let settings = json!({ "intervals": true, "discountRate": rate, "initiatives": [initiative] });
        survey(airline(100), settings).initiatives.remove(0)
    };
    let rows = at(0.1).risk.unwrap().sensitivities;
    let row = rows.iter().find(|row| row.assumption.starts_with("Discount")).unwrap();
    for (roi, rate) in row.roi.into_iter().zip([0.15, 0.05]) {
        assert_near(roi, at(rate).roi.unwrap(), 1e-9);
    }
}
