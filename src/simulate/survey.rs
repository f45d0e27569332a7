//! A brand survey whose respondents choose by a known logit.

use crate::stats::random::Dice;
use crate::stats::{dot, softmax};
use serde::Serialize;
use std::fmt::Write;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SurveyMarket {
    pub seed: u32,
    pub respondents: usize,
    /// Whether respondents state their chances of buying each brand; if not, their next brand is observed.
    pub states_intentions: bool,
    pub inertia: f64,
    /// Departures from the logit, for testing the checks: how far the first driver's coefficient varies between
    /// people, how much more it counts for the first brand, and the spread of an error that the first two brands share.
    pub taste_spread: f64,
    pub first_brand_sensitivity: f64,
    pub shared_error: f64,
    pub drivers: Vec<Driver>,
    pub relationship_drivers: Vec<Driver>,
    pub brands: Vec<SurveyBrand>,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Driver {
    pub name: String,
    /// Utility per rating point.
    pub coefficient: f64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SurveyBrand {
    pub name: String,
    pub constant: f64,
    /// By driver, repeated if there are more drivers.
    pub mean_ratings: Vec<f64>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Segment {
    pub name: String,
    pub share: f64,
    pub purchases_per_year: f64,
    pub spend_per_purchase: f64,
    /// Rating points that this segment adds to each brand, repeated if there are more brands.
    pub leanings: Vec<f64>,
}

/// Stated chances are the shares of this many imagined purchases: unbiased, and round as people's are.
const IMAGINED_PURCHASES: usize = 20;

impl SurveyMarket {
    /// Four airlines. Skylark carries the most people, but Kestrel has those who fly often and pay more.
    pub fn airline(seed: u32) -> Self {
        let drivers = |list: &[(&str, f64)]| {
            list.iter().map(|&(name, coefficient)| Driver { name: name.into(), coefficient }).collect()
        };
        let brand = |name: &str, constant, ratings: [f64; 7]| SurveyBrand {
            name: name.into(),
            constant,
            mean_ratings: ratings.into(),
        };
        let segment = |name: &str, share, purchases_per_year, spend_per_purchase, leanings: [f64; 4]| Segment {
            name: name.into(),
            share,
            purchases_per_year,
            spend_per_purchase,
            leanings: leanings.into(),
        };
        Self {
            seed,
            respondents: 600,
            states_intentions: true,
            inertia: 1.0,
            taste_spread: 0.0,
            first_brand_sensitivity: 0.0,
            shared_error: 0.0,
            drivers: drivers(&[
                ("Cabin comfort", 0.34),
                ("Fair prices", 0.28),
                ("Convenient schedule", 0.42),
                ("Punctuality", 0.18),
                ("Ad awareness", 0.06),
                ("Ethical standards", 0.1),
                ("Image fit", 0.16),
            ]),
            relationship_drivers: drivers(&[
                ("Loyalty programme", 0.24),
                ("Personal treatment", 0.12),
                ("Trust", 0.17),
            ]),
            brands: vec![
                brand("Norvik", 0.0, [2.9, 3.2, 3.4, 3.5, 3.0, 3.3, 3.1]),
                brand("Kestrel", 0.0, [3.7, 2.5, 3.3, 3.4, 3.2, 3.2, 3.3]),
                brand("Skylark", 0.2, [2.7, 4.0, 3.0, 2.9, 3.7, 2.9, 3.1]),
                brand("Lumen", -0.1, [3.2, 3.1, 2.9, 3.1, 2.7, 3.4, 3.0]),
            ],
            segments: vec![
                segment("Leisure", 0.74, 1.6, 240.0, [0.0, -0.3, 0.35, 0.0]),
                segment("Business", 0.26, 7.0, 430.0, [0.1, 0.5, -0.45, 0.0]),
            ],
        }
    }

    /// A market in which everything that the model assumes is true.
    pub fn sound(seed: u32) -> Self {
        let mut market = Self::airline(seed);
        market.brands.iter_mut().for_each(|brand| brand.constant = 0.0);
        market
    }

    /// A sound market but for the one fault that a check looks for; `check` counts in the order of the verdicts.
    pub fn faulty(seed: u32, check: usize) -> Self {
        let mut market = Self::sound(seed);
        match check {
            0 => market.brands[0].constant = 0.4,
            1 => market.first_brand_sensitivity = 0.4,
            2 => market.taste_spread = 1.2,
            3 => market.shared_error = 2.5,
            4 => (market.respondents, market.states_intentions) = (60, false),
            _ => {
                let drivers = market.drivers.iter_mut().chain(&mut market.relationship_drivers);
                drivers.for_each(|driver| driver.coefficient = 0.0);
            }
        }
        market
    }

    /// The airline market stretched to any size, for benchmarks.
    pub fn sized(seed: u32, respondents: usize, brands: usize, drivers: usize) -> Self {
        let base = Self::airline(seed);
        let brands = (1..=brands)
            .zip(base.brands.iter().cycle())
            .map(|(n, brand)| SurveyBrand { name: format!("Brand {n}"), ..brand.clone() });
        let scale = (base.drivers.len() as f64 / drivers as f64).min(1.0);
        let drivers = (1..=drivers)
            .zip(base.drivers.iter().cycle())
            .map(|(n, driver)| Driver { name: format!("Driver {n}"), coefficient: scale * driver.coefficient });
        Self { respondents, brands: brands.collect(), drivers: drivers.collect(), ..base.clone() }
    }

    /// The survey as a file in the plain layout.
    pub fn csv(&self) -> String {
        let per_brand =
            |stem: &str| self.brands.iter().map(|brand| format!(",{stem} [{}]", brand.name)).collect::<String>();
        let mut csv = String::from("respondent,segment,last_brand,purchases_per_year,spend_per_purchase");
        csv += &if self.states_intentions { per_brand("intent") } else { ",next_brand".into() };
        csv.extend(self.drivers.iter().map(|driver| per_brand(&driver.name)));
        csv.extend(self.relationship_drivers.iter().map(|driver| format!(",{} [last brand]", driver.name)));
        let mut dice = Dice::new(self.seed);
        for respondent in 1..=self.respondents {
            // Writing to a string cannot fail.
            let _ = self.write_respondent(&mut csv, respondent, &mut dice);
        }
        csv + "\n"
    }

    fn write_respondent(&self, csv: &mut String, respondent: usize, dice: &mut Dice) -> std::fmt::Result {
        let segment = &self.segments[dice.pick(&self.segments.iter().map(|segment| segment.share).collect::<Vec<_>>())];
        // A halo round each brand makes its ratings move together, as real ones do.
        let mut answers = |means: &mut dyn Iterator<Item = f64>| {
            let halo = 0.55 * dice.normal();
            means.map(|mean| (mean + halo + 0.75 * dice.normal()).round().clamp(1.0, 5.0)).collect::<Vec<f64>>()
        };
        let leaning = self.brands.iter().zip(segment.leanings.iter().cycle());
        let ratings: Vec<Vec<f64>> = leaning
            .map(|(brand, lean)| {
                answers(&mut brand.mean_ratings.iter().cycle().take(self.drivers.len()).map(|mean| mean + lean))
            })
            .collect();
        let bonds = answers(&mut self.relationship_drivers.iter().map(|_| 3.0));
        let coefficients = |drivers: &[Driver]| drivers.iter().map(|driver| driver.coefficient).collect::<Vec<_>>();
        let slopes = coefficients(&self.drivers);
        let mut chances: Vec<f64> =
            self.brands.iter().zip(&ratings).map(|(brand, ratings)| brand.constant + dot(ratings, &slopes)).collect();
        softmax(&mut chances);
        let last = dice.pick(&chances);
        let (taste, shared) = (self.taste_spread * dice.normal(), self.shared_error * dice.normal());
        for (brand, (chance, ratings)) in chances.iter_mut().zip(&ratings).enumerate() {
            let sensitivity = taste + if brand == 0 { self.first_brand_sensitivity } else { 0.0 };
            *chance *= (sensitivity * (ratings[0] - 3.0) + if brand < 2 { shared } else { 0.0 }).exp();
        }
        let centred: Vec<f64> = bonds.iter().map(|bond| bond - 3.0).collect();
        chances[last] *= (self.inertia + dot(&centred, &coefficients(&self.relationship_drivers))).exp();

        let frequency = ((segment.purchases_per_year * (0.45 * dice.normal()).exp() * 2.0).round() / 2.0).max(0.5);
        let spend = (segment.spend_per_purchase * (0.3 * dice.normal()).exp() / 10.0).round() * 10.0;
        write!(csv, "\n{respondent},{},{},{frequency},{spend}", segment.name, self.brands[last].name)?;
        if self.states_intentions {
            let mut stated = vec![0; self.brands.len()];
            (0..IMAGINED_PURCHASES).for_each(|_| stated[dice.pick(&chances)] += 100 / IMAGINED_PURCHASES);
            stated.iter().try_for_each(|percent| write!(csv, ",{percent}"))?;
        } else {
            write!(csv, ",{}", self.brands[dice.pick(&chances)].name)?;
        }
        let by_driver = (0..self.drivers.len()).flat_map(|driver| ratings.iter().map(move |ratings| ratings[driver]));
        by_driver.chain(bonds).try_for_each(|rating| write!(csv, ",{}", rating as u8))
    }
}
