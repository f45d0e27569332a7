//! A brand's households by name: sorted, searched, and one at a time.

use super::analysis::PanelAnalysis;
use super::customers::{Customer, CustomerOrder, Customers, Row};
use super::quantity::Basis;
use super::valuation::Unit;
use super::{Assumptions, PanelBrand};
use crate::input::Panel;
use crate::problem::Result;
use std::ops::Range;

/// One brand's households at the end of the panel, valued in the panel's own money, without projection.
pub struct CustomerList<'a> {
    panel: &'a Panel,
    customers: &'a Customers,
    rank: usize,
    /// The margin on one unit of demand.
    worth: f64,
    unit: Unit,
    basis: Basis,
    next_years_prices: f64,
}

/// The regular customers who have gone quiet.
pub struct Slipping {
    pub most_at_risk: Vec<Customer>,
    pub households: usize,
    pub at_risk: f64,
}

/// One household's purchases, and the working of its value.
pub struct HouseholdStory {
    pub customer: Customer,
    /// What it spent or bought in every period of the panel, on the basis in use.
    pub quantities: Vec<f64>,
}

impl PanelAnalysis {
    pub fn customer_list<'a>(
        &'a mut self,
        assumptions: &'a Assumptions,
        brand: &PanelBrand,
    ) -> Result<CustomerList<'a>> {
        let valuation = self.fits.valuation(&self.panel, assumptions, brand)?;
        Ok(CustomerList {
            panel: &self.panel,
            rank: brand.rank,
            worth: valuation.worth(valuation.last_step()) / assumptions.projection(),
            unit: valuation.unit(valuation.last_step()),
            basis: assumptions.basis,
            next_years_prices: assumptions.next_years_prices(),
            customers: valuation.fit.customers(assumptions),
        })
    }
}

impl CustomerList<'_> {
    pub fn all(&self, order: CustomerOrder, is_rising: bool) -> Vec<Customer> {
        self.page(order, is_rising, 0..usize::MAX, "").0
    }

    /// The households at `ranks` among those whose name holds `search`, and how many those are.
    pub fn page(
        &self,
        order: CustomerOrder,
        is_rising: bool,
        ranks: Range<usize>,
        search: &str,
    ) -> (Vec<Customer>, usize) {
        let search = search.to_lowercase();
        // A serial number from a report finds its customer too.
        let is_found = |row: &Row| {
            search.is_empty()
                || self.name(row).to_lowercase().contains(&search)
                || search.starts_with("no.")
                    && self.panel.households.serial(row.household.id).eq_ignore_ascii_case(&search)
        };
        let (rows, total) = self.customers.ranked(order, is_rising, ranks, |row| self.name(row), is_found);
        (rows.iter().map(|row| self.customer(row)).collect(), total)
    }

    /// With the `count` households that have most at risk.
    pub fn slipping(&self, count: usize) -> Slipping {
        let (rows, total) =
            self.customers.ranked(CustomerOrder::ValueAtRisk, false, 0..count, |row| self.name(row), Row::is_slipping);
        let at_risk: f64 = self.customers.rows.iter().filter(|row| row.is_slipping()).map(Row::demand_at_risk).sum();
        Slipping {
            most_at_risk: rows.iter().map(|row| self.customer(row)).collect(),
            households: total,
            at_risk: self.worth * at_risk,
        }
    }

    pub fn story(&self, household: &str) -> Option<HouseholdStory> {
        let row = self.customers.rows.iter().find(|row| self.name(row) == household)?;
        let mut quantities = vec![0.0; self.panel.calendar.periods()];
        let (brand, last) = (&self.panel.brands[self.rank], quantities.len() - 1);
        let late = brand.late.iter().filter(|purchase| purchase.tick <= self.customers.tick).map(|own| (last, own));
        for (period, purchase) in brand.purchases.iter().map(|own| (own.tick as usize, own)).chain(late) {
            if purchase.household == row.household.id {
                quantities[period] += self.basis.size(purchase);
            }
        }
        Some(HouseholdStory { customer: self.customer(row), quantities })
    }

    fn name(&self, row: &Row) -> &str {
        self.panel.households.id(row.household.id)
    }

    fn customer(&self, row: &Row) -> Customer {
        let since = |tick: u32| f64::from(self.customers.tick - tick) / self.customers.ticks_per_period;
        Customer {
            household: self.name(row).into(),
            serial: self.panel.households.serial(row.household.id),
            purchases: row.household.purchases,
            age: since(row.household.first),
            silence: since(row.household.latest),
            mean_spend: row.household.mean_quantity * self.unit.money,
            expected_spend: row.pq * self.unit.money,
            mean_quantity: row.household.mean_quantity * self.unit.quantity,
            pact: row.outlook.active,
            det: row.outlook.purchases,
            pq: row.pq * self.unit.quantity,
            value: self.worth * row.demand(),
            value_range: self.customers.range(row).map(|demand| self.worth * demand),
            next_year_orders: row.next_year,
            next_year_revenue: row.next_year * row.pq * self.unit.money * self.next_years_prices,
            value_at_risk: self.worth * row.demand_at_risk(),
        }
    }
}
