//! The distribution of a model's statistics at given parameter values.

use serde::Serialize;
use tieflow_stats::{Monitor, Progress};

use super::{Activity, Design, RunError, Sample};
use crate::data::Constraint;
use crate::engine::Stop;
use crate::model::Model;
use crate::terms::Parameter;

/// How to [`simulate`].
#[derive(Clone, Debug)]
pub struct SimulationSettings {
    /// The number of simulations.
    pub runs: usize,
    /// Whether to keep scores, and so to find the derivative.
    pub scores: bool,
    /// The seed.
    pub seed: u64,
}

impl Default for SimulationSettings {
    fn default() -> Self {
        Self { runs: 1000, scores: false, seed: tieflow_stats::DEFAULT_SEED }
    }
}

/// The simulated distribution of the statistics, beside their observed values.
#[derive(Clone, Debug, Serialize)]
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
#[derive(Clone, Debug, Serialize)]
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
pub fn simulate(
    model: &Model,
    theta: &[f64],
    settings: &SimulationSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<Simulation, RunError> {
    let &SimulationSettings { runs, scores, seed } = settings;
    if runs < 2 {
        return Err(RunError::TooFewRuns);
    }
    model.check_values(theta)?;
    let design = Design { stop: Stop::Unconditional, scored: scores, seed, stage: 0 };
    let mut sample = Sample::new(model, theta, design);
    sample.extend(Progress::new(Activity::Simulating, runs), monitor)?;

    let summary = sample.summary();
    let statistic = |(k, (parameter, target)): (usize, (&Parameter, f64))| SimulatedStatistic {
        parameter: parameter.clone(),
        estimate: theta[k],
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
