//! `Σ rrᵀ` over a stream of rows: the kernel of every covariance and Hessian.

use nalgebra::DMatrix;
use wide::f64x4;

const TILE: usize = 4;
/// Rows held before they are multiplied: enough to fill the registers, few enough to stay in cache.
const BATCH: usize = 64;

pub struct Gram {
    width: usize,
    /// `width` rounded up to whole tiles.
    stride: usize,
    batch: Vec<f64>,
    filled: usize,
    upper: Vec<f64x4>,
}

impl Gram {
    pub fn new(width: usize) -> Self {
        let stride = width.max(1).next_multiple_of(TILE);
        Self {
            width,
            stride,
            batch: vec![0.0; stride * BATCH],
            filled: 0,
            upper: vec![f64x4::ZERO; stride * stride / TILE],
        }
    }

    /// The next row, for the caller to overwrite in full.
    pub fn row(&mut self) -> &mut [f64] {
        if self.filled == BATCH {
            self.flush();
        }
        self.filled += 1;
        &mut self.batch[(self.filled - 1) * self.stride..][..self.width]
    }

    pub fn total(mut self) -> DMatrix<f64> {
        self.flush();
        DMatrix::from_fn(self.width, self.width, |i, j| {
            self.upper[(i.min(j) * self.stride + i.max(j)) / TILE].as_array()[i.max(j) % TILE]
        })
    }

    fn flush(&mut self) {
        // In a build for size, `f64x4::splat` is a loop through memory.
        let splat = |value: f64| f64x4::new([value, value, value, value]);
        let tiles = self.stride / TILE;
        let rows = self.batch[..self.filled * self.stride].as_chunks::<TILE>().0;
        for down in 0..tiles {
            for across in down..tiles {
                let (mut p, mut q, mut r, mut s) = (f64x4::ZERO, f64x4::ZERO, f64x4::ZERO, f64x4::ZERO);
                for row in rows.chunks_exact(tiles) {
                    let ([a, b, c, d], right) = (row[down], f64x4::new(row[across]));
                    (p, q, r, s) =
                        (p + right * splat(a), q + right * splat(b), r + right * splat(c), s + right * splat(d));
                }
                let sums = &mut self.upper[down * self.stride + across..];
                sums[0] += p;
                sums[tiles] += q;
                sums[2 * tiles] += r;
                sums[3 * tiles] += s;
            }
        }
        self.filled = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_the_plain_product() {
        for (rows, width) in [(1, 1), (64, 4), (131, 7)] {
            let x = DMatrix::from_fn(rows, width, |i, j| ((i * 7 + j * 13) % 11) as f64 - 4.0);
            let mut gram = Gram::new(width);
            for row in x.row_iter() {
                gram.row().copy_from_slice(row.transpose().as_slice());
            }
            assert_eq!(gram.total(), x.transpose() * &x);
        }
    }
}
