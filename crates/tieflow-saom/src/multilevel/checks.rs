//! Posterior predictive checks: each group's periods are simulated at draws of its parameters.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Monitor, Progress, Run, central_moment, mean, quantile, stream};

use super::members::Members;
use super::population::Draw;
use super::result::Draws;
use crate::engine::Process;
use crate::model::Model;
use crate::sample::{Activity, RunError};
use crate::terms::{Effect, Parameter, Specification, definition};

/// The most draws that are simulated from.
const RUNS: usize = 400;
/// The stage of their random numbers. The chains' keys have stage 0.
const STAGE: u64 = 1;
/// The effects whose statistics are checked whether or not the model has them.
const FEATURES: [&str; 7] =
    ["recip", "transTrip", "transTriads", "cycle3", "inPop", "outAct", "quad"];

/// One parameter's statistic, in the data and in simulations from the posterior.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PredictiveCheck {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Whether the parameter was estimated, so that the model was fitted to this statistic.
    pub estimated: bool,
    /// The sum over groups and periods, in the data.
    pub observed: f64,
    /// Its mean in the simulations.
    pub mean: f64,
    /// Its 2.5th and 97.5th percentiles there.
    pub interval: [f64; 2],
    /// The share of the simulations and the data that are at least as far from that mean.
    pub p: f64,
    /// The same for the distances of the groups from their own means, if the parameter was
    /// estimated. If it is small, the groups differ more than the model allows.
    pub between_p: Option<f64>,
}

/// A model's specification, with the usual effects that it lacks fixed at zero.
pub(crate) fn with_features(model: &Model, specification: &Specification) -> Specification {
    let add = |longer: Specification, variable: &crate::model::Dependent| {
        let suits =
            |name: &&str| definition(name).is_ok_and(|own| own.applies_to.contains(&variable.kind));
        let lacks = |name: &&str| {
            let parameter = Parameter::parse(name, &variable.name);
            !model.parameters().iter().any(|own| own.is(&parameter))
        };
        let effects = FEATURES.into_iter().filter(suits).filter(lacks).flat_map(Effect::new);
        longer.evaluation(&variable.name, effects.map(|effect| effect.fixed(0.0)))
    };
    model.variables.iter().fold(specification.clone(), add)
}

/// A group's statistic of each parameter: in the data, and then in a simulation at each draw.
fn statistics(
    members: &Members,
    g: usize,
    draws: &[&Draw],
    run: &Run,
) -> Result<Vec<Vec<f64>>, RunError> {
    let (model, all) = (&members.models[g], members.longest().parameters());
    let place = |own: &Parameter| all.iter().position(|other| other.is(own));
    let places: Vec<_> = model.parameters().iter().filter_map(place).collect();
    let mut table = vec![vec![0.0; 1 + draws.len()]; all.len()];
    let mut enter = |column: usize, m: usize, slots: &[f64]| {
        let own = model.slot_parameters(m).into_iter().zip(slots);
        own.for_each(|(k, value)| table[places[k]][column] += value);
    };
    (0..model.period_count()).for_each(|m| enter(0, m, model.period_targets(m)));
    let mut predictors: Vec<_> = model.periods().map(|own| own.predictors.clone()).collect();
    let stream = &mut stream(run.seed, STAGE, g as u64);
    for (column, draw) in (1..).zip(draws) {
        let theta = members.theta(g, draw.groups.column(g).as_slice()).unwrap_or_default();
        let process = Process::new(model, &theta)?;
        let mut simulator = process.simulator(false);
        for (m, predictors) in predictors.iter_mut().enumerate() {
            run.check().map_err(|_| RunError::Cancelled)?;
            simulator.restart(m)?;
            while simulator.step(stream).is_some() {}
            let mut slots = vec![0.0; model.slot_count()];
            model.measure(m, predictors, &mut simulator.state, &mut slots);
            enter(column, m, &slots);
        }
    }
    Ok(table)
}

/// The share of the columns that are as far from the rows' means as the first, which has the data.
fn as_far<'a>(rows: impl Iterator<Item = &'a Vec<f64>>) -> f64 {
    let mut distances = Vec::new();
    for row in rows {
        let centre = mean(row.iter().copied()).unwrap_or(0.0);
        let variance = central_moment(row, 2).max(1e-12);
        distances.resize(row.len(), 0.0);
        distances
            .iter_mut()
            .zip(row)
            .for_each(|(sum, value)| *sum += (value - centre).powi(2) / variance);
    }
    let count = distances.iter().filter(|&&own| own >= distances[0] * (1.0 - 1e-9)).count();
    count as f64 / distances.len() as f64
}

/// `members` are those that were drawn for, but may have more effects that are fixed at zero.
pub(crate) fn predictive_checks(
    members: &Members,
    draws: &Draws,
    run: &Run,
) -> Result<Vec<PredictiveCheck>, RunError> {
    let all: Vec<_> = draws.of_groups().collect();
    let runs = RUNS.min(all.len());
    let chosen: Vec<_> = (0..runs).map(|k| all[k * all.len() / runs]).collect();
    run.report(&Progress::new(Activity::Simulating, runs));
    let groups = (0..members.models.len()).into_par_iter();
    let groups: Vec<_> =
        groups.map(|g| statistics(members, g, &chosen, run)).collect::<Result<_, _>>()?;

    let check = |(k, parameter): (usize, &Parameter)| {
        let (rows, estimated) =
            (|| groups.iter().map(|own| &own[k]), members.longest().fixed[k].is_none());
        let mut sums: Vec<f64> =
            (0..=runs).map(|column| rows().map(|row| row[column]).sum()).collect();
        sums[1..].sort_unstable_by(f64::total_cmp);
        PredictiveCheck {
            parameter: parameter.clone(),
            estimated,
            observed: sums[0],
            mean: mean(sums[1..].iter().copied()).unwrap_or(f64::NAN),
            interval: [0.025, 0.975].map(|share| quantile(&sums[1..], share).unwrap_or(f64::NAN)),
            p: as_far([&sums].into_iter()),
            between_p: (estimated && groups.len() > 1).then(|| as_far(rows())),
        }
    };
    Ok(members.longest().parameters().iter().enumerate().map(check).collect())
}
