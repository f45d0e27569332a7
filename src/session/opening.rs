//! A file, an example or a saved project into a project with its data read.

use super::study::View;
use super::tables::Halt;
use super::{Opened, Opening, Selection, Session, Tell, examples};
use crate::jobs::Workers;
use crate::panel::quantity::Basis;
use crate::problem::listed;
use crate::project::file::{Headline, Work};
use crate::project::{DataFile, Dataset, Kind, Mapping, Origin, Project, Setting};
use crate::report::Writer;
use crate::report::scenarios::Summary;

impl Session {
    pub(super) fn open(&mut self, opening: Opening, tell: Tell) -> Result<Opened, Halt> {
        let Opening { file, kind, currency, work } = opening;
        let opened = if let Some(archive) = self.store.archive(&file) {
            let work = Work::read(work.as_ref().unwrap_or(&archive.work), archive.datasets.clone());
            self.open_work(work.map_err(|refusal| refusal.in_file(&file.name))?, tell)?
        } else if let Origin::Example { kind, .. } = file.origin {
            self.settle(examples::project(kind, file), tell)?
        } else {
            let fresh = |kind| Project::new(Dataset::new(file.clone(), Mapping::detected(kind)), &currency);
            let mut opened = self.settle(fresh(kind), tell)?;
            // A file dropped on the wrong question is opened as what it is.
            if opened.data.refusal.is_some() {
                let asked = self.read.take();
                let other = self.settle(fresh(if kind == Kind::Survey { Kind::Panel } else { Kind::Survey }), tell)?;
                if other.data.refusal.is_none() {
                    opened = other;
                } else {
                    self.read = asked;
                }
            }
            opened
        };
        self.told = Some(opened.data.clone());
        Ok(opened)
    }

    pub(super) fn warm_up(&mut self) -> Result<(), Halt> {
        for kind in [Kind::Survey, Kind::Panel] {
            let file = DataFile { name: String::new(), origin: Origin::Example { kind, seed: examples::EXAMPLE_SEED } };
            self.jobs.defer_to(Some(Workers::default()));
            self.page(&mut examples::project(kind, file), Some(kind.first_result()), &Selection::default(), &mut drop)?;
        }
        Ok(())
    }

    fn settle(&mut self, mut project: Project, tell: Tell) -> Result<Opened, Halt> {
        let (_, data) = self.page(&mut project, None, &Selection::default(), tell)?;
        Ok(Opened { project, data, notice: None })
    }

    fn open_work(&mut self, work: Work, tell: Tell) -> Result<Opened, Halt> {
        let mut opened = self.settle(work.project, tell)?;
        let Some((study, contents)) = self.read.as_mut().and_then(|read| read.study.as_mut()) else {
            return Ok(opened);
        };
        let project = &opened.project;
        let selection = &Selection::default();
        let mut summary = |assumptions| study.summary(View { project, assumptions, selection, is_report: true }).ok();
        let writer = Writer { currency: &project.currency };
        if let Some(headlines) = &work.headlines {
            opened.notice =
                summary(&project.assumptions).and_then(|now| moved_figures(headlines, &now, project.kind(), writer));
        } else if project.kind() == Kind::Panel {
            let mut by_units = project.assumptions.clone();
            by_units.timing_model.get_or_insert_default();
            by_units.choices.basis.get_or_insert(Basis::Quantity);
            let equities = summary(&by_units).zip(summary(&project.assumptions));
            opened.notice = equities.and_then(|(then, now)| new_basis(&then, &now, writer));
            // Format 1 stored "the file holds all my customers" as their number.
            let scenarios = opened.project.scenarios.iter_mut().map(|scenario| &mut scenario.assumptions);
            for own in scenarios.chain([&mut opened.project.assumptions]) {
                if own.number(Setting::Population) == Some(contents.people as f64)
                    && own.number(Setting::PanelSize).is_none()
                {
                    own.is_whole_market = Some(true);
                }
            }
        }
        Ok(opened)
    }
}

fn moved_figures(saved: &[Headline], now: &Summary, kind: Kind, writer: Writer) -> Option<String> {
    let mut moved = Vec::new();
    for measure in now.measures() {
        let Some(before) = saved.iter().find(|headline| headline.key == measure.key) else { continue };
        let [before, now] = [Some(before.value), measure.value]
            .map(|value| measure.format.show(value.unwrap_or(f64::NAN), writer.currency));
        if before != now {
            moved.push(format!("{} went from {before} to {now}", measure.label));
        }
    }
    let way_back = if kind == Kind::Panel { " The papers' models are under Model." } else { "" };
    (!moved.is_empty())
        .then(|| format!("The methods have changed since this project was saved. {}.{way_back}", listed(moved)))
}

/// Format 1 holds no figures, but the basis that it took by default is known.
fn new_basis(then: &Summary, now: &Summary, writer: Writer) -> Option<String> {
    let (before, after) = (writer.money(then.equity.value?), writer.money(now.equity.value?));
    (before != after).then(|| {
        format!(
            "This project was saved when customers were valued by units × the mean price, which gives an equity of {before}. Today's methods value them by what they pay, which gives {after}. The papers' models and their basis are under Model."
        )
    })
}
