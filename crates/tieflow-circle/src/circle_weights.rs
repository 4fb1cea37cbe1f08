//! `W_CL`: the number of circle links between each two nodes, over all egos.

use rayon::prelude::*;
use tieflow_graph::{Timelines, WeightedGraph};
use tieflow_stats::{Cancelled, Run};

use crate::ego::{EgoLinks, Linker};
use crate::links::TieRule;
use crate::pair_count::PairCount;

/// The pairs are kept in at most this many lists, which are sorted in parallel,
const LISTS: usize = 64;
/// and a list has those of at least this many nodes.
const FEWEST_NODES: usize = 64;

/// A count for each unordered pair that has a circle link, with `a < b`, ascending.
pub(crate) struct CircleWeights {
    lists: Vec<Vec<PairCount>>,
    /// Each list has the pairs of `1 << shift` nodes `a`.
    shift: u32,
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
        let nodes = graph.node_count();
        let shift = nodes.div_ceil(LISTS).max(FEWEST_NODES).next_power_of_two().ilog2();
        let empty = || vec![Vec::new(); nodes.div_ceil(1 << shift)];
        let link = |first: usize| {
            let (mut linker, mut egos, mut lists) = (Linker::default(), Vec::new(), empty());
            for ego in (first..nodes.min(first + (1 << shift))).take_while(|_| !run.is_cancelled())
            {
                let (measures, pairs) = linker.link(graph, ego, timelines.of(ego), rule, run);
                egos.push(measures);
                for &pair in pairs {
                    lists[pair.a as usize >> shift]
                        .push(PairCount { count: count(pair.count), ..pair });
                }
            }
            (egos, lists)
        };
        let firsts = (0..nodes).into_par_iter().step_by(1 << shift).with_max_len(1);
        let (egos, parts): (Vec<_>, Vec<_>) = firsts.map(link).unzip();

        let mut pieces = vec![Vec::new(); parts.len()];
        for lists in parts {
            pieces.iter_mut().zip(lists).for_each(|(own, piece)| own.push(piece));
        }
        let merge = |pieces: Vec<Vec<PairCount>>| {
            run.check()?;
            let mut pairs = pieces.concat();
            drop(pieces);
            PairCount::merge(&mut pairs);
            pairs.shrink_to_fit();
            Ok(pairs)
        };
        let lists = pieces.into_par_iter().with_max_len(1).map(merge).collect::<Result<_, _>>()?;
        Ok((Self { lists, shift }, egos.concat()))
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.lists.iter().map(Vec::len).sum()
    }

    /// The pairs of a node with the nodes above it.
    pub fn above(&self, node: usize) -> &[PairCount] {
        let list = &self.lists[node >> self.shift];
        let rest = &list[list.partition_point(|pair| (pair.a as usize) < node)..];
        &rest[..rest.partition_point(|pair| pair.a as usize == node)]
    }

    /// Every pair that is an edge or has a circle link, as `(a, b, W_L, W_CL)`, ascending.
    pub fn beside<'a>(
        &'a self,
        graph: &'a WeightedGraph,
    ) -> impl Iterator<Item = (usize, usize, u32, u32)> + 'a {
        let pairs = self.lists.iter().flatten();
        let mut linked =
            pairs.map(|pair| (pair.a as usize, pair.b as usize, pair.count)).peekable();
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
