//! Form controls. Each reads its value through a closure and reports changes through another.

use crate::browser;
use customer_equity::report::Format;
use leptos::prelude::*;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

pub trait Reader<T>: Fn() -> T + Send + Sync + 'static {}
impl<T, F: Fn() -> T + Send + Sync + 'static> Reader<T> for F {}

pub trait Writer<T>: Fn(T) + Send + Sync + 'static {}
impl<T, F: Fn(T) + Send + Sync + 'static> Writer<T> for F {}

type Getter<T> = Arc<dyn Reader<T>>;
type Setter<T> = Arc<dyn Writer<T>>;

/// A number that is typed. Left empty, it is unset.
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

/// A value that wakes its readers only when it changes.
pub fn memo<T: PartialEq + Send + Sync + 'static>(read: impl Reader<T>) -> Memo<T> {
    fn boxed<T: PartialEq + Send + Sync + 'static>(read: Getter<T>) -> Memo<T> {
        Memo::new(move |_| read())
    }
    boxed(Arc::new(read))
}

/// A view that is made again whenever what it reads changes.
pub fn live(make: impl Reader<AnyView>) -> AnyView {
    fn boxed(make: Getter<AnyView>) -> AnyView {
        (move || make()).into_any()
    }
    boxed(Arc::new(make))
}

/// A view that is made when `is_shown` turns true.
pub fn when(is_shown: impl Reader<bool>, make: impl Reader<AnyView>) -> AnyView {
    let is_shown = memo(is_shown);
    live(move || if is_shown.get() { untrack(&make) } else { ().into_any() })
}

/// A view for each of `keys`, which lives as long as its key stays, so that its controls keep the focus.
pub fn each(keys: impl Reader<Vec<String>>, make: impl Fn(String) -> AnyView + Send + Sync + 'static) -> AnyView {
    fn boxed(keys: Memo<Vec<String>>, make: Arc<dyn Fn(String) -> AnyView + Send + Sync>) -> AnyView {
        view! { <For each=move || keys.get() key=String::clone children=move |key| make(key) /> }.into_any()
    }
    boxed(memo(keys), Arc::new(make))
}

/// The same for each number below `count`.
pub fn each_index(count: impl Reader<usize>, make: impl Fn(usize) -> AnyView + Send + Sync + 'static) -> AnyView {
    each(move || (0..count()).map(|index| index.to_string()).collect(), move |index| make(index.parse().unwrap_or(0)))
}

pub fn group(class: &'static str, children: impl Into<Vec<AnyView>>) -> AnyView {
    let children: Vec<AnyView> = children.into();
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn hint(text: impl Into<String>) -> AnyView {
    let text: String = text.into();
    view! { <p class="hint">{text}</p> }.into_any()
}

/// Its content is made when it is first opened.
pub fn disclosure(
    class: &'static str,
    summary: impl Into<String>,
    is_open: bool,
    content: impl Reader<AnyView>,
) -> AnyView {
    fn boxed(class: &'static str, summary: String, is_open: bool, content: Getter<AnyView>) -> AnyView {
        let was_opened = RwSignal::new(is_open);
        let content = when(move || was_opened.get(), move || content());
        view! { <details class=class open=is_open on:toggle=move |_| was_opened.set(true)><summary>{summary}</summary>{content}</details> }.into_any()
    }
    boxed(class, summary.into(), is_open, Arc::new(content))
}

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

pub fn file_button(class: &'static str, label: &'static str, take: impl Writer<Vec<web_sys::File>>) -> AnyView {
    fn boxed(class: &'static str, label: &'static str, take: Setter<Vec<web_sys::File>>) -> AnyView {
        let chosen = move |event| {
            let input = event_target::<web_sys::HtmlInputElement>(&event);
            let files = browser::files_of(input.files());
            // So that choosing the same file again, once it is mended, counts as a change.
            input.set_value("");
            if !files.is_empty() {
                take(files);
            }
        };
        view! { <label class=class>{label}<input type="file" class="unseen" on:change=chosen /></label> }.into_any()
    }
    boxed(class, label, Arc::new(take))
}

pub fn check(label: impl Into<String>, is_on: impl Reader<bool>, set: impl Writer<bool>) -> AnyView {
    fn boxed(label: String, is_on: Getter<bool>, set: Setter<bool>) -> AnyView {
        view! { <label class="check"><input type="checkbox" prop:checked=move || is_on() on:change=move |event| set(event_target_checked(&event)) /><span>{label}</span></label> }.into_any()
    }
    boxed(label.into(), Arc::new(is_on), Arc::new(set))
}

/// A label that starts with `~` is read out but not shown.
fn labelled(label: String, control: AnyView) -> AnyView {
    let (class, label) = label.strip_prefix('~').map_or(("label", label.as_str()), |label| ("unseen", label));
    view! { <label class="field"><span class=class>{label.to_string()}</span>{control}</label> }.into_any()
}

pub fn text(label: impl Into<String>, value: impl Reader<String>, set: impl Writer<String>) -> AnyView {
    fn boxed(label: String, value: Memo<String>, set: Setter<String>) -> AnyView {
        labelled(label, view! { <input type="text" prop:value=move || value.get() on:change=move |event| set(event_target_value(&event).trim().into()) /> }.into_any())
    }
    boxed(label.into(), memo(value), Arc::new(set))
}

pub fn lines(label: &str, value: RwSignal<String>) -> AnyView {
    labelled(label.into(), view! { <textarea rows="5" prop:value=move || value.get() on:input=move |event| value.set(event_target_value(&event)) /> }.into_any())
}

pub fn colour(label: String, value: impl Reader<String>, set: impl Writer<u32>) -> AnyView {
    let changed = move |event| {
        u32::from_str_radix(event_target_value(&event).trim_start_matches('#'), 16).into_iter().for_each(&set)
    };
    labelled(label, view! { <input type="color" prop:value=value on:change=changed /> }.into_any())
}

/// A choice among values, each with its wording.
pub fn choice<T: Clone + PartialEq + Send + Sync + 'static>(
    label: impl Into<String>,
    options: impl Reader<Vec<(T, String)>>,
    value: impl Reader<T>,
    set: impl Writer<T>,
) -> AnyView {
    fn boxed(
        label: String,
        wordings: Memo<Vec<String>>,
        chosen: Getter<Option<usize>>,
        pick: Setter<usize>,
    ) -> AnyView {
        let option = move |(index, wording): (usize, String)| {
            let chosen = chosen.clone();
            view! { <option prop:selected=move || chosen() == Some(index)>{wording}</option> }
        };
        let changed = move |event| {
            usize::try_from(event_target::<web_sys::HtmlSelectElement>(&event).selected_index())
                .into_iter()
                .for_each(|index| pick(index))
        };
        labelled(label, view! { <select on:change=changed>{move || wordings.get().into_iter().enumerate().map(&option).collect_view()}</select> }.into_any())
    }
    let options: Getter<Vec<(T, String)>> = Arc::new(options);
    let [listed, searched] = [options.clone(), options.clone()];
    let chosen = move || {
        let value = value();
        searched().iter().position(|(option, _)| *option == value)
    };
    let pick =
        move |index| untrack(|| options()).into_iter().nth(index).into_iter().for_each(|(option, _)| set(option));
    boxed(
        label.into(),
        memo(move || listed().into_iter().map(|(_, wording)| wording).collect()),
        Arc::new(chosen),
        Arc::new(pick),
    )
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
        view! {
            <label class="slider">
                <span class="label">{label}</span>
                <span class="reading" aria-hidden="true">{move || wording.get()}</span>
                <input type="range" min=move || limits.get()[0] max=move || limits.get()[1] step=move || limits.get()[2] prop:value=position
                    aria-valuetext=move || wording.get() on:input=move |event| event_target_value(&event).parse().into_iter().for_each(|value| set(value)) />
            </label>
        }
        .into_any()
    }
    boxed(label.into(), memo(limits), Arc::new(value), memo(wording), Arc::new(set))
}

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
        let lab = crate::lab::lab();
        Self::new(label, Format::Money, customer_equity::assumptions::MONEY.range)
            .unit(move || lab.settings.read().currency.clone())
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
        // What is being typed, which the value must not overwrite, and why it cannot be used.
        let (typed, fault, timer) =
            (RwSignal::new(None::<String>), RwSignal::new(None::<String>), StoredValue::new(None::<TimeoutHandle>));
        let (low, high) = range.into_inner();
        let read = move |text: &str| match format.read(text) {
            _ if text.trim().is_empty() => Ok(None),
            Some(number) if (low..=high).contains(&number) => Ok(Some(number)),
            _ if high > 1e10 => Err(format!("Enter a number from {} up, such as 2,500 or 1.2m.", format.editable(low))),
            _ => Err(format!("Enter a number from {} to {}.", format.editable(low), format.editable(high))),
        };
        let set_later = set.clone();
        let on_input = move |event| {
            let (text, set) = (event_target_value(&event), set_later.clone());
            let pending = read(&text)
                .ok()
                .flatten()
                .filter(|_| follows_typing)
                .and_then(|number| set_timeout_with_handle(move || set(Some(number)), PAUSE).ok());
            timer.update_value(|timer| std::mem::replace(timer, pending).iter().for_each(TimeoutHandle::clear));
            typed.set(Some(text));
            fault.set(None);
        };
        let on_change = move |event| {
            timer.update_value(|timer| timer.take().iter().for_each(TimeoutHandle::clear));
            match read(&event_target_value(&event)) {
                Ok(number) => {
                    typed.set(None);
                    set(number);
                }
                Err(reason) => fault.set(Some(reason)),
            }
        };
        let is_standing_in = move || is_placeholder && value.get().is_none();
        view! {
            <label class="field" class:stand-in=is_standing_in>
                <span class="label">{label}{move || is_standing_in().then(|| view! { <span class="badge">"placeholder"</span> })}</span>
                <span class="entry">
                    <input type="text" inputmode=if low < 0.0 { "text" } else { "decimal" } autocomplete="off" aria-invalid=move || fault.read().is_some().to_string()
                        placeholder=move || fallback.as_ref().map(|fallback| fallback())
                        prop:value=move || typed.get().unwrap_or_else(|| value.get().map(|value| format.editable(value)).unwrap_or_default())
                        on:input=on_input on:change=on_change />
                    {unit.map(|unit| view! { <span class="unit">{move || unit()}</span> })}
                </span>
                {move || fault.get().map(|fault| view! { <span class="fault" role="alert">{fault}</span> })}
            </label>
        }
        .into_any()
    }
}
