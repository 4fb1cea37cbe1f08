//! Attachment with a free weight for each bin of degree or age, by the minorise-maximise iteration
//! of Pham, Sheridan and Shimodaira (2015).

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::Run;

use super::replay::{End, Replay};
use crate::error::{Estimate, Reason};
use crate::numeric::bins;

const MOST_ROUNDS: usize = 2000;
/// The iteration ends when each bin expects its edges to within this share.
const TOLERANCE: f64 = 1e-5;

/// One bin of a kernel.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct KernelBin {
    /// Its least degree or age.
    pub from: usize,
    /// Its greatest.
    pub to: usize,
    /// The edges whose target was in it.
    pub edges: usize,
    /// The weight of a node in it, relative to the first bin that has edges.
    pub weight: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum By {
    Degree,
    Age,
}

/// One round's sums. Bin 0 is for nodes that do not exist yet, and weighs nothing.
struct Round<'a> {
    weights: &'a [f64],
    nodes: Vec<f64>,
    total: f64,
    /// The sum of `1 / total` over the edges so far.
    inverse_totals: f64,
    /// For each bin, the sum over edges of `nodes / total`, less its present nodes times `inverse_totals`.
    exposures: Vec<f64>,
    edges: Vec<usize>,
}

impl Round<'_> {
    #[inline]
    fn add_nodes(&mut self, bin: usize, count: f64) {
        self.nodes[bin] += count;
        self.total += count * self.weights[bin];
        self.exposures[bin] -= count * self.inverse_totals;
    }
}

impl Replay {
    pub(super) fn kernel(&self, by: By, run: &Run) -> Estimate<Vec<KernelBin>> {
        let bins = match by {
            By::Degree => bins::geometric(self.largest_degree, 1.5),
            By::Age => {
                bins::geometric(self.days.last().map_or(0, |day| day.number as usize + 1), 1.5)
            }
        };
        let places = (1..).zip(&bins).flat_map(|(place, bin)| bin.clone().map(move |_| place));
        let bin_of: Vec<u8> = std::iter::once(0).chain(places).collect();
        let mut weights: Vec<_> = (0..=bins.len()).map(|bin| f64::from(bin > 0)).collect();
        for _ in (0..MOST_ROUNDS).take_while(|_| !run.is_cancelled()) {
            let (edges, exposures) = self.round(by, &bins, &bin_of, &weights);
            let better = |k: usize| if edges[k] > 0 { edges[k] as f64 / exposures[k] } else { 0.0 };
            let is_done =
                (0..weights.len()).all(|k| (better(k) - weights[k]).abs() <= TOLERANCE * better(k));
            weights = (0..weights.len()).map(better).collect();
            if is_done {
                let unit = weights.iter().copied().find(|&weight| weight > 0.0).unwrap_or(1.0);
                let at_risk = (1..).zip(bins).filter(|&(k, _)| exposures[k] > 1e-9 * exposures[1]);
                let describe = |(k, bin): (usize, RangeInclusive<usize>)| KernelBin {
                    from: *bin.start(),
                    to: *bin.end(),
                    edges: edges[k],
                    weight: weights[k] / unit,
                };
                return Ok(at_risk.map(describe).collect());
            }
        }
        Err(Reason::NoMaximum)
    }

    /// Each bin's edges and exposure.
    fn round(
        &self,
        by: By,
        bins: &[RangeInclusive<usize>],
        bin_of: &[u8],
        weights: &[f64],
    ) -> (Vec<usize>, Vec<f64>) {
        let zeros = vec![0.0; weights.len()];
        let mut round = Round {
            weights,
            nodes: zeros.clone(),
            total: 0.0,
            inverse_totals: 0.0,
            exposures: zeros,
            edges: vec![0; weights.len()],
        };
        // The nodes born before each day with edges, and how many of those days are past each bin.
        let (mut born_before, mut older_cohorts) = (vec![0.0], vec![0; bins.len()]);
        for (today, day) in self.days.iter().enumerate() {
            let age = |cohort: usize| (day.number + 1 - self.days[cohort].number) as usize;
            let mut born = born_before[today];
            if by == By::Age {
                let mut not_younger = born;
                for (k, (bin, cohorts)) in bins.iter().zip(&mut older_cohorts).enumerate() {
                    *cohorts +=
                        (*cohorts..today).take_while(|&cohort| age(cohort) > *bin.end()).count();
                    round
                        .add_nodes(k + 1, not_younger - born_before[*cohorts] - round.nodes[k + 1]);
                    not_younger = born_before[*cohorts];
                }
            }
            let bin = |end: End, gained: u32| match (by, end.degree + gained) {
                (By::Age, 1..) => usize::from(bin_of[age(end.cohort as usize)]),
                (_, degree) => usize::from(bin_of[degree as usize]),
            };
            for &[source, target] in &self.ends[day.edges.clone()] {
                round.add_nodes(bin(source, 0), -1.0);
                if target.degree > 0 {
                    round.inverse_totals += round.total.recip();
                    round.edges[bin(target, 0)] += 1;
                }
                round.add_nodes(bin(target, 0), -1.0);
                round.add_nodes(bin(source, 1), 1.0);
                round.add_nodes(bin(target, 1), 1.0);
                born += f64::from(source.degree == 0) + f64::from(target.degree == 0);
            }
            born_before.push(born);
        }
        let exposures = round.exposures.iter().zip(&round.nodes);
        (
            round.edges,
            exposures.map(|(exposure, nodes)| exposure + nodes * round.inverse_totals).collect(),
        )
    }
}
