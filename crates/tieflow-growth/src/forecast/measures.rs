//! What is compared between the edges that followed a cut and those that were forecast.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
use tieflow_stats::{Correlation, mean, quantile};

use crate::generate::Model;
use crate::history::{History, node_count};

/// One measure.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Outcome {
    /// Of the real edges; none for a score against them, or if they were not observed.
    pub observed: Option<f64>,
    /// Of the model's.
    pub model: Option<Spread>,
    /// Of the same edges with every existing target drawn by degree.
    pub preferential: Option<Spread>,
}

/// A forecast with its 90% range.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Spread {
    /// The forecast. For the adaptive model it is the median, which is a mean in logarithms.
    pub mean: f64,
    /// The 5th percentile.
    pub low: f64,
    /// The 95th.
    pub high: f64,
}

impl Spread {
    pub(super) fn of(values: impl Iterator<Item = f64>, model: Model) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        Some(Self {
            low: quantile(&values, 0.05)?,
            high: quantile(&values, 0.95)?,
            mean: if model == Model::Paper { mean(values)? } else { quantile(&values, 0.5)? },
        })
    }
}

/// The network at the cut, and the edges that really followed.
pub(super) struct Split<'a> {
    pub whole: &'a History,
    /// The nodes and edges before the cut.
    pub nodes: u32,
    pub edges: u32,
    /// None unless the whole horizon was observed.
    pub future: Option<&'a [Event]>,
}

pub(super) struct Measure {
    pub name: &'static str,
    /// Whether it is a score against the real edges, and so says nothing of those themselves.
    pub is_score: bool,
    pub of: fn(&Split, &[Event]) -> Option<f64>,
}

pub(super) const MEASURES: [Measure; 7] = [
    Measure {
        name: "new_nodes",
        is_score: false,
        of: |split, edges| Some(node_count(edges).saturating_sub(split.nodes as usize) as f64),
    },
    Measure { name: "new_edges", is_score: false, of: |_, edges| Some(edges.len() as f64) },
    Measure {
        name: "edges_from_old_nodes",
        is_score: false,
        of: |split, edges| Some(split.old_ends(edges)[0]),
    },
    Measure {
        name: "edges_between_old_nodes",
        is_score: false,
        of: |split, edges| Some(split.between_old(edges).count() as f64),
    },
    Measure {
        name: "share_two_hops_apart",
        is_score: false,
        of: |split, edges| {
            mean(split.between_old(edges).map(|edge| split.had_common_friend(edge).into()))
        },
    },
    Measure {
        name: "precision",
        is_score: true,
        of: |split, edges| {
            let end = split.edges + split.future?.len() as u32;
            let came =
                |edge: &Event| split.whole.edge_before(edge.source, edge.target, end).is_some();
            mean(split.between_old(edges).map(|edge| came(edge).into()))
        },
    },
    Measure {
        name: "degree_gain_correlation",
        is_score: true,
        of: |split, edges| {
            let mut pairs = Correlation::default();
            split
                .gains(edges)
                .into_iter()
                .zip(split.gains(split.future?))
                .for_each(|(x, y)| pairs.add(x, y));
            pairs.among(split.nodes.into())
        },
    },
];

impl Split<'_> {
    /// The edges that old nodes make, and those that they gain at either end.
    pub fn old_ends(&self, edges: &[Event]) -> [f64; 2] {
        let made = edges.iter().filter(|edge| edge.source < self.nodes).count();
        let received = edges.iter().filter(|edge| edge.target < self.nodes).count();
        [made as f64, (made + received) as f64]
    }

    fn between_old<'e>(&self, edges: &'e [Event]) -> impl Iterator<Item = &'e Event> {
        edges.iter().filter(|edge| edge.source.max(edge.target) < self.nodes)
    }

    fn had_common_friend(&self, edge: &Event) -> bool {
        self.whole.common_friends([edge.source, edge.target], self.edges).next().is_some()
    }

    /// The edges that each old node gains.
    fn gains(&self, edges: &[Event]) -> Vec<f64> {
        let mut gains = vec![0.0; self.nodes as usize];
        let ends = edges.iter().flat_map(|edge| [edge.source, edge.target]);
        ends.filter(|&node| node < self.nodes).for_each(|node| gains[node as usize] += 1.0);
        gains
    }
}
