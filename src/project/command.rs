//! Every way in which a project can change.

use super::roles::Shelf;
use super::*;
use crate::input::file::Location;
use crate::input::panel::PanelRole;
use crate::input::survey::SurveyColumn;
use crate::panel::View;
use crate::panel::promotion::PromotionSettings;
use crate::panel::quantity::{Basis, QuantityModel};
use crate::panel::timing::TimingModel;
use crate::survey::FirstPurchase;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Map(Box<Mapping>),
    /// With an entry for each column in its new role, or none if they are to be unused.
    SurveyRole {
        columns: Vec<String>,
        entries: Vec<SurveyColumn>,
    },
    PanelRole {
        column: String,
        role: PanelRole,
    },
    /// Reads another sheet, or from another header row.
    Relocate(Location),
    NextWave(DataFile),
    UseSavedMapping {
        name: String,
        bytes: Vec<u8>,
    },
    Marketing(Option<DataFile>),
    /// Takes the season from a file of earlier sales.
    MonthlySales(DataFile),

    Focus(BrandId),
    /// For one brand, or for all.
    Set {
        setting: Setting,
        brand: Option<BrandId>,
        value: Option<f64>,
    },
    /// Whether each brand has a figure of its own.
    Differ(Setting, bool),
    /// With none, the survey's own.
    MarketShares(BTreeMap<BrandId, f64>),
    Choose(Choice),

    /// For the brand in focus.
    AddInitiative {
        cost: f64,
        shift: Option<Shift>,
    },
    ChangeInitiative(InitiativeId, Change),
    RemoveInitiative(InitiativeId),

    KeepScenario,
    RenameScenario(ScenarioId, String),
    UseScenario(ScenarioId),
    RemoveScenario(ScenarioId),

    Currency(String),
    Colour(BrandId, u32),
    StandardColours,
    Logo(Option<Arc<str>>),
    KeepIds(bool),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    PaperSettings(bool),
    BrandConstants(bool),
    FirstPurchase(FirstPurchase),
    /// An empty one gives back the guess.
    Category(DriverId, String),
    CompareBy(Option<String>),
    WholeMarket(bool),
    Endless(bool),
    Brands(Vec<BrandId>),
    View(View),
    Season(Option<[f64; 12]>),
    TimingModel(Option<TimingModel>),
    Basis(Basis),
    SizeModel(QuantityModel),
    Promotion(PromotionSettings),
}

/// A part of the assumptions that can be set aside on its own, when the data does not allow it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Setting(Setting),
    Brands,
    Season,
    CompareBy,
    Promotion,
    Initiative(InitiativeId),
    Curve(InitiativeId),
}

impl Command {
    /// Such a command may lead to a question, and is never refused for that.
    pub fn is_about_data(&self) -> bool {
        matches!(
            self,
            Self::Map(_)
                | Self::SurveyRole { .. }
                | Self::PanelRole { .. }
                | Self::Relocate(_)
                | Self::NextWave(_)
                | Self::UseSavedMapping { .. }
                | Self::Marketing(_)
        )
    }

    /// What it sets. If that would at once be set aside, the command is refused.
    pub fn subject(&self) -> Option<Subject> {
        match self {
            Self::Set { setting, .. } => Some(Subject::Setting(*setting)),
            Self::MarketShares(_) => Some(Subject::Setting(Setting::MarketShare)),
            Self::Choose(Choice::Brands(_)) => Some(Subject::Brands),
            Self::ChangeInitiative(id, Change::Curve(_)) => Some(Subject::Curve(*id)),
            Self::ChangeInitiative(id, _) => Some(Subject::Initiative(*id)),
            _ => None,
        }
    }
}

impl Project {
    pub fn apply(&mut self, command: Command) {
        match command {
            Command::Map(mapping) => self.dataset_mut().set_mapping(*mapping),
            Command::SurveyRole { columns, entries } => self.dataset_mut().set_survey_role(&columns, entries),
            Command::PanelRole { column, role } => self.dataset_mut().set_panel_role(&column, role),
            Command::Relocate(location) => self.dataset_mut().relocate(location),
            Command::NextWave(file) => {
                let dataset = self.dataset_mut();
                dataset.carry_over();
                dataset.file = file;
            }
            Command::UseSavedMapping { name, bytes } => {
                let dataset = self.dataset_mut();
                dataset.carry = Some(Carry::FromFile { name, bytes });
                dataset.shelf = Shelf::default();
            }
            Command::Marketing(file) => self.dataset_mut().marketing = file,
            Command::MonthlySales(file) => self.dataset_mut().monthly_sales = Some(file),

            Command::Focus(brand) => self.focus = Some(brand),
            Command::Set { setting, brand, value } => self.assumptions.set(setting, brand, value),
            Command::Differ(setting, differs) => self.differ(setting, differs),
            Command::MarketShares(shares) => self.assumptions.change(Setting::MarketShare, |own| own.by_brand = shares),
            Command::Choose(choice) => self.assumptions.choose(choice),

            Command::AddInitiative { cost, shift } => {
                let name = unused_name("Initiative", self.assumptions.initiatives.iter().map(|own| &own.name));
                let initiative = Initiative::new(self.new_id(), name, self.focus);
                self.assumptions.initiatives.push(Initiative {
                    cost,
                    shifts: shift.into_iter().collect(),
                    ..initiative
                });
            }
            Command::ChangeInitiative(id, change) => {
                if let Some(initiative) = self.assumptions.initiatives.iter_mut().find(|own| own.id == id) {
                    initiative.apply(change);
                }
            }
            Command::RemoveInitiative(id) => self.assumptions.initiatives.retain(|own| own.id != id),

            Command::KeepScenario => {
                let name = unused_name("Scenario", self.scenarios.iter().map(|own| &own.name));
                let scenario = Scenario { id: self.new_id(), name, assumptions: self.assumptions.clone() };
                self.scenarios.push(scenario);
            }
            Command::RenameScenario(id, name) => {
                if let Some(scenario) = self.scenarios.iter_mut().find(|own| own.id == id && !name.is_empty()) {
                    scenario.name = name;
                }
            }
            Command::UseScenario(id) => {
                if let Some(scenario) = self.scenarios.iter().find(|own| own.id == id) {
                    self.assumptions = scenario.assumptions.clone();
                }
            }
            Command::RemoveScenario(id) => self.scenarios.retain(|own| own.id != id),

            Command::Currency(sign) => self.currency = sign,
            Command::Colour(brand, colour) => {
                self.colours.insert(brand, colour);
            }
            Command::StandardColours => self.colours.clear(),
            Command::Logo(logo) => self.logo = logo,
            Command::KeepIds(keeps) => self.keep_ids = keeps,
        }
    }

    /// Either way, the brand in focus keeps its figure. The others get theirs back.
    fn differ(&mut self, setting: Setting, differs: bool) {
        let Some(focus) = self.focus else { return };
        self.assumptions.change(setting, |value| {
            if differs {
                value.by_brand.remove(&focus);
            } else if value.of(focus) != value.all {
                for id in self.brands.ids().into_values() {
                    value.by_brand.extend(value.of(id).map(|own| (id, own)));
                }
                value.all = value.of(focus);
            }
            value.differs = differs;
        });
    }
}

impl Dataset {
    /// A survey's sheets are often its waves. A purchase file's roles and answers hold for one table only.
    fn relocate(&mut self, location: Location) {
        if self.mapping.kind() == Kind::Survey {
            self.carry_over();
        } else {
            self.mapping = Mapping::detected(Kind::Panel);
            self.shelf = Shelf::default();
        }
        self.mapping.set_location(location);
    }

    fn carry_over(&mut self) {
        self.carry = Some(Carry::FromEarlierTable);
        self.shelf = Shelf::default();
    }
}

impl Assumptions {
    pub(super) fn set(&mut self, setting: Setting, brand: Option<BrandId>, number: Option<f64>) {
        self.change(setting, |value| match (brand, number) {
            (None, _) => value.all = number,
            (Some(brand), Some(number)) => {
                value.by_brand.insert(brand, number);
            }
            (Some(brand), None) => {
                value.by_brand.remove(&brand);
            }
        });
    }

    fn choose(&mut self, choice: Choice) {
        match choice {
            // The switch makes the choices that it names, and gives the user's back. It touches no typed number.
            Choice::PaperSettings(is_on) if is_on == self.paper_settings => {}
            Choice::PaperSettings(is_on) => {
                self.paper_settings = is_on;
                let own = std::mem::replace(&mut self.choices, std::mem::take(&mut self.choices_before_paper));
                if is_on {
                    self.choices_before_paper = own;
                }
            }
            Choice::BrandConstants(is_on) => self.choices.brand_constants = Some(is_on),
            Choice::FirstPurchase(timing) => self.first_purchase = timing,
            Choice::Category(driver, category) if category.is_empty() => {
                self.categories.remove(&driver);
            }
            Choice::Category(driver, category) => {
                self.categories.insert(driver, category);
            }
            Choice::CompareBy(column) => self.compare_by = column,
            Choice::WholeMarket(is_on) => self.is_whole_market = Some(is_on),
            Choice::Season(season) => self.season = season,
            Choice::Endless(is_on) => self.choices.is_endless = Some(is_on),
            Choice::Brands(brands) => self.brands = Some(brands),
            Choice::View(view) => self.choices.view = Some(view),
            Choice::TimingModel(model) => self.timing_model = model,
            Choice::Basis(basis) => self.choices.basis = Some(basis),
            Choice::SizeModel(model) => self.size_model = model,
            Choice::Promotion(promotion) => self.promotion = promotion,
        }
    }
}

fn unused_name<'a>(stem: &str, taken: impl ExactSizeIterator<Item = &'a String> + Clone) -> String {
    let mut names = (taken.len() + 1..).map(|number| format!("{stem} {number}"));
    names.find(|name| taken.clone().all(|other| other != name)).unwrap_or_default()
}
