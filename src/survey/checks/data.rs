//! The choices that the checks work on: scores on the rotated components, and then an indicator for each brand but one.

use super::super::choice::CLOSED;
use super::super::design::DriverKind;
use super::super::fitted::Fitted;
use crate::stats::logit::{Choices, Fit};
use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Scores {
    /// Those that someone would buy.
    pub brands: usize,
    pub components: usize,
    /// Respondent by brand by variable.
    pub values: Vec<f64>,
    pub outcomes: Vec<f64>,
    pub weights: Vec<f64>,
    /// Respondent by brand: 1 for the last brand.
    pub inertia: Vec<f64>,
    /// For each driver: its effect per standard deviation, for a unit of each component's coefficient.
    pub to_drivers: Vec<Vec<f64>>,
    pub variables: usize,
}

/// More respondents than this add time and no insight.
const MOST_RESPONDENTS: usize = 5_000;

impl Scores {
    pub fn new(fitted: &Fitted) -> Self {
        let (Fitted { sample, design, model, loadings, .. }, all) = (fitted, fitted.model.constants.len());
        let open: Vec<usize> = (0..all).filter(|&brand| model.constants[brand] != CLOSED).collect();
        let standardised = loadings
            * loadings
                .tr_mul(loadings)
                .try_inverse()
                .unwrap_or_else(|| DMatrix::identity(model.components, model.components));
        let (width, stride) = (design.variables.len(), sample.weights.len().div_ceil(MOST_RESPONDENTS));
        let drivers = (0..width).filter(|&index| design.variables[index].kind != DriverKind::Inertia);
        let mut scores = Self {
            brands: open.len(),
            components: model.components,
            values: Vec::new(),
            outcomes: Vec::new(),
            weights: sample.weights.iter().step_by(stride).copied().collect(),
            inertia: Vec::new(),
            to_drivers: drivers.map(|index| standardised.row(index).iter().copied().collect()).collect(),
            variables: model.components + open.len() - 1,
        };
        // Centred, so that a brand's own slopes do not stand in for its constant.
        let rows = || design.values.chunks_exact(width).map(DVector::from_row_slice);
        let centre = rows().step_by(stride).sum::<DVector<f64>>() / rows().step_by(stride).count() as f64;
        for person in (0..sample.weights.len()).step_by(stride) {
            for &brand in &open {
                let row = &design.values[(person * all + brand) * width..][..width];
                scores.values.extend(
                    &standardised
                        .tr_mul(&(DVector::from_row_slice(row) - &centre).component_div(&model.pca.deviations)),
                );
                scores.values.extend(open[1..].iter().map(|&other| f64::from(u8::from(other == brand))));
                scores.outcomes.push(sample.outcomes[person * all + brand]);
                scores.inertia.push(if design.variables[0].kind == DriverKind::Inertia { row[0] } else { 0.0 });
            }
        }
        scores
    }

    /// The same choices, with each row rewritten by `change` from its place and its values.
    pub fn with_rows(&self, change: impl Fn(usize, &[f64]) -> Vec<f64>) -> Self {
        let values: Vec<f64> =
            self.values.chunks_exact(self.variables).enumerate().flat_map(|(cell, row)| change(cell, row)).collect();
        Self { variables: values.len() / self.outcomes.len(), values, ..self.clone() }
    }

    pub fn without_constants(&self) -> Self {
        self.with_rows(|_, row| row[..self.components].into())
    }

    pub fn subset(&self, keeps: impl Fn(usize) -> bool) -> Self {
        let kept = |values: &[f64]| {
            values
                .chunks_exact(values.len() / self.weights.len())
                .enumerate()
                .filter(|(person, _)| keeps(*person))
                .flat_map(|(_, own)| own)
                .copied()
                .collect()
        };
        Self {
            values: kept(&self.values),
            outcomes: kept(&self.outcomes),
            weights: kept(&self.weights),
            inertia: kept(&self.inertia),
            to_drivers: self.to_drivers.clone(),
            ..*self
        }
    }

    /// About `most` respondents, evenly spaced.
    pub fn thinned(&self, most: usize) -> Self {
        let stride = self.weights.len().div_ceil(most.max(1));
        self.subset(|person| person % stride == 0)
    }

    pub fn choices(&self) -> Choices<'_> {
        const NO_OFFSETS: &[f64] = &[0.0; crate::input::limits::SURVEY_BRANDS.most];
        Choices {
            alternatives: self.brands,
            variables: self.variables,
            constants: false,
            offsets: NO_OFFSETS,
            values: &self.values,
            outcomes: &self.outcomes,
            weights: &self.weights,
        }
    }

    pub fn fit(&self) -> Option<Fit> {
        self.choices().fit(&DMatrix::identity(self.variables, self.variables), DVector::zeros(self.variables)).ok()
    }
}
