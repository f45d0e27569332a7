//! Varimax rotation with Kaiser normalisation (Kaiser 1958), one plane at a time.

use nalgebra::DMatrix;

const MOST_SWEEPS: usize = 500;

/// The rotated loadings, by falling sum of squares, each signed so that its largest loading is positive.
pub fn varimax(loadings: &DMatrix<f64>) -> DMatrix<f64> {
    let (variables, components) = loadings.shape();
    let lengths: Vec<f64> = loadings.row_iter().map(|row| row.norm().max(f64::MIN_POSITIVE)).collect();
    let mut rotated = DMatrix::from_fn(variables, components, |i, j| loadings[(i, j)] / lengths[i]);
    for _ in 0..MOST_SWEEPS {
        let planes = (0..components).flat_map(|second| (0..second).map(move |first| (first, second)));
        if planes.map(|(first, second)| turn(&mut rotated, first, second)).fold(0.0, f64::max) < 1e-11 {
            break;
        }
    }
    for (mut row, length) in rotated.row_iter_mut().zip(lengths) {
        row *= length;
    }
    for mut column in rotated.column_iter_mut() {
        column *= column[column.iamax()].signum();
    }
    let mut order: Vec<usize> = (0..components).collect();
    order.sort_by(|&a, &b| rotated.column(b).norm().total_cmp(&rotated.column(a).norm()));
    rotated.select_columns(&order)
}

/// Turns two columns by the angle that is best for them, and returns its size.
fn turn(loadings: &mut DMatrix<f64>, first: usize, second: usize) -> f64 {
    let count = loadings.nrows() as f64;
    let (mut xs, mut ys) = loadings.columns_range_pair_mut(first, second);
    let (mut a, mut b, mut c, mut d) = (0.0, 0.0, 0.0, 0.0);
    for (x, y) in xs.iter().zip(ys.iter()) {
        let (u, v) = (x * x - y * y, 2.0 * x * y);
        (a, b, c, d) = (a + u, b + v, c + u * u - v * v, d + 2.0 * u * v);
    }
    let angle = (d - 2.0 * a * b / count).atan2(c - (a * a - b * b) / count) / 4.0;
    let (sin, cos) = angle.sin_cos();
    for (x, y) in xs.iter_mut().zip(ys.iter_mut()) {
        (*x, *y) = (cos * *x + sin * *y, cos * *y - sin * *x);
    }
    angle.abs()
}
