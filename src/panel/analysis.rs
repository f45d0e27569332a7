//! A panel and its fitted models, which answer a change of assumptions without fitting again.

use super::brand::Specification;
use super::brand_fit::BrandFit;
use super::description::{CATEGORY, Description, describe};
use super::merge::merged;
use super::promotion::PromotionSettings;
use super::timing::Unfit;
use super::{Assumptions, Moment, PanelBrand, PanelResult, PanelSettings, Unfitted, View, settings};
use crate::analysis::{Analysis, Tables};
use crate::assumptions::Extra;
use crate::input::panel::{PanelMapping, PanelReading};
use crate::input::{self, Panel};
use crate::jobs::{Jobs, Stamped};
use crate::memo::Memo;
use crate::problem::{Result, quoted, refuse};
use crate::stats::shares;

pub struct PanelAnalysis {
    pub panel: Stamped<Panel>,
    pub(super) fits: Fits,
    description: Memo<Vec<String>, Vec<Description>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PanelQuery {
    /// Each brand and the category at a glance.
    Description,
    /// The series as it was known in each period.
    Refits,
    /// The band round the restated series, and the verdict on its trend.
    Intervals,
    /// Equity by the chance of being active.
    Thirds,
    /// Every household.
    Households,
    /// The error of the model in use on periods that it has not seen.
    Holdout,
    /// The same for every model.
    Trials,
    Promotions(PromotionSettings),
    HouseholdModel(PromotionSettings),
}

/// The fits in use.
#[derive(Default)]
pub(super) struct Fits(Vec<(Specification, Result<BrandFit, Unfit>)>);

impl Analysis for PanelAnalysis {
    type Mapping = PanelMapping;
    type Settings = PanelSettings;
    type Query = PanelQuery;
    type Result = PanelResult;

    fn read(tables: Tables, mapping: &PanelMapping) -> (PanelReading, Result<Self>) {
        let (reading, panel) = input::panel::read(tables.data, tables.marketing, mapping);
        let analysis = |panel| Self { panel: Stamped::new(panel), fits: Fits::default(), description: Memo::default() };
        (reading, panel.map(analysis))
    }

    fn fit(&mut self, settings: &PanelSettings) -> Result<PanelResult> {
        let (panel, assumptions) = (&self.panel, Assumptions::new(settings, &self.panel)?);
        let rank_of = |name: &String| panel.brands.iter().position(|brand| brand.name == *name).unwrap_or(0);
        let ranks: Vec<usize> = assumptions.brands.iter().map(rank_of).collect();
        // A fit holds a brand's whole ledger, so those that are no longer wanted go.
        self.fits.0.retain(|(own, _)| {
            let wanted = [assumptions.specification(own.rank), assumptions.by_quantity(panel).specification(own.rank)];
            ranks.contains(&own.rank) && wanted.contains(own)
        });
        let (mut brands, mut unfitted) = (Vec::new(), Vec::new());
        for (index, &rank) in ranks.iter().enumerate() {
            match self.fits.get(panel, assumptions.specification(rank)) {
                Ok(fit) => brands.push(fit.result(&assumptions, index, &panel.calendar.labels)),
                Err(unfit) => {
                    unfitted.push(Unfitted { name: assumptions.brands[index].clone(), reason: unfit.to_string() })
                }
            }
        }
        if let ([], [first, ..]) = (&brands[..], &unfitted[..]) {
            let subject = if panel.brands.len() == 1 { "this panel".into() } else { quoted(&first.name) };
            let hint = "use more customers or a longer span, choose other brands or models, or check which column names the customer";
            return refuse(format!("{subject} cannot be valued: {}", first.reason), hint);
        }
        share_out(&mut brands);
        share_out_over_time(&mut brands);
        let mut result = PanelResult {
            periods: panel.calendar.periods(),
            households: panel.buyers(),
            brands,
            unfitted,
            description: Vec::new(),
            category: None,
            household_model: None,
            placeholders: assumptions.placeholders.clone(),
            assumptions,
        };
        self.add_trends(&mut result, None)?;
        Ok(result)
    }

    fn queries(settings: &PanelSettings) -> Vec<PanelQuery> {
        let promotion = Extra::enabled(&settings.promotion);
        let mut queries = vec![PanelQuery::Description];
        if settings.view() == View::AsKnownThen {
            queries.push(PanelQuery::Refits);
        }
        if settings.intervals == Some(true) {
            queries.push(PanelQuery::Intervals);
        }
        if settings.customers == Some(true) {
            queries.extend([PanelQuery::Thirds, PanelQuery::Households]);
        }
        if Extra::enabled(&settings.compare_models).is_some() {
            queries.push(PanelQuery::Trials);
        }
        queries.extend(promotion.clone().map(PanelQuery::Promotions));
        if settings.household_model == Some(true) {
            queries.push(PanelQuery::HouseholdModel(promotion.unwrap_or_default()));
        }
        queries
    }

    fn add(&mut self, query: &PanelQuery, _: &PanelSettings, result: &mut PanelResult, jobs: &mut Jobs) -> Result<()> {
        match query {
            PanelQuery::Description => result.description = self.describe(&result.assumptions.brands),
            PanelQuery::Refits => self.add_refits(result, jobs)?,
            PanelQuery::Intervals => self.add_trends(result, Some(jobs))?,
            PanelQuery::Thirds => self.add_thirds(result, jobs)?,
            PanelQuery::Households => {
                for brand in &mut result.brands {
                    brand.customers = self.customer_list(&result.assumptions, brand)?.all(Default::default(), false);
                }
            }
            PanelQuery::Holdout => self.add_holdout_errors(result, jobs),
            PanelQuery::Trials => self.add_trials(result, jobs),
            PanelQuery::Promotions(own) => {
                self.add_promotions(result, &settings::promotion(own, &self.panel)?, jobs)?
            }
            PanelQuery::HouseholdModel(own) => {
                self.add_household_model(result, &settings::promotion(own, &self.panel)?, jobs)?
            }
        }
        Ok(())
    }
}

impl PanelAnalysis {
    fn add_refits(&mut self, result: &mut PanelResult, jobs: &mut Jobs) -> Result<()> {
        let assumptions = &result.assumptions;
        for brand in &mut result.brands {
            let fit = self.fits.of(&self.panel, assumptions, brand)?;
            let series = fit.as_known_then(&self.panel, assumptions, jobs);
            fit.add_refits(&series, assumptions, assumptions.place_of(brand), &mut brand.evolution);
        }
        share_out_over_time(&mut result.brands);
        Ok(())
    }

    fn add_thirds(&mut self, result: &mut PanelResult, jobs: &mut Jobs) -> Result<()> {
        let assumptions = &result.assumptions;
        for brand in &mut result.brands {
            let fit = self.fits.of(&self.panel, assumptions, brand)?;
            let series = fit.in_view(&self.panel, assumptions, jobs);
            fit.add_thirds(series, assumptions, assumptions.place_of(brand), &mut brand.evolution);
        }
        Ok(())
    }

    /// Each chosen brand, and then the category.
    fn describe(&mut self, chosen: &[String]) -> Vec<Description> {
        let panel = &self.panel;
        let make = |chosen: &Vec<String>| {
            let total = panel.brands.iter().flat_map(|brand| &*brand.purchases).map(|purchase| purchase.quantity).sum();
            let brands = chosen.iter().filter_map(|name| panel.brands.iter().find(|brand| brand.name == *name));
            let mut rows: Vec<Description> = brands.map(|brand| describe(brand, panel, total)).collect();
            if panel.brands.len() > 1 {
                rows.push(describe(&merged(CATEGORY, panel.brands.iter(), panel.calendar.periods()), panel, total));
            }
            rows
        };
        self.description.get(chosen.to_vec(), make).clone()
    }
}

impl Fits {
    fn get(&mut self, panel: &Panel, specification: Specification) -> Result<&mut BrandFit, Unfit> {
        let place = self.0.iter().position(|(own, _)| *own == specification).unwrap_or(self.0.len());
        if place == self.0.len() {
            self.0.push((specification, BrandFit::new(panel, specification)));
        }
        self.0[place].1.as_mut().map_err(|unfit| *unfit)
    }

    /// The fit behind one of a result's brands.
    pub fn of(&mut self, panel: &Panel, assumptions: &Assumptions, brand: &PanelBrand) -> Result<&mut BrandFit> {
        self.get(panel, assumptions.specification(brand.rank)).or_else(|unfit| {
            refuse(format!("{} cannot be valued: {unfit}", quoted(&brand.name)), "choose other brands or models")
        })
    }
}

/// Turns amounts into shares among the brands. A brand that costs more than it earns has no share of equity.
fn share_out(brands: &mut [PanelBrand]) {
    let equity = shares(&brands.iter().map(|brand| brand.customer_equity.max(0.0)).collect::<Vec<_>>());
    let market = shares(&brands.iter().map(|brand| brand.market_share).collect::<Vec<_>>());
    for (index, brand) in brands.iter_mut().enumerate() {
        brand.equity_share = equity[index];
        brand.market_share = market[index];
    }
}

fn share_out_over_time(brands: &mut [PanelBrand]) {
    for step in 0..brands.first().map_or(0, |brand| brand.evolution.len()) {
        let total = |amount: fn(&Moment) -> Option<f64>| {
            brands.iter().map(|brand| amount(&brand.evolution[step])).sum::<Option<f64>>().filter(|&total| total > 0.0)
        };
        let equity = total(|moment| Some(moment.customer_equity?.max(0.0)));
        let revenue = total(|moment| Some(moment.revenue));
        let quantity = total(|moment| Some(moment.quantity));
        for moment in brands.iter_mut().map(|brand| &mut brand.evolution[step]) {
            moment.equity_share = moment.customer_equity.zip(equity).map(|(own, total)| own.max(0.0) / total);
            moment.revenue_share = revenue.map(|total| moment.revenue / total);
            moment.quantity_share = quantity.map(|total| moment.quantity / total);
        }
    }
}
