//! Whether a power law fits at all: the test of Clauset, Shalizi and Newman (2009), section 4.1.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_distr::Binomial;
use rayon::prelude::*;
use tieflow_stats::{Run, Stream};

use super::{Distribution, PowerLaw};
use crate::numeric::jet::Jet;
use crate::numeric::special::zeta;
use crate::stage::Stage;

pub(super) const REPLICATES: usize = 250;
/// From this count on, rounding a continuous power law is good to a few parts in 10,000.
const SMOOTH: usize = 100;
/// No node has more edges, and it keeps the counts of a very flat law finite.
const LARGEST: f64 = 1e15;

impl Distribution {
    /// The share of the sets of counts drawn from the law that their own best law fits no better.
    pub(super) fn bootstrap_p(&self, law: &PowerLaw, run: &Run) -> f64 {
        let is_worse = |&replicate: &usize| {
            let drawn = self.draw(law, &mut Stage::Bootstrap.stream(run.seed, replicate));
            let fits_better = |first| {
                let gamma = drawn.exponent(first, run).at[0];
                drawn.distances(first, gamma).all(|distance| distance < law.ks)
            };
            !drawn.starts().take_while(|_| !run.is_cancelled()).any(fits_better)
        };
        let worse = (0..REPLICATES).into_par_iter().filter(is_worse).count();
        (worse + 1) as f64 / (REPLICATES + 1) as f64
    }

    /// As many counts again: below `xmin` as they were observed, and from there on by the law.
    fn draw(&self, law: &PowerLaw, stream: &mut Stream) -> Self {
        let observed = self.0.iter().enumerate().take_while(|(_, (count, _))| *count < law.xmin);
        let body = observed
            .map(|(k, &(count, _))| (count, 1.0 - self.nodes_from(k + 1) / self.nodes_from(k)));
        let from = |count| zeta(Jet::<0>::constant(law.gamma), count).value;
        let tail = (law.xmin..SMOOTH).map(|count| (count, 1.0 - from(count + 1) / from(count)));
        // Each count takes a binomial share of the nodes that have no smaller one.
        let (mut left, mut drawn) = (self.0[0].1, Vec::new());
        for (count, chance) in body.chain(tail) {
            let nodes = Binomial::new(left as u64, chance).map_or(0, |law| stream.sample(law));
            drawn.extend((nodes > 0).then_some((count, left)));
            left -= nodes as usize;
        }
        let (start, mut large) = (law.xmin.max(SMOOTH) as f64 - 0.5, BTreeMap::new());
        for _ in 0..left {
            let count = start * stream.random::<f64>().powf((1.0 - law.gamma).recip());
            *large.entry(count.min(LARGEST).round() as usize).or_insert(0) += 1;
        }
        for (count, nodes) in large {
            drawn.push((count, left));
            left -= nodes;
        }
        Self(drawn)
    }
}
