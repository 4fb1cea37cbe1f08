//! Edge betweenness on the unweighted graph (Brandes 2001).

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use tieflow_graph::WeightedGraph;
use tieflow_stats::{Cancelled, Run, stream};

use crate::circle_weights::CircleWeights;
use crate::limits;

pub(crate) struct Betweenness {
    /// Each arc's flow, in units of `1 / unit`. Integers add up alike in any order.
    flows: Vec<u64>,
    unit: f64,
    pub sources: usize,
}

impl Betweenness {
    /// Exact within [`limits::BETWEENNESS_WORK`], and otherwise from a sample of sources.
    pub fn new(graph: &WeightedGraph, run: &Run) -> Result<Self, Cancelled> {
        let affordable = limits::BETWEENNESS_WORK / graph.edge_count().max(1);
        run.complete(|| Self::from_sample(graph, affordable.max(limits::BETWEENNESS_SOURCES), run))
    }

    fn from_sample(graph: &WeightedGraph, size: usize, run: &Run) -> Self {
        let nodes = graph.node_count();
        let sources = rand::seq::index::sample(&mut stream(run.seed, 0, 0), nodes, size.min(nodes))
            .into_vec();
        // No arc carries more than one unit for each source and target.
        let unit = 2_f64.powi(62) / ((nodes * sources.len()).next_power_of_two() as f64);
        // Each thread has one array of flows, and takes the next source when it is free.
        let next = AtomicUsize::new(0);
        let search = |_| {
            let mut search = Search::new(graph);
            while let Some(&source) = sources.get(next.fetch_add(1, Ordering::Relaxed))
                && !run.is_cancelled()
            {
                search.add_flows(source, unit);
            }
            search.flows
        };
        let add = |mut total: Vec<u64>, part: Vec<u64>| {
            total.iter_mut().zip(part).for_each(|(sum, flow)| *sum += flow);
            total
        };
        let threads = (0..rayon::current_num_threads().min(sources.len())).into_par_iter();
        let flows = threads.map(search).reduce_with(add).unwrap_or_default();
        Self { flows, unit, sources: sources.len() }
    }

    /// Each edge's betweenness and `W_CL`.
    pub fn beside<'a>(
        &'a self,
        graph: &'a WeightedGraph,
        weights: &'a CircleWeights,
    ) -> impl Iterator<Item = (f64, u32)> + 'a {
        let edges = weights.beside(graph).filter(|&(_, _, w_l, _)| w_l > 0);
        edges.filter_map(|(a, b, _, w_cl)| Some((self.of(graph, a, b)?, w_cl)))
    }

    /// An edge's share of the shortest paths, summed over unordered pairs of nodes.
    pub fn of(&self, graph: &WeightedGraph, a: usize, b: usize) -> Option<f64> {
        let flow = (self.flows[graph.arc(a, b)?] + self.flows[graph.arc(b, a)?]) as f64 / self.unit;
        Some(0.5 * flow * graph.node_count() as f64 / self.sources as f64)
    }
}

const UNSEEN: u32 = u32::MAX;

struct Search<'a> {
    graph: &'a WeightedGraph,
    depths: Vec<u32>,
    paths: Vec<f64>,
    /// The flow that reaches a node, over its number of paths.
    shares: Vec<f64>,
    order: Vec<u32>,
    /// The arcs that lead one level down, node after node, as places among the node's neighbours.
    down: Vec<u32>,
    /// Where each node's start, in `order`.
    starts: Vec<usize>,
    flows: Vec<u64>,
}

impl<'a> Search<'a> {
    fn new(graph: &'a WeightedGraph) -> Self {
        let nodes = graph.node_count();
        let (depths, paths, flows) =
            (vec![UNSEEN; nodes], vec![0.0; nodes], vec![0; 2 * graph.edge_count()]);
        // An edge leads down in one direction at most.
        let (order, down, starts) = (Vec::new(), vec![0; graph.edge_count() + 1], Vec::new());
        Self { graph, depths, shares: paths.clone(), paths, order, down, starts, flows }
    }

    fn add_flows(&mut self, source: usize, unit: f64) {
        let Self { graph, depths, paths, shares, order, down, starts, flows } = self;
        order
            .drain(..)
            .for_each(|node| (depths[node as usize], paths[node as usize]) = (UNSEEN, 0.0));
        (depths[source], paths[source]) = (0, 1.0);
        order.push(source as u32);
        starts.splice(.., [0]);
        // Path counts can double at each step, so each level's are divided by their largest.
        let (mut level, mut divisors) = (0..1, Vec::new());
        while !level.is_empty() {
            for place in level.clone() {
                let (v, start) = (order[place] as usize, starts[place]);
                let (neighbors, below, mut end) = (graph.neighbors(v), depths[v] + 1, start);
                // No branch here, as none could be predicted.
                for (k, &w) in (0..).zip(neighbors) {
                    down[end] = k;
                    end += usize::from(depths[w as usize] >= below);
                }
                starts.push(end);
                for w in down[start..end].iter().map(|&k| neighbors[k as usize]) {
                    if std::mem::replace(&mut depths[w as usize], below) == UNSEEN {
                        order.push(w);
                    }
                    paths[w as usize] += paths[v];
                }
            }
            level = level.end..order.len();
            let largest =
                order[level.clone()].iter().map(|&w| paths[w as usize]).fold(0.0, f64::max);
            order[level.clone()]
                .iter()
                .for_each(|&w| paths[w as usize] = (paths[w as usize] / largest).max(1e-280));
            divisors.push(largest);
        }
        for (place, v) in order.iter().map(|&v| v as usize).enumerate().rev() {
            let (own, mut beyond) = (paths[v] / divisors[depths[v] as usize], 0.0);
            let (neighbors, flows) = (graph.neighbors(v), &mut flows[graph.arcs(v)]);
            for k in down[starts[place]..starts[place + 1]].iter().map(|&k| k as usize) {
                let flow = own * shares[neighbors[k] as usize];
                flows[k] += (flow * unit + 0.5) as i64 as u64;
                beyond += flow;
            }
            shares[v] = (1.0 + beyond) / paths[v];
        }
    }
}

#[cfg(test)]
mod tests {
    use tieflow_graph::{Event, Timelines};

    use super::*;

    /// A row of squares joined corner to corner; node `3 k` is the `k`-th joint.
    fn necklace(squares: u32) -> WeightedGraph {
        let edges = (0..squares)
            .flat_map(|k| [(0, 1), (0, 2), (1, 3), (2, 3)].map(|(a, b)| (3 * k + a, 3 * k + b)));
        let events: Vec<_> =
            edges.map(|(source, target)| Event { time: 0.0, source, target }).collect();
        Timelines::new(3 * squares as usize + 1, &events).aggregate()
    }

    #[test]
    fn more_shortest_paths_than_a_float_can_count() {
        let graph = necklace(1100);
        // Node 0 with node 1, half of node 1 with node 2, and half of node 0 with each of the rest.
        let expected = 1.0 + 0.5 + 0.5 * 3298.0;
        assert!(
            (Betweenness::new(&graph, &Run::new()).unwrap().of(&graph, 0, 1).unwrap() - expected)
                .abs()
                < 1e-6
        );
    }

    #[test]
    fn a_sample_of_sources_estimates_it() {
        let graph = necklace(200);
        let [exact, sampled] =
            [601, 150].map(|size| Betweenness::from_sample(&graph, size, &Run::new().seed(1)));
        // Sources on either side of the middle add alike, so there the sample hardly matters.
        let ratio = sampled.of(&graph, 300, 301).unwrap() / exact.of(&graph, 300, 301).unwrap();
        assert!(sampled.sources == 150 && (ratio - 1.0).abs() < 0.02, "{ratio}");
    }
}
