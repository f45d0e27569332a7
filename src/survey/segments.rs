//! The model fitted to each segment or wave apart, and whether their drivers differ.

use super::fitted::Fitted;
use super::valuation::{Customers, Valuation};
use super::{Assumptions, Method};
use crate::bounds;
use crate::input::Survey;
use crate::jobs::{Jobs, Stamped, Task};
use crate::problem::Result;
use crate::stats::special::chi_squared_tail;
use crate::stats::{shares, weighted_mean};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A step fits the segment of that number.
#[derive(Serialize, Deserialize)]
pub struct FitSegments {
    survey: Survey,
    method: Method,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Comparison {
    pub column: String,
    pub segments: Vec<SegmentFit>,
    /// For each driver: the p-value of the test that its effect is the same in every segment.
    pub p_values: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SegmentFit {
    pub name: String,
    pub respondents: usize,
    /// Why it has no figures, if it has none.
    pub failure: Option<String>,
    /// Each driver's coefficient and standard error.
    pub drivers: BTreeMap<String, [f64; 2]>,
    /// For each brand.
    pub market_shares: Vec<f64>,
    pub equity_shares: Vec<f64>,
    pub mean_lifetime_values: Vec<f64>,
}

impl Task for FitSegments {
    const NAME: &'static str = "segments";
    const BATCH: usize = 2;
    /// The fit before it is valued, and what valuing it takes.
    type Outcome = (SegmentFit, Option<Customers>);

    fn run(&self, steps: &[u32], deliver: &mut dyn FnMut(u32, Self::Outcome)) {
        for &step in steps {
            let members = self.survey.subset(
                &self.survey.respondents.iter().map(|person| person.segments >> step & 1 == 1).collect::<Vec<_>>(),
            );
            let mut fit = SegmentFit {
                name: self.survey.segments[step as usize].name.clone(),
                respondents: members.respondents.len(),
                ..SegmentFit::default()
            };
            let mut people = None;
            match Fitted::new(&Arc::new(members), &self.method) {
                Ok(Fitted { sample, design, model, customers, .. }) => {
                    let estimate = |index: usize| [model.coefficients[index], model.covariance[(index, index)].sqrt()];
                    fit.drivers = design
                        .variables
                        .iter()
                        .enumerate()
                        .map(|(index, variable)| (variable.name.clone(), estimate(index)))
                        .collect();
                    fit.market_shares = sample.market_shares;
                    people = Some(customers);
                }
                Err(refusal) => fit.failure = refusal.problems.into_iter().next().map(|problem| problem.fault),
            }
            deliver(step, (fit, people));
        }
    }
}

impl FitSegments {
    /// The market's shares hold for the whole sample, not for a segment: its weights and intentions stay as calibrated.
    fn new(fitted: &Fitted, (): ()) -> Self {
        let mut survey = Survey::clone(&fitted.survey);
        survey.intentions.clone_from(&fitted.sample.outcomes);
        for (person, &weight) in survey.respondents.iter_mut().zip(&fitted.sample.weights) {
            person.weight = weight;
            person.next_brand = None;
        }
        Self { survey, method: Method { market_shares: None, ..fitted.method.clone() } }
    }
}

/// `None` until `jobs` has fitted them all.
pub fn compare(
    fitted: &Stamped<Fitted>,
    assumptions: &Assumptions,
    column: &str,
    jobs: &mut Jobs,
) -> Result<Option<Comparison>> {
    let columns: Vec<&str> = fitted.survey.segments.iter().map(|segment| segment.column.as_str()).collect();
    let first = bounds::find("segment column", &columns, column)?;
    let steps = first as u32..(first + columns.iter().filter(|&&other| other == columns[first]).count()) as u32;
    let Some(fits) = jobs.finished("Fitting each segment", fitted, (), steps, FitSegments::new) else {
        return Ok(None);
    };
    let per_customer = Assumptions { population: 1.0, ..assumptions.clone() };
    let mut segments = Vec::new();
    for (mut fit, customers) in fits {
        if let Some(customers) = customers {
            fit.mean_lifetime_values = Valuation::new(&customers, &per_customer).equity(&[]);
            fit.equity_shares = shares(&fit.mean_lifetime_values);
        }
        segments.push(fit);
    }
    let names = fitted.design.variables.iter().map(|variable| &variable.name);
    let p_values = names.filter_map(|name| Some((name.clone(), p_all_alike(&segments, name)?))).collect();
    Ok(Some(Comparison { column: columns[first].into(), segments, p_values }))
}

/// Wald's test that a driver's effect is the same in every segment.
fn p_all_alike(segments: &[SegmentFit], driver: &str) -> Option<f64> {
    let estimates = segments.iter().filter_map(|segment| segment.drivers.get(driver));
    let estimates: Vec<(f64, f64)> = estimates.map(|[beta, error]| (error.powi(-2), *beta)).collect();
    let pooled = weighted_mean(estimates.iter().copied()).filter(|pooled| estimates.len() > 1 && pooled.is_finite())?;
    let statistic = estimates.iter().map(|(precision, beta)| precision * (beta - pooled).powi(2)).sum();
    Some(chi_squared_tail(statistic, estimates.len() - 1))
}
