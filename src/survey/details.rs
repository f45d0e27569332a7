//! A closer look at the user's own brand: what each driver is worth, who switches, and who holds the equity.

use super::budget::round_step;
use super::design::DriverKind;
use super::fitted::Fitted;
use super::valuation::{Action, Lift, Valuation};
use crate::input::Survey;
use crate::stats::shares;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Details {
    /// For each driver but inertia.
    pub worth: Vec<DriverWorth>,
    /// From each brand (among those who bought it last) to each brand.
    pub switching: Vec<Vec<f64>>,
    /// For each brand: the chance that a rival's customer buys it next.
    pub acquisition: Vec<f64>,
    /// Of lifetime value to the own brand (the paper's Figures 2 and 4).
    pub value_bands: Vec<Band>,
    /// Of the own brand's part in a customer's lifetime value to all brands (Figure 3).
    pub wallet_bands: Vec<Band>,
    /// The share of equity held by the most valuable 0%, 5%, … 100% of customers.
    pub concentration: Vec<f64>,
    /// The same for `topShare`.
    pub top_equity_share: f64,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct DriverWorth {
    pub name: String,
    /// The change in equity from a tenth of a point more.
    pub tenth_of_a_point: f64,
    /// Equation A5: the change in the chance of buying the brand, for each point, averaged over respondents.
    pub marginal_effect: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Band {
    pub from: f64,
    /// Null for an open top band.
    pub to: Option<f64>,
    /// Shares of all customers and of the brand's equity.
    pub customers: f64,
    pub equity: f64,
}

struct Holder {
    customers: f64,
    value: f64,
    wallet: f64,
}

impl Details {
    /// `before` is the own brand's equity before maintenance costs.
    pub fn new(survey: &Survey, fitted: &Fitted, valuation: &Valuation, before: f64) -> Self {
        let (own, brands, population) =
            (valuation.assumptions.own_brand, survey.brands.len(), valuation.assumptions.population);
        let (mut flows, mut unseen) = (vec![vec![0.0; brands]; brands], vec![vec![0.0; brands]; brands]);
        let (mut slope, mut loyal_slope) = (0.0, 0.0);
        valuation.walk(&[], valuation.everyone(), |standing| {
            let last = survey.respondents[standing.person].last_brand;
            for (from, to) in (0..brands).flat_map(|from| (0..brands).map(move |to| (from, to))) {
                let share = last.map_or(standing.chain.chance(from), |last| f64::from(u8::from(last == from)));
                let chance = standing.chain.transition(from, to);
                flows[from][to] += standing.customers * share * chance;
                unseen[from][to] += chance;
                let moved =
                    if to == own { standing.customers / population * share * chance * (1.0 - chance) } else { 0.0 };
                (slope, loyal_slope) = (slope + moved, loyal_slope + if from == own { moved } else { 0.0 });
            }
        });
        let acquisition = |to: usize| {
            let rivals = || flows.iter().enumerate().filter(|&(from, _)| from != to).map(|(_, row)| row);
            rivals().map(|row| row[to]).sum::<f64>() / rivals().flatten().sum::<f64>().max(f64::MIN_POSITIVE)
        };
        let worth = fitted
            .design
            .variables
            .iter()
            .zip(&fitted.model.coefficients)
            .filter(|(variable, _)| variable.kind != DriverKind::Inertia)
            .map(|(variable, beta)| {
                let is_bond = variable.kind == DriverKind::Relationship;
                let lift = if is_bond {
                    Lift { appeal: 0.0, loyalty: 0.1 * beta }
                } else {
                    Lift { appeal: 0.1 * beta, loyalty: 0.0 }
                };
                let tenth_of_a_point = valuation.equity(&[Action::lifting(own, lift)])[own] - before;
                DriverWorth {
                    name: variable.name.clone(),
                    tenth_of_a_point,
                    marginal_effect: beta * if is_bond { loyal_slope } else { slope },
                }
            });

        let mut holders = Vec::new();
        valuation.lifetime_values(&[], valuation.everyone(), |_, customers, values| {
            holders.push(Holder { customers: customers / population, value: values[own], wallet: shares(values)[own] })
        });
        holders.sort_by(|a, b| b.value.total_cmp(&a.value));
        let ninetieth = holders
            .iter()
            .scan(0.0, |passed, holder| Some((std::mem::replace(passed, *passed + holder.customers), holder.value)))
            .find(|(passed, _)| *passed >= 0.1);
        Self {
            worth: worth.collect(),
            // A brand that nobody bought last gets everyone's row for it.
            switching: flows
                .iter()
                .zip(&unseen)
                .map(|(flows, unseen)| shares(if flows.iter().sum::<f64>() > 0.0 { flows } else { unseen }))
                .collect(),
            acquisition: (0..brands).map(acquisition).collect(),
            value_bands: bands(
                &holders,
                round_step(ninetieth.map_or(1.0, |(_, value)| value / 7.0).max(0.01)),
                6,
                true,
                |holder| holder.value,
            ),
            wallet_bands: bands(&holders, 0.2, 5, false, |holder| holder.wallet),
            concentration: (0..=20).map(|step| held_by_top(&holders, f64::from(step) / 20.0)).collect(),
            top_equity_share: held_by_top(&holders, valuation.assumptions.top_share),
        }
    }
}

fn bands(holders: &[Holder], width: f64, count: usize, is_open: bool, measure: fn(&Holder) -> f64) -> Vec<Band> {
    let (mut customers, mut equity) = (vec![0.0; count], vec![0.0; count]);
    for holder in holders {
        let band = ((measure(holder) / width) as usize).min(count - 1);
        (customers[band], equity[band]) =
            (customers[band] + holder.customers, equity[band] + holder.customers * holder.value);
    }
    let band = |(index, equity): (usize, f64)| Band {
        from: width * index as f64,
        to: (!is_open || index + 1 < count).then_some(width * (index + 1) as f64),
        customers: customers[index],
        equity,
    };
    shares(&equity).into_iter().enumerate().map(band).collect()
}

/// `holders` come most valuable first.
fn held_by_top(holders: &[Holder], share: f64) -> f64 {
    let (mut left, mut held, mut total) = (share, 0.0, 0.0);
    for holder in holders {
        let taken = holder.customers.min(left);
        (left, held, total) = (left - taken, held + taken * holder.value, total + holder.customers * holder.value);
    }
    if total > 0.0 { held / total } else { 0.0 }
}
