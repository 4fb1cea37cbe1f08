//! Estimation by the method of moments (Snijders 2001; Snijders, Steglich and Schweinberger 2007),
//! or by maximum likelihood.

mod check;
mod diagnose;
pub(crate) mod identify;
pub(crate) mod likelihood;
mod result;
mod schedule;
mod search;
mod start;
mod step;

use std::sync::Arc;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use tieflow_stats::Monitor;
use tieflow_stats::two_sided_p;

use crate::activity::Activity;
use crate::data::Period;
use crate::error::Error;
use crate::model::{Dependent, Model};
use crate::parameter::{Parameter, Value};
use crate::work::{Remote, Study, Workers};
pub use check::{MAX_CONVERGENCE_RATIO, MAX_T_RATIO};
pub use result::{Contrast, Estimate, Estimator, Failure, Fit, Reason};
use search::{Search, Verdict};

/// How to estimate: by the method of moments, whose simulated periods end in one of two ways, or
/// by maximum likelihood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// Conditional with one dependent variable, and unconditional with more, or with joiners,
    /// leavers or a fixed rate.
    #[default]
    Auto,
    /// A period ends when the first dependent variable has changed as much as in the data.
    Conditional,
    /// A period ends after one unit of time.
    Unconditional,
    /// Maximum likelihood, from the waves.
    Likelihood,
    /// Maximum likelihood, from the panel's timed changes.
    Continuous,
}

impl Method {
    /// The principle behind it.
    pub fn estimator(self) -> Estimator {
        match self {
            Self::Auto | Self::Conditional | Self::Unconditional => Estimator::Moments,
            Self::Likelihood => Estimator::Likelihood,
            Self::Continuous => Estimator::Continuous,
        }
    }
}

/// How to [`fit`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FitSettings {
    /// The method.
    pub method: Method,
    /// The seed.
    pub seed: u64,
    /// Values to start from. Parameters that are not here start from their defaults.
    pub start: Vec<Value>,
}

impl Default for FitSettings {
    fn default() -> Self {
        Self { method: Method::Auto, seed: tieflow_stats::DEFAULT_SEED, start: Vec::new() }
    }
}

/// Fits a model, continuing until it has converged or is found unable to.
pub fn fit(
    model: &Model,
    settings: &FitSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<Fit, Error> {
    estimate(model, settings, None, monitor)
}

/// The same [`fit`], with the simulations of the method of moments done by `workers`. The chains of
/// maximum likelihood still run here.
pub fn fit_on(
    workers: &dyn Workers,
    study: &Arc<Study>,
    settings: &FitSettings,
    monitor: &dyn Monitor<Activity>,
) -> Result<Fit, Error> {
    estimate(study.model()?, settings, Some(Remote { workers, study }), monitor)
}

fn estimate(
    model: &Model,
    settings: &FitSettings,
    remote: Option<Remote>,
    monitor: &dyn Monitor<Activity>,
) -> Result<Fit, Error> {
    let estimator = settings.method.estimator();
    if estimator != Estimator::Moments {
        likelihood::check(model, estimator)?;
    }
    identify::check(model)?;
    let defaults = start::default_values(model);
    let mut start = model.arrange_or(&settings.start, |k| Some(defaults[k]))?;
    let conditioned = conditioned_rates(model, settings.method)?;
    for (k, (rate, default)) in start.iter_mut().zip(&defaults).enumerate() {
        // A conditioned rate only sets the unit of time, in which the deadline must stay within reason.
        let (least, most) = if conditioned.contains(&k) { (1.0, 4.0) } else { (0.25, 10.0) };
        if model.is_basic_rate(k) {
            *rate = rate.clamp(least * default, most * default);
        }
    }
    let (values, seed) = ([&start[..], &defaults], settings.seed);
    let mut ending = match estimator {
        Estimator::Moments => match_moments(model, conditioned, values, seed, remote, monitor)?,
        _ => likelihood::estimate(model, estimator, values, seed, monitor)?,
    };
    if let Err(
        fault @ (
            _,
            Reason::Boundary
            | Reason::RateUnbounded
            | Reason::Unidentified
            | Reason::TargetNotReached,
        ),
    ) = &mut ending.verdict
        && estimator != Estimator::Continuous
    {
        match diagnose::diagnose(model, estimator, &defaults, seed, monitor) {
            Ok(Some(cause)) => *fault = cause,
            Ok(None) | Err(Error::Cancelled) => {}
            Err(error) => return Err(error),
        }
    }
    let mut fit = assemble(model, ending, seed);
    (fit.selection, fit.influence) = (model.selection_tables(&fit), model.influence_tables(&fit));
    Ok(fit)
}

/// Where a search ended.
struct Ending {
    estimator: Estimator,
    theta: Vec<f64>,
    /// The parameters that were solved for, which the verdict and the t-ratios follow.
    free: Vec<usize>,
    verdict: Verdict,
    t_ratios: Vec<Option<f64>>,
    ratio: Option<f64>,
    simulations: usize,
    conditioned: Vec<usize>,
    /// For each of those, the mean and standard deviation of its period's length.
    durations: Vec<(f64, f64)>,
}

/// A failure is only blamed on the data if it also comes from the default start.
fn search_twice(
    start: &[f64],
    defaults: &[f64],
    mut search: impl FnMut(Vec<f64>) -> Result<Verdict, Error>,
) -> Result<Verdict, Error> {
    let mut outcome = search(start.to_vec());
    if matches!(outcome, Ok(Err(_))) && start != defaults {
        outcome = search(defaults.to_vec());
    }
    match outcome {
        Err(Error::Cancelled) => Ok(Err((Vec::new(), Reason::Interrupted))),
        outcome => outcome,
    }
}

fn match_moments(
    model: &Model,
    conditioned: Vec<usize>,
    [start, defaults]: [&[f64]; 2],
    seed: u64,
    remote: Option<Remote>,
    monitor: &dyn Monitor<Activity>,
) -> Result<Ending, Error> {
    let mut search = Search::new(model, defaults, conditioned, seed, remote, monitor);
    let verdict = search_twice(start, defaults, |start| search.run(start))?;
    let Search { free, conditioned, simulations, accepted, .. } = search;
    let summary = accepted.as_ref().map(|point| &point.summary);
    Ok(Ending {
        estimator: Estimator::Moments,
        theta: accepted.as_ref().map_or(start, |point| &point.theta).to_vec(),
        t_ratios: (0..free.len()).map(|k| summary?.t_ratio(k)).collect(),
        ratio: summary.map(|summary| summary.length(&summary.deviation)),
        durations: conditioned.iter().filter_map(|&m| Some(summary?.durations[m])).collect(),
        free,
        verdict,
        simulations,
        conditioned,
    })
}

/// The rates that are found from the time that periods take, if any. They are the first
/// variable's, so each one's index is also that of its period.
pub(crate) fn conditioned_rates(model: &Model, method: Method) -> Result<Vec<usize>, Error> {
    let estimated = |k: &usize| model.fixed[*k].is_none();
    let free = (0..model.parameters().len()).filter(estimated).count();
    let rates: Vec<_> = model.variables[0].rate_parameters().filter(estimated).collect();
    // Conditioning rescales time, which a given rate or moment forbids.
    let mut all_rates = model.variables.iter().flat_map(|variable| variable.rate_parameters());
    let is_timed =
        all_rates.any(|k| model.fixed[k] > Some(0.0)) || model.periods().any(Period::has_absences);
    match method {
        _ if free == 0 => Err(Error::AllFixed),
        Method::Conditional if is_timed => Err(Error::NotConditional),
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
    covariance: &mut DMatrix<f64>,
) {
    let power = |variable: &Dependent| if variable.is_pairwise() { 0.5 } else { 1.0 };
    covariance[(period, period)] = (power(&model.variables[0]) * theta[period] * sd / mean).powi(2);
    for variable in &model.variables {
        let (rate, factor) = (variable.rate_parameter(period), mean.powf(power(variable)));
        theta[rate] *= factor;
        covariance.row_mut(rate).scale_mut(factor);
        covariance.column_mut(rate).scale_mut(factor);
    }
}

fn assemble(model: &Model, ending: Ending, seed: u64) -> Fit {
    let Ending { estimator, mut theta, free, verdict, conditioned, .. } = ending;
    let size = model.parameters().len();
    let place = |k: usize| free.binary_search(&k).ok();

    let precision = verdict.as_ref().ok();
    let entry = |i, j| Some(precision?.covariance[(place(i)?, place(j)?)]);
    let mut covariance = DMatrix::from_fn(size, size, |i, j| entry(i, j).unwrap_or(0.0));
    for (&m, &duration) in conditioned.iter().zip(&ending.durations) {
        rescale(model, m, duration, &mut theta, &mut covariance);
    }

    let targets = model.targets();
    let estimate = |(k, parameter): (usize, &Parameter)| {
        let fixed = model.fixed[k].is_some();
        let se = (verdict.is_ok() && !fixed).then(|| covariance[(k, k)].sqrt());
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
        estimator,
        parameters: model.parameters().iter().enumerate().map(estimate).collect(),
        max_convergence_ratio: ending.ratio,
        converged: verdict.is_ok(),
        simulations: ending.simulations,
        conditioned_on: (!conditioned.is_empty()).then(|| model.variables[0].name.clone()),
        seed,
        constraints: model.constraints(),
        notes: model.notes().to_vec(),
        covariance: verdict.is_ok().then(|| crate::linalg::rows(&covariance)),
        failure: verdict.err().map(|(parameters, reason)| Failure {
            reason,
            parameters: culprits(model, &parameters, reason),
        }),
        selection: Vec::new(),
        influence: Vec::new(),
    }
}

/// The parameters at fault. An intercept moves with every other effect, so it is named only alone,
/// or as one of some collinear ones.
fn culprits(model: &Model, faulty: &[usize], reason: Reason) -> Vec<Parameter> {
    let is_intercept =
        |k: usize| model.variables.iter().any(|variable| variable.intercept == Some(k));
    let names_intercepts = reason == Reason::Collinear || faulty.iter().all(|&k| is_intercept(k));
    faulty
        .iter()
        .filter(|&&k| names_intercepts || !is_intercept(k))
        .map(|&k| model.parameters()[k].clone())
        .collect()
}
