//! A panel and its fitted models, which answer a change of assumptions without fitting again.

use super::brand::{self, Demand, Models, Sales};
use super::ledger::Ledger;
use super::timing::{FEWEST_REPEAT_BUYERS, Fitter, Unfit, Window};
use super::{Assumptions, Moment, PanelBrand, PanelResult, PanelSettings, Unfitted, View};
use crate::input::Panel;
use crate::input::panel::Brand;
use crate::problem::{Result, quoted, refuse};
use crate::stats::shares;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub struct PanelAnalysis {
    pub panel: Panel,
    fits: BTreeMap<String, Result<BrandFit, Unfit>>,
}

struct BrandFit {
    ledger: Ledger,
    sales: Sales,
    latest: Models,
    /// By period: `None` until refitted, and `Some(None)` where no fit was possible.
    refits: Vec<Option<Option<Models>>>,
    /// Both views' demand, and the window and first period that it was worked out for.
    demand: Option<((Window, usize), [Vec<Option<Demand>>; 2])>,
}

/// The refits that one brand still needs, with all that it takes to make them elsewhere.
#[derive(Serialize, Deserialize)]
pub struct Refit {
    brand: Brand,
    pub periods: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Refits {
    brand: String,
    fits: Vec<(u32, Option<Models>)>,
}

impl Refit {
    /// Fits each period in turn, and hands each fit on as it is made.
    pub fn run(&self, mut deliver: impl FnMut(Refits)) {
        let ledger = brand::ledger(&self.brand);
        let (mut replay, mut fitter) = (ledger.replay(None), Fitter::default());
        for &period in &self.periods {
            let fit = Models::fit(&mut fitter, replay.until(period)).ok();
            deliver(Refits { brand: self.brand.name.clone(), fits: vec![(period, fit)] });
        }
    }
}

impl PanelAnalysis {
    pub fn new(panel: Panel) -> Self {
        Self { panel, fits: BTreeMap::new() }
    }

    /// The whole analysis, with every period refitted if the view calls for it.
    pub fn complete(&mut self, settings: &PanelSettings) -> Result<PanelResult> {
        let result = self.result(settings)?;
        if result.assumptions.view == View::Restated {
            return Ok(result);
        }
        for refit in self.pending_refits(&result.assumptions) {
            refit.run(|refits| self.absorb(refits));
        }
        self.result(settings)
    }

    pub fn pending_refits(&self, assumptions: &Assumptions) -> Vec<Refit> {
        let pending = |brand: &Brand| {
            let fit = self.fits.get(&brand.name).filter(|_| assumptions.brands.contains(&brand.name))?.as_ref().ok()?;
            let periods = (assumptions.first_period()..fit.refits.len()).filter(|&period| fit.refits[period].is_none());
            let periods: Vec<u32> = periods.map(|period| period as u32).collect();
            (!periods.is_empty()).then(|| Refit { brand: brand.clone(), periods })
        };
        self.panel.brands.iter().filter_map(pending).collect()
    }

    pub fn absorb(&mut self, refits: Refits) {
        if let Some(Ok(fit)) = self.fits.get_mut(&refits.brand) {
            refits.fits.into_iter().for_each(|(period, models)| fit.refits[period as usize] = Some(models));
            fit.demand = None;
        }
    }

    /// The results so far: as known then, periods that have not been refitted have no figure.
    pub fn result(&mut self, settings: &PanelSettings) -> Result<PanelResult> {
        let assumptions = Assumptions::new(settings, &self.panel)?;
        let (mut brands, mut unfitted) = (Vec::new(), Vec::new());
        for (index, name) in assumptions.brands.iter().enumerate() {
            let Some(brand) = self.panel.brands.iter().find(|brand| brand.name == *name) else { continue };
            let labels = &self.panel.calendar.labels;
            match self.fits.entry(name.clone()).or_insert_with(|| BrandFit::new(brand, labels.len())) {
                Ok(fit) => brands.push(fit.result(&assumptions, index, labels)),
                Err(unfit) => unfitted.push(Unfitted { name: name.clone(), reason: reason(*unfit) }),
            }
        }
        if let ([], [first, ..]) = (&brands[..], &unfitted[..]) {
            let subject = if self.panel.brands.len() == 1 { "this panel".into() } else { quoted(&first.name) };
            let hint =
                "use more customers or a longer span, choose other brands, or check which column names the customer";
            return refuse(format!("{subject} cannot be valued: {}", first.reason), hint);
        }
        share_out(&mut brands);
        let (periods, households) = (self.panel.calendar.periods(), self.panel.buyers);
        Ok(PanelResult {
            periods,
            households,
            brands,
            unfitted,
            placeholders: assumptions.placeholders.clone(),
            assumptions,
        })
    }
}

fn reason(unfit: Unfit) -> String {
    match unfit {
        Unfit::TooFewRepeatBuyers => {
            format!("fewer than {FEWEST_REPEAT_BUYERS} customers bought it in two or more periods")
        }
        Unfit::NoConvergence => "the search for the model's parameters did not settle".into(),
    }
}

impl BrandFit {
    fn new(brand: &Brand, periods: usize) -> Result<Self, Unfit> {
        let ledger = brand::ledger(brand);
        let latest = Models::fit(&mut Fitter::default(), ledger.replay(None).until(periods as u32 - 1))?;
        let mut refits = vec![None; periods];
        // The two views end on the same fit.
        refits[periods - 1] = Some(Some(latest));
        Ok(Self { ledger, sales: Sales::new(brand, periods), latest, refits, demand: None })
    }

    fn result(&mut self, assumptions: &Assumptions, index: usize, labels: &[String]) -> PanelBrand {
        let key @ (window, first) = (assumptions.window(), assumptions.first_period());
        let refits: Vec<Option<Models>> = self.refits[first..].iter().map(|refit| refit.flatten()).collect();
        self.demand.take_if(|(made_for, _)| *made_for != key);
        let (_, [restated, then]) = self.demand.get_or_insert_with(|| {
            (
                key,
                [&vec![Some(self.latest); refits.len()], &refits]
                    .map(|models| brand::demand(&self.ledger, first, models, window)),
            )
        });
        let (sales, margin, year) = (&self.sales, assumptions.margins[index], assumptions.year());
        let moment = |step: usize| {
            let period = first + step;
            let worth = assumptions.projection() * margin * sales.mean_price(period, year);
            let equity = |demand: Demand| worth * demand.quantity - assumptions.discounted_marketing(index);
            let shown = if assumptions.view == View::Restated { restated[step] } else { then[step] };
            Moment {
                period: labels[period].clone(),
                customer_equity: shown.map(equity),
                known_at_start: shown.map(|demand| equity(Demand { quantity: demand.known_at_start, ..demand })),
                dpq: shown.map(|demand| demand.quantity),
                equity_share: None,
                restated_equity: equity(restated[step].unwrap_or_default()),
                as_known_then_equity: then[step].map(equity),
                log_likelihood: refits[step].map(|models| models.timing.log_likelihood),
                quantity: sales.quantity[period],
                revenue: sales.revenue[period],
                price: sales.prices[period],
                revenue_share: None,
                quantity_share: None,
            }
        };
        let evolution: Vec<Moment> = (0..refits.len()).map(moment).collect();
        let now = restated[refits.len() - 1].unwrap_or_default();
        PanelBrand {
            name: assumptions.brands[index].clone(),
            households: self.ledger.households.len(),
            active_households: now.active,
            customer_equity: evolution[evolution.len() - 1].restated_equity,
            equity_share: 0.0,
            market_share: sales.revenue.iter().rev().take(year).sum(),
            dpq: now.quantity,
            price: sales.mean_price(labels.len() - 1, year),
            margin,
            log_likelihood: self.latest.timing.log_likelihood,
            parameters: self.latest.timing.parameters(),
            edges: self.latest.timing.edges(),
            quantity: self.latest.quantity,
            evolution,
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
