//! Form controls. Each reads its value through a closure and reports changes through another.

use super::layout::{Getter, Reader, Setter, Writer, memo};
use super::wire::Wire;
use crate::browser;
use leptos::prelude::*;
use std::sync::Arc;

pub fn button(class: &'static str, label: impl Into<String>, act: impl Reader<()>) -> AnyView {
    guarded_button(class, label, || true, act)
}

pub fn guarded_button(
    class: &'static str,
    label: impl Into<String>,
    is_enabled: impl Reader<bool>,
    act: impl Reader<()>,
) -> AnyView {
    fn boxed(class: &'static str, label: String, is_enabled: Getter<bool>, act: Getter<()>) -> AnyView {
        view! { <button type="button" class=class disabled=move || !is_enabled() on:click=move |_| act()>{label}</button> }.into_any()
    }
    boxed(class, label.into(), Arc::new(is_enabled), Arc::new(act))
}

/// A button for an edit that may be refused.
pub fn edit_button(class: &'static str, label: &str, edit: impl Reader<()>) -> AnyView {
    let wire = Wire::new();
    (button(class, label, move || wire.act(false, &edit, || ())), wire.fault()).into_any()
}

pub fn file_button(class: &'static str, label: &'static str, take: impl Writer<web_sys::File>) -> AnyView {
    fn boxed(class: &'static str, label: &'static str, take: Setter<web_sys::File>) -> AnyView {
        let chosen = move |event| {
            let input = event_target::<web_sys::HtmlInputElement>(&event);
            let file = browser::first_file(input.files());
            // So that choosing the same file again, once it is mended, counts as a change.
            input.set_value("");
            if let Some(file) = file {
                take(file);
            }
        };
        view! { <label class=class>{label}<input type="file" class="unseen" on:change=chosen /></label> }.into_any()
    }
    boxed(class, label, Arc::new(take))
}

pub fn check(label: impl Into<String>, is_on: impl Reader<bool>, set: impl Writer<bool>) -> AnyView {
    fn boxed(label: String, is_on: Memo<bool>, set: Setter<bool>) -> AnyView {
        let wire = Wire::new();
        let changed = move |event| {
            let input = event_target::<web_sys::HtmlInputElement>(&event);
            let is_checked = input.checked();
            wire.act(
                false,
                || set(is_checked),
                move || input.set_checked(is_on.try_get_untracked().unwrap_or_default()),
            );
        };
        view! { <label class="check"><input type="checkbox" prop:checked=move || is_on.get() on:change=changed /><span>{label}</span></label>{wire.fault()} }.into_any()
    }
    boxed(label.into(), memo(is_on), Arc::new(set))
}

/// A label that starts with `~` is read out but not shown. A fault stands outside it, and so is no part of the name.
fn labelled(label: String, control: AnyView, fault: AnyView) -> AnyView {
    let (class, label) = label.strip_prefix('~').map_or(("label", label.as_str()), |label| ("unseen", label));
    view! { <div class="field"><label><span class=class>{label.to_string()}</span>{control}</label>{fault}</div> }
        .into_any()
}

pub fn text(label: impl Into<String>, value: impl Reader<String>, set: impl Writer<String>) -> AnyView {
    fn boxed(label: String, value: Memo<String>, set: Setter<String>) -> AnyView {
        let wire = Wire::new();
        let changed = move |event| {
            let input = event_target::<web_sys::HtmlInputElement>(&event);
            let typed = input.value();
            let text = typed.trim().into();
            let reset = move || {
                if input.value() == typed {
                    input.set_value(&value.try_get_untracked().unwrap_or_default());
                }
            };
            wire.act(false, || set(text), reset);
        };
        labelled(
            label,
            view! { <input type="text" prop:value=move || value.get() on:change=changed /> }.into_any(),
            wire.fault(),
        )
    }
    boxed(label.into(), memo(value), Arc::new(set))
}

pub fn lines(label: &str, value: RwSignal<String>) -> AnyView {
    let area = view! { <textarea rows="5" prop:value=move || value.get() on:input=move |event| value.set(event_target_value(&event)) /> };
    labelled(label.into(), area.into_any(), ().into_any())
}

pub fn colour(label: String, value: impl Reader<String>, set: impl Writer<u32>) -> AnyView {
    let changed = move |event| {
        if let Ok(colour) = u32::from_str_radix(event_target_value(&event).trim_start_matches('#'), 16) {
            set(colour);
        }
    };
    labelled(label, view! { <input type="color" prop:value=value on:change=changed /> }.into_any(), ().into_any())
}

/// A choice among values, each with its wording.
pub fn choice<T: Clone + PartialEq + Send + Sync + 'static>(
    label: impl Into<String>,
    options: impl Reader<Vec<(T, String)>>,
    value: impl Reader<T>,
    set: impl Writer<T>,
) -> AnyView {
    fn boxed(label: String, wordings: Memo<Vec<String>>, chosen: Memo<Option<usize>>, pick: Setter<usize>) -> AnyView {
        let wire = Wire::new();
        let option = move |(index, wording): (usize, String)| {
            view! { <option prop:selected=move || chosen.get() == Some(index)>{wording}</option> }
        };
        let changed = move |event| {
            let select = event_target::<web_sys::HtmlSelectElement>(&event);
            let Ok(index) = usize::try_from(select.selected_index()) else { return };
            let reset = move || select.set_selected_index(chosen.try_get_untracked().flatten().unwrap_or(0) as i32);
            wire.act(false, || pick(index), reset);
        };
        let select = view! { <select on:change=changed>{move || wordings.get().into_iter().enumerate().map(option).collect_view()}</select> };
        labelled(label, select.into_any(), wire.fault())
    }
    let options: Getter<Vec<(T, String)>> = Arc::new(options);
    let [listed, searched] = [options.clone(), options.clone()];
    let chosen = move || {
        let value = value();
        searched().iter().position(|(option, _)| *option == value)
    };
    let pick = move |index| {
        if let Some((option, _)) = options().into_iter().nth(index) {
            set(option);
        }
    };
    let wordings = memo(move || listed().into_iter().map(|(_, wording)| wording).collect());
    boxed(label.into(), wordings, memo(chosen), Arc::new(pick))
}

/// Names as options, after one for none if `none` has its wording.
pub fn named(none: &str, names: impl IntoIterator<Item = String>) -> Vec<(Option<String>, String)> {
    (!none.is_empty())
        .then(|| (None, none.into()))
        .into_iter()
        .chain(names.into_iter().map(|name| (Some(name.clone()), name)))
        .collect()
}

pub fn worded<T: Clone>(options: &[(T, &str)]) -> Vec<(T, String)> {
    options.iter().map(|(value, wording)| (value.clone(), wording.to_string())).collect()
}

/// `limits` are its lowest value, its highest and its step.
pub fn slider(
    label: impl Into<String>,
    limits: impl Reader<[f64; 3]>,
    value: impl Reader<f64>,
    wording: impl Reader<String>,
    set: impl Writer<f64>,
) -> AnyView {
    fn boxed(
        label: String,
        limits: Memo<[f64; 3]>,
        value: Getter<f64>,
        wording: Memo<String>,
        set: Setter<f64>,
    ) -> AnyView {
        // The value is set after the limits, or the browser would clamp it to the old ones.
        let position = move || limits.with(|_| value());
        let wire = Wire::new();
        let moved = move |event| {
            if let Ok(value) = event_target_value(&event).parse() {
                wire.act(true, || set(value), || ());
            }
        };
        view! {
            <label class="slider">
                <span class="label">{label}</span>
                <span class="reading" aria-hidden="true">{move || wording.get()}</span>
                <input type="range" min=move || limits.get()[0] max=move || limits.get()[1] step=move || limits.get()[2] prop:value=position
                    aria-valuetext=move || wording.get() on:input=moved />
                {wire.fault()}
            </label>
        }
        .into_any()
    }
    boxed(label.into(), memo(limits), Arc::new(value), memo(wording), Arc::new(set))
}
