//! Rating scales in words: Likert wording, yes and no, and labels that carry their number.

use crate::input::words::{is_any, plain};

/// Pairs of opposite words, from which a two-sided scale is built: "very dissatisfied" to "very satisfied".
const POLES: [(&str, &str); 14] = [
    ("disagree", "agree"),
    ("dissatisfied|unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("poor|bad|poorly", "good|well"),
    ("low", "high"),
    ("unfavorable|unfavourable|unfavorably|unfavourably", "favorable|favourable|favorably|favourably"),
    ("negative", "positive"),
    ("worse", "better"),
    ("unimportant", "important"),
    ("difficult|hard", "easy"),
    ("below", "above"),
    ("unhappy|displeased", "happy|pleased"),
    ("unreliable|untrustworthy|ineffective|unreasonable", "reliable|trustworthy|effective|reasonable"),
    ("uncomfortable|inconvenient|unfriendly|unappealing", "comfortable|convenient|friendly|appealing"),
];
/// The words that grade a side of a scale, weakest first. Those in one row are one step, unless a side uses two of them.
const GRADES: [&[&str]; 4] = [
    &["slightly|little|mildly", "somewhat|tend|partly|partially", "fairly|rather"],
    &["moderately", "quite", "mostly"],
    &[""],
    &["very|much|far", "strongly|highly", "extremely|completely|totally|fully|definitely|entirely|absolutely"],
];
/// The distance between two rows of `GRADES`, in a lean.
const STEP: i32 = 10;
const MIDDLE: &str = "neutral|undecided|average|medium|moderate|fair|ok|okay|same|about the same|mixed";

/// Scales that run one way, from their lowest step.
const LADDERS: [&[&str]; 10] = [
    &["poor", "fair", "good", "very good", "excellent"],
    &[
        "terrible|very poor|very bad",
        "poor|bad|below average",
        "average|fair|ok|neutral",
        "good|above average",
        "excellent",
    ],
    &["poor", "below average", "average", "above average", "excellent"],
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
    let mut readings: Vec<Vec<Option<f64>>> = LADDERS.iter().map(|ladder| steps(ladder, &words)).collect();
    // Words from one side only, such as "slightly" to "extremely satisfied", are a ladder if one knows them.
    let has_low_side = words.iter().any(|text| lean(text).is_some_and(|lean| lean <= 0));
    readings.insert(if has_low_side { readings.len() } else { 0 }, two_sided(&words));
    readings.extend([labels.iter().map(|label| yes_or_no(label)).collect(), numbered(labels)]);
    // Of readings that know as many labels, the last wins.
    readings.into_iter().max_by_key(|reading| reading.iter().flatten().count()).unwrap_or_default()
}

/// The number in a survey tool's code for an answer: `AO03`, `A3`, `SQ001`, `Option 3`.
pub fn code_number(text: &str) -> Option<f64> {
    let (name, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let letters = name.trim_end_matches(['_', '-']);
    let is_prefix = (1..=3).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_named =
        is_any(name.trim_end_matches([' ', '_']).to_ascii_lowercase().as_str(), "option|code|answer|choice|band");
    let number = digits.parse::<u16>().ok().filter(|_| digits.len() <= 3 && (is_prefix || is_named))?;
    // "EUR5" is an amount.
    if super::number::parse(text).is_some() { None } else { Some(f64::from(number)) }
}

/// Whether a plain word is one that scales are worded with.
pub fn is_word(word: &str) -> bool {
    let poles = POLES.iter().flat_map(|(low, high)| [low, high]);
    let mut lists = poles.chain(GRADES.iter().chain(&LADDERS).copied().flatten()).chain([&MIDDLE, &"neither|nor"]);
    lists.any(|list| list.split(['|', ' ']).any(|own| own == word)) || yes_or_no(word).is_some()
}

pub fn yes_or_no(label: &str) -> Option<f64> {
    let text = plain(label);
    if is_any(&text, "yes|y|true|selected|checked|ticked|quoted|mentioned|x|ja|oui|si|wahr|vrai") || label == "✓" {
        Some(1.0)
    } else {
        is_any(&text, "no|n|false|not selected|unselected|unchecked|not checked|not ticked|not quoted|not mentioned|nein|non|falsch|faux").then_some(0.0)
    }
}

/// Which side of a two-sided scale a label is on, and how far: 0 for the middle, and further from 0 for a stronger word.
pub fn lean(plain: &str) -> Option<i32> {
    let words: Vec<&str> = plain.split(' ').collect();
    let has = |list: &str| words.iter().any(|word| is_any(word, list));
    if has("neither") || is_any(plain, MIDDLE) {
        return Some(0);
    }
    let side = POLES.iter().find_map(|(low, high)| has(low).then_some(-1).or(has(high).then_some(1)))?;
    let mut strength = 3 * STEP;
    for (row, grades) in (1..).zip(GRADES) {
        for (place, _) in (0..).zip(grades).filter(|(_, grade)| !grade.is_empty() && has(grade)) {
            strength = row * STEP + place;
        }
    }
    // "Very strongly" goes past "strongly".
    if has("very") && has("strongly") {
        strength += 1;
    }
    if words.len() > 4 || has("not|no|dont") { None } else { Some(side * strength) }
}

fn two_sided(words: &[String]) -> Vec<Option<f64>> {
    let exact: Vec<Option<i32>> = words.iter().map(|text| lean(text)).collect();
    let known = || exact.iter().flatten();
    let is_graded =
        |row: i32| known().any(|a| (a / STEP).abs() == row && known().any(|b| a / STEP == b / STEP && a != b));
    let rounded = |lean: i32| if is_graded((lean / STEP).abs()) { lean } else { lean / STEP * STEP };
    let leans: Vec<Option<i32>> = exact.iter().map(|lean| lean.map(rounded)).collect();
    let mut strengths: Vec<i32> =
        leans.iter().flatten().map(|lean| lean.abs()).filter(|&strength| strength > 0).collect();
    strengths.sort_by(Ord::cmp);
    strengths.dedup();
    let (side, has_middle) = (strengths.len() as i32, leans.contains(&Some(0)));
    let point = |lean: i32| {
        let distance = strengths.iter().position(|&strength| strength == lean.abs()).map_or(0, |rank| rank as i32 + 1);
        f64::from(side + 1 + lean.signum() * distance - i32::from(lean > 0 && !has_middle))
    };
    leans.iter().map(|lean| lean.map(point)).collect()
}

fn steps(ladder: &[&str], words: &[String]) -> Vec<Option<f64>> {
    let find = |text: &str| ladder.iter().position(|step| is_any(text, step)).map(|index| index as f64 + 1.0);
    // "Slightly important" is the step "slightly". But grades of two qualities are two sides, and more of a bad
    // quality is worse.
    let graded = || words.iter().filter_map(|text| text.rsplit_once(' ').filter(|_| find(text).is_none()));
    let mut qualities = graded().filter(|(grade, _)| find(grade).is_some()).map(|(_, quality)| quality);
    let climbs = qualities.next().is_some_and(|first| {
        ladder[0] == "not at all"
            && qualities.all(|other| other == first)
            && POLES.iter().all(|(low, _)| !is_any(first, low))
    });
    let step = |text: &String| find(text).or_else(|| find(text.rsplit_once(' ').filter(|_| climbs)?.0));
    words.iter().map(step).collect()
}

/// The number that a label carries: "5 - Strongly agree", "Poor (1)", "A3".
pub fn carried_number(label: &str) -> Option<f64> {
    let mut digits = label.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let ends = [label.chars().next(), label.trim_end_matches(')').chars().last()];
    let at_an_end = ends.iter().flatten().any(char::is_ascii_digit);
    digits.next().filter(|first| first.len() <= 3 && at_an_end && digits.next().is_none())?.parse().ok()
}

/// A label's words without its number.
pub fn unnumbered(label: &str) -> String {
    plain(&label.replace(|c: char| c.is_ascii_digit(), ""))
}

/// The labels' own numbers, turned round where their words run best first: "1 - Excellent".
fn numbered(labels: &[&str]) -> Vec<Option<f64>> {
    let numbers: Vec<Option<f64>> = labels.iter().map(|label| carried_number(label)).collect();
    if numbers.iter().flatten().count() < 2 {
        return numbers;
    }
    let words: Vec<String> = labels.iter().map(|label| unnumbered(label)).collect();
    let worded = points(&words.iter().map(String::as_str).collect::<Vec<_>>());
    let known: Vec<(f64, f64)> = numbers.iter().zip(worded).filter_map(|(number, point)| number.zip(point)).collect();
    let rise: f64 = known.iter().flat_map(|a| known.iter().map(move |b| (b.0 - a.0) * (b.1 - a.1))).sum();
    if rise >= 0.0 {
        return numbers;
    }
    let all = || numbers.iter().flatten().copied();
    let ends = all().fold(f64::INFINITY, f64::min) + all().fold(0.0, f64::max);
    numbers.iter().map(|number| number.map(|number| ends - number)).collect()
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
    fn each_grade_of_a_two_sided_scale_has_its_own_point() {
        for grades in [["Extremely", "Moderately", "Slightly"], ["Completely", "Very", "Somewhat"]] {
            let low = grades.map(|grade| format!("{grade} dissatisfied"));
            let high = grades.map(|grade| format!("{grade} satisfied"));
            let labels: Vec<&str> = low.iter().chain(high.iter().rev()).map(String::as_str).collect();
            assert_runs_from_one(&labels);
        }
        assert_runs_from_one(&["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Extremely satisfied"]);
    }

    #[test]
    fn unknown_opposites_are_not_folded_onto_one_side() {
        assert_eq!(points(&["Extremely bland", "Slightly bland", "Slightly tasty", "Extremely tasty"]), [None; 4]);
    }

    #[test]
    fn codes_are_told_from_amounts() {
        let numbers = ["AO03", "A3", "SQ001", "Option 2", "EUR5", "$5", "under 5", "5"].map(code_number);
        assert_eq!(numbers, [Some(3.0), Some(3.0), Some(1.0), Some(2.0), None, None, None, None]);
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
