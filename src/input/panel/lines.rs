//! The lines of a purchase file that count, checked and put in order of brand and time.

use super::calendar::{self, Calendar};
use super::{DISPLAY, FEATURE, PanelReading, PanelRole as Role, REGULAR_PRICE};
use crate::input::cell::{is_missing, scale};
use crate::input::file::{Cells, Column, Table};
use crate::input::limits;
use crate::input::people::People;
use crate::input::reading::BrandAnswer;
use crate::input::words::{counted, key};
use crate::order::Order;
use crate::problem::{Refusal, Result, refuse};
use std::collections::BTreeMap;

pub struct Lines<'a> {
    pub calendar: Calendar,
    pub brands: Vec<String>,
    pub sorted: Vec<Line>,
    household: &'a Column,
    /// The household that each of that column's codes stands for.
    household_of: Vec<u32>,
    pub names: Cells,
    pub quantity: Option<Amounts<'a>>,
    pub units: Option<Amounts<'a>>,
    /// The line's total, or else the price of one unit.
    pub money: Amounts<'a>,
    pub is_unit_price: bool,
    pub marketing: Vec<(String, Role, Amounts<'a>)>,
}

/// Brand (13 bits), period (12), day (16) and row (23) in one word, which sorts in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line(u64);

/// A column of numbers; NaN where there is none.
pub struct Amounts<'a> {
    codes: &'a [u32],
    pub values: Vec<f64>,
}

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

impl<'a> Amounts<'a> {
    #[inline]
    pub fn at(&self, row: usize) -> f64 {
        self.values[self.codes[row] as usize]
    }

    /// Lines of one period lie all over the file, and a loop this short fetches many of them at once.
    pub fn of(&self, lines: &[Line]) -> Vec<f64> {
        lines.iter().map(|line| self.at(line.row())).collect()
    }

    /// Reads `column`, adding each of `rows` that holds no number to `bad_cells`.
    pub fn new(
        table: &Table,
        column: &'a Column,
        rows: impl Iterator<Item = usize>,
        reading: &mut PanelReading,
        bad_cells: &mut Refusal,
    ) -> Result<Self> {
        let is_flag = column.answers().all(|(text, _)| scale::yes_or_no(text).is_some() || is_missing(text));
        let read = |(text, number): (&str, Option<f64>)| {
            number
                .or_else(|| if is_missing(text) { Some(f64::NAN) } else { scale::yes_or_no(text).filter(|_| is_flag) })
        };
        let values: Vec<Option<f64>> = column.cells.texts().zip(reading.numbers(table, column)?).map(read).collect();
        for row in rows.filter(|&row| values[column.cells.codes[row] as usize].is_none()) {
            bad_cells.add(|| table.fault(column, row, "is not a number", "correct it, or leave the cell empty"));
        }
        Ok(Self {
            codes: &column.cells.codes,
            values: values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect(),
        })
    }
}

impl<'a> Lines<'a> {
    pub fn new(table: &'a Table, reading: &mut PanelReading) -> Result<Self> {
        let mapping = reading.mapping.clone();
        let column = |role| mapping.column(table, role);
        let (Some(household), Some(money)) =
            (column(Role::Household)?, column(Role::Spend)?.or(column(Role::UnitPrice)?))
        else {
            return refuse("a panel needs a customer and an amount on each line", "give columns those roles");
        };
        let rows = filtered(table, reading)?;
        let brand = column(Role::Brand)?;
        let (brands, brand_of) = brands(brand, &rows, reading)?;
        let (calendar, moments) = calendar::place(table, &rows, reading)?;
        check_ids(table, household)?;
        let People { person_of: household_of, names } = People::new(table, household);
        let (mut sorted, mut anonymous) = (Vec::with_capacity(rows.len()), 0);
        for (&row, moment) in rows.iter().zip(moments) {
            let brand = brand_of[brand.map_or(0, |brand| brand.cells.codes[row as usize] as usize)];
            let (Some((period, day)), Some(brand)) = (moment, brand) else { continue };
            if household_of[household.cells.codes[row as usize] as usize] == 0 {
                anonymous += 1;
            } else {
                sorted
                    .push(Line((brand as u64) << 51 | u64::from(period) << 39 | u64::from(day) << 23 | u64::from(row)));
            }
        }
        if anonymous > 0 {
            reading.notes.push(format!("Left out {} with no customer.", counted(anonymous, "line")));
        }
        let mut bad_cells = Refusal::default();
        let mut amounts =
            |column| Amounts::new(table, column, sorted.iter().map(|line| line.row()), reading, &mut bad_cells);
        let (money, quantity, units) = (
            amounts(money)?,
            column(Role::Quantity)?.map(&mut amounts).transpose()?,
            column(Role::Units)?.map(&mut amounts).transpose()?,
        );
        let mut marketing = Vec::new();
        for mapped in &mapping.columns {
            let name = match mapped.role {
                Role::Feature => FEATURE,
                Role::Display => DISPLAY,
                Role::RegularSpend => REGULAR_PRICE,
                Role::Marketing => &mapped.column,
                _ => continue,
            };
            marketing.push((name.into(), mapped.role, amounts(table.column(&mapped.column)?)?));
        }
        bad_cells.into_result()?;
        sorted.sort_unstable();
        Ok(Self {
            calendar,
            brands,
            sorted,
            household,
            household_of,
            names,
            quantity,
            units,
            money,
            is_unit_price: !mapping.has(Role::Spend),
            marketing,
        })
    }

    pub fn households(&self, lines: &[Line]) -> Vec<u32> {
        lines.iter().map(|line| self.household_of[self.household.cells.codes[line.row()] as usize]).collect()
    }
}

fn filtered(table: &Table, reading: &mut PanelReading) -> Result<Vec<u32>> {
    let mut rows: Vec<u32> = (0..table.rows() as u32).collect();
    for (name, kept) in &reading.mapping.filter {
        let column = table.column(name)?;
        let kept: Vec<String> = kept.iter().map(|text| key(text)).collect();
        let is_kept = column.lookup(|text| kept.contains(&key(text)));
        rows.retain(|&row| is_kept[column.cells.codes[row as usize] as usize]);
    }
    if rows.is_empty() {
        return refuse("the filter keeps no lines", "keep more values, or remove the filter");
    }
    if rows.len() < table.rows() {
        reading.notes.push(format!("The filter left out {}.", counted(table.rows() - rows.len(), "line")));
    }
    Ok(rows)
}

/// What two spellings of one brand share; `759.0` is `759`.
pub fn brand_key(text: &str) -> String {
    text.parse::<f64>().map_or_else(|_| key(text), |number| number.to_string())
}

/// The brands' names, and the brand that each code counts as.
fn brands(
    column: Option<&Column>,
    rows: &[u32],
    reading: &mut PanelReading,
) -> Result<(Vec<String>, Vec<Option<usize>>)> {
    let Some(column) = column else { return Ok((vec!["All".into()], vec![Some(0)])) };
    let mut lines = vec![0; column.counts.len()];
    rows.iter().for_each(|&row| lines[column.cells.codes[row as usize] as usize] += 1);
    let mut codes: Vec<usize> = (0..lines.len()).filter(|&code| lines[code] > 0).collect();
    limits::PANEL_BRANDS.check(codes.len() / 4)?;
    // The commonest spelling names the brand.
    codes.order_by_key(|&code| (std::cmp::Reverse(lines[code]), column.cells.text(code as u32)));
    let renamed: BTreeMap<String, Option<String>> =
        reading.mapping.brands.iter().map(|(text, brand)| (brand_key(text), brand.clone())).collect();
    let (mut names, mut known, mut brand_of) = (Vec::<String>::new(), BTreeMap::new(), vec![None; lines.len()]);
    for code in codes {
        let text = column.cells.text(code as u32);
        let name =
            renamed.get(&brand_key(text)).map_or(Some(if is_missing(text) { "Other" } else { text }), Option::as_deref);
        brand_of[code] = name.map(|name| {
            *known.entry(brand_key(name)).or_insert_with(|| {
                names.push(name.into());
                names.len() - 1
            })
        });
        reading.brand_answers.push(BrandAnswer {
            text: text.into(),
            rows: lines[code],
            brand: brand_of[code].map(|index| names[index].clone()),
        });
    }
    let left_out: usize =
        reading.brand_answers.iter().filter(|answer| answer.brand.is_none()).map(|answer| answer.rows).sum();
    if left_out > 0 {
        reading.notes.push(format!("Left out {} of brands that you excluded.", counted(left_out, "line")));
    }
    limits::PANEL_BRANDS.check(names.len())?;
    Ok((names, brand_of))
}

fn check_ids(table: &Table, column: &Column) -> Result<()> {
    let is_rounded = |text: &&str| text.contains("E+") && text.replace(',', ".").parse::<f64>().is_ok();
    let Some(text) = column.answers().map(|(text, _)| text).find(is_rounded) else { return Ok(()) };
    let fault = "is a long id that a spreadsheet has rounded, so customers cannot be told apart";
    Err(table.fault_of(column, text, fault, "export the file again, with this column formatted as text").into())
}
