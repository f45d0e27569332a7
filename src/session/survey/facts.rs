//! What a survey's controls need to know.

use super::settings::Resolved;
use crate::input::words::{mentions, plain};
use crate::project::{BrandId, Curve, Setting};
use crate::report::Writer;
use crate::report::survey::initiatives;
use crate::session::study::View;
use crate::session::{BrandFacts, Facts, Lever, Standing};
use crate::survey::SurveyResult;
use crate::survey::design::DriverKind;

/// A driver or a sub-driver, as a result has it.
struct Scale<'a> {
    name: &'a str,
    means: &'a [f64],
    ends: [f64; 2],
    coefficient: f64,
    category: Option<&'a String>,
}

pub fn facts(view: View, resolved: &Resolved, result: &SurveyResult) -> Facts {
    let (brand_ids, driver_ids) = (view.project.brands.ids(), view.project.drivers.ids());
    let brands = result.brands.iter().filter_map(|brand| {
        let id = *brand_ids.get(brand.name.as_str())?;
        Some(BrandFacts { id, name: brand.name.clone(), is_chosen: true, market_share: Some(brand.market_share) })
    });
    let own = &result.brands[result.assumptions.own_brand];
    let mut facts = Facts {
        brands: brands.collect(),
        focus: brand_ids.get(own.name.as_str()).copied(),
        usual_cost: power_of_ten(own.customer_equity / 30.0).max(1.0),
        ..Facts::default()
    };
    facts.in_force.insert(Setting::Population, result.assumptions.population);
    let ids: Vec<BrandId> = facts.brands.iter().map(|brand| brand.id).collect();
    for scale in scales(result) {
        if let Some(&id) = driver_ids.get(scale.name) {
            facts.levers.push(Lever {
                id,
                name: scale.name.into(),
                standings: ids.iter().zip(scale.means).map(|(&brand, &mean)| (brand, scale.standing(mean))).collect(),
                step: scale.step(),
                is_price: mentions(&plain(scale.name), PRICE_WORDS),
                category: scale.category.cloned(),
            });
        }
    }
    let writer = Writer { currency: &view.project.currency };
    for (&id, initiative) in resolved.ids.iter().zip(&result.initiatives) {
        facts.returns.insert(id, initiatives::figures(initiative, writer));
    }
    if let Some(budget) = &result.budget {
        facts.in_force.insert(Setting::Budget, budget.total.round());
        for own in &budget.uses {
            if let Some(&driver) = driver_ids.get(own.driver.as_str()) {
                facts.curves.push((resolved.ids[own.initiative], Curve { driver, response: own.response.clone() }));
            }
        }
    }
    facts
}

const PRICE_WORDS: &str = "price*|pricing|fare*|cost*|cheap*|expensive|afford*|value for money|discount*";

fn scales(result: &SurveyResult) -> impl Iterator<Item = Scale<'_>> {
    let drivers = result.drivers.iter().filter(|driver| driver.kind != DriverKind::Inertia).map(|driver| Scale {
        name: &driver.name,
        means: &driver.mean_ratings,
        ends: driver.scale,
        coefficient: driver.coefficient,
        category: driver.category.as_ref(),
    });
    drivers.chain(result.sub_drivers.iter().map(|sub| Scale {
        name: &sub.name,
        means: &sub.mean_ratings,
        ends: sub.scale,
        coefficient: 1.0,
        category: None,
    }))
}

impl Scale<'_> {
    fn step(&self) -> f64 {
        power_of_ten((self.ends[1] - self.ends[0]) / 100.0)
    }

    /// A slider reaches a quarter of the scale either way, and never off it.
    fn standing(&self, mean: f64) -> Standing {
        let (width, step) = (self.ends[1] - self.ends[0], self.step());
        let in_steps = |shift: f64| ((shift / step * (1.0 + 1e-12)).trunc() * step * 1e9).round() / 1e9;
        let room = self.ends.map(|end| in_steps(end - mean));
        let reach = room.map(|shift| in_steps(shift.min(width / 4.0).max(-width / 4.0)));
        let usual_shift = in_steps(width / 40.0).copysign(self.coefficient).min(reach[1]).max(reach[0]);
        Standing { mean, room, reach, usual_shift }
    }
}

fn power_of_ten(below: f64) -> f64 {
    format!("1e{}", (below.log10() + 1e-9).floor()).parse().unwrap_or(0.0)
}
