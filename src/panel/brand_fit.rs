//! One brand under one pair of models: its fit, and its equity in each period.

use super::brand::{Buyers, Demand, Models, Sales, Series, Specification};
use super::comparison::named;
use super::customers::{self, Customers};
use super::ledger::Ledger;
use super::quantity::Basis;
use super::tasks::Refit;
use super::timing::{Fitter, Unfit, Window};
use super::{Assumptions, Moment, PanelBrand, Trials, View};
use crate::input::Panel;
use crate::jobs::{Jobs, Stamped};
use crate::memo::Memo;

pub struct BrandFit {
    pub specification: Specification,
    pub buyers: Buyers,
    pub ledger: Ledger,
    pub sales: Sales,
    pub latest: Models,
    /// As it stands after that fit.
    pub fitter: Fitter,
    timing_errors: Vec<Option<f64>>,
    quantity_errors: [Option<f64>; 3],
    shows_dropout: bool,
    restated_demand: Memo<Series, Vec<Option<Demand>>>,
    demand_then: Memo<Series, Vec<Option<Demand>>>,
    thirds: Memo<Series, Vec<Option<[f64; 3]>>>,
    customers: Memo<Window, Customers>,
}

/// A unit of demand in money and in quantity, one of which follows from the other at the mean price.
#[derive(Clone, Copy)]
pub struct Unit {
    pub money: f64,
    pub quantity: f64,
}

/// The 5% point of the likelihood ratio for a mean on its boundary and a spread that vanishes with it, rounded up.
const DROPOUT_EVIDENCE: f64 = 5.0;

impl BrandFit {
    pub fn new(panel: &Panel, specification: Specification) -> Result<Self, Unfit> {
        let buyers = specification.buyers(panel);
        let ledger = buyers.ledger();
        let snapshot = ledger.replay(None).until(buyers.clock.last_tick()).clone();
        let mut fitter = Fitter::new(specification.timing, &buyers.clock);
        let latest = Models::fit(&mut fitter, specification.quantity, &ledger, &snapshot, None)?;
        Ok(Self {
            specification,
            sales: Sales::new(&panel.brands[specification.rank], panel.calendar.periods()),
            timing_errors: latest.timing.standard_errors(&snapshot.histories),
            quantity_errors: latest.quantity.standard_errors(&snapshot),
            shows_dropout: latest.timing.evidence_of_dropout(&snapshot.histories) > DROPOUT_EVIDENCE,
            buyers,
            ledger,
            latest,
            fitter,
            restated_demand: Memo::default(),
            demand_then: Memo::default(),
            thirds: Memo::default(),
            customers: Memo::default(),
        })
    }

    pub fn restated(&self, assumptions: &Assumptions) -> Series {
        let ends = self.buyers.clock.ends[assumptions.first_period()..].to_vec();
        Series { models: vec![Some(self.latest.clone()); ends.len()], ends, window: assumptions.window() }
    }

    /// Each period under its own fit, as far as those are in. Both views end on the same fit.
    pub fn as_known_then(&self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Series {
        let periods = assumptions.first_period() as u32..panel.calendar.periods() as u32 - 1;
        let refits = jobs.outcomes(
            "Refitting every period",
            panel,
            (self.specification, periods.start),
            periods,
            |panel, (specification, first_period)| Refit {
                buyers: specification.buyers(panel),
                specification,
                first_period,
            },
        );
        let models = refits.into_iter().map(Option::flatten).chain([Some(self.latest.clone())]).collect();
        Series { models, ..self.restated(assumptions) }
    }

    /// The series of the view that is chosen.
    pub fn in_view(&self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Series {
        match assumptions.view {
            View::Restated => self.restated(assumptions),
            View::AsKnownThen => self.as_known_then(panel, assumptions, jobs),
        }
    }

    pub fn customers(&mut self, window: Window) -> &Customers {
        self.customers
            .get(window, |_| Customers::new(&self.ledger, &self.latest, self.buyers.clock.last_tick(), window))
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
    pub fn demand(&mut self, series: &Series) -> Vec<Option<Demand>> {
        let is_restated = series.models.iter().all(|models| models.as_ref() == Some(&self.latest));
        let memo = if is_restated { &mut self.restated_demand } else { &mut self.demand_then };
        memo.get(series.clone(), |series| series.demand(&self.ledger, None)).clone()
    }

    pub fn restated_demand(&mut self, assumptions: &Assumptions) -> Vec<Demand> {
        self.demand(&self.restated(assumptions)).into_iter().flatten().collect()
    }

    /// Puts into `evolution` what was known in each period, under the refits of `series`.
    pub fn add_refits(&mut self, series: &Series, assumptions: &Assumptions, index: usize, evolution: &mut [Moment]) {
        for (step, demand) in self.demand(series).into_iter().enumerate() {
            if let (Some(demand), Some(models)) = (demand, &series.models[step]) {
                self.know_then(assumptions, index, step, demand, models, &mut evolution[step]);
            }
        }
    }

    pub fn add_thirds(&mut self, series: Series, assumptions: &Assumptions, index: usize, evolution: &mut [Moment]) {
        let thirds = self.thirds.get(series, |series| customers::thirds(series, &self.ledger)).clone();
        for (step, (moment, thirds)) in evolution.iter_mut().zip(thirds).enumerate() {
            let worth = self.worth(assumptions, index, assumptions.first_period() + step);
            moment.by_activity = thirds.map(|thirds| thirds.map(|demand| worth * demand));
        }
    }

    fn equity(&self, assumptions: &Assumptions, index: usize, step: usize, demand: f64) -> f64 {
        self.worth(assumptions, index, assumptions.first_period() + step) * demand
            - assumptions.discounted_marketing(index)
    }

    fn show(&self, assumptions: &Assumptions, index: usize, step: usize, demand: Demand, moment: &mut Moment) {
        let unit = self.unit(assumptions, assumptions.first_period() + step);
        moment.customer_equity = Some(self.equity(assumptions, index, step, demand.quantity));
        moment.known_at_start = Some(self.equity(assumptions, index, step, demand.known_at_start));
        moment.discounted_spend = Some(demand.quantity * unit.money);
        moment.dpq = Some(demand.quantity * unit.quantity);
    }

    fn know_then(
        &self,
        assumptions: &Assumptions,
        index: usize,
        step: usize,
        demand: Demand,
        models: &Models,
        moment: &mut Moment,
    ) {
        moment.as_known_then_equity = Some(self.equity(assumptions, index, step, demand.quantity));
        moment.log_likelihood = Some(models.timing.log_likelihood);
        if assumptions.view == View::AsKnownThen {
            self.show(assumptions, index, step, demand, moment);
        }
    }

    /// `index` is its place among the chosen brands. Shares, refits and extras are left for the caller.
    pub fn result(&mut self, assumptions: &Assumptions, index: usize, labels: &[String]) -> PanelBrand {
        let restated = self.restated_demand(assumptions);
        let mut evolution = Vec::new();
        for (step, &demand) in restated.iter().enumerate() {
            let period = assumptions.first_period() + step;
            let mut moment = Moment {
                period: labels[period].clone(),
                restated_equity: self.equity(assumptions, index, step, demand.quantity),
                quantity: self.sales.quantity[period],
                revenue: self.sales.revenue[period],
                price: self.sales.prices[period],
                ..Moment::default()
            };
            if assumptions.view == View::Restated {
                self.show(assumptions, index, step, demand, &mut moment);
            }
            if step + 1 == restated.len() {
                self.know_then(assumptions, index, step, demand, &self.latest, &mut moment);
            }
            evolution.push(moment);
        }
        let Models { timing, quantity } = self.latest.clone();
        let (demand, unit) = (restated[restated.len() - 1].quantity, self.unit(assumptions, labels.len() - 1));
        let largest = self.customers(assumptions.window()).largest_demand;
        PanelBrand {
            name: assumptions.brands[index].clone(),
            rank: self.specification.rank,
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
            parameters: named(timing.model.parameter_names(), &timing.parameters()),
            standard_errors: named(timing.model.parameter_names(), &self.timing_errors),
            edges: timing.edges(),
            shows_dropout: self.shows_dropout,
            quantity_parameters: named(&quantity.model().parameter_names(), &quantity.parameters().map(Some)),
            quantity_standard_errors: named(&quantity.model().parameter_names(), &self.quantity_errors),
            trend: None,
            customers: Vec::new(),
            trials: Trials::default(),
            promotion: None,
            evolution,
        }
    }
}
