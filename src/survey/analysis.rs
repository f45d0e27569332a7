//! A survey and its fitted model, which answers a change of assumptions without fitting again.

use super::budget::{self, Budget};
use super::choice::CLOSED;
use super::curve::Curve;
use super::details::Details;
use super::fitted::Fitted;
use super::initiative::Plan;
use super::respondents::{self, Working};
use super::risk::{Appraisal, Risk};
use super::segments::{self, Comparison};
use super::valuation::Valuation;
use super::{
    Assumptions, BudgetSettings, Initiative, InitiativeResult, Method, SurveyBrand, SurveyResult, SurveySettings,
    checks,
};
use crate::analysis::{Analysis, Tables};
use crate::assumptions::Extra;
use crate::bounds;
use crate::input::survey::{SurveyMapping, SurveyReading};
use crate::input::{self, Survey, words};
use crate::jobs::{Jobs, Stamped};
use crate::memo::Memo;
use crate::problem::{Refusal, Result};
use crate::stats::shares;
use std::sync::Arc;

pub struct SurveyAnalysis {
    pub survey: Stamped<Arc<Survey>>,
    fitted: Memo<Method, Result<Stamped<Fitted>>>,
    valued: Memo<Assumptions, Valued>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SurveyQuery {
    /// What each driver is worth, who switches, and who holds the equity.
    Details,
    /// Each initiative's intervals, break-even and sensitivities.
    Risks,
    /// Every respondent's lifetime values.
    Respondents,
    /// The segments of that column, fitted apart.
    Comparison(String),
    Budget(BudgetSettings),
    /// Whether the ratings predict people outside the fit.
    Holdout,
    /// That test, and all the others.
    Checks,
}

/// What was last worked out, so that dragging one shift values one initiative.
struct Valued {
    /// Before maintenance costs.
    equity: Vec<f64>,
    lost_for_good_equity: Vec<f64>,
    returns: Vec<(Initiative, InitiativeResult)>,
    risks: Vec<(Initiative, Risk)>,
    details: Option<Details>,
    comparison: Option<Comparison>,
    budget: Memo<(Vec<Initiative>, BudgetSettings), Result<Budget>>,
}

impl Analysis for SurveyAnalysis {
    type Mapping = SurveyMapping;
    type Settings = SurveySettings;
    type Query = SurveyQuery;
    type Result = SurveyResult;

    fn read(tables: Tables, mapping: &SurveyMapping) -> (SurveyReading, Result<Self>) {
        let (reading, survey) = input::survey::read(tables.data, mapping);
        let analysis =
            |survey| Self { survey: Stamped::new(Arc::new(survey)), fitted: Memo::default(), valued: Memo::default() };
        (reading, survey.map(analysis))
    }

    fn fit(&mut self, settings: &SurveySettings) -> Result<SurveyResult> {
        let (survey, assumptions) = (&self.survey, Assumptions::new(settings, &self.survey)?);
        let fitted = fitted(&mut self.fitted, survey, &assumptions)?;
        let initiatives = settings.initiatives.as_deref().unwrap_or_default();
        let plans = plans(initiatives, fitted, &assumptions)?;
        let valuation = Valuation::new(&fitted.customers, &assumptions);
        let valued = self.valued.get(assumptions.clone(), |_| Valued::new(&valuation));
        let returns = reusing(&mut valued.returns, initiatives, |index| {
            let plan = &plans[index];
            plan.assess(&initiatives[index].name, fitted, &valuation, valued.equity[plan.action.brand])
        });
        let (chi_squared, degrees_of_freedom) = fitted.chi_squared();
        let names: Vec<&String> = fitted.design.variables.iter().map(|variable| &variable.name).collect();
        let mut drivers = fitted.drivers(assumptions.paper_settings);
        for (name, category) in settings.categories.iter().flatten() {
            if let Some(own) = &mut drivers[bounds::find("driver", &names, name)?].category {
                own.clone_from(category);
            }
        }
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
            duplicates: fitted.model.pca.redundant().into_iter().map(|index| names[index].clone()).collect(),
            brands: valued.brands(survey, fitted, &assumptions),
            initiatives: returns,
            details: None,
            customers: Vec::new(),
            comparison: None,
            budget: None,
            checks: None,
            fails_holdout: None,
            placeholders: assumptions.placeholders.clone(),
            assumptions,
        })
    }

    fn queries(settings: &SurveySettings) -> Vec<SurveyQuery> {
        let switches = [
            (settings.details, SurveyQuery::Details),
            (settings.intervals, SurveyQuery::Risks),
            (settings.customers, SurveyQuery::Respondents),
            (settings.checks, SurveyQuery::Checks),
        ];
        let mut queries: Vec<SurveyQuery> =
            switches.into_iter().filter(|(is_on, _)| *is_on == Some(true)).map(|(_, query)| query).collect();
        queries.extend(settings.compare_by.clone().map(SurveyQuery::Comparison));
        queries.extend(Extra::enabled(&settings.budget).map(SurveyQuery::Budget));
        queries
    }

    fn add(
        &mut self,
        query: &SurveyQuery,
        settings: &SurveySettings,
        result: &mut SurveyResult,
        jobs: &mut Jobs,
    ) -> Result<()> {
        let assumptions = &result.assumptions;
        let fitted = fitted(&mut self.fitted, &self.survey, assumptions)?;
        let valuation = Valuation::new(&fitted.customers, assumptions);
        let valued = self.valued.get(assumptions.clone(), |_| Valued::new(&valuation));
        let initiatives = settings.initiatives.as_deref().unwrap_or_default();
        let own = valued.equity[assumptions.own_brand];
        match query {
            SurveyQuery::Details => {
                let details = valued.details.get_or_insert_with(|| Details::new(&self.survey, fitted, &valuation, own));
                result.details = Some(details.clone());
            }
            SurveyQuery::Risks => {
                let plans = plans(initiatives, fitted, assumptions)?;
                let risks = reusing(&mut valued.risks, initiatives, |index| {
                    let plan = &plans[index];
                    Appraisal { plan, fitted, valuation: &valuation, before: valued.equity[plan.action.brand] }.risk()
                });
                for (initiative, risk) in result.initiatives.iter_mut().zip(risks) {
                    initiative.risk = Some(risk);
                }
            }
            SurveyQuery::Respondents => {
                result.customers = respondents::list(&self.survey, &valuation, valuation.everyone())
            }
            SurveyQuery::Comparison(column) => {
                if valued.comparison.as_ref().is_none_or(|known| known.column != *column) {
                    valued.comparison = segments::compare(fitted, assumptions, column, jobs)?;
                }
                result.comparison = valued.comparison.clone();
            }
            SurveyQuery::Budget(asked) => {
                let plans = plans(initiatives, fitted, assumptions)?;
                let key = (initiatives.into(), asked.clone());
                let budget = valued.budget.get(key, |_| budget::plan(initiatives, &plans, asked, &valuation, own));
                result.budget = Some(budget.clone()?);
            }
            SurveyQuery::Holdout => result.fails_holdout = checks::fails_holdout(fitted, assumptions.seed, jobs),
            SurveyQuery::Checks => {
                let checks = checks::run(fitted, assumptions.seed, jobs);
                if let Some(holdout) = &checks[checks::CheckKind::Holdout as usize] {
                    result.fails_holdout = holdout.is_flagged;
                }
                result.checks = Some(checks);
            }
        }
        Ok(())
    }
}

/// What stands in the way of valuing an initiative, and of using its response curve.
#[derive(Default)]
pub struct Obstacles {
    pub of_initiative: Option<Refusal>,
    pub of_curve: Option<Refusal>,
}

impl SurveyAnalysis {
    /// The drivers that have an estimate.
    pub fn driver_names(&mut self, settings: &SurveySettings) -> Result<Vec<String>> {
        let fitted = fitted(&mut self.fitted, &self.survey, &Assumptions::new(settings, &self.survey)?)?;
        Ok(fitted.design.variables.iter().map(|variable| variable.name.clone()).collect())
    }

    pub fn obstacles(&mut self, settings: &SurveySettings, initiative: &Initiative) -> Result<Obstacles> {
        let assumptions = Assumptions::new(settings, &self.survey)?;
        let plan = match Plan::checked(initiative, fitted(&mut self.fitted, &self.survey, &assumptions)?, &assumptions)
        {
            Ok(plan) => plan,
            Err(refusal) => return Ok(Obstacles { of_initiative: Some(refusal), of_curve: None }),
        };
        let mut obstacles = Obstacles::default();
        if let (Some(response), Some((_, shift))) = (&initiative.response, initiative.lead()) {
            obstacles.of_curve = Curve::new(&plan, shift, response).err();
        }
        Ok(obstacles)
    }

    /// For the respondent of that id or serial number, or with none the first.
    pub fn working(&mut self, assumptions: &Assumptions, name: &str) -> Option<Working> {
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
        let fitted = fitted(&mut self.fitted, &self.survey, assumptions).ok()?;
        respondents::working(&self.survey, &Valuation::new(&fitted.customers, assumptions), person)
    }
}

fn fitted<'a>(
    memo: &'a mut Memo<Method, Result<Stamped<Fitted>>>,
    survey: &Stamped<Arc<Survey>>,
    assumptions: &Assumptions,
) -> Result<&'a Stamped<Fitted>> {
    let fitted = memo.get(assumptions.method.clone(), |method| Ok(survey.derive(method, Fitted::new(survey, method)?)));
    fitted.as_ref().map_err(Clone::clone)
}

fn plans(initiatives: &[Initiative], fitted: &Fitted, assumptions: &Assumptions) -> Result<Vec<Plan>> {
    initiatives.iter().map(|initiative| Plan::new(initiative, fitted, assumptions)).collect()
}

/// A value for each of `initiatives`: the one that is `known`, or else one made for its place.
fn reusing<T: Clone>(
    known: &mut Vec<(Initiative, T)>,
    initiatives: &[Initiative],
    make: impl Fn(usize) -> T,
) -> Vec<T> {
    let mut values = Vec::new();
    for (index, initiative) in initiatives.iter().enumerate() {
        let found = known.iter().find(|(other, _)| other == initiative);
        values.push(found.map_or_else(|| make(index), |(_, value)| value.clone()));
    }
    *known = initiatives.iter().cloned().zip(values.clone()).collect();
    values
}

impl Valued {
    fn new(valuation: &Valuation) -> Self {
        Self {
            equity: valuation.equity(&[]),
            lost_for_good_equity: valuation.lost_for_good_equity(),
            returns: Vec::new(),
            risks: Vec::new(),
            details: None,
            comparison: None,
            budget: Memo::default(),
        }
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
