//! Where the search gets its simulations.

use std::ops::Range;

use nalgebra::DVector;
use tieflow_stats::{Monitor, Progress};

use super::Estimable;
use crate::limits;
use crate::model::GroupValues;
use crate::sample::{Activity, BLOCK_SIZE, Design, RunError, Sample, Simulate};

/// With this many rates to solve for, their statistics have most of the noise in the overall ratio.
const MANY_RATES: usize = 8;
/// With fewer runs than this for each control variate, their slopes would add much noise.
const RUNS_PER_CONTROL: usize = 2;

/// Makes independent samples, and counts their runs.
pub(super) struct Batches<'a> {
    pub model: &'a dyn Estimable,
    pub source: &'a dyn Simulate,
    pub monitor: &'a dyn Monitor<Activity>,
    /// That of the next sample.
    pub design: Design,
    /// The parameters that are solved for: all but those fixed or conditioned on.
    pub free: Vec<usize>,
    pub simulations: usize,
}

impl<'a> Batches<'a> {
    /// An empty sample at each of these values. They share their random numbers.
    pub fn samples<const N: usize>(
        &mut self,
        values: [&[f64]; N],
        scored: bool,
    ) -> [Sample<'a>; N] {
        let design = Design { scored, ..self.design };
        self.design.stage += 1;
        let sample = |theta| Sample::new(self.source, GroupValues::common(theta), design);
        values.map(|theta| sample(theta).in_blocks(self.block_size()))
    }

    /// A large network has too few runs to fill the jackknife's folds with whole blocks.
    pub fn block_size(&self) -> usize {
        if self.model.scale() > 1.0 { 1 } else { BLOCK_SIZE }
    }

    /// Whether a sample of so many runs gains by control variates beside the scores. They cost a
    /// tenth of a run, and so pay only if the means need more runs than the standard errors do.
    pub fn needs_controls(&self, runs: usize) -> bool {
        let rates = self.free.iter().filter(|&&k| self.model.is_rate(k)).count();
        let layout = self.source.layout();
        (rates >= MANY_RATES || self.model.scale() > 1.0)
            && runs >= RUNS_PER_CONTROL * (layout.periods[0].len() + layout.controls)
    }

    pub fn extend(
        &mut self,
        sample: &mut Sample,
        activity: Activity,
        runs: usize,
    ) -> Result<(), RunError> {
        let before = sample.runs;
        let extended = sample.extend(Progress::new(activity, runs), self.monitor);
        self.simulations += sample.runs - before;
        extended
    }

    /// Each dependent variable's places among the free parameters.
    pub fn blocks(&self) -> Vec<Range<usize>> {
        let place = |k: usize| self.free.partition_point(|&free| free < k);
        self.model.blocks().into_iter().map(|block| place(block.start)..place(block.end)).collect()
    }

    /// The values after a change in the free ones. A rate moves along its logarithm, in which the
    /// statistics are more nearly linear.
    pub fn moved(&self, theta: &[f64], change: &DVector<f64>) -> Vec<f64> {
        let mut theta = theta.to_vec();
        for (&k, change) in self.free.iter().zip(change) {
            theta[k] = match self.model.rate_limit(k) {
                Some(limit) => limit.min(theta[k] * (change / theta[k]).exp()),
                None => (theta[k] + change).clamp(-limits::MAGNITUDE, limits::MAGNITUDE),
            };
        }
        theta
    }

    /// The most that a change adds to, or takes from, the logarithm of any rate.
    pub fn rate_change(&self, theta: &[f64], change: &DVector<f64>) -> f64 {
        let rates = self.free.iter().zip(change).filter(|&(&k, _)| self.model.is_rate(k));
        rates.map(|(&k, change)| (change / theta[k]).abs()).fold(0.0, f64::max)
    }
}
