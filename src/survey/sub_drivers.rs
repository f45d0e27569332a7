//! Sub-drivers: each shifts its driver by its coefficient in a regression of the driver on its sub-drivers.

use super::design::{DriverKind, LeftOut, Variable};
use crate::input::survey::parent_and_child;
use crate::input::{Survey, words};
use crate::problem::quoted;
use crate::stats::regression::Regression;
use nalgebra::{DMatrix, DVector};

pub struct SubDriver {
    pub own: Variable,
    /// Its driver's place in the design.
    pub parent: usize,
    pub slope: f64,
    pub standard_error: f64,
}

/// `all` describes the survey's rated and then its relationship drivers; `variables` are those in the design.
pub fn regress(
    survey: &Survey,
    weights: &[f64],
    all: &[Variable],
    variables: &[Variable],
    left_out: &mut Vec<LeftOut>,
) -> Vec<SubDriver> {
    let names: Vec<&str> = variables.iter().map(|variable| variable.name.as_str()).collect();
    let parent_of =
        |index: usize| parent_and_child(&all[index].name).map(|(parent, _)| (parent, words::position(&names, parent)));
    let mut sub_drivers = Vec::new();
    for (parent, variable) in variables.iter().enumerate() {
        let children: Vec<usize> =
            (0..all.len()).filter(|&index| parent_of(index).is_some_and(|(_, own)| own == Some(parent))).collect();
        let Some(target) = all.iter().position(|other| other.name == variable.name).filter(|_| !children.is_empty())
        else {
            continue;
        };
        match slopes(survey, weights, all, target, &children) {
            Some(slopes) => sub_drivers.extend(children.iter().zip(slopes).map(|(&child, [slope, standard_error])| {
                SubDriver { own: all[child].clone(), parent, slope, standard_error }
            })),
            None => left_out.extend(children.iter().map(|&child| LeftOut {
                name: all[child].name.clone(),
                reason: "too few people rated it and its fellow sub-drivers, or they repeat one another".into(),
            })),
        }
    }
    for (index, variable) in all.iter().enumerate() {
        if let Some((parent, None)) = parent_of(index) {
            left_out.push(LeftOut {
                name: variable.name.clone(),
                reason: format!("its driver {} is not in the model", quoted(parent)),
            });
        }
    }
    sub_drivers
}

/// By weighted least squares on the complete answers, with errors clustered by respondent.
fn slopes(
    survey: &Survey,
    weights: &[f64],
    all: &[Variable],
    target: usize,
    children: &[usize],
) -> Option<Vec<[f64; 2]>> {
    let (brands, rated) = (survey.brands.len(), survey.drivers.len());
    let (mut rows, mut clusters) = (Vec::new(), Vec::new());
    for (person, respondent) in survey.respondents.iter().enumerate() {
        for brand in 0..brands {
            let answer = |index: usize| match all[index].kind {
                DriverKind::Rating => survey.ratings[(person * brands + brand) * rated + index],
                _ if respondent.last_brand == Some(brand) => {
                    survey.relationship_ratings[person * (all.len() - rated) + index - rated]
                }
                _ => f64::NAN,
            };
            let row = [answer(target), 1.0].into_iter().chain(children.iter().map(|&child| answer(child)));
            if row.clone().all(|value| !value.is_nan()) {
                rows.extend(row.map(|value| value * weights[person].sqrt()));
                clusters.push(person as u32);
            }
        }
    }
    let table = DMatrix::from_row_slice(clusters.len(), children.len() + 2, &rows);
    let (x, y): (DMatrix<f64>, DVector<f64>) = (table.columns_range(1..).into(), table.column(0).into());
    let fit = Regression::new(&x, &y).filter(|_| clusters.len() > 5 * children.len())?;
    Some(
        (1..=children.len())
            .map(|index| [fit.coefficients[index], fit.clustered_error(&x, index, &clusters).max(0.0)])
            .collect(),
    )
}
