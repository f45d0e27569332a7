//! The Customers section: who holds the equity.

use super::{PAPER, PanelContext, Words};
use crate::panel::analysis::PanelQuery;
use crate::panel::customers::{Customer, SLIPPING};
use crate::panel::timing::TimingModel;
use crate::panel::{Assumptions, Basis, HouseholdStory, PanelBrand, Slipping};
use crate::report::*;
use crate::stats::shares;

/// The households to show.
pub struct Households {
    pub page: Vec<Customer>,
    /// The rank of the first on the page, from 0.
    pub first: usize,
    /// How many there are to page through.
    pub total: usize,
    pub slipping: Slipping,
    pub story: Option<HouseholdStory>,
}

impl Households {
    /// With serial numbers in place of ids, for a report.
    pub fn hide_ids(&mut self) {
        let story = self.story.iter_mut().map(|story| &mut story.customer);
        for customer in self.page.iter_mut().chain(&mut self.slipping.most_at_risk).chain(story) {
            customer.household = customer.serial.clone();
        }
    }
}

const THIRDS: [&str; 3] = ["Least likely active", "Middle third", "Most likely active"];

pub fn section(context: PanelContext, shown: &Households) -> Section {
    let (brand, Slipping { households: slipping, at_risk, .. }) = (context.brand, &shown.slipping);
    let now = brand.evolution[brand.evolution.len() - 1].by_activity.map_or(vec![0.0; 3], |thirds| shares(&thirds));
    let Words { person, order, .. } = context.words();
    let lead = format!(
        "The third of {person}s most likely to be active now hold {} of {}'s equity.",
        percent(now[2]),
        context.own()
    );
    let figures = vec![
        Figure::new("Ever bought", count(brand.households as f64), format!("{person}s in the file")),
        Figure::new("Still customers", count(brand.active_households), "the sum of their chances"),
        Figure::new(
            "Slipping away",
            count(*slipping as f64),
            format!("in the file, with {} at risk", context.writer.money(*at_risk)),
        ),
    ];
    let is_pending = context.awaits(PanelQuery::Thirds);
    let mut exhibits = vec![
        thirds(context).unless(is_pending),
        thirds_over_time(context).unless(is_pending),
        slipping_away(context, shown),
        households(context, shown),
    ];
    exhibits.extend(shown.story.as_ref().map(|story| one_household(context, story)));
    let basis = format!(
        "Each {person} has a chance of being active, expected {order}s and revenue for the next year, and a value: its future margin, discounted. Its real value should lie between low and high 9 times in 10."
    );
    Section { lead, basis, figures, cautions: super::cautions(context.result), exhibits, ..Section::default() }
}

fn inks(brand: &PanelBrand) -> [Ink; 3] {
    [Ink::Tint(brand.rank, 2), Ink::Tint(brand.rank, 1), Ink::Brand(brand.rank)]
}

fn by_activity(top: f64) -> Method {
    Method::new("In every period the customers are ranked by their chance of being active and cut into thirds, and equity before marketing costs is summed in each.", format!("{PAPER}, equation 2, and Figures 4 and 5"))
        .formula(format!(r"\frac{{\sum_{{i \in \text{{top third}}}} DET_i \, PQ_i}}{{\sum_i DET_i \, PQ_i}} = {}", tex(top)))
}

fn thirds(context: PanelContext) -> Exhibit {
    let brands = &context.result.brands;
    let mean = |brand: &PanelBrand| {
        shares(
            &[0, 1, 2].map(|third| brand.evolution.iter().filter_map(|moment| Some(moment.by_activity?[third])).sum()),
        )
    };
    let means: Vec<Vec<f64>> = brands.iter().map(mean).collect();
    let series: Vec<Bars> = (0..3)
        .map(|third| {
            Bars::new(THIRDS[third], means.iter().map(|own| own[third]), brands.iter().map(|brand| inks(brand)[third]))
        })
        .collect();
    let names = context.labels();
    let table = series.iter().fold(Table::new(context.brand_heading(), &names), |table, bars| {
        table.numbers(&bars.name, Format::Percent(1), bars.values.clone())
    });
    let (top, own) = largest(brands.iter().zip(&means), |(_, own)| own[2]).unwrap_or((context.brand, &means[0]));
    let most = if brands.len() > 1 { " most" } else { "" };
    let finding = format!(
        "On average over the series, {} leans{most} on its surest third, for {} of its equity.",
        context.name(top),
        percent(own[2])
    );
    Exhibit::new("thirds", "Equity by the chance of being active", finding, table, by_activity(own[2])).with_chart(
        Chart::Bars { axis: Axis::new("Share of equity", Format::Percent(0)), rows: names, series, stacked: true },
    )
}

fn thirds_over_time(context: PanelContext) -> Exhibit {
    let brand = context.brand;
    let line = |third: usize| {
        Line::new(
            THIRDS[third],
            inks(brand)[third],
            Stroke::Bold,
            brand.evolution.iter().map(|moment| moment.by_activity.map(|thirds| thirds[third])),
        )
    };
    let [first, last] = [
        brand.evolution.iter().find_map(|moment| moment.by_activity),
        brand.evolution.iter().rev().find_map(|moment| moment.by_activity),
    ]
    .map(Option::unwrap_or_default);
    let finding = format!(
        "The top third went from {} to {}, and the bottom third from {} to {}.",
        context.writer.money(first[2]),
        context.writer.money(last[2]),
        context.writer.money(first[0]),
        context.writer.money(last[0])
    );
    context.plot(Axis::new("Customer equity", Format::Money), (0..3).rev().map(line).collect()).exhibit(
        "thirds-over-time",
        format!("{}: the three groups over time", capitalised(&context.own())),
        finding,
        by_activity(shares(&last)[2]),
    )
}

/// Its columns are in the order of `CustomerOrder`.
pub fn list(customers: &[Customer], unit: &str, words: Words) -> Table {
    let column = |value: fn(&Customer) -> f64| customers.iter().map(value);
    Table::new(words.a_person, customers.iter().map(|customer| &customer.household))
        .numbers(&format!("{}s", words.an_order), Format::Count, column(|customer| customer.purchases.into()))
        .numbers(&format!("{}s silent", capitalised(unit)), Format::Count, column(|customer| customer.silence))
        .numbers("Chance active", Format::Percent(1), column(|customer| customer.pact))
        .numbers(&format!("{}s next year", words.an_order), Format::Decimal(1), column(|own| own.next_year_orders))
        .numbers("Revenue next year", Format::Money, column(|customer| customer.next_year_revenue))
        .numbers("Value", Format::Money, column(|customer| customer.value))
        .numbers("Low", Format::Money, column(|customer| customer.value_range[0]))
        .numbers("High", Format::Money, column(|customer| customer.value_range[1]))
        .numbers("At risk", Format::Money, column(|customer| customer.value_at_risk))
}

/// With the paper's own terms too, for a download.
pub fn full_list(customers: &[Customer], unit: &str, assumptions: &Assumptions) -> Table {
    let column = |value: fn(&Customer) -> f64| customers.iter().map(value);
    let (size, format, sizes) = match assumptions.basis {
        Basis::Spend => ("Spend", Format::Money, column(|customer| customer.expected_spend)),
        Basis::Quantity => ("PQ", Format::Number, column(|customer| customer.pq)),
    };
    list(customers, unit, Words::of(assumptions.customer_base))
        .numbers("DET", Format::Decimal(2), column(|customer| customer.det))
        .numbers(size, format, sizes)
        .text("Serial number", customers.iter().map(|own| &own.serial))
}

fn value_formula(context: PanelContext, customer: &Customer) -> String {
    if context.is_by_spend() {
        let [det, spend, margin, value] =
            [customer.det, customer.expected_spend, context.brand.margin, customer.value].map(tex);
        return format!(
            r"\text{{value}} = DET \times \text{{spend}} \times \text{{margin}} = {det} \times {spend} \times {margin} = {value}"
        );
    }
    format!(
        r"\text{{value}} = DET \times PQ \times \text{{price}} \times \text{{margin}} = {} \times {} \times {} \times {} = {}",
        tex(customer.det),
        tex(customer.pq),
        tex(context.brand.price),
        tex(context.brand.margin),
        tex(customer.value)
    )
}

fn slipping_away(context: PanelContext, shown: &Households) -> Exhibit {
    let Slipping { most_at_risk: customers, households: all, at_risk } = &shown.slipping;
    let finding = match all {
        0 => "No regular customer is in the range between safe and gone.".into(),
        _ => format!(
            "{} regular customers in the file have gone quiet, and would be worth {} more if they were sure to be active. These have most at risk.",
            count(*all as f64),
            context.writer.money(*at_risk)
        ),
    };
    let text = format!(
        "A customer is slipping if it has bought at least three times and its chance of being active is between {} and {}. Amounts are for the file's own customers, not projected.",
        percent(SLIPPING.start),
        percent(SLIPPING.end)
    );
    let example = customers.first().map_or(String::new(), |top| {
        format!(r" = {} \times \left( \frac{{1}}{{{}}} - 1 \right)", tex(top.value), tex(top.pact))
    });
    let method = Method::new(text, "Beyond the paper")
        .formula(format!(r"\text{{at risk}} = \text{{value}} \times \left( \frac{{1}}{{PACT}} - 1 \right){example}"));
    Exhibit::new(
        "slipping",
        format!("Valuable {}s that are slipping away", context.words().person),
        finding,
        list(customers, context.unit, context.words()),
        method,
    )
}

fn households(context: PanelContext, shown: &Households) -> Exhibit {
    let (Households { first, total, .. }, Words { person, a_person, .. }) = (shown, context.words());
    let (first, total) = (*first, *total);
    let finding = if shown.page.is_empty() {
        format!("No {person} matches.")
    } else {
        format!(
            "{a_person}s {} to {} of the file's {}, each at its own value.",
            count(first as f64 + 1.0),
            count((first + shown.page.len()) as f64),
            count(total as f64)
        )
    };
    let is_bgnbd = context.result.assumptions.timing_model == Some(TimingModel::BgNbd);
    let note = if is_bgnbd {
        " Under BG/NBD a customer can leave only after a repeat purchase, so one that bought once always counts as active."
    } else {
        ""
    };
    let method = Method::new(
        "Everyone at the end of the file, under the latest fit, and not projected to any market. DET is the expected purchases within the horizon, discounted. Low and high allow for having left already, for leaving later, and for chance in how often and how much a customer buys.",
        format!("{PAPER}, equations 2 to 4"),
    );
    let method =
        shown.page.iter().take(1).fold(method, |method, customer| method.formula(value_formula(context, customer)));
    Exhibit::new(
        "households",
        format!("{a_person} by {person}"),
        finding + note,
        list(&shown.page, context.unit, context.words()),
        method,
    )
}

fn one_household(context: PanelContext, story: &HouseholdStory) -> Exhibit {
    let customer = &story.customer;
    let silence = match customer.silence.round() as usize {
        0 => format!("the latest in the last {}", context.unit),
        periods => format!("but has been silent for {}", context.periods(periods)),
    };
    let Words { order, a_person, .. } = context.words();
    let (size, format) = if context.is_by_spend() { ("Spend", Format::Money) } else { ("Quantity", Format::Number) };
    let [low, high] = customer.value_range.map(|value| context.writer.money(value));
    let finding = format!(
        "{a_person} {} has made {} in the last {}, {silence}. So it is active with a chance of {}, and should make {} {order}s next year, for {}. At a margin of {} it is worth {}, and likely from {low} to {high}.",
        customer.household,
        crate::input::words::counted(customer.purchases as usize, order),
        context.periods(customer.age.round() as usize + 1),
        Format::Chance.show(customer.pact, ""),
        decimal(customer.next_year_orders, 1),
        context.writer.money(customer.next_year_revenue),
        rate(context.brand.margin),
        context.writer.money(customer.value)
    );
    let [own, expected] = if context.is_by_spend() {
        [customer.mean_spend, customer.expected_spend]
    } else {
        [customer.mean_quantity, customer.pq]
    };
    let method = Method::new("Its chance of being active, and DET, follow from how often and how lately it bought, beside everyone else. The size of its next purchases is its own mean, pulled towards everyone's, the more so the less it has bought.", format!("{PAPER}, equations 2 to 4"))
        .formula(format!(r"\text{{{size}}}: {} \to {}", tex(own), tex(expected)))
        .formula(value_formula(context, customer));
    let bought = story.quantities.iter().map(|&quantity| (quantity > 0.0).then_some(quantity));
    let lines = vec![Line::new(size, Ink::Brand(context.brand.rank), Stroke::Stems, bought)];
    let mut exhibit = Plot { steps: context.labels.into(), ..context.plot(Axis::new(size, format), lines) }.exhibit(
        "household",
        format!("{a_person} {}", customer.household),
        finding,
        method,
    );
    let periods = || context.labels.iter().zip(&story.quantities).filter(|(_, quantity)| **quantity > 0.0);
    exhibit.table = Table::new(&capitalised(context.unit), periods().map(|(label, _)| label)).numbers(
        size,
        format,
        periods().map(|(_, quantity)| *quantity),
    );
    exhibit
}
