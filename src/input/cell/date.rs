//! Dates in their usual spellings. A time of day is ignored.

use crate::input::words::plain;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
    /// For a year of two digits, as in `24-03-14`.
    YearFirst,
}

/// A date under each order; one that needs no order is the same under both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Date {
    pub day_first: Option<NaiveDate>,
    pub month_first: Option<NaiveDate>,
    pub year_first: Option<NaiveDate>,
}

const MONTHS: [&str; 12] = [
    "jan|ene|gen",
    "feb|fev",
    "mar|mrz|maa",
    "apr|avr|abr",
    "may|mai|mei|mag",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aou|ago",
    "sep|set",
    "oct|okt|ott|out",
    "nov",
    "dec|dez|dic",
];

impl Date {
    pub fn under(self, order: DateOrder) -> Option<NaiveDate> {
        match order {
            DateOrder::DayFirst => self.day_first,
            DateOrder::MonthFirst => self.month_first,
            DateOrder::YearFirst => self.year_first,
        }
    }

    fn any(date: Self) -> Option<Self> {
        Some(date).filter(|date| *date != Self::default())
    }

    fn sure(date: Option<NaiveDate>) -> Option<Self> {
        date.map(|date| Self { day_first: Some(date), month_first: Some(date), year_first: Some(date) })
    }
}

/// A date that is written as one.
pub fn parse(text: &str) -> Option<Date> {
    if let Some(narrow) = crate::input::words::with_narrow_digits(text) {
        return parse(&narrow);
    }
    if text.len() > 50 {
        return None;
    }
    let (mut parts, mut count, mut named_month) = ([(0, 0); 3], 0, None);
    let mut rest = text;
    while count + usize::from(named_month.is_some()) < 3 {
        let Some(start) = rest.find(char::is_alphanumeric) else { break };
        let is_number = rest.as_bytes()[start].is_ascii_digit();
        let end = rest[start..].find(|c: char| !c.is_alphanumeric() || c.is_ascii_digit() != is_number);
        let (token, after) = rest[start..].split_at(end.unwrap_or(rest.len() - start));
        let is_time = after.starts_with(':') || rest[..start].ends_with(':');
        if !is_number {
            named_month = month(token).or(named_month);
        } else if !is_time {
            parts[count] = (token.parse::<u32>().ok()?, token.len());
            count += 1;
        }
        rest = after;
    }
    let civil = |year: (u32, usize), month: u32, day: u32| {
        let year = match year {
            (1800..=2200, 4) => year.0,
            (short, 2) => full_year(short),
            _ => return None,
        };
        NaiveDate::from_ymd_opt(year as i32, month, day)
    };
    match (named_month, &parts[..count]) {
        (None, &[year @ (_, 4), (month, _), (day, _)]) => Date::sure(civil(year, month, day)),
        (None, &[first, (second, _), last]) => Date::any(Date {
            day_first: civil(last, second, first.0),
            month_first: civil(last, first.0, second),
            year_first: civil(first, second, last.0).filter(|_| last.1 <= 2),
        }),
        (Some(month), &[first @ (_, 2), last @ (_, 2)]) if text.starts_with(char::is_numeric) => {
            let year_last = civil(last, month, first.0);
            Date::any(Date { day_first: year_last, month_first: year_last, year_first: civil(first, month, last.0) })
        }
        (None, &[year @ (_, 4), (month, 2)] | &[(month, _), year @ (_, 4)]) if !text.contains([',', '.']) => {
            Date::sure(civil(year, month, 1)).filter(|_| !text.contains(char::is_alphabetic))
        }
        (Some(month), &[year @ (_, 4), (day, _)] | &[(day, _), year]) => Date::sure(civil(year, month, day)),
        (Some(month), &[year @ (_, 4)]) => Date::sure(civil(year, month, 1)),
        _ => None,
    }
}

/// A date in a column known to hold dates, where `20240131`, a spreadsheet's serial number and Unix time are dates too.
pub fn parse_in_date_column(text: &str) -> Option<Date> {
    let compact = text.split_once('T').map_or(text, |(day, _)| day);
    let Some(number) = compact.parse::<f64>().ok().or_else(|| compact.replacen(',', ".", 1).parse().ok()) else {
        return parse(text).or_else(|| Date::sure(month_and_year(text)));
    };
    let days_since_1970 = match number {
        18_000_101.0..22_000_000.0 => {
            let digits = number as u32;
            return Date::sure(NaiveDate::from_ymd_opt(digits as i32 / 10_000, digits / 100 % 100, digits % 100));
        }
        20_000.0..80_000.0 => number - 25_569.0,
        1e8..5e9 => number / 86_400.0,
        1e11..5e12 => number / 86_400_000.0,
        _ => return None,
    };
    Date::sure(NaiveDate::from_epoch_days(days_since_1970.floor() as i32))
}

/// `Jan-97` or `97-Jan`, as spreadsheets show a month.
pub fn month_and_year(text: &str) -> Option<NaiveDate> {
    let name = text.trim_matches(|c: char| !c.is_alphabetic());
    let year = text.trim_matches(|c: char| !c.is_ascii_digit());
    if year.len() != 2 || text.len() > name.len() + 4 || !name.chars().all(char::is_alphabetic) {
        return None;
    }
    NaiveDate::from_ymd_opt(full_year(year.parse().ok()?) as i32, month(name)?, 1)
}

fn full_year(short: u32) -> u32 {
    short + if short < 70 { 2000 } else { 1900 }
}

pub fn month(word: &str) -> Option<u32> {
    let word = plain(word);
    MONTHS
        .iter()
        .zip(1..)
        .find(|(starts, _)| starts.split('|').any(|start| word.starts_with(start)))
        .map(|(_, month)| month)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_one_day() {
        let day = NaiveDate::from_ymd_opt(2024, 3, 14);
        let spellings = [
            "2024-03-14",
            "2024/3/14 23:59",
            "2024-03-14T10:00:00+02:00",
            "14/03/2024",
            "3/14/24 5:03 PM",
            "14.3.2024",
            "14-Mar-24",
            "March 14th, 2024",
            "Thursday, 14 March 2024",
            "Thu Mar 14 10:11:12 UTC 2024",
            "14. März 2024",
            "20240314",
            "45365",
            "45365.75",
            "1710417600",
            "1710417600000",
            "14MAR2024",
            "2024年3月14日",
        ];
        for text in spellings {
            let date = parse_in_date_column(text).unwrap_or_default();
            assert_eq!(date.day_first.or(date.month_first), day, "{text}");
        }
    }

    #[test]
    fn a_date_that_could_be_either_month_keeps_both() {
        let date = parse("03/04/2024").unwrap_or_default();
        assert_eq!(
            (date.day_first, date.month_first),
            (NaiveDate::from_ymd_opt(2024, 4, 3), NaiveDate::from_ymd_opt(2024, 3, 4))
        );
    }

    #[test]
    fn other_text_is_no_date() {
        for text in ["31/02/2024", "12", "2024", "Q5_1", "2024-W05", "market", "1999.12", "13/13/2024"] {
            assert_eq!(parse_in_date_column(text), None, "{text}");
        }
    }
}
