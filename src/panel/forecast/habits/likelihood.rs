//! The likelihood of the model of habits, with its gradient.
//!
//! With `E(k)` the sum of `e·h` up to step k, a customer's is `Π e·h` over its orders, times `Γ(r + x)·αʳ/Γ(r)`, times
//! `Σ P(its last step is k)·(α + E(k))^−(r + x)`. The slope in each stretch of exposure is noted where the stretch
//! ends, and one sweep then spreads it over the season and the rhythm.

use super::layout::{DROPOUT, DROPOUT_DISPERSION, Layout, RATE, RATE_DISPERSION};
use super::tables::Tables;
use crate::panel::forecast::book::{Sample, visits};
use crate::panel::forecast::terms::Between;
use nalgebra::{DMatrix, DVector};

pub struct Likelihood<'a> {
    sample: &'a Sample<'a>,
    layout: &'a Layout,
    /// Repeat orders by step, and by gap.
    by_step: Vec<f64>,
    by_gap: Vec<f64>,
    /// Customers by their number of repeat orders.
    by_repeats: Vec<f64>,
    in_season: Vec<Option<Between>>,
    in_rhythm: Vec<Between>,
}

/// Sums over the customers.
struct Pass {
    tables: Tables,
    value: f64,
    /// For each group: the slopes in the four leading parameters, and the sums of their products.
    scores: Vec<[f64; 4]>,
    products: Vec<[[f64; 4]; 4]>,
    /// The expected orders for a unit of `e·h`, by the step of the order before and the gap.
    demand: Vec<f64>,
    /// The same past the longest gap, as changes from step to step.
    late_demand: Vec<f64>,
    width: usize,
}

impl<'a> Likelihood<'a> {
    pub fn new(sample: &'a Sample<'a>, layout: &'a Layout) -> Self {
        let longest = layout.longest_gap();
        let (mut by_step, mut by_gap, mut by_repeats) =
            (vec![0.0; sample.step + 1], vec![0.0; longest + 1], Vec::new());
        for row in &sample.rows {
            let (mut before, mut repeats) = (row.account.first, 0);
            for visit in visits(row.orders).skip(1) {
                let orders = row.customers * visit.len() as f64;
                by_step[usize::from(visit[0].step)] += orders;
                by_gap[usize::from(visit[0].step - before).min(longest)] += orders;
                before = visit[0].step;
                repeats += visit.len();
            }
            by_repeats.resize(by_repeats.len().max(repeats + 1), 0.0);
            by_repeats[repeats] += row.customers;
        }
        Self {
            sample,
            layout,
            by_step,
            by_gap,
            by_repeats,
            in_season: (0..=sample.step).map(|step| layout.place_in_season(sample.book, step)).collect(),
            in_rhythm: (0..=longest).map(|gap| layout.place_in_rhythm(gap.max(1))).collect(),
        }
    }

    /// The log-likelihood and its gradient.
    pub fn at(&self, at: &[f64]) -> (f64, DVector<f64>) {
        let pass = self.pass(at, false);
        let (mut value, mut gradient) = (pass.value, DVector::zeros(at.len()));
        for (group, scores) in pass.scores.iter().enumerate() {
            for (parameter, score) in self.parameters_of(group) {
                gradient[parameter] += scores[score];
            }
        }
        let (mut by_step, mut by_gap) = (self.by_step.clone(), self.by_gap.clone());
        pass.each_expectation(|step, gap, orders| {
            by_step[step] -= orders;
            by_gap[gap] -= orders;
        });
        for (step, place) in self.in_season.iter().enumerate() {
            value += self.by_step[step] * pass.tables.season[step].ln();
            for (knot, share) in place.iter().flat_map(|place| place.parts()) {
                gradient[knot] += share * by_step[step];
            }
        }
        for (gap, place) in self.in_rhythm.iter().enumerate().skip(1) {
            value += self.by_gap[gap] * pass.tables.rhythm[gap].ln();
            for (knot, share) in place.parts() {
                gradient[knot] += share * by_gap[gap];
            }
        }
        (value, gradient)
    }

    /// Roughly minus the Hessian: the products of the customers' scores, and a Poisson regression's for the curves.
    pub fn information(&self, at: &[f64]) -> DMatrix<f64> {
        let (pass, mut information) = (self.pass(at, true), DMatrix::zeros(at.len(), at.len()));
        for (group, products) in pass.products.iter().enumerate() {
            let parameters = self.parameters_of(group);
            for &(row, a) in &parameters {
                for &(column, b) in &parameters {
                    information[(row, column)] += products[a][b];
                }
            }
        }
        let curves = self.layout.season.start..self.layout.rhythm.end;
        let (mut sums, mut total) = (DVector::zeros(at.len()), 0.0);
        pass.each_expectation(|step, gap, orders| {
            let season = self.in_season[step].map_or([(curves.start, 0.0); 2], Between::parts);
            let rhythm = self.in_rhythm[gap].parts();
            let parts = [season[0], season[1], rhythm[0], rhythm[1]];
            for (row, a) in parts {
                sums[row] += orders * a;
                for (column, b) in parts {
                    information[(row, column)] += orders * a * b;
                }
            }
            total += orders;
        });
        // A curve's level is one with the mean rate, whose information is that of customers and not of orders.
        let of_rate = information.column(RATE).into_owned();
        let level = &sums / total;
        information.ger(of_rate[RATE] - total, &level, &level, 1.0);
        information.ger(1.0, &level, &of_rate, 1.0);
        information.ger(1.0, &of_rate, &level, 1.0);
        information
    }

    /// Each parameter that bears on a group, with the one of the four whose slope it shares.
    fn parameters_of(&self, group: usize) -> Vec<(usize, usize)> {
        let mut parameters: Vec<(usize, usize)> = (0..4).map(|own| (own, own)).collect();
        for effect in self.layout.groups.effects_of(self.sample.book, group) {
            parameters.push((self.layout.ordering.start + effect, RATE));
            parameters.push((self.layout.leaving.start + effect, DROPOUT));
        }
        parameters
    }

    fn pass(&self, at: &[f64], has_products: bool) -> Pass {
        let (book, step) = (self.sample.book, self.sample.step);
        let tables = Tables::new(book, self.layout, at, step);
        let (dispersion, groups, width) = (tables.rate_dispersion, tables.groups.len(), tables.rhythm.len());
        let mut pass = Pass {
            value: 0.0,
            scores: vec![[0.0; 4]; groups],
            products: vec![[[0.0; 4]; 4]; groups],
            demand: vec![0.0; (step + 1) * width],
            late_demand: vec![0.0; step + 2],
            width,
            tables,
        };
        // `ln Π (1 + i/r)` over i < x, and its slope.
        let (mut rising, mut slopes) = (0.0, vec![0.0]);
        for (x, customers) in self.by_repeats.iter().enumerate() {
            pass.value += customers * rising;
            let term = x as f64 * dispersion;
            rising += term.ln_1p();
            slopes.push(slopes[x] + term / (1.0 + term));
        }
        let log_rates: Vec<f64> = pass.tables.groups.iter().map(|group| group.rate.ln()).collect();
        let mut endings = Vec::new();
        for row in &self.sample.rows {
            let place = self.layout.groups.of(book, row.account);
            let (group, past) = (&pass.tables.groups[place], pass.tables.past(row.orders));
            let total = pass.tables.endings(group, row.orders, past, step, &mut endings);
            let (x, last) = (past.0 as f64, usize::from(row.orders[row.orders.len() - 1].step));
            let rate = group.rate * (1.0 + x * dispersion);
            pass.value +=
                row.customers * (x * log_rates[place] + total.ln() - (1.0 / dispersion + x) * endings[0].log_base);

            let (mut scores, mut all_demand) = ([x, slopes[past.0], 0.0, 0.0], 0.0);
            for ending in &endings {
                let fit = ending.fit / total;
                let chance = fit * ending.prior.chance;
                let demand = chance * rate / ending.base;
                scores[RATE] -= demand * ending.exposure;
                scores[RATE_DISPERSION] += chance * ending.log_base / dispersion - demand * ending.exposure;
                scores[DROPOUT] += fit * ending.prior.slopes[0];
                scores[DROPOUT_DISPERSION] += fit * ending.prior.slopes[1];
                pass.note(last, ending.gap, row.customers * demand);
                all_demand += row.customers * demand;
            }
            for pair in row.orders.windows(2) {
                pass.note(pair[0].step.into(), usize::from(pair[1].step - pair[0].step), all_demand);
            }
            for (sum, score) in pass.scores[place].iter_mut().zip(scores) {
                *sum += row.customers * score;
            }
            if has_products {
                for (sums, a) in pass.products[place].iter_mut().zip(scores) {
                    sums.iter_mut().zip(scores).for_each(|(sum, b)| *sum += row.customers * a * b);
                }
            }
        }
        pass
    }
}

impl Pass {
    /// Adds to the demand in the `gap` steps after `start`.
    #[inline(always)]
    fn note(&mut self, start: usize, gap: usize, demand: f64) {
        self.demand[start * self.width + gap.min(self.width - 1)] += demand;
        if gap >= self.width {
            self.late_demand[start + self.width] += demand;
            self.late_demand[start + gap + 1] -= demand;
        }
    }

    /// Visits each step and gap with the orders that are expected there.
    fn each_expectation(&self, mut visit: impl FnMut(usize, usize, f64)) {
        let (season, rhythm, mut late) = (&self.tables.season, &self.tables.rhythm, 0.0);
        for (start, row) in self.demand.chunks(self.width).enumerate() {
            let mut demand = 0.0;
            for gap in (1..self.width.min(season.len() - start)).rev() {
                demand += row[gap];
                visit(start + gap, gap, demand * season[start + gap] * rhythm[gap]);
            }
            late += self.late_demand[start];
            visit(start, self.width - 1, late * season[start] * rhythm[self.width - 1]);
        }
    }
}
