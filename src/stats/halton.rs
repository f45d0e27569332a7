//! Halton's sequence, which fills a cube more evenly than chance does.

/// The radical inverse of `index` in the base of the prime at `dimension`.
pub fn halton(dimension: usize) -> impl Fn(usize) -> f64 {
    let base = (2..).filter(|&n: &usize| (2..n).all(|divisor| n % divisor != 0)).nth(dimension).unwrap_or(2);
    move |mut index| {
        let (mut value, mut place) = (0.0, 1.0);
        while index > 0 {
            place /= base as f64;
            value += place * (index % base) as f64;
            index /= base;
        }
        value
    }
}
