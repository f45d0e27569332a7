//! What the page and its workers say to each other.

use crate::export::{Document, Picture};
use crate::input::panel::{PanelMapping, PanelReading};
use crate::input::survey::Segment;
use crate::input::survey::{SurveyMapping, SurveyReading};
use crate::jobs::{Batch, Key, Packed, Ticket, Workers};
use crate::panel::customers::CustomerOrder;
use crate::panel::{self, PanelSettings};
use crate::problem::Refusal;
use crate::report::{Figure, Section, Topic};
use crate::survey::budget::BudgetUse;
use crate::survey::george::George;
use crate::survey::{self, SurveySettings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Survey,
    Panel,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mapping {
    Survey(SurveyMapping),
    Panel(PanelMapping),
}

/// All that the user has set. Only the half for the open kind of analysis is used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub currency: String,
    pub survey: SurveySettings,
    pub panel: PanelSettings,
    pub scenarios: Vec<Scenario>,
    /// The colour chosen for each brand named, as 0xRRGGBB.
    pub colours: BTreeMap<String, u32>,
    /// A PNG, in base 64.
    pub logo: Option<String>,
    /// Whether project files hold the real ids, and not serial numbers.
    pub keep_ids: bool,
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

/// Assumptions and initiatives, kept under a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub name: String,
    pub survey: SurveySettings,
    pub panel: PanelSettings,
}

/// What the user is looking at. It changes no result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Focus {
    /// Of a panel.
    pub brand: Option<String>,
    pub initiative: usize,
    /// A respondent or a household.
    pub person: String,
    pub search: String,
    pub order: CustomerOrder,
    pub is_rising: bool,
    pub page: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Reads the files sent beside the request: the data and perhaps a panel's marketing, or a project and perhaps
    /// its latest settings.
    Open {
        mapping: Mapping,
        settings: Box<Settings>,
    },
    OpenExample {
        mapping: Mapping,
        seed: u32,
        settings: Option<Box<Settings>>,
    },
    /// Reads a saved mapping from the file beside the request, and applies it.
    Remap(Box<Settings>),
    /// Reads the open table again.
    Map {
        mapping: Mapping,
        settings: Box<Settings>,
    },
    Show {
        settings: Box<Settings>,
        topic: Topic,
        focus: Focus,
        workers: Workers,
    },
    Lesson(George),
    Absorb(Key, Vec<(u32, Packed)>),
    /// With the job's inputs in a file beside it.
    Work(Batch),
    Export(Export),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Export {
    Example {
        kind: Kind,
        seed: u32,
    },
    /// The parameters that an example was simulated from.
    Truth {
        kind: Kind,
        seed: u32,
    },
    Project(Box<Settings>),
    /// A project to keep on the device, which never holds ids.
    KeptCopy(Box<Settings>),
    /// A project's settings without its data.
    Settings(Box<Settings>),
    Mapping,
    /// Every respondent, or every household of the brand in focus.
    People(Box<Settings>, Focus),
    Workbook(Box<Document>),
    /// With a picture of each chart, in order.
    Deck(Box<Document>, Vec<Picture>),
    SurveyTemplate(Questions),
    Questionnaire(Questions),
    PanelTemplate(Questions),
}

/// What a user means to ask about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Questions {
    pub brands: Vec<String>,
    pub drivers: Vec<String>,
    pub relationship_drivers: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// More follows.
    Stage(String),
    /// More follows.
    Outcomes(Vec<(u32, Packed)>),
    /// The settings are those in force, without what the data no longer has.
    Read(Box<Data>, Box<Settings>),
    /// After a file of inputs for each ticket that has batches.
    Shown(Box<Page>, Vec<Ticket>),
    Taught(Box<Section>),
    Refused(Refusal),
    Done,
    /// More follows. It travels as a browser's file, which the page passes on unread.
    #[serde(skip)]
    File(NamedBytes),
}

/// A file's name and content.
pub type NamedBytes = (String, Vec<u8>);

/// The content of the Data section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Data {
    pub reading: Reading,
    /// Why this reading gives no analysis.
    pub refusal: Option<Refusal>,
    /// What the analysis has to work with, in a sentence.
    pub summary: String,
    /// Whether it came from a project, which holds only the columns in use.
    pub is_stored: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    Survey(SurveyReading),
    Panel(PanelReading),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub topic: Topic,
    /// One, or all of them for the report.
    pub sections: Vec<Section>,
    pub facts: Facts,
}

/// What the page's controls need to know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Facts {
    Survey(SurveyFacts),
    Panel(PanelFacts),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SurveyFacts {
    pub assumptions: survey::Assumptions,
    pub market_shares: Vec<f64>,
    pub levers: Vec<Lever>,
    /// A round cost for a new initiative, in proportion to the brand.
    pub usual_cost: f64,
    pub segments: Vec<Segment>,
    /// The budget in force and its uses, in the Budget section.
    pub budget: Option<(f64, Vec<BudgetUse>)>,
    /// Each initiative's results.
    pub returns: Vec<Vec<Figure>>,
}

/// A driver that an initiative can shift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lever {
    pub name: String,
    /// For each brand: its mean rating, and the lowest and highest shift that a slider offers.
    pub means: Vec<f64>,
    pub ranges: Vec<[f64; 2]>,
    pub step: f64,
    /// A first shift, in the direction that helps.
    pub usual_shift: f64,
    pub is_price: bool,
    /// A sub-driver has none.
    pub category: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PanelFacts {
    pub assumptions: panel::Assumptions,
    /// By falling revenue.
    pub all_brands: Vec<String>,
    pub periods: usize,
    pub unit: String,
    pub marketing: Vec<String>,
    /// The brands that have figures, and the one in focus.
    pub fitted: Vec<String>,
    pub brand: String,
    /// Pages in the list of households.
    pub pages: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            currency: "$".into(),
            survey: SurveySettings::default(),
            panel: PanelSettings::default(),
            scenarios: Vec::new(),
            colours: BTreeMap::new(),
            logo: None,
            keep_ids: false,
        }
    }
}

impl Kind {
    pub fn topics(self) -> &'static [Topic] {
        if self == Self::Survey { Topic::SURVEY } else { Topic::PANEL }
    }

    /// The section that a finished analysis opens on.
    pub fn first_result(self) -> Topic {
        if self == Self::Survey { Topic::Equity } else { Topic::EquityOverTime }
    }
}

impl Mapping {
    pub fn detected(kind: Kind) -> Self {
        if kind == Kind::Survey { Self::Survey(SurveyMapping::default()) } else { Self::Panel(PanelMapping::default()) }
    }

    pub fn kind(&self) -> Kind {
        if matches!(self, Self::Survey(_)) { Kind::Survey } else { Kind::Panel }
    }

    pub fn location(&self) -> crate::input::file::Location {
        match self {
            Self::Survey(mapping) => mapping.location(),
            Self::Panel(mapping) => mapping.location(),
        }
    }
}

impl Data {
    pub fn kind(&self) -> Kind {
        if matches!(self.reading, Reading::Survey(_)) { Kind::Survey } else { Kind::Panel }
    }

    pub fn mapping(&self) -> Mapping {
        match &self.reading {
            Reading::Survey(reading) => Mapping::Survey(reading.mapping.clone()),
            Reading::Panel(reading) => Mapping::Panel(reading.mapping.clone()),
        }
    }

    pub fn preview(&self) -> &crate::input::reading::Preview {
        match &self.reading {
            Reading::Survey(reading) => &reading.preview,
            Reading::Panel(reading) => &reading.preview,
        }
    }

    pub fn notes(&self) -> &[String] {
        match &self.reading {
            Reading::Survey(reading) => &reading.notes,
            Reading::Panel(reading) => &reading.notes,
        }
    }

    pub fn cautions(&self) -> &[String] {
        match &self.reading {
            Reading::Survey(reading) => &reading.cautions,
            Reading::Panel(reading) => &reading.cautions,
        }
    }

    pub fn is_plain(&self) -> bool {
        match &self.reading {
            Reading::Survey(reading) => reading.is_plain,
            Reading::Panel(reading) => reading.is_plain,
        }
    }
}

impl Facts {
    /// Every brand, by the number that its colour goes by.
    pub fn brands(&self) -> &[String] {
        match self {
            Self::Survey(facts) => &facts.assumptions.brands,
            Self::Panel(facts) => &facts.all_brands,
        }
    }
}

impl Reply {
    pub fn is_last(&self) -> bool {
        !matches!(self, Self::Stage(_) | Self::Outcomes(_) | Self::File(_))
    }
}
