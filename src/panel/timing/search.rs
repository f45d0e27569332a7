//! The search for a purchase model's best parameters, where the top often lies on an edge and is not the only peak.
//!
//! A parameter between 0 and 1 is searched as the angle whose squared sine it is. An edge is then an ordinary
//! stationary point, which Newton's method reaches as quickly as any other.

use crate::stats::newton::{Local, Search, Stop};
use nalgebra::DVector;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Peak {
    pub at: Vec<f64>,
    pub log_likelihood: f64,
}

/// A parameter this near to 0 or 1 is on its edge.
pub const EDGE: f64 = 1e-7;
const SEARCH: Search = Search { tolerance: 1e-9, longest_step: 0.25 };

pub fn angle(share: f64) -> f64 {
    share.clamp(0.0, 1.0).sqrt().asin()
}

impl Peak {
    /// A start near this peak but off any edge, where the slope is always zero.
    pub fn restart(&self) -> Vec<f64> {
        self.at.iter().map(|angle| angle.clamp(0.004, std::f64::consts::FRAC_PI_2 - 0.004)).collect()
    }
}

/// The distinct peaks that are reached from `starts`, highest first.
pub fn peaks(starts: Vec<Vec<f64>>, objective: impl Fn(&[f64]) -> Local) -> Vec<Peak> {
    let folded = |at: &DVector<f64>| -> Vec<f64> { at.iter().map(|angle| angle.sin().abs().asin()).collect() };
    let mut found: Vec<Peak> = Vec::new();
    for start in starts {
        let is_known = |at: &DVector<f64>, value: f64| {
            let at = folded(at);
            found.iter().any(|peak| {
                (value - peak.log_likelihood).abs() < 0.1 && peak.at.iter().zip(&at).all(|(a, b)| (a - b).abs() < 0.02)
            })
        };
        let climb = SEARCH.maximise_unless(DVector::from_row_slice(&start), |at| objective(at.as_slice()), is_known);
        let is_new = found.iter().all(|peak| (climb.local.value - peak.log_likelihood).abs() > 1e-6);
        if climb.stop == Stop::Converged && is_new {
            found.push(Peak { at: folded(&climb.at), log_likelihood: climb.local.value });
        }
    }
    found.sort_by(|a, b| b.log_likelihood.total_cmp(&a.log_likelihood));
    found
}
