//! A network's effects sorted by shape, with everything precomputed that a parameter value allows.

use super::fixed::FixedFactor;
use super::keyed::{Key, KeyedTable};
use super::outdegree::OutdegreeTable;
use super::terms::Terms;
use crate::effects::shape::{NetworkEffect, Part, Walk};
use crate::model::Model;

/// Each list pairs a part with the index of its effect.
pub(super) struct Plan<'m> {
    pub network: usize,
    pub effects: &'m [NetworkEffect],
    pub theta: Vec<f64>,
    pub outdegree: OutdegreeTable,
    pub walks: Vec<(usize, &'m Walk)>,
    pub fixed_parts: Vec<(usize, &'m Part)>,
    /// One for each period.
    pub fixed: Vec<FixedFactor>,
    pub keyed: Vec<KeyedTable>,
}

impl<'m> Plan<'m> {
    pub fn new(model: &'m Model, network: usize, theta: &[f64]) -> Self {
        let effects = &model.network_effects[network];
        let degrees = || (0..model.data.actors).map(|degree| degree as f64);
        let (mut outdegree, mut walks, mut fixed_parts) = (Vec::new(), Vec::new(), Vec::new());
        let mut keyed: Vec<(Key, Vec<_>)> = Vec::new();
        let mut tabulate = |key, term| match keyed.iter_mut().find(|(known, _)| *known == key) {
            Some((_, terms)) => terms.push(term),
            None => keyed.push((key, vec![term])),
        };
        for (k, effect) in effects.iter().enumerate() {
            for part in &effect.parts {
                match part {
                    Part::EgoOutdegree(f) => outdegree.push((k, degrees().map(f).collect())),
                    Part::Local(walk) => walks.push((k, walk)),
                    Part::Scores(scale, f) if scale.index < model.behavior_effects.len() => {
                        let levels = 0..scale.levels();
                        let cell = |alter, ego| {
                            let mut value = [0.0];
                            f(scale.value(ego), &[scale.value(alter)], &mut value);
                            value[0]
                        };
                        let cells =
                            levels.clone().flat_map(|a| levels.clone().map(move |e| cell(a, e)));
                        tabulate(Key::Behavior(*scale), (k, cells.collect()));
                    }
                    Part::AlterDegree(direction, f) => {
                        tabulate(Key::Degree(*direction), (k, degrees().map(f).collect()));
                    }
                    Part::Scores(..) | Part::Dyadic(_) => fixed_parts.push((k, part)),
                }
            }
        }
        let starts = model.data.periods.iter().map(|period| &period.start);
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
            outdegree: OutdegreeTable::new(model.data.actors, Terms(outdegree), theta),
            walks,
            fixed_parts,
        }
    }
}
