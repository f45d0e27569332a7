//! The whole analysis as it prints, with the workbook and the deck beside it.

use super::exhibit::picture_of;
use super::fields::{button, colour, file_button, guarded_button};
use super::layout::{each, each_index, group, hint, memo, when};
use super::section;
use crate::app::{App, app};
use crate::browser;
use customer_equity::internal::export::{Document, Picture};
use customer_equity::internal::input::panel::WHOLE_BUSINESS;
use customer_equity::internal::input::words::stem;
use customer_equity::internal::lab::Event;
use customer_equity::internal::project::{BrandId, Command};
use customer_equity::internal::report::{Ink, Topic};
use customer_equity::internal::session::Office;
use leptos::prelude::*;
use leptos::task::spawn_local;

const SLIDE_WIDTH: f64 = 900.0;

pub fn report() -> AnyView {
    let app = app();
    let is_ready = memo(move || {
        let is_final = app.page.read().as_ref().is_some_and(|page| page.topic == Topic::Report && !page.is_pending());
        is_final && app.state(|lab| lab.open.as_ref().is_some_and(|desk| !desk.is_busy()))
    });
    let is_ready = move || is_ready.get();
    let export = move |with_slides: bool| {
        move || {
            spawn_local(async move {
                match compile(app, with_slides).await {
                    Some(office) => app.send(Event::Write(office)),
                    None => app.complain("the browser could not make the pictures", "try again, or remove the logo"),
                }
            });
        }
    };
    let exports = group(
        "row",
        [
            guarded_button("primary", "PowerPoint deck", is_ready, export(true)),
            guarded_button("primary", "Excel workbook", is_ready, export(false)),
            guarded_button("primary", "Print, or save as PDF", is_ready, || drop(window().print())),
        ],
    );
    let page = move |index: usize| {
        let (source, title) = (section::of_page(index), move || {
            app.page.get().and_then(|page| Some(page.sections.get(index)?.title.clone()))
        });
        let has_lead = move || {
            app.page.get().is_some_and(|page| page.sections.get(index).is_some_and(|section| !section.lead.is_empty()))
        };
        let (exhibits, opening) =
            (section::exhibits(&source, true), when(has_lead, move || section::opening(&source, true)));
        view! { <section><p class="eyebrow">{title}</p>{opening}{exhibits}</section> }.into_any()
    };
    let logo = move || {
        app.with_project(|project| project.logo.clone())
            .map(|png| view! { <img class="logo" alt="Logo" src=format!("data:image/png;base64,{png}") /> })
    };
    view! {
        <div class="off-paper">
            <h1 class="lead">"Take the whole analysis with you."</h1>
            <p class="basis">"The deck has a finding as each slide's title, and the workbook has real numbers and native charts. They are ready once the background calculations finish."</p>
            {exports}
            {section::unfinished()}
            <article class="exhibit"><h2>"Colours and logo"</h2>{style()}</article>
        </div>
        <div class="paper">
            <div class="cover"><div><h2 class="title">"Customer equity"</h2><p>{move || title(app)}</p></div>{logo}</div>
            {each_index(move || app.page.get().filter(|page| page.topic == Topic::Report).map_or(0, |page| page.sections.len()), page)}
        </div>
    }
    .into_any()
}

fn title(app: App) -> String {
    app.with_project(|project| stem(&project.dataset().file.name).into())
}

fn style() -> AnyView {
    let app = app();
    let brands = move || {
        app.facts(|facts| {
            let name = |name: &str| {
                if name == WHOLE_BUSINESS && facts.brands.len() == 1 { "The business" } else { name }.to_string()
            };
            facts.brands.iter().filter(|own| own.market_share.is_some()).map(|own| (own.id, name(&own.name))).collect()
        })
    };
    let picker = move |(id, name): (BrandId, String)| {
        let number = move || app.facts(|facts| facts.brands.iter().position(|own| own.id == id).unwrap_or(0));
        colour(
            name,
            move || app.theme(false).css(Ink::Brand(number())),
            move |chosen| app.edit(Command::Colour(id, chosen)),
        )
    };
    let add_logo = move |file: web_sys::File| {
        spawn_local(async move {
            match browser::read_logo(&file).await {
                Ok(png) => app.edit(Command::Logo(png.as_string().map(Into::into))),
                Err(_) => app.complain("this file cannot be read as a picture", "use a PNG, JPEG or SVG file"),
            }
        });
    };
    let buttons = group(
        "row",
        [
            file_button("button", "Add a logo", add_logo),
            when(
                move || app.with_project(|project| project.logo.is_some()),
                move || button("quiet", "Remove the logo", move || app.edit(Command::Logo(None))),
            ),
            when(
                move || app.with_project(|project| !project.colours.is_empty()),
                move || button("quiet", "Standard colours", move || app.edit(Command::StandardColours)),
            ),
        ],
    );
    group(
        "stack",
        [
            hint("A brand keeps its colour on every chart and in every export."),
            group("row", [each(brands, picker)]),
            buttons,
        ],
    )
}

async fn compile(app: App, with_slides: bool) -> Option<Office> {
    let (page, project) = (app.page.get_untracked()?, app.project.get_untracked()?);
    let logo = match &project.logo {
        Some(png) => Some(serde_wasm_bindgen::from_value(browser::logo_picture(png).await.ok()?).ok()?),
        None => None,
    };
    let document = Box::new(untrack(|| Document {
        title: title(app),
        currency: project.currency.clone(),
        sections: page.sections.clone(),
        theme: app.theme(false),
        logo,
    }));
    if !with_slides {
        return Some(Office::Workbook(document));
    }
    let mut pictures = Vec::new();
    for drawing in page
        .sections
        .iter()
        .flat_map(|section| &section.exhibits)
        .filter_map(|exhibit| picture_of(app, exhibit, SLIDE_WIDTH, &[]))
    {
        let png = js_sys::Uint8Array::from(browser::svg_to_png(&drawing.svg).await.ok()?).to_vec();
        pictures.push(Picture { png, aspect: drawing.width / drawing.height });
    }
    Some(Office::Deck(document, pictures))
}
