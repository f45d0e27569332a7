//! The parts of a panel analysis that are made only when asked for.

use super::brand_fit::BrandFit;
use super::comparison::{Compare, TIMING_TRIALS, TRIALS};
use super::household_model::{FitHouseholds, Shelves};
use super::merge::merged;
use super::promotion::{PRICE_CUT, Promotion, PromotionSettings, Subject};
use super::quantity::{Basis, QuantityModel};
use super::timing::TimingModel;
use super::validation::{HouseholdModel, Validate};
use super::{Assumptions, PanelAnalysis, PanelResult, Trials, View};
use crate::input::Panel;
use crate::input::panel::Brand;
use crate::jobs::Jobs;
use crate::order::Order;

impl PanelAnalysis {
    pub(super) fn add_trials(&self, result: &mut PanelResult, jobs: &mut Jobs) {
        let (calibration_periods, basis) = (result.assumptions.calibration_periods as usize, result.assumptions.basis);
        let mut trials = |rank: Option<usize>, brand: &Brand| {
            let compare = || Compare::new(brand, &self.panel.calendar, calibration_periods, basis);
            let mut models = jobs
                .finished("Comparing the models", &(rank, calibration_periods, basis), TRIALS, compare)
                .unwrap_or_default();
            Trials { quantity_models: models.split_off(TIMING_TRIALS.min(models.len())), models }
        };
        for brand in &mut result.brands {
            brand.trials = trials(Some(brand.rank), &self.panel.brands[brand.rank]);
            let own = brand.trials.models.iter().find(|trial| trial.name == result.assumptions.timing_model.name());
            brand.holdout_error = own.and_then(|trial| trial.total_error);
        }
        result.category = self.category().map(|category| trials(None, category));
    }

    /// The error of the model in use alone, which a headline has to own up to.
    pub fn add_holdout_errors(&self, result: &mut PanelResult, jobs: &mut Jobs) {
        let Assumptions { calibration_periods, timing_model, basis, .. } = result.assumptions;
        let step = TimingModel::ALL.iter().position(|&model| model == timing_model).unwrap_or(0) as u32;
        for brand in result.brands.iter_mut().filter(|brand| brand.trials.models.is_empty()) {
            let compare = || {
                Compare::new(&self.panel.brands[brand.rank], &self.panel.calendar, calibration_periods as usize, basis)
            };
            let trials = jobs.outcomes(
                "Trying the model on a holdout",
                &(brand.rank, calibration_periods, step),
                step..step + 1,
                compare,
            );
            brand.holdout_error = trials[0].as_ref().and_then(|trial| trial.total_error);
        }
    }

    /// The fits by quantity of the result's brands, which all have one, and the assumptions that go with them.
    fn by_quantity<'a>(&'a mut self, result: &PanelResult) -> (&'a Panel, Vec<&'a mut BrandFit>, Assumptions) {
        let (mut assumptions, mut fits) = (result.assumptions.clone(), &mut self.fits);
        if assumptions.basis == Basis::Spend && self.panel.has_quantity {
            assumptions.basis = Basis::Quantity;
            assumptions.quantity_model = QuantityModel::NormalNormal;
            fits = &mut self.unit_fits;
            for brand in &result.brands {
                fits.entry(brand.name.clone()).or_insert_with(|| BrandFit::new(&self.panel, brand.rank, &assumptions));
            }
        }
        let mut fits: Vec<&mut BrandFit> = fits.values_mut().flatten().collect();
        fits.order_by_key(|fit| result.brands.iter().position(|brand| brand.rank == fit.rank));
        (&self.panel, fits, assumptions)
    }

    pub(super) fn add_promotions(&mut self, result: &mut PanelResult, settings: &PromotionSettings, jobs: &mut Jobs) {
        let (panel, mut fits, assumptions) = self.by_quantity(result);
        for (index, brand) in result.brands.iter_mut().enumerate() {
            let (series, is_ready) = if assumptions.view == View::Restated {
                (fits[index].restated(&assumptions), true)
            } else {
                fits[index].as_known_then(&assumptions, jobs)
            };
            let demand = if assumptions.view == View::Restated {
                fits[index].restated_demand(&assumptions).into_iter().map(Some).collect()
            } else {
                fits[index].demand_in(series.clone())
            };
            let fit = &fits[index];
            let rivals = fits.iter().filter(|rival| rival.rank != fit.rank);
            let subject = Subject {
                brands: [fit].into_iter().chain(rivals).map(|fit| (&panel.brands[fit.rank], &fit.sales)).collect(),
                calendar: &panel.calendar,
                buyers: &fit.buyers,
                series: &series,
                dpq: demand.into_iter().map(|demand| Some(demand?.quantity)).collect(),
                margin: brand.margin,
                periods_per_year: assumptions.year(),
                seed: assumptions.seed,
            };
            let has_price = panel.has_quantity || settings.shocked().is_some();
            let no_price = || Promotion {
                obstacle: Some("the file has no quantities, so there are no prices".into()),
                lasting_z: Some([None; 2]),
                ..Promotion::default()
            };
            brand.promotion = is_ready.then(|| if has_price { subject.analyse(settings, jobs) } else { no_price() });
        }
    }

    pub(super) fn validate(
        &mut self,
        result: &PanelResult,
        promotion: &PromotionSettings,
        jobs: &mut Jobs,
    ) -> Option<HouseholdModel> {
        let (panel, fits, assumptions) = self.by_quantity(result);
        if panel.brands.len() < 2 || !panel.has_quantity {
            return Some(HouseholdModel {
                obstacle: Some("it needs prices for two or more brands to choose between".into()),
                ..HouseholdModel::default()
            });
        }
        let (first_period, window, price_cut) =
            (assumptions.first_period(), assumptions.window(), promotion.price_cut.unwrap_or(PRICE_CUT));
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
