//! The series and controls of equation 6.

use super::super::brand::Sales;
use super::super::description::activity;
use super::{Differenced, PromotionSettings};
use crate::input::panel::{Brand, DISPLAY, FEATURE};
use crate::problem::quoted;
use crate::stats::var::System;
use serde::{Deserialize, Serialize};

/// The model in levels, over the periods of the equity series. The shocked variable comes first.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub names: Vec<String>,
    /// Ends with ln price, ln sales and ln DPQ.
    pub levels: Vec<Vec<f64>>,
    pub differenced: Vec<bool>,
    /// In the order in which they enter.
    blocks: Vec<Vec<(String, Vec<f64>)>>,
}

pub const HORIZON: usize = 13;
const ROWS_PER_COEFFICIENT: usize = 3;

impl Model {
    /// `brands` are those under analysis, with the brand itself first. `dpq` runs to the panel's last period.
    pub fn new(
        brands: &[(&Brand, &Sales)],
        dpq: &[f64],
        periods_per_year: usize,
        settings: &PromotionSettings,
    ) -> Result<Self, String> {
        let ((brand, sales), rivals) = (brands[0], &brands[1..]);
        let (periods, from) = (sales.quantity.len(), sales.quantity.len() - dpq.len());
        let log_prices =
            |sales: &Sales| sales.positive_prices()[from..].iter().map(|price| price.ln()).collect::<Vec<f64>>();
        let own = |brand: &Brand, name: &str| activity(brand, name, periods).map(|series| series[from..].to_vec());
        let mut model = Self { names: Vec::new(), levels: Vec::new(), differenced: Vec::new(), blocks: Vec::new() };
        let differenced = |series| settings.difference.iter().flatten().any(|other| *other == series);
        if let Some(name) = settings.shocked() {
            model.add(name, own(brand, name).ok_or(format!("it has no {} data", quoted(name)))?, false);
        }
        model.add("ln price", log_prices(sales), differenced(Differenced::Price));
        model.add("ln sales", log_sales(&sales.quantity[from..])?, differenced(Differenced::Sales));
        model.add("ln DPQ", dpq.iter().map(|dpq| dpq.ln()).collect(), true);
        let still = model.levels.iter().position(|series| series.iter().all(|value| (value - series[0]).abs() < 1e-9));
        if let Some(index) = still {
            return Err(format!(
                "its {} never moves, so no effect can be measured",
                model.names[index].trim_start_matches("ln ").to_lowercase()
            ));
        }

        let support = |brand: &Brand, prefix: &str| -> Vec<(String, Vec<f64>)> {
            let controls =
                [FEATURE, DISPLAY].into_iter().filter(|name| !prefix.is_empty() || settings.shocked() != Some(name));
            controls.filter_map(|name| Some((format!("{prefix}{name}"), own(brand, name)?))).collect()
        };
        let seasons = periods_per_year.min(13);
        let season = |period: usize| period % periods_per_year * seasons / periods_per_year;
        model.blocks = vec![
            support(brand, ""),
            rivals.iter().map(|(rival, sales)| (format!("{}: ln price", rival.name), log_prices(sales))).collect(),
            rivals.iter().flat_map(|(rival, _)| support(rival, &format!("{}: ", rival.name))).collect(),
            (1..seasons)
                .map(|own| {
                    (
                        format!("Season {}", own + 1),
                        (from..periods).map(|period| f64::from(u8::from(season(period) == own))).collect(),
                    )
                })
                .collect(),
        ];
        model
            .blocks
            .iter_mut()
            .for_each(|block| block.retain(|(_, series)| series.iter().any(|value| *value != series[0])));
        Ok(model)
    }

    fn add(&mut self, name: &str, series: Vec<f64>, differenced: bool) {
        self.names.push(name.into());
        self.levels.push(series);
        self.differenced.push(differenced);
    }

    /// The coefficients that an equation can afford at a lag order, beyond its intercept and lags.
    fn room(&self, lags: usize) -> Option<usize> {
        (self.levels[0].len().checked_sub(1 + lags)? / ROWS_PER_COEFFICIENT).checked_sub(1 + lags * self.levels.len())
    }

    pub fn most_lags(&self) -> Option<usize> {
        (1..=4).rev().find(|&lags| self.room(lags).is_some())
    }

    /// The periods of equity series that one lag needs.
    pub fn fewest_periods(&self) -> usize {
        2 + ROWS_PER_COEFFICIENT * (1 + self.levels.len())
    }

    /// The system at a lag order and its controls' names. Blocks enter until one would leave too few rows.
    pub fn system(&self, lags: usize) -> (System, Vec<String>) {
        let mut room = self.room(lags);
        let blocks = self.blocks.iter().take_while(|block| {
            room = room.and_then(|room| room.checked_sub(block.len()));
            room.is_some()
        });
        let (names, controls) = blocks.flatten().map(|(name, series)| (name.clone(), series[1..].to_vec())).unzip();
        let series = self.levels.iter().zip(&self.differenced).map(|(levels, &differenced)| {
            levels.windows(2).map(|pair| pair[1] - if differenced { pair[0] } else { 0.0 }).collect()
        });
        (System { series: series.collect(), controls }, names)
    }

    /// Responses of the system as responses of the levels.
    pub fn in_levels(&self, mut responses: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
        for (path, _) in responses.iter_mut().zip(&self.differenced).filter(|(_, differenced)| **differenced) {
            (1..path.len()).for_each(|period| path[period] += path[period - 1]);
        }
        responses
    }
}

/// A period without sales counts as half the smallest positive one.
pub fn log_sales(quantities: &[f64]) -> Result<Vec<f64>, String> {
    if quantities.iter().filter(|&&sold| sold <= 0.0).count() * 5 > quantities.len() {
        return Err("more than a fifth of its periods have no sales; choose longer periods under Data".into());
    }
    let least = quantities.iter().copied().filter(|&sold| sold > 0.0).fold(f64::INFINITY, f64::min);
    Ok(quantities.iter().map(|sold| sold.max(least / 2.0).ln()).collect())
}
