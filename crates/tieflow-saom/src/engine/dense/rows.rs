//! Terms of the log weights that are a parameter times a row of values.

use aligned_vec::AVec;
use fearless_simd::prelude::*;

use super::counter::Counter;
use super::program::Register;
use crate::engine::lanes::{Block, LANES, Lanes, magnitude, zeros};

/// Some multiple of one effect's contributions to all alters.
#[repr(C, align(64))]
pub(super) struct Row {
    /// The sum of the values times the residuals so far in the period, lane by lane.
    scores: Lanes,
    pub values: AVec<Lanes>,
    effect: usize,
    /// The contribution of a value of one.
    unit: f64,
    /// That times the parameter, for logarithms to base two.
    pub theta: f32,
}

impl Row {
    /// One that must be [reset](Self::reset) before it is used.
    pub fn new(effect: usize, vectors: usize) -> Self {
        Self { scores: [0.0; LANES], values: zeros(vectors), effect, unit: 0.0, theta: 0.0 }
    }

    /// Starts a period. The parameters are for logarithms to base two.
    pub fn reset(&mut self, unit: f64, theta: &[f32]) {
        (self.scores, self.unit) = ([0.0; LANES], unit);
        self.theta = unit as f32 * theta[self.effect];
    }

    /// Adds its term to a block of the log weights.
    #[inline(always)]
    pub fn add_to<S: Simd, const W: usize>(&self, logs: &mut Block<S, W>, first: u32) {
        logs.add_scaled(self.theta, &Block::load(logs.0[0].simd, &self.values, first));
    }

    /// The same for values that are still in a register of counts, which it takes from there.
    #[inline(always)]
    pub fn add_counts_to<S: Simd, const W: usize>(
        &mut self,
        logs: &mut Block<S, W>,
        first: u32,
        (counter, register): (&Counter, Register),
    ) {
        let counts = Block::load(logs.0[0].simd, counter.counts(register), first);
        logs.add_scaled(self.theta, &counts);
        counts.store(&mut self.values, first);
    }

    /// Records the score of a block, once that was added.
    #[inline(always)]
    pub fn score<S: Simd, const W: usize>(&mut self, residuals: &Block<S, W>, first: u32) {
        let values = Block::load(residuals.0[0].simd, &self.values, first);
        residuals.add_products(&values, &mut self.scores);
    }

    /// The largest size of its term, once it was added.
    #[inline(always)]
    pub fn max_abs<S: Simd>(&self, simd: S) -> f32 {
        self.theta.abs() * magnitude(simd, &self.values)
    }

    /// Adds the period's score.
    pub fn flush(&self, scores: &mut [f64]) {
        scores[self.effect] += self.unit * self.scores.iter().copied().map(f64::from).sum::<f64>();
    }
}
