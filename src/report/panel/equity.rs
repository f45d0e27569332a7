//! The Equity over time section.

use super::{PAPER, PanelContext, range, trend};
use crate::panel::analysis::PanelQuery;
use crate::panel::{CustomerBase, Moment, PanelBrand};
use crate::report::*;
use crate::stats::weighted_mean;

pub fn section(context: PanelContext) -> Section {
    let PanelContext { result, brand, writer, .. } = context;
    let (lead, is_pending) = (trend::lead(context), context.awaits_series());
    let detail = brand.equity_interval.map_or(context.own(), |ends| range(Format::Money, ends, writer.currency));
    let mut figures = vec![Figure::new("Customer equity", writer.money(brand.customer_equity), detail)];
    figures.extend(context.record());
    let share = |share: f64| Format::Percent(1).show(share, "");
    figures.extend((result.brands.len() > 1).then(|| {
        Figure::new("Equity share", share(brand.equity_share), format!("market share {}", share(brand.market_share)))
    }));
    figures.push(Figure::new(
        "Still customers",
        count(brand.active_households),
        format!("of {} in the file who ever bought", count(brand.households as f64)),
    ));
    let mut exhibits = vec![over_time(context).unless(is_pending)];
    if result.brands.len() > 1 {
        exhibits.extend([shares(context), share_over_time(context).unless(is_pending)]);
    }
    exhibits.extend([
        cohorts(context).unless(is_pending),
        views(context).unless(context.awaits(PanelQuery::Refits)),
        against_sales(context),
        working(context),
    ]);
    let mut basis = context.basis();
    if let Some(record) = &brand.record {
        let error =
            record.error.map_or(String::new(), |error| format!(", which averaged {} in backtests", percent(error)));
        basis += &format!(
            " Its interval is for what will really come in: it allows for chance and for the forecast's error{error}."
        );
    }
    Section { lead, basis, figures, cautions: super::cautions(result), exhibits, ..Section::default() }
}

fn series<'a>(
    brand: &'a PanelBrand,
    value: fn(&Moment) -> Option<f64>,
) -> impl Iterator<Item = Option<f64>> + Clone + 'a {
    brand.evolution.iter().map(value)
}

fn equity_formula(context: PanelContext, method: Method) -> Method {
    let (brand, assumptions) = (context.brand, &context.result.assumptions);
    let cost = assumptions.projection() * brand.discounted_spend * brand.margin - brand.customer_equity;
    let projection = if assumptions.projection() == 1.0 {
        String::new()
    } else {
        format!(r" \times {}", tex(assumptions.projection()))
    };
    let costs = if cost > 1e-9 * brand.customer_equity.abs() { format!(" - {}", tex(cost)) } else { String::new() };
    let (sum, revenue) = if context.is_by_spend() {
        (r"\text{future spend} = \sum_i DET_i \times \text{spend}_i", tex(brand.discounted_spend))
    } else {
        (r"DPQ = \sum_i DET_i \times PQ_i", format!(r"{} \times {}", tex(brand.dpq), tex(brand.price)))
    };
    method.formula(sum).formula(format!(
        r"CE = {revenue} \times {}{projection}{costs} = {}",
        tex(brand.margin),
        tex(brand.customer_equity)
    ))
}

fn over_time(context: PanelContext) -> Exhibit {
    let (result, is_restated) = (context.result, context.is_restated());
    let line = |brand: &PanelBrand| {
        let has_band = is_restated && brand.evolution.iter().any(|moment| moment.interval.is_some());
        let band = brand.evolution.iter().map(|moment| moment.interval).filter(|_| has_band).collect();
        Line {
            band,
            ..Line::new(
                context.label(brand),
                Ink::Brand(brand.rank),
                Stroke::Bold,
                series(brand, |moment| moment.customer_equity),
            )
        }
    };
    let top = largest(&result.brands, |brand| brand.customer_equity).unwrap_or(context.brand);
    let leader = if result.brands.len() > 1 {
        format!("{} ends with the most equity, {}. ", top.name, context.writer.money(top.customer_equity))
    } else {
        format!("Equity ends at {}. ", context.writer.money(top.customer_equity))
    };
    let note = if is_restated {
        "Shading is sampling error alone, for comparing one date with another."
    } else {
        "Each point uses only what was known then."
    };
    let person = context.words().person;
    let text = match result.assumptions.timing_model.zip(result.assumptions.quantity_model) {
        None => format!(
            "The forecast gives each {person}'s DET, its expected future purchases, discounted, and its spend on each, net of refunds. Equity is their product, summed, times the margin, projected to any market, less discounted marketing cost. It is worked out at even intervals, as close as the file's size allows, and joined by straight lines. The band redraws the {person}s 100 times and refits."
        ),
        Some((timing, quantity)) => {
            let size = if context.is_by_spend() {
                "its expected spend on each, net of refunds. Their product, summed, is future spend. Equity is that times"
            } else {
                "PQ, its expected quantity in each. Their product, summed, is DPQ. Equity is DPQ times the last year's mean price and"
            };
            format!(
                "{} gives each {person}'s DET, its expected future purchases, discounted. {} gives {size} the margin, projected to any market, less discounted marketing cost. The band redraws the {person}s 200 times and refits.",
                timing.name(),
                quantity.name()
            )
        }
    };
    let method = equity_formula(context, Method::new(text, format!("{PAPER}, equations 1 to 4, and Figure 2")));
    context.plot(Axis::new("Customer equity", Format::Money), result.brands.iter().map(line).collect()).exhibit(
        "equity",
        "Customer equity over time",
        leader + note,
        method,
    )
}

fn shares(context: PanelContext) -> Exhibit {
    let brands = &context.result.brands;
    let column = |value: fn(&PanelBrand) -> f64| brands.iter().map(value);
    let names: Vec<String> = brands.iter().map(|brand| brand.name.clone()).collect();
    let table = Table::new("Brand", &names)
        .numbers("Customer equity", Format::Money, column(|brand| brand.customer_equity))
        .numbers("Equity share", Format::Percent(1), column(|brand| brand.equity_share))
        .numbers("Market share", Format::Percent(1), column(|brand| brand.market_share));
    let finding = share_gap(
        brands.iter().map(|brand| (brand.name.as_str(), brand.equity_share, brand.market_share)),
        "last year's revenue",
    );
    let method = Method::new("Both shares are among the brands chosen. Market share looks back over the last year's revenue; equity share looks ahead.", format!("{PAPER}, Figure 3"))
        .formula(format!(r"\frac{{CE_j}}{{\sum_k CE_k}} = {}", tex(context.brand.equity_share)));
    let series = vec![
        Bars::new(
            "Equity share",
            column(|brand| brand.equity_share),
            brands.iter().map(|brand| Ink::Brand(brand.rank)),
        ),
        Bars::new("Market share", column(|brand| brand.market_share), [Ink::Muted]),
    ];
    Exhibit::new("shares", "Equity share beside market share", finding, table, method).with_chart(Chart::bars(
        Axis::new("Share among these brands", Format::Percent(1)),
        names,
        series,
    ))
}

fn share_over_time(context: PanelContext) -> Exhibit {
    let brand = context.brand;
    let lines = vec![
        Line::new("Equity share", Ink::Brand(brand.rank), Stroke::Bold, series(brand, |moment| moment.equity_share)),
        Line::new(
            "Revenue share",
            Ink::Tint(brand.rank, 1),
            Stroke::Thin,
            series(brand, |moment| moment.revenue_share),
        ),
        Line::new("Unit share", Ink::Muted, Stroke::Thin, series(brand, |moment| moment.quantity_share)),
    ];
    let finding = trend::of_share(context);
    let text = "Shares among the brands chosen, period by period. A trend is claimed only if the 95% interval of the change is at least a point clear of zero, both for all customers and for those known at the start.";
    let method = Method::new(text, format!("{PAPER}, Figure 3"))
        .formula(format!(r"\frac{{CE_{{jt}}}}{{\sum_k CE_{{kt}}}} = {}", tex(brand.equity_share)));
    context.plot(Axis::new("Share among these brands", Format::Percent(1)), lines).exhibit(
        "share-over-time",
        format!("{}: equity share against its share of sales", brand.name),
        finding,
        method,
    )
}

fn cohorts(context: PanelContext) -> Exhibit {
    let (brand, person) = (context.brand, context.words().person);
    let lines = vec![
        Line::new(
            format!("All {person}s"),
            Ink::Brand(brand.rank),
            Stroke::Bold,
            series(brand, |moment| moment.customer_equity),
        ),
        Line::new("Known at the start", Ink::Strong, Stroke::Dashed, series(brand, |moment| moment.known_at_start)),
        Line::new(
            "First seen since",
            Ink::Muted,
            Stroke::Dashed,
            series(brand, |moment| Some(moment.customer_equity? - moment.known_at_start?)),
        ),
    ];
    let finding = trend::of_cohorts(context);
    let rule = match context.result.assumptions.customer_base {
        CustomerBase::Firm if !context.result.assumptions.paper_settings => {
            "A trend is therefore claimed only if revenue moved the same way as the total"
        }
        _ => {
            "Growth is therefore claimed only if even those known at the start gained, and decline only if even the total fell"
        }
    };
    let text = format!(
        "The total rises even where nothing changes, because a file keeps meeting light buyers for the first time. {rule}: each by over 3%, across the whole 95% interval. Unless the paper's settings are on, a date is compared only with the same season a year before."
    );
    let since = brand.trend.as_ref().map_or(0, |trend| trend.since);
    let (first, last) = (brand.evolution[since].restated_equity, brand.customer_equity);
    let method = Method::new(text, "Beyond the paper").formula(format!(
        r"CE_{{\text{{start}}}} = {}, \quad CE_{{\text{{end}}}} = {}",
        tex(first),
        tex(last)
    ));
    context.plot(Axis::new("Customer equity", Format::Money), lines).exhibit(
        "cohorts",
        format!("{}: old {person}s and new", capitalised(&context.own())),
        finding,
        method,
    )
}

fn views(context: PanelContext) -> Exhibit {
    let brand = context.brand;
    let lines = vec![
        Line::new(
            "Restated",
            Ink::Brand(brand.rank),
            Stroke::Bold,
            series(brand, |moment| Some(moment.restated_equity)),
        ),
        Line::new("As known then", Ink::Strong, Stroke::Thin, series(brand, |moment| moment.as_known_then_equity)),
    ];
    let gaps = brand
        .evolution
        .iter()
        .filter(|moment| moment.restated_equity > 0.0)
        .filter_map(|moment| Some((moment, moment.as_known_then_equity? / moment.restated_equity - 1.0)));
    let widest = largest(gaps, |(_, gap)| gap.abs()).filter(|(_, gap)| *gap != 0.0);
    let finding = widest.map_or("The two views end on the same value.".into(), |(moment, gap)| {
        format!(
            "The two views were furthest apart in {}, by {}. They end on the same value.",
            context.when(&moment.period),
            percent(gap.abs())
        )
    });
    let text = "As known then refits the models on the data up to each date: a paper's in every period, and the default forecast about twelve times in all. No point that is worked out looks ahead, but the line jumps, because dropout is hard to measure from short histories. Restated applies the latest fit to every period's histories.";
    let method = Method::new(text, format!("{PAPER}, Recursive Estimation")).formula(format!(
        r"CE_t(\hat{{\theta}}_t) \quad \text{{and}} \quad CE_t(\hat{{\theta}}_{{{}}})",
        context.result.periods
    ));
    context.plot(Axis::new("Customer equity", Format::Money), lines).exhibit(
        "views",
        format!("{}: restated, and as known then", capitalised(&context.own())),
        finding,
        method,
    )
}

fn against_sales(context: PanelContext) -> Exhibit {
    let brand = context.brand;
    let (name, unit, format) = if context.is_by_spend() {
        ("Future spend", "money", Format::Money)
    } else {
        ("DPQ", "quantity", Format::Count)
    };
    let (dpq, sales, total) = if context.is_by_spend() {
        (
            series(brand, |moment| moment.discounted_spend),
            series(brand, |moment| Some(moment.revenue)),
            brand.discounted_spend,
        )
    } else {
        (series(brand, |moment| moment.dpq), series(brand, |moment| Some(moment.quantity)), brand.dpq)
    };
    let [mean_dpq, mean_sales] = [dpq.clone(), sales.clone()]
        .map(|values| weighted_mean(values.flatten().map(|value| (1.0, value))).unwrap_or(f64::NAN));
    let indexed = |value: Option<f64>, mean: f64| Some(100.0 * value? / mean).filter(|index| index.is_finite());
    let lines = vec![
        Line::new(name, Ink::Brand(brand.rank), Stroke::Bold, dpq.clone().map(|value| indexed(value, mean_dpq))),
        Line::new("Sales", Ink::Muted, Stroke::Thin, sales.clone().map(|value| indexed(value, mean_sales))),
    ];
    let finding = format!(
        "{name}, the discounted {unit} still to come, stands at {}: as much as {} {}s of sales, at their mean since {}.",
        format.show(total, context.writer.currency),
        count(total / mean_sales),
        context.unit,
        context.when(&brand.evolution[0].period)
    );
    let method = equity_formula(
        context,
        Method::new(
            "Both are for the file's own customers, drawn relative to their own means. Sales show each promotion; what is still to come moves only as customers come, go or change their habits.",
            format!("{PAPER}, Figure 1"),
        ),
    );
    let mut exhibit = context.plot(Axis::new("Index, mean = 100", Format::Count), lines).exhibit(
        "dpq",
        format!("{}: future demand against sales", capitalised(&context.own())),
        finding,
        method,
    );
    exhibit.table = exhibit.table.numbers(&format!("{name}, {unit}"), format, dpq).numbers(
        &format!("Sales, {unit}"),
        format,
        sales,
    );
    exhibit
}

fn working(context: PanelContext) -> Exhibit {
    let brands = &context.result.brands;
    let column = |value: fn(&PanelBrand) -> f64| brands.iter().map(value);
    let table = Table::new(context.brand_heading(), context.labels())
        .numbers(&format!("{}s", context.words().a_person), Format::Count, column(|brand| brand.households as f64))
        .numbers("Still active", Format::Count, column(|brand| brand.active_households));
    let table = if context.is_by_spend() {
        table.numbers("Future spend", Format::Money, column(|brand| brand.discounted_spend))
    } else {
        table.numbers("DPQ", Format::Count, column(|brand| brand.dpq)).numbers(
            "Price",
            Format::Money,
            column(|brand| brand.price),
        )
    };
    let table = table.numbers("Margin", Format::Percent(1), column(|brand| brand.margin)).numbers(
        "Customer equity",
        Format::Money,
        column(|brand| brand.customer_equity),
    );
    let finding = match context.result.assumptions.customer_base {
        CustomerBase::Firm => "Equity counts the customers in the file, and none who are yet to be won.".into(),
        CustomerBase::Sample => format!(
            "Each household in the panel stands for {} in the market.",
            Format::Number.show(context.result.assumptions.projection(), "")
        ),
    };
    let method = equity_formula(
        context,
        Method::new(
            "The last period's equity, step by step. The models are under Forecast and Checks.",
            format!("{PAPER}, equation 1"),
        ),
    );
    Exhibit::new("working", format!("From {}s to equity", context.words().person), finding, table, method).on_request()
}
