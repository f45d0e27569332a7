//! Values that carry their first and second derivatives. Every purchase model is a sum of products of a buying part
//! and a dropout part, each with two parameters, so the derivatives are kept two at a time until they are multiplied.

use crate::stats::newton::Local;
use nalgebra::{DMatrix, DVector};
use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

/// A function of one part's two angles: value, u, v, uu, uv, vv.
#[derive(Clone, Copy, Default)]
pub struct Dual2(pub [f64; 6]);

/// A function of all four angles: value; p; θ; pp; θθ; pθ. The last slot pads it for SIMD.
#[derive(Clone, Copy)]
pub struct Jet([f64; 16]);

/// Keeps logarithms finite on an edge, and is too small to move any result.
const MARGIN: f64 = 1e-10;

/// Spelled out, because a build for size keeps a loop as a loop, and its array in memory.
#[inline(always)]
fn six(at: impl Fn(usize) -> f64) -> Dual2 {
    Dual2([at(0), at(1), at(2), at(3), at(4), at(5)])
}

#[inline(always)]
#[rustfmt::skip]
fn sixteen(at: impl Fn(usize) -> f64) -> Jet {
    Jet([
        at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7),
        at(8), at(9), at(10), at(11), at(12), at(13), at(14), at(15),
    ])
}

impl Dual2 {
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
    pub const ZERO: Self = Self([0.0; 16]);

    pub fn value(&self) -> f64 {
        self.0[0]
    }

    /// The product of a buying part whose value is 1 and a dropout part.
    #[inline(always)]
    pub fn product(Dual2(p): Dual2, Dual2(q): Dual2) -> Self {
        let scale = q[0];
        Self([
            q[0],
            p[1] * scale,
            p[2] * scale,
            q[1],
            q[2],
            p[3] * scale,
            p[4] * scale,
            p[5] * scale,
            q[3],
            q[4],
            q[5],
            p[1] * q[1],
            p[1] * q[2],
            p[2] * q[1],
            p[2] * q[2],
            0.0,
        ])
    }

    pub fn of_buying(Dual2(p): Dual2) -> Self {
        Self([p[0], p[1], p[2], 0.0, 0.0, p[3], p[4], p[5], 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])
    }

    /// `self + factor·other`.
    #[inline(always)]
    pub fn plus(&self, factor: f64, other: &Self) -> Self {
        sixteen(|k| self.0[k] + factor * other.0[k])
    }

    /// The logarithm of this times `exp(level)`.
    #[inline(always)]
    pub fn ln(&self, level: f64) -> Self {
        let inverse = 1.0 / self.0[0];
        let [a, b, c, d] = [self.0[1] * inverse, self.0[2] * inverse, self.0[3] * inverse, self.0[4] * inverse];
        let squares =
            [0.0, 0.0, 0.0, 0.0, 0.0, a * a, a * b, b * b, c * c, c * d, d * d, a * c, a * d, b * c, b * d, 0.0];
        let mut log = sixteen(|k| self.0[k] * inverse - squares[k]);
        log.0[0] = self.0[0].ln() + level;
        log
    }

    pub fn local(self) -> Local {
        const SECOND: [usize; 16] = [5, 6, 11, 12, 6, 7, 13, 14, 11, 13, 8, 9, 12, 14, 9, 10];
        Local {
            value: self.0[0],
            gradient: DVector::from_row_slice(&self.0[1..5]),
            hessian: DMatrix::from_row_slice(4, 4, &SECOND.map(|slot| self.0[slot])),
        }
    }
}

impl Add for Dual2 {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        six(|k| self.0[k] + other.0[k])
    }
}

impl Sub for Dual2 {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        six(|k| self.0[k] - other.0[k])
    }
}

impl Mul<f64> for Dual2 {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        six(|k| self.0[k] * factor)
    }
}

impl Mul for Dual2 {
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
pub fn running(count: u32, term: impl Fn(f64) -> Dual2) -> Vec<Dual2> {
    let sums = (0..count).scan(Dual2::default(), |sum, index| {
        *sum = *sum + term(index.into());
        Some(*sum)
    });
    std::iter::once(Dual2::default()).chain(sums).collect()
}
