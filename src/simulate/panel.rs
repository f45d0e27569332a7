//! A grocery panel in which households follow BG/BB for each brand, and buy more while a price is cut.

use crate::stats::random::Dice;
use serde::Serialize;
use std::fmt::Write;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PanelMarket {
    pub seed: u32,
    pub households: usize,
    pub weeks: usize,
    /// How a week's price moves the chance of buying in that week; with 0 the panel is exactly BG/BB.
    pub price_elasticity: f64,
    pub brands: Vec<PanelBrand>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PanelBrand {
    pub name: String,
    /// α and β.
    pub purchase: [f64; 2],
    /// γ and δ.
    pub dropout: [f64; 2],
    /// The share of households that are customers from the start.
    pub established: f64,
    /// The share that become customers later, evenly over the weeks.
    pub newcomers: f64,
    /// The regular price of a pack.
    pub price: f64,
    /// The share of weeks in which a price cut starts.
    pub promoted: f64,
    /// How much a purchase made on promotion raises the household's chance of buying, for good.
    pub lasting_lift: f64,
}

struct Shelf {
    price: f64,
    feature: bool,
    display: bool,
}

const GRAMS: f64 = 250.0;

impl PanelMarket {
    /// Ground coffee. Tuppence sells most, but to bargain hunters who soon leave; Hearthwick's customers stay.
    pub fn grocery(seed: u32) -> Self {
        let brand = |name: &str, purchase, dropout, [established, newcomers, price, promoted]: [f64; 4]| PanelBrand {
            name: name.into(),
            purchase,
            dropout,
            established,
            newcomers,
            price,
            promoted,
            lasting_lift: 0.0,
        };
        let brands = vec![
            brand("Tuppence", [2.2, 12.0], [3.0, 90.0], [0.22, 0.75, 3.6, 0.2]),
            brand("Hearthwick", [1.3, 15.0], [0.35, 160.0], [0.2, 0.14, 4.4, 0.08]),
            brand("Marlow Roast", [1.2, 14.0], [1.2, 150.0], [0.26, 0.08, 4.0, 0.13]),
        ];
        Self { seed, households: 2_500, weeks: 138, price_elasticity: -1.6, brands }
    }

    /// One brand that nobody joins or leaves, so that its true equity never changes.
    pub fn still(seed: u32, households: usize) -> Self {
        let mut market = Self { households, ..Self::grocery(seed) };
        market.brands.truncate(1);
        let brand = &mut market.brands[0];
        (brand.established, brand.newcomers, brand.dropout) = (1.0, 0.0, [1.0, 1e9]);
        market
    }

    /// The panel as a file in the plain layout.
    pub fn csv(&self) -> String {
        let mut dice = Dice::new(self.seed);
        let mut csv = String::from("household,week,brand,units,quantity,spend,regular_spend,feature,display\n");
        let shelves: Vec<Vec<Shelf>> = self.brands.iter().map(|brand| self.shelves(brand, &mut dice)).collect();
        for household in 1..=self.households {
            let appetite = (0.55 * dice.normal() - 0.7).exp();
            for (brand, shelves) in self.brands.iter().zip(&shelves) {
                for week in self.purchase_weeks(brand, shelves, &mut dice) {
                    let Shelf { price, feature, display } = shelves[week];
                    let units = 1.0
                        + (appetite * (brand.price / price).sqrt() * -2.0 * (1.0 - dice.uniform()).ln() / 1.5)
                            .floor()
                            .min(11.0);
                    let (spend, regular) = (units * price, units * brand.price);
                    let flags = [feature, display].map(u8::from);
                    // Writing to a string cannot fail.
                    let _ = writeln!(
                        csv,
                        "{household},{},{},{units},{},{spend:.2},{regular:.2},{},{}",
                        week + 1,
                        brand.name,
                        units * GRAMS,
                        flags[0],
                        flags[1]
                    );
                }
            }
        }
        csv
    }

    fn shelves(&self, brand: &PanelBrand, dice: &mut Dice) -> Vec<Shelf> {
        let mut cut: f64 = 0.0;
        let shelf = |_| {
            let starts = dice.uniform() < brand.promoted;
            // A cut wears off over a few weeks, as shops end it one by one.
            cut = if starts { 0.12 + 0.23 * dice.uniform() } else { 0.3 * cut };
            let price = (brand.price * (1.0 - cut) * (1.0 + 0.012 * dice.normal()) * 100.0).round() / 100.0;
            Shelf {
                price,
                feature: dice.uniform() < if starts { 0.55 } else { 0.05 },
                display: dice.uniform() < if starts { 0.3 } else { 0.06 },
            }
        };
        (0..self.weeks).map(shelf).collect()
    }

    fn purchase_weeks(&self, brand: &PanelBrand, shelves: &[Shelf], dice: &mut Dice) -> Vec<usize> {
        let (mut rate, leaving) = (dice.beta(brand.purchase), dice.beta(brand.dropout));
        let lift = |week: usize| (shelves[week].price / brand.price).powf(self.price_elasticity);
        let mut week = match dice.pick(&[
            brand.established,
            brand.newcomers,
            (1.0 - brand.established - brand.newcomers).max(0.0),
        ]) {
            0 => 0,
            1 => (dice.uniform() * self.weeks as f64) as usize,
            _ => return Vec::new(),
        };
        // The wait for the first purchase must not depend on the household's own rate, or the betas would not hold.
        while week < self.weeks && dice.uniform() > 0.12 * lift(week) {
            week += 1;
        }
        let mut weeks = Vec::new();
        for (week, shelf) in shelves.iter().enumerate().skip(week) {
            if !weeks.is_empty() && dice.uniform() < leaving {
                break;
            }
            if weeks.is_empty() || dice.uniform() < rate * lift(week) {
                weeks.push(week);
                if shelf.price < 0.88 * brand.price && brand.lasting_lift != 0.0 {
                    rate += brand.lasting_lift * rate * (1.0 - 2.0 * rate).max(0.0);
                }
            }
        }
        weeks
    }
}
