//! How far apart an edge's ends were, against a target drawn by degree.

use std::collections::BTreeMap;

use rand::RngExt;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Cancelled, Run, Stream};

use crate::history::History;
use crate::limits;
use crate::sample::{Sample, affordable, total_costs};
use crate::stage::Stage;

/// Edges by the distance between their ends just before. It is serialised as one flat map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct HopCounts {
    /// Those that brought a node.
    pub new_node: usize,
    /// Those that joined two components.
    pub unreachable: usize,
    /// The rest.
    #[serde(flatten)]
    pub by_distance: BTreeMap<u32, usize>,
}

impl HopCounts {
    /// The edges between existing nodes.
    pub fn between_existing(&self) -> usize {
        self.unreachable + self.by_distance.values().sum::<usize>()
    }

    /// A count as a share of those edges, with its binomial standard error.
    pub fn share(&self, count: usize) -> Option<(f64, f64)> {
        let edges = Some(self.between_existing() as f64).filter(|&edges| edges > 0.0)?;
        let share = count as f64 / edges;
        Some((share, (share * (1.0 - share) / edges).sqrt()))
    }

    /// The edges that spanned this many hops.
    pub fn at(&self, distance: u32) -> usize {
        self.by_distance.get(&distance).copied().unwrap_or(0)
    }

    fn add(&mut self, distance: Option<u32>) {
        *distance
            .map_or(&mut self.unreachable, |hops| self.by_distance.entry(hops).or_default()) += 1;
    }
}

/// The hops that edges spanned, and would have under preferential attachment.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Locality {
    /// As observed. With a sample, only `new_node` counts all edges.
    pub hops: HopCounts,
    /// With each target redrawn by degree among the source's non-neighbours.
    pub hops_null: HopCounts,
    /// The sample, if not all edges were scored.
    pub hops_sample: Option<Sample>,
    /// The standard error of the share at two hops, from sampling; none if all edges were scored.
    pub hops_sample_se: Option<f64>,
}

/// Measures the hops of every edge, or of a sample past [`limits::HOP_ARCS`].
pub fn locality(history: &History, run: &Run) -> Result<Locality, Cancelled> {
    run.complete(|| locality_within(history, limits::HOP_ARCS, run))
}

fn locality_within(history: &History, most_arcs: f64, run: &Run) -> Locality {
    let edges = history.edges_between_existing_nodes();
    let new_node = history.edges.len() - edges.len();
    let mut pilot = Search::new(history);
    let [arcs] = total_costs(&edges, run, |edge| {
        pilot.observed_and_null(edge, 0);
        [std::mem::take(&mut pilot.arcs) as f64]
    });
    let (edges, hops_sample) =
        affordable(edges, arcs / most_arcs, Stage::HopSample.stream(run.seed, 0));
    let distances: Vec<_> = (edges.par_iter().with_min_len(edges.len() / 64 + 1))
        .filter(|_| !run.is_cancelled())
        .map_init(|| Search::new(history), |search, &edge| search.observed_and_null(edge, run.seed))
        .collect();

    let mut hops = HopCounts { new_node, ..HopCounts::default() };
    let mut hops_null = hops.clone();
    for [observed, null] in distances {
        hops.add(observed);
        hops_null.add(null);
    }
    let hops_sample_se = hops_sample.and(hops.share(hops.at(2))).map(|(_, se)| se);
    Locality { hops, hops_null, hops_sample, hops_sample_se }
}

/// A breadth-first search from both ends.
struct Search<'a> {
    history: &'a History,
    /// For each node, the end that reached it, as 1 or 2.
    reached_by: Vec<u8>,
    queues: [Vec<u32>; 2],
    /// The work done.
    arcs: usize,
}

impl<'a> Search<'a> {
    fn new(history: &'a History) -> Self {
        // Built here, so that no worker thread waits for another to build them.
        let reached_by = vec![0; history.timelines().node_count()];
        Self { history, reached_by, queues: Default::default(), arcs: 0 }
    }

    fn observed_and_null(&mut self, now: u32, seed: u64) -> [Option<u32>; 2] {
        let edge = self.history.edges[now as usize];
        let null = self.non_neighbor(edge.source, now, Stage::HopNull.stream(seed, now as usize));
        [edge.target, null].map(|target| {
            let distance = self.distance([edge.source, target], now);
            let reached = self.queues.iter_mut().flat_map(|queue| queue.drain(..));
            reached.for_each(|node| self.reached_by[node as usize] = 0);
            distance
        })
    }

    /// A non-neighbour drawn by degree. There is one: the edge's own target.
    fn non_neighbor(&mut self, source: u32, now: u32, mut stream: Stream) -> u32 {
        loop {
            self.arcs += 1;
            let edge = self.history.edges[stream.random_range(0..now) as usize];
            let node = if stream.random() { edge.source } else { edge.target };
            if node != source && self.history.edge_before(source, node, now).is_none() {
                return node;
            }
        }
    }

    fn distance(&mut self, ends: [u32; 2], now: u32) -> Option<u32> {
        let timelines = self.history.timelines();
        // Where each frontier starts in its queue, and its nodes' final degrees in all.
        let (mut starts, mut volumes) = ([0; 2], ends.map(|end| timelines.of(end as usize).len()));
        for (side, end) in ends.into_iter().enumerate() {
            self.queues[side].push(end);
            self.reached_by[end as usize] = side as u8 + 1;
        }
        for hops in 1.. {
            let side = usize::from(volumes[1] < volumes[0]);
            let (queue, mark) = (&mut self.queues[side], side as u8 + 1);
            let frontier = starts[side]..queue.len();
            if frontier.is_empty() {
                break;
            }
            starts[side] = frontier.end;
            for place in frontier {
                for arc in
                    timelines.of(queue[place] as usize).iter().take_while(|arc| arc.moment < now)
                {
                    self.arcs += 1;
                    match std::mem::replace(&mut self.reached_by[arc.partner as usize], mark) {
                        0 => queue.push(arc.partner),
                        other if other != mark => return Some(hops),
                        _ => {}
                    }
                }
            }
            volumes[side] =
                queue[starts[side]..].iter().map(|&node| timelines.of(node as usize).len()).sum();
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::grown;

    #[test]
    fn a_sample_estimates_the_share_within_its_error() {
        let history = crate::testing::rewired(&grown(1500, 1));
        let run = Run::new().seed(1);
        let (all, some) = (locality(&history, &run).unwrap(), locality_within(&history, 1.0, &run));
        assert!(all.hops_sample.is_none() && all.hops_sample_se.is_none());
        assert_eq!(some.hops_sample.map(|sample| sample.edges), Some(some.hops.between_existing()));
        let share = |hops: &HopCounts| hops.share(hops.at(2)).unwrap();
        assert!(
            (share(&some.hops).0 - share(&all.hops).0).abs() < 4.0 * some.hops_sample_se.unwrap()
        );
        // These targets were drawn by degree, so the null is true.
        let ((observed, se), (null, _)) = (share(&all.hops), share(&all.hops_null));
        assert!((observed - null).abs() < 4.0 * se * 2_f64.sqrt(), "{observed} {null}");
    }
}
