//! A digest of the data, by which a saved fit knows them again.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use tieflow_graph::{Actors, Changed, Outline, Panel, Spell};

/// More missing pairs than this are hashed by actor. Saved fits have the digests of up to so many.
const LISTED_PAIRS: usize = 70_000_000;

/// The SHA-256 of each variable's values, whatever their files' format and their order of actors.
/// The groups must be ones that a model accepts.
pub fn data_digest(groups: &[Panel]) -> BTreeMap<String, String> {
    let mut hashes = Hashes::default();
    groups.iter().for_each(|panel| hashes.add_group(panel));
    let hex = |hash: Sha256| hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    hashes.0.into_iter().map(|(name, hash)| (name, hex(hash))).collect()
}

/// Actors, or the nodes of a second mode, in the order of their ids.
struct Order {
    nodes: Vec<usize>,
    ranks: Vec<usize>,
}

impl Order {
    fn of(actors: &Actors) -> Self {
        let mut nodes: Vec<_> = (0..actors.len()).collect();
        nodes.sort_by_key(|&node| &actors.ids()[node]);
        let mut ranks = vec![0; nodes.len()];
        nodes.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
        Self { nodes, ranks }
    }
}

fn ranked(spells: &[Spell], ranks: &[usize]) -> Vec<[f64; 3]> {
    let mut spells: Vec<_> =
        spells.iter().map(|spell| [ranks[spell.actor] as f64, spell.from, spell.to]).collect();
    spells.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    spells
}

fn sorted_ranks<I: Iterator<Item = usize>>(
    nodes: I,
    ranks: &[usize],
) -> impl Iterator<Item = f64> + use<I> {
    let mut ranks: Vec<_> = nodes.map(|node| ranks[node]).collect();
    ranks.sort_unstable();
    ranks.into_iter().map(|rank| rank as f64)
}

#[derive(Default)]
struct Hashes(BTreeMap<String, Sha256>);

impl Hashes {
    fn add(&mut self, name: &str, values: impl IntoIterator<Item = impl Into<Option<f64>>>) {
        let (hash, mut count) = (self.0.entry(name.into()).or_default(), 0_u64);
        for value in values.into_iter().inspect(|_| count += 1) {
            // All missing values are alike, and so are both zeros.
            let bits =
                value.into().filter(|x| !x.is_nan()).map_or(u64::MAX, |x| (x + 0.0).to_bits());
            hash.update(bits.to_le_bytes());
        }
        hash.update(count.to_le_bytes());
    }

    /// Adds the ranks of both ends of each pair. The sources are in the order of their ranks.
    fn add_pairs<I: Iterator<Item = usize>>(
        &mut self,
        name: &str,
        sources: &[usize],
        ranks: &[usize],
        targets_of: impl Fn(usize) -> I,
    ) {
        let of_source = |(rank, &source)| {
            sorted_ranks(targets_of(source), ranks).flat_map(move |target| [rank as f64, target])
        };
        self.add(name, sources.iter().enumerate().flat_map(of_source));
    }

    fn add_group(&mut self, panel: &Panel) {
        let Order { nodes: actors, ranks } = Order::of(&panel.actors);
        let alters: Vec<_> = panel
            .networks
            .iter()
            .map(|x| Order::of(x.nodes.as_ref().unwrap_or(&panel.actors)))
            .collect();
        let nodes_of = |second_mode: &Option<String>| {
            let network = panel.networks.iter().position(|x| Some(&x.name) == second_mode.as_ref());
            network.map_or(&actors, |x| &alters[x].nodes)
        };
        let spells = ranked(&panel.spells, &ranks);
        let presence = || spells.iter().flatten().copied().chain([actors.len() as f64]);

        for (x, alters) in panel.networks.iter().zip(&alters) {
            self.add(&x.name, presence());
            let spells = panel.spells_of_nodes(&x.name);
            if !spells.is_empty() {
                self.add(&x.name, ranked(spells, &alters.ranks).into_iter().flatten());
            }
            let ranks = [&ranks[..], &alters.ranks];
            for wave in &x.waves {
                self.add_pairs(&x.name, &actors, ranks[1], |i| wave.ties().outgoing(i).iter());
                if wave.missing().tie_count() <= LISTED_PAIRS {
                    self.add_pairs(&x.name, &actors, ranks[1], |i| wave.missing().targets_of(i));
                } else {
                    let Outline { sources, targets, exceptions } = wave.missing().outline();
                    for (nodes, ranks) in [sources, targets].into_iter().zip(ranks) {
                        self.add(&x.name, sorted_ranks(nodes.into_iter(), ranks));
                    }
                    self.add_pairs(&x.name, &actors, ranks[1], |i| exceptions.outgoing(i).iter());
                }
                self.add_pairs(&x.name, &actors, ranks[1], |i| {
                    wave.structural().outgoing(i).iter()
                });
            }
        }
        for z in &panel.behaviors {
            self.add(&z.name, presence());
            for wave in &z.waves {
                self.add(&z.name, actors.iter().map(|&i| wave[i].map(f64::from)));
            }
        }
        for z in &panel.continuous {
            self.add(&z.name, presence());
            z.waves.iter().for_each(|wave| self.add(&z.name, actors.iter().map(|&i| wave[i])));
        }
        for change in panel.changes.iter().flatten() {
            let (name, value) = match change.value {
                Changed::Tie { network, alter, .. } => {
                    (&panel.networks[network].name, alters[network].ranks[alter] as f64)
                }
                Changed::Score { behavior, score } => {
                    (&panel.behaviors[behavior].name, score.into())
                }
            };
            self.add(name, [change.time, ranks[change.actor] as f64, value]);
        }
        for v in &panel.covariates {
            for values in &v.periods {
                self.add(
                    &v.name,
                    nodes_of(&v.second_mode)
                        .iter()
                        .map(|&node| values.get(node).copied().flatten()),
                );
            }
        }
        let behaviors = panel.behavior_names().map(|name| (name, &None));
        for (name, mode) in
            behaviors.chain(panel.covariates.iter().map(|v| (&v.name, &v.second_mode)))
        {
            for values in panel.imputed_for(name).into_iter().flatten() {
                self.add(
                    name,
                    nodes_of(mode).iter().map(|&node| values.get(node).copied().flatten()),
                );
            }
        }
        for w in &panel.dyadic {
            let targets = nodes_of(&w.second_mode);
            let sources = if w.among_nodes { targets } else { &actors };
            let pairs = sources.iter().flat_map(|&i| targets.iter().map(move |&j| (i, j)));
            let pairs = pairs.filter(|(i, j)| i != j || w.is_two_mode());
            for matrix in &w.periods {
                self.add(&w.name, pairs.clone().map(|(i, j)| matrix[[i, j]]));
            }
        }
    }
}
