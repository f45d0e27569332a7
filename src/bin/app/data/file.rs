//! The file itself: where its table is, how its numbers are written, and its first rows.

use super::card;
use crate::lab::{Lab, Origin, lab};
use crate::views::fields::{
    Number, button, check, choice, file_button, group, guarded_button, hint, live, memo, named, when, worded,
};
use customer_equity::input::cell::number::DecimalMark;
use customer_equity::input::reading::{Excerpt, Preview};
use customer_equity::input::words::counted;
use customer_equity::report::Format;
use customer_equity::session::{Export, Mapping};
use leptos::prelude::*;

/// Columns shown at a time.
const WINDOW: usize = 40;

/// The parts that both kinds of mapping have: the sheet, the header row and the decimal mark.
fn common(mapping: &mut Mapping) -> (&mut Option<String>, &mut Option<u32>, &mut Option<DecimalMark>) {
    match mapping {
        Mapping::Survey(own) => (&mut own.sheet, &mut own.header_row, &mut own.decimal_mark),
        Mapping::Panel(own) => (&mut own.sheet, &mut own.header_row, &mut own.decimal_mark),
    }
}

/// Another table has other columns, so its roles are detected afresh.
fn relocate(lab: Lab, sheet: Option<String>, header_row: Option<u32>) {
    let (Some(data), Some(origin)) = (untrack(|| lab.shown_data()), lab.shown_origin()) else { return };
    let mut mapping = Mapping::detected(data.kind());
    let parts = common(&mut mapping);
    (*parts.0, *parts.1) = (sheet, header_row);
    lab.reread(origin, mapping);
}

pub fn preview() -> AnyView {
    let lab = lab();
    let (preview, first) =
        (memo(move || lab.shown_data().map(|data| data.preview().clone()).unwrap_or_default()), RwSignal::new(0));
    let mapping = move || lab.shown_data().map_or(Mapping::detected(Default::default()), |data| data.mapping());
    let sheet = move || {
        choice(
            "Sheet",
            move || named("", preview.get().sheets),
            move || preview.read().sheet.clone(),
            move |sheet| relocate(lab, sheet, None),
        )
    };
    let header = move || {
        Number::new("Header starts in row", Format::Count, 1.0..=1e6).or_say("none").on_change_only().view(
            move || preview.read().header_row.map(f64::from),
            move |row| relocate(lab, preview.read_untracked().sheet.clone(), row.map(|row| row as u32)),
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
        move || *common(&mut mapping()).2,
        move |mark| {
            let mut mapping = mapping();
            *common(&mut mapping).2 = mark;
            lab.map(mapping);
        },
    );
    let is_raw = move || lab.shown_data().is_some_and(|data| !data.is_stored);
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
    let is_working = move || lab.shown_data().is_some_and(|data| data.refusal.is_none());
    let reuse = group(
        "row",
        [
            file_button("button", "Open the next wave", move |files| {
                lab.reread(Origin::Files(files), untrack(mapping))
            }),
            guarded_button("", "Save this mapping", is_working, move || lab.download(Export::Mapping)),
            file_button("button", "Use a saved mapping", move |mut files| lab.remap(files.remove(0))),
            button("quiet", "Detect everything again", move || lab.map(Mapping::detected(mapping().kind()))),
        ],
    );
    card(
        "The file",
        "Its first rows, as they were read.",
        [
            group("row", [when(move || preview.read().sheets.len() > 1, sheet), when(is_raw, header), mark]),
            live(move || rows(&preview.read(), first.get())),
            when(move || preview.read().columns.len() > WINDOW, paging),
            hint("The next wave is read with this mapping, and keeps your assumptions and initiatives."),
            reuse,
        ],
    )
}

pub fn privacy() -> AnyView {
    let lab = lab();
    let switch = move || {
        check(
            "Keep the real ids in project files",
            move || lab.settings.read().keep_ids,
            move |is_on| lab.edit(|settings| settings.keep_ids = is_on),
        )
    };
    let content = move || {
        card(
            "Who is who",
            "Real ids appear on screen and in the list that you download. Reports, projects and kept copies have serial numbers instead, and no write-ins or filtered-out rows.",
            [switch()],
        )
    };
    when(move || lab.draft.read().is_none(), content)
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
