//! A brand's purchase histories as they stood at each moment, with equal histories merged. A "quantity" here is a
//! purchase's size on the ledger's basis, be that money or units.

use super::quantity::Basis;
use crate::input::panel::{Purchase, Purchases};
use crate::stats::random_effects::Groups;

/// All the households with one history. Times are in ticks since their first purchase.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct History {
    /// `x`: later ticks with a purchase.
    pub repeats: u32,
    /// `t_x`: the last of them.
    pub last: u32,
    /// `n`.
    pub observed: u32,
    pub households: f64,
    /// The households' mean quantities, summed.
    pub quantity: f64,
}

/// The histories at one moment, by rising number of repeats.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub tick: u32,
    pub histories: Vec<History>,
    /// The households' mean quantities, grouped by their number of purchases.
    pub quantities: Vec<Groups>,
    /// Each purchase's squared distance from its household's mean, summed.
    pub within: f64,
}

/// One household's history, and its mean quantity.
#[derive(Clone, Copy, Default)]
pub struct Household {
    pub id: u32,
    pub first: u32,
    pub latest: u32,
    pub purchases: u32,
    pub mean_quantity: f64,
}

/// Each purchase as a move from one group of equal histories to another. Worked out once, it replays quickly, with
/// any weights on the households.
pub struct Ledger {
    purchases: Purchases,
    basis: Basis,
    /// One for each purchase.
    moves: Vec<Move>,
    groups: Vec<Group>,
    /// As they stand at the end, in order of first purchase.
    pub households: Vec<Household>,
}

#[derive(Clone, Copy)]
struct Move {
    household: u32,
    to: u32,
}

/// A household in the course of a replay.
#[derive(Clone, Copy)]
struct Standing {
    /// Group 0 holds those who have not bought yet.
    group: u32,
    weight: f32,
    mean: f64,
}

#[derive(Clone, Copy, Default)]
struct Group {
    repeats: u32,
    first: u32,
    latest: u32,
}

/// A ledger being played forward.
pub struct Replay<'a> {
    ledger: &'a Ledger,
    households: Vec<Standing>,
    played: usize,
    /// For each group: households, and their mean quantities summed and squared.
    sums: Vec<[f64; 3]>,
    /// The groups that have members, by their number of repeats.
    live: Vec<Vec<u32>>,
    snapshot: Snapshot,
}

impl Household {
    fn buy(&mut self, tick: u32, quantity: f64) {
        (self.latest, self.purchases) = (tick, self.purchases + 1);
        self.mean_quantity += (quantity - self.mean_quantity) / f64::from(self.purchases);
    }

    pub fn history(&self, tick: u32) -> History {
        let (repeats, last, observed) = (self.purchases - 1, self.latest - self.first, tick - self.first);
        History { repeats, last, observed, households: 1.0, quantity: self.mean_quantity }
    }
}

impl Ledger {
    /// There must be one purchase at most for each household and tick.
    pub fn new(purchases: Purchases, basis: Basis) -> Self {
        let mut ledger = Self {
            purchases: purchases.clone(),
            basis,
            moves: Vec::with_capacity(purchases.len()),
            groups: vec![Group::default()],
            households: Vec::new(),
        };
        let (mut index_of, mut group_of) = (Vec::<u32>::new(), Vec::<u32>::new());
        // Those who leave one group at one tick arrive in one group together, so no key is ever looked up.
        let mut successor = vec![0];
        for purchase @ &Purchase { household: id, tick, .. } in &*purchases {
            index_of.resize(index_of.len().max(id as usize + 1), u32::MAX);
            if index_of[id as usize] == u32::MAX {
                index_of[id as usize] = ledger.households.len() as u32;
                ledger.households.push(Household { id, first: tick, ..Household::default() });
                group_of.push(0);
            }
            let index = index_of[id as usize];
            let (household, from) = (&mut ledger.households[index as usize], group_of[index as usize]);
            let mut to = successor[from as usize];
            if to == 0 || ledger.groups[to as usize].latest != tick {
                to = ledger.groups.len() as u32;
                ledger.groups.push(Group { repeats: household.purchases, first: household.first, latest: tick });
                successor[from as usize] = to;
                successor.push(0);
            }
            ledger.moves.push(Move { household: index, to });
            group_of[index as usize] = to;
            household.buy(tick, basis.size(purchase));
        }
        ledger.merge_equal_groups();
        ledger
    }

    /// Households with different pasts can arrive at the same history.
    fn merge_equal_groups(&mut self) {
        let mut order: Vec<u32> = (1..self.groups.len() as u32).collect();
        let key = |group: &Group| (group.latest, group.repeats, group.first);
        order.sort_unstable_by_key(|&index| key(&self.groups[index as usize]));
        let (mut merged, mut renamed) = (vec![Group::default()], vec![0; self.groups.len()]);
        for index in order {
            let group = self.groups[index as usize];
            if merged.len() == 1 || key(&merged[merged.len() - 1]) != key(&group) {
                merged.push(group);
            }
            renamed[index as usize] = merged.len() as u32 - 1;
        }
        self.moves.iter_mut().for_each(|step| step.to = renamed[step.to as usize]);
        self.groups = merged;
    }

    /// `weights` are whole numbers, one for each of `households`.
    pub fn replay(&self, weights: Option<&[f64]>) -> Replay<'_> {
        let standing = |index: usize| Standing {
            group: 0,
            weight: weights.map_or(1.0, |weights| weights[index] as f32),
            mean: 0.0,
        };
        Replay {
            ledger: self,
            households: (0..self.households.len()).map(standing).collect(),
            played: 0,
            sums: vec![[0.0; 3]; self.groups.len()],
            live: Vec::new(),
            snapshot: Snapshot::default(),
        }
    }

    /// The households that have bought by `tick`, as they stood then.
    pub fn households_at(&self, tick: u32) -> Vec<Household> {
        let known = &self.households[..self.households.partition_point(|household| household.first <= tick)];
        if self.made_by(tick) == self.moves.len() {
            return known.into();
        }
        let mut households: Vec<Household> =
            known.iter().map(|household| Household { purchases: 0, mean_quantity: 0.0, ..*household }).collect();
        for (step, purchase) in self.moves.iter().zip(&self.purchases[..self.made_by(tick)]) {
            households[step.household as usize].buy(purchase.tick, self.basis.size(purchase));
        }
        households
    }

    fn made_by(&self, tick: u32) -> usize {
        self.purchases.partition_point(|purchase| purchase.tick <= tick)
    }
}

impl Replay<'_> {
    /// Plays on to the end of `tick`, which must not be earlier than the last one asked for.
    pub fn until(&mut self, tick: u32) -> &Snapshot {
        let (Ledger { purchases, basis, moves, groups, .. }, end) = (self.ledger, self.ledger.made_by(tick));
        for (step, purchase) in moves[self.played..end].iter().zip(&purchases[self.played..end]) {
            let quantity = basis.size(purchase);
            let household = &mut self.households[step.household as usize];
            let (before, weight) = (*household, f64::from(household.weight));
            if weight == 0.0 {
                continue;
            }
            let repeats = groups[step.to as usize].repeats as usize;
            let mean = before.mean + (quantity - before.mean) / (repeats + 1) as f64;
            (household.group, household.mean) = (step.to, mean);
            self.snapshot.within += weight * (quantity - before.mean) * (quantity - mean);
            if self.sums[step.to as usize][0] == 0.0 {
                self.live.resize_with(self.live.len().max(repeats + 1), Vec::new);
                self.live[repeats].push(step.to);
            }
            add(&mut self.sums[before.group as usize], -weight, before.mean);
            add(&mut self.sums[step.to as usize], weight, mean);
        }
        self.played = end;
        self.take_stock(tick);
        &self.snapshot
    }

    fn take_stock(&mut self, tick: u32) {
        let Self { ledger, sums, live, snapshot, .. } = self;
        snapshot.tick = tick;
        snapshot.histories.clear();
        snapshot.quantities.clear();
        for (row, size) in live.iter_mut().zip(1..) {
            let (mut totals, mut kept) = ([0.0; 3], 0);
            for place in 0..row.len() {
                let index = row[place];
                let [households, quantity, squares] = sums[index as usize];
                if households > 0.0 {
                    let Group { repeats, first, latest } = ledger.groups[index as usize];
                    let (last, observed) = (latest - first, tick - first);
                    snapshot.histories.push(History { repeats, last, observed, households, quantity });
                    totals = [totals[0] + households, totals[1] + quantity, totals[2] + squares];
                    (row[kept], kept) = (index, kept + 1);
                }
            }
            row.truncate(kept);
            if let [count @ (1.0..), sum, squares] = totals {
                snapshot.quantities.push(Groups {
                    size: f64::from(size),
                    count,
                    mean: sum / count,
                    scatter: (squares - sum * sum / count).max(0.0),
                });
            }
        }
    }
}

fn add([households, sum, squares]: &mut [f64; 3], weight: f64, mean: f64) {
    (*households, *sum, *squares) = (*households + weight, *sum + weight * mean, *squares + weight * mean * mean);
}

impl Snapshot {
    pub fn households(&self) -> f64 {
        self.quantities.iter().map(|groups| groups.count).sum()
    }

    pub fn repeat_buyers(&self) -> f64 {
        self.quantities.iter().filter(|groups| groups.size > 1.0).map(|groups| groups.count).sum()
    }
}
