//! The project beside its scenarios.

use super::study::{Study, View};
use crate::problem::Result;
use crate::project::{Assumptions, BrandId, DriverId, Roster};
use crate::report::scenarios::{self, Summary};
use crate::report::{Section, Writer};

/// Each scenario's figures. One with another model would otherwise displace the project's own fit at every edit.
#[derive(Default)]
pub struct Summaries(Vec<(Inputs, Result<Summary>)>);

#[derive(PartialEq)]
struct Inputs {
    assumptions: Assumptions,
    focus: Option<BrandId>,
    brands: Roster<BrandId>,
    drivers: Roster<DriverId>,
}

impl Summaries {
    pub fn compare(&mut self, study: &mut dyn Study, view: View) -> Section {
        let (project, mut known) = (view.project, std::mem::take(&mut self.0));
        let mut named = vec![("Now".to_string(), study.summary(view))];
        for scenario in &project.scenarios {
            let inputs = Inputs {
                assumptions: scenario.assumptions.clone(),
                focus: project.focus,
                brands: project.brands.clone(),
                drivers: project.drivers.clone(),
            };
            let summary = match known.iter().position(|(other, _)| *other == inputs) {
                Some(place) => known.swap_remove(place).1,
                None => study.summary(View { assumptions: &scenario.assumptions, ..view }),
            };
            named.push((scenario.name.clone(), summary.clone()));
            self.0.push((inputs, summary));
        }
        scenarios::section(&named, Writer { currency: &project.currency })
    }
}
