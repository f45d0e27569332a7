//! Where to put the money: the best split of a budget over initiatives, valued jointly, and what rivals leave of it.

use super::allocation::Allocation;
use super::curve::{self, Curve};
use super::initiative::{Plan, in_initiative, roi};
use super::valuation::{Action, Lift, Valuation};
use super::{BudgetSettings, Initiative, ResponseCurve};
use crate::bounds::MONEY;
use crate::problem::Result;
use crate::stats::curves::Surface;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Budget {
    pub total: f64,
    /// The own brand's initiatives that have a cost and a shift. Each split has an entry for each.
    pub uses: Vec<BudgetUse>,
    /// Every initiative at its stated cost.
    pub planned: Split,
    /// The best split of at most `total`, or of the sum of the minimum spends if that is more.
    pub best: Split,
    /// The best split of the budget at which the last unit just pays.
    pub optimum: Split,
    /// The best split of each of a range of budgets.
    pub frontier: Vec<Split>,
    /// Each initiative alone, and then `best`.
    pub rivalry: Vec<Rivalry>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct BudgetUse {
    pub name: String,
    /// Its place among the initiatives.
    pub initiative: usize,
    /// The driver whose shift its curve gives.
    pub driver: String,
    pub response: ResponseCurve,
    /// Whether that curve stands in for one that the user has not given.
    pub is_placeholder: bool,
    /// What the judged shifts were multiplied by, if they contradict the initiative's own cost and shift.
    pub stretch: Option<f64>,
    /// The least and the most that it may get.
    pub bounds: [f64; 2],
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Split {
    pub budget: f64,
    pub spends: Vec<f64>,
    pub shifts: Vec<f64>,
    pub spent: f64,
    pub equity_change: f64,
    pub roi: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Rivalry {
    pub name: String,
    pub roi: Option<f64>,
    /// If rivals carry out their own initiatives; null if they have none.
    pub roi_if_answered: Option<f64>,
    /// If every rival makes the same shifts.
    pub roi_if_matched: Option<f64>,
}

const FRONTIER_STEPS: usize = 20;

pub fn plan(
    initiatives: &[Initiative],
    plans: &[Plan],
    settings: &BudgetSettings,
    valuation: &Valuation,
    before: f64,
) -> Result<Budget> {
    let (brand, mut budget, mut curves) = (valuation.assumptions.own_brand, Budget::default(), Vec::new());
    for (index, (initiative, plan)) in
        initiatives.iter().zip(plans).enumerate().filter(|(_, (_, plan))| plan.action.brand == brand)
    {
        let Some((driver, shift)) = initiative.lead().filter(|_| plan.cost > 0.0 || initiative.response.is_some())
        else {
            continue;
        };
        let response = initiative.response.clone().unwrap_or_else(|| curve::placeholder(plan, shift));
        let curve = Curve::new(plan, shift, &response).map_err(in_initiative(initiative))?;
        budget.uses.push(BudgetUse {
            name: initiative.name.clone(),
            initiative: index,
            driver: driver.clone(),
            response,
            is_placeholder: initiative.response.is_none(),
            stretch: curve.stretch,
            bounds: curve.bounds,
        });
        curves.push(curve);
    }
    let costs: Vec<f64> = budget.uses.iter().map(|own| plans[own.initiative].cost).collect();
    budget.total = MONEY.or("the budget", settings.total, costs.iter().sum())?;
    if curves.is_empty() {
        return Ok(budget);
    }
    let actions =
        |spends: &[f64]| curves.iter().zip(spends).map(|(curve, &spend)| curve.action_at(spend)).collect::<Vec<_>>();
    let exact = |actions: &[Action]| valuation.equity(actions)[brand] - before;
    let split = |budget: f64, spends: Vec<f64>, equity_change: f64| {
        let (spent, shifts) =
            (spends.iter().sum(), curves.iter().zip(&spends).map(|(curve, &spend)| curve.shift_at(spend)).collect());
        Split { budget, spends, shifts, spent, equity_change, roi: roi(equity_change, spent) }
    };
    let cells = cells(&curves, valuation);
    let gain = |spends: &[f64]| {
        let equity = |(segments, sales): &(u64, Surface)| {
            let reaching = curves.iter().zip(spends).filter(|(curve, _)| curve.action.reaches(*segments));
            let all = Action::combined(reaching.map(|(curve, &spend)| curve.action_at(spend)));
            all.margin(valuation.assumptions.margins[brand]) * sales.at(all.lift.appeal, all.lift.loyalty)
        };
        cells.iter().map(equity).sum::<f64>()
    };
    let allocation = Allocation { bounds: curves.iter().map(|curve| curve.bounds).collect(), gain: &gain };
    let [least, most] = [0, 1].map(|end| curves.iter().map(|curve| curve.bounds[end]).sum::<f64>());
    let stated: Vec<Action> = curves.iter().map(|curve| curve.action).collect();
    let planned = split(costs.iter().sum(), costs.clone(), exact(&stated));
    let is_allowed = curves.iter().zip(&costs).all(|(curve, cost)| (curve.bounds[0]..=curve.bounds[1]).contains(cost));
    // The search runs on a smooth stand-in, so its answer is set against the plan on the exact figures.
    let solve = |budget: f64, price: f64, hint: Option<&[f64]>| {
        let spends = allocation.best(budget, price, hint);
        let found = split(budget, spends.clone(), exact(&actions(&spends)));
        let worth = |split: &Split| split.equity_change - price * split.spent;
        if is_allowed && planned.spent <= budget && worth(&planned) > worth(&found) {
            return Split { budget, ..planned.clone() };
        }
        found
    };
    // The small price leaves unspent what adds nothing.
    budget.best = solve(budget.total.max(least), 1e-9, None);
    budget.optimum = solve(most, 1.0, None);
    budget.optimum.budget = budget.optimum.spent;
    let step = round_step(most / FRONTIER_STEPS as f64);
    for level in ((least / step).ceil() as u32..=(most / step).ceil() as u32).map(|index| f64::from(index) * step) {
        budget.frontier.push(solve(level, 1e-9, budget.frontier.last().map(|last| last.spends.as_slice())));
    }
    budget.planned = planned;

    let answers: Vec<Action> = plans.iter().map(|plan| plan.action).filter(|action| action.brand != brand).collect();
    let rivalry = |name: &str, own: &[Action], cost: f64| {
        let rivals = (0..valuation.assumptions.brands.len()).filter(|&rival| rival != brand);
        let matched: Vec<Action> =
            rivals.flat_map(|rival| own.iter().map(move |action| Action { brand: rival, ..*action })).collect();
        let against = |others: &[Action]| roi(exact(&[own, others].concat()), cost);
        Rivalry {
            name: name.into(),
            roi: against(&[]),
            roi_if_answered: (!answers.is_empty()).then(|| against(&answers)).flatten(),
            roi_if_matched: against(&matched),
        }
    };
    budget.rivalry = budget
        .uses
        .iter()
        .zip(&stated)
        .zip(&costs)
        .map(|((own, action), &cost)| rivalry(&own.name, &[*action], cost))
        .collect();
    budget.rivalry.push(rivalry("Best split", &actions(&budget.best.spends), budget.best.spent));
    Ok(budget)
}

/// The brand's sales to each group of respondents that the same initiatives reach, over all that they could do.
fn cells(curves: &[Curve], valuation: &Valuation) -> Vec<(u64, Surface)> {
    let targeted = curves.iter().fold(0, |all, curve| all | curve.action.segment);
    let mut groups: BTreeMap<u64, Vec<(usize, f64)>> = BTreeMap::new();
    valuation
        .everyone()
        .for_each(|own| groups.entry(valuation.customers.people[own.0].segments & targeted).or_default().push(own));
    let cell = |(segments, people): (u64, Vec<(usize, f64)>)| {
        let range = |part: fn(Lift) -> f64| {
            let reaches = curves
                .iter()
                .filter(|curve| curve.action.reaches(segments))
                .map(|curve| part(curve.action.lift) * curve.top_multiple);
            reaches.fold([0.0; 2], |[low, high], reach| [low + reach.min(0.0), high + reach.max(0.0)])
        };
        (
            segments,
            valuation.sales_surface(
                valuation.assumptions.own_brand,
                &people,
                [range(|lift| lift.appeal), range(|lift| lift.loyalty)],
            ),
        )
    };
    groups.into_iter().map(cell).collect()
}

/// The least of 1, 2 and 5 times a power of ten that is at least `rough`.
pub fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.max(1e-9).log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|multiple| multiple * power >= rough).unwrap_or(10.0) * power
}
