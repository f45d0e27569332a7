//! Under random assumptions, each sentence agrees with the figures that are drawn under it.

use crate::abuse::each_seed;
use crate::lab::{set, shift};
use crate::support::*;
use crate::tab::Tab;
use customer_equity::internal::project::{Change, Choice, Command, Kind, Setting};
use customer_equity::internal::report::{Exhibit, Format, Section, Topic};
use customer_equity::internal::simulate::{PanelMarket, SurveyMarket};
use customer_equity::internal::stats::random::Dice;
use customer_equity::panel::View;

fn exhibit<'a>(section: &'a Section, id: &str) -> &'a Exhibit {
    section.exhibits.iter().find(|exhibit| exhibit.id == id).unwrap()
}

fn drawn(exhibit: &Exhibit, title: &str) -> Vec<f64> {
    let column = exhibit.table.columns.iter().find(|column| column.title == title).unwrap();
    (0..exhibit.table.rows()).filter_map(|row| Some(column.number(row)?.0)).collect()
}

/// The share that is written just before the first per cent sign after `words`.
fn percentage(sentence: &str, words: &str) -> Option<f64> {
    let (before, _) = sentence.split_once(words)?.1.split_once('%')?;
    Some(before.rsplit(' ').next()?.replace('−', "-").replace(',', "").parse::<f64>().ok()? / 100.0)
}

#[test]
fn what_is_said_of_a_trend_is_what_its_lines_do() {
    let told = std::cell::Cell::new(0);
    each_seed(16, |seed| {
        let mut dice = Dice::new(seed);
        let csv =
            PanelMarket { households: 300, weeks: [45, 90][seed as usize / 2 % 2], ..PanelMarket::grocery(seed) }.csv();
        let mut tab = Tab::file(Kind::Panel, "a.csv", csv);
        tab.edit(Command::Choose(Choice::View([View::Restated, View::AsKnownThen][seed as usize % 2])));
        tab.edit(set(Setting::MarketingCost, [0.0, 0.0, 2.0, 30.0][dice.below(4)]));
        tab.edit(Command::Focus(*tab.project().brands.ids().values().nth(dice.below(3)).unwrap()));
        let section = tab.section(Topic::EquityOverTime);
        let (cohorts, lead) = (exhibit(&section, "cohorts"), &section.lead);
        let [all, known] = ["All households", "Known at the start"].map(|title| drawn(cohorts, title));
        // A series that is long enough is compared with a year before.
        let [all, known] = [all, known].map(|line| line[line.len().saturating_sub(53)..].to_vec());
        let [total_change, known_change] = [&all, &known].map(|line| line[line.len() - 1] / line[0] - 1.0);
        assert!(lead.contains(&Format::Money.show(all[all.len() - 1], "$")), "{lead}");
        let claims = [
            (percentage(lead, "no clear trend: its"), total_change),
            (percentage(lead, "falling: down"), -total_change),
            (percentage(lead, "rising: "), known_change),
            (percentage(&cohorts.finding, "all households by"), total_change),
            (percentage(&cohorts.finding, "known at the start"), known_change),
        ];
        for (said, change) in claims.into_iter().filter(|_| all[0] > 0.0 && known[known.len() - 1] >= 0.0) {
            if let Some(said) = said {
                assert_near(said, change, 0.0051);
                told.set(told.get() + 1);
            }
        }
    });
    assert!(told.get() > 16);
}

#[test]
fn a_driver_that_is_said_to_lose_most_is_drawn_behind() {
    each_seed(30, |seed| {
        let csv = SurveyMarket { respondents: 150, ..SurveyMarket::airline(seed) }.csv();
        let mut tab = Tab::file(Kind::Survey, "a.csv", csv);
        for brand in tab.page().facts.brands.clone() {
            tab.edit(Command::Focus(brand.id));
            let section = tab.glance(Topic::Drivers).sections.remove(0);
            let Exhibit { finding, table, .. } = exhibit(&section, "gaps");
            let is_named = |&row: &usize| finding.ends_with(&format!("most on {}.", table.columns[0].show(row, "$")));
            match (0..table.rows()).find(is_named).map(|row| table.columns[2].show(row, "$")) {
                Some(gap) => {
                    assert!(gap.starts_with('−') && gap.contains(|digit| ('1'..='9').contains(&digit)), "{gap}")
                }
                None => assert!(finding.contains("trails on no driver"), "{finding}"),
            }
        }
    });
}

#[test]
fn initiatives_budgets_and_scenarios_are_told_for_the_brand_in_focus() {
    each_seed(12, |seed| {
        let (mut dice, mut tab) = (Dice::new(seed), Tab::example(Kind::Survey));
        tab.edit(Command::KeepScenario);
        let brands = ["Kestrel", "Norvik"].map(|name| tab.brand(name));
        for own in tab.project().assumptions.initiatives.clone() {
            tab.edit(shift(own.id, own.shifts[0].driver, 0.1 * (1 + dice.below(5)) as f64));
            tab.edit(Command::ChangeInitiative(own.id, Change::Brand(brands[dice.below(2)])));
        }
        let (focus, budget) = (brands[dice.below(2)], [0.0, 4e7][dice.below(2)]);
        tab.edit(Command::Focus(focus));
        tab.edit(set(Setting::Budget, budget));
        let initiatives = tab.project().assumptions.initiatives.clone();
        let (own, others): (Vec<_>, Vec<_>) = initiatives.iter().partition(|own| own.brand == Some(focus));

        let [lead, split] = [Topic::Initiatives, Topic::Budget].map(|topic| tab.section(topic).lead);
        assert!(
            others.iter().all(|other| !lead.contains(&other.name) && !split.contains(&other.name)),
            "{lead} {split}"
        );
        assert!(own.len() < 2 || lead.contains(&format!(" {} initiatives", own.len())), "{lead}");
        assert_eq!(split.contains("no budget to split"), budget == 0.0 && !own.is_empty(), "{split}");

        let equity = tab.figures(Topic::Equity).remove(0);
        let lead = tab.section(Topic::Scenarios).lead;
        assert!(
            lead.contains(tab.project().brands.name(focus)) && lead.contains(&format!("is {equity} in every")),
            "{lead}"
        );
    });
}
