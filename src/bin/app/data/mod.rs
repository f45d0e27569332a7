//! The Data section: what was understood of the file, what has to be asked, and how to change any of it.

mod answers;
mod file;
mod panel;
mod survey;

use crate::lab::{Screen, lab};
use crate::views::fields::{button, group, live, memo, when};
use crate::views::{section, status};
use customer_equity::input::reading::{Excerpt, Question};
use customer_equity::report::Topic;
use customer_equity::session::{Data, Kind, Mapping, Reading};
use leptos::prelude::*;

pub fn section() -> AnyView {
    let lab = lab();
    let kind = memo(move || lab.shown_data().map(|data| data.kind()));
    let roles = live(move || match kind.get() {
        Some(Kind::Survey) => untrack(survey::editors),
        Some(Kind::Panel) => untrack(panel::editors),
        None => ().into_any(),
    });
    let described = when(
        move || lab.draft.read().is_none() && lab.page.get().is_some_and(|page| page.topic == Topic::Data),
        || section::exhibits(&section::of_page(0), false),
    );
    (
        live(move || lab.shown_data().map(|data| opening(&data)).into_any()),
        group("exhibits", [roles, file::preview(), file::privacy()]),
        described,
    )
        .into_any()
}

fn card(title: &'static str, finding: &'static str, content: impl Into<Vec<AnyView>>) -> AnyView {
    view! { <article class="exhibit"><h2>{title}</h2><p class="finding">{finding}</p>{group("stack", content)}</article> }.into_any()
}

fn opening(data: &Data) -> AnyView {
    let (lab, file, kind) = (lab(), data.preview().file.clone(), data.kind());
    let questions = match &data.reading {
        Reading::Survey(reading) => questions(&reading.questions, &file, Mapping::Survey),
        Reading::Panel(reading) => questions(&reading.questions, &file, Mapping::Panel),
    };
    let (is_draft, in_use) = (lab.draft.read().is_some(), lab.data.get().map(|data| data.preview().file.clone()));
    let (lead, basis, action) = match (&data.refusal, is_draft, in_use) {
        (None, ..) => (
            data.summary.clone(),
            "Check how the file was read. Every change applies at once.".into(),
            button("primary", "See the results", move || lab.go(Screen::Analysis(kind.first_result()))),
        ),
        (Some(_), is_draft, in_use) => {
            let lead = if questions.is_empty() {
                format!("{file} cannot be used as it stands.")
            } else {
                format!(
                    "{file} needs {} before it gives results.",
                    if questions.len() == 1 { "one answer".into() } else { format!("{} answers", questions.len()) }
                )
            };
            match (is_draft, in_use) {
                (true, Some(other)) => (
                    lead,
                    format!("The analysis of {other} is as you left it."),
                    button("", "Discard this file", move || lab.discard_draft()),
                ),
                (true, None) => (
                    lead,
                    "Settle it below, or mend the file and open it again.".into(),
                    button("", "Discard this file", move || lab.discard_draft()),
                ),
                (false, _) => (
                    lead,
                    "The other sections still show the last reading that worked.".into(),
                    button("", "Go back to that reading", move || lab.restore_mapping()),
                ),
            }
        }
    };
    let faults = data
        .refusal
        .as_ref()
        .filter(|_| questions.is_empty())
        .map(|refusal| view! { <div class="asking" role="alert">{status::problems(refusal)}</div> });
    // Until every question is answered, these are only a part of the story.
    let told = questions.is_empty().then(|| {
        let notes = data.notes().iter().map(|note| view! { <li>{note.clone()}</li> }).collect_view();
        (
            section::cautions(data.cautions()),
            (!data.notes().is_empty()).then(|| view! { <ul class="notes">{notes}</ul> }),
        )
    });
    view! { <div class="opening"><h1 class="lead">{lead}</h1><p class="basis">{basis}</p>{questions}{faults}{told}<div class="row">{action}</div></div> }.into_any()
}

fn questions<M: Clone + Send + Sync + 'static>(
    questions: &[Question<M>],
    file: &str,
    wrap: fn(M) -> Mapping,
) -> Vec<AnyView> {
    let lab = lab();
    let ask = |Question { problem, rows, answers }: &Question<M>| {
        let answers: Vec<AnyView> = answers
            .iter()
            .cloned()
            .map(|(wording, mapping)| button("", wording, move || lab.answer(wrap(mapping.clone()))))
            .collect();
        let problem = customer_equity::problem::Problem {
            file: problem.file.clone().or(problem.row.map(|_| file.into())),
            ..problem.clone()
        };
        view! { <div class="asking" role="alert">{status::problem(&problem)}{excerpt(rows)}{group("row", answers)}</div> }.into_any()
    };
    questions.iter().map(ask).collect()
}

fn excerpt(excerpt: &Excerpt) -> Option<AnyView> {
    (!excerpt.rows.is_empty()).then(|| file::table("The rows in question", excerpt))
}
