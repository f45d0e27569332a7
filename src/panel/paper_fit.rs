//! One brand under one of the papers' pairs of models.

use super::brand::{Buyers, Demand, Models, Sales, Series, Specification};
use super::comparison::named;
use super::customers::{self, Customers, Row};
use super::fit::{Fit, Forecaster, Known};
use super::ledger::{Household, Ledger};
use super::quantity::Basis;
use super::record::Fitted;
use super::tasks::{Draws, Refit, Resample, Revalue};
use super::timing::{Fitter, Unfit, Window};
use super::{Assumptions, PanelBrand, View};
use crate::input::Panel;
use crate::jobs::{Jobs, Stamped};
use crate::memo::Memo;

pub struct PaperFit {
    pub specification: Specification,
    pub buyers: Buyers,
    pub ledger: Ledger,
    pub sales: Sales,
    pub latest: Models,
    /// As it stands after that fit.
    pub fitter: Fitter,
    timing_errors: Vec<Option<f64>>,
    quantity_errors: [Option<f64>; 3],
    shows_dropout: bool,
    restated_demand: Memo<Series, Vec<Option<Demand>>>,
    demand_then: Memo<Series, Vec<Option<Demand>>>,
    thirds: Memo<Series, Vec<Option<[f64; 3]>>>,
    customers: Memo<(Window, f64), Customers>,
}

/// Models, and the households that were known at `tick`.
pub struct Paper<'a> {
    pub models: &'a Models,
    pub households: &'a [Household],
    pub tick: u32,
    pub ticks_per_period: f64,
}

const RESAMPLES: u32 = 200;

impl PaperFit {
    pub fn new(panel: &Panel, specification: Specification) -> Result<Self, Unfit> {
        let buyers = specification.buyers(panel);
        let ledger = buyers.ledger();
        let snapshot = ledger.replay(None).until(buyers.clock.last_tick()).clone();
        let mut fitter = Fitter::new(specification.timing, buyers.clock.ticks_per_period());
        let latest = Models::fit(&mut fitter, specification.quantity, &ledger, &snapshot, None)?;
        Ok(Self {
            specification,
            sales: Sales::new(&panel.brands[specification.rank], panel.calendar.periods()),
            timing_errors: latest.timing.standard_errors(&snapshot.histories),
            quantity_errors: latest.quantity.standard_errors(&snapshot),
            shows_dropout: latest.timing.shows_dropout(&snapshot.histories),
            buyers,
            ledger,
            latest,
            fitter,
            restated_demand: Memo::default(),
            demand_then: Memo::default(),
            thirds: Memo::default(),
            customers: Memo::default(),
        })
    }

    pub fn restated(&self, assumptions: &Assumptions) -> Series {
        let ends = self.buyers.clock.ends[assumptions.first_period()..].to_vec();
        Series { models: vec![Some(self.latest.clone()); ends.len()], ends, window: assumptions.window() }
    }

    /// Each period under its own fit, as far as those are in. Both views end on the same fit.
    pub fn as_known_then(&self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Series {
        let periods = assumptions.first_period() as u32..panel.calendar.periods() as u32 - 1;
        let refits = jobs.outcomes(
            "Refitting every period",
            panel,
            (self.specification, periods.start),
            periods,
            |panel, (specification, first_period)| Refit {
                buyers: specification.buyers(panel),
                specification,
                first_period,
            },
        );
        let models = refits.into_iter().map(Option::flatten).chain([Some(self.latest.clone())]).collect();
        Series { models, ..self.restated(assumptions) }
    }

    /// The series of the view that is chosen.
    pub fn in_view(&self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Series {
        match assumptions.view {
            View::Restated => self.restated(assumptions),
            View::AsKnownThen => self.as_known_then(panel, assumptions, jobs),
        }
    }

    /// Each period's demand under `series`.
    pub fn demand(&mut self, series: &Series) -> Vec<Option<Demand>> {
        let is_restated = series.models.iter().all(|models| models.as_ref() == Some(&self.latest));
        let memo = if is_restated { &mut self.restated_demand } else { &mut self.demand_then };
        memo.get(series.clone(), |series| series.demand(&self.ledger, None)).clone()
    }
}

impl Fit for PaperFit {
    fn sales(&self) -> &Sales {
        &self.sales
    }

    fn basis(&self) -> Basis {
        self.buyers.basis
    }

    fn customers(&mut self, assumptions: &Assumptions) -> &Customers {
        let paper = Paper {
            models: &self.latest,
            households: &self.ledger.households,
            tick: self.buyers.clock.last_tick(),
            ticks_per_period: self.buyers.clock.ticks_per_period(),
        };
        let key = (assumptions.window(), assumptions.periods_per_year);
        self.customers.get(key, |&(window, year)| Customers::new(&paper, window, year))
    }

    fn restated_demand(&mut self, assumptions: &Assumptions) -> Vec<Demand> {
        self.demand(&self.restated(assumptions)).into_iter().flatten().collect()
    }

    fn known_then(&mut self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Vec<Option<Known>> {
        let series = self.as_known_then(panel, assumptions, jobs);
        let known = |(demand, models): (Option<Demand>, &Option<Models>)| {
            Some(Known { demand: demand?, log_likelihood: models.as_ref()?.timing.log_likelihood })
        };
        self.demand(&series).into_iter().zip(&series.models).map(known).collect()
    }

    fn thirds(&mut self, panel: &Stamped<Panel>, assumptions: &Assumptions, jobs: &mut Jobs) -> Vec<Option<[f64; 3]>> {
        let series = self.in_view(panel, assumptions, jobs);
        self.thirds.get(series, |series| series.map(&self.ledger, None, customers::thirds)).clone()
    }

    fn resampled(
        &mut self,
        panel: &Stamped<Panel>,
        assumptions: &Assumptions,
        jobs: &mut Jobs,
    ) -> Option<Vec<Vec<Demand>>> {
        let draws = Draws::new(panel, assumptions);
        let fits = jobs.finished(
            "Resampling customers",
            panel,
            (self.specification, self.fitter.for_resample(), self.latest.quantity.model(), draws),
            0..RESAMPLES,
            |panel, (specification, fitter, quantity, draws)| Resample {
                buyers: specification.buyers(panel),
                fitter,
                quantity,
                draws,
            },
        )?;
        jobs.finished(
            "Drawing the band",
            panel,
            (self.specification, self.restated(assumptions), fits, draws),
            0..RESAMPLES,
            |panel, (specification, series, fits, draws)| Revalue {
                buyers: specification.buyers(panel),
                series,
                fits,
                draws,
            },
        )
    }

    fn fitted(&self) -> Fitted {
        Fitted::Paper(self.specification, self.latest.clone())
    }

    fn describe(&self, brand: &mut PanelBrand) {
        let Models { timing, quantity } = &self.latest;
        let names = quantity.model().parameter_names();
        brand.log_likelihood = timing.log_likelihood;
        brand.parameters = named(timing.model.parameter_names(), &timing.parameters());
        brand.standard_errors = named(timing.model.parameter_names(), &self.timing_errors);
        brand.edges = timing.edges();
        brand.shows_dropout = self.shows_dropout;
        brand.quantity_parameters = named(&names, &quantity.parameters().map(Some));
        brand.quantity_standard_errors = named(&names, &self.quantity_errors);
    }
}

impl Forecaster for Paper<'_> {
    fn clock(&self) -> (u32, f64) {
        (self.tick, self.ticks_per_period)
    }

    fn rows(&self, window: Window) -> Vec<Row> {
        let mut forecast = self.models.timing.forecast(self.tick, window);
        let row = |household: &Household| Row {
            household: *household,
            outlook: forecast.of(&household.history(self.tick)),
            pq: self.models.quantity.predict(household.purchases, household.mean_quantity),
            ..Row::default()
        };
        self.households.iter().map(row).collect()
    }

    fn demand(&self, window: Window) -> f64 {
        self.rows(window).iter().map(Row::demand).sum()
    }

    fn scatter(&self) -> f64 {
        self.models.quantity.scatter()
    }
}
