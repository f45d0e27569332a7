//! Each check of the choice model finds what it looks for, and stays quiet otherwise. `docs/accuracy.md` has the rates.

use crate::support::*;
use customer_equity::internal::input::survey::read;
use customer_equity::internal::jobs::Task;
use customer_equity::internal::simulate::SurveyMarket;
use customer_equity::internal::survey::checks::{CheckKind, RunChecks};
use customer_equity::internal::survey::fitted::Fitted;
use customer_equity::survey::Method;

const RUNS: u32 = 8;

fn flags(check: usize, market: impl Fn(u32) -> SurveyMarket) -> u32 {
    let mut count = 0;
    for seed in 0..RUNS {
        let survey = read(&table(market(seed).csv()), &Default::default()).1.unwrap();
        let fitted = Fitted::new(
            &survey.into(),
            &Method { market_shares: None, eigenvalue_cutoff: None, brand_constants: true },
        )
        .unwrap();
        RunChecks::new(&fitted, seed)
            .run(&[check as u32], &mut |_, outcome| count += u32::from(outcome.is_flagged.unwrap()));
    }
    count
}

#[test]
fn each_check_detects_its_fault_and_only_that() {
    for (check, name) in CheckKind::ALL.map(CheckKind::name).into_iter().enumerate() {
        let (false_alarms, found) =
            (flags(check, SurveyMarket::sound), flags(check, |seed| SurveyMarket::faulty(seed, check)));
        assert!(
            false_alarms <= 2 && found >= RUNS - 2,
            "{name}: {false_alarms} false alarms and {found} found, of {RUNS}"
        );
    }
}
