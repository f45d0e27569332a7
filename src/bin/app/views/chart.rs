//! A chart that fits its container, and gives its values under the pointer or the arrow keys.

use super::layout::memo;
use crate::app::app;
use customer_equity::internal::chart::{self, Drawing};
use customer_equity::internal::report::Chart;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

/// On paper, a chart has one width and light colours.
pub const PAPER_WIDTH: f64 = 760.0;

pub fn chart(chart: Memo<Option<Chart>>, summary: Memo<String>, is_paper: bool) -> AnyView {
    let (app, frame, width) =
        (app(), NodeRef::<leptos::html::Div>::new(), RwSignal::new(if is_paper { PAPER_WIDTH } else { 0.0 }));
    let (theme, currency) = (memo(move || app.theme(app.is_dark.get() && !is_paper)), memo(move || app.currency()));
    let drawing = memo(move || {
        chart
            .read()
            .as_ref()
            .filter(|_| width.get() > 0.0)
            .map_or_else(Drawing::default, |chart| chart::draw(chart, width.get(), &theme.read(), &currency.read()))
    });
    if is_paper {
        return view! { <div class="chart" role="img" aria-label=move || summary.get() inner_html=move || drawing.read().svg.clone() /> }.into_any();
    }
    follow_width(frame, width);
    let active = RwSignal::new(None::<usize>);
    let point = move |event: web_sys::PointerEvent| {
        let bounds = frame.get_untracked().map(|frame| frame.get_bounding_client_rect());
        active.set(bounds.and_then(|bounds| {
            drawing
                .read_untracked()
                .spot_at(f64::from(event.client_x()) - bounds.left(), f64::from(event.client_y()) - bounds.top())
        }));
    };
    let press = move |event: web_sys::KeyboardEvent| {
        let (last, now) = (drawing.read_untracked().spots.len().saturating_sub(1), active.get_untracked().unwrap_or(0));
        let next = match event.key().as_str() {
            "ArrowRight" | "ArrowDown" => Some((now + 1).min(last)),
            "ArrowLeft" | "ArrowUp" => Some(now.saturating_sub(1)),
            "Home" => Some(0),
            "End" => Some(last),
            "Escape" => None,
            _ => return,
        };
        event.prevent_default();
        active.set(next);
    };
    view! {
        <div class="chart" node_ref=frame tabindex="0" role="group" aria-label=move || format!("Chart. {} The arrow keys read its values.", summary.get())
            on:pointermove=point on:pointerdown=point on:pointerleave=move |_| active.set(None) on:keydown=press
            on:focus=move |_| active.update(|active| *active = active.or(Some(0))) on:blur=move |_| active.set(None)>
            <div aria-hidden="true" inner_html=move || drawing.read().svg.clone() />
            <div aria-live="polite">{move || tip(&drawing.read(), active.get()?)}</div>
        </div>
    }
    .into_any()
}

fn follow_width(frame: NodeRef<leptos::html::Div>, width: RwSignal<f64>) {
    let measure = move || {
        let measured = frame.try_get_untracked().flatten().map(|frame| f64::from(frame.client_width()));
        measured
            .filter(|&measured| width.try_get_untracked() != Some(measured))
            .into_iter()
            .for_each(|measured| width.set(measured));
    };
    let callback = Closure::<dyn Fn()>::new(measure);
    let Ok(observer) = web_sys::ResizeObserver::new(callback.as_ref().unchecked_ref()) else { return };
    let watch = StoredValue::new_local((observer, callback));
    frame.on_load(move |frame| watch.with_value(|(observer, _)| observer.observe(&frame)));
    on_cleanup(move || watch.try_with_value(|(observer, _)| observer.disconnect()).unwrap_or_default());
}

fn tip(drawing: &Drawing, index: usize) -> Option<AnyView> {
    let spot = drawing.spots.get(index)?;
    let [left, top, width, height] = spot.area;
    // Beside a column or a point, on the roomier side; above a row.
    let place = match () {
        () if width > drawing.width / 2.0 => format!("right:0;bottom:{}px", drawing.height - top + 2.0),
        () if left > drawing.width / 2.0 => format!("right:{}px;top:{top}px", drawing.width - left + 10.0),
        () => format!("left:{}px;top:{top}px", left + width + 10.0),
    };
    let values = spot.values.iter().map(|value| view! { <div><i style=format!("background:{}", value.colour) /><span>{value.name.clone()}</span><b>{value.text.clone()}</b></div> });
    let view = view! {
        <div class="spot" class:rule={width < 4.0} style=format!("left:{left}px;top:{top}px;width:{width}px;height:{height}px") />
        <div class="tip" style=place><strong>{spot.title.clone()}</strong>{values.collect_view()}</div>
    };
    Some(view.into_any())
}
