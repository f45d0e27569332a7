//! The checks and defaults that the settings of both analyses share.

use crate::assumptions::PerBrand;
use crate::input::words;
use crate::problem::{Result, quoted, quoted_list, refuse};
use std::ops::RangeInclusive;

pub const DISCOUNT_RATE: f64 = 0.10;
pub const HORIZON_YEARS: f64 = 3.0;
pub const SEED: u32 = 2004;

/// What a setting may be, and how to say so.
pub struct Bounds {
    pub range: RangeInclusive<f64>,
    pub expected: &'static str,
}

pub const FRACTION: Bounds = Bounds { range: 0.0..=1.0, expected: "a fraction from 0 to 1, such as 0.15 for 15%" };
pub const MARGIN: Bounds =
    Bounds { range: 1e-9..=1.0, expected: "a fraction above 0 and up to 1, such as 0.15 for 15%" };
pub const CHANGE: Bounds = Bounds { range: -0.99..=1.0, expected: "a fraction from -0.99 to 1, such as 0.02 for 2%" };
pub const YEARS: Bounds = Bounds { range: 0.0..=100.0, expected: "from 0 to 100 years" };
pub const PEOPLE: Bounds = Bounds { range: 1.0..=1e11, expected: "a number of customers from 1 to 100 billion" };
pub const MONEY: Bounds = Bounds { range: 0.0..=1e30, expected: "an amount of 0 or more" };

impl Bounds {
    pub fn check(&self, setting: &str, value: f64) -> Result<f64> {
        if self.range.contains(&value) {
            return Ok(value);
        }
        refuse(format!("{} cannot be {value}", in_words(setting)), format!("it must be {}", self.expected))
    }

    pub fn or(&self, setting: &str, value: Option<f64>, default: f64) -> Result<f64> {
        value.map_or(Ok(default), |value| self.check(setting, value))
    }

    /// The figure given for each of `brands`, if any.
    pub fn given(&self, setting: &str, value: Option<&PerBrand>, brands: &[String]) -> Result<Vec<Option<f64>>> {
        let mut values = vec![None; brands.len()];
        match value {
            None => {}
            Some(PerBrand::All(value)) => values.fill(Some(self.check(setting, *value)?)),
            Some(PerBrand::Each(each)) => {
                for (name, &value) in each {
                    values[find("brand", brands, name)?] = Some(self.check(&format!("{setting} of {name}"), value)?);
                }
            }
        }
        Ok(values)
    }

    pub fn each(&self, setting: &str, value: Option<&PerBrand>, brands: &[String], default: f64) -> Result<Vec<f64>> {
        Ok(self.given(setting, value, brands)?.into_iter().map(|value| value.unwrap_or(default)).collect())
    }
}

/// `horizonYears` as `horizon years (horizonYears)`. The page leaves out what is in brackets.
pub fn in_words(setting: &str) -> String {
    let (name, rest) = setting.split_at(setting.find(' ').unwrap_or(setting.len()));
    if !name.contains(char::is_uppercase) {
        return setting.into();
    }
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() {
            words.push(' ');
        }
        words.push(letter.to_ascii_lowercase());
    }
    format!("{words} ({name}){rest}")
}

/// The position of `name` among the things of one `kind`, or a refusal that lists them.
pub fn find<S: AsRef<str>>(kind: &str, names: &[S], name: &str) -> Result<usize> {
    if let Some(index) = words::position(names, name) {
        return Ok(index);
    }
    let hint = match words::nearest(names, name) {
        Some(near) => format!("did you mean {}?", quoted(near)),
        None if names.is_empty() => format!("this file has no {kind}"),
        None => format!("choose from {}", quoted_list(names)),
    };
    refuse(format!("there is no {kind} called {}", quoted(name)), hint)
}

/// The present value of 1 a year, paid evenly over `years`; `None` is for ever.
pub fn annuity(rate: f64, years: Option<f64>) -> f64 {
    let force = rate.ln_1p();
    match years {
        Some(years) if force == 0.0 => years,
        Some(years) => -(-force * years).exp_m1() / force,
        None => 1.0 / force,
    }
}
