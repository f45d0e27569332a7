//! The copy on the device, and the mark that says that work would be lost.

use super::*;
use crate::support::*;
use customer_equity::internal::lab::{Event, Keeping};

fn kept_survey() -> Tab {
    let mut tab = Tab::file(Kind::Survey, "a.csv", airline(80));
    tab.edit(set(Setting::Margin, 0.2));
    tab.act(Event::Keep(true));
    tab
}

#[test]
fn a_kept_analysis_whose_loading_was_cancelled_is_not_overwritten() {
    let mut tab = kept_survey();
    let kept = tab.kept["tab-1"].clone();
    tab.open(Kind::Panel, "b.csv", grocery(250, 30));
    let opening = tab.open_kept("tab-1");
    tab.send(opening);
    tab.act(Event::Cancel);
    tab.act(Event::Keep(true));
    assert!(tab.kept.len() == 2 && tab.kept["tab-1"] == kept && tab.lab.keeping() == Keeping::Saved);
}

#[test]
fn a_kept_copy_follows_each_edit_and_reopens_on_the_last() {
    let mut tab = kept_survey();
    tab.edit(tab.renaming_brand("Norvik", "Zenith"));
    tab.edit(set(Setting::Margin, 0.3));
    let mut later = Tab::new(2);
    later.kept = tab.kept.clone();
    let opening = later.open_kept("tab-1");
    later.act(opening);
    assert!(later.glance(Topic::Equity) == tab.glance(Topic::Equity));
    assert!(later.lab.keeping() == Keeping::Saved && !later.lab.is_unsaved() && later.lab.notice.is_none());
}

#[test]
fn a_copy_that_another_tab_removes_is_no_longer_said_to_be_kept() {
    for slot in [Some("tab-1".to_string()), None] {
        let mut tab = kept_survey();
        tab.act(Event::Removed(Some("another".into())));
        assert!(tab.lab.keeping() == Keeping::Saved && !tab.lab.is_unsaved());
        tab.act(Event::Removed(slot));
        assert!(tab.lab.keeping() == Keeping::Off && tab.lab.is_unsaved() && tab.kept.is_empty());
    }
}

#[test]
fn work_is_unsaved_until_a_file_has_it_even_while_it_awaits_an_answer() {
    let mut tab = Tab::file(Kind::Survey, "a.csv", airline(80));
    assert!(!tab.lab.is_unsaved());
    tab.edit(set(Setting::Margin, 0.2));
    assert!(tab.lab.is_unsaved());
    tab.save();
    assert!(!tab.lab.is_unsaved());

    tab.open(Kind::Survey, "b.csv", airline(80).replace("spend_per_purchase", "x").replace("purchases_per_year", "y"));
    assert!(tab.lab.draft.is_some() && !tab.lab.is_unsaved());
    tab.edit(tab.giving_role("x", Some(SurveyRole::Spend)));
    assert!(tab.lab.draft.is_some() && tab.lab.is_unsaved());
}

#[test]
fn work_done_while_another_file_waits_is_given_up_only_when_the_user_says_so() {
    let mut tab = Tab::example(Kind::Survey);
    tab.open(Kind::Survey, "b.csv", airline(80).replace("spend_per_purchase", "x"));
    tab.edit(set(Setting::Margin, 0.2));
    tab.edit(tab.giving_role("x", Some(SurveyRole::Spend)));
    let margin = |tab: &Tab| tab.lab.open.as_ref().unwrap().project().assumptions.number(Setting::Margin);
    assert!(margin(&tab) == Some(0.2) && tab.desk().gives_results());
    tab.act(Event::UseDraft);
    assert!(margin(&tab).is_none() && tab.lab.draft.is_none());
}

#[test]
fn a_save_that_keeps_killing_its_worker_is_given_up() {
    let mut tab = Tab::file(Kind::Survey, "a.csv", airline(80));
    tab.show(Topic::Equity);
    tab.send(Event::Keep(true));
    for _ in 0..2 {
        tab.run(|worker| !worker.is_writing());
        let (&writer, _) = tab.workers.iter().find(|(_, worker)| worker.is_writing()).unwrap();
        tab.kill(writer);
    }
    assert!(tab.lab.keeping() == Keeping::NotSaved && tab.workers.is_empty() && tab.fault().is_some());
}
