//! Who holds the equity: households by their chance of being active, and one by one.

use super::brand::Prospect;
use super::fit::Forecaster;
use super::ledger::Household;
use super::spread::Spread;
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
    /// Days with a purchase; periods, under BG/BB or in a file without dates.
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
    /// What it will turn out to be worth lies here 9 times in 10, or more.
    pub value_range: [f64; 2],
    /// In the next year, not discounted.
    pub next_year_orders: f64,
    pub next_year_revenue: f64,
    /// What it would gain in value if it were sure to be active.
    pub value_at_risk: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CustomerOrder {
    Name,
    Purchases,
    Silence,
    Pact,
    Orders,
    Revenue,
    #[default]
    Value,
    Low,
    High,
    ValueAtRisk,
}

/// Every household of one brand at the end of the panel.
pub struct Customers {
    pub rows: Vec<Row>,
    pub tick: u32,
    pub ticks_per_period: f64,
    /// As `Forecaster` has it.
    pub scatter: f64,
    /// The years in the window, discounted.
    pub years: f64,
    /// `Σ PACT`.
    pub active: f64,
    /// Of one household.
    pub largest_demand: f64,
    /// Of those first seen in the last month.
    pub newest_demand: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Row {
    pub household: Household,
    pub outlook: Outlook,
    pub pq: f64,
    /// Its purchases in the next year.
    pub next_year: f64,
    /// Where its payments are fixed, and so their spread is known.
    pub spread: Option<Spread>,
}

/// Between these chances a household is slipping away: no longer safe, and not yet gone.
pub const SLIPPING: std::ops::Range<f64> = 0.15..0.7;

/// Demand from the third of households least likely to be active, the middle third and the top.
pub fn thirds(ranked: &mut [Prospect]) -> [f64; 3] {
    ranked.sort_unstable_by(|a, b| a.active.total_cmp(&b.active));
    let (third, mut passed, mut thirds) = (ranked.iter().map(|own| own.households).sum::<f64>() / 3.0, 0.0, [0.0; 3]);
    // Households that tie across a boundary are shared out evenly.
    for tied in ranked.chunk_by(|a, b| b.active - a.active < 1e-12) {
        let (households, demand) =
            tied.iter().fold((0.0, 0.0), |sums, own| (sums.0 + own.households, sums.1 + own.demand));
        for (sum, index) in thirds.iter_mut().zip([0.0, 1.0, 2.0]) {
            *sum += demand * ((passed + households).min((index + 1.0) * third) - passed.max(index * third)).max(0.0)
                / households;
        }
        passed += households;
    }
    thirds
}

impl Customers {
    pub fn new(forecaster: &dyn Forecaster, window: Window, periods_per_year: f64) -> Self {
        let (mut rows, (tick, ticks_per_period)) = (forecaster.rows(window), forecaster.clock());
        let year = forecaster.rows(Window::new(0.0, Some(1.0), periods_per_year));
        rows.iter_mut().zip(year).for_each(|(row, own)| row.next_year = own.outlook.purchases);
        let month = periods_per_year * ticks_per_period / 12.0;
        let is_new = |row: &&Row| f64::from(tick - row.household.first + 1) <= month;
        Self {
            newest_demand: rows.iter().filter(is_new).map(Row::demand).sum(),
            active: rows.iter().map(|row| row.outlook.active).sum(),
            largest_demand: rows.iter().map(Row::demand).fold(0.0, f64::max),
            scatter: forecaster.scatter(),
            years: window.annuity() / periods_per_year,
            rows,
            tick,
            ticks_per_period,
        }
    }

    /// Everyone's purchases, and their demand.
    pub fn next_year(&self) -> [f64; 2] {
        self.rows
            .iter()
            .fold([0.0; 2], |[orders, demand], row| [orders + row.next_year, demand + row.next_year * row.pq])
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
        let keys = self
            .rows
            .iter()
            .zip(0..)
            .filter(|(row, _)| filter(row))
            .map(|(row, index)| (self.key(row, order, &name), index));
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

    fn key<'a>(&self, row: &Row, order: CustomerOrder, name: impl Fn(&Row) -> &'a str) -> f64 {
        match order {
            // Shorter names first puts numbered households in their natural order.
            CustomerOrder::Name => name(row).len() as f64,
            CustomerOrder::Purchases => row.household.purchases.into(),
            CustomerOrder::Silence => -f64::from(row.household.latest),
            CustomerOrder::Pact => row.outlook.active,
            CustomerOrder::Orders => row.next_year,
            CustomerOrder::Revenue => row.next_year * row.pq,
            CustomerOrder::Value => row.demand(),
            CustomerOrder::Low => self.range(row)[0],
            CustomerOrder::High => self.range(row)[1],
            CustomerOrder::ValueAtRisk => row.demand_at_risk(),
        }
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
}
