//! The page's state, and its conversation with the workers.

mod downloads;
mod history;
mod keeping;
mod link;
mod opening;
mod pool;

pub use keeping::{Keeping, Kept};
pub use opening::Origin;
pub use pool::Progress;

use customer_equity::problem::{Problem, Refusal};
use customer_equity::report::{Theme, Topic};
use customer_equity::session::{Data, Facts, Focus, Page, PanelFacts, Reply, Request, Settings, SurveyFacts};
use leptos::prelude::*;
use link::Link;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Screen {
    Home,
    Lesson,
    Analysis(Topic),
}

#[derive(Clone, Copy)]
pub struct Lab {
    pub screen: RwSignal<Screen>,
    /// Of the file in use.
    pub data: RwSignal<Option<Arc<Data>>>,
    /// Of a file that gives no analysis yet. The one in use stays as it is meanwhile.
    pub draft: RwSignal<Option<Arc<Data>>>,
    pub settings: RwSignal<Settings>,
    pub focus: RwSignal<Focus>,
    pub page: RwSignal<Option<Arc<Page>>>,
    /// What the user is waiting for.
    pub stage: RwSignal<Option<String>>,
    pub is_updating: RwSignal<bool>,
    pub progress: RwSignal<Option<Progress>>,
    pub alert: RwSignal<Option<Refusal>>,
    /// A short confirmation.
    pub toast: RwSignal<Option<String>>,
    pub history: RwSignal<history::History>,
    pub is_unsaved: RwSignal<bool>,
    pub keeping: RwSignal<Keeping>,
    pub is_dark: RwSignal<bool>,
    inner: StoredValue<Inner, LocalStorage>,
}

#[derive(Default)]
struct Inner {
    /// The worker that holds the analysis in use.
    main: Option<opening::Connection>,
    /// Counts its changes.
    reign: u32,
    /// The one before it, after a cancel, until its file has been read again. The file may have changed on disk.
    fallback: Option<opening::Connection>,
    draft: Option<opening::Connection>,
    opening: Option<Rc<Link>>,
    /// Started with the page, so that the first click finds a worker ready.
    spare: Option<Rc<Link>>,
    rehearsal: Option<Rc<Link>>,
    /// The last settings that gave results.
    accepted: Settings,
    /// Whether something changed while a page was being made.
    is_stale: bool,
    /// Restarts since the last page, so that a fault that recurs does not loop.
    restarts: u8,
    pool: pool::Pool,
    autosave: keeping::Autosave,
    /// Files that the user is waiting for.
    downloads: Vec<Rc<downloads::Download>>,
}

pub fn lab() -> Lab {
    expect_context()
}

impl Lab {
    pub fn new(is_dark: bool) -> Self {
        Self {
            screen: RwSignal::new(Screen::Home),
            data: RwSignal::default(),
            draft: RwSignal::default(),
            settings: RwSignal::default(),
            focus: RwSignal::default(),
            page: RwSignal::default(),
            stage: RwSignal::default(),
            is_updating: RwSignal::default(),
            progress: RwSignal::default(),
            alert: RwSignal::default(),
            toast: RwSignal::default(),
            history: RwSignal::default(),
            is_unsaved: RwSignal::default(),
            keeping: RwSignal::default(),
            is_dark: RwSignal::new(is_dark),
            inner: StoredValue::new_local(Inner::default()),
        }
    }

    pub fn go(self, screen: Screen) {
        if self.screen.get_untracked() != screen {
            self.screen.set(screen);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        self.refresh();
    }

    pub fn look(self, change: impl FnOnce(&mut Focus)) {
        self.focus.update(change);
        self.refresh();
    }

    pub fn complain(self, fault: &str, hint: &str) {
        self.alert.set(Some(Problem::new(fault, hint).into()));
    }

    pub fn notify(self, text: &str) {
        self.toast.set(Some(text.into()));
        set_timeout(move || self.toast.set(None), std::time::Duration::from_secs(3));
    }

    pub fn survey<T: Default>(self, read: impl FnOnce(&SurveyFacts) -> T) -> T {
        if let Some(Facts::Survey(facts)) = self.page.read().as_deref().map(|page| &page.facts) {
            read(facts)
        } else {
            T::default()
        }
    }

    pub fn panel<T: Default>(self, read: impl FnOnce(&PanelFacts) -> T) -> T {
        if let Some(Facts::Panel(facts)) = self.page.read().as_deref().map(|page| &page.facts) {
            read(facts)
        } else {
            T::default()
        }
    }

    pub fn theme(self, is_dark: bool) -> Theme {
        let (page, settings) = (self.page.read(), self.settings.read());
        let brands = page.iter().flat_map(|page| page.facts.brands()).filter(|_| !settings.colours.is_empty());
        Theme { is_dark, brands: brands.map(|brand| settings.colours.get(brand).copied()).collect() }
    }

    /// Asks for the section on screen. One request is out at a time, so a dragged slider never builds a queue.
    fn refresh(self) {
        let (Screen::Analysis(topic), Some(_)) = (self.screen.get_untracked(), self.main_link()) else { return };
        let is_busy = self.is_updating.get_untracked();
        self.inner.update_value(|inner| inner.is_stale = is_busy);
        if is_busy {
            return;
        }
        self.is_updating.set(true);
        let sent = self.settings.get_untracked();
        let request = Request::Show {
            settings: Box::new(Settings { logo: None, ..sent.clone() }),
            topic,
            focus: self.focus.get_untracked(),
            workers: self.workers(),
        };
        self.ask_main(&request, move |reply, inputs| {
            self.is_updating.set(false);
            let (accepted, is_stale) = self.inner.with_value(|inner| (inner.accepted.clone(), inner.is_stale));
            match reply {
                Reply::Shown(page, tickets) => {
                    self.inner.update_value(|inner| (inner.accepted, inner.restarts) = (sent.clone(), 0));
                    self.page.set(Some(Arc::new(*page)));
                    self.dispatch(tickets, inputs);
                    if sent != accepted {
                        self.autosave(false);
                    }
                }
                // What is on screen must be what the controls say, so a refused change is taken back.
                Reply::Refused(refusal) if !is_stale => {
                    self.alert.set(Some(refusal));
                    if sent != accepted {
                        self.settings.set(accepted);
                        self.refresh();
                    }
                }
                _ => {}
            }
            if is_stale {
                self.refresh();
            }
        });
    }

    /// A reply that comes once another worker has taken over is dropped.
    fn ask_main(self, request: &Request, on_reply: impl Fn(Reply, Vec<web_sys::File>) + 'static) {
        let (Some(link), reign) = (self.main_link(), self.inner.with_value(|inner| inner.reign)) else { return };
        link.send(request, &[], move |reply, files| {
            if self.inner.with_value(|inner| inner.reign == reign) {
                on_reply(reply, files);
            }
        });
    }

    /// Returns the one before.
    fn set_main(self, main: Option<opening::Connection>) -> Option<opening::Connection> {
        self.is_updating.set(false);
        self.resume_keeping();
        let replace = |inner: &mut Inner| {
            (inner.reign, inner.fallback) = (inner.reign + 1, None);
            std::mem::replace(&mut inner.main, main)
        };
        self.inner.try_update_value(replace).flatten()
    }

    fn main_link(self) -> Option<Rc<Link>> {
        self.inner.with_value(|inner| inner.main.as_ref().map(|main| main.link.clone()))
    }

    /// A worker that holds no data, and stays the spare.
    pub fn spare_link(self) -> Rc<Link> {
        self.inner.with_value(|inner| inner.spare.clone()).unwrap_or_else(|| {
            let link = Link::new();
            link.on_death(move || self.inner.update_value(|inner| inner.spare = None));
            self.inner.update_value(|inner| inner.spare = Some(link.clone()));
            link
        })
    }

    fn take_link(self) -> Rc<Link> {
        let link = self.spare_link();
        self.inner.update_value(|inner| (inner.spare, inner.rehearsal) = (None, None));
        link
    }
}
