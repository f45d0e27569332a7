//! The first lesson: one customer, two brands.

use super::*;
use crate::survey::george::George;

const SOURCE: &str = "Rust, Lemon & Zeithaml (2004), equations 4 and 5";
const SHOWN: usize = 12;

pub fn section(george: &George) -> Section {
    let (lifetime, writer, [a, b]) = (george.lifetime(), Writer { currency: "$" }, george.loyalty);
    let chances = &lifetime.chances[..lifetime.chances.len().min(SHOWN)];
    let steps: Vec<String> = (1..=chances.len()).map(|number| number.to_string()).collect();

    let matrix = Table::new("Last bought", ["Brand A", "Brand B"])
        .numbers("Next: Brand A", Format::Percent(0), [a, 1.0 - b])
        .numbers("Next: Brand B", Format::Percent(0), [1.0 - a, b]);
    let method = Method::new("Each row holds the chances of his next purchase, so it adds up to 100%.", SOURCE)
        .formula(format!(
            r"M = \begin{{pmatrix}} {} & {} \\ {} & {} \end{{pmatrix}}",
            tex(a),
            tex(1.0 - a),
            tex(1.0 - b),
            tex(b)
        ));
    let first = Exhibit::new(
        "matrix",
        "Step 1. His switching matrix",
        format!("George last bought A, so he buys A next with a chance of {}.", percent(a)),
        matrix,
        method,
    );

    let second_chance = chances.get(1).copied().unwrap_or(a);
    let lines = vec![
        Line::new("Brand A", Ink::Brand(1), Stroke::Bold, chances.iter().copied()),
        Line::new("Brand B", Ink::Brand(0), Stroke::Bold, chances.iter().map(|chance| 1.0 - chance)),
    ];
    let finding = format!(
        "The purchase after that is A with a chance of {}: he may stay twice, or leave and come back.",
        percent(second_chance)
    );
    let method =
        Method::new("Multiply the chances by the matrix once for each purchase. They soon settle.", SOURCE).formula(
            format!(r"{0} \times {0} + {1} \times {2} = {3}", tex(a), tex(1.0 - a), tex(1.0 - b), tex(second_chance)),
        );
    let second = Plot {
        across: "Purchase".into(),
        steps: steps.clone(),
        axis: Axis::new("Chance of buying", Format::Percent(0)),
        lines,
    }
    .exhibit("chances", "Step 2. One purchase after another", finding, method);

    let factors: Vec<f64> = (0..chances.len() as i32).map(|purchase| lifetime.schedule.ratio.powi(purchase)).collect();
    let table = Table::new("Purchase", steps)
        .numbers("Chance of A", Format::Percent(1), chances.iter().copied())
        .numbers("Discount factor", Format::Decimal(3), factors.iter().copied())
        .numbers(
            "Value to A",
            Format::Money,
            chances.iter().zip(&factors).map(|(chance, factor)| george.margin * chance * factor),
        );
    let finding = format!(
        "His {} purchases add up to {} for A. Customer equity is this sum over everyone in the market.",
        lifetime.chances.len(),
        writer.money(lifetime.values[0])
    );
    let method = Method::new(
        "Each purchase is worth its margin times the chance that it is of A, discounted for the wait.",
        SOURCE,
    )
    .formula(format!(
        r"CLV = \sum_{{t=0}}^{{{}}} {} \times B_t \times {}^{{-t/{}}} = {}",
        lifetime.chances.len() - 1,
        tex(george.margin),
        tex(1.0 + george.discount_rate),
        tex(george.purchases_per_year),
        tex(lifetime.values[0])
    ));
    Section {
        title: "First lesson".into(),
        lead: format!("George is worth {} to Brand A, and {} to Brand B, which he did not even buy last.", writer.money(lifetime.values[0]), writer.money(lifetime.values[1])),
        basis: "Move the sliders. Marketing works by changing these chances, and its return is the change in his lifetime value.".into(),
        figures: vec![Figure::new("Lifetime value to A", writer.money(lifetime.values[0]), format!("over {}", years(george.horizon_years))), Figure::new("If leavers never returned", writer.money(lifetime.lost_for_good), "what a retention model counts")],
        cautions: Vec::new(),
        is_pending: false,
        exhibits: vec![first, second, Exhibit::new("value", "Step 3. Add up the margins", finding, table, method)],
    }
}
