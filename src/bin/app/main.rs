//! The page. It shows what the workers send, and does no estimation of its own.

mod browser;
mod data;
mod editors;
mod lab;
mod views;

use customer_equity::report::Topic;
use lab::{Lab, Screen};
use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;

fn main() {
    mount_to_body(|| {
        let prefers_dark =
            window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches());
        let lab = Lab::new(prefers_dark);
        provide_context(lab);
        listen(lab);
        route(lab);
        Effect::new(move || {
            let theme = if lab.is_dark.get() { "dark" } else { "light" };
            document().document_element().and_then(|root| root.set_attribute("data-theme", theme).ok());
        });
        lab.spare_link();
        lab.rehearse();
        lab.open_kept(None);
        views::shell::shell()
    });
}

fn listen(lab: Lab) {
    window_event_listener(ev::beforeunload, move |event| {
        if lab.is_unsaved.get_untracked() {
            event.prevent_default();
        }
    });
    window_event_listener(ev::keydown, move |event| {
        let field = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
        let is_typing = field.is_some_and(|field| field.matches("textarea, input[type=text]").unwrap_or(false));
        if (event.ctrl_key() || event.meta_key()) && !is_typing && matches!(event.key().as_str(), "z" | "Z" | "y") {
            event.prevent_default();
            lab.step(event.key() != "y" && !event.shift_key());
        }
    });
    // Left alone, a file dropped anywhere else would replace the page.
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        views::home::open_dropped(lab, lab.data.get_untracked().map(|data| data.kind()).unwrap_or_default(), &event)
    });
    browser::on_forgotten(&browser::callback(move || lab.forgotten()));
}

/// Keeps the address in step with the screen, so that the browser's Back button stays inside the page.
fn route(lab: Lab) {
    let follow = move || {
        let (hash, data) = (window().location().hash().unwrap_or_default(), lab.data.get_untracked());
        let topics = data.map_or(if lab.draft.get_untracked().is_some() { &[Topic::Data][..] } else { &[] }, |data| {
            data.kind().topics()
        });
        let mut screens = topics.iter().copied().map(Screen::Analysis).chain([Screen::Lesson]);
        lab.go(screens.find(|&screen| address(screen) == hash).unwrap_or(Screen::Home));
    };
    follow();
    window_event_listener(ev::hashchange, move |_| follow());
    Effect::new(move || {
        let (wanted, hash) = (address(lab.screen.get()), window().location().hash().unwrap_or_default());
        if hash != wanted && !(hash.is_empty() && wanted == "#start") {
            window().location().set_hash(&wanted).ok();
        }
    });
}

pub fn address(screen: Screen) -> String {
    match screen {
        Screen::Home => "#start".into(),
        Screen::Lesson => "#lesson".into(),
        Screen::Analysis(topic) => format!("#{}", topic.title().to_lowercase().replace(' ', "-")),
    }
}
