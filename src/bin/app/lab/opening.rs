//! Opening a file in a worker of its own, which takes over only once it has an analysis.

use super::link::Link;
use super::{Keeping, Lab, Screen};
use customer_equity::jobs::Workers;
use customer_equity::problem::Refusal;
use customer_equity::report::Topic;
use customer_equity::session::{Data, EXAMPLE_SEED, Focus, Kind, Mapping, Reply, Request, Settings};
use leptos::prelude::*;
use std::rc::Rc;
use std::sync::Arc;
use web_sys::File;

#[derive(Clone)]
pub enum Origin {
    Example(u32),
    /// The data or a project, and perhaps a second file that goes with it.
    Files(Vec<File>),
}

#[derive(Clone)]
pub struct Connection {
    pub link: Rc<Link>,
    origin: Origin,
    /// The last mapping that worked.
    mapping: Mapping,
    purpose: Purpose,
    /// Those that a file or project which awaits an answer is to start with.
    settings: Option<Settings>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Another analysis.
    Fresh,
    /// One that was kept on this device.
    Kept,
    /// The same analysis, on data read anew.
    Reread,
    /// The same analysis, after its worker was lost.
    Restart,
}

const STOPPED: &str = "the calculation stopped unexpectedly, perhaps for want of memory";
const OPEN_AGAIN: &str = "your settings are still here: under Data, open the file as the next wave";

impl Lab {
    pub fn open(self, kind: Kind, origin: Origin) {
        if self.may_discard() {
            let settings = matches!(origin, Origin::Files(_)).then(|| self.fresh_settings());
            self.start(origin, Mapping::detected(kind), settings, Purpose::Fresh);
        }
    }

    /// Runs the examples unseen. The browser then compiles the engine while the user reads, and not, on every core,
    /// while the page draws their first result.
    pub fn rehearse(self) {
        let link = Link::new();
        for kind in [Kind::Survey, Kind::Panel] {
            let open = Request::OpenExample { mapping: Mapping::detected(kind), seed: EXAMPLE_SEED, settings: None };
            let (settings, topic, focus, workers) =
                (Box::default(), kind.first_result(), Focus::default(), Workers::default());
            link.send(&open, &[], |_, _| ());
            link.send(&Request::Show { settings, topic, focus, workers }, &[], move |_, _| {
                self.inner.update_value(|inner| drop(inner.rehearsal.take_if(|_| kind == Kind::Panel)));
            });
        }
        self.inner.update_value(|inner| inner.rehearsal = Some(link));
    }

    pub(super) fn may_discard(self) -> bool {
        !self.is_unsaved.get_untracked()
            || window()
                .confirm_with_message("Your changes to the open analysis are not saved. Open another anyway?")
                .unwrap_or(false)
    }

    /// The file that the Data section shows, and where it came from.
    pub fn shown_data(self) -> Option<Arc<Data>> {
        self.draft.get().or_else(|| self.data.get())
    }

    pub fn shown_origin(self) -> Option<Origin> {
        self.shown_connection().map(|connection| connection.origin)
    }

    /// Reads files under a mapping and the settings as they are: another sheet, say, or the next wave.
    pub fn reread(self, origin: Origin, mapping: Mapping) {
        let purpose =
            self.inner.with_value(|inner| inner.draft.as_ref().map_or(Purpose::Reread, |draft| draft.purpose));
        self.start(origin, mapping, Some(self.settings_for(purpose)), purpose);
    }

    pub fn map(self, mapping: Mapping) {
        self.ask_to_read(|settings| Request::Map { mapping, settings }, &[]);
    }

    /// An answer that names another sheet needs the file itself again.
    pub fn answer(self, mapping: Mapping) {
        let shown = untrack(|| self.shown_data()).and_then(|data| data.preview().sheet.clone());
        match (mapping.location().sheet, self.shown_origin()) {
            (Some(sheet), Some(origin)) if shown.as_ref().is_some_and(|shown| *shown != sheet) => {
                self.reread(origin, mapping)
            }
            _ => self.map(mapping),
        }
    }

    pub fn remap(self, saved: File) {
        self.ask_to_read(Request::Remap, &[saved]);
    }

    pub fn discard_draft(self) {
        self.inner.update_value(|inner| inner.draft = None);
        self.draft.set(None);
        self.go(self.data.get_untracked().map_or(Screen::Home, |data| Screen::Analysis(data.kind().first_result())));
    }

    pub fn restore_mapping(self) {
        self.shown_connection().into_iter().for_each(|connection| self.map(connection.mapping));
    }

    /// Stops what the user is waiting for, and leaves the analysis as it was.
    pub fn cancel(self) {
        self.stage.set(None);
        if self.inner.try_update_value(|inner| inner.opening.take()).flatten().is_some() {
            return;
        }
        if self.inner.try_update_value(|inner| std::mem::take(&mut inner.downloads).len()) > Some(0) {
            return;
        }
        if self.draft.get_untracked().is_some() {
            return self.discard_draft();
        }
        if let Some(page) = self.page.get_untracked() {
            self.screen.set(Screen::Analysis(page.topic));
        }
        let busy = self.restart();
        self.inner.update_value(|inner| inner.fallback = busy);
    }

    fn fresh_settings(self) -> Settings {
        Settings { currency: self.settings.read_untracked().currency.clone(), ..Settings::default() }
    }

    fn settings_for(self, purpose: Purpose) -> Settings {
        match self.inner.with_value(|inner| inner.draft.as_ref().and_then(|draft| draft.settings.clone())) {
            Some(saved) => saved,
            None if purpose == Purpose::Fresh => self.fresh_settings(),
            None => self.settings.get_untracked(),
        }
    }

    fn shown_connection(self) -> Option<Connection> {
        self.inner.with_value(|inner| inner.draft.clone().or(inner.main.clone()))
    }

    pub(super) fn start(self, origin: Origin, mapping: Mapping, settings: Option<Settings>, purpose: Purpose) {
        self.fall_back();
        let (link, settings) = (self.take_link(), settings.map(Box::new));
        let (request, files) = match &origin {
            Origin::Example(seed) => {
                (Request::OpenExample { mapping: mapping.clone(), seed: *seed, settings }, &[][..])
            }
            Origin::Files(files) => {
                (Request::Open { mapping: mapping.clone(), settings: settings.unwrap_or_default() }, &files[..])
            }
        };
        // Whatever was being opened is dropped, and its worker with it.
        self.inner.update_value(|inner| inner.opening = Some(link.clone()));
        self.stage.set(Some("Starting".into()));
        if purpose != Purpose::Restart {
            self.alert.set(None);
        }
        link.on_death(move || {
            self.fail(customer_equity::problem::Problem::new(STOPPED, "try again, or use a smaller file").into())
        });
        let opened = origin.clone();
        link.send(&request, files, move |reply, _| match reply {
            Reply::Stage(stage) => self.stage.set(Some(stage)),
            Reply::Read(data, settings) => {
                let link = self.inner.try_update_value(|inner| inner.opening.take()).flatten();
                link.into_iter().for_each(|link| {
                    self.adopt(
                        Connection { link, origin: opened.clone(), mapping: mapping.clone(), purpose, settings: None },
                        (*data).clone(),
                        (*settings).clone(),
                    )
                });
            }
            Reply::Refused(refusal) => self.fail(refusal),
            _ => {}
        });
    }

    fn fail(self, mut refusal: Refusal) {
        self.inner.update_value(|inner| inner.opening = None);
        self.stage.set(None);
        if self.fall_back() {
            return;
        }
        if self.is_restarting() {
            refusal.problems.iter_mut().for_each(|problem| problem.hint = OPEN_AGAIN.into());
        }
        self.alert.set(Some(refusal));
    }

    /// Goes back to the worker that was cancelled, if there is one.
    fn fall_back(self) -> bool {
        let Some(fallback) = self.inner.try_update_value(|inner| inner.fallback.take()).flatten() else { return false };
        self.set_main(Some(fallback));
        self.refresh();
        true
    }

    fn ask_to_read(self, request: impl FnOnce(Box<Settings>) -> Request, files: &[File]) {
        let Some(connection) = self.shown_connection() else { return };
        let is_draft = self.draft.get_untracked().is_some();
        let settings = self.settings_for(if is_draft { connection.purpose } else { Purpose::Reread });
        self.stage.set(Some("Checking the data".into()));
        self.alert.set(None);
        let link = Rc::as_ptr(&connection.link);
        connection.link.send(&request(Box::new(settings)), files, move |reply, _| match reply {
            // A cancelled worker that has read the file anew is no longer the one to fall back on.
            _ if !is_draft && self.main_link().is_none_or(|main| Rc::as_ptr(&main) != link) => {
                self.inner.update_value(|inner| drop(inner.fallback.take_if(|_| reply.is_last())));
            }
            Reply::Stage(stage) => self.stage.set(Some(stage)),
            Reply::Read(data, settings) => match self.inner.with_value(|inner| inner.draft.clone()) {
                Some(draft) if is_draft => self.adopt(draft, *data, *settings),
                _ => self.update_main(*data, *settings),
            },
            Reply::Refused(refusal) => self.fail(refusal),
            _ => {}
        });
    }

    fn update_main(self, data: Data, settings: Settings) {
        self.stage.set(None);
        if data.refusal.is_none() {
            self.inner.update_value(|inner| {
                inner.main.iter_mut().for_each(|main| main.mapping = data.mapping());
                inner.accepted = settings.clone();
            });
            self.replace_settings(settings);
            self.is_unsaved.set(true);
            self.stop_jobs();
            self.autosave(true);
        }
        self.data.set(Some(Arc::new(data)));
        self.refresh();
    }

    /// Makes a worker the main one if it has an analysis, and else the draft.
    fn adopt(self, connection: Connection, data: Data, settings: Settings) {
        let (purpose, was_draft) = (connection.purpose, self.draft.get_untracked().is_some());
        self.stage.set(None);
        if data.refusal.is_some() {
            connection.link.on_death(move || {
                self.discard_draft();
                self.complain(STOPPED, "open the file again, or use a smaller one");
            });
            let settings = (data.is_stored || purpose == Purpose::Fresh).then_some(settings);
            self.inner.update_value(|inner| inner.draft = Some(Connection { settings, ..connection }));
            self.draft.set(Some(Arc::new(data)));
            return self.go(Screen::Analysis(Topic::Data));
        }
        connection.link.on_death(move || self.recover());
        let is_pending = was_draft
            && matches!(self.screen.get_untracked(), Screen::Analysis(Topic::Data))
            && self.inner.with_value(|inner| {
                inner.draft.as_ref().is_some_and(|draft| Rc::ptr_eq(&draft.link, &connection.link))
            });
        // What was guessed is shown before the results are.
        let topic =
            if is_pending || !data.is_plain() && !data.is_stored { Topic::Data } else { data.kind().first_result() };
        self.set_main(Some(Connection { mapping: data.mapping(), settings: None, ..connection }));
        self.inner.update_value(|inner| (inner.draft, inner.accepted) = (None, settings.clone()));
        self.draft.set(None);
        self.stop_jobs();
        match purpose {
            Purpose::Restart => self.data.set(Some(Arc::new(data))),
            Purpose::Reread => self.update_main(data, settings),
            Purpose::Fresh | Purpose::Kept => {
                self.page.set(None);
                self.data.set(Some(Arc::new(data)));
                self.settings.set(settings);
                self.focus.set(Default::default());
                self.history.set(Default::default());
                self.is_unsaved.set(is_pending);
                self.set_keeping(if purpose == Purpose::Kept { Keeping::Saved } else { Keeping::Off }, false);
                self.screen.set(Screen::Analysis(topic));
                window().scroll_to_with_x_and_y(0.0, 0.0);
            }
        }
        self.refresh();
    }

    fn recover(self) {
        let restarts = self.inner.try_update_value(|inner| {
            inner.restarts += 1;
            inner.restarts
        });
        if restarts > Some(1) {
            // The same section would stop it again.
            self.screen.set(Screen::Analysis(Topic::Data));
        }
        if restarts > Some(2) {
            self.set_main(None);
            return self.complain(STOPPED, OPEN_AGAIN);
        }
        self.complain(STOPPED, "it has been restarted from your last results; check your latest change");
        self.restart();
    }

    /// Opens the file again with the last settings that worked, and returns the worker that had it.
    fn restart(self) -> Option<Connection> {
        let (main, accepted) = (self.set_main(None)?, self.inner.with_value(|inner| inner.accepted.clone()));
        self.inner.update_value(|inner| inner.downloads.clear());
        self.settings.set(accepted.clone());
        self.start(main.origin.clone(), main.mapping.clone(), Some(accepted), Purpose::Restart);
        Some(main)
    }

    pub fn is_restarting(self) -> bool {
        self.data.read().is_some() && self.main_link().is_none()
    }
}
