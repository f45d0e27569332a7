//! The band round each brand's restated series, and its trend, from resampled households.

use super::PanelResult;
use super::analysis::PanelAnalysis;
use super::brand::Demand;
use super::trend::{Comparison, Ends, trend};
use crate::jobs::Jobs;
use crate::problem::Result;
use crate::stats::interval;

impl PanelAnalysis {
    /// Without `jobs`, the trends have no intervals and no verdict.
    pub(super) fn add_trends(&mut self, result: &mut PanelResult, mut jobs: Option<&mut Jobs>) -> Result<()> {
        let assumptions = &result.assumptions;
        let comparison = Comparison::new(assumptions, &self.panel.calendar);
        let mut ends = Vec::new();
        let mut by_draw: Vec<Vec<Ends>> = Vec::new();
        for brand in &mut result.brands {
            let valuation = self.fits.valuation(&self.panel, assumptions, brand)?;
            let steps = [comparison.since - assumptions.first_period(), valuation.last_step()];
            let worths = steps.map(|step| valuation.worth(step));
            let ends_of = |demand: &[Demand]| {
                let at = |part: fn(&Demand) -> f64| {
                    [0, 1].map(|side| worths[side] * demand.get(steps[side]).map_or(f64::NAN, part))
                };
                Ends { all: at(|own| own.quantity), known: at(|own| own.known_at_start) }
            };
            ends.push(ends_of(&valuation.fit.restated_demand(assumptions)));
            let Some(draws) = jobs.as_mut().and_then(|jobs| valuation.fit.resampled(&self.panel, assumptions, jobs))
            else {
                continue;
            };
            let cost = assumptions.discounted_marketing(valuation.index);
            for (step, moment) in brand.evolution.iter_mut().enumerate() {
                let worth = valuation.worth(step);
                moment.interval =
                    interval(draws.iter().filter_map(|draw| Some(worth * draw.get(step)?.quantity - cost)));
            }
            by_draw.resize(draws.len(), Vec::new());
            for (all, draw) in by_draw.iter_mut().zip(&draws) {
                all.push(ends_of(draw));
            }
        }
        by_draw.retain(|all| all.len() == ends.len());
        for (index, brand) in result.brands.iter_mut().enumerate().filter(|(_, brand)| brand.evolution.len() > 1) {
            let measure = || comparison.growth(&self.panel.brands[brand.rank], self.panel.buyers());
            let growth = *self.growths.entry((brand.rank, comparison)).or_insert_with(measure);
            brand.trend = trend(index, &ends, &by_draw, (comparison, growth), assumptions);
        }
        Ok(())
    }
}
