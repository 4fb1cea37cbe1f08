//! Edge betweenness on the unweighted graph (Brandes 2001).

mod row;
mod search;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use tieflow_graph::WeightedGraph;
use tieflow_stats::{Cancelled, Run, stream};

use crate::limits;
use row::LANES;

pub(crate) struct Betweenness {
    /// Each edge's flow at its arc from the lower node, in units of `1 / unit`. Integers add up alike in any order.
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
        let stream = &mut stream(run.seed, 0, 0);
        let mut sources = rand::seq::index::sample(stream, nodes, size.min(nodes)).into_vec();
        // People with close ids are often close in the graph, and their searches then share more.
        sources.sort_unstable();
        let batches: Vec<_> = sources.chunks(LANES).collect();
        // No edge carries more than one unit for each source and target.
        let unit = 2_f64.powi(62) / ((nodes * sources.len()).next_power_of_two() as f64);
        // Each thread has one array of flows, and takes the next batch when it is free.
        let next = AtomicUsize::new(0);
        let take =
            || batches.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !run.is_cancelled());
        let search = |_| search::flows(graph, std::iter::from_fn(take).copied(), unit, run);
        let add = |mut total: Vec<u64>, part: Vec<u64>| {
            total
                .par_iter_mut()
                .zip(part)
                .with_min_len(1 << 16)
                .for_each(|(sum, flow)| *sum += flow);
            total
        };
        let threads = (0..rayon::current_num_threads().min(batches.len())).into_par_iter();
        let flows = threads.map(search).reduce_with(add).unwrap_or_default();
        Self { flows, unit, sources: sources.len() }
    }

    /// An edge's share of the shortest paths, summed over unordered pairs of nodes.
    pub fn of(&self, graph: &WeightedGraph, a: usize, b: usize) -> Option<f64> {
        let flow = self.flows[graph.arc(a.min(b), a.max(b))?] as f64 / self.unit;
        Some(0.5 * flow * graph.node_count() as f64 / self.sources as f64)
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
