//! The Data section: what was understood of the file, what has to be asked, and how to change any of it.

mod answers;
mod file;
mod panel;
mod survey;

use crate::app::app;
use crate::views::fields::button;
use crate::views::layout::{group, live, memo, when};
use crate::views::{section, status};
use customer_equity::internal::input::reading::{Excerpt, Question};
use customer_equity::internal::lab::{Event, Lab, Screen};
use customer_equity::internal::project::{Command, Kind, Mapping};
use customer_equity::internal::report::Topic;
use customer_equity::internal::session::{Data, Reading};
use leptos::prelude::*;

pub fn section() -> AnyView {
    let app = app();
    let kind = memo(move || app.data_project.get().map(|project| project.kind()));
    let roles = live(move || match kind.get() {
        Some(Kind::Survey) => untrack(survey::editors),
        Some(Kind::Panel) => untrack(panel::editors),
        None => ().into_any(),
    });
    let described = when(
        move || !app.state(Lab::shows_draft) && app.page.get().is_some_and(|page| page.topic == Topic::Data),
        || section::exhibits(&section::of_page(0), false),
    );
    let is_draft = memo(move || app.state(Lab::shows_draft));
    (
        live(move || is_draft.with(|_| app.data.get()).map(|data| untrack(|| opening(&data))).into_any()),
        group("exhibits", [roles, file::preview(), file::privacy()]),
        described,
    )
        .into_any()
}

fn card(title: &'static str, finding: &'static str, content: impl Into<Vec<AnyView>>) -> AnyView {
    view! { <article class="exhibit"><h2>{title}</h2><p class="finding">{finding}</p>{group("stack", content)}</article> }.into_any()
}

fn opening(data: &Data) -> AnyView {
    let (app, file) = (app(), data.preview().file.clone());
    let questions = match &data.reading {
        Reading::Survey(reading) => questions(&reading.questions, &file, Mapping::Survey),
        Reading::Panel(reading) => questions(&reading.questions, &file, Mapping::Panel),
    };
    let results = move || Screen::Analysis(untrack(|| app.with_project(|project| project.kind())).first_result());
    let in_use = app.project.get().map(|project| project.dataset().file.name.clone());
    let lead = match questions.len() {
        _ if data.refusal.is_none() => data.summary.clone(),
        0 => format!("{file} cannot be used as it stands."),
        1 => format!("{file} needs one answer before it gives results."),
        count => format!("{file} needs {count} answers before it gives results."),
    };
    let discard = || button("", "Discard this file", move || app.send(Event::DiscardDraft));
    let is_draft = app.state(|lab| lab.draft.is_some());
    let (basis, action) = if data.refusal.is_none() && is_draft {
        let basis = format!(
            "You have changed the analysis of {} since you opened this file. To keep those changes, first save it from one of the other sections.",
            in_use.unwrap_or_default()
        );
        (basis, (button("primary", "Use this file instead", move || app.send(Event::UseDraft)), discard()).into_any())
    } else if data.refusal.is_none() {
        let basis = "Check how the file was read. Every change applies at once, and can be undone.";
        (basis.into(), button("primary", "See the results", move || app.send(Event::Go(results()))))
    } else if is_draft {
        let basis = in_use.map_or("Settle it below, or mend the file and open it again.".into(), |other| {
            format!("The analysis of {other} is as you left it.")
        });
        (basis, discard())
    } else {
        let basis = "There are no figures until this is settled. Your assumptions and initiatives are all kept.";
        (basis.into(), button("", "Undo the last change", move || app.send(Event::Undo)))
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
    view! { <div class="opening"><h1 class="lead">{lead}</h1><p class="basis">{basis}</p>{questions}{faults}{changes()}{told}<div class="row">{action}</div></div> }.into_any()
}

/// How this wave differs from the last, and what that does to the user's own settings.
fn changes() -> AnyView {
    let app = app();
    let changes = memo(move || {
        let mut changes = app.data_project.get().map(|own| own.dataset().changes.clone()).unwrap_or_default();
        if let Some(page) = app.page.get().filter(|_| !app.state(Lab::shows_draft)) {
            changes.extend(page.obstacle.iter().filter(|_| !page.facts.brands.is_empty()).map(|own| own.in_words()));
            changes.extend(page.flags.iter().map(|flag| flag.in_words()));
        }
        changes
    });
    live(move || section::cautions(&changes.read()))
}

fn questions<M: Clone + Send + Sync + 'static>(
    questions: &[Question<M>],
    file: &str,
    wrap: fn(M) -> Mapping,
) -> Vec<AnyView> {
    let app = app();
    let ask = |Question { problem, rows, answers }: &Question<M>| {
        let answers: Vec<AnyView> = answers
            .iter()
            .cloned()
            .map(|(wording, mapping)| {
                button("", wording, move || app.edit(Command::Map(Box::new(wrap(mapping.clone())))))
            })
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
