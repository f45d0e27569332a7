//! Settings that go by names, as programs give them and format 1 stored them, into a project that goes by ids.

use super::*;
use crate::assumptions::{Extra, PerBrand};
use crate::panel::quantity::Basis;
use crate::panel::{CustomerBase, Horizon, PanelSettings, TimingModel};
use crate::survey::{self, SurveySettings};

/// The content of a format 1 `settings.json`. Only the half for the project's kind was ever used.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub currency: Option<String>,
    pub survey: SurveySettings,
    pub panel: PanelSettings,
    pub scenarios: Vec<NamedScenario>,
    pub colours: BTreeMap<String, u32>,
    pub logo: Option<String>,
}

#[derive(Deserialize)]
pub struct NamedScenario {
    name: String,
    survey: SurveySettings,
    panel: PanelSettings,
}

impl Settings {
    pub fn into_project(self, dataset: Dataset) -> Project {
        let mut project = Project::new(dataset, self.currency.as_deref().unwrap_or("$"));
        if project.kind() == Kind::Survey {
            project.focus = self.survey.brand.as_ref().map(|name| project.brands.enrol(name));
        }
        project.assumptions = project.assumptions_from(self.survey, self.panel);
        for NamedScenario { name, survey, panel } in self.scenarios {
            let scenario =
                Scenario { assumptions: project.assumptions_from(survey, panel), id: project.new_id(), name };
            project.scenarios.push(scenario);
        }
        project.colours = self.colours.iter().map(|(name, &colour)| (project.brands.enrol(name), colour)).collect();
        project.logo = self.logo.map(Arc::from);
        project
    }
}

impl Project {
    fn assumptions_from(&mut self, survey: SurveySettings, panel: PanelSettings) -> Assumptions {
        match self.kind() {
            Kind::Survey => self.of_survey(survey),
            Kind::Panel => self.of_panel(panel),
        }
    }

    fn of_survey(&mut self, settings: SurveySettings) -> Assumptions {
        let own = settings.brand.map(|name| self.brands.enrol(&name));
        let mut assumptions = Assumptions {
            paper_settings: settings.paper_settings == Some(true),
            choices: Choices { brand_constants: settings.brand_constants, ..Choices::default() },
            first_purchase: settings.first_purchase.unwrap_or_default(),
            compare_by: settings.compare_by,
            ..Assumptions::default()
        };
        for (name, category) in settings.categories.unwrap_or_default() {
            assumptions.categories.insert(self.drivers.enrol(&name), category);
        }
        let numbers = [
            (Setting::Population, settings.population),
            (Setting::MarketGrowth, settings.market_growth),
            (Setting::TopShare, settings.top_share),
            (Setting::EigenvalueCutoff, settings.eigenvalue_cutoff),
            (Setting::Budget, Extra::enabled(&settings.budget).and_then(|budget| budget.total)),
            (Setting::Seed, settings.seed.map(f64::from)),
        ];
        let by_brand = [
            (Setting::Margin, settings.margin),
            (Setting::DiscountRate, settings.discount_rate),
            (Setting::HorizonYears, settings.horizon_years),
            (Setting::MarginTrend, settings.margin_trend),
            (Setting::MaintenanceCost, settings.maintenance_cost),
            (Setting::MarketShare, settings.market_shares.map(PerBrand::Each)),
        ];
        self.set_all(&mut assumptions, &numbers, &by_brand);
        assumptions.set(Setting::MarketCapitalization, own, settings.market_capitalization);
        for initiative in settings.initiatives.unwrap_or_default() {
            let id = self.id_for(&initiative.name, &assumptions);
            assumptions.initiatives.push(self.of_initiative(id, initiative, own));
        }
        assumptions
    }

    fn of_panel(&mut self, settings: PanelSettings) -> Assumptions {
        let (years, is_endless) = match settings.horizon_years {
            Some(Horizon::Years(years)) => (Some(years), None),
            Some(Horizon::Forever(_)) => (None, Some(true)),
            None => (None, None),
        };
        let basis = settings.spend_model.map(|_| Basis::Spend).or(settings.quantity_model.map(|_| Basis::Quantity));
        let mut assumptions = Assumptions {
            paper_settings: settings.paper_settings == Some(true),
            choices: Choices { is_endless, view: settings.view, basis, brand_constants: None },
            brands: settings.brands.map(|names| names.iter().map(|name| self.brands.enrol(name)).collect()),
            timing_model: settings.timing_model.or(basis.map(|_| TimingModel::default())),
            is_whole_market: settings.customer_base.map(|base| base == CustomerBase::Firm),
            season: settings.season,
            size_model: settings.spend_model.or(settings.quantity_model).unwrap_or_default(),
            promotion: Extra::enabled(&settings.promotion).unwrap_or_default(),
            ..Assumptions::default()
        };
        let calibration = Extra::enabled(&settings.compare_models).and_then(|own| own.calibration_periods);
        let numbers = [
            (Setting::Population, settings.population),
            (Setting::DiscountRate, settings.discount_rate),
            (Setting::HorizonYears, years),
            (Setting::PriceTrend, settings.price_trend),
            (Setting::PeriodsPerYear, settings.periods_per_year),
            (Setting::PanelSize, settings.panel_size),
            (Setting::WarmUpPeriods, settings.warm_up_periods.map(f64::from)),
            (Setting::CalibrationPeriods, calibration.map(f64::from)),
            (Setting::Seed, settings.seed.map(f64::from)),
        ];
        let by_brand = [(Setting::Margin, settings.margin), (Setting::MarketingCost, settings.marketing_cost)];
        self.set_all(&mut assumptions, &numbers, &by_brand);
        assumptions
    }

    fn set_all(
        &mut self,
        assumptions: &mut Assumptions,
        numbers: &[(Setting, Option<f64>)],
        by_brand: &[(Setting, Option<PerBrand>)],
    ) {
        for &(setting, number) in numbers {
            assumptions.set(setting, None, number);
        }
        for (setting, given) in by_brand {
            assumptions.change(*setting, |value| match given {
                Some(PerBrand::All(number)) => value.all = Some(*number),
                Some(PerBrand::Each(each)) => {
                    value.by_brand = each.iter().map(|(name, &number)| (self.brands.enrol(name), number)).collect();
                    value.differs = *setting != Setting::MarketShare;
                }
                None => {}
            });
        }
    }

    /// An initiative of one name is the same one in every scenario, unless the scenario has that one already.
    fn id_for(&mut self, name: &str, scenario: &Assumptions) -> InitiativeId {
        let earlier = self.scenarios.iter().map(|scenario| &scenario.assumptions);
        let known = [&self.assumptions].into_iter().chain(earlier).flat_map(|assumptions| &assumptions.initiatives);
        let ids: Vec<InitiativeId> = known.filter(|known| known.name == name).map(|known| known.id).collect();
        let found = ids.into_iter().find(|&id| scenario.initiatives.iter().all(|other| other.id != id));
        found.unwrap_or_else(|| self.new_id())
    }

    fn of_initiative(&mut self, id: InitiativeId, named: survey::Initiative, own: Option<BrandId>) -> Initiative {
        let shifts = named.shifts.iter().map(|(name, &size)| Shift {
            driver: self.drivers.enrol(name),
            size,
            range: named.ranges.get(name).copied(),
            standard_error: named.standard_errors.get(name).copied(),
        });
        let shifts: Vec<Shift> = shifts.collect();
        let driver =
            named.lead().map(|(name, _)| self.drivers.enrol(name)).or(shifts.first().map(|shift| shift.driver));
        Initiative {
            id,
            brand: named.brand.map(|name| self.brands.enrol(&name)).or(own),
            name: named.name,
            cost: named.cost,
            later_costs: named.later_costs,
            shifts,
            margin_change: named.margin_change,
            spend_change: named.spend_change,
            segment: named.segment,
            curve: driver.zip(named.response).map(|(driver, response)| Curve { driver, response }),
        }
    }
}
