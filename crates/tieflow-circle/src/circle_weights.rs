//! `W_CL`: the number of circle links between each two nodes, over all egos.

use rayon::prelude::*;
use tieflow_graph::{Timelines, WeightedGraph};
use tieflow_stats::{Cancelled, Run};

use crate::ego::{EgoLinks, Linker};
use crate::links::TieRule;
use crate::pair_count::PairCount;

/// Egos are linked this many at a time, so that their pairs are never held twice over.
const BATCH: usize = 1024;

/// A count for each unordered pair that has a circle link, with `a < b`, ascending.
pub(crate) struct CircleWeights {
    pub pairs: Vec<PairCount>,
}

impl CircleWeights {
    /// Links every ego. `count` turns an ego's number of links of a pair into what is summed.
    pub fn new(
        graph: &WeightedGraph,
        timelines: &Timelines,
        rule: TieRule,
        count: fn(u32) -> u32,
        run: &Run,
    ) -> Result<(Self, Vec<EgoLinks>), Cancelled> {
        let (mut egos, mut pairs) = (Vec::new(), Vec::new());
        let link = |linker: &mut Linker, ego: usize| {
            run.check()?;
            let (measures, pairs) = linker.link(graph, ego, timelines.of(ego), rule, run);
            Ok((measures, pairs.to_vec()))
        };
        for first in (0..graph.node_count()).step_by(BATCH) {
            let batch = (first..graph.node_count().min(first + BATCH)).into_par_iter();
            for linked in batch.map_init(Linker::default, link).collect::<Vec<_>>() {
                let (measures, own) = linked?;
                egos.push(measures);
                pairs.extend(
                    own.into_iter().map(|pair| PairCount { count: count(pair.count), ..pair }),
                );
            }
        }
        run.check()?;
        PairCount::merge(&mut pairs);
        pairs.shrink_to_fit();
        Ok((Self { pairs }, egos))
    }

    /// The pairs of a node with the nodes above it.
    pub fn above(&self, node: usize) -> &[PairCount] {
        let rest = &self.pairs[self.pairs.partition_point(|pair| (pair.a as usize) < node)..];
        &rest[..rest.partition_point(|pair| pair.a as usize == node)]
    }

    /// Every pair that is an edge or has a circle link, as `(a, b, W_L, W_CL)`, ascending.
    pub fn beside<'a>(
        &'a self,
        graph: &'a WeightedGraph,
    ) -> impl Iterator<Item = (usize, usize, u32, u32)> + 'a {
        let mut linked =
            self.pairs.iter().map(|pair| (pair.a as usize, pair.b as usize, pair.count)).peekable();
        let mut edges = graph.edges().peekable();
        std::iter::from_fn(move || {
            let (a, b) = [edges.peek(), linked.peek()]
                .into_iter()
                .flatten()
                .map(|&(a, b, _)| (a, b))
                .min()?;
            let is_next = |pair: &(usize, usize, u32)| (pair.0, pair.1) == (a, b);
            let [w_l, w_cl] = [edges.next_if(is_next), linked.next_if(is_next)]
                .map(|pair| pair.map_or(0, |pair| pair.2));
            Some((a, b, w_l, w_cl))
        })
    }
}
