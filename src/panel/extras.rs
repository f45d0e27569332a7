//! The parts of a panel analysis that are made only when asked for.

use super::brand_fit::BrandFit;
use super::comparison::{Compare, TIMING_TRIALS, TRIALS};
use super::household_model::{FitHouseholds, Shelves};
use super::merge::merged;
use super::promotion::{PRICE_CUT, Promotion, PromotionSettings, Subject};
use super::validation::{HouseholdModel, Validate};
use super::{PanelAnalysis, PanelResult, Trials, View};
use crate::input::panel::Brand;
use crate::jobs::Jobs;

impl PanelAnalysis {
    pub(super) fn add_trials(&self, result: &mut PanelResult, jobs: &mut Jobs) {
        let calibration_periods = result.assumptions.calibration_periods as usize;
        let mut trials = |rank: Option<usize>, brand: &Brand| {
            let compare = || Compare::new(brand, &self.panel.calendar, calibration_periods);
            let mut models = jobs
                .finished("Comparing the models", &(rank, calibration_periods), TRIALS, compare)
                .unwrap_or_default();
            Trials { quantity_models: models.split_off(TIMING_TRIALS.min(models.len())), models }
        };
        result
            .brands
            .iter_mut()
            .for_each(|brand| brand.trials = trials(Some(brand.rank), &self.panel.brands[brand.rank]));
        result.category = self.category().map(|category| trials(None, category));
    }

    pub(super) fn add_promotions(&self, result: &mut PanelResult, settings: &PromotionSettings, jobs: &mut Jobs) {
        let assumptions = &result.assumptions;
        for ((index, fit), brand) in self.fitted(assumptions).zip(&mut result.brands) {
            let (series, is_ready) = if assumptions.view == View::Restated {
                (fit.restated(assumptions), true)
            } else {
                fit.as_known_then(assumptions, jobs)
            };
            let rivals = self.fitted(assumptions).map(|(_, rival)| rival).filter(|rival| rival.rank != fit.rank);
            let subject = Subject {
                brands: [fit]
                    .into_iter()
                    .chain(rivals)
                    .map(|fit: &BrandFit| (&self.panel.brands[fit.rank], &fit.sales))
                    .collect(),
                calendar: &self.panel.calendar,
                buyers: &fit.buyers,
                series: &series,
                dpq: brand.evolution.iter().map(|moment| moment.dpq).collect(),
                margin: assumptions.margins[index],
                periods_per_year: assumptions.year(),
                seed: assumptions.seed,
            };
            let has_price = self.panel.has_quantity || settings.shocked().is_some();
            let no_price = || Promotion {
                obstacle: Some("the file has no quantities, so there are no prices".into()),
                lasting_z: Some([None; 2]),
                ..Promotion::default()
            };
            brand.promotion = is_ready.then(|| if has_price { subject.analyse(settings, jobs) } else { no_price() });
        }
    }

    pub(super) fn validate(
        &self,
        result: &PanelResult,
        promotion: &PromotionSettings,
        jobs: &mut Jobs,
    ) -> Option<HouseholdModel> {
        let (assumptions, panel) = (&result.assumptions, &self.panel);
        if panel.brands.len() < 2 || !panel.has_quantity {
            return Some(HouseholdModel {
                obstacle: Some("it needs prices for two or more brands to choose between".into()),
                ..HouseholdModel::default()
            });
        }
        let (first_period, window, price_cut) =
            (assumptions.first_period(), assumptions.window(), promotion.price_cut.unwrap_or(PRICE_CUT));
        let fits: Vec<&BrandFit> = self.fitted(assumptions).map(|(_, fit)| fit).collect();
        let validate = || {
            let rest = panel
                .brands
                .iter()
                .enumerate()
                .filter(|(rank, _)| fits.iter().all(|fit| fit.rank != *rank))
                .map(|(_, brand)| brand);
            let others = merged("All others", rest, result.periods);
            let brands: Vec<&Brand> = fits
                .iter()
                .map(|fit| &panel.brands[fit.rank])
                .chain(Some(&others).filter(|others| !others.purchases.is_empty()))
                .collect();
            Validate {
                households: FitHouseholds {
                    shelves: Shelves::new(&brands, result.periods, panel.buyers()),
                    as_in_paper: assumptions.paper_settings,
                },
                names: brands.iter().map(|brand| brand.name.clone()).collect(),
                valued: fits.iter().map(|fit| (fit.buyers.clone(), fit.latest)).collect(),
                first_period,
                window,
                price_cut,
            }
        };
        let inputs = (
            fits.iter().map(|fit| (fit.rank, fit.latest)).collect::<Vec<_>>(),
            first_period,
            window,
            price_cut,
            assumptions.paper_settings,
        );
        jobs.finished("Fitting the household model", &inputs, 1, validate)?.pop()
    }
}
