//! The two one-click examples.

use crate::assumptions::PerBrand;
use crate::panel::PanelSettings;
use crate::project::named::Settings;
use crate::project::{DataFile, Dataset, Kind, Mapping, Project};
use crate::simulate::{PanelMarket, SurveyMarket};
use crate::survey::{Initiative, Judgement, ResponseCurve, SurveySettings};

pub const EXAMPLE_SEED: u32 = 1;

pub fn csv(kind: Kind, seed: u32) -> Vec<u8> {
    match kind {
        Kind::Survey => SurveyMarket::airline(seed).csv().into(),
        Kind::Panel => PanelMarket::grocery(seed).csv().into(),
    }
}

/// The parameters that the file was simulated from.
pub fn truth(kind: Kind, seed: u32) -> Vec<u8> {
    let json = match kind {
        Kind::Survey => serde_json::to_vec_pretty(&SurveyMarket::airline(seed)),
        Kind::Panel => serde_json::to_vec_pretty(&PanelMarket::grocery(seed)),
    };
    json.unwrap_or_default()
}

pub fn name(kind: Kind, seed: u32, ending: &str) -> String {
    let variant = if seed == EXAMPLE_SEED { String::new() } else { format!(", seed {seed}") };
    format!("{} (simulated{variant}){ending}", if kind == Kind::Survey { "Airline survey" } else { "Coffee panel" })
}

pub fn project(kind: Kind, file: DataFile) -> Project {
    settings(kind).into_project(Dataset::new(file, Mapping::detected(kind)))
}

pub fn settings(kind: Kind) -> Settings {
    let initiative = |name: &str, cost, shifts: &[(&str, f64)]| Initiative {
        name: name.into(),
        cost,
        response: Some(ResponseCurve {
            judgements: [(0.5, 0.6), (1.0, 1.0), (2.0, 1.4)]
                .map(|(spend, shift): (f64, f64)| Judgement {
                    spend: spend * cost,
                    shift: (1e3 * shift * shifts[0].1).round() / 1e3,
                })
                .into(),
            ..ResponseCurve::default()
        }),
        shifts: shifts.iter().map(|&(driver, shift)| (driver.into(), shift)).collect(),
        ..Initiative::default()
    };
    let initiatives = vec![
        initiative("More leg room", 55e6, &[("Cabin comfort", 0.2)]),
        initiative("Relaunch the loyalty programme", 25e6, &[("Loyalty programme", 0.25), ("Personal treatment", 0.1)]),
        initiative("Television campaign", 30e6, &[("Ad awareness", 0.3)]),
        Initiative { margin_change: Some(-0.007), ..initiative("Cut fares", 20e6, &[("Fair prices", 0.3)]) },
    ];
    let margin = |margin| Some(PerBrand::All(margin));
    match kind {
        Kind::Survey => Settings {
            survey: SurveySettings {
                brand: Some("Kestrel".into()),
                population: Some(12e6),
                margin: margin(0.15),
                initiatives: Some(initiatives),
                ..Default::default()
            },
            ..Settings::default()
        },
        Kind::Panel => Settings {
            panel: PanelSettings {
                population: Some(5e6),
                panel_size: Some(PanelMarket::grocery(0).households as f64),
                margin: margin(0.4),
                ..Default::default()
            },
            ..Settings::default()
        },
    }
}
