//! The return on an initiative: its shifts lift the brand's utility, and nothing is refitted.

use super::design::DriverKind;
use super::fitted::Fitted;
use super::valuation::{Action, Lift, Valuation};
use super::{Assumptions, Initiative, InitiativeResult};
use crate::bounds::{self, Bounds};
use crate::input::words;
use crate::problem::{Refusal, Result, quoted, refuse};
use nalgebra::DVector;

/// Equation 9: a coefficient this many standard errors down is too high only one time in twenty.
const CONSERVATIVE: f64 = 1.645;
/// An effect this many standard errors from zero has a 95% interval that is clear of it.
const CLEAR: f64 = 1.959_964;

/// An initiative checked against a model.
#[derive(Clone)]
pub struct Plan {
    /// With the lift that the fitted coefficients give.
    pub action: Action,
    /// Discounted.
    pub cost: f64,
    /// What is paid now, after one year, and so on.
    payments: Vec<f64>,
    pub shifts: Vec<Shift>,
    /// The largest multiple of the shifts that keeps every mean rating on its scale.
    pub most_scale: f64,
}

#[derive(Clone, Copy)]
pub struct Shift {
    /// The design's variable that it moves.
    pub variable: usize,
    /// How far a point of shift moves that variable, and the standard error of that: 1 and 0 but for a sub-driver.
    pub slope: [f64; 2],
    pub size: f64,
    /// Pessimistic and optimistic.
    pub range: Option<[f64; 2]>,
    pub standard_error: f64,
}

/// Equation 8: `ROI = (ΔCE − E) / E`. Something that costs nothing has no rate of return.
pub fn roi(equity_change: f64, cost: f64) -> Option<f64> {
    Some((equity_change - cost) / cost).filter(|roi| roi.is_finite())
}

pub fn in_initiative(initiative: &Initiative) -> impl Fn(Refusal) -> Refusal {
    |mut refusal| {
        refusal.problems.iter_mut().for_each(|problem| {
            problem.fault = format!("in the initiative {}, {}", quoted(&initiative.name), problem.fault)
        });
        refusal
    }
}

impl Plan {
    pub fn new(initiative: &Initiative, fitted: &Fitted, assumptions: &Assumptions) -> Result<Self> {
        Self::checked(initiative, fitted, assumptions).map_err(in_initiative(initiative))
    }

    pub fn checked(initiative: &Initiative, fitted: &Fitted, assumptions: &Assumptions) -> Result<Self> {
        let brand = initiative
            .brand
            .as_ref()
            .map_or(Ok(assumptions.own_brand), |name| bounds::find("brand", &assumptions.brands, name))?;
        let segments: Vec<&str> = fitted.survey.segments.iter().map(|segment| segment.name.as_str()).collect();
        let margin_change = Bounds {
            range: -1.0..=1.0 - assumptions.margins[brand],
            expected: "a fraction, such as -0.01 for one point less, that keeps the margin within 100%",
        };
        let action = Action {
            brand,
            segment: initiative
                .segment
                .as_ref()
                .map_or(Ok(0), |name| bounds::find("segment", &segments, name).map(|index| 1 << index))?,
            lift: Lift::default(),
            margin_change: margin_change.or("marginChange", initiative.margin_change, 0.0)?,
            spend_change: bounds::CHANGE.or("spendChange", initiative.spend_change, 0.0)?,
        };
        let mut plan = Self { action, cost: 0.0, payments: Vec::new(), shifts: Vec::new(), most_scale: f64::INFINITY };
        for &cost in [initiative.cost].iter().chain(&initiative.later_costs) {
            plan.payments.push(bounds::MONEY.check("cost", cost)?);
        }
        plan.cost = plan.cost_at(assumptions.discount_rates[brand]);
        if let Some(name) = initiative
            .ranges
            .keys()
            .chain(initiative.standard_errors.keys())
            .find(|name| !initiative.shifts.contains_key(*name))
        {
            return refuse(
                format!("{} has a range or a standard error but no shift", quoted(name)),
                "spell it as in the shifts",
            );
        }
        for name in initiative.shifts.keys() {
            plan.add_shift(initiative, name, fitted, &assumptions.brands[brand])?;
        }
        plan.action.lift = plan.lift(fitted, &fitted.model.coefficients, |shift| shift.size * shift.slope[0]);
        Ok(plan)
    }

    fn add_shift(&mut self, initiative: &Initiative, name: &str, fitted: &Fitted, brand: &str) -> Result<()> {
        let design = &fitted.design;
        if let Some(left_out) = design.left_out.iter().find(|left_out| words::key(&left_out.name) == words::key(name)) {
            return refuse(
                format!("{} has no estimated effect, because {}", quoted(name), left_out.reason),
                "shift another driver",
            );
        }
        let drivers = design
            .variables
            .iter()
            .enumerate()
            .filter(|(_, own)| own.kind != DriverKind::Inertia)
            .map(|(index, own)| (own, index, [1.0, 0.0]));
        let levers: Vec<_> = drivers
            .chain(design.sub_drivers.iter().map(|sub| (&sub.own, sub.parent, [sub.slope, sub.standard_error])))
            .collect();
        let names: Vec<&str> = levers.iter().map(|(own, ..)| own.name.as_str()).collect();
        let short: Vec<&str> = names
            .iter()
            .map(|name| crate::input::survey::parent_and_child(name).map_or(*name, |(_, child)| child))
            .collect();
        let (own, variable, slope) =
            levers[words::position(&names, name).map_or_else(|| bounds::find("driver", &short, name), Ok)?];
        let (size, range) = (initiative.shifts[name], initiative.ranges.get(name).copied());
        let (mean, [low, high]) = (own.means[self.action.brand], own.scale);
        for shift in [size].into_iter().chain(range.into_iter().flatten()) {
            if !(low - 1e-9..=high + 1e-9).contains(&(mean + shift)) {
                let fault = format!(
                    "a shift of {shift} takes {brand}'s mean for {} from {mean:.2} off the scale of {low} to {high}",
                    quoted(name)
                );
                return refuse(
                    fault,
                    format!(
                        "use a shift from {:.2} to {:.2}",
                        ((low - mean) * 100.0).ceil() / 100.0,
                        ((high - mean) * 100.0).floor() / 100.0
                    ),
                );
            }
        }
        if range.is_some_and(|[pessimistic, optimistic]| (size - pessimistic) * (size - optimistic) > 1e-12) {
            return refuse(
                format!("the shift of {} is not between its pessimistic and optimistic values", quoted(name)),
                "put one on either side of it",
            );
        }
        let error = Bounds { range: 0.0..=high - low, expected: "from 0 to the width of the scale" };
        let standard_error = error.or("a standard error", initiative.standard_errors.get(name).copied(), 0.0)?;
        if size != 0.0 {
            self.most_scale = self.most_scale.min(((if size > 0.0 { high } else { low } - mean) / size).max(1.0));
        }
        self.shifts.push(Shift { variable, slope, size, range, standard_error });
        Ok(())
    }

    pub fn cost_at(&self, discount_rate: f64) -> f64 {
        self.payments.iter().zip(0..).map(|(payment, year)| payment / (1.0 + discount_rate).powi(year)).sum()
    }

    /// The lift under `coefficients`, if each shift moves its variable by `moved`.
    pub fn lift(&self, fitted: &Fitted, coefficients: &DVector<f64>, mut moved: impl FnMut(&Shift) -> f64) -> Lift {
        let mut lift = Lift::default();
        for shift in &self.shifts {
            let is_bond = fitted.design.variables[shift.variable].kind == DriverKind::Relationship;
            *(if is_bond { &mut lift.loyalty } else { &mut lift.appeal }) +=
                coefficients[shift.variable] * moved(shift);
        }
        lift
    }

    /// δ: how far it moves each of the design's variables.
    fn moves(&self, fitted: &Fitted) -> DVector<f64> {
        let mut delta = DVector::zeros(fitted.design.variables.len());
        self.shifts.iter().for_each(|shift| delta[shift.variable] += shift.size * shift.slope[0]);
        delta
    }

    /// The action under `β + errors·Vδ / √(δᵀVδ)`: the likeliest coefficients among those that put this shift's effect
    /// that many standard errors from its estimate.
    pub fn off_by(&self, errors: f64, fitted: &Fitted) -> Action {
        let delta = self.moves(fitted);
        let spread = &fitted.model.covariance * &delta;
        let error = spread.dot(&delta).sqrt();
        let coefficients = &fitted.model.coefficients + spread * if error > 0.0 { errors / error } else { 0.0 };
        Action { lift: self.lift(fitted, &coefficients, |shift| shift.size * shift.slope[0]), ..self.action }
    }

    /// `before` is the brand's equity without any initiative, and before maintenance costs.
    pub fn assess(&self, name: &str, fitted: &Fitted, valuation: &Valuation, before: f64) -> InitiativeResult {
        let brand = self.action.brand;
        let [likely, conservative] =
            [self.action, self.off_by(-CONSERVATIVE, fitted)].map(|action| valuation.equity(&[action])[brand] - before);
        let net = before - valuation.assumptions.discounted_maintenance(brand);
        let (delta, model) = (self.moves(fitted), &fitted.model);
        let is_unclear = |effect: f64, variance: f64| effect.powi(2) < CLEAR.powi(2) * variance;
        let unclear = (0..delta.len()).filter(|&variable| {
            delta[variable] != 0.0 && is_unclear(model.coefficients[variable], model.covariance[(variable, variable)])
        });
        InitiativeResult {
            name: name.into(),
            brand: valuation.assumptions.brands[brand].clone(),
            cost: self.cost,
            equity_change: likely,
            relative_change: (net > 0.0).then(|| likely / net),
            roi: roi(likely, self.cost),
            conservative_equity_change: conservative,
            conservative_roi: roi(conservative, self.cost),
            unclear_drivers: unclear.map(|variable| fitted.design.variables[variable].name.clone()).collect(),
            is_unclear: is_unclear(model.coefficients.dot(&delta), (&model.covariance * &delta).dot(&delta)),
            risk: None,
        }
    }
}
