//! The terms that are defined wherever they appear.

/// Longer terms come before those that they contain.
const TERMS: [(&str, &str); 25] = [
    (
        "conservative ROI",
        "The ROI if the drivers' effects are at the low end of what the survey allows: too high only one time in twenty.",
    ),
    ("ROI", "Return on investment: the gain in customer equity less the cost, over the cost. Above 0% it pays back."),
    ("customer equity", "The discounted margin that a brand can expect from all the customers in its market."),
    ("equity share", "A brand's customer equity as a share of all the brands'."),
    ("lifetime value", "The discounted margin that a brand can expect from one customer."),
    (
        "market share",
        "In a survey, the share of customers who bought the brand last. In a panel, its share of last year's revenue.",
    ),
    ("inertia", "The pull of a brand on those who bought it last, beyond what their ratings explain."),
    ("importance", "A driver's share of the weight that all the drivers have in choice."),
    ("odds", "The chance of choosing a brand, over the chance of choosing another."),
    ("switching matrix", "For each brand bought last, the chances of each brand being bought next."),
    ("standard error", "How far an estimate would typically be off, from one sample to another."),
    ("95% interval", "A range made so that it holds the true value 19 times in 20."),
    ("PACT", "The probability that a customer is still an active customer."),
    ("DET", "Discounted expected transactions: a customer's future purchases, with later ones counting for less."),
    (
        "DPQ",
        "Discounted purchase quantity: all that the customers are expected to buy, with later purchases counting for less.",
    ),
    ("PQ", "The quantity that a customer is expected to buy each time."),
    ("restated", "Every period valued with the latest fit of the model."),
    ("as known then", "Every period valued with a fit to the data up to that period only."),
    ("backtest", "A forecast made from the data up to an earlier date only, and set beside what then came in."),
    ("naive forecast", "That each customer pays what it paid a year before, or lately if the file has no year before."),
    ("cohort", "The customers who first bought in the same period."),
    ("holdout", "The part of the data that is kept out of a fit, to test its predictions."),
    ("placebo", "The same analysis of an altered panel, in which promotions are known to have no lasting effect."),
    ("elasticity", "The percentage change in sales for a 1% change in price."),
    ("VAR", "Vector autoregression: a model in which each series depends on the recent past of all of them."),
];

/// `text` in pieces, with a definition beside the first use of each term.
pub fn gloss(text: &str) -> Vec<(&str, Option<&'static str>)> {
    let lower = text.to_ascii_lowercase();
    let mut found: Vec<(std::ops::Range<usize>, &str)> = Vec::new();
    for (term, definition) in TERMS {
        // An abbreviation must be in capitals.
        let (haystack, needle) =
            if term == term.to_uppercase() { (text, term.into()) } else { (lower.as_str(), term.to_ascii_lowercase()) };
        let is_free = |span: &std::ops::Range<usize>| {
            let is_word = !text[..span.start].ends_with(char::is_alphanumeric)
                && !text[span.end..].starts_with(char::is_alphanumeric);
            is_word && found.iter().all(|(other, _)| other.end <= span.start || other.start >= span.end)
        };
        let span = haystack.match_indices(&needle).map(|(at, _)| at..at + term.len()).find(is_free);
        found.extend(span.map(|span| (span, definition)));
    }
    found.sort_by_cached_key(|(span, _)| span.start);
    let (mut pieces, mut from) = (Vec::new(), 0);
    for (span, definition) in found {
        pieces.extend([(&text[from..span.start], None), (&text[span.clone()], Some(definition))]);
        from = span.end;
    }
    pieces.push((&text[from..], None));
    pieces
}
