//! A project's assumptions as a survey's settings. What the data does not allow is set aside and flagged.

use crate::problem::{Problem, Result, quoted, quoted_list, refuse};
use crate::project::{self, InitiativeId, Setting, Subject};
use crate::session::Flag;
use crate::session::study::View;
use crate::survey::analysis::SurveyAnalysis;
use crate::survey::settings::market_shares;
use crate::survey::{Initiative, Judgement, ResponseCurve, SurveySettings};
use std::collections::BTreeMap;

pub struct Resolved {
    pub settings: SurveySettings,
    /// Of the settings' initiatives.
    pub ids: Vec<InitiativeId>,
    pub flags: Vec<Flag>,
}

pub fn resolve(analysis: &mut SurveyAnalysis, view: View) -> Result<Resolved> {
    let (own, mut flags) = (view.assumptions, Vec::new());
    let capitalization = own.value(Setting::MarketCapitalization);
    let mut settings = SurveySettings {
        paper_settings: Some(own.paper_settings),
        brand: view.focus().map(String::from),
        population: own.number(Setting::Population),
        margin: view.per_brand(Setting::Margin, &mut flags),
        discount_rate: view.per_brand(Setting::DiscountRate, &mut flags),
        horizon_years: view.per_brand(Setting::HorizonYears, &mut flags),
        market_shares: shares(view, &analysis.survey.brands, &mut flags),
        eigenvalue_cutoff: own.number(Setting::EigenvalueCutoff),
        brand_constants: own.choices.brand_constants,
        margin_trend: view.per_brand(Setting::MarginTrend, &mut flags),
        maintenance_cost: view.per_brand(Setting::MaintenanceCost, &mut flags),
        market_growth: own.number(Setting::MarketGrowth),
        first_purchase: Some(own.first_purchase),
        market_capitalization: view
            .project
            .focus
            .and_then(|id| capitalization.by_brand.get(&id).copied())
            .or(capitalization.all),
        top_share: own.number(Setting::TopShare),
        compare_by: compared(view, analysis, &mut flags),
        seed: view.whole_number(Setting::Seed),
        ..SurveySettings::default()
    };
    let estimated = analysis.driver_names(&settings)?;
    let categories = own.categories.iter().filter_map(|(&id, category)| {
        let name = view.project.drivers.name_in_data(id).filter(|name| estimated.iter().any(|own| own == name))?;
        Some((name.to_string(), category.clone()))
    });
    settings.categories = Some(categories.collect());

    let (mut initiatives, mut ids) = (Vec::new(), Vec::new());
    for own in &own.initiatives {
        let set_aside = |reason| Flag {
            subject: Subject::Initiative(own.id),
            outcome: format!("{} has no figures.", own.name),
            reason,
        };
        let mut initiative = match by_name(view, own) {
            Ok(initiative) => initiative,
            Err(reason) => {
                flags.push(set_aside(reason));
                continue;
            }
        };
        let curve = response(view, own, &initiative);
        initiative.response = curve.clone().ok().flatten();
        let obstacles = analysis.obstacles(&settings, &initiative)?;
        if let Some(reason) = obstacles.of_initiative {
            flags.push(set_aside(reason));
            continue;
        }
        if let Some(reason) = curve.err().or(obstacles.of_curve) {
            let outcome = format!("Your judgements for {} are kept and not used.", own.name);
            flags.push(Flag { subject: Subject::Curve(own.id), outcome, reason });
            initiative.response = None;
        }
        initiatives.push(initiative);
        ids.push(own.id);
    }
    settings.initiatives = Some(initiatives);
    Ok(Resolved { settings, ids, flags })
}

fn shares(view: View, brands: &[String], flags: &mut Vec<Flag>) -> Option<BTreeMap<String, f64>> {
    let given = view.assumptions.value(Setting::MarketShare).by_brand;
    if given.is_empty() {
        return None;
    }
    let named = given.iter().filter_map(|(&id, &share)| Some((view.project.brands.name_in_data(id)?.into(), share)));
    let named: BTreeMap<String, f64> = named.collect();
    let checked = match view.absent(given.keys().copied()) {
        Some(fault) => refuse(fault, "give the shares again under Assumptions"),
        None => market_shares(&named, brands),
    };
    if let Err(reason) = checked {
        let outcome = "The market shares are the survey's own, and not yours.".into();
        flags.push(Flag { subject: Subject::Setting(Setting::MarketShare), outcome, reason });
        return None;
    }
    Some(named)
}

fn compared(view: View, analysis: &SurveyAnalysis, flags: &mut Vec<Flag>) -> Option<String> {
    let mut columns = analysis.survey.segments.iter().map(|segment| &segment.column);
    let first = columns.clone().next().cloned();
    let Some(chosen) = &view.assumptions.compare_by else { return first };
    if columns.any(|column| column == chosen) {
        return Some(chosen.clone());
    }
    let fault = format!("{} is no longer a segment column", quoted(chosen));
    flags.push(Flag::new(
        Subject::CompareBy,
        "The comparison that you chose is not made.",
        fault,
        "give it that role under Data",
    ));
    first
}

fn by_name(view: View, own: &project::Initiative) -> Result<Initiative> {
    let drivers = &view.project.drivers;
    if let Some(fault) = view.absent(own.brand) {
        return refuse(fault, "say whose initiative it is, under More options");
    }
    let lost = own.shifts.iter().map(|shift| shift.driver).filter(|&id| drivers.name_in_data(id).is_none());
    let lost: Vec<&str> = lost.map(|id| drivers.name(id)).collect();
    if !lost.is_empty() {
        let hint = "stop shifting it, or bring it back under Data; a saved project needs its data file again for that";
        return refuse(format!("the data no longer has {}", quoted_list(lost)), hint);
    }
    let mut initiative = Initiative {
        name: own.name.clone(),
        brand: own.brand.map(|id| view.project.brands.name(id).into()),
        cost: own.cost,
        margin_change: own.margin_change,
        spend_change: own.spend_change,
        later_costs: own.later_costs.clone(),
        segment: own.segment.clone(),
        ..Initiative::default()
    };
    for shift in &own.shifts {
        let name = drivers.name(shift.driver);
        initiative.shifts.insert(name.into(), shift.size);
        initiative.ranges.extend(shift.range.map(|range| (name.into(), range)));
        initiative.standard_errors.extend(shift.standard_error.map(|error| (name.into(), error)));
    }
    Ok(initiative)
}

/// The judgements in terms of the driver that is shifted most. All of an initiative's shifts move in proportion.
fn response(view: View, own: &project::Initiative, initiative: &Initiative) -> Result<Option<ResponseCurve>> {
    let Some((curve, (_, lead))) = own.curve.as_ref().zip(initiative.lead()) else { return Ok(None) };
    let Some(shift) = own.shift(curve.driver).filter(|shift| shift.size != 0.0) else {
        let fault =
            format!("they are about {}, which it does not shift", quoted(view.project.drivers.name(curve.driver)));
        return Err(Problem::new(fault, "shift that driver again, or start the curve afresh").into());
    };
    let in_lead = |own: &Judgement| Judgement { shift: own.shift * (lead / shift.size), ..*own };
    Ok(Some(ResponseCurve {
        judgements: curve.response.judgements.iter().map(in_lead).collect(),
        ..curve.response.clone()
    }))
}
