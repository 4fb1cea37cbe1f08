//! Power, bias and coverage, by simulating a study many times and fitting each.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use tieflow_stats::{Monitor, Z_95, central_moment, mean};

use super::refits::{refits, reseeded};
use super::{Inputs, Job, Task, Workers};
use crate::data::Constraint;
use crate::estimate::Request;
use crate::limits;
use crate::model::GroupValues;
use crate::sample::{RunError, check_count};
use crate::terms::Parameter;

/// What the fits of many simulated panels gave.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PowerStudy {
    /// The panels.
    pub panels: usize,
    /// Those whose fit converged.
    pub converged: usize,
    /// The others, counted by reason.
    pub failures: BTreeMap<String, usize>,
    /// The seed.
    pub seed: u64,
    /// The periods simulated in one direction only, as they were in the template.
    pub constraints: Vec<Constraint>,
    /// The [notes](crate::Model::notes) of the template.
    pub notes: Vec<String>,
    /// Each estimated parameter; none if fewer than two fits converged.
    pub parameters: Vec<Power>,
}

/// One parameter over the converged fits.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Power {
    /// The parameter.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// The value that the panels were simulated with.
    pub truth: f64,
    /// The mean estimate less that.
    pub bias: f64,
    /// The Monte Carlo error of the bias.
    pub bias_se: f64,
    /// The standard deviation of the estimates.
    pub sd: f64,
    /// The mean of their standard errors.
    pub mean_se: f64,
    /// The share of their 95% intervals that hold the truth.
    pub coverage: f64,
    /// The share of *all* panels in which it is significant at the 5% level, two-sided; none for a
    /// basic rate. A panel whose fit fails finds nothing.
    pub power: Option<f64>,
}

/// Simulates `panels` studies from the first wave and the design of `template`, and fits each from
/// the default start.
pub(crate) fn power_study(
    workers: &dyn Workers,
    template: &Arc<Inputs>,
    values: &GroupValues,
    panels: usize,
    settings: &Request,
    monitor: &dyn Monitor<&'static str>,
) -> Result<PowerStudy, RunError> {
    check_count("panels", panels, limits::PANELS)?;
    let model = template.model()?;
    let theta = &values.common;
    let job = |number| Job {
        inputs: template.clone(),
        task: Task::Replicate { theta: values.clone(), settings: reseeded(settings, number) },
    };
    let (mut fits, mut failures) = (Vec::new(), BTreeMap::new());
    for outcome in refits(workers, &(0..panels).map(job).collect::<Vec<_>>(), monitor)? {
        match outcome {
            Ok(fit) => fits.push(fit),
            Err(reason) => *failures.entry(reason).or_default() += 1,
        }
    }

    let of_parameter = |(k, parameter): (usize, &Parameter)| {
        let found = || {
            fits.iter().filter_map(|fit| Some((fit.parameters[k].estimate, fit.parameters[k].se?)))
        };
        let errors: Vec<_> = found().map(|(estimate, _)| estimate - theta[k]).collect();
        let count = Some(errors.len() as f64).filter(|&count| count >= 2.0)?;
        let sd = (central_moment(&errors, 2) * count / (count - 1.0)).sqrt();
        let significant = found().filter(|(estimate, se)| estimate.abs() > Z_95 * se).count();
        Some(Power {
            parameter: parameter.clone(),
            truth: theta[k],
            bias: mean(errors)?,
            bias_se: sd / count.sqrt(),
            sd,
            mean_se: mean(found().map(|(_, se)| se))?,
            coverage: mean(
                found().map(|(estimate, se)| ((estimate - theta[k]).abs() <= Z_95 * se).into()),
            )?,
            power: (!model.is_basic_rate(k)).then(|| significant as f64 / panels as f64),
        })
    };
    let parameters = model.parameters().iter().enumerate().filter_map(of_parameter).collect();
    Ok(PowerStudy {
        panels,
        converged: fits.len(),
        failures,
        seed: settings.seed,
        constraints: model.constraints(),
        notes: model.notes().to_vec(),
        parameters,
    })
}
