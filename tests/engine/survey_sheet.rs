//! A small simulated survey as columns that a test can rewrite, and a user who answers its questions.

use crate::support::*;
use customer_equity::internal::input::survey::{SurveyMapping, SurveyReading, read};
use customer_equity::internal::input::{Survey, Table};
use customer_equity::internal::stats::random::Dice;

pub const BRANDS: [&str; 4] = ["Alder", "Birch", "Cedar", "Dogwood"];
pub const DRIVERS: [&str; 3] = ["Quality", "Price", "Service"];

pub struct Market {
    pub seed: u32,
    pub respondents: usize,
    pub brands: [&'static str; 4],
    pub scale: [f64; 2],
    /// Utility per standard deviation of each driver.
    pub effect: f64,
    /// Where ratings centre, as a share of the scale.
    pub centre: f64,
    /// The standard deviation of the logs of spend and weight.
    pub skew: f64,
}

#[derive(Clone)]
pub struct Sheet {
    /// Each column's header and cells.
    pub columns: Vec<(String, Vec<String>)>,
}

impl Market {
    pub fn new(seed: u32) -> Self {
        Self { seed, respondents: 300, brands: BRANDS, scale: [1.0, 5.0], effect: 0.5, centre: 0.55, skew: 0.5 }
    }

    pub fn sheet(&self) -> Sheet {
        let mut headers: Vec<String> = "respondent wave last_brand purchases_per_year spend_per_purchase weight"
            .split(' ')
            .map(String::from)
            .collect();
        for stem in ["intent"].iter().chain(&DRIVERS) {
            headers.extend(self.brands.map(|brand| format!("{stem} [{brand}]")));
        }
        let mut sheet = Sheet { columns: headers.into_iter().map(|header| (header, Vec::new())).collect() };
        let mut dice = Dice::new(self.seed);
        for person in 0..self.respondents {
            for ((_, cells), cell) in sheet.columns.iter_mut().zip(self.row(person, &mut dice)) {
                cells.push(cell);
            }
        }
        sheet
    }

    fn row(&self, person: usize, dice: &mut Dice) -> Vec<String> {
        let views = [0.3, 0.1, -0.1, -0.3].map(|lead| {
            let halo = lead + 0.5 * dice.normal();
            DRIVERS.map(|_| halo + 0.85 * dice.normal())
        });
        let mut chances = views.map(|view| (self.effect * view.iter().sum::<f64>()).exp());
        let last = dice.pick(&chances);
        chances[last] *= 2.0;
        let mut stated = [0; 4];
        (0..10).for_each(|_| stated[dice.pick(&chances)] += 10);
        let mut row = vec![
            format!("{}", 1_000 + person),
            format!("Wave {}", 1 + person % 2),
            self.brands[last].into(),
            (6.0 * (0.6 * dice.normal()).exp()).ceil().to_string(),
            (40.0 * (self.skew * dice.normal()).exp()).ceil().to_string(),
            format!("{:.2}", 0.05 + (0.7 * self.skew * dice.normal()).exp()),
        ];
        row.extend(stated.map(|chance| chance.to_string()));
        let [low, high] = self.scale;
        let rating = |view: f64| (low + (high - low) * (self.centre + 0.24 * view).clamp(0.0, 1.0)).round();
        row.extend((0..DRIVERS.len()).flat_map(|driver| views.map(|view| rating(view[driver]).to_string())));
        row
    }
}

impl Sheet {
    pub fn csv(&self) -> String {
        let quoted = |cell: &String| format!("\"{cell}\"");
        let mut lines = vec![self.columns.iter().map(|(header, _)| quoted(header)).collect::<Vec<_>>().join(",")];
        for row in 0..self.columns[0].1.len() {
            lines.push(self.columns.iter().map(|(_, cells)| quoted(&cells[row])).collect::<Vec<_>>().join(","));
        }
        lines.join("\n")
    }

    pub fn table(&self) -> Table {
        table(self.csv())
    }

    /// Rewrites, from its row and its text, each cell of the columns whose headers start with `start`.
    pub fn change(&mut self, start: &str, mut change: impl FnMut(usize, &str) -> String) {
        for (_, cells) in self.columns.iter_mut().filter(|(header, _)| header.starts_with(start)) {
            cells.iter_mut().enumerate().for_each(|(row, cell)| *cell = change(row, cell));
        }
    }

    /// The same for every rating.
    pub fn change_ratings(&mut self, mut change: impl FnMut(usize, &str) -> String) {
        DRIVERS.iter().for_each(|driver| self.change(driver, &mut change));
    }

    /// Writes `code` in a share of those columns' cells, which the seed picks.
    pub fn scatter(&mut self, start: &str, code: &str, share: f64, seed: u32) {
        let mut dice = Dice::new(seed);
        self.change(start, |_, cell| if dice.uniform() < share { code } else { cell }.into());
    }

    pub fn rename(&mut self, rename: impl Fn(&str) -> String) {
        self.columns.iter_mut().for_each(|(header, _)| *header = rename(header));
    }

    pub fn remove(&mut self, start: &str) -> Vec<(String, Vec<String>)> {
        self.columns.extract_if(.., |(header, _)| header.starts_with(start)).collect()
    }

    pub fn add(&mut self, header: &str, cell: impl FnMut(usize) -> String) {
        self.columns.push((header.into(), (0..self.columns[0].1.len()).map(cell).collect()));
    }
}

/// The survey in a table that must ask nothing.
#[track_caller]
pub fn unasked(table: &Table) -> Survey {
    read(table, &SurveyMapping::default()).1.unwrap_or_else(|refusal| panic!("{refusal}"))
}

/// What comes of pressing, at each question, the first button that starts like one of `answers`; and what was asked.
#[track_caller]
pub fn answering(table: &Table, answers: &[&str]) -> (Survey, SurveyReading, String) {
    let (mut mapping, mut asked) = (SurveyMapping::default(), Vec::<String>::new());
    loop {
        let (reading, survey) = read(table, &mapping);
        let refusal = match survey {
            Ok(survey) => return (survey, reading, asked.join("\n")),
            Err(refusal) => refusal.to_string(),
        };
        assert!(!asked.contains(&refusal), "asked again: {refusal}");
        let offered = || reading.questions.iter().flat_map(|own| own.answers.iter().map(move |answer| (own, answer)));
        let chosen = answers.iter().find_map(|start| offered().find(|(_, (wording, _))| wording.starts_with(start)));
        let (question, (_, next)) = chosen.unwrap_or_else(|| panic!("no answer to: {refusal}"));
        assert!(!question.rows.rows.is_empty() && question.problem.hint.ends_with(')'), "{refusal}");
        mapping = next.clone();
        asked.push(refusal);
    }
}

/// Asserts that two surveys hold the same answers, and so give the same figures under any settings.
#[track_caller]
pub fn assert_same_answers(actual: &Survey, expected: &Survey) {
    let numbers = |survey: &Survey| {
        let mut numbers = [&survey.ratings[..], &survey.relationship_ratings, &survey.intentions].concat();
        for person in &survey.respondents {
            let [last, next] =
                [person.last_brand, person.next_brand].map(|brand| brand.map_or(-1.0, |brand| brand as f64));
            numbers.extend([person.weight, person.purchases_per_year, person.spend_per_purchase, last, next]);
        }
        numbers
    };
    assert_eq!(actual.brands, expected.brands);
    let (actual, expected) = (numbers(actual), numbers(expected));
    assert_eq!(actual.len(), expected.len());
    for (index, (actual, expected)) in actual.into_iter().zip(expected).enumerate() {
        assert!(
            (actual - expected).abs() < 1e-9 || actual.is_nan() && expected.is_nan(),
            "{index}: {actual}, {expected}"
        );
    }
}

/// Asserts that `dressed` asks a question that mentions `words`, and that `answer` then gives `clean`.
#[track_caller]
pub fn assert_asks(dressed: &Sheet, words: &str, answer: &str, clean: &Sheet) -> SurveyReading {
    let (survey, reading, asked) = answering(&dressed.table(), &[answer]);
    assert!(asked.contains(words), "{asked:?} does not mention {words:?}");
    assert_same_answers(&survey, &unasked(&clean.table()));
    reading
}

#[track_caller]
pub fn assert_reads_as(dressed: &Sheet, clean: &Sheet) {
    assert_same_answers(&unasked(&dressed.table()), &unasked(&clean.table()));
}

pub fn point(cell: &str) -> usize {
    cell.parse().unwrap()
}
