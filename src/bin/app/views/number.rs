//! A field for a number that is typed.

use super::layout::{Getter, Reader, Setter, Writer, memo};
use super::wire::{self, Wire};
use customer_equity::internal::bounds::MONEY;
use customer_equity::internal::report::Format;
use leptos::prelude::*;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

/// Left empty, it is unset.
#[derive(Clone)]
pub struct Number {
    label: String,
    format: Format,
    range: RangeInclusive<f64>,
    unit: Option<Getter<String>>,
    /// What holds while it is empty.
    fallback: Option<Getter<String>>,
    is_placeholder: bool,
    follows_typing: bool,
}

/// How long typing must pause before the results follow.
const PAUSE: Duration = Duration::from_millis(350);

impl Number {
    pub fn new(label: impl Into<String>, format: Format, range: RangeInclusive<f64>) -> Self {
        let field = Self {
            label: label.into(),
            format,
            range,
            unit: None,
            fallback: None,
            is_placeholder: false,
            follows_typing: true,
        };
        if matches!(format, Format::Percent(_)) { field.unit(|| "%".into()) } else { field }
    }

    pub fn money(label: impl Into<String>) -> Self {
        let app = crate::app::app();
        Self::new(label, Format::Money, MONEY.range).unit(move || app.currency())
    }

    pub fn unit(self, unit: impl Reader<String>) -> Self {
        Self { unit: Some(Arc::new(unit)), ..self }
    }

    pub fn or(self, fallback: impl Reader<f64>) -> Self {
        let format = self.format;
        Self { fallback: Some(Arc::new(move || format.editable(fallback()))), ..self }
    }

    pub fn or_say(self, wording: &'static str) -> Self {
        Self { fallback: Some(Arc::new(|| wording.into())), ..self }
    }

    /// Marks the fallback as a stand-in for a figure that only the user knows.
    pub fn placeholder(self) -> Self {
        Self { is_placeholder: true, ..self }
    }

    /// For a change that is too costly, or too upsetting, to make for a half-typed number.
    pub fn on_change_only(self) -> Self {
        Self { follows_typing: false, ..self }
    }

    pub fn relabelled(&self, label: String) -> Self {
        Self { label, ..self.clone() }
    }

    pub fn view(self, value: impl Reader<Option<f64>>, set: impl Writer<Option<f64>>) -> AnyView {
        self.boxed(memo(value), Arc::new(set))
    }

    fn boxed(self, value: Memo<Option<f64>>, set: Setter<Option<f64>>) -> AnyView {
        let Self { label, format, range, unit, fallback, is_placeholder, follows_typing } = self;
        // What is being typed, which the value must not overwrite, and why the last text was not used.
        let (typed, unread) = (RwSignal::new(None::<String>), RwSignal::new(None::<String>));
        let (wire, timer, (low, high)) = (Wire::new(), StoredValue::new(None::<TimeoutHandle>), range.into_inner());
        let read = move |text: &str| match format.read(text) {
            _ if text.trim().is_empty() => Ok(None),
            Some(number) if (low..=high).contains(&number) => Ok(Some(number)),
            _ if low < -1e10 => Err("Enter a number, such as 2.5 or 1,200.".into()),
            _ if high > 1e10 => Err(format!("Enter a number from {} up, such as 2,500 or 1.2m.", format.editable(low))),
            _ if low > 0.0 && low < 1e-6 => Err(format!("Enter a number above 0, up to {}.", format.editable(high))),
            _ => Err(format!("Enter a number from {} to {}.", format.editable(low), format.editable(high))),
        };
        let stop_timer = move || {
            if let Some(Some(timer)) = timer.try_update_value(Option::take) {
                timer.clear();
            }
        };
        on_cleanup(stop_timer);
        let set_later = set.clone();
        let on_input = move |event| {
            let (text, set) = (event_target_value(&event), set_later.clone());
            stop_timer();
            if follows_typing && let Ok(Some(number)) = read(&text) {
                timer.set_value(
                    set_timeout_with_handle(move || wire.act(true, || set(Some(number)), || ()), PAUSE).ok(),
                );
            }
            typed.set(Some(text));
            unread.set(None);
        };
        let on_change = move |event| {
            let text = event_target_value(&event);
            stop_timer();
            match read(&text) {
                Ok(number) => {
                    let reset = move || {
                        typed.try_update(|typed| typed.take_if(|typed| *typed == text));
                    };
                    wire.act(true, || set(number), reset);
                }
                Err(reason) => {
                    unread.set(Some(format!("“{}” was not used. {reason}", text.trim())));
                    typed.set(None);
                }
            }
        };
        // The message is about a text, and goes once the user has moved on.
        let app = crate::app::app();
        Effect::watch(move || (app.data_project.track(), app.screen.track()), move |_, _, _| unread.set(None), false);
        let fault = memo(move || unread.get().or_else(|| wire.refusal()));
        let is_standing_in = move || is_placeholder && value.get().is_none();
        view! {
            <div class="field" class:stand-in=is_standing_in>
                <label>
                    <span class="label">{label}{move || is_standing_in().then(|| view! { <span class="badge">"placeholder"</span> })}</span>
                    <span class="entry">
                        <input type="text" inputmode=if low < 0.0 { "text" } else { "decimal" } autocomplete="off" aria-invalid=move || fault.read().is_some().to_string()
                            placeholder=move || fallback.as_ref().map(|fallback| fallback())
                            prop:value=move || typed.get().unwrap_or_else(|| value.get().map(|value| format.editable(value)).unwrap_or_default())
                            on:input=on_input on:change=on_change />
                        {unit.map(|unit| view! { <span class="unit">{move || unit()}</span> })}
                    </span>
                </label>
                {move || fault.get().map(wire::fault)}
            </div>
        }
        .into_any()
    }
}
