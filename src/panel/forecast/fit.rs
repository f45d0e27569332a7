//! One brand under the default forecast.

use super::blend::{Blend, Position};
use super::book::Book;
use super::explanation;
use super::member::Model;
use super::series::{Plan, spread_over_periods};
use super::steps::Steps;
use super::tasks::{Reblend, Redraw, RevalueDraw};
use super::window::Weights;
use crate::input::Panel;
use crate::input::panel::{Purchase, Purchases, Trait};
use crate::jobs::{Jobs, Stamped};
use crate::memo::Memo;
use crate::panel::brand::{Demand, Sales};
use crate::panel::customers::{self, Customers, Row};
use crate::panel::fit::{Fit, Forecaster, Known};
use crate::panel::ledger::Household;
use crate::panel::quantity::Basis;
use crate::panel::record::Fitted;
use crate::panel::tasks::Draws;
use crate::panel::timing::{Unfit, Window};
use crate::panel::trend::Comparison;
use crate::panel::{Assumptions, PanelBrand, View};
use crate::stats::{dot, weighted_mean};
use serde::{Deserialize, Serialize};

/// All that a brand's blend depends on, apart from the panel.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The brand's place in the panel.
    pub rank: usize,
    pub season: Option<[f64; 12]>,
    pub periods_per_year: f64,
}

/// What a book is made from, in a form that a job can be sent.
#[derive(Serialize, Deserialize)]
pub struct Log {
    purchases: [Purchases; 2],
    pub steps: Steps,
    traits: Vec<Trait>,
}

pub struct BlendFit {
    recipe: Recipe,
    book: Book,
    blend: Blend,
    sales: Sales,
    may_show_dropout: bool,
    explanation: explanation::Explanation,
    restated: Memo<Plan, Vec<Demand>>,
    known_then: Memo<(Plan, Refits), Vec<Option<Known>>>,
    thirds: Memo<(Plan, Refits), Vec<Option<[f64; 3]>>>,
    customers: Memo<Window, Customers>,
}

/// The blend that was fitted in each of some periods, which serves until the next.
type Refits = Vec<(usize, Option<Blend>)>;

const MOST_REFITS: usize = 12;
const NEARLY_ALL: f64 = 0.97;
const RESAMPLES: u32 = 100;
/// A larger file is resampled in part, and its draws' spread scaled down to suit.
const MOST_DRAWN: f64 = 2_000.0;

impl Recipe {
    pub fn log(&self, panel: &Panel) -> Log {
        let brand = &panel.brands[self.rank];
        let most = if panel.calendar.is_dated() { &brand.days } else { &brand.purchases };
        Log {
            purchases: [most.clone(), brand.late.clone()],
            steps: Steps::new(&panel.calendar, self.periods_per_year),
            traits: panel.traits.clone(),
        }
    }
}

impl Log {
    pub fn purchases(&self) -> [&[Purchase]; 2] {
        [&self.purchases[0], &self.purchases[1]]
    }

    pub fn book(&self) -> Book {
        Book::new(self.purchases().into_iter().flatten(), self.steps.clone(), &self.traits)
    }
}

impl BlendFit {
    pub fn new(panel: &Panel, recipe: Recipe) -> Result<Self, Unfit> {
        let book = recipe.log(panel).book();
        let sample = book.sample(book.steps.last(), None);
        let blend = Blend::fit(&sample, recipe.season)?;
        Ok(Self {
            explanation: explanation::explain(&blend, &sample, panel),
            may_show_dropout: blend.members[0].model.may_show_dropout(&sample),
            sales: Sales::new(&panel.brands[recipe.rank], panel.calendar.periods()),
            recipe,
            book,
            blend,
            restated: Memo::default(),
            known_then: Memo::default(),
            thirds: Memo::default(),
            customers: Memo::default(),
        })
    }

    /// `None` until all are in.
    fn refits(&self, panel: &Stamped<Panel>, plan: &Plan, jobs: &mut Jobs) -> Option<Refits> {
        let mut periods = plan.fewer(MOST_REFITS).periods;
        let last = periods.pop()?;
        let blends = jobs.finished(
            "Refitting through the past",
            panel,
            (self.recipe, &periods),
            0..periods.len() as u32,
            |panel, (recipe, periods)| Reblend {
                log: recipe.log(panel),
                season: recipe.season,
                periods: periods.clone(),
            },
        )?;
        Some(periods.into_iter().zip(blends).chain([(last, Some(self.blend.clone()))]).collect())
    }
}

impl Fit for BlendFit {
    fn sales(&self) -> &Sales {
        &self.sales
    }

    fn basis(&self) -> Basis {
        Basis::Spend
    }

    fn customers(&mut self, assumptions: &Assumptions) -> &Customers {
        self.customers.get(assumptions.window(), |&window| {
            let sample = self.book.sample(self.book.steps.last(), None);
            Customers::new(&self.blend.at(&sample), window, self.recipe.periods_per_year)
        })
    }

    fn restated_demand(&mut self, assumptions: &Assumptions) -> Vec<Demand> {
        let value = |plan: &Plan| {
            let demands = plan.demands(&self.book, &self.blend, None);
            spread_over_periods(&plan.periods, &demands).into_iter().flatten().map(Demand::from).collect()
        };
        self.restated.get(Plan::new(&self.book, &self.blend, assumptions), value).clone()
    }

    fn known_then(&mut self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Vec<Option<Known>> {
        let plan = Plan::new(&self.book, &self.blend, assumptions);
        let Some(refits) = self.refits(panel, &plan, jobs) else { return Vec::new() };
        let value = |(plan, refits): &(Plan, Refits)| {
            let demands = plan.map(&self.book, &|period| in_force(refits, period), None, &mut |prospects| {
                Demand::of(prospects, plan.start(&self.book)).into()
            });
            let known = |(demand, period): (Option<[f64; 2]>, usize)| {
                let log_likelihood = in_force(refits, period)?.members[0].model.log_likelihood();
                Some(Known { demand: demand?.into(), log_likelihood })
            };
            spread_over_periods(&plan.periods, &demands).into_iter().zip(plan.periods[0]..).map(known).collect()
        };
        self.known_then.get((plan, refits), value).clone()
    }

    fn thirds(&mut self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Vec<Option<[f64; 3]>> {
        let plan = Plan::new(&self.book, &self.blend, assumptions);
        let refits = match assumptions.view {
            View::Restated => Some(vec![(0, Some(self.blend.clone()))]),
            View::AsKnownThen => self.refits(panel, &plan, jobs),
        };
        let Some(refits) = refits else { return Vec::new() };
        let value = |(plan, refits): &(Plan, Refits)| {
            let thirds = plan.map(&self.book, &|period| in_force(refits, period), None, &mut customers::thirds);
            spread_over_periods(&plan.periods, &thirds)
        };
        self.thirds.get((plan, refits), value).clone()
    }

    fn resampled(
        &mut self,
        panel: &Stamped<Panel>,
        assumptions: &Assumptions,
        jobs: &mut Jobs,
    ) -> Option<Vec<Vec<Demand>>> {
        let (draws, share) = (Draws::new(panel, assumptions), (MOST_DRAWN / self.book.accounts.len() as f64).min(1.0));
        let blends = jobs.finished(
            "Resampling customers",
            panel,
            (self.recipe, &self.blend, draws, share),
            0..RESAMPLES,
            |panel, (recipe, blend, draws, share)| Redraw {
                log: recipe.log(panel),
                blend: blend.clone(),
                draws,
                share,
            },
        )?;
        let plan = Plan::new(&self.book, &self.blend, assumptions)
            .landmarks(Comparison::new(assumptions, &panel.calendar).since);
        let outcomes = jobs.finished(
            "Drawing the band",
            panel,
            (self.recipe, &plan, blends, draws, share),
            0..RESAMPLES,
            |panel, (recipe, plan, blends, draws, share)| RevalueDraw {
                log: recipe.log(panel),
                plan: plan.clone(),
                blends,
                draws,
                share,
            },
        )?;
        // A draw says how far off the series could be at each landmark, as a multiple of it.
        let mean = |place: usize, part: usize| {
            weighted_mean(outcomes.iter().filter_map(|own| Some((1.0, (*own.get(place)?)?[part])))).unwrap_or(0.0)
        };
        let means: Vec<[f64; 2]> = (0..plan.periods.len()).map(|place| [mean(place, 0), mean(place, 1)]).collect();
        let restated = self.restated_demand(assumptions);
        let series = |outcome: &Vec<Option<[f64; 2]>>| {
            let off = |own: f64, mean: f64| if mean > 0.0 { 1.0 + share.sqrt() * (own / mean - 1.0) } else { 1.0 };
            let factors: Vec<_> = (outcome.iter().zip(&means))
                .map(|(own, mean)| own.map(|own| [off(own[0], mean[0]), off(own[1], mean[1])]))
                .collect();
            let scaled = |([all, known], own): ([f64; 2], &Demand)| {
                Demand::from([all * own.quantity, known * own.known_at_start])
            };
            spread_over_periods(&plan.periods, &factors).into_iter().flatten().zip(&restated).map(scaled).collect()
        };
        Some(outcomes.iter().map(series).collect())
    }

    fn fitted(&self) -> Fitted {
        Fitted::Blend(self.recipe, self.blend.clone())
    }

    fn describe(&self, brand: &mut PanelBrand) {
        let heaviest = &self.explanation.models[0];
        brand.log_likelihood = heaviest.log_likelihood;
        brand.parameters = heaviest.parameters.clone();
        brand.shows_dropout = self.may_show_dropout && brand.active_households < NEARLY_ALL * brand.households as f64;
        brand.blend = Some(self.explanation.clone());
    }
}

fn in_force(refits: &Refits, period: usize) -> Option<&Blend> {
    refits.iter().rev().find(|(since, _)| *since <= period)?.1.as_ref()
}

impl Forecaster for Position<'_> {
    fn clock(&self) -> (u32, f64) {
        let steps = &self.sample.book.steps;
        (steps.ends[self.sample.step], steps.ticks_each() / steps.periods_each as f64)
    }

    fn rows(&self, window: Window) -> Vec<Row> {
        let mut rows = Vec::with_capacity(self.amounts.len());
        for ((row, outlook), &pq) in self.sample.rows.iter().zip(self.outlooks(window)).zip(&self.amounts) {
            let household = Household {
                id: row.account.household,
                first: row.orders[0].tick.into(),
                latest: row.last().tick.into(),
                purchases: row.orders.len() as u32,
                mean_quantity: row.orders.iter().map(|order| order.amount).sum::<f64>() / row.orders.len() as f64,
            };
            rows.push(Row { household, outlook, pq, ..Row::default() });
        }
        for member in &self.blend.members {
            let Model::Renewals(renewals) = &member.model else { continue };
            let payments = renewals.payments(self.sample, &Weights::new(&self.sample.book.steps, window));
            for (row, own) in rows.iter_mut().zip(payments) {
                let sum = row.spread.get_or_insert_default();
                sum.any += member.weight * own.spread.any;
                sum.square += member.weight * own.spread.square;
                sum.most += member.weight * own.spread.most;
            }
        }
        rows
    }

    fn demand(&self, window: Window) -> f64 {
        dot(&self.outlooks(window).iter().map(|own| own.purchases).collect::<Vec<_>>(), &self.amounts)
    }

    fn has_set_days(&self) -> bool {
        self.blend.is_subscription()
    }

    fn scatter(&self) -> f64 {
        self.blend.amounts.scatter
    }
}
