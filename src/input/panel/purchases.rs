//! Merging a household's lines of one brand and period into one purchase.

use super::customers::{Customers, serial};
use super::lines::{Line, Lines};
use super::{Brand, Panel, PanelReading, PanelRole as Role, Purchase, traits};
use crate::input::words::counted;
use crate::problem::{Result, refuse};
use crate::stats::weighted_mean;
use std::sync::Arc;

struct Merger<'a> {
    lines: &'a Lines<'a>,
    /// Where each household's purchase stands in the period being merged.
    slots: Vec<u32>,
    /// The brand being merged, and its mean price once a gap has called for it.
    brand_lines: &'a [Line],
    usual_price: Option<f64>,
    free: usize,
    guessed: usize,
    empty: usize,
}

/// One line, net of refunds.
#[derive(Clone, Copy)]
struct Sale {
    household: u32,
    quantity: f64,
    spend: f64,
    units: f64,
}

/// One household's lines in the period being merged.
struct Basket {
    purchase: Purchase,
    units: f32,
    /// Its place among the period's days. Without one, it bought no quantity and is no purchase.
    latest_day: Option<usize>,
}

pub fn panel(lines: Lines, reading: &mut PanelReading) -> Result<Panel> {
    let slots = vec![0; lines.customers.ids.len() + 1];
    let mut merger =
        Merger { lines: &lines, slots, brand_lines: &[], usual_price: None, free: 0, guessed: 0, empty: 0 };
    let by_brand = lines.sorted.chunk_by(|a, b| a.brand() == b.brand());
    let mut brands: Vec<Brand> =
        by_brand.map(|own| merger.brand(own)).filter(|brand| !brand.purchases.is_empty()).collect();
    let revenue = |brand: &Brand| brand.revenue.iter().map(|(_, revenue)| revenue).sum::<f64>();
    brands.sort_by_cached_key(|brand| (std::cmp::Reverse((revenue(brand) * 1e4).round() as i128), brand.name.clone()));
    merger.report(reading);
    brands.iter_mut().for_each(|brand| Arc::make_mut(&mut brand.days).sort_by_key(|day| day.tick));
    if brands.is_empty() || lines.calendar.periods() < 3 {
        let span = counted(lines.calendar.periods(), lines.calendar.unit_name());
        let fault =
            if brands.is_empty() { "no purchases are left".into() } else { format!("the purchases cover only {span}") };
        return refuse(
            fault,
            "a panel needs purchases over at least three periods; check the columns' roles, or choose shorter periods",
        );
    }
    let has_quantity = lines.sales.has_quantity();
    let mut traits = traits::of_customers(&lines);
    let households = Households::of(&mut brands, lines.customers);
    for own in &mut traits {
        own.of_household = households.numbers.iter().map(|&number| own.of_household[number as usize]).collect();
    }
    Ok(Panel {
        calendar: lines.calendar,
        looks_like_a_firm: brands.len() == 1 || !lines.names_households,
        brands,
        households,
        has_quantity,
        traits,
        currency: lines.currency,
    })
}

/// The households that made a purchase, in order of id.
#[derive(Clone)]
pub struct Households {
    ids: Vec<String>,
    /// Each one's number among all the file's customers, and how many those are.
    numbers: Vec<u32>,
    customers: usize,
    pub(super) in_whole_periods: usize,
}

impl Households {
    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// As the file has it.
    pub fn id(&self, household: u32) -> &str {
        &self.ids[household as usize]
    }

    /// What stands for it in projects and reports.
    pub fn serial(&self, household: u32) -> String {
        serial(self.numbers[household as usize], self.customers)
    }

    /// Renumbers the purchases' households from 0.
    fn of(brands: &mut [Brand], customers: Customers) -> Self {
        let mut places = vec![None; customers.ids.len() + 1];
        for purchase in brands.iter().flat_map(|brand| &*brand.purchases) {
            places[purchase.household as usize] = Some(0);
        }
        let in_whole_periods = places.iter().flatten().count();
        for purchase in brands.iter().flat_map(|brand| &*brand.late) {
            places[purchase.household as usize] = Some(0);
        }
        let mut households =
            Self { ids: Vec::new(), numbers: Vec::new(), customers: customers.ids.len(), in_whole_periods };
        for (id, number) in customers.ids.into_iter().zip(1..) {
            if let Some(place) = &mut places[number as usize] {
                *place = households.ids.len() as u32;
                households.ids.push(id);
                households.numbers.push(number);
            }
        }
        let lists = brands.iter_mut().flat_map(|brand| [&mut brand.purchases, &mut brand.days, &mut brand.late]);
        for purchase in lists.flat_map(Arc::make_mut) {
            purchase.household = places[purchase.household as usize].unwrap_or(0);
        }
        households
    }
}

impl<'a> Merger<'a> {
    fn brand(&mut self, lines: &'a [Line]) -> Brand {
        self.brand_lines = lines;
        self.usual_price = None;
        let mut brand = Brand {
            name: self.lines.brands[lines[0].brand()].clone(),
            purchases: Vec::with_capacity(lines.len()).into(),
            units: Vec::with_capacity(lines.len()),
            days: Vec::with_capacity(if self.lines.calendar.is_dated() { lines.len() } else { 0 }).into(),
            ..Brand::default()
        };
        for lines in lines.chunk_by(|a, b| a.period() == b.period()) {
            let sales = self.sales(lines);
            if lines[0].period() as usize == self.lines.calendar.periods() {
                let mut late = Brand::default();
                self.add_period(&mut late, lines, &sales);
                Arc::make_mut(&mut late.days).sort_by_key(|day| day.tick);
                brand.late = late.days;
                continue;
            }
            self.add_period(&mut brand, lines, &sales);
            for marketing in &self.lines.marketing {
                let values: Vec<f64> = lines.iter().map(|line| marketing.amounts.at(line.row())).collect();
                let sold = lines.iter().zip(&sales).zip(values).filter(|((_, sale), _)| sale.quantity > 0.0);
                let mean = weighted_mean(sold.map(|((line, sale), value)| match marketing.role {
                    Role::RegularSpend => (sale.quantity, value * self.lines.sales.kept(line.row()) / sale.quantity),
                    Role::Marketing => (1.0, value),
                    _ => (sale.quantity, if value.is_nan() { 0.0 } else { (value / marketing.whole).min(1.0) }),
                }));
                let series = brand.marketing.entry(marketing.name.clone()).or_default();
                series.extend(mean.map(|mean| (lines[0].period(), mean)));
            }
        }
        brand
    }

    /// Lines of one period lie all over the file, and a loop this short fetches many of them at once.
    fn sales(&self, lines: &[Line]) -> Vec<Sale> {
        let Lines { sales, customers, .. } = self.lines;
        let sale = |line: &Line| {
            let (row, spend) = (line.row(), sales.spends[line.row()]);
            let quantity = if sales.has_quantity() { sales.listed_quantity(row) * sales.kept(row) } else { spend };
            let units = sales.units.as_ref().map_or(quantity, |units| units.at(row).abs() * sales.kept(row));
            Sale { household: customers.of_row[row], quantity, spend, units }
        };
        lines.iter().map(sale).collect()
    }

    fn usual_price(&mut self) -> f64 {
        let price = self.usual_price.or_else(|| {
            let sales = self.brand_lines.chunks(1 << 12).flat_map(|lines| self.sales(lines));
            weighted_mean(
                sales.filter(|sale| sale.quantity > 0.0).map(|sale| (sale.quantity, sale.spend / sale.quantity)),
            )
        });
        *self.usual_price.insert(price.unwrap_or(0.0))
    }

    /// A line with any gap in its quantity or spend filled, unless it has neither.
    fn filled(&mut self, mut sale: Sale) -> Option<Sale> {
        if sale.quantity.is_nan() != sale.spend.is_nan() {
            self.guessed += 1;
            if sale.spend.is_nan() {
                sale.spend = sale.quantity * self.usual_price();
            } else {
                sale.quantity = sale.spend / self.usual_price();
            }
        }
        if sale.units.is_nan() {
            sale.units = if self.lines.sales.units.is_some() { 1.0 } else { sale.quantity };
        }
        let is_empty =
            !sale.quantity.is_finite() || sale.quantity == 0.0 && sale.spend == 0.0 && self.lines.sales.has_quantity();
        self.empty += usize::from(is_empty);
        (!is_empty).then_some(sale)
    }

    fn add_period(&mut self, brand: &mut Brand, lines: &[Line], sales: &[Sale]) {
        let mut baskets: Vec<Basket> = Vec::new();
        let mut days: Vec<Purchase> = Vec::new();
        for (line, &sale) in lines.iter().zip(sales) {
            let Some(Sale { household, quantity, spend, units }) = self.filled(sale) else { continue };
            let slot = &mut self.slots[household as usize];
            if baskets.get(*slot as usize).is_none_or(|basket| basket.purchase.household != household) {
                *slot = baskets.len() as u32;
                let purchase = Purchase { household, tick: line.period(), quantity: 0.0, spend: 0.0 };
                baskets.push(Basket { purchase, units: 0.0, latest_day: None });
            }
            let basket = &mut baskets[*slot as usize];
            basket.purchase.quantity += quantity;
            basket.purchase.spend += spend;
            basket.units += units as f32;
            let is_bought = quantity > 0.0 || !self.lines.sales.has_quantity();
            self.free += usize::from(is_bought && spend == 0.0);
            match basket.latest_day.filter(|&day| days[day].tick == u32::from(line.day())) {
                Some(day) => {
                    days[day].quantity += quantity;
                    days[day].spend += spend;
                }
                None if is_bought => {
                    basket.latest_day = Some(days.len());
                    days.push(Purchase { household, tick: line.day().into(), quantity, spend });
                }
                None => {}
            }
        }
        baskets.retain(|basket| basket.latest_day.is_some());
        Arc::make_mut(&mut brand.purchases).extend(baskets.iter().map(|basket| basket.purchase));
        brand.units.extend(baskets.iter().map(|basket| basket.units));
        if !baskets.is_empty() {
            brand.revenue.push((lines[0].period(), baskets.iter().map(|basket| basket.purchase.spend).sum()));
        }
        if self.lines.calendar.is_dated() {
            Arc::make_mut(&mut brand.days).append(&mut days);
        }
    }

    fn report(&self, reading: &mut PanelReading) {
        if self.free > 0 {
            reading.notes.push(format!("Kept {} as purchases.", counted(self.free, "free item")));
        }
        if self.guessed > 0 {
            let lines = counted(self.guessed, "line");
            reading
                .cautions
                .push(format!("Filled the missing quantity or spend of {lines} at the brand's average price."));
        }
        if self.empty > 0 {
            reading.cautions.push(format!("Left out {} with no amount.", counted(self.empty, "line")));
        }
    }
}
