//! An undirected graph with whole weights, which does not change.

use std::ops::Range;

use super::{Event, Timelines};

/// Each edge is stored from both its ends, as two *arcs*.
#[derive(Clone, Debug)]
pub struct WeightedGraph {
    offsets: Vec<usize>,
    neighbors: Vec<u32>,
    weights: Vec<u32>,
}

impl WeightedGraph {
    /// Room for up to so many arcs. Threads that grow small vectors wait for the allocator's lock.
    pub(super) fn with_capacity(nodes: usize, arcs: usize) -> Self {
        let (mut offsets, arcs) = (Vec::with_capacity(nodes + 1), arcs.min(1 << 16));
        offsets.push(0);
        Self { offsets, neighbors: Vec::with_capacity(arcs), weights: Vec::with_capacity(arcs) }
    }

    /// The graph on `0..nodes` with these edges, each weighing as often as it is listed.
    pub fn from_edges(nodes: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let event = |(source, target)| Event { time: 0.0, source, target };
        Timelines::new(nodes, &edges.into_iter().map(event).collect::<Vec<_>>()).aggregate()
    }

    pub(super) fn push_node(&mut self, arcs: impl Iterator<Item = (u32, u32)>) {
        for (neighbor, weight) in arcs {
            self.neighbors.push(neighbor);
            self.weights.push(weight);
        }
        self.offsets.push(self.neighbors.len());
    }

    /// With the arcs of the nodes that come after its own.
    pub(super) fn followed_by(mut self, later: Self) -> Self {
        self.offsets.extend(later.offsets[1..].iter().map(|offset| self.neighbors.len() + offset));
        self.neighbors.extend(later.neighbors);
        self.weights.extend(later.weights);
        self
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.neighbors.len() / 2
    }

    /// The numbers of a node's arcs, among those of all nodes in turn.
    #[inline]
    pub fn arcs(&self, node: usize) -> Range<usize> {
        self.offsets[node]..self.offsets[node + 1]
    }

    /// A node's neighbours, ascending.
    #[inline]
    pub fn neighbors(&self, node: usize) -> &[u32] {
        &self.neighbors[self.arcs(node)]
    }

    /// The weight of the edge to each of a node's neighbours.
    #[inline]
    pub fn weights(&self, node: usize) -> &[u32] {
        &self.weights[self.arcs(node)]
    }

    /// The number of the arc from one node to another, if they are adjacent.
    #[inline]
    pub fn arc(&self, from: usize, to: usize) -> Option<usize> {
        self.neighbors(from)
            .binary_search(&(to as u32))
            .ok()
            .map(|place| self.offsets[from] + place)
    }

    /// The weight of an edge; zero if there is none.
    #[inline]
    pub fn weight(&self, a: usize, b: usize) -> u32 {
        self.arc(a, b).map_or(0, |arc| self.weights[arc])
    }

    /// Every edge as `(a, b, weight)` with `a < b`, ascending.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, u32)> + '_ {
        (0..self.node_count()).flat_map(move |a| {
            let arcs = self.neighbors(a).iter().zip(self.weights(a));
            arcs.map(move |(&b, &weight)| (a, b as usize, weight)).filter(|&(a, b, _)| a < b)
        })
    }
}
