//! Proposing a role for each column of a purchase file, and asking for those that cannot be told.

use super::{PanelColumn, PanelReading, PanelRole as Role};
use crate::input::cell::{date, number};
use crate::input::file::{Column, Table};
use crate::input::reading::{is_numeric, share_of_answers};
use crate::input::words::{is_any, key, mentions, plain};
use crate::order::Order;
use crate::problem::{Problem, Result, quoted, quoted_list, refuse};

/// For each role: whole names, likeliest first, and then words that a longer name may hold.
const NAMES: [(Role, &str, &str); 12] = [
    (
        Role::Household,
        "household|householdid|householdkey|hh|hhid|panelist|panelistid|panid|customerid|customer|custid|customernumber|customerno|client|clientid|userid|user|memberid|member|donorid|donor|shopperid|buyer|accountid|account|customeremail|email|customername|kunde|kundennummer|kundennr|cliente",
        "household|customer id|customer no|customer number|customer key|customer code|client id|member id|loyalty card|card number|panelist|shopper",
    ),
    (
        Role::Date,
        "date|orderdate|purchasedate|transactiondate|invoicedate|saledate|transactiontimestamp|timestamp|datetime|createdat|datum|fecha|data",
        "date|timestamp|datum",
    ),
    (
        Role::Period,
        "week|period|weekno|weeknumber|weeknum|weekid|wk|yearweek|month|yearmonth|quarter|day|woche|semaine",
        "week",
    ),
    (Role::Year, "year|jahr", ""),
    (
        Role::Brand,
        "brand|brandname|brandid|marke|marque|marca|manufacturer|manufacturername|manufacturerid|vendor",
        "brand",
    ),
    (Role::Quantity, "quantity|qty|volume|lineitemquantity|menge|anzahl|quantite|cantidad", "quantity|qty"),
    (Role::Units, "units|packs|items|unitssold", ""),
    (Role::RegularSpend, "regularspend", ""),
    (
        Role::UnitPrice,
        "unitprice|priceperunit|priceeach|itemprice|lineitemprice|price|einzelpreis|preis|prixunitaire|prix|precio",
        "unit price",
    ),
    (
        Role::Spend,
        "spend|salesvalue|netsales|sales|revenue|linetotal|totalprice|totalamount|amount|amountpaid|paid|total|ordertotal|ordervalue|value|dollars|umsatz|betrag|montant|importe",
        "spend|spent|revenue|sales|amount|total|paid",
    ),
    (Role::Feature, "feature|featured|feat", ""),
    (Role::Display, "display|disp", ""),
];
const NOT_SPEND: &str =
    "tax|vat|discount|disc|shipping|refund*|coupon|cost|rep|region|channel|id|quantity|qty|units|items";

pub fn columns(table: &Table) -> Vec<PanelColumn> {
    let mut found: Vec<PanelColumn> = Vec::new();
    for (role, names, words) in NAMES {
        let spare = || unused(table, &found).filter(|column| fits(column, role));
        let by_name =
            names.split('|').find_map(|name| spare().find(|column| key(without_unit(&column.wording)) == name));
        let mut by_word = spare().filter(|column| !words.is_empty() && mentions(&spaced(&column.wording), words));
        let mut by_content = spare().filter(|column| role == Role::Date && holds_dates(column));
        let column = by_name
            .or_else(|| only(&mut by_word))
            .or_else(|| only(&mut by_content).filter(|_| !has_period_name(table)));
        drop((by_word, by_content));
        found.extend(column.map(|column| PanelColumn { column: column.name.clone(), role }));
    }
    let has = |found: &[PanelColumn], role| found.iter().any(|column| column.role == role);
    let (has_spend, has_date, has_period) =
        (has(&found, Role::Spend), has(&found, Role::Date), has(&found, Role::Period));
    // Numbers that only restate the date, and may start again each year, are better left to it.
    let restates_date = has_date && !numbers_run_on(table, &found);
    found.retain(|column| match column.role {
        Role::UnitPrice => !has_spend && !could_be_line_total(table, column),
        Role::Period => !restates_date,
        Role::Year => !has_date,
        _ => true,
    });
    for column in found.iter_mut().filter(|column| column.role == Role::Year && !has_period) {
        column.role = Role::Period;
    }
    found
}

pub fn is_plain(columns: &[PanelColumn]) -> bool {
    let plain_names = "household|week|period|date|brand|quantity|spend|units|regularspend|feature|display";
    columns.iter().all(|column| is_any(&key(&column.column), plain_names))
}

/// Asks for each column that is needed and has not been found.
pub fn ask(table: &Table, reading: &mut PanelReading) -> Result<()> {
    let mapping = reading.mapping.clone();
    for (index, mapped) in mapping.columns.iter().enumerate() {
        table.column(&mapped.column)?;
        if let Some(twin) =
            mapping.columns[..index].iter().find(|other| other.role == mapped.role && other.role != Role::Marketing)
        {
            let fault = format!("this column has the same role as {}", quoted(&twin.column));
            return Err(Problem::new(fault, "leave one of them out").in_column(&mapped.column).into());
        }
    }
    let time = mapping.column(table, Role::Period)?.or(mapping.column(table, Role::Date)?);
    let is_series = time.is_some_and(|time| table.rows() > 9 && time.answers().count() == table.rows());
    let could_be_ids = |column: &Column| {
        !is_numeric(column)
            || column.answers().any(|(text, rows)| rows > 1 && text.parse::<u64>().is_ok_and(|id| id > 1))
    };
    if is_series && !mapping.has(Role::Household) && !unused(table, &mapping.columns).any(could_be_ids) {
        let fault = "this file has one row for each period and names no customer, so it looks like sales totals";
        return refuse(fault, "use a file with a row for each purchase, which says who made it");
    }
    let needs = [
        ("who bought", "household", [Role::Household; 2], ["names the customer"; 2]),
        ("when they bought", "date\" or \"week", [Role::Date, Role::Period], ["is the date", "is the period's number"]),
        (
            "what they paid",
            "spend",
            [Role::Spend, Role::UnitPrice],
            ["is the line's total", "is the price of one unit"],
        ),
    ];
    for (what, name, roles, meanings) in needs {
        if roles.iter().any(|&role| mapping.has(role)) {
            continue;
        }
        let (mut answers, mut names) = (Vec::new(), Vec::new());
        for column in unused(table, &mapping.columns) {
            for (role, meaning) in roles.into_iter().zip(meanings).take(if roles[0] == roles[1] { 1 } else { 2 }) {
                let has_count = mapping.has(Role::Quantity) || mapping.has(Role::Units);
                let is_likely = match role {
                    Role::Household => column.answers().nth(9).is_some() && !holds_dates(column),
                    Role::Date => holds_dates(column),
                    Role::Period => is_numeric(column) && !table.columns.iter().any(holds_dates),
                    role => is_numeric(column) && (role == Role::Spend || has_count),
                };
                if is_likely && answers.len() < 6 {
                    names.extend((names.last() != Some(&&column.name)).then_some(&column.name));
                    answers.push(
                        reading.answer(format!("{} {meaning}", quoted(&column.name)), |m| m.assign(&column.name, role)),
                    );
                }
            }
        }
        let could_be = if names.is_empty() { String::new() } else { format!(" (it could be {})", quoted_list(&names)) };
        let hint = format!("give a column that role in the mapping, or call it \"{name}\"");
        reading.ask(
            Problem::new(format!("no column clearly says {what}{could_be}"), hint),
            Default::default(),
            answers,
        );
    }
    ask_about_quantity(table, reading);
    reading.settled()
}

/// A unit price with no quantity is right only if every line is one unit.
fn ask_about_quantity(table: &Table, reading: &mut PanelReading) {
    let mapping = reading.mapping.clone();
    let needs_quantity = !mapping.has(Role::Spend) && !mapping.has(Role::Quantity) && !mapping.has(Role::Units);
    let Some(price) = mapping.columns.iter().find(|column| column.role == Role::UnitPrice && needs_quantity) else {
        return;
    };
    let is_count = |column: &&Column| {
        share_of_answers(column, |text| text.parse::<u8>().is_ok()) > 0.95 && column.answers().nth(2).is_some()
    };
    let counts: Vec<&Column> = unused(table, &mapping.columns).filter(is_count).take(4).collect();
    if !counts.is_empty() {
        let is_quantity = |column: &&Column| {
            reading
                .answer(format!("{} is the quantity", quoted(&column.name)), |m| m.assign(&column.name, Role::Quantity))
        };
        let mut answers: Vec<_> = counts.iter().map(is_quantity).collect();
        answers.push(reading.answer("Each line is one unit", |m| m.assign(&price.column, Role::Spend)));
        let fault = format!(
            "there is a price but no clear quantity (it could be {})",
            quoted_list(counts.iter().map(|column| &column.name))
        );
        reading.ask(
            Problem::new(fault, "give a column the role of quantity, or the price the role of spend"),
            Default::default(),
            answers,
        );
    }
}

fn unused<'a>(table: &'a Table, found: &'a [PanelColumn]) -> impl Iterator<Item = &'a Column> {
    table.columns.iter().filter(|column| column.filled() > 0 && found.iter().all(|found| found.column != column.name))
}

fn only<T>(items: &mut impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// `Amount (EUR)` as `Amount`.
fn without_unit(name: &str) -> &str {
    name.split(['(', '[']).next().unwrap_or(name)
}

/// `OrderDate` as `order date`.
fn spaced(name: &str) -> String {
    let pairs = name.chars().zip(name.chars().skip(1).chain([' ']));
    plain(
        &pairs
            .flat_map(|(c, next)| [Some(c), (c.is_lowercase() && next.is_uppercase()).then_some(' ')])
            .flatten()
            .collect::<String>(),
    )
}

fn fits(column: &Column, role: Role) -> bool {
    let words = spaced(&column.wording);
    match role {
        Role::Spend => !mentions(&words, NOT_SPEND) && (words == "spend" || is_numeric(column)),
        Role::Date => {
            !mentions(&words, "birth*|ship*|deliver*|signup|joined") && (words != "data" || holds_dates(column))
        }
        Role::Period => {
            !mentions(&words, "of")
                && share_of_answers(column, |text| text.contains(|c: char| c.is_ascii_digit())) > 0.5
        }
        Role::Household => !mentions(&words, "size|income|type|segment"),
        _ => true,
    }
}

pub fn holds_dates(column: &Column) -> bool {
    share_of_answers(column, |text| date::parse(text).is_some()) > 0.8
}

fn has_period_name(table: &Table) -> bool {
    table.columns.iter().any(|column| is_any(&key(&column.name), "week|period"))
}

/// Whether the week numbers rise with the dates, all through the file.
fn numbers_run_on(table: &Table, found: &[PanelColumn]) -> bool {
    let column =
        |role| found.iter().find(|found| found.role == role).and_then(|found| table.column(&found.column).ok());
    let (Some(dates), Some(periods)) = (column(Role::Date), column(Role::Period)) else { return false };
    let sample = (0..table.rows()).step_by(table.rows() / 2_000 + 1);
    let pairs: Vec<(date::Date, i64)> = sample
        .filter_map(|row| date::parse_in_date_column(dates.cells.at(row)).zip(periods.cells.at(row).parse().ok()))
        .collect();
    let rises = |order| {
        let mut ordered: Vec<_> = pairs.iter().map(|(date, period)| (date.under(order), *period)).collect();
        ordered.sort_unstable();
        !ordered.is_empty() && ordered.windows(2).all(|pair| pair[0].1 <= pair[1].1)
    };
    mentions(&spaced(&periods.name), "week*|wk|period")
        && (rises(date::DateOrder::DayFirst) || rises(date::DateOrder::MonthFirst))
}

/// A column called just "price" that grows with the quantity is the price of the whole line.
fn could_be_line_total(table: &Table, price: &PanelColumn) -> bool {
    let quantity = table.columns.iter().find(|column| mentions(&spaced(&column.name), "quantity|qty|units|menge"));
    let (Ok(price), Some(quantity)) = (table.column(&price.column), quantity) else { return false };
    let value = |column: &Column, row| {
        number::parse(column.cells.at(row)).map(|number| number.under(number::DecimalMark::Point))
    };
    let mut pairs: Vec<(f64, f64)> =
        (0..table.rows().min(5_000)).filter_map(|row| value(quantity, row).zip(value(price, row))).collect();
    pairs.order_by(|a, b| a.0.total_cmp(&b.0));
    let (small, large) = pairs.split_at(pairs.partition_point(|pair| pair.0 <= pairs[pairs.len() / 4].0));
    let mean = |pairs: &[(f64, f64)]| pairs.iter().map(|pair| pair.1).sum::<f64>() / pairs.len() as f64;
    is_any(&key(without_unit(&price.name)), "price|preis|prix|precio") && mean(large) > 1.25 * mean(small)
}
