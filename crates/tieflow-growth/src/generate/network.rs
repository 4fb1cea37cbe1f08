//! A network that grows, and the two ways to choose a target in it.

use foldhash::HashSet;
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
}

impl Network {
    /// Nodes must be numbered in order of their first edge.
    pub fn of(edges: &[Event]) -> Self {
        let mut network = Self::default();
        edges.iter().for_each(|&edge| network.add(edge));
        network
    }

    pub fn nodes(&self) -> u32 {
        self.neighbors.len() as u32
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

    fn are_strangers(&self, source: u32, other: u32) -> bool {
        let are_friends = if self.degree(source) < HUB {
            self.neighbors.get(source as usize).is_some_and(|known| known.contains(&other))
        } else if self.degree(other) < HUB {
            self.neighbors[other as usize].contains(&source)
        } else {
            self.between_hubs.contains(&pair(source, other))
        };
        source != other && !are_friends
    }

    fn knows_everyone(&self, node: u32) -> bool {
        self.neighbors.get(node as usize).map_or(0, |known| known.len() + 1) == self.neighbors.len()
    }

    /// A non-neighbour in proportion to its degree, if there is one. The source may be new.
    pub fn by_degree(&self, source: u32, stream: &mut Stream) -> Option<u32> {
        if self.knows_everyone(source) {
            return None;
        }
        let mut ends = std::iter::from_fn(|| {
            let edge = self.edges.choose(stream)?;
            Some(if stream.random() { edge.source } else { edge.target })
        });
        ends.find(|&node| self.are_strangers(source, node))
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
        if self.knows_everyone(source) {
            return None;
        }
        for untried in (1..=self.neighbors[source as usize].len()).rev() {
            let place = stream.random_range(0..untried);
            let onward = &self.neighbors[self.neighbors[source as usize][place] as usize];
            let is_new = |node: &u32| self.are_strangers(source, *node);
            let guess = (0..TRIES.min(onward.len() - 1))
                .filter_map(|_| onward.choose(stream).copied())
                .find(is_new);
            let search = || {
                onward.iter().copied().filter(is_new).collect::<Vec<_>>().choose(stream).copied()
            };
            if let Some(target) = guess.or_else(search) {
                return Some(target);
            }
            self.neighbors[source as usize].swap(place, untried - 1);
        }
        self.by_degree(source, stream)
    }
}
