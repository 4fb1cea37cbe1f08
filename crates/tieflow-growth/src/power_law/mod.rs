//! The exponent of a network's degrees, after Clauset, Shalizi and Newman (2009).

mod bootstrap;
mod lognormal;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
use tieflow_stats::{Cancelled, Run};

use crate::error::{Estimate, OrReason, Reason, or_reason};
use crate::history::History;
use crate::numeric::jet::Jet;
use crate::numeric::newton::{Maximum, Range, maximise};
use crate::numeric::special::zeta;
pub use lognormal::Lognormal;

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

/// Whether a power law describes a tail.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct PowerLawTest {
    /// The chance of as great a distance `ks` if it does. Below 0.1, the power law is ruled out.
    pub p_value: f64,
    /// The sets of counts that were drawn for that, and fitted as the data were.
    pub replicates: usize,
    /// The comparison with a lognormal law.
    pub lognormal: Lognormal,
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
    /// The test of `initiated`, if it is estimable.
    pub initiated_test: Option<PowerLawTest>,
    /// The test of `degree`.
    pub degree_test: Option<PowerLawTest>,
    /// The edges made, for the nodes that made any.
    pub initiated_distribution: Distribution,
    /// The degrees.
    pub degree_distribution: Distribution,
}

/// Fits and tests power laws for the edges that nodes made, and for their degrees.
pub fn exponents(history: &History, run: &Run) -> Result<Exponents, Cancelled> {
    let (nodes, edges) = (history.births.len(), history.edges.iter());
    let initiated = Distribution::of_mentions(nodes, edges.clone().map(|edge| edge.source));
    let degree = Distribution::of_degrees(nodes, &history.edges);
    run.complete(|| {
        let laws = [initiated.power_law(run), degree.power_law(run)];
        Exponents {
            initiated: laws[0],
            degree: laws[1],
            initiated_test: laws[0].ok().map(|law| initiated.test(&law, run)),
            degree_test: laws[1].ok().map(|law| degree.test(&law, run)),
            initiated_distribution: initiated,
            degree_distribution: degree,
        }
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
        let fit = |first: usize| {
            let (found, (xmin, tail_nodes)) = (self.exponent(first, run), self.0[first]);
            let gamma = found.at[0];
            let ks = self.distances(first, gamma).fold(0.0, f64::max);
            (ks, found.standard_errors().map(|[se]| PowerLaw { gamma, se, xmin, tail_nodes, ks }))
        };
        let starts = self.starts().into_par_iter().filter(|_| !run.is_cancelled());
        let fits: Vec<_> = starts.map(fit).collect();
        fits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).ok_or(Reason::OneValue)?.1
    }

    fn test(&self, law: &PowerLaw, run: &Run) -> PowerLawTest {
        PowerLawTest {
            p_value: self.bootstrap_p(law, run),
            replicates: bootstrap::REPLICATES,
            lognormal: self.lognormal(law, run),
        }
    }

    /// The nodes with just the count at a place.
    fn nodes_at(&self, place: usize) -> f64 {
        self.nodes_from(place) - self.nodes_from(place + 1)
    }

    /// The places at which a tail may start.
    fn starts(&self) -> std::ops::Range<usize> {
        0..self.0.partition_point(|&(_, nodes)| nodes >= TAIL).min(self.0.len() - 1)
    }

    /// The best law for the counts from a place on.
    fn exponent(&self, first: usize, run: &Run) -> Maximum<1> {
        let (xmin, nodes) = (self.0[first].0, self.nodes_from(first));
        let logarithms: f64 =
            (first..self.0.len()).map(|k| self.nodes_at(k) * (self.0[k].0 as f64).ln()).sum();
        // Their equation 3.7.
        let guess = 1.0 + nodes / (logarithms - nodes * (xmin as f64 - 0.5).ln());
        maximise([GAMMA.starting_at(guess)], run, |[gamma]| {
            -(gamma * logarithms + zeta(gamma, xmin).ln() * nodes)
        })
    }

    /// The differences between the shares of a tail above each count, as observed and by a law.
    fn distances(&self, first: usize, gamma: f64) -> impl Iterator<Item = f64> {
        let from = move |count: usize| zeta(Jet::<0>::constant(gamma), count).value;
        let (whole, tail_nodes) = (from(self.0[first].0), self.nodes_from(first));
        // Between two observed counts the distance is largest at one of the ends.
        let ends = (first..self.0.len())
            .flat_map(|k| [0, 1].map(|past| (self.0[k].0 + past, self.nodes_from(k + past))));
        ends.map(move |(count, nodes)| (nodes / tail_nodes - from(count) / whole).abs())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::{LogNormal, Zeta};

    use super::*;

    fn drawn(
        law: impl rand_distr::Distribution<f64> + Copy,
        nodes: u32,
        seed: u64,
    ) -> Distribution {
        let mut stream = tieflow_stats::stream(seed, 0, 0);
        let mentions = |node| std::iter::repeat_n(node, stream.sample(law).round() as usize);
        Distribution::of_mentions(nodes as usize, (0..nodes).flat_map(mentions))
    }

    #[test]
    fn the_p_values_of_true_power_laws_are_uniform() {
        let p_value = |seed| {
            let (counts, run) = (drawn(Zeta::new(2.5).unwrap(), 1000, seed), Run::new().seed(seed));
            counts.bootstrap_p(&counts.power_law(&run).unwrap(), &run)
        };
        let mean = (1..=40).map(p_value).sum::<f64>() / 40.0;
        assert!((mean - 0.5).abs() < 3.0 / (12.0 * 40.0_f64).sqrt(), "{mean}");
    }

    #[test]
    fn counts_that_hardly_vary_have_a_narrow_lognormal() {
        let (counts, run) = (Distribution(vec![(1, 2499), (2, 2498), (3, 2497)]), Run::new());
        let Lognormal { sigma, z, .. } = counts.lognormal(&counts.power_law(&run).unwrap(), &run);
        assert!(sigma.unwrap() < 0.2 && z < -5.0);
    }

    #[test]
    fn a_lognormal_is_recovered_and_preferred() {
        let (counts, run) = (drawn(LogNormal::new(2.0, 0.8).unwrap(), 20_000, 1), Run::new());
        let first = counts.0.partition_point(|&(count, _)| count < 5);
        let (gamma, (xmin, tail_nodes)) = (counts.exponent(first, &run).at[0], counts.0[first]);
        let ks = counts.distances(first, gamma).fold(0.0, f64::max);
        let test = counts.test(&PowerLaw { gamma, se: 0.0, xmin, tail_nodes, ks }, &run);
        let Lognormal { mu, sigma, z, .. } = test.lognormal;
        assert!((mu.unwrap() - 2.0).abs() < 0.06 && (sigma.unwrap() - 0.8).abs() < 0.04);
        assert!(z < -5.0 && test.p_value < 0.01);
    }
}
