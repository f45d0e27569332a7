//! The Equity over time section.

use super::{PAPER, Teller, range, with_range};
use crate::panel::trend::Direction;
use crate::panel::{Moment, PanelBrand, View};
use crate::report::*;
use crate::stats::weighted_mean;

const CHANGE: Format = Format::PercentChange(0);

pub fn section(teller: Teller) -> Section {
    let Teller { result, brand, writer, .. } = teller;
    let worth = format!("{}'s customer equity is {}", capitalised(&teller.own()), writer.money(brand.customer_equity));
    let since = teller.when(&brand.evolution[0].period);
    let lead = match brand.trend.as_ref().and_then(|trend| Some((trend, trend.direction?))) {
        Some((trend, Direction::Rising)) => format!(
            "{worth} and rising: households known in {since} are worth {} more now.",
            percent(trend.known_change)
        ),
        Some((trend, Direction::Falling)) => format!(
            "{worth} and falling: down {} since {since}{}.",
            percent(-trend.total_change),
            if trend.has_newcomers() { ", even with its new customers" } else { "" }
        ),
        Some((trend, Direction::Unclear))
            if trend.has_newcomers() && trend.total_interval.is_some_and(|[low, _]| low > 0.0) =>
        {
            format!(
                "{worth}, with no clear trend: its {} rise since {since} rests on households first seen later.",
                percent(trend.total_change)
            )
        }
        Some((_, Direction::Unclear)) => format!("{worth}, with no clear trend since {since}."),
        None => format!("{worth}."),
    };
    let detail = brand.evolution[brand.evolution.len() - 1]
        .interval
        .map_or(teller.own(), |ends| range(Format::Money, ends, writer.currency));
    let mut figures = vec![Figure::new("Customer equity", writer.money(brand.customer_equity), detail)];
    let share = |share: f64| Format::Percent(1).show(share, "");
    figures.extend((result.brands.len() > 1).then(|| {
        Figure::new("Equity share", share(brand.equity_share), format!("market share {}", share(brand.market_share)))
    }));
    figures.push(Figure::new(
        "Still customers",
        count(brand.active_households),
        format!("of {} in the file who ever bought", count(brand.households as f64)),
    ));
    let mut exhibits = vec![over_time(teller)];
    if result.brands.len() > 1 {
        exhibits.extend([shares(teller), share_over_time(teller)]);
    }
    exhibits.extend([cohorts(teller), views(teller), against_sales(teller), working(teller)]);
    Section { lead, basis: teller.basis(), figures, cautions: super::cautions(result), exhibits, ..Section::default() }
}

fn series<'a>(
    brand: &'a PanelBrand,
    value: fn(&Moment) -> Option<f64>,
) -> impl Iterator<Item = Option<f64>> + Clone + 'a {
    brand.evolution.iter().map(value)
}

fn equity_formula(teller: Teller, method: Method) -> Method {
    let (brand, assumptions) = (teller.brand, &teller.result.assumptions);
    let cost = assumptions.projection() * brand.discounted_spend * brand.margin - brand.customer_equity;
    let projection = if assumptions.projection() == 1.0 {
        String::new()
    } else {
        format!(r" \times {}", tex(assumptions.projection()))
    };
    let costs = if cost > 1e-9 * brand.customer_equity.abs() { format!(" - {}", tex(cost)) } else { String::new() };
    let (sum, revenue) = if teller.is_by_spend() {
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

fn over_time(teller: Teller) -> Exhibit {
    let (result, is_restated) = (teller.result, teller.result.assumptions.view == View::Restated);
    let line = |brand: &PanelBrand| {
        let has_band = is_restated && brand.evolution.iter().any(|moment| moment.interval.is_some());
        let band = brand.evolution.iter().map(|moment| moment.interval).filter(|_| has_band).collect();
        Line {
            band,
            ..Line::new(
                &brand.name,
                Ink::Brand(brand.rank),
                Stroke::Bold,
                series(brand, |moment| moment.customer_equity),
            )
        }
    };
    let top = largest(&result.brands, |brand| brand.customer_equity).unwrap_or(teller.brand);
    let leader = if result.brands.len() > 1 {
        format!("{} ends with the most equity, {}. ", top.name, teller.writer.money(top.customer_equity))
    } else {
        format!("Equity ends at {}. ", teller.writer.money(top.customer_equity))
    };
    let note = if is_restated {
        "Shading is the 95% interval from resampling households."
    } else {
        "Each point uses only what was known then."
    };
    let size = if teller.is_by_spend() {
        "its expected spend on each, net of refunds. Their product, summed over households, is future spend. Equity is that times"
    } else {
        "PQ, its expected quantity in each. Their product, summed over households, is DPQ. Equity is DPQ times the last year's mean price and"
    };
    let text = format!(
        "{} gives each household's DET, its expected future purchases, discounted. {} gives {size} the margin, projected to the market, less discounted marketing cost. The band redraws the households 200 times and refits.",
        result.assumptions.timing_model.name(),
        result.assumptions.quantity_model.name()
    );
    let method = equity_formula(teller, Method::new(text, format!("{PAPER}, equations 1 to 4, and Figure 2")));
    teller.plot(Axis::new("Customer equity", Format::Money), result.brands.iter().map(line).collect()).exhibit(
        "equity",
        "Customer equity over time",
        leader + note,
        method,
    )
}

fn shares(teller: Teller) -> Exhibit {
    let brands = &teller.result.brands;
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
        .formula(format!(r"\frac{{CE_j}}{{\sum_k CE_k}} = {}", tex(teller.brand.equity_share)));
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

fn share_over_time(teller: Teller) -> Exhibit {
    let brand = teller.brand;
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
    let points = |change: f64| decimal(100.0 * change.abs(), 1);
    let finding = match brand.trend.as_ref().and_then(|trend| Some((trend.share_change, trend.share_direction?))) {
        Some((change, Direction::Rising)) => {
            format!("{}'s equity share has clearly risen, by {} points.", brand.name, points(change))
        }
        Some((change, Direction::Falling)) => {
            format!("{}'s equity share has clearly fallen, by {} points.", brand.name, points(change))
        }
        Some((_, Direction::Unclear)) => format!("{}'s equity share shows no clear trend.", brand.name),
        None => format!("{}'s equity share ends at {}.", brand.name, percent(brand.equity_share)),
    };
    let text = "Shares among the brands chosen, period by period. A trend is claimed only if the 95% interval of the change is at least a point clear of zero, both for all households and for those known at the start.";
    let method = Method::new(text, format!("{PAPER}, Figure 3"))
        .formula(format!(r"\frac{{CE_{{jt}}}}{{\sum_k CE_{{kt}}}} = {}", tex(brand.equity_share)));
    teller.plot(Axis::new("Share among these brands", Format::Percent(1)), lines).exhibit(
        "share-over-time",
        format!("{}: equity share against its share of sales", brand.name),
        finding,
        method,
    )
}

fn cohorts(teller: Teller) -> Exhibit {
    let brand = teller.brand;
    let lines = vec![
        Line::new(
            "All households",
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
    let since = teller.when(&brand.evolution[0].period);
    let changed = |change, interval| with_range(CHANGE, change, interval);
    let finding =
        brand.trend.as_ref().map_or(format!("There is no earlier equity to compare with in {since}."), |trend| {
            if !trend.has_newcomers() {
                return format!("No household is new since {since}. Restated, their equity changed by {}.", changed(trend.total_change, trend.total_interval));
            }
            format!(
                "Restated, the households known in {since} changed by {}, and all households by {}. A panel keeps meeting light buyers for the first time, so only a rise in the first counts as growth.",
                changed(trend.known_change, trend.known_interval),
                changed(trend.total_change, trend.total_interval)
            )
        });
    let text = "The total rises even where nothing changes, while those known at the start can only leave. Growth is therefore claimed only if even the known households gained, and decline only if even the total fell: each by over 3%, across the whole 95% interval.";
    let (first, last) = (brand.evolution[0].restated_equity, brand.customer_equity);
    let method = Method::new(text, "Beyond the paper").formula(format!(
        r"CE_{{\text{{start}}}} = {}, \quad CE_{{\text{{end}}}} = {}",
        tex(first),
        tex(last)
    ));
    teller.plot(Axis::new("Customer equity", Format::Money), lines).exhibit(
        "cohorts",
        format!("{}: old households and new", capitalised(&teller.own())),
        finding,
        method,
    )
}

fn views(teller: Teller) -> Exhibit {
    let brand = teller.brand;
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
            teller.when(&moment.period),
            percent(gap.abs())
        )
    });
    let text = "As known then refits the models in every period, on the data up to it, as the paper does. It looks at nothing ahead, but it jumps, because dropout is hard to measure from short histories. Restated applies the latest fit to every period's histories.";
    let method = Method::new(text, format!("{PAPER}, Recursive Estimation")).formula(format!(
        r"CE_t(\hat{{\theta}}_t) \quad \text{{and}} \quad CE_t(\hat{{\theta}}_{{{}}})",
        teller.result.periods
    ));
    teller.plot(Axis::new("Customer equity", Format::Money), lines).exhibit(
        "views",
        format!("{}: restated, and as known then", capitalised(&teller.own())),
        finding,
        method,
    )
}

fn against_sales(teller: Teller) -> Exhibit {
    let brand = teller.brand;
    let (name, unit, format) = if teller.is_by_spend() {
        ("Future spend", "money", Format::Money)
    } else {
        ("DPQ", "quantity", Format::Count)
    };
    let (dpq, sales, total) = if teller.is_by_spend() {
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
        format.show(total, teller.writer.currency),
        count(total / mean_sales),
        teller.unit,
        teller.when(&brand.evolution[0].period)
    );
    let method = equity_formula(
        teller,
        Method::new(
            "Both are for the file's own households, drawn relative to their own means. Sales show each promotion; what is still to come moves only as households come, go or change their habits.",
            format!("{PAPER}, Figure 1"),
        ),
    );
    let mut exhibit = teller.plot(Axis::new("Index, mean = 100", Format::Count), lines).exhibit(
        "dpq",
        format!("{}: future demand against sales", capitalised(&teller.own())),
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

fn working(teller: Teller) -> Exhibit {
    let brands = &teller.result.brands;
    let column = |value: fn(&PanelBrand) -> f64| brands.iter().map(value);
    let table = Table::new("Brand", brands.iter().map(|brand| &brand.name))
        .numbers("Households", Format::Count, column(|brand| brand.households as f64))
        .numbers("Still active", Format::Count, column(|brand| brand.active_households));
    let table = if teller.is_by_spend() {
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
    let finding = format!(
        "Each household in the panel stands for {} in the market.",
        Format::Number.show(teller.result.assumptions.projection(), "")
    );
    let method = equity_formula(
        teller,
        Method::new(
            "The last period's equity, step by step. The models' parameters are under Checks.",
            format!("{PAPER}, equation 1"),
        ),
    );
    Exhibit::new("working", "From households to equity", finding, table, method).on_request()
}
