//! What a blend has learned, in figures that a client can follow.

use super::blend::{Blend, Member};
use super::book::{Book, Row, Sample};
use super::cycles::Run;
use super::habits::{Habits, Seasons};
use super::member::Model;
use super::season;
use super::steps::DAYS_A_YEAR;
use crate::input::Panel;
use crate::panel::comparison::named;
use crate::stats::weighted_mean;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Explanation {
    /// The heaviest first.
    pub models: Vec<BlendPart>,
    /// How often customers order in each month from January, against the year's mean. Null where the file has no
    /// dates, or no season is used.
    pub season: Option<[f64; 12]>,
    /// The days between renewals, for each plan. Empty unless customers pay at fixed intervals.
    pub renewal_days: Vec<f64>,
    /// By the periods since an order: the rate of the next, against its mean. Empty where no rhythm is used.
    pub rhythm: Vec<[f64; 2]>,
    /// By the first period of each. Empty where cohorts are not told apart.
    pub cohorts: Vec<Effect>,
    pub traits: Vec<Effects>,
    /// How much more the same customers paid for an order in the last year than in the one before.
    pub order_value_trend: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct BlendPart {
    pub name: String,
    pub weight: f64,
    /// Its typical error in the total, in the trials that set the weights.
    pub error: Option<f64>,
    pub log_likelihood: f64,
    pub parameters: BTreeMap<String, Option<f64>>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Effects {
    pub name: String,
    /// Whether it clearly bears on orders or amounts. If not, the forecast ignores it.
    pub matters: bool,
    pub levels: Vec<Effect>,
}

/// A group's customers, each figure as a multiple of everyone's.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Effect {
    pub name: String,
    pub customers: usize,
    /// The rate of ordering while a customer stays, and that of leaving.
    pub ordering: f64,
    pub leaving: f64,
    pub order_value: f64,
    /// What a new one's repeat orders come to in its first year.
    pub first_year: f64,
}

/// `ordering`, `leaving`, `order_value` and `first_year`, before they are set against everyone's.
type Figures = [f64; 4];

const WORTH_TELLING: f64 = 0.4;

pub fn explain(blend: &Blend, sample: &Sample, panel: &Panel) -> Explanation {
    let (book, steps) = (sample.book, &sample.book.steps);
    let models = || blend.members.iter().map(|member| &member.model);
    let renewal_days = match &blend.members[0].model {
        Model::Renewals(own) => own.cycles.iter().map(|own| own.length * DAYS_A_YEAR / steps.ticks_a_year()).collect(),
        _ => Vec::new(),
    };
    // What a slight member has found is as likely to be noise.
    let weight =
        |has: fn(&Model) -> bool| blend.members.iter().filter(|own| has(&own.model)).map(|own| own.weight).sum::<f64>();
    let has_rhythm = |model: &Model| habits(model).is_some_and(|own| own.layout.gaps.len() > 2);
    let has_cohorts = |model: &Model| model.groups().is_some_and(|own| own.cohorts > 1);
    let with_rhythm =
        models().find(|model| has_rhythm(model)).and_then(habits).filter(|_| weight(has_rhythm) > WORTH_TELLING);
    let rhythm = with_rhythm.map_or(Vec::new(), |own| {
        let gaps = 1..=own.layout.longest_gap();
        let mean = weighted_mean(gaps.clone().map(|gap| (1.0, own.rhythm(gap)))).unwrap_or(1.0);
        gaps.map(|gap| [(gap * steps.periods_each) as f64, own.rhythm(gap) / mean]).collect()
    });
    let groups = models().filter_map(|model| Some((model, model.groups()?))).min_by_key(|(_, own)| own.cohorts == 1);
    let figures = each_customers_figures(groups.map(|(model, _)| model), blend, sample);

    let mut cohorts = Vec::new();
    if let Some((_, groups)) = groups.filter(|_| weight(has_cohorts) > WORTH_TELLING) {
        let label = |cohort: usize| {
            let back = (steps.last() - cohort * groups.width) * steps.periods_each;
            panel.calendar.labels[(steps.periods - 1).saturating_sub(back)].clone()
        };
        let names: Vec<String> = (0..groups.cohorts).map(label).collect();
        cohorts = effects(sample, &figures, &names, &|row| usize::from(row.account.first) / groups.width);
    }
    let mut traits = Vec::new();
    for (place, own) in panel.traits.iter().enumerate() {
        let level = |row: &Row| book.profiles[usize::from(row.account.profile)][place].into();
        traits.push(Effects {
            name: own.name.clone(),
            matters: models().any(|model| model.traits().contains(&place)) || blend.amounts.traits.contains(&place),
            levels: effects(sample, &figures, &own.levels, &level),
        });
    }
    Explanation {
        models: blend.members.iter().map(part).collect(),
        season: monthly_season(blend, book),
        order_value_trend: order_value_trend(sample),
        renewal_days,
        rhythm,
        cohorts,
        traits,
    }
}

fn habits(model: &Model) -> Option<&Habits> {
    if let Model::Habits(own) = model { Some(own) } else { None }
}

fn part(member: &Member) -> BlendPart {
    let parameters = match &member.model {
        Model::BgBb(own) => named(own.model.parameter_names(), &own.parameters()),
        Model::Habits(own) => named(&["r", "alpha", "s", "beta"], &own.parameters().map(Some)),
        Model::Renewals(own) => named(&["alpha", "beta"], &own.parameters(0).map(Some)),
    };
    BlendPart {
        name: member.model.name().into(),
        weight: member.weight,
        error: member.error,
        log_likelihood: member.model.log_likelihood(),
        parameters,
    }
}

/// The members' seasons over the year ahead, at their weights.
fn monthly_season(blend: &Blend, book: &Book) -> Option<[f64; 12]> {
    let (steps, mut months, mut is_seasonal) = (&book.steps, [0.0; 12], false);
    for member in &blend.members {
        let own = match habits(&member.model).map(|own| (own, own.layout.parts.seasons)) {
            Some((_, Seasons::Given(given))) => given,
            Some((own, Seasons::Learned)) => {
                let (mut sums, mut shares) = ([0.0; 12], [0.0; 12]);
                for step in steps.count()..steps.count() + steps.year() {
                    for (month, share) in season::overlaps(steps.times(step)) {
                        sums[month] += share * own.season(book, step);
                        shares[month] += share;
                    }
                }
                season::of_sales(&std::array::from_fn(|month| sums[month] / shares[month]))
            }
            _ => [1.0; 12],
        };
        is_seasonal |= own != [1.0; 12];
        months.iter_mut().zip(own).for_each(|(sum, own)| *sum += member.weight * own);
    }
    (is_seasonal && steps.is_dated).then_some(months)
}

fn each_customers_figures(model: Option<&Model>, blend: &Blend, sample: &Sample) -> Vec<Figures> {
    let (book, mut known) = (sample.book, BTreeMap::new());
    let mut figures = Vec::with_capacity(sample.rows.len());
    for row in &sample.rows {
        let [ordering, leaving, orders] = match model {
            Some(Model::Habits(own)) => {
                let group = own.layout.groups.of(book, row.account);
                *known.entry((group, 0)).or_insert_with(|| {
                    let [rate, dropout] = own.rates(book, group);
                    let life: f64 = (1..=book.steps.year()).map(|age| own.survival(book, group, age as f64)).sum();
                    [rate, dropout, rate * life]
                })
            }
            Some(Model::Renewals(own)) => {
                let (group, run) =
                    (own.groups.of(book, row.account), Run::new(&own.cycles, row, row.last().tick.into()));
                *known.entry((group, run.cycle)).or_insert_with(|| {
                    let (leaving, mut staying, mut orders) = (own.leaving(book, group, run.cycle), 1.0, 0.0);
                    let in_a_year = book.steps.ticks_a_year() / own.cycles[run.cycle].length;
                    for renewals in 0..in_a_year.round().max(1.0) as u32 {
                        staying *= 1.0 - leaving(renewals);
                        orders += staying;
                    }
                    [in_a_year, leaving(0), orders]
                })
            }
            _ => [1.0; 3],
        };
        let amount = blend.amounts.usual[usize::from(row.account.profile)];
        figures.push([ordering, leaving, amount, orders * amount]);
    }
    figures
}

fn effects(sample: &Sample, figures: &[Figures], names: &[String], level_of: &dyn Fn(&Row) -> usize) -> Vec<Effect> {
    let (mut sums, mut counts) = (vec![[0.0; 4]; names.len()], vec![0; names.len()]);
    for (row, own) in sample.rows.iter().zip(figures) {
        counts[level_of(row)] += 1;
        sums[level_of(row)].iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
    }
    let mut effects = Vec::new();
    for level in (0..names.len()).filter(|&level| counts[level] > 0) {
        let [ordering, leaving, order_value, first_year] = [0, 1, 2, 3].map(|figure| {
            let mean = sums.iter().map(|own| own[figure]).sum::<f64>() / figures.len() as f64;
            if mean > 0.0 { sums[level][figure] / counts[level] as f64 / mean } else { 1.0 }
        });
        let (name, customers) = (names[level].clone(), counts[level]);
        effects.push(Effect { name, customers, ordering, leaving, order_value, first_year });
    }
    effects
}

/// Among the customers with repeat orders in both years.
fn order_value_trend(sample: &Sample) -> Option<f64> {
    let (year, mut sums, mut customers) = (sample.book.steps.year(), [0.0; 2], 0);
    for row in &sample.rows {
        let means = [0, 1].map(|back| {
            let orders = row.orders[1..].iter().filter(|order| (sample.step - usize::from(order.step)) / year == back);
            weighted_mean(orders.map(|order| (1.0, order.amount)))
        });
        if let [Some(now), Some(then)] = means {
            sums = [sums[0] + now, sums[1] + then];
            customers += 1;
        }
    }
    (sample.years_seen() > 1.9 && customers >= 100 && sums[1] > 0.0).then(|| sums[0] / sums[1] - 1.0)
}
