//! A panel's sections, and the queries that each is made from.

mod settings;

use super::study::{Answers, Contents, People, Sections, Study, View};
use super::{BrandFacts, Facts, Flag, Reading, Selection};
use crate::analysis::Analysis;
use crate::input::Panel;
use crate::input::panel::brand_key;
use crate::input::words::counted;
use crate::jobs::Jobs;
use crate::panel::analysis::{PanelAnalysis, PanelQuery as Query};
use crate::panel::promotion::PromotionSettings;
use crate::panel::{CustomerBase, CustomerList, PanelResult};
use crate::problem::{Result, quoted, refuse};
use crate::project::{Found, Setting};
use crate::report::panel::customers::Households;
use crate::report::panel::{PanelContext, checks, customers, data, equity, forecast, promotions};
use crate::report::scenarios::{self, Summary};
use crate::report::{self, Section, Topic, Writer};
use settings::resolve;
use std::collections::{BTreeMap, BTreeSet};

const PAGE_ROWS: usize = 12;
const SLIPPING_ROWS: usize = 8;

fn queries(topic: Topic, promotion: &PromotionSettings) -> Vec<Query> {
    match topic {
        Topic::Data => vec![Query::Description],
        Topic::EquityOverTime => vec![Query::Record, Query::Refits, Query::Intervals],
        Topic::Forecast => vec![Query::Record],
        Topic::Customers => vec![Query::Thirds, Query::Record],
        Topic::Promotions => vec![Query::Promotions(promotion.clone()), Query::HouseholdModel(promotion.clone())],
        Topic::Checks => vec![Query::Trials],
        _ => Vec::new(),
    }
}

impl Study for PanelAnalysis {
    fn contents(&self, reading: &Reading) -> Contents {
        let (panel, calendar) = (&self.panel, &self.panel.calendar);
        let mut spellings: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        if let Reading::Panel(reading) = reading {
            for answer in &reading.brand_answers {
                spellings
                    .entry(answer.brand.as_deref().unwrap_or_default())
                    .or_default()
                    .insert(brand_key(&answer.text));
            }
        }
        let brands = panel.brands.iter().map(|brand| Found {
            name: brand.name.clone(),
            sources: spellings.remove(brand.name.as_str()).unwrap_or_default(),
        });
        let bought =
            if panel.brands.len() > 1 { format!(" {}", counted(panel.brands.len(), "brand")) } else { String::new() };
        let (first, last) = (&calendar.labels[0], &calendar.labels[calendar.periods() - 1]);
        let span = if first == "1" { String::new() } else { format!(", from {first} to {last}") };
        let summary = format!(
            "{} bought{bought} over {}{span}.",
            counted(panel.buyers(), if panel.looks_like_a_firm { "customer" } else { "household" }),
            counted(calendar.periods(), calendar.unit_name())
        );
        Contents {
            brands: brands.collect(),
            drivers: Vec::new(),
            people: panel.buyers_in_whole_periods(),
            summary,
            currency: panel.currency.clone(),
        }
    }

    fn show(&mut self, view: View, topics: &[Topic], jobs: &mut Jobs) -> Result<Sections> {
        let resolved = resolve(&self.panel, view);
        let mut result = self.fit(&resolved.settings)?;
        let mut shown =
            Sections { facts: facts(&self.panel, view, &result), flags: resolved.flags, ..Sections::default() };
        let place = match in_focus(view, &result) {
            Ok(place) => place,
            Err(refusal) => return Ok(Sections { obstacle: Some(refusal), ..shown }),
        };
        shown.facts.focus = view.project.brands.ids().get(result.brands[place].name.as_str()).copied();
        if let Some(blend) = &result.brands[place].blend {
            shown.facts.order_value_trend = blend.order_value_trend;
            if result.assumptions.is_dated && blend.renewal_days.is_empty() {
                shown.facts.season = Some(blend.season.unwrap_or([1.0; 12]).map(|month| (100.0 * month).round()));
            }
        }
        for &topic in topics {
            let answers =
                Answers::ask(self, queries(topic, &resolved.promotion), &resolved.settings, &mut result, jobs);
            let brand = &result.brands[place];
            let mut listed = None;
            if topic == Topic::Customers {
                listed = Some(households(&self.customer_list(&result.assumptions, brand)?, view));
            }
            let context = PanelContext {
                result: &result,
                brand,
                writer: Writer { currency: &view.project.currency },
                unit: self.panel.calendar.unit_name(),
                labels: &self.panel.calendar.labels,
                pending: &answers.pending,
            };
            let section = match (topic, listed) {
                (Topic::Data, _) => data::section(context, self.panel.has_quantity),
                (Topic::EquityOverTime, _) => equity::section(context),
                (Topic::Forecast, _) => forecast::section(context),
                (_, Some(listed)) => {
                    shown.facts.pages = listed.total.div_ceil(PAGE_ROWS);
                    customers::section(context, &listed)
                }
                (Topic::Promotions, _) => promotions::section(context, &resolved.promotion),
                (Topic::Checks, _) => checks::section(context),
                (Topic::Report, _) => scenarios::assumptions(context.assumptions()),
                _ => Section::default(),
            };
            shown.sections.push(answers.mark(section));
        }
        Ok(shown)
    }

    fn summary(&mut self, view: View) -> Result<Summary> {
        let resolved = resolve(&self.panel, view);
        let result = self.fit(&resolved.settings)?;
        let summary = scenarios::of_panel(&result, &result.brands[in_focus(view, &result)?]);
        Ok(Summary { cautions: Flag::beside(&resolved.flags, Topic::Scenarios), ..summary })
    }

    fn people(&mut self, view: View, jobs: &mut Jobs) -> Result<People> {
        let resolved = resolve(&self.panel, view);
        let mut result = self.fit(&resolved.settings)?;
        Answers::ask(self, vec![Query::Record], &resolved.settings, &mut result, jobs);
        let list = self.customer_list(&result.assumptions, &result.brands[in_focus(view, &result)?])?;
        let all = list.all(view.selection.order, view.selection.is_rising);
        let table = customers::full_list(&all, self.panel.calendar.unit_name(), &result.assumptions);
        let cautions = [report::panel::cautions(&result), Flag::beside(&resolved.flags, Topic::Customers)].concat();
        let is_firm = result.assumptions.customer_base == CustomerBase::Firm;
        Ok(People { name: if is_firm { "customers" } else { "households" }, table, cautions })
    }
}

/// The place of the brand in focus among the result's.
fn in_focus(view: View, result: &PanelResult) -> Result<usize> {
    if let Some(refusal) = view.lost_focus() {
        return Err(refusal);
    }
    if let Some(unfitted) = result.unfitted.iter().find(|brand| Some(brand.name.as_str()) == view.focus()) {
        let fault = format!("{} cannot be valued: {}", quoted(&unfitted.name), unfitted.reason);
        return refuse(fault, "choose another brand or model");
    }
    Ok(result.brands.iter().position(|brand| Some(brand.name.as_str()) == view.focus()).unwrap_or(0))
}

fn households(list: &CustomerList, view: View) -> Households {
    // A search, or the order of the ids, would tell who is who.
    let selection = if view.is_report { &Selection::default() } else { view.selection };
    let rows = |page: usize| {
        let first = page * PAGE_ROWS;
        (first, list.page(selection.order, selection.is_rising, first..first + PAGE_ROWS, selection.search.trim()))
    };
    let (mut first, (mut page, total)) = rows(selection.page);
    // The list may have shrunk under the page that the user was on.
    if page.is_empty() && first > 0 {
        (first, (page, _)) = rows(total.saturating_sub(1) / PAGE_ROWS);
    }
    let slipping = list.slipping(SLIPPING_ROWS);
    let story = list
        .story(&selection.person)
        .or_else(|| list.story(&slipping.most_at_risk.first().or(page.first())?.household));
    let mut households = Households { page, first, total, slipping, story };
    if view.is_report {
        households.hide_ids();
    }
    households
}

fn facts(panel: &Panel, view: View, result: &PanelResult) -> Facts {
    let (ids, assumptions) = (view.project.brands.ids(), &result.assumptions);
    let valued = |name: &String| result.brands.iter().find(|own| own.name == *name);
    let brands = panel.brands.iter().filter_map(|brand| {
        Some(BrandFacts {
            id: *ids.get(brand.name.as_str())?,
            name: brand.name.clone(),
            is_chosen: assumptions.brands.contains(&brand.name),
            market_share: valued(&brand.name).map(|own| own.market_share),
        })
    });
    let in_force = [
        (Setting::Population, assumptions.population),
        (Setting::PanelSize, assumptions.panel_size),
        (Setting::WarmUpPeriods, assumptions.warm_up_periods.into()),
        (Setting::CalibrationPeriods, assumptions.calibration_periods.into()),
    ];
    Facts {
        brands: brands.collect(),
        in_force: in_force.into(),
        unit: panel.calendar.unit_name().into(),
        is_firm: assumptions.customer_base == CustomerBase::Firm,
        marketing: panel.marketing_names(),
        ..Facts::default()
    }
}
