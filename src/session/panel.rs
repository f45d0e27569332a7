//! A session's requests, for a panel.

use super::{Analysis, Facts, Focus, PanelFacts, Reading, Settings, keep_brands};
use crate::assumptions::Extra;
use crate::input::panel::PanelMapping;
use crate::input::words::counted;
use crate::input::{self, Panel, Table};
use crate::jobs::{Jobs, Workers};
use crate::panel::{PanelAnalysis, PanelResult, PanelSettings};
use crate::problem::Result;
use crate::report::panel::customers::Selection;
use crate::report::panel::{Teller, checks, customers, data, equity, promotions};
use crate::report::scenarios::{self, Summary};
use crate::report::{self, Section, Topic, Writer};

const PAGE_ROWS: usize = 12;

pub fn read(
    table: &Table,
    marketing: Option<&Table>,
    mapping: &PanelMapping,
    settings: &mut PanelSettings,
    fitting: &mut dyn FnMut(),
) -> (Reading, Result<(Analysis, String)>) {
    let (reading, panel) = input::panel::read(table, marketing, mapping);
    let opened = panel.and_then(|panel| {
        fitting();
        let kept = fitted_to(&panel, settings.clone());
        let calendar = &panel.calendar;
        let brands =
            if panel.brands.len() > 1 { format!(" {}", counted(panel.brands.len(), "brand")) } else { String::new() };
        let (first, last) = (&calendar.labels[0], &calendar.labels[calendar.periods() - 1]);
        let span = if first == "1" { String::new() } else { format!(", from {first} to {last}") };
        let summary = format!(
            "{} bought{brands} over {}{span}.",
            counted(panel.buyers(), "household"),
            counted(calendar.periods(), calendar.unit_name())
        );
        let mut analysis = PanelAnalysis::new(panel);
        plain_result(&mut analysis, &kept)?;
        *settings = kept;
        Ok((Analysis::Panel(Box::new(analysis)), summary))
    });
    (Reading::Panel(reading), opened)
}

/// The settings without what the data no longer allows.
fn fitted_to(panel: &Panel, mut settings: PanelSettings) -> PanelSettings {
    let (brands, periods) =
        (panel.brands.iter().map(|brand| brand.name.clone()).collect::<Vec<_>>(), panel.calendar.periods() as u32);
    [&mut settings.margin, &mut settings.marketing_cost].into_iter().for_each(|setting| keep_brands(setting, &brands));
    settings.brands.take_if(|chosen| !chosen.iter().all(|brand| brands.contains(brand)));
    settings.warm_up_periods.take_if(|&mut warm_up| warm_up > periods);
    settings.panel_size.take_if(|&mut size| size < panel.buyers() as f64);
    settings.compare_models.take_if(|own| matches!(own, Extra::With(own) if own.calibration_periods >= Some(periods)));
    if let Some(Extra::With(promotion)) = &mut settings.promotion {
        promotion.variable.take_if(|name| !panel.marketing_names().contains(name));
    }
    settings
}

/// The figures that need no job.
fn plain_result(analysis: &mut PanelAnalysis, settings: &PanelSettings) -> Result<PanelResult> {
    let mut jobs = Jobs::default();
    jobs.defer_to(Workers::default());
    analysis.result(settings, false, &mut jobs)
}

fn in_focus(result: &PanelResult, focus: &Focus) -> usize {
    result.brands.iter().position(|brand| Some(&brand.name) == focus.brand.as_ref()).unwrap_or(0)
}

pub fn show(
    analysis: &mut PanelAnalysis,
    settings: &Settings,
    topic: Topic,
    focus: &Focus,
    jobs: &mut Jobs,
    is_report: bool,
) -> Result<(Section, Facts)> {
    let (own, promotion) = (&settings.panel, Extra::settings(&settings.panel.promotion).unwrap_or_default());
    let asked = PanelSettings {
        intervals: Some(topic == Topic::EquityOverTime),
        customers: Some(topic == Topic::Customers),
        compare_models: own.compare_models.clone().or(Some(Extra::Switch(true))).filter(|_| topic == Topic::Checks),
        promotion: (topic == Topic::Promotions).then(|| Extra::With(promotion.clone())),
        household_model: Some(topic == Topic::Promotions),
        ..own.clone()
    };
    let mut result = analysis.result(&asked, topic == Topic::EquityOverTime, jobs)?;
    if topic == Topic::Data {
        result.description = analysis.describe(&result.assumptions.brands);
    }
    if matches!(topic, Topic::EquityOverTime | Topic::Customers) {
        analysis.add_holdout_errors(&mut result, jobs);
    }
    let brand = &result.brands[in_focus(&result, focus)];
    // A search, or the order of the ids, would tell who is who.
    let plain = Focus::default();
    let focus = if is_report { &plain } else { focus };
    let selection =
        analysis.customer_list(&result.assumptions, &brand.name).filter(|_| topic == Topic::Customers).map(|list| {
            let first = focus.page * PAGE_ROWS;
            let ((page, total), slipping) = (
                list.page(focus.order, focus.is_rising, first..first + PAGE_ROWS, focus.search.trim()),
                list.slipping(8),
            );
            let story =
                list.story(&focus.person).or_else(|| list.story(&slipping.0.first().or(page.first())?.household));
            let mut selection = Selection { page, place: [first, total], slipping, story };
            if is_report {
                selection.hide_ids();
            }
            selection
        });
    let calendar = &analysis.panel.calendar;
    let teller = Teller {
        result: &result,
        brand,
        writer: Writer { currency: &settings.currency },
        unit: calendar.unit_name(),
        labels: &calendar.labels,
    };
    let section = match (topic, &selection) {
        (Topic::Data, _) => data::section(teller, analysis.panel.has_quantity),
        (Topic::EquityOverTime, _) => equity::section(teller),
        (Topic::Customers, Some(selection)) => customers::section(teller, selection),
        (Topic::Promotions, _) => promotions::section(teller, &promotion),
        (Topic::Checks, _) => checks::section(teller),
        _ => scenarios::assumptions(teller.assumptions()),
    };
    let facts = PanelFacts {
        assumptions: result.assumptions.clone(),
        all_brands: analysis.panel.brands.iter().map(|brand| brand.name.clone()).collect(),
        periods: result.periods,
        unit: calendar.unit_name().into(),
        marketing: analysis.panel.marketing_names(),
        fitted: result.brands.iter().map(|brand| brand.name.clone()).collect(),
        brand: brand.name.clone(),
        pages: selection.map_or(0, |selection| selection.place[1].div_ceil(PAGE_ROWS)),
    };
    Ok((section, Facts::Panel(facts)))
}

pub fn summary(analysis: &mut PanelAnalysis, settings: &PanelSettings, focus: &Focus) -> Result<Summary> {
    let settings = PanelSettings { promotion: None, compare_models: None, ..settings.clone() };
    plain_result(analysis, &settings).map(|result| scenarios::of_panel(&result, in_focus(&result, focus)))
}

/// The list, and the cautions that go with it.
pub fn people(
    analysis: &mut PanelAnalysis,
    settings: &Settings,
    focus: &Focus,
    jobs: &mut Jobs,
) -> Result<(report::Table, Vec<String>)> {
    let (mut result, unit) = (plain_result(analysis, &settings.panel)?, analysis.panel.calendar.unit_name());
    analysis.add_holdout_errors(&mut result, jobs);
    let list = analysis.customer_list(&result.assumptions, &result.brands[in_focus(&result, focus)].name);
    let all = list.map(|list| list.page(focus.order, focus.is_rising, 0..usize::MAX, "").0).unwrap_or_default();
    let table =
        customers::list(&all, unit, result.assumptions.basis).text("Serial number", all.iter().map(|own| &own.serial));
    Ok((table, report::panel::cautions(&result)))
}
