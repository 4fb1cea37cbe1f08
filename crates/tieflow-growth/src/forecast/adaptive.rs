//! The default continuation: counts from the record's own trend, and edges from the fitted mixture.

use rand::RngExt;
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
use tieflow_stats::{Run, Stream};

use super::clock::Clock;
use super::counts::CountForecast;
use super::measures::Spread;
use super::rules::{POINTS, Path};
use crate::error::Error;
use crate::generate::Network;
use crate::history::History;
use crate::limits;
use crate::mixture::Mixture;

/// The mixture is fitted to the last fifth of the edges, but at least this many.
const FEWEST_EDGES: usize = 1000;

/// What the adaptive model learnt from the edges before the cut.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Adaptive {
    /// The number of new edges.
    pub new_edges: CountForecast,
    /// The number of new nodes.
    pub new_nodes: CountForecast,
    /// How the ends of the latest edges were chosen.
    pub mixture: Mixture,
    /// The shares of the latest newcomers that came with another, and as a source alone.
    #[serde(skip)]
    arrivals: [f64; 2],
    /// The nodes and edges at the cut.
    #[serde(skip)]
    old: [f64; 2],
}

impl Adaptive {
    /// For parts of the horizon that end at these times, which they may hold.
    pub(super) fn new(
        past: &History,
        (ends, holds_end): (&Path, bool),
        run: &Run,
    ) -> Result<Self, Error> {
        let clock = Clock::new(past);
        run.check()?;
        let ends = ends.map(|end| clock.through(end, holds_end));
        let births = clock.times.iter().zip(past.newcomers());
        let births: Vec<_> = births
            .flat_map(|(&time, new)| new.into_iter().filter(|&is_new| is_new).map(move |_| time))
            .collect();
        let [new_edges, new_nodes] =
            [&clock.times, &births].map(|times| CountForecast::new(times, &clock, &ends));

        let first = past.held_out_from().min(past.edges.len().saturating_sub(FEWEST_EDGES));
        let lately = |kind| past.newcomers().skip(first).filter(|&new| new == kind).count() as f64;
        // One more of each lone kind, in case nobody has come lately.
        let [paired, sources, targets] =
            [2.0 * lately([true; 2]), lately([true, false]) + 1.0, lately([false, true]) + 1.0];
        let adaptive = Self {
            new_edges,
            new_nodes,
            mixture: Mixture::fit(past, first, run)?,
            arrivals: [paired, sources].map(|nodes| nodes / (paired + sources + targets)),
            old: [past.births.len(), past.edges.len()].map(|count| count as f64),
        };
        let [_, edges] = adaptive.spreads(POINTS);
        let is_small = edges.high <= limits::SIMULATED_EDGES as f64;
        is_small.then_some(adaptive).ok_or(Error::TooLongAHorizon)
    }

    /// The new nodes and edges after so many parts of the horizon, at a percentile of both. An edge
    /// brings at most two nodes, and a pair has at most one edge.
    fn counts(&self, parts: usize, probability: f64) -> [f64; 2] {
        let [nodes, edges] =
            [&self.new_nodes, &self.new_edges].map(|own| own.percentile(parts, probability));
        let all = self.old[0] + nodes;
        [nodes.min(2.0 * edges), edges.min(all * (all - 1.0) / 2.0 - self.old[1])]
    }

    /// The new nodes and edges after so many parts of the horizon.
    pub(super) fn spreads(&self, parts: usize) -> [Spread; 2] {
        let [low, mean, high] = [0.05, 0.5, 0.95].map(|own| self.counts(parts, own));
        [0, 1].map(|k| Spread { mean: mean[k], low: low[k], high: high[k] })
    }

    /// The edges after the cut, with both counts at a percentile. They have no times.
    pub(super) fn continue_once(
        &self,
        mut network: Network,
        probability: f64,
        stream: &mut Stream,
        run: &Run,
    ) -> Result<Vec<Event>, Error> {
        let [nodes, edges] = self.counts(POINTS, probability).map(|count| count.round() as usize);
        let pairs = ((nodes as f64 * self.arrivals[0] / 2.0) as usize)
            .max(nodes.saturating_sub(edges))
            .min(nodes / 2);
        let as_source = self.arrivals[1] / (1.0 - self.arrivals[0]);
        let lone = (2 * pairs..nodes).map(|_| stream.random::<f64>() < as_source);
        let mut plan: Vec<_> = lone.map(|is_source| [is_source, !is_source]).collect();
        plan.resize(plan.len() + pairs, [true; 2]);
        plan.resize(plan.len().max(edges), [false; 2]);
        plan.shuffle(stream);
        let known = network.edges.len();
        self.mixture.grow(&mut network, plan.into_iter().map(|new| (0.0, new)), stream, run)?;
        Ok(network.edges.split_off(known))
    }
}
