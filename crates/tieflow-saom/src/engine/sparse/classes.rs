//! The alters, sorted into classes within which only ties near ego make any difference.

use foldhash::HashMap;

use crate::effects::feature::Feature;
use crate::model::backend::{Changed, follows, identify};
use crate::state::State;

#[derive(Default)]
pub(super) struct Classes<'p> {
    keys: &'p [Feature],
    /// By alter: its covariate profile in this period, its class, and its place in that class.
    profiles: &'p [u32],
    class_of: Vec<u32>,
    places: Vec<u32>,
    /// A class that has become empty stays until the period ends.
    members: Vec<Vec<u32>>,
    /// A member of each class, or any alter if it has none.
    representatives: Vec<u32>,
    /// The class of each profile, which is that of the covariates followed by the value of each key.
    by_profile: HashMap<Vec<u64>, u32>,
    profile: Vec<u64>,
}

impl<'p> Classes<'p> {
    pub fn new(keys: &'p [Feature]) -> Self {
        Self { keys, ..Self::default() }
    }

    /// Starts afresh, so that no order within a class depends on an earlier simulation.
    pub fn reset(&mut self, profiles: &'p [u32], state: &State) {
        self.profiles = profiles;
        self.class_of.resize(profiles.len(), 0);
        self.places.resize(profiles.len(), 0);
        self.members.clear();
        self.representatives.clear();
        self.by_profile.clear();
        for alter in 0..profiles.len() {
            let class = self.find(state, alter);
            self.insert(alter, class);
        }
    }

    /// Follows a change that may have put a node in another class.
    #[inline]
    pub fn refresh(&mut self, state: &State, node: usize, changed: Changed) {
        if self.keys.iter().any(|key| follows(key, changed)) && node < self.profiles.len() {
            self.reclassify(state, node);
        }
        if let Changed::Behavior(attribute) = changed {
            for step in self.keys.iter().filter_map(|key| key.spreads(attribute)) {
                step.reversed().ends(state, node).for_each(|alter| self.reclassify(state, alter));
            }
        } else {
            for step in self.keys.iter().filter_map(|key| key.follows_ties()) {
                step.ends(state, node).for_each(|alter| self.reclassify(state, alter));
            }
        }
    }

    #[inline]
    fn reclassify(&mut self, state: &State, alter: usize) {
        let class = self.find(state, alter);
        if class != self.class_of[alter] as usize {
            self.remove(alter);
            self.insert(alter, class);
        }
    }

    /// The class that an alter belongs in, which may be new.
    fn find(&mut self, state: &State, alter: usize) -> usize {
        self.profile.clear();
        self.profile.push(self.profiles[alter].into());
        self.keys.iter().for_each(|key| identify(key, state, alter, &mut self.profile));
        if let Some(&class) = self.by_profile.get(&self.profile) {
            return class as usize;
        }
        self.by_profile.insert(self.profile.clone(), self.members.len() as u32);
        self.members.push(Vec::new());
        self.representatives.push(0);
        self.members.len() - 1
    }

    fn insert(&mut self, alter: usize, class: usize) {
        let members = &mut self.members[class];
        (self.class_of[alter], self.places[alter]) = (class as u32, members.len() as u32);
        members.push(alter as u32);
        self.representatives[class] = members[0];
    }

    fn remove(&mut self, alter: usize) {
        let (class, place) = (self.class_of[alter] as usize, self.places[alter]);
        let members = &mut self.members[class];
        members.swap_remove(place as usize);
        if let Some(&moved) = members.get(place as usize) {
            self.places[moved as usize] = place;
            self.representatives[class] = members[0];
        }
    }

    /// The class of each alter.
    #[inline(always)]
    pub fn of_all(&self) -> &[u32] {
        &self.class_of
    }

    /// By class.
    #[inline(always)]
    pub fn members(&self) -> &[Vec<u32>] {
        &self.members
    }

    /// A member of each class that has any.
    #[inline(always)]
    pub fn representatives(&self) -> &[u32] {
        &self.representatives
    }
}
