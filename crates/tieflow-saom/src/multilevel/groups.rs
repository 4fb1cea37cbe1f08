//! The groups of a study as the sampler sees them: here, or on workers.

use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tieflow_stats::Monitor;

use super::members::Members;
use super::population::{Groups, Likelihood, Order};
use crate::paths::{Chain, CompleteData, GroupSampler, Observed};
use crate::sample::{Activity, RunError};

/// The parameters that are slow to mix depend on the number of ministeps, and hardly on their order.
const SHIFTED: f64 = 0.4;

/// The paths of some groups, one for each period.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Paths {
    /// Whether every change was observed.
    is_timed: bool,
    first_group: usize,
    chains: Vec<Vec<Chain>>,
}

impl Paths {
    /// The shortest ones. `key` gives each group's random numbers.
    pub(super) fn new(
        members: &Members,
        observed: Observed,
        mut key: impl FnMut() -> u64,
    ) -> Result<Self, RunError> {
        let mut chains = Vec::new();
        for model in &members.models {
            let (sampler, key) = (GroupSampler::new(model, 0, observed), key());
            let own = (0..model.period_count()).map(|m| sampler.chain(m, key, None));
            chains.push(own.collect::<Result<_, _>>()?);
        }
        Ok(Self { is_timed: observed == Observed::Changes, first_group: 0, chains })
    }
}

/// Groups on the threads of rayon's current pool.
pub(super) struct Local<'a> {
    members: &'a Members,
    paths: &'a mut Paths,
    /// Each group's sampler, and the complete data of each of its periods once they are needed.
    samplers: Vec<(GroupSampler<'a>, Vec<CompleteData>)>,
    monitor: &'a dyn Monitor<Activity>,
}

impl<'a> Local<'a> {
    pub fn new(
        members: &'a Members,
        paths: &'a mut Paths,
        monitor: &'a dyn Monitor<Activity>,
    ) -> Self {
        let observed = if paths.is_timed { Observed::Changes } else { Observed::Waves };
        let models = members.models[paths.first_group..].iter().take(paths.chains.len());
        let samplers = models.map(|model| {
            let mut sampler = GroupSampler::new(model, 0, observed);
            sampler.shifted = SHIFTED;
            (sampler, Vec::new())
        });
        Self { members, samplers: samplers.collect(), paths, monitor }
    }
}

impl Groups for Local<'_> {
    fn follow(&mut self, order: Order, values: &DMatrix<f64>) -> Result<Vec<Likelihood>, RunError> {
        let (members, monitor, first) = (self.members, self.monitor, self.paths.first_group);
        let groups = self.samplers.par_iter_mut().zip(&mut self.paths.chains).enumerate();
        let follow = groups.map(|(g, ((sampler, data), chains))| {
            let (model, places) = (&members.models[first + g], &members.places[first + g]);
            let (size, informs) = (values.nrows(), order == Order::Inform);
            let mut sum = Likelihood {
                log: 0.0,
                score: vec![0.0; size],
                counts: vec![0.0; size],
                information: vec![0.0; if informs { size * size } else { 0 }],
            };
            let Some(theta) = members.theta(first + g, values.column(g).as_slice()) else {
                return Ok(Likelihood { log: f64::NEG_INFINITY, ..sum });
            };
            if order != Order::Evaluate {
                data.clear();
            }
            for (m, chain) in chains.iter_mut().enumerate() {
                if monitor.is_cancelled() {
                    return Err(RunError::Cancelled);
                }
                let parameters = model.slot_parameters(m);
                let values: Vec<_> = parameters.iter().map(|&k| theta[k]).collect();
                if order != Order::Evaluate {
                    sampler.sweep(chain, &values);
                }
                if data.len() == m {
                    data.push(sampler.complete_data(chain));
                }
                let own = data[m].expand(&values, informs);
                sum.log += own.log_likelihood;
                for (v, variable) in model.variables.iter().enumerate() {
                    let free =
                        || variable.slots.clone().filter_map(|s| Some((s, places[parameters[s]]?)));
                    for (slot, k) in free() {
                        sum.score[k] += own.score[slot];
                        sum.counts[k] += data[m].count(v);
                        for (other, l) in free().filter(|_| informs) {
                            sum.information[k + l * size] += own.information[(slot, other)];
                        }
                    }
                }
            }
            Ok(sum)
        });
        follow.collect()
    }
}

/// One pass over the paths of some groups.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupsTask {
    paths: Paths,
    order: Order,
    /// The groups' parameters, end to end.
    values: Vec<f64>,
}

/// What a [`GroupsTask`] gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupsOutput {
    /// Empty if they are as they were.
    chains: Vec<Vec<Chain>>,
    likelihoods: Vec<Likelihood>,
}

impl GroupsTask {
    pub(crate) fn perform(
        &self,
        members: &Members,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<GroupsOutput, RunError> {
        let mut paths = self.paths.clone();
        let values =
            DMatrix::from_column_slice(members.parameters.len(), paths.chains.len(), &self.values);
        let likelihoods = Local::new(members, &mut paths, monitor).follow(self.order, &values)?;
        let chains = if self.order == Order::Evaluate { Vec::new() } else { paths.chains };
        Ok(GroupsOutput { chains, likelihoods })
    }
}

/// How groups are divided among workers.
#[derive(Clone, Copy)]
pub(crate) struct Scattered<'a> {
    pub tasks: usize,
    pub perform: &'a dyn Fn(Vec<GroupsTask>) -> Result<Vec<GroupsOutput>, RunError>,
}

/// Groups on workers.
pub(super) struct Remote<'a>(pub &'a mut Paths, pub Scattered<'a>);

impl Groups for Remote<'_> {
    fn follow(&mut self, order: Order, values: &DMatrix<f64>) -> Result<Vec<Likelihood>, RunError> {
        let Self(Paths { is_timed, chains, .. }, Scattered { tasks, perform }) = self;
        let size = chains.len().div_ceil(*tasks);
        let task = |(k, chains): (usize, &[Vec<Chain>])| GroupsTask {
            paths: Paths { is_timed: *is_timed, first_group: k * size, chains: chains.into() },
            order,
            values: values.columns(k * size, chains.len()).iter().copied().collect(),
        };
        let outputs = perform(chains.chunks(size).enumerate().map(task).collect())?;
        let mut likelihoods = Vec::new();
        for (chains, output) in chains.chunks_mut(size).zip(outputs) {
            chains.iter_mut().zip(output.chains).for_each(|(old, new)| *old = new);
            likelihoods.extend(output.likelihoods);
        }
        Ok(likelihoods)
    }
}
