//! The Checks section of a survey: whether the choice model can be trusted.

use super::PAPER;
use crate::problem::listed;
use crate::report::*;
use crate::survey::SurveyResult;
use crate::survey::checks::{CHECKS, Check};
use crate::survey::design::DriverKind;

const QUESTIONS: [&str; 6] = [
    "Do brands have a pull that the drivers miss?",
    "Do drivers count differently for different brands?",
    "Do people differ in what they care about?",
    "Are some brands closer substitutes than others?",
    "Do the effects hold up when the sample changes?",
    "Do the drivers predict people outside the fit?",
];

const METHODS: [&str; 6] = [
    "The logit is fitted with and without a constant for each brand. The verdict is Wald's test with the sandwich covariance; the paper's likelihood ratio has little power on stated chances.",
    "Each component gets a coefficient of its own for each brand. The verdict is a robust score test that they are all alike.",
    "The random-coefficients logit lets each component's coefficient vary normally between people, over 40 Halton draws. The verdict is McFadden and Train's score test for such variation.",
    "A multinomial probit with independent errors is set against one with a free covariance, by the GHK simulator. The verdict is a robust score test of independence. A lower AIC is better. It needs three to eight brands.",
    "The sample is cut at random into three parts, and the model is fitted to each two. It is unstable if the drivers' effects swing by more than half their size.",
    "Each third of the sample is predicted from the other two, and so is it by a model that knows all but the ratings. A paired test compares their log-likelihoods.",
];

pub fn section(result: &SurveyResult) -> Section {
    let checks = result.checks.as_deref().unwrap_or_default();
    let has_constants = result.assumptions.method.brand_constants;
    // Brand constants that are needed and are in the model are no fault.
    let is_fault = |index: usize, check: &Check| check.is_flagged == Some(true) && !(index == 0 && has_constants);
    let done: Vec<(usize, &Check)> =
        checks.iter().enumerate().filter_map(|(index, check)| Some((index, check.as_ref()?))).collect();
    let faults: Vec<String> = done
        .iter()
        .filter(|(index, check)| is_fault(*index, check))
        .map(|(_, check)| check.name.to_lowercase())
        .collect();
    let run = done.iter().filter(|(_, check)| check.is_flagged.is_some()).count();
    let doubts = faults.len();
    let lead = match doubts {
        _ if done.len() < CHECKS.len() => format!("{} of {} checks are done.", done.len(), CHECKS.len()),
        0 => format!("The choice model passes all {run} checks that these data allow."),
        count => {
            format!("{count} of {run} checks raise{} a doubt: {}.", if count == 1 { "s" } else { "" }, listed(faults))
        }
    };
    let status = |index: usize| match checks.get(index).and_then(Option::as_ref) {
        None => "Waiting",
        Some(check) if check.is_flagged.is_none() => "Not run",
        Some(check) if is_fault(index, check) => "Doubt",
        Some(check) if check.is_flagged == Some(true) => "Allowed for",
        Some(_) => "Passed",
    };
    let verdicts = (0..CHECKS.len()).map(|index| {
        checks.get(index).and_then(Option::as_ref).map_or(String::new(), |check| verdict(result, index, check))
    });
    let table = Table::new("Check", CHECKS)
        .text("Question", QUESTIONS)
        .text("Result", (0..CHECKS.len()).map(status))
        .text("Verdict", verdicts);
    let method = Method::new("Each check is a test at the 5% level, so a sound model raises a false doubt on about one check in twenty. Large surveys are thinned for the slower checks.", format!("{PAPER}, Model Testing and Validation")).formula(r"p < 0.05");
    let mut exhibits = vec![Exhibit::new(
        "verdicts",
        "Six questions about the model",
        format!("{} of {} checks are passed.", run - doubts, CHECKS.len()),
        table,
        method,
    )];
    exhibits.extend(done.iter().flat_map(|&(index, check)| statistics(result, index, check)));
    Section { lead, basis: String::new(), figures: Vec::new(), cautions: Vec::new(), exhibits, ..Section::default() }
}

/// What the holdout's rival model knows.
fn baseline(result: &SurveyResult) -> &'static str {
    if result.has_last_brand { "the last brand alone" } else { "the brands' shares alone" }
}

fn verdict(result: &SurveyResult, index: usize, check: &Check) -> String {
    let (has_constants, baseline) = (result.assumptions.method.brand_constants, baseline(result));
    let figure = |name: &str| check.figures.get(name).map_or("–".into(), |&value| percent(value));
    let Some(is_flagged) = check.is_flagged else {
        return if index == 3 {
            "This needs three to eight brands, and a probit that settles."
        } else {
            "This needs more respondents for so many drivers and brands."
        }
        .into();
    };
    match (index, is_flagged) {
        (0, true) if has_constants => "Yes, and the brand constants in the model allow for it.".into(),
        (0, true) => "Yes. Without brand constants, equity and ROI are distorted; turn them on.".into(),
        (1, true) => "Yes. The effects shown are averages over brands, so your own brand's ROI may differ.".into(),
        (2, true) => "Yes. The effects shown are averages over people, so a segment's ROI may differ.".into(),
        (3, true) => "Yes. Gains would come from close rivals more than the model shows.".into(),
        (0..=3, false) => "The data show no sign of it.".into(),
        (4, true) if check.figures.is_empty() => "No. The model cannot be fitted to two thirds of the sample.".into(),
        (4, true) => format!(
            "No. They swing by {} of their size, so do not rely on their ranking; more respondents would help.",
            figure("swing")
        ),
        (4, false) => format!("Yes. They swing by {} of their size.", figure("swing")),
        (_, true) => format!("Not clearly better than knowing {baseline}, so treat every ROI with care."),
        (_, false) => format!(
            "Yes. They pick the next brand {} of the time, against {} from {baseline}.",
            figure("hitRate"),
            figure("naiveHitRate")
        ),
    }
}

fn statistics(result: &SurveyResult, index: usize, check: &Check) -> Vec<Exhibit> {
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
    let method = Method::new(METHODS[index], format!("{PAPER}, Model Testing and Validation")).formula(formula);
    let finding = format!("{} {}", QUESTIONS[index], verdict(result, index, check));
    let mut exhibits =
        vec![Exhibit::new(&format!("check-{index}"), &check.name, finding, table, method.clone()).on_request()];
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
