//! Respondents one by one.

use super::PAPER;
use crate::report::*;
use crate::survey::SurveyResult;
use crate::survey::respondents::Working;

pub fn list(result: &SurveyResult) -> Table {
    let people = &result.customers;
    let mut table = Table::new("Respondent", people.iter().map(|person| &person.name))
        .text("Serial number", people.iter().map(|person| person.serial.to_string()));
    if result.has_last_brand {
        table = table.text("Last brand", people.iter().map(|person| person.last_brand.clone().unwrap_or_default()));
    }
    let table = table
        .numbers("Weight", Format::Decimal(2), people.iter().map(|person| person.weight))
        .numbers("Purchases a year", Format::Number, people.iter().map(|person| person.purchases_per_year))
        .numbers("Spend per purchase", Format::Money, people.iter().map(|person| person.spend_per_purchase));
    result.brands.iter().enumerate().fold(table, |table, (index, brand)| {
        table.numbers(
            &format!("Lifetime value to {}", brand.name),
            Format::Money,
            people.iter().map(|person| person.lifetime_values[index]),
        )
    })
}

pub fn exhibits(result: &SurveyResult, working: Option<&Working>, writer: Writer) -> Vec<Exhibit> {
    let (own, brands) = (result.assumptions.own_brand, &result.assumptions.brands);
    let source = format!("{PAPER}, equations 4 and 5");
    let later = if result.has_last_brand {
        "Each later one multiplies those chances by their switching matrix M once more."
    } else {
        "Each later one uses the chances M that the model gives for their ratings."
    };
    let mut method = Method::new(
        format!("The first purchase uses the respondent's own stated or observed choice y. {later}"),
        &source,
    );
    let Some(Working { respondent, switching, purchases, purchases_in_all }) = working else {
        return vec![
            Exhibit::new(
                "respondent",
                "One respondent, purchase by purchase",
                "No respondent has that id or serial number.",
                Table::default(),
                method,
            )
            .on_request(),
        ];
    };
    let table = Table::new("Purchase", (1..=purchases.len()).map(|number| number.to_string()))
        .numbers("Years from now", Format::Decimal(2), purchases.iter().map(|purchase| purchase.years))
        .numbers(
            &format!("Chance of {}", brands[own]),
            Format::Percent(1),
            purchases.iter().map(|purchase| purchase.chance),
        )
        .numbers("Discount factor", Format::Decimal(3), purchases.iter().map(|purchase| purchase.factor))
        .numbers("Value", Format::Money, purchases.iter().map(|purchase| purchase.value));
    let shown = if *purchases_in_all as usize > purchases.len() {
        format!(", of which the first {} are shown", purchases.len())
    } else {
        String::new()
    };
    let finding = format!(
        "Respondent {} spends {} a time and is worth {} to {} over {purchases_in_all} purchases{shown}.",
        respondent.name,
        writer.money(respondent.spend_per_purchase),
        writer.money(respondent.lifetime_values[own]),
        brands[own]
    );
    if let Some(first) = purchases.first() {
        method = method.formula(r"B_t = y \, M^t").formula(format!(
            r"{} \times {} \times {} \times {} = {}",
            tex(first.chance),
            tex(respondent.spend_per_purchase),
            tex(result.assumptions.margins[own]),
            tex(first.factor),
            tex(first.value)
        ));
    }
    let working =
        Exhibit::new("respondent", "One respondent, purchase by purchase", finding, table, method).on_request();
    if !result.has_last_brand {
        return vec![working];
    }
    let stays = format!(
        "After buying {0}, they buy {0} again with a chance of {1}.",
        brands[own],
        percent(switching[own][own])
    );
    let matrix = Method::new(
        "Each row is the logit's chances for the next purchase, with inertia on the brand of that row.",
        source,
    )
    .formula(format!(r"M_{{jj}} = {}", tex(switching[own][own])));
    vec![
        working,
        Exhibit::new(
            "respondent-matrix",
            "That respondent's switching matrix",
            stays,
            super::equity::matrix(brands, switching),
            matrix,
        )
        .on_request(),
    ]
}
