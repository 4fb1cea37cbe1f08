//! The terms of the log weights that depend on the ties around ego.

use aligned_vec::AVec;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u8x64};
use tieflow_graph::{CHUNK, Digraph};

use super::counter::Counter;
use super::features::{FeaturePlan, FeatureRows};
use super::program::Program;
use crate::effects::count::Weighting;
use crate::effects::neighborhood::Near;
use crate::effects::part::{Form, Part, Walk};
use crate::effects::paths::Paths;
use crate::engine::lanes::{
    self, Block, LANES, Lanes, Load, Width, binary, widen, with_width, zeros,
};
use crate::engine::walks::Walks;
use crate::model::Group;
use crate::model::backend::Backend;
use crate::state::{Ego, State, row_length};

/// The counts that a register can hold are below this.
const COUNTS: usize = 128;

/// An effect's count, in a register of the program.
struct Counted<T> {
    effect: usize,
    register: usize,
    weighting: T,
}

/// A value for each count.
struct Table {
    values: Vec<Lanes>,
    /// For each count, the largest absolute value of that count or a lower one.
    max_abs: Vec<f32>,
    /// The parts of ego that multiply them.
    moderators: Vec<Part>,
}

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
    /// The effects that are sums of overlaps.
    overlaps: Vec<usize>,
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
        let networks = &group.data.periods[0].networks;
        let undirected = (0..networks.len()).filter(|&x| networks[x].restrictions.undirected);
        let mut plan = Self {
            theta: vec![0.0; group.network_effects[network].len()],
            program: matrices
                .map(|own| Program::new(own, undirected.collect()))
                .unwrap_or_default(),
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
                Form::Overlaps => {
                    plan.overlaps.push(effect);
                    continue;
                }
                Form::Row => &mut plan.rows,
                _ if matrices.is_some()
                    && let Some((tally, moderators)) = walk.moderated_tally()
                    && let Some(register) = plan.program.add(&tally.count, state) =>
                {
                    plan.add_counted(effect, register, &tally.weighting, moderators.into());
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
                let value = |count: usize| all.get(count).map_or(0.0, |&value| value as f32);
                let mut values = vec![[0.0; LANES]; COUNTS / LANES];
                values.as_flattened_mut().iter_mut().zip(0..).for_each(|(own, k)| *own = value(k));
                let largest = |most: &mut f32, count| {
                    *most = most.max(value(count).abs());
                    Some(*most)
                };
                let max_abs = (0..COUNTS).scan(0.0, largest).collect();
                let weighting = Table { values, max_abs, moderators };
                self.tabulated.push(Counted { effect, register, weighting });
            }
        }
    }
}

/// One effect's contributions to all alters.
struct Row {
    effect: usize,
    /// Its parameter, for logarithms to base two.
    theta: f32,
    values: AVec<Lanes>,
    /// Its score so far in the period, lane by lane.
    scores: Lanes,
}

pub(super) struct LocalTerms<'p> {
    plan: &'p LocalPlan,
    counter: Counter<'p>,
    /// The linear counts, if the counter's results hold for the present ego.
    linear: &'p [Counted<[f32; 2]>],
    /// For each, the sum of the counts times the residuals so far in the period, lane by lane.
    linear_scores: AVec<Lanes>,
    pub features: FeatureRows<'p>,
    /// Those of the tabulated and the moderated counts, the overlaps, the walks that are rows and
    /// the parts that read features.
    rows: Vec<Row>,
    row: Near,
    walks: Walks<'p>,
    /// Whether any walk was listed for the present ego.
    pub has_lists: bool,
    /// Each effect's score from those so far in the period.
    scores: Vec<f64>,
}

impl<'p> LocalTerms<'p> {
    pub fn new(plan: &'p LocalPlan, state: &State, ties: &Digraph) -> Self {
        let vectors = Width::of_row(row_length(ties)).1;
        let effects = (plan.tabulated.iter().map(|c| c.effect))
            .chain(plan.moderated.iter().map(|c| c.effect))
            .chain(plan.overlaps.iter().copied())
            .chain(plan.rows.iter().map(|row| row.0))
            .chain(plan.features.effects());
        let row = |effect| Row {
            effect,
            theta: plan.theta[effect],
            values: zeros(vectors),
            scores: [0.0; LANES],
        };
        Self {
            plan,
            counter: Counter::new(&plan.program),
            linear: &[],
            linear_scores: zeros(plan.linear.len()),
            features: FeatureRows::new(&plan.features, ties.alter_count()),
            rows: effects.map(row).collect(),
            row: Near::default(),
            walks: Walks::new(&plan.listed, state),
            has_lists: false,
            scores: vec![0.0; plan.theta.len()],
        }
    }

    pub fn reset(&mut self, state: &State) {
        self.features.reset(state);
        self.linear_scores.fill([0.0; LANES]);
        self.rows.iter_mut().for_each(|row| row.scores = [0.0; LANES]);
        self.scores.fill(0.0);
    }

    /// Finds the contributions, and returns the sum of the largest sizes of the terms, but for
    /// those that are listed.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, ego: &Ego, width: Width) -> f32 {
        let plan = self.plan;
        let is_counted = plan.program.operations.is_empty() || self.counter.run(simd, ego);
        let counted = plan.linear.len() + plan.tabulated.len() + plan.moderated.len();
        let skipped = if is_counted { counted } else { 0 };
        (self.linear, self.has_lists) =
            (if is_counted { &plan.linear[..] } else { &[] }, plan.listed.len() > skipped);
        if self.has_lists {
            self.walks.run(ego, skipped);
        }
        let mut max_abs = 0.0;
        for &Counted { register, weighting: [_, theta], .. } in self.linear {
            max_abs += theta.abs() * self.counter.counts(register).1 as f32;
        }
        if !self.rows.is_empty() {
            max_abs += self.fill_rows(simd, ego, width, is_counted);
        }
        max_abs
    }

    /// Adds the listed terms to the log weights, and returns the sum of their largest sizes.
    #[inline(always)]
    pub fn add_lists(&self, logs: &mut [f32]) -> f32 {
        let mut max_abs = 0.0;
        for (effect, values, alters) in self.walks.lists(self.walks.alters()) {
            let (theta, mut largest) = (self.plan.theta[effect], 0);
            for (&alter, &value) in alters.iter().zip(values) {
                let value = value as f32;
                logs[alter as usize] += theta * value;
                largest = value.abs().to_bits().max(largest);
            }
            max_abs += theta.abs() * f32::from_bits(largest);
        }
        max_abs
    }

    /// Adds the others to a block of them.
    #[inline(always)]
    pub fn add_rows<S: Simd, const W: usize>(&self, simd: S, logs: &mut Block<S, W>, first: usize) {
        for &Counted { register, weighting: [_, theta], .. } in self.linear {
            logs.add_scaled(theta, &Block::load(simd, self.counter.counts(register).0, first));
        }
        for row in &self.rows {
            logs.add_scaled(row.theta, &Block::load(simd, &row.values, first));
        }
    }

    /// Returns the sum of the largest sizes of their terms.
    #[inline(always)]
    fn fill_rows<S: Simd>(&mut self, simd: S, ego: &Ego, width: Width, is_counted: bool) -> f32 {
        let (plan, mut rows, mut max_abs) = (self.plan, self.rows.iter_mut(), 0.0);
        for (Counted { register, weighting, .. }, row) in plan.tabulated.iter().zip(&mut rows) {
            let counts = self.counter.counts(*register);
            let counts = if is_counted { counts } else { (&[[0; LANES]; LANES][..], 0) };
            max_abs += row.theta.abs() * weighting.fill(simd, ego, counts, &mut row.values);
        }
        for (Counted { register, weighting: (each, moderators), .. }, row) in
            plan.moderated.iter().zip(&mut rows)
        {
            let factor = if is_counted { each * moderation(moderators, ego) } else { 0.0 };
            let (counts, bound) = self.counter.counts(*register);
            for (values, counts) in row.values.iter_mut().zip(counts) {
                (counts.load(simd) * factor).store_array(values);
            }
            max_abs += (row.theta * factor).abs() * bound as f32;
        }
        for (_, row) in plan.overlaps.iter().zip(&mut rows) {
            let largest = with_width!(width, W => sum_overlaps::<S, W>(simd, ego, &mut row.values));
            max_abs += row.theta.abs() * largest;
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
            max_abs += row.theta.abs() * lanes::magnitude(simd, &row.values);
        }
        max_abs
    }

    /// Records the scores of a block of the contributions that are rows.
    #[inline(always)]
    pub fn score_rows<S: Simd, const W: usize>(
        &mut self,
        simd: S,
        residuals: &Block<S, W>,
        first: usize,
    ) {
        for (counted, scores) in self.linear.iter().zip(&mut *self.linear_scores) {
            let counts = Block::load(simd, self.counter.counts(counted.register).0, first);
            residuals.add_products(&counts, scores);
        }
        for row in &mut self.rows {
            residuals.add_products(&Block::load(simd, &row.values, first), &mut row.scores);
        }
    }

    /// Records the others, given each alter's residual over `scale`.
    #[inline(always)]
    pub fn score_lists(&mut self, scale: f32, residuals: &[f32]) {
        self.walks.score(self.walks.alters(), (scale, residuals), &mut self.scores);
    }

    /// Adds the period's scores.
    pub fn flush(&self, scores: &mut [f64]) {
        let sum = |lanes: &Lanes| lanes.iter().copied().map(f64::from).sum::<f64>();
        scores.iter_mut().zip(&self.scores).for_each(|(score, listed)| *score += listed);
        for (counted, lanes) in self.plan.linear.iter().zip(&*self.linear_scores) {
            scores[counted.effect] += f64::from(counted.weighting[0]) * sum(lanes);
        }
        self.rows.iter().for_each(|row| scores[row.effect] += sum(&row.scores));
    }
}

impl Table {
    /// Writes the values of some counts with their bound, and returns one on their size.
    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        simd: S,
        ego: &Ego,
        (counts, bound): (&[[i8; LANES]], u32),
        row: &mut [Lanes],
    ) -> f32 {
        let factor =
            if self.moderators.is_empty() { 1.0 } else { moderation(&self.moderators, ego) };
        // One instruction looks up the counts that are within one vector of the table.
        for (part, table) in self.values[..=bound as usize / LANES].iter().enumerate() {
            let table = table.load(simd) * factor;
            for (values, counts) in row.iter_mut().zip(counts) {
                // The places of each value's four bytes.
                let counts = widen(simd, counts) - (part * LANES) as i32;
                let places: u8x64<S> = ((counts & 15) * 0x0404_0404 + 0x0302_0100).bitcast();
                let found = table.swizzle_dyn(places);
                counts.simd_lt(0).select(values.load(simd), found).store_array(values);
            }
        }
        factor.abs() * self.max_abs[bound as usize]
    }
}

/// Writes the row of [`Form::Overlaps`], and returns its largest value.
#[inline(always)]
fn sum_overlaps<S: Simd, const W: usize>(simd: S, ego: &Ego, row: &mut [Lanes]) -> f32 {
    let (overlaps, chunks) = ego.ties.overlap_rows();
    let (overlaps, vacant) =
        (overlaps.as_flattened().as_chunks::<LANES>().0, ego.ties.alter_count());
    let (stride, mut largest) = (chunks * (CHUNK / LANES), f32x16::splat(simd, 0.0));
    for (block, row) in row.as_chunks_mut::<W>().0.iter_mut().enumerate() {
        let mut sums = [i32x16::splat(simd, 0); W];
        // The row past the last is of zeros, and stands in for the vacancies of a list.
        for ends in ego.outgoing().blocks() {
            for &end in ends {
                let first = vacant.min(end as usize) * stride + block * W;
                for (sum, both) in sums.iter_mut().zip(&overlaps[first..first + W]) {
                    *sum += i32x16::load_array_ref(simd, both);
                }
            }
        }
        for (values, sum) in row.iter_mut().zip(sums) {
            let sum: f32x16<S> = sum.to_float();
            sum.store_array(values);
            largest = largest.max(sum);
        }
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
