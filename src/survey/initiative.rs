//! The return on an initiative: its shifts lift the brand's utility, and nothing is refitted.

use super::choice::ChoiceModel;
use super::design::{Design, DriverKind};
use super::valuation::{Lift, Valuation};
use super::{Assumptions, Initiative, InitiativeResult};
use crate::assumptions::{self as shared, Bounds};
use crate::input::words;
use crate::problem::{Result, quoted, refuse};
use nalgebra::DVector;

/// Equation 9: a coefficient this many standard errors down is too high only one time in twenty.
const CONSERVATIVE: f64 = 1.645;

/// An initiative checked against a model.
pub struct Plan {
    pub brand: usize,
    pub cost: f64,
    /// δ, for each of the design's variables.
    pub shifts: DVector<f64>,
    /// The brand's margin on what customers spend today, after any change in margin or spend.
    pub margin: f64,
}

/// Equation 8: `ROI = (ΔCE − E) / E`. Something that costs nothing has no rate of return.
pub fn roi(equity_change: f64, cost: f64) -> Option<f64> {
    Some((equity_change - cost) / cost).filter(|roi| roi.is_finite())
}

impl Plan {
    pub fn new(initiative: &Initiative, design: &Design, assumptions: &Assumptions) -> Result<Self> {
        Self::checked(initiative, design, assumptions).map_err(|mut refusal| {
            refusal.problems.iter_mut().for_each(|problem| {
                problem.fault = format!("in the initiative {}, {}", quoted(&initiative.name), problem.fault)
            });
            refusal
        })
    }

    fn checked(initiative: &Initiative, design: &Design, assumptions: &Assumptions) -> Result<Self> {
        let brand = initiative
            .brand
            .as_ref()
            .map_or(Ok(assumptions.own_brand), |name| shared::find("brand", &assumptions.brands, name))?;
        let skipped = usize::from(design.variables[0].kind == DriverKind::Inertia);
        let names: Vec<&str> = design.variables[skipped..].iter().map(|variable| variable.name.as_str()).collect();
        let mut shifts = DVector::zeros(design.variables.len());
        for (name, &shift) in &initiative.shifts {
            if let Some(left_out) =
                design.left_out.iter().find(|left_out| words::key(&left_out.name) == words::key(name))
            {
                return refuse(
                    format!("{} has no estimated effect, because {}", quoted(name), left_out.reason),
                    "shift another driver",
                );
            }
            let index = skipped + shared::find("driver", &names, name)?;
            let (mean, [low, high]) = (design.variables[index].means[brand], design.variables[index].scale);
            shifts[index] += shift;
            if !(low - 1e-9..=high + 1e-9).contains(&(mean + shifts[index])) {
                let fault = format!(
                    "a shift of {shift} takes {}'s mean for {} from {mean:.2} off the scale of {low} to {high}",
                    assumptions.brands[brand],
                    quoted(name)
                );
                return refuse(fault, format!("use a shift from {:.2} to {:.2}", low - mean, high - mean));
            }
        }
        let margin = assumptions.margins[brand];
        let margin_change = Bounds {
            range: -1.0..=1.0 - margin,
            expected: "a fraction, such as -0.01 for one point less, that keeps the margin within 100%",
        };
        let margin = margin + margin_change.or("marginChange", initiative.margin_change, 0.0)?;
        let spend = 1.0 + shared::CHANGE.or("spendChange", initiative.spend_change, 0.0)?;
        Ok(Self { brand, cost: shared::MONEY.check("cost", initiative.cost)?, shifts, margin: margin * spend })
    }

    pub fn lift(&self, design: &Design, coefficients: &DVector<f64>) -> Lift {
        let mut lift = Lift::default();
        for (variable, effect) in design.variables.iter().zip(&self.shifts.component_mul(coefficients)) {
            *(if variable.kind == DriverKind::Relationship { &mut lift.loyalty } else { &mut lift.appeal }) += effect;
        }
        lift
    }

    /// `β − 1.645·Vδ / √(δᵀVδ)`: the likeliest coefficients among those that put this shift's effect at its low end.
    pub fn conservative_coefficients(&self, model: &ChoiceModel) -> DVector<f64> {
        let spread = &model.covariance * &self.shifts;
        let error = spread.dot(&self.shifts).sqrt();
        if error > 0.0 { &model.coefficients - spread * (CONSERVATIVE / error) } else { model.coefficients.clone() }
    }

    /// `sales` are each brand's without any initiative.
    pub fn assess(
        &self,
        name: &str,
        design: &Design,
        model: &ChoiceModel,
        valuation: &Valuation,
        sales: &[f64],
    ) -> InitiativeResult {
        let before = valuation.assumptions.margins[self.brand] * sales[self.brand];
        let change = |coefficients: &DVector<f64>| {
            let mut lifts = vec![Lift::default(); sales.len()];
            lifts[self.brand] = self.lift(design, coefficients);
            self.margin * valuation.sales(&lifts)[self.brand] - before
        };
        let (likely, conservative) = (change(&model.coefficients), change(&self.conservative_coefficients(model)));
        InitiativeResult {
            name: name.into(),
            brand: valuation.assumptions.brands[self.brand].clone(),
            cost: self.cost,
            equity_change: likely,
            relative_change: (before > 0.0).then(|| likely / before),
            roi: roi(likely, self.cost),
            conservative_equity_change: conservative,
            conservative_roi: roi(conservative, self.cost),
        }
    }
}
