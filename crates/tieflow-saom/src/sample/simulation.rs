//! The distribution of a model's statistics at given parameter values.

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Monitor, Progress, Run};

use super::ends::block_size;
use super::{Activity, Design, RunError, Sample, Simulate};
use crate::data::Constraint;
use crate::engine::{Process, Stop};
use crate::model::{GroupValues, Model};
use crate::state::State;
use crate::terms::Parameter;

/// How to simulate [`statistics`](crate::Study::statistics).
#[derive(Clone, Debug)]
pub struct SimulationSettings {
    /// The number of simulations.
    pub runs: usize,
    /// Whether to keep scores, and so to find the derivative.
    pub scores: bool,
}

impl Default for SimulationSettings {
    fn default() -> Self {
        Self { runs: 1000, scores: false }
    }
}

/// The simulated distribution of the statistics, beside their observed values.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Simulation {
    /// The number of simulations.
    pub runs: usize,
    /// The seed.
    pub seed: u64,
    /// Each parameter's statistic, summed over the periods.
    pub parameters: Vec<SimulatedStatistic>,
    /// With scores: the derivative of each expected statistic (row) to each parameter (column).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derivative: Option<Vec<Vec<f64>>>,
    /// The periods simulated in one direction only.
    pub constraints: Vec<Constraint>,
    /// See [`Model::notes`].
    pub notes: Vec<String>,
}

/// One statistic of a [`Simulation`].
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SimulatedStatistic {
    /// The parameter that it belongs to.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// The parameter's value.
    pub estimate: f64,
    /// The observed statistic.
    pub target: f64,
    /// The mean of the simulated statistic.
    pub mean: f64,
    /// Its standard deviation.
    pub sd: f64,
}

/// Simulates every period from its observed start, unconditionally. `theta` follows
/// [`Model::parameters`].
pub(crate) fn simulate(
    model: &Model,
    source: &dyn Simulate,
    theta: &GroupValues,
    settings: &SimulationSettings,
    run: &Run,
) -> Result<Simulation, RunError> {
    let (&SimulationSettings { runs, scores }, seed) = (settings, run.seed);
    if runs < 2 {
        return Err(RunError::TooFewRuns);
    }

    let design = Design { stop: Stop::Unconditional, scored: scores, seed, stage: 0 };
    let mut sample = Sample::new(source, theta.clone(), design);
    sample.extend(Progress::new(Activity::Simulating, runs), run)?;

    let summary = sample.summary();
    let statistic = |(k, (parameter, target)): (usize, (&Parameter, f64))| SimulatedStatistic {
        parameter: parameter.clone(),
        estimate: theta.common[k],
        target,
        mean: target + summary.deviation[k],
        sd: summary.covariance[(k, k)].sqrt(),
    };
    Ok(Simulation {
        runs,
        seed,
        parameters: model
            .parameters()
            .iter()
            .zip(model.targets())
            .enumerate()
            .map(statistic)
            .collect(),
        derivative: scores.then(|| crate::sample::linalg::rows(&summary.derivative)),
        constraints: model.constraints(),
        notes: model.notes().to_vec(),
    })
}

/// The end of each period of each run, made a few runs at a time. They are the runs of
/// [`simulate`] for the same seed.
pub(crate) fn ends<'a>(
    process: Process<'a>,
    runs: usize,
    run: &'a Run,
) -> impl Iterator<Item = Result<State, RunError>> + 'a {
    let design = Design { stop: Stop::Unconditional, scored: false, seed: run.seed, stage: 0 };
    let block = run.install(|| block_size(process.model));
    let blocks = (0..runs).step_by(block).map(move |first| {
        run.report(&Progress { activity: Activity::Simulating, done: first, runs });
        let numbers = first..runs.min(first + block);
        run.install(|| {
            process.record(
                design,
                numbers,
                1,
                run,
                || (),
                |(), _, simulator, _, end| {
                    end[0] = Some(simulator.state.clone());
                },
            )
        })
    });
    // Nothing follows an error.
    let blocks = blocks
        .scan(true, |is_sound, block| std::mem::replace(is_sound, block.is_ok()).then_some(block));
    blocks.flat_map(|block| match block {
        Ok(ends) => ends.into_iter().flatten().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    })
}
