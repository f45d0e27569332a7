//! The choice model: a logit on the design's principal components, turned back into effects per rating point.

use super::Method;
use super::design::{Design, DriverKind};
use super::sample::Sample;
use super::settings::PAPER_CUTOFF;
use crate::input::words::counted;
use crate::problem::{Problem, Refusal, Result, quoted, quoted_list, refuse};
use crate::stats::logit::{Choices, Failure, Fit};
use crate::stats::pca::Pca;
use crate::stats::special::wald_p_value;
use nalgebra::{DMatrix, DVector};

pub struct ChoiceModel {
    pub pca: Pca,
    pub components: usize,
    /// β for each of the design's variables.
    pub coefficients: DVector<f64>,
    /// The sandwich covariance of β.
    pub covariance: DMatrix<f64>,
    /// The inverse Hessian, which the paper uses.
    pub classical_covariance: DMatrix<f64>,
    /// Each brand's constant, or [`CLOSED`] for one that nobody would buy.
    pub constants: Vec<f64>,
    pub log_likelihood: f64,
    /// The p-value of the test that the components below the paper's cutoff have no effect, where that test decided.
    pub dropped_p_value: Option<f64>,
}

/// The best constant for a brand that nobody chooses is −∞. This is as good, and keeps the arithmetic finite.
pub const CLOSED: f64 = -300.0;

impl ChoiceModel {
    pub fn fit(design: &Design, sample: &Sample, brands: &[String], method: &Method) -> Result<Self> {
        let (width, people) = (design.variables.len(), sample.weights.len());
        if design.variables.iter().all(|variable| variable.kind == DriverKind::Inertia) {
            let reason = design
                .left_out
                .first()
                .map_or(String::new(), |first| format!(": for {}, {}", quoted(&first.name), first.reason));
            return refuse(
                format!("no driver can explain choice{reason}"),
                "the survey needs ratings that differ between brands and between people",
            );
        }
        let is_open =
            |brand: usize| sample.outcomes.iter().skip(brand).step_by(brands.len()).any(|&outcome| outcome > 0.0);
        let open: Vec<usize> = (0..brands.len()).filter(|&brand| is_open(brand)).collect();
        if let [only] = open[..] {
            return refuse(
                format!("everyone chooses {}, so there is no choice to explain", quoted(&brands[only])),
                "the survey needs customers of the rival brands too",
            );
        }
        let free_constants = if method.brand_constants { &open[1..] } else { &[] };
        let needed = 2 * (width + free_constants.len());
        if people < needed.max(20) {
            let fault = format!(
                "{} too few for {}",
                if people == 1 { "1 respondent is".into() } else { format!("{people} respondents are") },
                counted(width, "variable")
            );
            return refuse(fault, format!("use at least {} respondents, or fewer drivers", needed.max(20)));
        }
        let offsets: Vec<f64> = (0..brands.len())
            .map(|brand| if method.brand_constants && !open.contains(&brand) { CLOSED } else { 0.0 })
            .collect();
        let choices = Choices {
            alternatives: brands.len(),
            variables: width,
            constants: method.brand_constants,
            offsets: &offsets,
            values: &design.values,
            outcomes: &sample.outcomes,
            weights: &sample.weights,
        };
        let explain = |failure| explain(failure, design, brands);
        if let Some(variable) = choices.perfect_predictor() {
            return Err(explain(Failure::Separated(vec![variable])));
        }

        let rows = design
            .values
            .chunks_exact(width)
            .enumerate()
            .map(|(row, values)| (sample.weights[row / brands.len()], values));
        let pca = Pca::new(width, rows);
        let basis = |components: usize| {
            let mut basis = DMatrix::zeros(choices.width(), components + free_constants.len());
            basis.view_mut((0, 0), (width, components)).copy_from(&pca.scores(components));
            free_constants
                .iter()
                .enumerate()
                .for_each(|(index, brand)| basis[(width + brand, components + index)] = 1.0);
            basis
        };
        let fitted = pca.count_above(method.eigenvalue_cutoff.unwrap_or(0.0));
        if fitted == 0 {
            return refuse(
                format!("no component has an eigenvalue above the cutoff; the largest is {:.2}", pca.eigenvalues[0]),
                "lower eigenvalueCutoff",
            );
        }
        let full_basis = basis(fitted);
        let full = choices.fit(&full_basis, choices.rough_start(&full_basis)).map_err(explain)?;
        // With hardly a choice left unexplained, the effects are vast and the sandwich claims to be sure of them.
        if -full.log_likelihood < full_basis.ncols() as f64 / 2.0 {
            return refuse(
                format!(
                    "the model predicts nearly all {people} choices without error, so the size of its effects cannot be told"
                ),
                "use more respondents or fewer drivers, and check that no driver only restates the choice",
            );
        }
        // The covariance is the full model's even where components are then dropped, or it would ignore their bias.
        let of_drivers =
            |matrix: &DMatrix<f64>| full_basis.rows(0, width) * matrix * full_basis.rows(0, width).transpose();
        let covariance = of_drivers(&full.sandwich);

        let inverse = full.information.clone().cholesky().ok_or_else(|| explain(Failure::Unfinished))?.inverse();
        let classical_covariance = of_drivers(&inverse);

        let kept = if method.eigenvalue_cutoff.is_some() { fitted } else { pca.count_above(PAPER_CUTOFF) };
        let dropped = fitted - kept;
        let test = || {
            wald_p_value(
                &full.coefficients.rows(kept, dropped).into(),
                full.sandwich.view((kept, kept), (dropped, dropped)).into(),
            )
        };
        let dropped_p_value = (dropped > 0).then(test).flatten();
        let (components, fit) = match dropped_p_value {
            Some(p) if p >= 0.05 => (kept, choices.fit(&basis(kept), without(&full, kept, dropped)).map_err(explain)?),
            _ => (fitted, full),
        };
        let beta = basis(components) * &fit.coefficients;
        let constants = offsets
            .iter()
            .enumerate()
            .map(|(brand, offset)| offset + beta.get(width + brand).unwrap_or(&0.0))
            .collect();
        Ok(Self {
            components,
            coefficients: beta.rows(0, width).into(),
            covariance,
            classical_covariance,
            constants,
            log_likelihood: fit.log_likelihood,
            dropped_p_value,
            pca,
        })
    }
}

/// The top of the full fit's quadratic with some coefficients held at 0: a start within a step or two of the answer.
fn without(full: &Fit, from: usize, count: usize) -> DVector<f64> {
    let rows = full.information.clone().remove_rows(from, count);
    let pull = &rows * &full.coefficients;
    rows.remove_columns(from, count).cholesky().map_or(DVector::zeros(pull.len()), |factor| factor.solve(&pull))
}

fn explain(failure: Failure, design: &Design, brands: &[String]) -> Refusal {
    let width = design.variables.len();
    let names = |indices: &[usize]| {
        quoted_list(indices.iter().map(|&at| {
            design
                .variables
                .get(at)
                .map_or_else(|| format!("the constant of {}", brands[at - width]), |variable| variable.name.clone())
        }))
    };
    let (fault, hint) = match failure {
        Failure::Separated(at) if at == [0] && design.variables[0].kind == DriverKind::Inertia => (
            "the last brand predicts the next one perfectly, so inertia has no finite estimate".into(),
            "the model needs some people who stay and some who switch; check that the next brand is not a copy of the last",
        ),
        Failure::Separated(at) => (
            format!("choice is predicted perfectly by {}, so the effect has no finite estimate", names(&at)),
            "leave that out, merge brands that very few choose, or use more respondents",
        ),
        Failure::Collinear(at) => {
            (format!("the effects of {} cannot be told apart in these data", names(&at)), "leave one of them out")
        }
        Failure::Unfinished => (
            "the choice model did not settle on an estimate".into(),
            "check the ratings for extreme values, or use fewer drivers",
        ),
    };
    Problem::new(fault, hint).into()
}
