//! Lifetime value and customer equity, as things stand or with brands' appeal changed.

use super::choice::{CLOSED, ChoiceModel};
use super::design::{Design, DriverKind};
use super::sample::Sample;
use super::switching::{Chain, Schedule};
use super::{Assumptions, FirstPurchase};
use crate::input::Survey;
use crate::stats::curves::Surface;
use serde::{Deserialize, Serialize};
use std::borrow::Borrow;
use std::rc::Rc;

/// What the fitted model says of each respondent: all that valuing them takes.
#[derive(Serialize, Deserialize)]
pub struct Customers {
    brands: usize,
    /// Respondent by brand: pull, hold, and the chance of purchase 0.
    links: Vec<[f64; 3]>,
    pub people: Vec<Customer>,
    /// The distinct purchase frequencies.
    frequencies: Vec<f64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Customer {
    pub weight: f64,
    pub spend: f64,
    pub segments: u64,
    frequency: usize,
}

/// A change in one brand's utility.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lift {
    /// For everyone.
    pub appeal: f64,
    /// For whoever bought it last, on top of that.
    pub loyalty: f64,
}

/// All that an initiative changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Action {
    pub brand: usize,
    /// The bit of the segment that it reaches, or 0 for everyone.
    pub segment: u64,
    pub lift: Lift,
    pub margin_change: f64,
    pub spend_change: f64,
}

/// What has changed for one respondent, brand by brand.
pub struct Changes {
    /// The factors on the brand's pull and hold.
    factors: Vec<[f64; 2]>,
    margins: Vec<f64>,
}

/// One respondent, ready to be valued.
pub struct Standing<'a> {
    pub person: usize,
    /// How many of the market's customers they stand for.
    pub customers: f64,
    pub chain: &'a mut Chain,
    pub schedules: &'a mut [Schedule],
    pub spend: f64,
    pub margins: &'a [f64],
}

const THINNED: usize = 1_000;

/// Customers under one set of assumptions.
pub struct Valuation<'a> {
    pub customers: &'a Customers,
    pub assumptions: &'a Assumptions,
    /// Frequency by brand.
    schedules: Vec<Schedule>,
}

impl Customers {
    pub fn new(survey: &Survey, sample: &Sample, design: &Design, model: &ChoiceModel) -> Self {
        let (brands, width) = (survey.brands.len(), design.variables.len());
        let of_kind = |kind| -> Vec<f64> {
            design
                .variables
                .iter()
                .zip(&model.coefficients)
                .map(|(variable, &beta)| if variable.kind == kind { beta } else { 0.0 })
                .collect()
        };
        let (rated, related) = (of_kind(DriverKind::Rating), of_kind(DriverKind::Relationship));
        let inertia: f64 = of_kind(DriverKind::Inertia).iter().sum();
        let mut links = Vec::with_capacity(sample.outcomes.len());
        let mut utilities = vec![0.0; brands];
        for (rows, outcomes) in design.values.chunks_exact(brands * width).zip(sample.outcomes.chunks_exact(brands)) {
            for ((utility, row), constant) in utilities.iter_mut().zip(rows.chunks_exact(width)).zip(&model.constants) {
                *utility =
                    if *constant == CLOSED { f64::NEG_INFINITY } else { constant + crate::stats::dot(row, &rated) };
            }
            let top = utilities.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            for ((utility, row), &outcome) in utilities.iter().zip(rows.chunks_exact(width)).zip(outcomes) {
                let bonus = inertia + crate::stats::dot(row, &related);
                links.push([(utility - top).exp(), (utility - top + bonus).min(300.0).exp(), outcome]);
            }
        }
        let mut frequencies: Vec<f64> = survey.respondents.iter().map(|person| person.purchases_per_year).collect();
        frequencies.sort_unstable_by(f64::total_cmp);
        frequencies.dedup();
        let people = survey.respondents.iter().zip(&sample.weights).map(|(person, &weight)| Customer {
            weight,
            spend: person.spend_per_purchase,
            segments: person.segments,
            frequency: frequencies.partition_point(|&other| other < person.purchases_per_year),
        });
        Self { brands, links, people: people.collect(), frequencies }
    }

    pub fn frequency(&self, person: usize) -> f64 {
        self.frequencies[self.people[person].frequency]
    }
}

impl Action {
    pub fn lifting(brand: usize, lift: Lift) -> Self {
        Self { brand, lift, ..Self::default() }
    }

    pub fn reaches(&self, segments: u64) -> bool {
        self.segment == 0 || self.segment & segments != 0
    }

    /// The same with every change multiplied by `scale`.
    pub fn scaled(self, scale: f64) -> Self {
        let lift = Lift { appeal: scale * self.lift.appeal, loyalty: scale * self.lift.loyalty };
        Self { lift, margin_change: scale * self.margin_change, spend_change: scale * self.spend_change, ..self }
    }

    /// Several actions on one brand as one.
    pub fn combined(actions: impl Iterator<Item = Self>) -> Self {
        actions.fold(Self::default(), |sum, action| Self {
            lift: Lift {
                appeal: sum.lift.appeal + action.lift.appeal,
                loyalty: sum.lift.loyalty + action.lift.loyalty,
            },
            margin_change: sum.margin_change + action.margin_change,
            spend_change: (1.0 + sum.spend_change) * (1.0 + action.spend_change) - 1.0,
            ..action
        })
    }

    /// What the brand then keeps of what customers spend today.
    pub fn margin(&self, before: f64) -> f64 {
        (before + self.margin_change) * (1.0 + self.spend_change).max(0.0)
    }
}

impl<'a> Valuation<'a> {
    pub fn new(customers: &'a Customers, assumptions: &'a Assumptions) -> Self {
        let is_immediate = assumptions.first_purchase == FirstPurchase::Immediate;
        let schedule = |frequency: f64, brand: usize| {
            if frequency == 0.0 {
                return Schedule { first: 0.0, ratio: 1.0, purchases: 0 };
            }
            // The nudge keeps 0.1 × 30 from falling short of 3.
            let later = (assumptions.horizons[brand] * frequency + 1e-9) as u32;
            let ratio = if later > 0 { assumptions.yearly_factor(brand).powf(1.0 / frequency) } else { 0.0 };
            Schedule {
                first: if is_immediate { 1.0 } else { ratio },
                ratio,
                purchases: later + u32::from(is_immediate),
            }
        };
        let schedules = customers
            .frequencies
            .iter()
            .flat_map(|&frequency| (0..customers.brands).map(move |brand| schedule(frequency, brand)));
        Self { customers, assumptions, schedules: schedules.collect() }
    }

    /// Every respondent, with the number of the market's customers that each stands for.
    pub fn everyone(&self) -> impl Iterator<Item = (usize, f64)> + Clone + use<'a> {
        let scale = self.assumptions.population / self.customers.people.len() as f64;
        self.customers.people.iter().map(move |customer| scale * customer.weight).enumerate()
    }

    /// What `actions` change for a respondent whom all of them reach.
    pub fn changes(&self, actions: impl Iterator<Item = Action> + Clone) -> Changes {
        let mut changes = Changes { factors: Vec::new(), margins: Vec::new() };
        for (brand, &margin) in self.assumptions.margins.iter().enumerate() {
            let all = Action::combined(actions.clone().filter(|action| action.brand == brand));
            let lifts = [all.lift.appeal, all.lift.appeal + all.lift.loyalty];
            changes.factors.push(lifts.map(|lift| lift.clamp(-100.0, 100.0).exp()));
            changes.margins.push(all.margin(margin));
        }
        changes
    }

    /// Hands `visit` each of `people` as they stand after `actions`.
    pub fn walk(&self, actions: &[Action], people: impl Iterator<Item = (usize, f64)>, visit: impl FnMut(Standing)) {
        let targeted = actions.iter().fold(0, |all, action| all | action.segment);
        // Everyone in the same targeted segments sees the same changes.
        let mut mixes: Vec<(u64, Rc<Changes>)> = Vec::new();
        let changes_for = |person: usize| {
            let mix = self.customers.people[person].segments & targeted;
            if let Some((_, changes)) = mixes.iter().find(|(other, _)| *other == mix) {
                return changes.clone();
            }
            let changes = Rc::new(self.changes(actions.iter().copied().filter(|action| action.reaches(mix))));
            mixes.push((mix, changes.clone()));
            changes
        };
        self.walk_each(changes_for, people, visit);
    }

    /// The same, where each respondent may have lifts of their own.
    pub fn walk_each<C: Borrow<Changes>>(
        &self,
        mut changes_for: impl FnMut(usize) -> C,
        people: impl Iterator<Item = (usize, f64)>,
        mut visit: impl FnMut(Standing),
    ) {
        let brands = self.customers.brands;
        let (mut chain, mut schedules) = (Chain::new(brands), self.schedules[..brands].to_vec());
        for (person, customers) in people {
            let (customer, links) =
                (&self.customers.people[person], &self.customers.links[person * brands..][..brands]);
            let changes = changes_for(person);
            let Changes { factors, margins } = changes.borrow();
            chain.reset(|brand| {
                [links[brand][0] * factors[brand][0], links[brand][1] * factors[brand][1], links[brand][2]]
            });
            schedules.copy_from_slice(&self.schedules[customer.frequency * brands..][..brands]);
            visit(Standing {
                person,
                customers,
                chain: &mut chain,
                schedules: &mut schedules,
                spend: customer.spend,
                margins,
            });
        }
    }

    /// Hands `visit` each of `people`, the customers that they stand for, and their lifetime value to each brand.
    pub fn lifetime_values(
        &self,
        actions: &[Action],
        people: impl Iterator<Item = (usize, f64)>,
        mut visit: impl FnMut(usize, f64, &[f64]),
    ) {
        let mut values = vec![0.0; self.customers.brands];
        self.walk(actions, people, |standing| {
            standing.chain.expected_purchases(standing.schedules, &mut values);
            values.iter_mut().zip(standing.margins).for_each(|(value, margin)| *value *= standing.spend * margin);
            visit(standing.person, standing.customers, &values);
        });
    }

    /// Each brand's equity after `actions`, before maintenance costs.
    pub fn equity(&self, actions: &[Action]) -> Vec<f64> {
        let mut totals = vec![0.0; self.customers.brands];
        self.lifetime_values(actions, self.everyone(), |_, customers, values| {
            totals.iter_mut().zip(values).for_each(|(total, value)| *total += customers * value)
        });
        totals
    }

    /// The same with no action, if a customer who leaves a brand never returns.
    pub fn lost_for_good_equity(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.customers.brands];
        self.walk(&[], self.everyone(), |Standing { customers, chain, schedules, spend, margins, .. }| {
            totals.iter_mut().enumerate().for_each(|(brand, total)| {
                *total += customers * spend * margins[brand] * chain.purchases_until_lost(brand, schedules[brand])
            });
        });
        totals
    }

    /// A brand's discounted sales to `people` as a smooth function of its appeal and loyalty lifts within `ranges`.
    /// A large survey is thinned first, in proportion to what each respondent buys.
    pub fn sales_surface(&self, brand: usize, people: &[(usize, f64)], ranges: [[f64; 2]; 2]) -> Surface {
        let size = |&(person, customers): &(usize, f64)| {
            customers
                * self.customers.people[person].spend
                * (1.0 + self.customers.frequency(person) * self.assumptions.horizons[brand])
        };
        let stride = people.iter().map(size).sum::<f64>() / THINNED as f64;
        let mut passed: f64 = 0.5;
        let picked = people.iter().filter_map(|own| {
            let before = f64::floor(passed);
            passed += size(own) / stride;
            let picks = passed.floor() - before;
            (picks > 0.0).then(|| (own.0, own.1 * picks * stride / size(own)))
        });
        let thinned: Vec<(usize, f64)> =
            if people.len() > THINNED && stride > 0.0 { picked.collect() } else { people.to_vec() };
        Surface::new(ranges, |appeal, loyalty| {
            let mut total = 0.0;
            self.lifetime_values(
                &[Action::lifting(brand, Lift { appeal, loyalty })],
                thinned.iter().copied(),
                |_, customers, values| total += customers * values[brand],
            );
            total / self.assumptions.margins[brand]
        })
    }
}
