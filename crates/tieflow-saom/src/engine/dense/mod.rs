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
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use tieflow_stats::Stream;

use super::chooser::Chooser;
use super::ego::EgoTerms;
use super::lanes::{self, LANES, Lanes, Load, Residuals, binary, exp2, vectors_for, widen, zeros};
use super::multinomial::Multinomial;
use super::plan::Plan;
use crate::data::Restrictions;
use crate::effects::part::{Part, Walk};
use crate::model::Group;
use crate::model::backend::Changed;
use crate::state::{Ego, State, row_length};
use fixed::FixedTerms;
use keyed::{KeyedTable, KeyedTerms};
use local::{LocalPlan, LocalTerms};

/// Beyond this sum of the sizes of its terms, a log weight in `f32` would be too coarse.
const MOST_ABS: f32 = 150.0;
/// The total weight must leave room to compute with it.
const MOST_WEIGHT: f32 = 1e30;

pub(super) struct DensePlan<'m> {
    /// Each with its effect.
    fixed_parts: Vec<(usize, &'m Part)>,
    /// One for each of the group's periods.
    fixed: Vec<FixedTerms>,
    keyed: Vec<KeyedTable>,
    local: LocalPlan,
}

impl<'m> DensePlan<'m> {
    pub fn new(
        group: &Group,
        network: usize,
        direct: Vec<(usize, &'m Part)>,
        walks: Vec<(usize, Walk)>,
    ) -> Self {
        let (fixed_parts, keyed): (Vec<_>, _) =
            direct.into_iter().partition(|(_, part)| part.is_fixed());
        let starts = group.data.periods.iter().map(|period| &period.start);
        Self {
            fixed: starts.map(|start| FixedTerms::new(start, network, &fixed_parts)).collect(),
            fixed_parts,
            keyed: KeyedTable::of_parts(&keyed, &group.data.periods[0].start),
            local: LocalPlan::new(group, network, &keyed, walks),
        }
    }

    pub fn set(&mut self, group: &Group, network: usize, theta: &[f64]) {
        for (terms, period) in self.fixed.iter_mut().zip(&group.data.periods) {
            terms.set(&period.start, network, &self.fixed_parts, theta);
        }
        self.keyed.iter_mut().for_each(|table| table.set(theta));
        self.local.set(theta);
    }
}

pub(super) struct DenseChooser<'p> {
    plan: &'p Plan<'p>,
    own: &'p DensePlan<'p>,
    fixed: &'p FixedTerms,
    fixed_residuals: AVec<Lanes>,
    keyed: Vec<KeyedTerms<'p>>,
    local: LocalTerms<'p>,
    ego: EgoTerms<'p>,
    /// The sum of the terms that differ between alters, to base two.
    logs: AVec<Lanes>,
    /// Ego's ties, for a network without matrices; all zero between uses.
    named: AVec<i8>,
    multinomial: Multinomial,
    /// The weights of the dissolutions, summed lane by lane.
    dissolving: Lanes,
}

impl<'p> DenseChooser<'p> {
    pub fn new(plan: &'p Plan<'p>, own: &'p DensePlan<'p>, state: &State) -> Self {
        let ties = &state.networks[plan.network];
        let vectors = vectors_for(row_length(ties));
        Self {
            plan,
            own,
            fixed: &own.fixed[0],
            fixed_residuals: zeros(0),
            keyed: own.keyed.iter().map(|table| KeyedTerms::new(table, ties)).collect(),
            local: LocalTerms::new(&own.local, state, ties),
            ego: EgoTerms::new(&plan.ego),
            logs: zeros(vectors),
            named: avec![0; vectors * LANES],
            multinomial: Multinomial::new(vectors),
            dissolving: [0.0; LANES],
        }
    }

    /// Adds ego's terms for a new and for an existing tie, and writes the weights.
    #[inline(always)]
    fn exponentiate<S: Simd>(&mut self, simd: S, ego: &Ego, [create, keep]: [f32; 2]) {
        let matrix = ego.ties.matrices().map(|[outgoing, _]| outgoing.row(ego.actor));
        if matrix.is_none() {
            ego.outgoing().iter().for_each(|alter| self.named[alter] = 1);
        }
        let named = matrix.unwrap_or(&self.named).as_chunks().0;
        let zero = f32x16::splat(simd, 0.0);
        let (mut totals, mut dissolving) = (zero, zero);
        let outputs = self.multinomial.weights.iter_mut().zip(&mut *self.multinomial.down);
        for ((weights, down), (logs, named)) in outputs.zip(self.logs.iter().zip(named)) {
            let (logs, named) = (logs.load(simd), widen(simd, named).simd_gt(0));
            let weight = exp2(simd, named.select(f32x16::splat(simd, -keep) - logs, logs + create));
            named.select(-weight, weight).store_array(weights);
            dissolving += named.select(weight, zero);
            totals += weight;
            totals.store_array(down);
        }
        dissolving.store_array(&mut self.dissolving);
        self.multinomial.close(simd, totals, 1.0);
        if matrix.is_none() {
            ego.outgoing().iter().for_each(|alter| self.named[alter] = 0);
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
    restrictions.rule_out_unfixed(ego, 0..ego.ties.alter_count(), forbid);
}

impl Chooser for DenseChooser<'_> {
    fn reset(&mut self, period: usize, state: &State) {
        self.fixed = &self.own.fixed[period];
        self.fixed.reset(&mut self.fixed_residuals);
        self.keyed.iter_mut().for_each(|terms| terms.reset(state));
        self.local.reset(state);
        self.ego.reset();
    }

    #[inline(always)]
    fn refresh(&mut self, state: &State, node: usize, changed: Changed) {
        for terms in &mut self.keyed {
            terms.refresh(state, node, changed);
        }
        self.local.features.refresh(state, node, changed);
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, ego: &Ego, restrictions: &Restrictions) {
        // These come first, as they seldom need to wait for the last ministep's change.
        self.local.find(simd, ego);
        let (fixed, logs) = (self.fixed.logs(ego.actor), &mut *self.logs);
        let mut max_abs = self.fixed.max_abs;
        let (first, pairs) = self.keyed.as_rchunks();
        match first {
            [terms] => lanes::sum(simd, logs, [fixed, terms.logs(ego.actor)], false),
            _ => lanes::sum(simd, logs, [fixed], false),
        }
        for [a, b] in pairs {
            lanes::sum(simd, logs, [a.logs(ego.actor), b.logs(ego.actor)], true);
        }
        max_abs += self.keyed.iter().map(|terms| terms.max_abs).sum::<f32>();
        lanes::set(simd, logs, ego.blank(), f32::NEG_INFINITY);
        rule_out(simd, logs, ego, restrictions);
        max_abs += self.local.add(simd, logs);

        let [create, keep] = self.ego.weigh(ego);
        let [create, keep] = [binary(create), binary(keep)];
        max_abs += create.abs().max(keep.abs());
        let create = if restrictions.may_create(ego) { create } else { f32::NEG_INFINITY };
        self.exponentiate(simd, ego, [create, keep]);
        if !(max_abs < MOST_ABS && self.multinomial.total < MOST_WEIGHT) {
            let stay = self.weigh_precisely(ego, restrictions);
            self.multinomial.sum(simd, stay);
        }
    }

    fn probability(&self, choice: Option<usize>) -> f64 {
        self.multinomial.probability(choice)
    }

    #[inline(always)]
    fn draw<S: Simd>(&self, simd: S, stream: &mut Stream) -> Option<usize> {
        self.multinomial.draw(simd, stream)
    }

    #[inline(always)]
    fn score<S: Simd>(&mut self, simd: S, ego: &Ego, choice: Option<usize>) {
        // The outcome is added apart, so that the passes over the rows need not wait for the draw.
        let (scale, weights) = (self.multinomial.scale(), &*self.multinomial.weights);
        let sign = choice.map_or(0.0, |alter| 1.0_f32.copysign(weights.as_flattened()[alter]));
        let residuals = Residuals { scale, weights, chosen: choice.unwrap_or(ego.blank()), sign };
        self.local.score_rows(simd, residuals);
        if !self.own.fixed_parts.is_empty() {
            residuals.add_to(simd, self.fixed.residuals(&mut self.fixed_residuals, ego.actor));
        }
        for terms in &mut self.keyed {
            residuals.add_to(simd, terms.residuals(ego.actor));
        }
        let dissolving = self.dissolving.load(simd).reduce_sum();
        let new = scale * (self.multinomial.options() - dissolving) + sign.max(0.0);
        self.ego.score(ego, new.into(), (sign.min(0.0) - scale * dissolving).into());
        self.multinomial.settle_on(choice);
        self.local.score_lists(scale, self.multinomial.weights.as_flattened());
    }

    fn flush(&mut self, state: &State, scores: &mut [f64]) {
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
