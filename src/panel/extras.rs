//! The parts of a panel analysis that are made only when asked for.

use super::brand_fit::BrandFit;
use super::comparison::{Compare, TIMING_TRIALS, TRIALS};
use super::customers::{Customer, CustomerOrder, Customers, Row};
use super::description::merged;
use super::household_model::{FitHouseholds, Shelves};
use super::promotion::{PRICE_CUT, Promotion, PromotionSettings, Subject};
use super::validation::{HouseholdModel, Validate};
use super::{Assumptions, PanelAnalysis, PanelResult, Trials, View};
use crate::input::Panel;
use crate::input::panel::Brand;
use crate::jobs::Jobs;
use std::ops::Range;

/// One brand's households at the end of the panel, valued in the panel's own money, without projection.
pub struct CustomerList<'a> {
    panel: &'a Panel,
    customers: &'a Customers,
    rank: usize,
    ticks_per_period: f64,
    /// The margin on one unit of quantity.
    worth: f64,
    quantity: super::quantity::Quantity,
}

/// One household's purchases, and the working of its value.
pub struct HouseholdStory {
    pub customer: Customer,
    /// Quantity in every period of the panel.
    pub quantities: Vec<f64>,
    /// The weight of its own mean in PQ, and everyone's mean.
    pub reliability: f64,
    pub overall_mean: f64,
}

impl PanelAnalysis {
    /// For a brand of the last result.
    pub fn customer_list(&mut self, assumptions: &Assumptions, brand: &str) -> Option<CustomerList<'_>> {
        let index = assumptions.brands.iter().position(|name| name == brand)?;
        let fit = self.fits.get_mut(brand)?.as_mut().ok()?;
        let worth = fit.worth(assumptions, index, self.panel.calendar.periods() - 1) / assumptions.projection();
        let (rank, ticks_per_period, quantity) = (fit.rank, fit.buyers.ticks_per_period, fit.latest.quantity);
        Some(CustomerList {
            panel: &self.panel,
            customers: fit.customers(assumptions.window()),
            rank,
            ticks_per_period,
            worth,
            quantity,
        })
    }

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

impl CustomerList<'_> {
    /// The households at `ranks` among those whose name holds `search`, and how many those are.
    pub fn page(
        &self,
        order: CustomerOrder,
        is_rising: bool,
        ranks: Range<usize>,
        search: &str,
    ) -> (Vec<Customer>, usize) {
        let (rows, total) = self.customers.ranked(
            order,
            is_rising,
            ranks,
            |row| self.name(row),
            |row| search.is_empty() || self.name(row).contains(search),
        );
        (rows.iter().map(|row| self.customer(row)).collect(), total)
    }

    /// The `count` households with most at risk, how many are slipping, and all that is at risk.
    pub fn slipping(&self, count: usize) -> (Vec<Customer>, usize, f64) {
        let (rows, total) =
            self.customers.ranked(CustomerOrder::ValueAtRisk, false, 0..count, |row| self.name(row), Row::is_slipping);
        let at_risk: f64 = self.customers.rows.iter().filter(|row| row.is_slipping()).map(Row::demand_at_risk).sum();
        (rows.iter().map(|row| self.customer(row)).collect(), total, self.worth * at_risk)
    }

    pub fn story(&self, household: &str) -> Option<HouseholdStory> {
        let row = self.customers.rows.iter().find(|row| self.name(row) == household)?;
        let mut quantities = vec![0.0; self.panel.calendar.periods()];
        let own =
            self.panel.brands[self.rank].purchases.iter().filter(|purchase| purchase.household == row.household.id);
        own.for_each(|purchase| quantities[purchase.tick as usize] = purchase.quantity);
        Some(HouseholdStory {
            customer: self.customer(row),
            quantities,
            reliability: self.quantity.reliability(row.household.purchases),
            overall_mean: self.quantity.mean(),
        })
    }

    fn name(&self, row: &Row) -> &str {
        self.panel.households.text(row.household.id)
    }

    fn customer(&self, row: &Row) -> Customer {
        let since = |tick: u32| f64::from(self.customers.tick - tick) / self.ticks_per_period;
        Customer {
            household: self.name(row).into(),
            purchases: row.household.purchases,
            age: since(row.household.first),
            silence: since(row.household.latest),
            mean_quantity: row.household.mean_quantity,
            pact: row.outlook.active,
            det: row.outlook.purchases,
            pq: row.pq,
            value: self.worth * row.demand(),
            value_at_risk: self.worth * row.demand_at_risk(),
        }
    }
}
