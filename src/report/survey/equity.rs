//! The Equity section of a survey: what each brand's customers are worth.

use super::{PAPER, basis, cautions, respondent};
use crate::report::*;
use crate::survey::details::{Band, Details};
use crate::survey::respondents::Working;
use crate::survey::{SurveyBrand, SurveyResult};

pub use respondent::list;

pub fn section(result: &SurveyResult, working: Option<&Working>, writer: Writer) -> Section {
    let own = &result.brands[result.assumptions.own_brand];
    let joint = if (own.equity_share - own.market_share).abs() < 0.015 {
        "in line with"
    } else if own.equity_share > own.market_share {
        "from"
    } else {
        "although it has"
    };
    let lead = format!(
        "{}'s customer equity is {}: {} of the market's equity, {joint} {} of the customers.",
        own.name,
        writer.money(own.customer_equity),
        percent(own.equity_share),
        percent(own.market_share)
    );
    let mut figures = vec![
        Figure::new(
            "Customer equity",
            writer.money(own.customer_equity),
            format!("{}, over {}", own.name, years(result.assumptions.horizons[result.assumptions.own_brand])),
        ),
        Figure::new(
            "Equity share",
            Format::Percent(1).show(own.equity_share, ""),
            format!("market share {}", Format::Percent(1).show(own.market_share, "")),
        ),
        Figure::new("Mean lifetime value", writer.money(own.mean_lifetime_value), "per customer in the market"),
    ];
    let capitalization = result.assumptions.market_capitalization.filter(|&value| value > 0.0);
    figures.extend(capitalization.map(|value| {
        Figure::new(
            "Of market capitalisation",
            percent(own.customer_equity / value),
            format!("which is {}", writer.money(value)),
        )
    }));
    let mut ranked: Vec<(usize, &SurveyBrand)> = result.brands.iter().enumerate().collect();
    ranked.sort_by(|a, b| b.1.customer_equity.total_cmp(&a.1.customer_equity));
    let mut exhibits = vec![shares(result, &ranked)];
    if result.has_last_brand {
        exhibits.push(lost_for_good(own, &ranked, writer));
        exhibits.extend(result.details.as_ref().map(|details| switching(result, details)));
    }
    if let Some(details) = &result.details {
        exhibits.extend([
            value_bands(result, details, writer),
            wallet(result, details),
            concentration(result, details),
        ]);
    }
    exhibits.extend(respondent::exhibits(result, working, writer));
    Section { lead, basis: basis(result), figures, cautions: cautions(result), exhibits, ..Section::default() }
}

fn shares(result: &SurveyResult, ranked: &[(usize, &SurveyBrand)]) -> Exhibit {
    let column = |value: fn(&SurveyBrand) -> f64| ranked.iter().map(move |(_, brand)| value(brand));
    let names: Vec<String> = ranked.iter().map(|(_, brand)| brand.name.clone()).collect();
    let table = Table::new("Brand", &names)
        .numbers("Customer equity", Format::Money, column(|brand| brand.customer_equity))
        .numbers("Equity share", Format::Percent(1), column(|brand| brand.equity_share))
        .numbers("Market share", Format::Percent(1), column(|brand| brand.market_share))
        .numbers("Mean lifetime value", Format::Money, column(|brand| brand.mean_lifetime_value));
    let finding = share_gap(
        ranked.iter().map(|(_, brand)| (brand.name.as_str(), brand.equity_share, brand.market_share)),
        "customers",
    );
    let (assumptions, own) = (&result.assumptions, result.assumptions.own_brand);
    let bought = if result.has_last_brand { "bought the brand last" } else { "choose the brand" };
    let text = format!(
        "A respondent's lifetime value (CLV) to a brand adds up, for each future purchase t, the chance B of choosing that brand times its margin on their spend, discounted; f is their purchases a year. Equity is the mean over respondents, less any maintenance cost, times the market's size. Market share is the share of customers who {bought}."
    );
    let method = Method::new(text, format!("{PAPER}, equations 5 to 7"))
        .formula(format!(
            r"CLV_i = \sum_{{t=0}}^{{{} f_i}} (1 + {})^{{-t/f_i}} \times \text{{spend}}_i \times {} \times B_{{it}}",
            tex(assumptions.horizons[own]),
            tex(assumptions.discount_rates[own]),
            tex(assumptions.margins[own])
        ))
        .formula(format!(
            r"CE = {} \times {} = {}",
            tex(result.brands[own].mean_lifetime_value),
            tex(assumptions.population),
            tex(result.brands[own].customer_equity)
        ));
    let series = vec![
        Bars::new(
            "Equity share",
            column(|brand| brand.equity_share),
            ranked.iter().map(|(index, _)| Ink::Brand(*index)),
        ),
        Bars::new("Market share", column(|brand| brand.market_share), [Ink::Muted]),
    ];
    Exhibit::new("shares", "Equity share beside market share", finding, table, method).with_chart(Chart::bars(
        Axis::new("Share of the market", Format::Percent(1)),
        names,
        series,
    ))
}

fn lost_for_good(own: &SurveyBrand, ranked: &[(usize, &SurveyBrand)], writer: Writer) -> Exhibit {
    let column = |value: fn(&SurveyBrand) -> f64| ranked.iter().map(move |(_, brand)| value(brand));
    let names: Vec<String> = ranked.iter().map(|(_, brand)| brand.name.clone()).collect();
    let missed = |brand: &SurveyBrand| {
        (brand.customer_equity > 0.0).then(|| 1.0 - brand.lost_for_good_equity / brand.customer_equity)
    };
    let table = Table::new("Brand", &names)
        .numbers("Customer equity", Format::Money, column(|brand| brand.customer_equity))
        .numbers("If leavers never returned", Format::Money, column(|brand| brand.lost_for_good_equity))
        .numbers("Understated by", Format::Percent(0), ranked.iter().map(|(_, brand)| missed(brand)));
    let less = missed(own).map_or(String::new(), |missed| format!(", {} too little", percent(missed)));
    let finding = format!(
        "Treating customers who leave as lost for good would value {} at {}{less}.",
        own.name,
        writer.money(own.lost_for_good_equity)
    );
    let method = Method::new("A retention model counts a customer only until they first buy elsewhere. That is the same sum with only the diagonal of the switching matrix M kept.", PAPER)
        .formula(format!(r"B_{{it}} = y_{{ij}} \, M_{{i,jj}}^{{\,t}} \quad \Rightarrow \quad CE = {}", tex(own.lost_for_good_equity)));
    let series = vec![
        Bars::new(
            "Customer equity",
            column(|brand| brand.customer_equity),
            ranked.iter().map(|(index, _)| Ink::Brand(*index)),
        ),
        Bars::new("If leavers never returned", column(|brand| brand.lost_for_good_equity), [Ink::Muted]),
    ];
    Exhibit::new("amounts", "Customer equity by brand", finding, table, method).with_chart(Chart::bars(
        Axis::new("Discounted future margin", Format::Money),
        names,
        series,
    ))
}

pub(super) fn matrix(brands: &[String], rows: &[Vec<f64>]) -> Table {
    brands.iter().enumerate().fold(Table::new("Last bought", brands), |table, (to, name)| {
        table.numbers(&format!("Next: {name}"), Format::Percent(0), rows.iter().map(|row| row[to]))
    })
}

fn switching(result: &SurveyResult, details: &Details) -> Exhibit {
    let (own, brands) = (result.assumptions.own_brand, &result.assumptions.brands);
    let table = matrix(brands, &details.switching)
        .numbers("Retention", Format::Percent(0), (0..brands.len()).map(|brand| details.switching[brand][brand]))
        .numbers("Acquisition", Format::Percent(0), details.acquisition.iter().copied());
    let finding = format!(
        "At each purchase {} keeps {} of its customers and wins {} of its rivals'.",
        brands[own],
        percent(details.switching[own][own]),
        percent(details.acquisition[own])
    );
    let text = "Every respondent has a switching matrix of their own, from their ratings. Each row here is the mean among those who bought that brand last. Retention is the chance of staying, and acquisition the chance that a rival's customer comes over.";
    let method = Method::new(text, format!("{PAPER}, equations 3 and 4")).formula(format!(
        r"M_{{jk}} \propto e^{{u_k + [j = k] \, (\beta_0 + r_k \beta_r)}}, \quad \bar{{M}}_{{jj}} = {}",
        tex(details.switching[own][own])
    ));
    Exhibit::new("switching", "Who switches to whom", finding, table, method)
}

fn banded(
    id: &str,
    title: String,
    finding: String,
    [heading, text]: [&str; 2],
    bands: &[Band],
    names: Vec<String>,
    own: usize,
) -> Exhibit {
    let [customers, equity] =
        [|band: &Band| band.customers, |band: &Band| band.equity].map(|share| bands.iter().map(share));
    let table = Table::new(heading, &names)
        .numbers("Share of customers", Format::Percent(1), customers.clone())
        .numbers("Share of equity", Format::Percent(1), equity.clone());
    let method = Method::new(text, format!("{PAPER}, Figures 2 to 4")).formula(format!(
        r"\frac{{\sum_{{i \in \text{{top band}}}} w_i \, CLV_i}}{{\sum_i w_i \, CLV_i}} = {}",
        tex(bands[bands.len() - 1].equity)
    ));
    let series = vec![
        Bars::new("Share of customers", customers, [Ink::Muted]),
        Bars::new("Share of equity", equity, [Ink::Brand(own)]),
    ];
    Exhibit::new(id, title, finding, table, method).with_chart(Chart::bars(
        Axis::new("Share", Format::Percent(0)),
        names,
        series,
    ))
}

fn value_bands(result: &SurveyResult, details: &Details, writer: Writer) -> Exhibit {
    let (own, bands) = (result.assumptions.own_brand, &details.value_bands);
    let edge = |value: f64| Format::Money.tick(value, bands[1].from, writer.currency);
    let names = bands
        .iter()
        .map(|band| {
            band.to.map_or(format!("{} or more", edge(band.from)), |to| format!("{} to {}", edge(band.from), edge(to)))
        })
        .collect();
    let top = bands.iter().rfind(|band| band.customers > 0.0).unwrap_or(&bands[0]);
    let finding = format!(
        "The {} of customers worth {} or more hold {} of the equity.",
        percent(top.customers),
        edge(top.from),
        percent(top.equity)
    );
    let words = [
        "Lifetime value",
        "Every customer in the market has some lifetime value to the brand, whichever brand they buy. They are grouped by it.",
    ];
    banded(
        "value-bands",
        format!("Customers by lifetime value to {}", result.brands[own].name),
        finding,
        words,
        bands,
        names,
        own,
    )
}

fn wallet(result: &SurveyResult, details: &Details) -> Exhibit {
    let (own, bands) = (result.assumptions.own_brand, &details.wallet_bands);
    let names =
        bands.iter().map(|band| format!("{} to {}", percent(band.from), percent(band.to.unwrap_or(1.0)))).collect();
    let name = &result.brands[own].name;
    let finding = format!(
        "{} of customers give {name} more than 80% of their lifetime value, and {} give it 20% or less.",
        percent(bands[4].customers),
        percent(bands[0].customers)
    );
    let words = [
        "Share of wallet",
        "Share of wallet is a customer's lifetime value to the brand, over their lifetime value to all the brands.",
    ];
    banded("wallet", format!("{name}'s share of each customer's wallet"), finding, words, bands, names, own)
}

fn concentration(result: &SurveyResult, details: &Details) -> Exhibit {
    let (own, top) = (result.assumptions.own_brand, result.assumptions.top_share);
    let even: Vec<f64> =
        (0..details.concentration.len()).map(|step| step as f64 / (details.concentration.len() - 1) as f64).collect();
    let lines = vec![
        Line::new(&result.brands[own].name, Ink::Brand(own), Stroke::Bold, details.concentration.iter().copied()),
        Line::new("If all were equal", Ink::Muted, Stroke::Dashed, even.clone()),
    ];
    let finding = format!(
        "The most valuable {} of customers hold {} of {}'s equity.",
        rate(top),
        percent(details.top_equity_share),
        result.brands[own].name
    );
    let method = Method::new(
        "Customers are ranked by lifetime value to the brand, and their value is added up from the top.",
        PAPER,
    )
    .formula(format!(
        r"\frac{{\sum_{{i \in \text{{top}} \, {}}} w_i \, CLV_i}}{{\sum_i w_i \, CLV_i}} = {}",
        tex(top),
        tex(details.top_equity_share)
    ));
    let steps = even.iter().map(|&share| Format::Percent(0).show(share, "")).collect();
    Plot {
        across: "Most valuable customers".into(),
        steps,
        axis: Axis::new("Share of equity", Format::Percent(0)),
        lines,
    }
    .exhibit("concentration", "Equity from the top customers", finding, method)
}
