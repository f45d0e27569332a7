//! The whole analysis as it prints, with the workbook and the deck beside it.

use super::exhibit::picture_of;
use super::fields::{button, colour, each, each_index, file_button, group, guarded_button, hint, when};
use super::section;
use crate::browser;
use crate::lab::{Lab, lab};
use customer_equity::export::{Document, Picture};
use customer_equity::input::words::stem;
use customer_equity::report::{Ink, Topic};
use customer_equity::session::{Export, Facts};
use leptos::prelude::*;
use leptos::task::spawn_local;

const SLIDE_WIDTH: f64 = 900.0;

pub fn report() -> AnyView {
    let lab = lab();
    let is_ready =
        move || lab.progress.read().as_ref().is_none_or(|progress| progress.is_paused) && !lab.is_updating.get();
    let export = move |with_slides: bool| {
        move || {
            spawn_local(async move {
                match compile(lab, with_slides).await {
                    Some(export) => lab.download(export),
                    None => lab.complain("the browser could not make the pictures", "try again, or remove the logo"),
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
            lab.page.get().and_then(|page| Some(page.sections.get(index)?.title.clone()))
        });
        let has_lead = move || {
            lab.page.get().is_some_and(|page| page.sections.get(index).is_some_and(|section| !section.lead.is_empty()))
        };
        let (exhibits, opening) =
            (section::exhibits(&source, true), when(has_lead, move || section::opening(&source, true)));
        view! { <section><p class="eyebrow">{title}</p>{opening}{exhibits}</section> }.into_any()
    };
    let logo = move || {
        lab.settings
            .read()
            .logo
            .as_ref()
            .map(|png| view! { <img class="logo" alt="Logo" src=format!("data:image/png;base64,{png}") /> })
    };
    view! {
        <div class="off-paper">
            <h1 class="lead">"Take the whole analysis with you."</h1>
            <p class="basis">"The deck has a finding as each slide's title, and the workbook has real numbers and native charts. They are ready once the background calculations finish."</p>
            {exports}
            <article class="exhibit"><h2>"Colours and logo"</h2>{style()}</article>
        </div>
        <div class="paper">
            <div class="cover"><div><h2 class="title">"Customer equity"</h2><p>{move || title(lab)}</p></div>{logo}</div>
            {each_index(move || lab.page.get().filter(|page| page.topic == Topic::Report).map_or(0, |page| page.sections.len()), page)}
        </div>
    }
    .into_any()
}

fn title(lab: Lab) -> String {
    lab.data.get().map(|data| stem(&data.preview().file).into()).unwrap_or_default()
}

fn style() -> AnyView {
    let lab = lab();
    let brands = move || {
        lab.page.get().map_or_else(Vec::new, |page| match &page.facts {
            Facts::Survey(facts) => facts.assumptions.brands.clone(),
            Facts::Panel(facts) => facts.fitted.clone(),
        })
    };
    let picker = move |brand: String| {
        let (label, name) = (brand.clone(), brand.clone());
        let number = move || {
            lab.page.get().and_then(|page| page.facts.brands().iter().position(|other| *other == name)).unwrap_or(0)
        };
        colour(
            label,
            move || lab.theme(false).css(Ink::Brand(number())),
            move |chosen| lab.edit(|settings| settings.colours.extend([(brand.clone(), chosen)])),
        )
    };
    let add_logo = move |files: Vec<web_sys::File>| {
        spawn_local(async move {
            match browser::read_logo(&files[0]).await {
                Ok(png) => lab.edit(|settings| settings.logo = png.as_string()),
                Err(_) => lab.complain("this file cannot be read as a picture", "use a PNG, JPEG or SVG file"),
            }
        });
    };
    let buttons = group(
        "row",
        [
            file_button("button", "Add a logo", add_logo),
            when(
                move || lab.settings.read().logo.is_some(),
                move || button("quiet", "Remove the logo", move || lab.edit(|settings| settings.logo = None)),
            ),
            when(
                move || !lab.settings.read().colours.is_empty(),
                move || button("quiet", "Standard colours", move || lab.edit(|settings| settings.colours.clear())),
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

async fn compile(lab: Lab, with_slides: bool) -> Option<Export> {
    let (page, settings) = (lab.page.get_untracked()?, lab.settings.get_untracked());
    let logo = match &settings.logo {
        Some(png) => Some(serde_wasm_bindgen::from_value(browser::logo_picture(png).await.ok()?).ok()?),
        None => None,
    };
    let document = Box::new(untrack(|| Document {
        title: title(lab),
        currency: settings.currency,
        sections: page.sections.clone(),
        theme: lab.theme(false),
        logo,
    }));
    if !with_slides {
        return Some(Export::Workbook(document));
    }
    let mut pictures = Vec::new();
    for drawing in page
        .sections
        .iter()
        .flat_map(|section| &section.exhibits)
        .filter_map(|exhibit| picture_of(lab, exhibit, SLIDE_WIDTH, &[]))
    {
        let png = js_sys::Uint8Array::from(browser::svg_to_png(&drawing.svg).await.ok()?).to_vec();
        pictures.push(Picture { png, aspect: drawing.width / drawing.height });
    }
    Some(Export::Deck(document, pictures))
}
