//! Where to put the money: the best split of a budget over initiatives, valued jointly, and what rivals leave of it.

use super::allocation::Allocation;
use super::initiative::{Plan, in_initiative, roi};
use super::valuation::{Action, Lift, Valuation};
use super::{BudgetSettings, Initiative, Judgement, ResponseCurve};
use crate::assumptions::MONEY;
use crate::order::Order;
use crate::problem::{Result, refuse};
use crate::stats::curves::{Monotone, Surface};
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

#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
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

/// An initiative whose size follows the money put into it.
struct Dial {
    action: Action,
    lead_shift: f64,
    /// From spend to the multiple of the initiative that it buys.
    curve: Monotone,
    bounds: [f64; 2],
    top_scale: f64,
}

const FRONTIER_STEPS: usize = 20;

pub fn plan(
    initiatives: &[Initiative],
    plans: &[Plan],
    settings: &BudgetSettings,
    valuation: &Valuation,
    before: f64,
) -> Result<Budget> {
    let (brand, mut budget, mut dials) = (valuation.assumptions.own_brand, Budget::default(), Vec::new());
    for (index, (initiative, plan)) in
        initiatives.iter().zip(plans).enumerate().filter(|(_, (_, plan))| plan.action.brand == brand)
    {
        let Some((driver, shift)) = initiative.lead().filter(|_| plan.cost > 0.0 || initiative.response.is_some())
        else {
            continue;
        };
        // Until the user judges otherwise, twice the money buys half as much again.
        let judgements = vec![
            Judgement { spend: plan.cost, shift },
            Judgement {
                spend: 2.0 * plan.cost,
                shift: (shift * plan.most_scale.min(1.5) * 1e6 * (1.0 + 1e-12)).trunc() / 1e6,
            },
        ];
        let response = initiative.response.clone().unwrap_or(ResponseCurve { judgements, ..ResponseCurve::default() });
        dials.push(Dial::new(plan, shift, &response).map_err(in_initiative(initiative))?);
        budget.uses.push(BudgetUse {
            name: initiative.name.clone(),
            initiative: index,
            driver: driver.clone(),
            response,
            is_placeholder: initiative.response.is_none(),
        });
    }
    let costs: Vec<f64> = budget.uses.iter().map(|own| plans[own.initiative].cost).collect();
    budget.total = MONEY.or("the budget", settings.total, costs.iter().sum())?;
    if dials.is_empty() {
        return Ok(budget);
    }
    let actions = |spends: &[f64]| {
        dials.iter().zip(spends).map(|(dial, &spend)| dial.action.scaled(dial.curve.at(spend))).collect::<Vec<_>>()
    };
    let exact = |actions: &[Action]| valuation.equity(actions)[brand] - before;
    let split = |budget: f64, spends: Vec<f64>, equity_change: f64| {
        let (spent, shifts) = (
            spends.iter().sum(),
            dials.iter().zip(&spends).map(|(dial, &spend)| dial.lead_shift * dial.curve.at(spend)).collect(),
        );
        Split { budget, spends, shifts, spent, equity_change, roi: roi(equity_change, spent) }
    };
    let cells = cells(&dials, valuation);
    let gain = |spends: &[f64]| {
        let equity = |(segments, sales): &(u64, Surface)| {
            let reaching = dials.iter().zip(spends).filter(|(dial, _)| dial.action.reaches(*segments));
            let all = Action::combined(reaching.map(|(dial, &spend)| dial.action.scaled(dial.curve.at(spend))));
            all.margin(valuation.assumptions.margins[brand]) * sales.at(all.lift.appeal, all.lift.loyalty)
        };
        cells.iter().map(equity).sum::<f64>()
    };
    let allocation = Allocation { bounds: dials.iter().map(|dial| dial.bounds).collect(), gain: &gain };
    let [least, most] = [0, 1].map(|end| dials.iter().map(|dial| dial.bounds[end]).sum::<f64>());
    // The small price leaves unspent what adds nothing.
    let solve = |budget: f64, price: f64, hint: Option<&[f64]>| {
        let spends = allocation.best(budget, price, hint);
        split(budget, spends.clone(), exact(&actions(&spends)))
    };
    budget.best = solve(budget.total.max(least), 1e-9, None);
    budget.optimum = solve(most, 1.0, None);
    budget.optimum.budget = budget.optimum.spent;
    let step = round_step(most / FRONTIER_STEPS as f64);
    for level in ((least / step).ceil() as u32..=(most / step).ceil() as u32).map(|index| f64::from(index) * step) {
        budget.frontier.push(solve(level, 1e-9, budget.frontier.last().map(|last| last.spends.as_slice())));
    }
    let stated: Vec<Action> = dials.iter().map(|dial| dial.action).collect();
    budget.planned = Split {
        shifts: dials.iter().map(|dial| dial.lead_shift).collect(),
        ..split(costs.iter().sum(), costs.clone(), exact(&stated))
    };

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

impl Dial {
    fn new(plan: &Plan, lead_shift: f64, response: &ResponseCurve) -> Result<Self> {
        let mut points = vec![[0.0, 0.0]];
        for Judgement { spend, shift } in &response.judgements {
            let scale = shift / lead_shift;
            if !(0.0..=plan.most_scale * (1.0 + 1e-9)).contains(&scale) {
                return refuse(
                    format!("a judged shift of {shift} goes the wrong way, or off the scale"),
                    format!("use one from 0 to {:.2}", plan.most_scale * lead_shift),
                );
            }
            points.push([MONEY.check("a judged spend", *spend)?, scale]);
        }
        points.order_by(|a, b| a[0].total_cmp(&b[0]));
        if !(2..=6).contains(&points.len()) || points.windows(2).any(|pair| pair[0][0] == pair[1][0]) {
            return refuse(
                "the response curve needs one to five judgements, each at a different spend above 0",
                "change or remove one",
            );
        }
        let top = points[points.len() - 1][0];
        let bounds =
            [MONEY.or("minSpend", response.min_spend, 0.0)?, MONEY.or("maxSpend", response.max_spend, top)?.min(top)];
        if bounds[0] > bounds[1] {
            return refuse("the least spend is above the most, or above the largest spend judged", "lower it");
        }
        let top_scale = points.iter().map(|point| point[1]).fold(0.0, f64::max);
        Ok(Self { action: plan.action, lead_shift, curve: Monotone::new(points), bounds, top_scale })
    }
}

/// The brand's sales to each group of respondents that the same initiatives reach, over all that they could do.
fn cells(dials: &[Dial], valuation: &Valuation) -> Vec<(u64, Surface)> {
    let targeted = dials.iter().fold(0, |all, dial| all | dial.action.segment);
    let mut groups: BTreeMap<u64, Vec<(usize, f64)>> = BTreeMap::new();
    valuation
        .everyone()
        .for_each(|own| groups.entry(valuation.customers.people[own.0].segments & targeted).or_default().push(own));
    let cell = |(segments, people): (u64, Vec<(usize, f64)>)| {
        let range = |part: fn(Lift) -> f64| {
            let reaches = dials
                .iter()
                .filter(|dial| dial.action.reaches(segments))
                .map(|dial| part(dial.action.lift) * dial.top_scale);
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
