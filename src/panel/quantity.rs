//! How much a household spends or buys at a time: its own mean, pulled towards everyone's the less it has bought.

use super::ledger::Snapshot;
use super::timing::Unfit;
use crate::input::panel::Purchase;
use crate::stats::newton::{Local, Search, Stop};
use crate::stats::random_effects::RandomEffects;
use nalgebra::{DMatrix, DVector, dvector};
use serde::{Deserialize, Serialize};
use special::Gamma;

/// What the size of a purchase is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Basis {
    /// The money paid, net of refunds.
    Spend,
    /// The paper's: units, each worth the brand's mean price.
    Quantity,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum QuantityModel {
    #[default]
    #[serde(rename = "Normal/Normal")]
    NormalNormal,
    #[serde(rename = "Gamma-Gamma")]
    GammaGamma,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quantity {
    /// Schmittlein & Peterson (1994); equation 4 of Yoo, Hanssens & Kim.
    Normal(RandomEffects),
    Gamma(GammaGamma),
}

/// Colombo & Jiang (1999): quantities are gammas of shape p, whose rates are gammas of shape q and rate γ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GammaGamma {
    pub parameters: [f64; 3],
    pub standard_errors: [Option<f64>; 3],
}

/// Some households with the same number of purchases and the same mean quantity.
#[derive(Clone, Copy)]
pub struct Spender {
    pub purchases: u32,
    pub mean: f64,
    pub households: f64,
}

/// A shape this large means no variation at all, which the search only creeps towards.
const NO_VARIATION: f64 = 1e5;

impl Basis {
    #[inline]
    pub fn size(self, purchase: &Purchase) -> f64 {
        if self == Self::Spend { purchase.spend } else { purchase.quantity }
    }
}

impl QuantityModel {
    pub const ALL: [Self; 2] = [Self::NormalNormal, Self::GammaGamma];

    pub fn name(self) -> &'static str {
        ["Normal/Normal", "Gamma-Gamma"][self as usize]
    }

    pub fn parameter_names(self) -> [&'static str; 3] {
        [["mean", "betweenVariance", "withinVariance"], ["p", "q", "gamma"]][self as usize]
    }

    pub fn fit(self, snapshot: &Snapshot, spenders: impl FnOnce() -> Vec<Spender>) -> Result<Quantity, Unfit> {
        let normal = RandomEffects::fit(&snapshot.quantities, snapshot.within);
        // With no variation within households, both models give each its own mean.
        if self == Self::NormalNormal || normal.within_variance == 0.0 {
            Ok(Quantity::Normal(normal))
        } else {
            GammaGamma::fit(spenders()).map(Quantity::Gamma)
        }
    }
}

impl Quantity {
    /// PQ.
    pub fn predict(&self, purchases: u32, mean: f64) -> f64 {
        self.for_group(purchases)(1.0, mean)
    }

    /// PQ summed over households with as many purchases, from their number and the sum of their means.
    pub fn for_group(&self, purchases: u32) -> impl Fn(f64, f64) -> f64 + use<> {
        let (own, usual) = (self.reliability(purchases), self.mean());
        move |households, means| own * means + (1.0 - own) * usual * households
    }

    /// The weight of a household's own mean.
    pub fn reliability(&self, purchases: u32) -> f64 {
        match *self {
            Self::Normal(model) => model.reliability(purchases.into()),
            Self::Gamma(GammaGamma { parameters: [p, q, _], .. }) => {
                p * f64::from(purchases) / (p * f64::from(purchases) + q - 1.0)
            }
        }
    }

    pub fn mean(&self) -> f64 {
        match *self {
            Self::Normal(model) => model.mean,
            Self::Gamma(GammaGamma { parameters: [p, q, gamma], .. }) => p * gamma / (q - 1.0),
        }
    }

    /// A purchase's variance about its household's mean, over the square of that mean.
    pub fn scatter(&self) -> f64 {
        match *self {
            Self::Normal(model) if model.within_variance == 0.0 => 0.0,
            Self::Normal(model) => model.within_variance / (model.mean.powi(2) + model.between_variance),
            Self::Gamma(GammaGamma { parameters: [p, ..], .. }) => 1.0 / p,
        }
    }

    pub fn model(&self) -> QuantityModel {
        if matches!(self, Self::Normal(_)) { QuantityModel::NormalNormal } else { QuantityModel::GammaGamma }
    }

    pub fn parameters(&self) -> [f64; 3] {
        match self {
            Self::Normal(model) => [model.mean, model.between_variance, model.within_variance],
            Self::Gamma(model) => model.parameters,
        }
    }

    pub fn standard_errors(&self, snapshot: &Snapshot) -> [Option<f64>; 3] {
        match self {
            Self::Normal(model) => model.standard_errors(&snapshot.quantities),
            Self::Gamma(model) => model.standard_errors,
        }
    }
}

impl GammaGamma {
    pub fn fit(mut spenders: Vec<Spender>) -> Result<Self, Unfit> {
        spenders.retain(|spender| spender.mean > 0.0 && spender.households > 0.0);
        spenders.sort_unstable_by(|a, b| a.purchases.cmp(&b.purchases).then(a.mean.total_cmp(&b.mean)));
        spenders.dedup_by(|next, kept| {
            let is_same = (next.purchases, next.mean) == (kept.purchases, kept.mean);
            kept.households += if is_same { next.households } else { 0.0 };
            is_same
        });
        let logs: Vec<f64> =
            spenders.iter().map(|spender| (f64::from(spender.purchases) * spender.mean).ln()).collect();
        let typical =
            crate::stats::weighted_mean(spenders.iter().map(|spender| (spender.households, spender.mean.ln())))
                .ok_or(Unfit::TooFewRepeatBuyers)?;
        let search = Search { tolerance: 1e-9, longest_step: 1.5 };
        let is_flat = |at: &DVector<f64>, _| at[0].max(at[1]) > 2.0 * NO_VARIATION.ln() - 9.0;
        let climb =
            search.maximise_unless(dvector![1.5, 1.5, typical], |at| log_likelihood(at, &spenders, &logs), is_flat);
        let parameters @ [p, q, _] = [0, 1, 2].map(|index| climb.at[index].exp());
        let is_edge = p.max(q) > NO_VARIATION;
        if climb.stop != Stop::Converged && !is_edge {
            return Err(Unfit::NoConvergence);
        }
        if q <= 1.0 {
            return Err(Unfit::NoFiniteMean);
        }
        let covariance = (-climb.local.hessian).cholesky().map(|factor| factor.inverse()).filter(|_| !is_edge);
        Ok(Self {
            parameters,
            standard_errors: [0, 1, 2].map(|index| {
                covariance.as_ref().map(|covariance| parameters[index] * covariance[(index, index)].sqrt())
            }),
        })
    }
}

/// In the logs of p, q and γ. For a total z over k purchases,
/// `ln L = lnΓ(pk + q) − lnΓ(pk) − lnΓ(q) + q·ln γ + pk·ln z − (pk + q)·ln(γ + z)`, less a constant.
fn log_likelihood(at: &DVector<f64>, spenders: &[Spender], log_totals: &[f64]) -> Local {
    let scale = at.map(f64::exp);
    let (p, q, gamma) = (scale[0], scale[1], scale[2]);
    let (mut value, mut gradient, mut hessian, mut log_totals) =
        (0.0, DVector::zeros(3), DMatrix::zeros(3, 3), log_totals.iter());
    for alike in spenders.chunk_by(|a, b| a.purchases == b.purchases) {
        let k = f64::from(alike[0].purchases);
        let [mut n, mut logs, mut shifted, mut inverses, mut squares] = [0.0; 5];
        for (spender, log_total) in alike.iter().zip(&mut log_totals) {
            let (weight, sum) = (spender.households, gamma + k * spender.mean);
            [n, logs, shifted, inverses, squares] = [
                n + weight,
                logs + weight * log_total,
                shifted + weight * sum.ln(),
                inverses + weight / sum,
                squares + weight / (sum * sum),
            ];
        }
        let (shape, both) = (p * k, p * k + q);
        value += n * (Gamma::ln_gamma(both).0 - Gamma::ln_gamma(shape).0 - Gamma::ln_gamma(q).0 + q * at[2])
            + shape * logs
            - both * shifted;
        gradient += dvector![
            k * (n * (both.digamma() - shape.digamma()) + logs - shifted),
            n * (both.digamma() - q.digamma() + at[2]) - shifted,
            n * q / gamma - both * inverses
        ];
        let (pq, p_gamma, q_gamma) = (n * k * both.trigamma(), -k * inverses, n / gamma - inverses);
        let diagonal = [
            n * k * k * (both.trigamma() - shape.trigamma()),
            n * (both.trigamma() - q.trigamma()),
            both * squares - n * q / (gamma * gamma),
        ];
        hessian +=
            nalgebra::dmatrix![diagonal[0], pq, p_gamma; pq, diagonal[1], q_gamma; p_gamma, q_gamma, diagonal[2]];
    }
    gradient.component_mul_assign(&scale);
    Local {
        value,
        hessian: hessian.component_mul(&(&scale * scale.transpose())) + DMatrix::from_diagonal(&gradient),
        gradient,
    }
}
