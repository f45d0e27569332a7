//! The design: one row for each respondent and brand, holding inertia, the drivers and the relationship drivers.

use super::sub_drivers::{self, SubDriver};
use crate::input::Survey;
use crate::input::survey::parent_and_child;
use serde::{Deserialize, Serialize};

pub struct Design {
    pub variables: Vec<Variable>,
    /// Drivers whose effect these data cannot show.
    pub left_out: Vec<LeftOut>,
    pub sub_drivers: Vec<SubDriver>,
    /// Respondent by brand by variable.
    pub values: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub kind: DriverKind,
    /// Each brand's mean rating. For a relationship driver, among those who bought it last.
    pub means: Vec<f64>,
    /// The standard error of each.
    pub mean_errors: Vec<f64>,
    /// The lowest and highest rating given.
    pub scale: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum DriverKind {
    /// Having been bought last.
    Inertia,
    /// Rated for every brand.
    Rating,
    /// Rated for the last brand only.
    Relationship,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct LeftOut {
    pub name: String,
    pub reason: String,
}

/// The answers to one question, brand by brand.
#[derive(Clone)]
struct Tally {
    brands: Vec<BrandTally>,
    /// Whether anyone told two brands apart on it.
    separates: bool,
}

#[derive(Clone, Copy)]
struct BrandTally {
    weight: f64,
    sum: f64,
    squares: f64,
    squared_weights: f64,
    low: f64,
    high: f64,
}

impl Design {
    pub fn new(survey: &Survey, weights: &[f64], brand_constants: bool) -> Self {
        let (brands, drivers, bonds) = (survey.brands.len(), survey.drivers.len(), survey.relationship_drivers.len());
        let (rated, related) = tally(survey, weights);
        let mut design =
            Self { variables: Vec::new(), left_out: Vec::new(), sub_drivers: Vec::new(), values: Vec::new() };
        let has_inertia = survey.has_last_brand();
        design.variables.extend(has_inertia.then(|| Variable {
            name: "Inertia".into(),
            kind: DriverKind::Inertia,
            means: Vec::new(),
            mean_errors: Vec::new(),
            scale: [0.0, 1.0],
        }));
        let mut admit = |name: &String, kind, tally: &Tally| {
            if parent_and_child(name).is_some() {
                return false;
            }
            let [low, high] = tally.scale();
            let fault = match kind {
                _ if low > high => Some("nobody rated it"),
                _ if low == high => Some("everyone gave the same rating"),
                DriverKind::Rating if !tally.separates => Some("each respondent rated every brand alike"),
                DriverKind::Rating if brand_constants && tally.brands.iter().all(|brand| brand.low >= brand.high) => {
                    Some("it differs only between brands, which the brand constants already cover")
                }
                _ => None,
            };
            match fault {
                Some(reason) => design.left_out.push(LeftOut { name: name.clone(), reason: reason.into() }),
                None => design.variables.push(tally.variable(name, kind)),
            }
            fault.is_none()
        };
        let kept: Vec<(usize, Vec<f64>)> = (0..drivers)
            .filter(|&at| admit(&survey.drivers[at], DriverKind::Rating, &rated[at]))
            .map(|at| (at, rated[at].means()))
            .collect();
        let centres: Vec<(usize, f64)> = (0..bonds)
            .filter(|&at| admit(&survey.relationship_drivers[at], DriverKind::Relationship, &related[at]))
            .map(|at| (at, related[at].mean()))
            .collect();

        let described = survey.drivers.iter().zip(&rated).map(|(name, tally)| (name, tally, DriverKind::Rating));
        let described = described.chain(
            survey
                .relationship_drivers
                .iter()
                .zip(&related)
                .map(|(name, tally)| (name, tally, DriverKind::Relationship)),
        );
        let all: Vec<Variable> = described.map(|(name, tally, kind)| tally.variable(name, kind)).collect();
        design.sub_drivers = sub_drivers::regress(survey, weights, &all, &design.variables, &mut design.left_out);

        design.values.reserve_exact(weights.len() * brands * design.variables.len());
        for (index, person) in survey.respondents.iter().enumerate() {
            for brand in 0..brands {
                let is_last = person.last_brand == Some(brand);
                let (ratings, bonds) = (
                    &survey.ratings[(index * brands + brand) * drivers..],
                    &survey.relationship_ratings[index * bonds..],
                );
                design.values.extend(has_inertia.then_some(f64::from(u8::from(is_last))));
                design.values.extend(
                    kept.iter().map(|(at, means)| if ratings[*at].is_nan() { means[brand] } else { ratings[*at] }),
                );
                design.values.extend(
                    centres
                        .iter()
                        .map(|&(at, centre)| if is_last && !bonds[at].is_nan() { bonds[at] - centre } else { 0.0 }),
                );
            }
        }
        design
    }
}

fn tally(survey: &Survey, weights: &[f64]) -> (Vec<Tally>, Vec<Tally>) {
    let (brands, drivers, bonds) = (survey.brands.len(), survey.drivers.len(), survey.relationship_drivers.len());
    let empty = Tally {
        brands: vec![
            BrandTally {
                weight: 0.0,
                sum: 0.0,
                squares: 0.0,
                squared_weights: 0.0,
                low: f64::INFINITY,
                high: f64::NEG_INFINITY
            };
            brands
        ],
        separates: false,
    };
    let (mut rated, mut related) = (vec![empty.clone(); drivers], vec![empty; bonds]);
    for (index, (person, &weight)) in survey.respondents.iter().zip(weights).enumerate() {
        let ratings = &survey.ratings[index * brands * drivers..][..brands * drivers];
        for (driver, tally) in rated.iter_mut().enumerate() {
            let mut first = f64::NAN;
            for (brand, &rating) in
                ratings[driver..].iter().step_by(drivers).enumerate().filter(|(_, rating)| !rating.is_nan())
            {
                tally.brands[brand].add(weight, rating);
                first = if first.is_nan() { rating } else { first };
                tally.separates |= rating != first;
            }
        }
        for (tally, &rating) in
            related.iter_mut().zip(&survey.relationship_ratings[index * bonds..]).filter(|(_, rating)| !rating.is_nan())
        {
            tally.brands[person.last_brand.unwrap_or(0)].add(weight, rating);
        }
    }
    (rated, related)
}

impl BrandTally {
    fn add(&mut self, weight: f64, rating: f64) {
        (self.weight, self.sum) = (self.weight + weight, self.sum + weight * rating);
        (self.squares, self.squared_weights) =
            (self.squares + weight * rating * rating, self.squared_weights + weight * weight);
        self.low = if rating < self.low { rating } else { self.low };
        self.high = if rating > self.high { rating } else { self.high };
    }
}

impl Tally {
    fn variable(&self, name: &str, kind: DriverKind) -> Variable {
        // `max` also turns the 0/0 of an unrated brand into 0.
        let error = |own: &BrandTally| {
            ((own.squares / own.weight - (own.sum / own.weight).powi(2)) * own.squared_weights / own.weight.powi(2))
                .max(0.0)
                .sqrt()
        };
        Variable {
            name: name.into(),
            kind,
            means: self.means(),
            mean_errors: self.brands.iter().map(error).collect(),
            scale: self.scale(),
        }
    }

    fn mean(&self) -> f64 {
        self.brands.iter().map(|brand| brand.sum).sum::<f64>()
            / self.brands.iter().map(|brand| brand.weight).sum::<f64>()
    }

    /// A brand that nobody rated gets the mean of all.
    fn means(&self) -> Vec<f64> {
        self.brands
            .iter()
            .map(|brand| if brand.weight > 0.0 { brand.sum / brand.weight } else { self.mean() })
            .collect()
    }

    fn scale(&self) -> [f64; 2] {
        self.brands
            .iter()
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], brand| [low.min(brand.low), high.max(brand.high)])
    }
}
