//! The Checks section of a panel: which model fits.

use super::{PAPER, PanelContext};
use crate::panel::analysis::PanelQuery;
use crate::panel::comparison::{ModelTrial, best};
use crate::panel::timing::{Edge, TimingModel};
use crate::panel::{Trials, description::CATEGORY};
use crate::report::*;
use std::collections::BTreeMap;

/// χ² over eight groups that is no more than this above the best is as good.
const AS_GOOD: f64 = 0.5;

pub fn section(context: PanelContext) -> Section {
    let (result, trials) = (context.result, &context.brand.trials);
    let calibration = result.assumptions.calibration_periods as usize;
    let in_use = result.assumptions.timing_model.map_or("", TimingModel::name);
    let own = trials.models.iter().find(|trial| trial.name == in_use);
    let lead = match (best(&trials.models), own) {
        (Some(best), None) => format!(
            "Of the papers' three models, {} predicts {}'s holdout best; the default forecast's own record is under Forecast.",
            best.name,
            context.own()
        ),
        (None, None) => "Each model is fitted to the earlier periods and made to predict the rest.".into(),
        (None, Some(own)) => format!(
            "The models cannot be compared for {}: in the calibration periods, {}.",
            context.own(),
            own.failure.as_deref().unwrap_or("nobody bought")
        ),
        (Some(best), Some(own))
            if own.chi_squared.zip(best.chi_squared).is_some_and(|(own, best)| own <= best + AS_GOOD) =>
        {
            format!(
                "{in_use}, the model in use, predicts {}'s holdout {}.",
                context.own(),
                if own.name == best.name { "best" } else { "about as well as any" }
            )
        }
        (Some(best), _) => {
            format!(
                "{} predicts {}'s holdout better than {in_use}, the model in use; try it under Model.",
                best.name,
                context.own()
            )
        }
    };
    let figures = trials
        .models
        .iter()
        .filter_map(|trial| {
            Some(Figure::new(
                &trial.name,
                Format::PercentChange(1).show(trial.total_error?, ""),
                "error in total holdout purchases",
            ))
        })
        .collect();
    let labels = context.labels();
    let all: Vec<(&str, &Trials)> = (labels.iter().zip(&result.brands))
        .map(|(label, brand)| (label.as_str(), &brand.trials))
        .chain(result.category.iter().map(|trials| (CATEGORY, trials)))
        .filter(|(_, trials)| !trials.models.is_empty())
        .collect();
    let mut exhibits: Vec<Exhibit> =
        [by_group(context, &trials.models), tracking(context, &trials.models)].into_iter().flatten().collect();
    let size = if context.is_by_spend() { "spend" } else { "quantity" };
    if !all.is_empty() {
        let is_pending = context.awaits(PanelQuery::Trials);
        exhibits.extend([None, Some(size)].map(|size| selection(context, &all, size).unless(is_pending)));
    }
    exhibits.push(parameters(context));
    let late = trials.models.first().filter(|trial| trial.late_households > 0).map_or(String::new(), |trial| {
        format!(
            " That leaves out {} that first bought in the holdout.",
            crate::input::words::counted(trial.late_households, context.words().person)
        )
    });
    let basis = format!(
        "The models are fitted to the first {} and predict the last {}.{late}",
        context.periods(calibration),
        result.periods - calibration
    );
    Section { lead, basis, figures, cautions: super::cautions(result), exhibits, ..Section::default() }
}

/// Actual and predicted lines. On a dated file BG/BB counts periods and the others days, so each has its own actual.
fn lines(
    context: PanelContext,
    trials: &[ModelTrial],
    values: impl Fn(&ModelTrial, usize) -> Vec<Option<f64>>,
) -> Vec<Line> {
    let styles = [
        (Ink::Brand(context.brand.rank), Stroke::Bold),
        (Ink::Tint(context.brand.rank, 1), Stroke::Dashed),
        (Ink::Muted, Stroke::Dashed),
    ];
    let fitted = || trials.iter().zip(styles).filter(|(trial, _)| trial.failure.is_none());
    let mut actuals: Vec<Vec<Option<f64>>> = fitted().map(|(trial, _)| values(trial, 0)).collect();
    actuals.dedup();
    let names: &[&str] = if actuals.len() > 1 { &["Actual periods", "Actual days"] } else { &["Actual"] };
    let actual = actuals
        .into_iter()
        .zip(names)
        .zip([Stroke::Bold, Stroke::Thin])
        .map(|((values, name), stroke)| Line::new(*name, Ink::Strong, stroke, values));
    actual.chain(fitted().map(|(trial, (ink, stroke))| Line::new(&trial.name, ink, stroke, values(trial, 1)))).collect()
}

fn chi_squared(trial: &ModelTrial) -> String {
    format!(
        r"\chi^2 = \sum_{{g=0}}^{{7+}} \frac{{(\text{{actual}}_g - \text{{predicted}}_g)^2}}{{\text{{predicted}}_g}} = {}",
        tex(trial.chi_squared.unwrap_or(0.0))
    )
}

fn by_group(context: PanelContext, trials: &[ModelTrial]) -> Option<Exhibit> {
    let best = best(trials)?;
    let filled =
        |trial: &ModelTrial| trial.groups.iter().rposition(|group| group.households > 0).map_or(0, |last| last + 1);
    let groups = trials.iter().map(filled).max()?;
    let lines = lines(context, trials, |trial, side| {
        trial.groups[..groups].iter().map(|group| [group.actual, group.predicted][side]).collect()
    });
    let steps =
        (0..groups).map(|group| format!("{group}{}", if group + 1 == best.groups.len() { "+" } else { "" })).collect();
    let clocks = if lines.iter().filter(|line| line.ink == Ink::Strong).count() > 1 {
        " BG/BB counts periods with a purchase, and the others days."
    } else {
        ""
    };
    let finding =
        format!("Group by group, {} comes closest, with a χ² of {}.{clocks}", best.name, decimal(best.chi_squared?, 2));
    let method = Method::new("Customers are grouped by their repeat purchases in the calibration periods. Each group's mean purchases in the holdout are set against each model's prediction.", format!("{PAPER}, Model Selection")).formula(chi_squared(best));
    let plot = Plot {
        across: "Repeat purchases in calibration".into(),
        steps,
        axis: Axis::new(format!("Purchases a {} in the holdout", context.words().person), Format::Decimal(2)),
        lines,
    };
    Some(plot.exhibit(
        "by-group",
        format!("{}: predicted against actual, by group", capitalised(&context.own())),
        finding,
        method,
    ))
}

fn tracking(context: PanelContext, trials: &[ModelTrial]) -> Option<Exhibit> {
    let best = best(trials)?;
    let [actual, predicted] = *best.cumulative.last()?;
    let lines = lines(context, trials, |trial, side| trial.cumulative.iter().map(|point| Some(point[side])).collect());
    let finding = format!("{} predicted {} purchases, and {} were made.", best.name, count(predicted), count(actual));
    let method = Method::new(
        "Purchases by the customers known at the end of the calibration, added up through the holdout.",
        format!("{PAPER}, Model Selection"),
    )
    .formula(format!(r"\frac{{{}}}{{{}}} - 1 = {}", tex(predicted), tex(actual), tex(best.total_error?)));
    let plot = Plot {
        steps: context.labels[context.result.assumptions.calibration_periods as usize..].into(),
        ..context.plot(Axis::new("Purchases so far", Format::Count), lines)
    };
    Some(plot.exhibit("tracking", format!("{}: through the holdout", capitalised(&context.own())), finding, method))
}

/// Of the models of a purchase's `size`, or else of its timing.
fn selection(context: PanelContext, all: &[(&str, &Trials)], size: Option<&str>) -> Exhibit {
    let is_quantity = size.is_some();
    let rows: Vec<&[ModelTrial]> = all
        .iter()
        .map(|(_, trials)| if is_quantity { &trials.quantity_models[..] } else { &trials.models[..] })
        .collect();
    let mut table = Table::new(context.brand_heading(), all.iter().map(|(name, _)| *name));
    for (index, model) in rows[0].iter().enumerate() {
        table = match is_quantity {
            true => table.numbers(
                &format!("{}: error in sample", model.name),
                Format::Percent(1),
                rows.iter().map(|row| row[index].calibration_error),
            ),
            false => table.numbers(
                &format!("{}: ln L", model.name),
                Format::Decimal(1),
                rows.iter().map(|row| row[index].log_likelihood),
            ),
        };
    }
    for (index, model) in rows[0].iter().enumerate() {
        table = table.numbers(
            &format!("{}: χ²", model.name),
            Format::Decimal(3),
            rows.iter().map(|row| row[index].chi_squared),
        );
    }
    let winners: Vec<&str> = rows.iter().map(|row| best(row).map_or("–", |trial| &trial.name)).collect();
    let wins = |name: &str| winners.iter().filter(|&&winner| winner == name).count();
    let top = largest(rows[0], |trial| wins(&trial.name) as f64).unwrap_or(&rows[0][0]);
    let mut finding = match (wins(&top.name), rows.len()) {
        (0, _) => "No model could be tried.".into(),
        (_, 1) => format!("{} has the lowest holdout error.", top.name),
        (wins, rows) if is_quantity => format!("{} has the lowest holdout error in {wins} of {rows} rows.", top.name),
        (wins, rows) => format!(
            "{} has the lowest holdout error in {wins} of {rows} rows. A gap in χ² under {AS_GOOD} is no reason to change models.",
            top.name
        ),
    };
    let failures = all.iter().zip(&rows).filter_map(|((name, _), row)| {
        row.iter()
            .find_map(|trial| Some(format!(" {} has no figure for {name}: {}.", trial.name, trial.failure.as_ref()?)))
    });
    finding.extend(failures);
    let (id, title, text) = match size {
        Some(size) => (
            "quantity-models",
            format!("Which model of {size}?"),
            "Each predicts the size of a customer's purchases. The error in sample is the mean absolute percentage error over the eight groups.",
        ),
        None => (
            "timing-models",
            "Which model of purchases?".into(),
            "A log-likelihood over periods (BG/BB) cannot be compared with one in continuous time, so the choice rests on the holdout χ², where lower is better.",
        ),
    };
    Exhibit::new(
        id,
        title,
        finding,
        table.text("Best", winners.clone()),
        Method::new(text, format!("{PAPER}, Table 2")).formula(chi_squared(top)),
    )
}

fn parameters(context: PanelContext) -> Exhibit {
    type Named = BTreeMap<String, Option<f64>>;
    let (brand, assumptions) = (context.brand, &context.result.assumptions);
    let mut fits: Vec<(String, &Named, &Named)> = Vec::new();
    if let Some((timing, quantity)) = assumptions.timing_model.zip(assumptions.quantity_model) {
        fits.push((format!("{}, all periods", timing.name()), &brand.parameters, &brand.standard_errors));
        let name = format!("{}, all periods", quantity.name());
        fits.push((name, &brand.quantity_parameters, &brand.quantity_standard_errors));
    }
    fits.extend(
        brand
            .trials
            .models
            .iter()
            .chain(&brand.trials.quantity_models)
            .map(|trial| (format!("{}, calibration", trial.name), &trial.parameters, &trial.standard_errors)),
    );
    let rows: Vec<(&String, &String, Option<f64>, Option<f64>)> = fits
        .iter()
        .flat_map(|(model, values, errors)| values.iter().map(move |(name, value)| (model, name, *value, errors[name])))
        .collect();
    let symbols = [
        ("alpha", "α"),
        ("beta", "β"),
        ("gamma", "γ"),
        ("delta", "δ"),
        ("betweenVariance", "variance between"),
        ("withinVariance", "variance within"),
    ];
    let table = Table::new("Model", rows.iter().map(|row| row.0))
        .text(
            "Parameter",
            rows.iter()
                .map(|row| symbols.iter().find(|(name, _)| name == row.1).map_or(row.1.as_str(), |(_, symbol)| symbol)),
        )
        .numbers("Estimate", Format::Number, rows.iter().map(|row| row.2))
        .numbers("Standard error", Format::Number, rows.iter().map(|row| row.3));
    let edge = |edge: &Edge| match edge {
        Edge::NobodyDropsOut => "nobody drops out",
        Edge::SameDropoutRate => "everyone has the same dropout rate",
        Edge::LeaveAtOnceOrNever => "customers leave at their first chance or never",
        Edge::SamePurchaseRate => "everyone buys equally often",
    };
    let edges = crate::problem::listed(brand.edges.iter().map(|own| edge(own).into()));
    let finding = if brand.blend.is_some() {
        "These are the papers' models, as fitted to the calibration periods.".into()
    } else if edges.is_empty() {
        "The fit in use lies inside the model's range.".into()
    } else {
        format!(
            "The fit in use lies on an edge of the model, where {edges}. That is an answer, not a failure; a dash marks a parameter that is infinite or undetermined there."
        )
    };
    let text = "Maximum likelihood, from several starting points. BG/BB: the chance of buying in a period is Beta(α, β), and of leaving Beta(γ, δ). BG/NBD: the purchase rate is Gamma(r, α), and the chance of leaving after a purchase Beta(a, b). Pareto/NBD: the dropout rate is Gamma(s, β). Gamma-Gamma: the size of a purchase has shape p, and a rate that is Gamma(q, γ).";
    let total = if brand.blend.is_some() { String::new() } else { format!(" = {}", tex(brand.log_likelihood)) };
    let method = Method::new(
        text,
        "Fader, Hardie & Shang (2010); Fader, Hardie & Lee (2005); Schmittlein, Morrison & Colombo (1987)",
    )
    .formula(format!(r"\ln L = \sum_i \ln L(\theta \mid x_i, t_{{x,i}}, n_i){total}"));
    Exhibit::new("parameters", format!("{}: parameters", capitalised(&context.own())), finding, table, method)
        .on_request()
}
