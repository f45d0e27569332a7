//! Names, roles, undo and refusals.

use super::*;
use crate::support::*;
use customer_equity::internal::input::panel::PanelRole;
use customer_equity::internal::lab::{Control, Event};

#[test]
fn a_renamed_brand_keeps_the_focus_its_initiatives_and_its_margin() {
    let mut tab = Tab::example(Kind::Survey);
    tab.edit(Command::Differ(Setting::Margin, true));
    tab.edit(Command::Set { setting: Setting::Margin, brand: Some(tab.brand("Kestrel")), value: Some(0.3) });
    let before = (tab.figures(Topic::Equity), tab.page().facts.returns.clone());
    tab.edit(tab.renaming_brand("Kestrel", "Zenith"));
    assert_eq!((tab.figures(Topic::Equity), tab.page().facts.returns.clone()), before);
    assert!(tab.page().sections[0].lead.starts_with("Zenith's") && tab.page().flags.is_empty());
}

#[test]
fn a_brand_that_is_merged_away_hands_nothing_on() {
    let mut tab = Tab::example(Kind::Survey);
    let before = tab.figures(Topic::Equity);
    tab.edit(tab.renaming_brand("Kestrel", "Norvik"));
    assert!(tab.page().sections.is_empty() && tab.page().obstacle.as_ref().unwrap().to_string().contains("Kestrel"));
    tab.edit(Command::Focus(tab.brand("Norvik")));
    assert_eq!((tab.page().flags.len(), tab.project().assumptions.initiatives.len()), (4, 4));
    assert!(tab.section(Topic::Initiatives).exhibits.is_empty());
    tab.act(Event::Undo);
    tab.act(Event::Undo);
    assert_eq!(tab.figures(Topic::Equity), before);
}

#[test]
fn a_brand_that_is_taken_out_of_a_merger_has_its_own_ratings_again() {
    let mut tab = Tab::example(Kind::Survey);
    let before = tab.figures(Topic::Equity);
    tab.edit(tab.renaming_brand("Lumen", "Other"));
    tab.edit(tab.renaming_brand("Other", "Lumen"));
    assert_eq!(tab.figures(Topic::Equity), before);
    tab.edit(tab.renaming_brand("Lumen", "Norvik"));
    assert_refused(tab.reading().with_brand_renamed("Skylark", "Lumen"), &["counts as Norvik"]);
    tab.edit(tab.mapping(Ok(tab.reading().with_answer_counted_as("Lumen", Some("Lumen".into())))));
    assert_eq!(tab.figures(Topic::Equity), before);
}

#[test]
fn a_driver_takes_neither_a_blank_nor_anothers_name() {
    let mut tab = Tab::example(Kind::Survey);
    let before = tab.project().clone();
    for name in ["", "fair prices", "Trust"] {
        tab.edit(tab.renaming_driver("Cabin comfort", name));
        assert_eq!(*tab.project(), before);
    }
}

#[test]
fn a_renamed_driver_keeps_its_shifts_and_a_dropped_one_is_flagged() {
    let mut tab = Tab::example(Kind::Survey);
    let before = tab.glance(Topic::Initiatives).facts.returns;
    tab.edit(tab.renaming_driver("Cabin comfort", "Seats"));
    assert!(tab.page().facts.returns == before && tab.page().flags.is_empty());
    tab.edit(tab.giving_role("Cabin comfort [Kestrel]", None));
    assert!(tab.page().flags[0].in_words().contains("Seats") && tab.initiative(0).shifts.len() == 1);
    tab.act(Event::Undo);
    assert_eq!(tab.page().facts.returns, before);
}

#[test]
fn a_role_that_is_changed_back_gives_the_first_model() {
    let mut tab = Tab::example(Kind::Survey);
    let before = tab.figures(Topic::Equity);
    for (column, own) in [
        ("Fair prices [Lumen]", SurveyRole::Rating),
        ("intent [Lumen]", SurveyRole::Intention),
        ("spend_per_purchase", SurveyRole::Spend),
    ] {
        for other in [None, Some(SurveyRole::Relationship), Some(SurveyRole::Intention), Some(SurveyRole::Weight)] {
            tab.edit(tab.giving_role(column, other));
            tab.edit(tab.giving_role(column, Some(own)));
            assert_eq!(tab.figures(Topic::Equity), before, "{column} as {other:?}");
        }
    }

    let mut tab = Tab::file(Kind::Panel, "a.csv", grocery(250, 30));
    let before = tab.figures(Topic::EquityOverTime);
    for other in [PanelRole::Unused, PanelRole::Quantity, PanelRole::Household] {
        for role in [other, PanelRole::Spend] {
            tab.edit(Command::PanelRole { column: "spend".into(), role });
        }

        assert_eq!(tab.figures(Topic::EquityOverTime), before, "{other:?}");
    }
}

#[test]
fn undo_takes_back_a_mapping_edit_and_not_the_margin_before_it() {
    let mut tab = Tab::example(Kind::Survey);
    tab.edit(set(Setting::Margin, 0.2));
    let before = tab.figures(Topic::Equity);
    tab.edit(tab.giving_role("Fair prices [Lumen]", None));
    assert_ne!(tab.figures(Topic::Equity), before);
    tab.act(Event::Undo);
    assert_eq!(tab.figures(Topic::Equity), before);
}

#[test]
fn a_refused_edit_names_its_control_and_leaves_redo_alone() {
    let mut tab = Tab::example(Kind::Panel);
    tab.edit(set(Setting::Margin, 0.2));
    tab.act(Event::Undo);
    let before = tab.project().clone();
    for (setting, value, words) in [
        (Setting::Margin, 7.0, "margin"),
        (Setting::WarmUpPeriods, 900.0, "warm-up"),
        (Setting::CalibrationPeriods, 900.0, "calibration"),
    ] {
        tab.act(Event::Edit(set(setting, value), Some(Control { id: 5, is_gradual: false })));
        let fault = tab.lab.fault.clone().unwrap();
        let said = fault.refusal.in_words();
        assert!(fault.control == Some(5) && said.to_lowercase().contains(words) && !said.contains("Periods"), "{said}");
        assert!(*tab.project() == before && tab.desk().history().can_redo());
    }
}

#[test]
fn a_calibration_that_the_file_is_too_short_for_blocks_nothing() {
    let settings = json!({ "panel": { "compareModels": { "calibrationPeriods": 90 } } });
    let mut tab = Tab::file(Kind::Panel, "a.csv", grocery(250, 30)).with(settings);
    let checks = tab.section(Topic::Checks);
    assert!(!checks.exhibits.is_empty() && checks.cautions.join(" ").contains("calibration is kept and not used"));
    assert!(tab.glance(Topic::Report).sections.len() > 3);
}

#[test]
fn a_project_reopens_on_the_brand_that_it_was_saved_on() {
    let mut tab = Tab::example(Kind::Panel);
    tab.edit(Command::Focus(tab.brand("Hearthwick")));
    assert!(tab.reopened().glance(Topic::EquityOverTime).sections[0].lead.starts_with("Hearthwick's"));
}

#[test]
fn one_margin_for_all_is_that_of_the_brand_in_focus() {
    let mut tab = Tab::example(Kind::Survey);
    tab.edit(Command::Differ(Setting::Margin, true));
    for (name, margin) in [("Norvik", 0.5), ("Kestrel", 0.2)] {
        tab.edit(Command::Set { setting: Setting::Margin, brand: Some(tab.brand(name)), value: Some(margin) });
    }
    let own = tab.figures(Topic::Equity).remove(0);
    tab.edit(Command::Differ(Setting::Margin, false));
    assert_eq!(tab.figures(Topic::Equity)[0], own);
    tab.edit(Command::Differ(Setting::Margin, true));
    let margins =
        ["Norvik", "Kestrel", "Lumen"].map(|name| tab.project().assumptions.value(Setting::Margin).of(tab.brand(name)));
    assert_eq!(margins, [0.5, 0.2, 0.15].map(Some));
}

#[test]
fn initiatives_of_one_name_each_have_a_row_in_scenarios() {
    let mut tab = Tab::file(Kind::Survey, "a.csv", airline(120));
    let add = Command::AddInitiative { cost: 10.0, shift: Some(Shift::new(tab.project().drivers.ids()["Trust"], 0.1)) };
    tab.edit(add.clone());
    tab.edit(add.clone());
    tab.edit(Command::RemoveInitiative(tab.initiative(0).id));
    tab.edit(add);
    assert_ne!(tab.initiative(0).name, tab.initiative(1).name);
    for place in 0..2 {
        tab.edit(Command::ChangeInitiative(tab.initiative(place).id, Change::Name("Twin".into())));
    }
    tab.edit(Command::KeepScenario);
    let table = tab.section(Topic::Scenarios).exhibits.remove(0).table;
    assert_eq!((0..table.rows()).filter(|&row| table.columns[0].show(row, "$").contains("Twin")).count(), 2);
}

#[test]
fn the_papers_settings_leave_a_typed_horizon_and_give_back_the_users_choices() {
    for kind in [Kind::Survey, Kind::Panel] {
        let mut tab = Tab::example(kind);
        tab.edit(set(Setting::HorizonYears, 7.0));
        tab.edit(Command::Choose(Choice::BrandConstants(false)));
        let before = tab.project().clone();
        for is_on in [true, false] {
            tab.edit(Command::Choose(Choice::PaperSettings(is_on)));
            let section = &tab.page().sections[0];
            assert!(format!("{} {:?}", section.basis, section.figures).contains("7 years"), "{}", section.basis);
        }
        assert_eq!(*tab.project(), before);
    }
}

#[test]
fn a_drag_past_zero_and_a_clashing_spend_leave_the_curve_as_it_was() {
    let mut tab = Tab::example(Kind::Survey);
    let (own, before) = (tab.initiative(0), tab.figures(Topic::Budget));
    for size in [0.1, 0.0, -0.1, 0.0, 0.2] {
        tab.edit(shift(own.id, own.shifts[0].driver, size));
    }
    let mut clashing = own.curve.clone().unwrap();
    clashing.response.judgements[0].spend = clashing.response.judgements[1].spend;
    tab.edit(Command::ChangeInitiative(own.id, Change::Curve(Some(clashing))));
    assert!(tab.fault().unwrap().contains("different spend"));
    assert_eq!((tab.initiative(0), tab.figures(Topic::Budget)), (own, before));
}
