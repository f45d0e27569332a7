//! Which lines are sales, by what a status column says of them.

use super::evidence::Evidence;
use super::log::Log;
use super::roles::headers::says;
use super::{PanelMapping, PanelReading, PanelRole as Role};
use crate::input::cell::{date, is_missing, scale};
use crate::input::file::Column;
use crate::input::reading::{Excerpt, share_of_answers};
use crate::input::words::{counted, is_any, key, mentions, plain};
use crate::problem::{Problem, Result, quoted, quoted_list};
use std::borrow::Cow;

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

/// The first that a value mentions decides.
const WORDS: [(Status, &str); 6] = [
    (Status::Sale, "partial*|partly|requested|not cancel*|not refunded|not returned|no refund"),
    (
        Status::Undone,
        "cancel*|void*|refund|refunded|return|returned|reversed|reversal|chargeback|charged back|storn*|\
        annul*|anulad*|erstattet|rembours*|reembols*|credit note|credit memo",
    ),
    (
        Status::Unpaid,
        "fail*|declined|denied|rejected|expired|blocked|fraud*|trash*|deleted|draft|abandoned|test|unpaid|\
        not paid|uncollectible|uncaptured|incomplete|error|fehlgeschlagen",
    ),
    (Status::Unpaid, WAITING),
    (
        Status::Sale,
        "paid|complete*|succe*|fulfilled|unfulfilled|shipped|unshipped|delivered|dispatched|processing|\
        processed|captured|settled|authori*|approved|confirmed|closed|ok|done|on hold|sale|sold|payment|\
        purchase|charge|order|invoice*|transit|received|packed|ready|placed|accepted|posted|awaiting|\
        bezahlt|abgeschlossen|versendet",
    ),
    (Status::Sale, VAGUE),
];
/// These are an order's status only under that header.
const VAGUE: &str = "new|returning|open|active";
const CHARGES: &str = "shipping|shippingfee|shippingcharge|shippingcost|shippingcosts|shippinghandling|postage|post|freight|\
    carriage|delivery|deliveryfee|deliverycharge|tax|salestax|vat|tip|gratuity|versand|versandkosten";
const CANCELLED: &str = "cancelled|canceled|cancel date|cancellation date|void|voided|deleted";
const REASON: &str = "cancel reason|cancellation reason|reason for cancel*|void reason";
const REFUND_DATE: &str = "refunded at|refunded on|refunded date|refund date|date refunded";
const ENTRIES: &str = "estimate|quote|quotation|proforma|proformainvoice|journal|journalentry|transfer|payout|expense|bill|\
    billpayment|purchaseorder|statement";
/// Beside invoices, these only settle or announce one.
const ENTRIES_BESIDE_INVOICES: &str = "payment|paymentreceived|receivepayment|customerpayment|deposit|salesorder";
/// Of a parcel, these words only say that it has not left yet.
const WAITING: &str = "pending|awaiting payment|requires payment*";
const PARCEL: &str = "fulfil*|ship*|deliver*";
const OF_SOMETHING_ELSE: &str = "marital|employment|member*|customer|account|subscription|loyalty|email|cvc|avs|\
    dispute*|qty|quantity|units|tax|stock|product|reason|note*|comment*|description|name|message|refund status|return status";
const MOST_VALUES: usize = 25;

/// Whether a column without a role tells sales from what are none.
pub fn tells_of_sales(column: &Column, evidence: &Evidence) -> bool {
    if names_items(column) && evidence.only_accompany(|row| is_charge(column.cells.at(row))) {
        return true;
    }
    let has_few_values = column.answers().nth(MOST_VALUES).is_none();
    let is_marker = says(column, CANCELLED) || says(column, REASON) || dates_refunds(column);
    if says(column, OF_SOMETHING_ELSE) && !says(column, REASON) || !has_few_values && !is_marker {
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

/// Whether it names what was bought, so that only its lines of tax or postage are of interest.
pub fn lists_items(column: &Column) -> bool {
    let is_flag = says(column, CANCELLED) || says(column, "refunded|returned");
    names_items(column)
        && !is_flag
        && !is_called_status(column)
        && (!says(column, "type") || column.answers().nth(MOST_VALUES).is_some())
}

pub fn names_types(column: &Column) -> bool {
    says(column, "type|kind")
}

pub fn dates_refunds(column: &Column) -> bool {
    says(column, REFUND_DATE)
}

pub fn is_charge(text: &str) -> bool {
    text.len() < 25 && is_any(&key(text), CHARGES)
}

fn names_items(column: &Column) -> bool {
    says(column, "product*|item|lineitem|description|sku|stock code|category|type")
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

fn is_called_status(column: &Column) -> bool {
    says(column, "status|order state|payment state") && !says(column, PARCEL)
}

fn meaning(column: &Column, text: &str) -> Option<Status> {
    if is_missing(text) {
        return Some(Status::Sale);
    }
    if names_items(column) && is_charge(text) {
        return Some(Status::Charge);
    }
    if lists_items(column) {
        return Some(Status::Sale);
    }
    let has = |phrases: &str| column.answers().take(MOST_VALUES).any(|(other, _)| mentions(&plain(other), phrases));
    if names_types(column)
        && !says(column, "payment|tender|card|order|customer")
        && (is_any(&key(text), ENTRIES) || is_any(&key(text), ENTRIES_BESIDE_INVOICES) && has("invoice"))
    {
        return Some(Status::Bookkeeping);
    }
    let flag = scale::yes_or_no(text).or(text.parse().ok()).filter(|flag| [0.0, 1.0].contains(flag));
    let marked = |is_marked: bool, status| Some(if is_marked { status } else { Status::Sale });
    match flag {
        Some(flag) if says(column, CANCELLED) || says(column, "refunded|returned") => {
            return marked(flag == 1.0, Status::Undone);
        }
        Some(flag) if says(column, "refund|return") => return marked(flag == 1.0, Status::Refund),
        Some(flag) if says(column, "is test|test order|test mode|failed") => {
            return marked(flag == 1.0, Status::Unpaid);
        }
        // Half of all lines under that header would be an experiment's.
        Some(flag) if plain(&column.name) == "test" => {
            return marked(
                flag == 1.0 && column.rows_with(text).count() * 6 < column.cells.codes.len(),
                Status::Unpaid,
            );
        }
        Some(flag) if says(column, "captured|success*|is paid") || plain(&column.name) == "paid" => {
            return marked(flag == 0.0, Status::Unpaid);
        }
        None if says(column, REASON) => return Some(Status::Undone),
        None if (says(column, CANCELLED) || dates_refunds(column)) && date::parse(text).is_some() => {
            return Some(Status::Undone);
        }
        _ => {}
    }
    let words = plain(text);
    // Some shops close an order when it is done, and Magento when it is refunded.
    if words == "closed" && has("complete*") {
        return None;
    }
    match WORDS.iter().find(|(_, phrases)| mentions(&words, phrases))? {
        (_, VAGUE) if !is_called_status(column) => None,
        (_, WAITING) if says(column, PARCEL) => Some(Status::Sale),
        // A type of transaction names the line itself, and a status names what became of it.
        (Status::Undone, _) if names_types(column) && mentions(&words, "refund|return|credit") => Some(Status::Refund),
        (status, _) => Some(*status),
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
