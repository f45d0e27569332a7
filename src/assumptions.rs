//! The forms of setting that both analyses have.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One figure for every brand, or one for each brand named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or an object with a number for each brand")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum PerBrand {
    All(f64),
    Each(BTreeMap<String, f64>),
}

/// A costly extra: `true` runs it with its defaults, and so does an object of its own settings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Extra<T> {
    Switch(bool),
    With(T),
}

impl<T: Clone + Default> Extra<T> {
    /// Its settings, if it is asked for.
    pub(crate) fn enabled(extra: &Option<Self>) -> Option<T> {
        match extra.as_ref()? {
            Self::Switch(is_on) => is_on.then(T::default),
            Self::With(settings) => Some(settings.clone()),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Extra<T> {
    /// By hand, because the derived form would not name a misspelt setting.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let either = serde_untagged::UntaggedEnumVisitor::new().expecting("true, false, or an object of settings");
        either
            .bool(|is_on| Ok(Self::Switch(is_on)))
            .map(|settings| settings.deserialize().map(Self::With))
            .deserialize(deserializer)
    }
}
