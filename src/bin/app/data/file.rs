//! The file itself: where its table is, how its numbers are written, and its first rows.

use super::card;
use crate::app::{App, app};
use crate::views::fields::{button, check, choice, file_button, guarded_button, named, worded};
use crate::views::layout::{group, hint, live, memo, when};
use crate::views::number::Number;
use customer_equity::internal::input::cell::number::DecimalMark;
use customer_equity::internal::input::file::Location;
use customer_equity::internal::input::reading::{Excerpt, Preview};
use customer_equity::internal::input::words::counted;
use customer_equity::internal::lab::{Event, Lab};
use customer_equity::internal::project::{Command, Mapping};
use customer_equity::internal::report::Format;
use customer_equity::internal::session::Export;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

/// Columns shown at a time.
const WINDOW: usize = 40;

/// No mapping is anywhere near this long.
const MOST_MAPPING_BYTES: f64 = 2e7;

fn use_saved_mapping(app: App, file: web_sys::File) {
    spawn_local(async move {
        let read = if file.size() < MOST_MAPPING_BYTES { JsFuture::from(file.array_buffer()).await.ok() } else { None };
        match read {
            Some(buffer) => app
                .edit(Command::UseSavedMapping { name: file.name(), bytes: js_sys::Uint8Array::new(&buffer).to_vec() }),
            None => {
                app.complain("this file cannot be read as a mapping", "choose one that \"Save this mapping\" wrote")
            }
        }
    });
}

pub fn preview() -> AnyView {
    let app = app();
    let (preview, first) =
        (memo(move || app.data.get().map(|data| data.preview().clone()).unwrap_or_default()), RwSignal::new(0));
    let mapping = move || {
        app.data_project.get().map_or(Mapping::detected(Default::default()), |own| own.dataset().mapping.clone())
    };
    let sheet = move || {
        choice(
            "Sheet",
            move || named("", preview.get().sheets),
            move || preview.read().sheet.clone(),
            move |sheet| app.edit(Command::Relocate(Location { sheet, header_row: None })),
        )
    };
    let header = move || {
        Number::new("Header starts in row", Format::Count, 1.0..=1e6).or_say("none").on_change_only().view(
            move || preview.read().header_row.map(f64::from),
            move |row| {
                let sheet = preview.read().sheet.clone();
                app.edit(Command::Relocate(Location { sheet, header_row: row.map(|row| row as u32) }))
            },
        )
    };
    let marks = worded(&[
        (None, "As the file shows"),
        (Some(DecimalMark::Point), "1,234.5"),
        (Some(DecimalMark::Comma), "1.234,5"),
    ]);
    let mark = choice(
        "Number format",
        move || marks.clone(),
        move || *mapping().decimal_mark(),
        move |mark| {
            let mut mapping = mapping();
            *mapping.decimal_mark() = mark;
            app.edit(Command::Map(Box::new(mapping)));
        },
    );
    let is_raw = move || app.data_project.get().is_some_and(|own| !own.dataset().file.origin.is_stored());
    let paging = move || {
        let (has_earlier, has_later) =
            (move || first.get() > 0, move || first.get() + WINDOW < preview.read().columns.len());
        group(
            "row",
            [
                guarded_button("quiet", "Earlier columns", has_earlier, move || first.update(|first| *first -= WINDOW)),
                guarded_button("quiet", "Later columns", has_later, move || first.update(|first| *first += WINDOW)),
            ],
        )
    };
    let is_working = move || app.data.get().is_some_and(|data| data.refusal.is_none());
    let detect = move || {
        let mut detected = Mapping::detected(mapping().kind());
        detected.set_location(mapping().location());
        app.edit(Command::Map(Box::new(detected)));
    };
    let reuse = group(
        "row",
        [
            file_button("button", "Open the next wave", move |file| {
                app.upload(file, |file| app.edit(Command::NextWave(file)))
            }),
            guarded_button("", "Save this mapping", is_working, move || app.send(Event::Export(Export::Mapping))),
            file_button("button", "Use a saved mapping", move |file| use_saved_mapping(app, file)),
            button("quiet", "Detect everything again", move || untrack(detect)),
        ],
    );
    card(
        "The file",
        "Its first rows, as they were read.",
        [
            group("row", [when(move || preview.read().sheets.len() > 1, sheet), when(is_raw, header), mark]),
            live(move || rows(&preview.read(), first.get())),
            when(move || preview.read().columns.len() > WINDOW, paging),
            hint(
                "The next wave is read with this mapping, matched by wording. It keeps your assumptions and initiatives, and can be undone.",
            ),
            reuse,
        ],
    )
}

pub fn privacy() -> AnyView {
    let app = app();
    let switch = move || {
        check(
            "Keep the real ids in project files",
            move || app.with_project(|project| project.keep_ids),
            move |is_on| app.edit(Command::KeepIds(is_on)),
        )
    };
    let content = move || {
        card(
            "Who is who",
            "Real ids appear on screen and in the list that you download. Reports, projects and kept copies have serial numbers instead, and no write-ins or filtered-out rows.",
            [switch()],
        )
    };
    when(move || !app.state(Lab::shows_draft), content)
}

fn rows(preview: &Preview, first: usize) -> AnyView {
    let columns = || preview.columns.iter().skip(if first < preview.columns.len() { first } else { 0 }).take(WINDOW);
    let row =
        |(index, &number): (usize, &u32)| (number, columns().map(|column| column.first_cells[index].clone()).collect());
    let excerpt = Excerpt {
        columns: columns().map(|column| column.wording.clone()).collect(),
        rows: preview.row_numbers.iter().enumerate().map(row).collect(),
    };
    let separator = match preview.separator {
        None => String::new(),
        Some('\t') => ", separated by tabs".into(),
        Some(' ') => ", separated by spaces".into(),
        Some(mark) => format!(", separated by \"{mark}\""),
    };
    let size =
        hint(format!("{} and {}{separator}.", counted(preview.rows, "row"), counted(preview.columns.len(), "column")));
    (table("The file's first rows", &excerpt), size).into_any()
}

pub fn table(label: &'static str, excerpt: &Excerpt) -> AnyView {
    let heading = |name: &String| view! { <th scope="col" title=name.clone()>{name.clone()}</th> };
    let row = |(number, cells): &(u32, Vec<String>)| view! { <tr><th scope="row">{*number}</th>{cells.iter().map(|cell| view! { <td>{cell.clone()}</td> }).collect_view()}</tr> };
    view! {
        <div class="scroller preview" tabindex="0" role="group" aria-label=label>
            <table>
                <thead><tr><th scope="col">"Row"</th>{excerpt.columns.iter().map(heading).collect_view()}</tr></thead>
                <tbody>{excerpt.rows.iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
