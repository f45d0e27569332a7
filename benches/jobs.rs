//! Single fits and simulated files, exported from wasm for `benches/peers.mjs` and `benches/page.mjs`.

use customer_equity::Source;
use customer_equity::input::{self, Table};
use customer_equity::panel::brand::Buyers;
use customer_equity::panel::household_model::brand_choice;
use customer_equity::panel::quantity::{GammaGamma, Spender};
use customer_equity::panel::timing::{Fitter, TimingModel};
use customer_equity::simulate::{PanelMarket, SurveyMarket};
use customer_equity::stats::mixed_logit::{MixedLogit, Observation};
use customer_equity::stats::random::Dice;
use customer_equity::stats::var::{System, Var};
use wasm_bindgen::prelude::*;

/// A fit whose data is ready, as the peer's is when its clock starts.
#[wasm_bindgen]
pub struct Job(Box<dyn Fn() -> Vec<f64>>);

fn table(bytes: &[u8]) -> Table {
    Source { name: "input.csv", bytes }.table(&Default::default()).unwrap()
}

fn column(table: &Table, name: &str) -> Vec<f64> {
    let cells = &table.column(name).unwrap().cells;
    (0..table.rows()).map(|row| cells.at(row).parse().unwrap()).collect()
}

#[wasm_bindgen]
impl Job {
    pub fn run(&self) -> Vec<f64> {
        self.0()
    }

    pub fn timing(purchases: &[u8], is_pareto: bool) -> Self {
        let model = if is_pareto { TimingModel::ParetoNbd } else { TimingModel::BgNbd };
        let panel = input::panel::read(&table(purchases), None, &Default::default()).1.unwrap();
        let buyers = Buyers::new(&panel.brands[0], &panel.calendar, model);
        let snapshot = buyers.ledger().replay(None).until(*buyers.ends.last().unwrap()).clone();
        Self(Box::new(move || vec![Fitter::new(model, buyers.ticks_per_period).fit(&snapshot).unwrap().log_likelihood]))
    }

    pub fn spend(summary: &[u8]) -> Self {
        let table = table(summary);
        let [purchases, means, households] = ["frequency", "monetary_value", "size"].map(|name| column(&table, name));
        let spender = move |row: usize| Spender {
            purchases: purchases[row] as u32,
            mean: means[row],
            households: households[row],
        };
        Self(Box::new(move || GammaGamma::fit((0..table.rows()).map(&spender).collect()).unwrap().parameters.into()))
    }

    pub fn mixed_logit(choices: &[u8]) -> Self {
        let table = table(choices);
        let (households, chosen) = (column(&table, "household"), column(&table, "chosen"));
        let columns = ["pf", "cl", "loc", "wk", "tod", "seas"].map(|name| column(&table, name));
        let values: Vec<f64> = (0..table.rows()).flat_map(|row| columns.iter().map(move |own| own[row])).collect();
        let picks: Vec<usize> = (0..chosen.len()).filter(|&row| chosen[row] == 1.0).collect();
        let people = picks.chunk_by(|&a, &b| households[a] == households[b]).enumerate();
        let observations: Vec<Observation> = people
            .map(|(person, own)| Observation {
                person,
                weight: 1.0,
                choices: own.iter().map(|row| (row / 4, row % 4)).collect(),
            })
            .collect();
        Self(Box::new(move || {
            let plain = brand_choice(4, 6, &values, &chosen).unwrap();
            let start: Vec<f64> = plain[..6].iter().map(|estimate| estimate.unwrap()[0]).collect();
            let model =
                MixedLogit { alternatives: 4, variables: 6, random: 6, values: &values, observations: &observations };
            vec![model.fit(&start, 600).unwrap().log_likelihood]
        }))
    }

    pub fn responses(series: &[u8]) -> Self {
        let table = table(series);
        let system =
            System { series: ["price", "own", "rival"].map(|name| column(&table, name)).into(), controls: Vec::new() };
        Self(Box::new(move || {
            let (var, mut dice) = (Var::new(&system, 2), Dice::new(1));
            let fitted = var.fit().unwrap();
            for _ in 0..1_000 {
                std::hint::black_box(var.resample(&fitted, |rows| dice.below(rows)).unwrap().responses(13));
            }
            fitted.responses(13).swap_remove(1)
        }))
    }
}

#[wasm_bindgen]
pub fn survey(seed: u32, respondents: usize, brands: usize, drivers: usize, states_intentions: bool) -> Vec<u8> {
    SurveyMarket { states_intentions, ..SurveyMarket::sized(seed, respondents, brands, drivers) }.csv().into()
}

#[wasm_bindgen]
pub fn panel(seed: u32, households: usize) -> Vec<u8> {
    PanelMarket { households, ..PanelMarket::grocery(seed) }.csv().into()
}
