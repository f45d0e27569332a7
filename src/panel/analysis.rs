//! A panel and its fitted models, which answer a change of assumptions without fitting again.

use super::brand_fit::{BrandFit, Wanted};
use super::description::{CATEGORY, Description, describe};
use super::merge::merged;
use super::quantity::{Basis, QuantityModel};
use super::tasks::Resample;
use super::timing::{TimingModel, Unfit};
use super::trend::{Ends, trend};
use super::{Assumptions, Moment, PanelBrand, PanelResult, PanelSettings, Unfitted};
use crate::assumptions::Extra;
use crate::input::Panel;
use crate::input::panel::Brand;
use crate::jobs::Jobs;
use crate::memo::Memo;
use crate::problem::{Result, quoted, refuse};
use crate::stats::{interval, shares};
use std::collections::BTreeMap;

pub struct PanelAnalysis {
    pub panel: Panel,
    /// The chosen brands' fits, by name.
    pub(super) fits: BTreeMap<String, Result<BrandFit, Unfit>>,
    /// The same by quantity, which promotions need: a price cut lowers spend without losing a customer.
    pub(super) unit_fits: BTreeMap<String, Result<BrandFit, Unfit>>,
    models: Option<(TimingModel, Basis, QuantityModel)>,
    category: Option<Brand>,
    description: Memo<Vec<String>, Vec<Description>>,
}

const RESAMPLES: u32 = 200;

impl PanelAnalysis {
    pub fn new(panel: Panel) -> Self {
        Self {
            panel,
            fits: BTreeMap::new(),
            unit_fits: BTreeMap::new(),
            models: None,
            category: None,
            description: Memo::default(),
        }
    }

    /// With `refits`, every period is refitted even in the restated view. What `jobs` has yet to finish is null, and
    /// the description is left to `describe`.
    pub fn result(&mut self, settings: &PanelSettings, refits: bool, jobs: &mut Jobs) -> Result<PanelResult> {
        let assumptions = Assumptions::new(settings, &self.panel)?;
        let promotion = super::settings::promotion(settings, &self.panel)?;
        let models = Some((assumptions.timing_model, assumptions.basis, assumptions.quantity_model));
        for fits in [&mut self.fits, &mut self.unit_fits] {
            fits.retain(|name, _| self.models == models && assumptions.brands.contains(name));
        }
        self.models = models;
        let wanted = Wanted { refits, thirds: settings.customers == Some(true) };
        let (mut brands, mut unfitted) = (Vec::new(), Vec::new());
        for (index, name) in assumptions.brands.iter().enumerate() {
            let rank = self.panel.brands.iter().position(|brand| brand.name == *name).unwrap_or(0);
            match self.fits.entry(name.clone()).or_insert_with(|| BrandFit::new(&self.panel, rank, &assumptions)) {
                Ok(fit) => brands.push(fit.result(&assumptions, index, &self.panel.calendar.labels, wanted, jobs)),
                Err(unfit) => unfitted.push(Unfitted { name: name.clone(), reason: unfit.to_string() }),
            }
        }
        if let ([], [first, ..]) = (&brands[..], &unfitted[..]) {
            let subject = if self.panel.brands.len() == 1 { "this panel".into() } else { quoted(&first.name) };
            let hint = "use more customers or a longer span, choose other brands or models, or check which column names the customer";
            return refuse(format!("{subject} cannot be valued: {}", first.reason), hint);
        }
        share_out(&mut brands);
        let mut result = PanelResult {
            periods: self.panel.calendar.periods(),
            households: self.panel.buyers(),
            brands,
            unfitted,
            description: Vec::new(),
            category: None,
            household_model: None,
            placeholders: assumptions.placeholders.clone(),
            assumptions,
        };
        self.add_trends(&mut result, settings.intervals == Some(true), jobs);
        if Extra::settings(&settings.compare_models).is_some() {
            self.merge_category();
            self.add_trials(&mut result, jobs);
        }
        if Extra::settings(&settings.promotion).is_some() {
            self.add_promotions(&mut result, &promotion, jobs);
        }
        if settings.household_model == Some(true) {
            result.household_model = self.validate(&result, &promotion, jobs);
        }
        Ok(result)
    }

    /// The fitted brands, each with its place among the chosen ones.
    fn fitted<'a>(&'a self, assumptions: &'a Assumptions) -> impl Iterator<Item = (usize, &'a BrandFit)> {
        assumptions
            .brands
            .iter()
            .enumerate()
            .filter_map(|(index, name)| Some((index, self.fits.get(name)?.as_ref().ok()?)))
    }

    /// All the brands as one, if there are several.
    pub(super) fn category(&self) -> Option<&Brand> {
        self.category.as_ref()
    }

    /// It copies every purchase, so it waits until it is needed.
    fn merge_category(&mut self) {
        let Panel { brands, calendar, .. } = &self.panel;
        if brands.len() > 1 {
            self.category.get_or_insert_with(|| merged(CATEGORY, brands.iter(), calendar.periods()));
        }
    }

    /// Each chosen brand, and then the category.
    pub fn describe(&mut self, chosen: &[String]) -> Vec<Description> {
        self.merge_category();
        let Self { panel, category, description, .. } = self;
        let make = |_: &Vec<String>| {
            let total = panel.brands.iter().flat_map(|brand| &*brand.purchases).map(|purchase| purchase.quantity).sum();
            let brands = chosen.iter().filter_map(|name| panel.brands.iter().find(|brand| brand.name == *name));
            brands.chain(category.as_ref()).map(|brand| describe(brand, panel, total)).collect()
        };
        description.get(chosen.to_vec(), make).clone()
    }

    fn add_trends(&mut self, result: &mut PanelResult, with_intervals: bool, jobs: &mut Jobs) {
        let assumptions = &result.assumptions;
        let restated: Vec<_> = assumptions
            .brands
            .iter()
            .filter_map(|name| Some(self.fits.get_mut(name)?.as_mut().ok()?.restated_demand(assumptions)))
            .collect();
        let (mut ends, mut drawn): (Vec<Ends>, Vec<Option<Vec<Ends>>>) = (Vec::new(), Vec::new());
        for (((index, fit), brand), restated) in self.fitted(assumptions).zip(&mut result.brands).zip(restated) {
            let worths: Vec<f64> = (assumptions.first_period()..result.periods)
                .map(|period| fit.worth(assumptions, index, period))
                .collect();
            let ends_of = |demand: &Vec<super::brand::Demand>| match (demand.first(), demand.last()) {
                (Some(first), Some(last)) => [
                    worths[0] * first.quantity,
                    worths[worths.len() - 1] * last.quantity,
                    worths[worths.len() - 1] * last.known_at_start,
                ],
                _ => [f64::NAN; 3],
            };
            let (series, seed, panel_size) = (
                fit.restated(assumptions),
                assumptions.seed,
                (assumptions.panel_size as usize).min(20 * self.panel.buyers()),
            );
            let resample = || Resample {
                buyers: fit.buyers.clone(),
                fitter: fit.fitter.for_resample(),
                quantity: fit.latest.quantity.model(),
                series: series.clone(),
                panel_size,
                seed,
            };
            let draws = with_intervals
                .then(|| {
                    jobs.finished(
                        "Resampling households",
                        &(fit.rank, assumptions.basis, &series, seed, panel_size),
                        RESAMPLES,
                        resample,
                    )
                })
                .flatten();
            for (step, moment) in brand.evolution.iter_mut().enumerate() {
                let equities = draws.iter().flatten().filter_map(|draw| {
                    Some(worths[step] * draw.get(step)?.quantity - assumptions.discounted_marketing(index))
                });
                moment.interval = interval(equities);
            }
            ends.push(ends_of(&restated));
            drawn.push(draws.map(|draws| draws.iter().map(ends_of).collect()));
        }
        let drawn: Option<Vec<Vec<Ends>>> = drawn.into_iter().collect();
        let by_draw: Vec<Vec<Ends>> = drawn
            .iter()
            .flat_map(|drawn| (0..RESAMPLES as usize).map(|draw| drawn.iter().map(|own| own[draw]).collect()))
            .collect();
        for (index, brand) in result.brands.iter_mut().enumerate() {
            brand.trend = trend(index, &ends, &by_draw).filter(|_| brand.evolution.len() > 1);
        }
    }
}

/// Turns amounts into shares among the brands. A brand that costs more than it earns has no share of equity.
fn share_out(brands: &mut [PanelBrand]) {
    let equity = shares(&brands.iter().map(|brand| brand.customer_equity.max(0.0)).collect::<Vec<_>>());
    let market = shares(&brands.iter().map(|brand| brand.market_share).collect::<Vec<_>>());
    for (index, brand) in brands.iter_mut().enumerate() {
        (brand.equity_share, brand.market_share) = (equity[index], market[index]);
    }
    for step in 0..brands.first().map_or(0, |brand| brand.evolution.len()) {
        let total = |amount: fn(&Moment) -> Option<f64>| {
            brands.iter().map(|brand| amount(&brand.evolution[step])).sum::<Option<f64>>().filter(|&total| total > 0.0)
        };
        let totals = [
            total(|moment| Some(moment.customer_equity?.max(0.0))),
            total(|moment| Some(moment.revenue)),
            total(|moment| Some(moment.quantity)),
        ];
        for moment in brands.iter_mut().map(|brand| &mut brand.evolution[step]) {
            moment.equity_share = moment.customer_equity.zip(totals[0]).map(|(own, total)| own.max(0.0) / total);
            moment.revenue_share = totals[1].map(|total| moment.revenue / total);
            moment.quantity_share = totals[2].map(|total| moment.quantity / total);
        }
    }
}
