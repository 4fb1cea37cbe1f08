//! Estimation by the method of moments (Snijders 2001; Snijders, Steglich and Schweinberger 2007),
//! or by maximum likelihood.

mod batches;
mod check;
mod conditioning;
mod diagnose;
mod error;
mod errors;
mod estimable;
mod generalised;
pub(crate) mod given;
pub(crate) mod identify;
pub(crate) mod likelihood;
mod nearby;
mod point;
mod probe;
mod profile;
mod record;
mod result;
mod schedule;
mod search;
mod start;
mod step;
mod targets;
#[cfg(test)]
mod toy;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use tieflow_stats::{Monitor, two_sided_p};

use crate::engine::Stop;
use crate::model::Model;
use crate::paths::{self, Observed};
use crate::sample::{Activity, DrawPaths, Kept, RunError, Runs, Simulate, linalg};
use crate::terms::{Method, Parameter, Value};
use batches::Batches;
pub use check::{MAX_CONVERGENCE_RATIO, MAX_T_RATIO};
pub(crate) use conditioning::conditioned_rates;
use conditioning::{period_of, power, rate_factors};
use diagnose::Finding;
pub use error::FitError;
use errors::Convergence;
use estimable::Estimable;
use point::Point;
pub use record::{EstimationRecord, ModelRecord, VariableRecord};
pub use result::{
    Contrast, Estimate, Estimator, Failure, Fit, FitWithRuns, InfluenceTable, Reason,
    SelectionTable,
};
use search::Search;
pub(crate) use start::default_values;
use targets::Targets;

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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    pub(crate) method: Method,
    pub(crate) seed: u64,
    /// Parameters that are not here start from their defaults.
    pub(crate) start: Vec<Value>,
    pub(crate) keeps_start: bool,
    pub(crate) least_runs: usize,
    pub(crate) targets: Option<Vec<f64>>,
    /// If the final runs are wanted, how many of them keep their ends.
    pub(crate) kept_ends: Option<usize>,
}

/// Refuses a model that a method cannot fit, and returns the rates that it is conditioned on.
pub(crate) fn check_model(model: &Model, method: Method) -> Result<Vec<usize>, FitError> {
    if let Some(observed) = method.observed() {
        paths::check(model, observed)?;
        paths::check_data(model, observed)?;
    } else {
        identify::check_moments(model)?;
    }
    identify::check(model)?;
    conditioned_rates(model, method)
}

/// Fits a model, continuing until it has converged or is found unable to. `source` makes the
/// simulations of the method of moments, and `paths` draws those of maximum likelihood.
pub(crate) fn estimate(
    model: &Model,
    (source, paths): (&dyn Simulate, &dyn DrawPaths),
    settings: &Request,
    monitor: &dyn Monitor<Activity>,
) -> Result<FitWithRuns, FitError> {
    let conditioned = check_model(model, settings.method)?;
    let defaults = start::default_values(model);
    let mut start = model.arrange_or(&settings.start, |k| Some(defaults[k]))?;
    if !settings.keeps_start {
        start::moderate(model, &conditioned, &defaults, &mut start);
    }
    let (values, seed) = ([&start[..], &defaults], settings.seed);
    let mut ending = match settings.method.observed() {
        None if !model.further_statistics().is_empty() => {
            generalised::estimate(model, conditioned, values, settings, source, monitor)?
        }
        None => match_moments(model, conditioned, values, settings, source, monitor)?,
        Some(_) if settings.targets.is_some() => return Err(FitError::NoTargets),
        Some(observed) => {
            likelihood::estimate((model, paths), observed, values, settings, monitor)?
        }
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
        && settings.targets.is_none()
        && !settings.keeps_start
    {
        match diagnose::diagnose(model, &ending.estimator, &defaults, seed, monitor) {
            Ok(Finding::Cause(cause)) => *diagnosis = cause,
            Ok(Finding::Inside) if diagnosis.1 == Reason::Boundary => {
                diagnosis.1 = Reason::Unidentified
            }
            Ok(_) | Err(RunError::Cancelled) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(assemble(model, ending, settings))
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
    /// The covariance of the estimates by the last batch, if the search has failed.
    rough_covariance: Option<DMatrix<f64>>,
    targets: Option<Vec<f64>>,
    runs: Option<Runs>,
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
    outcome
}

/// An interrupted search has failed, and is no error.
fn or_interrupted(outcome: Result<Convergence, RunError>) -> Result<Convergence, RunError> {
    match outcome {
        Err(RunError::Cancelled) => Ok(Err((Vec::new(), Reason::Interrupted))),
        outcome => outcome,
    }
}

fn match_moments(
    model: &Model,
    conditioned: Vec<usize>,
    [start, defaults]: [&[f64]; 2],
    request: &Request,
    source: &dyn Simulate,
    monitor: &dyn Monitor<Activity>,
) -> Result<Ending, FitError> {
    let targets = Targets::new(model, source, request.targets.as_deref(), &conditioned)?;
    let stop = Stop::given(model, &conditioned, start);
    let mut search = Search::new(model, defaults, (stop, &conditioned), request, &targets, monitor);
    let convergence = or_interrupted(match request.keeps_start {
        true => search.stay(start),
        false => search.solve(start),
    })?;
    let Search { batches: Batches { free, simulations, .. }, accepted, sample, .. } = search;
    let summary = accepted.as_ref().map(|point| &point.summary);
    let runs = sample.and_then(|sample| sample.kept).zip(summary).map(|(kept, summary)| {
        let (Kept { mut records, mut ends, .. }, layout) = (kept, targets.layout());
        // An interrupt may have left more runs than were judged.
        records.truncate(summary.runs * layout.periods.len() * layout.width());
        ends.truncate(summary.runs * layout.periods.len());
        Runs::new(layout, records, targets.of_periods.clone(), ends)
    });
    let duration = |&rate: &usize| Some(summary?.durations[period_of(model, rate)]);
    Ok(Ending {
        estimator: Estimator::Moments,
        theta: accepted.as_ref().map_or(start, |point| &point.theta).to_vec(),
        t_ratios: (0..free.len()).map(|k| summary?.t_ratio(k)).collect(),
        ratio: summary.map(|summary| summary.length(&summary.deviation)),
        moments: accepted.as_ref().map(|Point { moments, summary, .. }| {
            moments
                .clone()
                .unwrap_or_else(|| [summary.derivative.clone(), summary.covariance.clone()])
        }),
        durations: conditioned.iter().filter_map(duration).collect(),
        rough_covariance: summary.and_then(errors::sandwich),
        targets: Some(targets.totals.clone()),
        runs,
        free,
        convergence,
        simulations,
        conditioned,
    })
}

/// A note on each network of whose first waves more than a tenth is missing.
fn missing_at_first(model: &Model) -> impl Iterator<Item = String> {
    let firsts = || model.groups.iter().map(|group| &group.data.periods[0].networks);
    let networks = model.variables.iter().take(firsts().next().map_or(0, Vec::len));
    networks.enumerate().filter_map(move |(x, variable)| {
        let sets = firsts().map(|networks| &networks[x].unknown_at_start);
        let [missing, pairs] =
            sets.fold([0, 0], |[a, b], set| [a + set.tie_count(), b + set.pair_count()]);
        (10 * missing > pairs).then(|| {
            format!(
                "In the first wave of `{}`, {}% of the pairs are missing. Simulations start them \
                 as no ties, which makes the rate and reciprocity too low. A fit with imputations \
                 avoids that.",
                variable.name,
                100 * missing / pairs
            )
        })
    })
}

fn assemble(model: &Model, ending: Ending, request: &Request) -> FitWithRuns {
    let Ending { estimator, mut theta, free, convergence, conditioned, mut runs, .. } = ending;
    let size = model.parameters().len();
    let place = |k: usize| free.binary_search(&k).ok();

    let precision = convergence.as_ref().ok();
    let of_all = |of_free: Option<&DMatrix<f64>>| {
        let entry = |i, j| Some(of_free?[(place(i)?, place(j)?)]);
        DMatrix::from_fn(size, size, |i, j| entry(i, j).unwrap_or(0.0))
    };
    let found =
        precision.map(|precision| &precision.covariance).or(ending.rough_covariance.as_ref());
    let has_errors = precision.is_some() || request.keeps_start && found.is_some();
    let mut covariance = of_all(found);
    let [mut derivative, statistics] =
        [0, 1].map(|k| of_all(ending.moments.as_ref().map(|m| &m[k])));
    let rows = |matrix| has_errors.then(|| linalg::rows(matrix));
    // A conditional period lasts a random time. Its rates are rescaled so that the mean time is 1,
    // and the spread of that time is the error of the rate conditioned on.
    for (&own, &(mean, sd)) in conditioned.iter().zip(&ending.durations) {
        let (period, power) = (period_of(model, own), power(&model.variables[model.conditioned]));
        covariance[(own, own)] = (power * theta[own] * sd / mean).powi(2);
        let factors = rate_factors(model, period, mean);
        for &(rate, factor) in &factors {
            theta[rate] *= factor;
            covariance.row_mut(rate).scale_mut(factor);
            covariance.column_mut(rate).scale_mut(factor);
            derivative.column_mut(rate).unscale_mut(factor);
        }
        runs.iter_mut().for_each(|runs| runs.rescale(period, mean, &factors));
    }

    let estimate = |(k, parameter): (usize, &Parameter)| {
        let fixed = model.fixed[k].is_some();
        let se = (has_errors && !fixed).then(|| covariance[(k, k)].sqrt());
        Estimate {
            parameter: parameter.clone(),
            estimate: theta[k],
            fixed,
            se,
            se_error: precision.and_then(|precision| Some(precision.errors[place(k)?])),
            p: se.filter(|_| !model.is_basic_rate(k)).map(|se| two_sided_p(theta[k] / se)),
            target: ending.targets.as_ref().filter(|_| !conditioned.contains(&k)).map(|all| all[k]),
            t_ratio: place(k).and_then(|place| ending.t_ratios[place]),
            missing_information: None,
            df: None,
        }
    };
    let mut notes = model.notes().to_vec();
    if !matches!(estimator, Estimator::Likelihood | Estimator::Continuous) {
        notes.extend(missing_at_first(model));
    }
    let t_ratios = ending.t_ratios.iter().flatten();
    if precision.is_some()
        && !request.keeps_start
        && (ending.ratio >= Some(MAX_CONVERGENCE_RATIO)
            || t_ratios.clone().any(|t| t.abs() >= MAX_T_RATIO))
    {
        notes.push(format!("The search could not bring the overall convergence ratio under {MAX_CONVERGENCE_RATIO} and every t-ratio under {MAX_T_RATIO}. The fit meets the customary rule, an overall ratio under 0.25."));
    }
    notes.extend(precision.iter().flat_map(|precision| &precision.saturated).map(|&k| format!(
        "The data set no upper bound on `{}`: a much higher rate fits about as well. The other standard errors take it as given.", model.parameters()[k])));
    let any_covariance = found.map(|_| linalg::rows(&covariance));
    let fit = Fit {
        parameters: model.parameters().iter().enumerate().map(estimate).collect(),
        estimator: Some(estimator),
        max_convergence_ratio: ending.ratio,
        converged: Some(convergence.is_ok()),
        simulations: ending.simulations,
        conditioned_on: (!conditioned.is_empty())
            .then(|| model.variables[model.conditioned].name.clone()),
        seed: request.seed,
        constraints: model.constraints(),
        notes,
        covariance: rows(&covariance),
        derivative: rows(&derivative),
        statistics_covariance: rows(&statistics),
        failure: convergence.err().map(|(parameters, reason)| Failure {
            reason,
            parameters: involved(model, &parameters, reason),
        }),
        ..Fit::default()
    };
    FitWithRuns { fit, runs, covariance: any_covariance }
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
