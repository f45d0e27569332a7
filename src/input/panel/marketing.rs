//! The second file of a panel: feature, display, regular price and other marketing, a row per brand and period.

use super::amounts::Amounts;
use super::brands::brand_key;
use super::roles::headers::{says, spaced};
use super::times::{Days, period_number};
use super::{Brand, DISPLAY, Doubt, FEATURE, Panel, PanelReading, PanelRole as Role, REGULAR_PRICE, roles};
use crate::input::cell::number::is_currency_sign;
use crate::input::file::{Column, Table};
use crate::input::reading::{Excerpt, is_numeric};
use crate::input::words::{counted, is_any};
use crate::problem::{Refusal, Result, quoted, quoted_list, refuse};
use std::collections::{BTreeMap, BTreeSet};

const LAYOUT: &str = "it needs a week or date, a brand, and columns such as feature, display and regular_price";
/// Words that may stand beside "feature" or "display" in the name of a flag or a share.
const OF_A_SHARE: &str = "on|in|is|any|store|instore|flag|share|pct|percent|acv|of|stores|only|indicator|dummy|ad|y|n";
/// A regular price is not much below the price paid, nor several times it.
const USUAL_RATIOS: std::ops::Range<f64> = 0.7..2.2;

/// Each brand's value in each period.
type Series = BTreeMap<usize, BTreeMap<u32, f64>>;

pub fn add(table: &Table, panel: &mut Panel, reading: &mut PanelReading) -> Result<()> {
    let places = places(table, panel, reading)?;
    let rows: Vec<u32> = places.iter().map(|&(row, ..)| row as u32).collect();
    let (mut names, mut bad_cells) = (Vec::<String>::new(), Refusal::default());
    for column in series_columns(table) {
        let amounts = Amounts::new(table, column, reading)?;
        amounts.check(table, &rows, &mut bad_cells);
        let is_money = column.answers().any(|(text, _)| text.contains(is_currency_sign));
        let (name, whole) = match (standard_name(column), amounts.whole_of_shares()) {
            (Some(name), _) if names.iter().any(|other| other == name) => (own_name(column), None),
            (Some(REGULAR_PRICE), _) => (REGULAR_PRICE.into(), None),
            (Some(name), Some(whole)) if !is_money => (name.into(), Some(whole)),
            _ => (own_name(column), None),
        };
        if whole == Some(100.0) {
            reading.notes.push(format!("Read {} as percentages.", quoted(&column.name)));
        }
        let mut series =
            means(&places, |row| whole.map_or(amounts.at(row), |whole| (amounts.at(row) / whole).clamp(0.0, 1.0)));
        if name == REGULAR_PRICE && !fit_prices(table, column, &places, &mut series, panel, reading)? {
            series.clear();
        }
        // What the purchases say of other brands and periods stays.
        for (brand, given) in series {
            let known = panel.brands[brand].marketing.entry(name.clone()).or_default();
            *known = known.iter().copied().chain(given).collect::<BTreeMap<u32, f64>>().into_iter().collect();
        }
        names.push(name);
    }
    bad_cells.into_result()?;
    if names.is_empty() || places.is_empty() {
        return refuse("nothing in the marketing file matches the purchases' brands and periods", LAYOUT);
    }
    reading.notes.push(format!("Took {} from {}.", quoted_list(names), table.file));
    tell_of_unmatched(table, &places, panel, reading);
    Ok(())
}

fn tell_of_unmatched(table: &Table, places: &[(usize, usize, u32)], panel: &Panel, reading: &mut PanelReading) {
    let rows = table.rows() - places.len();
    if rows == 0 {
        return;
    }
    let mut text = format!("In {}, {} matched no brand or period", table.file, counted(rows, "row"));
    if let Some(brand) = roles::keys(table).column(table, Role::Brand) {
        let matched: BTreeSet<&str> = places.iter().map(|place| brand.cells.at(place.0)).collect();
        let unknown: Vec<&str> = brand.answers().map(|(name, _)| name).filter(|name| !matched.contains(name)).collect();
        if !unknown.is_empty() {
            text += &format!(", among them all those of {}", quoted_list(unknown));
        }
    }
    // A file may well reach past the purchases, so long as it covers them.
    let covered: BTreeSet<(usize, u32)> = places.iter().map(|&(_, brand, period)| (brand, period)).collect();
    let has_holes = covered.len() * 10 < panel.brands.len() * panel.calendar.periods() * 9;
    let told = if has_holes && rows * 5 > table.rows() { &mut reading.cautions } else { &mut reading.notes };
    told.push(text + ".");
}

/// The columns of a marketing file that are read.
pub fn columns(table: &Table) -> Vec<&Column> {
    let (keys, series) = (roles::keys(table), series_columns(table));
    let is_read =
        |column: &&Column| keys.role_of(&column.name).is_some() || series.iter().any(|own| own.name == column.name);
    table.columns.iter().filter(is_read).collect()
}

/// The name of a series that is no flag or share, whatever its header.
pub fn own_name(column: &Column) -> String {
    let is_taken = [FEATURE, DISPLAY, REGULAR_PRICE].iter().any(|name| name.eq_ignore_ascii_case(&column.name));
    if is_taken { format!("{} (amount)", column.name) } else { column.name.clone() }
}

fn series_columns(table: &Table) -> Vec<&Column> {
    let mut columns = roles::keys(table).spare(table);
    columns.retain(|column| standard_name(column).is_some() || is_numeric(column) && !says(column, "id|store|year"));
    columns
}

fn standard_name(column: &Column) -> Option<&'static str> {
    let header = spaced(&column.name);
    let is_only = |names: &str| {
        says(column, names)
            && header
                .split(' ')
                .all(|word| is_any(word, names) || is_any(word, OF_A_SHARE) || word.parse::<u8>().is_ok())
    };
    if is_only("feature|features|featured|feat") {
        Some(FEATURE)
    } else if is_only("display|displays|displayed|disp") && !says(column, "ad") {
        Some(DISPLAY)
    } else {
        says(column, "regular*|list price|base price|shelf price").then_some(REGULAR_PRICE)
    }
}

/// Several rows for one brand and period, one for each shop perhaps, are averaged.
fn means(places: &[(usize, usize, u32)], value: impl Fn(usize) -> f64) -> Series {
    let mut sums: BTreeMap<(usize, u32), (f64, f64)> = BTreeMap::new();
    for &(row, brand, period) in places.iter().filter(|(row, ..)| !value(*row).is_nan()) {
        let (sum, count) = sums.entry((brand, period)).or_default();
        *sum += value(row);
        *count += 1.0;
    }
    let mut series = Series::new();
    for ((brand, period), (sum, count)) in sums {
        series.entry(brand).or_default().insert(period, sum / count);
    }
    series
}

/// Puts regular prices on the scale of the prices paid, and returns whether they are to be used.
fn fit_prices(
    table: &Table,
    column: &Column,
    places: &[(usize, usize, u32)],
    series: &mut Series,
    panel: &Panel,
    reading: &mut PanelReading,
) -> Result<bool> {
    for (&index, prices) in series {
        let brand = &panel.brands[index];
        let (paid, pack) = price_and_pack(brand);
        let ratio = prices.values().sum::<f64>() / prices.len() as f64 / paid;
        if USUAL_RATIOS.contains(&ratio) || !ratio.is_finite() {
            continue;
        }
        if USUAL_RATIOS.contains(&(ratio / pack)) {
            prices.values_mut().for_each(|price| *price /= pack);
            let name = quoted(&brand.name);
            reading.notes.push(format!(
                "The regular price of {name} is for a pack, so it was divided by the mean pack's {pack:.1}."
            ));
            continue;
        }
        let rows: Vec<usize> = places.iter().filter(|place| place.1 == index).map(|place| place.0).collect();
        let fault = format!(
            "is far from the {paid:.3} that was paid for one unit of {}, so it may be the price of a pack",
            quoted(&brand.name)
        );
        let problem =
            table.fault(column, rows[0], &fault, "give the price of one unit of quantity, or leave these prices out");
        let excerpt = Excerpt::of(table, &columns(table), rows);
        let answers = ["Leave these prices out".into(), "They are for one unit".into()];
        let keeps = reading.keeps(
            Doubt::RegularPrices,
            crate::problem::Problem { file: Some(table.file.clone()), ..problem },
            excerpt,
            answers,
        )?;
        reading
            .notes
            .push(format!("{} regular prices that are far from those paid.", if keeps { "Kept" } else { "Left out" }));
        return Ok(keeps);
    }
    Ok(true)
}

/// The mean price paid for a unit of quantity, and the mean quantity in a pack.
fn price_and_pack(brand: &Brand) -> (f64, f64) {
    let quantity: f64 = brand.purchases.iter().map(|purchase| purchase.quantity).sum();
    let revenue: f64 = brand.revenue.iter().map(|(_, revenue)| revenue).sum();
    (revenue / quantity, quantity / brand.units.iter().map(|&units| f64::from(units)).sum::<f64>())
}

/// Each row that matches, with its brand and period.
fn places(table: &Table, panel: &Panel, reading: &mut PanelReading) -> Result<Vec<(usize, usize, u32)>> {
    let keys = roles::keys(table);
    let (Some(time), brand) =
        (keys.column(table, Role::Period).or(keys.column(table, Role::Date)), keys.column(table, Role::Brand))
    else {
        return refuse("the marketing file has no week or date", LAYOUT);
    };
    if brand.is_none() && panel.brands.len() > 1 {
        return refuse("the marketing file has no brand", LAYOUT);
    }
    let periods = periods(table, time, keys.column(table, Role::Year), panel, reading)?;
    let mut brand_of: BTreeMap<String, usize> =
        panel.brands.iter().enumerate().map(|(index, brand)| (brand_key(&brand.name), index)).collect();
    for answer in &reading.brand_answers {
        let index = answer.brand.as_deref().and_then(|name| brand_of.get(&brand_key(name)).copied());
        brand_of.extend(index.map(|index| (brand_key(&answer.text), index)));
    }
    let place = |row: usize| {
        let brand = brand.map_or(Some(0), |brand| brand_of.get(&brand_key(brand.cells.at(row))).copied())?;
        Some((row, brand, periods[row]? as u32))
    };
    Ok((0..table.rows()).filter_map(place).collect())
}

fn periods(
    table: &Table,
    time: &Column,
    years: Option<&Column>,
    panel: &Panel,
    reading: &mut PanelReading,
) -> Result<Vec<Option<usize>>> {
    if roles::holds_dates(time) {
        let days = Days::new(table, time, (&time.cells.codes).into(), reading)?;
        days.check(table, &(0..table.rows() as u32).collect::<Vec<_>>())?;
        return Ok((0..table.rows()).map(|row| panel.calendar.period_of(days.at(row)?)).collect());
    }
    let numbered: BTreeMap<_, usize> = panel
        .calendar
        .labels
        .iter()
        .zip(0..)
        .filter_map(|(label, period)| Some((period_number(label)?, period)))
        .collect();
    let period = |row: usize| {
        let (year, number) = period_number(time.cells.at(row))?;
        let year = year.or_else(|| years?.cells.at(row).parse().ok());
        numbered.get(&(year, number)).or(numbered.get(&(None, number))).copied()
    };
    Ok((0..table.rows()).map(period).collect())
}
