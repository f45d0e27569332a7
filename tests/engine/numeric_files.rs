//! Files of plain numbers, read for the fits that are set beside other programs'. The benchmarks use it too.

use customer_equity::internal::input::{Source, Table};
use customer_equity::internal::panel::household_model::brand_choice;
use customer_equity::internal::stats::mixed_logit::{MixedFit, MixedLogit, Observation};

pub const TARIFF_TERMS: [&str; 6] = ["pf", "cl", "loc", "wk", "tod", "seas"];

pub fn table(bytes: impl AsRef<[u8]>) -> Table {
    Source { name: "test.csv", bytes: bytes.as_ref() }.table(&Default::default()).unwrap()
}

pub fn column(table: &Table, name: &str) -> Vec<f64> {
    let cells = &table.column(name).unwrap().cells;
    (0..table.rows()).map(|row| cells.at(row).parse().unwrap_or(f64::NAN)).collect()
}

pub fn rows(table: &Table, names: &[&str]) -> Vec<f64> {
    let columns: Vec<Vec<f64>> = names.iter().map(|name| column(table, name)).collect();
    (0..table.rows()).flat_map(|row| columns.iter().map(move |column| column[row])).collect()
}

/// Fits the mixed logit of the electricity data, given a number of draws.
pub fn tariff_choices(table: &Table) -> impl Fn(usize) -> MixedFit + use<> {
    let (households, chosen, values) =
        (column(table, "household"), column(table, "chosen"), rows(table, &TARIFF_TERMS));
    let picks: Vec<usize> = (0..chosen.len()).filter(|&row| chosen[row] == 1.0).collect();
    let people = picks.chunk_by(|&a, &b| households[a] == households[b]).enumerate();
    let observations: Vec<Observation> = people
        .map(|(person, own)| Observation {
            person,
            weight: 1.0,
            choices: own.iter().map(|row| (row / 4, row % 4)).collect(),
        })
        .collect();
    move |draws| {
        let plain = brand_choice(4, 6, &values, &chosen).unwrap();
        let start: Vec<f64> = plain[..6].iter().map(|estimate| estimate.unwrap()[0]).collect();
        let model =
            MixedLogit { alternatives: 4, variables: 6, random: 6, values: &values, observations: &observations };
        model.fit(&start, draws).unwrap()
    }
}
