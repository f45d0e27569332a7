//! Single fits and simulated files, exported from wasm for `benches/peers.mjs` and `benches/page.mjs`.

#[path = "../tests/engine/numeric_files.rs"]
mod numeric_files;

use customer_equity::internal::input;
use customer_equity::internal::panel::brand::Buyers;
use customer_equity::internal::panel::quantity::Basis;
use customer_equity::internal::panel::quantity::{GammaGamma, Spender};
use customer_equity::internal::panel::timing::{Fitter, TimingModel};
use customer_equity::internal::simulate::{PanelMarket, SurveyMarket};
use customer_equity::internal::stats::random::Dice;
use customer_equity::internal::stats::var::{System, Var};
use numeric_files::{column, table, tariff_choices};
use wasm_bindgen::prelude::*;

/// A fit whose data is ready, as the peer's is when its clock starts.
#[wasm_bindgen]
pub struct Job(Box<dyn Fn() -> Vec<f64>>);

#[wasm_bindgen]
impl Job {
    pub fn run(&self) -> Vec<f64> {
        self.0()
    }

    pub fn timing(purchases: &[u8], is_pareto: bool) -> Self {
        let model = if is_pareto { TimingModel::ParetoNbd } else { TimingModel::BgNbd };
        let panel = input::panel::read(&table(purchases), None, &Default::default()).1.unwrap();
        let buyers = Buyers::new(&panel.brands[0], &panel.calendar, model, Basis::Quantity);
        let snapshot = buyers.ledger().replay(None).until(buyers.clock.last_tick()).clone();
        Self(Box::new(move || {
            vec![Fitter::new(model, buyers.clock.ticks_per_period()).fit(&snapshot.histories).unwrap().log_likelihood]
        }))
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
        let fit = tariff_choices(&table(choices));
        Self(Box::new(move || vec![fit(600).log_likelihood]))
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
