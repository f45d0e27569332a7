//! Newton's method with exact second derivatives, safe on surfaces that are not concave.

use nalgebra::{DMatrix, DVector};

/// An objective at one point.
#[derive(Clone)]
pub struct Local {
    pub value: f64,
    pub gradient: DVector<f64>,
    pub hessian: DMatrix<f64>,
}

#[derive(Clone, Copy)]
pub struct Search {
    /// Stop once a full step promises less than this.
    pub tolerance: f64,
    pub longest_step: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Converged,
    /// No step along the Newton direction helped.
    Stalled,
    OutOfIterations,
    /// The caller had seen enough.
    Enough,
}

pub struct Climb {
    pub at: DVector<f64>,
    pub local: Local,
    pub stop: Stop,
}

const MOST_ITERATIONS: usize = 200;
const MOST_SHORTENINGS: usize = 25;

impl Search {
    pub fn maximise(self, start: DVector<f64>, objective: impl FnMut(&DVector<f64>) -> Local) -> Climb {
        self.maximise_unless(start, objective, |_, _| false)
    }

    /// As `maximise`, but stops when `is_enough(point, value)` of what the next step aims at.
    pub fn maximise_unless(
        self,
        start: DVector<f64>,
        mut objective: impl FnMut(&DVector<f64>) -> Local,
        is_enough: impl Fn(&DVector<f64>, f64) -> bool,
    ) -> Climb {
        let mut climb = Climb { local: objective(&start), at: start, stop: Stop::Stalled };
        if !climb.local.is_finite() {
            return climb;
        }
        for _ in 0..MOST_ITERATIONS {
            let (mut step, concave) = climb.local.ascent();
            let promised = step.dot(&climb.local.gradient) / 2.0;
            if promised < self.tolerance {
                return Climb { stop: Stop::Converged, ..climb };
            }
            if concave && is_enough(&(&climb.at + &step), climb.local.value + promised) {
                return Climb { stop: Stop::Enough, ..climb };
            }
            step = step.cap_magnitude(self.longest_step);
            // Near the top a true gain is smaller than the rounding of a long sum.
            let floor = climb.local.value - 1e-12 * climb.local.value.abs();
            let better = (0..MOST_SHORTENINGS).find_map(|_| {
                let at = &climb.at + &step;
                step *= 0.3;
                let local = objective(&at);
                (local.is_finite() && local.value >= floor).then_some((at, local))
            });
            match better {
                Some((at, local)) => (climb.at, climb.local) = (at, local),
                None => return climb,
            }
        }
        Climb { stop: Stop::OutOfIterations, ..climb }
    }
}

impl Local {
    fn is_finite(&self) -> bool {
        self.value.is_finite() && self.gradient.iter().chain(&self.hessian).all(|value| value.is_finite())
    }

    /// The Newton step and whether the surface is concave here. Where it is not, curvatures are taken by their
    /// size, which turns the step uphill and away from saddles.
    fn ascent(&self) -> (DVector<f64>, bool) {
        if let Some(factor) = (-&self.hessian).cholesky() {
            return (factor.solve(&self.gradient), true);
        }
        let eigen = self.hessian.clone().symmetric_eigen();
        let flattest = 1e-12 * eigen.eigenvalues.amax() + 1e-300;
        let along = eigen.eigenvectors.tr_mul(&self.gradient);
        (
            eigen.eigenvectors * along.zip_map(&eigen.eigenvalues, |slope, curve| slope / curve.abs().max(flattest)),
            false,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::{dmatrix, dvector};

    const SEARCH: Search = Search { tolerance: 1e-16, longest_step: 10.0 };

    #[test]
    fn finds_the_top_of_rosenbrocks_ridge() {
        let climb = SEARCH.maximise(dvector![-1.2, 1.0], |at| {
            let (x, y) = (at[0], at[1]);
            Local {
                value: -(1.0 - x).powi(2) - 100.0 * (y - x * x).powi(2),
                gradient: dvector![2.0 * (1.0 - x) + 400.0 * x * (y - x * x), -200.0 * (y - x * x)],
                hessian: dmatrix![400.0 * y - 1200.0 * x * x - 2.0, 400.0 * x; 400.0 * x, -200.0],
            }
        });
        assert_eq!(climb.stop, Stop::Converged);
        assert!((climb.at - dvector![1.0, 1.0]).norm() < 1e-7);
    }

    #[test]
    fn steps_back_from_a_point_that_is_not_finite() {
        // From 3, the full step on ln x − x lands on −3.
        let climb = SEARCH.maximise(dvector![3.0], |at| Local {
            value: at[0].ln() - at[0],
            gradient: dvector![1.0 / at[0] - 1.0],
            hessian: dmatrix![-at[0].powi(-2)],
        });
        assert_eq!(climb.stop, Stop::Converged);
        assert!((climb.at[0] - 1.0).abs() < 1e-7);
    }

    #[test]
    fn an_endless_slope_is_not_a_peak() {
        let slope = |at: &DVector<f64>| Local { value: at[0], gradient: dvector![1.0], hessian: dmatrix![-1e-9] };
        assert_eq!(SEARCH.maximise(dvector![0.0], slope).stop, Stop::OutOfIterations);
    }
}
