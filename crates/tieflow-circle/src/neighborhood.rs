//! The pairs that have met or have a common neighbour: the only ones that any score here can be positive for.

use rayon::prelude::*;

use crate::error::Error;
use crate::limits;
use crate::study::Study;

/// Nodes are walked from in this many blocks, whose results are combined in order.
const BLOCKS: usize = 64;

/// What is known of two nodes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Overlap {
    pub w_l: u32,
    pub w_cl: u32,
    /// Their records in this window and all before it, in a forecast.
    pub earlier: u32,
    pub common: u32,
    /// The sum of `1 / ln(degree)` over the common neighbours.
    pub adamic_adar: f64,
    /// The sum of `1 / degree`.
    pub resource_allocation: f64,
}

impl Overlap {
    /// The score of each predictor that is not fitted, in the order of [`Predictor`](crate::Predictor).
    pub fn scores(&self) -> [f64; 6] {
        let [w_cl, common, w_l, earlier] =
            [self.w_cl, self.common, self.w_l, self.earlier].map(f64::from);
        [w_cl, common, self.adamic_adar, self.resource_allocation, w_l, earlier]
    }
}

impl Study<'_> {
    /// The sum of the squared degrees.
    pub(crate) fn two_paths(&self) -> u64 {
        (0..self.graph.node_count()).map(|node| (self.graph.arcs(node).len() as u64).pow(2)).sum()
    }

    /// Folds, for each block of nodes `a`, every pair `a < b` that is an edge, has a common neighbour,
    /// or is in `earlier`, which may list some `b` with a count for each `a`.
    pub(crate) fn fold_overlaps<T: Send>(
        &self,
        earlier: &[Vec<(u32, u32)>],
        start: impl Fn() -> T + Sync,
        visit: impl Fn(&mut T, usize, usize, &Overlap) + Sync,
    ) -> Result<Vec<T>, Error> {
        let (graph, nodes) = (&self.graph, self.graph.node_count());
        let two_paths = self.two_paths();
        if two_paths > limits::TWO_PATHS {
            return Err(Error::TooManyTwoPaths(two_paths));
        }
        let walk = |(overlaps, touched): &mut (Vec<Overlap>, Vec<u32>), block: usize| {
            let mut result = start();
            for a in (block..nodes).step_by(BLOCKS).take_while(|_| !self.run.is_cancelled()) {
                for (&middle, &w_l) in graph.neighbors(a).iter().zip(graph.weights(a)) {
                    let ends = graph.neighbors(middle as usize);
                    let (adamic_adar, resource_allocation) =
                        ((ends.len() as f64).ln().recip(), (ends.len() as f64).recip());
                    let mut touch = |b: u32| {
                        let overlap = &overlaps[b as usize];
                        touched.extend((overlap.common | overlap.w_l == 0).then_some(b));
                    };
                    let ends = &ends[ends.partition_point(|&b| b as usize <= a)..];
                    ends.iter()
                        .copied()
                        .chain((middle as usize > a).then_some(middle))
                        .for_each(&mut touch);
                    if middle as usize > a {
                        overlaps[middle as usize].w_l = w_l;
                    }
                    for &b in ends {
                        let overlap = &mut overlaps[b as usize];
                        overlap.common += 1;
                        overlap.adamic_adar += adamic_adar;
                        overlap.resource_allocation += resource_allocation;
                    }
                }
                // The ego behind a circle link is a common neighbour, so these are all touched.
                self.linked
                    .weights
                    .above(a)
                    .iter()
                    .for_each(|pair| overlaps[pair.b as usize].w_cl = pair.count);
                for &(b, records) in earlier.get(a).into_iter().flatten() {
                    let overlap = &mut overlaps[b as usize];
                    touched.extend((overlap.common | overlap.w_l == 0).then_some(b));
                    overlap.earlier = records;
                }
                for b in touched.drain(..) {
                    visit(&mut result, a, b as usize, &std::mem::take(&mut overlaps[b as usize]));
                }
            }
            result
        };
        let buffers = || (vec![Overlap::default(); nodes], Vec::new());
        let blocks = (0..BLOCKS).into_par_iter().with_max_len(4);
        Ok(self.run.complete(|| blocks.map_init(buffers, walk).collect())?)
    }

    /// `CC_L`: the common neighbours of two nodes as a share of the neighbours of either.
    pub(crate) fn edge_clustering(&self, a: usize, b: usize, common: u32) -> f64 {
        let degrees = self.graph.neighbors(a).len() + self.graph.neighbors(b).len();
        f64::from(common) / (degrees - common as usize) as f64
    }
}
