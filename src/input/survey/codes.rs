//! Numbers that stand for "don't know". One that the values give away is no answer; one in doubt is asked about.

use super::items::{Item, Member};
use super::liking::{Liking, Trend};
use super::values::NO_ANSWER_CODES;
use super::{FEWEST_ALIKE, SurveyMapping, SurveyReading, SurveyRole as Role};
use crate::input::file::{Column, Table};
use crate::input::reading::Excerpt;
use crate::problem::quoted_list;

/// A number that may be a code, in the questions that it may be one in.
pub struct Suspect<'a> {
    value: f64,
    /// What follows the number in a sentence.
    fault: String,
    items: Vec<&'a Item<'a>>,
    pub is_sure: bool,
}

/// An end of a run of points that could be a code just past a shorter scale.
struct End {
    run: [f64; 2],
    value: f64,
    /// The log odds that it is a code, before the answers are looked at. A run that is a usual scale has low odds.
    odds: f64,
}

const ENDS: [End; 12] = [
    End { run: [0.0, 11.0], value: 11.0, odds: f64::INFINITY },
    End { run: [1.0, 11.0], value: 11.0, odds: -1.5 },
    End { run: [1.0, 6.0], value: 6.0, odds: -1.5 },
    End { run: [1.0, 8.0], value: 8.0, odds: -1.5 },
    End { run: [0.0, 5.0], value: 0.0, odds: -1.5 },
    End { run: [0.0, 7.0], value: 0.0, odds: -1.5 },
    End { run: [0.0, 6.0], value: 0.0, odds: -4.0 },
    End { run: [0.0, 6.0], value: 6.0, odds: -4.0 },
    End { run: [1.0, 9.0], value: 9.0, odds: -4.0 },
    End { run: [1.0, 7.0], value: 7.0, odds: -10.0 },
    End { run: [1.0, 5.0], value: 5.0, odds: -10.0 },
    End { run: [0.0, 10.0], value: 0.0, odds: -10.0 },
];
/// What an odd number of answers at an end, or a sister driver without it, adds to the log odds.
const ODD_SHAPE: f64 = 3.0;

/// The numbers that stand apart from the other answers.
pub fn by_value<'a>(table: &Table, items: &[&'a Item<'a>]) -> Vec<Suspect<'a>> {
    let mut suspects: Vec<Suspect> = Vec::new();
    for &item in items {
        let found = match item.role {
            Role::Intention => in_intentions(table, item),
            Role::Frequency | Role::Spend => in_amounts(item),
            _ if run(item).len() < 2 || run(item).iter().any(|(value, _)| *value > 11.0) => in_amounts(item),
            _ => past_a_gap(item),
        };
        for suspect in found.into_iter().filter(|suspect| item.has_bare(suspect.value)) {
            match suspects.iter_mut().find(|other| other.value == suspect.value && other.fault == suspect.fault) {
                Some(same) => {
                    same.items.push(item);
                    same.is_sure |= suspect.is_sure;
                }
                None => suspects.push(suspect),
            }
        }
    }
    suspects
}

/// The numbers that adjoin a scale, but that are not used as its points are.
pub fn by_behaviour<'a>(items: &[&'a Item<'a>], liking: &Liking) -> Vec<Suspect<'a>> {
    ENDS.iter().filter_map(|end| at_an_end(end, items, liking)).collect()
}

impl<'a> Suspect<'a> {
    fn new(item: &'a Item<'a>, value: f64, fault: impl Into<String>, is_sure: bool) -> Self {
        Self { value, fault: fault.into(), items: vec![item], is_sure }
    }

    /// Each column that holds it, with its spelling there.
    fn places(&self) -> Vec<(&'a Member<'a>, &'a str)> {
        let mut places = Vec::new();
        for member in self.items.iter().flat_map(|item| &item.members) {
            places.extend(member.bare().filter(|(_, value)| *value == self.value).map(|(text, _)| (member, text)));
        }
        places
    }

    pub fn settle(&self, mapping: &mut SurveyMapping, meaning: Option<f64>) {
        for (member, text) in self.places() {
            member.settle(mapping, text, meaning);
        }
    }

    pub fn ask(&self, table: &Table, reading: &mut SurveyReading) {
        let places = self.places();
        let Some(&(first, text)) = places.first() else { return };
        let mut fault = format!("{}, and may be a code for \"don't know\"", self.fault);
        if self.items.len() > 1 {
            fault += &format!(" (in {})", quoted_list(self.items.iter().map(|item| &item.name)));
        }
        let hint = "correct it, or say what it means (mapping.columns[].values)";
        let real = if first.mapped.role.has_driver() { "It is a real rating" } else { "It is a real answer" };
        let answers = vec![
            reading.answer("It means no answer", |mapping| self.settle(mapping, None)),
            reading.answer(real, |mapping| self.settle(mapping, Some(self.value))),
        ];
        let mut columns: Vec<&Column> = vec![first.column];
        let sisters = self.items[0].members.iter().filter(|member| member.column.name != first.column.name);
        columns.extend(sisters.map(|member| member.column).take(3));
        let rows = Excerpt::of(table, &columns, first.column.rows_with(text));
        reading.ask(table.fault_of(first.column, text, &fault, hint), rows, answers);
    }
}

/// The stretch of values with no point skipped that holds the most answers.
fn run<'a>(item: &'a Item) -> &'a [(f64, usize)] {
    item.tally.chunk_by(|a, b| b.0 - a.0 <= 1.0).max_by_key(|run| (run.len() > 1, cells(run))).unwrap_or_default()
}

fn cells(tally: &[(f64, usize)]) -> usize {
    tally.iter().map(|(_, cells)| cells).sum()
}

/// Whole numbers off a short scale, with points between that nobody chose.
fn past_a_gap<'a>(item: &'a Item<'a>) -> Vec<Suspect<'a>> {
    let run = run(item);
    let (low, (top, at_top)) = (run[0].0.floor().min(1.0), run[run.len() - 1]);
    let is_stray = |value: f64| value > top || value < 0.0 && run[0].0 >= 0.0;
    let strays: Vec<(f64, usize)> = item.tally.iter().copied().filter(|(value, _)| is_stray(*value)).collect();
    if strays.len() > 3 || strays.iter().any(|(value, _)| value.fract() != 0.0) || cells(run) * 8 < cells(&strays) {
        return Vec::new();
    }
    // The thin tail of a longer scale can skip a point by chance, but a well-used top point is a ceiling.
    let is_ceiling = at_top >= 15;
    let are_usual = top <= 7.0 && strays.iter().all(|(value, _)| [8.0, 9.0].contains(value));
    let fault = format!("is off the scale of {low} to {} that the other answers use", top.ceil());
    let is_off = |&&(value, cells): &&(f64, usize)| is_ceiling || value >= top + 3.0 || cells >= 10;
    let suspect = |&(value, cells): &(f64, usize)| {
        Suspect::new(item, value, fault.clone(), are_usual && is_ceiling && cells >= 5)
    };
    strays.iter().filter(is_off).map(suspect).collect()
}

/// A usual code that lies far above the other answers, or that far more people gave than any number near it.
fn in_amounts<'a>(item: &'a Item<'a>) -> Vec<Suspect<'a>> {
    let others = || item.tally.iter().filter(|(value, _)| !is_code_shaped(*value));
    let all = cells(&item.tally);
    let highest = match others().rev().take(2).collect::<Vec<_>>()[..] {
        // One wild answer must not hide the codes below it.
        [&(top, 1), &(next, _)] if top > 4.0 * next && all > 20 => next,
        [&(top, _), ..] => top.max(0.0),
        [] => 0.0,
    };
    // Among prices such as 49 and 149, 99 is one more.
    let nines: usize = others().filter(|(value, _)| value % 10.0 >= 9.0).map(|(_, cells)| cells).sum();
    let are_prices = item.role == Role::Spend && nines * 3 > all;
    let mut suspects = Vec::new();
    for &(code, count) in &item.tally {
        let is_short_code = code == 9.0 && item.role == Role::Frequency && highest < code && count >= FEWEST_ALIKE;
        if highest == 0.0 || !(code > 0.0 && is_code_shaped(code) || is_short_code) {
            continue;
        }
        // People favour round numbers, so only the others show what is usual here.
        let near = others().filter(|(value, _)| value % 5.0 != 0.0 && (value / code - 1.0).abs() < 0.25);
        let usual = near.map(|(_, cells)| *cells).max().unwrap_or(0);
        let is_common = if code > 100.0 { count >= FEWEST_ALIKE } else { count >= 8 && count * 50 >= all };
        let is_heap = if code > highest { count > 2 * usual + 2 } else { count > 4 * usual };
        let is_ceiling = item.role.has_driver() && code > highest;
        // A long tail reaches a number such as 88 now and then, but hardly ever twice.
        let is_beyond = code >= 1.5 * highest && (count > 1 || code >= 3.0 * highest);
        if is_beyond && !(are_prices && code < 5.0 * highest) {
            let fault = format!("is far above the other answers, which reach {highest}");
            suspects.push(Suspect::new(item, code, fault, code >= 5.0 * highest && count > 1));
        } else if is_common && is_heap && !are_prices && !is_ceiling && !is_short_code {
            let fault = format!("was given {count} times, far more often than the numbers near it");
            suspects.push(Suspect::new(item, code, fault, false));
        }
    }
    // Any number may be the code, if several people gave it and nobody came near it. But some do buy daily.
    if let [&(top, count), &(next, _), _, _] = others().rev().take(4).collect::<Vec<_>>()[..]
        && count > 1
        && top > 5.0 * next
        && top > 366.0
    {
        suspects.push(Suspect::new(item, top, format!("is far above the other answers, which reach {next}"), false));
    }
    suspects
}

/// Whether it is one of the usual codes, or a longer row of one digit: 7777, 9999.99.
fn is_code_shaped(value: f64) -> bool {
    let is_repeated = || {
        let digits = value.to_string().replace('.', "");
        digits.bytes().all(|digit| digit == digits.as_bytes()[0] && digit >= b'7')
    };
    NO_ANSWER_CODES.contains(&value) || value > 999.0 && (7.0..10.0).contains(&(value % 10.0)) && is_repeated()
}

/// A usual code in rows that do not add up where the rest do, or that is given for every brand at once.
fn in_intentions<'a>(table: &Table, item: &'a Item<'a>) -> Vec<Suspect<'a>> {
    if item.highest() == 11.0 && item.cells_at(0.0) > 0 {
        return vec![Suspect::new(item, 11.0, "is off the scale of 0 to 10 that the other answers use", false)];
    }
    let codes: Vec<f64> = [88.0, 97.0, 98.0, 99.0].into_iter().filter(|&code| item.has_bare(code)).collect();
    if codes.is_empty() || item.members.len() < 2 {
        return Vec::new();
    }
    let chances = |row: usize| item.members.iter().map(move |member| member.at(row));
    let adds_up = |&row: &usize| (chances(row).filter(|chance| chance.is_finite()).sum::<f64>() - 100.0).abs() <= 5.0;
    let plain = (0..table.rows()).filter(|&row| chances(row).all(|chance| !codes.contains(&chance)));
    let plain: Vec<usize> = plain.filter(|&row| chances(row).any(|chance| chance > 0.0)).take(1_000).collect();
    let rest_add_up = plain.iter().copied().filter(adds_up).count() * 10 > plain.len() * 9;
    let mut suspects = Vec::new();
    for &code in &codes {
        let rows: Vec<usize> = (0..table.rows()).filter(|&row| chances(row).any(|chance| chance == code)).collect();
        let uneven = rows.iter().filter(|row| !adds_up(row)).count();
        let throughout = rows.iter().filter(|&&row| chances(row).all(|chance| chance == code)).count();
        if rest_add_up && uneven * 2 > rows.len() || throughout >= FEWEST_ALIKE && throughout * 2 > rows.len() {
            let is_sure = rest_add_up && uneven == rows.len() && uneven >= 5;
            suspects.push(Suspect::new(item, code, "is in rows whose chances do not add up to 100", is_sure));
        }
    }
    suspects
}

/// The lowest and highest point of a driver that is answered in whole points. Nobody may have chosen 1.
fn points(item: &Item) -> Option<[f64; 2]> {
    let is_whole = item.tally.len() > 3 && item.tally.iter().all(|(value, _)| value.fract() == 0.0);
    if item.role.has_driver() && is_whole { Some([item.tally[0].0.min(1.0), item.highest()]) } else { None }
}

/// Weighs whether the end of a run is a point of the scale, over all the drivers that have that run.
fn at_an_end<'a>(end: &End, all: &[&'a Item<'a>], liking: &Liking) -> Option<Suspect<'a>> {
    let items: Vec<&Item> =
        all.iter().copied().filter(|item| points(item) == Some(end.run) && item.has_bare(end.value)).collect();
    if items.is_empty() {
        return None;
    }
    let is_top = end.value == end.run[1];
    let inward = if is_top { -1.0 } else { 1.0 };
    let shorter = if is_top { [end.run[0], end.value - 1.0] } else { [1.0, end.run[1]] };
    let mut odds = end.odds;

    // Where the run is a usual scale, real answers heap up or thin out at its ends too often for that to tell.
    if end.odds > -5.0 {
        let at = |steps: f64| items.iter().map(|item| item.cells_at(end.value + steps * inward)).sum::<usize>() as f64;
        let is_heap = at(0.0) >= 20.0 && at(0.0) > 1.3 * at(1.0) && at(1.0) < 0.9 * at(2.0);
        let is_cliff = at(1.0) >= 30.0 && 4.0 * at(0.0) * at(2.0) < at(1.0) * at(1.0);
        let stops_short = |item: &Item| points(item) == Some(shorter) && item.cells_at(end.value + inward) >= 30;
        let goes_on = |item: &Item| points(item).is_some_and(|[_, top]| is_top && top > end.value && top <= 10.0);
        if all.iter().copied().any(stops_short) {
            odds += ODD_SHAPE;
        } else if all.iter().copied().any(goes_on) {
            odds -= 2.0 * ODD_SHAPE;
        }
        if is_heap || is_cliff {
            odds += ODD_SHAPE;
        }
    }

    // The same person's other ratings of the same brand, as a sum and a count.
    let mut others = vec![[0.0; 2]; liking.of_cell.len()];
    for member in all.iter().filter(|item| item.role.has_driver()).flat_map(|item| &item.members) {
        for (cell, rating) in liking.cells(member).into_iter().filter(|(_, rating)| *rating != end.value) {
            others[cell][0] += rating;
            others[cell][1] += 1.0;
        }
    }
    let is_one_scale = all.iter().filter(|item| item.role.has_driver()).all(|item| item.highest() <= 11.0);
    for item in &items {
        odds += evidence(&liking.pairs(item), end.value, inward);
        let mut halo = Vec::new();
        for (cell, rating) in item.members.iter().flat_map(|member| liking.cells(member)) {
            let own = if rating == end.value { 0.0 } else { 1.0 };
            let [sum, count] = others[cell];
            if count > own && is_one_scale {
                halo.push([rating, (sum - own * rating) / (count - own)]);
            }
        }
        odds += evidence(&halo, end.value, inward);
    }
    if odds <= 0.0 {
        return None;
    }
    let fault = format!("does not behave like the next point of the scale of {} to {}", shorter[0], shorter[1]);
    Some(Suspect { value: end.value, fault, items, is_sure: false })
}

/// The log likelihood ratio that those who gave `end` are average people, against that they are at least like those
/// one point in.
fn evidence(pairs: &[[f64; 2]], end: f64, inward: f64) -> f64 {
    let (at_end, inside): (Vec<[f64; 2]>, Vec<[f64; 2]>) = pairs.iter().partition(|[rating, _]| *rating == end);
    let Some(trend) = Trend::of(&inside).filter(|trend| trend.z.abs() > 2.0) else { return 0.0 };
    let if_real = trend.mean + trend.slope * (end + inward - trend.mean_rating);
    at_end.iter().map(|[_, y]| ((y - if_real).powi(2) - (y - trend.mean).powi(2)) / (2.0 * trend.variance)).sum()
}
