//! Random users. Whatever they do, and whichever workers die, the page ends on what a fresh run of its project gives.
//! `WALKS` sets how many there are.

use super::*;
use crate::abuse::one_of;
use crate::support::*;
use customer_equity::internal::input::panel::PanelRole;
use customer_equity::internal::lab::{Control, Event, Keeping, Screen};
use customer_equity::internal::session::Export;
use customer_equity::internal::stats::random::Dice;
use customer_equity::panel::{TimingModel, View};

fn data(kind: Kind, wave: usize) -> String {
    match kind {
        Kind::Survey => airline(70 + 10 * wave),
        Kind::Panel => grocery(150 + 30 * wave, 20 + wave),
    }
}

fn command(tab: &mut Tab, dice: &mut Dice) -> Command {
    let project = tab.project().clone();
    let brands: Vec<(&str, BrandId)> = project.brands.ids().into_iter().collect();
    let (is_on, (name, brand)) = (dice.below(2) == 0, one_of(dice, &brands));
    let scenario = project.scenarios.last().map_or(ScenarioId(0), |scenario| scenario.id);
    match dice.below(16) {
        0 => set(Setting::Margin, one_of(dice, &[0.1, 0.3, 9.0])),
        1 => set(one_of(dice, &[Setting::DiscountRate, Setting::HorizonYears]), one_of(dice, &[0.05, 0.5, -3.0])),
        2 => Command::Set { setting: Setting::Margin, brand: Some(brand), value: Some(0.25).filter(|_| is_on) },
        3 => Command::Differ(Setting::Margin, is_on),
        4 => Command::Focus(brand),
        5 => Command::Choose(Choice::PaperSettings(is_on)),
        6 => one_of(dice, &[Command::KeepScenario, Command::UseScenario(scenario), Command::RemoveScenario(scenario)]),
        7 => Command::NextWave(tab.upload("a.csv", data(project.kind(), dice.below(3)))),
        _ if project.kind() == Kind::Survey => survey_command(tab, dice, name),
        8 => {
            set(one_of(dice, &[Setting::WarmUpPeriods, Setting::CalibrationPeriods]), one_of(dice, &[12.0, 20.0, 99.0]))
        }
        9 => Command::Choose(Choice::View(if is_on { View::Restated } else { View::AsKnownThen })),
        10 => Command::Choose(Choice::TimingModel(one_of(
            dice,
            &[None, Some(TimingModel::BgBb), Some(TimingModel::BgNbd)],
        ))),
        11 => Command::Choose(Choice::Brands(vec![brand])),
        12 => Command::Choose(Choice::WholeMarket(is_on)),
        13 => set(Setting::MarketingCost, one_of(dice, &[0.0, 5.0, 500.0])),
        14 if is_on => set(Setting::PriceTrend, one_of(dice, &[0.0, 0.04, 0.9])),
        _ => {
            let (column, role) = one_of(dice, &[("feature", PanelRole::Feature), ("spend", PanelRole::Spend)]);
            Command::PanelRole { column: column.into(), role: if is_on { role } else { PanelRole::Unused } }
        }
    }
}

fn survey_command(tab: &Tab, dice: &mut Dice, brand: &str) -> Command {
    let drivers: Vec<(&str, DriverId)> = tab.project().drivers.ids().into_iter().collect();
    let (name, driver) = one_of(dice, &drivers);
    let initiatives = &tab.project().assumptions.initiatives;
    let initiative = initiatives.get(dice.below(3)).map_or(InitiativeId(0), |own| own.id);
    match dice.below(8) {
        0 => Command::AddInitiative { cost: 500.0, shift: Some(Shift::new(driver, 0.1)) },
        1 | 2 => shift(initiative, driver, one_of(dice, &[-0.2, 0.0, 0.3, 9.0])),
        3 => Command::RemoveInitiative(initiative),
        4 => tab.renaming_brand(brand, one_of(dice, &["Zenith", "Apex", "Lumen"])),
        5 => tab.renaming_driver(name, one_of(dice, &["Seats", "Smiles"])),
        _ => {
            let column = one_of(dice, &["Fair prices [Kestrel]", "Cabin comfort [Kestrel]"]);
            let is_there = tab.project().dataset().columns.iter().any(|own| own == column);
            let role = one_of(dice, &[None, Some(SurveyRole::Rating)]);
            if is_there { tab.giving_role(column, role) } else { Command::KeepScenario }
        }
    }
}

fn act(tab: &mut Tab, dice: &mut Dice) {
    let event = match dice.below(24) {
        _ if tab.lab.draft.is_some() => Event::UseDraft,
        0..=11 => {
            let control = Control { id: dice.below(2) as u32, is_gradual: dice.below(2) == 0 };
            Event::Edit(command(tab, dice), Some(control))
        }
        12 | 13 => Event::Undo,
        14 => Event::Redo,
        15 => Event::Cancel,
        16 => Event::PauseJobs,
        17 => Event::ResumeJobs,
        18 | 19 => Event::Go(Screen::Analysis(one_of(dice, tab.project().kind().topics()))),
        20 => Event::Export(Export::Project),
        21 => Event::Keep(dice.below(4) > 0),
        22 => {
            let Some((name, bytes)) = tab.downloads.pop() else { return };
            Event::Open { file: tab.upload(&name, bytes), kind: Kind::Survey }
        }
        _ => {
            let workers: Vec<_> = tab.workers.keys().copied().collect();
            if !workers.is_empty() {
                tab.kill(one_of(dice, &workers));
            }
            return;
        }
    };
    tab.send_after(one_of(dice, &[10.0, 2_000.0]), event);
}

/// Names the first line that differs, since a page has thousands.
#[track_caller]
fn assert_alike<T: PartialEq + std::fmt::Debug>(actual: &T, expected: &T) {
    let lines = |value: &T| format!("{value:#?}").lines().map(String::from).collect::<Vec<_>>();
    assert!(actual == expected, "{:?}", lines(actual).iter().zip(&lines(expected)).find(|(a, b)| a != b));
}

fn walk(seed: u32) {
    let mut dice = Dice::new(seed);
    let (kind, mut tab) = ([Kind::Survey, Kind::Panel][seed as usize % 2], Tab::new(1 + dice.below(4)));
    tab.open(kind, "a.csv", data(kind, 0));
    for _ in 0..60 {
        act(&mut tab, &mut dice);
        for _ in 0..one_of(&mut dice, &[0, 1, 4, 25]) {
            let busy: Vec<_> = tab.workers.iter().filter(|(_, worker)| worker.is_busy()).map(|(&id, _)| id).collect();
            if dice.below(2) == 0
                && let Some(answer) = tab.answers.pop_front()
            {
                tab.send(answer);
            } else if !busy.is_empty() {
                tab.step(one_of(&mut dice, &busy));
            }
        }
    }
    tab.run(|_| true);
    tab.send(Event::UseDraft);
    tab.run(|_| true);
    assert!(tab.lab.stage().is_none() && tab.lab.progress().is_none_or(|progress| progress.is_paused));
    // What is on screen with nothing more asked for, and then all the rest.
    if let Screen::Analysis(topic) = tab.lab.screen
        && !tab.page().is_pending()
    {
        assert_alike(tab.page(), &tab.fresh_page(topic));
    }
    let report = tab.show(Topic::Report);
    assert_alike(&report, &tab.fresh_page(Topic::Report));
    if !tab.desk().gives_results() {
        return;
    }
    assert_alike(&tab.reopened().show(Topic::Report).sections, &report.sections);
    if tab.lab.keeping() == Keeping::Saved {
        let slot = tab.kept.keys().max_by_key(|slot| (slot.len(), *slot)).unwrap().clone();
        let opening = tab.open_kept(&slot);
        tab.act(opening);
        assert_alike(&tab.show(Topic::Report).sections, &report.sections);
    }
}

#[test]
fn every_walk_ends_on_the_figures_of_a_fresh_run() {
    crate::abuse::each_seed(std::env::var("WALKS").map_or(16, |walks| walks.parse().unwrap()), walk);
}

/// The model here is a list of projects and a place in it.
#[test]
fn undo_and_redo_return_to_exactly_the_projects_that_were_accepted() {
    crate::abuse::each_seed(6, |seed| {
        let (mut dice, kind) = (Dice::new(seed), [Kind::Survey, Kind::Panel][seed as usize % 2]);
        let mut tab = Tab::file(kind, "a.csv", data(kind, 0));
        let (mut states, mut place) = (vec![tab.project().clone()], 0_usize);
        for _ in 0..50 {
            match dice.below(5) {
                0 => {
                    tab.act(Event::Undo);
                    place = place.saturating_sub(1);
                }
                1 => {
                    tab.act(Event::Redo);
                    place = (place + 1).min(states.len() - 1);
                }
                _ => {
                    let command = command(&mut tab, &mut dice);
                    tab.edit(command);
                    if *tab.project() != states[place] {
                        assert_eq!(tab.fault(), None);
                        place += 1;
                        states.splice(place.., [tab.project().clone()]);
                    }
                }
            }
            assert_eq!(*tab.project(), states[place]);
        }
    });
}
