//! A session's requests, for a survey.

use super::{Analysis, Facts, Focus, Lever, Reading, Settings, SurveyFacts, keep_brands};
use crate::assumptions::Extra;
use crate::input::survey::SurveyMapping;
use crate::input::words::{counted, mentions, plain};
use crate::input::{self, Survey, Table};
use crate::jobs::Jobs;
use crate::problem::{Result, quoted_list};
use crate::report::scenarios::{self, Summary};
use crate::report::survey::{budget, checks, drivers, equity, initiatives};
use crate::report::{self, Section, Topic, Writer};
use crate::survey::design::DriverKind;
use crate::survey::{Initiative, SurveyAnalysis, SurveyResult, SurveySettings};

pub fn read(
    table: &Table,
    mapping: &SurveyMapping,
    settings: &mut SurveySettings,
    fitting: &mut dyn FnMut(),
) -> (Reading, Result<(Analysis, String)>) {
    let (mut reading, survey) = input::survey::read(table, mapping);
    let opened = survey.and_then(|survey| {
        fitting();
        let mut kept = fitted_to(&survey, settings.clone(), &mut reading.notes);
        let mut analysis = SurveyAnalysis::new(survey);
        let result = analysis.result(
            &SurveySettings { initiatives: None, categories: None, ..plain_settings(&kept) },
            &mut Jobs::default(),
        )?;
        kept.categories.iter_mut().for_each(|categories| {
            categories.retain(|name, _| result.drivers.iter().any(|driver| driver.name == *name))
        });
        let lost: Vec<String> = kept
            .initiatives
            .iter_mut()
            .flatten()
            .flat_map(|initiative| prune(initiative, &result, &analysis.survey))
            .collect();
        if !lost.is_empty() {
            reading.notes.push(format!(
                "Took {} out of your initiatives, because the data no longer allows it. Undo brings it back.",
                quoted_list(&lost)
            ));
        }
        *settings = kept;
        let drivers = result.drivers.iter().filter(|driver| driver.kind != DriverKind::Inertia).count();
        let summary = format!(
            "{} rated {} on {}.",
            counted(result.respondents, "respondent"),
            counted(result.brands.len(), "brand"),
            counted(drivers, "driver")
        );
        Ok((Analysis::Survey(Box::new(analysis)), summary))
    });
    (Reading::Survey(reading), opened)
}

/// The settings without the brands and segments that the data no longer has.
fn fitted_to(survey: &Survey, mut settings: SurveySettings, notes: &mut Vec<String>) -> SurveySettings {
    let brands = &survey.brands;
    let by_brand = [
        &mut settings.margin,
        &mut settings.discount_rate,
        &mut settings.horizon_years,
        &mut settings.margin_trend,
        &mut settings.maintenance_cost,
    ];
    by_brand.into_iter().for_each(|setting| keep_brands(setting, brands));
    settings.brand.take_if(|brand| !brands.contains(brand));
    settings.compare_by.take_if(|column| survey.segments.iter().all(|segment| segment.column != *column));
    if settings
        .market_shares
        .take_if(|shares| shares.len() != brands.len() || !brands.iter().all(|brand| shares.contains_key(brand)))
        .is_some()
    {
        notes.push("The brands have changed, so the market shares are the survey's own again.".into());
    }
    settings
}

/// Takes from an initiative what the data no longer allows, and returns the names.
fn prune(initiative: &mut Initiative, result: &SurveyResult, survey: &Survey) -> Vec<String> {
    let mut lost: Vec<String> = initiative.brand.take_if(|brand| !survey.brands.contains(brand)).into_iter().collect();
    lost.extend(initiative.segment.take_if(|name| survey.segments.iter().all(|segment| segment.name != *name)));
    let brand = survey
        .brands
        .iter()
        .position(|brand| Some(brand) == initiative.brand.as_ref())
        .unwrap_or(result.assumptions.own_brand);
    let fits = |name: &String, shift: f64| {
        scales(result).any(|(own, means, [low, high])| {
            own == name && (low - 1e-9..=high + 1e-9).contains(&(means[brand] + shift))
        })
    };
    lost.extend(initiative.shifts.extract_if(.., |name, shift| !fits(name, *shift)).map(|(name, _)| name));
    initiative
        .ranges
        .retain(|name, ends| initiative.shifts.contains_key(name) && ends.iter().all(|&end| fits(name, end)));
    initiative.standard_errors.retain(|name, _| initiative.shifts.contains_key(name));
    lost
}

/// Each driver and sub-driver's name, mean ratings and scale.
fn scales(result: &SurveyResult) -> impl Iterator<Item = (&String, &[f64], [f64; 2])> {
    let drivers = result
        .drivers
        .iter()
        .filter(|driver| driver.kind != DriverKind::Inertia)
        .map(|driver| (&driver.name, &driver.mean_ratings[..], driver.scale));
    drivers.chain(result.sub_drivers.iter().map(|sub| (&sub.name, &sub.mean_ratings[..], sub.scale)))
}

/// Without the extras that the page keeps its choices in.
fn plain_settings(settings: &SurveySettings) -> SurveySettings {
    SurveySettings { budget: None, compare_by: None, ..settings.clone() }
}

pub fn show(
    analysis: &mut SurveyAnalysis,
    settings: &Settings,
    topic: Topic,
    focus: &Focus,
    jobs: &mut Jobs,
    is_report: bool,
) -> Result<(Section, Facts)> {
    let own = &settings.survey;
    let mut asked = SurveySettings {
        details: Some(matches!(topic, Topic::Drivers | Topic::Equity)),
        intervals: Some(topic == Topic::Initiatives),
        compare_by: own
            .compare_by
            .clone()
            .or(analysis.survey.segments.first().map(|segment| segment.column.clone()))
            .filter(|_| topic == Topic::Drivers),
        budget: own.budget.clone().or(Some(Extra::Switch(true))).filter(|_| topic == Topic::Budget),
        checks: Some(topic == Topic::Checks),
        ..own.clone()
    };
    let (mut result, mut fault) = (analysis.result(&asked, jobs), None);
    // A response curve can go stale when its initiative changes, and this is the section in which it is mended.
    if let (Err(refusal), Topic::Budget) = (&result, topic) {
        fault = refusal
            .problems
            .first()
            .map(|problem| format!("The response curves are set aside: {}; {}.", problem.fault, problem.hint));
        asked.initiatives.iter_mut().flatten().for_each(|initiative| initiative.response = None);
        result = analysis.result(&asked, jobs);
    }
    let (mut result, writer) = (result?, Writer { currency: &settings.currency });
    if matches!(topic, Topic::Drivers | Topic::Equity | Topic::Initiatives | Topic::Budget) {
        result.fails_holdout = analysis.fails_holdout(&result.assumptions, jobs);
    }
    let mut section = match topic {
        Topic::Drivers => drivers::section(&result, writer),
        Topic::Equity => {
            let mut working = analysis.working(&result.assumptions, focus.person.trim());
            // A report is handed on, so it knows people only by their serial numbers.
            if let Some(working) = working.as_mut().filter(|_| is_report) {
                working.respondent.name = working.respondent.serial.to_string();
            }
            equity::section(&result, working.as_ref(), writer)
        }
        Topic::Initiatives => {
            initiatives::section(&result, own.initiatives.as_deref().unwrap_or_default(), focus.initiative, writer)
        }
        Topic::Budget => budget::section(&result, writer),
        Topic::Checks => checks::section(&result),
        Topic::Report => scenarios::assumptions(report::survey::assumptions(&result)),
        _ => Section::default(),
    };
    section.cautions.extend(fault);
    let facts = SurveyFacts {
        market_shares: result.brands.iter().map(|brand| brand.market_share).collect(),
        levers: scales(&result).map(|scale| lever(&result, scale)).collect(),
        usual_cost: power_of_ten(result.brands[result.assumptions.own_brand].customer_equity / 30.0).max(1.0),
        returns: result.initiatives.iter().map(|initiative| initiatives::figures(initiative, writer)).collect(),
        segments: analysis.survey.segments.clone(),
        budget: result.budget.map(|budget| (budget.total, budget.uses)),
        assumptions: result.assumptions,
    };
    Ok((section, Facts::Survey(facts)))
}

pub fn summary(analysis: &mut SurveyAnalysis, settings: &SurveySettings) -> Result<Summary> {
    analysis.result(&plain_settings(settings), &mut Jobs::default()).map(|result| scenarios::of_survey(&result))
}

/// The list, and the cautions that go with it.
pub fn people(
    analysis: &mut SurveyAnalysis,
    settings: &Settings,
    jobs: &mut Jobs,
) -> Result<(report::Table, Vec<String>)> {
    let asked = SurveySettings { customers: Some(true), ..plain_settings(&settings.survey) };
    let mut result = analysis.result(&asked, &mut Jobs::default())?;
    result.fails_holdout = analysis.fails_holdout(&result.assumptions, jobs);
    Ok((equity::list(&result), report::survey::cautions(&result)))
}

/// A slider reaches a quarter of the scale either way, and never off it.
fn lever(result: &SurveyResult, (name, means, [low, high]): (&String, &[f64], [f64; 2])) -> Lever {
    let driver = result.drivers.iter().find(|driver| driver.name == *name);
    let (reach, step) = ((high - low) / 4.0, power_of_ten((high - low) / 100.0));
    let in_steps =
        |shift: f64| ((shift.clamp(-reach, reach) / step * (1.0 + 1e-12)).trunc() * step * 1e9).round() / 1e9;
    Lever {
        name: name.clone(),
        means: means.into(),
        ranges: means.iter().map(|mean| [in_steps(low - mean), in_steps(high - mean)]).collect(),
        step,
        usual_shift: in_steps((high - low) / 40.0).copysign(driver.map_or(1.0, |driver| driver.coefficient)),
        is_price: mentions(
            &plain(name),
            "price*|pricing|fare*|cost*|cheap*|expensive|afford*|value for money|discount*",
        ),
        category: driver.and_then(|driver| driver.category.clone()),
    }
}

fn power_of_ten(below: f64) -> f64 {
    format!("1e{}", (below.log10() + 1e-9).floor()).parse().unwrap_or(0.0)
}
