//! What a status column's header and texts mean.

use super::Status;
use crate::input::cell::{date, is_missing, scale};
use crate::input::file::Column;
use crate::input::panel::roles::headers::says;
use crate::input::words::{is_any, key, mentions, plain};

/// The first that a value mentions decides.
const WORDS: [(Status, &str); 6] = [
    (Status::Sale, "partial*|partly|requested|not cancel*|not refunded|not returned|no refund"),
    (Status::Undone, UNDONE),
    (
        Status::Unpaid,
        "fail*|declined|denied|rejected|expired|blocked|fraud*|trash*|deleted|draft|abandoned|test|unpaid|\
        not paid|uncollectible|uncaptured|incomplete|error|fehlgeschlagen|echoue*|fallido",
    ),
    (Status::Unpaid, WAITING),
    (
        Status::Sale,
        "paid|complete*|succe*|fulfilled|unfulfilled|shipped|unshipped|delivered|dispatched|processing|\
        processed|captured|settled|authori*|approved|confirmed|closed|ok|done|on hold|sale|sold|payment|\
        purchase|charge|order|invoice*|transit|received|packed|ready|placed|accepted|posted|awaiting|\
        bezahlt|abgeschlossen|versendet|rechnung|paye|payee|facture|pagad*|factura|pagato|betaald",
    ),
    (Status::Sale, VAGUE),
];
const UNDONE: &str = "cancel*|void*|refund|refunded|return|returned|reversed|reversal|chargeback|charged back|storn*|\
    annul*|anulad*|geannuleerd|erstattet|rembours*|reembols*|rimbors*|devuelto|credit note|credit memo|gutschrift|\
    retoure|avoir";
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
pub const MOST_VALUES: usize = 25;

/// Whether any entry in it marks the order as undone.
pub fn is_marker(column: &Column) -> bool {
    says(column, CANCELLED) || gives_reasons(column) || dates_refunds(column)
}

pub fn gives_reasons(column: &Column) -> bool {
    says(column, REASON)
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
    says(column, "type|kind|belegart|tipo")
}

pub fn dates_refunds(column: &Column) -> bool {
    says(column, REFUND_DATE)
}

pub fn is_charge(text: &str) -> bool {
    text.len() < 25 && is_any(&key(text), CHARGES)
}

pub fn names_items(column: &Column) -> bool {
    says(column, "product*|item|lineitem|description|sku|stock code|category|type")
}

pub fn is_called_status(column: &Column) -> bool {
    // A state may be a place.
    let is_state = says(column, "state|etat|estado|stato")
        && column.answers().take(MOST_VALUES).any(|(text, _)| mentions(&plain(text), UNDONE));
    (is_state || says(column, "status|order state|payment state|statut|bestellstatus|zahlungsstatus"))
        && !says(column, PARCEL)
}

pub fn meaning(column: &Column, text: &str) -> Option<Status> {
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
        None if says(column, REASON) => return marked(key(text) != "none", Status::Undone),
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
        (Status::Undone, _)
            if names_types(column) && mentions(&words, "refund|return|credit|gutschrift|retoure|avoir") =>
        {
            Some(Status::Refund)
        }
        (status, _) => Some(*status),
    }
}
