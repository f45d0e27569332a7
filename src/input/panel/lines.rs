//! The lines of a purchase file that are sales, checked and put in order of brand and time.

use super::amounts::Amounts;
use super::calendar::{self, Calendar};
use super::currency::{self, Currencies};
use super::customers::Customers;
use super::log::Log;
use super::roles::headers::says;
use super::sales::Sales;
use super::status::{self, Status};
use super::traits::Answers;
use super::{DISPLAY, FEATURE, PanelReading, PanelRole as Role, REGULAR_PRICE, brands, gaps, refunds};
use crate::input::limits;
use crate::problem::{Refusal, Result};

pub struct Lines<'a> {
    pub calendar: Calendar,
    pub brands: Vec<String>,
    pub sorted: Vec<Line>,
    pub customers: Customers,
    pub sales: Sales<'a>,
    pub currency: Option<String>,
    pub marketing: Vec<Marketing<'a>>,
    pub traits: Vec<Answers>,
    /// Whether the header over the buyers is a research panel's.
    pub names_households: bool,
}

pub struct Marketing<'a> {
    pub name: String,
    pub role: Role,
    pub amounts: Amounts<'a>,
    /// For feature and display: 1, or 100 for percentages.
    pub whole: f64,
}

/// Brand (13 bits), period (12), day (16) and row (23) in one word, which sorts in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line(u64);

const _: () =
    assert!(limits::PANEL_BRANDS.most < 1 << 13 && limits::PERIODS.most < 1 << 12 && limits::ROWS.most < 1 << 23);

impl Line {
    pub fn brand(self) -> usize {
        (self.0 >> 51) as usize
    }

    pub fn period(self) -> u32 {
        (self.0 >> 39) as u32 & 0xFFF
    }

    pub fn day(self) -> u16 {
        (self.0 >> 23) as u16
    }

    pub fn row(self) -> usize {
        self.0 as usize & 0x7F_FFFF
    }
}

impl<'a> Lines<'a> {
    /// Each check sees only the lines that have passed those before it.
    pub fn new(mut log: Log<'a>, reading: &mut PanelReading) -> Result<Self> {
        let customers = Customers::new(&log, reading)?;
        let columns = reading.mapping.all(log.table, Role::Trait);
        limits::TRAITS.check(columns.len())?;
        let traits = columns.into_iter().map(|column| Answers::new(&log, column, &customers)).collect();
        let statuses = status::read(&log, reading)?;
        log.leave_out(reading, "that failed or were not paid", |row| statuses.get(row) == Some(&Status::Unpaid));
        log.leave_out(reading, "that record no sale, such as estimates and payments of invoices", |row| {
            statuses.get(row) == Some(&Status::Bookkeeping)
        });
        log.leave_out(reading, "for tax or shipping", |row| statuses.get(row) == Some(&Status::Charge));
        log.times.check(log.table, &log.rows)?;
        log.leave_out(reading, "with no customer, or a catch-all id", |row| customers.of_row[row] == 0);
        customers.check_shared_ids(&mut log, reading)?;

        currency::check_cents(&log, reading)?;
        let mut sales = Sales::new(&log, &statuses, reading)?;
        let currencies = Currencies::new(&log, &reading.mapping);
        let currency = currencies.map(|own| own.convert(&log, &mut sales.spends, reading)).transpose()?.flatten();
        let brand = reading.mapping.column(log.table, Role::Brand);
        let code = |row: usize| brand.map_or(0, |brand| brand.cells.codes[row] as usize);
        let (brands, brand_of) = brands::brands(brand, &log.rows, reading)?;
        let is_same_brand =
            |refund: usize, row: usize| code(refund) == 0 || brand_of[code(refund)] == brand_of[code(row)];
        refunds::net(&mut log, &mut sales, &customers.of_row, &statuses, &is_same_brand, reading);
        sales.check_wild_amounts(&mut log, reading)?;

        let undated: Vec<usize> =
            log.rows.iter().map(|&row| row as usize).filter(|&row| log.times.at(row).is_none()).collect();
        log.leave_out(reading, "with no date or period", |row| undated.binary_search(&row).is_ok());
        let holes = gaps::check(&mut log, &customers.of_row, reading)?;
        let (calendar, moments) = calendar::place(&mut log, &holes, reading)?;
        let mut sorted = Vec::with_capacity(log.rows.len());
        for (&row, moment) in log.rows.iter().zip(moments) {
            if let Some(brand) = brand_of[code(row as usize)] {
                let (period, day) = (u64::from(moment.period), u64::from(moment.day));
                sorted.push(Line((brand as u64) << 51 | period << 39 | day << 23 | u64::from(row)));
            }
        }
        sorted.sort_unstable();
        // The calendar is the whole file's, whichever brands are kept.
        log.leave_out(reading, "of brands that you excluded", |row| brand_of[code(row)].is_none());
        let marketing = marketing(&log, reading)?;
        let names_households = says(log.customer, "household*|hh|hhid|panel*|panid|shopper*|respondent*");
        Ok(Self { calendar, brands, sorted, customers, sales, currency, marketing, traits, names_households })
    }
}

fn marketing<'a>(log: &Log<'a>, reading: &mut PanelReading) -> Result<Vec<Marketing<'a>>> {
    let (mut all, mut bad_cells) = (Vec::new(), Refusal::default());
    for role in [Role::Feature, Role::Display, Role::RegularSpend, Role::Marketing] {
        for column in reading.mapping.all(log.table, role) {
            let amounts = Amounts::new(log.table, column, reading)?;
            amounts.check(log.table, &log.rows, &mut bad_cells);
            let whole = amounts.whole_of_shares();
            let (name, role) = match role {
                Role::RegularSpend => (REGULAR_PRICE.into(), role),
                Role::Feature if whole.is_some() => (FEATURE.into(), role),
                Role::Display if whole.is_some() => (DISPLAY.into(), role),
                _ => (super::marketing::own_name(column), Role::Marketing),
            };
            all.push(Marketing { name, role, amounts, whole: whole.unwrap_or(1.0) });
        }
    }
    bad_cells.into_result().map(|()| all)
}
