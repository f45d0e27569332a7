//! A section: its finding in a sentence, its headline figures, and its exhibits.

use super::exhibit::exhibit;
use super::layout::{Reader, caution, disclosure, each, live, memo, when};
use super::table::glossed;
use crate::editors;
use customer_equity::internal::report::{Exhibit, Figure, PROVISIONAL, Section};
use leptos::prelude::*;
use std::sync::Arc;

/// Reads the section, if there is one, without copying it.
pub type Source = Arc<dyn Fn(&mut dyn FnMut(&Section)) + Send + Sync>;

fn part<T: Default + PartialEq + Send + Sync + 'static>(
    source: &Source,
    read: impl Fn(&Section) -> T + Send + Sync + 'static,
) -> Memo<T> {
    let source = source.clone();
    memo(move || {
        let mut value = T::default();
        source(&mut |section| value = read(section));
        value
    })
}

/// The section of that number on the page in hand.
pub fn of_page(index: usize) -> Source {
    let app = crate::app::app();
    Arc::new(move |visit| app.page.read().iter().filter_map(|page| page.sections.get(index)).for_each(visit))
}

pub fn figures(figures: impl Reader<Vec<Figure>>) -> AnyView {
    let figures = memo(figures);
    let figure = |Figure { label, value, detail }| view! { <div><dt>{label}</dt><dd><b>{value}</b><span>{detail}</span></dd></div> };
    view! { <dl class="figures">{move || figures.get().into_iter().map(figure).collect_view()}</dl> }.into_any()
}

pub fn cautions(cautions: &[String]) -> AnyView {
    match cautions {
        [] => ().into_any(),
        [only] => view! { <p class="caution">{only.clone()}</p> }.into_any(),
        _ => view! { <ul class="caution">{cautions.iter().map(|caution| view! { <li>{caution.clone()}</li> }).collect_view()}</ul> }.into_any(),
    }
}

/// While jobs run, their progress is on screen. Once they are cancelled, the page itself has to say what it lacks.
pub fn unfinished() -> AnyView {
    let app = crate::app::app();
    caution(move || app.state(|lab| lab.progress()).filter(|progress| progress.is_paused).map(|_| PROVISIONAL.into()))
}

pub fn opening(source: &Source, is_paper: bool) -> AnyView {
    let (lead, basis) = (part(source, |section| section.lead.clone()), part(source, |section| section.basis.clone()));
    let (headline, cautions) = (
        part(source, |section| section.figures.clone()),
        part(source, move |section| if is_paper { section.footnotes() } else { section.cautions.clone() }),
    );
    let heading = match is_paper {
        true => view! { <h2 class="lead">{move || lead.get()}</h2> }.into_any(),
        false => view! { <h1 class="lead">{move || lead.get()}</h1> }.into_any(),
    };
    view! {
        <div class="opening">
            {heading}
            <p class="basis">{live(move || if is_paper { basis.get().into_any() } else { glossed(&basis.read()) })}</p>
            {when(move || !headline.read().is_empty(), move || figures(move || headline.get()))}
            {(!is_paper).then(unfinished)}
            {live(move || self::cautions(&cautions.read()))}
        </div>
    }
    .into_any()
}

pub fn exhibits(source: &Source, is_paper: bool) -> AnyView {
    let list = |is_detail: bool| {
        let (source, ids) = (
            source.clone(),
            part(source, move |section| {
                section
                    .exhibits
                    .iter()
                    .filter(|exhibit| exhibit.is_detail == is_detail)
                    .map(|exhibit| exhibit.id.clone())
                    .collect::<Vec<_>>()
            }),
        );
        let make = move |id: String| {
            let (controls, after) = if is_paper { (().into_any(), ().into_any()) } else { editors::around(&id) };
            let own: Memo<Exhibit> = part(&source, move |section| {
                section.exhibits.iter().find(|exhibit| exhibit.id == id).cloned().unwrap_or_default()
            });
            (exhibit(own, controls, is_paper), after).into_any()
        };
        (ids, move || one_at_a_time(ids, make.clone(), is_paper))
    };
    let ((_, main), (details, more)) = (list(false), list(true));
    let more = if is_paper {
        more()
    } else {
        when(
            move || !details.read().is_empty(),
            move || disclosure("statistics", "Statistics and workings", false, more.clone()),
        )
    };
    (main(), more).into_any()
}

/// Draws each exhibit in a task of its own, so that the page answers in between. Paper must be whole to be printed.
fn one_at_a_time(
    ids: Memo<Vec<String>>,
    make: impl Fn(String) -> AnyView + Send + Sync + 'static,
    is_paper: bool,
) -> AnyView {
    let made = RwSignal::new((!is_paper).then_some(0));
    Effect::new(move || {
        if let Some(count) = made.get() {
            let next = (count + 1 < ids.read_untracked().len()).then_some(count + 1);
            set_timeout(move || made.try_set(next).map_or((), drop), std::time::Duration::from_millis(4));
        }
    });
    let list = each(move || ids.get().into_iter().take(made.get().unwrap_or(usize::MAX)).collect(), make);
    view! { <div class="exhibits" aria-busy=move || made.get().is_some().to_string()>{list}</div> }.into_any()
}
