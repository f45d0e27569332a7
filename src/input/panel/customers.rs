//! Who made each purchase: one customer for all the spellings of an id, and none for an id that many people share.

use super::ids::{id_key, phone_digits, phone_key};
use super::log::Log;
use super::{Doubt, PanelReading, PanelRole as Role};
use crate::input::cell::is_missing;
use crate::input::file::Column;
use crate::input::words::{counted, is_any, plain};
use crate::problem::{Problem, Result, quoted};
use std::borrow::Cow;
use std::collections::BTreeSet;

pub struct Customers {
    /// Each row's customer, or 0 for nobody. They are numbered in order of id, so row order changes nothing.
    pub of_row: Vec<u32>,
    /// From customer 1.
    pub ids: Vec<String>,
}

type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// The distinct ids of a column, or of two.
#[derive(Default)]
struct Ids<'a> {
    numbers: Map<Cow<'a, str>, u32>,
    /// From 1: each one's key, and its longest spelling.
    spellings: Vec<(Cow<'a, str>, &'a str)>,
    merged: usize,
}

/// An id with so many e-mail addresses is a till's or a marketplace's.
const MOST_ADDRESSES: usize = 5;

/// What stands for a customer in projects and reports. Equal widths keep the order of the ids.
pub fn serial(customer: u32, customers: usize) -> String {
    format!("No. {customer:0width$}", width = customers.max(1).ilog10() as usize + 1)
}

impl Customers {
    pub fn new(log: &Log, reading: &mut PanelReading) -> Result<Self> {
        check_rounding(log, reading)?;
        check_grouping(log, reading)?;
        let mut ids = Ids::default();
        let mut of_row = ids.of_rows(log, log.customer);
        if ids.merged > 0 {
            let such = "such as 000123 and 123, or capitals in an address";
            reading
                .notes
                .push(format!("Joined {} to another of the same id, {such}.", counted(ids.merged, "spelling")));
        }
        let mut is_shared = ids.placeholders(log, &of_row);
        let email = reading.mapping.column(log.table, Role::Email).filter(|column| column.filled() > 0);
        let addresses = email.map(|column| ids.of_rows(log, column)).unwrap_or_default();
        is_shared.resize(ids.spellings.len() + 1, false);
        let mut pairs: Vec<(u32, u32)> = of_row.iter().copied().zip(addresses.iter().copied()).collect();
        pairs.retain(|&(id, address)| id != 0 && address != 0);
        pairs.sort_unstable();
        pairs.dedup();
        // An address belongs to the one id that has used it, so that a member who checks out as a guest is known.
        let mut owners: Map<u32, u32> = Map::default();
        for own in pairs.chunk_by(|a, b| a.0 == b.0) {
            let id = own[0].0 as usize;
            is_shared[id] |= own.len() > if is_placeholder(&ids.spellings[id - 1].0) { 1 } else { MOST_ADDRESSES };
            for &(id, address) in own.iter().filter(|_| !is_shared[id]) {
                owners.entry(address).and_modify(|owner| *owner = address).or_insert(id);
            }
        }
        let mut by_address = 0;
        for (row, id) in of_row.iter_mut().enumerate().filter(|(_, id)| **id == 0 || is_shared[**id as usize]) {
            let address = addresses.get(row).copied().unwrap_or(0);
            *id = owners.get(&address).copied().unwrap_or(address);
            by_address += usize::from(*id != 0);
        }
        if let Some(email) = email.filter(|_| by_address > 0) {
            let lines = counted(by_address, "line");
            reading.notes.push(format!(
                "Took the customer from {} on {lines} with a blank or catch-all id.",
                quoted(&email.name)
            ));
        }
        Ok(ids.in_order(of_row))
    }

    /// A walk-in id can look like any other, but no one person buys so much more often than everyone else.
    pub fn check_shared_ids(&self, log: &mut Log, reading: &mut PanelReading) -> Result<()> {
        let mut lines: Vec<(usize, u32)> = (0..=self.ids.len() as u32).map(|customer| (0, customer)).collect();
        for &row in &log.rows {
            lines[self.of_row[row as usize] as usize].0 += 1;
        }
        if lines.len() < 30 {
            return Ok(());
        }
        lines.select_nth_unstable_by(12, |a, b| b.cmp(a));
        lines[..12].sort_unstable_by(|a, b| b.cmp(a));
        let Some(last) = (0..11).rfind(|&at| lines[at].0 >= 4 * lines[at + 1].0.max(5)) else { return Ok(()) };
        let heavy: Vec<u32> = lines[..=last].iter().map(|&(_, customer)| customer).collect();
        let rows: Vec<usize> =
            log.rows.iter().map(|&row| row as usize).filter(|&row| heavy.contains(&self.of_row[row])).collect();
        // One huge order is many lines too.
        let times: BTreeSet<_> = rows.iter().map(|&row| log.times.at(row)).collect();
        if rows.len() * 50 < log.rows.len() || times.len() < 10 {
            return Ok(());
        }
        let first = rows.iter().copied().find(|&row| self.of_row[row] == heavy[0]).unwrap_or(0);
        let fault = format!(
            "is on {}, and the busiest ordinary customer on {}, so it may be a catch-all for walk-in customers",
            counted(lines[0].0, "line"),
            lines[last + 1].0
        );
        let is_by_address = log.customer.cells.at(first) != self.ids[heavy[0] as usize - 1];
        let column = reading.mapping.column(log.table, Role::Email).filter(|_| is_by_address).unwrap_or(log.customer);
        let problem = log.table.fault(column, first, &fault, "say whether it is one customer");
        let answers =
            [format!("It is many people: leave out {}", counted(rows.len(), "line")), "It is one customer".into()];
        if reading.keeps(Doubt::SharedIds, problem, log.excerpt(&reading.mapping, rows.iter().copied()), answers)? {
            reading
                .cautions
                .push(format!("Kept {} with far more purchases than any other.", counted(heavy.len(), "customer")));
        } else {
            log.leave_out(reading, "under a catch-all id", |row| heavy.contains(&self.of_row[row]));
        }
        Ok(())
    }
}

impl<'a> Ids<'a> {
    /// Each row's id, or 0 where it names nobody or the row does not count.
    fn of_rows(&mut self, log: &Log, column: &'a Column) -> Vec<u32> {
        let (codes, mut of_row) = (log.orders.carried(column), vec![0; log.table.rows()]);
        let (mut by_code, phone_digits) = (vec![u32::MAX; column.counts.len()], phone_digits(column));
        for &row in &log.rows {
            let code = codes[row as usize] as usize;
            if by_code[code] == u32::MAX {
                by_code[code] = self.number(column.cells.text(code as u32), phone_digits);
            }
            of_row[row as usize] = by_code[code];
        }
        of_row
    }

    fn number(&mut self, text: &'a str, phone_digits: Option<usize>) -> u32 {
        if names_nobody(text) {
            return 0;
        }
        let key = phone_digits.map_or_else(|| id_key(text), |length| phone_key(text, length));
        let next = self.spellings.len() as u32 + 1;
        let number = *self.numbers.entry(key.clone()).or_insert(next);
        match self.spellings.get_mut(number as usize - 1) {
            None => self.spellings.push((key, text)),
            Some((_, spelling)) => {
                self.merged += 1;
                // Leading zeros are the id's own, and a decimal point is a spreadsheet's.
                let fullness = |text: &'a str| (!text.ends_with(".0"), text.len(), text);
                if fullness(text) > fullness(spelling) {
                    *spelling = text;
                }
            }
        }
        number
    }

    /// Whether each id is a number such as 0 or 9999 that has more lines than any other, or no neighbours. Ids may
    /// honestly count from 0.
    fn placeholders(&self, log: &Log, of_row: &[u32]) -> Vec<bool> {
        let mut lines = vec![0; self.spellings.len() + 1];
        for &row in &log.rows {
            lines[of_row[row as usize] as usize] += 1;
        }
        let mut is_shared = vec![false];
        is_shared.extend(self.spellings.iter().map(|(key, _)| is_placeholder(key)));
        let most = (1..lines.len()).filter(|&id| !is_shared[id]).map(|id| lines[id]).max().unwrap_or(0);
        let is_alone = |key: &str| match key.parse::<i64>() {
            Ok(number) => {
                let reach = number.saturating_sub(200)..number.saturating_add(200);
                reach
                    .filter(|&other| other != number)
                    .all(|other| !self.numbers.contains_key(other.to_string().as_str()))
            }
            Err(_) => true,
        };
        for id in 1..lines.len() {
            is_shared[id] = is_shared[id] && (lines[id] > most || is_alone(&self.spellings[id - 1].0));
        }
        is_shared
    }

    fn in_order(self, mut of_row: Vec<u32>) -> Customers {
        let mut numbers = vec![0; self.spellings.len() + 1];
        for &id in &of_row {
            numbers[id as usize] = id;
        }
        let mut used: Vec<usize> = (1..numbers.len()).filter(|&id| numbers[id] != 0).collect();
        used.sort_by_cached_key(|&id| &self.spellings[id - 1].0);
        for (&id, number) in used.iter().zip(1..) {
            numbers[id] = number;
        }
        for id in &mut of_row {
            *id = numbers[*id as usize];
        }
        Customers { of_row, ids: used.iter().map(|&id| self.spellings[id - 1].1.into()).collect() }
    }
}

fn is_placeholder(key: &str) -> bool {
    key == "0" || key == "-1" || key.len() > 3 && key.bytes().all(|byte| byte == b'9')
}

/// "Guest", "Walk-in Customer", "noemail@example.com", but not "Guest 14" or "Ann Cash".
fn names_nobody(text: &str) -> bool {
    const NOBODY: &str = "guest|gast|anonymous|anon|walkin|walk|cash|none|no|unknown|unregistered|counter|pos|default|\
        generic|noemail|nomail|noreply|laufkunde|deleted|redacted|customer";
    const BESIDE: &str = "in|ins|client|user|sale|sales|checkout|account|retail|name|email|reply|id";
    let name = text.split('@').next().unwrap_or(text);
    if name.contains(|c: char| c.is_ascii_digit()) {
        return crate::input::cell::is_error(text);
    }
    let words = plain(name);
    is_missing(text)
        || words.split(' ').any(|word| is_any(word, NOBODY))
            && words.split(' ').all(|word| is_any(word, NOBODY) || is_any(word, BESIDE))
}

/// A spreadsheet keeps 15 digits of a number, and shows fewer when it saves a long one as `1.23457E+11`.
fn check_rounding(log: &Log, reading: &mut PanelReading) -> Result<()> {
    let (table, column) = (log.table, log.customer);
    let hint = "export the file again with this column formatted as text, or name customers by another column";
    let is_shortened = |text: &&str| text.contains("E+") && text.replace(',', ".").parse::<f64>().is_ok();
    if let Some(text) = column.answers().map(|(text, _)| text).find(is_shortened) {
        let fault = "is a long id that a spreadsheet has rounded to a few digits, so customers cannot be told apart";
        return Err(table.fault_of(column, text, fault, hint).into());
    }
    let is_long =
        |text: &&str| text.len() > 15 && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
    let long: Vec<&str> = column.answers().map(|(text, _)| text).filter(is_long).take(1_000).collect();
    // Other programs keep 53 bits, and then round to a multiple of 2 or more.
    let is_rounded = |text: &&str| text.ends_with(['0', '2', '4', '6', '8']);
    let zeros = long.iter().filter(|text| text.ends_with('0')).count();
    if zeros < 5 || zeros * 10 < long.len() * 6 && !(long.len() >= 20 && long.iter().all(is_rounded)) {
        return Ok(());
    }
    let fault = "and the other long ids have lost their last digits, as when a spreadsheet rounds to 15 digits, so several customers may share one";
    let problem = table.fault_of(column, long[0], fault, hint);
    let rows = log.excerpt(&reading.mapping, long.iter().filter_map(|text| column.rows_with(text).next()));
    if !reading.keeps(Doubt::RoundedIds, problem.clone(), rows, [String::new(), "The ids are whole".into()])? {
        return Err(problem.into());
    }
    reading.cautions.push("The customers' ids look rounded. If they are, several customers count as one.".into());
    Ok(())
}

/// A report that is grouped by customer names each one once, above their other lines.
fn check_grouping(log: &Log, reading: &PanelReading) -> Result<()> {
    let (column, named) = (log.customer, log.customer.filled());
    let is_grouped = named >= 10 && column.counts[0] as usize > named && column.answers().all(|(_, rows)| rows == 1);
    if !is_grouped || reading.mapping.has(Role::Email) {
        return Ok(());
    }
    let fault =
        "each customer is named on one line only and most lines name nobody, as in a report grouped by customer";
    Err(Problem::new(fault, "fill each name down its group, or export a list that is not grouped")
        .in_column(&column.name)
        .into())
}
