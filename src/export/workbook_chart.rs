//! Native Excel charts. Their numbers and names are read from cells, so that no user's text is taken for a formula.

use super::Document;
use super::workbook::number_format;
use crate::report::{Axis, Chart, Ink, Stroke};
use rust_xlsxwriter::{
    Chart as Native, ChartAxis, ChartAxisLabelPosition, ChartDataLabel, ChartErrorBars, ChartErrorBarsType,
    ChartFormat, ChartLegendPosition, ChartLine, ChartLineDashType, ChartMarker, ChartMarkerType, ChartPoint,
    ChartRange, ChartSeries, ChartSolidFill, ChartType, Color, Worksheet, XlsxError,
};

/// The hidden sheet that holds every chart's numbers, a row for each series.
pub struct ChartData<'a> {
    pub sheet: Worksheet,
    document: &'a Document,
    row: u32,
}

/// A series' name and its values.
type Cells = ((&'static str, u32, u16), (&'static str, u32, u16, u32, u16));

const SHEET: &str = "Chart data";

impl<'a> ChartData<'a> {
    pub fn new(document: &'a Document) -> Result<Self, XlsxError> {
        let mut sheet = Worksheet::new();
        sheet.set_name(SHEET)?.set_column_width(0, 40)?.set_hidden(true);
        Ok(Self { sheet, document, row: 0 })
    }

    pub fn add(&mut self, chart: &Chart, title: &str) -> Result<Native, XlsxError> {
        self.row += 1;
        let mut native = match chart {
            Chart::Bars { axis, rows, series, .. } | Chart::Dots { axis, rows, series, .. } => {
                let mut native = Native::new(if matches!(chart, Chart::Bars { stacked: true, .. }) {
                    ChartType::BarStacked
                } else {
                    ChartType::Bar
                });
                if matches!(chart, Chart::Bars { stacked: true, .. }) {
                    native.x_axis().set_max(1);
                }
                let names = self.texts(title, rows.iter())?.1;
                for bars in series {
                    let points: Vec<ChartPoint> = (0..rows.len())
                        .map(|row| ChartPoint::new().set_format(&mut self.fill(bars.ink(row))))
                        .collect();
                    let cells = self.numbers(&bars.name, bars.values.iter().copied())?;
                    plotted(&mut native, cells)
                        .set_categories(names)
                        .set_format(&mut self.fill(bars.ink(0)))
                        .set_points(&points)
                        .set_gap(60);
                }
                self.horizontal(
                    native,
                    axis,
                    series.iter().flat_map(|bars| bars.values.iter().flatten().copied()),
                    series.len(),
                )?
            }
            Chart::Ranges { axis, rows, .. } | Chart::Tornado { axis, rows } => {
                let mut native = Native::new(ChartType::Bar);
                let names = self.texts(title, rows.iter().map(|row| &row.label))?.1;
                let cells = self.numbers(&axis.title, rows.iter().map(|row| Some(row.value)))?;
                let above =
                    self.numbers("Up to the high end", rows.iter().map(|row| Some(row.range[1] - row.value)))?.1;
                let below =
                    self.numbers("Down to the low end", rows.iter().map(|row| Some(row.value - row.range[0])))?.1;
                let [above, below] = [above, below].map(|(sheet, top, left, bottom, right)| {
                    ChartRange::new_from_range(sheet, top, left, bottom, right)
                });
                let fill = &mut self.fill(Ink::Muted);
                plotted(&mut native, cells)
                    .set_categories(names)
                    .set_format(fill)
                    .set_gap(60)
                    .set_x_error_bars(ChartErrorBars::new().set_type(ChartErrorBarsType::Custom(above, below)));
                self.horizontal(native, axis, rows.iter().map(|row| row.value), 1)?
            }
            Chart::Lines { across, steps, axis, lines } => {
                let mut native = Native::new(if lines.iter().any(|line| line.stroke == Stroke::Stems) {
                    ChartType::Column
                } else {
                    ChartType::Line
                });
                let (across, names) = self.texts(across, steps.iter())?;
                for line in lines {
                    let (width, dash) = [
                        (2.25, ChartLineDashType::Solid),
                        (1.0, ChartLineDashType::Solid),
                        (1.5, ChartLineDashType::Dash),
                        (1.0, ChartLineDashType::Solid),
                    ][line.stroke as usize];
                    let mut parts = vec![(line.name.clone(), line.values.clone(), width, dash)];
                    let ends = ["low", "high"].into_iter().enumerate().filter(|_| !line.band.is_empty());
                    parts.extend(ends.map(|(end, name)| {
                        (
                            format!("{}, 95% {name}", line.name),
                            line.band.iter().map(|band| band.map(|band| band[end])).collect(),
                            0.75,
                            ChartLineDashType::RoundDot,
                        )
                    }));
                    for (index, (name, values, width, dash)) in parts.into_iter().enumerate() {
                        let (cells, stroke) = (
                            self.numbers(&name, values.into_iter())?,
                            ChartLine::new()
                                .set_color(self.colour(line.ink))
                                .set_width(width)
                                .set_dash_type(dash)
                                .clone(),
                        );
                        plotted(&mut native, cells)
                            .set_categories(names)
                            .set_format(self.fill(line.ink).set_line(&stroke))
                            .delete_from_legend(index > 0);
                    }
                }
                native
                    .x_axis()
                    .set_name(across)
                    .set_label_position(ChartAxisLabelPosition::Low)
                    .set_label_interval(steps.len().div_ceil(10).max(1) as u16);
                self.label(native.y_axis(), axis, lines.iter().flat_map(|line| line.values.iter().flatten().copied()))?;
                native
            }
            Chart::Points { across, axis, points } => {
                let mut native = Native::new(ChartType::Scatter);
                let [xs, ys] = [0, 1].map(|at| points.iter().map(move |point| point.at[at]));
                // A series for each point, whose name labels it: LibreOffice does not read labels from cells.
                for point in points {
                    let along = self.numbers(&across.title, [Some(point.at[0])].into_iter())?.1;
                    let cells = self.numbers(&point.label, [Some(point.at[1])].into_iter())?;
                    let mut marker = ChartMarker::new();
                    marker.set_type(ChartMarkerType::Circle).set_size(8).set_format(&mut self.fill(point.ink));
                    plotted(&mut native, cells)
                        .set_categories(along)
                        .set_marker(&marker)
                        // LibreOffice adds the value unless its format hides it.
                        .set_data_label(
                            ChartDataLabel::new().show_series_name().set_num_format(";;;").set_separator(' '),
                        );
                }
                native.y_axis().set_label_position(ChartAxisLabelPosition::Low);
                self.label(native.x_axis(), across, xs)?;
                self.label(native.y_axis(), axis, ys)?;
                native.legend().set_hidden();
                native
            }
        };
        native.title().set_hidden();
        native.legend().set_position(ChartLegendPosition::Top);
        Ok(native)
    }

    fn horizontal(
        &mut self,
        mut native: Native,
        axis: &Axis,
        values: impl Iterator<Item = f64>,
        series: usize,
    ) -> Result<Native, XlsxError> {
        // With its rows in reading order, the value axis would otherwise be labelled at the top.
        native.y_axis().set_reverse().set_label_position(ChartAxisLabelPosition::Low);
        self.label(
            native.x_axis().set_label_position(ChartAxisLabelPosition::High).set_major_gridlines(true),
            axis,
            values,
        )?;
        if series == 1 {
            native.legend().set_hidden();
        }
        Ok(native)
    }

    fn label(
        &mut self,
        native: &mut ChartAxis,
        axis: &Axis,
        values: impl Iterator<Item = f64>,
    ) -> Result<(), XlsxError> {
        let size = values.map(f64::abs).fold(0.0, f64::max);
        let name = self.numbers(&axis.title, std::iter::empty())?.0;
        native
            .set_name(name)
            .set_num_format(number_format(
                axis.format,
                if size > 20.0 { size.round() } else { size },
                &self.document.currency,
            ))
            .set_major_gridlines_line(ChartLine::new().set_color(0xe6e9ee));
        Ok(())
    }

    fn texts<'t>(&mut self, name: &str, texts: impl ExactSizeIterator<Item = &'t String>) -> Result<Cells, XlsxError> {
        let cells = self.start(name, texts.len())?;
        texts
            .zip(1..)
            .try_for_each(|(text, column)| self.sheet.write_string(self.row, column, text).map(drop))
            .map(|()| cells)
    }

    fn numbers(&mut self, name: &str, numbers: impl ExactSizeIterator<Item = Option<f64>>) -> Result<Cells, XlsxError> {
        let cells = self.start(name, numbers.len())?;
        numbers
            .zip(1..)
            .try_for_each(|(number, column)| self.sheet.write(self.row, column, number).map(drop))
            .map(|()| cells)
    }

    fn start(&mut self, name: &str, count: usize) -> Result<Cells, XlsxError> {
        self.row += 1;
        self.sheet.write_string(self.row, 0, name)?;
        Ok(((SHEET, self.row, 0), (SHEET, self.row, 1, self.row, count.max(1) as u16)))
    }

    fn colour(&self, ink: Ink) -> Color {
        let [red, green, blue] = self.document.theme.colour(ink);
        Color::RGB(u32::from_be_bytes([0, red, green, blue]))
    }

    fn fill(&self, ink: Ink) -> ChartFormat {
        ChartFormat::new().set_solid_fill(ChartSolidFill::new().set_color(self.colour(ink))).clone()
    }
}

fn plotted(native: &mut Native, (name, values): Cells) -> &mut ChartSeries {
    native.add_series().set_name(name).set_values(values)
}
