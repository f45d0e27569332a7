//! Rating scales in words: Likert wording, yes and no, and labels that carry their number.

use crate::input::words::{is_any, plain};
use crate::order::Order;

/// Pairs of opposite words, from which a two-sided scale is built: "very dissatisfied" to "very satisfied".
const POLES: [(&str, &str); 9] = [
    ("disagree", "agree"),
    ("dissatisfied|unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("poor|bad|poorly", "good|well"),
    ("low", "high"),
    ("unfavorable|unfavourable|unfavorably|unfavourably", "favorable|favourable|favorably|favourably"),
    ("negative", "positive"),
    ("worse", "better"),
    ("unimportant", "important"),
];
const STRONG: &str = "strongly|very|extremely|completely|totally|fully|much|highly|definitely";
const WEAK: &str = "somewhat|slightly|little|mildly|fairly|tend|rather|partly|partially";
const MIDDLE: &str = "neutral|undecided|average|medium|moderate|fair|ok|okay|same|about the same|mixed";

/// Scales that run one way, from their lowest step.
const LADDERS: [&[&str]; 9] = [
    &["poor", "fair", "good", "very good", "excellent"],
    &[
        "terrible|very poor|very bad",
        "poor|bad|below average",
        "average|fair|ok|neutral",
        "good|above average",
        "excellent",
    ],
    &["never", "rarely|seldom", "sometimes|occasionally", "often|usually|frequently", "always|very often"],
    &[
        "not at all",
        "slightly|a little|not very|not so",
        "moderately|somewhat",
        "very|quite|very much",
        "extremely|completely",
    ],
    &[
        "stimme uberhaupt nicht zu|stimme gar nicht zu",
        "stimme nicht zu|stimme eher nicht zu",
        "teils teils|weder noch|neutral",
        "stimme zu|stimme eher zu",
        "stimme voll zu|stimme voll und ganz zu",
    ],
    &[
        "pas du tout daccord",
        "pas daccord|plutot pas daccord",
        "ni daccord ni pas daccord|neutre",
        "daccord|plutot daccord",
        "tout a fait daccord",
    ],
    &[
        "totalmente en desacuerdo|muy en desacuerdo",
        "en desacuerdo",
        "ni de acuerdo ni en desacuerdo|neutral",
        "de acuerdo",
        "totalmente de acuerdo|muy de acuerdo",
    ],
    &["not relevant|not useful", "somewhat useful", "very useful|critical"],
    &["low", "medium", "high"],
];

/// The points of the scale that `labels` come from, higher for more, or `None` for a label that is not on it.
pub fn points(labels: &[&str]) -> Vec<Option<f64>> {
    let words: Vec<String> = labels.iter().map(|label| plain(label)).collect();
    let mut readings: Vec<Vec<Option<f64>>> =
        LADDERS.iter().map(|ladder| words.iter().map(|text| step(ladder, text)).collect()).collect();
    readings.extend([two_sided(&words), labels.iter().map(|label| yes_or_no(label)).collect(), numbered(labels)]);
    // Of readings that know as many labels, the last wins.
    readings.into_iter().max_by_key(|reading| reading.iter().flatten().count()).unwrap_or_default()
}

pub fn yes_or_no(label: &str) -> Option<f64> {
    let text = plain(label);
    if is_any(&text, "yes|y|true|selected|checked|x|ja|oui|si|wahr|vrai") || label == "✓" {
        Some(1.0)
    } else {
        is_any(&text, "no|n|false|not selected|unchecked|nein|non|falsch|faux").then_some(0.0)
    }
}

/// Which side of a two-sided scale a label is on, and how far: 0 for the middle, and 1 to 3 either way.
pub fn lean(plain: &str) -> Option<i32> {
    let words: Vec<&str> = plain.split(' ').collect();
    let has = |list: &str| words.iter().any(|word| is_any(word, list));
    if has("neither") || is_any(plain, MIDDLE) {
        return Some(0);
    }
    let side = POLES.iter().find_map(|(low, high)| has(low).then_some(-1).or(has(high).then_some(1)))?;
    let strength = if has(STRONG) {
        3
    } else if has(WEAK) {
        1
    } else {
        2
    };
    (words.len() <= 4 && !has("not|no|dont|moderately")).then_some(side * strength)
}

fn two_sided(words: &[String]) -> Vec<Option<f64>> {
    let leans: Vec<Option<i32>> = words.iter().map(|text| lean(text)).collect();
    let mut strengths: Vec<i32> =
        leans.iter().flatten().map(|lean| lean.abs()).filter(|&strength| strength > 0).collect();
    strengths.order_by(Ord::cmp);
    strengths.dedup();
    let (side, has_middle) = (strengths.len() as i32, leans.contains(&Some(0)));
    let point = |lean: i32| {
        let distance = strengths.iter().position(|&strength| strength == lean.abs()).map_or(0, |rank| rank as i32 + 1);
        f64::from(side + 1 + lean.signum() * distance - i32::from(lean > 0 && !has_middle))
    };
    leans.iter().map(|lean| lean.map(point)).collect()
}

fn step(ladder: &[&str], text: &str) -> Option<f64> {
    // "Slightly important" is the step "slightly".
    let adverb = text.rsplit_once(' ').map(|(adverb, _)| adverb).filter(|_| ladder[0] == "not at all");
    let find = |text: &str| ladder.iter().position(|step| is_any(text, step));
    find(text).or(adverb.and_then(find)).map(|index| index as f64 + 1.0)
}

/// "5 - Strongly agree", "Poor (1)", "A3".
fn numbered(labels: &[&str]) -> Vec<Option<f64>> {
    let number = |label: &&str| {
        let mut digits = label.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let at_an_end = [label.chars().next(), label.trim_end_matches(')').chars().last()]
            .iter()
            .flatten()
            .any(char::is_ascii_digit);
        digits.next().filter(|first| first.len() <= 3 && at_an_end && digits.next().is_none())?.parse().ok()
    };
    labels.iter().map(number).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_runs_from_one(labels: &[&str]) {
        let expected: Vec<Option<f64>> = (1..=labels.len()).map(|point| Some(point as f64)).collect();
        assert_eq!(points(labels), expected, "{labels:?}");
    }

    #[test]
    fn the_usual_scales_run_from_one() {
        assert_runs_from_one(&[
            "Strongly disagree",
            "Disagree",
            "Neither agree nor disagree",
            "Agree",
            "Strongly Agree",
        ]);
        assert_runs_from_one(&[
            "Strongly disagree",
            "Disagree",
            "Somewhat disagree",
            "Neutral",
            "Somewhat agree",
            "Agree",
            "Strongly agree",
        ]);
        assert_runs_from_one(&["Very dissatisfied", "Somewhat dissatisfied", "Somewhat satisfied", "Very satisfied"]);
        assert_runs_from_one(&["Very low", "Low", "Medium", "High", "Very high"]);
        assert_runs_from_one(&["Poor", "Fair", "Good", "Very good", "Excellent"]);
        assert_runs_from_one(&["Very poor", "Poor", "Average", "Good", "Excellent"]);
        assert_runs_from_one(&[
            "Not at all important",
            "Slightly important",
            "Moderately important",
            "Very important",
            "Extremely important",
        ]);
        assert_runs_from_one(&["1 - Awful", "2 - Meh", "Fine (3)"]);
    }

    #[test]
    fn a_step_that_nobody_chose_keeps_its_place() {
        assert_eq!(points(&["Disagree", "Neutral", "Strongly agree"]), [Some(2.0), Some(3.0), Some(5.0)]);
    }

    #[test]
    fn yes_is_one_and_an_unknown_word_is_nothing() {
        assert_eq!(points(&["No", "Yes", "cheap"]), [Some(0.0), Some(1.0), None]);
    }
}
