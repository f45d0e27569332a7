//! Numbers as people read and type them. Only renderers round.

use crate::input::cell::number::{self, DecimalMark};
use crate::input::words::grouped;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Text,
    Count,
    /// About four significant digits, for a quantity of any size.
    Number,
    Decimal(u8),
    /// As people say it: $7.3 bn.
    Money,
    MoneyChange,
    Percent(u8),
    PercentChange(u8),
    PValue,
    /// A percentage that never claims certainty.
    Chance,
    /// Whole numbers as they are, and others to three decimals.
    Statistic,
}

const SCALES: [(f64, &str); 3] = [(1e12, "tn"), (1e9, "bn"), (1e6, "m")];

impl Format {
    pub fn show(self, value: f64, currency: &str) -> String {
        let size = value.abs();
        let digits = match self {
            _ if !value.is_finite() => return "–".into(),
            Self::Text | Self::Number => fixed(size, places_for(size, 4)),
            Self::Count => fixed(size, 0),
            Self::Decimal(places) => fixed(size, places.into()),
            Self::Money | Self::MoneyChange => with_currency(&spoken(size), currency),
            Self::Percent(places) | Self::PercentChange(places) => fixed(100.0 * size, places.into()) + "%",
            Self::PValue if size < 0.001 => return "< 0.001".into(),
            Self::PValue => fixed(size, 3),
            Self::Chance if size > 0.99 => return "over 99%".into(),
            Self::Chance if size < 0.01 => return "under 1%".into(),
            Self::Chance => fixed(100.0 * size, 0) + "%",
            Self::Statistic => fixed(size, if size.fract() == 0.0 && size > 0.0 { 0 } else { 3 }),
        };
        self.signed(value, digits)
    }

    /// An axis mark, with only the digits that marks `step` apart need.
    pub fn tick(self, value: f64, step: f64, currency: &str) -> String {
        let trimmed = |size: f64, step: f64| {
            fixed(size, (0..9).find(|&places| is_whole(step * 10_f64.powi(places))).unwrap_or(9) as usize)
        };
        let size = value.abs();
        let (scale, word) = SCALES
            .into_iter()
            .chain([(1e3, "k")])
            .find(|&(scale, _)| size >= scale && step >= scale / 20.0 && size >= 1e3)
            .unwrap_or((1.0, ""));
        let short = || format!("{}\u{a0}{word}", trimmed(size / scale, step / scale)).trim_end().to_string();
        let digits = match self {
            Self::Percent(_) | Self::PercentChange(_) => trimmed(100.0 * size, 100.0 * step) + "%",
            Self::Money | Self::MoneyChange if word.is_empty() && !is_whole(step) && is_whole(100.0 * step) => {
                with_currency(&fixed(size, 2), currency)
            }
            Self::Money | Self::MoneyChange => with_currency(&short(), currency),
            _ => short(),
        };
        self.signed(value, digits)
    }

    /// The number as a field shows it, with all its digits and without its unit.
    pub fn editable(self, value: f64) -> String {
        let size = (value.abs() * self.scale() * 1e9).round() / 1e9;
        let text = size.to_string();
        let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
        // Three decimals would be read back as thousands.
        let padding = if self.is_large() && fraction.len() == 4 { "0" } else { "" };
        format!("{}{}{fraction}{padding}", if value < 0.0 { "-" } else { "" }, grouped(whole))
    }

    /// What someone typed into such a field: `15`, `12,5`, `43,745,051`, `70m`, `1.2 bn`.
    pub fn read(self, text: &str) -> Option<f64> {
        let text = text.trim().to_lowercase();
        let words = [
            ("tn", 1e12),
            ("billion", 1e9),
            ("bn", 1e9),
            ("b", 1e9),
            ("million", 1e6),
            ("mn", 1e6),
            ("m", 1e6),
            ("k", 1e3),
            ("", 1.0),
        ];
        let (number, factor) = words
            .into_iter()
            .find_map(|(word, factor)| Some((number::parse(text.strip_suffix(word)?.trim())?, factor)))?;
        let readings = [DecimalMark::Point, DecimalMark::Comma].map(|mark| number.under(mark));
        let [point, comma] = readings;
        let (smaller, larger) = if point.abs() < comma.abs() { (point, comma) } else { (comma, point) };
        // Nobody types a head count or a cost to three decimals, or a rate in thousands. The rest is read as it is shown.
        let value = if factor > 1.0 || self.scale() > 1.0 {
            smaller
        } else if self.is_large() {
            larger
        } else {
            point
        };
        Some(value * factor / self.scale())
    }

    fn is_large(self) -> bool {
        matches!(self, Self::Count | Self::Money | Self::MoneyChange)
    }

    fn scale(self) -> f64 {
        if matches!(self, Self::Percent(_) | Self::PercentChange(_)) { 100.0 } else { 1.0 }
    }

    fn signed(self, value: f64, digits: String) -> String {
        let sign = match self {
            _ if !digits.contains(|c| matches!(c, '1'..='9')) => "",
            _ if value < 0.0 => "−",
            Self::MoneyChange | Self::PercentChange(_) => "+",
            _ => "",
        };
        format!("{sign}{digits}")
    }
}

fn is_whole(value: f64) -> bool {
    (value - value.round()).abs() < 1e-6 && value > 0.5
}

fn places_for(size: f64, significant: i32) -> usize {
    let places = if size == 0.0 { 0 } else { (significant - 1 - size.log10().floor() as i32).clamp(0, 8) };
    (0..places).find(|&fewer| (size * 10_f64.powi(fewer)).fract() == 0.0).unwrap_or(places) as usize
}

fn fixed(size: f64, places: usize) -> String {
    let text = format!("{size:.places$}");
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    grouped(whole) + fraction
}

/// Three significant digits, which is as much as any estimate here can claim.
fn spoken(size: f64) -> String {
    let rounded: f64 = format!("{size:.2e}").parse().unwrap_or(size);
    match SCALES.into_iter().find(|&(scale, _)| rounded >= scale) {
        Some((scale, word)) => format!(
            "{}\u{a0}{word}",
            fixed(rounded / scale, (2 - (rounded / scale).log10().floor() as i32).max(0) as usize)
        ),
        None if rounded >= 100.0 || size == 0.0 => fixed(rounded, 0),
        None => fixed(size, if size < 0.1 { 4 } else { 2 }),
    }
}

fn with_currency(amount: &str, currency: &str) -> String {
    format!("{currency}{}{amount}", if currency.ends_with(char::is_alphabetic) { "\u{a0}" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_shown_as_people_say_it() {
        let cases = [
            (7.303e9, "$7.30 bn"),
            (101.3e6, "$101 m"),
            (999_700.0, "$1.00 m"),
            (87_540.0, "$87,500"),
            (-12.4, "−$12.40"),
            (0.0, "$0"),
        ];
        for (amount, text) in cases {
            assert_eq!(Format::Money.show(amount, "$").replace('\u{a0}', " "), text);
        }
    }

    #[test]
    fn nothing_shows_as_minus_zero_or_nan() {
        assert_eq!(Format::PercentChange(1).show(-1e-6, ""), "0.0%");
        assert_eq!(Format::Money.show(f64::NAN, "$"), "–");
    }

    #[test]
    fn a_field_reads_back_what_it_shows() {
        for format in [Format::Number, Format::Money, Format::Count, Format::Percent(1)] {
            for value in [0.125, 1.125, 1.5, 12.345, 1_500.0, 1_600.25, 999_999.0, 1_234_567.0] {
                let value = if format == Format::Percent(1) { value / 1e7 } else { value };
                let read = format.read(&format.editable(value)).unwrap();
                assert!((read - value).abs() < 1e-9, "{format:?}: {value} came back as {read}");
            }
        }
        assert_eq!(Format::Number.read("1,600"), Some(1_600.0));
        assert_eq!(Format::Number.read("1,6"), Some(1.6));
    }

    #[test]
    fn fields_read_what_people_type() {
        for (text, value) in [
            ("43,745,051", 43_745_051.0),
            ("70m", 7e7),
            ("1,5 bn", 1.5e9),
            ("1.200", 1200.0),
            ("1.250 m", 1.25e6),
            ("$80k", 8e4),
        ] {
            assert_eq!(Format::Money.read(text), Some(value), "{text}");
        }
        assert_eq!(Format::Percent(0).read("12,5 %"), Some(0.125));
        assert_eq!(Format::Percent(0).read("many"), None);
        assert_eq!(Format::Percent(0).editable(0.07), "7");
    }
}
