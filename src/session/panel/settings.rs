//! A project's assumptions as a panel's settings. What the data does not allow is set aside and flagged.

use crate::assumptions::Extra;
use crate::bounds::HORIZON_YEARS;
use crate::input::Panel;
use crate::input::words::{counted, grouped};
use crate::panel::promotion::PromotionSettings;
use crate::panel::quantity::Basis;
use crate::panel::settings::{MOST_BRANDS, usual_brands};
use crate::panel::{ComparisonSettings, CustomerBase, Forever, Horizon, PanelSettings};
use crate::problem::quoted;
use crate::project::{Setting, Subject};
use crate::session::Flag;
use crate::session::study::View;
use std::ops::RangeInclusive;

pub struct Resolved {
    pub settings: PanelSettings,
    pub promotion: PromotionSettings,
    pub flags: Vec<Flag>,
}

pub fn resolve(panel: &Panel, view: View) -> Resolved {
    let (own, periods, mut flags) = (view.assumptions, panel.calendar.periods() as u32, Vec::new());
    let is_firm = own.is_whole_market == Some(true);
    let panel_size = if is_firm { None } else { panel_size(panel, view, &mut flags) };
    let timing_model = own.timing_in_force();
    let years = own.number(Setting::HorizonYears).unwrap_or(HORIZON_YEARS);
    let calibration_periods = span(panel, view, Setting::CalibrationPeriods, 2..=periods - 1, &mut flags);
    let is_by_spend = own.basis_in_force() == Basis::Spend;
    let settings = PanelSettings {
        paper_settings: Some(own.paper_settings),
        brands: Some(brands(panel, view, &mut flags)),
        margin: view.per_brand(Setting::Margin, &mut flags),
        discount_rate: own.number(Setting::DiscountRate),
        horizon_years: Some(if own.has_no_horizon() {
            Horizon::Forever(Forever::Forever)
        } else {
            Horizon::Years(years)
        }),
        view: own.choices.view,
        warm_up_periods: span(panel, view, Setting::WarmUpPeriods, 1..=periods, &mut flags),
        periods_per_year: own.number(Setting::PeriodsPerYear).filter(|_| panel.calendar.unit.is_none()),
        customer_base: own.is_whole_market.map(|_| if is_firm { CustomerBase::Firm } else { CustomerBase::Sample }),
        population: own.number(Setting::Population).filter(|_| !is_firm),
        panel_size,
        marketing_cost: view.per_brand(Setting::MarketingCost, &mut flags),
        price_trend: own.number(Setting::PriceTrend),
        season: if timing_model.is_some() { None } else { season(panel, view, &mut flags) },
        timing_model,
        spend_model: (timing_model.is_some() && is_by_spend).then_some(own.size_model),
        quantity_model: (timing_model.is_some() && !is_by_spend).then_some(own.size_model),
        compare_models: Some(Extra::With(ComparisonSettings { calibration_periods })),
        seed: view.whole_number(Setting::Seed),
        ..PanelSettings::default()
    };
    let mut promotion = own.promotion.clone();
    if let Some(name) = promotion.shocked().filter(|name| panel.marketing_names().iter().all(|own| own != name)) {
        let fault = format!("the data no longer has {}", quoted(name));
        flags.push(Flag::new(Subject::Promotion, "A price cut is shown instead.", fault, "bring it back under Data"));
        promotion = PromotionSettings { variable: None, shock: None, ..promotion };
    }
    Resolved { settings, promotion, flags }
}

/// Those that are chosen and the one in focus, by falling revenue.
fn brands(panel: &Panel, view: View, flags: &mut Vec<Flag>) -> Vec<String> {
    let all: Vec<String> = panel.brands.iter().map(|brand| brand.name.clone()).collect();
    let mut chosen: Vec<&str> = Vec::new();
    if let Some(ids) = &view.assumptions.brands {
        chosen.extend(ids.iter().filter_map(|&id| view.project.brands.name_in_data(id)));
        if let Some(fault) = view.absent(ids.iter().copied()) {
            let hint = "untick it under Brands, in the assumptions";
            flags.push(Flag::new(Subject::Brands, "A brand that you chose has no figures.", fault, hint));
        }
    }
    if chosen.is_empty() && (view.assumptions.brands.is_none() || view.focus().is_none()) {
        chosen.extend(usual_brands(&all).into_iter().map(|rank| all[rank].as_str()));
    }
    if let Some(focus) = view.focus().filter(|focus| !chosen.contains(focus)) {
        chosen.truncate(MOST_BRANDS - 1);
        chosen.push(focus);
    }
    all.iter().filter(|name| chosen.contains(&name.as_str())).cloned().collect()
}

fn season(panel: &Panel, view: View, flags: &mut Vec<Flag>) -> Option<[f64; 12]> {
    let season = view.assumptions.season?;
    if panel.calendar.is_dated() {
        return Some(season);
    }
    let fault = "the file has no dates, so a season cannot be placed in it".into();
    flags.push(Flag::new(Subject::Season, "Your season is kept and not used.", fault, "clear it under Season"));
    None
}

fn panel_size(panel: &Panel, view: View, flags: &mut Vec<Flag>) -> Option<f64> {
    let size = view.assumptions.number(Setting::PanelSize)?;
    if size >= panel.buyers_in_whole_periods() as f64 {
        return Some(size);
    }
    let fault = format!(
        "a panel of {} is smaller than the file's own {}",
        grouped(size.round()),
        counted(panel.buyers(), "household")
    );
    let outcome = "Your panel size is kept and not used.";
    flags.push(Flag::new(Subject::Setting(Setting::PanelSize), outcome, fault, "give at least that many, or clear it"));
    None
}

fn span(
    panel: &Panel,
    view: View,
    setting: Setting,
    allowed: RangeInclusive<u32>,
    flags: &mut Vec<Flag>,
) -> Option<u32> {
    let periods = view.whole_number(setting)?;
    if allowed.contains(&periods) {
        return Some(periods);
    }
    let unit = panel.calendar.unit_name();
    flags.push(Flag::new(
        Subject::Setting(setting),
        format!("Your {} is kept and not used.", setting.name()),
        format!("the {} cannot be {}", setting.name(), counted(periods as usize, unit)),
        &format!("this file allows from {} to {}", allowed.start(), counted(*allowed.end() as usize, unit)),
    ));
    None
}
