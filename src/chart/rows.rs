//! Charts with a labelled row for each thing: bars, and estimates with ranges.

use super::Spot;
use super::canvas::{Canvas, HPos, Scale, fitted, text_width, widest};
use crate::report::{Axis, Bars, Ink, Range};

/// Where the rows go. On a narrow screen each label sits above its row, not beside it.
struct Frame {
    scale: Scale,
    top: f64,
    pitch: f64,
    /// From the top of a row to the top of its marks.
    inset: f64,
}

impl Frame {
    /// `gutters` keep room at either end of the scale for values.
    fn new(
        canvas: &mut Canvas,
        axis: &Axis,
        labels: &[&str],
        values: Vec<f64>,
        top: f64,
        depth: f64,
        gutters: [f64; 2],
    ) -> Self {
        let label_room = if canvas.is_narrow() { 0.0 } else { widest(labels).min(canvas.width * 0.38) + 14.0 };
        let gutters = gutters.map(|gutter| gutter.min(0.35 * (canvas.width - label_room)));
        let pixels = [label_room + gutters[0] + 2.0, canvas.width - gutters[1].max(12.0)];
        let mut scale = Scale::new(values, ((pixels[1] - pixels[0]) / 85.0) as usize, axis.format, canvas.currency);
        scale.pixels = pixels;
        let inset = if canvas.is_narrow() { 24.0 } else { 7.0 };
        let frame = Self { scale, top, pitch: inset + depth + 7.0, inset };
        let bottom = frame.row_top(labels.len());
        let marks: Vec<(f64, &str)> =
            frame.scale.ticks.iter().map(|(value, label)| (frame.scale.at(*value), label.as_str())).collect();
        marks.iter().for_each(|&(x, _)| canvas.path(vec![(x, top), (x, bottom)], canvas.theme.grid(), 1.0));
        canvas.horizontal_axis(&marks, &axis.title, pixels, bottom);
        for (row, label) in labels.iter().enumerate() {
            if canvas.is_narrow() {
                canvas.label(&fitted(label, canvas.width), (0.0, frame.row_top(row) + 12.0), HPos::Left);
            } else {
                canvas.label(
                    &fitted(label, label_room - 14.0),
                    (label_room - 12.0, frame.row_top(row) + frame.pitch / 2.0),
                    HPos::Right,
                );
            }
        }
        frame
    }

    fn row_top(&self, row: usize) -> f64 {
        self.top + row as f64 * self.pitch
    }

    fn rule(&self, canvas: &mut Canvas, value: f64, rows: usize) {
        let (x, skipped) = (self.scale.at(value), if canvas.is_narrow() { self.inset - 3.0 } else { 0.0 });
        (0..rows).for_each(|row| {
            canvas.path(
                vec![(x, self.row_top(row) + skipped), (x, self.row_top(row + 1))],
                canvas.theme.soft_text(),
                1.0,
            )
        });
    }

    fn area(&self, canvas: &Canvas, row: usize) -> [f64; 4] {
        [0.0, self.row_top(row), canvas.width, self.pitch]
    }
}

pub fn bars(canvas: &mut Canvas, axis: &Axis, rows: &[String], series: &[Bars], stacked: bool) {
    let names: Vec<&str> = series.iter().map(|bars| bars.name.as_str()).filter(|_| series.len() > 1).collect();
    let top = canvas.legend(&names, |canvas, index, (x, y)| {
        // A series in each row's own colour shows a few of them.
        let inks = &series[index].inks[..series[index].inks.len().min(3)];
        let width = 20.0 / inks.len() as f64;
        inks.iter().zip(0..).for_each(|(&ink, at)| {
            canvas.bar([x + f64::from(at) * width, x + f64::from(at + 1) * width], [y - 6.0, y + 6.0], ink)
        });
    });
    let currency = canvas.currency;
    let show = |value: f64| axis.format.show(value, currency);
    let all = || series.iter().flat_map(|bars| bars.values.iter().flatten().copied());
    let total = |row: usize| series.iter().filter_map(|bars| bars.values[row]).sum::<f64>();
    let values = if stacked { (0..rows.len()).map(total).chain([0.0]).collect() } else { all().chain([0.0]).collect() };
    let gutter = |sign: f64| {
        if stacked { 0.0 } else { widest(all().filter(|value| value * sign > 0.0).map(|value| show(value) + " ")) }
    };
    let thickness = if stacked {
        26.0
    } else if series.len() == 1 {
        20.0
    } else {
        17.0
    };
    let depth = if stacked { thickness } else { series.len() as f64 * (thickness + 2.0) - 2.0 };
    let frame = Frame::new(
        canvas,
        axis,
        &rows.iter().map(String::as_str).collect::<Vec<_>>(),
        values,
        top,
        depth,
        [gutter(-1.0), gutter(1.0)],
    );
    for (row, title) in rows.iter().enumerate() {
        let (mut y, mut from, mut values) = (frame.row_top(row) + frame.inset, 0.0, Vec::new());
        for bars in series {
            if let Some(value) = bars.values[row] {
                let (start, end, text) = (frame.scale.at(from), frame.scale.at(from + value), show(value));
                canvas.bar([start, end - f64::from(u8::from(stacked))], [y, y + thickness], bars.ink(row));
                if !stacked {
                    let (x, anchor) = if value < 0.0 { (end - 5.0, HPos::Right) } else { (end + 5.0, HPos::Left) };
                    canvas.label(&text, (x, y + thickness / 2.0), anchor);
                } else if text_width(&text) + 8.0 < end - start {
                    canvas.label_on(bars.ink(row), &text, ((start + end) / 2.0, y + thickness / 2.0));
                }
                values.push(canvas.value(&bars.name, text, bars.ink(row)));
                from += if stacked { value } else { 0.0 };
            }
            y += if stacked { 0.0 } else { thickness + 2.0 };
        }
        canvas.spots.push(Spot { area: frame.area(canvas, row), title: title.clone(), values });
    }
    frame.rule(canvas, 0.0, rows.len());
}

pub fn ranges(canvas: &mut Canvas, axis: &Axis, rows: &[Range], names: &[String; 2], reference: f64) {
    let key = rows.first().map_or(Ink::Strong, |row| row.ink);
    let top = canvas.legend(&[&names[0], &names[1]], |canvas, index, (x, y)| match index {
        0 => canvas.dot((x + 12.0, y), 5.0, key),
        _ => canvas.area(vec![(x, y - 4.0), (x + 20.0, y - 4.0), (x + 20.0, y + 4.0), (x, y + 4.0)], key, 0.35),
    });
    let currency = canvas.currency;
    let show = |value: f64| axis.format.show(value, currency);
    let values = rows.iter().flat_map(|row| [row.value, row.range[0], row.range[1]]).chain([reference]).collect();
    let labels: Vec<&str> = rows.iter().map(|row| row.label.as_str()).collect();
    let frame = Frame::new(
        canvas,
        axis,
        &labels,
        values,
        top,
        16.0,
        [0.0, widest(rows.iter().map(|row| show(row.value))) + 16.0],
    );
    frame.rule(canvas, reference, rows.len());
    for (index, row) in rows.iter().enumerate() {
        let (y, [low, high]) = (frame.row_top(index) + frame.inset + 8.0, row.range.map(|end| frame.scale.at(end)));
        canvas.area(vec![(low, y - 4.0), (high, y - 4.0), (high, y + 4.0), (low, y + 4.0)], row.ink, 0.35);
        canvas.dot((frame.scale.at(row.value), y), 5.0, row.ink);
        canvas.label(&show(row.value), (canvas.width, y), HPos::Right);
        let values = vec![
            canvas.value(&names[0], show(row.value), row.ink),
            canvas.value(&names[1], format!("{} to {}", show(row.range[0]), show(row.range[1])), Ink::Muted),
        ];
        canvas.spots.push(Spot { area: frame.area(canvas, index), title: row.label.clone(), values });
    }
}

pub fn dots(canvas: &mut Canvas, axis: &Axis, rows: &[String], series: &[Bars], featured: usize) {
    let radius = |index: usize| if index == featured { 7.5 } else { 5.0 };
    let names: Vec<&str> = series.iter().map(|dots| dots.name.as_str()).collect();
    let top =
        canvas.legend(&names, |canvas, index, (x, y)| canvas.dot((x + 12.0, y), radius(index), series[index].ink(0)));
    let values = series.iter().flat_map(|dots| dots.values.iter().flatten().copied()).collect();
    let frame =
        Frame::new(canvas, axis, &rows.iter().map(String::as_str).collect::<Vec<_>>(), values, top, 16.0, [8.0, 8.0]);
    for (row, title) in rows.iter().enumerate() {
        let y = frame.row_top(row) + frame.inset + 8.0;
        canvas.path(frame.scale.pixels.map(|x| (x, y)).into(), canvas.theme.grid(), 1.0);
        // The featured dot goes underneath, so that it hides no rival.
        for index in [featured].into_iter().chain((0..series.len()).filter(|&index| index != featured)) {
            series[index].values[row]
                .into_iter()
                .for_each(|value| canvas.dot((frame.scale.at(value), y), radius(index), series[index].ink(row)));
        }
        let values = series
            .iter()
            .filter_map(|dots| {
                Some(canvas.value(&dots.name, axis.format.show(dots.values[row]?, canvas.currency), dots.ink(row)))
            })
            .collect();
        canvas.spots.push(Spot { area: frame.area(canvas, row), title: title.clone(), values });
    }
}

pub fn tornado(canvas: &mut Canvas, axis: &Axis, rows: &[Range]) {
    let currency = canvas.currency;
    let show = |value: f64| axis.format.show(value, currency);
    let ends: Vec<f64> = rows.iter().flat_map(|row| row.range).collect();
    let gutter = widest(ends.iter().map(|&end| show(end))) + 8.0;
    let frame = Frame::new(
        canvas,
        axis,
        &rows.iter().map(|row| row.label.as_str()).collect::<Vec<_>>(),
        ends,
        4.0,
        20.0,
        [gutter; 2],
    );
    for (index, row) in rows.iter().enumerate() {
        let (y, [low, high]) = (frame.row_top(index) + frame.inset, row.range.map(|end| frame.scale.at(end)));
        let middle = frame.scale.at(row.value).max(low).min(high);
        canvas.bar([low, middle], [y, y + 20.0], Ink::Muted);
        canvas.bar([middle, high], [y, y + 20.0], row.ink);
        canvas.label(&show(row.range[0]), (low - 5.0, y + 10.0), HPos::Right);
        canvas.label(&show(row.range[1]), (high + 5.0, y + 10.0), HPos::Left);
        let values = vec![
            canvas.value("Lowest", show(row.range[0]), Ink::Muted),
            canvas.value("Highest", show(row.range[1]), row.ink),
        ];
        canvas.spots.push(Spot { area: frame.area(canvas, index), title: row.label.clone(), values });
    }
    rows.iter().take(1).for_each(|row| frame.rule(canvas, row.value, rows.len()));
}
