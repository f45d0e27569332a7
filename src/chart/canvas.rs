//! Marks, text and scales in screen pixels, handed to plotters once the chart's height is known.

use super::{Drawing, Spot, SpotValue};
use crate::report::{Format, Ink, Rgb, Stroke, Theme};
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
pub use plotters::style::text_anchor::HPos;
use plotters::style::text_anchor::{Pos, VPos};

pub type At = (f64, f64);

pub struct Canvas<'a> {
    pub width: f64,
    pub height: f64,
    pub theme: &'a Theme,
    pub currency: &'a str,
    pub spots: Vec<Spot>,
    marks: Vec<Mark>,
}

enum Mark {
    Path(Vec<At>, Rgb, f64),
    Area(Vec<At>, Rgb, f64),
    Dot(At, f64, Rgb),
    Text(String, At, HPos, Rgb, bool),
}

/// Values to pixels, over a range widened to round marks.
pub struct Scale {
    low: f64,
    high: f64,
    pub pixels: [f64; 2],
    pub ticks: Vec<(f64, String)>,
}

pub const TEXT_SIZE: f64 = 14.0;
/// plotters places marks on whole units, so draw at this many to a pixel.
const FINE: f64 = 8.0;
const FONT: &str = "Inter, system-ui, -apple-system, Segoe UI, Roboto, Helvetica, Arial, sans-serif";

/// Errs on the wide side. Measuring through the page would force a layout for each label.
pub fn text_width(text: &str) -> f64 {
    let width = |c: char| match c {
        'i' | 'l' | 'j' | 't' | 'f' | 'r' | ' ' | '\u{a0}' | '.' | ',' | ':' | '\'' | '(' | ')' | 'I' => 0.35,
        'm' | 'w' | 'M' | 'W' | '%' => 0.93,
        'A'..='Z' => 0.7,
        '\u{2e80}'.. => 1.05,
        _ => 0.62,
    };
    TEXT_SIZE * text.chars().map(width).sum::<f64>()
}

pub fn widest<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> f64 {
    texts.into_iter().map(|text| text_width(text.as_ref())).fold(0.0, f64::max)
}

/// `text`, cut short if it is wider than `room`.
pub fn fitted(text: &str, room: f64) -> String {
    if text_width(text) <= room + 0.5 {
        return text.into();
    }
    let ends = text.char_indices().map(|(at, _)| at).take_while(|&end| text_width(&text[..end]) + TEXT_SIZE <= room);
    format!("{}…", text[..ends.last().unwrap_or(0)].trim_end())
}

impl Scale {
    pub fn new(values: impl IntoIterator<Item = f64>, most_ticks: usize, format: Format, currency: &str) -> Self {
        let (mut low, mut high) = values
            .into_iter()
            .filter(|value| value.is_finite())
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        if low > high {
            (low, high) = (0.0, 1.0);
        } else if high - low <= 1e-9 * high.abs().max(1e-3) {
            high += high.abs().max(1.0) * 0.1;
        }
        let points = RangedCoordf64::from(low..high).key_points(most_ticks.max(3));
        let step = if let [first, second, ..] = points[..] {
            second - first
        } else {
            10_f64.powf((high - low).log10().ceil()) / 2.0
        };
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let ticks = (0..=(last - first) as u32)
            .map(|index| (first + f64::from(index)) * step)
            .map(|value| (value, format.tick(value, step, currency)));
        Self { low: first * step, high: last * step, pixels: [0.0, 1.0], ticks: ticks.collect() }
    }

    pub fn at(&self, value: f64) -> f64 {
        self.pixels[0] + (value - self.low) / (self.high - self.low) * (self.pixels[1] - self.pixels[0])
    }

    pub fn label_width(&self) -> f64 {
        widest(self.ticks.iter().map(|(_, label)| label))
    }
}

impl<'a> Canvas<'a> {
    pub fn new(width: f64, theme: &'a Theme, currency: &'a str) -> Self {
        Self { width, height: 0.0, theme, currency, spots: Vec::new(), marks: Vec::new() }
    }

    pub fn is_narrow(&self) -> bool {
        self.width < 520.0
    }

    pub fn path(&mut self, points: Vec<At>, colour: Rgb, thickness: f64) {
        self.marks.push(Mark::Path(points, colour, thickness));
    }

    pub fn stroke(&mut self, points: Vec<At>, ink: Ink, stroke: Stroke) {
        let colour = self.theme.colour(ink);
        match stroke {
            Stroke::Bold => self.path(points, colour, 2.5),
            Stroke::Thin | Stroke::Stems => self.path(points, colour, 1.25),
            Stroke::Dashed => dashes(&points).into_iter().for_each(|dash| self.path(dash, colour, 1.75)),
        }
    }

    pub fn area(&mut self, points: Vec<At>, ink: Ink, opacity: f64) {
        self.marks.push(Mark::Area(points, self.theme.colour(ink), opacity));
    }

    pub fn bar(&mut self, [left, right]: [f64; 2], [top, bottom]: [f64; 2], ink: Ink) {
        self.area(vec![(left, top), (right, top), (right, bottom), (left, bottom)], ink, 1.0);
    }

    pub fn dot(&mut self, at: At, radius: f64, ink: Ink) {
        self.marks
            .extend([Mark::Dot(at, radius + 1.5, self.theme.paper()), Mark::Dot(at, radius, self.theme.colour(ink))]);
    }

    pub fn label(&mut self, text: &str, at: At, anchor: HPos) {
        self.marks.push(Mark::Text(text.into(), at, anchor, self.theme.text(), false));
    }

    /// In black or white, whichever shows better on `ground`.
    pub fn label_on(&mut self, ground: Ink, text: &str, at: At) {
        let [red, green, blue] = self.theme.colour(ground).map(|channel| (f64::from(channel) / 255.0).powf(2.2));
        let shade = if 0.21 * red + 0.72 * green + 0.07 * blue > 0.18 { 0 } else { 255 };
        self.marks.push(Mark::Text(text.into(), at, HPos::Center, [shade; 3], false));
    }

    pub fn bold_label(&mut self, text: &str, at: At, anchor: HPos) {
        self.marks.push(Mark::Text(text.into(), at, anchor, self.theme.text(), true));
    }

    pub fn soft_label(&mut self, text: &str, at: At, anchor: HPos) {
        self.marks.push(Mark::Text(text.into(), at, anchor, self.theme.soft_text(), false));
    }

    /// Lays out names in rows from the top, each after the key that `draw_key` draws, and returns the height used.
    pub fn legend(&mut self, names: &[&str], mut draw_key: impl FnMut(&mut Self, usize, At)) -> f64 {
        let (mut x, mut y) = (0.0, 10.0);
        for (index, name) in names.iter().enumerate() {
            let name = fitted(name, self.width - 30.0);
            if x > 0.0 && x + 26.0 + text_width(&name) > self.width {
                (x, y) = (0.0, y + 22.0);
            }
            draw_key(self, index, (x, y));
            self.label(&name, (x + 26.0, y), HPos::Left);
            x += 44.0 + text_width(&name);
        }
        if names.is_empty() { 0.0 } else { y + 20.0 }
    }

    /// Grid lines and marks for a scale that runs up the left of `[left, right]`, under its title.
    pub fn vertical_axis(&mut self, scale: &Scale, title: &str, [left, right]: [f64; 2]) {
        self.soft_label(&fitted(title, self.width), (0.0, scale.pixels[1] - 24.0), HPos::Left);
        for (value, label) in &scale.ticks {
            let (y, colour) =
                (scale.at(*value), if *value == 0.0 { self.theme.soft_text() } else { self.theme.grid() });
            self.path(vec![(left, y), (right, y)], colour, 1.0);
            self.soft_label(label, (left - 8.0, y), HPos::Right);
        }
    }

    /// Marks and a title under `baseline`, which ends the chart.
    pub fn horizontal_axis(&mut self, marks: &[(f64, &str)], title: &str, [left, right]: [f64; 2], baseline: f64) {
        let mut free_from = f64::MIN;
        for &(x, label) in marks {
            let half = text_width(label) / 2.0;
            let x = x.min(self.width - half).max(half);
            if x - half >= free_from {
                self.soft_label(label, (x, baseline + 16.0), HPos::Center);
                free_from = x + half + 8.0;
            }
        }
        let title = fitted(title, self.width);
        let half = text_width(&title) / 2.0;
        self.soft_label(
            &title,
            (((left + right) / 2.0).min(self.width - half).max(half), baseline + 40.0),
            HPos::Center,
        );
        self.height = baseline + 52.0;
    }

    /// Makes the chart taller by as many lines as the note needs.
    pub fn footnote(&mut self, note: &str) {
        let mut lines = vec![String::new()];
        for word in note.split_inclusive(' ') {
            match lines.last_mut() {
                Some(line) if text_width(line) + text_width(word) <= self.width => line.push_str(word),
                _ => lines.push(word.into()),
            }
        }
        for line in lines {
            self.soft_label(&line, (0.0, self.height + TEXT_SIZE), HPos::Left);
            self.height += 1.5 * TEXT_SIZE;
        }
        self.height += TEXT_SIZE / 4.0;
    }

    pub fn value(&self, name: &str, text: String, ink: Ink) -> SpotValue {
        SpotValue { name: name.into(), text, colour: self.theme.css(ink) }
    }

    pub fn finish(self) -> Drawing {
        let mut svg = String::new();
        let fine = |(x, y): At| ((x * FINE).round() as i32, (y * FINE).round() as i32);
        let (width, height) = fine((self.width, self.height));
        let root = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
        for mark in self.marks {
            let all = |points: Vec<At>| points.into_iter().map(fine).collect::<Vec<_>>();
            // Drawing into a string cannot fail.
            let _ = match mark {
                Mark::Path(points, colour, thickness) => {
                    root.draw(&PathElement::new(all(points), paint(colour).stroke_width((thickness * FINE) as u32)))
                }
                Mark::Area(points, colour, opacity) => {
                    root.draw(&Polygon::new(all(points), paint(colour).mix(opacity).filled()))
                }
                Mark::Dot(at, radius, colour) => {
                    root.draw(&Circle::new(fine(at), radius * FINE, paint(colour).filled()))
                }
                Mark::Text(text, at, anchor, colour, is_bold) => {
                    // plotters divides the size by 1.24 on the way out.
                    let font = FontDesc::new(
                        FontFamily::Name(FONT),
                        TEXT_SIZE * FINE * 1.24,
                        if is_bold { FontStyle::Bold } else { FontStyle::Normal },
                    );
                    root.draw_text(&text, &font.color(&paint(colour)).pos(Pos::new(anchor, VPos::Center)), fine(at))
                }
            };
        }
        drop(root);
        let size = format!("width=\"{:.0}\" height=\"{:.0}\" stroke-linejoin=\"round\"", self.width, self.height);
        Drawing {
            svg: svg.replacen(&format!("width=\"{width}\" height=\"{height}\""), &size, 1),
            width: self.width,
            height: self.height,
            spots: self.spots,
        }
    }
}

fn paint([red, green, blue]: Rgb) -> RGBColor {
    RGBColor(red, green, blue)
}

/// A path cut into dashes along its length.
fn dashes(points: &[At]) -> Vec<Vec<At>> {
    const DASH: f64 = 6.0;
    const GAP: f64 = 4.0;
    let (mut dashes, mut is_inked, mut left) = (vec![points.iter().take(1).copied().collect::<Vec<At>>()], true, DASH);
    for pair in points.windows(2) {
        let ((x, y), (dx, dy)) = (pair[0], (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1));
        let (length, mut done) = (dx.hypot(dy), 0.0);
        while length - done > left {
            done += left;
            let cut = (x + dx * done / length, y + dy * done / length);
            match dashes.last_mut().filter(|_| is_inked) {
                Some(dash) => dash.push(cut),
                None => dashes.push(vec![cut]),
            }
            (is_inked, left) = (!is_inked, if is_inked { GAP } else { DASH });
        }
        left -= length - done;
        dashes.last_mut().filter(|_| is_inked).into_iter().for_each(|dash| dash.push(pair[1]));
    }
    dashes
}
