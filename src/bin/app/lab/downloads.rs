//! Files for the user to take away.

use super::Lab;
use super::link::Link;
use crate::browser;
use customer_equity::session::{Export, Reply, Request};
use leptos::prelude::*;
use std::rc::Rc;

/// The worker that is writing a file. Dropping this cancels the download.
pub struct Download(Rc<Link>);

impl Lab {
    pub fn download(self, export: Export) {
        self.write(export, || ());
    }

    pub fn save_project(self) {
        let (settings, data) = (self.settings.get_untracked(), self.data.get_untracked());
        self.write(Export::Project(Box::new(settings.clone())), move || {
            // What was changed meanwhile is not in the file.
            if settings == *self.settings.read_untracked() && data == *self.data.read_untracked() {
                self.is_unsaved.set(false);
            }
        });
    }

    fn write(self, export: Export, then: impl Fn() + 'static) {
        let needs_data = matches!(export, Export::Project(_) | Export::Mapping | Export::People(..));
        let download = Rc::new(Download(self.main_link().filter(|_| needs_data).unwrap_or_else(|| self.own_link())));
        self.inner.update_value(|inner| inner.downloads.push(download.clone()));
        self.stage.set(Some("Writing the file".into()));
        let awaited = Rc::downgrade(&download);
        download.0.send(&Request::Export(export), &[], move |reply, files| {
            let Some(download) = awaited.upgrade() else { return };
            self.inner.update_value(|inner| inner.downloads.retain(|other| !Rc::ptr_eq(other, &download)));
            self.stage.set(None);
            if let Reply::Refused(refusal) = reply {
                self.alert.set(Some(refusal));
            }
            for file in files {
                browser::save_file(&file.name(), &file);
                then();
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
}
