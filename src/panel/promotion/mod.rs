//! What a promotion does to sales, profit and equity: the paper's VAR, with a placebo and a test on the households.

mod draws;
mod lasting;
mod system;

pub use draws::{Bootstrap, Paths, Placebo};
pub use lasting::{Lasting, LastingEffect, THRESHOLD};
pub use system::HORIZON;

use super::brand::{Sales, Series, Specification};
use super::description::{activity, regular_prices};
use crate::input::Panel;
use crate::input::panel::{Brand, DISPLAY, FEATURE};
use crate::jobs::{Jobs, Stamped};
use crate::stats::adf::{self, UnitRoot};
use crate::stats::var::Var;
use crate::stats::{interval, weighted_mean};
use serde::{Deserialize, Serialize};
use system::Model;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PromotionSettings {
    /// By default 0.3.
    pub price_cut: Option<f64>,
    /// From 1 to 4. By default Schwarz's criterion chooses.
    pub lags: Option<u32>,
    /// What is shocked in place of the price: "Feature", "Display" or another marketing column.
    pub variable: Option<String>,
    /// The rise in that variable. By default 1 for feature and display, else one standard deviation.
    pub shock: Option<f64>,
    /// Series that enter as changes. DPQ always does.
    pub difference: Option<Vec<Differenced>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub enum Differenced {
    Price,
    Sales,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Promotion {
    /// The verdict from the households; null where they are too few to tell.
    pub lasting_effect: Option<LastingEffect>,
    /// z for "people buy more after a promoted period than before" and for "those won in one stay".
    pub lasting_z: Option<[Option<f64>; 2]>,
    /// What the VAR needs, where it gives no response.
    pub obstacle: Option<String>,
    pub unit_roots: Vec<SeriesTest>,
    pub lags: Option<usize>,
    /// For each lag order from 1.
    pub schwarz: Vec<Option<f64>>,
    /// The names of each equation's coefficients.
    pub terms: Vec<String>,
    pub equations: Vec<Equation>,
    /// The change in ln price, or in the shocked variable.
    pub shock: f64,
    /// Whether the data never saw a promotion this strong.
    pub is_extrapolated: bool,
    /// The same-period change in ln sales for each unit of the shock.
    pub sales_elasticity: Option<f64>,
    /// The relative change in equity, for periods 0 to 13.
    pub equity_change: Vec<f64>,
    /// Price, sales, revenue, profit, DPQ and equity.
    pub responses: Vec<Response>,
    /// Periods until the price stays within 0.5% of normal; null if not within 13.
    pub price_inertia: Option<usize>,
    /// The first period from which the change in equity stays at or above 0; null if not within 13.
    pub recovery: Option<usize>,
    /// Periods of the series with a promotion at least this strong, and the mean gap between them.
    pub promoted_periods: usize,
    pub mean_gap: Option<f64>,
    /// The strongest promotion seen, as a price cut or a level of the variable.
    pub strongest: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct SeriesTest {
    pub name: String,
    /// Null for a series that cannot be tested, such as a straight line.
    pub test: Option<UnitRoot>,
    pub differenced: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Equation {
    pub name: String,
    /// Estimate and standard error.
    pub coefficients: Vec<[f64; 2]>,
}

/// Relative changes, for periods 0 to 13.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Response {
    pub name: String,
    pub change: Vec<f64>,
    /// 95%.
    pub interval: Vec<Option<[f64; 2]>>,
    /// What the same method finds where promotion only moves the timing of purchases.
    pub placebo: Vec<Option<f64>>,
}

/// What responds to a promotion.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Price,
    Sales,
    Revenue,
    Profit,
    Dpq,
    Equity,
}

/// The responses, in logs, from which every measure follows.
struct LogChanges {
    price: f64,
    sales: f64,
    dpq: f64,
}

/// One brand's side of the analysis.
pub struct Subject<'a> {
    /// The brands under analysis, with this one first.
    pub brands: Vec<(&'a Brand, &'a Sales)>,
    pub panel: &'a Stamped<Panel>,
    pub specification: Specification,
    pub series: &'a Series,
    pub dpq: Vec<Option<f64>>,
    pub margin: f64,
    pub periods_per_year: usize,
    pub seed: u32,
}

pub const PRICE_CUT: f64 = 0.3;

impl Measure {
    const ALL: [Self; 6] = [Self::Price, Self::Sales, Self::Revenue, Self::Profit, Self::Dpq, Self::Equity];

    pub fn name(self) -> &'static str {
        match self {
            Self::Price => "Price",
            Self::Sales => "Sales",
            Self::Revenue => "Revenue",
            Self::Profit => "Profit",
            Self::Dpq => "DPQ",
            Self::Equity => "Equity",
        }
    }
}

impl LogChanges {
    fn at(paths: &Paths, period: usize) -> Self {
        let [.., price, sales, dpq] = &paths[..] else { return Self { price: 0.0, sales: 0.0, dpq: 0.0 } };
        Self { price: price[period], sales: sales[period], dpq: dpq[period] }
    }

    /// The relative change in a measure after a shock of that size.
    fn change(&self, measure: Measure, shock: f64, margin: f64) -> f64 {
        let [price, sales, dpq] = [self.price, self.sales, self.dpq].map(|change| (shock * change).exp());
        let ratio = match measure {
            Measure::Price => price,
            Measure::Sales => sales,
            Measure::Revenue => price * sales,
            // The unit cost is fixed, so a cut comes wholly out of the margin.
            Measure::Profit => sales * (price - 1.0 + margin) / margin,
            Measure::Dpq => dpq,
            Measure::Equity => price * dpq,
        };
        ratio - 1.0
    }
}

impl PromotionSettings {
    pub fn shocked(&self) -> Option<&str> {
        self.variable.as_deref().filter(|name| !name.eq_ignore_ascii_case("price"))
    }
}

impl Subject<'_> {
    pub fn analyse(&self, settings: &PromotionSettings, jobs: &mut Jobs) -> Promotion {
        let (brand, sales) = self.brands[0];
        let periods = self.panel.calendar.periods();
        let shocked = settings.shocked().map(|name| activity(brand, name, periods).unwrap_or(vec![0.0; periods]));
        let log_prices: Vec<f64> = sales.positive_prices().iter().map(|price| price.ln()).collect();
        let pressure = shocked.clone().unwrap_or_else(|| log_prices.iter().map(|price| -price).collect());
        let inputs = (self.specification.rank, pressure, (self.periods_per_year as u32 / 2).max(2));
        let lasting =
            jobs.finished("Testing the households", self.panel, inputs, 0..1, |panel, (rank, promotion, reach)| {
                Lasting { purchases: panel.brands[rank].purchases.clone(), promotion, reach }
            });
        let lasting_z = lasting.map(|outcomes| outcomes[0]);
        let mut promotion =
            Promotion { lasting_effect: lasting_z.and_then(LastingEffect::of), lasting_z, ..Promotion::default() };
        self.practice(settings, shocked.as_deref(), &mut promotion);
        promotion.obstacle =
            self.respond(settings, shocked.as_ref().unwrap_or(&log_prices), &mut promotion, jobs).err();
        promotion
    }

    /// The size of the shock, and how often the brand has gone that far.
    fn practice(&self, settings: &PromotionSettings, shocked: Option<&[f64]>, promotion: &mut Promotion) {
        let (brand, sales) = self.brands[0];
        let cuts = || {
            sales
                .positive_prices()
                .iter()
                .zip(regular_prices(brand, sales))
                .map(|(price, regular)| 1.0 - price / regular)
                .collect::<Vec<f64>>()
        };
        let strengths = &shocked.map_or_else(cuts, <[f64]>::to_vec)[self.panel.calendar.periods() - self.dpq.len()..];
        let mean =
            |values: &mut dyn Iterator<Item = f64>| weighted_mean(values.map(|value| (1.0, value))).unwrap_or(0.0);
        let centre = mean(&mut strengths.iter().copied());
        let (asked, lowest) = match settings.shocked() {
            None => (settings.price_cut.unwrap_or(PRICE_CUT), 0.0),
            Some(FEATURE | DISPLAY) => (settings.shock.unwrap_or(1.0), 0.0),
            Some(_) => (
                settings.shock.unwrap_or(mean(&mut strengths.iter().map(|value| (value - centre).powi(2))).sqrt()),
                centre,
            ),
        };
        promotion.shock = if shocked.is_some() { asked } else { (-asked).ln_1p() };
        promotion.strongest = strengths.iter().copied().fold(0.0, f64::max);
        promotion.promoted_periods = strengths.iter().filter(|&&strength| strength >= lowest + asked - 1e-9).count();
        promotion.is_extrapolated = promotion.promoted_periods == 0;
        promotion.mean_gap =
            (promotion.promoted_periods > 0).then(|| strengths.len() as f64 / promotion.promoted_periods as f64);
    }

    /// `driver` is the shocked variable in every period.
    fn respond(
        &self,
        settings: &PromotionSettings,
        driver: &[f64],
        promotion: &mut Promotion,
        jobs: &mut Jobs,
    ) -> Result<(), String> {
        let mut dpq: Vec<f64> = self.dpq.iter().rev().map_while(|dpq| dpq.filter(|&dpq| dpq > 0.0)).collect();
        dpq.reverse();
        let too_short = |needed: usize| {
            format!(
                "it needs an equity series of at least {needed} periods and has {}; shorten the warm-up, or use more data",
                dpq.len()
            )
        };
        if dpq.len() < 14 {
            return Err(too_short(14));
        }
        let model = Model::new(&self.brands, &dpq, self.periods_per_year, settings)?;
        let tests = model.names.iter().zip(&model.levels).zip(&model.differenced);
        promotion.unit_roots = tests
            .map(|((name, series), &differenced)| SeriesTest {
                name: name.clone(),
                test: adf::test(series),
                differenced,
            })
            .collect();
        let most = model.most_lags().ok_or_else(|| too_short(model.fewest_periods()))?;
        promotion.schwarz = model.system(most).0.schwarz(most);
        let best = promotion
            .schwarz
            .iter()
            .zip(1..)
            .filter_map(|(criterion, lags)| Some(((*criterion)?, lags)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let lags = settings.lags.map_or(best.map_or(1, |(_, lags)| lags), |lags| most.min(lags as usize));
        promotion.lags = Some(lags);

        let (system, controls) = model.system(lags);
        let var = Var::new(&system, lags);
        let collinear = || {
            format!(
                "its {} moves in step with the other series or the controls, so its own effect cannot be told",
                model.names[0].trim_start_matches("ln ").to_lowercase()
            )
        };
        let (dynamics, coefficients) = var.fit().zip(var.coefficients()).ok_or_else(collinear)?;
        let names: Vec<String> = model
            .names
            .iter()
            .zip(&model.differenced)
            .map(|(name, &differenced)| format!("{}{name}", if differenced { "Δ " } else { "" }))
            .collect();
        let lagged = (1..=lags).flat_map(|lag| names.iter().map(move |name| format!("{name}, lag {lag}")));
        promotion.terms = ["Intercept".into()]
            .into_iter()
            .chain(lagged)
            .chain(var.kept.iter().map(|&index| controls[index].clone()))
            .collect();
        promotion.equations =
            names.into_iter().zip(coefficients).map(|(name, coefficients)| Equation { name, coefficients }).collect();
        if dynamics.is_explosive() {
            return Err("its fitted VAR is explosive, so a shock would never settle; difference the series that evolves, or use fewer lags".into());
        }

        let paths = model.in_levels(dynamics.responses(HORIZON));
        let elasticity = LogChanges::at(&paths, 0).sales;
        let (seed, skipped) = (self.seed, self.dpq.len() - dpq.len());
        let bootstrap = jobs.finished(
            "Resampling the responses",
            self.panel,
            (&model, lags, seed),
            0..draws::BOOTSTRAP_STEPS,
            |_, (model, lags, seed)| Bootstrap { model: model.clone(), lags, seed },
        );
        let series = Series {
            ends: self.series.ends[skipped..].to_vec(),
            models: self.series.models[skipped..].to_vec(),
            window: self.series.window,
        };
        let lifts: Vec<f64> =
            driver.iter().map(|value| (elasticity * (value - driver[0])).clamp(-20.0, 20.0).exp()).collect();
        let placebos = jobs.finished(
            "Drawing the placebo",
            self.panel,
            (model, lags, self.specification, series, lifts, seed),
            0..draws::PLACEBOS,
            |panel, (model, lags, specification, series, lifts, seed)| Placebo {
                model,
                lags,
                buyers: specification.buyers(panel),
                series,
                lifts,
                seed,
            },
        );
        promotion.sales_elasticity = Some(elasticity);
        promotion.describe(
            &paths,
            &bootstrap.unwrap_or_default().concat(),
            &placebos.into_iter().flatten().flatten().collect::<Vec<_>>(),
            self.margin,
        );
        Ok(())
    }
}

impl Promotion {
    /// Only where there is no obstacle.
    pub fn response(&self, measure: Measure) -> &Response {
        &self.responses[measure as usize]
    }

    fn describe(&mut self, paths: &Paths, bootstrap: &[Paths], placebos: &[Paths], margin: f64) {
        let shock = self.shock;
        let response = |measure: Measure| {
            let change = |paths: &Paths, period: usize| LogChanges::at(paths, period).change(measure, shock, margin);
            Response {
                name: measure.name().into(),
                change: (0..=HORIZON).map(|period| change(paths, period)).collect(),
                interval: (0..=HORIZON)
                    .map(|period| interval(bootstrap.iter().map(|draw| change(draw, period))))
                    .collect(),
                placebo: (0..=HORIZON)
                    .map(|period| weighted_mean(placebos.iter().map(|draw| (1.0, change(draw, period)))))
                    .collect(),
            }
        };
        self.responses = Measure::ALL.map(response).into();
        self.equity_change = self.response(Measure::Equity).change.clone();
        let settles = |path: &[f64], holds: fn(f64) -> bool| {
            Some(path.iter().rposition(|&value| !holds(value)).map_or(0, |last| last + 1))
                .filter(|&period| period <= HORIZON)
        };
        self.price_inertia = settles(&self.response(Measure::Price).change, |change| change.abs() <= 0.005);
        self.recovery = settles(&self.equity_change, |change| change >= 0.0);
    }
}
