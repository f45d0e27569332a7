//! A chart into SVG, drawn with plotters at the width that it will be shown.

mod canvas;
mod lines;
mod points;
mod rows;

use crate::report::{Chart, Theme};
use canvas::Canvas;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub svg: String,
    pub width: f64,
    pub height: f64,
    /// What to say where the pointer or the keyboard rests, in reading order.
    pub spots: Vec<Spot>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    /// Left, top, width and height, in pixels.
    pub area: [f64; 4],
    pub title: String,
    pub values: Vec<SpotValue>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpotValue {
    pub name: String,
    pub text: String,
    pub colour: String,
}

pub fn draw(chart: &Chart, width: f64, theme: &Theme, currency: &str) -> Drawing {
    draw_with_footnotes(chart, width, theme, currency, &[])
}

/// For a chart that leaves the page on its own, and has to take its cautions along.
pub fn draw_with_footnotes(chart: &Chart, width: f64, theme: &Theme, currency: &str, notes: &[String]) -> Drawing {
    let mut canvas = Canvas::new(width.max(260.0), theme, currency);
    match chart {
        Chart::Bars { axis, rows, series, stacked } => rows::bars(&mut canvas, axis, rows, series, *stacked),
        Chart::Ranges { axis, rows, names, reference } => rows::ranges(&mut canvas, axis, rows, names, *reference),
        Chart::Dots { axis, rows, series, featured } => rows::dots(&mut canvas, axis, rows, series, *featured),
        Chart::Tornado { axis, rows } => rows::tornado(&mut canvas, axis, rows),
        Chart::Lines { across, steps, axis, lines } => lines::draw(&mut canvas, across, steps, axis, lines),
        Chart::Points { across, axis, points } => points::draw(&mut canvas, across, axis, points),
    }
    notes.iter().for_each(|note| canvas.footnote(note));
    canvas.finish()
}

impl Drawing {
    /// The spot nearest to a point.
    pub fn spot_at(&self, x: f64, y: f64) -> Option<usize> {
        let distance = |&index: &usize| {
            let [left, top, width, height] = self.spots[index].area;
            (x - x.clamp(left, left + width)).hypot(y - y.clamp(top, top + height))
        };
        (0..self.spots.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
