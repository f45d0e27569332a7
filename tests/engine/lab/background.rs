//! Background jobs: what they have not finished is never told, and how they were run changes no figure.

use super::*;
use crate::support::*;
use customer_equity::internal::export::Document;
use customer_equity::internal::lab::{Event, Program};
use customer_equity::internal::report::{PROVISIONAL, STILL_WORKING};
use customer_equity::internal::session::{Office, examples};

/// Lets the workers make that many replies, and cancels the jobs.
fn interrupt(tab: &mut Tab, replies: usize) {
    tab.send(Event::ResumeJobs);
    for turn in 0..replies {
        let busy: Vec<_> = tab.workers.iter().filter(|(_, worker)| worker.is_busy()).map(|(&id, _)| id).collect();
        if !busy.is_empty() {
            tab.step(busy[turn % busy.len()]);
        }
    }
    tab.act(Event::PauseJobs);
}

#[test]
fn an_unfinished_report_is_never_worded_or_exported_as_final() {
    for kind in [Kind::Survey, Kind::Panel] {
        let (finished, mut tab) = (Tab::example(kind).show(Topic::Report), Tab::example(kind));
        let mut page = tab.glance(Topic::Report);
        assert!(page.is_pending());
        while page.is_pending() {
            let sections = page.sections.clone();
            let document =
                Document { title: "A".into(), currency: "$".into(), sections, theme: Default::default(), logo: None };
            for office in [Office::Workbook(Box::new(document.clone())), Office::Deck(Box::new(document), Vec::new())] {
                tab.act(Event::Write(office));
                assert!(tab.downloads.is_empty() && tab.fault().is_some());
            }
            for (section, last) in page.sections.iter().zip(&finished.sections) {
                assert!(section == last || section.footnotes()[0] == PROVISIONAL, "{}", section.title);
                for exhibit in section.exhibits.iter().filter(|exhibit| exhibit.finding != STILL_WORKING) {
                    let last = last.exhibits.iter().find(|own| own.id == exhibit.id).unwrap();
                    assert_eq!(exhibit.finding, last.finding);
                }
            }
            interrupt(&mut tab, 150);
            tab.act(Event::Select(Default::default()));
            page = tab.page().clone();
        }
        assert!(page == finished);
    }
}

#[test]
fn refits_do_not_depend_on_cancelling_on_the_workers_or_on_the_order_of_edits() {
    let Some(file) = reference("yogurt.csv") else { return };
    let edits = [Command::Choose(Choice::PaperSettings(true)), set(Setting::WarmUpPeriods, 20.0)];
    let mut straight = Tab::new(1);
    straight.open(Kind::Panel, "a.csv", &file);
    let mut winding = Tab::file(Kind::Panel, "a.csv", &file);
    for (edit, other) in edits.iter().zip(edits.iter().rev()) {
        straight.edit(edit.clone());
        winding.edit(other.clone());
        winding.glance(Topic::EquityOverTime);
        for replies in [9, 31, 17] {
            interrupt(&mut winding, replies);
        }
    }
    assert!(straight.show(Topic::EquityOverTime) == winding.show(Topic::EquityOverTime));
}

#[test]
fn a_new_margin_or_discount_rate_refits_and_resamples_nothing() {
    for (kind, revalued) in [(Kind::Survey, &[][..]), (Kind::Panel, &["revalue"][..])] {
        let mut tab = Tab::example(kind);
        tab.edit(Command::Choose(Choice::PaperSettings(true)));
        tab.show(Topic::Report);
        tab.tasks.clear();
        tab.edit(set(Setting::Margin, 0.3));
        tab.edit(set(Setting::Population, 1e6));
        tab.show(Topic::Report);
        assert_eq!(tab.tasks, [""; 0]);
        tab.glance(kind.first_result());
        tab.edit(set(Setting::DiscountRate, 0.07));
        tab.show(kind.first_result());
        tab.tasks.dedup();
        assert_eq!(tab.tasks, revalued);
    }
}

#[test]
fn the_worker_for_other_formats_starts_only_for_them() {
    let Some(workbook) = reference("workbook.xlsx") else { return };
    for (name, bytes, is_needed) in [("a.csv", airline(60).into_bytes(), false), ("a.xlsx", workbook, true)] {
        let mut tab = Tab::new(2);
        let file = tab.upload(name, bytes);
        tab.send(Event::Open { file, kind: Kind::Survey });
        tab.run(|worker| worker.program == Program::Engine);
        assert_eq!(tab.lab.stage().is_some(), is_needed);
        tab.run(|_| true);
        assert!(tab.lab.open.is_some() && tab.workers.values().all(|worker| worker.program == Program::Engine));
    }
}

#[test]
fn a_report_finishes_beside_a_scenario_with_another_model() {
    let mut tab = Tab::example(Kind::Survey);
    tab.edit(Command::KeepScenario);
    tab.edit(Command::Choose(Choice::PaperSettings(true)));
    assert!(tab.show(Topic::Report) == tab.fresh_page(Topic::Report));
}

#[test]
fn the_categorys_trial_is_its_own_whatever_was_run_before() {
    let mut tab = Tab::example(Kind::Panel);
    tab.show(Topic::EquityOverTime);
    let mut exhibits = tab.section(Topic::Checks).exhibits.into_iter();
    let table = exhibits.find(|exhibit| exhibit.title == "Which model of purchases?").unwrap().table;
    let csv = examples::csv(Kind::Panel, examples::EXAMPLE_SEED);
    let expected = panel(csv, json!({ "compareModels": true })).category.unwrap().models[0].log_likelihood;
    assert_eq!(table.columns[1].number(table.rows() - 1).map(|(number, _)| number), expected);
}
