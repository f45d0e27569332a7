//! The BFGS method, for an objective with many parameters whose curvature is known only roughly.

use nalgebra::{DMatrix, DVector};

/// Where a search stands. One that has ended is a good start on similar data.
#[derive(Clone)]
pub struct Ascent {
    pub at: DVector<f64>,
    /// The inverse of minus the Hessian, as far as it is known.
    pub covariance: DMatrix<f64>,
}

const MOST_ITERATIONS: usize = 300;
const MOST_SHORTENINGS: usize = 20;
/// In any one parameter.
const LONGEST_STEP: f64 = 1.0;

impl Ascent {
    /// Climbs until a full step promises less than `tolerance`, and gives the value there; `None` if it does not
    /// settle. `objective` gives a value and its gradient.
    pub fn climb(&mut self, tolerance: f64, mut objective: impl FnMut(&[f64]) -> (f64, DVector<f64>)) -> Option<f64> {
        let (mut value, mut gradient) = objective(self.at.as_slice());
        for _ in 0..MOST_ITERATIONS {
            let mut step = &self.covariance * &gradient;
            let promised = step.dot(&gradient) / 2.0;
            if !promised.is_finite() || !value.is_finite() {
                return None;
            }
            if promised < tolerance {
                return Some(value);
            }
            step *= (LONGEST_STEP / step.amax()).min(1.0);
            let mut next = objective((&self.at + &step).as_slice());
            let mut shortenings = 0;
            while next.0.is_nan() || next.0 < value + 1e-4 * step.dot(&gradient) {
                shortenings += 1;
                if shortenings > MOST_SHORTENINGS {
                    return None;
                }
                step *= 0.3;
                next = objective((&self.at + &step).as_slice());
            }
            self.learn(&step, &(&gradient - &next.1));
            self.at += step;
            (value, gradient) = next;
        }
        None
    }

    /// Takes in that the gradient fell by `fall` over `step`.
    fn learn(&mut self, step: &DVector<f64>, fall: &DVector<f64>) {
        let curvature = step.dot(fall);
        if curvature <= 0.0 {
            return;
        }
        let foreseen = &self.covariance * fall;
        self.covariance.ger((1.0 + fall.dot(&foreseen) / curvature) / curvature, step, step, 1.0);
        self.covariance.ger(-1.0 / curvature, step, &foreseen, 1.0);
        self.covariance.ger(-1.0 / curvature, &foreseen, step, 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::dvector;

    #[test]
    fn finds_the_top_of_rosenbrocks_ridge() {
        let mut ascent = Ascent { at: dvector![-1.2, 1.0], covariance: DMatrix::identity(2, 2) };
        let top = ascent.climb(1e-16, |at| {
            let (x, y) = (at[0], at[1]);
            let gradient = dvector![2.0 * (1.0 - x) + 400.0 * x * (y - x * x), -200.0 * (y - x * x)];
            (-(1.0 - x).powi(2) - 100.0 * (y - x * x).powi(2), gradient)
        });
        assert!(top.is_some() && (ascent.at - dvector![1.0, 1.0]).norm() < 1e-6);
    }
}
