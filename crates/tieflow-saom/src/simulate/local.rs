//! The factor of the choice weights that differs from one only in ego's neighbourhood.

use super::kernels::{self, LANES, Lanes, Listed};
use super::plan::Plan;
use crate::effects::neighborhood::Near;
use crate::effects::part::Walk;
use crate::effects::paths::Paths;
use crate::state::{Ego, State};

pub(super) struct LocalFactor<'p> {
    walks: &'p [(usize, &'p Walk)],
    /// The walks that list every alter, each with its own list.
    rows: Vec<(usize, &'p Walk, Near)>,
    /// The parameters as exponents of two.
    theta: Vec<f32>,
    paths: Paths,
    /// The entries of all walks, each walk's padded to whole vectors.
    near: Near,
    /// Alters to pad with: different ones, as repeats would wait for each other.
    filler: [u32; LANES],
    /// The effect that each vector of `near` belongs to.
    effects: Vec<u32>,
    scratch: Vec<Lanes>,
    /// Each effect's score so far in the period, lane by lane.
    scores: Vec<Lanes>,
}

impl<'p> LocalFactor<'p> {
    pub fn new(plan: &'p Plan<'p>, state: &State) -> Self {
        let alters = state.networks[plan.network].alter_count();
        Self {
            walks: &plan.walks,
            rows: plan.rows.iter().map(|&(effect, walk)| (effect, walk, Near::default())).collect(),
            theta: plan
                .theta
                .iter()
                .map(|theta| (theta * std::f64::consts::LOG2_E) as f32)
                .collect(),
            paths: plan.paths(state),
            near: Near::default(),
            filler: std::array::from_fn(|lane| (lane % alters) as u32),
            effects: Vec::new(),
            scratch: Vec::new(),
            scores: vec![[0.0; LANES]; plan.theta.len()],
        }
    }

    pub fn reset(&mut self) {
        self.scores.fill([0.0; LANES]);
    }

    /// Lists the contributions of all walks from ego.
    #[inline(always)]
    pub fn walk(&mut self, ego: &Ego) {
        self.paths.count_from(ego);
        for (_, walk, near) in &mut self.rows {
            near.clear();
            (walk.run)(ego, &self.paths, near);
            near.pad(self.filler);
        }
        self.near.clear();
        let mut start = 0;
        for &(effect, walk) in self.walks {
            (walk.run)(ego, &self.paths, &mut self.near);
            let end = self.near.pad(self.filler);
            // One write of fixed length nearly always does; the next walk overwrites its excess.
            const USUAL: usize = 16;
            if self.effects.len() < end + USUAL {
                self.effects.resize(2 * end + USUAL, 0);
                self.scratch.resize(self.effects.len(), [0.0; LANES]);
            }
            self.effects[start..start + USUAL].fill(effect as u32);
            if end > start + USUAL {
                self.effects[start..end].fill(effect as u32);
            }
            start = end;
        }
    }

    /// Multiplies the weights by the factor, and returns whether they stayed in range.
    #[inline(always)]
    pub fn multiply(&mut self, weights: &mut [f32]) -> bool {
        let listed = Listed::new(self.near.entries(), &self.effects);
        self.rows.iter().all(|(effect, _, near)| {
            kernels::multiply_row(weights, near.entries().1, self.theta[*effect])
        }) && kernels::multiply_listed(weights, listed, &self.theta, &mut self.scratch)
    }

    /// Records each effect's contributions, weighted by `scale` times the alters' residuals.
    #[inline(always)]
    pub fn score(&mut self, scale: f32, residuals: &[f32]) {
        let listed = Listed::new(self.near.entries(), &self.effects);
        kernels::add_listed(&mut self.scores, scale, residuals, listed);
        for (effect, _, near) in &self.rows {
            kernels::add_row(&mut self.scores[*effect], scale, residuals, near.entries().1);
        }
    }

    /// Adds the period's scores.
    pub fn settle(&self, scores: &mut [f64]) {
        for (score, lanes) in scores.iter_mut().zip(&self.scores) {
            *score += lanes.iter().copied().map(f64::from).sum::<f64>();
        }
    }
}
