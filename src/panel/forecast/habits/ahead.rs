//! What the model of habits expects of each customer.
//!
//! With a rhythm, each order changes the chance of the next, so expected orders are not in proportion to λ. A sweep
//! back from the horizon gives them for every gap at once, on a grid of λ and of how fast customers fade. It is kept
//! as a ratio to the orders with no rhythm, which is smooth, and exactly 1 where there is none.

use super::Habits;
use super::tables::Tables;
use crate::panel::forecast::book::{Book, Sample, has_same_steps};
use crate::panel::forecast::window::Weights;
use crate::panel::timing::Outlook;
use crate::stats::dot;
use wide::f64x4;

/// Where each of a sample's customers stands, whatever the horizon.
pub struct Standings<'a> {
    habits: &'a Habits,
    book: &'a Book,
    step: usize,
    rhythm: Vec<f64>,
    rates: Grid,
    /// Of b: an active customer stays t more steps with chance `(1 + t/b)^−s`, where b is β plus its age.
    lives: Grid,
    fades: Grid,
    /// One for each history, and the one that each row has.
    standings: Vec<Standing>,
    of_row: Vec<u32>,
}

struct Standing {
    active: f64,
    /// The mean of its λ, times the chance that it has not left.
    rate: f64,
    /// At the first step ahead.
    gap: usize,
    /// Two points stand for its λ, weighted by size.
    rates: [Place; 2],
    life: Place,
    fade: Place,
}

/// The point of a grid below a value, and how far it is to the next.
type Place = (u8, f32);

/// Evenly spaced logarithms.
#[derive(Clone, Copy)]
struct Grid {
    low: f64,
    spacing: f64,
    points: usize,
}

const RATES: usize = 8;
const LIVES: usize = 36;
/// As many as a vector holds.
const FADES: usize = 4;

impl<'a> Standings<'a> {
    pub fn new(habits: &'a Habits, sample: &Sample<'a>) -> Self {
        let Sample { book, step, ref rows } = *sample;
        let tables = Tables::new(book, &habits.layout, &habits.at, step);
        let betas: Vec<f64> = tables.groups.iter().map(|own| 1.0 / (own.dropout * tables.dropout_dispersion)).collect();
        let least = betas.iter().copied().fold(f64::MAX, f64::min);
        let span = [least, betas.iter().copied().fold(0.0, f64::max) + step as f64 + 1.0];
        let (lives, fades) = (Grid::new(span, LIVES), Grid::new(span, FADES));

        let (mut standings, mut of_row, mut endings) = (Vec::new(), Vec::with_capacity(rows.len()), Vec::new());
        let mut log_rates: Vec<[f64; 2]> = Vec::new();
        let mut latest_of_group: Vec<Option<usize>> = vec![None; betas.len()];
        for (index, row) in rows.iter().enumerate() {
            let group = habits.layout.groups.of(book, row.account);
            if let Some(alike) = latest_of_group[group].replace(index)
                && has_same_steps(rows[alike].orders, row.orders)
            {
                of_row.push(of_row[alike]);
                continue;
            }
            let past = tables.past(row.orders);
            let total = tables.endings(&tables.groups[group], row.orders, past, step, &mut endings);
            let stayed = endings[endings.len() - 1];
            let shape = 1.0 / tables.rate_dispersion + past.0 as f64;
            let scale = tables.groups[group].rate * tables.rate_dispersion / stayed.base;
            let (centre, spread) = ((scale * (shape + 0.5)).ln(), (shape + 0.5).sqrt().recip());
            let log_b = (betas[group] + (step - usize::from(row.account.first)) as f64).ln();
            log_rates.push([centre - spread, centre + spread]);
            of_row.push(standings.len() as u32);
            let active = stayed.fit * stayed.prior.chance / total;
            standings.push(Standing {
                active,
                rate: active * scale * shape,
                gap: (stayed.gap + 1).min(tables.rhythm.len() - 1),
                rates: Default::default(),
                life: lives.place(log_b),
                fade: fades.place(log_b),
            });
        }
        let ends = log_rates.iter().fold([f64::MAX, f64::MIN], |[low, high], own| [low.min(own[0]), high.max(own[1])]);
        let rates = Grid::new(ends.map(f64::exp), RATES);
        // The rhythm may itself say that a long silence is seldom broken. Such a customer counts as active only as far
        // as it would order, in two years, what it would had it just ordered.
        let season = habits.seasons_ahead(book, step, 2 * book.steps.year());
        let ratios = sweeps(rates, &season, &tables.rhythm, &vec![[1.0; FADES]; season.len()], habits.clumping);
        for (standing, logs) in standings.iter_mut().zip(log_rates) {
            standing.rates = [rates.place(logs[0]), rates.place(logs[1])];
            let orders = |gap: usize| at_rates(&ratios, standing.rates, gap).as_array()[0];
            standing.active *= (orders(standing.gap) / orders(1)).min(1.0);
        }
        Self { habits, book, step, rhythm: tables.rhythm, rates, lives, fades, standings, of_row }
    }

    /// For each row.
    pub fn outlooks(&self, weights: &Weights) -> Vec<Outlook> {
        let s = self.habits.parameters()[2];
        let season = self.habits.seasons_ahead(self.book, self.step, weights.swept());
        let staying = |b: f64| weights.of_survivors(&|t| (-s * (t / b).ln_1p()).exp());
        let life = |worths: &[f64]| dot(worths, &season).max(f64::MIN_POSITIVE);
        let lives: Vec<f64> = self.lives.values().map(|b| life(&staying(b))).collect();
        let mut worths = vec![[0.0; FADES]; season.len()];
        for (lane, b) in self.fades.values().enumerate() {
            let own = staying(b);
            let total = life(&own);
            worths.iter_mut().zip(own).for_each(|(worth, own)| worth[lane] = own / total);
        }
        let ratios = sweeps(self.rates, &season, &self.rhythm, &worths, self.habits.clumping);
        let outlook = |own: &Standing| {
            let ratio = between(at_rates(&ratios, own.rates, own.gap).as_array(), own.fade);
            Outlook { active: own.active, purchases: own.rate * ratio * between(&lives, own.life) }
        };
        let outlooks: Vec<Outlook> = self.standings.iter().map(outlook).collect();
        self.of_row.iter().map(|&own| outlooks[own as usize]).collect()
    }
}

impl Habits {
    fn seasons_ahead(&self, book: &Book, step: usize, steps: usize) -> Vec<f64> {
        (1..=steps).map(|ahead| self.season(book, step + ahead)).collect()
    }
}

fn sweeps(rates: Grid, season: &[f64], rhythm: &[f64], worths: &[[f64; FADES]], clumping: f64) -> Vec<Vec<f64x4>> {
    rates.values().map(|rate| sweep(rate, season, rhythm, worths, clumping)).collect()
}

/// The mean of the sweeps at two rates.
#[inline(always)]
fn at_rates(sweeps: &[Vec<f64x4>], rates: [Place; 2], gap: usize) -> f64x4 {
    let mut sum = f64x4::ZERO;
    for (point, share) in rates {
        let (below, above) = (sweeps[usize::from(point)][gap], sweeps[usize::from(point) + 1][gap]);
        sum += below + (above - below) * f64::from(share);
    }
    sum * 0.5
}

/// By the gap at the first step: the worth of the orders to come, for a unit of `rate`.
fn sweep(rate: f64, season: &[f64], rhythm: &[f64], worths: &[[f64; FADES]], clumping: f64) -> Vec<f64x4> {
    let longest = rhythm.len() - 1;
    let mut values = vec![f64x4::ZERO; longest + 2];
    for (&e, &worth) in season.iter().zip(worths).rev() {
        let (fresh, worth) = (values[1], f64x4::new(worth) * e);
        values[longest + 1] = values[longest];
        for gap in 1..=longest {
            let x = rate * e * rhythm[gap];
            // Poisson's further orders in a step that has any, x/(1 − e⁻ˣ) − 1, with eˣ to third order.
            let extra = x - 1.0 + 1.0 / (1.0 + x * (0.5 + x * (1.0 / 6.0)));
            let any = x / (1.0 + clumping * extra);
            let none = if any < 1.0 { 1.0 - any } else { 0.0 };
            values[gap] = worth * rhythm[gap] + fresh + (values[gap + 1] - fresh) * none;
        }
    }
    values
}

#[inline(always)]
fn between(values: &[f64], (point, share): Place) -> f64 {
    let below = values[usize::from(point)];
    below + (values[usize::from(point) + 1] - below) * f64::from(share)
}

impl Grid {
    fn new([low, high]: [f64; 2], points: usize) -> Self {
        Self { low: low.ln(), spacing: ((high / low).ln() / (points - 1) as f64).max(1e-9), points }
    }

    fn values(self) -> impl Iterator<Item = f64> {
        (0..self.points).map(move |index| (self.low + self.spacing * index as f64).exp())
    }

    #[inline(always)]
    fn place(self, log: f64) -> Place {
        let position = ((log - self.low) / self.spacing).clamp(0.0, self.points as f64 - 1.000_001);
        (position as u8, (position - f64::from(position as u8)) as f32)
    }
}
