//! The brands or the drivers that a project has met, each under an id that outlasts its name.

use crate::input::words::{is_catch_all, key};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Roster<I> {
    members: Vec<Member<I>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Member<I> {
    id: I,
    name: String,
    is_in_data: bool,
    #[serde(default)]
    sources: BTreeSet<String>,
}

/// A brand or a driver in one reading of the data.
pub struct Found {
    pub name: String,
    /// The questions and answers that it is made of, which a new name does not change.
    pub sources: BTreeSet<String>,
}

/// The names that came and went between two readings.
#[derive(Default)]
pub struct Turnover {
    pub new: Vec<String>,
    pub gone: Vec<String>,
}

impl<I> Default for Roster<I> {
    fn default() -> Self {
        Self { members: Vec::new() }
    }
}

impl<I: Copy + Ord + From<u32>> Roster<I> {
    /// Its name now, or the last that it had.
    pub fn name(&self, id: I) -> &str {
        self.members.iter().find(|member| member.id == id).map_or("", |member| &member.name)
    }

    pub fn name_in_data(&self, id: I) -> Option<&str> {
        self.members.iter().find(|member| member.id == id && member.is_in_data).map(|member| member.name.as_str())
    }

    /// The id of each name in the data.
    pub fn ids(&self) -> BTreeMap<&str, I> {
        self.members.iter().filter(|member| member.is_in_data).map(|member| (member.name.as_str(), member.id)).collect()
    }

    /// The id for a name that is given before the data is read.
    pub fn enrol(&mut self, name: &str) -> I {
        if let Some(member) = self.members.iter().find(|member| member.name == name) {
            return member.id;
        }
        let id = self.free_ids().next().unwrap_or(0.into());
        self.members.push(Member { id, name: name.into(), is_in_data: true, sources: BTreeSet::new() });
        id
    }

    /// Gives each of `found` its id. One that takes in another's sources, as in a merger, never takes its id.
    pub fn identify(&mut self, found: &[Found]) -> Turnover {
        let places = self.places(found);
        let mut turnover = Turnover::default();
        let kept: BTreeSet<usize> = places.iter().flatten().copied().collect();
        for (place, member) in self.members.iter_mut().enumerate() {
            if member.is_in_data && !kept.contains(&place) {
                member.is_in_data = false;
                turnover.gone.push(member.name.clone());
            }
        }
        let mut free = self.free_ids();
        for (own, place) in found.iter().zip(places) {
            let known = place.map(|place| &self.members[place]);
            if known.is_none_or(|member| !member.is_in_data) {
                turnover.new.push(own.name.clone());
            }
            let Some(id) = known.map(|member| member.id).or_else(|| free.next()) else { continue };
            let member = Member { id, name: own.name.clone(), is_in_data: true, sources: own.sources.clone() };
            match place {
                Some(place) => self.members[place] = member,
                None => self.members.push(member),
            }
        }
        turnover
    }

    /// For a file. Sources may be people's own words, and a name that nothing refers to may be one that was filtered out.
    pub fn keep_only(&mut self, referred: &BTreeSet<I>) {
        self.members.retain(|member| referred.contains(&member.id));
        for member in &mut self.members {
            member.sources.clear();
        }
    }

    fn free_ids(&self) -> impl Iterator<Item = I> + use<I> {
        let taken: BTreeSet<I> = self.members.iter().map(|member| member.id).collect();
        (1..=u32::MAX).map(I::from).filter(move |id| !taken.contains(id))
    }

    /// Each one's place among the members, by the surest sign first.
    fn places(&self, found: &[Found]) -> Vec<Option<usize>> {
        let shared = |member: &Member<I>, own: &Found| member.sources.intersection(&own.sources).count();
        let is_unchanged = |member: &Member<I>, own: &Found| member.name == own.name && shared(member, own) > 0;
        let is_renamed = |member: &Member<I>, own: &Found| {
            2 * shared(member, own) > member.sources.len().max(own.sources.len())
                && (!is_catch_all(&own.name) || is_catch_all(&member.name))
        };
        let is_namesake =
            |member: &Member<I>, own: &Found| member.name == own.name || key(&member.name) == key(&own.name);
        let mut open: Vec<usize> = (0..self.members.len()).collect();
        open.sort_by_key(|&place| !self.members[place].is_in_data);
        let mut places = vec![None; found.len()];
        for fits in [&is_unchanged as &dyn Fn(&Member<I>, &Found) -> bool, &is_renamed, &is_namesake] {
            for (own, place) in found.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
                if let Some(at) = open.iter().position(|&other| fits(&self.members[other], own)) {
                    *place = Some(open.remove(at));
                }
            }
        }
        places
    }
}
