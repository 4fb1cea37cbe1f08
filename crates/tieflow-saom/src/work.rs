//! Long computations as jobs that can be done anywhere.
//!
//! A job's [`Product`] depends only on its [`Study`] and [`Task`], and all three go through serde.
//! [`Workers`] can therefore send jobs to other machines, repeat them, or look them up on disk,
//! without changing a result.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, Progress};

use crate::activity::Activity;
use crate::error::Error;
use crate::estimate::{Fit, FitSettings};
use crate::inference::{refit, replicate};
use crate::model::Model;
pub use crate::simulate::Runs;
use crate::specification::Specification;

/// The data and effects that jobs share.
#[derive(Serialize, Deserialize)]
pub struct Study {
    groups: Vec<Panel>,
    specification: Specification,
    #[serde(skip)]
    model: OnceLock<Model>,
}

impl Study {
    /// Nothing is checked until the [`model`](Self::model) is needed.
    pub fn new(groups: Vec<Panel>, specification: Specification) -> Arc<Self> {
        Arc::new(Self { groups, specification, model: OnceLock::new() })
    }

    /// The data.
    pub fn groups(&self) -> &[Panel] {
        &self.groups
    }

    /// The effects.
    pub fn specification(&self) -> &Specification {
        &self.specification
    }

    /// The model, which is built on first use.
    pub fn model(&self) -> Result<&Model, Error> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let model = Model::new(&self.groups, &self.specification)?;
        Ok(self.model.get_or_init(|| model))
    }

    /// Does a task here, in rayon's current pool.
    pub fn perform(&self, task: &Task, monitor: &dyn Monitor<Activity>) -> Result<Product, Error> {
        match task {
            Task::Simulate(runs) => runs.simulate(self.model()?, monitor).map(Product::Records),
            Task::Fit(settings) => refit(&self.groups, &self.specification, settings, monitor),
            Task::Replicate { theta, settings } => replicate(self, theta, settings, monitor),
        }
    }
}

/// What to do with a [`Study`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    /// Simulate part of a fit's batch.
    Simulate(Runs),
    /// Fit it, as one group of a meta-analysis.
    Fit(FitSettings),
    /// Simulate its later waves and fit those, as one panel of a power study.
    Replicate {
        /// The values to simulate at.
        theta: Vec<f64>,
        /// How to fit. The seed is also that of the waves.
        settings: FitSettings,
    },
}

/// A task with its study.
#[derive(Clone)]
pub struct Job {
    /// The study.
    pub study: Arc<Study>,
    /// The task.
    pub task: Task,
}

/// What comes of a [`Job`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Product {
    /// The statistics and scores of each run.
    Records(Vec<f64>),
    /// A fit that converged.
    Fit(Box<Fit>),
    /// Why there is none.
    NoFit(String),
}

/// Whoever waits for jobs to be done.
pub trait Customer: Sync {
    /// Takes the product of the job with this index.
    fn deliver(&self, job: usize, product: Product);

    /// Whether the remaining jobs are no longer wanted.
    fn is_cancelled(&self) -> bool;
}

/// Whatever does jobs.
pub trait Workers: Sync {
    /// Into how many jobs a batch of simulations is best split.
    fn width(&self) -> Result<usize, Error>;

    /// Delivers each job's product as soon as it is done, in any order. It ends early only with an
    /// error, such as [`Error::Cancelled`].
    fn perform(&self, jobs: &[Job], customer: &dyn Customer) -> Result<(), Error>;
}

/// The threads of rayon's current pool.
pub struct Threads;

impl Workers for Threads {
    fn width(&self) -> Result<usize, Error> {
        Ok(rayon::current_num_threads())
    }

    fn perform(&self, jobs: &[Job], customer: &dyn Customer) -> Result<(), Error> {
        jobs.par_iter().enumerate().try_for_each(|(index, Job { study, task })| {
            customer.deliver(index, study.perform(task, &Quiet(customer))?);
            Ok(())
        })
    }
}

/// Passes on cancellation, but not the progress of a single job.
struct Quiet<'a>(&'a dyn Customer);

impl<A> Monitor<A> for Quiet<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// Puts products in the order of their jobs, and reports progress.
struct Gatherer<'a, A> {
    jobs: &'a [Job],
    products: Vec<OnceLock<Product>>,
    progress: Progress<A>,
    done: AtomicUsize,
    monitor: &'a dyn Monitor<A>,
}

impl<A: Copy + Sync> Customer for Gatherer<'_, A> {
    fn deliver(&self, job: usize, product: Product) {
        if self.products.get(job).is_some_and(|place| place.set(product).is_ok()) {
            let size = match &self.jobs[job].task {
                Task::Simulate(runs) => runs.numbers.len(),
                Task::Fit(_) | Task::Replicate { .. } => 1,
            };
            let done = size + self.done.fetch_add(size, Ordering::Relaxed);
            self.monitor.report(&Progress { done, ..self.progress });
        }
    }

    fn is_cancelled(&self) -> bool {
        self.monitor.is_cancelled()
    }
}

/// The product of each job.
pub(crate) fn gather<A: Copy + Sync>(
    workers: &dyn Workers,
    jobs: &[Job],
    progress: Progress<A>,
    monitor: &dyn Monitor<A>,
) -> Result<Vec<Product>, Error> {
    monitor.report(&progress);
    let products = vec![OnceLock::new(); jobs.len()];
    let gatherer = Gatherer { jobs, products, progress, done: progress.done.into(), monitor };
    workers.perform(jobs, &gatherer)?;
    let products = gatherer.products.into_iter();
    products.map(|product| product.into_inner().ok_or(Error::OtherProduct)).collect()
}

/// Where the simulations of a fit are done, if not in its own process.
#[derive(Clone, Copy)]
pub(crate) struct Remote<'a> {
    pub workers: &'a dyn Workers,
    pub study: &'a Arc<Study>,
}

impl Remote<'_> {
    /// The records of some runs, in order.
    pub fn simulate(
        self,
        runs: &Runs,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Vec<f64>, Error> {
        let job = |runs| Job { study: self.study.clone(), task: Task::Simulate(runs) };
        let jobs: Vec<_> = runs.split(self.workers.width()?).map(job).collect();
        let mut records = Vec::new();
        for product in gather(self.workers, &jobs, progress, monitor)? {
            let Product::Records(part) = product else { return Err(Error::OtherProduct) };
            records.extend(part);
        }
        Ok(records)
    }
}
