//! Lifetime value and customer equity, as things stand or with brands' appeal changed.

use super::Assumptions;
use super::choice::ChoiceModel;
use super::design::{Design, DriverKind};
use super::sample::Sample;
use super::switching::{Chain, Schedule};
use crate::input::Survey;

/// What the fitted model says of each respondent: all that valuing them takes.
pub struct Customers {
    brands: usize,
    /// Respondent by brand: pull, hold, and the chance of purchase 0.
    links: Vec<[f64; 3]>,
    pub people: Vec<Customer>,
    /// The distinct purchase frequencies.
    frequencies: Vec<f64>,
}

#[derive(Clone, Copy)]
pub struct Customer {
    pub weight: f64,
    pub spend: f64,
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
                *utility = constant + crate::stats::dot(row, &rated);
            }
            let top = utilities.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            for ((utility, row), &outcome) in utilities.iter().zip(rows.chunks_exact(width)).zip(outcomes) {
                let bonus = inertia + crate::stats::dot(row, &related);
                links.push([(utility - top).exp(), (utility - top + bonus).exp(), outcome]);
            }
        }
        let mut frequencies: Vec<f64> = survey.respondents.iter().map(|person| person.purchases_per_year).collect();
        frequencies.sort_unstable_by(f64::total_cmp);
        frequencies.dedup();
        let people = survey.respondents.iter().zip(&sample.weights).map(|(person, &weight)| Customer {
            weight,
            spend: person.spend_per_purchase,
            frequency: frequencies.partition_point(|&other| other < person.purchases_per_year),
        });
        Self { brands, links, people: people.collect(), frequencies }
    }

    /// Sets `chain` to one respondent's, with each brand's pull and hold multiplied by `factors`.
    pub fn start(&self, chain: &mut Chain, person: usize, factors: &[[f64; 2]]) {
        let links = &self.links[person * self.brands..][..self.brands];
        chain
            .reset(|brand| [links[brand][0] * factors[brand][0], links[brand][1] * factors[brand][1], links[brand][2]]);
    }
}

impl Lift {
    pub fn factors(self) -> [f64; 2] {
        [self.appeal.exp(), (self.appeal + self.loyalty).exp()]
    }
}

impl<'a> Valuation<'a> {
    pub fn new(customers: &'a Customers, assumptions: &'a Assumptions) -> Self {
        let schedule = |frequency: f64, brand: usize| {
            if frequency == 0.0 {
                return Schedule { first: 0.0, ratio: 1.0, purchases: 0 };
            }
            // Purchase t comes after t/f years, and purchase 0 at once. The nudge keeps 0.1 × 30 from falling short of 3.
            let purchases = (assumptions.horizons[brand] * frequency + 1e-9) as u32 + 1;
            Schedule { first: 1.0, ratio: (1.0 + assumptions.discount_rates[brand]).powf(-1.0 / frequency), purchases }
        };
        let schedules = customers
            .frequencies
            .iter()
            .flat_map(|&frequency| (0..customers.brands).map(move |brand| schedule(frequency, brand)));
        Self { customers, assumptions, schedules: schedules.collect() }
    }

    fn schedules(&self, customer: &Customer) -> &[Schedule] {
        &self.schedules[customer.frequency * self.customers.brands..][..self.customers.brands]
    }

    /// Each brand's discounted future sales to the whole market, with one of `lifts` for each brand.
    pub fn sales(&self, lifts: &[Lift]) -> Vec<f64> {
        let factors: Vec<[f64; 2]> = lifts.iter().map(|lift| lift.factors()).collect();
        let mut schedules = self.schedules[..lifts.len()].to_vec();
        self.total(&factors, |chain, own, purchases| {
            schedules.copy_from_slice(own);
            chain.expected_purchases(&mut schedules, purchases);
        })
    }

    /// The same if a customer who leaves a brand never returns.
    pub fn lost_for_good_sales(&self) -> Vec<f64> {
        self.total(&vec![[1.0; 2]; self.customers.brands], |chain, schedules, purchases| {
            purchases
                .iter_mut()
                .enumerate()
                .for_each(|(brand, own)| *own = chain.purchases_until_lost(brand, schedules[brand]));
        })
    }

    fn total(&self, factors: &[[f64; 2]], mut expect: impl FnMut(&mut Chain, &[Schedule], &mut [f64])) -> Vec<f64> {
        let (mut chain, mut purchases, mut totals) =
            (Chain::new(factors.len()), vec![0.0; factors.len()], vec![0.0; factors.len()]);
        for (person, customer) in self.customers.people.iter().enumerate() {
            self.customers.start(&mut chain, person, factors);
            expect(&mut chain, self.schedules(customer), &mut purchases);
            totals.iter_mut().zip(&purchases).for_each(|(total, own)| *total += customer.weight * customer.spend * own);
        }
        let scale = self.assumptions.population / self.customers.people.len() as f64;
        totals.into_iter().map(|total| total * scale).collect()
    }
}
