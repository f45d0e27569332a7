//! A whole analysis in one call.

use crate::input::panel::PanelMapping;
use crate::input::reading::Reading;
use crate::input::survey::SurveyMapping;
use crate::input::{self, Source};
use crate::jobs::Jobs;
use crate::panel::{PanelAnalysis, PanelResult, PanelSettings};
use crate::problem::Result;
use crate::report;
use crate::survey::{SurveyAnalysis, SurveyResult, SurveySettings};
use serde::Serialize;

/// Results, with how the file was read.
#[derive(Clone, Debug, Serialize)]
pub struct Analyzed<R, M> {
    #[serde(flatten)]
    pub result: R,
    /// The mapping that was used, which can be given again for the next wave.
    pub mapping: M,
    /// All that was done to the file, left out or filled in, and why.
    pub notes: Vec<String>,
    /// Whatever could change a headline, be it in the file or in the fit. Show these beside the figures.
    pub cautions: Vec<String>,
}

pub fn analyze_survey(file: Source, settings: &SurveySettings) -> Result<Analyzed<SurveyResult, SurveyMapping>> {
    let mapping = settings.mapping.clone().unwrap_or_default();
    let (reading, survey) = input::survey::read(&file.table(&mapping.location())?, &mapping);
    let result = SurveyAnalysis::new(survey?).result(settings, &mut Jobs::default())?;
    let cautions = report::survey::cautions(&result);
    Ok(Analyzed::new(result, cautions, reading))
}

/// `marketing` is a second file, with a row per brand and period.
pub fn analyze_panel(
    file: Source,
    marketing: Option<Source>,
    settings: &PanelSettings,
) -> Result<Analyzed<PanelResult, PanelMapping>> {
    let mapping = settings.mapping.clone().unwrap_or_default();
    let marketing = marketing.map(|file| file.table(&Default::default())).transpose()?;
    let (reading, panel) = input::panel::read(&file.table(&mapping.location())?, marketing.as_ref(), &mapping);
    let mut analysis = PanelAnalysis::new(panel?);
    let mut result = analysis.result(settings, false, &mut Jobs::default())?;
    result.description = analysis.describe(&result.assumptions.brands);
    for brand in result.brands.iter_mut().filter(|_| settings.customers == Some(true)) {
        let list = analysis.customer_list(&result.assumptions, &brand.name);
        brand.customers =
            list.map(|list| list.page(Default::default(), false, 0..usize::MAX, "").0).unwrap_or_default();
    }
    let cautions = report::panel::cautions(&result);
    Ok(Analyzed::new(result, cautions, reading))
}

impl<R, M> Analyzed<R, M> {
    fn new(result: R, of_fit: Vec<String>, reading: Reading<M>) -> Self {
        let Reading { mapping, notes, cautions, .. } = reading;
        Self { result, mapping, notes: [notes, cautions.clone()].concat(), cautions: [of_fit, cautions].concat() }
    }
}
