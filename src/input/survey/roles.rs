//! Whether the roles in a mapping make sense together.

use super::{SurveyColumn, SurveyRole as Role};
use crate::input::words::key;
use crate::problem::{Problem, Refusal, Result, quoted};
use std::collections::BTreeMap;

pub fn check(columns: &[SurveyColumn], is_long: bool) -> Result<()> {
    let mut seen = BTreeMap::new();
    let mut refusal = Refusal::default();
    let has = |role| columns.iter().any(|column| column.role == role);
    for mapped in columns {
        let mut fault = |fault: String, hint: &str| refusal.add(|| Problem::new(fault, hint).in_column(&mapped.column));
        let driver = mapped.role.has_driver().then(|| key(mapped.driver_name()));
        let can_repeat = matches!(mapped.role, Role::LastBrand | Role::NextBrand | Role::Segment)
            || mapped.role == Role::Frequency && mapped.summed;
        if mapped.role.has_brand() && mapped.brand.is_none() && !is_long {
            fault("this column has no brand".into(), "say which brand it is about");
        } else if mapped.role == Role::Relationship && !has(Role::LastBrand) {
            fault(
                "a relationship driver rates the last brand, and there is no last brand".into(),
                "choose the last brand's column, or leave this one out",
            );
        } else if mapped.role == Role::RatedBrand && !has(Role::Respondent) {
            fault(
                "a row per brand needs a column that tells respondents apart".into(),
                "give one the role of respondent",
            );
        } else if driver.as_deref() == Some("inertia") {
            fault(
                "\"Inertia\" is the model's own name for having been bought last".into(),
                "give this driver another name",
            );
        } else if mapped.values.values().flatten().any(|value| !value.is_finite() || value.abs() > 1e100) {
            fault("one of this column's values is not a number".into(), "give each label a number, or none");
        } else if !can_repeat
            && let Some(other) = seen.insert((mapped.role, driver, mapped.brand.as_deref().map(key)), &mapped.column)
        {
            fault(
                format!("this column has the same role as {}", quoted(other)),
                "leave one of them out, or rename its driver",
            );
        }
    }
    let frequencies = || columns.iter().filter(|mapped| mapped.role == Role::Frequency);
    if let Some(whole) =
        frequencies().find(|mapped| !mapped.summed).filter(|_| frequencies().any(|mapped| mapped.summed))
    {
        let problem =
            Problem::new("other columns add up to the frequency already", "leave out either this one or them");
        refusal.add(|| problem.in_column(&whole.column));
    }
    for (_, name) in seen.iter().filter(|((role, driver, _), _)| {
        *role == Role::Relationship && seen.keys().any(|(role, other, _)| *role == Role::Rating && other == driver)
    }) {
        refusal.add(|| {
            Problem::new("this relationship driver has the name of a rated driver", "give it another name")
                .in_column(name)
        });
    }
    refusal.into_result()
}
