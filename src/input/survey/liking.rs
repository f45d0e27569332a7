//! How much a sample of respondents favour each brand. Real ratings rise with it, and codes for "don't know" do not.

use super::brands::{Brands, flag};
use super::items::{Item, Member};
use super::{SurveyMapping, SurveyRole as Role};
use crate::input::file::Table;
use crate::problem::Result;

const MOST_ROWS: usize = 2_000;

pub struct Liking<'a> {
    brands: &'a Brands,
    rows: Vec<Row>,
    /// Sampled row by brand: 1 each for being the last and the next brand, plus the stated chance.
    pub of_cell: Vec<f64>,
}

struct Row {
    index: usize,
    rated: Option<usize>,
    last: Option<usize>,
}

/// A straight line through pairs of a rating and something that should go with it.
pub struct Trend {
    pub mean_rating: f64,
    pub mean: f64,
    pub slope: f64,
    pub variance: f64,
    /// The correlation, in standard errors.
    pub z: f64,
}

impl<'a> Liking<'a> {
    pub fn new(table: &Table, brands: &'a Brands, mapping: &SurveyMapping, items: &[Item]) -> Result<Self> {
        let width = brands.names.len();
        // Scattered, since an even stride can meet the same brand every time in a file with a row per brand.
        let stride = table.rows().div_ceil(MOST_ROWS).max(1);
        let sampled = (0..table.rows() / stride).map(|step| step * stride + step * 7_919 % 1_009 % stride);
        let mut rows: Vec<Row> = sampled.map(|index| Row { index, rated: None, last: None }).collect();
        let mut of_cell = vec![0.0; rows.len() * width];
        for role in [Role::RatedBrand, Role::LastBrand, Role::NextBrand] {
            for mapped in mapping.with_role(role) {
                let column = table.column(&mapped.column)?;
                for (at, row) in rows.iter_mut().enumerate() {
                    let text = column.cells.at(row.index);
                    let flagged = || row.rated.filter(|_| flag(text) == Some(true));
                    let Some(brand) = brands.of(text).or_else(flagged) else { continue };
                    if role == Role::RatedBrand {
                        row.rated = Some(brand);
                        continue;
                    }
                    if role == Role::LastBrand {
                        row.last = Some(brand);
                    }
                    of_cell[at * width + brand] += 1.0;
                }
            }
        }
        let mut liking = Self { brands, rows, of_cell };
        for item in items.iter().filter(|item| item.role == Role::Intention && item.highest() > 0.0) {
            for (cell, chance) in item.members.iter().flat_map(|member| liking.cells(member)).collect::<Vec<_>>() {
                liking.of_cell[cell] += chance / item.highest();
            }
        }
        Ok(liking)
    }

    /// Each of a column's sampled answers, after its place in `of_cell`.
    pub fn cells(&self, member: &Member) -> Vec<(usize, f64)> {
        let own = member.mapped.brand.as_deref().and_then(|brand| self.brands.of(brand));
        let mut cells = Vec::new();
        for (at, row) in self.rows.iter().enumerate() {
            let brand = if member.mapped.role == Role::Relationship { row.last } else { own.or(row.rated) };
            let value = member.at(row.index);
            if let Some(brand) = brand
                && value.is_finite()
            {
                cells.push((at * self.brands.names.len() + brand, value));
            }
        }
        cells
    }

    /// Each of a driver's sampled ratings, with the liking for the brand rated.
    pub fn pairs(&self, item: &Item) -> Vec<[f64; 2]> {
        let cells = item.members.iter().flat_map(|member| self.cells(member));
        cells.map(|(cell, rating)| [rating, self.of_cell[cell]]).collect()
    }
}

impl Trend {
    /// `None` if either side is constant.
    pub fn of(pairs: &[[f64; 2]]) -> Option<Self> {
        let count = pairs.len() as f64;
        let average = |term: &dyn Fn(&[f64; 2]) -> f64| pairs.iter().map(term).sum::<f64>() / count;
        let mean_rating = average(&|[x, _]| *x);
        let mean = average(&|[_, y]| *y);
        let spread = average(&|[x, _]| (x - mean_rating).powi(2));
        let variance = average(&|[_, y]| (y - mean).powi(2));
        let covariance = average(&|[x, y]| (x - mean_rating) * (y - mean));
        if !(spread > 1e-12 && variance > 1e-12) {
            return None;
        }
        let z = covariance / (spread * variance).sqrt() * count.sqrt();
        Some(Self { mean_rating, mean, slope: covariance / spread, variance, z })
    }
}
