//! Weighing all alters as one row.
//!
//! A tie's log weight is the sum of a fixed, some keyed, some local and an ego term. Residuals are
//! summed in the layout of the first two, and multiplied by the contributions once a period.

mod alters;
mod counter;
mod degrees;
mod features;
mod fixed;
mod keyed;
mod local;
mod program;
mod rows;
mod table;

use aligned_vec::AVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16};
use rand::RngExt;
use tieflow_graph::MOST_CHUNKS;
use tieflow_stats::Stream;

use super::ego::EgoTerms;
use super::lanes::{
    Block, Blocks, LANES, Lanes, Load, binary, block_mut, times_exp2, with_width, zeros,
};
use super::multinomial::{MOST_WEIGHT, Multinomial};
use super::plan::Plan;
use super::simd::{dispatch, level};
use crate::effects::part::Part;
use crate::model::Group;
use crate::model::backend::{Changed, Shapes, Toggled};
use crate::state::{Ego, State, row_length};
use alters::{Alters, Rules};
use fixed::FixedTerms;
use keyed::{KeyedTable, KeyedTerms};
use local::{LocalPlan, LocalTerms};

/// Beyond this sum of the sizes of its terms, a log weight in `f32` would be too coarse, and its
/// weight out of range.
const MOST_ABS: f32 = 125.0;

pub(super) struct DensePlan<'m> {
    /// Each with its effect.
    fixed_parts: Vec<(usize, &'m Part)>,
    /// One for each of the group's periods.
    fixed: Vec<FixedTerms>,
    /// Likewise, or one for all if no dummy multiplies them.
    keyed: Vec<Vec<KeyedTable>>,
    local: LocalPlan,
    /// By period.
    rules: Vec<Rules<'m>>,
}

impl<'m> DensePlan<'m> {
    pub fn new(group: &'m Group, network: usize, shapes: Shapes<'m>) -> Self {
        let fixed_parts: Vec<_> =
            shapes.direct.iter().copied().filter(|own| own.1.is_fixed()).collect();
        let keyed =
            group.periods.clone().take(if shapes.dummies.is_empty() { 1 } else { usize::MAX });
        let periods = group.data.periods.iter();
        Self {
            fixed: periods
                .clone()
                .map(|own| FixedTerms::new(&own.start, network, &fixed_parts))
                .collect(),
            fixed_parts,
            keyed: keyed.map(|m| KeyedTable::find_all(&shapes, m)).collect(),
            local: LocalPlan::new(group, network, shapes),
            rules: periods.map(|own| Rules::new(&own.networks[network].restrictions)).collect(),
        }
    }

    pub fn set(&mut self, group: &Group, network: usize, theta: &[f64]) {
        for (terms, period) in self.fixed.iter_mut().zip(&group.data.periods) {
            terms.set(&period.start, network, &self.fixed_parts, theta);
        }
        self.keyed.iter_mut().flatten().for_each(|table| table.set(theta));
        self.local.set(theta);
    }
}

pub(super) struct DenseChooser<'p> {
    /// The vector instructions of the processor at hand.
    level: Level,
    plan: &'p Plan<'p>,
    own: &'p DensePlan<'p>,
    fixed: &'p FixedTerms,
    fixed_residuals: AVec<Lanes>,
    keyed: Vec<KeyedTerms<'p>>,
    local: LocalTerms<'p>,
    ego: EgoTerms<'p>,
    alters: Alters<'p>,
    blocks: Blocks,
    /// The chunks in a row of the network's matrices; none if it has no matrices.
    chunks: usize,
    /// The first vector of the present ego's fixed terms.
    fixed_row: u32,
    /// The mean of ego's terms for a new and for an existing tie, and half their difference. All
    /// terms are logarithms to base two.
    ego_logs: [f32; 2],
    /// The sum of the largest sizes of the fixed and the keyed terms.
    tables_max_abs: f32,
    /// Bounds on that of the local terms, and of all others.
    max_abs: [f32; 2],
    multinomial: Multinomial,
    /// The weights of the dissolutions, summed lane by lane.
    dissolving: Lanes,
}

impl<'p> DenseChooser<'p> {
    pub fn new(plan: &'p Plan<'p>, own: &'p DensePlan<'p>, state: &State) -> Self {
        let ties = &state.networks[plan.network];
        let (alters, blocks) = (ties.alter_count(), Blocks::of_row(ties.alter_count()));
        let keyed =
            own.keyed[0].iter().map(|table| KeyedTerms::new(table, alters, blocks.vectors()));
        Self {
            level: level(),
            plan,
            own,
            fixed: &own.fixed[0],
            fixed_residuals: zeros(0),
            keyed: keyed.collect(),
            local: LocalTerms::new(&own.local, state, alters, blocks.vectors()),
            ego: EgoTerms::new(&plan.ego),
            alters: Alters::new(&own.rules[0], blocks.vectors()),
            blocks,
            chunks: ties.matrices().map_or(0, |[outgoing, _]| outgoing.chunks()),
            fixed_row: 0,
            ego_logs: [0.0; 2],
            tables_max_abs: 0.0,
            max_abs: [0.0; 2],
            multinomial: Multinomial::new(blocks.vectors()),
            dissolving: [0.0; LANES],
        }
    }

    /// Finds the terms of ego's options.
    #[inline(never)]
    pub fn find(&mut self, ego: &Ego) {
        dispatch!(self.level, move simd => self.find_with(simd, ego))
    }

    #[inline(always)]
    fn find_with<S: Simd>(&mut self, simd: S, ego: &Ego) {
        let [create, keep] = self.ego.weigh(ego);
        self.ego_logs = [create + keep, create - keep].map(|twice| binary(0.5 * twice));
        self.max_abs[1] = self.tables_max_abs + self.ego_logs[0].abs() + self.ego_logs[1].abs();
        self.fixed_row = self.fixed.row(ego.actor);
        for terms in &mut self.keyed {
            terms.find(ego.actor);
        }
        let bound = match self.chunks {
            1 => self.count::<S, 1>(simd, ego),
            2 => self.count::<S, 2>(simd, ego),
            3 => self.count::<S, 3>(simd, ego),
            4 => self.count::<S, MOST_CHUNKS>(simd, ego),
            _ => {
                self.alters.find_in_list(ego);
                Some(0)
            }
        };
        self.max_abs[0] = self.local.find(simd, ego, self.alters.signs(), bound);
    }

    #[inline(always)]
    fn count<S: Simd, const N: usize>(&mut self, simd: S, ego: &Ego) -> Option<u8> {
        self.alters.find_in_row(ego, self.local.counter.start::<S, N>(simd, ego));
        self.local.counter.run::<S, N>(simd, ego)
    }

    /// Weighs the options whose terms were found.
    #[inline(never)]
    pub fn weigh_found(&mut self) {
        dispatch!(self.level, move simd => self.weigh_with(simd))
    }

    #[inline(always)]
    fn weigh_with<S: Simd>(&mut self, simd: S) {
        with_width!(S, self.blocks, W => self.exponentiate::<S, W>(simd));
    }

    /// Sums an actor's weights, after finding them again if they are too extreme for `f32`.
    #[inline(always)]
    pub fn sum<S: Simd>(&mut self, simd: S, state: &State, actor: usize) {
        let totals = self.multinomial.down[self.blocks.vectors() - 1].load(simd);
        self.multinomial.close(simd, totals, 1.0);
        let [local, others] = self.max_abs;
        let are_precise = self.multinomial.total < MOST_WEIGHT
            && (local + others < MOST_ABS || self.local.max_abs() + others < MOST_ABS);
        if !are_precise {
            self.weigh_precisely(&state.ego(self.plan.network, actor));
        }
    }

    /// Writes the weights, and their running sums in each lane.
    #[inline(always)]
    fn exponentiate<S: Simd, const W: usize>(&mut self, simd: S) {
        let ([middle, half], zero) = (self.ego_logs, f32x16::splat(simd, 0.0));
        let (mut totals, mut signed_totals, mut first) = (zero, zero, 0);
        loop {
            let mut logs = Block::<S, W>::load(simd, &self.fixed.logs, self.fixed_row + first);
            logs.add(&Block([f32x16::splat(simd, middle); W]));
            for terms in &self.keyed {
                logs.add(&Block::load(simd, &terms.logs, terms.row + first));
            }
            self.local.add_to(simd, &mut logs, first);
            let signs = Block::<S, W>::load(simd, self.alters.signs(), first);
            for (log, &sign) in logs.0.iter_mut().zip(&signs.0) {
                *log = log.mul_add_precise(sign, half);
            }
            let weights = Block(times_exp2(simd, signs.0, logs.0));
            weights.store(&mut self.multinomial.weights, first);
            let down = block_mut::<_, W>(&mut self.multinomial.down, first);
            for (&weight, down) in weights.0.iter().zip(down) {
                (totals, signed_totals) = (totals + weight.abs(), signed_totals + weight);
                totals.store_array(down);
            }
            first += W as u32;
            if first as usize == self.blocks.vectors() {
                return ((totals - signed_totals) * 0.5).store_array(&mut self.dissolving);
            }
        }
    }

    /// Records the scores of the terms that are rows, once the weights are settled.
    #[inline(always)]
    fn score_rows<S: Simd, const W: usize>(&mut self, simd: S, scale: f32) {
        let mut first = 0;
        loop {
            let mut residuals = Block::<S, W>::load(simd, &self.multinomial.weights, first);
            for residual in &mut residuals.0 {
                *residual *= scale;
            }
            self.local.score_rows(&residuals, first);
            residuals.add_to(&mut self.fixed_residuals, self.fixed_row + first);
            for terms in &mut self.keyed {
                residuals.add_to(&mut terms.residuals, terms.row + first);
            }
            first += W as u32;
            if first as usize == self.blocks.vectors() {
                return;
            }
        }
    }

    /// Writes and sums the same weights from log weights in `f64`.
    #[cold]
    fn weigh_precisely(&mut self, ego: &Ego) {
        let mut logs = vec![0.0; row_length(ego.ties)];
        for (effect, theta) in self.plan.effects.iter().zip(&self.plan.theta) {
            logs.iter_mut()
                .zip(effect.changes(ego))
                .for_each(|(log, change)| *log += theta * change);
        }
        self.alters.rules.restrictions.forbid(ego, &mut logs, f64::NEG_INFINITY);
        let largest = logs.iter().copied().fold(0.0, f64::max);
        let weights = self.multinomial.weights.as_flattened_mut();
        weights.fill(0.0);
        weights
            .iter_mut()
            .zip(logs)
            .for_each(|(weight, log)| *weight = (log - largest).exp() as f32);
        self.dissolving.fill(0.0);
        for alter in ego.outgoing().iter() {
            self.dissolving[0] += weights[alter];
            weights[alter] = -weights[alter];
        }
        dispatch!(self.level, simd => self.multinomial.sum(simd, (-largest).exp() as f32))
    }

    pub fn reset(&mut self, period: usize, state: &State) {
        self.fixed = &self.own.fixed[period];
        self.fixed.reset(&mut self.fixed_residuals);
        let tables = self.own.keyed.get(period).unwrap_or(&self.own.keyed[0]);
        self.keyed.iter_mut().zip(tables).for_each(|(terms, table)| terms.reset(table, state));
        self.tables_max_abs =
            self.fixed.max_abs + tables.iter().map(|own| own.max_abs).sum::<f32>();
        self.alters.rules = &self.own.rules[period];
        self.local.reset(state);
        self.ego.reset();
    }

    /// See [`TieChooser::follow_node`](super::chooser::TieChooser::follow_node).
    #[inline(always)]
    pub fn follow_node(&mut self, state: &State, node: usize, changed: Changed) {
        if let Changed::Behavior(attribute) = changed {
            self.keyed.iter_mut().for_each(|terms| terms.follow(state, attribute, node));
        }
        self.local.follow_node(state, node, changed);
    }

    /// See [`TieChooser::follow_tie`](super::chooser::TieChooser::follow_tie).
    #[inline(always)]
    pub fn follow_tie(&mut self, state: &State, tie: Toggled) {
        self.local.follow_tie(state, tie);
    }

    /// See [`TieChooser::choose`](super::chooser::TieChooser::choose).
    pub fn choose(
        &mut self,
        ego: &Ego,
        stream: Option<&mut Stream>,
        scored: bool,
    ) -> Option<usize> {
        self.find(ego);
        self.weigh_found();
        dispatch!(self.level, simd => self.sum(simd, ego.state, ego.actor));
        let point = stream?.random();
        let choice = dispatch!(self.level, simd => self.draw(simd, point));
        if scored {
            self.score(choice);
        }
        choice
    }

    pub fn probability(&self, choice: Option<usize>) -> f64 {
        self.multinomial.probability(choice)
    }

    /// The choice that a uniform number in `[0, 1)` gives.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, uniform: f32) -> Option<usize> {
        self.multinomial.locate(simd, uniform * self.multinomial.total)
    }

    /// Records the scores of a choice. It uses up the weights.
    #[inline(never)]
    pub fn score(&mut self, choice: Option<usize>) {
        dispatch!(self.level, move simd => self.score_with(simd, choice))
    }

    #[inline(always)]
    fn score_with<S: Simd>(&mut self, simd: S, choice: Option<usize>) {
        let (scale, sign) = (self.multinomial.scale(), self.multinomial.settle_on(simd, choice));
        with_width!(S, self.blocks, W => self.score_rows::<S, W>(simd, scale));
        let dissolving = self.dissolving.load(simd).reduce_sum();
        let (made, broken) = (0.5 * (sign.abs() + sign), 0.5 * (sign.abs() - sign));
        let new = scale * (self.multinomial.options() - dissolving) + made;
        self.ego.score(new.into(), (-broken - scale * dissolving).into());
        if self.local.has_lists {
            self.local.score_lists(scale, self.multinomial.weights.as_flattened());
        }
    }

    pub fn flush(&mut self, state: &State, scores: &mut [f64]) {
        let (network, parts) = (self.plan.network, &self.own.fixed_parts);
        dispatch!(self.level, _simd => {
            self.fixed.flush(state, network, parts, &self.fixed_residuals, scores)
        });
        self.keyed.iter_mut().for_each(|terms| terms.flush(scores));
        self.local.flush(scores);
        self.ego.flush(scores);
    }
}
