//! Smooth curves through given points, and the root of a function.

use std::f64::consts::PI;

/// A cubic through points with rising x that never overshoots them (Fritsch & Carlson), and is flat beyond them.
#[derive(Clone)]
pub struct Monotone {
    points: Vec<[f64; 2]>,
    slopes: Vec<f64>,
}

/// A smooth function of two variables on a box, from its values at Chebyshev nodes.
pub struct Surface {
    ranges: [[f64; 2]; 2],
    /// By degree in the first variable, and then in the second.
    coefficients: Vec<Vec<f64>>,
}

impl Monotone {
    pub fn new(points: Vec<[f64; 2]>) -> Self {
        let pieces: Vec<(f64, f64)> = points
            .windows(2)
            .map(|pair| (pair[1][0] - pair[0][0], (pair[1][1] - pair[0][1]) / (pair[1][0] - pair[0][0])))
            .collect();
        let inner = pieces.windows(2).map(|pair| {
            let [(left, before), (right, after)] = [pair[0], pair[1]];
            if before * after > 0.0 {
                3.0 * (left + right) / ((2.0 * right + left) / before + (right + 2.0 * left) / after)
            } else {
                0.0
            }
        });
        let end = |(near, own): (f64, f64), next: Option<&(f64, f64)>| {
            let slope = next.map_or(own, |(far, other)| ((2.0 * near + far) * own - near * other) / (near + far));
            if slope * own <= 0.0 { 0.0 } else { slope.clamp(-3.0 * own.abs(), 3.0 * own.abs()) }
        };
        let slopes = [end(pieces[0], pieces.get(1))]
            .into_iter()
            .chain(inner)
            .chain([end(pieces[pieces.len() - 1], pieces.iter().nth_back(1))]);
        Self { slopes: slopes.collect(), points }
    }

    pub fn at(&self, x: f64) -> f64 {
        let piece = self.points[1..self.points.len() - 1].partition_point(|point| point[0] <= x);
        let ([from, low], [to, high]) = (self.points[piece], self.points[piece + 1]);
        let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
        low + (high - low) * t * t * (3.0 - 2.0 * t)
            + (to - from) * t * (1.0 - t) * (self.slopes[piece] * (1.0 - t) - self.slopes[piece + 1] * t)
    }
}

impl Surface {
    /// `function` must be smooth on a scale of about 1.
    pub fn new(ranges: [[f64; 2]; 2], mut function: impl FnMut(f64, f64) -> f64) -> Self {
        let [rows, columns] = ranges
            .map(|[low, high]| if high - low < 1e-12 { 1 } else { (4.0 + 2.0 * (high - low)).min(14.0) as usize });
        let angle = |index: usize, count: usize| PI * (index as f64 + 0.5) / count as f64;
        let node =
            |[low, high]: [f64; 2], index, count| (low + high) / 2.0 + (high - low) / 2.0 * angle(index, count).cos();
        let transform = |values: &[f64], degree: usize| {
            let sum: f64 = values
                .iter()
                .enumerate()
                .map(|(index, value)| value * (degree as f64 * angle(index, values.len())).cos())
                .sum();
            sum * if degree == 0 { 1.0 } else { 2.0 } / values.len() as f64
        };
        let values: Vec<Vec<f64>> = (0..columns)
            .map(|j| (0..rows).map(|i| function(node(ranges[0], i, rows), node(ranges[1], j, columns))).collect())
            .collect();
        let row = |degree: usize| {
            let along: Vec<f64> = values.iter().map(|column| transform(column, degree)).collect();
            (0..columns).map(|other| transform(&along, other)).collect()
        };
        Self { ranges, coefficients: (0..rows).map(row).collect() }
    }

    pub fn at(&self, x: f64, y: f64) -> f64 {
        let scaled = |value: f64, [low, high]: [f64; 2]| {
            if high > low { ((2.0 * value - low - high) / (high - low)).clamp(-1.0, 1.0) } else { 0.0 }
        };
        let (x, y) = (scaled(x, self.ranges[0]), scaled(y, self.ranges[1]));
        clenshaw(self.coefficients.iter().map(|row| clenshaw(row.iter().copied(), y)), x)
    }
}

fn clenshaw(coefficients: impl DoubleEndedIterator<Item = f64>, x: f64) -> f64 {
    let (last, before) = coefficients
        .rev()
        .fold((0.0, 0.0), |(last, before), coefficient| (coefficient + 2.0 * x * last - before, last));
    last - x * before
}

/// Where `function` is 0 between two points, given with their values, by the Anderson–Björck secant method.
pub fn root(mut old: [f64; 2], mut new: [f64; 2], mut function: impl FnMut(f64) -> f64) -> Option<f64> {
    let small = 1e-11 * (old[1].abs() + new[1].abs());
    for _ in 0..60 {
        if old[1] * new[1] > 0.0 || old[1] == new[1] {
            return None;
        }
        let x = new[0] - new[1] * (new[0] - old[0]) / (new[1] - old[1]);
        let value = function(x);
        if value.abs() <= small {
            return Some(x);
        }
        let shrink = 1.0 - value / new[1];
        old = if value * new[1] < 0.0 { new } else { [old[0], old[1] * if shrink > 0.0 { shrink } else { 0.5 }] };
        new = [x, value];
    }
    Some(new[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// SciPy's PchipInterpolator([0, 10, 30], [0, 0.2, 0.3]) at 4 and 22.
    #[test]
    fn the_monotone_cubic_is_scipys() {
        let curve = Monotone::new(vec![[0.0, 0.0], [10.0, 0.2], [30.0, 0.3]]);
        assert!((curve.at(4.0) - 0.098_171_428_571).abs() < 1e-9 && (curve.at(22.0) - 0.281_257_142_857).abs() < 1e-9);
        assert!((curve.at(99.0) - 0.3).abs() < 1e-15);
    }

    #[test]
    fn a_surface_follows_its_function() {
        let function = |x: f64, y: f64| 1.0 / (1.0 + (-x - 0.5 * y).exp());
        let surface = Surface::new([[-1.0, 1.5], [0.0, 0.8]], function);
        assert!((surface.at(0.33, 0.61) - function(0.33, 0.61)).abs() < 1e-6);
    }

    #[test]
    fn the_root_of_two() {
        assert!(root([0.0, -2.0], [5.0, 23.0], |x| x * x - 2.0).is_some_and(|x| (x - 2_f64.sqrt()).abs() < 1e-9));
        assert_eq!(root([0.0, 1.0], [1.0, 2.0], |x| x + 1.0), None);
    }
}
