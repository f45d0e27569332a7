//! Who holds the equity: households by their chance of being active, and one by one.

use super::brand::{Models, Series};
use super::ledger::{Household, Ledger};
use super::timing::{Outlook, Window};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Customer {
    /// Its id in the file.
    pub household: String,
    /// What stands for it in projects and reports.
    pub serial: String,
    /// Periods with a purchase; days, for a continuous model on a dated file.
    pub purchases: u32,
    /// Periods since the first purchase, and since the latest.
    pub age: f64,
    pub silence: f64,
    /// On a purchase, so far and from now on.
    pub mean_spend: f64,
    pub expected_spend: f64,
    /// This and `pq` are those amounts ÷ the brand's mean price.
    pub mean_quantity: f64,
    pub pact: f64,
    pub det: f64,
    pub pq: f64,
    /// Future margin, discounted.
    pub value: f64,
    /// What it would gain in value if it were sure to be active.
    pub value_at_risk: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CustomerOrder {
    Name,
    Purchases,
    Silence,
    Pact,
    Det,
    Pq,
    #[default]
    Value,
    ValueAtRisk,
}

/// Every household of one brand at the end of the panel.
pub struct Customers {
    pub rows: Vec<Row>,
    pub tick: u32,
    /// `Σ PACT`.
    pub active: f64,
    /// Of one household.
    pub largest_demand: f64,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub household: Household,
    pub outlook: Outlook,
    pub pq: f64,
}

/// Between these chances a household is slipping away: no longer safe, and not yet gone.
pub const SLIPPING: std::ops::Range<f64> = 0.15..0.7;

/// Demand from the third of households least likely to be active, the middle third and the top, in each period.
pub fn thirds(series: &Series, ledger: &Ledger) -> Vec<Option<[f64; 3]>> {
    series.map(ledger, None, |ranked| {
        ranked.sort_unstable_by(|a, b| a.active.total_cmp(&b.active));
        let (third, mut passed, mut thirds) =
            (ranked.iter().map(|own| own.households).sum::<f64>() / 3.0, 0.0, [0.0; 3]);
        // Households that tie across a boundary are shared out evenly.
        for tied in ranked.chunk_by(|a, b| b.active - a.active < 1e-12) {
            let (households, demand) =
                tied.iter().fold((0.0, 0.0), |sums, own| (sums.0 + own.households, sums.1 + own.demand));
            for (sum, index) in thirds.iter_mut().zip([0.0, 1.0, 2.0]) {
                *sum += demand
                    * ((passed + households).min((index + 1.0) * third) - passed.max(index * third)).max(0.0)
                    / households;
            }
            passed += households;
        }
        thirds
    })
}

impl Customers {
    pub fn new(ledger: &Ledger, models: &Models, tick: u32, window: Window) -> Self {
        let mut forecast = models.timing.forecast(tick, window);
        let row = |household: &Household| Row {
            household: *household,
            outlook: forecast.of(&household.history(tick)),
            pq: models.quantity.predict(household.purchases, household.mean_quantity),
        };
        let rows: Vec<Row> = ledger.households.iter().map(row).collect();
        Self {
            active: rows.iter().map(|row| row.outlook.active).sum(),
            largest_demand: rows.iter().map(Row::demand).fold(0.0, f64::max),
            rows,
            tick,
        }
    }

    /// The rows at `ranks` among those that pass `filter`, and how many pass. Only that stretch is sorted.
    pub fn ranked<'a>(
        &self,
        order: CustomerOrder,
        is_rising: bool,
        ranks: std::ops::Range<usize>,
        name: impl Fn(&Row) -> &'a str,
        filter: impl Fn(&Row) -> bool,
    ) -> (Vec<Row>, usize) {
        let keys =
            self.rows.iter().zip(0..).filter(|(row, _)| filter(row)).map(|(row, index)| (row.key(order, &name), index));
        let mut keys: Vec<(f64, u32)> = keys.collect();
        let (total, ranks) = (keys.len(), ranks.start.min(keys.len())..ranks.end.min(keys.len()));
        let by_name = |a: u32, b: u32| {
            if order == CustomerOrder::Name {
                name(&self.rows[a as usize]).cmp(name(&self.rows[b as usize]))
            } else {
                self.rows[a as usize].household.id.cmp(&self.rows[b as usize].household.id)
            }
        };
        let compare = |a: &(f64, u32), b: &(f64, u32)| {
            let rising = a.0.total_cmp(&b.0).then_with(|| by_name(a.1, b.1));
            if is_rising { rising } else { rising.reverse() }
        };
        for cut in [ranks.end, ranks.start] {
            if cut < keys.len() {
                keys.select_nth_unstable_by(cut, compare);
            }
            keys.truncate(ranks.end);
        }
        keys[ranks.clone()].sort_unstable_by(compare);
        (keys[ranks].iter().map(|&(_, index)| self.rows[index as usize]).collect(), total)
    }
}

impl Row {
    pub fn is_slipping(&self) -> bool {
        SLIPPING.contains(&self.outlook.active) && self.household.purchases > 2
    }

    pub fn demand(&self) -> f64 {
        self.outlook.purchases * self.pq
    }

    pub fn demand_at_risk(&self) -> f64 {
        if self.outlook.active.is_normal() { self.demand() / self.outlook.active - self.demand() } else { 0.0 }
    }

    fn key<'a>(&self, order: CustomerOrder, name: impl Fn(&Row) -> &'a str) -> f64 {
        match order {
            // Shorter names first puts numbered households in their natural order.
            CustomerOrder::Name => name(self).len() as f64,
            CustomerOrder::Purchases => self.household.purchases.into(),
            CustomerOrder::Silence => -f64::from(self.household.latest),
            CustomerOrder::Pact => self.outlook.active,
            CustomerOrder::Det => self.outlook.purchases,
            CustomerOrder::Pq => self.pq,
            CustomerOrder::Value => self.demand(),
            CustomerOrder::ValueAtRisk => self.demand_at_risk(),
        }
    }
}
