//! The Budget section: where to put the money.

use super::{basis, cautions, is_unproven};
use crate::report::*;
use crate::survey::SurveyResult;
use crate::survey::budget::{Budget, BudgetUse, Rivalry, Split};

const SOURCE: &str = "Beyond the paper";
const ROI: Format = Format::PercentChange(0);

/// No advice is given while the holdout is pending.
pub fn section(result: &SurveyResult, is_pending: bool, writer: Writer) -> Section {
    let Some(budget) = result.budget.as_ref().filter(|budget| !budget.uses.is_empty()) else {
        return Section {
            lead: format!(
                "Add an initiative for {} with a cost and a shift, and this section will split a budget over them.",
                result.brands[result.assumptions.own_brand].name
            ),
            ..Section::default()
        };
    };
    let (own, Budget { best, optimum, planned, .. }) = (result.assumptions.own_brand, budget);
    let is_doubtful = |own: &BudgetUse| is_unproven(result, &result.initiatives[own.initiative]);
    let at_risk: f64 =
        budget.uses.iter().zip(&best.spends).filter(|(own, _)| is_doubtful(own)).map(|(_, spend)| spend).sum();
    let is_guess = budget.uses.iter().all(is_doubtful) || at_risk > best.spent / 2.0;
    let lead = match largest(budget.uses.iter().zip(&best.spends), |(_, spend)| **spend).filter(|_| best.spent > 0.0) {
        _ if is_pending => "How to split the budget depends on a test of the model that is not finished.".into(),
        _ if best.budget == 0.0 && !is_guess && optimum.spent > 0.0 => format!(
            "There is no budget to split. Spending {} would add {} of equity.",
            writer.money(optimum.spent),
            writer.money(optimum.equity_change)
        ),
        _ if best.budget == 0.0 => "There is no budget to split.".into(),
        _ if is_guess => format!(
            "This survey cannot say how to split {}: {}",
            writer.money(best.budget),
            if best.spent > 0.0 {
                "the split below rests mostly on effects that may be noise."
            } else {
                "none of these initiatives has a clear effect."
            }
        ),
        Some(_) if best.equity_change < best.spent => format!(
            "Spending {} loses money: at best it adds {} of equity. {}",
            writer.money(best.spent),
            writer.money(best.equity_change),
            if optimum.equity_change > optimum.spent {
                format!("A budget of {} pays.", writer.money(optimum.spent))
            } else {
                "No budget pays.".into()
            }
        ),
        Some((top, spend)) => format!(
            "Of a budget of {}, put {} into {}: the best split adds {} of equity.{}",
            writer.money(best.budget),
            writer.money(*spend),
            top.name,
            writer.money(best.equity_change),
            if optimum.spent < 0.95 * best.spent {
                format!(" Spending only {} would net more.", writer.money(optimum.spent))
            } else {
                String::new()
            }
        ),
        None => "None of these initiatives adds equity, so the budget is best left unspent.".into(),
    };
    let gain = |split: &Split| Format::MoneyChange.show(split.equity_change - split.spent, writer.currency);
    let figures = vec![
        Figure::new("Best split, net gain", gain(best), format!("spending {}", writer.money(best.spent))),
        Figure::new("As planned, net gain", gain(planned), format!("spending {}", writer.money(planned.spent))),
        Figure::new(
            "Budget worth spending",
            writer.money(optimum.spent),
            format!("for a net gain of {}", gain(optimum)),
        ),
    ];
    let mut cautions = cautions(result);
    cautions.extend(budget.uses.iter().any(|own| own.is_placeholder).then(|| "Some response curves are placeholders, on which twice the money buys half as much again. Give your own judgements below.".into()));
    for (own, cost) in budget.uses.iter().zip(&planned.spends) {
        if let Some(stretch) = own.stretch {
            cautions.push(format!(
                "The judgements for {} disagree with its own cost and shift, so their shifts are multiplied by {} to agree.",
                own.name,
                decimal(stretch, 2)
            ));
        }
        if !(own.bounds[0]..=own.bounds[1]).contains(cost) {
            cautions.push(format!(
                "The planned spend on {} is outside your limits, so no split can follow the plan.",
                own.name
            ));
        }
    }
    cautions.extend((best.budget > budget.total).then(|| {
        format!(
            "The least spends add up to {}, which is more than the budget, so that sum is split instead.",
            writer.money(best.budget)
        )
    }));
    Section {
        lead,
        basis: basis(result),
        figures,
        cautions,
        exhibits: vec![split(budget, own, writer), frontier(budget, own, writer), rivalry(budget, own)],
        ..Section::default()
    }
}

fn split(budget: &Budget, own: usize, writer: Writer) -> Exhibit {
    let Budget { best, optimum, planned, uses, .. } = budget;
    let names: Vec<String> = uses.iter().map(|own| own.name.clone()).collect();
    let table = Table::new("Initiative", &names)
        .numbers("As planned", Format::Money, planned.spends.clone())
        .numbers("Best split", Format::Money, best.spends.clone())
        .text("Driver", uses.iter().map(|own| &own.driver))
        .numbers("Shift bought", Format::Decimal(2), best.shifts.clone())
        .numbers("With no budget limit", Format::Money, optimum.spends.clone());
    let unspent = best.budget - best.spent;
    let left = if unspent > 0.005 * best.budget {
        format!(" It leaves {} unspent, which would add nothing.", writer.money(unspent))
    } else {
        String::new()
    };
    let plan =
        planned.roi.map_or("The plan costs nothing.".into(), |roi| format!("The plan returns {}.", ROI.show(roi, "")));
    let finding = match best.roi.zip(planned.roi) {
        Some((best, planned)) => format!(
            "The best split returns {}, against {} for the plan as it stands.{left}",
            ROI.show(best, ""),
            ROI.show(planned, "")
        ),
        None => format!("The best split spends {}. {plan}", writer.money(best.spent)),
    };
    let text = "A response curve runs smoothly from nothing through your judgements of spend and shift and the initiative's own, and never beyond them. The search moves money between initiatives until no move adds equity. They are valued together, because two lifts to one brand do not simply add.";
    let method = Method::new(text, SOURCE).formula(format!(r"\max_s \, \Delta CE \left( \delta_1(s_1), \ldots, \delta_{{{}}}(s_{{{0}}}) \right) = {}, \quad \sum_k s_k \le {}", uses.len(), tex(best.equity_change), tex(best.budget)));
    let series = vec![
        Bars::new("Best split", best.spends.clone(), [Ink::Brand(own)]),
        Bars::new("As planned", planned.spends.clone(), [Ink::Muted]),
    ];
    Exhibit::new("split", "The best split of the budget", finding, table, method).with_chart(Chart::bars(
        Axis::new("Spend", Format::Money),
        names,
        series,
    ))
}

fn frontier(budget: &Budget, own: usize, writer: Writer) -> Exhibit {
    let (splits, optimum) = (&budget.frontier, &budget.optimum);
    let step = splits.get(1).map_or(splits[0].budget, |second| second.budget - splits[0].budget);
    let lines = vec![
        Line::new("Equity gained", Ink::Brand(own), Stroke::Bold, splits.iter().map(|split| split.equity_change)),
        Line::new(
            "Net of spend",
            Ink::Strong,
            Stroke::Bold,
            splits.iter().map(|split| split.equity_change - split.spent),
        ),
        Line::new("Spend", Ink::Muted, Stroke::Dashed, splits.iter().map(|split| split.spent)),
    ];
    let is_capped = optimum.spends.iter().zip(&budget.uses).any(|(spend, own)| *spend >= 0.999 * own.bounds[1]);
    let finding = match (optimum.spent > 0.0, is_capped) {
        (false, _) => "No budget pays: the first unit already returns less than it costs.".into(),
        (true, false) => format!(
            "The last unit just pays at a budget of {}; more than that costs more than it adds.",
            writer.money(optimum.spent)
        ),
        (true, true) => format!(
            "Net gain peaks at a budget of {}, where an initiative reaches the largest spend that you judged or allowed.",
            writer.money(optimum.spent)
        ),
    };
    let method = Method::new("Each budget is split in the best way. The budget worth spending is the one with the highest gain net of spend.", SOURCE).formula(format!(r"\max_s \left( \Delta CE - \sum_k s_k \right) = {} - {}", tex(optimum.equity_change), tex(optimum.spent)));
    let steps = splits.iter().map(|split| Format::Money.tick(split.budget, step, writer.currency)).collect();
    Plot { across: "Budget".into(), steps, axis: Axis::new("Discounted money", Format::Money), lines }.exhibit(
        "frontier",
        "Return against budget",
        finding,
        method,
    )
}

fn rivalry(budget: &Budget, own: usize) -> Exhibit {
    let (rows, best) = (&budget.rivalry, &budget.rivalry[budget.rivalry.len() - 1]);
    let column = |roi: fn(&Rivalry) -> Option<f64>| rows.iter().map(roi);
    let mut series = vec![Bars::new("If rivals stand still", column(|row| row.roi), [Ink::Brand(own)])];
    series.extend(column(|row| row.roi_if_answered).any(|roi| roi.is_some()).then(|| {
        Bars::new("If they answer with their initiatives", column(|row| row.roi_if_answered), [Ink::Tint(own, 1)])
    }));
    series.push(Bars::new("If they all match", column(|row| row.roi_if_matched), [Ink::Muted]));
    let names: Vec<String> = rows.iter().map(|row| row.name.clone()).collect();
    let table = series
        .iter()
        .fold(Table::new("ROI of", &names), |table, bars| table.numbers(&bars.name, ROI, bars.values.clone()));
    let show = |roi: Option<f64>| ROI.show(roi.unwrap_or(f64::NAN), "");
    let answered = best
        .roi_if_answered
        .map_or(String::new(), |roi| format!(", to {} if they answer with their own initiatives", show(Some(roi))));
    let finding = best.roi.map_or("Nothing is spent, so there is nothing for rivals to answer.".into(), |_| {
        format!(
            "The best split's ROI goes from {} to {} if every rival matches it{answered}.",
            show(best.roi),
            show(best.roi_if_matched)
        )
    });
    let text = "Rivals answer with the initiatives that you entered for their brands, or match yours shift for shift. The gain is measured from today's equity. When all match, what is left is the effect on your own customers and on margin.";
    let method = Method::new(text, SOURCE).formula(format!(
        r"ROI = \frac{{CE(\delta_{{\text{{own}}}}, \delta_{{\text{{rivals}}}}) - CE(0, 0) - E}}{{E}}, \quad E = {}",
        tex(budget.best.spent)
    ));
    Exhibit::new("rivalry", "If rivals respond", finding, table, method).with_chart(Chart::bars(
        Axis::new("Return on investment", ROI),
        names,
        series,
    ))
}
