//! The points that a driver's labels stand for: a scale in words, SPSS value labels, or ticks.

use super::values::{Answers, MOST_LABELS, NO_ANSWER_CODES, Values};
use crate::input::cell::{is_missing, scale};
use crate::input::file::Column;
use crate::input::words::{key, mentions, plain};

/// An unknown label with one of these, under the highest code, is more likely "can't rate" than the best rating.
const DENIALS: &str = "no|not|never|havent|dont|cant|cannot|unable|unaware";

/// The point of each of the labels.
pub fn points(answers: &Answers, values: &mut Values) -> Vec<Option<f64>> {
    let Answers { labels, numbers, codebook } = answers;
    let points = scale::points(labels);
    let all_known = points.iter().all(Option::is_some);
    if !codebook.is_empty() {
        return by_codebook(answers, points, values);
    }
    // A stray number or two among a whole scale of words is a code, which is looked at later.
    if numbers.is_empty() || points.iter().flatten().count() > 3 && numbers.len() <= 2 {
        return points;
    }
    // Words among numbers: only the scale's ends are labelled, or a label carries its own number.
    let (low, high) =
        numbers.iter().fold((f64::INFINITY, 0.0_f64), |(low, high), number| (low.min(number.1), high.max(number.1)));
    let has_open_ends =
        labels.len() == 2 && all_known && points[0] != points[1] && (low == 2.0 || (low, high) == (1.0, 9.0));
    let carried: Vec<Option<f64>> = labels.iter().map(|label| scale::carried_number(label)).collect();
    if all_known && carried.iter().all(Option::is_some) && carried != points {
        // The labels run best first, so the numbers between them do too.
        let ends = carried[0].zip(points[0]).map_or(0.0, |(number, point)| number + point);
        values.extend(numbers.iter().filter(|own| own.1 < ends).map(|own| (own.0.to_string(), Some(ends - own.1))));
        return points;
    }
    let point = |index: usize| match labels[index] {
        label if label.contains(|c: char| c.is_ascii_digit()) => carried[index],
        _ if has_open_ends => Some(if points[index] < points[1 - index] { low - 1.0 } else { high + 1.0 }),
        label => scale::yes_or_no(label).filter(|_| high <= 1.0),
    };
    (0..labels.len()).map(point).collect()
}

/// The points of value labels. Their codes give the order, and their words say which way it runs.
fn by_codebook(answers: &Answers, points: Vec<Option<f64>>, values: &mut Values) -> Vec<Option<f64>> {
    let Answers { labels, numbers, codebook } = answers;
    let mut codes: Vec<Option<f64>> = labels.iter().map(|label| codebook.get(*label).copied()).collect();
    let leans: Vec<Option<i32>> = labels.iter().map(|label| scale::lean(&plain(label))).collect();
    let mut used: Vec<f64> = codes.iter().flatten().copied().chain(numbers.iter().map(|number| number.1)).collect();
    used.sort_unstable_by(f64::total_cmp);
    used.dedup();
    let run = used.chunk_by(|a, b| b - a <= 1.0).max_by_key(|run| run.len()).unwrap_or_default();
    // A scale whose words reach as far each way is whole, and a label beyond its ends is no point of it.
    let worded = || codes.iter().zip(&leans).filter_map(|(code, lean)| code.zip(*lean));
    let reach = |side: i32| worded().map(|(_, lean)| lean * side).max().unwrap_or(0);
    let is_whole = worded().count() > 3 && reach(1) > 0 && reach(1) == reach(-1);
    let inside: Vec<f64> = worded().map(|(code, _)| code).collect();
    // So is a scale with words at its two ends and bare numbers between.
    let known: Vec<f64> =
        codes.iter().zip(&points).filter_map(|(code, point)| code.filter(|_| point.is_some())).collect();
    let is_beyond = |code: f64, others: &[f64]| {
        others.iter().all(|&other| code > other) || others.iter().all(|&other| code < other)
    };
    let has_ends = numbers.len() > 1 && numbers.iter().all(|number| !is_beyond(number.1, &known));
    for (index, code) in codes.iter_mut().enumerate().filter(|(index, _)| points[*index].is_none()) {
        let Some(own) = *code else { continue };
        let is_last_denial = used.last() == Some(&own) && mentions(&plain(labels[index]), DENIALS);
        if run.len() > 2 && !run.contains(&own) && !(1.0..7.0).contains(&own) {
            values.insert(labels[index].into(), None);
            *code = None;
        } else if is_whole && is_beyond(own, &inside) || has_ends && is_beyond(own, &known) || is_last_denial {
            *code = None;
        }
    }

    // How many pairs of labels the codes put in the same order as `order` does, and how many the other way.
    let agreement = |order: &[Option<f64>]| {
        let known: Vec<(f64, f64)> = codes.iter().zip(order).filter_map(|(code, own)| code.zip(*own)).collect();
        let pairs = || known.iter().flat_map(|a| known.iter().filter(move |b| a.0 < b.0).map(move |b| b.1 - a.1));
        (pairs().filter(|rise| *rise > 0.0).count(), pairs().filter(|rise| *rise < 0.0).count())
    };
    let (rising, falling) = agreement(&points);
    let sides: Vec<Option<f64>> = leans.iter().map(|lean| lean.map(|lean| f64::from(lean.signum()))).collect();
    let (sides_rising, sides_falling) = agreement(&sides);
    // Codes that jump between the two sides were given in the order that the answers were typed in.
    let is_scrambled = rising.min(falling) > 0
        && (sides_rising.min(sides_falling) > 0 || inside.len() < codes.iter().flatten().count());
    let mut steps: Vec<f64> = points.iter().flatten().copied().collect();
    steps.sort_unstable_by(f64::total_cmp);
    let is_even = rising.min(falling) == 0 && steps.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
    if numbers.is_empty() && steps.len() == codes.iter().flatten().count() && (is_even || is_scrambled) {
        return points;
    }
    if falling <= rising {
        return codes;
    }
    // The codes run agree-first, so turn them round.
    let all = || codes.iter().flatten().copied().chain(numbers.iter().map(|number| number.1));
    let ends = all().fold(f64::INFINITY, f64::min) + all().fold(f64::NEG_INFINITY, f64::max);
    values.extend(numbers.iter().map(|(text, value, _)| (text.to_string(), Some(ends - value))));
    codes.iter().map(|code| code.map(|code| ends - code)).collect()
}

/// Takes back each proposal that would put two wordings on one point, so that the user is asked.
pub fn keep_points_apart(proposed: &mut Values, given: &Values) {
    // A label that carries its number says for itself where it goes.
    let is_worded = |label: &str| !label.contains(|c: char| c.is_ascii_digit());
    let worded = given.iter().filter(|(label, _)| is_worded(label));
    let mut taken: Vec<(String, f64)> = worded.filter_map(|(label, point)| Some((key(label), (*point)?))).collect();
    proposed.retain(|label, point| {
        let Some(point) = point.filter(|_| is_worded(label) && !given.contains_key(label)) else { return true };
        let own = key(label);
        let is_free = taken.iter().all(|(other, at)| *at != point || *other == own);
        if is_free {
            taken.push((own, point));
        }
        is_free
    });
}

/// The values of a pick-any grid, each of whose columns holds one mark for a tick, and nothing or "no" for none.
pub fn ticks(columns: &[&Column]) -> Option<Values> {
    let mut values = Values::new();
    for column in columns {
        let mut marks = 0;
        for (text, _) in column.answers() {
            let words = plain(text);
            let is_own_brand = key(&column.wording).ends_with(&key(text));
            // Qualtrics writes -99 for a box that was shown and left empty.
            let value = if is_no_tick(text, &words, column) {
                Some(0.0)
            } else if is_missing(text) || NO_ANSWER_CODES.contains(&text.parse().unwrap_or(0.0)) {
                None
            } else if is_own_brand || scale::lean(&words).is_none() {
                marks += 1;
                Some(1.0)
            } else {
                return None;
            };
            values.insert(text.into(), value);
            if marks > 1 || values.len() > 2 * MOST_LABELS {
                return None;
            }
        }
    }
    let says_no = values.iter().any(|(text, value)| *value == Some(0.0) && text != "-99");
    if !says_no && columns.iter().any(|column| column.counts[0] > 0) {
        values.insert(String::new(), Some(0.0));
    }
    let has = |point: f64| values.values().any(|value| *value == Some(point));
    if columns.len() < 2 || !has(0.0) || !has(1.0) {
        return None;
    }
    // A number other than 1 is a tick only as the box's own code, in a grid that leaves the rest empty.
    let numbers: Vec<f64> = values
        .keys()
        .filter_map(|text| text.parse().ok())
        .filter(|number| *number > 1.0 && !NO_ANSWER_CODES.contains(number))
        .collect();
    let are_codes =
        !says_no && numbers.len() * 2 >= columns.len() && numbers.iter().all(|number| number.fract() == 0.0);
    if !numbers.is_empty() && !are_codes
        || values.keys().any(|text| text.parse::<f64>().is_ok_and(|own| own.fract() != 0.0))
    {
        return None;
    }
    // Beside a plain 0, -99 is the usual missing answer; and 0 and 1 need no entry.
    if says_no && let Some(value) = values.get_mut("-99") {
        *value = None;
    }
    values.retain(|text, _| !["0", "1"].contains(&text.as_str()));
    Some(values)
}

fn is_no_tick(text: &str, words: &str, column: &Column) -> bool {
    let denied = ["not ", "no to "].iter().find_map(|no| words.strip_prefix(no));
    matches!(text, "0" | "0.0" | "-99")
        || scale::yes_or_no(text) == Some(0.0)
        || denied.is_some_and(|brand| plain(&column.wording).ends_with(brand))
}
