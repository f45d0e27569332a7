//! Seeded random and mangled input. Each case gives finite results that obey the laws, or a refusal with a way out.
//! `ABUSE_CASES` sets how many of each kind are tried.

mod mangled;
mod random;

use crate::desk::Desk;
use crate::support::*;
use customer_equity::problem::Result;
use customer_equity::report::Topic;
use customer_equity::session::Kind;
use customer_equity::stats::random::Dice;

fn each_case(usual: u32, case: impl Fn(u32, &mut Dice)) {
    let seeds = 0..std::env::var("ABUSE_CASES").map_or(usual, |cases| cases.parse().unwrap());
    let fails = |&seed: &u32| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| case(seed, &mut Dice::new(seed))))
            .inspect_err(|_| eprintln!("seed {seed} fails"))
            .is_err()
    };
    assert_eq!(seeds.filter(fails).collect::<Vec<_>>(), [0; 0], "the seeds that fail");
}

fn one_of<T: Clone>(dice: &mut Dice, options: &[T]) -> T {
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
    let Ok((mut desk, _)) = Desk::file(kind, "a.csv", csv) else { return };
    desk.settings =
        serde_json::from_value(json!({ if kind == Kind::Survey { "survey" } else { "panel" }: settings })).unwrap();
    assert_report_is_sound(&mut desk, with_jobs);
}

fn assert_report_is_sound(desk: &mut Desk, with_jobs: bool) {
    for section in
        desk.try_show(Topic::Report, usize::from(with_jobs) * 9, usize::MAX).into_iter().flat_map(|page| page.sections)
    {
        assert!(!section.lead.contains("NaN"));
        for exhibit in section.exhibits {
            assert!(!exhibit.finding.contains("NaN"));
            #[cfg(feature = "charts")]
            assert!(exhibit.chart.is_none_or(|chart| {
                customer_equity::chart::draw(&chart, 700.0, &Default::default(), "$").height.is_finite()
            }));
        }
    }
}
