//! The statistics behind the promotion responses.

use super::{PAPER, PanelContext};
use crate::panel::promotion::Promotion;
use crate::report::*;

pub fn exhibits(context: PanelContext, promotion: &Promotion) -> Vec<Exhibit> {
    [unit_roots(promotion), lags(promotion), coefficients(context, promotion)]
        .into_iter()
        .flatten()
        .map(Exhibit::on_request)
        .collect()
}

fn unit_roots(promotion: &Promotion) -> Option<Exhibit> {
    let (roots, first) = (&promotion.unit_roots, promotion.unit_roots.first()?);
    let reading = roots.iter().map(|root| {
        root.test.map_or("Cannot be tested", |test| if test.p_value < 0.05 { "Returns to a mean" } else { "May drift" })
    });
    let table = Table::new("Series", roots.iter().map(|root| &root.name))
        .numbers("ADF statistic", Format::Decimal(2), roots.iter().map(|root| root.test.map(|test| test.statistic)))
        .numbers("p", Format::PValue, roots.iter().map(|root| root.test.map(|test| test.p_value)))
        .numbers("Lags", Format::Count, roots.iter().map(|root| root.test.map(|test| test.lags as f64)))
        .text("Reading", reading)
        .text("Enters as", roots.iter().map(|root| if root.differenced { "Changes" } else { "Levels" }));
    let settled = roots.iter().filter(|root| root.test.is_some_and(|test| test.p_value < 0.05)).count();
    let statistic = first.test.map_or(String::new(), |test| format!(r", \quad t_\rho = {}", tex(test.statistic)));
    let method = Method::new("The augmented Dickey–Fuller test, with a constant, lags by Schwarz's criterion and MacKinnon's p-values. A small p means that the series returns to a mean. A straight line cannot be tested.", PAPER)
        .formula(format!(r"\Delta y_t = c + \rho \, y_{{t-1}} + \sum_l \phi_l \, \Delta y_{{t-l}} + \varepsilon_t{statistic}"));
    Some(Exhibit::new(
        "unit-roots",
        "Unit-root tests",
        format!("{settled} of {} series clearly return to a mean.", roots.len()),
        table,
        method,
    ))
}

fn lags(promotion: &Promotion) -> Option<Exhibit> {
    let (lags, criteria) = (promotion.lags?, &promotion.schwarz);
    let table = Table::new("Lags", (1..=criteria.len()).map(|lags| lags.to_string())).numbers(
        "Schwarz's criterion",
        Format::Decimal(3),
        criteria.clone(),
    );
    let value = criteria[lags - 1].map_or(String::new(), |value| format!(" = {}", tex(value)));
    let method = Method::new("Lower is better. Every order is fitted to the same periods, and orders that would leave fewer than three periods a coefficient are not tried.", PAPER).formula(format!(r"SC = \ln \det \hat{{\Sigma}} + \frac{{k \ln T}}{{T}}{value}"));
    Some(Exhibit::new(
        "lags",
        "Lag order",
        format!(
            "The VAR uses {}, of at most {} that the data allow.",
            crate::input::words::counted(lags, "lag"),
            criteria.len()
        ),
        table,
        method,
    ))
}

fn coefficients(context: PanelContext, promotion: &Promotion) -> Option<Exhibit> {
    let (lags, own_lag) = (promotion.lags?, promotion.equations.first()?.coefficients[1][0]);
    let table = promotion.equations.iter().fold(Table::new("Term", &promotion.terms), |table, equation| {
        let column = |at: usize| equation.coefficients.iter().map(move |estimate| estimate[at]);
        table.numbers(&equation.name, Format::Decimal(4), column(0)).numbers("s.e.", Format::Decimal(4), column(1))
    });
    let text = "Least squares, equation by equation. Controls enter in blocks while each coefficient keeps three periods: own feature and display, rivals' prices, their feature and display, then seasons. The first series is shocked through the Cholesky factor.";
    let method = Method::new(text, format!("{PAPER}, equation 6")).formula(format!(
        r"y_t = c + \sum_{{l=1}}^{{{lags}}} \Phi_l \, y_{{t-l}} + \Gamma x_t + \varepsilon_t, \quad \phi_{{11}} = {}",
        tex(own_lag)
    ));
    let finding = format!(
        "Of a change in {}, {} carries over into the next {}.",
        promotion.equations[0].name,
        percent(own_lag),
        context.unit
    );
    Some(Exhibit::new("var", format!("{}: VAR coefficients", capitalised(&context.own())), finding, table, method))
}
