//! The page. It shows the lab's state and sends it events, and decides nothing of its own.

mod app;
mod browser;
mod data;
mod editors;
mod runtime;
mod views;

use app::App;
use customer_equity::internal::lab::{Event, Lab, Screen};
use customer_equity::internal::project::Kind;
use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;

fn main() {
    mount_to_body(|| {
        let prefers_dark =
            window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches());
        let app = App::new(prefers_dark);
        provide_context(app);
        app.listen();
        listen_to_window(app);
        route(app);
        Effect::new(move || {
            let theme = if app.is_dark.get() { "dark" } else { "light" };
            document().document_element().and_then(|root| root.set_attribute("data-theme", theme).ok());
        });
        app.send(Event::Started);
        app.open_kept(None);
        views::shell::shell()
    });
}

fn listen_to_window(app: App) {
    window_event_listener(ev::beforeunload, move |event| {
        if untrack(|| app.state(Lab::is_unsaved)) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::keydown, move |event| {
        let field = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
        let is_typing = field.is_some_and(|field| field.matches("textarea, input[type=text]").unwrap_or(false));
        let is_analysis = matches!(app.screen.get_untracked(), Screen::Analysis(_));
        let is_shortcut = (event.ctrl_key() || event.meta_key()) && matches!(event.key().as_str(), "z" | "Z" | "y");
        if is_shortcut && is_analysis && !is_typing {
            event.prevent_default();
            app.send(if event.key() == "y" || event.shift_key() { Event::Redo } else { Event::Undo });
        }
    });
    // Left alone, a file dropped anywhere else would replace the page.
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        views::home::open_dropped(app, untrack(|| app.with_project(|project| project.kind())), &event)
    });
}

/// Keeps the address in step with the screen, so that the browser's Back button stays inside the page.
fn route(app: App) {
    let show_address = move || {
        let (wanted, hash) = (address(app.screen.get()), window().location().hash().unwrap_or_default());
        if hash != wanted && !(hash.is_empty() && wanted == "#start") {
            window().location().set_hash(&wanted).ok();
        }
    };
    let follow = move || {
        let hash = window().location().hash().unwrap_or_default();
        let topics = [Kind::Survey, Kind::Panel].into_iter().flat_map(Kind::topics);
        let mut screens = topics.copied().map(Screen::Analysis).chain([Screen::Lesson]);
        app.send(Event::Go(screens.find(|&screen| address(screen) == hash).unwrap_or(Screen::Home)));
        untrack(show_address);
    };
    follow();
    window_event_listener(ev::hashchange, move |_| follow());
    Effect::new(move || {
        show_address();
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
}

pub fn address(screen: Screen) -> String {
    match screen {
        Screen::Home => "#start".into(),
        Screen::Lesson => "#lesson".into(),
        Screen::Analysis(topic) => format!("#{}", topic.title().to_lowercase().replace(' ', "-")),
    }
}
