//! Orders that are in a file twice, because exports that overlap were joined.
//!
//! One order can honestly hold the same line twice, so equal rows prove nothing. An overlap shows as a run of days on
//! which every order is doubled, or as an order whose number comes again elsewhere in the file.

use super::log::Log;
use super::orders::OrderKey;
use super::{Doubt, PanelReading, PanelRole as Role, status};
use crate::input::file::Column;
use crate::problem::{Problem, Result};
use std::hash::{BuildHasher, Hasher};

/// So many doubled orders in a row do not happen by chance.
const FEWEST_IN_A_RUN: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    time: i32,
    order: OrderKey,
    content: u64,
    /// The copy from the newest export has come furthest, and has had the most paid back.
    progress: (i8, u32),
    row: u32,
}

struct Order<'a> {
    lines: &'a [Line],
    /// How many times over all its lines are there.
    copies: usize,
    /// Whether other rows stand between its own.
    is_split: bool,
}

#[derive(Default)]
struct Found {
    /// The copies from the older exports.
    rows: Vec<u32>,
    /// Whether every order is doubled, which leaves nothing to compare with.
    is_everywhere: bool,
}

pub fn leave_out(log: &mut Log, reading: &mut PanelReading) -> Result<()> {
    if reading.mapping.keep_duplicates == Some(true) {
        return Ok(());
    }
    let mut columns = reading.mapping.all(log.table, Role::Status);
    // A later export may give an order another status, but not another type.
    columns.retain(|column| status::names_types(column));
    columns.extend(
        [Role::Brand, Role::Quantity, Role::Units]
            .into_iter()
            .filter_map(|role| reading.mapping.column(log.table, role)),
    );
    // Sorting every row is slow, so a sample of customers is tried first.
    let mut sampled: Vec<u32> =
        log.orders.sample(0..log.table.rows()).into_iter().flatten().map(|row| row as u32).collect();
    sampled.sort_unstable();
    if find(log, &columns, &[], &sampled).rows.is_empty() {
        return Ok(());
    }
    let found = find(log, &columns, &status::stages(log, &reading.mapping), &log.rows);
    if found.is_everywhere && !log.orders.are_numbered() {
        let problem =
            Problem::new("every purchase is in this file more than once", "say whether the duplicate rows are real");
        let key = log.orders.key(found.rows[0] as usize);
        let rows = log.excerpt(&reading.mapping, (0..log.table.rows()).filter(|&row| log.orders.key(row) == key));
        reading.keeps(
            Doubt::Duplicates,
            problem,
            rows,
            ["Leave out the duplicates".into(), "They are all sales".into()],
        )?;
    }
    let mut is_out = vec![false; log.table.rows()];
    for &row in &found.rows {
        is_out[row as usize] = true;
    }
    log.leave_out(reading, "as duplicates, like those of overlapping exports", |row| is_out[row]);
    Ok(())
}

fn find(log: &Log, columns: &[&Column], stages: &[i8], rows: &[u32]) -> Found {
    let line = |&row: &u32| {
        let mut content = foldhash::fast::FixedState::default().build_hasher();
        columns.iter().for_each(|column| content.write_u32(column.cells.codes[row as usize]));
        for amounts in [Role::UnitPrice, Role::Spend].into_iter().filter_map(|role| log.amounts(role)) {
            content.write_u64(amounts.at(row as usize).to_bits());
        }
        let refund = log.amounts(Role::Refund).map_or(0.0, |refunds| refunds.at(row as usize).abs());
        Some(Line {
            time: log.times.at(row as usize)?,
            order: log.orders.key_within_day(row as usize),
            content: content.finish(),
            progress: (stages.get(row as usize).copied().unwrap_or(0), refund.ceil() as u32),
            row,
        })
    };
    let mut lines: Vec<Line> = rows.iter().filter_map(line).collect();
    lines.sort_unstable();
    let orders: Vec<Order> = lines.chunk_by(|a, b| (a.time, a.order) == (b.time, b.order)).map(Order::new).collect();
    let days: Vec<&[Order]> = orders.chunk_by(|a, b| a.lines[0].time == b.lines[0].time).collect();
    let copies = copies_by_day(&days);
    // In a shuffled file every long order is split.
    let long = || orders.iter().filter(|order| order.copies == 1 && order.lines.len() > 1);
    let are_together = long().filter(|order| order.is_split).count() * 20 <= long().count();
    let doubled = || days.iter().zip(&copies).filter(|(_, copies)| **copies > 1).flat_map(|(day, _)| *day);
    // Where one export was pasted under another, the places of the rows tell more than their days.
    let are_pasted = are_together && doubled().filter(|order| order.is_split).count() * 2 > doubled().count();
    let mut found = Found { is_everywhere: copies.iter().all(|&copies| copies > 1), ..Found::default() };
    for (day, &of_day) in days.iter().zip(&copies) {
        for order in day.iter().filter(|order| order.copies > 1) {
            let copies = match gcd(order.copies, of_day) {
                1 if are_together && log.orders.are_numbered() => order.blocks(),
                2.. if are_pasted => order.blocks(),
                copies => copies,
            };
            for equal in order.lines.chunk_by(|a, b| a.content == b.content) {
                found.rows.extend(equal[..equal.len() - equal.len().div_ceil(copies)].iter().map(|line| line.row));
            }
        }
    }
    found
}

/// How many exports hold each day.
fn copies_by_day(days: &[&[Order]]) -> Vec<usize> {
    let own: Vec<usize> =
        days.iter().map(|day| day.iter().fold(0, |copies, order| gcd(copies, order.copies))).collect();
    let (mut copies, mut from) = (vec![1; days.len()], 0);
    for run in own.chunk_by(|a, b| (*a > 1) == (*b > 1)) {
        let range = from..from + run.len();
        from = range.end;
        if run[0] == 1 || days[range.clone()].iter().map(|day| day.len()).sum::<usize>() < FEWEST_IN_A_RUN {
            continue;
        }
        let fewest = run.iter().copied().min().unwrap_or(1);
        for day in range.clone() {
            // A quiet day may hold one order of two equal lines, which looks like twice as many copies.
            copies[day] = if days[day].len() < 3 && own[day] == 2 * fewest { fewest } else { own[day] };
        }
        // An export that starts or ends during a day doubles a part of it.
        for edge in [range.start.wrapping_sub(1), range.end] {
            if days.get(edge).is_some_and(|day| day.iter().filter(|order| order.copies > 1).count() * 4 >= day.len()) {
                copies[edge] = fewest;
            }
        }
    }
    copies
}

impl<'a> Order<'a> {
    fn new(lines: &'a [Line]) -> Self {
        let copies = lines.chunk_by(|a, b| a.content == b.content).fold(0, |copies, equal| gcd(copies, equal.len()));
        let rows = || lines.iter().map(|line| line.row as usize);
        let span = rows().max().unwrap_or(0) - rows().min().unwrap_or(0) + 1;
        Self { lines, copies, is_split: span > lines.len() }
    }

    /// The separate stretches of rows that it stands in, if they are alike.
    fn blocks(&self) -> usize {
        let mut rows: Vec<u32> = self.lines.iter().map(|line| line.row).collect();
        rows.sort_unstable();
        gcd(self.copies, rows.chunk_by(|a, b| a + 1 == *b).count())
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
