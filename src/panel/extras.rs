//! The parts of a panel analysis that are made only when asked for.

use super::analysis::PanelAnalysis;
use super::brand::Sales;
use super::comparison::{Compare, TIMING_TRIALS, TRIALS};
use super::description::CATEGORY;
use super::household_model::{FitHouseholds, Shelves};
use super::merge::merged;
use super::promotion::{PRICE_CUT, Promotion, PromotionSettings, Subject};
use super::quantity::Basis;
use super::validation::{HouseholdModel, Validate};
use super::{PanelResult, Trials};
use crate::input::Panel;
use crate::input::panel::Brand;
use crate::jobs::Jobs;
use crate::problem::Result;
use serde::Serialize;

/// Whose purchases the models are tried on, and how.
#[derive(Serialize)]
struct Holdout {
    /// `None` is all the brands as one.
    rank: Option<usize>,
    calibration_periods: usize,
    basis: Basis,
}

impl PanelAnalysis {
    pub(super) fn add_trials(&self, result: &mut PanelResult, jobs: &mut Jobs) {
        let (calibration_periods, basis) = (result.assumptions.calibration_periods as usize, result.assumptions.basis);
        let mut trials = |rank: Option<usize>| {
            let holdout = Holdout { rank, calibration_periods, basis };
            let mut models =
                jobs.finished("Comparing the models", &self.panel, holdout, 0..TRIALS, compare).unwrap_or_default();
            Trials { quantity_models: models.split_off(TIMING_TRIALS.min(models.len())), models }
        };
        for brand in &mut result.brands {
            brand.trials = trials(Some(brand.rank));
            let in_use = result.assumptions.timing_model.map(|model| model.name());
            if let Some(own) = brand.trials.models.iter().find(|own| Some(own.name.as_str()) == in_use) {
                brand.holdout_error = own.total_error;
            }
        }
        if self.panel.brands.len() > 1 {
            result.category = Some(trials(None));
        }
    }

    pub(super) fn add_promotions(
        &mut self,
        result: &mut PanelResult,
        settings: &PromotionSettings,
        jobs: &mut Jobs,
    ) -> Result<()> {
        let (panel, assumptions) = (&self.panel, result.assumptions.by_quantity(&self.panel));
        let mut all: Vec<(usize, Sales)> = Vec::new();
        for brand in &result.brands {
            all.push((brand.rank, self.fits.paper(panel, &assumptions, brand)?.sales.clone()));
        }
        for brand in &mut result.brands {
            if !panel.has_quantity && settings.shocked().is_none() {
                brand.promotion = Some(Promotion {
                    obstacle: Some("the file has no quantities, so there are no prices".into()),
                    lasting_z: Some([None; 2]),
                    ..Promotion::default()
                });
                continue;
            }
            let (fit, waits) = (self.fits.paper(panel, &assumptions, brand)?, jobs.waits());
            let series = fit.in_view(panel, &assumptions, jobs);
            if jobs.waits() > waits {
                continue;
            }
            let mut brands: Vec<(&Brand, &Sales)> =
                all.iter().map(|(rank, sales)| (&panel.brands[*rank], sales)).collect();
            brands.sort_by_key(|(other, _)| other.name != brand.name);
            let subject = Subject {
                panel,
                specification: fit.specification,
                brands,
                dpq: fit.demand(&series).into_iter().map(|demand| Some(demand?.quantity)).collect(),
                series: &series,
                margin: brand.margin,
                periods_per_year: assumptions.year(),
                seed: assumptions.seed,
            };
            brand.promotion = Some(subject.analyse(settings, jobs));
        }
        Ok(())
    }

    pub(super) fn add_household_model(
        &mut self,
        result: &mut PanelResult,
        promotion: &PromotionSettings,
        jobs: &mut Jobs,
    ) -> Result<()> {
        let (panel, assumptions) = (&self.panel, result.assumptions.by_quantity(&self.panel));
        let blocked = |obstacle: String| Some(HouseholdModel { obstacle: Some(obstacle), ..HouseholdModel::default() });
        if panel.brands.len() < 2 || !panel.has_quantity {
            result.household_model = blocked("it needs prices for two or more brands to choose between".into());
            return Ok(());
        }
        let ranks: Vec<usize> = result.brands.iter().map(|brand| brand.rank).collect();
        let fitted = jobs.finished(
            "Fitting the household model",
            panel,
            (&ranks, assumptions.paper_settings),
            0..1,
            |panel, (ranks, as_in_paper)| FitHouseholds { shelves: shelves(panel, ranks), as_in_paper },
        );
        let fit = match fitted.and_then(|mut outcomes| outcomes.pop()) {
            None => return Ok(()),
            Some(Ok(fit)) => fit,
            Some(Err(obstacle)) => {
                result.household_model = blocked(obstacle);
                return Ok(());
            }
        };
        let mut valued = Vec::new();
        for brand in &result.brands {
            let own = self.fits.paper(panel, &assumptions, brand)?;
            valued.push((own.specification, own.latest.clone()));
        }
        let inputs = (fit, valued, assumptions.first_period(), assumptions.window(), promotion.price_cut);
        let models = jobs.finished(
            "Trying the cut on the households",
            panel,
            inputs,
            0..1,
            |panel, (fit, valued, first_period, window, price_cut)| Validate {
                shelves: shelves(panel, &valued.iter().map(|(own, _)| own.rank).collect::<Vec<_>>()),
                fit,
                valued: valued.into_iter().map(|(own, models)| (own.buyers(panel), models)).collect(),
                first_period,
                window,
                price_cut: price_cut.unwrap_or(PRICE_CUT),
            },
        );
        result.household_model = models.and_then(|mut models| models.pop());
        Ok(())
    }
}

fn compare(panel: &Panel, Holdout { rank, calibration_periods, basis }: Holdout) -> Compare {
    let of = |brand: &Brand| Compare::new(brand, &panel.calendar, calibration_periods, basis);
    match rank {
        Some(rank) => of(&panel.brands[rank]),
        None => of(&merged(CATEGORY, panel.brands.iter(), panel.calendar.periods())),
    }
}

/// Those brands, and then all the others as one.
fn shelves(panel: &Panel, ranks: &[usize]) -> Shelves {
    let rest = panel.brands.iter().enumerate().filter(|(rank, _)| !ranks.contains(rank)).map(|(_, brand)| brand);
    let others = merged("All others", rest, panel.calendar.periods());
    let mut brands: Vec<&Brand> = ranks.iter().map(|&rank| &panel.brands[rank]).collect();
    if !others.purchases.is_empty() {
        brands.push(&others);
    }
    Shelves::new(&brands, panel.calendar.periods(), panel.buyers())
}
