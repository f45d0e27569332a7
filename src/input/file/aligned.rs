//! Text whose columns are set apart by spaces, as statistics programs and database consoles print it.

use super::grid::{Grid, GridBuilder};
use crate::problem::{Problem, Result};

#[derive(Clone, PartialEq)]
pub enum Layout {
    /// Any run of spaces ends a cell.
    Words(usize),
    /// Cells may hold spaces or be blank, so each column starts at a fixed place, counted in characters.
    Fixed(Vec<usize>),
    /// Two spaces or more end a cell.
    Phrases(usize),
}

/// Lines looked at, and how many of the first may be titles.
const SAMPLE: usize = 2_000;
const TITLES: usize = 5;

impl Layout {
    pub fn of(text: &str) -> Option<Self> {
        let lines: Vec<&str> = text.lines().filter(|line| holds_cells(line)).take(SAMPLE).collect();
        // The last line may count the rows.
        let lines = &lines[..lines.len().saturating_sub(usize::from(lines.len() > 2 * TITLES))];
        let is_heading = |line: &str| !line.split_whitespace().any(|word| word.starts_with(char::is_numeric));
        let top = lines.iter().take(TITLES + 1).rposition(|line| is_heading(line) && line.trim().contains(' '));
        let body = &lines[top.unwrap_or(0)..];
        let even = |layout: Self| body.iter().all(|line| layout.cells(line).len() == layout.width()).then_some(layout);
        let first = body.first()?;
        even(Self::Words(first.split_whitespace().count()))
            .or_else(|| even(Self::Phrases(Self::Phrases(0).cells(first).len())).filter(|layout| layout.width() > 1))
            .or_else(|| Some(Self::Fixed(starts(body))))
            .filter(|layout| layout.width() > 1)
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Words(width) | Self::Phrases(width) => *width,
            Self::Fixed(starts) => starts.len(),
        }
    }

    pub fn grid(&self, text: &str) -> Result<Grid> {
        let (mut grid, mut has_begun) = (GridBuilder::default(), false);
        let mut lines = text.lines().zip(1..).filter(|(line, _)| holds_cells(line)).peekable();
        while let Some((line, row)) = lines.next() {
            let mut cells = self.cells(line);
            if cells.len() == self.width() {
                has_begun = true;
            } else if has_begun && lines.peek().is_some() {
                let fault = format!("this row has {} cells between its spaces, not {}", cells.len(), self.width());
                return Err(Problem::new(fault, "fill its gaps, or save the file as CSV").in_row(row).into());
            } else {
                cells = vec![line];
            }
            for (column, cell) in cells.iter().enumerate() {
                grid.set(row, column, cell.as_bytes())?;
            }
        }
        Ok(grid.finish())
    }

    fn cells<'a>(&self, line: &'a str) -> Vec<&'a str> {
        match self {
            Self::Words(_) => line.split_whitespace().collect(),
            Self::Phrases(_) => line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect(),
            Self::Fixed(starts) => {
                let byte = |place: usize| line.char_indices().nth(place).map_or(line.len(), |(at, _)| at);
                let mut cuts: Vec<usize> = starts.iter().map(|&start| byte(start)).collect();
                // A long value further down may reach into the gap before its column, or after it.
                for cut in &mut cuts[1..] {
                    if *cut < line.len() && !line[*cut..].starts_with(' ') {
                        *cut = line[..*cut].rfind(' ').unwrap_or(0);
                    }
                }
                cuts.push(line.len());
                cuts.windows(2).map(|pair| &line[pair[0]..pair[1]]).collect()
            }
        }
    }
}

/// Not a blank line, or a rule under the header.
fn holds_cells(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

/// Each column starts after a stretch that is blank on every line, and has a heading of its own.
fn starts(lines: &[&str]) -> Vec<usize> {
    let mut is_used: Vec<bool> = Vec::new();
    for line in lines {
        for (place, letter) in line.chars().enumerate() {
            is_used.resize(is_used.len().max(place + 1), false);
            is_used[place] |= letter != ' ';
        }
    }
    let header: Vec<char> = lines[0].chars().collect();
    let (mut starts, mut place) = (Vec::new(), 0);
    for stretch in is_used.chunk_by(|a, b| a == b) {
        if stretch[0] && header.iter().skip(place).take(stretch.len()).any(|&letter| letter != ' ') {
            starts.push(if starts.is_empty() { 0 } else { place });
        }
        place += stretch.len();
    }
    starts
}
