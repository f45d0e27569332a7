//! A survey and its fitted model, which answers a change of assumptions without fitting again.

use super::budget::{self, Budget};
use super::choice::CLOSED;
use super::details::Details;
use super::fitted::Fitted;
use super::initiative::Plan;
use super::respondents::{self, Working};
use super::risk::Appraisal;
use super::valuation::Valuation;
use super::{
    Assumptions, BudgetSettings, Initiative, InitiativeResult, SurveyBrand, SurveyResult, SurveySettings, checks,
    segments,
};
use crate::assumptions::{self, Extra};
use crate::input::{Survey, words};
use crate::jobs::Jobs;
use crate::memo::Memo;
use crate::problem::Result;
use crate::stats::shares;

pub struct SurveyAnalysis {
    pub survey: Survey,
    fitted: Option<Fitted>,
    valued: Memo<Assumptions, Valued>,
}

/// What was last worked out, so that dragging one shift values one initiative.
struct Valued {
    /// Before maintenance costs.
    equity: Vec<f64>,
    lost_for_good_equity: Vec<f64>,
    initiatives: Vec<(Initiative, InitiativeResult)>,
    details: Option<Details>,
    budget: Memo<(Vec<Initiative>, BudgetSettings), Result<Budget>>,
}

impl SurveyAnalysis {
    pub fn new(survey: Survey) -> Self {
        Self { survey, fitted: None, valued: Memo::default() }
    }

    /// What `jobs` has yet to finish is null.
    pub fn result(&mut self, settings: &SurveySettings, jobs: &mut Jobs) -> Result<SurveyResult> {
        let (survey, assumptions) = (&self.survey, Assumptions::new(settings, &self.survey)?);
        let fitted = self
            .fitted
            .take_if(|fitted| fitted.method == assumptions.method)
            .map_or_else(|| Fitted::new(survey, &assumptions.method), Ok)?;
        let fitted = &*self.fitted.insert(fitted);
        let initiatives = settings.initiatives.as_deref().unwrap_or_default();
        let plans = initiatives
            .iter()
            .map(|initiative| Plan::new(initiative, fitted, &assumptions))
            .collect::<Result<Vec<_>>>()?;
        let valuation = Valuation::new(&fitted.customers, &assumptions);
        let valued = self.valued.get(assumptions.clone(), |_| Valued::new(&valuation));
        let (own, [details, intervals, customers, checked]) = (
            valued.equity[assumptions.own_brand],
            [settings.details, settings.intervals, settings.customers, settings.checks].map(|flag| flag == Some(true)),
        );
        let budget = Extra::settings(&settings.budget).map(|asked| {
            valued
                .budget
                .get((initiatives.into(), asked), |(_, asked)| {
                    budget::plan(initiatives, &plans, asked, &valuation, own)
                })
                .clone()
        });
        let (chi_squared, degrees_of_freedom) = fitted.chi_squared();
        let mut drivers = fitted.drivers(assumptions.paper_settings);
        for (name, category) in settings.categories.iter().flatten() {
            let index = assumptions::find(
                "driver",
                &fitted.design.variables.iter().map(|variable| &variable.name).collect::<Vec<_>>(),
                name,
            )?;
            drivers[index].category = drivers[index].category.as_ref().map(|_| category.clone());
        }
        let checks = if checked { Some(checks::run(fitted, assumptions.seed, jobs)) } else { None };
        Ok(SurveyResult {
            respondents: survey.respondents.len(),
            has_last_brand: survey.has_last_brand(),
            components: fitted.model.components,
            log_likelihood: fitted.model.log_likelihood,
            chi_squared,
            degrees_of_freedom,
            eigenvalues: fitted.model.pca.eigenvalues.clone(),
            component_effects: fitted.component_effects(),
            dropped_components_p_value: fitted.model.dropped_p_value,
            drivers,
            sub_drivers: fitted.sub_drivers(),
            left_out: fitted.design.left_out.clone(),
            duplicates: fitted
                .model
                .pca
                .redundant()
                .into_iter()
                .map(|index| fitted.design.variables[index].name.clone())
                .collect(),
            brands: valued.brands(survey, fitted, &assumptions),
            initiatives: valued.assess(initiatives, &plans, intervals, fitted, &valuation),
            details: details
                .then(|| valued.details.get_or_insert_with(|| Details::new(survey, fitted, &valuation, own)).clone()),
            customers: if customers { respondents::list(survey, &valuation, valuation.everyone()) } else { Vec::new() },
            comparison: settings
                .compare_by
                .as_ref()
                .map(|column| segments::compare(survey, fitted, &assumptions, column, jobs))
                .transpose()?
                .flatten(),
            budget: budget.transpose()?,
            fails_holdout: checks.as_ref().and_then(|checks| checks[checks::HOLDOUT].as_ref()?.is_flagged),
            checks,
            placeholders: assumptions.placeholders.clone(),
            assumptions,
        })
    }

    /// Whether the last result's model fails the holdout check, once `jobs` has run it.
    pub fn fails_holdout(&self, assumptions: &Assumptions, jobs: &mut Jobs) -> Option<bool> {
        checks::run_holdout(self.fitted.as_ref()?, assumptions.seed, jobs)?.is_flagged
    }

    /// For the respondent of that id or serial number, or with none the first, under the last result's assumptions.
    pub fn working(&self, assumptions: &Assumptions, name: &str) -> Option<Working> {
        let people = &self.survey.respondents;
        let is_alike = |other: &str| other.len() == name.len() && words::key(other) == words::key(name);
        let serial = name.trim_start_matches("Respondent").trim().parse::<u32>().ok();
        let by_id = || {
            people
                .iter()
                .position(|person| person.name == name)
                .or_else(|| people.iter().position(|person| is_alike(&person.name)))
        };
        let by_serial = || people.iter().position(|person| Some(person.serial) == serial);
        let person = if name.is_empty() { 0 } else { by_id().or_else(by_serial)? };
        respondents::working(&self.survey, &Valuation::new(&self.fitted.as_ref()?.customers, assumptions), person)
    }
}

impl Valued {
    fn new(valuation: &Valuation) -> Self {
        Self {
            equity: valuation.equity(&[]),
            lost_for_good_equity: valuation.lost_for_good_equity(),
            initiatives: Vec::new(),
            details: None,
            budget: Memo::default(),
        }
    }

    fn assess(
        &mut self,
        initiatives: &[Initiative],
        plans: &[Plan],
        with_risk: bool,
        fitted: &Fitted,
        valuation: &Valuation,
    ) -> Vec<InitiativeResult> {
        let assess = |(initiative, plan): (&Initiative, &Plan)| {
            let (before, known) =
                (self.equity[plan.action.brand], self.initiatives.iter().find(|(other, _)| other == initiative));
            let mut result = known
                .map_or_else(|| plan.assess(&initiative.name, fitted, valuation, before), |(_, result)| result.clone());
            if with_risk && result.risk.is_none() {
                result.risk = Some(Appraisal { plan, fitted, valuation, before }.risk());
            }
            (initiative.clone(), result)
        };
        self.initiatives = initiatives.iter().zip(plans).map(assess).collect();
        self.initiatives
            .iter()
            .map(|(_, result)| InitiativeResult { risk: result.risk.clone().filter(|_| with_risk), ..result.clone() })
            .collect()
    }

    fn brands(&self, survey: &Survey, fitted: &Fitted, assumptions: &Assumptions) -> Vec<SurveyBrand> {
        let net = |gross: &[f64], brand: usize| gross[brand] - assumptions.discounted_maintenance(brand);
        let equity_shares =
            shares(&(0..self.equity.len()).map(|brand| net(&self.equity, brand).max(0.0)).collect::<Vec<_>>());
        let mut buyers = vec![0.0; survey.brands.len()];
        for (person, outcomes) in survey.respondents.iter().zip(fitted.sample.outcomes.chunks_exact(buyers.len())) {
            match person.last_brand {
                Some(last) => buyers[last] += 1.0,
                None => buyers.iter_mut().zip(outcomes).for_each(|(buyers, chance)| *buyers += chance),
            }
        }
        let brand = |(index, name): (usize, &String)| SurveyBrand {
            name: name.clone(),
            customer_equity: net(&self.equity, index),
            equity_share: equity_shares[index],
            market_share: fitted.sample.market_shares[index],
            buyers: buyers[index],
            mean_lifetime_value: net(&self.equity, index) / assumptions.population,
            lost_for_good_equity: net(&self.lost_for_good_equity, index),
            constant: Some(fitted.model.constants[index])
                .filter(|&constant| fitted.method.brand_constants && constant != CLOSED),
            calibration: fitted.sample.multipliers.as_ref().map(|multipliers| multipliers[index]),
        };
        assumptions.brands.iter().enumerate().map(brand).collect()
    }
}
