//! The household model beside the VAR: the paper's Tables 5 and 6.

use super::{PAPER, PanelContext};
use crate::panel::promotion::{Measure, PRICE_CUT, Promotion, PromotionSettings};
use crate::panel::validation::{DELAYS, HouseholdModel};
use crate::report::*;
use crate::stats::weighted_mean;

pub fn exhibits(context: PanelContext, settings: &PromotionSettings) -> Vec<Exhibit> {
    // It is about choosing among brands.
    let Some(model) = context.result.household_model.as_ref().filter(|_| context.own() == context.brand.name) else {
        return Vec::new();
    };
    let text = "Three models describe a household's period: a logit for whether it buys, given its consumption and the category's value then; a logit for which brand; and a Poisson without zeros for how many units. Loyalty is a brand's share of the household's other purchases. The paper's settings count the purchase itself too, and leave out the usual category value.";
    let method = Method::new(text, format!("{PAPER}, Appendix, and Tables 5 and 6")).formula(r"E(q) = \Pr(\text{buy}) \times \Pr(\text{brand}) \times \frac{\lambda}{1 - e^{-\lambda}}, \quad \lambda = e^{\pi^\top x}");
    if let Some(obstacle) = &model.obstacle {
        return vec![
            Exhibit::new(
                "elasticities",
                "The household model beside the VAR",
                format!("There is no household model: {obstacle}."),
                Table::default(),
                method,
            )
            .on_request(),
        ];
    }
    let first = &model.brands[0];
    let method = method
        .formula(format!(r"\eta = \frac{{\partial \ln E(q)}}{{\partial \ln p}} = {}", tex(first.point_elasticity)));
    let rows = &model.coefficients;
    let table = Table::new("Model", rows.iter().map(|row| &row.part))
        .text("Term", rows.iter().map(|row| &row.term))
        .numbers("Estimate", Format::Number, rows.iter().map(|row| row.estimate))
        .numbers("Standard error", Format::Number, rows.iter().map(|row| row.standard_error))
        .numbers("z", Format::Decimal(1), rows.iter().map(|row| row.estimate / row.standard_error));
    let units = if rows.iter().any(|row| row.part == "Purchase quantity") {
        ""
    } else {
        " Units are not counts that vary, so there is no model of quantity."
    };
    let coefficients = Exhibit::new(
        "household-model",
        "The household model",
        format!("Fitted to {} households.{units}", count(model.households as f64)),
        table,
        method.clone(),
    );
    vec![beside_var(context, model, settings, method).on_request(), coefficients.on_request()]
}

fn beside_var(context: PanelContext, model: &HouseholdModel, settings: &PromotionSettings, method: Method) -> Exhibit {
    let brands = &context.result.brands;
    let var = |index: usize| {
        brands[index]
            .promotion
            .as_ref()
            .filter(|promotion| promotion.obstacle.is_none() && settings.shocked().is_none())
    };
    let column = |value: &dyn Fn(usize) -> Option<f64>| {
        let values: Vec<Option<f64>> = (0..brands.len()).map(value).collect();
        let all = weighted_mean(
            brands.iter().zip(&values).filter_map(|(brand, value)| Some((brand.market_share, (*value)?))),
        );
        values.into_iter().chain([all]).collect::<Vec<_>>()
    };
    let (var_elasticities, simulated) = (
        column(&|index| var(index)?.sales_elasticity),
        column(&|index| Some(model.brands[index].simulated_elasticity)),
    );
    let [from_var, from_households] = [&var_elasticities, &simulated]
        .map(|column| Format::Decimal(2).show(column[brands.len()].unwrap_or(f64::NAN), ""));
    let mut table = Table::new("Brand", brands.iter().map(|brand| brand.name.as_str()).chain(["All, by market share"]))
        .numbers("Elasticity: VAR", Format::Decimal(2), var_elasticities)
        .numbers("Households, simulated", Format::Decimal(2), simulated)
        .numbers("Households, point", Format::Decimal(2), column(&|index| Some(model.brands[index].point_elasticity)));
    for (at, delay) in DELAYS.into_iter().enumerate() {
        let dpq = |promotion: &Promotion| promotion.response(Measure::Dpq).change[delay];
        table = table
            .numbers(&format!("DPQ at {delay}: VAR"), Format::PercentChange(2), column(&|index| var(index).map(dpq)))
            .numbers(
                &format!("DPQ at {delay}: households"),
                Format::PercentChange(2),
                column(&|index| model.brands[index].dpq_change[at]),
            );
    }
    let finding = format!(
        "For a {} cut, the price elasticity of sales is {from_households} in the household model and {from_var} in the VAR.",
        rate(settings.price_cut.unwrap_or(PRICE_CUT))
    );
    Exhibit::new("elasticities", "The household model beside the VAR", finding, table, method)
}
