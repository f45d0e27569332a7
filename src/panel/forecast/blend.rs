//! The models that suit a log, averaged by how they forecast its own past.

use super::amounts::Amounts;
use super::book::{Row, Sample};
use super::candidates::{self, MOST_FITTED};
use super::member::{Model, Ready};
use super::window::Weights;
use crate::panel::timing::{FEWEST_REPEAT_BUYERS, Outlook, Unfit, Window};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blend {
    /// The heaviest first.
    pub members: Vec<Member>,
    pub amounts: Amounts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub model: Model,
    pub weight: f64,
    /// Its typical error in the total, in the trials that set the weights.
    pub error: Option<f64>,
}

/// A blend set to a sample's customers.
pub struct Position<'a> {
    pub blend: &'a Blend,
    pub sample: &'a Sample<'a>,
    /// What each one's next orders should come to.
    pub amounts: Vec<f64>,
    members: Vec<(Ready<'a>, f64)>,
}

/// A model's misses in the trials.
#[derive(Clone, Default)]
struct Misses {
    /// The squared logarithms of its errors in the total, and the logarithms of its squared errors by customer.
    total: f64,
    by_customer: f64,
}

/// Any model is off by this much now and then, so smaller errors move the weights only a little.
const USUAL_ERROR: f64 = 0.3;
const LEAST_WEIGHT: f64 = 0.03;
const MOST_TRIED: usize = MOST_FITTED / 2;

impl Blend {
    /// `season` is one that the user gave.
    pub fn fit(sample: &Sample, season: Option<[f64; 12]>) -> Result<Self, Unfit> {
        if sample.repeat_buyers() < FEWEST_REPEAT_BUYERS || sample.step < 2 {
            return Err(Unfit::TooFewRepeatBuyers);
        }
        let candidates = candidates::fit(sample, season);
        if candidates.is_empty() {
            return Err(Unfit::NoConvergence);
        }
        let amounts = Amounts::fit(sample);
        let (misses, trials) = try_out(&candidates, &amounts, &sample.thinned(MOST_TRIED));
        let mut members = Vec::new();
        let closest = misses.iter().map(|own| own.by_customer).fold(f64::INFINITY, f64::min);
        for ((model, belief), own) in candidates.into_iter().zip(misses) {
            let (total, by_customer) = (own.total / trials.max(1.0), (own.by_customer - closest) / trials.max(1.0));
            let weight = belief * (total + USUAL_ERROR.powi(2)).powi(-2) * (-2.0 * by_customer).exp();
            members.push(Member { model, weight, error: (trials > 0.0).then(|| (own.total / trials).sqrt().exp_m1()) });
        }
        members.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let least = LEAST_WEIGHT * members.iter().map(|own| own.weight).sum::<f64>();
        members.retain(|own| own.weight >= least);
        let kept: f64 = members.iter().map(|own| own.weight).sum();
        members.iter_mut().for_each(|own| own.weight /= kept);
        if kept.is_normal() { Ok(Self { members, amounts }) } else { Err(Unfit::NoConvergence) }
    }

    /// The same models at the same weights, on other data.
    pub fn refit(&self, sample: &Sample) -> Result<Self, Unfit> {
        if sample.repeat_buyers() < FEWEST_REPEAT_BUYERS {
            return Err(Unfit::TooFewRepeatBuyers);
        }
        let merged = sample.merged(self.members.iter().any(|own| !own.model.traits().is_empty()));
        let refit = |own: &Member| Some(Member { model: own.model.refit(sample, &merged)?, ..*own });
        let members = self.members.iter().map(refit).collect::<Option<_>>().ok_or(Unfit::NoConvergence)?;
        Ok(Self { members, amounts: Amounts::fit(sample) })
    }

    pub fn is_subscription(&self) -> bool {
        matches!(self.members[0].model, Model::Renewals(_))
    }

    pub fn at<'a>(&'a self, sample: &'a Sample<'a>) -> Position<'a> {
        Position {
            blend: self,
            sample,
            amounts: sample
                .rows
                .iter()
                .map(|row| self.amounts.next(&self.members[0].model, sample.book, row))
                .collect(),
            members: self.members.iter().map(|own| (own.model.ready(sample), own.weight)).collect(),
        }
    }
}

impl Position<'_> {
    /// For each row.
    pub fn outlooks(&self, window: Window) -> Vec<Outlook> {
        let weights = Weights::new(&self.sample.book.steps, window);
        let mut all = vec![Outlook::default(); self.sample.rows.len()];
        for (ready, weight) in &self.members {
            for (sum, own) in all.iter_mut().zip(ready.outlooks(self.sample, &weights)) {
                sum.active += weight * own.active;
                sum.purchases += weight * own.purchases;
            }
        }
        all
    }
}

/// Cuts the log short at up to four points, and lets each model forecast the next third of it, or year at most.
/// Gives the sums of their misses, and that of the trials. One with far less history counts for little.
fn try_out(candidates: &[(Model, f64)], amounts: &Amounts, sample: &Sample) -> (Vec<Misses>, f64) {
    let (mut misses, mut trials) = (vec![Misses::default(); candidates.len()], 0.0);
    let steps = &sample.book.steps;
    let seen = sample.step - sample.start();
    let span = seen.div_ceil(3).min(steps.year());
    let mut cuts = vec![span.div_ceil(2), span, span + span / 2, 2 * span];
    cuts.dedup();
    let by_profile = candidates.iter().any(|(model, _)| !model.traits().is_empty());
    for back in cuts.into_iter().filter(|back| candidates.len() > 1 && back + 2 <= seen) {
        let (then, ahead) = (sample.until(sample.step - back), back.min(span));
        let relevance = ((seen - back) as f64 / seen as f64).powi(3);
        let merged = then.merged(by_profile);
        let paid = |row: &Row| {
            let later = &sample.book.orders(row.account, then.step + ahead)[row.orders.len()..];
            later.iter().map(|order| order.amount).sum::<f64>()
        };
        let rows: Vec<[f64; 3]> = then
            .rows
            .iter()
            .map(|row| [row.customers, amounts.next(&candidates[0].0, sample.book, row), paid(row)])
            .collect();
        let weights = Weights::new(steps, Window::undiscounted(ahead * steps.periods_each));
        let miss = |(model, _): &(Model, f64)| {
            let model = model.refit(&then, &merged)?;
            let (mut predicted, mut actual, mut squares) = (0.0, 0.0, 0.0);
            for (outlook, [customers, amount, paid]) in model.ready(&then).outlooks(&then, &weights).iter().zip(&rows) {
                predicted += customers * outlook.purchases * amount;
                actual += customers * paid;
                squares += customers * (outlook.purchases * amount - paid).powi(2);
            }
            let own = Misses { total: f64::ln(predicted / actual).powi(2), by_customer: f64::ln(squares) };
            (own.total + own.by_customer).is_finite().then_some(own)
        };
        if then.repeat_buyers() >= FEWEST_REPEAT_BUYERS
            && let Some(all) = candidates.iter().map(miss).collect::<Option<Vec<_>>>()
        {
            for (sum, own) in misses.iter_mut().zip(all) {
                sum.total += relevance * own.total;
                sum.by_customer += relevance * own.by_customer;
            }
            trials += relevance;
        }
    }
    (misses, trials)
}
