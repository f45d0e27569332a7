//! The Initiatives section: which pays back, and how sure that is.

use super::{PAPER, basis, cautions, chances, is_unproven};
use crate::report::*;
use crate::survey::risk::Risk;
use crate::survey::{Initiative, InitiativeResult, SurveyResult};

const ROI: Format = Format::PercentChange(0);

/// `focus` is the place of the initiative to look closer at. No verdict is given while the holdout is pending.
pub fn section(
    result: &SurveyResult,
    initiatives: &[Initiative],
    focus: Option<usize>,
    is_pending: bool,
    writer: Writer,
) -> Section {
    let brand = &result.brands[result.assumptions.own_brand].name;
    let own: Vec<&InitiativeResult> =
        result.initiatives.iter().filter(|initiative| initiative.brand == *brand).collect();
    let lead = lead(result, brand, &own, is_pending, writer);
    let mut exhibits = Vec::new();
    let risks: Vec<(&InitiativeResult, &Risk)> =
        result.initiatives.iter().filter_map(|initiative| Some((initiative, initiative.risk.as_ref()?))).collect();
    let first_own = risks.iter().find(|(initiative, _)| initiative.brand == *brand);
    if let Some(&(initiative, risk)) = focus.and_then(|place| risks.get(place)).or(first_own).or(risks.first()) {
        let names: Vec<String> = risks
            .iter()
            .map(
                |(own, _)| if own.brand == *brand { own.name.clone() } else { format!("{} ({})", own.name, own.brand) },
            )
            .collect();
        exhibits.extend([
            returns(result, &names, &risks, initiative),
            certainty(result, &names, &risks),
            break_even(result, &names, &risks, initiatives),
        ]);
        let ink = ink(result, initiative);
        exhibits.extend(projections(initiative, risk, ink, writer));
        exhibits.extend(tornado(initiative, risk, ink));
    }
    Section {
        lead,
        basis: basis(result),
        figures: Vec::new(),
        cautions: cautions(result),
        exhibits,
        ..Section::default()
    }
}

/// The verdict, which claims no more than the survey shows, and the best initiative's figures.
fn lead(result: &SurveyResult, brand: &str, own: &[&InitiativeResult], is_pending: bool, writer: Writer) -> String {
    let pays = |initiative: &InitiativeResult| initiative.equity_change > initiative.cost;
    let is_shown = |initiative: &InitiativeResult| pays(initiative) && !is_unproven(result, initiative);
    let gain = |initiative: &&&InitiativeResult| initiative.equity_change - initiative.cost;
    let shown = own.iter().filter(|initiative| is_shown(initiative));
    let Some(best) = largest(shown.clone(), gain).or(largest(own, gain)) else {
        let others = if result.initiatives.is_empty() { "" } else { " Those below are for other brands." };
        return format!("Add an initiative to see whether it would pay back for {brand}.{others}");
    };
    if is_pending {
        return "Whether it pays back depends on a test of the model that is not finished.".into();
    }
    let is_open = own.iter().any(|initiative| pays(initiative)) || own.iter().all(|own| is_unproven(result, own));
    let verdict = match (shown.count(), own.len()) {
        (0, 1) if is_open => "This survey cannot tell whether it would pay back".into(),
        (0, all) if is_open => format!("This survey cannot show that any of the {all} initiatives would pay back"),
        (0, 1) => "It does not pay back".into(),
        (0, all) => format!("None of the {all} initiatives pays back"),
        (1, 1) if best.conservative_equity_change > best.cost => "It pays back".into(),
        (1, 1) => "It probably pays back".into(),
        (paying, all) => format!("{paying} of {all} initiatives pay{} back", if paying == 1 { "s" } else { "" }),
    };
    let verb = if best.equity_change < 0.0 { "loses" } else { "adds" };
    let hedge = if is_unproven(result, best) { "On an estimate that may be noise, " } else { "" };
    let (change, cost) = (writer.money(best.equity_change.abs()), writer.money(best.cost));
    format!("{verdict}. {hedge}{} {verb} {change} for a cost of {cost}.", best.name)
}

/// What stands beside an initiative's sliders.
pub fn figures(initiative: &InitiativeResult, writer: Writer) -> Vec<Figure> {
    let rate = |roi: Option<f64>| ROI.show(roi.unwrap_or(f64::NAN), "");
    vec![
        Figure::new("Equity change", Format::MoneyChange.show(initiative.equity_change, writer.currency), ""),
        Figure::new("ROI", rate(initiative.roi), ""),
        Figure::new("Conservative ROI", rate(initiative.conservative_roi), ""),
    ]
}

/// The initiatives of the user's own brand. A rival's are shown beside them, and are never counted with them.
fn own<'a>(result: &SurveyResult, risks: &[(&'a InitiativeResult, &'a Risk)]) -> Vec<(&'a InitiativeResult, &'a Risk)> {
    let brand = &result.brands[result.assumptions.own_brand].name;
    risks.iter().copied().filter(|(initiative, _)| initiative.brand == *brand).collect()
}

fn only_rivals(result: &SurveyResult) -> String {
    format!("None of these initiatives is {}'s.", result.brands[result.assumptions.own_brand].name)
}

fn ink(result: &SurveyResult, initiative: &InitiativeResult) -> Ink {
    Ink::Brand(result.brands.iter().position(|brand| brand.name == initiative.brand).unwrap_or(0))
}

fn returns(
    result: &SurveyResult,
    names: &[String],
    risks: &[(&InitiativeResult, &Risk)],
    example: &InitiativeResult,
) -> Exhibit {
    let column =
        |value: fn(&InitiativeResult) -> Option<f64>| risks.iter().map(move |(initiative, _)| value(initiative));
    let table = Table::new("Initiative", names)
        .numbers("Cost", Format::Money, column(|own| Some(own.cost)))
        .numbers("Equity change", Format::MoneyChange, column(|own| Some(own.equity_change)))
        .numbers("ROI", ROI, column(|own| own.roi))
        .numbers("Conservative ROI", ROI, column(|own| own.conservative_roi))
        .numbers("Of equity", Format::PercentChange(1), column(|own| own.relative_change));
    let ours = own(result, risks);
    let safe = ours.iter().filter(|(own, _)| own.conservative_equity_change > own.cost).count();
    let finding = if ours.is_empty() {
        only_rivals(result)
    } else {
        format!(
            "{safe} of {}{} pay{} back even at the conservative ROI, which takes the drivers' effects at the low end of what the survey allows.",
            if ours.len() < risks.len() { "your " } else { "" },
            ours.len(),
            if safe == 1 { "s" } else { "" }
        )
    };
    let text = format!(
        "A shift δ in ratings adds β·δ to the brand's utility in every respondent's {}, and equity is summed again. Nothing is refitted. Later costs are discounted. The conservative figure uses coefficients that would be too high only one time in twenty.",
        chances(result)
    );
    let method = Method::new(text, format!("{PAPER}, equations 8 and 9, and Table 5"))
        .formula(format!(
            r"ROI = \frac{{\Delta CE - E}}{{E}} = \frac{{{0} - {1}}}{{{1}}}",
            tex(example.equity_change),
            tex(example.cost)
        ))
        .formula(r"\beta_{\text{low}} = \beta - 1.645 \, \frac{V \delta}{\sqrt{\delta^\top V \delta}}");
    Exhibit::new("returns", "Return on each initiative", finding, table, method)
}

fn certainty(result: &SurveyResult, names: &[String], risks: &[(&InitiativeResult, &Risk)]) -> Exhibit {
    type Kind = (&'static str, fn(&Risk) -> Option<[f64; 2]>);
    let kinds: [Kind; 4] = [
        ("All sources", |risk| risk.interval),
        ("Coefficients", |risk| risk.coefficient_interval),
        ("Mean ratings", |risk| risk.rating_interval),
        ("Shifts", |risk| risk.shift_interval),
    ];
    let start = Table::new("Initiative", names).numbers(
        "Chance of paying back",
        Format::Chance,
        risks.iter().map(|(_, risk)| risk.chance_of_paying_back),
    );
    let table = kinds.into_iter().fold(start, |table, (name, interval)| {
        let end = |end: usize| risks.iter().map(move |(_, risk)| interval(risk).map(|ends| ends[end]));
        table.numbers(&format!("{name}: low"), ROI, end(0)).numbers("high", ROI, end(1))
    });
    let rows = names.iter().zip(risks).filter_map(|(name, (own, risk))| {
        Some(Range { label: name.clone(), value: own.roi?, range: risk.interval?, ink: ink(result, own) })
    });
    let ours = own(result, risks);
    let surest = largest(&ours, |(_, risk)| risk.chance_of_paying_back);
    let is_exact = ours.iter().all(|(_, risk)| risk.shift_interval.is_none());
    let finding = surest.map_or(only_rivals(result), |(surest, risk)| {
        format!(
            "{} is the surest, with a chance of {} of paying back{}.",
            surest.name,
            Format::Chance.show(risk.chance_of_paying_back, ""),
            if is_exact { ", if the shifts come out as entered" } else { "" }
        )
    });
    let (_, risk) = surest.unwrap_or(&risks[0]);
    let text = "The table has the paper's three 95% intervals: from error in the coefficients, in the brand's mean ratings, and in the shifts where you gave a range or a standard error. The chart shows the interval from 2,000 simulations of all three together, and of which respondents happened to be asked.";
    let method = Method::new(text, format!("{PAPER}, Model Sensitivity"))
        .formula(format!(r"\Pr(\Delta CE > E) = \frac{{{}}}{{2{{,}}000}}", tex(2000.0 * risk.chance_of_paying_back)));
    let chart = Chart::Ranges {
        axis: Axis::new("Return on investment", ROI),
        rows: rows.collect(),
        names: ["ROI".into(), "95% interval, all sources".into()],
        reference: 0.0,
    };
    Exhibit::new("certainty", "How sure is that?", finding, table, method).with_chart(chart)
}

fn break_even(
    result: &SurveyResult,
    names: &[String],
    risks: &[(&InitiativeResult, &Risk)],
    initiatives: &[Initiative],
) -> Exhibit {
    let leads: Vec<Option<(&String, f64)>> = initiatives.iter().map(Initiative::lead).collect();
    let needed = || {
        leads
            .iter()
            .zip(risks)
            .map(|(lead, (_, risk))| lead.zip(risk.break_even_scale).map(|((_, shift), scale)| shift * scale))
    };
    let table = Table::new("Initiative", names)
        .text("Main driver", leads.iter().map(|lead| lead.map_or("", |(name, _)| name)))
        .numbers("Shift", Format::Decimal(2), leads.iter().map(|lead| lead.map(|(_, shift)| shift)))
        .numbers("Break-even shift", Format::Decimal(2), needed())
        .numbers("Years to pay back", Format::Decimal(1), risks.iter().map(|(_, risk)| risk.payback_years));
    let ours = own(result, risks);
    let soonest = largest(ours.iter().filter_map(|(own, risk)| Some((own, risk.payback_years?))), |(_, years)| -years);
    let finding = match soonest {
        Some((own, years)) => format!("{} pays back soonest, in about {} years.", own.name, decimal(years, 1)),
        None if ours.is_empty() => only_rivals(result),
        None => "None of yours pays back within the horizon.".into(),
    };
    let text = "The break-even shift is the one at which ROI is 0, with the initiative's other shifts in proportion and its margin change as entered. Payback comes when the extra discounted margin has covered the cost. A dash means not on this scale, or not within the horizon.";
    let method =
        Method::new(text, "Beyond the paper").formula(format!(r"\Delta CE(\delta^*) = E = {}", tex(risks[0].0.cost)));
    Exhibit::new("break-even", "Break-even and payback", finding, table, method)
}

fn projections(initiative: &InitiativeResult, risk: &Risk, ink: Ink, writer: Writer) -> [Exhibit; 2] {
    let (points, last) = (&risk.projection, risk.projection[risk.projection.len() - 1]);
    let plot = |axis: Axis, pairs: Vec<[f64; 2]>| Plot {
        across: "Months from now".into(),
        steps: points.iter().map(|point| Format::Number.show((point.years * 120.0).round() / 10.0, "")).collect(),
        axis,
        lines: vec![
            Line::new("With it", ink, Stroke::Bold, pairs.iter().map(|pair| pair[1])),
            Line::new("Without it", Ink::Muted, Stroke::Dashed, pairs.iter().map(|pair| pair[0])),
        ],
    };
    let share = |share: f64| Format::Percent(1).show(share, "");
    let finding = format!(
        "By the end of the horizon {} has {} of customers with it, and {} without. Month 0 is everyone's next purchase.",
        initiative.brand,
        share(last.share[1]),
        share(last.share[0])
    );
    let method = Method::new("Each respondent counts towards the brand by the chance that their latest purchase by then was of it. The next purchase is as stated or observed, so an initiative shows from the one after.", format!("{PAPER}, equation 4"))
        .formula(format!(r"\text{{share}}(\tau) = \frac{{\sum_i w_i \, B_{{i, \lfloor \tau f_i \rfloor}}}}{{\sum_i w_i}} = {}", tex(last.share[1])));
    let shares = plot(
        Axis::new("Share of customers", Format::Percent(1)).zoomed(),
        points.iter().map(|point| point.share).collect(),
    )
    .exhibit("projected-share", format!("{}: projected share", initiative.name), finding, method);
    let finding = format!(
        "Discounted margin adds up to {} with it, and {} without.",
        writer.money(last.equity[1]),
        writer.money(last.equity[0])
    );
    let method = Method::new(
        "The lifetime-value sum, stopped at each point in time, before the initiative's cost and any maintenance cost.",
        format!("{PAPER}, equations 5 and 6"),
    )
    .formula(format!(
        r"\Delta CE = {} - {} = {}",
        tex(last.equity[1]),
        tex(last.equity[0]),
        tex(initiative.equity_change)
    ));
    [
        shares,
        plot(Axis::new("Discounted margin so far", Format::Money), points.iter().map(|point| point.equity).collect())
            .exhibit("projected-equity", format!("{}: cumulative equity", initiative.name), finding, method),
    ]
}

fn tornado(initiative: &InitiativeResult, risk: &Risk, ink: Ink) -> Option<Exhibit> {
    let (roi, rows) = (initiative.roi?, &risk.sensitivities);
    let (widest, turning) = (rows.first()?, rows.iter().filter(|row| row.roi[0] < 0.0 && row.roi[1] > 0.0).count());
    let table = Table::new("Assumption", rows.iter().map(|row| &row.assumption))
        .numbers("Lowest ROI", ROI, rows.iter().map(|row| row.roi[0]))
        .numbers("Highest ROI", ROI, rows.iter().map(|row| row.roi[1]));
    let verdict = if turning == 0 {
        "None of these alone changes the verdict.".into()
    } else {
        format!("{turning} of these could change the verdict alone.")
    };
    let finding = format!("The ROI is most sensitive to this: {}. {verdict}", widest.assumption.to_lowercase());
    let method = Method::new(
        "Each assumption is moved down and up on its own, and the initiative is valued again.",
        "Beyond the paper",
    )
    .formula(format!(r"{} \le ROI \le {}", tex(widest.roi[0]), tex(widest.roi[1])));
    let ranges =
        rows.iter().map(|row| Range { label: row.assumption.clone(), value: roi, range: row.roi, ink }).collect();
    Some(
        Exhibit::new("tornado", format!("{}: what the ROI hangs on", initiative.name), finding, table, method)
            .with_chart(Chart::Tornado { axis: Axis::new("Return on investment", ROI), rows: ranges }),
    )
}
