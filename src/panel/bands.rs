//! The band round each brand's restated series, and its trend, from resampled households.

use super::analysis::PanelAnalysis;
use super::brand::Demand;
use super::brand_fit::BrandFit;
use super::tasks::{Draws, Resample, Revalue};
use super::trend::{Ends, trend};
use super::{Assumptions, PanelResult};
use crate::input::Panel;
use crate::jobs::{Jobs, Stamped};
use crate::problem::Result;
use crate::stats::interval;

const RESAMPLES: u32 = 200;

impl PanelAnalysis {
    /// Without `jobs`, the trends have no intervals and no verdict.
    pub(super) fn add_trends(&mut self, result: &mut PanelResult, mut jobs: Option<&mut Jobs>) -> Result<()> {
        let assumptions = &result.assumptions;
        let mut ends = Vec::new();
        let mut by_draw: Vec<Vec<Ends>> = vec![Vec::new(); RESAMPLES as usize];
        for brand in &mut result.brands {
            let (fit, index) = (self.fits.of(&self.panel, assumptions, brand)?, assumptions.place_of(brand));
            let periods = assumptions.first_period()..result.periods;
            let worths: Vec<f64> = periods.map(|period| fit.worth(assumptions, index, period)).collect();
            ends.push(ends_of(&fit.restated_demand(assumptions), &worths));
            let Some(draws) = jobs.as_mut().and_then(|jobs| resampled(&self.panel, fit, assumptions, jobs)) else {
                continue;
            };
            let cost = assumptions.discounted_marketing(index);
            for (step, moment) in brand.evolution.iter_mut().enumerate() {
                moment.interval =
                    interval(draws.iter().filter_map(|draw| Some(worths[step] * draw.get(step)?.quantity - cost)));
            }
            for (all, draw) in by_draw.iter_mut().zip(&draws) {
                all.push(ends_of(draw, &worths));
            }
        }
        by_draw.retain(|all| all.len() == ends.len());
        for (index, brand) in result.brands.iter_mut().enumerate() {
            if brand.evolution.len() > 1 {
                brand.trend = trend(index, &ends, &by_draw);
            }
        }
        Ok(())
    }
}

/// Each draw's demand in each period, once all are in.
fn resampled(
    panel: &Stamped<Panel>,
    fit: &BrandFit,
    assumptions: &Assumptions,
    jobs: &mut Jobs,
) -> Option<Vec<Vec<Demand>>> {
    let draws =
        Draws { panel_size: (assumptions.panel_size as usize).min(20 * panel.buyers()), seed: assumptions.seed };
    let fits = jobs.finished(
        "Resampling households",
        panel,
        (fit.specification, fit.fitter.for_resample(), fit.latest.quantity.model(), draws),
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
        (fit.specification, fit.restated(assumptions), fits, draws),
        0..RESAMPLES,
        |panel, (specification, series, fits, draws)| Revalue {
            buyers: specification.buyers(panel),
            series,
            fits,
            draws,
        },
    )
}

fn ends_of(demand: &[Demand], worths: &[f64]) -> Ends {
    let (Some(first), Some(last)) = (demand.first(), demand.last()) else {
        return Ends { start: f64::NAN, end: f64::NAN, known_end: f64::NAN };
    };
    let worth = worths[worths.len() - 1];
    Ends { start: worths[0] * first.quantity, end: worth * last.quantity, known_end: worth * last.known_at_start }
}
