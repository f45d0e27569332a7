//! Line charts, labelled at the lines' ends where there is room.

use super::Spot;
use super::canvas::{At, Canvas, HPos, Scale, fitted, widest};
use crate::report::{Axis, Line, Stroke};

const LABEL_PITCH: f64 = 18.0;

pub fn draw(canvas: &mut Canvas, across: &str, steps: &[String], axis: &Axis, lines: &[Line]) {
    let names: Vec<&str> = lines.iter().map(|line| line.name.as_str()).filter(|_| lines.len() > 1).collect();
    // A label at the edge would be far from a line that stops short of it.
    let reach_the_end =
        lines.iter().all(|line| line.values.iter().rev().take(steps.len() / 10 + 1).any(Option::is_some));
    let is_direct = widest(&names) < canvas.width * 0.27 && !canvas.is_narrow() && lines.len() <= 12 && reach_the_end;
    let legend = canvas.legend(if is_direct { &[] } else { &names }, |canvas, index, (x, y)| {
        canvas.stroke(vec![(x, y), (x + 20.0, y)], lines[index].ink, lines[index].stroke)
    });
    let values =
        lines.iter().flat_map(|line| line.values.iter().flatten().chain(line.band.iter().flatten().flatten())).copied();
    let mut scale = Scale::new(values.chain((!axis.is_zoomed).then_some(0.0)), 6, axis.format, canvas.currency);
    let top = legend + 34.0;
    scale.pixels = [top + (canvas.width * 0.36).clamp(190.0, 320.0), top];
    let label_room = if is_direct && !names.is_empty() { widest(&names) * 1.06 + 24.0 } else { 10.0 };
    let span @ [left, right] = [scale.label_width() + 10.0, canvas.width - label_room];
    let pitch = (right - left) / (steps.len().max(2) - 1) as f64;
    let x = |step: usize| left + step as f64 * pitch;
    canvas.vertical_axis(&scale, &axis.title, span);
    let marks: Vec<(f64, &str)> =
        marked(steps, (right - left) / (widest(steps) + 46.0)).map(|step| (x(step), steps[step].as_str())).collect();
    marks.iter().for_each(|&(x, _)| {
        canvas.path(vec![(x, scale.pixels[0]), (x, scale.pixels[0] + 5.0)], canvas.theme.soft_text(), 1.0)
    });
    canvas.horizontal_axis(&marks, across, span, scale.pixels[0] + 2.0);

    for line in lines {
        for run in runs(&line.band) {
            let side = |end: usize| {
                run.iter().map(move |&(step, band)| (step, band[end])).map(|(step, value)| (x(step), scale.at(value)))
            };
            canvas.area(side(0).chain(side(1).rev()).collect(), line.ink, 0.16);
        }
    }
    let mut ends: Vec<(At, &Line)> = Vec::new();
    for line in lines.iter().rev() {
        let runs: Vec<Vec<At>> = runs(&line.values)
            .map(|run| run.iter().map(|&(step, value)| (x(step), scale.at(value))).collect())
            .collect();
        ends.extend(runs.last().and_then(|run| run.last()).map(|&end| (end, line)));
        for run in runs {
            if line.stroke == Stroke::Stems {
                for top in run {
                    canvas.stroke(vec![(top.0, scale.pixels[0]), top], line.ink, line.stroke);
                    canvas.dot(top, 3.5, line.ink);
                }
            } else if let [only] = run[..] {
                canvas.dot(only, 3.0, line.ink)
            } else {
                canvas.stroke(run, line.ink, line.stroke)
            }
        }
    }
    if is_direct && !names.is_empty() {
        label_ends(canvas, ends, right, scale.pixels[0]);
    }
    for (step, label) in steps.iter().enumerate() {
        let value = |line: &Line| {
            let show = |value| axis.format.show(value, canvas.currency);
            let band = line
                .band
                .get(step)
                .copied()
                .flatten()
                .map_or(String::new(), |[low, high]| format!(" ({} to {})", show(low), show(high)));
            Some(canvas.value(&line.name, show(line.values[step]?) + &band, line.ink))
        };
        let values = lines.iter().filter_map(value).collect();
        canvas.spots.push(Spot {
            area: [x(step) - 1.0, top, 2.0, scale.pixels[0] - top],
            title: format!("{across}: {label}"),
            values,
        });
    }
}

/// The stretches of a series that have no gap.
fn runs<T: Copy>(values: &[Option<T>]) -> impl Iterator<Item = Vec<(usize, T)>> {
    let indexed: Vec<Option<(usize, T)>> =
        values.iter().enumerate().map(|(step, value)| value.map(|value| (step, value))).collect();
    indexed
        .split(Option::is_none)
        .filter(|run| !run.is_empty())
        .map(|run| run.iter().flatten().copied().collect())
        .collect::<Vec<_>>()
        .into_iter()
}

/// The steps to label: a round number apart, on round numbers where the steps are numbered, and on Januaries.
fn marked(steps: &[String], room: f64) -> impl Iterator<Item = usize> {
    let january = steps.iter().take(12).position(|label| label.len() == 7 && label.ends_with("-01"));
    let january = january.filter(|&step| steps.get(step + 12).is_some_and(|label| label.ends_with("-01")));
    let strides: &[usize] =
        if january.is_some() { &[1, 3, 6, 12, 24, 60] } else { &[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000] };
    let stride = strides
        .iter()
        .copied()
        .find(|&stride| steps.len() as f64 / stride as f64 <= room)
        .unwrap_or(steps.len())
        .max(1);
    let first = steps
        .first()
        .and_then(|label| label.parse::<usize>().ok())
        .map_or(january.unwrap_or(0) % stride, |number| number.next_multiple_of(stride) - number);
    (first..steps.len()).step_by(stride)
}

fn label_ends(canvas: &mut Canvas, mut ends: Vec<(At, &Line)>, right: f64, bottom: f64) {
    ends.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
    let mut heights: Vec<f64> = ends.iter().map(|((_, y), _)| *y).collect();
    // Push crowded labels down, then back up from the axis.
    (1..heights.len()).for_each(|index| heights[index] = heights[index].max(heights[index - 1] + LABEL_PITCH));
    let mut floor = bottom;
    for height in heights.iter_mut().rev() {
        *height = height.min(floor);
        floor = *height - LABEL_PITCH;
    }
    for ((end, line), y) in ends.into_iter().zip(heights) {
        if end.0 > right - 1.0 {
            canvas.stroke(vec![(right + 3.0, end.1), (right + 9.0, y), (right + 15.0, y)], line.ink, Stroke::Thin);
        }
        let name = fitted(&line.name, canvas.width - right - 20.0);
        if line.stroke == Stroke::Bold {
            canvas.bold_label(&name, (right + 19.0, y), HPos::Left)
        } else {
            canvas.soft_label(&name, (right + 19.0, y), HPos::Left)
        }
    }
}
