//! How many ties are recovered when only some people wear a sensor.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::circle_weights::CircleWeights;
use crate::error::Error;
use crate::study::{Study, ratio};

const STEPS: usize = 20;

/// What a random set of egos recovers. These are exact expectations over all sets of that size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SensorPoint {
    /// The number of egos.
    pub sensors: usize,
    /// Their share of all nodes.
    pub share: f64,
    /// The share of the edges to which one of them gives a circle link.
    pub linked: f64,
    /// The share of the edges that one of them is an end of, and so observes.
    pub observed: f64,
    /// The share of the edges that are linked or observed.
    pub either: f64,
    /// The expected linked edges over the expected linked pairs.
    pub precision: Option<f64>,
}

impl Study<'_> {
    /// The edges recovered with 0%, 5%, ... 100% of the egos.
    pub fn sensor_curve(&self) -> Result<Vec<SensorPoint>, Error> {
        let Self { graph, timelines, settings, run, .. } = self;
        let (linking_egos, _) =
            run.install(|| CircleWeights::new(graph, timelines, settings.ties, |_| 1, run))?;
        // The numbers of pairs and of edges that a given number of egos link.
        let mut counts: BTreeMap<usize, [f64; 2]> = BTreeMap::new();
        for (_, _, w_l, egos) in linking_egos.beside(graph) {
            let [pairs, edges] = counts.entry(egos as usize).or_default();
            (*pairs, *edges) = (*pairs + 1.0, *edges + f64::from(w_l > 0));
        }

        let (nodes, edges) = (self.graph.node_count(), self.graph.edge_count() as f64);
        let most = counts.keys().last().map_or(0, |&egos| egos) + 2;
        let point = |sensors: usize| {
            // The chance that one of `m` given nodes has a sensor, for each `m`.
            let without =
                |m: usize| (nodes - sensors).saturating_sub(m) as f64 / (nodes - m) as f64;
            let mut seen = vec![0.0];
            (0..most).for_each(|m| seen.push(1.0 - (1.0 - seen[m]) * without(m)));
            let expected = |kind: usize, ends: usize| {
                counts.iter().map(|(m, count)| count[kind] * seen[m + ends]).sum::<f64>()
            };
            SensorPoint {
                sensors,
                share: sensors as f64 / nodes as f64,
                linked: expected(1, 0) / edges,
                observed: seen[2],
                either: expected(1, 2) / edges,
                precision: ratio(expected(1, 0), expected(0, 0)),
            }
        };
        let mut sizes: Vec<_> =
            (0..=STEPS).map(|step| (step * nodes + STEPS / 2) / STEPS).collect();
        sizes.dedup();
        Ok(sizes.into_iter().map(point).collect())
    }
}
