//! A network that grows, and the two ways to choose a target in it.

use foldhash::{HashMap, HashSet};
use rand::RngExt;
use rand::seq::IndexedRandom;
use tieflow_graph::Event;
use tieflow_stats::Stream;

use crate::history::pair;

/// So many of a friend's neighbours are tried at random before all are looked at.
const TRIES: usize = 4;
/// From this degree on, hashing finds an edge faster than reading a list of neighbours.
const HUB: usize = 128;

#[derive(Clone, Default)]
pub(crate) struct Network {
    pub edges: Vec<Event>,
    neighbors: Vec<Vec<u32>>,
    between_hubs: HashSet<(u32, u32)>,
    /// For a node that is linked to most others, its non-neighbours among the first so many nodes.
    non_neighbors: HashMap<u32, (Vec<u32>, u32)>,
}

impl Network {
    /// Nodes must be numbered in order of their first edge.
    pub fn of<'a>(edges: impl IntoIterator<Item = &'a Event>) -> Self {
        let mut network = Self::default();
        edges.into_iter().for_each(|&edge| network.add(edge));
        network
    }

    pub fn nodes(&self) -> u32 {
        self.neighbors.len() as u32
    }

    /// In order of time, unless the node has closed a triangle by [`Self::by_closing`].
    pub fn neighbors(&self, node: u32) -> &[u32] {
        &self.neighbors[node as usize]
    }

    fn degree(&self, node: u32) -> usize {
        self.neighbors.get(node as usize).map_or(0, Vec::len)
    }

    pub fn add(&mut self, edge: Event) {
        let nodes = self.nodes().max(edge.source.max(edge.target) + 1);
        self.neighbors.resize_with(nodes as usize, Vec::new);
        for (node, other) in [(edge.source, edge.target), (edge.target, edge.source)] {
            self.neighbors[node as usize].push(other);
            let unlisted = match self.degree(node) {
                ..HUB => &[][..],
                HUB => &self.neighbors[node as usize],
                _ => &[other],
            };
            let hubs =
                unlisted.iter().filter(|&&other| self.neighbors[other as usize].len() >= HUB);
            self.between_hubs.extend(hubs.map(|&other| pair(node, other)));
        }
        self.edges.push(edge);
    }

    pub fn are_unlinked(&self, source: u32, other: u32) -> bool {
        let are_friends = if self.degree(source) < HUB {
            self.neighbors.get(source as usize).is_some_and(|known| known.contains(&other))
        } else if self.degree(other) < HUB {
            self.neighbors[other as usize].contains(&source)
        } else {
            self.between_hubs.contains(&pair(source, other))
        };
        source != other && !are_friends
    }

    pub fn non_neighbor_count(&self, node: u32) -> usize {
        self.nodes().max(node + 1) as usize - 1 - self.degree(node)
    }

    /// A source's non-neighbours. If they are few, rejection sampling would visit the whole network
    /// for each edge, so the list is kept.
    fn non_neighbors(&mut self, source: u32) -> Vec<u32> {
        let (mut list, listed) = self.non_neighbors.remove(&source).unwrap_or_default();
        list.extend(listed..self.nodes());
        list.retain(|&node| self.are_unlinked(source, node));
        if list.len() < self.degree(source) {
            self.non_neighbors.insert(source, (list.clone(), self.nodes()));
        }
        list
    }

    /// A non-neighbour in proportion to its degree, if there is one. The source may be new.
    pub fn by_degree(&mut self, source: u32, stream: &mut Stream) -> Option<u32> {
        let mut ends = (0..self.non_neighbor_count(source)).filter_map(|_| {
            let edge = self.edges.choose(stream)?;
            Some(if stream.random() { edge.source } else { edge.target })
        });
        ends.find(|&node| self.are_unlinked(source, node)).or_else(|| {
            self.non_neighbors(source)
                .choose_weighted(stream, |&node| self.degree(node))
                .ok()
                .copied()
        })
    }

    /// Adds an edge at each time from each source, to a target drawn by degree.
    pub fn add_by_degree(
        &mut self,
        sources: impl Iterator<Item = (f64, u32)>,
        stream: &mut Stream,
    ) {
        for (time, source) in sources {
            if let Some(target) = self.by_degree(source, stream) {
                self.add(Event { time, source, target });
            }
        }
    }

    /// `random-random`: a neighbour that leads on, and then a node two hops away, both uniformly.
    /// If nobody is two hops away, a non-neighbour by degree.
    pub fn by_closing(&mut self, source: u32, stream: &mut Stream) -> Option<u32> {
        let mut wasted = 0;
        for untried in (1..=self.degree(source)).rev() {
            if wasted >= self.non_neighbor_count(source) {
                return self
                    .by_closing_backwards(source, stream)
                    .or_else(|| self.by_degree(source, stream));
            }
            let place = stream.random_range(0..untried);
            let onward = &self.neighbors[self.neighbors[source as usize][place] as usize];
            let is_new = |node: &u32| self.are_unlinked(source, *node);
            let guess = (0..TRIES.min(onward.len() - 1))
                .filter_map(|_| onward.choose(stream).copied())
                .find(is_new);
            let search = || {
                onward.iter().copied().filter(is_new).collect::<Vec<_>>().choose(stream).copied()
            };
            if let Some(target) = guess.or_else(search) {
                return Some(target);
            }
            wasted += onward.len();
            self.neighbors[source as usize].swap(place, untried - 1);
        }
        self.by_degree(source, stream)
    }

    /// The same draw, with the two-paths found from their far ends.
    fn by_closing_backwards(&mut self, source: u32, stream: &mut Stream) -> Option<u32> {
        let non_neighbors = self.non_neighbors(source);
        let arcs = non_neighbors
            .iter()
            .flat_map(|&far| self.neighbors[far as usize].iter().map(move |&middle| (middle, far)));
        let mut paths: Vec<_> =
            arcs.filter(|(middle, _)| non_neighbors.binary_search(middle).is_err()).collect();
        paths.sort_unstable();
        let by_middle: Vec<_> = paths.chunk_by(|a, b| a.0 == b.0).collect();
        Some(by_middle.choose(stream)?.choose(stream)?.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_to_close_and_the_draw_by_degree_have_the_right_odds() {
        // Of node 0's friends, 1 leads to 5, and 2 to 5 and 6, while 3 and 4 lead nowhere.
        let pairs = [(0, 1), (0, 2), (0, 3), (0, 4), (3, 4), (1, 5), (2, 5), (2, 6), (6, 7)];
        let mut network =
            Network::of(&pairs.map(|(source, target)| Event { time: 0.0, source, target }));
        let (mut stream, draws) = (tieflow_stats::stream(1, 0, 0), 20_000);
        let mut check = |choose: fn(&mut Network, u32, &mut Stream) -> Option<u32>,
                         odds: [f64; 3]| {
            let mut counts = [0.0; 3];
            (0..draws).for_each(|_| {
                counts[choose(&mut network, 0, &mut stream).unwrap() as usize - 5] += 1.0
            });
            for (count, p) in counts.into_iter().zip(odds) {
                let mean = f64::from(draws) * p;
                assert!((count - mean).abs() <= 4.0 * (mean * (1.0 - p)).sqrt(), "{counts:?}");
            }
        };
        check(Network::by_closing, [0.75, 0.25, 0.0]);
        check(Network::by_closing_backwards, [0.75, 0.25, 0.0]);
        check(Network::by_degree, [0.4, 0.4, 0.2]);
    }
}
