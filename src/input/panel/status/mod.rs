//! Which lines are sales, by what a status column says of them.

mod words;

pub use words::{dates_refunds, is_charge, lists_items, names_types};

use super::evidence::Evidence;
use super::log::Log;
use super::roles::headers::says;
use super::{PanelMapping, PanelReading, PanelRole as Role};
use crate::input::cell::date;
use crate::input::file::Column;
use crate::input::reading::{Excerpt, share_of_answers};
use crate::input::words::counted;
use crate::problem::{Problem, Result, quoted, quoted_list};
use std::borrow::Cow;
use words::{MOST_VALUES, gives_reasons, is_called_status, is_marker, meaning, names_items};

/// In rising order of force, where several columns speak.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Status {
    #[default]
    Sale,
    /// The line pays an earlier one back, whatever the sign of its amount.
    Refund,
    /// Cancelled or refunded. With a negative amount, the line is the refund itself.
    Undone,
    Unpaid,
    /// A ledger's other entries.
    Bookkeeping,
    /// Tax or postage, on a line of its own.
    Charge,
}

const OF_SOMETHING_ELSE: &str = "marital|employment|member*|customer|account|subscription|loyalty|email|cvc|avs|\
    dispute*|qty|quantity|units|tax|stock|product|reason|note*|comment*|description|name|message|refund status|return status";

/// Whether a column without a role tells sales from what are none.
pub fn tells_of_sales(column: &Column, evidence: &Evidence) -> bool {
    if names_items(column) && evidence.only_accompany(|row| is_charge(column.cells.at(row))) {
        return true;
    }
    let has_few_values = column.answers().nth(MOST_VALUES).is_none();
    if says(column, OF_SOMETHING_ELSE) && !gives_reasons(column) || !has_few_values && !is_marker(column) {
        return false;
    }
    let (meanings, all) = (column.lookup(|text| meaning(column, text)), column.cells.codes.len());
    if meanings.contains(&Some(Status::Charge)) {
        return false;
    }
    let is_status = is_called_status(column);
    let is_doubtful = |code: usize| code != 0 && meanings[code].map_or(is_status, |status| status != Status::Sale);
    let doubtful: usize =
        (0..meanings.len()).filter(|&code| is_doubtful(code)).map(|code| column.counts[code] as usize).sum();
    let is_borne_out = if is_status {
        doubtful < all || column.answers().nth(1).is_some()
    } else {
        let is_few = doubtful * 2 < all || doubtful < all && meanings.contains(&Some(Status::Bookkeeping));
        is_few && share_of_answers(column, |text| meaning(column, text).is_some()) > 0.8
    };
    // A subscription that has ended is marked on all its payments, and they were still made.
    doubtful > 0 && is_borne_out && !evidence.is_trait(column, |row| is_doubtful(column.cells.codes[row] as usize))
}

/// Each row's status, or none at all if the file has no such column.
pub fn read(log: &Log, reading: &mut PanelReading) -> Result<Vec<Status>> {
    let mut statuses = Vec::new();
    for column in reading.mapping.all(log.table, Role::Status) {
        let by_code = by_code(column, &reading.mapping);
        let is_dated = column.answers().next().is_some_and(|(text, _)| date::parse(text).is_some());
        if column.answers().nth(MOST_VALUES).is_none() && !lists_items(column) && !is_dated {
            let known = reading.mapping.statuses.entry(column.name.clone()).or_default();
            for (text, status) in column.cells.texts().zip(&by_code).skip(1) {
                known.extend(status.map(|status| (text.into(), status <= Status::Refund)));
            }
        }
        ask_about_unknown(log, column, &by_code, reading)?;
        statuses.resize(log.table.rows(), Status::Sale);
        for (status, &code) in statuses.iter_mut().zip(codes(log, column).iter()) {
            let own = by_code[code as usize].unwrap_or_default();
            if own > *status {
                *status = own;
            }
        }
    }
    Ok(statuses)
}

/// How far each row's order has come: from unpaid, to paid, to undone. Empty without a status column.
pub fn stages(log: &Log, mapping: &PanelMapping) -> Vec<i8> {
    let mut stages = Vec::new();
    for column in mapping.all(log.table, Role::Status) {
        let by_code = by_code(column, mapping);
        stages.resize(log.table.rows(), 0);
        for (stage, &code) in stages.iter_mut().zip(codes(log, column).iter()) {
            match by_code[code as usize] {
                Some(Status::Undone) => *stage = 1,
                Some(Status::Unpaid) if *stage == 0 => *stage = -1,
                _ => {}
            }
        }
    }
    stages
}

/// What each of a column's texts means, given what the user has said of it.
pub fn by_code(column: &Column, mapping: &PanelMapping) -> Vec<Option<Status>> {
    let given = mapping.statuses.get(&column.name);
    column.lookup(|text| match (meaning(column, text), given.and_then(|given| given.get(text))) {
        (Some(Status::Sale) | None, Some(false)) => Some(Status::Undone),
        (meaning, Some(true)) if meaning != Some(Status::Refund) => Some(Status::Sale),
        (meaning, _) => meaning,
    })
}

/// An order's status holds for all its lines, but one line of it may be returned alone.
pub fn codes<'a>(log: &Log, column: &'a Column) -> Cow<'a, [u32]> {
    if names_items(column) || says(column, "return*|refund*|line*") {
        Cow::from(&column.cells.codes)
    } else {
        log.orders.carried(column)
    }
}

fn ask_about_unknown(log: &Log, column: &Column, by_code: &[Option<Status>], reading: &mut PanelReading) -> Result<()> {
    let is_unknown = |code: usize| code != 0 && column.counts[code] > 0 && by_code[code].is_none();
    let unknown: Vec<&str> =
        (0..by_code.len()).filter(|&code| is_unknown(code)).map(|code| column.cells.text(code as u32)).collect();
    let rows: Vec<usize> =
        log.rows.iter().map(|&row| row as usize).filter(|&row| is_unknown(column.cells.codes[row] as usize)).collect();
    if rows.len() * 200 <= log.rows.len() || names_items(column) && !is_called_status(column) {
        return Ok(());
    }
    let settle = |wording: String, is_sale: &dyn Fn(&str) -> bool| {
        reading.answer(wording, |mapping| {
            let known = mapping.statuses.entry(column.name.clone()).or_default();
            known.extend(unknown.iter().map(|&text| (text.into(), is_sale(text))));
        })
    };
    let commonest = column.answers().max_by_key(|&(_, rows)| rows).map_or("", |(text, _)| text);
    let answers = vec![
        match unknown.contains(&commonest) {
            true => settle(format!("Only {} is a sale", quoted(commonest)), &|text| text == commonest),
            false => settle(format!("Leave out {}", counted(rows.len(), "line")), &|_| false),
        },
        settle("They are sales".into(), &|_| true),
    ];
    let fault = format!("it is not clear whether lines with the status {} are sales", quoted_list(&unknown));
    let examples = unknown.iter().filter_map(|text| column.rows_with(text).next());
    let excerpt = Excerpt::of(log.table, &[&log.main_columns(&reading.mapping)[..], &[column]].concat(), examples);
    reading.ask(Problem::new(fault, "say which are (mapping.statuses)").in_column(&column.name), excerpt, answers);
    reading.settled()
}
