//! What each line brought in: its amount less tax, shipping, discounts and refunds, in one currency.

use super::amounts::Amounts;
use super::log::Log;
use super::roles::{headers, whole_of_rate};
use super::status::Status;
use super::{Doubt, PanelReading, PanelRole as Role};
use crate::input::words::{counted, grouped};
use crate::problem::{Refusal, Result, quoted, quoted_list, refuse};

/// All by row.
pub struct Sales<'a> {
    /// Below zero for a refund, and NaN where the file has none.
    pub spends: Vec<f64>,
    pub quantities: Option<Amounts<'a>>,
    pub units: Option<Amounts<'a>>,
    /// The share of each line that was not paid back. Empty until one is.
    kept: Vec<f64>,
}

/// Honest logs have huge orders too, but with others not far below them.
const WILD: f64 = 8.0;

impl<'a> Sales<'a> {
    pub fn new(log: &Log<'a>, statuses: &[Status], reading: &mut PanelReading) -> Result<Self> {
        let mapping = reading.mapping.clone();
        let mut read =
            |role| mapping.column(log.table, role).map(|column| Amounts::new(log.table, column, reading)).transpose();
        let (quantities, units) = (read(Role::Quantity)?, read(Role::Units)?);
        let mut sales = Self { spends: vec![f64::NAN; log.table.rows()], quantities, units, kept: Vec::new() };
        let mut bad_cells = Refusal::default();
        let used = log.money.iter().filter(|(role, _)| *role != Role::UnitPrice || !mapping.has(Role::Spend));
        for amounts in used.map(|(_, amounts)| amounts).chain(&sales.quantities).chain(&sales.units) {
            amounts.check(log.table, &log.rows, &mut bad_cells);
        }
        bad_cells.into_result()?;
        match mapping.spend_per_purchase.filter(|_| !mapping.has(Role::Spend) && !mapping.has(Role::UnitPrice)) {
            Some(amount) => sales.assume(log, amount, reading)?,
            None => sales.read_amounts(log, reading),
        }
        for row in log.rows.iter().map(|&row| row as usize) {
            if statuses.get(row) == Some(&Status::Refund) || sales.listed_quantity(row) < 0.0 {
                sales.spends[row] = -sales.spends[row].abs();
            }
        }
        for role in [Role::Discount, Role::Charge, Role::Refund] {
            for (_, amounts) in log.money.iter().filter(|(own, _)| *own == role) {
                sales.take_off(log, role, amounts);
            }
        }
        let parts: Vec<&String> =
            log.money.iter().filter(|(role, _)| role.adjusts_spend()).map(|(_, own)| &own.column.name).collect();
        if !parts.is_empty() {
            reading.notes.push(format!("Took {} off the amounts.", quoted_list(parts)));
        }
        Ok(sales)
    }

    pub fn has_quantity(&self) -> bool {
        self.quantities.is_some() || self.units.is_some()
    }

    /// As the file has it, or NaN.
    pub fn listed_quantity(&self, row: usize) -> f64 {
        self.quantities.as_ref().or(self.units.as_ref()).map_or(f64::NAN, |quantities| quantities.at(row))
    }

    pub fn is_refund(&self, row: usize) -> bool {
        self.spends[row] < 0.0 || self.listed_quantity(row) < 0.0
    }

    pub fn kept(&self, row: usize) -> f64 {
        self.kept.get(row).copied().unwrap_or(1.0)
    }

    /// Pays back a share of what is left of a line.
    pub fn pay_back(&mut self, row: usize, share: f64) {
        // A line that is returned in parts can leave a speck of rounding error.
        let left = if share > 1.0 - 1e-6 { 0.0 } else { 1.0 - share };
        self.kept.resize(self.spends.len(), 1.0);
        self.kept[row] *= left;
        self.spends[row] *= left;
    }

    /// One slip of the keyboard can outweigh every real customer.
    pub fn check_wild_amounts(&self, log: &mut Log, reading: &mut PanelReading) -> Result<()> {
        let Some((role, amounts)) = log.money.first() else { return Ok(()) };
        let mut rows = self.wild(log, |row| self.spends[row]);
        if rows.is_empty() && *role == Role::UnitPrice {
            // Among wholesale quantities, a wild price need not make the largest line.
            rows = self.wild(log, |row| amounts.at(row));
        }
        let Some(&first) = rows.first() else { return Ok(()) };
        let total: f64 = log.rows.iter().map(|&row| self.spends[row as usize].max(0.0)).sum();
        let share = (100.0 * rows.iter().map(|&row| self.spends[row]).sum::<f64>() / total).round();
        if share < 1.0 {
            return Ok(());
        }
        let lines = counted(rows.len(), "line");
        let count = self.units.as_ref().or(self.quantities.as_ref()).filter(|_| *role == Role::UnitPrice);
        let times = count.map_or(String::new(), |count| format!("times its {} ", quoted(&count.column.name)));
        let amount = grouped(self.spends[first].round());
        let fault = format!(
            "{times}makes a sale of {amount}, far above all the others; {share}% of all sales are on {lines} like it"
        );
        let problem = log.table.fault(amounts.column, first, &fault, "correct it, or say whether it is real");
        let answers = [format!("Leave out {lines}"), "It is a real sale".into()];
        if reading.keeps(Doubt::WildAmounts, problem, log.excerpt(&reading.mapping, rows.iter().copied()), answers)? {
            reading.cautions.push(format!("Kept {lines} far above all the others, with {share}% of all sales."));
        } else {
            log.leave_out(reading, "with an amount far above all the others", |row| rows.contains(&row));
        }
        Ok(())
    }

    /// The few rows, largest first, above a wide break among the largest sizes.
    fn wild(&self, log: &Log, size: impl Fn(usize) -> f64) -> Vec<usize> {
        let most = (log.rows.len() / 200).clamp(3, 1_000);
        let (mut top, mut floor): (Vec<(f64, usize)>, f64) = (Vec::new(), 0.0);
        let trim = |top: &mut Vec<(f64, usize)>| {
            top.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            top.truncate(most + 1);
        };
        for row in log.rows.iter().map(|&row| row as usize) {
            if size(row) > floor {
                top.push((size(row), row));
            }
            if top.len() > 4 * most {
                trim(&mut top);
                floor = top[most].0;
            }
        }
        trim(&mut top);
        let end = (1..top.len()).rfind(|&at| top[at - 1].0 >= WILD * top[at].0 && log.rows.len() >= 30);
        top[..end.unwrap_or(0)].iter().map(|&(_, row)| row).collect()
    }

    fn assume(&mut self, log: &Log, amount: f64, reading: &mut PanelReading) -> Result<()> {
        if !(1e-9..=1e15).contains(&amount) {
            return refuse(format!("spendPerPurchase cannot be {amount}"), "it must be an amount above 0");
        }
        let (orders, count) = log.orders.group(&log.rows);
        let mut lines = vec![0.0; count];
        for &order in &orders {
            lines[order as usize] += 1.0;
        }
        for (&row, &order) in log.rows.iter().zip(&orders) {
            let is_numbered = log.orders.number(row as usize) != 0;
            self.spends[row as usize] = if is_numbered { amount / lines[order as usize] } else { amount };
        }
        reading.cautions.push(format!("The file has no amounts, so every purchase is taken to be worth {amount}."));
        Ok(())
    }

    fn read_amounts(&mut self, log: &Log, reading: &mut PanelReading) {
        let (spend, price) = (log.amounts(Role::Spend), log.amounts(Role::UnitPrice));
        let [spend_unit, price_unit] = [spend, price].map(|amounts| amounts.map_or(1.0, |own| own.money_unit));
        if spend_unit < 1.0 || price_unit < 1.0 {
            reading.notes.push("Divided the amounts by 100, since they are in cents.".into());
        }
        let count = self.units.as_ref().or(self.quantities.as_ref());
        for row in log.rows.iter().map(|&row| row as usize) {
            let mut amount = spend.map_or(f64::NAN, |spend| spend.at(row) * spend_unit);
            if let Some(price) = price.filter(|_| amount.is_nan()) {
                amount = price.at(row) * price_unit * count.map_or(1.0, |count| count.at(row).abs());
            }
            self.spends[row] = amount;
        }
    }

    fn take_off(&mut self, log: &Log, role: Role, amounts: &Amounts) {
        let whole = whole_of_rate(amounts.column).filter(|_| role == Role::Discount && !amounts.is_shared_out());
        let is_in_units = headers::RETURNED_QUANTITY.fits(amounts.column);
        for row in log.rows.iter().map(|&row| row as usize) {
            let spend = self.spends[row];
            let whole = if is_in_units { Some(self.listed_quantity(row).abs()) } else { whole };
            let part = amounts.at(row).abs() * whole.map_or(amounts.money_unit, |whole| spend.abs() / whole);
            if part.is_nan() || part == 0.0 {
                continue;
            }
            match role {
                Role::Refund if spend > 0.0 => self.pay_back(row, part / spend),
                // A row with no sale of its own pays an earlier one back.
                Role::Refund if spend == 0.0 || spend.is_nan() => self.spends[row] = -part,
                Role::Refund => {}
                _ if spend.is_nan() => {}
                _ => self.spends[row] = (spend.abs() - part).max(0.0).copysign(spend),
            }
        }
    }
}
