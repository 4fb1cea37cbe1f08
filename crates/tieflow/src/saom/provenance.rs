//! What a saved fit records of its model and its data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tieflow_graph::{Changed, Digraph, Panel};

use super::{ModelFile, export};

/// The origin of a fit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    /// The effects, rules and method, as in a model file.
    pub model: toml::Table,
    /// The SHA-256 of each variable's values, whatever the files' format and their order of actors.
    pub data_digest: BTreeMap<String, String>,
}

/// The keys of a model file that change what a parameter means.
const RULES: [&str; 3] = ["tie_rule", "max_degree", "centered"];

impl Provenance {
    /// Of a model file and the groups that were read from it.
    pub fn new(file: &ModelFile, groups: &[Panel]) -> Self {
        let mut hashes: BTreeMap<String, Sha256> = BTreeMap::new();
        groups.iter().for_each(|panel| Hasher::new(panel).add_to(&mut hashes));
        let hex = |hash: Sha256| hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Self {
            model: export::effects(file),
            data_digest: hashes.into_iter().map(|(name, hash)| (name, hex(hash))).collect(),
        }
    }

    /// The first variable of this fit that has other values in `other`, or none there. Covariates
    /// that only `other` has do not matter.
    pub(super) fn first_with_other_data(&self, other: &Self) -> Option<&String> {
        self.data_digest
            .iter()
            .find(|(name, digest)| other.data_digest.get(*name) != Some(digest))
            .map(|(name, _)| name)
    }

    /// The first that has other rules there.
    pub(super) fn first_with_other_rules(&self, other: &Self) -> Option<&String> {
        fn rules<'a>(of: &'a Provenance, name: &str) -> [Option<&'a toml::Value>; 3] {
            RULES.map(|key| of.model.values().find_map(|kind| kind.get(name)?.get(key)))
        }
        self.data_digest.keys().find(|name| rules(self, name) != rules(other, name))
    }
}

/// One group, with its actors in the order of their ids.
struct Hasher<'a> {
    panel: &'a Panel,
    order: Vec<usize>,
    ranks: Vec<usize>,
}

impl<'a> Hasher<'a> {
    fn new(panel: &'a Panel) -> Self {
        let mut order: Vec<_> = (0..panel.actors.len()).collect();
        order.sort_by_key(|&actor| &panel.actors.ids()[actor]);
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &actor)| ranks[actor] = rank);
        Self { panel, order, ranks }
    }

    fn add_to(&self, hashes: &mut BTreeMap<String, Sha256>) {
        let mut add = |name: &String, values: &mut dyn Iterator<Item = Option<f64>>| {
            let (hash, mut count) = (hashes.entry(name.clone()).or_default(), 0_u64);
            for value in values.inspect(|_| count += 1) {
                // All missing values are alike, and so are both zeros.
                hash.update(
                    value
                        .filter(|x| !x.is_nan())
                        .map_or(u64::MAX, |x| (x + 0.0).to_bits())
                        .to_le_bytes(),
                );
            }
            hash.update(count.to_le_bytes());
        };
        let mut spells = self.panel.spells.clone();
        spells.sort_by(|a, b| {
            self.ranks[a.actor].cmp(&self.ranks[b.actor]).then(a.from.total_cmp(&b.from))
        });
        let presence =
            spells.iter().flat_map(|spell| [self.ranks[spell.actor] as f64, spell.from, spell.to]);
        let presence = std::iter::once(self.order.len() as f64).chain(presence).map(Some);

        for x in &self.panel.networks {
            add(&x.name, &mut presence.clone());
            for graph in
                x.waves.iter().flat_map(|wave| [wave.ties(), wave.missing(), wave.structural()])
            {
                add(
                    &x.name,
                    &mut self.ties(graph).into_iter().flatten().map(|end| Some(end as f64)),
                );
            }
        }
        for z in &self.panel.behaviors {
            add(&z.name, &mut presence.clone());
            z.waves.iter().for_each(|wave| {
                add(&z.name, &mut self.order.iter().map(|&i| wave[i].map(f64::from)))
            });
        }
        for change in self.panel.changes.iter().flatten() {
            let (name, value) = match change.value {
                Changed::Tie { network, alter, .. } => {
                    let x = &self.panel.networks[network];
                    (&x.name, if x.nodes.is_some() { alter } else { self.ranks[alter] } as f64)
                }
                Changed::Score { behavior, score } => {
                    (&self.panel.behaviors[behavior].name, score.into())
                }
            };
            add(
                name,
                &mut [change.time, self.ranks[change.actor] as f64, value].into_iter().map(Some),
            );
        }
        for v in &self.panel.covariates {
            for values in &v.periods {
                add(
                    &v.name,
                    &mut (0..values.len()).map(|k| values[self.node(k, v.second_mode.is_some())]),
                );
            }
        }
        for w in &self.panel.dyadic {
            let is_two_mode = w.second_mode.is_some();
            for matrix in &w.periods {
                let cells = matrix
                    .indexed_iter()
                    .map(|(cell, _)| cell)
                    .filter(|(i, j)| is_two_mode || i != j);
                add(
                    &w.name,
                    &mut cells
                        .map(|(i, j)| Some(matrix[(self.order[i], self.node(j, is_two_mode))])),
                );
            }
        }
    }

    /// The actor of a rank. The nodes of a second mode keep their order.
    fn node(&self, rank: usize, is_second_mode: bool) -> usize {
        if is_second_mode { rank } else { self.order[rank] }
    }

    fn ties(&self, graph: &Digraph) -> Vec<[usize; 2]> {
        let ranked = |(i, j): (usize, usize)| {
            [self.ranks[i], if graph.is_two_mode() { j } else { self.ranks[j] }]
        };
        let mut ties: Vec<_> = graph.ties().map(ranked).collect();
        ties.sort_unstable();
        ties
    }
}
