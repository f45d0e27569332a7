//! A season as twelve multipliers, from January, with a mean of 1.

/// A month with no sales at all would make any order in it impossible.
const LEAST: f64 = 0.02;

/// From each month's sales, in any unit.
pub fn of_sales(sales: &[f64; 12]) -> [f64; 12] {
    let mean = sales.iter().sum::<f64>() / 12.0;
    sales.map(|own| (own / mean).max(LEAST))
}

/// The mean multiplier between two times, in years from a New Year's Day.
pub fn over(months: &[f64; 12], times: [f64; 2]) -> f64 {
    overlaps(times).map(|(month, share)| share * months[month]).sum()
}

/// The months that lie between two such times, and each one's share of the span.
pub fn overlaps([start, end]: [f64; 2]) -> impl Iterator<Item = (usize, f64)> {
    let (start, end) = (12.0 * start, 12.0 * end);
    (start.floor() as i32..end.ceil() as i32).map(move |month| {
        (month.rem_euclid(12) as usize, (end.min(f64::from(month + 1)) - start.max(month.into())) / (end - start))
    })
}
