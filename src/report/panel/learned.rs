//! What the default forecast has learned of a brand's customers, in plain words.

use super::{PanelContext, Words};
use crate::input::words::MONTHS;
use crate::panel::{Effect, Effects, Explanation};
use crate::problem::listed;
use crate::report::*;

const SOURCE: &str = "Beyond the papers";
/// Multiples nearer to 1 than this are not worth a word.
const NOTABLE: f64 = 1.1;
/// Less than these could as well be noise.
const CLEAR_SEASON: f64 = 0.15;
const CLEAR_RHYTHM: f64 = 2.0;
const FEWEST_IN_A_COHORT: usize = 50;

pub fn exhibits(context: PanelContext) -> Vec<Exhibit> {
    let Some(blend) = &context.brand.blend else { return Vec::new() };
    let mut exhibits: Vec<Exhibit> =
        blend.traits.iter().enumerate().map(|(place, own)| of_trait(context, place, own)).collect();
    let is_given = context.result.assumptions.season.is_some();
    let shows = |months: &[f64; 12]| is_given || months.iter().any(|&month| (month - 1.0).abs() > CLEAR_SEASON);
    exhibits.extend(blend.season.filter(shows).map(|months| season(context, months)));
    exhibits.extend(rhythm(context, blend));
    exhibits.extend(cohorts(context, &blend.cohorts));
    exhibits.push(models(context, blend));
    exhibits
}

/// "2.1 times as often as", or "30% less often than".
fn against(multiple: f64, [same, more, less]: [&str; 3]) -> String {
    match multiple {
        2.0.. => format!("{} times as {same} as", decimal(multiple, 1)),
        1.0.. => format!("{} {more} than", percent(multiple - 1.0)),
        _ => format!("{} {less} than", percent(1.0 - multiple)),
    }
}

const OFTEN: [&str; 3] = ["often", "more often", "less often"];
const MUCH: [&str; 3] = ["much", "more", "less"];

fn is_notable(multiple: f64) -> bool {
    !(1.0 / NOTABLE..NOTABLE).contains(&multiple)
}

fn season(context: PanelContext, months: [f64; 12]) -> Exhibit {
    let Words { order, a_person, .. } = context.words();
    let [high, low] = [1.0, -1.0].map(|sign| largest(0..12, |&month| sign * months[month]).unwrap_or(0));
    let is_given = context.result.assumptions.season.is_some();
    let verb = if order == "order" { "order" } else { "buy" };
    let finding = if is_notable(months[high] / months[low]) {
        format!(
            "{a_person}s {verb} {} usual in {}, and {} usual in {}{}.",
            against(months[high], OFTEN),
            MONTHS[high],
            against(months[low], OFTEN),
            MONTHS[low],
            if is_given { ", by the season that you gave" } else { "" }
        )
    } else {
        "The forecast has next to no season.".into()
    };
    let text = "A smooth curve round the year multiplies every active customer's rate of ordering. It is fitted with the rest, so that a peak is not read as loyalty, and counts for as much as the seasonal models weigh. With less than two years it counts only where it bends sharply. You can give one under Season, in the assumptions.";
    let method = Method::new(text, SOURCE).formula(format!(
        r"\lambda_i \, e(t), \quad {} \le e \le {}",
        tex(months[low]),
        tex(months[high])
    ));
    let plot = Plot {
        across: "Month".into(),
        steps: MONTHS.map(|month| month[..3].into()).into(),
        axis: Axis::new("Index, a usual month = 100", Format::Count),
        lines: vec![Line::new("Season", Ink::Brand(context.brand.rank), Stroke::Bold, months.map(|own| 100.0 * own))],
    };
    plot.exhibit("season", "The season", finding, method)
}

/// Only where the chance of an order clearly peaks some time after the last.
fn rhythm(context: PanelContext, blend: &Explanation) -> Option<Exhibit> {
    let [gap, peak] = *largest(&blend.rhythm, |[_, rate]| *rate).filter(|[_, rate]| *rate > CLEAR_RHYTHM)?;
    let order = context.words().order;
    let finding = format!(
        "The next {order} is likeliest {} after the last: {} at a usual time.",
        context.periods(gap as usize),
        against(peak, ["likely", "more likely", "less likely"])
    );
    let text = "A smooth curve in the time since the last order multiplies an active customer's rate of ordering. So a yearly giver who has been silent for eleven months is not taken to have left.";
    let method =
        Method::new(text, SOURCE).formula(format!(r"\lambda_i \, e(t) \, h(g), \quad h({gap}) = {}", tex(peak)));
    let rates = blend.rhythm.iter().map(|[_, rate]| 100.0 * rate);
    let plot = Plot {
        across: format!("{}s since the last {order}", capitalised(context.unit)),
        steps: blend.rhythm.iter().map(|[gap, _]| gap.to_string()).collect(),
        axis: Axis::new("Index, a usual time = 100", Format::Count),
        lines: vec![Line::new("Rhythm", Ink::Brand(context.brand.rank), Stroke::Bold, rates)],
    };
    Some(plot.exhibit("rhythm", "The rhythm", finding, method))
}

/// How one group differs from another, with the reasons.
fn contrast(context: PanelContext, own: &Effect, other: &Effect, names: [String; 2]) -> String {
    let Words { person, order, .. } = context.words();
    let reasons = [
        (own.ordering / other.ordering, "buy", OFTEN),
        (own.leaving / other.leaving, "leave", ["fast", "faster", "more slowly"]),
        (own.order_value / other.order_value, "pay", MUCH),
    ];
    let reason = |(multiple, verb, words): (f64, &str, [&str; 3])| {
        let phrase = against(multiple, words);
        let each = if verb == "pay" { format!(" for each {order}") } else { String::new() };
        format!("{verb} {}{each}", phrase.rsplit_once(' ').map_or("", |(start, _)| start))
    };
    let reasons = listed(reasons.into_iter().filter(|own| is_notable(own.0)).map(reason));
    format!(
        "A {person} {} pays {} one {} for repeat {order}s in its first year{}{reasons}.",
        names[0],
        against(own.first_year / other.first_year, MUCH),
        names[1],
        if reasons.is_empty() { "" } else { ": they " }
    )
}

fn groups(
    context: PanelContext,
    id: &str,
    [title, heading]: [&str; 2],
    finding: String,
    groups: &[Effect],
    text: &str,
) -> Exhibit {
    let Words { order, a_person, an_order, .. } = context.words();
    let column = |value: fn(&Effect) -> f64| groups.iter().map(move |own| 100.0 * value(own));
    let names: Vec<String> = groups.iter().map(|own| own.name.clone()).collect();
    let table = Table::new(heading, &names)
        .numbers(&format!("{a_person}s"), Format::Count, groups.iter().map(|own| own.customers as f64))
        .numbers("Rate of buying", Format::Count, column(|own| own.ordering))
        .numbers("Rate of leaving", Format::Count, column(|own| own.leaving))
        .numbers(&format!("{an_order} value"), Format::Count, column(|own| own.order_value))
        .numbers("First year", Format::Count, column(|own| own.first_year));
    let text = format!("{text} Each figure is an index, with everyone at 100, and the season left out.");
    let method = Method::new(text, SOURCE)
        .formula(format!(r"\lambda \, e^{{a_g}}, \quad \mu \, e^{{b_g}}, \quad g = 1 \ldots {}", groups.len()));
    let axis = Axis::new(format!("First year's repeat {order}s, everyone = 100"), Format::Count);
    let bars = Bars::new("First year", column(|own| own.first_year), [Ink::Brand(context.brand.rank)]);
    Exhibit::new(id, title, finding, table, method).with_chart(Chart::bars(axis, names, vec![bars]))
}

fn of_trait(context: PanelContext, place: usize, own: &Effects) -> Exhibit {
    let mut levels = own.levels.clone();
    levels.sort_by(|a, b| b.first_year.total_cmp(&a.first_year));
    let (id, title) =
        (format!("trait-{place}"), format!("{}s by {}", context.words().a_person, crate::problem::quoted(&own.name)));
    let text = "A customer's first line gives its level; rare and blank ones are Other. A level multiplies the rates of ordering and of leaving, and the value of an order, but only if a test at 0.1% shows that the levels differ. They differ in who they are too, so this is not what moving a customer would do.";
    let (best, worst) = (&levels[0], &levels[levels.len() - 1]);
    if !own.matters {
        let finding =
            format!("{} makes no clear difference, so the forecast ignores it.", crate::problem::quoted(&own.name));
        let exhibit = groups(context, &id, [&title, &own.name], finding, &levels, text);
        return Exhibit { chart: None, table: Table { columns: exhibit.table.columns[..2].into() }, ..exhibit };
    }
    let finding = contrast(
        context,
        best,
        worst,
        [best, worst].map(|level| format!("from {}", crate::problem::quoted(&level.name))),
    );
    groups(context, &id, [&title, &own.name], finding, &levels, text)
}

/// The first may hold customers from before the file began, and the last has had no time to show itself.
fn cohorts(context: PanelContext, cohorts: &[Effect]) -> Option<Exhibit> {
    let [_, early, .., late, _] = cohorts else { return None };
    if early.customers.min(late.customers) < FEWEST_IN_A_COHORT {
        return None;
    }
    let finding = if is_notable(late.first_year / early.first_year) {
        contrast(context, late, early, [late, early].map(|own| format!("won from {}", context.when(&own.name))))
    } else {
        format!(
            "Those won from {} are much like those won from {}.",
            context.when(&late.name),
            context.when(&early.name)
        )
    };
    let text = "Each cohort's rates of ordering and of leaving may differ a little from those of the one before, and its figures include its mix of traits. The first may hold customers from before the file began, and the last has had no time to show itself, so the finding compares those next to them.";
    let mut exhibit =
        groups(context, "by-cohort", ["Are newer cohorts different?", "Cohort, from"], finding, cohorts, text);
    if let Some(Chart::Bars { axis, rows, mut series, .. }) = exhibit.chart {
        let line = Line::new("First year", Ink::Brand(context.brand.rank), Stroke::Bold, series.remove(0).values);
        exhibit.chart = Some(Chart::Lines { across: "Cohort, from".into(), steps: rows, axis, lines: vec![line] });
    }
    Some(exhibit)
}

fn models(context: PanelContext, blend: &Explanation) -> Exhibit {
    let (all, person) = (&blend.models, context.words().person);
    let table = Table::new("Model", all.iter().map(|own| &own.name))
        .numbers("Weight", Format::Percent(0), all.iter().map(|own| own.weight))
        .numbers("Error in its trials", Format::Percent(1), all.iter().map(|own| own.error));
    let every = |&days: &f64| match days.round() as u32 {
        28 => "every four weeks".into(),
        29..=31 => "monthly".into(),
        89..=93 => "quarterly".into(),
        360..=370 => "yearly".into(),
        days => format!("every {days} days"),
    };
    let (finding, text, source) = if blend.renewal_days.is_empty() {
        (
            format!(
                "{} of the forecast comes from the model of {}.",
                percent(all[0].weight),
                crate::problem::quoted(&all[0].name)
            ),
            "All but BG/BB are Pareto/NBD with the parts that they name, and with any trait that matters.",
            "Schmittlein, Morrison & Colombo (1987); Fader, Hardie & Shang (2010)",
        )
    } else {
        (
            format!(
                "These {person}s renew {}, so one who misses a renewal has left.",
                listed(blend.renewal_days.iter().map(every))
            ),
            "Each customer has its own chance of leaving at a renewal, so those who stay are ever likelier to stay. A late payment may still come, as often as late ones have. Seasons play no part.",
            "Fader & Hardie (2007)",
        )
    };
    let text = format!(
        "{text} The file is cut short at up to four dates. A model weighs more the better it then forecast the total, and each customer."
    );
    let method = Method::new(text, source)
        .formula(format!(r"\text{{forecast}} = \sum_m w_m \, \text{{forecast}}_m, \quad w_1 = {}", tex(all[0].weight)));
    Exhibit {
        is_detail: blend.renewal_days.is_empty(),
        ..Exhibit::new("models", "How the forecast is made", finding, table, method)
    }
}
