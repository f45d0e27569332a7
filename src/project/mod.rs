//! The user's work as one document. It changes only by a [`Command`], and every figure follows from it and its files.
//!
//! Brands, drivers and initiatives go by ids, so a name can change under them. A reference that the data no longer
//! answers stays as it is, and the session flags it.

mod assumptions;
mod command;
mod dataset;
pub mod file;
mod history;
mod initiative;
pub mod named;
mod roles;
mod roster;

pub use assumptions::{Assumptions, Choices, Setting, Value};
pub use command::{Choice, Command, Subject};
pub use dataset::{Carry, DataFile, Dataset, FileId, Kind, Mapping, Origin};
pub use history::{Gesture, History};
pub use initiative::{Change, Curve, Initiative, Shift};
pub use roster::{Found, Roster};

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl From<u32> for $name {
            fn from(number: u32) -> Self {
                Self(number)
            }
        }
    )*};
}

ids!(BrandId, DriverId, InitiativeId, ScenarioId);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Project {
    /// Never empty. The first is the one that is analysed.
    pub datasets: Vec<Dataset>,
    pub brands: Roster<BrandId>,
    pub drivers: Roster<DriverId>,
    /// Whose figures are shown. It is set as soon as the data gives brands to choose from.
    pub focus: Option<BrandId>,
    pub assumptions: Assumptions,
    pub scenarios: Vec<Scenario>,
    pub currency: String,
    /// As 0xRRGGBB.
    pub colours: BTreeMap<BrandId, u32>,
    /// A PNG, in base 64.
    pub logo: Option<Arc<str>>,
    /// Whether project files hold the real ids, and not serial numbers.
    pub keep_ids: bool,
    /// The last id given to an initiative or a scenario.
    last_id: u32,
}

/// Assumptions and initiatives, kept under a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub id: ScenarioId,
    pub name: String,
    pub assumptions: Assumptions,
}

/// The signs on offer, and the codes that each stands for.
pub const CURRENCIES: [(&str, &str); 14] = [
    ("$", "USD"),
    ("€", "EUR"),
    ("£", "GBP"),
    ("¥", "JPY|CNY|RMB"),
    ("₹", "INR|RS"),
    ("₩", "KRW"),
    ("CHF", "FR"),
    ("kr", "SEK|NOK|DKK|KR"),
    ("zł", "PLN|Zł"),
    ("R$", "BRL"),
    ("A$", "AUD"),
    ("C$", "CAD"),
    ("R", "ZAR"),
    ("AED", ""),
];

impl Project {
    pub fn new(dataset: Dataset, currency: &str) -> Self {
        Self { datasets: vec![dataset], currency: currency.into(), ..Self::default() }
    }

    pub fn dataset(&self) -> &Dataset {
        &self.datasets[0]
    }

    pub fn dataset_mut(&mut self) -> &mut Dataset {
        &mut self.datasets[0]
    }

    pub fn kind(&self) -> Kind {
        self.dataset().mapping.kind()
    }

    pub fn initiative(&self, id: InitiativeId) -> Option<&Initiative> {
        self.assumptions.initiatives.iter().find(|initiative| initiative.id == id)
    }

    /// Gives `usual` all that was meant for "the first brand" before the data was read, so that it stays with it.
    pub fn pin(&mut self, usual: BrandId) {
        let scenarios = self.scenarios.iter_mut().map(|scenario| &mut scenario.assumptions);
        for assumptions in scenarios.chain([&mut self.assumptions]) {
            for initiative in &mut assumptions.initiatives {
                initiative.brand.get_or_insert(usual);
            }
            if let Some(value) = assumptions.values.get_mut(&Setting::MarketCapitalization)
                && let Some(amount) = value.all.take()
            {
                value.by_brand.insert(usual, amount);
            }
        }
    }

    fn new_id<I: From<u32>>(&mut self) -> I {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id.into()
    }
}
