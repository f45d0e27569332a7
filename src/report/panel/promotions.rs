//! The Promotions section: what a promotion does, and whether any of it lasts.

use super::{PAPER, PanelContext, household_model, range, var, with_range};
use crate::input::panel::{DISPLAY, FEATURE};
use crate::panel::PanelBrand;
use crate::panel::analysis::PanelQuery;
use crate::panel::promotion::{
    HORIZON, LastingEffect, Measure, PRICE_CUT, Promotion, PromotionSettings, Response, THRESHOLD,
};
use crate::report::*;

const CHANGE: Format = Format::PercentChange(1);

pub fn section(context: PanelContext, settings: &PromotionSettings) -> Section {
    let person = context.words().person;
    let (own, cut) = (context.own(), settings.price_cut.unwrap_or(PRICE_CUT));
    let Some(promotion) = &context.brand.promotion else {
        return Section {
            lead: "The promotion analysis starts once every period has been refitted.".into(),
            ..Section::default()
        };
    };
    let (lever, shock) = match settings.shocked() {
        Some(name @ (FEATURE | DISPLAY)) if promotion.shock == 1.0 => {
            (name.to_lowercase(), format!("a full {}", name.to_lowercase()))
        }
        Some(name) => (name.to_string(), format!("a rise of {} in {name}", Format::Number.show(promotion.shock, ""))),
        None => ("price cuts".into(), format!("a {} price cut", rate(cut))),
    };
    let lead = match (promotion.lasting_effect, promotion.lasting_z) {
        (Some(LastingEffect::Gain), _) => format!("For {own}, the {person}s show a lasting gain from {lever}."),
        (Some(LastingEffect::Loss), _) => {
            format!("For {own}, {person}s buy less after {lever} than before: a lasting loss, or stockpiling.")
        }
        (Some(LastingEffect::None), _) => format!("For {own}, the {person}s show no lasting effect of {lever}."),
        (None, Some(_)) => format!(
            "A lasting effect of {lever} on {own} cannot be tested: that takes promotions that vary, 15 periods and 50 repeat purchases."
        ),
        (None, None) => format!("Is there a lasting effect of {lever} on {own}?"),
    };
    let mut cautions: Vec<String> =
        promotion.obstacle.iter().map(|obstacle| format!("There are no responses for {own}: {obstacle}.")).collect();
    let strongest = if settings.shocked().is_some() {
        Format::Number.show(promotion.strongest, "")
    } else {
        percent(promotion.strongest)
    };
    cautions.extend(
        (promotion.is_extrapolated && promotion.obstacle.is_none()).then(|| {
            format!("The data never saw {shock}; the most was {strongest}. The responses are an extrapolation.")
        }),
    );
    let evolving = promotion
        .unit_roots
        .iter()
        .filter(|root| !root.differenced && root.test.is_some_and(|test| test.p_value > 0.05));
    cautions.extend(evolving.map(|root| {
        format!(
            "The unit-root test cannot rule out that {} drifts. If it does, difference it under Options of the VAR.",
            root.name
        )
    }));
    let (mut figures, mut exhibits) = (Vec::new(), Vec::new());
    if promotion.obstacle.is_none() {
        use Measure::{Dpq, Equity, Price, Profit, Revenue, Sales};
        let at_once = |measure: Measure| {
            let response = promotion.response(measure);
            let format = Format::PercentChange(0);
            let detail = response.interval[0].map_or(String::new(), |ends| range(format, ends, ""));
            Figure::new(format!("{} that {}", response.name, context.unit), format.show(response.change[0], ""), detail)
        };
        figures = [Sales, Revenue, Profit].map(at_once).into();
        let is_provisional = context.result.placeholders.iter().any(|name| name == "margin");
        cautions.extend(is_provisional.then(|| "Profit is provisional until you set the margin.".into()));
        exhibits.extend(
            [Dpq, Equity, Sales, Revenue, Profit, Price].map(|measure| responding(context, promotion, measure, &shock)),
        );
    }
    if context
        .result
        .brands
        .iter()
        .filter_map(|brand| brand.promotion.as_ref())
        .any(|own| own.lasting_z != Some([None; 2]))
    {
        exhibits.insert(0, lasting(context, &lever));
    }
    let answered: Vec<(&PanelBrand, &Promotion)> = context
        .result
        .brands
        .iter()
        .filter_map(|brand| Some((brand, brand.promotion.as_ref().filter(|own| own.obstacle.is_none())?)))
        .collect();
    let is_pending = context.awaits(PanelQuery::Promotions(settings.clone()));
    // Without their placebos, these would read as lasting effects.
    if !answered.is_empty() && !is_pending {
        exhibits.extend([effects(context, &answered, &shock), practice(context, &answered)]);
    }
    exhibits = exhibits.into_iter().map(|exhibit| exhibit.unless(is_pending)).collect();
    exhibits.extend(var::exhibits(context, promotion));
    exhibits.extend(household_model::exhibits(context, settings));
    let basis = format!(
        "The figures are for {shock} that lasts one {}. Any extra purchase lifts measured equity, loyal or not, so the verdict comes from following the {person}s themselves.",
        context.unit
    );
    Section { lead, basis, figures, cautions, exhibits, ..Section::default() }
}

fn lasting(context: PanelContext, lever: &str) -> Exhibit {
    let brands = &context.result.brands;
    let z = |at: usize| brands.iter().map(move |brand| brand.promotion.as_ref()?.lasting_z?[at]);
    let verdict = |brand: &PanelBrand| match brand.promotion.as_ref().and_then(|promotion| promotion.lasting_effect) {
        Some(LastingEffect::Gain) => "Lasting gain",
        Some(LastingEffect::Loss) => "Lasting loss, or stockpiling",
        Some(LastingEffect::None) => "No lasting effect shown",
        None => "–",
    };
    let table = Table::new(context.brand_heading(), context.labels())
        .text("Verdict", brands.iter().map(verdict))
        .numbers("Buyers buy more afterwards (z)", Format::Decimal(2), z(0))
        .numbers("New buyers stay (z)", Format::Decimal(2), z(1));
    let shown_for = brands.iter().filter(|brand| verdict(brand).starts_with("Lasting")).count();
    let text = "The first test takes each purchase, and asks whether more of the customer's other purchases within half a year come after it when it was made on promotion. The second asks whether customers first won on promotion go on to buy more. Both allow for time trends, and use the larger of the errors clustered by customer and by period. They miss habit that any first purchase would form.";
    let shown = context
        .brand
        .promotion
        .as_ref()
        .and_then(|promotion| promotion.lasting_z?[0])
        .map_or(String::new(), |z| format!("z_1 = {}; \\quad ", tex(z)));
    let method = Method::new(text, "Beyond the paper").formula(format!(
        r"{shown}\text{{loss if }} z_1 < -{THRESHOLD}, \quad \text{{gain if }} \max(z_1, z_2) > {THRESHOLD}"
    ));
    Exhibit::new(
        "lasting",
        format!("The lasting effect of {lever} on {}s", context.words().person),
        format!(
            "A lasting effect is shown for {shown_for} of {}. A z beyond ±{THRESHOLD} counts as evidence; its absence is not proof of no effect.",
            crate::input::words::counted(brands.len(), "brand")
        ),
        table,
        method,
    )
}

fn responding(context: PanelContext, promotion: &Promotion, measure: Measure, shock: &str) -> Exhibit {
    let response = promotion.response(measure);
    let (name, end, own) = (measure.name(), context.periods(HORIZON), context.own());
    let change = |period: usize| with_range(CHANGE, response.change[period], response.interval[period]);
    let placebo = response.placebo[HORIZON]
        .map_or(", which may be an artefact: no placebo could be drawn".into(), |placebo| {
            format!(", against {} for a placebo with no lasting effect", CHANGE.show(placebo, ""))
        });
    let (title, finding, formula) = match measure {
        Measure::Dpq => (
            "Future demand (DPQ)",
            format!("{end} after {shock}, {own}'s DPQ reads {}{placebo}.", change(HORIZON)),
            r"e^{\sum_{s \le h} r_{\Delta DPQ}(s)} - 1",
        ),
        Measure::Equity => (
            "Equity, at that period's price",
            format!(
                "{end} after {shock}, {own}'s equity reads {}{placebo}. Any early dip is the promotion's own price.",
                change(HORIZON)
            ),
            r"e^{r_{\text{price}}(h) + \sum_{s \le h} r_{\Delta DPQ}(s)} - 1",
        ),
        Measure::Sales => (
            name,
            format!("With {shock}, {own}'s sales move by {} at once.", change(0)),
            r"e^{r_{\text{sales}}(h)} - 1",
        ),
        Measure::Revenue => (
            name,
            format!("With {shock}, {own}'s revenue moves by {} at once.", change(0)),
            r"e^{r_{\text{price}}(h) + r_{\text{sales}}(h)} - 1",
        ),
        Measure::Profit => (
            "Profit, at constant unit cost",
            format!("With {shock}, {own}'s profit moves by {} at once.", change(0)),
            r"e^{r_{\text{sales}}(h)} \, \frac{e^{r_{\text{price}}(h)} - 1 + m}{m} - 1",
        ),
        Measure::Price => (
            name,
            promotion.price_inertia.map_or(format!("The price is not back to normal within {end}."), |periods| {
                format!("The price is back within 0.5% of normal after {}.", context.periods(periods))
            }),
            r"e^{r_{\text{price}}(h)} - 1",
        ),
    };
    let band = response.interval.iter().copied().filter(|_| response.interval[0].is_some()).collect();
    let mut lines = vec![Line {
        band,
        ..Line::new("Response", Ink::Brand(context.brand.rank), Stroke::Bold, response.change.clone())
    }];
    lines.extend(
        response.placebo[0].map(|_| Line::new("Placebo", Ink::Strong, Stroke::Dashed, response.placebo.clone())),
    );
    let text = format!(
        "A vector autoregression of price, sales and DPQ is given {shock}, and r is each log response h periods on. The band comes from 1,000 resamplings of its residuals. The placebo keeps each customer's first and last purchase, deals its others over the periods between by the same-period lift, and reruns it all; it is a picture, not a test."
    );
    let method = Method::new(text, format!("{PAPER}, equations 6 and 7"))
        .formula(format!(r"{formula} = {} \quad \text{{at }} h = {HORIZON}", tex(response.change[HORIZON])));
    let plot = Plot {
        across: format!("{}s after", capitalised(context.unit)),
        steps: (0..=HORIZON).map(|period| period.to_string()).collect(),
        axis: Axis::new("Change", CHANGE),
        lines,
    };
    Exhibit { is_half: true, ..plot.exhibit(&format!("response-{}", name.to_lowercase()), title, finding, method) }
}

fn effects(context: PanelContext, answered: &[(&PanelBrand, &Promotion)], shock: &str) -> Exhibit {
    let measures = [
        (Measure::Sales, true),
        (Measure::Revenue, true),
        (Measure::Profit, true),
        (Measure::Dpq, false),
        (Measure::Equity, false),
    ];
    let rows: Vec<(&str, &str, &[f64], bool)> = answered
        .iter()
        .flat_map(|(brand, promotion)| {
            measures.map(|(measure, is_flow)| {
                let Response { name, change, .. } = promotion.response(measure);
                (brand.name.as_str(), name.as_str(), &change[..], is_flow)
            })
        })
        .collect();
    let at = |period: usize| {
        rows.iter().map(move |&(_, _, change, is_flow)| {
            if is_flow { change[..=period].iter().sum::<f64>() / (period + 1) as f64 } else { change[period] }
        })
    };
    let table = Table::new("Brand", rows.iter().map(|row| row.0))
        .text("Measure", rows.iter().map(|row| row.1))
        .numbers(&format!("Same {}", context.unit), CHANGE, at(0))
        .numbers(&context.periods(4), CHANGE, at(4))
        .numbers(&context.periods(HORIZON), CHANGE, at(HORIZON));
    let (top, promotion) =
        largest(answered, |(_, promotion)| promotion.response(Measure::Sales).change[0]).unwrap_or(&answered[0]);
    let (elasticity, most) =
        (promotion.sales_elasticity.unwrap_or(0.0), if answered.len() > 1 { " most," } else { "" });
    let finding = format!(
        "{}'s sales respond{most} with an elasticity of {}. Sales, revenue and profit are averages up to each point; DPQ and equity are levels then.",
        capitalised(&context.name(top)),
        decimal(elasticity, 2)
    );
    let method = Method::new("The responses above, for every brand. The paper multiplies the elasticity by the cut, which understates the lift in a log model.", format!("{PAPER}, Table 3")).formula(format!(r"e^{{{} \times {}}} - 1 = {}", tex(elasticity), tex(promotion.shock), tex(promotion.response(Measure::Sales).change[0])));
    Exhibit::new("effects", format!("The effects of {shock}"), finding, table, method)
}

fn practice(context: PanelContext, answered: &[(&PanelBrand, &Promotion)]) -> Exhibit {
    let column = |value: fn(&Promotion) -> Option<f64>| answered.iter().map(move |(_, promotion)| value(promotion));
    let has_time = |promotion: &Promotion| {
        promotion.recovery.is_some_and(|recovery| promotion.mean_gap.is_none_or(|gap| gap >= recovery as f64))
    };
    // Equity must be clearly down when the next promotion comes, or noise would raise the alarm.
    let is_behind = |promotion: &Promotion| {
        let interval =
            promotion.mean_gap.and_then(|gap| promotion.response(Measure::Equity).interval[HORIZON.min(gap as usize)]);
        interval.is_some_and(|[_, high]| high < 0.0)
    };
    let lacks_interval = |promotion: &Promotion| promotion.response(Measure::Equity).interval[0].is_none();
    let verdict = |promotion: &Promotion| match (promotion.recovery, promotion.mean_gap) {
        (_, None) => "Never goes this far",
        _ if has_time(promotion) => "Yes",
        _ if lacks_interval(promotion) => "Not known",
        _ if !is_behind(promotion) => "Too close to call",
        (None, _) => "No recovery seen",
        _ => "No",
    };
    let units = format!("{}s", capitalised(context.unit));
    let table = Table::new(context.brand_heading(), answered.iter().map(|(brand, _)| context.label(brand)))
        .numbers(
            &format!("{units} until the price is normal"),
            Format::Count,
            column(|own| own.price_inertia.map(|periods| periods as f64)),
        )
        .numbers(
            &format!("{units} until equity recovers"),
            Format::Count,
            column(|own| own.recovery.map(|periods| periods as f64)),
        )
        .numbers(&format!("{units} promoted this much"), Format::Count, column(|own| Some(own.promoted_periods as f64)))
        .numbers("Mean gap", Format::Decimal(1), column(|own| own.mean_gap))
        .text("Time to recover?", answered.iter().map(|(_, promotion)| verdict(promotion)));
    let hasty: Vec<String> = answered
        .iter()
        .filter(|(_, own)| is_behind(own) && !has_time(own))
        .map(|(brand, _)| context.name(brand))
        .collect();
    let finding = if answered.iter().any(|(_, own)| lacks_interval(own)) {
        "Whether equity recovers in time is not known without the responses' intervals.".into()
    } else if hasty.is_empty() {
        "No brand promotes this strongly again while its equity is clearly down.".into()
    } else {
        format!("Equity has not recovered by the next such promotion for {}.", crate::problem::listed(hasty))
    };
    let text = "Recovery is the first period from which the change in equity stays at or above zero; a dash means not within 13. It is set against the mean gap between promotions at least this strong. Recovery includes the apparent gain that the placebo also shows.";
    let method = Method::new(text, format!("{PAPER}, Table 4")).formula(format!(
        r"\text{{mean gap}} = \frac{{{}}}{{{}}}",
        context.brand.evolution.len(),
        answered[0].1.promoted_periods
    ));
    Exhibit::new("practice", "Recovery against actual practice", finding, table, method)
}
