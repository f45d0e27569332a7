//! One brand under one pair of models: its fit, and its equity in each period.

use super::brand::{Buyers, Demand, Models, Sales, Series};
use super::comparison::named;
use super::customers::{self, Customers};
use super::ledger::Ledger;
use super::quantity::Basis;
use super::tasks::Refit;
use super::timing::{Fitter, Unfit, Window};
use super::{Assumptions, Moment, PanelBrand, Trials, View};
use crate::input::Panel;
use crate::jobs::Jobs;
use crate::memo::Memo;

pub struct BrandFit {
    /// Its place among the panel's brands.
    pub rank: usize,
    pub buyers: Buyers,
    pub ledger: Ledger,
    pub sales: Sales,
    pub latest: Models,
    /// As it stands after that fit.
    pub fitter: Fitter,
    errors: ([Option<f64>; 4], [Option<f64>; 3]),
    shows_dropout: bool,
    /// Restated, and as known then.
    demand: [Memo<Series, Vec<Option<Demand>>>; 2],
    thirds: Memo<Series, Vec<Option<[f64; 3]>>>,
    customers: Memo<Window, Customers>,
}

/// A unit of demand in money and in quantity, one of which follows from the other at the mean price.
#[derive(Clone, Copy)]
pub struct Unit {
    pub money: f64,
    pub quantity: f64,
}

/// What to work out for a brand beyond its restated series.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub refits: bool,
    pub thirds: bool,
}

/// The 5% point of the likelihood ratio for a mean on its boundary and a spread that vanishes with it, rounded up.
const DROPOUT_EVIDENCE: f64 = 5.0;

impl BrandFit {
    pub fn new(panel: &Panel, rank: usize, assumptions: &Assumptions) -> Result<Self, Unfit> {
        let buyers = Buyers::new(&panel.brands[rank], &panel.calendar, assumptions.timing_model, assumptions.basis);
        let ledger = buyers.ledger();
        let snapshot = ledger.replay(None).until(buyers.ends[buyers.ends.len() - 1]).clone();
        let mut fitter = Fitter::new(assumptions.timing_model, buyers.ticks_per_period);
        let latest = Models::fit(&mut fitter, assumptions.quantity_model, &ledger, &snapshot, None)?;
        Ok(Self {
            rank,
            sales: Sales::new(&panel.brands[rank], panel.calendar.periods()),
            errors: (latest.timing.standard_errors(&snapshot.histories), latest.quantity.standard_errors(&snapshot)),
            shows_dropout: latest.timing.evidence_of_dropout(&snapshot.histories) > DROPOUT_EVIDENCE,
            buyers,
            ledger,
            latest,
            fitter,
            demand: Default::default(),
            thirds: Memo::default(),
            customers: Memo::default(),
        })
    }

    pub fn restated(&self, assumptions: &Assumptions) -> Series {
        let ends = self.buyers.ends[assumptions.first_period()..].to_vec();
        Series { models: vec![Some(self.latest); ends.len()], ends, window: assumptions.window() }
    }

    /// Each period under its own fit, as far as those are in, and whether all are. Both views end on the same fit.
    pub fn as_known_then(&self, assumptions: &Assumptions, jobs: &mut Jobs) -> (Series, bool) {
        let (timing, quantity) = (assumptions.timing_model, assumptions.quantity_model);
        let periods = assumptions.first_period() as u32..self.buyers.ends.len() as u32 - 1;
        let refits =
            jobs.outcomes("Refitting every period", &(self.rank, timing, quantity, self.buyers.basis), periods, || {
                Refit { buyers: self.buyers.clone(), timing, quantity }
            });
        let models = refits.iter().map(|refit| refit.flatten()).chain([Some(self.latest)]).collect();
        (Series { models, ..self.restated(assumptions) }, refits.iter().all(Option::is_some))
    }

    pub fn customers(&mut self, window: Window) -> &Customers {
        self.customers.get(window, |_| {
            Customers::new(&self.ledger, &self.latest, self.buyers.ends[self.buyers.ends.len() - 1], window)
        })
    }

    /// The margin on a unit of the panel's demand in `period`, projected to the market.
    pub fn worth(&self, assumptions: &Assumptions, index: usize, period: usize) -> f64 {
        assumptions.projection() * assumptions.margins[index] * self.unit(assumptions, period).money
    }

    /// What one unit of demand is in `period`.
    pub fn unit(&self, assumptions: &Assumptions, period: usize) -> Unit {
        let price = self.sales.mean_price(period, assumptions.year());
        match self.buyers.basis {
            Basis::Spend => Unit { money: 1.0, quantity: if price > 0.0 { 1.0 / price } else { 0.0 } },
            Basis::Quantity => Unit { money: price, quantity: 1.0 },
        }
    }

    /// Each period's demand under `series`.
    pub fn demand_in(&mut self, series: Series) -> Vec<Option<Demand>> {
        self.demand[1].get(series, |series| series.demand(&self.ledger, None)).clone()
    }

    pub fn restated_demand(&mut self, assumptions: &Assumptions) -> Vec<Demand> {
        let series = self.restated(assumptions);
        self.demand[0].get(series, |series| series.demand(&self.ledger, None)).iter().flatten().copied().collect()
    }

    /// `index` is its place among the chosen brands. Shares and extras are left for the caller.
    pub fn result(
        &mut self,
        assumptions: &Assumptions,
        index: usize,
        labels: &[String],
        wanted: Wanted,
        jobs: &mut Jobs,
    ) -> PanelBrand {
        let (first, is_restated, restated) =
            (assumptions.first_period(), assumptions.view == View::Restated, self.restated_demand(assumptions));
        let mut refitted = self.restated(assumptions);
        refitted.models[..restated.len() - 1].fill(None);
        if wanted.refits || !is_restated {
            refitted = self.as_known_then(assumptions, jobs).0;
        }
        let then = self.demand_in(refitted.clone());
        let shown = if is_restated { self.restated(assumptions) } else { refitted.clone() };
        let thirds = if wanted.thirds {
            self.thirds.get(shown, |series| customers::thirds(series, &self.ledger)).clone()
        } else {
            vec![None; restated.len()]
        };
        let moment = |step: usize| {
            let (period, sales) = (first + step, &self.sales);
            let (worth, unit) = (self.worth(assumptions, index, period), self.unit(assumptions, period));
            let equity = |quantity: f64| worth * quantity - assumptions.discounted_marketing(index);
            let shown = if is_restated { Some(restated[step]) } else { then[step] };
            Moment {
                period: labels[period].clone(),
                customer_equity: shown.map(|demand| equity(demand.quantity)),
                known_at_start: shown.map(|demand| equity(demand.known_at_start)),
                discounted_spend: shown.map(|demand| demand.quantity * unit.money),
                dpq: shown.map(|demand| demand.quantity * unit.quantity),
                equity_share: None,
                restated_equity: equity(restated[step].quantity),
                interval: None,
                by_activity: thirds[step].map(|thirds| thirds.map(|quantity| worth * quantity)),
                as_known_then_equity: then[step].map(|demand| equity(demand.quantity)),
                log_likelihood: refitted.models[step].map(|models| models.timing.log_likelihood),
                quantity: sales.quantity[period],
                revenue: sales.revenue[period],
                price: sales.prices[period],
                revenue_share: None,
                quantity_share: None,
            }
        };
        let evolution: Vec<Moment> = (0..restated.len()).map(moment).collect();
        let Models { timing, quantity } = self.latest;
        let (demand, unit) = (restated[restated.len() - 1].quantity, self.unit(assumptions, labels.len() - 1));
        let largest = self.customers(assumptions.window()).largest_demand;
        PanelBrand {
            name: assumptions.brands[index].clone(),
            rank: self.rank,
            households: self.ledger.households.len(),
            active_households: self.customers(assumptions.window()).active,
            customer_equity: evolution[evolution.len() - 1].restated_equity,
            equity_share: 0.0,
            market_share: self.sales.revenue.iter().rev().take(assumptions.year()).sum(),
            largest_household_share: if demand > 0.0 { largest / demand } else { 0.0 },
            holdout_error: None,
            discounted_spend: demand * unit.money,
            dpq: demand * unit.quantity,
            price: self.sales.mean_price(labels.len() - 1, assumptions.year()),
            margin: assumptions.margins[index],
            log_likelihood: timing.log_likelihood,
            parameters: named(&timing.model.parameter_names(), &timing.parameters()),
            standard_errors: named(&timing.model.parameter_names(), &self.errors.0),
            edges: timing.edges(),
            shows_dropout: self.shows_dropout,
            quantity_parameters: named(&quantity.model().parameter_names(), &quantity.parameters().map(Some)),
            quantity_standard_errors: named(&quantity.model().parameter_names(), &self.errors.1),
            trend: None,
            customers: Vec::new(),
            trials: Trials::default(),
            promotion: None,
            evolution,
        }
    }
}
