//! Some draws of a Markov chain over paths, and what can make them.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tieflow_stats::{Monitor, Progress};

use super::{Activity, RunError};
use crate::model::Model;
use crate::paths::{Chain, Expansion, GroupSampler, Observed};

/// The complete information varies little between paths, so one in this many gives it.
const INFORMATION_STRIDE: usize = 32;

/// Some sweeps of one chain, which give the same draws wherever they are made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DrawRange {
    pub(crate) chain: Chain,
    pub(crate) observed: Observed,
    /// By slot.
    pub(crate) values: Vec<f64>,
    /// The sweeps before the first draw.
    pub(crate) burn_in: usize,
    /// The number of draws, which is at least one.
    pub(crate) count: usize,
}

/// What a [`DrawRange`] gives. Derivatives are by slot, and to the logarithms of the basic rates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draws {
    /// As it is after the last.
    pub(crate) chain: Chain,
    /// Each path's scores and control variates, one path after another.
    pub(crate) records: Vec<f64>,
    /// The mean complete information of some of the paths.
    pub(crate) information: Vec<f64>,
}

impl DrawRange {
    pub(crate) fn draw(
        &self,
        model: &Model,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Draws, RunError> {
        let (mut chain, values) = (self.chain.clone(), &self.values[..]);
        let (mut records, mut information) = (vec![], vec![0.0; values.len().pow(2)]);
        let (mut sweeps, informed) = (0_usize, self.count.div_ceil(INFORMATION_STRIDE) as f64);
        let mut sampler = GroupSampler::new(model, model.group_index(chain.period), self.observed);
        sampler.run(&mut chain, values, true, &mut |chain, own| {
            if let Some(drawn) = sweeps.checked_sub(self.burn_in) {
                records.extend_from_slice(own);
                if (self.count - 1 - drawn).is_multiple_of(INFORMATION_STRIDE) {
                    let own = Expansion::of_path(model, chain, values, true).information;
                    information.iter_mut().zip(&own).for_each(|(sum, own)| *sum += own / informed);
                }
            }
            sweeps += 1;
            match sweeps < self.burn_in + self.count && !monitor.is_cancelled() {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        match monitor.is_cancelled() {
            true => Err(RunError::Cancelled),
            false => Ok(Draws { chain, records, information }),
        }
    }
}

/// What draws paths: a model in this process, or workers elsewhere.
pub(crate) trait DrawPaths {
    /// `progress` counts the draws of all ranges.
    fn draw_paths(
        &self,
        ranges: Vec<DrawRange>,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Vec<Draws>, RunError>;
}

impl DrawPaths for Model {
    fn draw_paths(
        &self,
        ranges: Vec<DrawRange>,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Vec<Draws>, RunError> {
        monitor.report(&progress);
        let done = AtomicUsize::new(0);
        let draw = |range: &DrawRange| {
            let (draws, size) = (range.draw(self, monitor)?, range.count);
            monitor.report(&Progress {
                done: size + done.fetch_add(size, Ordering::Relaxed),
                ..progress
            });
            Ok(draws)
        };
        ranges.par_iter().with_max_len(1).map(draw).collect()
    }
}
