//! What a study's methods can be asked for, and their defaults.

use tieflow_stats::Run;

use crate::estimate::Request;
use crate::jobs::{Threads, Workers};
use crate::model::Theta;
use crate::terms::{Hypothesis, Method, Parameter};

/// How to [`fit`](super::Study::fit). A [`Method`] alone converts to it.
#[derive(Clone, Default)]
pub struct FitSettings<'a> {
    /// The method.
    pub method: Method,
    /// Values to start from. Parameters that are not here start from their defaults.
    pub start: Option<Theta>,
    /// Whether to take no step. The start is then judged as an estimate would be, and has its
    /// standard errors even if it does not meet the criteria.
    pub keep_start: bool,
    /// The fewest final runs, which judge the estimate. A fit takes more if it needs them.
    pub final_runs: usize,
    /// For the method of moments, a target for each parameter in place of the observed one. Those
    /// of rates that are conditioned on are not used.
    pub targets: Option<Vec<f64>>,
    /// What does the work, if not the run's own threads: the simulations or paths of a fit,
    /// or each whole fit of a study of many. The result is the same.
    pub workers: Option<&'a dyn Workers>,
}

impl From<Method> for FitSettings<'_> {
    fn from(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}

impl FitSettings<'_> {
    pub(super) fn request(&self, run: &Run) -> Request {
        let start = self.start.as_ref().map(Theta::named).unwrap_or_default();
        Request {
            method: self.method,
            seed: run.seed,
            start,
            keeps_start: self.keep_start,
            least_runs: self.final_runs,
            targets: self.targets.clone(),
            kept_ends: None,
        }
    }

    pub(super) fn workers(&self) -> &dyn Workers {
        self.workers.unwrap_or(&Threads)
    }
}

/// How to make [`runs`](super::Study::runs) at given values.
#[derive(Clone, Debug)]
pub struct RunSettings {
    /// The number of runs.
    pub runs: usize,
    /// The periods are conditional if those of a fit by this method would be.
    pub method: Method,
    /// How many of the first runs keep the end of each period.
    pub ends: usize,
}

impl Default for RunSettings {
    fn default() -> Self {
        Self { runs: 1_000, method: Method::Unconditional, ends: 0 }
    }
}

/// What to [`test`](super::Study::test), beside the fixed effects and change over time.
#[derive(Clone, Debug)]
pub struct TestSettings {
    /// The number of simulations.
    pub runs: usize,
    /// The hypotheses of Wald tests.
    pub wald: Vec<Hypothesis>,
    /// Effects that were left out, for score tests. One with an empty variable is of the first.
    pub add: Vec<Parameter>,
}

impl Default for TestSettings {
    fn default() -> Self {
        Self { runs: 10_000, wald: Vec::new(), add: Vec::new() }
    }
}

/// How to make a [meta-analysis](super::Study::meta).
#[derive(Clone, Default)]
pub struct MetaSettings<'a> {
    /// Whether to pool the groups' own fits, with the bias of small groups.
    pub uncorrected: bool,
    /// How to fit each group.
    pub fit: FitSettings<'a>,
}

/// How to make a [power study](super::Study::power).
#[derive(Clone)]
pub struct PowerSettings<'a> {
    /// The number of panels to simulate and fit.
    pub panels: usize,
    /// How to fit each.
    pub fit: FitSettings<'a>,
}

impl Default for PowerSettings<'_> {
    fn default() -> Self {
        Self { panels: 100, fit: FitSettings::default() }
    }
}
