//! What a network looks like in the end: degrees, clustering and distances.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::{Event, WeightedGraph};
use tieflow_stats::{Cancelled, Run, mean};

use crate::error::{Estimate, OrReason, or_reason};
use crate::history::node_count;
use crate::limits;
use crate::numeric::bins;
use crate::power_law::{Distribution, PowerLaw};
use crate::stage::Stage;

/// A thread takes this many sources, which one search can follow together.
const SOURCES_AT_ONCE: usize = limits::DISTANCE_SOURCES / 4;

/// The static properties of one network.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Structure {
    /// The nodes.
    pub nodes: usize,
    /// The edges.
    pub edges: usize,
    /// The nodes that made no edge.
    pub only_receive: usize,
    /// The largest degree.
    pub largest_degree: usize,
    /// The power law of the degrees.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<PowerLaw>")]
    pub power_law: Estimate<PowerLaw>,
    /// The mean local clustering coefficient of the nodes of degree 2 or more.
    pub clustering: Option<f64>,
    /// The mean distance of the pairs that a path joins.
    pub mean_distance: Option<f64>,
    /// The nodes that distances were measured from: all, or a sample.
    pub distance_sources: usize,
    /// The degrees.
    pub degree_distribution: Distribution,
    /// For each bin of degree from 2, the mean degree and the mean clustering.
    pub clustering_by_degree: Vec<(f64, f64)>,
    /// The share of the joined pairs at 1 hop, at 2, and so on.
    pub distances: Vec<f64>,
}

fn graph_of(edges: &[Event]) -> WeightedGraph {
    WeightedGraph::from_edges(
        node_count(edges),
        edges.iter().map(|edge| (edge.source, edge.target)),
    )
}

/// The degree and the clustering of each node of degree 2 or more.
fn clustered(
    graph: &WeightedGraph,
    nodes: usize,
    run: &Run,
) -> Result<Vec<(usize, f64)>, Cancelled> {
    let degrees = (0..nodes).map(|node| graph.neighbors(node).len());
    let all = degrees.zip(graph.local_clustering(|| run.is_cancelled()));
    run.check()?;
    Ok(all.filter(|&(degree, _)| degree >= 2).collect())
}

/// The mean clustering of those nodes, or zero if there are none.
pub(crate) fn clustering(edges: &[Event], run: &Run) -> Result<f64, Cancelled> {
    let nodes = run.complete(|| clustered(&graph_of(edges), node_count(edges), run))??;
    Ok(mean(nodes.into_iter().map(|(_, clustering)| clustering)).unwrap_or(0.0))
}

impl Structure {
    /// Measures the network of these edges, whose nodes are numbered from 0.
    pub fn of(edges: &[Event], run: &Run) -> Result<Self, Cancelled> {
        run.complete(|| Self::measure(edges, run))?
    }

    fn measure(edges: &[Event], run: &Run) -> Result<Self, Cancelled> {
        let nodes = node_count(edges);
        let graph = graph_of(edges);
        run.check()?;
        let degree_distribution = Distribution::of_degrees(nodes, edges);
        let largest_degree = degree_distribution.0.last().map_or(0, |&(degree, _)| degree);

        let mut has_acted = vec![false; nodes];
        edges.iter().for_each(|edge| has_acted[edge.source as usize] = true);

        let clustered = clustered(&graph, nodes, run)?;
        let of_bin = |bin: std::ops::RangeInclusive<usize>| {
            let members = || clustered.iter().filter(|(degree, _)| bin.contains(degree));
            mean(members().map(|&(degree, _)| degree as f64))
                .zip(mean(members().map(|&(_, clustering)| clustering)))
        };

        let distance_sources = nodes.min(limits::DISTANCE_SOURCES);
        let sources = rand::seq::index::sample(
            &mut Stage::DistanceSources.stream(run.seed, 0),
            nodes,
            distance_sources,
        )
        .into_vec();
        let counts = sources.par_chunks(SOURCES_AT_ONCE).map(|sources| {
            graph.distance_counts(sources.iter().copied().take_while(|_| !run.is_cancelled()))
        });
        let counts = counts.reduce(Vec::new, |mut sum, counts| {
            sum.resize(sum.len().max(counts.len()), 0);
            sum.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            sum
        });
        let pairs = counts.iter().sum::<u64>() as f64;
        let distances: Vec<_> = counts.into_iter().map(|count| count as f64 / pairs).collect();
        Ok(Self {
            nodes,
            edges: edges.len(),
            only_receive: has_acted.into_iter().filter(|has_acted| !has_acted).count(),
            largest_degree,
            power_law: degree_distribution.power_law(run),
            clustering: mean(clustered.iter().map(|&(_, clustering)| clustering)),
            mean_distance: (pairs > 0.0)
                .then(|| (1..).zip(&distances).map(|(hops, share)| f64::from(hops) * share).sum()),
            distance_sources,
            degree_distribution,
            clustering_by_degree: bins::geometric(largest_degree, 2.0)
                .into_iter()
                .filter_map(of_bin)
                .collect(),
            distances,
        })
    }

    /// The Kolmogorov-Smirnov distance between the degrees of two networks.
    pub fn degree_distance(&self, other: &Self) -> f64 {
        let [ours, theirs] = [self, other].map(|network| &network.degree_distribution);
        let difference = |&(degree, _): &(usize, usize)| {
            (ours.share_from(degree) - theirs.share_from(degree)).abs()
        };
        ours.0.iter().chain(&theirs.0).map(difference).fold(0.0, f64::max)
    }
}
