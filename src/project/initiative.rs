//! An initiative as the project holds it, and the edits to one.

use super::{BrandId, DriverId, InitiativeId};
use crate::survey::ResponseCurve;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Initiative {
    pub id: InitiativeId,
    pub name: String,
    /// `None` only until the data is read: see `Project::pin`.
    pub brand: Option<BrandId>,
    pub cost: f64,
    pub later_costs: Vec<f64>,
    pub shifts: Vec<Shift>,
    pub margin_change: Option<f64>,
    pub spend_change: Option<f64>,
    pub segment: Option<String>,
    pub curve: Option<Curve>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Shift {
    pub driver: DriverId,
    pub size: f64,
    /// Pessimistic and optimistic.
    pub range: Option<[f64; 2]>,
    pub standard_error: Option<f64>,
}

/// Judgements of what spending buys on one of the initiative's drivers. No other edit touches them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub driver: DriverId,
    pub response: ResponseCurve,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Name(String),
    Brand(BrandId),
    Cost(f64),
    LaterCosts(Vec<f64>),
    /// Its range moves with it, within `room`: the shifts that keep the brand's mean on the scale.
    Shift {
        driver: DriverId,
        size: f64,
        room: [f64; 2],
    },
    RemoveShift(DriverId),
    Range(DriverId, Option<[f64; 2]>),
    StandardError(DriverId, Option<f64>),
    MarginChange(Option<f64>),
    SpendChange(Option<f64>),
    Segment(Option<String>),
    Curve(Option<Curve>),
}

impl Shift {
    pub fn new(driver: DriverId, size: f64) -> Self {
        Self { driver, size, range: None, standard_error: None }
    }
}

impl Initiative {
    pub fn new(id: InitiativeId, name: String, brand: Option<BrandId>) -> Self {
        Self {
            id,
            name,
            brand,
            cost: 0.0,
            later_costs: Vec::new(),
            shifts: Vec::new(),
            margin_change: None,
            spend_change: None,
            segment: None,
            curve: None,
        }
    }

    pub fn shift(&self, driver: DriverId) -> Option<Shift> {
        self.shifts.iter().find(|shift| shift.driver == driver).copied()
    }

    pub(super) fn apply(&mut self, change: Change) {
        match change {
            Change::Name(name) if name.is_empty() => {}
            Change::Name(name) => self.name = name,
            Change::Brand(brand) => self.brand = Some(brand),
            Change::Cost(cost) => self.cost = cost,
            Change::LaterCosts(costs) => self.later_costs = costs,
            Change::Shift { driver, size, room: [low, high] } => match self.shift_mut(driver) {
                Some(shift) => {
                    shift.range = shift.range.map(|ends| ends.map(|end| (end + size - shift.size).min(high).max(low)));
                    shift.size = size;
                }
                None => self.shifts.push(Shift::new(driver, size)),
            },
            Change::RemoveShift(driver) => self.shifts.retain(|shift| shift.driver != driver),
            Change::Range(driver, range) => {
                if let Some(shift) = self.shift_mut(driver) {
                    shift.range = range;
                }
            }
            Change::StandardError(driver, error) => {
                if let Some(shift) = self.shift_mut(driver) {
                    shift.standard_error = error;
                }
            }
            Change::MarginChange(change) => self.margin_change = change,
            Change::SpendChange(change) => self.spend_change = change,
            Change::Segment(segment) => self.segment = segment,
            Change::Curve(curve) => self.curve = curve,
        }
    }

    fn shift_mut(&mut self, driver: DriverId) -> Option<&mut Shift> {
        self.shifts.iter_mut().find(|shift| shift.driver == driver)
    }
}
