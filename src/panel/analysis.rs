//! A panel and its fitted models, which answer a change of assumptions without fitting again.

use super::description::{CATEGORY, Description, describe};
use super::fits::Fits;
use super::merge::merged;
use super::promotion::PromotionSettings;
use super::trend::{Comparison, Growth};
use super::valuation::Valuation;
use super::{Assumptions, Moment, PanelBrand, PanelResult, PanelSettings, Unfitted, View, settings};
use crate::analysis::{Analysis, Tables};
use crate::assumptions::Extra;
use crate::input::panel::{PanelMapping, PanelReading};
use crate::input::{self, Panel};
use crate::jobs::{Jobs, Stamped};
use crate::memo::Memo;
use crate::problem::{Result, quoted, refuse};
use crate::stats::shares;
use std::collections::BTreeMap;

pub struct PanelAnalysis {
    pub panel: Stamped<Panel>,
    pub(super) fits: Fits,
    description: Memo<Vec<String>, Vec<Description>>,
    pub(super) growths: BTreeMap<(usize, Comparison), Option<Growth>>,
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
    /// The forecast by month, its backtests, and the interval on the headline.
    Record,
    /// Each of the papers' models on periods that it has not seen.
    Trials,
    Promotions(PromotionSettings),
    HouseholdModel(PromotionSettings),
}

impl Analysis for PanelAnalysis {
    type Mapping = PanelMapping;
    type Settings = PanelSettings;
    type Query = PanelQuery;
    type Result = PanelResult;

    fn read(tables: Tables, mapping: &PanelMapping) -> (PanelReading, Result<Self>) {
        let (reading, panel) = input::panel::read(tables.data, tables.marketing, mapping);
        let analysis = |panel| Self {
            panel: Stamped::new(panel),
            fits: Fits::default(),
            description: Memo::default(),
            growths: BTreeMap::new(),
        };
        (reading, panel.map(analysis))
    }

    fn fit(&mut self, settings: &PanelSettings) -> Result<PanelResult> {
        let (panel, assumptions) = (&self.panel, Assumptions::new(settings, &self.panel)?);
        let rank_of = |name: &String| panel.brands.iter().position(|brand| brand.name == *name).unwrap_or(0);
        let ranks: Vec<usize> = assumptions.brands.iter().map(rank_of).collect();
        self.fits.keep_only(panel, &assumptions, &ranks);
        let (mut brands, mut unfitted) = (Vec::new(), Vec::new());
        for (index, &rank) in ranks.iter().enumerate() {
            match self.fits.get(panel, &assumptions, rank) {
                Ok(fit) => brands.push(Valuation { fit, assumptions: &assumptions, index }.result(panel, rank)),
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
        let compares = Extra::enabled(&settings.compare_models).is_some();
        if settings.backtests == Some(true) || settings.intervals == Some(true) || compares {
            queries.push(PanelQuery::Record);
        }
        if settings.intervals == Some(true) {
            queries.push(PanelQuery::Intervals);
        }
        if settings.customers == Some(true) {
            queries.extend([PanelQuery::Thirds, PanelQuery::Households]);
        }
        if compares {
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
            PanelQuery::Record => self.add_records(result, jobs)?,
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
            let valuation = self.fits.valuation(&self.panel, assumptions, brand)?;
            for (step, known) in valuation.fit.known_then(&self.panel, assumptions, jobs).into_iter().enumerate() {
                if let Some(known) = known {
                    valuation.know_then(step, known, &mut brand.evolution[step]);
                }
            }
        }
        share_out_over_time(&mut result.brands);
        Ok(())
    }

    fn add_thirds(&mut self, result: &mut PanelResult, jobs: &mut Jobs) -> Result<()> {
        let assumptions = &result.assumptions;
        for brand in &mut result.brands {
            let valuation = self.fits.valuation(&self.panel, assumptions, brand)?;
            for (step, thirds) in valuation.fit.thirds(&self.panel, assumptions, jobs).into_iter().enumerate() {
                let worth = valuation.worth(step);
                brand.evolution[step].by_activity = thirds.map(|thirds| thirds.map(|demand| worth * demand));
            }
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
