//! Scatter plots, with each point named where its name fits.

use super::Spot;
use super::canvas::{Canvas, HPos, Scale, fitted, text_width};
use crate::report::{Axis, Point};

pub fn draw(canvas: &mut Canvas, across: &Axis, axis: &Axis, points: &[Point]) {
    let values = |coordinate: usize| points.iter().map(move |point| point.at[coordinate] * 1.08).chain([0.0]);
    let mut up = Scale::new(values(1), 6, axis.format, canvas.currency);
    let mut along = Scale::new(values(0), (canvas.width / 95.0) as usize, across.format, canvas.currency);
    up.pixels = [34.0 + (canvas.width * 0.42).clamp(230.0, 360.0), 34.0];
    along.pixels = [up.label_width() + 10.0, canvas.width - 14.0];
    canvas.vertical_axis(&up, &axis.title, along.pixels);
    canvas.path(up.pixels.map(|y| (along.at(0.0), y)).into(), canvas.theme.soft_text(), 1.0);
    let marks: Vec<(f64, &str)> = along.ticks.iter().map(|(value, label)| (along.at(*value), label.as_str())).collect();
    canvas.horizontal_axis(&marks, &across.title, along.pixels, up.pixels[0]);

    let places: Vec<(f64, f64)> = points.iter().map(|point| (along.at(point.at[0]), up.at(point.at[1]))).collect();
    // Left, right, top and bottom of all that a label must keep clear of.
    let mut taken: Vec<[f64; 4]> = places.iter().map(|(x, y)| [x - 6.0, x + 6.0, y - 6.0, y + 6.0]).collect();
    for (point, &(x, y)) in points.iter().zip(&places) {
        canvas.dot((x, y), 5.5, point.ink);
        let label = fitted(&point.label, canvas.width * 0.4);
        let width = text_width(&label);
        let tries = [
            (10.0, 0.0),
            (-10.0 - width, 0.0),
            (-width / 2.0, -16.0),
            (-width / 2.0, 16.0),
            (6.0, -15.0),
            (6.0, 15.0),
            (-6.0 - width, -15.0),
            (-6.0 - width, 15.0),
        ];
        let boxes = tries.map(|(dx, dy)| [x + dx, x + dx + width, y + dy - 8.0, y + dy + 8.0]);
        let is_clear = |new: &&[f64; 4]| {
            new[0] >= along.pixels[0]
                && new[1] <= canvas.width
                && new[3] <= up.pixels[0] + 8.0
                && taken.iter().all(|old| new[1] <= old[0] || new[0] >= old[1] || new[3] <= old[2] || new[2] >= old[3])
        };
        if let Some(&place) = boxes.iter().find(is_clear) {
            let (at, anchor) = if place[0] > x {
                (place[0], HPos::Left)
            } else if place[1] < x {
                (place[1], HPos::Right)
            } else {
                (x, HPos::Center)
            };
            canvas.label(&label, (at, place[2] + 8.0), anchor);
            taken.push(place);
        }
        let values = [across, axis]
            .iter()
            .zip(point.at)
            .map(|(axis, value)| canvas.value(&axis.title, axis.format.show(value, canvas.currency), point.ink))
            .collect();
        canvas.spots.push(Spot { area: [x - 9.0, y - 9.0, 18.0, 18.0], title: point.label.clone(), values });
    }
}
