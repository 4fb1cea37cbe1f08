//! Weighing all alters as one row.
//!
//! A tie's log weight is the sum of a fixed, some keyed, some local and an ego term. Residuals are
//! summed in the layout of the first two, and multiplied by the contributions once a period.

mod counter;
mod features;
mod fixed;
mod keyed;
mod local;
mod program;

use aligned_vec::{AVec, avec};
use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16, i32x16};
use tieflow_stats::Stream;

use super::ego::EgoTerms;
use super::lanes::{
    Block, LANES, Lanes, Load, Width, binary, dispatch, exp2, lanes_at, widen, with_width, zeros,
};
use super::multinomial::{MOST_WEIGHT, Multinomial};
use super::plan::Plan;
use crate::data::Restrictions;
use crate::effects::part::Part;
use crate::model::Group;
use crate::model::backend::{Changed, Shapes};
use crate::state::{Ego, State, row_length};
use fixed::FixedTerms;
use keyed::{KeyedTable, KeyedTerms};
use local::{LocalPlan, LocalTerms};

/// Beyond this sum of the sizes of its terms, a log weight in `f32` would be too coarse.
const MOST_ABS: f32 = 150.0;

pub(super) struct DensePlan<'m> {
    /// Each with its effect.
    fixed_parts: Vec<(usize, &'m Part)>,
    /// One for each of the group's periods.
    fixed: Vec<FixedTerms>,
    /// Likewise, or one for all if no dummy multiplies them.
    keyed: Vec<Vec<KeyedTable>>,
    local: LocalPlan,
}

impl<'m> DensePlan<'m> {
    pub fn new(group: &Group, network: usize, shapes: Shapes<'m>) -> Self {
        let Shapes { direct, walks, if_named, dummies, .. } = shapes;
        let (fixed_parts, keyed): (Vec<_>, Vec<_>) =
            direct.into_iter().partition(|(_, part)| part.is_fixed());
        let tables =
            KeyedTable::of_parts(&keyed, (network, &if_named), &group.data.periods[0].start);
        let periods = group.periods.clone().take(if dummies.is_empty() { 1 } else { usize::MAX });
        let in_period = |m| tables.iter().map(|table| table.in_period(m, &dummies)).collect();
        let starts = group.data.periods.iter().map(|period| &period.start);
        Self {
            fixed: starts.map(|start| FixedTerms::new(start, network, &fixed_parts)).collect(),
            fixed_parts,
            keyed: periods.map(in_period).collect(),
            local: LocalPlan::new(group, network, &keyed, walks),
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
    width: Width,
    /// The first vector of the present ego's fixed terms.
    fixed_row: usize,
    /// If some alters need more than whole rows give: the fixed terms with the listed ones, and
    /// with the changes that are not allowed ruled out. All terms are logarithms to base two.
    logs: AVec<Lanes>,
    has_exceptions: bool,
    /// Ego's terms for a new and for an existing tie.
    ego_logs: [f32; 2],
    /// The sum of the largest sizes of all terms.
    max_abs: f32,
    /// Ego's ties, for a network without matrices; all zero between uses.
    named: AVec<i8>,
    multinomial: Multinomial,
    /// The weights of the dissolutions, summed lane by lane.
    dissolving: Lanes,
}

impl<'p> DenseChooser<'p> {
    pub fn new(plan: &'p Plan<'p>, own: &'p DensePlan<'p>, state: &State) -> Self {
        let ties = &state.networks[plan.network];
        let (width, vectors) = Width::of_row(row_length(ties));
        Self {
            level: Level::new(),
            plan,
            own,
            fixed: &own.fixed[0],
            fixed_residuals: zeros(0),
            keyed: own.keyed[0].iter().map(|table| KeyedTerms::new(table, ties)).collect(),
            local: LocalTerms::new(&own.local, state, ties),
            ego: EgoTerms::new(&plan.ego),
            width,
            fixed_row: 0,
            logs: zeros(vectors),
            has_exceptions: false,
            ego_logs: [0.0; 2],
            max_abs: 0.0,
            named: avec![0; vectors * LANES],
            multinomial: Multinomial::new(vectors),
            dissolving: [0.0; LANES],
        }
    }

    /// Finds the terms of ego's options.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, ego: &Ego, restrictions: &Restrictions) {
        let mut max_abs = self.fixed.max_abs + self.local.find(simd, ego, self.width);
        self.fixed_row = self.fixed.row(ego.actor);
        for terms in &mut self.keyed {
            terms.find(ego.actor);
            max_abs += terms.max_abs;
        }
        self.has_exceptions = self.local.has_lists || restrictions.rules_out_any(ego);
        if self.has_exceptions {
            let (logs, fixed) = (&mut *self.logs, &self.fixed.logs[self.fixed_row..]);
            for (logs, fixed) in logs.iter_mut().zip(fixed) {
                // The sum keeps this from becoming a call to copy memory.
                (fixed.load(simd) + 0.0).store_array(logs);
            }
            rule_out(simd, logs, ego, restrictions);
            if self.local.has_lists {
                max_abs += self.local.add_lists(logs.as_flattened_mut());
            }
        }
        let [create, keep] = self.ego.weigh(ego);
        let [create, keep] = [binary(create), binary(keep)];
        self.max_abs = max_abs + create.abs().max(keep.abs());
        self.ego_logs =
            [if restrictions.may_create(ego) { create } else { f32::NEG_INFINITY }, keep];
    }

    /// Weighs the options whose terms were found.
    #[inline(always)]
    pub fn weigh_found<S: Simd>(&mut self, simd: S, ego: &Ego, restrictions: &Restrictions) {
        let has_matrix = ego.ties.matrices().is_some();
        if !has_matrix {
            ego.outgoing().iter().for_each(|alter| self.named[alter] = 1);
        }
        let totals = with_width!(self.width, W => self.exponentiate::<S, W>(simd, ego));
        self.multinomial.close(simd, totals, 1.0);
        if !has_matrix {
            ego.outgoing().iter().for_each(|alter| self.named[alter] = 0);
        }
        if !(self.max_abs < MOST_ABS && self.multinomial.total < MOST_WEIGHT) {
            let stay = self.weigh_precisely(ego, restrictions);
            self.multinomial.sum(simd, stay);
        }
    }

    /// Writes the weights, and returns their sum in each lane.
    #[inline(always)]
    fn exponentiate<S: Simd, const W: usize>(&mut self, simd: S, ego: &Ego) -> f32x16<S> {
        let matrix = ego.ties.matrices().map(|[outgoing, _]| outgoing.row(ego.actor));
        let named: &[[i8; LANES]] = matrix.unwrap_or(&self.named).as_chunks().0;
        let start =
            if self.has_exceptions { &self.logs } else { &self.fixed.logs[self.fixed_row..] };
        let ([create, keep], blank, zero) = (self.ego_logs, ego.blank(), f32x16::splat(simd, 0.0));
        let (mut totals, mut dissolving) = (zero, zero);
        let Multinomial { weights, down, .. } = &mut self.multinomial;
        let outputs = weights.as_chunks_mut::<W>().0.iter_mut().zip(down.as_chunks_mut::<W>().0);
        for (block, (weights, down)) in outputs.enumerate() {
            let first = block * W;
            let (mut logs, mut kept) =
                (Block::<S, W>::load(simd, start, first), Block([zero + keep; W]));
            for terms in &self.keyed {
                logs.add(&Block::load(simd, &terms.logs, terms.row + first));
                if let Some(row) = terms.named_row {
                    kept.add(&Block::load(simd, &terms.logs, row + first));
                }
            }
            self.local.add_rows(simd, &mut logs, first);
            let (named, blank) = (&named[first..first + W], lanes_at::<S, W>(simd, first, blank));
            for k in 0..W {
                let (logs, named) = (logs.0[k], widen(simd, &named[k]).simd_gt(0));
                let weight = exp2(simd, named.select(-kept.0[k] - logs, logs + create));
                let weight = blank[k].select(zero, weight);
                named.select(-weight, weight).store_array(&mut weights[k]);
                dissolving += named.select(weight, zero);
                totals += weight;
                totals.store_array(&mut down[k]);
            }
        }
        dissolving.store_array(&mut self.dissolving);
        totals
    }

    /// Records the scores of the terms that are rows. The chosen alter's residual gains `sign`.
    #[inline(always)]
    fn score_rows<S: Simd, const W: usize>(&mut self, simd: S, chosen: usize, sign: f32) {
        let (scale, zero) = (self.multinomial.scale(), f32x16::splat(simd, 0.0));
        for (block, weights) in self.multinomial.weights.as_chunks::<W>().0.iter().enumerate() {
            let (first, weights) = (block * W, Block::<S, W>::load(simd, weights, 0));
            let (mut residuals, chosen) = (Block([zero; W]), lanes_at::<S, W>(simd, first, chosen));
            for ((residual, weights), chosen) in residuals.0.iter_mut().zip(&weights.0).zip(chosen)
            {
                let outcome = chosen.select(f32x16::splat(simd, sign), zero);
                *residual = weights.mul_add_precise(scale, outcome);
            }
            self.local.score_rows(simd, &residuals, first);
            residuals.add_to(&mut self.fixed_residuals, self.fixed_row + first);
            for terms in &mut self.keyed {
                residuals.add_to(&mut terms.residuals, terms.row + first);
                if let Some(row) = terms.named_row {
                    let mut existing = Block([zero; W]);
                    for k in 0..W {
                        // The sign tells an existing tie, even if its weight is zero.
                        let bits: i32x16<S> = weights.0[k].bitcast();
                        existing.0[k] = bits.simd_lt(0).select(residuals.0[k], zero);
                    }
                    existing.add_to(&mut terms.residuals, row + first);
                }
            }
        }
    }

    /// Writes the same weights for parameters too extreme for `f32`, and returns that of no change.
    #[cold]
    fn weigh_precisely(&mut self, ego: &Ego, restrictions: &Restrictions) -> f32 {
        let mut logs = vec![0.0; row_length(ego.ties)];
        for (effect, theta) in self.plan.effects.iter().zip(&self.plan.theta) {
            logs.iter_mut()
                .zip(effect.changes(ego))
                .for_each(|(log, change)| *log += theta * change);
        }
        restrictions.forbid(ego, &mut logs, f64::NEG_INFINITY);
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
        (-largest).exp() as f32
    }
}

/// Makes the log weights of the changes that are not allowed minus infinity, once those of
/// dissolutions are negated.
#[inline(always)]
fn rule_out<S: Simd>(simd: S, logs: &mut [Lanes], ego: &Ego, restrictions: &Restrictions) {
    let fixed = &restrictions.fixed;
    let matrices = ego.ties.matrices().zip(fixed.matrices()).filter(|_| fixed.tie_count() > 0);
    if let Some(([named, _], [fixed, _])) = matrices {
        let [named, fixed] = [named, fixed].map(|matrix| matrix.row(ego.actor).as_chunks().0);
        let never = f32x16::splat(simd, f32::INFINITY);
        for (logs, (named, fixed)) in logs.iter_mut().zip(named.iter().zip(fixed)) {
            let never = widen(simd, named).simd_gt(0).select(never, -never);
            widen(simd, fixed).simd_gt(0).select(never, logs.load(simd)).store_array(logs);
        }
    }
    let cells = logs.as_flattened_mut();
    let mut forbid =
        |alter| cells[alter] = if ego.names(alter) { f32::INFINITY } else { f32::NEG_INFINITY };
    if matrices.is_none() {
        restrictions.structural(ego, &mut forbid);
    }
    restrictions.absent(ego, &mut forbid);
    restrictions.rule_out_by_ties(ego, 0..ego.ties.alter_count(), forbid);
}

impl DenseChooser<'_> {
    pub fn reset(&mut self, period: usize, state: &State) {
        self.fixed = &self.own.fixed[period];
        self.fixed.reset(&mut self.fixed_residuals);
        let tables = self.own.keyed.get(period).unwrap_or(&self.own.keyed[0]);
        self.keyed.iter_mut().zip(tables).for_each(|(terms, table)| terms.reset(table, state));
        self.local.reset(state);
        self.ego.reset();
    }

    #[inline(always)]
    pub fn refresh(&mut self, state: &State, node: usize, changed: Changed) {
        for terms in &mut self.keyed {
            terms.refresh(state, node, changed);
        }
        self.local.features.refresh(state, node, changed);
    }

    /// See [`TieChooser::choose`](super::chooser::TieChooser::choose).
    pub fn choose(
        &mut self,
        ego: &Ego,
        restrictions: &Restrictions,
        stream: Option<&mut Stream>,
        scored: bool,
    ) -> Option<usize> {
        dispatch!(self.level, simd => {
            self.find(simd, ego, restrictions);
            self.weigh_found(simd, ego, restrictions);
            let choice = self.draw(simd, stream?);
            if scored {
                self.score_with(simd, ego, choice);
            }
            choice
        })
    }

    pub fn score(&mut self, ego: &Ego, choice: Option<usize>) {
        dispatch!(self.level, simd => self.score_with(simd, ego, choice))
    }

    pub fn probability(&self, choice: Option<usize>) -> f64 {
        self.multinomial.probability(choice)
    }

    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, stream: &mut Stream) -> Option<usize> {
        self.multinomial.draw(simd, stream)
    }

    #[inline(always)]
    pub fn score_with<S: Simd>(&mut self, simd: S, ego: &Ego, choice: Option<usize>) {
        let (scale, weights) = (self.multinomial.scale(), self.multinomial.weights.as_flattened());
        let sign = choice.map_or(0.0, |alter| 1.0_f32.copysign(weights[alter]));
        with_width!(self.width, W => self.score_rows::<S, W>(simd, choice.unwrap_or(0), sign));
        let dissolving = self.dissolving.load(simd).reduce_sum();
        let new = scale * (self.multinomial.options() - dissolving) + sign.max(0.0);
        self.ego.score(ego, new.into(), (sign.min(0.0) - scale * dissolving).into());
        if self.local.has_lists {
            self.multinomial.settle_on(choice);
            self.local.score_lists(scale, self.multinomial.weights.as_flattened());
        }
    }

    pub fn flush(&mut self, state: &State, scores: &mut [f64]) {
        self.fixed.flush(
            state,
            self.plan.network,
            &self.own.fixed_parts,
            &self.fixed_residuals,
            scores,
        );
        self.keyed.iter_mut().for_each(|terms| terms.flush(scores));
        self.local.flush(scores);
        self.ego.flush(scores);
    }
}
