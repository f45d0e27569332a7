//! The rows of a purchase file as lines that stand alone: each once, within the filter, with its share of its order.
//! This is what a project stores.

use super::amounts::Amounts;
use super::evidence::{Evidence, Level};
use super::orders::{Orders, rough_number};
use super::times::Times;
use super::{Doubt, PanelMapping, PanelReading, PanelRole as Role, duplicates, roles, status};
use crate::input::file::{Column, Table};
use crate::input::reading::Excerpt;
use crate::input::words::{counted, grouped, key};
use crate::problem::{Problem, Result, quoted, refuse};
use std::collections::BTreeSet;

pub struct Log<'a> {
    pub table: &'a Table,
    pub orders: Orders<'a>,
    pub customer: &'a Column,
    pub times: Times<'a>,
    /// The rows that count so far.
    pub rows: Vec<u32>,
    /// What those that are left out are counted among: the file's lines, and then those within the filter.
    lines: usize,
    /// Each column of money, line by line.
    pub money: Vec<(Role, Amounts<'a>)>,
}

impl<'a> Log<'a> {
    pub fn new(table: &'a Table, reading: &mut PanelReading) -> Result<Self> {
        let mapping = reading.mapping.clone();
        let (Some(customer), Some(time)) = (mapping.column(table, Role::Household), roles::time(table, &mapping))
        else {
            return refuse("a panel needs a customer and a date on each line", "give columns those roles");
        };
        let orders = Orders::new(table, &mapping, customer, time);
        let times = Times::new(table, &orders, reading)?;
        let mut log = Self {
            table,
            orders,
            customer,
            times,
            rows: (0..table.rows() as u32).collect(),
            lines: table.rows(),
            money: Vec::new(),
        };
        for role in [Role::Spend, Role::UnitPrice, Role::Charge, Role::Discount, Role::Refund] {
            for column in mapping.all(table, role) {
                log.money.push((role, Amounts::new(table, column, reading)?));
            }
        }
        if !table.is_tidied {
            duplicates::leave_out(&mut log, reading)?;
            log.share_out_totals(reading)?;
            log.leave_out_netted_to_nothing(reading);
        }
        log.filter(reading)?;
        log.lines = log.rows.len();
        Ok(log)
    }

    pub fn amounts(&self, role: Role) -> Option<&Amounts<'a>> {
        self.money.iter().find(|(own, _)| *own == role).map(|(_, amounts)| amounts)
    }

    /// Drops the rows that `is_out`, and says so as "12 lines with no customer".
    pub fn leave_out(&mut self, reading: &mut PanelReading, why: &str, is_out: impl Fn(usize) -> bool) {
        let before = self.rows.len();
        self.rows.retain(|&row| !is_out(row as usize));
        if self.rows.len() < before {
            reading.cautions.push(format!(
                "Left out {} of {} {why}.",
                grouped(before - self.rows.len()),
                counted(self.lines, "line")
            ));
        }
    }

    /// Those that say which order, who, when and how much.
    pub fn main_columns(&self, mapping: &PanelMapping) -> Vec<&'a Column> {
        let roles =
            [Role::Order, Role::Household, Role::Date, Role::Period, Role::Quantity, Role::UnitPrice, Role::Spend];
        roles.into_iter().filter_map(|role| mapping.column(self.table, role)).collect()
    }

    pub fn excerpt(&self, mapping: &PanelMapping, rows: impl IntoIterator<Item = usize>) -> Excerpt {
        Excerpt::of(self.table, &self.main_columns(mapping), rows)
    }

    fn share_out_totals(&mut self, reading: &mut PanelReading) -> Result<()> {
        let mapping = reading.mapping.clone();
        // A failed attempt to pay is no second line, and leaves the whole amount to the attempt that worked.
        let stages = status::stages(self, &mapping);
        let has_failed = |row: usize| stages.get(row).is_some_and(|&stage| stage < 0);
        let paid: Vec<u32> = self.rows.iter().copied().filter(|&row| !has_failed(row as usize)).collect();
        let mut evidence = Evidence::new(&self.orders, paid.into_iter().map(|row| row as usize));
        let count = roles::amount::count(self.table, &mapping);
        let price = mapping.column(self.table, Role::UnitPrice);
        if let Some(price) = price {
            evidence.set_price(price, count);
        }
        let spend = mapping.column(self.table, Role::Spend);
        let found = spend.map(|spend| evidence.level(spend));
        let spend_level = match (spend.zip(found), mapping.is_order_total) {
            (Some((_, Level::EveryLine | Level::Unclear)), Some(false)) => Level::Line,
            (Some(_), Some(true)) => Level::EveryLine,
            (Some((spend, Level::Unclear)), None) => return self.ask_about_totals(spend, &evidence, reading),
            _ => found.unwrap_or(Level::Line),
        };
        // Where an order's lines are several of one thing, their tax is alike too.
        let are_lines_alike = spend_level == Level::Line && spend.is_some_and(|spend| evidence.repeats(spend));
        let level = |(role, amounts): &(Role, Amounts)| match role {
            Role::Spend => spend_level,
            Role::UnitPrice => Level::Line,
            Role::Refund if roles::headers::RETURNED_QUANTITY.fits(amounts.column) => Level::Line,
            Role::Discount if roles::whole_of_rate(amounts.column).is_some() => Level::Line,
            _ if evidence.repeats(amounts.column) && !are_lines_alike => Level::EveryLine,
            _ if evidence.level(amounts.column) == Level::OneLine => Level::OneLine,
            _ => Level::Line,
        };
        let levels: Vec<Level> = self.money.iter().map(level).collect();
        if levels.iter().all(|&level| level == Level::Line) {
            return Ok(());
        }
        let counts = count.map(|count| Amounts::new(self.table, count, reading)).transpose()?;
        let weight = |&row: &u32| {
            let (row, count) = (row as usize, counts.as_ref().map_or(1.0, |counts| counts.at(row as usize)));
            match (self.amounts(Role::Spend), self.amounts(Role::UnitPrice)) {
                _ if has_failed(row) => 0.0,
                (Some(spend), _) if spend_level == Level::Line => spend.at(row),
                (_, price) => count * price.map_or(1.0, |price| price.at(row)),
            }
        };
        let weights: Vec<f64> = self.rows.iter().map(weight).collect();
        let shares = Shares::new(&self.orders, &self.rows, weights);
        for ((_, amounts), level) in self.money.iter_mut().zip(levels).filter(|(_, level)| *level != Level::Line) {
            amounts.set_each(shares.of(amounts, &self.rows, level == Level::EveryLine, self.table.rows()));
            reading.notes.push(format!("Counted {} once for each order.", quoted(&amounts.column.name)));
        }
        Ok(())
    }

    /// A line whose amount is net of its refund would otherwise look like a free item.
    fn leave_out_netted_to_nothing(&mut self, reading: &mut PanelReading) {
        let refunds = reading.mapping.spare(self.table).into_iter().find(|column| roles::holds_refunds(column));
        let (Some(refunds), Some(spend)) = (refunds, self.amounts(Role::Spend)) else { return };
        let is_netted = |row: usize| spend.at(row) == 0.0 && rough_number(refunds, row).is_some_and(|back| back != 0.0);
        let is_out: Vec<bool> = (0..self.table.rows()).map(is_netted).collect();
        self.leave_out(reading, "that were paid back in full", |row| is_out[row]);
    }

    fn ask_about_totals(&self, spend: &Column, evidence: &Evidence, reading: &mut PanelReading) -> Result<()> {
        let order = reading
            .mapping
            .column(self.table, Role::Order)
            .map_or("an order".into(), |own| format!("one {}", quoted(&own.name)));
        let fault =
            format!("the amount repeats on every line of {order}, so it may be the order's total or duplicate rows");
        let problem = Problem::new(fault, "say whether it counts once (mapping.isOrderTotal)").in_column(&spend.name);
        let answers = vec![
            reading.answer("Count it once for each order", |m| m.is_order_total = Some(true)),
            reading.answer("Each line is a sale of its own", |m| m.is_order_total = Some(false)),
        ];
        reading.ask(problem, self.excerpt(&reading.mapping, evidence.long_orders()), answers);
        reading.settled()
    }

    fn filter(&mut self, reading: &mut PanelReading) -> Result<()> {
        let mut is_out = Vec::new();
        for (name, kept) in &reading.mapping.filter {
            let column = self.table.column(name)?;
            let kept: BTreeSet<String> = kept.iter().map(|text| key(text)).collect();
            let is_kept = column.lookup(|text| kept.contains(&key(text)));
            // A line's own blank, such as no category, is not its neighbour's value.
            let codes = if self.orders.is_on_one_line(column) {
                self.orders.carried(column)
            } else {
                (&column.cells.codes).into()
            };
            is_out.resize(self.table.rows(), false);
            for (is_out, &code) in is_out.iter_mut().zip(codes.iter()) {
                *is_out |= !is_kept[code as usize];
            }
        }
        if !is_out.is_empty() {
            self.leave_out(reading, "by the filter", |row| is_out[row]);
        }
        if self.rows.is_empty() {
            return refuse("the filter keeps no lines", "choose its values again, or remove the filter");
        }
        Ok(())
    }
}

impl PanelReading {
    /// The user's answer to a doubt, which is asked if there is none. `answers` word leaving out, then keeping.
    pub(super) fn keeps(
        &mut self,
        doubt: Doubt,
        problem: Problem,
        rows: Excerpt,
        answers: [String; 2],
    ) -> Result<bool> {
        if let Some(keeps) = *self.mapping.keeps(doubt) {
            return Ok(keeps);
        }
        let offered = answers.into_iter().zip([false, true]).filter(|(wording, _)| !wording.is_empty());
        let answers = offered.map(|(wording, keeps)| self.answer(wording, |m| *m.keeps(doubt) = Some(keeps))).collect();
        let hint = format!("{} (mapping.{})", problem.hint, doubt.setting());
        self.ask(Problem { hint, ..problem }, rows, answers);
        self.settled().map(|()| true)
    }
}

/// Each row's order, and its share of it.
struct Shares {
    orders: Vec<u32>,
    count: usize,
    shares: Vec<f64>,
}

impl Shares {
    fn new(orders: &Orders, rows: &[u32], mut weights: Vec<f64>) -> Self {
        let (orders, count) = orders.group(rows);
        let mut sums = vec![0.0; count];
        for (&order, weight) in orders.iter().zip(&mut weights) {
            // An order whose lines have no weight is shared evenly.
            *weight = weight.abs().max(1e-12);
            sums[order as usize] += *weight;
        }
        let shares = orders.iter().zip(weights).map(|(&order, weight)| weight / sums[order as usize]).collect();
        Self { orders, count, shares }
    }

    /// Each row's part of its order's amount, by the row's place in the table.
    fn of(&self, amounts: &Amounts, rows: &[u32], is_repeated: bool, table_rows: usize) -> Vec<f64> {
        let mut totals = vec![f64::NAN; self.count];
        let mut previous = vec![f64::NAN; self.count];
        for (&row, &order) in rows.iter().zip(&self.orders) {
            let (value, order) = (amounts.at(row as usize), order as usize);
            // Another amount under the same number is another payment, or a refund.
            let is_again = is_repeated && value == previous[order];
            if !value.is_nan() && !is_again {
                totals[order] = if totals[order].is_nan() { value } else { totals[order] + value };
                previous[order] = value;
            }
        }
        let mut each = vec![f64::NAN; table_rows];
        for ((&row, &order), share) in rows.iter().zip(&self.orders).zip(&self.shares) {
            each[row as usize] = totals[order as usize] * share;
        }
        each
    }
}
