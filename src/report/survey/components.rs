//! The statistics behind the drivers: eigenvalues, loadings and the component logit.

use super::PAPER;
use crate::report::*;
use crate::survey::SurveyResult;

pub fn exhibits(result: &SurveyResult) -> [Exhibit; 3] {
    [scree(result), loadings(result), logit(result)].map(Exhibit::on_request)
}

fn names(result: &SurveyResult) -> impl Iterator<Item = String> {
    (1..=result.components).map(|number| format!("F{number}"))
}

fn scree(result: &SurveyResult) -> Exhibit {
    let (all, cutoff) = (result.eigenvalues.len(), result.assumptions.method.eigenvalue_cutoff);
    let kept: f64 = result.eigenvalues[..result.components].iter().sum();
    let reason = match result.dropped_components_p_value {
        Some(p) if p < 0.05 => format!(" Those below 0.5 are kept, because they affect choice (p {}).", p_value(p)),
        Some(p) => format!(" Those below 0.5 are dropped, because they show no effect on choice (p {}).", p_value(p)),
        None => String::new(),
    };
    let finding = format!(
        "The model uses {} of {all} components, which hold {} of the variance.{reason}",
        result.components,
        percent(kept / all as f64)
    );
    let lines = vec![
        Line::new("Eigenvalue", Ink::Strong, Stroke::Bold, result.eigenvalues.iter().copied()),
        Line::new("Cutoff", Ink::Muted, Stroke::Dashed, vec![cutoff.unwrap_or(0.5); all]),
    ];
    let text = "Ratings move together, so they are summed up in principal components of their correlation matrix. An eigenvalue is the number of ratings' worth of variance in a component. The paper drops all below 0.5; by default they are dropped only if a joint Wald test finds no effect in them.";
    let method = Method::new(text, format!("{PAPER}, Appendix A")).formula(format!(
        r"\frac{{\sum_{{c \le {}}} \lambda_c}}{{\sum_c \lambda_c}} = \frac{{{}}}{{{all}}}",
        result.components,
        tex(kept)
    ));
    Plot {
        across: "Component".into(),
        steps: (1..=all).map(|number| number.to_string()).collect(),
        axis: Axis::new("Eigenvalue", Format::Decimal(2)),
        lines,
    }
    .exhibit("scree", "Scree plot", finding, method)
}

fn loadings(result: &SurveyResult) -> Exhibit {
    let start = Table::new("Driver", result.drivers.iter().map(|driver| &driver.name));
    let table = names(result).enumerate().fold(start, |table, (index, name)| {
        table.numbers(&name, Format::Decimal(2), result.drivers.iter().map(|driver| driver.loadings[index]))
    });
    let single = result
        .drivers
        .iter()
        .filter(|driver| driver.loadings.iter().filter(|loading| loading.abs() > 0.5).count() == 1)
        .count();
    let method = Method::new("A loading is the correlation of a driver with a component. Varimax rotation, with Kaiser normalisation, makes the components easy to name and changes no driver's effect.", format!("{PAPER}, Table 2"))
        .formula(format!(r"L = V \Lambda^{{1/2}} R, \quad L \in \mathbb{{R}}^{{{} \times {}}}", result.drivers.len(), result.components));
    Exhibit::new(
        "loadings",
        "Rotated loadings",
        format!("{single} of {} variables load above 0.5 on exactly one component.", result.drivers.len()),
        table,
        method,
    )
}

fn logit(result: &SurveyResult) -> Exhibit {
    let effects = &result.component_effects;
    let leader = |index: usize| {
        largest(&result.drivers, |driver| driver.loadings[index].abs()).map_or("", |driver| &driver.name)
    };
    let table = Table::new("Component", names(result))
        .text("Loads most on", (0..effects.len()).map(leader))
        .numbers("Coefficient", Format::Decimal(3), effects.iter().map(|effect| effect.coefficient))
        .numbers("Standard error", Format::Decimal(3), effects.iter().map(|effect| effect.standard_error))
        .numbers("z", Format::Decimal(2), effects.iter().map(|effect| effect.coefficient / effect.standard_error))
        .numbers("p", Format::PValue, effects.iter().map(|effect| effect.p_value))
        .numbers(
            "The paper's standard error",
            Format::Decimal(3),
            effects.iter().map(|effect| effect.classical_standard_error),
        );
    let finding = format!(
        "The log-likelihood is {}, and χ² is {} on {} degrees of freedom.",
        decimal(result.log_likelihood, 2),
        decimal(result.chi_squared, 1),
        result.degrees_of_freedom
    );
    let text = "The logit maximises the weighted log-likelihood of the choices or stated chances y. χ² compares it with every brand being equally likely. The paper's standard errors, from the inverse Hessian, are several times too wide on stated chances.";
    let method = Method::new(text, format!("{PAPER}, equation A3 and Table 3"))
        .formula(format!(r"\ln L = \sum_i w_i \sum_j y_{{ij}} \ln P_{{ij}} = {}", tex(result.log_likelihood)))
        .formula(r"\text{Cov}(\gamma) = H^{-1} \left( \sum_i s_i s_i^\top \right) H^{-1}");
    Exhibit::new("logit", "The logit on the components", finding, table, method)
}
