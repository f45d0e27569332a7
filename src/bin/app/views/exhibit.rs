//! One exhibit: its finding, its chart or table, how it is computed, and ways to take it away.

use super::chart::{PAPER_WIDTH, chart};
use super::fields::button;
use super::layout::{disclosure, group, live, memo, when};
use super::table::{Handling, glossed, table};
use crate::app::{App, app};
use crate::browser;
use customer_equity::internal::chart::{Drawing, draw_with_footnotes};
use customer_equity::internal::export::text;
use customer_equity::internal::report::{Exhibit, Method, glossary};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// `controls` stand between its finding and its content.
pub fn exhibit(exhibit: Memo<Exhibit>, controls: AnyView, is_paper: bool) -> AnyView {
    let id = exhibit.read_untracked().id.clone();
    let (title, finding) = (memo(move || exhibit.read().title.clone()), memo(move || exhibit.read().finding.clone()));
    let (picture, numbers) = (memo(move || exhibit.read().chart.clone()), memo(move || exhibit.read().table.clone()));
    let has_chart = memo(move || picture.read().is_some());
    let handling = match id.as_str() {
        "households" if !is_paper => Handling::Sorted,
        "slipping" if !is_paper => Handling::Linked,
        _ => Handling::Plain,
    };
    let content = [
        when(move || has_chart.get(), move || chart(picture, finding, is_paper)),
        when(
            move || (!has_chart.get() || is_paper && numbers.read().rows() <= 12) && numbers.read().rows() > 0,
            move || table(numbers, title, handling),
        ),
    ];
    let more = match is_paper {
        true => live(move || {
            view! { <p class="hint">{exhibit.read().method.text.clone()}" "{exhibit.read().method.source.clone()}</p> }
                .into_any()
        }),
        false => group(
            "more",
            [
                when(
                    move || has_chart.get(),
                    move || disclosure("reveal", "Table", false, move || table(numbers, title, handling)),
                ),
                disclosure("reveal", "How this is computed", false, move || live(move || method(&exhibit.read()))),
                disclosure("reveal", "Copy or save", false, move || take_away(exhibit, has_chart.get_untracked())),
            ],
        ),
    };
    view! {
        <article class="exhibit" class:half=move || exhibit.read().is_half && !is_paper id=(!is_paper).then_some(id)>
            <h2>{move || title.get()}</h2>
            <p class="finding">{live(move || if is_paper { finding.get().into_any() } else { glossed(&finding.read()) })}</p>
            {controls}{content}{more}
        </article>
    }
    .into_any()
}

fn method(exhibit: &Exhibit) -> AnyView {
    let Method { text, formulas, source } = exhibit.method.clone();
    let headings = exhibit
        .table
        .columns
        .iter()
        .map(|column| column.title.as_str())
        .chain([exhibit.title.as_str()])
        .collect::<Vec<_>>()
        .join(". ");
    let terms = glossary::gloss(&headings).into_iter().filter_map(|(term, definition)| {
        definition.map(|definition| view! { <dt>{term.to_string()}</dt><dd>{definition}</dd> })
    });
    let formulas = formulas.into_iter().map(
        |formula| view! { <div class="formula" tabindex="0" role="group" aria-label="Formula" inner_html=formula /> },
    );
    view! { <div class="method"><p>{text}</p>{formulas.collect_view()}<dl>{terms.collect_view()}</dl><p class="hint">"Source: "{source}"."</p></div> }.into_any()
}

/// An exhibit's chart as it goes into a file: light, and of one width.
pub fn picture_of(app: App, exhibit: &Exhibit, width: f64, footnotes: &[String]) -> Option<Drawing> {
    untrack(|| Some(draw_with_footnotes(exhibit.chart.as_ref()?, width, &app.theme(false), &app.currency(), footnotes)))
}

fn take_away(exhibit: Memo<Exhibit>, has_chart: bool) -> AnyView {
    let app = app();
    let cautions =
        move || app.page.get_untracked().and_then(|page| Some(page.sections.first()?.footnotes())).unwrap_or_default();
    let svg = move || picture_of(app, &exhibit.read_untracked(), PAPER_WIDTH, &cautions()).unwrap_or_default().svg;
    let name = move |ending: &str| format!("{}.{ending}", exhibit.read_untracked().title.replace(['/', ':', '?'], ""));
    let copied = move |is_done: bool| {
        if is_done {
            app.notify("Copied.")
        } else {
            app.complain("the browser did not allow copying", "save it as a file instead")
        }
    };
    let copy_table = move || {
        let [plain, html] = text::clipboard(&exhibit.read_untracked().table, &untrack(|| app.currency()), &cautions());
        spawn_local(async move { copied(browser::copy_table(&plain, &html).await.is_ok()) });
    };
    let mut buttons = vec![button("quiet", "Copy table", copy_table)];
    if has_chart {
        let copy = move |as_png: bool| {
            move || spawn_local(async move { copied(browser::copy_chart(&svg(), as_png).await.is_ok()) })
        };
        let save_png = move || {
            spawn_local(async move {
                match browser::svg_to_png(&svg()).await {
                    Ok(png) => browser::save_file(&name("png"), &png),
                    Err(_) => app.complain("the browser could not make the picture", "save it as SVG instead"),
                }
            });
        };
        buttons.extend([
            button("quiet", "Copy PNG", copy(true)),
            button("quiet", "Copy SVG", copy(false)),
            button("quiet", "Save PNG", save_png),
        ]);
        buttons.push(button("quiet", "Save SVG", move || browser::save_file(&name("svg"), &svg().into())));
    }
    group("row", buttons)
}
