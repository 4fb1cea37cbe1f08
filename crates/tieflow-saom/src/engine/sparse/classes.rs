//! The alters, sorted into classes whose members differ only in their ties near ego, and in terms
//! that the class bounds.

use foldhash::HashMap;

use super::bounds::Bounds;
use super::plan::SparsePlan;
use crate::model::backend::{Changed, follows, identify};
use crate::state::State;

/// The terms of the alter alone differ by less than this within a class.
const STEP: f64 = 0.25;

/// What the members of a class share.
pub(super) struct Traits {
    pub is_absent: bool,
    /// A bit for each hub that reaches them.
    pub hubs: u32,
    /// Their cell of the covariates, and a bound on their terms of the alter alone.
    pub cell: usize,
    pub ceiling: f64,
    /// All that tells the class from others.
    profile: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Classes {
    /// Counted within the group.
    pub period: usize,
    /// By alter: its class, its place in that class, and its bounded terms of the alter alone.
    class_of: Vec<u32>,
    places: Vec<u32>,
    pub alter_logs: Vec<f64>,
    /// A class that has become empty stays until the period ends.
    members: Vec<Vec<u32>>,
    pub traits: Vec<Traits>,
    /// A member of each class, or any alter if it has none.
    representatives: Vec<u32>,
    by_profile: HashMap<Vec<u64>, u32>,
    profile: Vec<u64>,
}

impl Classes {
    #[cfg(test)]
    pub fn one_of(alters: u32) -> Self {
        let (members, class_of) = (vec![(0..alters).collect()], vec![0; alters as usize]);
        Self { members, class_of, ..Self::default() }
    }

    /// Starts afresh, so that no order within a class depends on an earlier simulation.
    pub fn reset(&mut self, plan: &SparsePlan, period: usize, state: &State) {
        let alters = plan.profiles[period].of_node.len();
        self.period = period;
        self.class_of.resize(alters, 0);
        self.places.resize(alters, 0);
        self.alter_logs.resize(if plan.bounds.is_some() { alters } else { 0 }, 0.0);
        self.members.clear();
        self.traits.clear();
        self.representatives.clear();
        self.by_profile.clear();
        for alter in 0..alters {
            let class = self.find(plan, state, alter);
            self.insert(alter, class);
        }
    }

    /// Follows a change that may have put a node, or the two ends of a tie, in another class.
    #[inline]
    pub fn refresh(&mut self, plan: &SparsePlan, state: &State, nodes: &[usize], changed: Changed) {
        let matters = changed == Changed::Presence
            || changed == Changed::Ties && plan.hubs.iter().any(|hub| nodes.contains(&hub.node))
            || plan.keys.iter().any(|key| follows(key, changed));
        let bounds = plan.bounds.as_ref().filter(|bounds| bounds.follows(changed));
        for &node in nodes {
            if node < self.class_of.len()
                && (matters || bounds.is_some_and(|bounds| !self.stays(bounds, state, node)))
            {
                self.reclassify(plan, state, node);
            }
            if !plan.keys.is_empty() {
                self.refresh_neighbors(plan, state, node, changed);
            }
        }
    }

    /// Follows it in the alters whose keys read that node.
    fn refresh_neighbors(
        &mut self,
        plan: &SparsePlan,
        state: &State,
        node: usize,
        changed: Changed,
    ) {
        let mut reclassify = |alter| self.reclassify(plan, state, alter);
        if let Changed::Behavior(attribute) = changed {
            for step in plan.keys.iter().filter_map(|key| key.spreads(attribute)) {
                step.reversed().ends(state, node).for_each(&mut reclassify);
            }
        } else {
            for step in plan.keys.iter().filter_map(|key| key.follows_ties()) {
                step.ends(state, node).for_each(&mut reclassify);
            }
        }
    }

    /// Renews an alter's terms of the alter alone, and says whether its class still suits them.
    #[inline]
    fn stays(&mut self, bounds: &Bounds, state: &State, alter: usize) -> bool {
        self.alter_logs[alter] = bounds.alter_log(state, alter);
        let gap = self.traits[self.class_of[alter] as usize].ceiling - self.alter_logs[alter];
        (0.0..STEP).contains(&gap)
    }

    fn reclassify(&mut self, plan: &SparsePlan, state: &State, alter: usize) {
        let class = self.find(plan, state, alter);
        if class != self.class_of[alter] as usize {
            self.remove(alter);
            self.insert(alter, class);
        }
    }

    /// The class that an alter belongs in, which may be new.
    #[inline(always)]
    fn find(&mut self, plan: &SparsePlan, state: &State, alter: usize) -> usize {
        let is_absent = state.lacks_alter(plan.network, alter);
        let hubs = plan.hubs.iter().rev();
        let hubs = hubs.fold(0, |bits, hub| 2 * bits + u32::from(hub.reaches(state, alter)));
        let (mut cell, mut ceiling) = (0, 0.0);
        if let Some(bounds) = &plan.bounds {
            self.alter_logs[alter] = bounds.alter_log(state, alter);
            ceiling = (self.alter_logs[alter] / STEP).ceil() * STEP + 0.0;
            cell = bounds.cell(self.period, alter);
        }
        let fixed = plan.profiles[self.period].of_node[alter];
        self.profile.clear();
        self.profile.extend([
            u64::from(fixed) << 32 | u64::from(hubs),
            (cell as u64) << 1 | u64::from(is_absent),
            ceiling.to_bits(),
        ]);
        plan.keys.iter().for_each(|key| identify(key, state, alter, &mut self.profile));
        let old = self.class_of[alter] as usize;
        if self.traits.get(old).is_some_and(|own| own.profile.iter().eq(&self.profile)) {
            return old;
        } else if let Some(&class) = self.by_profile.get(&self.profile) {
            return class as usize;
        }
        self.by_profile.insert(self.profile.clone(), self.members.len() as u32);
        self.traits.push(Traits { is_absent, hubs, cell, ceiling, profile: self.profile.clone() });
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
