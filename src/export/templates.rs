//! Empty files in the plain layouts, and a questionnaire whose export is read without help.

use super::csv;

pub fn survey(brands: &[String], drivers: &[String], relationship_drivers: &[String]) -> Vec<u8> {
    let mut header =
        ["respondent", "last_brand", "purchases_per_year", "spend_per_purchase"].map(String::from).to_vec();
    for stem in ["intent"].into_iter().chain(drivers.iter().map(String::as_str)) {
        header.extend(brands.iter().map(|brand| format!("{stem} [{brand}]")));
    }
    header.extend(relationship_drivers.iter().map(|driver| format!("{driver} [last brand]")));
    csv([header])
}

/// With a line for each brand, to be typed over.
pub fn panel(brands: &[String]) -> Vec<u8> {
    let lines = brands.iter().map(|brand| ["", "", brand, "", ""]);
    csv([["household", "date", "brand", "quantity", "spend"]].into_iter().chain(lines))
}

pub fn questionnaire(brands: &[String], drivers: &[String], relationship_drivers: &[String]) -> Vec<u8> {
    const SCALE: &str =
        "Columns: Strongly disagree / Disagree / Neither agree nor disagree / Agree / Strongly agree / Don't know";
    let rows = |items: &[String]| items.iter().map(|item| format!("   - {item}\n")).collect::<String>();
    let mut questions = vec![
        format!("Which brand did you buy most recently?\n   One answer:\n{}   - Other\n", rows(brands)),
        "How often do you buy?\n   One answer; adapt the bands to your category:\n   - Once a week or more\n   - Once every two weeks\n   - Once a month\n   - 3-4 times per year\n   - Once a year\n   - Once every two years, or less\n".into(),
        "How much do you spend on each purchase, on average?\n   A number, or bands such as \"$10 to $20\".\n".into(),
        format!("Next time, what is the chance (%) that you will buy each brand?\n   Constant sum, adding to 100:\n{}", rows(brands)),
    ];
    questions.extend(
        drivers.iter().map(|driver| format!("This brand does well on: {driver}\n   Grid. {SCALE}\n{}", rows(brands))),
    );
    if !relationship_drivers.is_empty() {
        questions.push(format!(
            "Thinking of the brand you bought most recently\n   Grid; word each row as a statement. {SCALE}\n{}",
            rows(relationship_drivers)
        ));
    }
    let body: Vec<String> =
        questions.iter().zip(1..).map(|(question, number)| format!("{number}. {question}")).collect();
    let advice = "Ask people who buy the category, whichever brand they buy. Aim for 400 or more.\n\
        Keep the brands' spelling the same in every question, and export the answers as labels, not codes.";
    format!("\u{feff}BRAND SURVEY\n\n{advice}\n\n{}", body.join("\n")).into()
}
