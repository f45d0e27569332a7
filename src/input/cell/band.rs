//! Answer bands, such as "3–4 times per year" and "$1,200 or more".

use super::number::{self, DecimalMark};
use super::{date, scale};
use crate::input::words::{is_any, mentions, plain};
use chrono::Datelike;
use serde::{Deserialize, Serialize};

/// A length of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Period {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Band {
    Exactly(f64),
    Between(f64, f64),
    From(f64),
}

const COUNTS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

impl Period {
    pub const ALL: [Self; 5] = [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    /// A year is 52 weeks, or 365 days.
    pub fn in_a_year(self) -> f64 {
        [365.0, 52.0, 12.0, 4.0, 1.0][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["day", "week", "month", "quarter", "year"][self as usize]
    }

    /// The period that a phrase speaks of.
    pub fn named_in(text: &str) -> Option<Self> {
        const WORDS: [&str; 5] = [
            "day|days|daily",
            "week*|wk|wks",
            "month*|mo",
            "quarter*",
            "year*|yr|yrs|annual*|annum|12 months|twelve months",
        ];
        let text = plain(text);
        Self::ALL.into_iter().rev().find(|&period| mentions(&text, WORDS[period as usize]))
    }

    /// The period that a question speaks of, and how many of it if not one: "in the past three months".
    pub fn span_in(question: &str) -> (Option<Self>, Option<f64>) {
        let text = plain(question).split(' ').map(spelled_span).collect::<Vec<_>>().join(" ");
        let words: Vec<&str> = text.split(' ').collect();
        for pair in words.windows(2).filter(|pair| is_any(pair[1], "days|weeks|months|years")) {
            let spelled = COUNTS.iter().zip(1..).find(|(word, _)| **word == pair[0]).map(|(_, count)| count);
            let Some(count) = spelled.or(pair[0].parse::<u16>().ok()).filter(|&count| count > 1) else { continue };
            return match (Self::named_in(pair[1]), count) {
                (Some(Self::Day), 7) => (Some(Self::Week), None),
                (Some(Self::Day), 30) => (Some(Self::Month), None),
                (Some(Self::Month), 3) => (Some(Self::Quarter), None),
                (Some(Self::Month), 12) => (Some(Self::Year), None),
                (period, _) => (period, Some(f64::from(count))),
            };
        }
        (Self::named_in(&text), None)
    }
}

/// A plain word as itself, or as the span that it is short for: researchers write P3M for the past three months.
fn spelled_span(word: &str) -> String {
    if is_any(word, "fortnight|fortnightly") {
        return "2 weeks".into();
    }
    for (letter, unit) in [('d', "days"), ('w', "weeks"), ('m', "months"), ('y', "years")] {
        let count = word.strip_prefix(['p', 'l']).and_then(|rest| rest.strip_suffix(letter));
        if let Some(count) = count.filter(|count| count.parse::<u8>().is_ok()) {
            return format!("{count} {unit}");
        }
    }
    word.into()
}

/// The amount that each label stands for. A range is its midpoint, and an open top range its lower bound plus half
/// the range before it.
pub fn amounts(labels: &[&str]) -> Vec<Option<f64>> {
    values(&labels.iter().map(|label| band(label)).collect::<Vec<_>>())
}

/// The purchases a year that each label stands for. Labels that name no period count `per` one.
pub fn frequencies(labels: &[&str], per: Period) -> Vec<Option<f64>> {
    frequencies_at(labels, per.in_a_year())
}

/// The same, where the span that the question names goes `times_a_year` into a year.
pub fn frequencies_at(labels: &[&str], times_a_year: f64) -> Vec<Option<f64>> {
    values(&labels.iter().map(|label| frequency(label, times_a_year)).collect::<Vec<_>>())
}

/// Whether a plain word is one that bands are worded with.
pub fn is_word(word: &str) -> bool {
    const WORDS: &str = "a|an|and|or|to|than|per|at|in|up|no|of|less|fewer|under|below|more|over|above|least|most|plus|+|\
        between|once|twice|time|times|every|other|couple|few|several|never|none|nothing|often|about|fortnight|fortnightly";
    is_any(word, WORDS) || COUNTS.contains(&word) || word.len() <= 9 && Period::named_in(word).is_some()
}

/// Whether a spreadsheet could have made this of a band: `02-Jan`, `2024-01-02`, or that day's serial number.
pub fn is_date(text: &str) -> bool {
    !bands_in_date(text).is_empty()
}

/// The labels, with each date turned back into the band that it was made from, if that fits between the other bands.
pub fn undated(labels: &[&str]) -> Vec<String> {
    let mut taken: Vec<[f64; 2]> = Vec::new();
    let mut dates: Vec<(usize, Vec<[f64; 2]>)> = Vec::new();
    for (index, label) in labels.iter().enumerate() {
        match band(label) {
            Some(Band::Exactly(value)) => taken.push([value, value]),
            Some(Band::Between(low, high)) => taken.push([low, high]),
            Some(Band::From(low)) => taken.push([low, f64::INFINITY]),
            None => dates.push((index, bands_in_date(label))),
        }
    }
    // Those with one reading go first, and narrow down the rest.
    dates.sort_by_cached_key(|(_, readings)| (readings.len(), readings.first().map(|[_, high]| *high as u32)));
    let mut undated: Vec<String> = labels.iter().map(|label| label.to_string()).collect();
    for (index, readings) in dates {
        let fits = |own: &[f64; 2]| taken.iter().all(|other| own == other || own[0] >= other[1] || own[1] <= other[0]);
        if let Some([low, high]) = readings.into_iter().find(fits) {
            taken.push([low, high]);
            undated[index] = format!("{low}-{high}");
        }
    }
    undated
}

/// A band rises, so the order of day and month does not matter. The first of a month may be a month and a year: 10-20.
fn bands_in_date(text: &str) -> Vec<[f64; 2]> {
    let tokens: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|token| !token.is_empty()).collect();
    let (numbers, words): (Vec<&str>, Vec<&str>) = tokens.iter().partition(|token| token.parse::<u32>().is_ok());
    let day_of = |date: Option<date::Date>| date.and_then(|date| date.day_first.or(date.month_first));
    let day = match (&numbers[..], &words[..]) {
        (&[number], &[word]) if number.len() <= 2 && word.chars().count() <= 4 => {
            let Some(day) = day_of(date::parse(&format!("1 {word} 2000"))) else { return Vec::new() };
            let (month, number) = (f64::from(day.month()), number.parse().unwrap_or(0.0));
            return vec![[month.min(number), month.max(number)]];
        }
        (&[serial], []) if serial == text && (36_526..55_000).contains(&serial.parse().unwrap_or(0)) => {
            day_of(date::parse_in_date_column(text))
        }
        ([_, _], &[word]) if word.chars().count() == 3 && !text.contains(' ') => day_of(date::parse(text)),
        ([_, _, _, ..], _) if text.contains(['-', '/', '.']) && !text.contains([',', '$']) => day_of(date::parse(text)),
        _ => None,
    };
    let Some(day) = day else { return Vec::new() };
    let mut bands = vec![[day.month().min(day.day()), day.month().max(day.day())].map(f64::from)];
    if day.day() == 1 {
        bands.push([f64::from(day.month()), f64::from(day.year() % 100)]);
    }
    bands.retain(|[low, high]| low < high);
    bands
}

fn values(bands: &[Option<Band>]) -> Vec<Option<f64>> {
    let range_before = |floor: f64| {
        let ranges = bands.iter().filter_map(|band| match band {
            Some(Band::Between(low, high)) if *low < floor => Some((*low, high - low)),
            _ => None,
        });
        ranges.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, width)| width)
    };
    let value = |band: Band| match band {
        Band::Exactly(value) => value,
        Band::Between(low, high) => (low + high) / 2.0,
        Band::From(low) => low + range_before(low) / 2.0,
    };
    bands.iter().map(|band| band.map(value)).collect()
}

fn band(label: &str) -> Option<Band> {
    if scale::code_number(label).is_some() || is_date(label) {
        return None;
    }
    let words = plain(label);
    let is_ceiling =
        label.contains(['<', '≤']) || mentions(&words, "less|fewer|under|below|up to|at most|no more than");
    let is_floor = label.contains(['>', '≥', '+']) || mentions(&words, "more|over|above|at least|and up|plus");
    match numbers(label)[..] {
        [low, high] if low <= high => Some(Band::Between(low, high)),
        [high] if is_ceiling => Some(Band::Between(0.0, high)),
        [low] if is_floor => Some(Band::From(low)),
        [value] => Some(Band::Exactly(value)),
        [] if mentions(&words, "nothing|none|never") => Some(Band::Exactly(0.0)),
        _ => None,
    }
}

fn frequency(label: &str, times_a_year: f64) -> Option<Band> {
    if label.contains(number::is_currency_sign) || scale::code_number(label).is_some() || is_date(label) {
        return None;
    }
    let mut text = format!(" {} ", label.to_lowercase().replace(',', " ").replace('/', " per "));
    for (word, count) in COUNTS.into_iter().zip(1..).chain([("once", 1), ("twice", 2), ("other", 2), ("couple", 2)]) {
        text = text.replace(&format!(" {word} "), &format!(" {count} "));
    }
    let text = text.replace("fortnightly", "every 2 weeks").replace("a fortnight", "every 2 weeks");
    let (times, interval) = text.split_once(" every ").or(text.split_once(" in ")).unwrap_or((&text, ""));
    let period = Period::named_in(&text);
    let words = plain(&text);
    // These name no number, and "biweekly" names two.
    if mentions(&words, "few|several|many|most|bi*|semi*|half") {
        return None;
    }
    let span = match numbers(interval)[..] {
        [] => 1.0,
        // "In the last 12 months" is a year already.
        [12.0] if mentions(&words, "12 months") => 1.0,
        [span] => span,
        [short, long] => (short + long) / 2.0,
        _ => return None,
    };
    let rate = period.map_or(times_a_year, Period::in_a_year) / span;
    let named = mentions(&plain(label), "once|twice|every|daily|weekly|monthly|quarterly|yearly|annually|fortnightly");
    let band = match (band(times), numbers(times).as_slice()) {
        (_, []) if named && period.is_some() => Band::Exactly(1.0),
        // A named frequency keeps its value: "once a week or more" is 52.
        (_, [count]) if named && !mentions(&words, "less than|less often than|fewer than") => Band::Exactly(*count),
        (band, _) => band?,
    };
    Some(match band {
        Band::Exactly(count) => Band::Exactly(count * rate),
        Band::Between(low, high) => Band::Between(low * rate, high * rate),
        Band::From(low) => Band::From(low * rate),
    })
    .filter(|_| rate.is_finite())
}

/// The numbers in a label. Bands are round, so `1,200` and `1.200` are both over a thousand.
fn numbers(label: &str) -> Vec<f64> {
    let mut found = Vec::new();
    let mut rest = label;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        rest = &rest[start..];
        let ends = rest.char_indices().map(|(at, c)| at + c.len_utf8()).take(24);
        let mut prefixes = ends.filter(|&end| rest.as_bytes()[end - 1].is_ascii_digit()).collect::<Vec<_>>();
        prefixes.reverse();
        let longest = prefixes.into_iter().find_map(|end| number::parse(&rest[..end]).map(|number| (end, number)));
        let Some((end, number)) = longest else { break };
        rest = &rest[end..];
        let thousands = rest.strip_prefix(['k', 'K']).is_some_and(|after| !after.starts_with(char::is_alphabetic));
        let value = number.under(DecimalMark::Point).max(number.under(DecimalMark::Comma));
        found.push(if thousands { value * 1000.0 } else { value });
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_its_midpoint_and_the_top_adds_half_the_range_before() {
        let labels = ["Less than $300", "$300–$600", "Between 600 and 1.200 €", "$1,200 or more", "$2k", "a lot"];
        assert_eq!(amounts(&labels), [Some(150.0), Some(450.0), Some(900.0), Some(1500.0), Some(2000.0), None]);
    }

    #[test]
    fn dates_become_the_bands_that_they_were() {
        let bands = ["1-2", "3-5", "6-9", "10-20", "21+"];
        for dates in [
            ["02-Jan", "05-Mar", "09-Jun", "Oct-20", "21+"],
            ["2024-02-01", "2024-05-03", "2024-09-06", "2020-10-01", "21+"],
            ["45293", "45356", "6/9/2024", "10/20/2024", "21+"],
        ] {
            assert_eq!(undated(&dates), bands);
        }
        assert_eq!(amounts(&["02-Jan", "AO03"]), [None; 2]);
    }

    #[test]
    fn a_question_can_cover_several_periods() {
        assert_eq!(Period::span_in("Visits in the past six months"), (Some(Period::Month), Some(6.0)));
        assert_eq!(Period::span_in("Trips in the last 12 months"), (Some(Period::Year), None));
    }

    #[test]
    fn frequencies_become_purchases_a_year() {
        let cases = [
            ("Once a week or more", 52.0),
            ("Once every two weeks", 26.0),
            ("Once a month", 12.0),
            ("3–4 times per year", 3.5),
            ("Once every two years, or less", 0.5),
            ("Daily", 365.0),
            ("Twice a month", 24.0),
            ("Every other month", 6.0),
            ("2-3 times a week", 130.0),
            ("Less than once a year", 0.5),
            ("Never", 0.0),
            ("Fortnightly", 26.0),
            ("Once or twice a year", 1.5),
            ("Every 2-4 months", 4.0),
            ("1-2", 18.0),
            ("Every day", 365.0),
        ];
        for (label, expected) in cases {
            assert_eq!(frequencies(&[label], Period::Month), [Some(expected)], "{label}");
        }
        assert_eq!(frequencies(&["Sometimes", "A few times a year", "Biweekly"], Period::Year), [None; 3]);
    }
}
