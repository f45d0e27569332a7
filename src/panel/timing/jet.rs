//! Values that carry their first and second derivatives. Every purchase model is a sum of products of a buying part
//! and a dropout part, each with two parameters, so the derivatives are kept two at a time until they are multiplied.

use crate::stats::newton::Local;
use nalgebra::{dmatrix, dvector};
use std::array::from_fn;
use std::ops::{Add, Mul, Sub};
use wide::f64x4;

/// A function of one part's two angles: value, u, v, uu, uv, vv.
#[derive(Clone, Copy, Default)]
pub struct Half(pub [f64; 6]);

/// A function of the buying part's angles a and b, and the dropout part's c and d:
/// `[a, b, aa, ab]`, `[c, d, cc, cd]`, `[ac, ad, bc, bd]`, `[value, 0, bb, dd]`.
#[derive(Clone, Copy, Default)]
pub struct Jet([f64x4; 4]);

/// Keeps logarithms finite on an edge, and is too small to move any result.
const MARGIN: f64 = 1e-10;

impl Half {
    pub fn constant(value: f64) -> Self {
        Self([value, 0.0, 0.0, 0.0, 0.0, 0.0])
    }

    /// The squared sines of a part's two angles.
    pub fn shares(angles: &[f64]) -> [Self; 2] {
        from_fn(|index| {
            let (scale, (sin, cos)) = (1.0 - 2.0 * MARGIN, angles[index].sin_cos());
            let mut share = Self::constant(MARGIN + scale * sin * sin);
            (share.0[1 + index], share.0[3 + 2 * index]) =
                (2.0 * scale * sin * cos, 2.0 * scale * (cos * cos - sin * sin));
            share
        })
    }

    pub fn value(self) -> f64 {
        self.0[0]
    }

    pub fn complement(self) -> Self {
        Self::constant(1.0) - self
    }

    /// A share as odds, which run from 0 to infinity.
    pub fn odds(self) -> Self {
        self * self.complement().recip()
    }

    pub fn recip(self) -> Self {
        let inverse = 1.0 / self.0[0];
        self.chain(inverse, -inverse * inverse, 2.0 * inverse * inverse * inverse)
    }

    pub fn ln(self) -> Self {
        let inverse = 1.0 / self.0[0];
        self.chain(self.0[0].ln(), inverse, -inverse * inverse)
    }

    pub fn ln_1p(self) -> Self {
        let inverse = 1.0 / (1.0 + self.0[0]);
        self.chain(self.0[0].ln_1p(), inverse, -inverse * inverse)
    }

    /// Takes this as `ln f`, and gives f divided by its own value.
    #[inline(always)]
    pub fn relative(self) -> Self {
        self.chain(1.0, 1.0, 1.0)
    }

    #[inline(always)]
    fn chain(self, value: f64, slope: f64, curve: f64) -> Self {
        let [_, u, v, uu, uv, vv] = self.0;
        Self([
            value,
            slope * u,
            slope * v,
            slope * uu + curve * u * u,
            slope * uv + curve * u * v,
            slope * vv + curve * v * v,
        ])
    }
}

impl Jet {
    #[inline(always)]
    fn new([a, b, c, d]: [[f64; 4]; 4]) -> Self {
        Self([a.into(), b.into(), c.into(), d.into()])
    }

    /// The product of a buying part whose value is 1 and a dropout part.
    #[inline(always)]
    pub fn product(Half(p): Half, Half(q): Half) -> Self {
        Self([
            f64x4::new([p[1], p[2], p[3], p[4]]) * q[0],
            f64x4::new([q[1], q[2], q[3], q[4]]),
            f64x4::new([p[1], p[1], p[2], p[2]]) * f64x4::new([q[1], q[2], q[1], q[2]]),
            f64x4::new([q[0], 0.0, p[5] * q[0], q[5]]),
        ])
    }

    pub fn of_buying(Half(p): Half) -> Self {
        Self::new([[p[1], p[2], p[3], p[4]], [0.0; 4], [0.0; 4], [p[0], 0.0, p[5], 0.0]])
    }

    #[inline(always)]
    pub fn value(&self) -> f64 {
        self.0[3].to_array()[0]
    }

    /// `self + factor·other`.
    #[inline(always)]
    pub fn plus(&self, factor: f64, other: &Self) -> Self {
        let (a, b) = (&self.0, &other.0);
        Self([a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor, a[3] + b[3] * factor])
    }

    /// The logarithm of this times `exp(level)`.
    #[inline(always)]
    pub fn ln(&self, level: f64) -> Self {
        let inverse = 1.0 / self.value();
        let scaled = Self([self.0[0] * inverse, self.0[1] * inverse, self.0[2] * inverse, self.0[3] * inverse]);
        let ([a, b, ..], [c, d, ..]) = (scaled.0[0].to_array(), scaled.0[1].to_array());
        let value = self.value().ln() + level;
        let squares = [
            [0.0, 0.0, a * a, a * b],
            [0.0, 0.0, c * c, c * d],
            [a * c, a * d, b * c, b * d],
            [scaled.value() - value, 0.0, b * b, d * d],
        ];
        scaled.plus(-1.0, &Self::new(squares))
    }

    pub fn local(self) -> Local {
        let [[a, b, aa, ab], [c, d, cc, cd], [ac, ad, bc, bd], [value, _, bb, dd]] = self.0.map(f64x4::to_array);
        let hessian = dmatrix![aa, ab, ac, ad; ab, bb, bc, bd; ac, bc, cc, cd; ad, bd, cd, dd];
        Local { value, gradient: dvector![a, b, c, d], hessian }
    }
}

impl Add for Half {
    type Output = Self;
    #[inline(always)]
    fn add(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5]])
    }
}

impl Sub for Half {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(other * -1.0)
    }
}

impl Mul<f64> for Half {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        let a = self.0;
        Self([a[0] * factor, a[1] * factor, a[2] * factor, a[3] * factor, a[4] * factor, a[5] * factor])
    }
}

impl Mul for Half {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let ([a, au, av, auu, auv, avv], [b, bu, bv, buu, buv, bvv]) = (self.0, other.0);
        Self([
            a * b,
            au * b + a * bu,
            av * b + a * bv,
            auu * b + 2.0 * au * bu + a * buu,
            auv * b + au * bv + av * bu + a * buv,
            avv * b + 2.0 * av * bv + a * bvv,
        ])
    }
}

/// Running sums of `term(0)`, `term(1)`, …, from the empty sum to that of `count` terms.
pub fn running(count: u32, term: impl Fn(f64) -> Half) -> Vec<Half> {
    let sums = (0..count).scan(Half::default(), |sum, index| {
        *sum = *sum + term(index.into());
        Some(*sum)
    });
    std::iter::once(Half::default()).chain(sums).collect()
}
