//! The Checks section of a survey: whether the choice model can be trusted.

use super::PAPER;
use crate::problem::listed;
use crate::report::*;
use crate::survey::SurveyResult;
use crate::survey::checks::{Check, CheckKind};
use crate::survey::design::DriverKind;

fn question(kind: CheckKind) -> &'static str {
    match kind {
        CheckKind::Constants => "Do brands have a pull that the drivers miss?",
        CheckKind::BrandSlopes => "Do drivers count differently for different brands?",
        CheckKind::RandomCoefficients => "Do people differ in what they care about?",
        CheckKind::CorrelatedErrors => "Are some brands closer substitutes than others?",
        CheckKind::Stability => "Do the effects hold up when the sample changes?",
        CheckKind::Holdout => "Do the drivers predict people outside the fit?",
    }
}

fn method_of(kind: CheckKind) -> &'static str {
    match kind {
        CheckKind::Constants => {
            "The logit is fitted with and without a constant for each brand. The verdict is Wald's test with the sandwich covariance; the paper's likelihood ratio has little power on stated chances."
        }
        CheckKind::BrandSlopes => {
            "Each component gets a coefficient of its own for each brand. The verdict is a robust score test that they are all alike."
        }
        CheckKind::RandomCoefficients => {
            "The random-coefficients logit lets each component's coefficient vary normally between people, over 40 Halton draws. The verdict is McFadden and Train's score test for such variation."
        }
        CheckKind::CorrelatedErrors => {
            "A multinomial probit with independent errors is set against one with a free covariance, by the GHK simulator. The verdict is a robust score test of independence. A lower AIC is better. It needs three to eight brands."
        }
        CheckKind::Stability => {
            "The sample is cut at random into three parts, and the model is fitted to each two. It is unstable if the drivers' effects swing by more than half their size."
        }
        CheckKind::Holdout => {
            "Each third of the sample is predicted from the other two, and so is it by a model that knows all but the ratings. A paired test compares their log-likelihoods."
        }
    }
}

pub fn section(result: &SurveyResult) -> Section {
    let all = CheckKind::ALL;
    let check_of = |kind: CheckKind| result.checks.as_ref()?[kind as usize].as_ref();
    let has_constants = result.assumptions.method.brand_constants;
    // Brand constants that are needed and are in the model are no fault.
    let is_fault = |kind: CheckKind, check: &Check| {
        check.is_flagged == Some(true) && !(kind == CheckKind::Constants && has_constants)
    };
    let done: Vec<(CheckKind, &Check)> = all.into_iter().filter_map(|kind| Some((kind, check_of(kind)?))).collect();
    let faults: Vec<String> = done
        .iter()
        .filter(|(kind, check)| is_fault(*kind, check))
        .map(|(_, check)| check.name.to_lowercase())
        .collect();
    let run = done.iter().filter(|(_, check)| check.is_flagged.is_some()).count();
    let doubts = faults.len();
    let lead = match doubts {
        _ if done.len() < all.len() => format!("{} of {} checks are done.", done.len(), all.len()),
        0 => format!("The choice model passes all {run} checks that these data allow."),
        count => {
            format!("{count} of {run} checks raise{} a doubt: {}.", if count == 1 { "s" } else { "" }, listed(faults))
        }
    };
    let status = |kind: CheckKind| match check_of(kind) {
        None => "Waiting",
        Some(check) if check.is_flagged.is_none() => "Not run",
        Some(check) if is_fault(kind, check) => "Doubt",
        Some(check) if check.is_flagged == Some(true) => "Allowed for",
        Some(_) => "Passed",
    };
    let verdicts = all.map(|kind| check_of(kind).map_or(String::new(), |check| verdict(result, kind, check)));
    let table = Table::new("Check", all.map(CheckKind::name))
        .text("Question", all.map(question))
        .text("Result", all.map(status))
        .text("Verdict", verdicts);
    let method = Method::new("Each check is a test at the 5% level, so a sound model raises a false doubt on about one check in twenty. Large surveys are thinned for the slower checks.", format!("{PAPER}, Model Testing and Validation")).formula(r"p < 0.05");
    let mut exhibits = vec![
        Exhibit::new(
            "verdicts",
            "Six questions about the model",
            format!("{} of {} checks are passed.", run - doubts, all.len()),
            table,
            method,
        )
        .unless(done.len() < all.len()),
    ];
    exhibits.extend(done.iter().flat_map(|&(kind, check)| statistics(result, kind, check)));
    Section { lead, basis: String::new(), figures: Vec::new(), cautions: Vec::new(), exhibits, ..Section::default() }
}

/// What the holdout's rival model knows.
fn baseline(result: &SurveyResult) -> &'static str {
    if result.has_last_brand { "the last brand alone" } else { "the brands' shares alone" }
}

fn verdict(result: &SurveyResult, kind: CheckKind, check: &Check) -> String {
    let (has_constants, baseline) = (result.assumptions.method.brand_constants, baseline(result));
    let figure = |name: &str| check.figures.get(name).map_or("–".into(), |&value| percent(value));
    let Some(is_flagged) = check.is_flagged else {
        return if kind == CheckKind::CorrelatedErrors {
            "This needs three to eight brands, and a probit that settles."
        } else {
            "This needs more respondents for so many drivers and brands."
        }
        .into();
    };
    match (kind, is_flagged) {
        (CheckKind::Constants, true) if has_constants => {
            "Yes, and the brand constants in the model allow for it.".into()
        }
        (CheckKind::Constants, true) => {
            "Yes. Without brand constants, equity and ROI are distorted; turn them on.".into()
        }
        (CheckKind::BrandSlopes, true) => {
            "Yes. The effects shown are averages over brands, so your own brand's ROI may differ.".into()
        }
        (CheckKind::RandomCoefficients, true) => {
            "Yes. The effects shown are averages over people, so a segment's ROI may differ.".into()
        }
        (CheckKind::CorrelatedErrors, true) => {
            "Yes. Gains would come from close rivals more than the model shows.".into()
        }
        (CheckKind::Stability, true) if check.figures.is_empty() => {
            "No. The model cannot be fitted to two thirds of the sample.".into()
        }
        (CheckKind::Stability, true) => format!(
            "No. They swing by {} of their size, so do not rely on their ranking; more respondents would help.",
            figure("swing")
        ),
        (CheckKind::Stability, false) => format!("Yes. They swing by {} of their size.", figure("swing")),
        (CheckKind::Holdout, true) => {
            format!("Not clearly better than knowing {baseline}, so treat every ROI with care.")
        }
        (CheckKind::Holdout, false) => format!(
            "Yes. They pick the next brand {} of the time, against {} from {baseline}.",
            figure("hitRate"),
            figure("naiveHitRate")
        ),
        (_, false) => "The data show no sign of it.".into(),
    }
}

fn statistics(result: &SurveyResult, kind: CheckKind, check: &Check) -> Vec<Exhibit> {
    const NAMES: [(&str, &str); 15] = [
        ("logitLogLikelihood", "Log-likelihood, logit"),
        ("logLikelihood", "Log-likelihood"),
        ("richerLogLikelihood", "Log-likelihood, richer model"),
        ("naiveLogLikelihood", "Log-likelihood, without the ratings"),
        ("likelihoodRatio", "Likelihood ratio χ²"),
        ("degreesOfFreedom", "Degrees of freedom"),
        ("likelihoodRatioPValue", "p of the likelihood ratio"),
        ("logitAic", "AIC, logit"),
        ("aic", "AIC"),
        ("richerAic", "AIC, richer model"),
        ("swing", "Swing, as a share of the effects"),
        ("meanRange", "Mean range of the component coefficients"),
        ("meanRangeInErrors", "The same, in standard errors"),
        ("hitRate", "Hit rate"),
        ("naiveHitRate", "Hit rate, without the ratings"),
    ];
    let known = NAMES.iter().filter_map(|(key, name)| Some((*name, *check.figures.get(*key)?)));
    let rows: Vec<(&str, f64)> = [("Respondents", check.respondents as f64)]
        .into_iter()
        .chain(check.p_value.map(|p| ("p of the test that decides", p)))
        .chain(known)
        .collect();
    let table = Table::new("Statistic", rows.iter().map(|row| row.0)).numbers(
        "Value",
        Format::Statistic,
        rows.iter().map(|row| row.1),
    );
    let figure = |name: &str| check.figures.get(name).copied().map(tex);
    let formula = match (figure("richerLogLikelihood").zip(figure("logLikelihood")), figure("swing"), figure("hitRate"))
    {
        (Some((richer, plain)), ..) => {
            format!(r"\chi^2 = 2 \left( {richer} - ({plain}) \right), \quad AIC = 2k - 2 \ln L")
        }
        (_, Some(swing), _) => {
            format!(r"\frac{{\sum_x (\max \beta_x - \min \beta_x) \, s_x}}{{\sum_x |\beta_x| \, s_x}} = {swing}")
        }
        (.., hits) => format!(r"\text{{hit rate}} = {}", hits.unwrap_or("?".into())),
    };
    let method = Method::new(method_of(kind), format!("{PAPER}, Model Testing and Validation")).formula(formula);
    let finding = format!("{} {}", question(kind), verdict(result, kind, check));
    let mut exhibits = vec![
        Exhibit::new(&format!("check-{}", kind as usize), &check.name, finding, table, method.clone()).on_request(),
    ];
    let list = |name: &str| check.lists.get(name).cloned().unwrap_or_default();
    if check.lists.contains_key("means") {
        let table = Table::new("Component", (1..=list("means").len()).map(|number| format!("F{number}")))
            .numbers("Mean", Format::Decimal(3), list("means"))
            .numbers("Standard deviation", Format::Decimal(3), list("deviations"));
        exhibits.push(
            Exhibit::new(
                "mixed-logit",
                "The random-coefficients logit",
                "Each coefficient's mean and spread over people.",
                table,
                method,
            )
            .on_request(),
        );
    } else if check.lists.contains_key("withoutA") {
        let drivers = Table::new(
            "Driver",
            result.drivers.iter().filter(|driver| driver.kind != DriverKind::Inertia).map(|driver| &driver.name),
        );
        let table = [("withoutC", "A and B"), ("withoutB", "A and C"), ("withoutA", "B and C")]
            .iter()
            .fold(drivers, |table, (key, title)| table.numbers(title, Format::Decimal(3), list(key)));
        exhibits.push(
            Exhibit::new(
                "splits",
                "Effects in each split",
                "The effect of one standard deviation of each driver.",
                table,
                method,
            )
            .on_request(),
        );
    }
    exhibits
}
