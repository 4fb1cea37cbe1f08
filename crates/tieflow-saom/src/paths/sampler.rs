//! One Markov chain over the paths of one period, for users of the library.

use std::sync::OnceLock;

use rand::RngExt;
use tieflow_stats::stream;

use super::chain::share;
use super::{Chain, Expansion, GroupSampler, Observed, PathError};
use crate::model::{Model, ModelError, Theta};
use crate::state::{Ministep, State};

/// The stage of its random stream, which no fit uses.
const STAGE: u64 = u64::MAX - 5;

/// A ministep with its time.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TimedMinistep {
    /// The time since the start of the period, which ends at 1.
    pub time: f64,
    /// The ministep.
    pub ministep: Ministep,
}

/// Everything that happened in a period.
#[derive(Clone, Debug)]
pub struct Path {
    start: State,
    ministeps: Vec<TimedMinistep>,
    end: State,
}

impl Path {
    /// The state that it starts from, with a draw of each value that is missing there.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// Its ministeps in order of time, including the decisions to change nothing.
    pub fn ministeps(&self) -> &[TimedMinistep] {
        &self.ministeps
    }

    /// The state that it leads to, with a draw of each value that is missing there.
    pub fn end(&self) -> &State {
        &self.end
    }
}

/// A Markov chain over the paths that agree with one period's data. Its first path has about the
/// fewest possible changes, so it needs a burn-in.
///
/// Every call takes the parameters, of which it uses those of the period's group.
pub struct PathSampler<'m> {
    model: &'m Model,
    sampler: GroupSampler<'m>,
    chain: Chain,
    /// Found when it is asked for.
    path: OnceLock<Path>,
}

impl<'m> PathSampler<'m> {
    /// The model must have the period, and have passed the checks of this module.
    pub(crate) fn new(
        model: &'m Model,
        period: usize,
        observed: Observed,
        seed: u64,
    ) -> Result<Self, PathError> {
        let sampler = GroupSampler::new(model, model.group_index(period), observed);
        let chain = sampler.chain(period, stream(seed, STAGE, 0).random(), None)?;
        Ok(Self { model, sampler, chain, path: OnceLock::new() })
    }

    /// The present path.
    pub fn path(&self) -> &Path {
        self.path.get_or_init(|| {
            let ministeps = self.chain.steps.iter().map(|step| TimedMinistep {
                time: share(step.time),
                ministep: step.action.ministep(self.model.variables[step.action.variable].id),
            });
            let (start, end) = (self.sampler.start(&self.chain), self.sampler.end(&self.chain));
            Path { start, ministeps: ministeps.collect(), end }
        })
    }

    /// The values in the period's slots.
    fn values(&self, theta: &Theta) -> Result<Vec<f64>, ModelError> {
        let (model, period) = (self.model, self.chain.period);
        let all = model.arrange_group(theta, model.group_index(period))?;
        Ok(model.slot_parameters(period).into_iter().map(|k| all[k]).collect())
    }

    /// Proposes to change each part of the path about once.
    pub fn sweep(&mut self, theta: &Theta) -> Result<(), ModelError> {
        let values = self.values(theta)?;
        self.path.take();
        self.sampler.sweep(&mut self.chain, &values);
        Ok(())
    }

    /// The log density of the present path given its start: of each ministep's time, actor and
    /// choice, and under a tie rule of whom it asked or met. It is summed in `f64`.
    pub fn log_density(&mut self, theta: &Theta) -> Result<f64, ModelError> {
        Ok(Expansion::of_path(self.model, &self.chain, &self.values(theta)?, false).log_likelihood)
    }

    /// The gradient of [`log_density`](Self::log_density), in the order of the model's parameters.
    pub fn score(&mut self, theta: &Theta) -> Result<Vec<f64>, ModelError> {
        let (model, values) = (self.model, self.values(theta)?);
        let by_slot = Expansion::of_path(model, &self.chain, &values, false).score;
        let mut scores = vec![0.0; model.parameters().len()];
        for (slot, k) in model.slot_parameters(self.chain.period).into_iter().enumerate() {
            let slope =
                if model.is_basic_rate(k) && values[slot] > 0.0 { values[slot] } else { 1.0 };
            scores[k] = by_slot[slot] / slope;
        }
        Ok(scores)
    }
}
