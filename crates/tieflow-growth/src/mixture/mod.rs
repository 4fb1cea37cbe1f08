//! Growth in which a fitted mixture chooses each end of an edge. A node may arrive as a target, and
//! may never make an edge.

mod choice;
mod component;
mod imitation;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_graph::Event;
use tieflow_stats::{Cancelled, Run, Stream};

use crate::generate::Network;
use crate::history::History;
use crate::stage::Stage;
pub use choice::EndChoice;
use component::Observed;
pub use imitation::{Adjustment, Imitation, grow_like};

/// The draws of a target before it is taken by degree, and of a source before the edge is given up.
const TRIES: usize = 64;

/// How the existing nodes of new edges are chosen.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Mixture {
    /// The source of an edge between existing nodes.
    pub source: EndChoice,
    /// Its target.
    pub target: EndChoice,
    /// The target of an edge from a newcomer.
    pub target_of_newcomer: EndChoice,
    /// The source of an edge to a newcomer.
    pub source_to_newcomer: EndChoice,
}

impl Mixture {
    /// Fits the edges from the number `first` on.
    pub(crate) fn fit(history: &History, first: usize, run: &Run) -> Result<Self, Cancelled> {
        let (mut made, mut nodes) = (vec![Vec::new(); history.births.len()], 0);
        let mut ends: [Vec<Observed>; 4] = Default::default();
        for (now, (edge, new)) in
            run.until_cancelled((0..).zip(history.edges.iter().zip(history.newcomers())))
        {
            made[edge.source as usize].push(now);
            let mut add = |kind: usize, chosen, source| {
                ends[kind].push(Observed { now, nodes, chosen, source });
            };
            match new {
                _ if (now as usize) < first => {}
                [false, false] => {
                    add(0, edge.source, None);
                    add(1, edge.target, Some(edge.source));
                }
                [true, false] => add(2, edge.target, None),
                [false, true] => add(3, edge.source, None),
                [true, true] => {}
            }
            nodes += u32::from(new[0]) + u32::from(new[1]);
        }
        let fit = |kind: usize| {
            EndChoice::fit(&ends[kind], history, &made, Stage::Mixture.stream(run.seed, kind), run)
        };
        // Built here, so that no worker thread waits for another to build them.
        history.timelines();
        let ((source, target_of_newcomer), (target, source_to_newcomer)) =
            run.complete(|| rayon::join(|| (fit(0), fit(2)), || (fit(1), fit(3))))?;
        Ok(Self { source, target, target_of_newcomer, source_to_newcomer })
    }

    /// Adds an edge at each time of a plan, which says whether its source and its target are new.
    pub(crate) fn grow(
        &self,
        network: &mut Network,
        plan: impl Iterator<Item = (f64, [bool; 2])>,
        stream: &mut Stream,
        run: &Run,
    ) -> Result<(), Cancelled> {
        for (time, new) in run.until_cancelled(plan) {
            let next = network.nodes();
            let ends = match new {
                [true, true] => Some((next, next + 1)),
                [true, false] => {
                    Some(next).zip(self.target_of_newcomer.draw(network, None, stream))
                }
                [false, true] => {
                    self.source_to_newcomer.draw(network, None, stream).zip(Some(next))
                }
                [false, false] => self.between_existing(network, stream),
            };
            ends.into_iter()
                .for_each(|(source, target)| network.add(Event { time, source, target }));
        }
        run.check()
    }

    /// Two nodes that have no edge; none if the sources that are drawn know everyone.
    fn between_existing(&self, network: &mut Network, stream: &mut Stream) -> Option<(u32, u32)> {
        let mut sources = (0..TRIES).filter_map(|_| self.source.draw(network, None, stream));
        let source = sources.find(|&source| network.non_neighbor_count(source) > 0)?;
        let mut targets =
            (0..TRIES).filter_map(|_| self.target.draw(network, Some(source), stream));
        let target = targets.find(|&target| network.are_unlinked(source, target));
        Some((source, target.or_else(|| network.by_degree(source, stream))?))
    }
}
