//! The exponent of a network's degrees, after Clauset, Shalizi and Newman (2009).

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
use tieflow_stats::{Cancelled, Run};

use crate::error::{Estimate, OrReason, Reason, or_reason};
use crate::history::History;
use crate::numeric::jet::Jet;
use crate::numeric::newton::{Range, maximise};
use crate::numeric::special::zeta;

/// The fewest nodes in a tail.
const TAIL: usize = 50;
const GAMMA: Range = Range { name: "gamma", low: 1.01, high: 10.0, start: 2.0 };

/// A discrete power law for the counts from `xmin` on.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct PowerLaw {
    /// The exponent.
    pub gamma: f64,
    /// Its standard error, as if `xmin` were known.
    pub se: f64,
    /// The start of the tail that fits best.
    pub xmin: usize,
    /// The nodes in the tail.
    pub tail_nodes: usize,
    /// The Kolmogorov-Smirnov distance between them and the law.
    pub ks: f64,
}

/// How many nodes have at least each count that occurs, ascending. It is serialised as those pairs.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Distribution(pub Vec<(usize, usize)>);

/// The counts of the final network.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Exponents {
    /// The law of the edges that each node made, which is what the model predicts.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<PowerLaw>")]
    pub initiated: Estimate<PowerLaw>,
    /// The law of the degrees.
    #[serde(serialize_with = "or_reason")]
    #[schemars(with = "OrReason<PowerLaw>")]
    pub degree: Estimate<PowerLaw>,
    /// The edges made, for the nodes that made any.
    pub initiated_distribution: Distribution,
    /// The degrees.
    pub degree_distribution: Distribution,
}

/// Fits power laws to the edges that nodes made, and to their degrees.
pub fn exponents(history: &History, run: &Run) -> Result<Exponents, Cancelled> {
    let (nodes, edges) = (history.births.len(), history.edges.iter());
    let initiated = Distribution::of_mentions(nodes, edges.clone().map(|edge| edge.source));
    let degree = Distribution::of_degrees(nodes, &history.edges);
    run.complete(|| Exponents {
        initiated: initiated.power_law(run),
        degree: degree.power_law(run),
        initiated_distribution: initiated,
        degree_distribution: degree,
    })
}

impl Distribution {
    pub(crate) fn of_degrees(nodes: usize, edges: &[Event]) -> Self {
        Self::of_mentions(nodes, edges.iter().flat_map(|edge| [edge.source, edge.target]))
    }

    fn of_mentions(nodes: usize, mentions: impl Iterator<Item = u32>) -> Self {
        let mut counts = vec![0; nodes];
        mentions.for_each(|node| counts[node as usize] += 1);
        counts.sort_unstable();
        let firsts =
            (0..nodes).filter(|&k| counts[k] > k.checked_sub(1).map_or(0, |before| counts[before]));
        Self(firsts.map(|k| (counts[k], nodes - k)).collect())
    }

    /// The share of the nodes whose count is at least this.
    pub fn share_from(&self, count: usize) -> f64 {
        let first = self.0.get(self.0.partition_point(|&(value, _)| value < count));
        first.map_or(0.0, |&(_, nodes)| nodes as f64 / self.0[0].1 as f64)
    }

    /// The nodes with at least the count at a place; none beyond the last.
    fn nodes_from(&self, place: usize) -> f64 {
        self.0.get(place).map_or(0.0, |&(_, nodes)| nodes as f64)
    }

    pub(crate) fn power_law(&self, run: &Run) -> Estimate<PowerLaw> {
        let found = self.nodes_from(0) as usize;
        if found < TAIL {
            return Err(Reason::TooFew { what: "nodes", found, needed: TAIL });
        }
        let starts = (0..self.0.len() - 1)
            .into_par_iter()
            .filter(|&first| self.0[first].1 >= TAIL && !run.is_cancelled());
        let fits: Vec<_> = starts.map(|first| self.tail(first, run)).collect();
        fits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Reason::OneValue)?.1
    }

    /// The distance of the best law from the counts from a place on, and that law.
    fn tail(&self, first: usize, run: &Run) -> (f64, Estimate<PowerLaw>) {
        let ((xmin, tail_nodes), places) = (self.0[first], first..self.0.len());
        let logarithms: f64 = places
            .clone()
            .map(|k| (self.nodes_from(k) - self.nodes_from(k + 1)) * (self.0[k].0 as f64).ln())
            .sum();
        let found = maximise([GAMMA], run, |[gamma]| {
            -(gamma * logarithms + zeta(gamma, xmin).ln() * tail_nodes as f64)
        });
        let gamma = found.at[0];
        let from = |count: usize| zeta(Jet::<0>::constant(gamma), count).value;
        let whole = from(xmin);
        // Between two observed counts the distance is largest at one of the ends.
        let ends =
            places.flat_map(|k| [0, 1].map(|past| (self.0[k].0 + past, self.nodes_from(k + past))));
        let ks = ends
            .map(|(count, nodes)| (nodes / tail_nodes as f64 - from(count) / whole).abs())
            .fold(0.0, f64::max);
        (ks, found.standard_errors().map(|[se]| PowerLaw { gamma, se, xmin, tail_nodes, ks }))
    }
}
