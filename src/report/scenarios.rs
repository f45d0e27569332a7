//! Named scenarios side by side.

use super::*;
use crate::panel::{CustomerBase, PanelBrand, PanelResult};
use crate::problem::Result;
use crate::survey::SurveyResult;

/// One of a scenario's headline numbers.
#[derive(Clone)]
pub struct Measure {
    /// Tells apart initiatives that share a name, and follows one that was renamed.
    pub key: String,
    pub label: String,
    pub format: Format,
    pub value: Option<f64>,
}

#[derive(Clone)]
pub struct Summary {
    /// Of the brand in focus, whatever the scenario.
    pub equity: Measure,
    pub others: Vec<Measure>,
    /// What it had to leave out.
    pub cautions: Vec<String>,
}

impl Measure {
    fn new(label: impl Into<String>, format: Format, value: impl Into<Option<f64>>) -> Self {
        let label = label.into();
        Self { key: label.clone(), label, format, value: value.into() }
    }

    fn equity(brand: &str, value: f64) -> Self {
        Self::new(format!("Customer equity of {brand}"), Format::Money, value)
    }
}

impl Summary {
    pub fn measures(&self) -> impl Iterator<Item = &Measure> {
        [&self.equity].into_iter().chain(&self.others)
    }
}

/// `keys` has an entry for each initiative.
pub fn of_survey(result: &SurveyResult, keys: impl Iterator<Item = String>) -> Summary {
    let (assumptions, own) = (&result.assumptions, result.assumptions.own_brand);
    let brand = &result.brands[own];
    let mut others = vec![
        Measure::new("Equity share", Format::Percent(1), brand.equity_share),
        Measure::new("Customers in the market", Format::Count, assumptions.population),
        Measure::new("Margin", Format::Percent(1), assumptions.margins[own]),
        Measure::new("Discount rate", Format::Percent(1), assumptions.discount_rates[own]),
        Measure::new("Horizon in years", Format::Number, assumptions.horizons[own]),
    ];
    for (initiative, key) in result.initiatives.iter().zip(keys) {
        let whose = if initiative.brand == brand.name { String::new() } else { format!(" ({})", initiative.brand) };
        let measure =
            Measure::new(format!("ROI of {}{whose}", initiative.name), Format::PercentChange(0), initiative.roi);
        others.push(Measure { key: key + &whose, ..measure });
    }
    Summary { equity: Measure::equity(&brand.name, brand.customer_equity), others, cautions: Vec::new() }
}

pub fn of_panel(result: &PanelResult, focus: &PanelBrand) -> Summary {
    let assumptions = &result.assumptions;
    let rivals = result.brands.iter().filter(|brand| brand.rank != focus.rank);
    let mut others: Vec<Measure> = rivals.map(|brand| Measure::equity(&brand.name, brand.customer_equity)).collect();
    if assumptions.customer_base == CustomerBase::Sample {
        others.push(Measure::new("Households in the market", Format::Count, assumptions.population));
    }
    others.extend([
        Measure::new("Margin", Format::Percent(1), focus.margin),
        Measure::new("Discount rate", Format::Percent(1), assumptions.discount_rate),
        Measure::new("Horizon in years", Format::Number, assumptions.horizon_years),
        Measure::new("Price trend", Format::Percent(1), assumptions.price_trend),
    ]);
    let equity = Measure {
        label: format!("Customer equity of {}", super::panel::name(result, focus)),
        ..Measure::equity(&focus.name, focus.customer_equity)
    };
    Summary { equity, others, cautions: Vec::new() }
}

/// The current settings come first.
pub fn section(scenarios: &[(String, Result<Summary>)], writer: Writer) -> Section {
    let mut valued: Vec<(&String, &Summary)> = Vec::new();
    let mut cautions = Vec::new();
    for (name, summary) in scenarios {
        match summary {
            Ok(summary) => {
                valued.push((name, summary));
                cautions.extend(summary.cautions.iter().map(|caution| format!("{name}: {caution}")));
            }
            Err(refusal) => cautions.push(format!("{name} has no figures. {}", refusal.in_words())),
        }
    }
    if valued.len() < 2 {
        return Section {
            lead: "Keep the current assumptions as a scenario, change them, and compare the two here.".into(),
            cautions,
            ..Section::default()
        };
    }
    let mut rows: Vec<&Measure> = Vec::new();
    for measure in valued.iter().flat_map(|(_, summary)| summary.measures()) {
        if rows.iter().all(|row| row.key != measure.key) {
            rows.push(measure);
        }
    }
    let mut table = Table::new("Measure", rows.iter().map(|row| &row.label));
    for (name, summary) in &valued {
        let cell = |row: &&Measure| {
            let value = summary.measures().find(|own| own.key == row.key).and_then(|own| own.value);
            value.map_or(Cell::Blank, |value| Cell::Formatted(value, row.format))
        };
        table.columns.push(Column {
            title: name.to_string(),
            format: Format::Number,
            cells: rows.iter().map(cell).collect(),
        });
    }
    let label = &rows[0].label;
    let equities: Vec<Option<f64>> = valued.iter().map(|(_, summary)| summary.equity.value).collect();
    let [low, high] = [f64::min, f64::max].map(|pick| equities.iter().flatten().copied().reduce(pick).unwrap_or(0.0));
    let lead = if writer.money(low) == writer.money(high) {
        let which = if valued.len() < scenarios.len() { " that has figures" } else { "" };
        format!("{label} is {} in every scenario{which}.", writer.money(low))
    } else {
        format!("{} runs from {} to {} across the scenarios.", label, writer.money(low), writer.money(high))
    };
    let method = Method::new(
        "Each scenario is the whole analysis under its own assumptions and initiatives, on the same data.",
        "Beyond the papers",
    )
    .formula(format!(r"{} \le CE \le {}", tex(low), tex(high)));
    let chart = Chart::bars(
        Axis::new(label, Format::Money),
        valued.iter().map(|(name, _)| name.to_string()).collect(),
        vec![Bars::new("Customer equity", equities.clone(), [Ink::Strong])],
    );
    let by_scenario =
        Table::new("Scenario", valued.iter().map(|(name, _)| *name)).numbers(label, Format::Money, equities);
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
            if high == low {
                "Equity is the same in each.".into()
            } else {
                format!("The highest is {} above the lowest.", writer.money(high - low))
            },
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
        .zip([("general", "The assumptions"), ("by-brand", "The margins and costs")])
        .map(exhibit)
        .collect();
    Section {
        title: "Assumptions".into(),
        lead: "These assumptions were used throughout.".into(),
        exhibits,
        ..Section::default()
    }
}
