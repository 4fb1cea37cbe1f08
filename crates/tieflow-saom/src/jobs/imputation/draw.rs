//! Drawing a model's parameters, and the missing values of a wave.

use std::ops::ControlFlow;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use tieflow_graph::Panel;
use tieflow_stats::{Monitor, Stream};

use crate::engine::Process;
use crate::estimate::{Fit, FitError};
use crate::inference::{deviation, drawn_rate, root};
use crate::model::Model;
use crate::paths::{GroupSampler, Observed};
use crate::sample::{Activity, RunError};
use crate::state::{Change, Ministep, State};
use crate::terms::Value;

/// The sweeps after which a chain has forgotten its first path.
const SWEEPS: usize = 40;

/// The normal approximation of the posterior distribution of a fit's parameters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Normal {
    pub mean: Vec<Value>,
    /// A root of the covariance, by column.
    root: Vec<f64>,
}

impl Normal {
    pub fn new(fit: &Fit) -> Self {
        let size = fit.parameters.len();
        let entry = |i: usize, j: usize| fit.covariance.as_ref().map_or(0.0, |rows| rows[i][j]);
        let covariance = DMatrix::from_fn(size, size, entry);
        Self { mean: fit.theta().named(), root: root(&covariance).as_slice().into() }
    }

    pub fn draw(&self, stream: &mut Stream) -> Vec<Value> {
        let root = DMatrix::from_column_slice(self.mean.len(), self.mean.len(), &self.root);
        let draw = |(Value { parameter, estimate }, &error): (&Value, &f64)| {
            let estimate = match parameter.is_basic_rate() {
                true => drawn_rate(*estimate, error),
                false => estimate + error,
            };
            Value { parameter: parameter.clone(), estimate }
        };
        self.mean.iter().zip(&deviation(&root, stream)).map(draw).collect()
    }
}

/// The state after a long time in which only the values that are missing at the first wave of
/// `observed` may change.
pub(super) fn stationary(
    model: &Model,
    theta: &[f64],
    period: usize,
    observed: &Panel,
    stream: &mut Stream,
    monitor: &dyn Monitor<Activity>,
) -> Result<State, FitError> {
    let is_missing = |Ministep { variable, actor, change }: Ministep| match change {
        Change::None => true,
        Change::Toggle(alter) => {
            observed.networks[variable.position()].waves[0].missing().has_tie(actor, alter)
        }
        Change::Up | Change::Down => {
            observed.behaviors[variable.position()].waves[0][actor].is_none()
        }
    };
    let process = Process::new(model, theta)?;
    let mut simulator = process.simulator_of(model.group_index(period), false);
    simulator.restart(period)?;
    // An actor needs several opportunities for each of its ties.
    let degrees = simulator.state.networks.iter().map(|ties| ties.tie_count() / ties.actor_count());
    for _ in 0..5 + 2 * degrees.max().unwrap_or(0) {
        if monitor.is_cancelled() {
            return Err(RunError::Cancelled.into());
        }
        while let Some(ministep) = simulator.step(stream) {
            if !is_missing(ministep) {
                simulator.apply(ministep.inverse());
            }
        }
        simulator.resume(period);
    }
    Ok(simulator.state.clone())
}

/// The end of a path that agrees with a period's observed values.
pub(super) fn end_of_path(
    model: &Model,
    theta: &[f64],
    period: usize,
    key: u64,
    monitor: &dyn Monitor<Activity>,
) -> Result<State, FitError> {
    let mut sampler = GroupSampler::new(model, model.group_index(period), Observed::Waves);
    let mut chain = sampler.chain(period, key, None)?;
    let values: Vec<_> = model.slot_parameters(period).into_iter().map(|k| theta[k]).collect();
    let mut sweeps = 0;
    sampler.run(&mut chain, &values, false, &mut |_, _| {
        sweeps += 1;
        match sweeps < SWEEPS && !monitor.is_cancelled() {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    if monitor.is_cancelled() {
        return Err(RunError::Cancelled.into());
    }
    Ok(sampler.end(&chain))
}
