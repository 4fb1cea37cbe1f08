//! Each node's events, in order.

use std::ops::Range;

use rayon::prelude::*;

use super::stretches::{stretches, threads_for};
use super::{Event, WeightedGraph};

/// One event, as one of its two nodes sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encounter {
    /// The rank of its time among the distinct times.
    pub moment: u32,
    /// The other node.
    pub partner: u32,
}

/// The encounters of every node.
#[derive(Clone, Debug)]
pub struct Timelines {
    offsets: Vec<usize>,
    encounters: Vec<Encounter>,
}

impl Timelines {
    /// The timelines of time-ordered events among the nodes `0..nodes`.
    pub fn new(nodes: usize, events: &[Event]) -> Self {
        Self::on_threads(nodes, events, 1)
    }

    /// The same on the current pool. Like any parallel work, it must not be done under a lock
    /// that other jobs of the pool may want.
    pub fn par_new(nodes: usize, events: &[Event]) -> Self {
        // Each thread has a table of the nodes, and these must not outgrow the events.
        let threads = threads_for(events.len()).min(2 + events.len() / nodes.max(1));
        Self::on_threads(nodes, events, threads)
    }

    fn on_threads(nodes: usize, events: &[Event], threads: usize) -> Self {
        let stretches = stretches(events, threads);
        let moments =
            |stretch: &Range<usize>| events[stretch.clone()].chunk_by(|a, b| a.time == b.time);
        let count = |stretch: &Range<usize>| {
            let mut counts = vec![0_u32; nodes];
            let ends = events[stretch.clone()].iter().flat_map(|e| [e.source, e.target]);
            ends.for_each(|node| counts[node as usize] += 1);
            (counts, moments(stretch).count() as u32)
        };
        let (counts, lengths): (Vec<_>, Vec<_>) = stretches.par_iter().map(count).unzip();

        let blanks = rayon::iter::repeat_n(Encounter::default(), 2 * events.len());
        let mut encounters: Vec<_> = blanks.with_min_len(2 * events.len() / threads).collect();
        // Each stretch fills its own part of each timeline.
        let mut parts: Vec<_> = (0..threads).map(|_| Vec::with_capacity(nodes)).collect();
        let (mut offsets, mut rest) = (vec![0], &mut encounters[..]);
        for node in 0..nodes {
            for (parts, counts) in parts.iter_mut().zip(&counts) {
                parts.extend(rest.split_off_mut(..counts[node] as usize).map(<[_]>::iter_mut));
            }
            offsets.push(2 * events.len() - rest.len());
        }
        parts.into_par_iter().enumerate().for_each(|(k, mut parts)| {
            let first: u32 = lengths[..k].iter().sum();
            for (moment, simultaneous) in (first..).zip(moments(&stretches[k])) {
                for (node, partner) in
                    simultaneous.iter().flat_map(|e| [(e.source, e.target), (e.target, e.source)])
                {
                    if let Some(place) = parts[node as usize].next() {
                        *place = Encounter { moment, partner };
                    }
                }
            }
        });
        Self { offsets, encounters }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// One node's encounters, in the order of the events.
    pub fn of(&self, node: usize) -> &[Encounter] {
        &self.encounters[self.offsets[node]..self.offsets[node + 1]]
    }

    /// The same, to reorder.
    pub fn of_mut(&mut self, node: usize) -> &mut [Encounter] {
        &mut self.encounters[self.offsets[node]..self.offsets[node + 1]]
    }

    /// Each node's encounters, for several threads to reorder.
    pub fn each_mut(&mut self) -> Vec<&mut [Encounter]> {
        let mut rest = &mut self.encounters[..];
        self.offsets.windows(2).filter_map(|ends| rest.split_off_mut(..ends[1] - ends[0])).collect()
    }

    /// The undirected graph whose weights count each pair's events.
    pub fn aggregate(&self) -> WeightedGraph {
        self.arcs_of(0..self.node_count())
    }

    /// The same on the current pool.
    pub fn par_aggregate(&self) -> WeightedGraph {
        let (nodes, total) = (self.node_count(), self.encounters.len());
        let threads = threads_for(total);
        let start = |k: usize| match k < threads {
            true => self.offsets.partition_point(|&offset| offset < k * total / threads),
            false => nodes,
        };
        let parts = (0..threads).into_par_iter().map(|k| self.arcs_of(start(k)..start(k + 1)));
        let parts: Vec<_> = parts.collect();
        parts.into_iter().reduce(WeightedGraph::followed_by).unwrap_or_else(|| self.aggregate())
    }

    fn arcs_of(&self, nodes: Range<usize>) -> WeightedGraph {
        let encounters = self.offsets[nodes.end] - self.offsets[nodes.start];
        let mut graph = WeightedGraph::with_capacity(nodes.len(), encounters);
        let most = nodes.clone().map(|node| self.of(node).len()).max();
        let mut partners = Vec::with_capacity(most.unwrap_or(0));
        for node in nodes {
            partners.clear();
            partners.extend(self.of(node).iter().map(|encounter| encounter.partner));
            partners.sort_unstable();
            graph.push_node(partners.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)));
        }
        graph
    }
}
