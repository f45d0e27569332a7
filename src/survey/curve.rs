//! An initiative whose size follows the money put into it.
//!
//! The initiative is itself a judgement: its cost buys its shift. So every curve runs through that point, and a split
//! that spends as planned is worth what the plan is worth.

use super::initiative::Plan;
use super::valuation::Action;
use super::{Judgement, ResponseCurve};
use crate::bounds::MONEY;
use crate::problem::{Result, refuse};
use crate::stats::curves::Monotone;

pub struct Curve {
    pub action: Action,
    pub lead_shift: f64,
    /// From spend to the multiple of the initiative that it buys.
    multiples: Monotone,
    /// The least and the most that it may get.
    pub bounds: [f64; 2],
    pub top_multiple: f64,
    /// What the judged shifts were multiplied by, where they contradict the initiative.
    pub stretch: Option<f64>,
}

const TOLERANCE: f64 = 1e-9;

/// Until the user judges otherwise, twice the money buys half as much again.
pub fn placeholder(plan: &Plan, lead_shift: f64) -> ResponseCurve {
    let more = (lead_shift * plan.most_scale.min(1.5) * 1e6 * (1.0 + 1e-12)).trunc() / 1e6;
    let judgements =
        vec![Judgement { spend: plan.cost, shift: lead_shift }, Judgement { spend: 2.0 * plan.cost, shift: more }];
    ResponseCurve { judgements, ..ResponseCurve::default() }
}

impl Curve {
    pub fn new(plan: &Plan, lead_shift: f64, response: &ResponseCurve) -> Result<Self> {
        let mut points = judged(plan, lead_shift, response)?;
        let stretch = fit_to_plan(&mut points, plan)?;
        let top = points[points.len() - 1][0];
        let bounds =
            [MONEY.or("minSpend", response.min_spend, 0.0)?, MONEY.or("maxSpend", response.max_spend, top)?.min(top)];
        if bounds[0] > bounds[1] {
            return refuse("the least spend is above the most, or above the largest spend judged", "lower it");
        }
        let top_multiple = points.iter().map(|[_, multiple]| *multiple).fold(0.0, f64::max);
        Ok(Self { action: plan.action, lead_shift, multiples: Monotone::new(points), bounds, top_multiple, stretch })
    }

    pub fn action_at(&self, spend: f64) -> Action {
        self.action.scaled(self.multiples.at(spend))
    }

    pub fn shift_at(&self, spend: f64) -> f64 {
        self.lead_shift * self.multiples.at(spend)
    }
}

/// Nothing, and then each judgement by rising spend, as a multiple of the initiative.
fn judged(plan: &Plan, lead_shift: f64, response: &ResponseCurve) -> Result<Vec<[f64; 2]>> {
    let mut points = vec![[0.0, 0.0]];
    for &Judgement { spend, shift } in &response.judgements {
        let multiple = shift / lead_shift;
        if !(0.0..=plan.most_scale * (1.0 + TOLERANCE)).contains(&multiple) {
            let fault = if multiple < 0.0 { "goes the other way from the initiative's" } else { "is off the scale" };
            return refuse(
                format!("a judged shift of {shift} {fault}"),
                format!("use one from 0 to {:.2}", plan.most_scale * lead_shift),
            );
        }
        points.push([MONEY.check("a judged spend", spend)?, multiple]);
    }
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    if !(2..=6).contains(&points.len()) || points.windows(2).any(|pair| pair[0][0] == pair[1][0]) {
        return refuse(
            "the response curve needs one to five judgements, each at a different spend above 0",
            "change or remove one",
        );
    }
    Ok(points)
}

/// Adds the plan's own point. Judgements that contradict it keep their shape and are stretched to meet it.
fn fit_to_plan(points: &mut Vec<[f64; 2]>, plan: &Plan) -> Result<Option<f64>> {
    if plan.cost == 0.0 {
        // What comes free is had at any spend.
        for [_, multiple] in points {
            *multiple = multiple.max(1.0);
        }
        return Ok(None);
    }
    let contradicts = |&[spend, multiple]: &[f64; 2]| {
        spend <= plan.cost && multiple > 1.0 + TOLERANCE || spend >= plan.cost && multiple < 1.0 - TOLERANCE
    };
    let at_cost = Monotone::new(points.clone()).at(plan.cost);
    let mut stretch = None;
    if points.iter().any(contradicts) && (at_cost - 1.0).abs() > TOLERANCE {
        if at_cost < 1e-6 {
            return refuse("the judgements say that the initiative's own cost buys nothing", "raise their shifts");
        }
        stretch = Some(1.0 / at_cost);
        for [_, multiple] in points.iter_mut() {
            *multiple = (*multiple / at_cost).min(plan.most_scale);
        }
    }
    points.retain(|[spend, _]| (spend - plan.cost).abs() > TOLERANCE * plan.cost);
    points.insert(points.partition_point(|[spend, _]| *spend < plan.cost), [plan.cost, 1.0]);
    Ok(stretch)
}
