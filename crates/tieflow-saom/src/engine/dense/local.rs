//! The terms of the log weights that depend on the ties around ego.

use std::sync::Arc;

use aligned_vec::AVec;
use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use tieflow_graph::Digraph;

use super::counter::Counter;
use super::features::{FeaturePlan, FeatureRows};
use super::program::Program;
use crate::effects::count::Weighting;
use crate::effects::neighborhood::Near;
use crate::effects::part::{Form, Part, Walk};
use crate::effects::paths::Paths;
use crate::engine::lanes::{
    self, LANES, Lanes, Load, Residuals, binary, vectors_for, widen, zeros,
};
use crate::engine::walks::Walks;
use crate::model::Group;
use crate::model::backend::Backend;
use crate::state::{Ego, State, row_length};

/// An effect's count, in a register of the program.
struct Counted<T> {
    effect: usize,
    register: usize,
    weighting: T,
}

/// The values for the smallest counts and for all, and the parts of ego that multiply them.
type Table = (Lanes, Arc<[f64]>, Vec<Part>);

/// The walks, sorted by how they are applied. Each is paired with its effect.
#[derive(Default)]
pub(super) struct LocalPlan {
    /// The parameters, for logarithms to base two.
    theta: Vec<f32>,
    program: Program,
    /// With the contribution of a count of one, and that times the parameter.
    linear: Vec<Counted<[f32; 2]>>,
    tabulated: Vec<Counted<Table>>,
    /// With the contribution of a count of one, and the parts of ego that multiply it.
    moderated: Vec<Counted<(f32, Vec<Part>)>>,
    rows: Vec<(usize, Walk)>,
    features: FeaturePlan,
    /// The others, and then those that are counted, in case a count does not fit.
    listed: Vec<(usize, Walk)>,
}

impl LocalPlan {
    /// Of the `direct` parts, it takes those that read features.
    pub fn new(
        group: &Group,
        network: usize,
        direct: &[(usize, &Part)],
        walks: Vec<(usize, Walk)>,
    ) -> Self {
        let state = &group.data.periods[0].start;
        let matrices = state.networks[network]
            .matrices()
            .filter(|_| group.backends[network] == Backend::Dense);
        let mut plan = Self {
            theta: vec![0.0; group.network_effects[network].len()],
            program: matrices.map(Program::new).unwrap_or_default(),
            ..Self::default()
        };
        for (effect, part) in direct {
            if let Part::Features(part) = part {
                plan.features.add(*effect, part);
            }
        }
        let mut counted = Vec::new();
        for (effect, walk) in walks {
            let list = match &walk.form {
                Form::Row => &mut plan.rows,
                Form::Tally(tally) | Form::Moderated(tally, _)
                    if matrices.is_some()
                        && let Some(register) = plan.program.add(&tally.count, state) =>
                {
                    let moderators = match &walk.form {
                        Form::Moderated(_, moderators) => moderators.clone(),
                        _ => Vec::new(),
                    };
                    plan.add_counted(effect, register, &tally.weighting, moderators);
                    &mut counted
                }
                _ => &mut plan.listed,
            };
            list.push((effect, walk));
        }
        plan.listed.append(&mut counted);
        plan
    }

    pub fn set(&mut self, theta: &[f64]) {
        self.theta.iter_mut().zip(theta).for_each(|(own, &value)| *own = binary(value));
        for Counted { effect, weighting: [each, weighted], .. } in &mut self.linear {
            *weighted = *each * self.theta[*effect];
        }
    }

    fn add_counted(
        &mut self,
        effect: usize,
        register: usize,
        weighting: &Weighting,
        moderators: Vec<Part>,
    ) {
        match weighting {
            &Weighting::Each(each) if !moderators.is_empty() => {
                let weighting = (each as f32, moderators);
                self.moderated.push(Counted { effect, register, weighting })
            }
            &Weighting::Each(each) => {
                let weighting = [each as f32, 0.0];
                self.linear.push(Counted { effect, register, weighting })
            }
            Weighting::Table(all) => {
                let first = std::array::from_fn(|count| all.get(count).map_or(0.0, |&v| v as f32));
                self.tabulated.push(Counted {
                    effect,
                    register,
                    weighting: (first, Arc::clone(all), moderators),
                });
            }
        }
    }
}

pub(super) struct LocalTerms<'p> {
    plan: &'p LocalPlan,
    counter: Counter<'p>,
    /// Whether the counter's results hold for the present ego.
    is_counted: bool,
    pub features: FeatureRows<'p>,
    /// The contributions of the walks that are rows, of the tabulated and the moderated counts
    /// and of the parts that read features, each with its effect.
    rows: Vec<(usize, AVec<Lanes>)>,
    row: Near,
    walks: Walks<'p>,
    /// Each effect's score so far in the period: from rows, lane by lane, and from lists.
    lane_scores: AVec<Lanes>,
    scores: Vec<f64>,
}

impl<'p> LocalTerms<'p> {
    pub fn new(plan: &'p LocalPlan, state: &State, ties: &Digraph) -> Self {
        let vectors = vectors_for(row_length(ties));
        let effects = (plan.rows.iter().map(|row| row.0))
            .chain(plan.tabulated.iter().map(|c| c.effect))
            .chain(plan.moderated.iter().map(|c| c.effect))
            .chain(plan.features.effects());
        Self {
            plan,
            counter: Counter::new(&plan.program),
            is_counted: false,
            features: FeatureRows::new(&plan.features, ties.alter_count()),
            rows: effects.map(|effect| (effect, zeros(vectors))).collect(),
            row: Near::default(),
            walks: Walks::new(&plan.listed, state),
            lane_scores: zeros(plan.theta.len()),
            scores: vec![0.0; plan.theta.len()],
        }
    }

    pub fn reset(&mut self, state: &State) {
        self.features.reset(state);
        self.lane_scores.fill([0.0; LANES]);
        self.scores.fill(0.0);
    }

    /// Finds the contributions.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, ego: &Ego) {
        self.is_counted = self.counter.run(simd, ego);
        let counted =
            self.plan.linear.len() + self.plan.tabulated.len() + self.plan.moderated.len();
        self.walks.run(ego, if self.is_counted { counted } else { 0 });
        self.fill_rows(simd, ego);
    }

    /// Adds the terms to the log weights, and returns the sum of their largest sizes.
    #[inline(always)]
    pub fn add<S: Simd>(&self, simd: S, logs: &mut [Lanes]) -> f32 {
        let plan = self.plan;
        let mut max_abs = 0.0;
        for (effect, values, alters) in self.walks.lists(self.walks.alters()) {
            let (theta, logs, mut largest) = (plan.theta[effect], logs.as_flattened_mut(), 0);
            for (&alter, &value) in alters.iter().zip(values) {
                let value = value as f32;
                logs[alter as usize] += theta * value;
                largest = value.abs().to_bits().max(largest);
            }
            max_abs += theta.abs() * f32::from_bits(largest);
        }
        for &Counted { register, weighting: [_, theta], .. } in self.linear() {
            let (counts, bound) = self.counter.counts(register);
            lanes::add_scaled(simd, logs, theta, counts);
            max_abs += theta.abs() * bound as f32;
        }
        for (effect, row) in &self.rows {
            lanes::add_scaled(simd, logs, plan.theta[*effect], row);
            max_abs += plan.theta[*effect].abs() * lanes::magnitude(simd, row);
        }
        max_abs
    }

    #[inline(always)]
    fn linear(&self) -> &'p [Counted<[f32; 2]>] {
        if self.is_counted { &self.plan.linear } else { &[] }
    }

    #[inline(always)]
    fn fill_rows<S: Simd>(&mut self, simd: S, ego: &Ego) {
        let (walked, others) = self.rows.split_at_mut(self.plan.rows.len());
        let (tabulated, others) = others.split_at_mut(self.plan.tabulated.len());
        let (moderated, featured) = others.split_at_mut(self.plan.moderated.len());
        for (Counted { register, weighting: (each, moderators), .. }, (_, row)) in
            self.plan.moderated.iter().zip(moderated)
        {
            let factor = if self.is_counted { each * moderation(moderators, ego) } else { 0.0 };
            for (values, counts) in row.iter_mut().zip(self.counter.counts(*register).0) {
                (counts.load(simd) * factor).store_array(values);
            }
        }
        if !featured.is_empty() {
            self.features.fill(ego, |part, values| narrow(values, &mut featured[part].1));
        }
        for ((_, walk), (_, row)) in self.plan.rows.iter().zip(walked) {
            self.row.clear();
            (walk.run)(ego, &Paths::default(), &mut self.row);
            narrow(self.row.entries().1, row);
        }
        for (Counted { register, weighting: (first, all, moderators), .. }, (_, row)) in
            self.plan.tabulated.iter().zip(tabulated)
        {
            let (counts, bound) = self.counter.counts(*register);
            if !self.is_counted {
                row.fill([0.0; LANES]);
            } else if (bound as usize) < LANES {
                for (values, counts) in row.iter_mut().zip(counts) {
                    // The places of each value's four bytes.
                    let places: u8x64<S> =
                        (widen(simd, counts) * 0x0404_0404 + 0x0302_0100).bitcast();
                    first.load(simd).swizzle_dyn(places).store_array(values);
                }
            } else {
                let cells = row.as_flattened_mut().iter_mut().zip(counts.as_flattened());
                cells.for_each(|(value, &count)| *value = all[count as usize] as f32);
            }
            if !moderators.is_empty() {
                let factor = moderation(moderators, ego);
                for values in row.iter_mut() {
                    (values.load(simd) * factor).store_array(values);
                }
            }
        }
    }

    /// Records the scores of the contributions that are rows.
    #[inline(always)]
    pub fn score_rows<S: Simd>(&mut self, simd: S, residuals: Residuals) {
        for &Counted { effect, register, weighting: [weighting, _] } in self.linear() {
            residuals.add_products(
                simd,
                &mut self.lane_scores[effect],
                weighting,
                self.counter.counts(register).0,
            );
        }
        for (effect, row) in &self.rows {
            residuals.add_products(simd, &mut self.lane_scores[*effect], 1.0, row);
        }
    }

    /// Records the others, given each alter's residual over `scale`.
    #[inline(always)]
    pub fn score_lists(&mut self, scale: f32, residuals: &[f32]) {
        self.walks.score(self.walks.alters(), (scale, residuals), &mut self.scores);
    }

    /// Adds the period's scores.
    pub fn flush(&self, scores: &mut [f64]) {
        for ((score, lanes), listed) in scores.iter_mut().zip(&*self.lane_scores).zip(&self.scores)
        {
            *score += listed + lanes.iter().copied().map(f64::from).sum::<f64>();
        }
    }
}

#[inline(never)]
fn moderation(moderators: &[Part], ego: &Ego) -> f32 {
    moderators.iter().map(|part| part.value(ego, 0)).product::<f64>() as f32
}

#[inline(always)]
fn narrow(values: &[f64], row: &mut [Lanes]) {
    row.as_flattened_mut().iter_mut().zip(values).for_each(|(cell, &value)| *cell = value as f32);
}
