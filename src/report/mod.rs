//! Results into exhibits, each declared once for the page and the exports. Nothing here computes a statistic.

mod exhibit;
mod format;
pub mod glossary;
pub mod lesson;
pub mod panel;
pub mod scenarios;
pub mod survey;
mod theme;

pub use exhibit::*;
pub use format::Format;
pub use theme::{Rgb, Theme};

use serde::{Deserialize, Serialize};

/// The parts of an analysis, in the order that a person thinks of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topic {
    #[default]
    Data,
    Drivers,
    Equity,
    Initiatives,
    Budget,
    EquityOverTime,
    Forecast,
    Customers,
    Promotions,
    Checks,
    Scenarios,
    Report,
}

impl Topic {
    pub fn title(self) -> &'static str {
        match self {
            Self::Data => "Data",
            Self::Drivers => "Drivers",
            Self::Equity => "Equity",
            Self::Initiatives => "Initiatives",
            Self::EquityOverTime => "Equity over time",
            Self::Forecast => "Forecast",
            Self::Budget => "Budget",
            Self::Customers => "Customers",
            Self::Promotions => "Promotions",
            Self::Checks => "Checks",
            Self::Scenarios => "Scenarios",
            Self::Report => "Report",
        }
    }
}

/// Puts numbers into sentences.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub currency: &'a str,
}

impl Writer<'_> {
    pub fn money(self, amount: f64) -> String {
        Format::Money.show(amount, self.currency)
    }
}

pub fn percent(share: f64) -> String {
    Format::Percent(if share.abs() < 0.0995 && share != 0.0 { 1 } else { 0 }).show(share, "")
}

/// A rate that the user typed, with all its digits.
fn rate(share: f64) -> String {
    format!("{}%", Format::Percent(0).editable(share))
}

fn decimal(value: f64, places: u8) -> String {
    Format::Decimal(places).show(value, "")
}

fn count(value: f64) -> String {
    Format::Count.show(value, "")
}

fn years(span: f64) -> String {
    format!("{span} year{}", if span == 1.0 { "" } else { "s" })
}

/// A number inside a formula.
fn tex(value: f64) -> String {
    // As text, or each comma would be followed by a space.
    format!(r"\text{{{}}}", Format::Number.show(value, ""))
}

fn largest<T>(items: impl IntoIterator<Item = T>, size: impl Fn(&T) -> f64) -> Option<T> {
    items.into_iter().reduce(|best, item| if size(&item) > size(&best) { item } else { best })
}

fn p_value(p: f64) -> String {
    format!("{}{}", if p < 0.001 { "" } else { "= " }, Format::PValue.show(p, ""))
}

pub fn capitalised(text: &str) -> String {
    // A name that the user spelled, such as eBay, keeps its case.
    if !text.starts_with("the ") && !crate::input::words::is_any(text, "day|week|month|quarter|year|period") {
        return text.into();
    }
    text[..1].to_uppercase() + &text[1..]
}

/// The finding of a chart of each brand's name, equity share and share of `market`.
fn share_gap<'a>(brands: impl Iterator<Item = (&'a str, f64, f64)> + Clone, market: &str) -> String {
    let gaps = largest(brands.clone(), |(_, equity, share)| equity - share)
        .zip(largest(brands, |(_, equity, share)| share - equity));
    match gaps.filter(|((_, equity, share), _)| equity - share >= 0.02) {
        Some((over, under)) => {
            let [over, under] = [over, under].map(|(name, equity, share)| (name, percent(equity), percent(share)));
            format!(
                "{} holds {} of the equity with {} of {market}; {} holds {} with {}.",
                over.0, over.1, over.2, under.0, under.1, under.2
            )
        }
        None => format!("Every brand's share of equity is close to its share of {market}."),
    }
}

/// What the money figures are still missing, if anything.
fn placeholder_note(placeholders: &[String]) -> Option<String> {
    let wording = |name: &String| match name.as_str() {
        "population" => "the market size".into(),
        "periodsPerYear" => "the length of a period".into(),
        other => format!("the {other}"),
    };
    let names = crate::problem::listed(placeholders.iter().map(wording));
    (!placeholders.is_empty()).then(|| format!("Money figures are provisional until you set {names}."))
}
