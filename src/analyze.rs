//! A whole analysis in one call.

use crate::analysis::{Analysis, Answer, Tables};
use crate::input::Source;
use crate::input::panel::PanelMapping;
use crate::input::reading::Reading;
use crate::input::survey::SurveyMapping;
use crate::jobs::Jobs;
use crate::panel::analysis::PanelAnalysis;
use crate::panel::{PanelResult, PanelSettings};
use crate::problem::Result;
use crate::report;
use crate::survey::analysis::SurveyAnalysis;
use crate::survey::{SurveyResult, SurveySettings};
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
    let read = SurveyAnalysis::read(Tables { data: &file.table(&mapping.location())?, marketing: None }, &mapping);
    analyze(read, settings, report::survey::cautions)
}

/// `marketing` is a second file, with a row per brand and period.
pub fn analyze_panel(
    file: Source,
    marketing: Option<Source>,
    settings: &PanelSettings,
) -> Result<Analyzed<PanelResult, PanelMapping>> {
    let mapping = settings.mapping.clone().unwrap_or_default();
    let marketing = marketing.map(|file| file.table(&Default::default())).transpose()?;
    let read = PanelAnalysis::read(
        Tables { data: &file.table(&mapping.location())?, marketing: marketing.as_ref() },
        &mapping,
    );
    analyze(read, settings, report::panel::cautions)
}

/// A file of earlier sales, month by month, as a panel's `season`. Growth from year to year is taken out.
pub fn read_season(file: Source) -> Result<[f64; 12]> {
    crate::input::panel::season::read(&file.table(&Default::default())?)
}

fn analyze<A: Analysis>(
    (reading, analysis): (Reading<A::Mapping>, Result<A>),
    settings: &A::Settings,
    cautions_of: fn(&A::Result) -> Vec<String>,
) -> Result<Analyzed<A::Result, A::Mapping>> {
    let mut analysis = analysis?;
    let mut result = analysis.fit(settings)?;
    let mut jobs = Jobs::default();
    for query in A::queries(settings) {
        if let Answer::Unavailable(refusal) = analysis.ask(&query, settings, &mut result, &mut jobs) {
            return Err(refusal);
        }
    }
    Ok(Analyzed {
        cautions: [cautions_of(&result), reading.cautions.clone()].concat(),
        notes: [reading.notes, reading.cautions].concat(),
        mapping: reading.mapping,
        result,
    })
}
