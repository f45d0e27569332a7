//! Numbers as people write them: `$1,200.50`, `1.200,50 €`, `(12)`, `45%`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// One reading, and the decimal mark that its spelling shows.
    Sure(f64, Option<DecimalMark>),
    /// Like `1,200`: its value under each mark.
    Either { point: f64, comma: f64 },
}

/// Sums of squares of anything smaller stay finite.
const LARGEST: f64 = 1e100;

impl Number {
    pub fn under(self, mark: DecimalMark) -> f64 {
        match (self, mark) {
            (Self::Sure(value, _), _) => value,
            (Self::Either { point, .. }, DecimalMark::Point) => point,
            (Self::Either { comma, .. }, DecimalMark::Comma) => comma,
        }
    }
}

pub fn parse(text: &str) -> Option<Number> {
    if let Ok(whole) = text.parse::<i64>() {
        return Some(Number::Sure(whole as f64, None));
    }
    if let Some(narrow) = crate::input::words::with_narrow_digits(text) {
        return parse(&narrow);
    }
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let start =
        start - usize::from(text[..start].ends_with(['.', ',']) && !text[..start - 1].ends_with(char::is_alphabetic));
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (before, after) = (&text[..start], text[end..].trim_start_matches(['.', ',']));
    // "12,-" is a round price; "12-" is how ledgers write minus.
    let after = if text[end..].starts_with(['.', ',']) { after.trim_start_matches(['-', '–']) } else { after };
    let negative =
        before.contains(['-', '−', '–']) || after.contains('-') || before.contains('(') && after.contains(')');
    if !is_unit(before) || !is_unit(after) {
        return None;
    }
    let sign = if negative { -1.0 } else { 1.0 };
    let read = |mark| digits(&text[start..end], mark).filter(|value| *value < LARGEST).map(|value| sign * value);
    match (read(DecimalMark::Point), read(DecimalMark::Comma)) {
        (Some(point), Some(comma)) if point != comma => Some(Number::Either { point, comma }),
        (Some(value), Some(_)) => Some(Number::Sure(value, None)),
        (Some(value), None) => Some(Number::Sure(value, Some(DecimalMark::Point))),
        (None, Some(value)) => Some(Number::Sure(value, Some(DecimalMark::Comma))),
        (None, None) => None,
    }
}

pub fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '¢' | '元' | '円' | '\u{20a0}'..='\u{20bf}')
}

/// The currency that an amount is written with, under its usual code where the sign is of one currency only.
pub fn currency(text: &str) -> Option<String> {
    let before = &text[..text.find(|c: char| c.is_ascii_digit())?];
    let after = &text[text.rfind(|c: char| c.is_ascii_digit())? + 1..];
    let sign =
        [before, after].map(|side| side.trim_matches(is_punctuation)).into_iter().find(|sign| !sign.is_empty())?;
    Some(currency_code(sign))
}

pub fn currency_code(sign: &str) -> String {
    // A sign in the wrong encoding is still one sign.
    const SPELLINGS: [(&str, &str); 4] = [
        ("GBP", "£|Â£|Ł|Ј|¬£|ВЈ|ÂŁ|ú|œ|｣"),
        ("EUR", "€|â‚¬|‚Ç¨|Ђ|¤|\u{80}|euro|euros|Euro"),
        ("USD", "US$"),
        ("¥", "Â¥|Ą|Ґ"),
    ];
    let known = SPELLINGS.iter().find(|(_, signs)| signs.split('|').any(|other| other == sign));
    let letters = crate::input::words::key(sign);
    let own = if letters.chars().count() == 3 { &letters } else { sign };
    known.map_or_else(|| own.to_ascii_uppercase(), |(code, _)| code.to_string())
}

pub fn is_currency_code(word: &str) -> bool {
    const CODES: &str = "usd|eur|gbp|chf|jpy|cny|rmb|inr|aud|cad|nzd|sek|nok|dkk|pln|czk|huf|brl|mxn|zar|krw|sgd|hkd|\
        aed|sar|ils|thb|myr|idr|twd|ron|bgn|clp|cop|ars|ngn|vnd|uah|rub";
    CODES.split('|').any(|code| word.eq_ignore_ascii_case(code))
}

fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || "+-−–()%.,".contains(c)
}

/// Whether what stands beside the digits is only signs, a currency or a percent sign.
fn is_unit(text: &str) -> bool {
    let rest = text.trim_matches(|c: char| c != ',' && is_punctuation(c) || is_currency_sign(c));
    // US$, A$, R$.
    let is_dollar = text.contains(is_currency_sign) && rest.len() <= 2 && rest.chars().all(|c| c.is_ascii_uppercase());
    rest.is_empty()
        || is_dollar
        || is_currency_code(rest)
        || "rs|kr|zł|kč|ft|fr|euro|euros".split('|').any(|name| rest.eq_ignore_ascii_case(name))
        || is_garbled_sign(rest)
}

/// A currency sign that was decoded wrongly, here or by another program: `Ł`, `Â£`, `â‚¬`. Fractions, comparisons and
/// the East Asian multipliers, such as 万, change the number and are no such thing.
fn is_garbled_sign(text: &str) -> bool {
    let is_odd = |c: char| {
        !c.is_ascii()
            && !c.is_numeric()
            && !matches!(c, '\u{2200}'..='\u{22ff}' | '\u{3000}'..='\u{d7ff}' | '‰' | 'к' | 'К')
    };
    let length = text.chars().count();
    text.chars().all(is_odd) && (length == 1 || length <= 6 && text.starts_with(['Â', 'â', 'Ã', 'ï', '¬', '‚']))
}

/// The value under one decimal mark, if what is left of the mark is properly grouped.
fn digits(text: &str, mark: DecimalMark) -> Option<f64> {
    let (mark, other) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let is_grouping = |c: char| c == other || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’');
    if let Some((first, rest)) = whole.split_once(is_grouping) {
        // India groups by twos above the thousands.
        let mut sizes = rest.rsplit(is_grouping).map(str::len);
        let grouped = sizes.next() == Some(3) && sizes.all(|size| size == 3 || size == 2 && other == ',');
        if !grouped || !(1..=3).contains(&first.len()) || first.starts_with('0') {
            return None;
        }
    } else if mark == '.' || fraction.is_empty() {
        return text.parse().ok();
    }
    format!("{}.{fraction}", whole.replace(is_grouping, "")).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_has_one_meaning() {
        let cases = [
            ("12,40", 12.4),
            ("$1,200.50", 1200.5),
            ("1.200,50 €", 1200.5),
            ("1 200", 1200.0),
            ("1'200.5", 1200.5),
            ("(12.50)", -12.5),
            ("-$3", -3.0),
            ("$-3", -3.0),
            ("12-", -12.0),
            ("−4", -4.0),
            ("45 %", 45.0),
            ("0,125", 0.125),
            ("1,23,456", 123_456.0),
            ("1.5E+03", 1500.0),
            ("1,5E-01", 0.15),
            (".5", 0.5),
            ("USD 7", 7.0),
            ("12,-", 12.0),
            ("Rs. 40", 40.0),
            ("1234.567", 1234.567),
            ("1.234.567", 1_234_567.0),
            ("R$ 9,90", 9.9),
            ("１２．５", 12.5),
            ("Ł84.43", 84.43),
            ("-Â£3.50", -3.5),
            ("9,90 â‚¬", 9.9),
        ];
        for (text, value) in cases {
            assert!(matches!(parse(text), Some(Number::Sure(read, _)) if read == value), "{text}: {:?}", parse(text));
        }
    }

    #[test]
    fn three_digits_after_one_mark_could_be_either() {
        assert_eq!(parse("1,200"), Some(Number::Either { point: 1200.0, comma: 1.2 }));
    }

    #[test]
    fn words_ranges_and_dates_are_not_numbers() {
        for text in [
            "cheap",
            "3-4",
            "Q5",
            "2024-01-02",
            "1.2.3",
            "inf",
            "NaN",
            "1e400",
            "5 stars",
            "12:30",
            "<5",
            "1.2k",
            "≥5",
            "3½",
            "5万",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
