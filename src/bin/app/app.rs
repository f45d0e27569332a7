//! The lab's state as the components read it, and the way that they send it events.

use crate::browser;
use crate::runtime::Runtime;
use customer_equity::internal::input::limits;
use customer_equity::internal::lab::{Control, Device, Event, Fault, Lab, Screen};
use customer_equity::internal::project::{Assumptions, Command, DataFile, Kind, Origin, Project};
use customer_equity::internal::report::Theme;
use customer_equity::internal::session::{Data, Facts, Page, Selection, examples};
use customer_equity::problem::{Problem, Refusal};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::sync::Arc;
use wasm_bindgen::JsCast;

/// Each memo wakes its readers only when its own part of the lab changes.
#[derive(Clone, Copy)]
pub struct App {
    lab: RwSignal<Lab>,
    pub screen: Memo<Screen>,
    pub project: Memo<Option<Arc<Project>>>,
    pub page: Memo<Option<Arc<Page>>>,
    /// The project and the reading that the Data section shows, which may be a draft's.
    pub data_project: Memo<Option<Arc<Project>>>,
    pub data: Memo<Option<Arc<Data>>>,
    pub selection: Memo<Selection>,
    pub fault: Memo<Option<Fault>>,
    /// A short confirmation.
    pub toast: RwSignal<Option<String>>,
    pub is_dark: RwSignal<bool>,
    pub runtime: StoredValue<Runtime, LocalStorage>,
}

pub fn app() -> App {
    expect_context()
}

impl App {
    pub fn new(is_dark: bool) -> Self {
        let device = Device::new(window().navigator().hardware_concurrency() as usize, browser::tab_id());
        let lab = RwSignal::new(Lab::new(device));
        Self {
            lab,
            screen: Memo::new(move |_| lab.read().screen),
            project: shared(lab, |lab| Some(lab.open.as_ref()?.project())),
            page: shared(lab, |lab| lab.open.as_ref()?.page.as_ref()),
            data_project: shared(lab, |lab| Some(lab.data_desk()?.project())),
            data: shared(lab, |lab| Some(&lab.data_desk()?.data)),
            selection: Memo::new(move |_| lab.read().selection.clone()),
            fault: Memo::new(move |_| lab.read().fault.clone()),
            toast: RwSignal::default(),
            is_dark: RwSignal::new(is_dark),
            runtime: StoredValue::new_local(Runtime::default()),
        }
    }

    /// Its reader wakes at every event, so it belongs in a memo.
    pub fn state<T>(self, read: impl FnOnce(&Lab) -> T) -> T {
        self.lab.with(read)
    }

    pub fn facts<T: Default>(self, read: impl FnOnce(&Facts) -> T) -> T {
        self.page.read().as_ref().map(|page| read(&page.facts)).unwrap_or_default()
    }

    pub fn with_project<T: Default>(self, read: impl FnOnce(&Project) -> T) -> T {
        self.project.read().as_deref().map(read).unwrap_or_default()
    }

    pub fn assumptions<T>(self, read: impl FnOnce(&Assumptions) -> T) -> T {
        match self.project.read().as_deref() {
            Some(project) => read(&project.assumptions),
            None => read(&Assumptions::default()),
        }
    }

    pub fn currency(self) -> String {
        self.with_project(|project| project.currency.clone())
    }

    pub fn theme(self, is_dark: bool) -> Theme {
        let colours = self.with_project(|project| project.colours.clone());
        if colours.is_empty() {
            return Theme { is_dark, brands: Vec::new() };
        }
        Theme {
            is_dark,
            brands: self.facts(|facts| facts.brands.iter().map(|own| colours.get(&own.id).copied()).collect()),
        }
    }

    pub fn send(self, event: Event) {
        let effects = self.lab.try_update(|lab| lab.update(event, js_sys::Date::now())).unwrap_or_default();
        let (files, is_settled) = self.lab.with_untracked(|lab| (lab.files(), lab.stage().is_none()));
        self.carry_out(effects, &files, is_settled);
    }

    /// It comes from the control that is acting, if one is.
    pub fn edit(self, command: Command) {
        let control: Option<Control> = self.runtime.with_value(|runtime| runtime.acting);
        self.send(Event::Edit(command, control));
    }

    /// For an edit that the acting control cannot even put as a command.
    pub fn refuse(self, refusal: Refusal) {
        let control = self.runtime.with_value(|runtime| runtime.acting).map(|control| control.id);
        self.send(Event::Alert(Some(Fault { control, refusal })));
    }

    pub fn select(self, change: impl FnOnce(&mut Selection)) {
        let mut selection = self.selection.get_untracked();
        change(&mut selection);
        self.send(Event::Select(selection));
    }

    pub fn complain(self, fault: &str, hint: &str) {
        self.alert(Problem::new(fault, hint).into());
    }

    fn alert(self, refusal: Refusal) {
        self.send(Event::Alert(Some(Fault { control: None, refusal })));
    }

    pub fn notify(self, text: &str) {
        self.toast.set(Some(text.into()));
        set_timeout(move || self.toast.set(None), std::time::Duration::from_secs(3));
    }

    /// Hands `then` the file as the lab will know it, unless it is past the limit.
    pub fn upload(self, file: web_sys::File, then: impl FnOnce(DataFile)) {
        let name = file.name();
        match limits::FILE_BYTES.check(file.size() as usize) {
            Ok(()) => then(DataFile { name, origin: Origin::Upload(self.hold(file.into())) }),
            Err(refusal) => self.alert(refusal.in_file(&name)),
        }
    }

    pub fn open(self, kind: Kind, file: web_sys::File) {
        if self.may_discard() {
            self.upload(file, |file| self.send(Event::Open { file, kind }));
        }
    }

    pub fn open_example(self, kind: Kind, seed: u32) {
        if self.may_discard() {
            let file = DataFile { name: examples::name(kind, seed, ".csv"), origin: Origin::Example { kind, seed } };
            self.send(Event::Open { file, kind });
        }
    }

    /// With no slot, what this tab was keeping before it was reloaded.
    pub fn open_kept(self, slot: Option<String>) {
        if !self.may_discard() {
            return;
        }
        spawn_local(async move {
            let was_chosen = slot.is_some();
            match browser::load_kept(slot).await.ok().filter(|copy| copy.is_object()) {
                Some(copy) => {
                    let copy: browser::KeptCopy = copy.unchecked_into();
                    let file =
                        DataFile { name: "kept.celab".into(), origin: Origin::Upload(self.hold(copy.project())) };
                    self.send(Event::OpenKept { slot: copy.slot(), file, work: copy.work() });
                }
                None if was_chosen => self
                    .complain("that analysis is no longer on this device", "open its project file, if you saved one"),
                None => {}
            }
        });
    }

    fn may_discard(self) -> bool {
        !self.lab.with_untracked(Lab::is_unsaved)
            || browser::confirm("Your changes are not saved. Open another anyway?")
    }
}

/// A part that is replaced and never changed, so that its address tells whether it is the same.
fn shared<T: Send + Sync + 'static>(lab: RwSignal<Lab>, part: fn(&Lab) -> Option<&Arc<T>>) -> Memo<Option<Arc<T>>> {
    Memo::new_with_compare(
        move |_| part(&lab.read()).cloned(),
        |old, new| {
            old.and_then(Option::as_ref).map(Arc::as_ptr) != new.and_then(Option::as_ref).map(Arc::as_ptr)
                || old.is_none()
        },
    )
}
