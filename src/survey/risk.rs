//! How sure an initiative's return is, what it would take to break even, and when it pays back.

use super::fitted::Fitted;
use super::initiative::{Plan, Shift, roi};
use super::valuation::{Action, Lift, Standing, Valuation};
use super::{Assumptions, FirstPurchase};
use crate::stats::curves::root;
use crate::stats::interval;
use crate::stats::random::Dice;
use crate::stats::special::Z_95;
use nalgebra::DVector;
use serde::Serialize;

/// Intervals are 95%, for the ROI, and null at no cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Risk {
    /// From error in the coefficients alone.
    pub coefficient_interval: Option<[f64; 2]>,
    /// From error in the brand's mean ratings alone.
    pub rating_interval: Option<[f64; 2]>,
    /// From doubt about the shifts alone; null if none was given.
    pub shift_interval: Option<[f64; 2]>,
    /// From all three and from sampling the respondents, by simulation.
    pub interval: Option<[f64; 2]>,
    pub equity_change_interval: Option<[f64; 2]>,
    pub chance_of_paying_back: f64,
    /// The multiple of its shifts at which ROI is 0; null if no shift on the scale gets there.
    pub break_even_scale: Option<f64>,
    /// When the extra margin has covered the discounted cost; null if not within the horizon.
    pub payback_years: Option<f64>,
    pub projection: Vec<ProjectedPoint>,
    /// By falling swing.
    pub sensitivities: Vec<Sensitivity>,
}

/// Each pair is without the initiative and with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ProjectedPoint {
    pub years: f64,
    /// Of customers, by their latest purchase.
    pub share: [f64; 2],
    /// Discounted margin up to then.
    pub equity: [f64; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Sensitivity {
    pub assumption: String,
    /// The ROI at either end.
    pub roi: [f64; 2],
}

const DRAWS: usize = 2_000;
const PROJECTED_STEPS: usize = 36;

/// One initiative under one set of assumptions.
pub struct Appraisal<'a> {
    pub plan: &'a Plan,
    pub fitted: &'a Fitted,
    pub valuation: &'a Valuation<'a>,
    /// The brand's equity without it.
    pub before: f64,
}

impl Appraisal<'_> {
    pub fn risk(&self) -> Risk {
        let (plan, fitted) = (self.plan, self.fitted);
        let returns = |changes: [f64; 2]| {
            roi(changes[0].min(changes[1]), plan.cost)
                .zip(roi(changes[0].max(changes[1]), plan.cost))
                .map(<[f64; 2]>::from)
        };
        let (change, sampling_error) = self.change_and_error();
        let draws = self.simulate(change, sampling_error);
        let is_doubted = plan.shifts.iter().any(|shift| shift.range.is_some() || shift.standard_error > 0.0);
        let at_end =
            |z: f64| self.change(self.moved(|shift| shift.slope[0] * drawn(shift, z, z * shift.size.signum())));
        let off_level = |z: f64| {
            let level =
                Action { margin_change: 0.0, spend_change: 0.0, ..self.moved(|shift| z * self.level_error(shift)) };
            self.valuation.equity(&[level, plan.action])[plan.action.brand]
                - self.valuation.equity(&[level])[plan.action.brand]
        };
        let mut risk = Risk {
            coefficient_interval: returns([-Z_95, Z_95].map(|z| self.change(plan.off_by(z, fitted)))),
            rating_interval: returns([-Z_95, Z_95].map(off_level)),
            shift_interval: is_doubted.then(|| returns([-Z_95, Z_95].map(at_end))).flatten(),
            interval: interval(draws.iter().copied()).and_then(returns),
            equity_change_interval: interval(draws.iter().copied()),
            chance_of_paying_back: draws.iter().filter(|&&draw| draw > plan.cost).count() as f64 / draws.len() as f64,
            break_even_scale: self.break_even(change),
            projection: self.projection(),
            ..Risk::default()
        };
        risk.payback_years = payback(&risk.projection, plan.cost);
        risk.sensitivities = self.sensitivities(change, &risk);
        risk
    }

    fn change(&self, action: Action) -> f64 {
        self.valuation.equity(&[action])[action.brand] - self.before
    }

    fn moved(&self, moved: impl FnMut(&Shift) -> f64) -> Action {
        Action { lift: self.plan.lift(self.fitted, &self.fitted.model.coefficients, moved), ..self.plan.action }
    }

    fn level_error(&self, shift: &Shift) -> f64 {
        self.fitted.design.variables[shift.variable].mean_errors[self.plan.action.brand]
    }

    /// The change in equity, and its standard error as a mean over respondents.
    fn change_and_error(&self) -> (f64, f64) {
        let (brand, people) = (self.plan.action.brand, self.valuation.everyone());
        let mut gains = vec![0.0; self.valuation.customers.people.len()];
        self.valuation.lifetime_values(&[], people.clone(), |person, _, values| gains[person] = -values[brand]);
        self.valuation
            .lifetime_values(&[self.plan.action], people.clone(), |person, _, values| gains[person] += values[brand]);
        let change: f64 = people.clone().map(|(person, customers)| customers * gains[person]).sum();
        let mean = change / self.valuation.assumptions.population;
        (change, people.map(|(person, customers)| (customers * (gains[person] - mean)).powi(2)).sum::<f64>().sqrt())
    }

    /// Draws of the change in equity. Each is read off a surface, since valuing every draw would take seconds.
    fn simulate(&self, change: f64, sampling_error: f64) -> Vec<f64> {
        let (plan, model, mut dice) = (self.plan, &self.fitted.model, Dice::new(self.valuation.assumptions.seed));
        let mut variables: Vec<usize> = plan.shifts.iter().map(|shift| shift.variable).collect();
        variables.sort_by(Ord::cmp);
        variables.dedup();
        let mut spread = nalgebra::DMatrix::zeros(0, 0);
        if !variables.is_empty() {
            let eigen = model.covariance.select_rows(&variables).select_columns(&variables).symmetric_eigen();
            spread = eigen.eigenvectors
                * nalgebra::DMatrix::from_diagonal(&eigen.eigenvalues.map(|value| value.max(0.0).sqrt()));
        }
        let mut coefficients = model.coefficients.clone();
        let mut draw = |_| {
            let errors = &spread * DVector::from_fn(variables.len(), |_, _| dice.normal());
            variables
                .iter()
                .zip(&errors)
                .for_each(|(&variable, error)| coefficients[variable] = model.coefficients[variable] + error);
            let mood = dice.normal();
            let lift = plan.lift(self.fitted, &coefficients, |shift| {
                (shift.slope[0] + shift.slope[1] * dice.normal()) * drawn(shift, mood, dice.normal())
            });
            let level = plan.lift(self.fitted, &coefficients, |shift| self.level_error(shift) * dice.normal());
            ([level, Lift { appeal: level.appeal + lift.appeal, loyalty: level.loyalty + lift.loyalty }], dice.normal())
        };
        let draws: Vec<([Lift; 2], f64)> = (0..DRAWS).map(&mut draw).collect();
        let range = |part: fn(&Lift) -> f64| {
            draws
                .iter()
                .flat_map(|(lifts, _)| lifts)
                .chain([&plan.action.lift])
                .map(part)
                .fold([0.0_f64; 2], |[low, high], lift| [low.min(lift), high.max(lift)])
        };
        let reached: Vec<(usize, f64)> = self
            .valuation
            .everyone()
            .filter(|&(person, _)| plan.action.reaches(self.valuation.customers.people[person].segments))
            .collect();
        let sales = self.valuation.sales_surface(
            plan.action.brand,
            &reached,
            [range(|lift| lift.appeal), range(|lift| lift.loyalty)],
        );
        let margin = self.valuation.assumptions.margins[plan.action.brand];
        let rough = |[from, to]: [Lift; 2]| {
            plan.action.margin(margin) * sales.at(to.appeal, to.loyalty) - margin * sales.at(from.appeal, from.loyalty)
        };
        let correction = change - rough([Lift::default(), plan.action.lift]);
        // A mean of skewed values errs in proportion, unless gains and losses nearly cancel.
        let relative = sampling_error / change.abs();
        let sampled =
            |draw: f64, z: f64| if relative < 0.5 { draw * (relative * z).exp() } else { draw + sampling_error * z };
        draws.into_iter().map(|(lifts, z)| sampled(rough(lifts) + correction, z)).collect()
    }

    /// Changes in margin and spend stay as they are.
    fn break_even(&self, change: f64) -> Option<f64> {
        let plan = self.plan;
        let surplus =
            |scale: f64| self.change(Action { lift: plan.action.scaled(scale).lift, ..plan.action }) - plan.cost;
        let other = Some(if change >= plan.cost { 0.0 } else { plan.most_scale }).filter(|scale| scale.is_finite())?;
        root([other, surplus(other)], [1.0, change - plan.cost], surplus)
    }

    fn projection(&self) -> Vec<ProjectedPoint> {
        let (brand, Valuation { customers: everyone, assumptions, .. }) = (self.plan.action.brand, self.valuation);
        let delay = u32::from(assumptions.first_purchase == FirstPurchase::AfterOneInterval);
        let mut points: Vec<ProjectedPoint> = (0..=PROJECTED_STEPS)
            .map(|step| ProjectedPoint {
                years: assumptions.horizons[brand] * step as f64 / PROJECTED_STEPS as f64,
                ..Default::default()
            })
            .collect();
        for (side, actions) in [&[][..], &[self.plan.action]].into_iter().enumerate() {
            self.valuation.walk(
                actions,
                self.valuation.everyone(),
                |Standing { person, customers, chain, schedules, spend, margins }| {
                    let (mut worth, mut made, mut earned, frequency) =
                        (schedules[brand].first, 0, 0.0, everyone.frequency(person));
                    for point in &mut points {
                        while made
                            < ((point.years * frequency + 1e-9) as u32 + 1 - delay).min(schedules[brand].purchases)
                        {
                            if made > 0 {
                                chain.step();
                            }
                            (earned, worth, made) =
                                (earned + worth * chain.chance(brand), worth * schedules[brand].ratio, made + 1);
                        }
                        point.share[side] += customers * chain.chance(brand) / assumptions.population;
                        point.equity[side] += customers * spend * margins[brand] * earned;
                    }
                },
            );
        }
        points
    }

    fn sensitivities(&self, change: f64, risk: &Risk) -> Vec<Sensitivity> {
        let (plan, brand, assumptions) = (self.plan, self.plan.action.brand, self.valuation.assumptions);
        let varied = |vary: &dyn Fn(&mut Assumptions, f64)| {
            [-1.0, 1.0].map(|side| {
                let mut other = assumptions.clone();
                vary(&mut other, side);
                let valuation = Valuation::new(self.valuation.customers, &other);
                let change = valuation.equity(&[plan.action])[brand] - valuation.equity(&[])[brand];
                roi(change, plan.cost_at(other.discount_rates[brand]))
            })
        };
        let scaled = || {
            [0.75, 1.25].map(|scale: f64| {
                roi(
                    self.change(Action { lift: plan.action.scaled(scale.min(plan.most_scale)).lift, ..plan.action }),
                    plan.cost,
                )
            })
        };
        let rows = [
            risk.shift_interval
                .map_or_else(|| ("Shift ± 25%", scaled()), |ends| ("Shift, over its range", ends.map(Some))),
            (
                "Coefficients, over their 95% interval",
                risk.coefficient_interval.map_or([None; 2], |ends| ends.map(Some)),
            ),
            ("Cost ± 20%", [0.8, 1.2].map(|scale| roi(change, scale * plan.cost))),
            ("Market size ± 10%", [0.9, 1.1].map(|scale| roi(scale * change, plan.cost))),
            ("Margin ± a fifth", varied(&|other, side| other.margins[brand] *= 1.0 + 0.2 * side)),
            (
                "Discount rate ± 5 points",
                varied(&|other, side| {
                    other.discount_rates[brand] = (other.discount_rates[brand] + 0.05 * side).max(0.0)
                }),
            ),
            (
                "Horizon ± 1 year",
                varied(&|other, side| other.horizons[brand] = (other.horizons[brand] + side).max(0.0)),
            ),
        ];
        let mut rows: Vec<Sensitivity> = rows
            .into_iter()
            .filter_map(|(name, [a, b])| Some(Sensitivity { assumption: name.into(), roi: [a?.min(b?), a?.max(b?)] }))
            .collect();
        rows.sort_by(|a, b| (b.roi[1] - b.roi[0]).total_cmp(&(a.roi[1] - a.roi[0])));
        rows
    }
}

/// A shift, `mood` standard deviations towards its optimistic end and with `z` of a test market's error.
fn drawn(shift: &Shift, mood: f64, z: f64) -> f64 {
    let judged = shift.range.map_or(0.0, |ends| (ends[usize::from(mood > 0.0)] - shift.size) * mood.abs() / Z_95);
    shift.size + judged + shift.standard_error * z
}

/// The time from which the gain stays at or above the cost.
fn payback(projection: &[ProjectedPoint], cost: f64) -> Option<f64> {
    let surplus = |point: &ProjectedPoint| point.equity[1] - point.equity[0] - cost;
    let Some(short) = projection.iter().rposition(|point| surplus(point) < 0.0) else { return Some(0.0) };
    let (before, after) = (&projection[short], projection.get(short + 1)?);
    Some(before.years + (after.years - before.years) * surplus(before) / (surplus(before) - surplus(after)))
}
