//! The terms of the log weights that depend on the ties.

mod plan;

use aligned_vec::AVec;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use tieflow_graph::CHUNK;

use super::counter::Counter;
use super::degrees::Degrees;
use super::features::FeatureRows;
use super::program::Register;
use super::rows::Row;
use crate::effects::neighborhood::Near;
use crate::effects::part::Part;
use crate::effects::paths::Paths;
use crate::engine::lanes::{Block, LANES, Lanes, Load, zeros};
use crate::engine::simd::{dispatch, level};
use crate::engine::walks::Walks;
use crate::model::backend::{Changed, Toggled};
use crate::state::{Ego, State};
use plan::Counted;
pub(super) use plan::LocalPlan;

pub(super) struct LocalTerms<'p> {
    plan: &'p LocalPlan,
    degrees: Degrees<'p>,
    pub counter: Counter<'p>,
    features: FeatureRows<'p>,
    /// The rows of the linear counts, which come straight from their registers.
    linear: Vec<(Row, Register)>,
    /// Those that each ministep fills: of the tabulated and the moderated counts, of the overlaps, of
    /// the walks that are rows and of the parts that read features.
    filled: Vec<Row>,
    /// Whether any walk is always listed.
    always_lists: bool,
    row: Near,
    walks: Walks<'p>,
    /// Whether any walk was listed for the present ego, and the sum of those terms.
    pub has_lists: bool,
    listed: AVec<Lanes>,
    listed_max_abs: f32,
    /// Each effect's score from those so far in the period.
    scores: Vec<f64>,
}

impl<'p> LocalTerms<'p> {
    pub fn new(plan: &'p LocalPlan, state: &State, alters: usize, vectors: usize) -> Self {
        let linear = plan.linear.iter().map(|c| (Row::new(c.effect, vectors), c.register));
        let filled = (plan.tabulated.iter().map(|c| c.effect))
            .chain(plan.moderated.iter().map(|c| c.effect))
            .chain(plan.overlaps.iter().copied())
            .chain(plan.rows.iter().map(|row| row.0))
            .chain(plan.features.effects())
            .map(|effect| Row::new(effect, vectors));
        Self {
            plan,
            degrees: Degrees::new(&plan.degrees, alters, vectors),
            counter: Counter::new(&plan.program),
            features: FeatureRows::new(&plan.features, alters),
            linear: linear.collect(),
            filled: filled.collect(),
            always_lists: plan.listed.len() > plan.counted(),
            row: Near::default(),
            walks: Walks::new(&plan.listed, state),
            has_lists: false,
            listed: zeros(vectors),
            listed_max_abs: 0.0,
            scores: vec![0.0; plan.theta.len()],
        }
    }

    pub fn reset(&mut self, state: &State) {
        self.features.reset(state);
        let LocalPlan { theta, linear, .. } = self.plan;
        self.degrees.reset(state, theta);
        for ((row, _), counted) in self.linear.iter_mut().zip(linear) {
            row.reset(counted.weighting.each, theta);
        }
        self.filled.iter_mut().for_each(|row| row.reset(1.0, theta));
        self.scores.fill(0.0);
    }

    fn rows(&mut self) -> impl Iterator<Item = &mut Row> {
        self.degrees
            .rows()
            .chain(self.linear.iter_mut().map(|own| &mut own.0))
            .chain(&mut self.filled)
    }

    #[inline(always)]
    pub fn follow_node(&mut self, state: &State, node: usize, changed: Changed) {
        self.features.refresh(state, &[node], changed);
    }

    #[inline(always)]
    pub fn follow_tie(&mut self, state: &State, tie: Toggled) {
        self.degrees.follow(state, tie);
        self.features.refresh(state, &[tie.alter, tie.actor], Changed::Ties);
    }

    /// Finds the other contributions, given the alters' signs, and the bound on the counts if they
    /// hold. Returns a bound on the sum of the sizes of the terms.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        ego: &Ego,
        signs: &[[i8; LANES]],
        bound: Option<u8>,
    ) -> f32 {
        self.degrees.find(simd, signs);
        let [binary, others] = self.plan.linear_sizes;
        let mut max_abs = self.degrees.max_abs + binary + others * f32::from(bound.unwrap_or(0));
        self.has_lists = self.always_lists || bound.is_none();
        if self.has_lists {
            self.list(ego, if bound.is_some() { self.plan.counted() } else { 0 });
            max_abs += self.listed_max_abs;
        }
        if !self.filled.is_empty() {
            max_abs += self.fill_rows(simd, ego, bound.unwrap_or(0));
        }
        max_abs
    }

    /// The least such bound that the terms allow, once they were added.
    #[cold]
    pub fn max_abs(&mut self) -> f32 {
        let of_rows: f32 =
            self.rows().map(|row| dispatch!(level(), simd => row.max_abs(simd))).sum();
        of_rows + if self.has_lists { self.listed_max_abs } else { 0.0 }
    }

    /// Sums the terms of all but the last `skipped` walks.
    #[inline(never)]
    fn list(&mut self, ego: &Ego, skipped: usize) {
        self.walks.run(ego, skipped);
        let logs = self.listed.as_flattened_mut();
        logs.fill(0.0);
        self.listed_max_abs = 0.0;
        for (effect, values, alters) in self.walks.lists(self.walks.alters()) {
            let (theta, mut largest) = (self.plan.theta[effect], 0);
            for (&alter, &value) in alters.iter().zip(values) {
                let value = value as f32;
                logs[alter as usize] += theta * value;
                largest = value.abs().to_bits().max(largest);
            }
            self.listed_max_abs += theta.abs() * f32::from_bits(largest);
        }
    }

    /// Adds the terms to a block of the log weights.
    #[inline(always)]
    pub fn add_to<S: Simd, const W: usize>(&mut self, simd: S, logs: &mut Block<S, W>, first: u32) {
        for row in self.degrees.rows() {
            row.add_to(logs, first);
        }
        for (row, register) in &mut self.linear {
            row.add_counts_to(logs, first, (&self.counter, *register));
        }
        for row in &self.filled {
            row.add_to(logs, first);
        }
        if self.has_lists {
            logs.add(&Block::load(simd, &self.listed, first));
        }
    }

    /// Returns the sum of the largest sizes of their terms.
    #[inline(always)]
    fn fill_rows<S: Simd>(&mut self, simd: S, ego: &Ego, bound: u8) -> f32 {
        let (plan, mut max_abs) = (self.plan, 0.0);
        let mut rows = self.filled.iter_mut();
        for Counted { register, weighting: (table, moderators), .. } in &plan.tabulated {
            let Some(row) = rows.next() else { break };
            let factor = if moderators.is_empty() { 1.0 } else { moderation(moderators, ego) };
            let counts = (self.counter.counts(*register), bound);
            max_abs += row.theta.abs() * table.fill(simd, factor, counts, &mut row.values);
        }
        for Counted { register, weighting: (each, moderators), .. } in &plan.moderated {
            let Some(row) = rows.next() else { break };
            let factor = each * moderation(moderators, ego);
            for (values, counts) in row.values.iter_mut().zip(self.counter.counts(*register)) {
                (counts.load(simd) * factor).store_array(values);
            }
            max_abs += (row.theta * factor).abs() * f32::from(bound);
        }
        for _ in &plan.overlaps {
            let Some(row) = rows.next() else { break };
            max_abs += row.theta.abs() * sum_overlaps(simd, ego, &mut row.values);
        }
        let others = rows.into_slice();
        if others.is_empty() {
            return max_abs;
        }
        let (walked, featured) = others.split_at_mut(plan.rows.len());
        if !featured.is_empty() {
            self.features.fill(ego, |part, values| narrow(values, &mut featured[part].values));
        }
        for ((_, walk), row) in plan.rows.iter().zip(walked) {
            self.row.clear();
            (walk.run)(ego, &Paths::default(), &mut self.row);
            narrow(self.row.entries().1, &mut row.values);
        }
        for row in others {
            max_abs += row.max_abs(simd);
        }
        max_abs
    }

    /// Records the scores of a block of the contributions that are rows.
    #[inline(always)]
    pub fn score_rows<S: Simd, const W: usize>(&mut self, residuals: &Block<S, W>, first: u32) {
        for row in self.degrees.rows() {
            row.score(residuals, first);
        }
        for (row, _) in &mut self.linear {
            row.score(residuals, first);
        }
        for row in &mut self.filled {
            row.score(residuals, first);
        }
    }

    /// Records the others, given each alter's residual over `scale`.
    #[inline(never)]
    pub fn score_lists(&mut self, scale: f32, residuals: &[f32]) {
        self.walks.score(self.walks.alters(), (scale, residuals), &mut self.scores);
    }

    /// Adds the period's scores.
    pub fn flush(&mut self, scores: &mut [f64]) {
        scores.iter_mut().zip(&self.scores).for_each(|(score, listed)| *score += listed);
        self.rows().for_each(|row| row.flush(scores));
    }
}

/// Writes the row of [`Form::Overlaps`], and returns its largest value.
#[inline(always)]
fn sum_overlaps<S: Simd>(simd: S, ego: &Ego, row: &mut [Lanes]) -> f32 {
    let (overlaps, chunks) = ego.ties.overlap_rows();
    let (overlaps, vacant) =
        (overlaps.as_flattened().as_chunks::<LANES>().0, ego.ties.alter_count());
    let (stride, mut largest) = (chunks * (CHUNK / LANES), f32x16::splat(simd, 0.0));
    for (vector, values) in row.iter_mut().enumerate() {
        let mut sum = i32x16::splat(simd, 0);
        // The row past the last is of zeros, and stands in for the vacancies of a list.
        for ends in ego.outgoing().blocks() {
            for &end in ends {
                let both = &overlaps[vacant.min(end as usize) * stride + vector];
                sum += i32x16::load_array_ref(simd, both);
            }
        }
        let sum: f32x16<S> = sum.to_float();
        sum.store_array(values);
        largest = largest.max(sum);
    }
    largest.reduce_max()
}

#[inline(never)]
fn moderation(moderators: &[Part], ego: &Ego) -> f32 {
    moderators.iter().map(|part| part.value(ego, 0)).product::<f64>() as f32
}

#[inline(always)]
fn narrow(values: &[f64], row: &mut [Lanes]) {
    row.as_flattened_mut().iter_mut().zip(values).for_each(|(cell, &value)| *cell = value as f32);
}
