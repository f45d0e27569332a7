//! The model fitted to each segment or wave apart, and whether their drivers differ.

use super::fitted::Fitted;
use super::valuation::Valuation;
use super::{Assumptions, Method};
use crate::assumptions;
use crate::input::Survey;
use crate::jobs::{Jobs, Task};
use crate::problem::Result;
use crate::stats::special::chi_squared_tail;
use crate::stats::{shares, weighted_mean};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A step fits the segment of that number.
#[derive(Serialize, Deserialize)]
pub struct FitSegments {
    survey: Survey,
    assumptions: Assumptions,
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
    type Outcome = SegmentFit;

    fn run(&self, steps: &[u32], deliver: &mut dyn FnMut(u32, SegmentFit)) {
        for &step in steps {
            let members = self.survey.subset(
                &self.survey.respondents.iter().map(|person| person.segments >> step & 1 == 1).collect::<Vec<_>>(),
            );
            let mut fit = SegmentFit {
                name: self.survey.segments[step as usize].name.clone(),
                respondents: members.respondents.len(),
                ..SegmentFit::default()
            };
            match Fitted::new(&members, &self.assumptions.method) {
                Ok(Fitted { sample, design, model, customers, .. }) => {
                    let estimate = |index: usize| [model.coefficients[index], model.covariance[(index, index)].sqrt()];
                    fit.drivers = design
                        .variables
                        .iter()
                        .enumerate()
                        .map(|(index, variable)| (variable.name.clone(), estimate(index)))
                        .collect();
                    fit.mean_lifetime_values = Valuation::new(&customers, &self.assumptions).equity(&[]);
                    (fit.equity_shares, fit.market_shares) = (shares(&fit.mean_lifetime_values), sample.market_shares);
                }
                Err(refusal) => fit.failure = refusal.problems.into_iter().next().map(|problem| problem.fault),
            }
            deliver(step, fit);
        }
    }
}

/// `None` until `jobs` has fitted them all.
pub fn compare(
    survey: &Survey,
    fitted: &Fitted,
    assumptions: &Assumptions,
    column: &str,
    jobs: &mut Jobs,
) -> Result<Option<Comparison>> {
    let columns: Vec<&str> = survey.segments.iter().map(|segment| segment.column.as_str()).collect();
    let first = assumptions::find("segment column", &columns, column)?;
    let steps = first as u32..(first + columns.iter().filter(|&&other| other == columns[first]).count()) as u32;
    // The market's shares hold for the whole sample, not for a segment: its weights and intentions are kept as calibrated.
    let assumptions = Assumptions {
        population: 1.0,
        own_brand: 0,
        method: Method { market_shares: None, ..assumptions.method.clone() },
        ..assumptions.clone()
    };
    let task = || {
        let mut survey = survey.clone();
        survey.intentions.clone_from(&fitted.sample.outcomes);
        survey
            .respondents
            .iter_mut()
            .zip(&fitted.sample.weights)
            .for_each(|(person, &weight)| (person.weight, person.next_brand) = (weight, None));
        FitSegments { survey, assumptions: assumptions.clone() }
    };
    let segments: Option<Vec<SegmentFit>> =
        jobs.outcomes("Fitting each segment", &(&assumptions, &fitted.method), steps, task).into_iter().collect();
    Ok(segments.map(|segments| {
        let test = |name: &String| {
            let estimates: Vec<(f64, f64)> = segments
                .iter()
                .filter_map(|segment| segment.drivers.get(name))
                .map(|[beta, error]| (error.powi(-2), *beta))
                .collect();
            let pooled =
                weighted_mean(estimates.iter().copied()).filter(|pooled| estimates.len() > 1 && pooled.is_finite())?;
            Some((
                name.clone(),
                chi_squared_tail(
                    estimates.iter().map(|(precision, beta)| precision * (beta - pooled).powi(2)).sum(),
                    estimates.len() - 1,
                ),
            ))
        };
        Comparison {
            column: columns[first].into(),
            p_values: fitted.design.variables.iter().filter_map(|variable| test(&variable.name)).collect(),
            segments,
        }
    }))
}
