//! Covariate profiles: the actors whom a model's effects cannot tell apart.

use foldhash::{HashMap, HashMapExt};

use crate::effects::feature::Feature;
use crate::effects::part::{Part, Whose};
use crate::effects::paths::TieStep;
use crate::state::{Scale, State};

/// A small whole number of an alter that changes during a period, and on which a part depends.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Key {
    Behavior(Scale),
    Degree(TieStep),
}

/// What may be different about a node.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Changed {
    Ties,
    /// Whether it is absent.
    Presence,
    /// Its score on the attribute with this index.
    Behavior(usize),
}

/// A tie that was just made or broken.
#[derive(Clone, Copy)]
pub(crate) struct Toggled {
    pub network: usize,
    pub actor: usize,
    pub alter: usize,
    pub is_undirected: bool,
}

impl Key {
    #[inline(always)]
    pub fn follows(&self, changed: Changed) -> bool {
        match self {
            Self::Behavior(scale) => changed == Changed::Behavior(scale.index),
            Self::Degree(_) => changed == Changed::Ties,
        }
    }

    /// The key of a part that depends on the alter.
    pub fn of_part(part: &Part) -> Option<Self> {
        match part {
            Part::Scores(scale, ..) if scale.changes => Some(Self::Behavior(*scale)),
            Part::AlterDegree(step, _) => Some(Self::Degree(*step)),
            _ => None,
        }
    }
}

/// Whether a feature of a node may differ after a change in that node.
#[inline(always)]
pub(crate) fn follows(feature: &Feature, changed: Changed) -> bool {
    match feature {
        Feature::Value(v) => changed == Changed::Behavior(v.index),
        _ => changed == Changed::Ties,
    }
}

/// Adds numbers that two alters share only if they agree in a feature, whoever ego is.
#[inline]
pub(crate) fn identify(feature: &Feature, state: &State, node: usize, profile: &mut Vec<u64>) {
    match feature {
        Feature::Alike(step, v) => {
            let (values, first) = (&state.attributes[v.index].values, profile.len());
            profile.extend(step.ends(state, node).map(|other| values[other].to_bits()));
            profile[first..].sort_unstable();
            profile.push((profile.len() - first) as u64);
        }
        // The same terms in another order give a sum that differs in its last bits.
        Feature::Sum(_, v) => {
            let units = feature.of(state, 0, node) / v.range * 1e12;
            profile.push((units.round() + 0.0).to_bits());
        }
        _ => profile.push(feature.of(state, 0, node).to_bits()),
    }
}

/// Egos, or alters, grouped by the covariates that some parts see of them in one period.
pub(crate) struct Profiles {
    pub of_node: Vec<u32>,
    /// The first node with each profile.
    pub representatives: Vec<usize>,
}

impl Profiles {
    /// `side` is ego or alter. Each part is paired with its effect.
    pub fn new(state: &State, network: usize, parts: &[(usize, &Part)], side: Whose) -> Self {
        let ties = &state.networks[network];
        let nodes = if side == Whose::Ego { ties.actor_count() } else { ties.alter_count() };
        let (mut known, mut profile) = (HashMap::<Vec<u64>, u32>::new(), Vec::new());
        let mut representatives = Vec::new();
        let number = |node| {
            profile.clear();
            parts.iter().for_each(|(_, part)| describe(part, state, node, side, &mut profile));
            known.get(&profile).copied().unwrap_or_else(|| {
                representatives.push(node);
                *known.entry(profile.clone()).or_insert(representatives.len() as u32 - 1)
            })
        };
        Self { of_node: (0..nodes).map(number).collect(), representatives }
    }
}

/// Adds what a part sees of a node that stays the same during the period.
fn describe(part: &Part, state: &State, node: usize, side: Whose, profile: &mut Vec<u64>) {
    match part {
        Part::Scores(scale, whose, _) if !scale.changes && [side, Whose::Both].contains(whose) => {
            profile.push(state.attributes[scale.index].values[node].to_bits());
        }
        Part::Product(parts) => {
            parts.iter().for_each(|part| describe(part, state, node, side, profile))
        }
        Part::Features(part) if side == Whose::Alter => {
            let is_fixed = |feature: &&Feature| matches!(feature, Feature::Value(v) if !v.changes);
            let features = part.features.iter().filter(is_fixed);
            profile.extend(features.map(|feature| feature.of(state, 0, node).to_bits()));
        }
        Part::Dyadic(_) => profile.push(node as u64),
        _ => {}
    }
}
