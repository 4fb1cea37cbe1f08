//! Long computations as jobs that can be done anywhere.
//!
//! A job's [`JobOutput`] depends only on its [`Inputs`] and [`Task`], and all three go through serde.
//! [`Workers`] can therefore send jobs to other machines, repeat them, or look them up on disk,
//! without changing a result.

mod draws;
mod error;
mod imputation;
mod meta;
mod multilevel;
mod power;
mod refits;
mod rubin;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, Progress};

use crate::data::data_digest;
pub use crate::estimate::Request;
use crate::estimate::{Fit, FitError, FitWithRuns, ModelRecord, estimate};
pub use crate::model::GroupValues;
use crate::model::{Group, Model, ModelError};
use crate::multilevel::Members;
pub use crate::multilevel::{GroupsOutput, GroupsTask, Segment, SegmentOutput};

use crate::sample::{Activity, DrawPaths, End, Layout, RunError, Simulate};
pub use crate::sample::{DrawRange, Draws, RunRange};
use crate::state::GroupCentring;
use crate::terms::{Method, Specification};
pub use error::PoolError;
pub use imputation::ImputationPlan;
pub(crate) use imputation::multiple_imputation;
pub(crate) use meta::meta_analysis;
pub use meta::{GroupFit, MetaAnalysis, Pooled, merged_parameters};
pub use multilevel::ByGroup;
pub(crate) use multilevel::{Plan, sample};
pub(crate) use power::power_study;
pub use power::{Power, PowerStudy};
use refits::{refit, replicate};
pub use rubin::pool_imputations;

/// Workers are asked for as many rounds at once as have about this many numbers.
const REMOTE_NUMBERS: usize = 1 << 23;

/// The data and effects that jobs share.
#[derive(Serialize, Deserialize)]
pub struct Inputs {
    pub(crate) groups: Vec<Panel>,
    pub(crate) specification: Specification,
    #[serde(skip)]
    model: OnceLock<Arc<Model>>,
    #[serde(skip)]
    members: OnceLock<Members>,
}

impl Inputs {
    /// Nothing is checked until the model is needed.
    pub(crate) fn new(groups: Vec<Panel>, specification: Specification) -> Arc<Self> {
        Arc::new(Self { groups, specification, model: OnceLock::new(), members: OnceLock::new() })
    }

    /// The model, which is built on first use.
    pub(crate) fn model(&self) -> Result<&Arc<Model>, ModelError> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let model = Model::new(&self.groups, &self.specification)?;
        Ok(self.model.get_or_init(|| model.into()))
    }

    /// The model of each group, likewise.
    pub(crate) fn members(&self) -> Result<&Members, ModelError> {
        if let Some(members) = self.members.get() {
            return Ok(members);
        }
        let members = Members::new(self.model()?, &self.groups, &self.specification)?;
        Ok(self.members.get_or_init(|| members))
    }

    /// The effects, centred as they are on these data whatever data they are given.
    fn centred(&self) -> Result<Specification, ModelError> {
        let centring = |group: &Group| GroupCentring {
            first_period: group.periods.start,
            behaviors: (0..group.behavior_effects.len()).map(|z| group.data.scale(z)).collect(),
            centring: group.data.centring.clone(),
            one_way: Vec::new(),
        };
        let centring = self.model()?.groups.iter().map(centring).collect();
        Ok(Specification { centring, ..self.specification.clone() })
    }

    /// What [`Method::Auto`] stands for, as far as the specification and the kind of data say.
    pub(crate) fn method(&self, method: Method) -> Method {
        match self.specification.asked(method).unwrap_or_default() {
            Method::Auto if self.specification.conditioned.is_some() => Method::Conditional,
            Method::Auto if self.groups.iter().any(|panel| panel.changes.is_some()) => {
                Method::Continuous
            }
            method => method,
        }
    }

    /// A fit with its tables and its origin. It simulates, or draws paths, on `remote` if that is given.
    pub(crate) fn fit(
        &self,
        request: &Request,
        remote: Option<&Remote>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<FitWithRuns, FitError> {
        let model = &**self.model()?;
        let source = remote.map_or(model as &dyn Simulate, |remote| remote);
        let paths = remote.map_or(model as &dyn DrawPaths, |remote| remote);
        let resolved = Request { method: self.method(request.method), ..request.clone() };
        let FitWithRuns { fit, runs, covariance } =
            estimate(model, (source, paths), &resolved, monitor)?;
        let fit = Fit {
            selection: model.selection_tables(&fit),
            influence: model.influence_tables(&fit),
            model: ModelRecord::new(&self.groups[0], &self.specification, request.method),
            data_digest: data_digest(&self.groups),
            ..fit
        };
        Ok(FitWithRuns { fit, runs, covariance })
    }

    /// Does a task here, in rayon's current pool.
    pub fn perform(
        &self,
        task: &Task,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<JobOutput, RunError> {
        match task {
            Task::Simulate(runs) => {
                let progress = Progress::new(Activity::Simulating, runs.numbers.len());
                Ok(JobOutput::Records(
                    self.model()?.simulate_keeping(runs, 0, progress, monitor)?.0,
                ))
            }
            Task::Chain(segment) => {
                Ok(JobOutput::Chain(segment.perform(self.members()?, None, monitor)?.into()))
            }
            Task::Groups(task) => Ok(JobOutput::Groups(task.perform(self.members()?, monitor)?)),
            Task::Draw(range) => Ok(JobOutput::Draws(range.draw(self.model()?, monitor)?.into())),
            Task::Fit(settings) => refit(self, settings, monitor),
            Task::Replicate { theta, settings } => replicate(self, theta, settings, monitor),
            Task::Impute { plan, settings } => imputation::impute(self, plan, settings, monitor),
        }
    }
}

/// What to do with some [`Inputs`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    /// Simulate part of a fit's batch, or a group for the correction of a meta-analysis.
    Simulate(RunRange),
    /// Continue a chain of their multilevel model.
    Chain(Box<Segment>),
    /// Do some groups' part in one sweep of such a chain.
    Groups(GroupsTask),
    /// Draw the paths of one chain in a likelihood fit's batch.
    Draw(Box<DrawRange>),
    /// Fit them, as one group of a meta-analysis.
    Fit(Request),
    /// Simulate its later waves and fit those, as one panel of a power study.
    Replicate {
        /// The values to simulate at.
        theta: GroupValues,
        /// How to fit. The seed is also that of the waves.
        settings: Request,
    },
    /// Draw their missing values and fit them, as one of several imputations.
    Impute {
        /// How to draw.
        plan: ImputationPlan,
        /// How to fit. The seed is also that of the draws.
        settings: Request,
    },
}

/// A task with its data and effects.
#[derive(Clone)]
pub struct Job {
    /// The data and effects.
    pub inputs: Arc<Inputs>,
    /// The task.
    pub task: Task,
}

/// What a [`Job`] gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum JobOutput {
    /// The statistics and scores of each run.
    Records(Vec<f64>),
    /// A chain's new draws, and where it has come to.
    Chain(Box<SegmentOutput>),
    /// Some groups' paths and likelihoods.
    Groups(GroupsOutput),
    /// The scores of each path, and the chain that drew them.
    Draws(Box<Draws>),
    /// A fit, which has converged unless it is of an imputation.
    Fit(Box<Fit>),
    /// Why there is none.
    NoFit(String),
}

/// Receives the outputs of jobs.
pub trait ResultSink: Sync {
    /// Takes the output of the job with this index.
    fn deliver(&self, job: usize, output: JobOutput);

    /// Whether the remaining jobs are no longer wanted.
    fn is_cancelled(&self) -> bool;
}

/// Whatever does jobs.
pub trait Workers: Sync {
    /// Into how many jobs a batch of simulations is best split.
    fn width(&self) -> Result<usize, RunError>;

    /// Delivers each job's output as soon as it is done, in any order. It ends early only with an
    /// error, such as [`RunError::Cancelled`].
    fn perform(&self, jobs: &[Job], sink: &dyn ResultSink) -> Result<(), RunError>;
}

/// The threads of rayon's current pool.
pub struct Threads;

impl Workers for Threads {
    fn width(&self) -> Result<usize, RunError> {
        Ok(rayon::current_num_threads())
    }

    fn perform(&self, jobs: &[Job], sink: &dyn ResultSink) -> Result<(), RunError> {
        jobs.par_iter().enumerate().try_for_each(|(index, Job { inputs, task })| {
            sink.deliver(index, inputs.perform(task, &CancellationOnly(sink))?);
            Ok(())
        })
    }
}

/// Passes on cancellation, but not the progress of a single job.
struct CancellationOnly<'a>(&'a dyn ResultSink);

impl<A> Monitor<A> for CancellationOnly<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// Puts outputs in the order of their jobs, and reports progress.
struct Collector<'a, A> {
    jobs: &'a [Job],
    outputs: Vec<OnceLock<JobOutput>>,
    progress: Progress<A>,
    done: AtomicUsize,
    monitor: &'a dyn Monitor<A>,
}

impl<A: Copy + Sync> ResultSink for Collector<'_, A> {
    fn deliver(&self, job: usize, output: JobOutput) {
        if self.outputs.get(job).is_some_and(|place| place.set(output).is_ok()) {
            let size = match &self.jobs[job].task {
                Task::Simulate(runs) => runs.numbers.len(),
                Task::Draw(range) => range.count,
                _ => 1,
            };
            let done = size + self.done.fetch_add(size, Ordering::Relaxed);
            self.monitor.report(&Progress { done, ..self.progress });
        }
    }

    fn is_cancelled(&self) -> bool {
        self.monitor.is_cancelled()
    }
}

/// The output of each job.
pub(crate) fn gather<A: Copy + Sync>(
    workers: &dyn Workers,
    jobs: &[Job],
    progress: Progress<A>,
    monitor: &dyn Monitor<A>,
) -> Result<Vec<JobOutput>, RunError> {
    monitor.report(&progress);
    let outputs = vec![OnceLock::new(); jobs.len()];
    let collector = Collector { jobs, outputs, progress, done: progress.done.into(), monitor };
    workers.perform(jobs, &collector)?;
    let outputs = collector.outputs.into_iter();
    outputs.map(|output| output.into_inner().ok_or(RunError::OtherOutput)).collect()
}

/// Where the simulations of a fit are done, if not in its own process.
#[derive(Clone, Copy)]
pub(crate) struct Remote<'a> {
    pub workers: &'a dyn Workers,
    pub inputs: &'a Arc<Inputs>,
    pub model: &'a Model,
}

impl Simulate for Remote<'_> {
    fn layout(&self) -> Layout {
        self.model.layout()
    }

    fn least_numbers(&self) -> usize {
        REMOTE_NUMBERS
    }

    fn simulate_keeping(
        &self,
        runs: &RunRange,
        ends: usize,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(Vec<f64>, Vec<End>), RunError> {
        // The ends would cost more to send than to simulate.
        if runs.numbers.start < ends {
            return self.model.simulate_keeping(runs, ends, progress, monitor);
        }
        let job = |runs| Job { inputs: self.inputs.clone(), task: Task::Simulate(runs) };
        let jobs: Vec<_> = runs.split(self.workers.width()?).map(job).collect();
        let mut records = Vec::new();
        for output in gather(self.workers, &jobs, progress, monitor)? {
            let JobOutput::Records(part) = output else { return Err(RunError::OtherOutput) };
            records.extend(part);
        }
        Ok((records, Vec::new()))
    }
}
