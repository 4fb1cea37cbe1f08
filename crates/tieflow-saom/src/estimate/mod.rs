//! Estimation by the method of moments (Snijders 2001; Snijders, Steglich and Schweinberger 2007),
//! or by maximum likelihood.

mod check;
mod diagnose;
mod error;
mod estimable;
pub(crate) mod identify;
pub(crate) mod likelihood;
mod record;
mod result;
mod schedule;
mod search;
mod start;
mod step;
#[cfg(test)]
mod toy;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use tieflow_stats::{Monitor, two_sided_p};

use crate::data::Period;
use crate::model::{Dependent, Model};
use crate::paths::{self, Observed};
use crate::sample::{Activity, RunError, Simulate};
use crate::terms::{Method, Parameter, Value};
pub use check::{MAX_CONVERGENCE_RATIO, MAX_T_RATIO};
pub use error::FitError;
use estimable::Estimable;
pub use record::{EstimationRecord, ModelRecord, VariableRecord};
pub use result::{
    Contrast, Estimate, Estimator, Failure, Fit, InfluenceTable, Reason, SelectionTable,
};
use search::{Convergence, Search};

impl Method {
    /// What its paths agree with, if it draws any.
    fn observed(self) -> Option<Observed> {
        match self {
            Self::Auto | Self::Conditional | Self::Unconditional => None,
            Self::Likelihood => Some(Observed::Waves),
            Self::Continuous => Some(Observed::Changes),
        }
    }

    /// The estimator that it belongs to.
    pub fn estimator(self) -> Estimator {
        match self {
            Self::Auto | Self::Conditional | Self::Unconditional => Estimator::Moments,
            Self::Likelihood => Estimator::Likelihood,
            Self::Continuous => Estimator::Continuous,
        }
    }
}

/// What decides a fit, apart from its model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub(crate) method: Method,
    pub(crate) seed: u64,
    /// Parameters that are not here start from their defaults.
    pub(crate) start: Vec<Value>,
}

/// Refuses a model that a method cannot fit, and returns the rates that it is conditioned on.
pub(crate) fn check_model(model: &Model, method: Method) -> Result<Vec<usize>, FitError> {
    if let Some(observed) = method.observed() {
        paths::check(model, observed)?;
        paths::check_data(model, observed)?;
    }
    identify::check(model)?;
    conditioned_rates(model, method)
}

/// Fits a model, continuing until it has converged or is found unable to. `source` makes the
/// simulations of the method of moments.
pub(crate) fn estimate(
    model: &Model,
    source: &dyn Simulate,
    settings: &Request,
    monitor: &dyn Monitor<Activity>,
) -> Result<Fit, FitError> {
    let conditioned = check_model(model, settings.method)?;
    let defaults = start::default_values(model);
    let mut start = model.arrange_or(&settings.start, |k| Some(defaults[k]))?;
    for (k, (rate, default)) in start.iter_mut().zip(&defaults).enumerate() {
        // A conditioned rate only sets the unit of time, in which the deadline must stay bounded.
        let (least, most) = if conditioned.contains(&k) { (1.0, 4.0) } else { (0.25, 10.0) };
        if model.is_basic_rate(k) {
            *rate = rate.clamp(least * default, most * default);
        }
    }
    let (values, seed) = ([&start[..], &defaults], settings.seed);
    let mut ending = match settings.method.observed() {
        None => match_moments(model, conditioned, values, seed, source, monitor)?,
        Some(observed) => likelihood::estimate(model, observed, values, seed, monitor)?,
    };
    if let Err(
        diagnosis @ (
            _,
            Reason::Boundary
            | Reason::RateUnbounded
            | Reason::Unidentified
            | Reason::TargetNotReached,
        ),
    ) = &mut ending.convergence
        && ending.estimator != Estimator::Continuous
    {
        match diagnose::diagnose(model, &ending.estimator, &defaults, seed, monitor) {
            Ok(Some(cause)) => *diagnosis = cause,
            Ok(None) | Err(RunError::Cancelled) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(assemble(model, ending, seed))
}

/// Where a search ended.
struct Ending {
    estimator: Estimator,
    theta: Vec<f64>,
    /// The parameters that were solved for, which the precision and the t-ratios follow.
    free: Vec<usize>,
    convergence: Convergence,
    t_ratios: Vec<Option<f64>>,
    ratio: Option<f64>,
    /// The derivative and the covariance of the statistics, or else of the scores.
    moments: Option<[DMatrix<f64>; 2]>,
    simulations: usize,
    conditioned: Vec<usize>,
    /// For each of those, the mean and standard deviation of its period's length.
    durations: Vec<(f64, f64)>,
}

/// A failure is attributed to the data only if it also comes from the default start.
fn search_twice(
    start: &[f64],
    defaults: &[f64],
    mut search: impl FnMut(Vec<f64>) -> Result<Convergence, RunError>,
) -> Result<Convergence, RunError> {
    let mut outcome = search(start.to_vec());
    if matches!(outcome, Ok(Err(_))) && start != defaults {
        outcome = search(defaults.to_vec());
    }
    match outcome {
        Err(RunError::Cancelled) => Ok(Err((Vec::new(), Reason::Interrupted))),
        outcome => outcome,
    }
}

fn match_moments(
    model: &Model,
    conditioned: Vec<usize>,
    [start, defaults]: [&[f64]; 2],
    seed: u64,
    source: &dyn Simulate,
    monitor: &dyn Monitor<Activity>,
) -> Result<Ending, RunError> {
    let mut search = Search::new(model, defaults, conditioned, seed, source, monitor);
    let convergence = search_twice(start, defaults, |start| search.run(start))?;
    let Search { free, conditioned, simulations, accepted, .. } = search;
    let summary = accepted.as_ref().map(|point| &point.summary);
    Ok(Ending {
        estimator: Estimator::Moments,
        theta: accepted.as_ref().map_or(start, |point| &point.theta).to_vec(),
        t_ratios: (0..free.len()).map(|k| summary?.t_ratio(k)).collect(),
        ratio: summary.map(|summary| summary.length(&summary.deviation)),
        moments: summary.map(|summary| [summary.derivative.clone(), summary.covariance.clone()]),
        durations: conditioned.iter().filter_map(|&m| Some(summary?.durations[m])).collect(),
        free,
        convergence,
        simulations,
        conditioned,
    })
}

/// The rates that are found from the time that periods take, if any. They are the first
/// variable's, so each one's index is also that of its period.
pub(crate) fn conditioned_rates(model: &Model, method: Method) -> Result<Vec<usize>, FitError> {
    let estimated = |k: &usize| model.fixed[*k].is_none();
    let free = (0..model.parameters().len()).filter(estimated).count();
    let rates: Vec<_> = model.variables[0].rate_parameters().filter(estimated).collect();
    // Conditioning rescales time, which a given rate or moment forbids.
    let mut all_rates = model.variables.iter().flat_map(|variable| variable.rate_parameters());
    let is_timed =
        all_rates.any(|k| model.fixed[k] > Some(0.0)) || model.periods().any(Period::has_absences);
    match method {
        _ if free == 0 => Err(FitError::AllFixed),
        Method::Conditional if is_timed => Err(FitError::NotConditional),
        _ if is_timed || free == rates.len() => Ok(Vec::new()),
        Method::Conditional => Ok(rates),
        Method::Auto if model.variables.len() == 1 => Ok(rates),
        _ => Ok(Vec::new()),
    }
}

/// A conditional period lasts a random time. Its rates are rescaled so that the mean time is 1,
/// and the spread of that time is the error of the rate conditioned on.
fn rescale(
    model: &Model,
    period: usize,
    (mean, sd): (f64, f64),
    theta: &mut [f64],
    [covariance, derivative]: [&mut DMatrix<f64>; 2],
) {
    let power = |variable: &Dependent| if variable.is_pairwise() { 0.5 } else { 1.0 };
    covariance[(period, period)] = (power(&model.variables[0]) * theta[period] * sd / mean).powi(2);
    for variable in &model.variables {
        let (rate, factor) = (variable.rate_parameter(period), mean.powf(power(variable)));
        theta[rate] *= factor;
        covariance.row_mut(rate).scale_mut(factor);
        covariance.column_mut(rate).scale_mut(factor);
        derivative.column_mut(rate).unscale_mut(factor);
    }
}

fn assemble(model: &Model, ending: Ending, seed: u64) -> Fit {
    let Ending { estimator, mut theta, free, convergence, conditioned, .. } = ending;
    let size = model.parameters().len();
    let place = |k: usize| free.binary_search(&k).ok();

    let precision = convergence.as_ref().ok();
    let of_all = |of_free: Option<&DMatrix<f64>>| {
        let entry = |i, j| Some(of_free?[(place(i)?, place(j)?)]);
        DMatrix::from_fn(size, size, |i, j| entry(i, j).unwrap_or(0.0))
    };
    let mut covariance = of_all(precision.map(|precision| &precision.covariance));
    let [mut derivative, statistics] =
        [0, 1].map(|k| of_all(ending.moments.as_ref().map(|m| &m[k])));
    let rows = |matrix| precision.map(|_| crate::sample::linalg::rows(matrix));
    for (&m, &duration) in conditioned.iter().zip(&ending.durations) {
        rescale(model, m, duration, &mut theta, [&mut covariance, &mut derivative]);
    }

    let targets = model.targets();
    let estimate = |(k, parameter): (usize, &Parameter)| {
        let fixed = model.fixed[k].is_some();
        let se = (convergence.is_ok() && !fixed).then(|| covariance[(k, k)].sqrt());
        Estimate {
            parameter: parameter.clone(),
            estimate: theta[k],
            fixed,
            se,
            se_error: precision.and_then(|precision| Some(precision.errors[place(k)?])),
            p: se.filter(|_| !model.is_basic_rate(k)).map(|se| two_sided_p(theta[k] / se)),
            target: (estimator == Estimator::Moments && !conditioned.contains(&k))
                .then_some(targets[k]),
            t_ratio: place(k).and_then(|place| ending.t_ratios[place]),
        }
    };
    Fit {
        parameters: model.parameters().iter().enumerate().map(estimate).collect(),
        estimator: Some(estimator),
        max_convergence_ratio: ending.ratio,
        converged: Some(convergence.is_ok()),
        simulations: ending.simulations,
        conditioned_on: (!conditioned.is_empty()).then(|| model.variables[0].name.clone()),
        seed,
        constraints: model.constraints(),
        notes: model.notes().to_vec(),
        covariance: rows(&covariance),
        derivative: rows(&derivative),
        statistics_covariance: rows(&statistics),
        failure: convergence.err().map(|(parameters, reason)| Failure {
            reason,
            parameters: involved(model, &parameters, reason),
        }),
        ..Fit::default()
    }
}

/// The parameters at fault. An intercept moves with every other effect, so it is named only alone,
/// or as one of some collinear ones.
fn involved(model: &Model, faulty: &[usize], reason: Reason) -> Vec<Parameter> {
    let is_intercept =
        |k: usize| model.variables.iter().any(|variable| variable.intercept == Some(k));
    let names_intercepts = reason == Reason::Collinear || faulty.iter().all(|&k| is_intercept(k));
    faulty
        .iter()
        .filter(|&&k| names_intercepts || !is_intercept(k))
        .map(|&k| model.parameters()[k].clone())
        .collect()
}
