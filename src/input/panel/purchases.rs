//! Merging a household's lines of one brand and period into one purchase, net of refunds.

use super::lines::{Amounts, Line, Lines};
use super::{Brand, Panel, PanelReading, PanelRole as Role, Purchase, Visit};
use crate::input::words::counted;
use crate::order::Order;
use crate::problem::{Result, refuse};
use crate::stats::weighted_mean;
use std::collections::BTreeMap;

struct Merger<'a> {
    lines: &'a Lines<'a>,
    quantity: Option<&'a Amounts<'a>>,
    /// Where no quantity is ever negative, a negative amount is the file's way of writing a refund.
    refunds_by_amount: bool,
    /// Where each household's purchase stands in the period being merged.
    slots: Vec<u32>,
    tally: Tally,
}

/// One household's lines in the period being merged.
struct Basket {
    net: Purchase,
    returned: f64,
    latest_day: Option<usize>,
}

#[derive(Default)]
struct Tally {
    refunds: usize,
    unmatched: usize,
    free: usize,
    guessed: usize,
    empty: usize,
}

pub fn panel(lines: &Lines, reading: &mut PanelReading) -> Result<Panel> {
    let quantity = lines.quantity.as_ref().or(lines.units.as_ref());
    let refunds_by_amount = quantity.is_none_or(|quantity| !quantity.values.iter().any(|&value| value < 0.0));
    let mut merger = Merger {
        lines,
        quantity,
        refunds_by_amount,
        slots: vec![0; lines.household_of.len()],
        tally: Tally::default(),
    };
    let by_brand = lines.sorted.chunk_by(|a, b| a.brand() == b.brand());
    let mut brands: Vec<Brand> =
        by_brand.map(|own| merger.brand(own)).filter(|brand| !brand.purchases.is_empty()).collect();
    brands.order_by_key(|brand| (std::cmp::Reverse((brand.revenue() * 1e4).round() as i128), brand.name.clone()));
    merger.tally.report(&mut reading.notes);
    brands.iter_mut().for_each(|brand| brand.days.sort_by_key(|day| day.tick));
    if quantity.is_none() {
        reading.notes.push("There is no quantity, so each purchase is measured by its spend.".into());
    }
    if brands.is_empty() || lines.calendar.periods() < 3 {
        let span = counted(lines.calendar.periods(), lines.calendar.unit_name());
        let fault =
            if brands.is_empty() { "no purchases are left".into() } else { format!("the purchases cover only {span}") };
        return refuse(
            fault,
            "a panel needs purchases over at least three periods; check the columns' roles, or choose shorter periods",
        );
    }
    let mut bought = vec![false; lines.household_of.len()];
    brands.iter().flat_map(|brand| &brand.purchases).for_each(|purchase| bought[purchase.household as usize] = true);
    let buyers = bought.iter().filter(|&&bought| bought).count();
    Ok(Panel {
        calendar: lines.calendar.clone(),
        brands,
        buyers,
        households: lines.names.clone(),
        has_quantity: quantity.is_some(),
    })
}

impl Merger<'_> {
    fn brand(&mut self, lines: &[Line]) -> Brand {
        let whole = lines
            .iter()
            .map(|line| self.amounts(line.row()))
            .filter(|(quantity, spend)| *quantity > 0.0 && *spend >= 0.0);
        let usual_price = weighted_mean(whole.map(|(quantity, spend)| (quantity, spend / quantity))).unwrap_or(0.0);
        let mut brand = Brand {
            name: self.lines.brands[lines[0].brand()].clone(),
            purchases: Vec::with_capacity(lines.len()),
            days: Vec::new(),
            marketing: BTreeMap::new(),
        };
        for lines in lines.chunk_by(|a, b| a.period() == b.period()) {
            self.add_period(&mut brand, lines, usual_price);
            for (name, role, amounts) in &self.lines.marketing {
                let weighted = lines
                    .iter()
                    .map(|line| (self.amounts(line.row()).0, amounts.at(line.row())))
                    .filter(|(quantity, _)| *quantity > 0.0);
                let mean = weighted_mean(weighted.map(|(quantity, value)| match role {
                    Role::RegularSpend => (quantity, value / quantity),
                    Role::Marketing => (1.0, value),
                    _ => (quantity, if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) }),
                }));
                brand.marketing.entry(name.clone()).or_default().extend(mean.map(|mean| (lines[0].period(), mean)));
            }
        }
        brand
    }

    /// A line's quantity and spend, both negative for a refund.
    fn amounts(&self, row: usize) -> (f64, f64) {
        let money = self.lines.money.at(row);
        let Some(quantity) = self.quantity.map(|quantity| quantity.at(row)) else { return (money, money) };
        let packs = self.lines.units.as_ref().map_or(quantity, |units| units.at(row));
        let spend = if self.lines.is_unit_price { money * packs.abs() } else { money };
        if quantity < 0.0 || spend < 0.0 && self.refunds_by_amount {
            (-quantity.abs(), -spend.abs())
        } else {
            (quantity, spend)
        }
    }

    /// A line's quantity and spend with any gap filled, unless it has neither.
    fn filled(&mut self, row: usize, usual_price: f64) -> Option<(f64, f64)> {
        let (quantity, spend) = self.amounts(row);
        self.tally.guessed += usize::from(quantity.is_nan() != spend.is_nan());
        let spend = if spend.is_nan() { quantity * usual_price } else { spend };
        let quantity = if quantity.is_nan() { spend / usual_price } else { quantity };
        let is_empty = !quantity.is_finite() || quantity == 0.0 && spend == 0.0 && self.quantity.is_some();
        self.tally.empty += usize::from(is_empty);
        (!is_empty).then_some((quantity, spend))
    }

    fn add_period(&mut self, brand: &mut Brand, lines: &[Line], usual_price: f64) {
        let mut baskets: Vec<Basket> = Vec::new();
        let mut days: Vec<Visit> = Vec::new();
        for line in lines {
            let Some((quantity, spend)) = self.filled(line.row(), usual_price) else { continue };
            let household = self.lines.household_of[self.lines.household.cells.codes[line.row()] as usize];
            let slot = &mut self.slots[household as usize];
            if baskets.get(*slot as usize).is_none_or(|basket| basket.net.household != household) {
                *slot = baskets.len() as u32;
                let net = Purchase { household, period: line.period(), quantity: 0.0, spend: 0.0, units: 0.0 };
                baskets.push(Basket { net, returned: 0.0, latest_day: None });
            }
            let Basket { net, returned, latest_day } = &mut baskets[*slot as usize];
            let units =
                self.lines.units.as_ref().map_or(quantity, |units| units.at(line.row()).abs().copysign(quantity));
            (net.quantity, net.spend, net.units) =
                (net.quantity + quantity, net.spend + spend, net.units + units as f32);
            if quantity < 0.0 {
                self.tally.refunds += 1;
                *returned -= quantity;
            } else if quantity > 0.0 || self.quantity.is_none() {
                self.tally.free += usize::from(spend == 0.0);
                match latest_day.filter(|&day| days[day].tick == u32::from(line.day())) {
                    Some(day) => days[day].quantity += quantity,
                    None => {
                        *latest_day = Some(days.len());
                        days.push(Visit { household, tick: line.day().into(), quantity });
                    }
                }
            }
        }
        self.tally.unmatched +=
            baskets.iter().filter(|basket| basket.returned > 0.0 && basket.latest_day.is_none()).count();
        let purchases = baskets.iter().filter(|basket| basket.is_purchase());
        brand.purchases.extend(purchases.map(|basket| Purchase { spend: basket.net.spend.max(0.0), ..basket.net }));
        if self.lines.calendar.first_day.is_some() {
            brand.days.extend(days.into_iter().filter_map(|day| {
                let basket = &baskets[self.slots[day.household as usize] as usize];
                basket.is_purchase().then(|| Visit { quantity: day.quantity * basket.share_kept(), ..day })
            }));
        }
    }
}

impl Basket {
    fn share_kept(&self) -> f64 {
        if self.returned == 0.0 { 1.0 } else { self.net.quantity / (self.net.quantity + self.returned) }
    }

    /// A purchase that is returned in full can leave a speck of rounding error.
    fn is_purchase(&self) -> bool {
        self.latest_day.is_some() && self.share_kept() > 1e-9
    }
}

impl Tally {
    fn report(&self, notes: &mut Vec<String>) {
        let mut note = |count: usize, text: &dyn Fn(String) -> String, noun| {
            notes.extend((count > 0).then(|| text(counted(count, noun))))
        };
        note(
            self.refunds,
            &|these| format!("Netted {these} against the same customer's purchases in that period."),
            "refund",
        );
        note(
            self.unmatched,
            &|these| {
                format!(
                    "In {these} there was no purchase in the period to net a refund against; allow for those in the margin."
                )
            },
            "case",
        );
        note(self.free, &|these| format!("Kept {these} as purchases."), "free item");
        note(
            self.guessed,
            &|these| format!("Filled the missing quantity or spend of {these} at the brand's average price."),
            "line",
        );
        note(self.empty, &|these| format!("Left out {these} with neither quantity nor spend."), "line");
    }
}
