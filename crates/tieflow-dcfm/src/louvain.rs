//! Louvain's groups (Blondel, Guillaume, Lambiotte and Lefebvre 2008): the baseline, and the chains' start.

use std::collections::VecDeque;

use rand::seq::SliceRandom;
use tieflow_stats::{Cancelled, Run, Stream};

use crate::links::{self, Link};

/// A group is minor if it has less than this share of the volume of a typical link's group.
const MINOR: f64 = 0.1;
/// The resolution is raised at most this often in search of more groups.
const RAISES: usize = 10;
/// The last merges of groups, which look at every pair.
const CAREFUL_MERGES: usize = 20;

/// A weighted graph of actors, or of their groups.
pub(crate) struct Graph {
    arcs: Vec<Vec<(u32, f64)>>,
    /// Each node's weight, with that of the links inside it.
    volumes: Vec<f64>,
}

/// Sums by group, of which few are not 0.
struct Tally {
    sums: Vec<f64>,
    used: Vec<u32>,
}

impl Tally {
    fn new(groups: usize) -> Self {
        Self { sums: vec![0.0; groups], used: Vec::new() }
    }

    fn add(&mut self, group: u32, weight: f64) {
        if self.sums[group as usize] == 0.0 {
            self.used.push(group);
        }
        self.sums[group as usize] += weight;
    }

    fn drain(&mut self) -> impl Iterator<Item = (u32, f64)> {
        self.used.drain(..).map(|group| (group, std::mem::take(&mut self.sums[group as usize])))
    }
}

/// The number of groups, which count from 0.
pub(crate) fn count(groups: &[u32]) -> usize {
    groups.iter().max().map_or(0, |&last| last as usize + 1)
}

impl Graph {
    /// A pair weighs the number of these steps in which it has a link.
    pub fn new(actors: usize, steps: &[Vec<Link>]) -> Self {
        let graph = links::graph(actors, steps.iter().flatten().map(|link| link.pair));
        let arcs = |node| {
            let weights = graph.weights(node).iter().map(|&weight| f64::from(weight));
            graph.neighbors(node).iter().copied().zip(weights).collect::<Vec<_>>()
        };
        let arcs: Vec<_> = (0..actors).map(arcs).collect();
        Self { volumes: arcs.iter().map(|own| own.iter().map(|arc| arc.1).sum()).collect(), arcs }
    }

    pub fn is_linked(&self, node: usize) -> bool {
        self.volumes[node] > 0.0
    }

    /// Each node's group, the largest first. A node without links is a group.
    pub fn louvain(
        &self,
        resolution: f64,
        stream: &mut Stream,
        run: &Run,
    ) -> Result<Vec<u32>, Cancelled> {
        let groups = self.move_nodes(resolution, stream, run)?;
        if count(&groups) == groups.len() {
            return Ok(groups);
        }
        let coarser = self.contract(&groups).louvain(resolution, stream, run)?;
        Ok(groups.iter().map(|&group| coarser[group as usize]).collect())
    }

    /// At most `wanted` groups, from the first resolution that gives as many that are not minor.
    pub fn divide(
        &self,
        wanted: usize,
        stream: &mut Stream,
        run: &Run,
    ) -> Result<Vec<u32>, Cancelled> {
        let (mut resolution, mut groups) = (1.0, self.louvain(1.0, stream, run)?);
        for _ in 0..RAISES {
            let found = self.major_groups(&groups);
            if found >= wanted || found == 0 {
                break;
            }
            resolution *= (wanted as f64 / found as f64).clamp(1.2, 3.0);
            groups = self.louvain(resolution, stream, run)?;
        }
        self.merge(groups, wanted, resolution, run)
    }

    /// The number of groups that are not minor.
    pub fn major_groups(&self, groups: &[u32]) -> usize {
        let volumes = self.group_volumes(groups);
        let typical = volumes.iter().map(|v| v * v).sum::<f64>() / volumes.iter().sum::<f64>();
        volumes.iter().filter(|&&volume| volume > MINOR * typical).count()
    }

    /// Merges groups, of which the largest is first, until at most `wanted` are left.
    pub fn merge(
        &self,
        mut groups: Vec<u32>,
        wanted: usize,
        resolution: f64,
        run: &Run,
    ) -> Result<Vec<u32>, Cancelled> {
        let mut graph = self.contract(&groups);
        while graph.arcs.len() > wanted {
            run.check()?;
            let merged = match wanted + CAREFUL_MERGES {
                kept if kept < graph.arcs.len() => graph.absorb_after(kept),
                _ => graph.merge_best_pair(resolution),
            };
            let merged = graph.by_volume(merged);
            groups.iter_mut().for_each(|group| *group = merged[*group as usize]);
            graph = graph.contract(&merged);
        }
        Ok(groups)
    }

    /// Moves single nodes for as long as that raises the modularity.
    fn move_nodes(
        &self,
        resolution: f64,
        stream: &mut Stream,
        run: &Run,
    ) -> Result<Vec<u32>, Cancelled> {
        let (nodes, penalty) = (self.arcs.len(), resolution / self.volumes.iter().sum::<f64>());
        let mut groups: Vec<_> = (0..nodes as u32).collect();
        let (mut volumes, mut tally) = (self.volumes.clone(), Tally::new(nodes));
        let (mut queue, mut waits) = ((0..nodes).collect::<VecDeque<_>>(), vec![true; nodes]);
        queue.make_contiguous().shuffle(stream);
        while let Some(node) = queue.pop_front() {
            if node % 256 == 0 {
                run.check()?;
            }
            waits[node] = false;
            let (own, volume) = (groups[node], self.volumes[node]);
            volumes[own as usize] -= volume;
            self.arcs[node].iter().for_each(|arc| tally.add(groups[arc.0 as usize], arc.1));
            let gain = |group: u32, weight| weight - penalty * volume * volumes[group as usize];
            // The margin keeps rounding from moving a node back and forth.
            let stay = (own, gain(own, tally.sums[own as usize]) + 1e-9 * volume);
            let gains = tally.drain().map(|(group, weight)| (group, gain(group, weight)));
            let (best, _) =
                gains.fold(stay, |best, next| if next.1 > best.1 { next } else { best });
            volumes[best as usize] += volume;
            groups[node] = best;
            for &(other, _) in self.arcs[node].iter().filter(|_| best != own) {
                let other = other as usize;
                if groups[other] != best && !std::mem::replace(&mut waits[other], true) {
                    queue.push_back(other);
                }
            }
        }
        Ok(self.by_volume(groups))
    }

    /// Each node from `kept` on joins the earlier group to which it is most densely linked, or else
    /// the kept ones in turn.
    fn absorb_after(&self, kept: usize) -> Vec<u32> {
        let (mut groups, mut tally) = ((0..kept as u32).collect::<Vec<_>>(), Tally::new(kept));
        let mut volumes = self.volumes[..kept].to_vec();
        for node in kept..self.arcs.len() {
            let earlier = self.arcs[node].iter().filter(|arc| (arc.0 as usize) < node);
            earlier.for_each(|arc| tally.add(groups[arc.0 as usize], arc.1));
            let density = |&(group, weight): &(u32, f64)| weight / volumes[group as usize];
            let best = tally.drain().max_by(|a, b| density(a).total_cmp(&density(b)));
            let best = best.map_or((node % kept) as u32, |best| best.0);
            volumes[best as usize] += self.volumes[node];
            groups.push(best);
        }
        groups
    }

    /// Joins the two nodes for which that costs the least modularity. Of unlinked ones, those are the
    /// last two.
    fn merge_best_pair(&self, resolution: f64) -> Vec<u32> {
        let (nodes, total) = (self.arcs.len(), self.volumes.iter().sum::<f64>());
        let gain = |&(a, b, weight): &(usize, usize, f64)| {
            weight * total - resolution * self.volumes[a] * self.volumes[b]
        };
        let linked = (0..nodes)
            .flat_map(|a| self.arcs[a].iter().map(move |&(b, weight)| (a, b as usize, weight)));
        let better = |best, next| if gain(&next) > gain(&best) { next } else { best };
        let (a, b, _) = linked.fold((nodes - 2, nodes - 1, 0.0), better);
        (0..nodes).map(|node| if node == b { a } else { node } as u32).collect()
    }

    fn group_volumes(&self, groups: &[u32]) -> Vec<f64> {
        let mut volumes = vec![0.0; count(groups)];
        groups.iter().zip(&self.volumes).for_each(|(&group, own)| volumes[group as usize] += own);
        volumes
    }

    /// The same groups, numbered without gaps from the largest.
    fn by_volume(&self, groups: Vec<u32>) -> Vec<u32> {
        let (volumes, mut order) = (self.group_volumes(&groups), groups.clone());
        order.sort_unstable();
        order.dedup();
        order.sort_by(|&a, &b| volumes[b as usize].total_cmp(&volumes[a as usize]));
        let mut numbers = vec![0; volumes.len()];
        (0..).zip(order).for_each(|(number, group)| numbers[group as usize] = number);
        groups.into_iter().map(|group| numbers[group as usize]).collect()
    }

    /// The graph whose nodes are the groups.
    fn contract(&self, groups: &[u32]) -> Self {
        let volumes = self.group_volumes(groups);
        let (mut members, mut tally) = (vec![Vec::new(); volumes.len()], Tally::new(volumes.len()));
        groups.iter().enumerate().for_each(|(node, &group)| members[group as usize].push(node));
        let arcs = |(group, members): (u32, Vec<usize>)| {
            let arcs = members.into_iter().flat_map(|node| &self.arcs[node]);
            arcs.for_each(|arc| tally.add(groups[arc.0 as usize], arc.1));
            tally.drain().filter(|arc| arc.0 != group).collect()
        };
        Self { arcs: (0..).zip(members).map(arcs).collect(), volumes }
    }
}

#[cfg(test)]
mod tests {
    use tieflow_stats::stream;

    use super::*;
    use crate::links::Pair;

    /// Cliques of five in a ring, and one actor without links.
    fn ring(cliques: usize) -> Graph {
        let actors = 5 * cliques;
        let within = (0..actors).flat_map(|a| (a - a % 5..a).map(move |b| Pair::new(a, b)));
        let between = (0..cliques).map(|k| Pair::new(5 * k, (5 * k + 6) % actors));
        Graph::new(
            actors + 1,
            &[within.chain(between).map(|pair| Link { pair, weight: 1 }).collect()],
        )
    }

    #[test]
    fn cliques_stay_whole_in_any_number_of_groups() {
        let (stream, run) = (&mut stream(1, 0, 0), &Run::new());
        let is_whole =
            |groups: &[u32]| groups.chunks(5).all(|own| own.iter().all(|&k| k == own[0]));
        let groups = ring(8).louvain(1.0, stream, run).unwrap();
        assert!(is_whole(&groups) && count(&groups) == 9 && ring(8).major_groups(&groups) == 8);

        // Modularity joins neighbours in so long a ring (Fortunato and Barthélemy 2007).
        let long = ring(60);
        assert!(long.major_groups(&long.louvain(1.0, stream, run).unwrap()) < 45);
        for wanted in [1, 3, 30, 60] {
            let groups = long.divide(wanted, stream, run).unwrap();
            assert!(is_whole(&groups) && count(&groups[..300]) == wanted, "{wanted}: {groups:?}");
        }
    }
}
