//! What is said of a brand's course. Every amount comes from the lines that are drawn, and a verdict, which is about
//! the restated series, is given only beside that series.

use super::{PanelContext, with_range};
use crate::panel::{CustomerBase, Direction, Growth, Moment, PanelBrand};
use crate::report::*;

/// The points of a drawn line that the trend is measured between.
struct Course<'a> {
    since: &'a str,
    from: f64,
    to: f64,
}

impl<'a> Course<'a> {
    fn of(brand: &'a PanelBrand, line: fn(&Moment) -> Option<f64>) -> Option<Self> {
        let since = brand.trend.as_ref().map_or(0, |trend| trend.since);
        let mut points =
            brand.evolution[since..].iter().filter_map(|moment| Some((moment.period.as_str(), line(moment)?)));
        let ((since, from), (_, to)) = points.next().zip(points.next_back())?;
        Some(Self { since, from, to })
    }

    /// Marketing costs can take equity below zero, where a percentage means nothing.
    fn relative(&self) -> Option<f64> {
        (self.from > 0.0 && self.to >= 0.0).then(|| self.to / self.from - 1.0)
    }

    fn size(&self, writer: Writer) -> String {
        self.relative().map_or(writer.money((self.to - self.from).abs()), |change| percent(change.abs()))
    }

    fn change(&self, interval: Option<[f64; 2]>, writer: Writer) -> String {
        match self.relative() {
            Some(change) => with_range(Format::PercentChange(0), change, interval),
            None => Format::MoneyChange.show(self.to - self.from, writer.currency),
        }
    }
}

pub fn lead(context: PanelContext) -> String {
    let PanelContext { brand, writer, .. } = context;
    let worth = format!("{}'s customer equity is {}", capitalised(&context.own()), writer.money(brand.customer_equity));
    let courses = Course::of(brand, |own| own.customer_equity).zip(Course::of(brand, |own| own.known_at_start));
    let Some((total, known)) = courses.filter(|_| !context.awaits_series()) else { return format!("{worth}.") };
    let since = context.when(total.since);
    if !context.is_restated() {
        return format!("{worth}, against {} as it was known in {since}.", writer.money(total.from));
    }
    let Some(trend) = &brand.trend else { return format!("{worth}.") };
    let assumptions = &context.result.assumptions;
    let is_firm = assumptions.customer_base == CustomerBase::Firm && !assumptions.paper_settings;
    let revenue = trend.revenue.map(|own| format!("revenue {}", up_or_down(own.change)));
    let is_risen = total.to > total.from && trend.total_interval.is_some_and(|[low, _]| low > 0.0);
    match (trend.direction, revenue) {
        (Some(Direction::Rising), Some(revenue)) if is_firm && total.to > total.from => {
            format!("{worth} and rising: up {} since {since}, with {revenue}.", total.size(writer))
        }
        (Some(Direction::Rising), _) if known.to > known.from => format!(
            "{worth} and rising: {}s known in {} are worth {} more now than in {since}.",
            context.words().person,
            context.when(&brand.evolution[0].period),
            known.size(writer)
        ),
        (Some(Direction::Falling), _) if total.to < total.from => format!(
            "{worth} and falling: down {} since {since}{}.",
            total.size(writer),
            if trend.has_newcomers() { ", even with its new customers" } else { "" }
        ),
        (_, None) if !assumptions.paper_settings => {
            format!("{worth}; the file does not hold its sales in the same season twice, so it cannot show a trend.")
        }
        (_, Some(revenue)) if is_firm => format!(
            "{worth}, with no clear trend: {} {} since {since}, with {revenue}.",
            if total.to < total.from { "down" } else { "up" },
            total.size(writer)
        ),
        _ if trend.has_newcomers() && is_risen => format!(
            "{worth}, with no clear trend: its {} rise since {since} may only be buyers whom the file met late.",
            total.size(writer)
        ),
        _ => format!("{worth}, with no clear trend since {since}."),
    }
}

fn up_or_down(change: f64) -> String {
    format!("{} {}", if change < 0.0 { "down" } else { "up" }, percent(change.abs()))
}

fn of_revenue(context: PanelContext, growth: Growth) -> String {
    let change = with_range(Format::PercentChange(0), growth.change, Some(growth.interval));
    format!(" Revenue in the last {} was {change} on a year before.", context.span(growth.periods))
}

pub fn of_share(context: PanelContext) -> String {
    let (brand, name) = (context.brand, &context.brand.name);
    let Some(share) = Course::of(brand, |own| own.equity_share) else {
        return format!("{name}'s equity share ends at {}.", percent(brand.equity_share));
    };
    let points = decimal(100.0 * (share.to - share.from).abs(), 1);
    let is_judged = context.is_restated() && !has_costs(context);
    match brand.trend.as_ref().and_then(|trend| trend.share_direction).filter(|_| is_judged) {
        Some(Direction::Rising) if share.to > share.from => {
            format!("{name}'s equity share has clearly risen, by {points} points.")
        }
        Some(Direction::Falling) if share.to < share.from => {
            format!("{name}'s equity share has clearly fallen, by {points} points.")
        }
        Some(_) => format!("{name}'s equity share shows no clear trend."),
        None => format!("{name}'s equity share went from {} to {}.", percent(share.from), percent(share.to)),
    }
}

pub fn of_cohorts(context: PanelContext) -> String {
    let PanelContext { brand, writer, .. } = context;
    let courses = Course::of(brand, |own| own.customer_equity).zip(Course::of(brand, |own| own.known_at_start));
    let (Some(trend), Some((total, known))) = (&brand.trend, courses) else {
        return format!("There is no earlier equity to compare with in {}.", context.when(&brand.evolution[0].period));
    };
    // The intervals are those of the restated series before marketing costs.
    let has_intervals = context.is_restated() && !has_costs(context);
    let total_change = total.change(trend.total_interval.filter(|_| has_intervals), writer);
    let known_change = known.change(trend.known_interval.filter(|_| has_intervals), writer);
    let (view, person) = (if context.is_restated() { "Restated" } else { "As known then" }, context.words().person);
    let (start, since) = (context.when(&brand.evolution[0].period), context.when(total.since));
    let opening = format!("{view}, since {since}");
    if !trend.has_newcomers() {
        return format!("No {person} is new since {start}. {opening}, their equity has changed by {total_change}.");
    }
    let reason = match context.result.assumptions.customer_base {
        CustomerBase::Firm => {
            trend.revenue.map_or(" Some of that may be the season.".into(), |own| of_revenue(context, own))
        }
        CustomerBase::Sample => {
            " A panel keeps meeting light buyers for the first time, so only a rise in the first counts as growth."
                .into()
        }
    };
    format!(
        "{opening}, the {person}s known at the start have changed in value by {known_change}, and all {person}s by {total_change}.{reason}"
    )
}

fn has_costs(context: PanelContext) -> bool {
    context.result.assumptions.marketing_costs.iter().any(|&cost| cost > 0.0)
}
