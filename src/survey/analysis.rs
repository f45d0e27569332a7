//! A survey and its fitted model, which answers a change of assumptions without fitting again.

use super::choice::{CLOSED, ChoiceModel};
use super::design::{Design, DriverKind};
use super::initiative::Plan;
use super::sample::Sample;
use super::valuation::{Customers, Lift, Valuation};
use super::{Assumptions, Driver, Initiative, InitiativeResult, Method, SurveyBrand, SurveyResult, SurveySettings};
use crate::input::Survey;
use crate::problem::Result;
use crate::stats::shares;
use crate::stats::special::{Z_95, chi_squared_tail};
use crate::stats::varimax::varimax;
use nalgebra::DMatrix;

pub struct SurveyAnalysis {
    pub survey: Survey,
    fitted: Option<Fitted>,
}

struct Fitted {
    method: Method,
    sample: Sample,
    design: Design,
    model: ChoiceModel,
    loadings: DMatrix<f64>,
    customers: Customers,
    valued: Option<Valued>,
}

/// What was last worked out, so that dragging one shift values one initiative.
struct Valued {
    assumptions: Assumptions,
    sales: Vec<f64>,
    lost_for_good_sales: Vec<f64>,
    initiatives: Vec<(Initiative, InitiativeResult)>,
}

impl SurveyAnalysis {
    pub fn new(survey: Survey) -> Self {
        Self { survey, fitted: None }
    }

    pub fn result(&mut self, settings: &SurveySettings) -> Result<SurveyResult> {
        let assumptions = Assumptions::new(settings, &self.survey)?;
        let fitted = match self.fitted.take_if(|fitted| fitted.method == assumptions.method) {
            Some(fitted) => fitted,
            None => Fitted::new(&self.survey, &assumptions.method)?,
        };
        self.fitted.insert(fitted).result(assumptions, settings.initiatives.as_deref().unwrap_or_default())
    }
}

impl Fitted {
    fn new(survey: &Survey, method: &Method) -> Result<Self> {
        let sample = Sample::new(survey, method.market_shares.as_deref())?;
        let design = Design::new(survey, &sample.weights, method.brand_constants);
        let model = ChoiceModel::fit(&design, &sample, &survey.brands, method)?;
        let (loadings, customers) =
            (varimax(&model.pca.loadings(model.components)), Customers::new(survey, &sample, &design, &model));
        Ok(Self { method: method.clone(), sample, design, model, loadings, customers, valued: None })
    }

    fn result(&mut self, assumptions: Assumptions, initiatives: &[Initiative]) -> Result<SurveyResult> {
        let plans = initiatives
            .iter()
            .map(|initiative| Plan::new(initiative, &self.design, &assumptions))
            .collect::<Result<Vec<_>>>()?;
        let valuation = Valuation::new(&self.customers, &assumptions);
        let mut valued =
            self.valued.take().filter(|valued| valued.assumptions == assumptions).unwrap_or_else(|| Valued {
                assumptions: assumptions.clone(),
                sales: valuation.sales(&vec![Lift::default(); assumptions.brands.len()]),
                lost_for_good_sales: valuation.lost_for_good_sales(),
                initiatives: Vec::new(),
            });
        let assess = |(initiative, plan): (&Initiative, Plan)| {
            let known = valued.initiatives.iter().find(|(other, _)| other == initiative).cloned();
            known.unwrap_or_else(|| {
                (
                    initiative.clone(),
                    plan.assess(&initiative.name, &self.design, &self.model, &valuation, &valued.sales),
                )
            })
        };
        valued.initiatives = initiatives.iter().zip(plans).map(assess).collect();
        let result = SurveyResult {
            respondents: self.sample.weights.len(),
            components: self.model.components,
            log_likelihood: self.model.log_likelihood,
            eigenvalues: self.model.pca.eigenvalues.clone(),
            dropped_components_p_value: self.model.dropped_p_value,
            drivers: self.drivers(assumptions.paper_settings),
            left_out: self.design.left_out.clone(),
            duplicates: self
                .model
                .pca
                .redundant()
                .into_iter()
                .map(|index| self.design.variables[index].name.clone())
                .collect(),
            brands: self.brands(&valued),
            initiatives: valued.initiatives.iter().map(|(_, result)| result.clone()).collect(),
            placeholders: assumptions.placeholders.clone(),
            assumptions,
        };
        self.valued = Some(valued);
        Ok(result)
    }

    fn drivers(&self, per_point: bool) -> Vec<Driver> {
        let ChoiceModel { coefficients, covariance, pca, .. } = &self.model;
        let variables = &self.design.variables;
        // The paper's A7 takes β as it is, which needs one scale; by default it is weighed by the ratings' spread.
        let weight = |index: usize| match variables[index].kind {
            DriverKind::Inertia => 0.0,
            _ => coefficients[index].abs() * if per_point { 1.0 } else { pca.deviations[index] },
        };
        let importance = shares(&(0..variables.len()).map(weight).collect::<Vec<_>>());
        let driver = |(index, variable): (usize, &super::design::Variable)| {
            let (coefficient, error) = (coefficients[index], covariance[(index, index)].max(0.0).sqrt());
            Driver {
                name: variable.name.clone(),
                kind: variable.kind,
                coefficient,
                standard_error: error,
                interval: [coefficient - Z_95 * error, coefficient + Z_95 * error],
                p_value: chi_squared_tail((coefficient / error).powi(2), 1),
                importance: (variable.kind != DriverKind::Inertia).then_some(importance[index]),
                loadings: self.loadings.row(index).iter().copied().collect(),
                mean_ratings: variable.means.clone(),
                scale: variable.scale,
            }
        };
        variables.iter().enumerate().map(driver).collect()
    }

    fn brands(&self, Valued { assumptions, sales, lost_for_good_sales, .. }: &Valued) -> Vec<SurveyBrand> {
        let equity: Vec<f64> = sales.iter().zip(&assumptions.margins).map(|(sales, margin)| sales * margin).collect();
        let equity_shares = shares(&equity);
        let brand = |(index, name): (usize, &String)| SurveyBrand {
            name: name.clone(),
            customer_equity: equity[index],
            equity_share: equity_shares[index],
            market_share: self.sample.market_shares[index],
            mean_lifetime_value: equity[index] / assumptions.population,
            lost_for_good_equity: lost_for_good_sales[index] * assumptions.margins[index],
            constant: Some(self.model.constants[index])
                .filter(|&constant| self.method.brand_constants && constant != CLOSED),
            calibration: self.sample.multipliers.as_ref().map(|multipliers| multipliers[index]),
        };
        assumptions.brands.iter().enumerate().map(brand).collect()
    }
}
