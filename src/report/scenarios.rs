//! Named scenarios side by side.

use super::*;
use crate::panel::PanelResult;
use crate::problem::Result;
use crate::survey::SurveyResult;

/// One scenario's headline numbers, each with its name and kind. The first is the equity to compare.
pub type Summary = Vec<(String, Format, Option<f64>)>;

pub fn of_survey(result: &SurveyResult) -> Summary {
    let (assumptions, own) = (&result.assumptions, result.assumptions.own_brand);
    let brand = &result.brands[own];
    let mut rows = vec![
        (format!("Customer equity of {}", brand.name), Format::Money, Some(brand.customer_equity)),
        ("Equity share".into(), Format::Percent(1), Some(brand.equity_share)),
        ("Customers in the market".into(), Format::Count, Some(assumptions.population)),
        ("Margin".into(), Format::Percent(1), Some(assumptions.margins[own])),
        ("Discount rate".into(), Format::Percent(1), Some(assumptions.discount_rates[own])),
        ("Horizon in years".into(), Format::Number, Some(assumptions.horizons[own])),
    ];
    rows.extend(
        result
            .initiatives
            .iter()
            .map(|initiative| (format!("ROI of {}", initiative.name), Format::PercentChange(0), initiative.roi)),
    );
    rows
}

pub fn of_panel(result: &PanelResult, focus: usize) -> Summary {
    let assumptions = &result.assumptions;
    let others = result.brands.iter().enumerate().filter(|(index, _)| *index != focus).map(|(_, brand)| brand);
    let brands = [&result.brands[focus]].into_iter().chain(others);
    let mut rows: Summary = brands
        .map(|brand| (format!("Customer equity of {}", brand.name), Format::Money, Some(brand.customer_equity)))
        .collect();
    rows.extend([
        ("Households in the market".into(), Format::Count, Some(assumptions.population)),
        ("Margin".into(), Format::Percent(1), Some(result.brands[focus].margin)),
        ("Discount rate".into(), Format::Percent(1), Some(assumptions.discount_rate)),
        ("Horizon in years".into(), Format::Number, assumptions.horizon_years),
    ]);
    rows
}

/// The current settings come first.
pub fn section(scenarios: &[(String, Result<Summary>)], writer: Writer) -> Section {
    let valued: Vec<(&String, &Summary)> =
        scenarios.iter().filter_map(|(name, summary)| Some((name, summary.as_ref().ok()?))).collect();
    let cautions = scenarios
        .iter()
        .filter_map(|(name, summary)| {
            Some(format!("{name} no longer fits the data: {}.", summary.as_ref().err()?.problems.first()?.fault))
        })
        .collect();
    if valued.len() < 2 {
        return Section {
            lead: "Keep the current assumptions as a scenario, change them, and compare the two here.".into(),
            cautions,
            ..Section::default()
        };
    }
    let mut measures: Vec<&String> = Vec::new();
    valued
        .iter()
        .flat_map(|(_, summary)| summary.iter())
        .for_each(|(name, ..)| measures.extend((!measures.contains(&name)).then_some(name)));
    let find = |summary: &Summary, measure: &String| {
        summary.iter().find(|(name, ..)| name == measure).and_then(|(_, format, value)| Some((*format, (*value)?)))
    };
    let mut table = Table::new("Measure", measures.iter().copied());
    for (name, summary) in &valued {
        let cells = measures
            .iter()
            .map(|measure| find(summary, measure).map_or(Cell::Blank, |(format, value)| Cell::Formatted(value, format)))
            .collect();
        table.columns.push(Column { title: name.to_string(), format: Format::Number, cells });
    }
    let equities: Vec<Option<f64>> =
        valued.iter().map(|(_, summary)| find(summary, measures[0]).map(|(_, value)| value)).collect();
    let [low, high] = [f64::min, f64::max].map(|pick| equities.iter().flatten().copied().reduce(pick).unwrap_or(0.0));
    let lead = if writer.money(low) == writer.money(high) {
        format!("{} is {} in every scenario.", measures[0], writer.money(low))
    } else {
        format!("{} runs from {} to {} across the scenarios.", measures[0], writer.money(low), writer.money(high))
    };
    let method = Method::new(
        "Each scenario is the whole analysis under its own assumptions and initiatives, on the same data.",
        "Beyond the papers",
    )
    .formula(format!(r"{} \le CE \le {}", tex(low), tex(high)));
    let chart = Chart::bars(
        Axis::new(measures[0], Format::Money),
        valued.iter().map(|(name, _)| name.to_string()).collect(),
        vec![Bars::new("Customer equity", equities.clone(), [Ink::Strong])],
    );
    let by_scenario =
        Table::new("Scenario", valued.iter().map(|(name, _)| *name)).numbers(measures[0], Format::Money, equities);
    let exhibits = vec![
        Exhibit::new(
            "scenarios",
            "Scenarios side by side",
            format!("{} sets of assumptions are compared.", valued.len()),
            table,
            method.clone(),
        ),
        Exhibit::new(
            "scenario-equity",
            "Equity in each scenario",
            format!("The highest is {} above the lowest.", writer.money(high - low)),
            by_scenario,
            method,
        )
        .with_chart(chart),
    ];
    Section { lead, cautions, exhibits, ..Section::default() }
}

/// Tables of assumptions, as the report's last section.
pub fn assumptions(tables: Vec<Table>) -> Section {
    let exhibit = |(table, (id, title)): (Table, (&str, &str))| {
        Exhibit::new(id, title, format!("{title} behind every figure."), table, Method::default())
    };
    let exhibits = tables
        .into_iter()
        .zip([("general", "The assumptions"), ("by-brand", "The brands' assumptions")])
        .map(exhibit)
        .collect();
    Section {
        title: "Assumptions".into(),
        lead: "These assumptions were used throughout.".into(),
        exhibits,
        ..Section::default()
    }
}
