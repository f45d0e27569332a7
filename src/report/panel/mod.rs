//! The sections of a panel analysis.

mod cautions;
pub mod checks;
pub mod customers;
pub mod data;
pub mod equity;
pub mod forecast;
mod household_model;
mod learned;
pub mod promotions;
mod trend;
mod var;

pub use cautions::cautions;

use super::{Axis, Figure, Format, Line, Plot, Table, Writer, count, percent, rate, years};
use crate::panel::analysis::PanelQuery;
use crate::panel::quantity::Basis;
use crate::panel::{CustomerBase, PanelBrand, PanelResult, View};

const PAPER: &str = "Yoo, Hanssens & Kim (2011)";

/// A result, and how to speak of it.
#[derive(Clone, Copy)]
pub struct PanelContext<'a> {
    pub result: &'a PanelResult,
    /// The brand in focus.
    pub brand: &'a PanelBrand,
    pub writer: Writer<'a>,
    /// "week", say.
    pub unit: &'a str,
    pub labels: &'a [String],
    /// The queries whose jobs have not finished.
    pub pending: &'a [PanelQuery],
}

/// A firm speaks of customers and orders, and a panel of households and purchases.
#[derive(Clone, Copy)]
pub struct Words {
    pub person: &'static str,
    pub order: &'static str,
    /// The same at the start of a heading.
    pub a_person: &'static str,
    pub an_order: &'static str,
}

impl Words {
    pub fn of(base: CustomerBase) -> Self {
        match base {
            CustomerBase::Firm => Self { person: "customer", order: "order", a_person: "Customer", an_order: "Order" },
            CustomerBase::Sample => {
                Self { person: "household", order: "purchase", a_person: "Household", an_order: "Purchase" }
            }
        }
    }
}

impl PanelContext<'_> {
    fn name(&self, brand: &PanelBrand) -> String {
        name(self.result, brand)
    }

    /// A brand at the head of a row or the end of a line.
    fn label(&self, brand: &PanelBrand) -> String {
        super::capitalised(&self.name(brand))
    }

    fn labels(&self) -> Vec<String> {
        self.result.brands.iter().map(|brand| self.label(brand)).collect()
    }

    /// The heading over those.
    fn brand_heading(&self) -> &'static str {
        if self.own() == self.brand.name { "Brand" } else { "Whose" }
    }

    fn words(&self) -> Words {
        Words::of(self.result.assumptions.customer_base)
    }

    fn awaits(&self, query: PanelQuery) -> bool {
        self.pending.contains(&query)
    }

    fn is_restated(&self) -> bool {
        self.result.assumptions.view == View::Restated
    }

    /// Whether the series of the chosen view is incomplete, or its band is.
    fn awaits_series(&self) -> bool {
        self.awaits(if self.is_restated() { PanelQuery::Intervals } else { PanelQuery::Refits })
    }

    fn own(&self) -> String {
        self.name(self.brand)
    }

    /// "week 46", or "the week of 1997-07-02".
    fn when(&self, label: &str) -> String {
        if self.unit == "year" && label.len() == 4 {
            label.into()
        } else if label.len() < 10 {
            format!("{} {label}", self.unit)
        } else {
            format!("the {} of {label}", self.unit)
        }
    }

    fn periods(&self, count: usize) -> String {
        crate::input::words::counted(count, self.unit)
    }

    /// "year", or "26 weeks".
    fn span(&self, periods: usize) -> String {
        let is_year = (periods as f64 / self.result.assumptions.periods_per_year - 1.0).abs() < 0.01;
        if is_year { "year".into() } else { self.periods(periods) }
    }

    fn plot(&self, axis: Axis, lines: Vec<Line>) -> Plot {
        Plot {
            across: super::capitalised(self.unit),
            steps: self.brand.evolution.iter().map(|moment| moment.period.clone()).collect(),
            axis,
            lines,
        }
    }

    /// What the money figures are.
    fn basis(&self) -> String {
        let assumptions = &self.result.assumptions;
        let span = assumptions.horizon_years.map_or("with no horizon".into(), |span| format!("over {}", years(span)));
        let whose = if assumptions.population == assumptions.panel_size {
            format!("the file's {} customers", count(assumptions.population))
        } else {
            format!("a market of {} households", count(assumptions.population))
        };
        format!(
            "Equity is future margin from {whose}, {span}, {}, at a margin of {} and discounted at {} a year.",
            self.prices(),
            rate(self.brand.margin),
            rate(assumptions.discount_rate)
        )
    }

    fn prices(&self) -> String {
        match self.result.assumptions.price_trend {
            0.0 => "at today's prices".into(),
            trend => {
                format!("with prices {} {} a year", if trend > 0.0 { "rising" } else { "falling" }, rate(trend.abs()))
            }
        }
    }

    /// How the forecast did in its backtests.
    fn record(&self) -> Option<Figure> {
        let record = self.brand.record.as_ref()?;
        let dates = crate::input::words::counted(record.backtests.len(), "date");
        let detail = format!("over {dates}; naive: {}", percent(record.naive_error?));
        Some(Figure::new("Backtest error", percent(record.error?), detail))
    }

    fn models(&self) -> String {
        let assumptions = &self.result.assumptions;
        match assumptions.timing_model.zip(assumptions.quantity_model) {
            Some((timing, size)) => format!("{} and {}", timing.name(), size.name()),
            None => "The default forecast".into(),
        }
    }

    fn is_by_spend(&self) -> bool {
        self.result.assumptions.basis == Basis::Spend
    }

    /// Every assumption, for an export.
    pub fn assumptions(&self) -> Vec<Table> {
        let assumptions = &self.result.assumptions;
        let mut general = vec![
            ("Discount rate a year", rate(assumptions.discount_rate)),
            ("Horizon", assumptions.horizon_years.map_or("None".into(), years)),
            ("Price trend a year", rate(assumptions.price_trend)),
        ];
        if assumptions.customer_base == CustomerBase::Firm {
            general.push(("The file holds", "A firm's own customers".into()));
        } else {
            general.push(("Households in the market", count(assumptions.population)));
            general.push(("Households in the panel", count(assumptions.panel_size)));
        }
        if let Some(season) = assumptions.season {
            general.push(("Season from January, 100 = a usual month", season.map(|own| count(100.0 * own)).join(", ")));
        }
        general.extend([
            ("Periods a year", Format::Number.show(assumptions.periods_per_year, "")),
            ("Warm-up", self.periods(assumptions.warm_up_periods as usize)),
            ("View", if assumptions.view == View::Restated { "Restated" } else { "As known then" }.into()),
            (
                "Customers are valued by",
                if self.is_by_spend() { "What they pay" } else { "Units × the mean price" }.into(),
            ),
            ("Models", self.models()),
        ]);
        let names = assumptions
            .brands
            .iter()
            .map(|name| if self.brand_heading() == "Brand" { name.clone() } else { self.label(self.brand) });
        let brands = Table::new(self.brand_heading(), names)
            .numbers("Margin", Format::Percent(1), assumptions.margins.clone())
            .numbers("Marketing cost a year", Format::Money, assumptions.marketing_costs.clone());
        vec![Table::of_pairs("Assumption", general), brands]
    }
}

/// A file with no brand column has one brand, which has no name to speak of.
pub(super) fn name(result: &PanelResult, brand: &PanelBrand) -> String {
    if brand.name == crate::input::panel::WHOLE_BUSINESS && result.brands.len() == 1 {
        "the business".into()
    } else {
        brand.name.clone()
    }
}

/// A 95% interval, in words.
fn range(format: Format, [low, high]: [f64; 2], currency: &str) -> String {
    format!("95%: {} to {}", format.show(low, currency), format.show(high, currency))
}

/// A change, and after it its interval if it has one.
fn with_range(format: Format, change: f64, interval: Option<[f64; 2]>) -> String {
    format.show(change, "") + &interval.map_or(String::new(), |ends| format!(" ({})", range(format, ends, "")))
}
