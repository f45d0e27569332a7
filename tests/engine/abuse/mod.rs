//! Seeded random and mangled input. Each case gives finite results that obey the laws, or a refusal with a way out.
//! `ABUSE_CASES` sets how many of each kind are tried.

mod mangled;
mod random;

use crate::support::*;
use crate::tab::Tab;
use customer_equity::internal::project::Kind;
use customer_equity::internal::report::Topic;
use customer_equity::internal::stats::random::Dice;
use customer_equity::problem::Result;

fn each_case(usual: u32, case: impl Fn(u32, &mut Dice)) {
    let cases = std::env::var("ABUSE_CASES").map_or(usual, |cases| cases.parse().unwrap());
    each_seed(cases, |seed| case(seed, &mut Dice::new(seed)));
}

pub fn each_seed(count: u32, case: impl Fn(u32)) {
    let fails = |&seed: &u32| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| case(seed)))
            .inspect_err(|_| eprintln!("seed {seed} fails"))
            .is_err()
    };
    assert_eq!((0..count).filter(fails).collect::<Vec<_>>(), [0; 0], "the seeds that fail");
}

pub fn one_of<T: Clone>(dice: &mut Dice, options: &[T]) -> T {
    options[dice.below(options.len())].clone()
}

fn sound<T: std::fmt::Debug>(outcome: Result<T>) -> Option<T> {
    match &outcome {
        Ok(result) => {
            let text = format!("{result:?}");
            let bad = text.match_indices("NaN").chain(text.match_indices("inf")).map(|(at, _)| at).find(|&at| {
                text[..at].ends_with([' ', '[', '(', '-']) && text[at + 3..].starts_with([',', ' ', ']', ')'])
            });
            assert!(
                bad.is_none(),
                "{}",
                bad.map_or("", |at| &text[text.floor_char_boundary(at.saturating_sub(150))..at + 3])
            );
        }
        Err(refusal) => assert!(
            !refusal.problems.is_empty()
                && refusal.problems.iter().all(|problem| !problem.fault.is_empty() && !problem.hint.is_empty())
        ),
    }
    outcome.ok()
}

/// Every section can be written and drawn.
fn assert_showable(kind: Kind, csv: &str, settings: &Value, with_jobs: bool) {
    let Some(tab) = Tab::try_file(kind, "a.csv", csv).ok().filter(|tab| tab.lab.open.is_some()) else { return };
    let settings = json!({ if kind == Kind::Survey { "survey" } else { "panel" }: settings });
    assert_report_is_sound(&mut tab.with(settings), with_jobs);
}

fn assert_report_is_sound(tab: &mut Tab, with_jobs: bool) {
    if tab.lab.open.is_none() {
        return;
    }
    for section in if with_jobs { tab.show(Topic::Report) } else { tab.glance(Topic::Report) }.sections {
        assert!(!section.lead.contains("NaN"));
        for exhibit in section.exhibits {
            assert!(!exhibit.finding.contains("NaN"));
            #[cfg(feature = "charts")]
            assert!(exhibit.chart.is_none_or(|chart| {
                customer_equity::internal::chart::draw(&chart, 700.0, &Default::default(), "$").height.is_finite()
            }));
        }
    }
}
