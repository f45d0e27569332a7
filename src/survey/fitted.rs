//! All that is estimated from a survey, and its drivers as results.

use super::choice::{CLOSED, ChoiceModel};
use super::design::{Design, DriverKind, Variable};
use super::sample::Sample;
use super::valuation::Customers;
use super::{ComponentEffect, Driver, Method, SubDriverEffect};
use crate::input::Survey;
use crate::input::words::{mentions, plain};
use crate::problem::{Result, refuse};
use crate::stats::shares;
use crate::stats::special::{Z_95, chi_squared_tail};
use crate::stats::varimax::varimax;
use nalgebra::DMatrix;
use std::sync::Arc;

pub struct Fitted {
    pub method: Method,
    pub sample: Sample,
    pub design: Design,
    pub model: ChoiceModel,
    /// After rotation.
    pub loadings: DMatrix<f64>,
    pub customers: Customers,
    pub survey: Arc<Survey>,
}

impl Fitted {
    pub fn new(survey: &Arc<Survey>, method: &Method) -> Result<Self> {
        if survey.respondents.is_empty() {
            return refuse("there are no respondents", "check who is left out");
        }
        let sample = Sample::new(survey, method.market_shares.as_deref())?;
        let design = Design::new(survey, &sample.weights, method.brand_constants);
        let model = ChoiceModel::fit(&design, &sample, &survey.brands, method)?;
        let (loadings, customers) =
            (varimax(&model.pca.loadings(model.components)), Customers::new(survey, &sample, &design, &model));
        Ok(Self { method: method.clone(), sample, design, model, loadings, customers, survey: survey.clone() })
    }

    /// The paper's A7 takes β as it is (`per_point`), which needs one scale; else it is weighed by the ratings' spread.
    pub fn drivers(&self, per_point: bool) -> Vec<Driver> {
        let (ChoiceModel { coefficients, covariance, pca, .. }, variables) = (&self.model, &self.design.variables);
        let weight = |index: usize| match variables[index].kind {
            DriverKind::Inertia => 0.0,
            _ => coefficients[index].abs() * if per_point { 1.0 } else { pca.deviations[index] },
        };
        let importance = shares(&(0..variables.len()).map(weight).collect::<Vec<_>>());
        let driver = |(index, variable): (usize, &Variable)| {
            let (coefficient, error) = (coefficients[index], covariance[(index, index)].max(0.0).sqrt());
            Driver {
                name: variable.name.clone(),
                kind: variable.kind,
                coefficient,
                standard_error: error,
                interval: [coefficient - Z_95 * error, coefficient + Z_95 * error],
                p_value: chi_squared_tail((coefficient / error).powi(2), 1),
                importance: (variable.kind != DriverKind::Inertia).then_some(importance[index]),
                category: category(variable).map(String::from),
                loadings: self.loadings.row(index).iter().copied().collect(),
                mean_ratings: variable.means.clone(),
                scale: variable.scale,
            }
        };
        variables.iter().enumerate().map(driver).collect()
    }

    /// `γ = Lᵀ·(sd ∘ β)`, which undoes `β = Aγ`.
    pub fn component_effects(&self) -> Vec<ComponentEffect> {
        let effect = |loadings: nalgebra::DVectorView<f64>| {
            let weights = loadings.component_mul(&self.model.pca.deviations);
            let [standard_error, classical_standard_error] = [&self.model.covariance, &self.model.classical_covariance]
                .map(|covariance| (covariance * &weights).dot(&weights).max(0.0).sqrt());
            let coefficient = weights.dot(&self.model.coefficients);
            ComponentEffect {
                coefficient,
                standard_error,
                classical_standard_error,
                p_value: chi_squared_tail((coefficient / standard_error).powi(2), 1),
            }
        };
        self.loadings.column_iter().map(effect).collect()
    }

    pub fn sub_drivers(&self) -> Vec<SubDriverEffect> {
        let effects = self.design.sub_drivers.iter().map(|sub| SubDriverEffect {
            name: sub.own.name.clone(),
            driver: self.design.variables[sub.parent].name.clone(),
            slope: sub.slope,
            standard_error: sub.standard_error,
            mean_ratings: sub.own.means.clone(),
            scale: sub.own.scale,
        });
        effects.collect()
    }

    /// The likelihood ratio against even chances, and its degrees of freedom.
    pub fn chi_squared(&self) -> (f64, usize) {
        let open = self.model.constants.iter().filter(|&&constant| constant != CLOSED).count();
        let statistic = 2.0 * (self.model.log_likelihood + self.sample.weights.len() as f64 * (open as f64).ln());
        (statistic, self.model.components + if self.method.brand_constants { open - 1 } else { 0 })
    }
}

/// A first guess from the driver's name, which the user can change.
fn category(variable: &Variable) -> Option<&'static str> {
    const VALUE: &str = "quality|price*|pricing|fare*|cost*|value|cheap*|convenien*|comfort*|punctual*|reliab*|unreliab*|speed*|fast|slow|coverage|service|range|choice|schedule*|location*|available|availability|performance|taste|network";
    match variable.kind {
        DriverKind::Inertia => None,
        DriverKind::Relationship => Some("Relationship equity"),
        DriverKind::Rating => {
            Some(if mentions(&plain(&variable.name), VALUE) { "Value equity" } else { "Brand equity" })
        }
    }
}
