//! Nodes that arrive, sleep, wake to close a triangle, and die.

use std::cmp::Ordering;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use tieflow_graph::Event;
use tieflow_stats::{Run, Stream};

use super::network::Network;
use super::parameters::WaitingTimes;
use crate::error::Error;
use crate::limits;
use crate::sample::evenly;

/// The size of a run is judged from the lives of this many nodes.
const PILOT: usize = 10_000;

/// A node that will act again.
struct Sleeper {
    wakes: f64,
    /// Its death, or the end of the run.
    dies: f64,
    node: u32,
    edges: u32,
}

pub(crate) struct Process<'a> {
    pub network: Network,
    pub stream: Stream,
    waits: &'a WaitingTimes,
    end: f64,
    sleepers: BinaryHeap<Sleeper>,
    /// The attempts of nodes that were already linked to all others.
    failed_attempts: usize,
}

impl<'a> Process<'a> {
    pub fn new(network: Network, waits: &'a WaitingTimes, end: f64, stream: Stream) -> Self {
        Self { failed_attempts: 0, network, stream, waits, end, sleepers: BinaryHeap::new() }
    }

    /// Makes a node that has made `edges` edges act at a time, at which it is alive.
    pub fn wake(&mut self, node: u32, edges: u32, time: f64) {
        let dies = self.end.min(time + self.waits.lifetime(&mut self.stream));
        self.sleepers.push(Sleeper { wakes: time, dies, node, edges });
    }

    /// Starts the life of a node that has just made its first edge.
    pub fn start_life(&mut self, node: u32, time: f64) {
        let dies = self.end.min(time + self.waits.lifetime(&mut self.stream));
        let wakes = time + self.waits.gap(1, &mut self.stream);
        self.sleepers.extend((wakes < dies).then_some(Sleeper { wakes, dies, node, edges: 1 }));
    }

    /// Runs to the end, with a newcomer at each of these ascending times.
    pub fn run(&mut self, births: &[f64], run: &Run) -> Result<(), Error> {
        for &time in run.until_cancelled(births) {
            self.run_until(time, run)?;
            let source = self.network.nodes();
            self.network.add_by_degree(std::iter::once((time, source)), &mut self.stream);
            self.start_life(source, time);
        }
        run.check()?;
        self.run_until(self.end, run)
    }

    fn run_until(&mut self, time: f64, run: &Run) -> Result<(), Error> {
        // Most gaps are so short that a node changed in place stays near the top of the heap.
        while let Some(mut next) = self.sleepers.peek_mut().filter(|next| next.wakes < time) {
            match self.network.by_closing(next.node, &mut self.stream) {
                Some(target) => {
                    self.network.add(Event { time: next.wakes, source: next.node, target });
                    next.edges += 1;
                }
                None => self.failed_attempts += 1,
            }
            let attempts = self.network.edges.len() + self.failed_attempts;
            if attempts > limits::SIMULATED_EDGES {
                return Err(Error::TooManyEdges);
            }
            if attempts.is_multiple_of(256) {
                run.check()?;
            }
            next.wakes += self.waits.gap(next.edges, &mut self.stream);
            if next.wakes >= next.dies {
                PeekMut::pop(next);
            }
        }
        Ok(())
    }
}

/// Refuses a run that would plainly pass the limit. Lives need no network, so a sample is quick.
pub(super) fn check_size(
    waits: &WaitingTimes,
    births: &[f64],
    end: f64,
    mut stream: Stream,
    run: &Run,
) -> Result<(), Error> {
    let (mut attempts, most_edges) = (0.0, births.len().saturating_sub(1).max(1) as u32);
    for (&birth, weight) in evenly(births, PILOT) {
        let (mut time, mut edges, stops) = (birth, 0, end.min(birth + waits.lifetime(&mut stream)));
        for _ in run.until_cancelled(0_u64..) {
            if time >= stops {
                break;
            }
            (edges, attempts) = (most_edges.min(edges + 1), attempts + weight);
            time += waits.gap(edges, &mut stream);
            if attempts > limits::SIMULATED_EDGES as f64 {
                return Err(Error::TooManyEdges);
            }
        }
    }
    Ok(run.check()?)
}

/// The earliest to wake is the greatest, and so on top of the heap.
impl Ord for Sleeper {
    fn cmp(&self, other: &Self) -> Ordering {
        other.wakes.total_cmp(&self.wakes)
    }
}

impl PartialOrd for Sleeper {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Sleeper {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Sleeper {}
