//! The copy that the user may choose to keep on this device.

use super::opening::Purpose;
use super::{Inner, Lab, Origin};
use crate::browser;
use customer_equity::session::{Export, Kind, Mapping, Request, Settings};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use std::time::Duration;
use wasm_bindgen::JsCast;
use web_sys::File;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Keeping {
    #[default]
    Off,
    Saving,
    Saved,
    Failed,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    pub id: String,
    pub name: String,
    pub saved_at: String,
}

#[derive(Default)]
pub struct Autosave {
    timer: Option<TimeoutHandle>,
    /// Whether the data must be stored too, and not only the settings.
    needs_data: bool,
    /// While a save is under way: whether it has the data.
    storing: Option<bool>,
}

impl Lab {
    /// With `deletes`, turning it off also removes this analysis from the device.
    pub fn set_keeping(self, keeping: Keeping, deletes: bool) {
        let was_on = self.keeping.get_untracked() != Keeping::Off;
        self.keeping.set(keeping);
        match keeping {
            Keeping::Saving => self.autosave(true),
            Keeping::Off if was_on => {
                self.is_unsaved.update(|is_unsaved| *is_unsaved |= deletes);
                spawn_local(async move {
                    if browser::stop_keeping(deletes).await.is_err() {
                        self.complain(
                            "the copy on this device could not be deleted",
                            "clear this site's data in the browser's settings",
                        );
                    }
                });
            }
            _ => {}
        }
    }

    pub(super) fn autosave(self, with_data: bool) {
        if self.keeping.get_untracked() == Keeping::Off {
            return;
        }
        self.keeping.set(Keeping::Saving);
        let timer = set_timeout_with_handle(move || self.store(), Duration::from_millis(300)).ok();
        self.inner.update_value(|inner| {
            inner.autosave.needs_data |= with_data;
            std::mem::replace(&mut inner.autosave.timer, timer).iter().for_each(TimeoutHandle::clear);
        });
    }

    /// One at a time, so that an earlier save never lands on a later one.
    fn store(self) {
        let with_data = self.inner.try_update_value(|inner| {
            let Autosave { needs_data, storing, .. } = &mut inner.autosave;
            (storing.is_none() && inner.main.is_some()).then(|| *storing.insert(std::mem::take(needs_data)))
        });
        match with_data.flatten() {
            Some(true) => self.export(Export::KeptCopy, move |project, _| self.store_with(Some(project))),
            Some(false) => self.store_with(None),
            None => {}
        }
    }

    fn store_with(self, project: Option<File>) {
        let name = self.data.get_untracked().map(|data| data.preview().file.clone()).unwrap_or_default();
        self.export(Export::Settings, move |file, settings| {
            let (name, project) = (name.clone(), project.clone());
            spawn_local(async move {
                let is_off = self.keeping.get_untracked() == Keeping::Off;
                let is_kept = is_off || browser::keep_work(&name, project, &file).await.is_ok();
                self.stored(is_kept.then_some(settings));
            });
        });
    }

    /// Hands `then` the file, and the settings in it.
    fn export(self, export: fn(Box<Settings>) -> Export, then: impl Fn(File, Settings) + 'static) {
        let settings = self.inner.with_value(|inner| inner.accepted.clone());
        self.ask_main(&Request::Export(export(Box::new(settings.clone()))), move |_, mut files| match files.pop() {
            Some(file) => then(file, settings.clone()),
            None => self.stored(None),
        });
    }

    fn stored(self, kept: Option<Settings>) {
        let is_behind = self.inner.try_update_value(|Inner { autosave, accepted, .. }| {
            autosave.storing = None;
            autosave.needs_data |= kept.is_none();
            autosave.needs_data || kept.as_ref() != Some(accepted)
        });
        match kept {
            _ if self.keeping.get_untracked() == Keeping::Off => {}
            None => {
                self.keeping.set(Keeping::Failed);
                self.is_unsaved.set(true);
                self.complain(
                    "your work could not be kept on this device; its storage may be full or blocked",
                    "choose Save project, to keep it as a file",
                );
            }
            Some(_) if is_behind == Some(true) => self.store(),
            Some(kept) if kept == *self.settings.read_untracked() => {
                self.keeping.set(Keeping::Saved);
                self.is_unsaved.set(false);
            }
            Some(_) => {}
        }
    }

    /// For a new main worker: a save that the last one had in hand is never answered.
    pub(super) fn resume_keeping(self) {
        self.inner.update_value(|inner| inner.autosave.needs_data |= inner.autosave.storing.take() == Some(true));
        if self.keeping.get_untracked() == Keeping::Saving {
            self.autosave(false);
        }
    }

    /// With no id, what this tab was keeping before it was reloaded.
    pub fn open_kept(self, id: Option<String>) {
        if !self.may_discard() {
            return;
        }
        spawn_local(async move {
            let was_chosen = id.is_some();
            let files: Vec<_> =
                browser::load_kept(id).await.iter().flat_map(js_sys::Array::from).map(JsCast::unchecked_into).collect();
            if !files.is_empty() {
                // From here on the tab's saves go to the one that is being opened.
                self.keeping.set(Keeping::Off);
                self.start(Origin::Files(files), Mapping::detected(Kind::Survey), None, Purpose::Kept);
            } else if was_chosen {
                self.complain("that analysis is no longer on this device", "open its project file, if you saved one");
            }
        });
    }

    /// After this tab or another has forgotten everything.
    pub fn forgotten(self) {
        if self.keeping.get_untracked() != Keeping::Off {
            self.keeping.set(Keeping::Off);
            self.is_unsaved.set(true);
        }
    }
}
