//! What was understood of a file, and what has to be asked: the content of the Data section.

use super::cell::number::{self, DecimalMark, Number};
use super::file::{Column, Table};
use crate::problem::{Problem, Refusal, Result, quoted, quoted_list};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading<M> {
    /// The mapping that was given, with all that it left open filled in.
    pub mapping: M,
    pub preview: Preview,
    pub questions: Vec<Question<M>>,
    /// What was done, where the file left no doubt and no figure suffers.
    pub notes: Vec<String>,
    /// What was left out or assumed, and could change a headline. These go into reports, so they quote no id, filter
    /// value or write-in.
    pub cautions: Vec<String>,
    /// Each answer that names a brand, and the brand that it counts as.
    pub brand_answers: Vec<BrandAnswer>,
    /// Where a purchase file's amounts are in several currencies: those, commonest first.
    pub currencies: Vec<String>,
    /// Whether the file is in the plain layout, so that nothing was guessed.
    pub is_plain: bool,
}

/// A doubt that only the user can settle. No result is given while one is open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question<M> {
    pub problem: Problem,
    pub rows: Excerpt,
    /// Each answer's wording, and the mapping that it leads to.
    pub answers: Vec<(String, M)>,
}

/// A few rows of a few columns, which show why a question is asked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub columns: Vec<String>,
    /// Each row's number in the spreadsheet, and its cells.
    pub rows: Vec<(u32, Vec<String>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BrandAnswer {
    pub text: String,
    pub rows: usize,
    pub brand: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub file: String,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub separator: Option<char>,
    pub header_row: Option<u32>,
    pub rows: usize,
    /// The spreadsheet's numbers of the rows shown.
    pub row_numbers: Vec<u32>,
    pub columns: Vec<ColumnPreview>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnPreview {
    pub name: String,
    pub wording: String,
    pub first_cells: Vec<String>,
    /// Its distinct answers, commonest first, if they are few enough to list.
    pub answers: Vec<String>,
}

const ROWS_SHOWN: usize = 6;
const COLUMNS_SHOWN: usize = 7;
const MOST_ANSWERS: usize = 60;

fn short(text: &str) -> String {
    text.chars().take(120).collect()
}

impl Excerpt {
    /// The first few of `rows`, which are positions in the table.
    pub fn of(table: &Table, columns: &[&Column], rows: impl IntoIterator<Item = usize>) -> Self {
        let columns = &columns[..columns.len().min(COLUMNS_SHOWN)];
        let cells = |row: usize| columns.iter().map(|column| short(column.cells.at(row))).collect();
        Self {
            columns: columns.iter().map(|column| short(&column.wording)).collect(),
            rows: rows.into_iter().take(ROWS_SHOWN).map(|row| (table.row_numbers[row], cells(row))).collect(),
        }
    }
}

impl Preview {
    pub fn of(table: &Table) -> Self {
        let shown = table.rows().min(ROWS_SHOWN);
        let preview = |column: &Column| {
            let mut answers: Vec<(&str, usize)> = column.answers().take(MOST_ANSWERS + 1).collect();
            answers.sort_by_cached_key(|&(_, count)| std::cmp::Reverse(count));
            let listed = answers.iter().filter(|_| answers.len() <= MOST_ANSWERS);
            ColumnPreview {
                name: column.name.clone(),
                wording: column.wording.clone(),
                first_cells: (0..shown).map(|row| short(column.cells.at(row))).collect(),
                answers: listed.map(|(text, _)| text.to_string()).collect(),
            }
        };
        Self {
            file: table.file.clone(),
            sheets: table.sheets.clone(),
            sheet: table.sheet.clone(),
            separator: table.separator,
            header_row: table.header_row,
            rows: table.rows(),
            row_numbers: table.row_numbers[..shown].to_vec(),
            columns: table.columns.iter().map(preview).collect(),
        }
    }
}

/// The settings that both kinds of mapping have.
pub trait FileMapping: Clone {
    fn decimal_mark(&mut self) -> &mut Option<DecimalMark>;

    fn sheet(&mut self) -> &mut Option<String>;
}

impl<M: FileMapping> Reading<M> {
    pub fn new(table: &Table, mapping: M) -> Self {
        Self {
            mapping,
            preview: Preview::of(table),
            questions: Vec::new(),
            notes: table.notes.clone(),
            cautions: table.cautions.clone(),
            brand_answers: Vec::new(),
            currencies: Vec::new(),
            is_plain: false,
        }
    }

    /// An answer to a question: the mapping as it stands, with one change.
    pub fn answer(&self, wording: impl Into<String>, change: impl FnOnce(&mut M)) -> (String, M) {
        let mut mapping = self.mapping.clone();
        change(&mut mapping);
        (wording.into(), mapping)
    }

    pub fn ask(&mut self, problem: Problem, rows: Excerpt, answers: Vec<(String, M)>) {
        self.questions.push(Question { problem, rows, answers });
    }

    /// A workbook with a sheet for each year, or a raw sheet and a cleaned one, does not say which is meant.
    pub fn check_sheet(&mut self, table: &Table) -> Result<()> {
        if let Some(sheet) = &table.sheet
            && !table.twin_sheets.is_empty()
            && self.mapping.sheet().is_none()
        {
            let (own, others) = (quoted(sheet), quoted_list(&table.twin_sheets));
            let fault = format!("the sheet {own} has the same columns as {others}, and only one sheet is read");
            let hint = "choose the sheet, or first put them on one if they are parts of the same data (mapping.sheet)";
            let sheets = [sheet].into_iter().chain(&table.twin_sheets);
            let answers = sheets
                .map(|name| self.answer(format!("Read {}", quoted(name)), |m| *m.sheet() = Some(name.clone())))
                .collect();
            self.ask(
                Problem::new(fault, hint),
                Excerpt::of(table, &table.columns.iter().collect::<Vec<_>>(), 0..table.rows()),
                answers,
            );
        }
        self.settled()
    }

    /// Refuses to go on while a question is open.
    pub fn settled(&self) -> Result<()> {
        let mut refusal = Refusal::default();
        self.questions.iter().for_each(|question| refusal.add(|| question.problem.clone()));
        refusal.into_result()
    }

    /// The number in each of a column's texts, by code. Where `1,200` could be either, the rest of the file decides.
    pub fn numbers(&mut self, table: &Table, column: &Column) -> Result<Vec<Option<f64>>> {
        let numbers = column.lookup(number::parse);
        let doubtful = numbers.iter().zip(0..).find_map(|(number, code)| match number {
            Some(Number::Either { point, comma }) => Some((column.cells.text(code), *point, *comma)),
            _ => None,
        });
        let mut mark = *self.mapping.decimal_mark();
        if let (None, Some((text, point, comma))) = (mark, doubtful) {
            mark = shown_mark(table, [column]).or_else(|| file_mark(table));
            if mark.is_none() {
                let hint = "say whether this file's decimal mark is a point or a comma (mapping.decimalMark)";
                let choose =
                    |value: f64, mark| self.answer(format!("It is {value}"), |m| *m.decimal_mark() = Some(mark));
                let answers = vec![choose(point, DecimalMark::Point), choose(comma, DecimalMark::Comma)];
                let problem = table.fault_of(column, text, &format!("could be {point} or {comma}"), hint);
                self.ask(problem, Excerpt::of(table, &[column], column.rows_with(text)), answers);
                self.settled()?;
            }
        }
        Ok(numbers.into_iter().map(|number| Some(number?.under(mark.unwrap_or(DecimalMark::Point)))).collect())
    }
}

/// The decimal mark of a file as a whole. Where commas separate the cells it is the point, unless the file shows otherwise.
pub fn file_mark(table: &Table) -> Option<DecimalMark> {
    table
        .decimal_mark
        .or_else(|| shown_mark(table, &table.columns))
        .or((table.separator == Some(',')).then_some(DecimalMark::Point))
}

/// The decimal mark that these columns show, if they show only one.
fn shown_mark<'a>(table: &Table, columns: impl IntoIterator<Item = &'a Column>) -> Option<DecimalMark> {
    let texts = columns.into_iter().flat_map(|column| column.answers().take(10_000).map(|(text, _)| text));
    // A workbook's stored numbers say nothing of how its text cells were typed.
    let typed = texts.filter(|text| table.separator.is_some() || text.parse::<f64>().is_err());
    let mut marks = typed.filter_map(|text| match number::parse(text) {
        Some(Number::Sure(_, mark)) => mark,
        _ => None,
    });
    let first = marks.next()?;
    marks.all(|mark| mark == first).then_some(first)
}

/// A column's numbers and how many rows hold each, for judging what it is. The decimal mark hardly matters to that.
pub fn rough_numbers(column: &Column) -> impl Iterator<Item = (f64, usize)> {
    column.answers().filter_map(|(text, count)| Some((number::parse(text)?.under(DecimalMark::Point), count)))
}

/// The share of a column's answered cells that pass `test`, judged on its first few thousand distinct answers.
pub fn share_of_answers(column: &Column, test: impl Fn(&str) -> bool) -> f64 {
    let answers = column.answers().take(2_000).filter(|(text, _)| !super::cell::is_missing(text));
    let (passed, all) =
        answers.fold((0, 0), |(passed, all), (text, count)| (passed + usize::from(test(text)) * count, all + count));
    passed as f64 / all.max(1) as f64
}

pub fn is_numeric(column: &Column) -> bool {
    share_of_answers(column, |text| number::parse(text).is_some()) > 0.8
}
