//! What the page shows of a project.

use crate::input::panel::PanelReading;
use crate::input::reading::Preview;
use crate::input::survey::{Segment, SurveyReading};
use crate::panel::customers::CustomerOrder;
use crate::problem::Refusal;
use crate::project::{BrandId, Curve, DriverId, InitiativeId, Kind, Mapping, Setting, Subject};
use crate::report::{Figure, Section, Topic};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What the user is looking at. It changes no figure, and is not saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub initiative: Option<InitiativeId>,
    /// A respondent or a household.
    pub person: String,
    pub search: String,
    pub order: CustomerOrder,
    pub is_rising: bool,
    pub page: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub topic: Topic,
    /// One, or all of them for the report. There are none where there is an obstacle.
    pub sections: Vec<Section>,
    pub facts: Facts,
    pub flags: Vec<Flag>,
    /// Why there are no figures.
    pub obstacle: Option<Refusal>,
}

/// Something that the user set, which is kept and is not in the figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    pub subject: Subject,
    /// That it is set aside, as a sentence.
    pub outcome: String,
    pub reason: Refusal,
}

/// What the page's controls need to know. It is empty while the data gives no analysis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// In the order that their colours go by.
    pub brands: Vec<BrandFacts>,
    /// The brand that the figures are for.
    pub focus: Option<BrandId>,
    /// The figures in force, for the settings whose defaults depend on the data.
    pub in_force: BTreeMap<Setting, f64>,
    pub levers: Vec<Lever>,
    /// A round cost for a new initiative, in proportion to the brand.
    pub usual_cost: f64,
    pub segments: Vec<Segment>,
    pub returns: BTreeMap<InitiativeId, Vec<Figure>>,
    /// In the Budget section: each initiative that shares the budget, and the curve in force for it.
    pub curves: Vec<(InitiativeId, Curve)>,
    /// "week", say.
    pub unit: String,
    pub is_firm: bool,
    /// The season in force, if one could be given.
    pub season: Option<[f64; 12]>,
    /// How much more the same customers paid for an order in the last year than in the one before.
    pub order_value_trend: Option<f64>,
    pub marketing: Vec<String>,
    /// Pages in the list of households.
    pub pages: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BrandFacts {
    pub id: BrandId,
    pub name: String,
    pub is_chosen: bool,
    /// Its share of the market, if it has figures.
    pub market_share: Option<f64>,
}

/// A driver that an initiative can shift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lever {
    pub id: DriverId,
    pub name: String,
    pub standings: BTreeMap<BrandId, Standing>,
    pub step: f64,
    pub is_price: bool,
    /// A sub-driver has none.
    pub category: Option<String>,
}

/// Where one brand stands on a driver.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub mean: f64,
    /// The lowest and highest shift that stay on the scale, and those that a slider offers.
    pub room: [f64; 2],
    pub reach: [f64; 2],
    /// A first shift, in the direction that helps.
    pub usual_shift: f64,
}

/// The content of the Data section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Data {
    pub reading: Reading,
    /// Why this reading gives no analysis.
    pub refusal: Option<Refusal>,
    /// What the analysis has to work with, in a sentence.
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    Survey(SurveyReading),
    Panel(PanelReading),
}

impl Kind {
    pub fn topics(self) -> &'static [Topic] {
        use Topic::*;
        match self {
            Self::Survey => &[Data, Drivers, Equity, Initiatives, Budget, Checks, Scenarios, Report],
            Self::Panel => &[Data, EquityOverTime, Forecast, Customers, Promotions, Checks, Scenarios, Report],
        }
    }

    /// The section that a finished analysis opens on.
    pub fn first_result(self) -> Topic {
        match self {
            Self::Survey => Topic::Equity,
            Self::Panel => Topic::EquityOverTime,
        }
    }
}

impl Page {
    pub fn is_pending(&self) -> bool {
        self.sections.iter().any(|section| section.is_pending)
    }

    pub fn flag(&self, subject: Subject) -> Option<&Flag> {
        self.flags.iter().find(|flag| flag.subject == subject)
    }
}

impl Flag {
    pub fn in_words(&self) -> String {
        format!("{} {}", self.outcome, self.reason.in_words())
    }
}

/// The parts that every reading has.
macro_rules! either {
    ($data:expr, $reading:ident => $part:expr) => {
        match &$data.reading {
            Reading::Survey($reading) => $part,
            Reading::Panel($reading) => $part,
        }
    };
}

impl Data {
    pub fn mapping(&self) -> Mapping {
        match &self.reading {
            Reading::Survey(reading) => Mapping::Survey(reading.mapping.clone()),
            Reading::Panel(reading) => Mapping::Panel(reading.mapping.clone()),
        }
    }

    pub fn preview(&self) -> &Preview {
        either!(self, reading => &reading.preview)
    }

    pub fn notes(&self) -> &[String] {
        either!(self, reading => &reading.notes)
    }

    pub fn cautions(&self) -> &[String] {
        either!(self, reading => &reading.cautions)
    }

    pub fn is_plain(&self) -> bool {
        either!(self, reading => reading.is_plain)
    }
}
