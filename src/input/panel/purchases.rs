//! Merging a household's lines of one brand and period into one purchase, net of refunds.

use super::lines::{Amounts, Line, Lines};
use super::{Brand, Panel, PanelReading, PanelRole as Role, Purchase};
use crate::input::file::Cells;
use crate::input::words::counted;
use crate::order::Order;
use crate::problem::{Result, refuse};
use crate::stats::weighted_mean;
use std::sync::Arc;

struct Merger<'a> {
    lines: &'a Lines<'a>,
    quantity: Option<&'a Amounts<'a>>,
    /// Where no quantity is ever negative, a negative amount is the file's way of writing a refund.
    refunds_by_amount: bool,
    /// Where each household's purchase stands in the period being merged.
    slots: Vec<u32>,
    /// The brand being merged, and its mean price once a gap has called for it.
    brand_lines: &'a [Line],
    usual_price: Option<f64>,
    tally: Tally,
}

/// One line. Its quantity and spend are both negative for a refund.
#[derive(Clone, Copy)]
struct Sale {
    quantity: f64,
    spend: f64,
    units: f64,
}

/// One household's lines in the period being merged.
struct Basket {
    /// Net of refunds.
    net: Purchase,
    spend: f64,
    units: f32,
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
        slots: vec![0; lines.names.texts().len()],
        brand_lines: &[],
        usual_price: None,
        tally: Tally::default(),
    };
    let by_brand = lines.sorted.chunk_by(|a, b| a.brand() == b.brand());
    let mut brands: Vec<Brand> =
        by_brand.map(|own| merger.brand(own)).filter(|brand| !brand.purchases.is_empty()).collect();
    let revenue = |brand: &Brand| brand.revenue.iter().map(|(_, revenue)| revenue).sum::<f64>();
    brands.order_by_key(|brand| (std::cmp::Reverse((revenue(brand) * 1e4).round() as i128), brand.name.clone()));
    merger.tally.report(&mut reading.notes);
    brands.iter_mut().for_each(|brand| Arc::make_mut(&mut brand.days).sort_by_key(|day| day.tick));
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
    let households = number_by_name(&mut brands, &lines.names);
    Ok(Panel { calendar: lines.calendar.clone(), brands, households, has_quantity: quantity.is_some() })
}

/// Renumbers the households that bought, and returns their names.
fn number_by_name(brands: &mut [Brand], names: &Cells) -> Vec<String> {
    let mut numbers = vec![None; names.texts().len()];
    brands
        .iter()
        .flat_map(|brand| &*brand.purchases)
        .for_each(|purchase| numbers[purchase.household as usize] = Some(0));
    let mut buyers: Vec<u32> = (0..numbers.len() as u32).filter(|&code| numbers[code as usize].is_some()).collect();
    buyers.order_by_key(|&code| names.text(code));
    buyers.iter().zip(0..).for_each(|(&code, number)| numbers[code as usize] = Some(number));
    for purchase in brands.iter_mut().flat_map(|brand| [&mut brand.purchases, &mut brand.days]).flat_map(Arc::make_mut)
    {
        purchase.household = numbers[purchase.household as usize].unwrap_or(0);
    }
    buyers.iter().map(|&code| names.text(code).into()).collect()
}

impl<'a> Merger<'a> {
    fn brand(&mut self, lines: &'a [Line]) -> Brand {
        (self.brand_lines, self.usual_price) = (lines, None);
        let mut brand = Brand {
            name: self.lines.brands[lines[0].brand()].clone(),
            purchases: Vec::with_capacity(lines.len()).into(),
            units: Vec::with_capacity(lines.len()),
            days: Vec::with_capacity(self.lines.calendar.first_day.map_or(0, |_| lines.len())).into(),
            ..Brand::default()
        };
        for lines in lines.chunk_by(|a, b| a.period() == b.period()) {
            let amounts = self.amounts(lines);
            self.add_period(&mut brand, lines, &amounts);
            for (name, role, column) in &self.lines.marketing {
                let weighted = amounts
                    .iter()
                    .map(|sale| sale.quantity)
                    .zip(column.of(lines))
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

    fn amounts(&self, lines: &[Line]) -> Vec<Sale> {
        let money = self.lines.money.of(lines);
        let quantities = self.quantity.map_or_else(|| money.clone(), |quantity| quantity.of(lines));
        let units = self.lines.units.as_ref().map_or_else(|| quantities.clone(), |units| units.of(lines));
        let sale = |((money, quantity), units): ((f64, f64), f64)| {
            let spend = if self.lines.is_unit_price && self.quantity.is_some() { money * units.abs() } else { money };
            if quantity < 0.0 || spend < 0.0 && self.refunds_by_amount {
                Sale { quantity: -quantity.abs(), spend: -spend.abs(), units }
            } else {
                Sale { quantity, spend, units }
            }
        };
        money.into_iter().zip(quantities).zip(units).map(sale).collect()
    }

    fn usual_price(&mut self) -> f64 {
        let price = self.usual_price.or_else(|| {
            let sales = self.brand_lines.chunks(1 << 12).flat_map(|lines| self.amounts(lines));
            let whole = sales.filter(|sale| sale.quantity > 0.0 && sale.spend >= 0.0);
            weighted_mean(whole.map(|sale| (sale.quantity, sale.spend / sale.quantity)))
        });
        *self.usual_price.insert(price.unwrap_or(0.0))
    }

    /// A line's quantity and spend with any gap filled, unless it has neither.
    fn filled(&mut self, Sale { quantity, spend, .. }: Sale) -> Option<(f64, f64)> {
        self.tally.guessed += usize::from(quantity.is_nan() != spend.is_nan());
        let spend = if spend.is_nan() { quantity * self.usual_price() } else { spend };
        let quantity = if quantity.is_nan() { spend / self.usual_price() } else { quantity };
        let is_empty = !quantity.is_finite() || quantity == 0.0 && spend == 0.0 && self.quantity.is_some();
        self.tally.empty += usize::from(is_empty);
        (!is_empty).then_some((quantity, spend))
    }

    fn add_period(&mut self, brand: &mut Brand, lines: &[Line], sales: &[Sale]) {
        let mut baskets: Vec<Basket> = Vec::new();
        let mut days: Vec<Purchase> = Vec::new();
        for ((line, &sale), household) in lines.iter().zip(sales).zip(self.lines.households(lines)) {
            let Some((quantity, spend)) = self.filled(sale) else { continue };
            let slot = &mut self.slots[household as usize];
            if baskets.get(*slot as usize).is_none_or(|basket| basket.net.household != household) {
                *slot = baskets.len() as u32;
                let net = Purchase { household, tick: line.period(), quantity: 0.0 };
                baskets.push(Basket { net, spend: 0.0, units: 0.0, returned: 0.0, latest_day: None });
            }
            let Basket { net, spend: spent, units: packs, returned, latest_day } = &mut baskets[*slot as usize];
            let units = if self.lines.units.is_some() { sale.units.copysign(quantity) } else { quantity };
            (net.quantity, *spent, *packs) = (net.quantity + quantity, *spent + spend, *packs + units as f32);
            if quantity < 0.0 {
                self.tally.refunds += 1;
                *returned -= quantity;
            } else if quantity > 0.0 || self.quantity.is_none() {
                self.tally.free += usize::from(spend == 0.0);
                match latest_day.filter(|&day| days[day].tick == u32::from(line.day())) {
                    Some(day) => days[day].quantity += quantity,
                    None => {
                        *latest_day = Some(days.len());
                        days.push(Purchase { household, tick: line.day().into(), quantity });
                    }
                }
            }
        }
        self.tally.unmatched +=
            baskets.iter().filter(|basket| basket.returned > 0.0 && basket.latest_day.is_none()).count();
        let purchases = baskets.iter().filter(|basket| basket.is_purchase());
        Arc::make_mut(&mut brand.purchases).extend(purchases.clone().map(|basket| basket.net));
        brand.units.extend(purchases.clone().map(|basket| basket.units));
        let revenue = purchases.map(|basket| basket.spend.max(0.0)).reduce(|sum, spend| sum + spend);
        brand.revenue.extend(revenue.map(|revenue| (lines[0].period(), revenue)));
        if self.lines.calendar.first_day.is_some() {
            Arc::make_mut(&mut brand.days).extend(days.into_iter().filter_map(|day| {
                let basket = &baskets[self.slots[day.household as usize] as usize];
                basket.is_purchase().then(|| Purchase { quantity: day.quantity * basket.share_kept(), ..day })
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
