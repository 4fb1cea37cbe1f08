//! Estimation by the method of moments (Snijders 2001; Snijders, Steglich and Schweinberger 2007).

mod check;
mod identify;
mod result;
mod schedule;
mod search;
mod start;
mod step;

use nalgebra::DMatrix;
use tieflow_stats::Monitor;
use tieflow_stats::two_sided_p;

use crate::activity::Activity;
use crate::error::Error;
use crate::model::Model;
use crate::parameter::{Function, Parameter, Value};
pub use check::{MAX_CONVERGENCE_RATIO, MAX_T_RATIO};
pub use result::{Contrast, Estimate, Failure, Fit, Reason};
use search::{Search, Verdict};

/// When a simulated period ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Conditional with one dependent variable, and unconditional with more.
    #[default]
    Auto,
    /// When the first dependent variable has changed as much as in the data.
    Conditional,
    /// After one unit of time.
    Unconditional,
}

/// How to [`fit`].
#[derive(Clone, Debug)]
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
    identify::check(model)?;
    let defaults = start::default_values(model);
    let mut start = model.arrange_or(&settings.start, |k| Some(defaults[k]))?;
    let leaves_a_parameter = defaults.len() > model.period_count();
    let conditional = leaves_a_parameter
        && match settings.method {
            Method::Auto => model.variables.len() == 1,
            method => method == Method::Conditional,
        };
    for (k, (rate, default)) in start.iter_mut().zip(&defaults).enumerate() {
        // A conditioned rate only sets the unit of time, in which the deadline must stay within reason.
        let (least, most) =
            if conditional && k < model.period_count() { (1.0, 4.0) } else { (0.25, 10.0) };
        if model.parameters()[k].function == Function::Rate {
            *rate = rate.clamp(least * default, most * default);
        }
    }
    let mut search = Search::new(model, &defaults, conditional, settings.seed, monitor);
    let mut outcome = search.run(start.clone());
    // A failure is only blamed on the data if it also comes from the default start.
    if matches!(outcome, Ok(Err(_))) && start != defaults {
        outcome = search.run(defaults.clone());
    }
    let verdict = match outcome {
        Err(Error::Cancelled) => Err((Vec::new(), Reason::Interrupted)),
        outcome => outcome?,
    };
    let mut fit = assemble(model, &search, start, verdict, settings.seed);
    (fit.selection, fit.influence) = (model.selection_tables(&fit), model.influence_tables(&fit));
    Ok(fit)
}

fn assemble(model: &Model, search: &Search, start: Vec<f64>, verdict: Verdict, seed: u64) -> Fit {
    let size = model.parameters().len();
    let held = size - search.free.len();
    let summary = search.accepted.as_ref().map(|point| &point.summary);
    let mut theta = search.accepted.as_ref().map_or(start, |point| point.theta.clone());

    let mut covariance = DMatrix::zeros(size, size);
    if let Ok(free) = &verdict {
        covariance.view_mut((held, held), free.covariance.shape()).copy_from(&free.covariance);
    }
    // A conditional period lasts a random time. Its rates are rescaled so that the mean time is 1,
    // and the spread of that time is the error of the rate conditioned on.
    for (m, &(mean, sd)) in
        summary.iter().flat_map(|summary| &summary.durations[..held]).enumerate()
    {
        covariance[(m, m)] = (theta[m] * sd / mean).powi(2);
        for rate in model.variables.iter().map(|variable| variable.rate_parameter(m)) {
            theta[rate] *= mean;
            covariance.row_mut(rate).scale_mut(mean);
            covariance.column_mut(rate).scale_mut(mean);
        }
    }

    let targets = model.targets();
    let estimate = |(k, parameter): (usize, &Parameter)| {
        let se = verdict.is_ok().then(|| covariance[(k, k)].sqrt());
        let is_tested = parameter.function != Function::Rate;
        Estimate {
            parameter: parameter.clone(),
            estimate: theta[k],
            se,
            se_error: verdict
                .as_ref()
                .ok()
                .and_then(|free| free.errors.get(k.checked_sub(held)?).copied()),
            p: se.filter(|_| is_tested).map(|se| two_sided_p(theta[k] / se)),
            target: (k >= held).then_some(targets[k]),
            t_ratio: summary.and_then(|summary| summary.t_ratio(k.checked_sub(held)?)),
        }
    };
    Fit {
        parameters: model.parameters().iter().enumerate().map(estimate).collect(),
        max_convergence_ratio: summary.map(|summary| summary.length(&summary.deviation)),
        converged: verdict.is_ok(),
        simulations: search.simulations,
        conditioned_on: (held > 0).then(|| model.variables[0].name.clone()),
        seed,
        constraints: model.constraints(),
        covariance: verdict.is_ok().then(|| crate::linalg::rows(&covariance)),
        failure: verdict.err().map(|(parameters, reason)| Failure {
            reason,
            parameters: culprits(model, &parameters),
        }),
        selection: Vec::new(),
        influence: Vec::new(),
    }
}

/// The parameters at fault. An intercept moves with every other effect, so it is named only alone.
fn culprits(model: &Model, faulty: &[usize]) -> Vec<Parameter> {
    let is_intercept =
        |k: usize| model.variables.iter().any(|variable| variable.intercept == Some(k));
    let only_intercepts = faulty.iter().all(|&k| is_intercept(k));
    faulty
        .iter()
        .filter(|&&k| only_intercepts || !is_intercept(k))
        .map(|&k| model.parameters()[k].clone())
        .collect()
}
