//! Netting each refund against the purchase that it undoes, however long before that was.

use super::PanelReading;
use super::log::Log;
use super::sales::Sales;
use super::status::Status;
use crate::input::words::counted;

/// How many of a customer's earlier lines are searched.
const REACH: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    customer: u32,
    time: i32,
    /// After the purchases of its day.
    is_refund: bool,
    row: usize,
}

struct Netting<'a, 'b> {
    log: &'a Log<'b>,
    sales: &'a mut Sales<'b>,
    statuses: &'a [Status],
    /// Whether a refund can be for a line, by their rows.
    is_same_brand: &'a dyn Fn(usize, usize) -> bool,
}

/// Takes the refunds out of the log, and the lines that they undo in full.
pub fn net<'b>(
    log: &mut Log<'b>,
    sales: &mut Sales<'b>,
    customers: &[u32],
    statuses: &[Status],
    is_same_brand: &dyn Fn(usize, usize) -> bool,
    reading: &mut PanelReading,
) {
    let rows = || log.rows.iter().map(|&row| row as usize);
    let mut refunded: Vec<u32> = rows().filter(|&row| sales.is_refund(row)).map(|row| customers[row]).collect();
    let refunds = refunded.len();
    refunded.sort_unstable();
    let line = |row: usize| Line {
        customer: customers[row],
        time: log.times.at(row).unwrap_or(i32::MAX),
        is_refund: sales.is_refund(row),
        row,
    };
    let mut lines: Vec<Line> =
        rows().filter(|&row| refunded.binary_search(&customers[row]).is_ok()).map(line).collect();
    lines.sort_unstable();
    let (mut netting, mut unmatched) = (Netting { log, sales, statuses, is_same_brand }, 0);
    for own in lines.chunk_by(|a, b| a.customer == b.customer) {
        for (at, refund) in own.iter().enumerate().filter(|(_, line)| line.is_refund) {
            unmatched += usize::from(!netting.net(refund.row, &own[at.saturating_sub(REACH)..at]));
        }
    }
    if refunds > unmatched {
        reading
            .notes
            .push(format!("Netted {} against the purchases that they undo.", counted(refunds - unmatched, "refund")));
    }
    if unmatched > 0 {
        reading
            .cautions
            .push(format!("Left out {} with no earlier purchase in the file.", counted(unmatched, "refund")));
    }
    log.rows.retain(|&row| !sales.is_refund(row as usize));
    log.leave_out(reading, "that were cancelled or refunded", |row| {
        statuses.get(row) == Some(&Status::Undone) || sales.kept(row) == 0.0
    });
}

impl Netting<'_, '_> {
    /// Returns whether there was anything to net it against.
    fn net(&mut self, refund: usize, earlier: &[Line]) -> bool {
        // A returned gift has no amount, and is matched by its quantity.
        let is_by_money = self.sales.spends[refund] < 0.0;
        let size = |sales: &Sales, row: usize| {
            if is_by_money { sales.spends[row].abs() } else { sales.listed_quantity(row).abs() * sales.kept(row) }
        };
        let is_open = |line: &&Line| {
            !line.is_refund && size(self.sales, line.row) > 0.0 && (self.is_same_brand)(refund, line.row)
        };
        let open: Vec<Line> = earlier.iter().rev().filter(is_open).copied().collect();
        let mut left = size(self.sales, refund);
        let undone = self.undone_by(refund, &open, |row| size(self.sales, row));
        for &row in &undone {
            let own = size(self.sales, row);
            if left > 1e-9 * own {
                self.sales.pay_back(row, left / own);
            }
            left -= own;
        }
        !undone.is_empty()
    }

    /// The rows that a refund undoes, by the best evidence that there is. `open` has the latest first.
    fn undone_by(&self, refund: usize, open: &[Line], size: impl Fn(usize) -> f64) -> Vec<usize> {
        let rows = |lines: &[Line]| lines.iter().map(|line| line.row).collect::<Vec<usize>>();
        let total = |lines: &[Line]| lines.iter().map(|line| size(line.row)).sum::<f64>();
        let is_equal = |lines: &&[Line]| (total(lines) - size(refund)).abs() < 0.005;
        let number = self.log.orders.number(refund);
        let same_order: Vec<Line> =
            open.iter().copied().filter(|line| number != 0 && self.log.orders.number(line.row) == number).collect();
        if !same_order.is_empty() {
            return rows(same_order.chunks(1).find(is_equal).unwrap_or(&same_order));
        }
        // An order that is marked as refunded may have its refund on a row of its own too.
        let (marked, sold): (Vec<Line>, Vec<Line>) =
            open.iter().partition(|line| self.statuses.get(line.row) == Some(&Status::Undone));
        for lines in [&marked, &sold] {
            if let Some(equal) = lines.chunks(1).chain(lines.chunk_by(|a, b| a.time == b.time)).find(is_equal) {
                return rows(equal);
            }
        }
        rows(sold.chunk_by(|a, b| a.time == b.time).find(|day| total(day) >= size(refund)).unwrap_or(&sold))
    }
}
