//! One worker, and the requests that await its replies. Dropping the link ends the worker.

use crate::browser;
use customer_equity::jobs::Packed;
use customer_equity::session::{Reply, Request};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use web_sys::{File, MessageEvent, Worker};

/// Gets each reply, with the files that came before it.
type OnReply = Rc<dyn Fn(Reply, Vec<File>)>;

pub struct Link {
    worker: Worker,
    /// A worker answers in order.
    waiting: RefCell<VecDeque<OnReply>>,
    files: RefCell<Vec<File>>,
    on_death: RefCell<Option<Box<dyn FnOnce()>>>,
    listeners: [Closure<dyn Fn(JsValue)>; 2],
}

impl Link {
    pub fn new() -> Rc<Self> {
        let link = Rc::new_cyclic(|weak: &Weak<Self>| {
            let listen = |heed: fn(&Self, JsValue)| {
                let weak = weak.clone();
                Closure::new(move |event| {
                    weak.upgrade().into_iter().for_each(|link| heed(&link, JsValue::clone(&event)))
                })
            };
            Self {
                worker: browser::start_worker(),
                waiting: RefCell::default(),
                files: RefCell::default(),
                on_death: RefCell::default(),
                listeners: [listen(Self::receive), listen(|link, _| link.die())],
            }
        });
        link.worker.set_onmessage(Some(link.listeners[0].as_ref().unchecked_ref()));
        link.worker.set_onerror(Some(link.listeners[1].as_ref().unchecked_ref()));
        link
    }

    /// Requests that were waiting then get no reply.
    pub fn on_death(&self, react: impl FnOnce() + 'static) {
        self.on_death.replace(Some(Box::new(react)));
    }

    pub fn send(&self, request: &Request, files: &[File], on_reply: impl Fn(Reply, Vec<File>) + 'static) {
        self.waiting.borrow_mut().push_back(Rc::new(on_reply));
        let envelope = js_sys::Object::new();
        let request = js_sys::Uint8Array::from(&Packed::new(request).0[..]);
        let posted = js_sys::Reflect::set(&envelope, &"request".into(), &request).and_then(|_| {
            js_sys::Reflect::set(&envelope, &"files".into(), &files.iter().collect::<js_sys::Array>())?;
            self.worker.post_message(&envelope)
        });
        if posted.is_err() {
            self.die();
        }
    }

    fn receive(&self, event: JsValue) {
        let bytes = match event.unchecked_into::<MessageEvent>().data().dyn_into::<File>() {
            Ok(file) => return self.files.borrow_mut().push(file),
            Err(bytes) => js_sys::Uint8Array::new(&bytes),
        };
        let Some(reply) = Packed(bytes.to_vec()).open::<Reply>() else { return self.die() };
        let on_reply = if reply.is_last() {
            self.waiting.borrow_mut().pop_front()
        } else {
            self.waiting.borrow().front().cloned()
        };
        if let Some(on_reply) = on_reply {
            on_reply(reply, self.files.take());
        }
    }

    fn die(&self) {
        self.worker.terminate();
        self.waiting.borrow_mut().clear();
        if let Some(react) = self.on_death.take() {
            react();
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
