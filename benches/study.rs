//! How often the product's intervals and verdicts are right, on simulated markets whose truth is known.
//! `scripts/study` writes the tables to `docs/accuracy.md`.

use customer_equity::internal::input::survey::read;
use customer_equity::internal::jobs::Task;
use customer_equity::internal::panel::brand::Buyers;
use customer_equity::internal::panel::quantity::Basis;
use customer_equity::internal::panel::timing::{Fitter, TimingModel};
use customer_equity::internal::simulate::{PanelMarket, SurveyMarket};
use customer_equity::internal::survey::checks::{CheckKind, RunChecks};
use customer_equity::internal::survey::fitted::Fitted;
use customer_equity::panel::Direction;
use customer_equity::panel::LastingEffect;
use customer_equity::panel::{PanelBrand, PanelResult};
use customer_equity::survey::{Method, SurveyResult};
use customer_equity::{Source, analyze_panel, analyze_survey};
use serde_json::{Value, from_value, json};

const SURVEYS: u32 = 400;
const CHECKED_SURVEYS: u32 = 40;
const PANELS: u32 = 100;

fn main() {
    published();
    survey_intervals();
    checks();
    panels();
}

fn source(csv: &str) -> Source<'_> {
    Source { name: "simulated.csv", bytes: csv.as_bytes() }
}

fn survey(market: &SurveyMarket, settings: Value) -> SurveyResult {
    analyze_survey(source(&market.csv()), &from_value(settings).unwrap()).unwrap().result
}

fn panel(market: &PanelMarket, settings: Value) -> PanelResult {
    analyze_panel(source(&market.csv()), None, &from_value(settings).unwrap()).unwrap().result
}

fn percent(outcomes: impl IntoIterator<Item = bool>) -> String {
    let (hits, runs) = outcomes.into_iter().fold((0.0, 0.0), |(hits, runs), hit| (hits + f64::from(hit), runs + 1.0));
    format!("{:.1}%", 100.0 * hits / runs)
}

fn holds([low, high]: [f64; 2], truth: f64) -> bool {
    (low..=high).contains(&truth)
}

fn published() {
    println!("## Published fits\n");
    println!(
        "The donations are from Fader, Hardie & Shang (2010), and CDNOW is Fader and Hardie's sample, to week 39.\n"
    );
    println!("| Data | Model | Value | Ours | Published |\n| --- | --- | --- | ---: | ---: |");
    let fits = [
        ("donations", 7, TimingModel::BgBb, ["1.204", "0.750", "0.657", "2.783", "-33225.6"]),
        ("cdnow", 39, TimingModel::BgNbd, ["0.243", "4.414", "0.793", "2.426", "-9582.4"]),
        ("cdnow", 39, TimingModel::ParetoNbd, ["0.553", "10.58", "0.606", "11.67", "-9595.0"]),
    ];
    for (data, periods, model, printed) in fits {
        let csv = std::fs::read_to_string(format!("../shared/data/{data}.csv")).expect("the reference data");
        let table = source(&csv).table(&Default::default()).unwrap();
        let panel = customer_equity::internal::input::panel::read(&table, None, &Default::default()).1.unwrap();
        let buyers = Buyers::new(&panel.brands[0], &panel.calendar, model, Basis::Quantity);
        let ledger = buyers.ledger();
        let fit = Fitter::new(model, buyers.clock.ticks_per_period())
            .fit(&ledger.replay(None).until(buyers.clock.ends[periods - 1]).histories)
            .unwrap();
        let names = model.parameter_names().iter().copied().chain(["log-likelihood"]);
        let values = fit.parameters().into_iter().flatten().chain([fit.log_likelihood]);
        for ((name, ours), printed) in names.zip(values).zip(printed) {
            println!("| {data} | {} | {name} | {ours:.4} | {printed} |", model.name());
        }
    }
    println!();
}

fn survey_intervals() {
    let settings = |intervals: bool| {
        let initiative = json!({ "name": "Leg room", "cost": 5e6, "shifts": { "Cabin comfort": 0.2 } });
        json!({ "brand": "Kestrel", "population": 1e6, "initiatives": [initiative], "intervals": intervals })
    };
    let market = |seed, respondents| SurveyMarket { respondents, ..SurveyMarket::airline(seed) };
    let true_roi = survey(&market(0, 300_000), settings(false)).initiatives[0].roi.unwrap();
    let airline = market(0, 0);
    let truths: Vec<_> = airline.drivers.iter().chain(&airline.relationship_drivers).collect();
    println!("## Survey intervals\n");
    println!(
        "The share of {SURVEYS} airline surveys in which the default 95% interval holds the truth. The true ROI is that of a survey of 300,000.\n"
    );
    println!("| Respondents | Coefficients | ROI |\n| ---: | ---: | ---: |");
    for respondents in [100, 400, 2_000] {
        let results: Vec<_> = (1..=SURVEYS).map(|seed| survey(&market(seed, respondents), settings(true))).collect();
        let coefficients = results.iter().flat_map(|result| &result.drivers).filter_map(|driver| {
            Some(holds(driver.interval, truths.iter().find(|truth| truth.name == driver.name)?.coefficient))
        });
        let rois = results.iter().map(|result| result.initiatives[0].risk.as_ref().unwrap().interval.unwrap());
        println!("| {respondents} | {} | {} |", percent(coefficients), percent(rois.map(|roi| holds(roi, true_roi))));
    }
}

fn checks() {
    let is_flagged = |check: usize, market: SurveyMarket| {
        let survey = read(&source(&market.csv()).table(&Default::default()).unwrap(), &Default::default()).1.unwrap();
        let method = Method { market_shares: None, eigenvalue_cutoff: None, brand_constants: true };
        let mut is_flagged = false;
        RunChecks::new(&Fitted::new(&survey.into(), &method).unwrap(), market.seed)
            .run(&[check as u32], &mut |_, outcome| is_flagged = outcome.is_flagged == Some(true));
        is_flagged
    };
    println!("\n## Survey checks\n");
    println!(
        "The share of {CHECKED_SURVEYS} surveys that each check flags, without and with the fault that it looks for.\n"
    );
    println!("| Check | Sound market | Faulty market |\n| --- | ---: | ---: |");
    for (check, name) in CheckKind::ALL.map(CheckKind::name).into_iter().enumerate() {
        let sound = (1..=CHECKED_SURVEYS).map(|seed| is_flagged(check, SurveyMarket::sound(seed)));
        let faulty = (1..=CHECKED_SURVEYS).map(|seed| is_flagged(check, SurveyMarket::faulty(seed, check)));
        println!("| {name} | {} | {} |", percent(sound), percent(faulty));
    }
}

fn panels() {
    let brands = |market: &dyn Fn(u32) -> PanelMarket, settings: Value| -> Vec<PanelBrand> {
        (1..=PANELS).map(|seed| panel(&market(seed), settings.clone()).brands.remove(0)).collect()
    };
    let one_brand = |seed, lasting_lift| {
        let mut market = PanelMarket::grocery(seed);
        market.brands.truncate(1);
        market.brands[0].lasting_lift = lasting_lift;
        market
    };
    let effects = |market: &dyn Fn(u32) -> PanelMarket| {
        brands(market, json!({ "promotion": true })).into_iter().map(|brand| brand.promotion.unwrap().lasting_effect)
    };
    println!("\n## Panel verdicts\n");
    println!("Each row is {PANELS} panels of one brand over 138 weeks.\n");
    println!("| Market | Outcome | Rate |\n| --- | --- | ---: |");
    let claims = effects(&|seed| one_brand(seed, 0.0)).map(|effect| effect != Some(LastingEffect::None));
    println!("| 2,500 households; price moves only its own week | A lasting effect is claimed | {} |", percent(claims));
    for lift in [0.1, 0.25, 0.5] {
        let misses = effects(&|seed| one_brand(seed, lift)).map(|effect| effect != Some(LastingEffect::Gain));
        let market = format!("A promoted purchase raises the chance of buying by up to {}% for good", 100.0 * lift);
        println!("| {market} | The gain is missed | {} |", percent(misses));
    }

    let still = brands(&|seed| PanelMarket::still(seed, 800), json!({ "intervals": true }));
    let trends = still.iter().map(|brand| brand.trend.as_ref().unwrap().direction != Some(Direction::Unclear));
    println!("| 800 households; nobody joins or leaves | A trend is claimed | {} |", percent(trends));

    // With a steady price, a very large panel shows what any panel of the same market estimates.
    let steady = |seed, households| {
        let mut market = PanelMarket { households, price_elasticity: 0.0, ..one_brand(seed, 0.0) };
        market.brands[0].promoted = 0.0;
        market
    };
    let truth = panel(&steady(0, 400_000), json!({})).brands[0].customer_equity / 400.0;
    let sampled = brands(&|seed| steady(seed, 1_000), json!({ "intervals": true }));
    let covered = sampled.iter().map(|brand| holds(brand.evolution.last().unwrap().interval.unwrap(), truth));
    println!(
        "| 1,000 households; a steady price | The 95% band holds the equity of a panel of 400,000, scaled | {} |",
        percent(covered)
    );
}
