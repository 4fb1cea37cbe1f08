//! Breadth-first searches from several sources at once, each in one lane of a vector.
//!
//! A node is visited once for each distance that it has from some source, and social networks have
//! few distances. No lane is approximate.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use tieflow_graph::WeightedGraph;
use tieflow_stats::Run;

use super::row::{LANES, Lanes, Row};

/// A count of paths is at least this share of the largest of its level.
const LEAST: f64 = 1e-280;

/// Each edge's flow from batches of up to [`LANES`] distinct sources, in units of `1 / unit`, at the
/// arc from its lower node.
pub(super) fn flows<'a>(
    graph: &WeightedGraph,
    batches: impl Iterator<Item = &'a [usize]>,
    unit: f64,
    run: &Run,
) -> Vec<u64> {
    let mut flows = vec![0; 2 * graph.edge_count()];
    dispatch!(Level::new(), simd => {
        let mut search = Search::new(simd, graph, run);
        for sources in batches {
            search.start(sources);
            let tiers = search.count_paths();
            search.share_flows(&tiers, unit);
            search.add_to(&mut flows);
        }
    });
    flows
}

/// For each lane that has reached a node, one bit in the quarter that is its distance modulo 4.
/// The distances of neighbours differ by one at most, so that tells which is the farther.
#[derive(Clone, Copy, Default)]
struct Distances(u64);

impl Distances {
    #[inline(always)]
    fn reached(self) -> Lanes {
        let halves = self.0 | self.0 >> (2 * LANES);
        (halves | halves >> LANES) as Lanes
    }

    #[inline(always)]
    fn beyond(self, neighbor: Self) -> Lanes {
        Self(self.0 & neighbor.0.rotate_left(LANES as u32)).reached()
    }
}

/// The visits at one distance, and the factor that their counts of paths were scaled by.
type Tier<S> = (Range<usize>, Row<S>);

/// A path count or share is negated until the rest of its level has been computed, which hides it.
struct Search<'a, S: Simd> {
    simd: S,
    graph: &'a WeightedGraph,
    run: &'a Run<'a>,
    distances: Vec<Distances>,
    /// Each node's shortest paths.
    paths: Vec<Row<S>>,
    /// The flow into each node along each of them.
    shares: Vec<Row<S>>,
    /// In order of distance, each node with the lanes in which it has that distance.
    visits: Vec<(u32, Lanes)>,
}

impl<'a, S: Simd> Search<'a, S> {
    fn new(simd: S, graph: &'a WeightedGraph, run: &'a Run<'a>) -> Self {
        let (distances, visits) = (vec![Distances::default(); graph.node_count()], Vec::new());
        Self { simd, graph, run, distances, paths: Vec::new(), shares: Vec::new(), visits }
    }

    #[inline(always)]
    fn start(&mut self, sources: &[usize]) {
        let zero = Row::splat(self.simd, 0.0);
        self.distances.fill(Distances::default());
        for rows in [&mut self.paths, &mut self.shares] {
            rows.clear();
            rows.resize(self.graph.node_count(), zero);
        }
        self.visits.clear();
        for (lane, &source) in sources.iter().enumerate() {
            self.paths[source] = Row::splat(self.simd, -1.0).or(1 << lane, zero);
            self.visits.push((source as u32, 1 << lane));
        }
    }

    /// The sum of the values of a node's neighbours that are not hidden.
    #[inline(always)]
    fn sum_around(&self, node: usize, rows: &[Row<S>]) -> Row<S> {
        let zero = Row::splat(self.simd, 0.0);
        let mut sum = zero;
        for &neighbor in self.graph.neighbors(node) {
            sum = sum + rows[neighbor as usize].max(zero);
        }
        sum
    }

    #[inline(always)]
    fn count_paths(&mut self) -> Vec<Tier<S>> {
        let (mut level, mut tiers) = (0..self.visits.len(), Vec::new());
        let (all, mut candidates) = (Lanes::MAX >> (LANES - level.len()), Vec::new());
        let least = Row::splat(self.simd, LEAST);
        while !level.is_empty() {
            // Path counts can double at each step, so each level's are divided by their largest.
            let mut largest = least;
            for &(node, _) in &self.visits[level.clone()] {
                largest = largest.max(self.paths[node as usize].negated());
            }
            let factor = Row::splat(self.simd, 1.0) / largest;
            for &(node, lanes) in &self.visits[level.clone()] {
                let paths = &mut self.paths[node as usize];
                *paths = (paths.negated() * factor).max(least).or(lanes, *paths);
                self.distances[node as usize].0 |= u64::from(lanes) << (tiers.len() % 4 * LANES);
            }

            self.list_candidates(level.clone(), all, &mut candidates);
            for &node in self.run.until_cancelled(&candidates) {
                // In a lane that has not reached the node, any neighbour with paths is of this level.
                let (w, sum) = (node as usize, self.sum_around(node as usize, &self.paths));
                let lanes = sum.positive() & !self.distances[w].reached();
                if lanes != 0 {
                    self.paths[w] = sum.negated().or(lanes, self.paths[w]);
                    self.visits.push((node, lanes));
                }
            }
            tiers.push((level.clone(), factor));
            level = level.end..self.visits.len();
        }
        tiers
    }

    /// The nodes that may be in the next level: the new neighbours of a level with few arcs, and
    /// else all that some lane has yet to reach.
    fn list_candidates(&self, level: Range<usize>, all: Lanes, candidates: &mut Vec<u32>) {
        let (graph, visits) = (self.graph, &self.visits[level]);
        let lacks = |node: u32, lanes: Lanes| lanes & !self.distances[node as usize].reached() != 0;
        let arcs: usize = visits.iter().map(|&(node, _)| graph.arcs(node as usize).len()).sum();
        candidates.clear();
        if 8 * arcs > graph.edge_count() + graph.node_count() {
            return candidates.extend((0..graph.node_count() as u32).filter(|&w| lacks(w, all)));
        }
        for &(node, lanes) in visits {
            candidates.extend(graph.neighbors(node as usize).iter().filter(|&&w| lacks(w, lanes)));
        }
        candidates.sort_unstable();
        candidates.dedup();
    }

    #[inline(always)]
    fn share_flows(&mut self, tiers: &[Tier<S>], unit: f64) {
        let unit = Row::splat(self.simd, unit);
        for (level, factor) in tiers[1..].iter().rev() {
            for &(node, lanes) in self.run.until_cancelled(&self.visits[level.clone()]) {
                // Only the levels beyond have shares yet, and a neighbour is at most one beyond.
                let v = node as usize;
                let share = (unit / self.paths[v] + self.sum_around(v, &self.shares)) * *factor;
                self.shares[v] = share.negated().or(lanes, self.shares[v]);
            }
            for &(node, lanes) in &self.visits[level.clone()] {
                let shares = &mut self.shares[node as usize];
                *shares = shares.negated().or(lanes, *shares);
            }
        }
    }

    #[inline(always)]
    fn add_to(&self, flows: &mut [u64]) {
        let (nodes, zero) = (self.distances.len(), Row::splat(self.simd, 0.0));
        let (paths, shares) = (&self.paths[..nodes], &self.shares[..nodes]);
        for a in self.run.until_cancelled(0..nodes) {
            let (own, own_paths, own_shares) = (self.distances[a], paths[a], shares[a]);
            let arcs = self.graph.neighbors(a).iter().zip(&mut flows[self.graph.arcs(a)]);
            for (&b, flow) in arcs.rev().take_while(|&(&b, _)| b as usize > a) {
                let (b, other) = (b as usize, self.distances[b as usize]);
                let out = (own_paths * shares[b]).or(other.beyond(own), zero);
                let both = (own_shares * paths[b]).or(own.beyond(other), out);
                *flow += (both.sum() + 0.5) as i64 as u64;
            }
        }
    }
}
