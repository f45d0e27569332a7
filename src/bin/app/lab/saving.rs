//! Files for the user to take away, and the copy that they may choose to keep on this device.

use super::link::Link;
use super::opening::Purpose;
use super::{Lab, Origin};
use crate::browser;
use customer_equity::session::{Export, Kind, Mapping, Reply, Request};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use std::rc::Rc;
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
}

/// The worker that is writing a file. Dropping this cancels the download.
pub struct Download(Rc<Link>);

impl Lab {
    pub fn download(self, export: Export) {
        let is_project = matches!(export, Export::Project(_));
        let needs_data = is_project || matches!(export, Export::Mapping | Export::Settings(_) | Export::People(..));
        let download = Rc::new(Download(self.main_link().filter(|_| needs_data).unwrap_or_else(|| self.own_link())));
        self.inner.update_value(|inner| inner.downloads.push(download.clone()));
        self.stage.set(Some("Writing the file".into()));
        let awaited = Rc::downgrade(&download);
        download.0.send(&Request::Export(export), &[], move |reply, files| {
            let Some(download) = awaited.upgrade() else { return };
            self.inner.update_value(|inner| inner.downloads.retain(|other| !Rc::ptr_eq(other, &download)));
            self.stage.set(None);
            if let Some(file) = self.written(reply, files) {
                browser::save_file(&file.name(), &file);
                self.is_unsaved.update(|is_unsaved| *is_unsaved &= !is_project);
            }
        });
    }

    fn own_link(self) -> Rc<Link> {
        let link = self.take_link();
        link.on_death(move || {
            self.inner.update_value(|inner| inner.downloads.clear());
            self.stage.set(None);
            self.complain("writing the file stopped unexpectedly", "try again; your analysis is as it was");
        });
        link
    }

    fn written(self, reply: Reply, mut files: Vec<File>) -> Option<File> {
        if let Reply::Refused(refusal) = reply {
            self.alert.set(Some(refusal));
        }
        files.pop()
    }

    /// `then` gets the file, unless it could not be made.
    fn export(self, export: Export, then: impl Fn(File) + 'static) {
        let Some(main) = self.main_link() else { return };
        main.send(&Request::Export(export), &[], move |reply, files| {
            self.written(reply, files).into_iter().for_each(&then)
        });
    }

    pub fn save_project(self) {
        self.download(Export::Project(Box::new(self.settings.get_untracked())));
    }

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

    fn store(self) {
        let settings = Box::new(self.inner.with_value(|inner| inner.accepted.clone()));
        let (stored, name) =
            (settings.clone(), self.data.get_untracked().map(|data| data.preview().file.clone()).unwrap_or_default());
        let with_project = move |project: Option<File>| {
            let (name, stored) = (name.clone(), stored.clone());
            self.export(Export::Settings(stored.clone()), move |file| {
                let (name, project, stored) = (name.clone(), project.clone(), stored.clone());
                spawn_local(async move {
                    if self.keeping.get_untracked() != Keeping::Off {
                        let is_kept = browser::keep_work(&name, project, &file).await.is_ok();
                        self.stored(is_kept, *stored == *self.settings.read_untracked());
                    }
                });
            });
        };
        match self.inner.try_update_value(|inner| std::mem::take(&mut inner.autosave.needs_data)) {
            Some(true) => self.export(Export::Project(settings), move |file| with_project(Some(file))),
            _ => with_project(None),
        }
    }

    fn stored(self, is_kept: bool, is_current: bool) {
        if !is_kept {
            self.inner.update_value(|inner| inner.autosave.needs_data = true);
            self.keeping.set(Keeping::Failed);
            self.is_unsaved.set(true);
            self.complain(
                "your work could not be kept on this device; its storage may be full or blocked",
                "choose Save project, to keep it as a file",
            );
        } else if is_current && self.keeping.get_untracked() != Keeping::Off {
            self.keeping.set(Keeping::Saved);
            self.is_unsaved.set(false);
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
