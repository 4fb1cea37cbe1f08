//! A network's effects sorted by shape, with everything precomputed that a parameter value allows.

use super::ego::OutdegreeTable;
use super::fixed::FixedFactor;
use super::keyed::{Key, KeyedTable};
use super::terms::Terms;
use crate::effects::part::{Part, Walk};
use crate::effects::paths::Paths;
use crate::effects::shape::NetworkEffect;
use crate::model::Group;
use crate::state::{Scale, State};

/// Each list pairs a part with the index of its effect.
pub(super) struct Plan<'m> {
    pub network: usize,
    pub effects: &'m [NetworkEffect],
    pub theta: Vec<f64>,
    pub outdegree: OutdegreeTable,
    pub ego_parts: Vec<(usize, &'m Part)>,
    pub walks: Vec<(usize, &'m Walk)>,
    pub rows: Vec<(usize, &'m Walk)>,
    pub fixed_parts: Vec<(usize, &'m Part)>,
    /// One for each of the group's periods.
    pub fixed: Vec<FixedFactor>,
    pub keyed: Vec<KeyedTable>,
}

impl<'m> Plan<'m> {
    pub fn new(group: &'m Group, network: usize, theta: &[f64]) -> Self {
        let (effects, start) = (&group.network_effects[network], &group.data.periods[0].start);
        let (two_mode, degrees) = (start.networks[network].is_two_mode(), start.most_nodes() + 1);
        let by_degree = |f: &dyn Fn(f64) -> f64| (0..degrees).map(|d| f(d as f64)).collect();
        let (mut outdegree, mut ego_parts, mut walks, mut fixed_parts) =
            (vec![], vec![], vec![], vec![]);
        let mut keyed: Vec<(Key, Vec<_>)> = Vec::new();
        let mut tabulate = |key, term| match keyed.iter_mut().find(|(known, _)| *known == key) {
            Some((_, terms)) => terms.push(term),
            None => keyed.push((key, vec![term])),
        };
        for (k, effect) in effects.iter().enumerate() {
            for part in &effect.parts {
                match part {
                    _ if part.is_fixed() => fixed_parts.push((k, part)),
                    Part::EgoOutdegree(f) => outdegree.push((k, by_degree(&**f))),
                    Part::Local(walk) => walks.push((k, walk)),
                    Part::Scores(scale, _, f) if !two_mode => {
                        tabulate(Key::Behavior(*scale), (k, by_scores(*scale, &**f)))
                    }
                    Part::AlterDegree(step, f) => {
                        tabulate(Key::Degree(*step), (k, by_degree(&**f)))
                    }
                    _ => ego_parts.push((k, part)),
                }
            }
        }
        let (rows, walks) = walks.into_iter().partition(|(_, walk)| walk.is_row);
        let starts = group.data.periods.iter().map(|period| &period.start);
        Self {
            network,
            effects,
            theta: theta.to_vec(),
            fixed: starts
                .map(|start| FixedFactor::new(start, network, &fixed_parts, theta))
                .collect(),
            keyed: keyed
                .into_iter()
                .map(|(key, terms)| KeyedTable::new(key, Terms(terms), theta))
                .collect(),
            outdegree: OutdegreeTable::new(degrees, Terms(outdegree), theta),
            ego_parts,
            walks,
            rows,
            fixed_parts,
        }
    }

    /// Room for the two-paths that the walks need.
    pub fn paths(&self, state: &State) -> Paths {
        Paths::new(
            self.walks.iter().chain(&self.rows).flat_map(|(_, walk)| walk.routes.iter().copied()),
            state,
        )
    }
}

/// A part's value for each score of the alter and, within that, of ego.
fn by_scores(scale: Scale, f: impl Fn(f64, &[f64], &mut [f64])) -> Vec<f64> {
    let cell = |alter, ego| {
        let mut value = [0.0];
        f(scale.value(ego), &[scale.value(alter)], &mut value);
        value[0]
    };
    (0..scale.levels())
        .flat_map(|alter| (0..scale.levels()).map(move |ego| cell(alter, ego)))
        .collect()
}
