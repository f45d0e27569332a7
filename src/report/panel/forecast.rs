//! The Forecast section: what today's customers should pay, and how such forecasts did before.

use super::{PanelContext, Words, learned, range};
use crate::input::words::MONTHS;
use crate::panel::{Backtest, Month, Tenth, TrackRecord};
use crate::report::*;

const SOURCE: &str = "Beyond the papers";
/// Of the past, so that the forecast keeps its room on the chart.
const MOST_MONTHS: usize = 48;

pub fn section(context: PanelContext) -> Section {
    let PanelContext { brand, writer, .. } = context;
    let Words { person, order, an_order, .. } = context.words();
    let next = &brand.next_year;
    let whose = if context.own() == brand.name { format!("{}'s", brand.name) } else { "The".into() };
    let lead = format!("{whose} {person}s so far should pay {} in the next year.", writer.money(next.revenue));
    let detail = next.interval.map_or(context.own(), |ends| range(Format::Money, ends, writer.currency));
    let mut figures = vec![Figure::new("Revenue next year", writer.money(next.revenue), detail)];
    figures.extend(context.record());
    figures.push(Figure::new(
        format!("{an_order}s next year"),
        count(next.orders),
        format!("from the file's own {person}s"),
    ));
    let mut exhibits = Vec::new();
    if let Some(record) = &brand.record {
        exhibits.extend([by_month(context, record), backtests(context, record)]);
        exhibits.extend(telling(record).map(|backtest| by_tenth(context, backtest)));
    }
    exhibits.extend(learned::exhibits(context));
    let basis = format!(
        "This is revenue, not margin, from {order}s by those already in the file, {}. New {person}s come on top{}.",
        context.prices(),
        if context.result.assumptions.projection() == 1.0 { "" } else { ", and it is not projected to the market" }
    );
    // Revenue depends on neither the margin nor the market's size.
    let mut placeholders = context.result.placeholders.clone();
    placeholders.retain(|name| name == "periodsPerYear");
    let cautions =
        placeholder_note(&placeholders).into_iter().chain(super::cautions::of_the_fit(context.result)).collect();
    Section { lead, basis, figures, cautions, exhibits, ..Section::default() }
}

/// The latest of those that looked furthest ahead.
fn telling(record: &TrackRecord) -> Option<&Backtest> {
    largest(&record.backtests, |own| own.periods as f64)
}

fn by_month(context: PanelContext, record: &TrackRecord) -> Exhibit {
    let (brand, Words { person, order, .. }) = (context.brand, context.words());
    let past = record.months.iter().filter(|month| month.forecast.is_none()).count();
    let months = &record.months[past.saturating_sub(MOST_MONTHS)..];
    let whole = |amount: fn(&Month) -> Option<f64>| {
        months.iter().map(move |own| amount(own).filter(|_| own.forecast.is_none()))
    };
    // The month in which the file ends has its repeat orders so far, too.
    let so_far = |month: &Month| month.repeat_revenue.unwrap_or(0.0);
    let values = months.iter().map(|month| Some(month.forecast? + so_far(month)));
    let forecast = Line {
        band: months.iter().map(|month| Some(month.interval?.map(|end| end + so_far(month)))).collect(),
        ..Line::new("Forecast", Ink::Brand(brand.rank), Stroke::Bold, values)
    };
    let lines = vec![
        forecast,
        Line::new(format!("Repeat {order}s"), Ink::Strong, Stroke::Bold, whole(|month| month.repeat_revenue)),
        Line::new("All revenue", Ink::Muted, Stroke::Thin, whole(|month| month.revenue)),
    ];
    let ahead = || months.iter().filter(|month| month.revenue.is_none());
    let amount = |month: &Month| month.forecast.unwrap_or(0.0);
    let describe = |month: &Month| {
        let when = match record.block {
            None => month_in_words(&month.month),
            Some(1) => context.when(&month.month),
            Some(block) => format!("the {} to {}", context.periods(block), context.when(&month.month)),
        };
        format!("{} in {when}", context.writer.money(amount(month)))
    };
    let finding = match (ahead().next(), largest(ahead(), |month| amount(month)), ahead().next_back()) {
        (Some(first), Some(peak), _) if amount(peak) > 1.15 * amount(first) => {
            format!("Today's {person}s should pay {}, rising to {}.", describe(first), describe(peak))
        }
        (Some(first), _, Some(last)) => {
            format!("Today's {person}s should pay {}, and {}.", describe(first), describe(last))
        }
        _ => String::new(),
    };
    let is_monthly = record.block.is_none();
    let unseen =
        if record.has_unseen_season { " It reaches further up, for a peak that the file has not seen." } else { "" };
    let text = format!(
        "The band is a 95% interval for what will really come in. It adds chance in who orders to the forecast's own error, which is that of public order logs of this length, scaled by the backtests below. It widens with the horizon.{unseen} It does not allow for a change in the business. The past has new {person}s in it, and the forecast has none."
    );
    let [low, high] = brand.next_year.interval.unwrap_or_default().map(tex);
    let method = Method::new(text, SOURCE)
        .formula(format!(r"\text{{next year}} = {} \in [{low}, {high}]", tex(brand.next_year.revenue)));
    let plot = Plot {
        across: if is_monthly { "Month".into() } else { capitalised(context.unit) },
        steps: months.iter().map(|month| month.month.clone()).collect(),
        axis: Axis::new("Revenue", Format::Money),
        lines,
    };
    plot.exhibit("months", if is_monthly { "Revenue by month" } else { "Revenue, past and future" }, finding, method)
}

/// `2026-01` as January 2026.
fn month_in_words(label: &str) -> String {
    let named = |(year, month): (&str, &str)| Some(format!("{} {year}", MONTHS.get(month.parse::<usize>().ok()? - 1)?));
    label.split_once('-').and_then(named).unwrap_or(label.into())
}

fn as_of(context: PanelContext, backtest: &Backtest) -> String {
    if context.result.assumptions.is_dated {
        format!("on {}", backtest.as_of)
    } else {
        format!("after {}", context.when(&backtest.as_of))
    }
}

fn backtests(context: PanelContext, record: &TrackRecord) -> Exhibit {
    let (all, writer) = (&record.backtests, context.writer);
    let title = "Had you run this earlier";
    let text = "At each date the whole forecast, its choice of models included, is made again from the data up to that date. It is set beside what the customers known by then went on to pay. The naive forecast is what they had paid in the same weeks a year before, or in their latest weeks where the file has no such year.";
    let method = Method::new(text, SOURCE).formula(format!(
        r"\text{{error}} = \text{{mean}} \left| \frac{{\text{{forecast}}}}{{\text{{came in}}}} - 1 \right| = {}",
        record.error.map_or("?".into(), tex)
    ));
    let Some(telling) = telling(record) else {
        let finding =
            "The file is too short or too thin to test the forecast on, so its interval rests on public logs alone.";
        return Exhibit::new("backtests", title, finding, Table::default(), method);
    };
    let column = |value: fn(&Backtest) -> f64| all.iter().map(value);
    let table = Table::new("Run as of", all.iter().map(|own| &own.as_of))
        .numbers(&format!("{}s ahead", capitalised(context.unit)), Format::Count, column(|own| own.periods as f64))
        .numbers("Forecast", Format::Money, column(|own| own.predicted))
        .numbers("Came in", Format::Money, column(|own| own.actual))
        .numbers("Naive", Format::Money, column(|own| own.naive))
        .numbers("Error", Format::PercentChange(0), column(|own| own.predicted / own.actual - 1.0))
        .numbers("Naive error", Format::PercentChange(0), column(|own| own.naive / own.actual - 1.0));
    let wins = all.iter().filter(|own| (own.predicted - own.actual).abs() < (own.naive - own.actual).abs()).count();
    let finding = format!(
        "Had you run this {}, it would have said {} for the next {}; {} came in. It beat the naive forecast at {wins} of {}.",
        as_of(context, telling),
        writer.money(telling.predicted),
        context.span(telling.periods),
        writer.money(telling.actual),
        crate::input::words::counted(all.len(), "date")
    );
    let is_blind = all.iter().all(|own| own.situation.years_seen < 0.98) && !record.has_unseen_season;
    let finding = finding
        + if is_blind && context.brand.blend.as_ref().is_some_and(|own| own.season.is_some()) {
            " None of those runs had seen a whole year, as today's has."
        } else {
            ""
        };
    let rows = all
        .iter()
        .map(|own| {
            format!(
                "{}, next {}",
                if context.result.assumptions.is_dated { own.as_of.clone() } else { context.when(&own.as_of) },
                context.span(own.periods)
            )
        })
        .collect();
    let series = three_bars(
        context,
        all.iter().map(|own| Tenth { predicted: own.predicted, actual: own.actual, naive: own.naive }).collect(),
    );
    Exhibit::new("backtests", title, finding, table, method).with_chart(Chart::bars(
        Axis::new("Revenue", Format::Money),
        rows,
        series,
    ))
}

fn three_bars(context: PanelContext, rows: Vec<Tenth>) -> Vec<Bars> {
    vec![
        Bars::new("Forecast", rows.iter().map(|own| own.predicted), [Ink::Brand(context.brand.rank)]),
        Bars::new("Came in", rows.iter().map(|own| own.actual), [Ink::Strong]),
        Bars::new("Naive", rows.iter().map(|own| own.naive), [Ink::Muted]),
    ]
}

fn by_tenth(context: PanelContext, backtest: &Backtest) -> Exhibit {
    let (writer, person, top) = (context.writer, context.words().person, backtest.tenths[0]);
    let line = |(bars, stroke): (Bars, Stroke)| Line::new(bars.name, bars.inks[0], stroke, bars.values);
    let strokes = [Stroke::Bold, Stroke::Bold, Stroke::Dashed];
    let lines = three_bars(context, backtest.tenths.clone()).into_iter().zip(strokes).map(line).collect();
    let finding = format!(
        "The tenth of {person}s that it ranked highest {} were to pay {}, and paid {}; the naive forecast said {}.",
        as_of(context, backtest),
        writer.money(top.predicted),
        writer.money(top.actual),
        writer.money(top.naive)
    );
    let text = format!(
        "The {} {person}s known then, ranked by their forecast for the next {}. {} of them paid an amount within their own range. Below is the root mean squared error for one of them.",
        count(backtest.customers as f64),
        context.span(backtest.periods),
        percent(backtest.within_range)
    );
    let method = Method::new(text, SOURCE).formula(format!(
        r"\text{{forecast}}: {}, \quad \text{{naive}}: {}",
        tex(backtest.customer_error),
        tex(backtest.naive_customer_error)
    ));
    let plot = Plot {
        across: format!("Tenth of {person}s, from the highest forecast"),
        steps: (1..=10).map(|tenth| tenth.to_string()).collect(),
        axis: Axis::new("Revenue", Format::Money),
        lines,
    };
    plot.exhibit("tenths", format!("Did it know which {person}s would pay?"), finding, method)
}
