//! Ties a control to the edits that it makes, so that a refusal shows beside it and puts its value back.

use super::layout::live;
use crate::app::{App, app};
use customer_equity::internal::lab::Control;
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub struct Wire {
    app: App,
    id: u32,
}

impl Wire {
    pub fn new() -> Self {
        let (app, mut id) = (app(), 0);
        app.runtime.update_value(|runtime| {
            runtime.last_control += 1;
            id = runtime.last_control;
            runtime.controls.insert(id);
        });
        on_cleanup(move || {
            app.runtime.try_update_value(|runtime| runtime.controls.remove(&id));
        });
        Self { app, id }
    }

    /// Runs a control's handler, and `reset` once whatever it asked for has been taken or refused.
    pub fn act(self, is_gradual: bool, handler: impl FnOnce(), reset: impl FnOnce() + 'static) {
        let runtime = self.app.runtime;
        runtime.update_value(|runtime| runtime.acting = Some(Control { id: self.id, is_gradual }));
        untrack(handler);
        runtime.update_value(|runtime| runtime.acting = None);
        if untrack(|| self.app.state(|lab| lab.stage().is_none())) {
            reset();
        } else {
            runtime.update_value(|runtime| runtime.resets.push(Box::new(reset)));
        }
    }

    pub fn refusal(self) -> Option<String> {
        self.app
            .fault
            .read()
            .as_ref()
            .filter(|fault| fault.control == Some(self.id))
            .map(|fault| fault.refusal.in_words())
    }

    pub fn fault(self) -> AnyView {
        live(move || self.refusal().map(fault).into_any())
    }
}

pub fn fault(text: String) -> AnyView {
    view! { <span class="fault" role="alert">{text}</span> }.into_any()
}
