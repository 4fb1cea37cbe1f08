//! The likelihood of any closing model, from the tables of one pass.

use rayon::prelude::*;
use tieflow_stats::{Cancelled, Run};

use super::grid::{Grid, Powers};
use super::rules::CLOSING_RULES;
use super::scan::{Block, Scanner, Scored};
use crate::comparison::Edges;
use crate::error::{Estimate, Reason};
use crate::history::History;
use crate::limits;
use crate::numeric::jet::{Jet, parallel_sum};
use crate::sample::{Sample, affordable, evenly, total_costs};
use crate::stage::Stage;

/// The edges in a block.
const BLOCK: usize = 256;
/// Each scanner follows the whole history, with memory of its own, so more would gain little.
const MOST_SCANNERS: usize = 8;

/// A closing model: the places in [`CLOSING_RULES`] of its two steps.
pub type Steps = [usize; 2];

/// What every closing model needs of a history.
pub struct Tables {
    grid: Grid,
    blocks: Vec<Block>,
    pub(super) sample: Option<Sample>,
}

impl Tables {
    /// Scans every edge, or past the [`limits`] a sample drawn with the run's seed.
    pub fn new(history: &History, run: &Run) -> Result<Estimate<Self>, Cancelled> {
        run.complete(|| Self::within_limits(history, run))
    }

    fn within_limits(history: &History, run: &Run) -> Estimate<Self> {
        let edges = history.edges_between_existing_nodes();
        let [look_ups, triangles, two_paths] =
            total_costs(&edges, run, |edge| costs(history, edge));
        if look_ups > limits::CLOSING_LOOK_UPS {
            return Err(Reason::TooDense);
        }
        let load = (edges.len() as f64 / limits::CLOSING_EDGES)
            .max(triangles / limits::CLOSING_TRIANGLES)
            .max(two_paths / limits::CLOSING_TWO_PATHS);
        Ok(Self::at_load(history, edges, load, run))
    }

    pub(super) fn at_load(history: &History, edges: Vec<u32>, load: f64, run: &Run) -> Self {
        let (edges, sample) = affordable(edges, load, Stage::ClosingSample.stream(run.seed, 0));
        let timelines = history.timelines();
        let degrees = (0..timelines.node_count()).map(|node| timelines.of(node).len());
        let longest_idle = history.counts().span_days as usize + 2;
        let grid = Grid::new(degrees.fold(longest_idle, usize::max));

        let (earlier, held_out) = edges
            .split_at(edges.partition_point(|&edge| (edge as usize) < history.held_out_from()));
        let chunks: Vec<_> = earlier.chunks(BLOCK).chain(held_out.chunks(BLOCK)).collect();
        let scanners = rayon::current_num_threads().min(MOST_SCANNERS);
        let scan = |first: usize| {
            let mut scanner = Scanner::new(history, &grid);
            let own = chunks.iter().enumerate().skip(first).step_by(scanners);
            own.map(|(place, edges)| (place, scanner.block(edges, run))).collect::<Vec<_>>()
        };
        let mut blocks: Vec<_> = (0..scanners).into_par_iter().flat_map_iter(scan).collect();
        blocks.sort_unstable_by_key(|&(place, _)| place);
        Self { blocks: blocks.into_iter().map(|(_, block)| block).collect(), grid, sample }
    }

    /// The log-likelihood of the closing edges under a model, with an exponent for each step.
    ///
    /// # Panics
    /// If a step is not a place in [`CLOSING_RULES`].
    pub fn loglik(&self, steps: Steps, taus: [f64; 2]) -> f64 {
        self.likelihood(steps, taus, Edges::All, &Run::new()).value
    }

    pub(super) fn likelihood(
        &self,
        steps: Steps,
        taus: [f64; 2],
        edges: Edges,
        run: &Run,
    ) -> Jet<2> {
        let powers = taus.map(|tau| self.grid.powers(tau));
        let blocks: Vec<_> =
            self.blocks.iter().filter(|block| edges.include(block.is_held_out)).collect();
        parallel_sum(&blocks, run, |block| {
            block.probabilities(steps, &powers).flatten().map(Jet::ln).sum()
        })
    }

    /// Every edge that was scored, with whether it is held out.
    pub(super) fn edges(&self) -> impl Iterator<Item = (&Scored, bool)> {
        self.blocks
            .iter()
            .flat_map(|block| block.edges.iter().map(|edge| (edge, block.is_held_out)))
    }

    /// The probability of each of those edges; zero if it closed no triangle.
    pub(super) fn probabilities(&self, steps: Steps, taus: [f64; 2]) -> Vec<f64> {
        let powers = taus.map(|tau| self.grid.powers(tau));
        let all = self.blocks.iter().flat_map(|block| block.probabilities(steps, &powers));
        all.map(|probability| probability.map_or(0.0, |jet| jet.value)).collect()
    }
}

impl Block {
    /// For each closing edge, the sum over common friends `w` of `P(w | source) P(target | w)`.
    fn probabilities<'a>(
        &'a self,
        steps: Steps,
        powers: &'a [Powers; 2],
    ) -> impl Iterator<Item = Option<Jet<2>>> + 'a {
        let rules = steps.map(|step| &CLOSING_RULES[step]);
        let [mut first_totals, second_totals] =
            [0, 1].map(|k| powers[k].totals(&self.sums[k][steps[k]]));
        let mut paths = self.paths.iter().zip(second_totals);
        self.edges.iter().map(move |edge| {
            let share = Jet::ONE / (edge.paths > 0).then(|| first_totals.next())??;
            let path = |([friend, target], total): (&[_; 2], Jet<1>)| {
                (powers[0].weight(rules[0], friend) * share)
                    .outer(powers[1].weight(rules[1], target) / total)
            };
            Some(paths.by_ref().take(edge.paths as usize).map(path).sum())
        })
    }
}

/// An edge's look-ups for common friends, its triangles, and about the two-paths that it walks.
fn costs(history: &History, now: u32) -> [f64; 3] {
    let edge = history.edges[now as usize];
    let [friends, others] =
        [edge.source, edge.target].map(|end| history.neighbors_before(end, now));
    let triangles = history.common_friends([edge.source, edge.target], now).count();
    let onward =
        |node: u32| if triangles > 0 { history.neighbors_before(node, now).len() } else { 1 };
    let two_paths = evenly(friends, 64).map(|(arc, weight)| weight * onward(arc.partner) as f64);
    [friends.len().min(others.len()) as f64, triangles as f64, two_paths.sum()]
}
