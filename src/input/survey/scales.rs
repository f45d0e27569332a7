//! Two scales in one driver: 1 to 5 in one wave, block of rows or brand's column, and 0 to 10 in another.
//!
//! The sign is a ceiling: many answers at one point and none above it, where the other answers often go higher.

use super::items::{Item, Member};
use super::{MixedScales, SurveyColumn, SurveyMapping, SurveyReading, SurveyRole as Role};
use crate::input::file::{Column, Table};
use crate::input::reading::Excerpt;
use crate::problem::{Problem, quoted, quoted_list};

/// The cells that are on the longer scale, and how to bring them onto the shorter.
pub struct Stretch {
    columns: Vec<String>,
    /// By row.
    is_long: Vec<bool>,
    long: [f64; 2],
    short: [f64; 2],
}

/// Drivers that are rated on two scales.
pub struct Mixture<'a> {
    items: Vec<&'a Item<'a>>,
    between: Between<'a>,
    stretch: Stretch,
}

#[derive(Clone, Copy)]
enum Between<'a> {
    Brands,
    Groups(&'a Column),
    Blocks,
}

/// A column that may tell who was asked on which scale.
struct Grouping<'a> {
    column: &'a Column,
    /// The answers at a ceiling that show it to be one: if the longer scale has one more point, and if it has several.
    fewest_at_ceiling: [usize; 2],
}

const CEILINGS: [f64; 7] = [1.0, 4.0, 5.0, 6.0, 7.0, 10.0, 11.0];
/// So many answers above the ceiling would be expected, were there one scale.
const FEWEST_EXPECTED: f64 = 20.0;
const MOST_GROUPS: usize = 20;
const MOST_SPARE_COLUMNS: usize = 12;

impl Stretch {
    pub fn covers(&self, column: &Column) -> bool {
        self.columns.contains(&column.name)
    }

    pub fn applied(&self, row: usize, rating: f64) -> f64 {
        if !self.is_long[row] {
            return rating;
        }
        self.short[0] + (rating - self.long[0]) * (self.short[1] - self.short[0]) / (self.long[1] - self.long[0])
    }
}

impl Mixture<'_> {
    /// Whether two scales explain a driver's odd values better than a code for "don't know" in one wave would.
    pub fn explains(&self, item: &Item) -> bool {
        let ceiling = self.stretch.short[1];
        let above: Vec<f64> = item.tally.iter().map(|(value, _)| *value).filter(|value| *value > ceiling).collect();
        self.items.iter().any(|own| std::ptr::eq(*own, item))
            && (above.len() > 1 && above != [8.0, 9.0] || above == [5.0])
    }
}

/// The stretches that the mapping asks for. If it does not say, and a driver has two scales, the user is asked.
pub fn settle_or_ask(table: &Table, mixtures: Vec<Mixture>, reading: &mut SurveyReading) -> Vec<Stretch> {
    let Some(first) = mixtures.first() else { return Vec::new() };
    for mixture in &mixtures {
        // As a segment, the column is kept in projects, which then show the same two scales.
        if let Between::Groups(column) = mixture.between
            && reading.mapping.columns.iter().all(|mapped| mapped.column != column.name)
        {
            reading.mapping.assign(SurveyColumn::new(&column.name, Role::Segment));
        }
    }
    let drivers = quoted_list(mixtures.iter().flat_map(|mixture| &mixture.items).map(|item| &item.name));
    match reading.mapping.mixed_scales {
        None => ask(table, first, &drivers, reading),
        Some(MixedScales::Keep) => {
            reading.cautions.push(format!("The ratings of {drivers} seem to mix two scales, and are used as written."))
        }
        Some(MixedScales::Rescale) => {
            let caution = format!("The ratings of {drivers} mixed two scales, and were put on the shorter one.");
            reading.cautions.push(caution);
            return mixtures.into_iter().map(|mixture| mixture.stretch).collect();
        }
    }
    Vec::new()
}

fn ask(table: &Table, mixture: &Mixture, drivers: &str, reading: &mut SurveyReading) {
    let Stretch { is_long, long, short, .. } = &mixture.stretch;
    let members = &mixture.items[0].members;
    let shown = members.iter().find(|member| mixture.stretch.covers(member.column)).unwrap_or(&members[0]);
    let above = (0..table.rows()).filter(|&row| shown.at(row) > short[1]);
    let mut rows: Vec<usize> = (0..table.rows()).filter(|&row| !is_long[row]).take(3).collect();
    rows.extend(above.take(6 - rows.len()));
    let first_long = is_long.iter().position(|&is_long| is_long).unwrap_or(0);
    let mut columns: Vec<&Column> = members.iter().map(|member| member.column).collect();
    let place = match mixture.between {
        Between::Brands => "in this column".into(),
        Between::Groups(column) => {
            columns.insert(0, column);
            format!("where {} is {}", quoted(&column.wording), quoted(column.cells.at(first_long)))
        }
        Between::Blocks => {
            let last = first_long + is_long[first_long..].iter().take_while(|&&is_long| is_long).count().max(1) - 1;
            format!("in rows {} to {}", table.row_numbers[first_long], table.row_numbers[last])
        }
    };
    let fault = format!(
        "the ratings of {drivers} seem to use two scales: {} to {} {place}, and {} to {} elsewhere",
        long[0], long[1], short[0], short[1]
    );
    let hint = "put them on one scale, or say that they are on one already (mapping.mixedScales)";
    let choose = |wording: String, choice| reading.answer(wording, |mapping| mapping.mixed_scales = Some(choice));
    let answers = vec![
        choose(format!("Put them all on {} to {}", short[0], short[1]), MixedScales::Rescale),
        choose("They are on one scale already".into(), MixedScales::Keep),
    ];
    reading.ask(Problem::new(fault, hint).in_column(&shown.column.name), Excerpt::of(table, &columns, rows), answers);
}

pub fn mixtures<'a>(table: &'a Table, items: &'a [Item<'a>], mapping: &SurveyMapping) -> Vec<Mixture<'a>> {
    let groupings = groupings(table, mapping);
    let mut mixtures = Vec::new();
    for (lowest, highest) in [(4.0, 5.0), (5.0, 7.0), (7.0, 11.0), (11.0, 100.0)] {
        let is_alike = |item: &&Item| item.role.has_driver() && item.highest() > lowest && item.highest() <= highest;
        let family: Vec<&Item> = items.iter().filter(is_alike).collect();
        // Drivers usually change scale together, and together they show more exactly where.
        if family.len() > 1
            && let Some(mixture) = between_rows(table, &family, &groupings)
        {
            mixtures.push(mixture);
            continue;
        }
        for item in family {
            mixtures.extend(between_brands(table, item).or_else(|| between_rows(table, &[item], &groupings)));
        }
    }
    mixtures
}

fn groupings<'a>(table: &'a Table, mapping: &SurveyMapping) -> Vec<Grouping<'a>> {
    let has_groups = |column: &&Column| column.filled() > 0 && column.answers().nth(MOST_GROUPS).is_none();
    let mut groupings = Vec::new();
    for (role, fewest_at_ceiling) in [(Role::Segment, [30, 3]), (Role::RatedBrand, [usize::MAX, 15])] {
        let columns = mapping.with_role(role).filter_map(|mapped| table.column(&mapped.column).ok());
        groupings.extend(columns.filter(has_groups).map(|column| Grouping { column, fewest_at_ceiling }));
    }
    let is_spare = |column: &&Column| mapping.columns.iter().all(|mapped| mapped.column != column.name);
    let spare = table.columns.iter().filter(has_groups).filter(is_spare).filter(|column| column.answers().count() > 1);
    groupings
        .extend(spare.take(MOST_SPARE_COLUMNS).map(|column| Grouping { column, fewest_at_ceiling: [usize::MAX, 8] }));
    groupings
}

/// The ends of the scale that answers from `lowest` to `highest` are likely to be on.
fn ends(lowest: f64, highest: f64) -> [f64; 2] {
    match highest {
        ..=11.0 => [lowest.floor().min(1.0).min(highest.ceil() - 1.0), highest.ceil()],
        ..=20.0 => [lowest.floor().min(0.0), 20.0],
        _ => [lowest.floor().min(0.0), 100.0],
    }
}

fn between_brands<'a>(table: &Table, item: &'a Item<'a>) -> Option<Mixture<'a>> {
    let cells = |members: &[&Member], test: &dyn Fn(f64) -> bool| -> usize {
        members.iter().flat_map(|member| member.counted()).filter(|(value, _)| test(*value)).map(|(_, rows)| rows).sum()
    };
    let lowest = |members: &[&Member]| {
        members.iter().flat_map(|member| member.counted()).map(|(value, _)| value).fold(f64::INFINITY, f64::min)
    };
    for ceiling in CEILINGS.into_iter().filter(|ceiling| *ceiling != 4.0 && *ceiling <= item.highest() - 2.0) {
        let (short, long): (Vec<&Member>, Vec<&Member>) =
            item.members.iter().partition(|member| member.counted().all(|(value, _)| value <= ceiling));
        let above = cells(&long, &|value| value > ceiling) as f64 / cells(&long, &|_| true) as f64;
        let at_ceiling = cells(&short, &|value| value == ceiling);
        // An unloved brand also stays low, but its ratings thin out where a scale's stop dead.
        let is_abrupt = at_ceiling >= 15 && at_ceiling * 8 >= cells(&short, &|value| value == ceiling - 1.0);
        let is_far = at_ceiling > 0 && item.highest() > 3.0 * ceiling;
        if above >= 0.1 && (is_abrupt || is_far) {
            let stretch = Stretch {
                columns: long.iter().map(|member| member.column.name.clone()).collect(),
                is_long: vec![true; table.rows()],
                long: ends(lowest(&long), item.highest()),
                short: ends(lowest(&short), ceiling),
            };
            return Some(Mixture { items: vec![item], between: Between::Brands, stretch });
        }
    }
    None
}

fn between_rows<'a>(table: &Table, items: &[&'a Item<'a>], groupings: &[Grouping<'a>]) -> Option<Mixture<'a>> {
    let members: Vec<&Member> = items.iter().flat_map(|item| &item.members).collect();
    let highest = items.iter().map(|item| item.highest()).fold(0.0, f64::max);
    // Each row's highest rating, or NaN where it has none.
    let mut tops = vec![f64::NAN; table.rows()];
    for member in &members {
        for (top, &code) in tops.iter_mut().zip(&member.column.cells.codes) {
            *top = top.max(member.values[code as usize]);
        }
    }
    for ceiling in CEILINGS.into_iter().filter(|&ceiling| ceiling < highest) {
        let reach = usize::from(highest >= ceiling + 2.0);
        let mut ways: Vec<(Between, usize)> =
            groupings.iter().map(|own| (Between::Groups(own.column), own.fewest_at_ceiling[reach])).collect();
        ways.push((Between::Blocks, [usize::MAX, 8][reach]));
        for (between, fewest_at_ceiling) in ways.into_iter().filter(|(_, fewest)| *fewest <= tops.len()) {
            let is_long = match between {
                Between::Groups(column) => long_groups(column, &tops, ceiling),
                _ => long_blocks(&tops, ceiling),
            };
            let Some(is_long) = is_long else { continue };
            let at_ceiling = tops.iter().zip(&is_long).filter(|(top, is_long)| !**is_long && **top == ceiling).count();
            if at_ceiling < fewest_at_ceiling {
                continue;
            }
            let lowest = |side: bool| {
                let rows = (0..tops.len()).filter(|&row| is_long[row] == side);
                rows.flat_map(|row| members.iter().map(move |member| member.at(row))).fold(f64::INFINITY, f64::min)
            };
            // Rows that are sorted or grouped by the rating itself do not overlap, where two scales do.
            if lowest(true) < ceiling || highest > 3.0 * ceiling && lowest(true) < highest / 2.0 {
                let (long, short) = (ends(lowest(true), highest), ends(lowest(false), ceiling));
                let columns = members.iter().map(|member| member.column.name.clone()).collect();
                return Some(Mixture {
                    items: items.into(),
                    between,
                    stretch: Stretch { columns, is_long, long, short },
                });
            }
        }
    }
    None
}

/// Whether each row's group ever passes the ceiling, if those that never do are too large for that to be chance.
fn long_groups(column: &Column, tops: &[f64], ceiling: f64) -> Option<Vec<bool>> {
    let (mut rated, mut above) = (vec![0; column.counts.len()], vec![0; column.counts.len()]);
    for (&code, &top) in column.cells.codes.iter().zip(tops) {
        rated[code as usize] += usize::from(!top.is_nan());
        above[code as usize] += usize::from(top > ceiling);
    }
    let (mut largest_short, mut long_rows) = (0, 0);
    for (&rated, &above) in rated.iter().zip(&above) {
        if above == 0 { largest_short = rated.max(largest_short) } else { long_rows += rated }
    }
    let above_in_all: usize = above.iter().sum();
    if above_in_all < 8 || largest_short as f64 * (above_in_all as f64) < FEWEST_EXPECTED * long_rows as f64 {
        return None;
    }
    Some(column.cells.codes.iter().map(|&code| above[code as usize] > 0).collect())
}

/// Whether each row lies outside the runs of rows that stay under the ceiling for too long to be chance.
fn long_blocks(tops: &[f64], ceiling: f64) -> Option<Vec<bool>> {
    let rated = |tops: &[f64]| tops.iter().filter(|top| !top.is_nan()).count();
    let runs = || tops.split(|top| *top > ceiling);
    let above = runs().count() - 1;
    let longest = runs().map(rated).max().unwrap_or(0);
    let chance = above as f64 / (rated(tops) - longest).max(1) as f64;
    let is_short = |rows: usize| rows as f64 * chance >= FEWEST_EXPECTED + 5.0;
    if above < 8 || !is_short(longest) {
        return None;
    }
    let mut is_long = Vec::new();
    for run in runs() {
        is_long.extend(std::iter::repeat_n(!is_short(rated(run)), run.len()));
        is_long.push(true);
    }
    is_long.pop();
    Some(is_long)
}
