//! The Drivers section: what makes people choose a brand.

use super::{PAPER, cautions, chances, components};
use crate::problem::{listed, quoted, quoted_list};
use crate::report::*;
use crate::stats::weighted_mean;
use crate::survey::design::DriverKind;
use crate::survey::details::Details;
use crate::survey::segments::Comparison;
use crate::survey::{Driver, SurveyResult};

pub fn section(result: &SurveyResult, writer: Writer) -> Section {
    let mut ranked: Vec<&Driver> = result.drivers.iter().filter(|driver| driver.importance.is_some()).collect();
    ranked.sort_by(|a, b| importance(b).total_cmp(&importance(a)));
    let clear: Vec<&Driver> = ranked.iter().copied().filter(|driver| driver.p_value < 0.05).collect();
    let lead = match clear[..] {
        [] => "No driver shows a clear effect on brand choice in this survey.".into(),
        [only] => format!("{} is the only driver with a clear effect on brand choice.", only.name),
        [first, second, ..] => format!("{} weighs most in brand choice, followed by {}.", first.name, second.name),
    };
    let mut figures = vec![Figure::new(
        "Drivers with a clear effect",
        format!("{} of {}", clear.len(), ranked.len()),
        "95% interval clear of zero",
    )];
    figures.extend(clear.first().map(|top| {
        Figure::new("Weightiest driver", percent(importance(top)), format!("{}'s share of importance", top.name))
    }));
    let inertia = result.drivers.iter().find(|driver| driver.kind == DriverKind::Inertia);
    figures.extend(inertia.map(|inertia| {
        Figure::new(
            "Inertia",
            format!("× {}", decimal(inertia.coefficient.exp(), 1)),
            "a brand's odds, if it was bought last",
        )
    }));

    let mut cautions = cautions(result);
    cautions.extend(
        result.left_out.iter().map(|out| format!("{} is left out, because {}.", quoted(&out.name), out.reason)),
    );
    cautions.extend((!result.duplicates.is_empty()).then(|| {
        format!(
            "{} repeat one another, so they share one effect. Shift them together.",
            quoted_list(&result.duplicates)
        )
    }));
    let mut exhibits = vec![effects(result, &ranked, clear.len())];
    exhibits.extend(result.details.as_ref().map(|details| worth(result, details, writer)));
    exhibits.push(categories(result, &ranked));
    exhibits.extend(standing(result, &ranked));
    exhibits.extend((!result.sub_drivers.is_empty()).then(|| sub_drivers(result)));
    exhibits.extend(result.comparison.iter().flat_map(|comparison| segments(result, comparison)));
    exhibits.extend(components::exhibits(result));
    let basis = "These effects are associations in a survey. They do not prove that raising a rating would change what people buy.".into();
    Section { lead, basis, figures, cautions, exhibits, ..Section::default() }
}

fn importance(driver: &Driver) -> f64 {
    driver.importance.unwrap_or(0.0)
}

fn effects(result: &SurveyResult, ranked: &[&Driver], clear: usize) -> Exhibit {
    let all: Vec<&Driver> =
        ranked.iter().copied().chain(result.drivers.iter().filter(|driver| driver.importance.is_none())).collect();
    let column = |value: fn(&Driver) -> f64| all.iter().map(move |driver| value(driver));
    let table = Table::new("Driver", all.iter().map(|driver| &driver.name))
        .numbers("Effect per point", Format::Decimal(3), column(|driver| driver.coefficient))
        .numbers("Standard error", Format::Decimal(3), column(|driver| driver.standard_error))
        .numbers("95% low", Format::Decimal(3), column(|driver| driver.interval[0]))
        .numbers("95% high", Format::Decimal(3), column(|driver| driver.interval[1]))
        .numbers("z", Format::Decimal(2), column(|driver| driver.coefficient / driver.standard_error))
        .numbers("p", Format::PValue, column(|driver| driver.p_value))
        .numbers("Importance", Format::Percent(1), all.iter().map(|driver| driver.importance));
    let range = |driver: &&Driver| Range {
        label: driver.name.clone(),
        value: driver.coefficient,
        range: driver.interval,
        ink: if driver.p_value < 0.05 { Ink::Strong } else { Ink::Muted },
    };
    let top = ranked[0];
    let finding = match clear {
        0 => "Every interval includes zero.".into(),
        _ => format!(
            "A point more on {} multiplies a brand's odds of being chosen by {}.{}",
            top.name,
            decimal(top.coefficient.exp(), 2),
            if clear < ranked.len() { " A driver whose interval crosses zero may have no effect." } else { "" }
        ),
    };
    let text = format!(
        "A multinomial logit explains each respondent's next brand from their ratings. It is fitted on {} principal components of the ratings, and turned back into an effect β for each rating point. The effect is on utility, the log of a brand's odds. Intervals come from the sandwich covariance.",
        result.components
    );
    let inertia = if result.has_last_brand { r"\beta_0 \, \text{last}_{ij} + " } else { "" };
    let method = Method::new(text, format!("{PAPER}, equations 2, 3 and A2, and Table 4"))
        .formula(
            [
                r"P_{ij} = \frac{e^{U_{ij}}}{\sum_k e^{U_{ik}}}, \quad U_{ij} = ",
                inertia,
                r"\sum_x \beta_x \, \text{rating}_{ijx}",
            ]
            .concat(),
        )
        .formula(format!(
            r"\beta \pm 1.96 \, \text{{s.e.}} = {} \pm 1.96 \times {}",
            tex(top.coefficient),
            tex(top.standard_error)
        ));
    let chart = Chart::Ranges {
        axis: Axis::new("Effect of one rating point on utility", Format::Decimal(2)),
        rows: ranked.iter().map(range).collect(),
        names: ["Estimate".into(), "95% interval".into()],
        reference: 0.0,
    };
    Exhibit::new("effects", "What a rating point does to choice", finding, table, method).with_chart(chart)
}

fn worth(result: &SurveyResult, details: &Details, writer: Writer) -> Exhibit {
    let (own, mut rows) = (result.assumptions.own_brand, details.worth.iter().collect::<Vec<_>>());
    rows.sort_by(|a, b| b.tenth_of_a_point.total_cmp(&a.tenth_of_a_point));
    let (brand, names) = (&result.brands[own], rows.iter().map(|row| row.name.clone()).collect::<Vec<_>>());
    let table = Table::new("Driver", &names)
        .numbers("Worth of +0.1", Format::MoneyChange, rows.iter().map(|row| row.tenth_of_a_point))
        .numbers("Chance of purchase, per point", Format::PercentChange(1), rows.iter().map(|row| row.marginal_effect));
    let provisional = if result.placeholders.is_empty() { "" } else { ", on placeholder assumptions" };
    let top = largest(&rows, |row| row.tenth_of_a_point.abs()).unwrap_or(&rows[0]);
    let finding = format!(
        "A tenth of a point more on {} moves {}'s equity by {}{provisional}.",
        top.name,
        brand.name,
        Format::MoneyChange.show(top.tenth_of_a_point, writer.currency)
    );
    let text = format!(
        "The brand's rating rises by 0.1 for everyone, every respondent's {} is redrawn, and equity is summed again. The table also gives the marginal effect on the chance of the next purchase, in points of share.",
        chances(result)
    );
    let method = Method::new(text, format!("{PAPER}, equations 5, 6 and A5"))
        .formula(r"\frac{\partial P}{\partial x} = \beta_x \, P \, (1 - P)")
        .formula(format!(
            r"\Delta CE = {} - {} = {}",
            tex(brand.customer_equity + top.tenth_of_a_point),
            tex(brand.customer_equity),
            tex(top.tenth_of_a_point)
        ));
    let bars = Bars::new("Worth of +0.1", rows.iter().map(|row| row.tenth_of_a_point), [Ink::Brand(own)]);
    Exhibit::new("worth", format!("What a tenth of a point is worth to {}", brand.name), finding, table, method)
        .with_chart(Chart::bars(Axis::new("Change in customer equity", Format::MoneyChange), names, vec![bars]))
}

fn categories(result: &SurveyResult, ranked: &[&Driver]) -> Exhibit {
    let mut groups: Vec<(String, f64, Vec<String>)> = Vec::new();
    for driver in ranked {
        let name = driver.category.clone().unwrap_or_default();
        let index = groups.iter().position(|group| group.0 == name).unwrap_or(groups.len());
        groups.resize(groups.len().max(index + 1), (name, 0.0, Vec::new()));
        groups[index].1 += importance(driver);
        groups[index].2.push(driver.name.clone());
    }
    groups.sort_by(|a, b| b.1.total_cmp(&a.1));
    let names: Vec<String> = groups.iter().map(|group| group.0.clone()).collect();
    let table = Table::new("Category", &names)
        .numbers("Importance", Format::Percent(1), groups.iter().map(|group| group.1))
        .text("Drivers", groups.iter().map(|group| group.2.join(", ")));
    let (size, wording) = if result.assumptions.paper_settings {
        (r"|\beta_x|", "its effect per point, which assumes that all drivers share one scale")
    } else {
        (r"|\beta_x| \, s_x", "its effect times the spread of its ratings")
    };
    let text = format!(
        "A driver's importance is its share of the total, measured by {wording}. Value equity is what the brand objectively offers, brand equity how it is seen, and relationship equity what ties its own customers to it."
    );
    let method = Method::new(text, format!("{PAPER}, equation A7"))
        .formula(format!(r"I = \frac{{\sum_{{x \in C}} {size}}}{{\sum_x {size}}} = {}", tex(groups[0].1)));
    let chart = Chart::bars(
        Axis::new("Share of importance", Format::Percent(0)),
        names,
        vec![Bars::new("Importance", groups.iter().map(|group| group.1), [Ink::Strong])],
    );
    Exhibit::new(
        "categories",
        "Importance by kind of driver",
        format!("{} carries {} of the weight.", groups[0].0, percent(groups[0].1)),
        table,
        method,
    )
    .with_chart(chart)
}

/// The brand's ratings beside its rivals', and its gaps beside their importance.
fn standing(result: &SurveyResult, ranked: &[&Driver]) -> [Exhibit; 2] {
    let (own, brands) = (result.assumptions.own_brand, &result.assumptions.brands);
    let span = |driver: &Driver| driver.scale[1] - driver.scale[0];
    let is_mixed =
        ranked.iter().any(|driver| span(driver) > 1.5 * span(ranked[0]) || span(ranked[0]) > 1.5 * span(driver));
    let (unit, format) =
        if is_mixed { ("share of each scale", Format::Percent(0)) } else { ("points", Format::Decimal(2)) };
    let rating = |driver: &Driver, brand: usize| {
        if is_mixed {
            (driver.mean_ratings[brand] - driver.scale[0]) / span(driver)
        } else {
            driver.mean_ratings[brand]
        }
    };
    let rivals = |driver: &Driver| {
        weighted_mean(
            (0..brands.len())
                .filter(|&brand| brand != own)
                .map(|brand| (result.brands[brand].market_share + 1e-12, rating(driver, brand))),
        )
        .unwrap_or(0.0)
    };
    let gap = |driver: &Driver| {
        let is_less_better = driver.interval[1] < 0.0;
        (rating(driver, own) - rivals(driver)) * if is_less_better { -1.0 } else { 1.0 }
    };
    // A gap that the table shows as zero is none.
    let is_shown = |driver: &Driver| format.show(gap(driver), "") != format.show(0.0, "");
    let names: Vec<String> = ranked.iter().map(|driver| driver.name.clone()).collect();

    let means = brands.iter().enumerate().fold(Table::new("Driver", &names), |table, (brand, name)| {
        table.numbers(name, Format::Decimal(2), ranked.iter().map(|driver| driver.mean_ratings[brand]))
    });
    let series = brands
        .iter()
        .enumerate()
        .map(|(brand, name)| Bars::new(name, ranked.iter().map(|driver| rating(driver, brand)), [Ink::Brand(brand)]))
        .collect();
    let ahead = ranked.iter().filter(|driver| gap(driver) > 0.0 && is_shown(driver)).count();
    let bonds = if result.has_last_brand {
        " A relationship driver is rated only by those who bought that brand last."
    } else {
        ""
    };
    let method = Method::new(
        format!(
            "Weighted means of the ratings given.{bonds} The rivals' average weighs each rival by its market share."
        ),
        PAPER,
    )
    .formula(format!(r"\bar{{x}} = \frac{{\sum_i w_i x_i}}{{\sum_i w_i}} = {}", tex(ranked[0].mean_ratings[own])));
    let finding = format!("{} is ahead of its rivals' average on {ahead} of {} drivers.", brands[own], ranked.len());
    let ratings =
        Exhibit::new("ratings", format!("How {} is rated beside its rivals", brands[own]), finding, means, method)
            .with_chart(Chart::Dots {
                axis: Axis::new(format!("Mean rating, in {unit}"), format),
                rows: names.clone(),
                series,
                featured: own,
            });

    let weakest = largest(
        ranked.iter().filter(|driver| gap(driver) < 0.0 && is_shown(driver) && driver.p_value < 0.05),
        |driver| -gap(driver) * importance(driver),
    );
    let finding = weakest.map_or(format!("{} trails on no driver that clearly matters.", brands[own]), |driver| {
        format!("Weighing each gap by its importance, {} loses most on {}.", brands[own], driver.name)
    });
    let table = Table::new("Driver", &names)
        .numbers("Importance", Format::Percent(1), ranked.iter().map(|driver| driver.importance))
        .numbers("Lead over rivals", format, ranked.iter().map(|driver| gap(driver)));
    let point = |driver: &&Driver| Point {
        label: driver.name.clone(),
        at: [gap(driver), importance(driver)],
        ink: Ink::Brand(own),
    };
    let method = Method::new("The lead is the brand's mean rating less its rivals' average, turned round for a driver on which less is clearly better. The top left holds the weaknesses worth mending.", PAPER)
        .formula(format!(r"\text{{lead}} = \pm ({} - {}) = {}", tex(rating(ranked[0], own)), tex(rivals(ranked[0])), tex(gap(ranked[0]))));
    let chart = Chart::Points {
        across: Axis::new(format!("Lead over rivals, in {unit}"), format),
        axis: Axis::new("Importance", Format::Percent(0)),
        points: ranked.iter().map(point).collect(),
    };
    [ratings, Exhibit::new("gaps", "Importance against the gap to rivals", finding, table, method).with_chart(chart)]
}

fn sub_drivers(result: &SurveyResult) -> Exhibit {
    let subs = &result.sub_drivers;
    let table = Table::new("Sub-driver", subs.iter().map(|sub| &sub.name))
        .numbers("Points on its driver", Format::Decimal(3), subs.iter().map(|sub| sub.slope))
        .numbers("Standard error", Format::Decimal(3), subs.iter().map(|sub| sub.standard_error));
    let top = largest(subs, |sub| sub.slope.abs()).unwrap_or(&subs[0]);
    let method = Method::new("Each driver is regressed on its sub-drivers. An initiative that shifts a sub-driver shifts the driver by that much times its coefficient.", PAPER).formula(format!(r"\Delta \text{{driver}} = {} \times \Delta \text{{sub-driver}}", tex(top.slope)));
    Exhibit::new(
        "sub-drivers",
        "Sub-drivers",
        format!("A point on {} moves {} by {}.", top.name, top.driver, decimal(top.slope, 2)),
        table,
        method,
    )
}

fn segments(result: &SurveyResult, comparison: &Comparison) -> Vec<Exhibit> {
    let (own, drivers) =
        (result.assumptions.own_brand, result.drivers.iter().map(|driver| driver.name.clone()).collect::<Vec<_>>());
    let (fitted, failed): (Vec<_>, Vec<_>) = comparison.segments.iter().partition(|segment| segment.failure.is_none());
    // Bonferroni, or one of many drivers would always seem to differ.
    let differing: Vec<String> = comparison
        .p_values
        .iter()
        .filter(|(_, p)| **p * (comparison.p_values.len() as f64) < 0.05)
        .map(|(name, _)| name.clone())
        .collect();
    let mut finding = match (fitted.len(), differing.is_empty()) {
        (0 | 1, _) => "Fewer than two groups could be fitted.".into(),
        (_, true) => "No driver's effect clearly differs between the groups.".into(),
        (_, false) => format!("The effect clearly differs between the groups for {}.", listed(differing)),
    };
    finding.extend(failed.iter().map(|segment| {
        format!(" {} has no figures: {}.", segment.name, segment.failure.as_deref().unwrap_or_default())
    }));
    let estimates = fitted.iter().fold(Table::new("Driver", &drivers), |table, segment| {
        let column = |at: usize| drivers.iter().map(move |name| segment.drivers.get(name).map(|estimate| estimate[at]));
        table.numbers(&segment.name, Format::Decimal(3), column(0)).numbers("s.e.", Format::Decimal(3), column(1))
    });
    let table = estimates.numbers(
        "p, all alike",
        Format::PValue,
        drivers.iter().map(|name| comparison.p_values.get(name).copied()),
    );
    let method = Method::new("The whole model is fitted to each group apart, and Wald's test asks whether a driver's effect is the same in all. The finding allows for testing many drivers.", PAPER)
        .formula(format!(r"\chi^2_{{{}}} = \sum_g \frac{{(\beta_g - \bar{{\beta}})^2}}{{\text{{s.e.}}_g^2}}", fitted.len().max(1) - 1));
    let mut exhibits =
        vec![Exhibit::new("segments", format!("Drivers by {}", comparison.column), finding, table, method.clone())];
    if let Some(best) = largest(&fitted, |segment| segment.equity_shares[own]) {
        let (brand, names) =
            (&result.brands[own].name, fitted.iter().map(|segment| segment.name.clone()).collect::<Vec<_>>());
        let [equity, market] = [true, false].map(|is_equity| {
            fitted
                .iter()
                .map(move |segment| if is_equity { segment.equity_shares[own] } else { segment.market_shares[own] })
        });
        let table = Table::new("Group", &names)
            .numbers("Respondents", Format::Count, fitted.iter().map(|segment| segment.respondents as f64))
            .numbers("Equity share", Format::Percent(1), equity.clone())
            .numbers("Market share", Format::Percent(1), market.clone())
            .numbers(
                "Mean lifetime value",
                Format::Money,
                fitted.iter().map(|segment| segment.mean_lifetime_values[own]),
            );
        let chart = Chart::bars(
            Axis::new(format!("{brand}'s share"), Format::Percent(0)),
            names,
            vec![Bars::new("Equity share", equity, [Ink::Brand(own)]), Bars::new("Market share", market, [Ink::Muted])],
        );
        let finding = format!(
            "{brand} is strongest in {}, with {} of the equity there.",
            best.name,
            percent(best.equity_shares[own])
        );
        let method = Method::new("Each group is valued under its own fitted model.", format!("{PAPER}, equation 7"))
            .formula(format!(r"\frac{{CE_j}}{{\sum_k CE_k}} = {}", tex(best.equity_shares[own])));
        exhibits.push(
            Exhibit::new("segment-equity", format!("{brand} by {}", comparison.column), finding, table, method)
                .with_chart(chart),
        );
    }
    exhibits
}
