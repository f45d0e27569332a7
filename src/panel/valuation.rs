//! A brand's demand into its equity, now and in each period.

use super::brand::Demand;
use super::fit::{Fit, Known};
use super::quantity::Basis;
use super::{Assumptions, Moment, NextYear, PanelBrand, View};
use crate::input::Panel;

/// One brand's fit under the assumptions.
pub struct Valuation<'a> {
    pub fit: &'a mut dyn Fit,
    pub assumptions: &'a Assumptions,
    /// Its place among the chosen brands.
    pub index: usize,
}

/// A unit of demand in money and in quantity, one of which follows from the other at the mean price.
#[derive(Clone, Copy)]
pub struct Unit {
    pub money: f64,
    pub quantity: f64,
}

impl Valuation<'_> {
    /// What one unit of demand is, that many periods into the series.
    pub fn unit(&self, step: usize) -> Unit {
        let price = self.fit.sales().mean_price(self.assumptions.first_period() + step, self.assumptions.year());
        match self.fit.basis() {
            Basis::Spend => Unit { money: 1.0, quantity: if price > 0.0 { 1.0 / price } else { 0.0 } },
            Basis::Quantity => Unit { money: price, quantity: 1.0 },
        }
    }

    /// The margin on it, projected to the market.
    pub fn worth(&self, step: usize) -> f64 {
        self.assumptions.projection() * self.assumptions.margins[self.index] * self.unit(step).money
    }

    pub fn equity(&self, step: usize, demand: f64) -> f64 {
        self.worth(step) * demand - self.assumptions.discounted_marketing(self.index)
    }

    pub fn last_step(&self) -> usize {
        self.fit.sales().revenue.len() - 1 - self.assumptions.first_period()
    }

    pub fn know_then(&self, step: usize, known: Known, moment: &mut Moment) {
        moment.as_known_then_equity = Some(self.equity(step, known.demand.quantity));
        moment.log_likelihood = Some(known.log_likelihood);
        if self.assumptions.view == View::AsKnownThen {
            self.show(step, known.demand, moment);
        }
    }

    /// Shares, refits and extras are left for the caller.
    pub fn result(&mut self, panel: &Panel, rank: usize) -> PanelBrand {
        let (assumptions, last) = (self.assumptions, self.last_step());
        let restated = self.fit.restated_demand(assumptions);
        let (demand, unit) = (restated[last].quantity, self.unit(last));
        let customers = self.fit.customers(assumptions);
        let [orders, revenue] = customers.next_year();
        let mut brand = PanelBrand {
            name: assumptions.brands[self.index].clone(),
            rank,
            households: customers.rows.len(),
            active_households: customers.active,
            largest_household_share: if demand > 0.0 { customers.largest_demand / demand } else { 0.0 },
            newest_share: if demand > 0.0 { customers.newest_demand / demand } else { 0.0 },
            next_year: NextYear {
                orders,
                revenue: revenue * unit.money * assumptions.next_years_prices(),
                ..NextYear::default()
            },
            customer_equity: self.equity(last, demand),
            market_share: self.fit.sales().revenue.iter().rev().take(assumptions.year()).sum(),
            discounted_spend: demand * unit.money,
            dpq: demand * unit.quantity,
            price: self.fit.sales().mean_price(panel.calendar.periods() - 1, assumptions.year()),
            margin: assumptions.margins[self.index],
            ..PanelBrand::default()
        };
        self.fit.describe(&mut brand);
        for (step, &demand) in restated.iter().enumerate() {
            let (period, sales) = (assumptions.first_period() + step, self.fit.sales());
            let mut moment = Moment {
                period: panel.calendar.labels[period].clone(),
                restated_equity: self.equity(step, demand.quantity),
                quantity: sales.quantity[period],
                revenue: sales.revenue[period],
                price: sales.prices[period],
                ..Moment::default()
            };
            if assumptions.view == View::Restated {
                self.show(step, demand, &mut moment);
            }
            if step == last {
                self.know_then(step, Known { demand, log_likelihood: brand.log_likelihood }, &mut moment);
            }
            brand.evolution.push(moment);
        }
        brand
    }

    fn show(&self, step: usize, demand: Demand, moment: &mut Moment) {
        let unit = self.unit(step);
        moment.customer_equity = Some(self.equity(step, demand.quantity));
        moment.known_at_start = Some(self.equity(step, demand.known_at_start));
        moment.discounted_spend = Some(demand.quantity * unit.money);
        moment.dpq = Some(demand.quantity * unit.quantity);
    }
}
