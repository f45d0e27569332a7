//! What a result looks like, whoever draws it. Cells keep their full precision.

use super::Format;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    /// The finding, in one plain sentence.
    pub lead: String,
    /// What the figures are, or what limits them.
    pub basis: String,
    pub figures: Vec<Figure>,
    pub cautions: Vec<String>,
    /// Whether a job has yet to finish, so that it could still change.
    pub is_pending: bool,
    pub exhibits: Vec<Exhibit>,
}

/// A headline number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub label: String,
    pub value: String,
    pub detail: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exhibit {
    /// Unique in its section, and the same from one update to the next.
    pub id: String,
    pub title: String,
    pub finding: String,
    pub chart: Option<Chart>,
    pub table: Table,
    pub method: Method,
    /// Statistics that are shown only on request.
    pub is_detail: bool,
    /// One of a set of small charts, which stand two abreast where there is room.
    pub is_half: bool,
}

/// How an exhibit is computed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Method {
    pub text: String,
    /// MathML, which holds symbols and numbers and never a user's text.
    pub formulas: Vec<String>,
    pub source: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub title: String,
    pub format: Format,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Text(String),
    Number(f64),
    /// In a column whose rows are of different kinds.
    Formatted(f64, Format),
    Blank,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Chart {
    /// Horizontal bars, a group for each row.
    Bars {
        axis: Axis,
        rows: Vec<String>,
        series: Vec<Bars>,
        /// Shares that add up to 1.
        stacked: bool,
    },
    /// An estimate and its range for each row.
    Ranges {
        axis: Axis,
        rows: Vec<Range>,
        names: [String; 2],
        reference: f64,
    },
    /// A dot for each series in each row, with one series drawn larger.
    Dots {
        axis: Axis,
        rows: Vec<String>,
        series: Vec<Bars>,
        featured: usize,
    },
    /// Bars on either side of the value that all the rows share.
    Tornado {
        axis: Axis,
        rows: Vec<Range>,
    },
    /// Lines over evenly spaced steps.
    Lines {
        across: String,
        steps: Vec<String>,
        axis: Axis,
        lines: Vec<Line>,
    },
    Points {
        across: Axis,
        axis: Axis,
        points: Vec<Point>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub title: String,
    pub format: Format,
    /// Lines start from zero, so that a wobble does not look like a collapse, unless the small difference is the point.
    pub is_zoomed: bool,
}

/// A colour by its meaning. A brand keeps its number, and so its colour, everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ink {
    Brand(usize),
    /// A paler shade of a brand's colour, from 1 (a little) to 2.
    Tint(usize, u8),
    Strong,
    Muted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bars {
    pub name: String,
    pub values: Vec<Option<f64>>,
    /// One for all the rows, or one for each.
    pub inks: Vec<Ink>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub label: String,
    pub value: f64,
    pub range: [f64; 2],
    pub ink: Ink,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub name: String,
    pub ink: Ink,
    pub stroke: Stroke,
    pub values: Vec<Option<f64>>,
    /// A 95% interval for each step, or none at all.
    pub band: Vec<Option<[f64; 2]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stroke {
    Bold,
    Thin,
    Dashed,
    /// Separate events, each on a stalk.
    Stems,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub label: String,
    pub at: [f64; 2],
    pub ink: Ink,
}

pub const PROVISIONAL: &str =
    "Provisional: the background calculations have not finished, so these findings may change.";
pub const STILL_WORKING: &str = "This is not worked out yet.";

impl Section {
    /// What must go with any part of it that leaves the page.
    pub fn footnotes(&self) -> Vec<String> {
        let provisional = self.is_pending.then(|| PROVISIONAL.into());
        provisional.into_iter().chain(self.cautions.iter().cloned()).collect()
    }

    /// On paper every method is in view, so one that several exhibits share is told once.
    pub fn for_paper(mut self) -> Self {
        for index in (1..self.exhibits.len()).rev() {
            if self.exhibits[index].method.text == self.exhibits[index - 1].method.text {
                self.exhibits[index].method.text.clear();
            }
        }
        self
    }
}

impl Figure {
    pub fn new(label: impl Into<String>, value: String, detail: impl Into<String>) -> Self {
        Self { label: label.into(), value, detail: detail.into() }
    }
}

impl Exhibit {
    pub fn new(id: &str, title: impl Into<String>, finding: impl Into<String>, table: Table, method: Method) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            finding: finding.into(),
            chart: None,
            table,
            method,
            is_detail: false,
            is_half: false,
        }
    }

    pub fn with_chart(self, chart: Chart) -> Self {
        Self { chart: Some(chart), ..self }
    }

    /// Draws what is in, and says nothing of it until the rest is.
    pub fn unless(self, is_pending: bool) -> Self {
        if is_pending { Self { finding: STILL_WORKING.into(), ..self } } else { self }
    }

    pub fn on_request(self) -> Self {
        Self { is_detail: true, ..self }
    }
}

impl Method {
    pub fn new(text: impl Into<String>, source: impl Into<String>) -> Self {
        Self { text: text.into(), formulas: Vec::new(), source: source.into() }
    }

    pub fn formula(mut self, latex: impl AsRef<str>) -> Self {
        let (mut mathml, storage) = (String::new(), pulldown_latex::Storage::new());
        let config = pulldown_latex::RenderConfig {
            display_mode: pulldown_latex::config::DisplayMode::Block,
            ..Default::default()
        };
        if pulldown_latex::push_mathml(&mut mathml, pulldown_latex::Parser::new(latex.as_ref(), &storage), config)
            .is_ok()
        {
            self.formulas.push(mathml);
        }
        self
    }
}

impl Table {
    pub fn new<S: Into<String>>(title: &str, labels: impl IntoIterator<Item = S>) -> Self {
        Self::default().text(title, labels)
    }

    pub fn text<S: Into<String>>(mut self, title: &str, texts: impl IntoIterator<Item = S>) -> Self {
        self.columns.push(Column {
            title: title.into(),
            format: Format::Text,
            cells: texts.into_iter().map(|text| Cell::Text(text.into())).collect(),
        });
        self
    }

    pub fn numbers<N: Into<Option<f64>>>(
        self,
        title: &str,
        format: Format,
        numbers: impl IntoIterator<Item = N>,
    ) -> Self {
        self.with(title, format, &mut numbers.into_iter().map(Into::into))
    }

    fn with(mut self, title: &str, format: Format, numbers: &mut dyn Iterator<Item = Option<f64>>) -> Self {
        let cells = numbers
            .map(|number| number.filter(|number| number.is_finite()).map_or(Cell::Blank, Cell::Number))
            .collect();
        self.columns.push(Column { title: title.into(), format, cells });
        self
    }

    pub fn of_pairs<'a>(title: &str, pairs: impl AsRef<[(&'a str, String)]>) -> Self {
        let pairs = pairs.as_ref();
        Self::new(title, pairs.iter().map(|pair| pair.0)).text("Value", pairs.iter().map(|pair| &pair.1))
    }

    /// A column for each line, and for each end of its band.
    pub fn of_lines(across: &str, steps: &[String], format: Format, lines: &[Line]) -> Self {
        lines.iter().fold(Self::new(across, steps), |table, line| {
            let table = table.numbers(&line.name, format, line.values.iter().copied());
            let ends = ["low", "high"].into_iter().enumerate().filter(|_| !line.band.is_empty());
            ends.fold(table, |table, (end, name)| {
                table.numbers(
                    &format!("{}, 95% {name}", line.name),
                    format,
                    line.band.iter().map(|band| band.map(|band| band[end])),
                )
            })
        })
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }
}

impl Column {
    pub fn number(&self, row: usize) -> Option<(f64, Format)> {
        match self.cells[row] {
            Cell::Number(number) => Some((number, self.format)),
            Cell::Formatted(number, format) => Some((number, format)),
            Cell::Text(_) | Cell::Blank => None,
        }
    }

    pub fn show(&self, row: usize, currency: &str) -> String {
        match &self.cells[row] {
            Cell::Text(text) => text.clone(),
            Cell::Number(number) => self.format.show(*number, currency),
            Cell::Formatted(number, format) => format.show(*number, currency),
            Cell::Blank => "–".into(),
        }
    }
}

impl Chart {
    pub fn bars(axis: Axis, rows: Vec<String>, series: Vec<Bars>) -> Self {
        Self::Bars { axis, rows, series, stacked: false }
    }
}

impl Axis {
    pub fn new(title: impl Into<String>, format: Format) -> Self {
        Self { title: title.into(), format, is_zoomed: false }
    }

    pub fn zoomed(self) -> Self {
        Self { is_zoomed: true, ..self }
    }
}

impl Bars {
    pub fn new<N: Into<Option<f64>>>(
        name: &str,
        values: impl IntoIterator<Item = N>,
        inks: impl IntoIterator<Item = Ink>,
    ) -> Self {
        Self {
            name: name.into(),
            values: values.into_iter().map(Into::into).collect(),
            inks: inks.into_iter().collect(),
        }
    }

    pub fn ink(&self, row: usize) -> Ink {
        self.inks[row % self.inks.len()]
    }
}

impl Line {
    pub fn new<N: Into<Option<f64>>>(
        name: impl Into<String>,
        ink: Ink,
        stroke: Stroke,
        values: impl IntoIterator<Item = N>,
    ) -> Self {
        Self { name: name.into(), ink, stroke, values: values.into_iter().map(Into::into).collect(), band: Vec::new() }
    }
}

/// An exhibit whose table is its lines' values.
pub struct Plot {
    pub across: String,
    pub steps: Vec<String>,
    pub axis: Axis,
    pub lines: Vec<Line>,
}

impl Plot {
    pub fn exhibit(self, id: &str, title: impl Into<String>, finding: impl Into<String>, method: Method) -> Exhibit {
        let Self { across, steps, axis, lines } = self;
        Exhibit::new(id, title, finding, Table::of_lines(&across, &steps, axis.format, &lines), method)
            .with_chart(Chart::Lines { across, steps, axis, lines })
    }
}
