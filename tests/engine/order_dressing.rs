//! However a clean log is dressed, it gives the clean figures or asks; and so does the project that it is saved as.

use crate::shop::*;
use crate::support::*;
use customer_equity::internal::analysis::{Analysis, Tables};
use customer_equity::internal::input::panel::{PanelMapping, read, stored};
use customer_equity::internal::panel::analysis::PanelAnalysis;
use customer_equity::internal::stats::random::Dice;

/// Its columns start with order, customer, date, quantity and unit price.
type Dressing = fn(&mut Sheet, &mut Dice);

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

/// Rows that are no sales, copied from some that are, under other order numbers.
fn extras(sheet: &Sheet, dice: &mut Dice, prefix: &str) -> Vec<Vec<String>> {
    let share = 0.08 + 0.3 * dice.uniform();
    let orders = sheet.rows.chunk_by(|a, b| a[0] == b[0]).filter(|_| dice.uniform() < share);
    orders.flatten().map(|row| [&[format!("{prefix}{}", row[0])], &row[1..]].concat()).collect()
}

/// In the order in which they could happen to a file.
const DRESSINGS: [(&str, Dressing); 12] = [
    ("wild price", |sheet, dice| {
        let row = &sheet.rows[dice.below(sheet.rows.len())];
        sheet.rows.push(
            ["8".into(), row[1].clone(), row[2].clone(), "1".into(), ["3900", "99999"][dice.below(2)].into()].into(),
        );
    }),
    ("stray date", |sheet, dice| {
        let (row, day) =
            (&sheet.rows[dice.below(sheet.rows.len())], [-19_359, -400, DAYS + 45, DAYS + 3_650][dice.below(4)]);
        sheet.rows.push(["7".into(), row[1].clone(), date(day).to_string(), "1".into(), "14".into()].into());
    }),
    ("walk-ins", |sheet, dice| {
        let id = ["", "0", "Walk-in", "Guest"][dice.below(4)];
        let rows = extras(sheet, dice, "5");
        sheet.rows.extend(rows.into_iter().map(|row| [&row[..1], &[id.into()], &row[2..]].concat()));
    }),
    ("totals", |sheet, dice| {
        let (is_repeated, is_taxed) = (dice.uniform() < 0.5, dice.uniform() < 0.5);
        sheet.header.extend(["Tax".into(), ["Total", "Order Total", "Amount"][dice.below(3)].into()]);
        for order in sheet.rows.chunk_by_mut(|a, b| a[0] == b[0]) {
            let total: f64 = order.iter().map(|row| number(&row[3]) * number(&row[4])).sum();
            let tax = if is_taxed { cents(total * 0.19) } else { 0.0 };
            for (at, row) in order.iter_mut().enumerate() {
                row.extend(
                    [tax, total + tax]
                        .map(|amount| if is_repeated || at == 0 { format!("{amount:.2}") } else { String::new() }),
                );
            }
        }
    }),
    ("other columns", |sheet, dice| {
        let name = ["Total Weight", "Gift Card Amount", "Points total", "Shipping Weight"][dice.below(4)];
        sheet.add(name, |row| (number(&row[3]) * 0.35).to_string());
        sheet.add(["Vendor", "Card Brand", "Sales rep"][dice.below(3)], |row| ["Ash", "Elm"][row[4].len() % 2].into());
    }),
    ("statuses", |sheet, dice| {
        sheet.add("Status", |_| "Completed".into());
        for mut row in extras(sheet, dice, "6") {
            *row.last_mut().unwrap() =
                ["Cancelled", "failed", "VOIDED", "Refunded"][number(&row[0]) as usize % 4].into();
            sheet.rows.push(row);
        }
    }),
    ("guests", |sheet, _| {
        sheet.add("Email", |row| {
            if row[1].parse::<u32>().is_ok_and(|id| id > 0) {
                format!("c{}@example.com", row[1])
            } else {
                String::new()
            }
        });
        for row in
            sheet.rows.iter_mut().filter(|row| row[1].ends_with('3') || row[1].ends_with('7') && row[0].ends_with('1'))
        {
            row[1] = "0".into();
        }
    }),
    ("zeros", |sheet, _| {
        for row in sheet.rows.iter_mut().filter(|row| row[1].parse::<u32>().is_ok() && row[2].as_str() < "2023-09") {
            row[1] = format!("{:0>6}", row[1]);
        }
    }),
    ("overlap", |sheet, dice| {
        sheet.rows.sort_by_key(|row| row[2].clone());
        let from = 150 + dice.below(250) as i32;
        let days = date(from).to_string()..date(from + 14 + dice.below(90) as i32).to_string();
        let again: Vec<Vec<String>> = sheet.rows.iter().filter(|row| days.contains(&row[2])).cloned().collect();
        sheet.rows.extend(again);
    }),
    ("short years", |sheet, dice| {
        let format = ["%y-%m-%d", "%d/%m/%y", "%m/%d/%Y 14:05"][dice.below(3)];
        for row in &mut sheet.rows {
            row[2] = row[2].parse::<chrono::NaiveDate>().unwrap().format(format).to_string();
        }
    }),
    ("signs", |sheet, dice| {
        let sign = ["£", "Â£", "$"][dice.below(3)];
        sheet.rows.iter_mut().for_each(|row| row[4].insert_str(0, sign));
    }),
    ("newest first", |sheet, _| sheet.rows.reverse()),
];

#[test]
fn a_dressed_log_never_changes_its_figures_silently() {
    for seed in 0..std::env::var("ABUSE_CASES").map_or(120, |cases| cases.parse().unwrap()) {
        let (orders, mut dice) = (orders(seed), Dice::new(seed + 1_000_000));
        let (mut sheet, mut worn) = (Sheet::of(&orders), Vec::new());
        for (name, dress) in DRESSINGS {
            if dice.uniform() < 0.35 {
                dress(&mut sheet, &mut dice);
                worn.push(name);
            }
        }
        let (table, mut mapping) = (table(sheet.csv()), PanelMapping::default());
        // Only these two cannot be told from the file, and the first button is the fix.
        for _ in worn.iter().filter(|name| ["wild price", "stray date"].contains(name)) {
            let questions = read(&table, None, &mapping).0.questions;
            mapping =
                questions.first().unwrap_or_else(|| panic!("seed {seed}: {worn:?} asks nothing")).answers[0].1.clone();
        }
        let (reading, panel) = PanelAnalysis::read(Tables { data: &table, marketing: None }, &mapping);
        let (saved, saved_mapping) = stored(&table, &reading.mapping, false)
            .unwrap_or_else(|refusal| panic!("seed {seed}: {worn:?}: {refusal}"));
        let (reopened, saved_panel) = PanelAnalysis::read(Tables { data: &saved, marketing: None }, &saved_mapping);
        let clean = twin(&orders, Order::total);
        for panel in [panel, saved_panel] {
            let mut panel = panel.unwrap_or_else(|refusal| panic!("seed {seed}: {worn:?}: {refusal}"));
            let result = panel.fit(&Default::default()).unwrap();
            assert!(
                is_same(&result, &clean),
                "seed {seed}: {worn:?}: {:?} {:?}",
                reading.mapping.columns,
                reading.cautions
            );
        }
        assert_eq!((reopened.notes, reopened.cautions), (reading.notes, reading.cautions), "seed {seed}");
    }
}

#[test]
fn a_clean_log_asks_nothing_wherever_it_is_cut() {
    for seed in 0..150 {
        let mut dice = Dice::new(seed);
        let (from, stride) = (dice.below(200) as i32, 1 + dice.below(4));
        let days = from..from + 120 + dice.below(300) as i32;
        let mut orders = orders(seed);
        orders.retain(|order| days.contains(&order.day) && order.customer % stride == 0);
        let reading = reading(&Sheet::of(&orders).csv(), &Default::default());
        assert!(
            reading.questions.is_empty() && reading.cautions.is_empty(),
            "seed {seed}: {:?} {:?}",
            reading.questions.first().map(|own| &own.problem),
            reading.cautions
        );
    }
}
