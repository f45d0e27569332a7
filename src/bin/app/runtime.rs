//! Carries out the lab's effects in the browser, and holds what only the browser can: files, and the controls in play.

use crate::app::App;
use crate::browser;
use customer_equity::internal::jobs::Packed;
use customer_equity::internal::lab::{Control, Effect, Event, Program, WorkerId};
use customer_equity::internal::project::FileId;
use leptos::prelude::{UpdateValue, WithValue};
use leptos::task::spawn_local;
use std::collections::{BTreeMap, BTreeSet};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

#[derive(Default)]
pub struct Runtime {
    files: BTreeMap<FileId, Blob>,
    last_file: u32,
    on_reply: JsValue,
    on_death: JsValue,
    /// The control whose handler is running.
    pub acting: Option<Control>,
    pub last_control: u32,
    /// The controls that are on the page.
    pub controls: BTreeSet<u32>,
    /// Each puts a control back to the value in force, once its edit has been taken or refused.
    pub resets: Vec<Box<dyn FnOnce()>>,
}

impl App {
    pub fn listen(self) {
        let on_reply = move |worker: u32, reply: Vec<u8>, files: Vec<Blob>| {
            let (worker, files) = (WorkerId(worker), files.into_iter().map(|file| self.hold(file)).collect());
            self.send(Packed(reply).open().map_or(Event::Died(worker), |reply| Event::Replied {
                worker,
                reply,
                files,
            }));
        };
        let on_death = move |worker: u32| self.send(Event::Died(WorkerId(worker)));
        self.runtime.update_value(|runtime| {
            runtime.on_reply = Closure::<dyn Fn(u32, Vec<u8>, Vec<Blob>)>::new(on_reply).into_js_value();
            runtime.on_death = Closure::<dyn Fn(u32)>::new(on_death).into_js_value();
        });
        let on_removed = move |slot: Option<String>| self.send(Event::Removed(slot));
        browser::on_removed(&Closure::<dyn Fn(Option<String>)>::new(on_removed).into_js_value());
    }

    /// It is let go after the first event that leaves the lab with no use for it.
    pub fn hold(self, file: Blob) -> FileId {
        let mut id = FileId(0);
        self.runtime.update_value(|runtime| {
            runtime.last_file += 1;
            id = FileId(runtime.last_file);
            runtime.files.insert(id, file);
        });
        id
    }

    pub fn carry_out(self, effects: Vec<Effect>, needed: &BTreeSet<FileId>, is_settled: bool) {
        for effect in effects {
            self.perform(effect);
        }
        let mut resets = Vec::new();
        self.runtime.update_value(|runtime| {
            runtime.files.retain(|id, _| needed.contains(id));
            if is_settled {
                resets = std::mem::take(&mut runtime.resets);
            }
        });
        for reset in resets {
            reset();
        }
    }

    fn perform(self, effect: Effect) {
        let blob = |id: FileId| self.runtime.with_value(|runtime| runtime.files.get(&id).cloned());
        match effect {
            Effect::Start(worker, program) => {
                let name = if program == Program::Engine { "worker" } else { "formats" };
                self.runtime.with_value(|own| browser::start_worker(worker.0, name, &own.on_reply, &own.on_death));
            }
            Effect::Send { worker, request, file } => {
                browser::send_to_worker(worker.0, Packed::new(&request).0[..].into(), file.and_then(blob))
            }
            Effect::Stop(worker) => browser::stop_worker(worker.0),
            Effect::Download { name, file } => browser::save_file(&name, &blob(file).into()),
            Effect::Claim(slot) => {
                let claim = JsFuture::from(browser::claim_slot(&slot));
                spawn_local(async move {
                    let is_granted = claim.await.is_ok_and(|answer| answer.is_truthy());
                    self.send(Event::Claimed { slot, is_granted });
                });
            }
            Effect::Store { slot, name, work, data } => {
                let storing = JsFuture::from(browser::store_work(&slot, &name, blob(work), data.and_then(blob)));
                spawn_local(async move {
                    let is_done = storing.await.is_ok();
                    self.send(Event::Stored { slot, is_done });
                });
            }
            Effect::Release => browser::release_slot(),
            Effect::Delete(slot) => {
                let deleting = JsFuture::from(browser::delete_slot(&slot));
                spawn_local(async move {
                    if deleting.await.is_err() {
                        self.complain(
                            "the copy on this device could not be deleted",
                            "clear this site's data in the browser's settings",
                        );
                    }
                });
            }
        }
    }
}
