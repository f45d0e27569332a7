//! The checks and defaults that the settings of both analyses share.

use crate::input::words;
use crate::problem::{Result, quoted, quoted_list, refuse};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub const DISCOUNT_RATE: f64 = 0.10;
pub const HORIZON_YEARS: f64 = 3.0;
pub const SEED: u32 = 2004;

/// One figure for every brand, or one for each brand named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", untagged, expecting = "expected a number, or an object with a number for each brand")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum PerBrand {
    All(f64),
    Each(BTreeMap<String, f64>),
}

/// A costly extra: `true` runs it with its defaults, and so does an object of its own settings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(remote = "Self", untagged)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Extra<T> {
    Switch(bool),
    With(T),
}

impl<T: Clone + Default> Extra<T> {
    /// Its settings, if it is asked for.
    pub fn settings(extra: &Option<Self>) -> Option<T> {
        match extra.as_ref()? {
            Self::Switch(is_on) => is_on.then(T::default),
            Self::With(settings) => Some(settings.clone()),
        }
    }
}

impl<'de, T: Deserialize<'de>> Extra<T> {
    /// By hand, because the derived form would not name a misspelt setting.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let either = serde_untagged::UntaggedEnumVisitor::new().expecting("true, false, or an object of settings");
        either
            .bool(|is_on| Ok(Self::Switch(is_on)))
            .map(|settings| settings.deserialize().map(Self::With))
            .deserialize(deserializer)
    }
}

/// Leaves a two-variant setting bare in JSON and JavaScript, and tags it in the workers' messages, whose binary
/// format cannot tell a value's type from the value.
macro_rules! tagged_in_messages {
    ($name:ident $(<$inner:ident>)?, $first:ident, $second:ident) => {
        impl$(<$inner: Serialize>)? Serialize for $name$(<$inner>)? {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                match self {
                    _ if to.is_human_readable() => Self::serialize(self, to),
                    Self::$first(value) => Ok::<_, ()>(value).serialize(to),
                    Self::$second(value) => Err::<(), _>(value).serialize(to),
                }
            }
        }

        impl<'de $(, $inner: Deserialize<'de>)?> Deserialize<'de> for $name$(<$inner>)? {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                if from.is_human_readable() {
                    return Self::deserialize(from);
                }
                Ok(std::result::Result::deserialize(from)?.map_or_else(Self::$second, Self::$first))
            }
        }
    };
}
pub(crate) use tagged_in_messages;

tagged_in_messages!(PerBrand, All, Each);
tagged_in_messages!(Extra<T>, Switch, With);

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
        refuse(format!("{setting} cannot be {value}"), format!("it must be {}", self.expected))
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
