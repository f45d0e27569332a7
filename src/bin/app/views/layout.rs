//! Small views that other views are made of.

use leptos::prelude::*;
use std::hash::Hash;
use std::sync::Arc;

pub trait Reader<T>: Fn() -> T + Send + Sync + 'static {}
impl<T, F: Fn() -> T + Send + Sync + 'static> Reader<T> for F {}

pub trait Writer<T>: Fn(T) + Send + Sync + 'static {}
impl<T, F: Fn(T) + Send + Sync + 'static> Writer<T> for F {}

/// Views take their closures boxed, or each use would compile to a view of its own.
pub type Getter<T> = Arc<dyn Reader<T>>;
pub type Setter<T> = Arc<dyn Writer<T>>;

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
pub fn each<K: Clone + Eq + Hash + Send + Sync + 'static>(
    keys: impl Reader<Vec<K>>,
    make: impl Fn(K) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn boxed<K: Clone + Eq + Hash + Send + Sync + 'static>(
        keys: Memo<Vec<K>>,
        make: Arc<dyn Fn(K) -> AnyView + Send + Sync>,
    ) -> AnyView {
        view! { <For each=move || keys.get() key=K::clone children=move |key| untrack(|| make(key)) /> }.into_any()
    }
    boxed(memo(keys), Arc::new(make))
}

/// The same for each number below `count`.
pub fn each_index(count: impl Reader<usize>, make: impl Fn(usize) -> AnyView + Send + Sync + 'static) -> AnyView {
    each(move || (0..count()).collect(), make)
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

/// Shown while there is one.
pub fn caution(text: impl Reader<Option<String>>) -> AnyView {
    fn boxed(text: Memo<Option<String>>) -> AnyView {
        live(move || text.get().map(|text| view! { <p class="caution">{text}</p> }).into_any())
    }
    boxed(memo(text))
}
