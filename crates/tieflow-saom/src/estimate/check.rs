//! The convergence check, on simulations that were not used to find the estimate.

use nalgebra::{DMatrix, DVector};
use tieflow_stats::{central_moment, jackknife_error, skewness};

use super::result::Reason;
use crate::sample::linalg::{first_dependence, whitener};
use crate::sample::{Sample, Summary};

/// The overall convergence ratio of a converged fit is below this.
pub const MAX_CONVERGENCE_RATIO: f64 = 0.15;
/// Every convergence t-ratio of a converged fit is below this in absolute value.
pub const MAX_T_RATIO: f64 = 0.1;

/// Parameters, by their place among the free ones, and what is wrong with them.
pub(super) type Diagnosis = (Vec<usize>, Reason);

pub(super) fn meets_criteria(summary: &Summary) -> bool {
    let matches =
        |k| summary.t_ratio(k).map_or(summary.deviation[k] == 0.0, |t| t.abs() < MAX_T_RATIO);
    (0..summary.deviation.len()).all(matches)
        && summary.length(&summary.deviation) < MAX_CONVERGENCE_RATIO
}

/// The parameters that are furthest from their targets, where the criteria are not met.
pub(super) fn diagnosis(summary: &Summary) -> Diagnosis {
    if let Some(constant) = first_dependence(&summary.covariance) {
        return (constant, Reason::Boundary);
    }
    // The statistics that weigh most in the linear combination with the largest t-ratio.
    let white = whitener(&summary.covariance);
    let combination = &white * white.tr_mul(&summary.deviation);
    let weights = combination
        .zip_map(&summary.covariance.diagonal(), |w, variance| w.abs() * variance.sqrt());
    (
        (0..weights.len()).filter(|&k| weights[k] >= 0.7 * weights.max()).collect(),
        Reason::TargetNotReached,
    )
}

/// Whether nearly all values are alike, and the rest lie far out on one side.
///
/// When a target is the least that its statistic can be, the mean reaches it only at an infinite
/// parameter, yet the t-ratio tends to zero too. What is left of the statistic is then a rare
/// count, with mean `t^2` and skewness `1 / t`. A target just one higher gives a skewness near 1,
/// and a statistic with merely a long tail keeps a spread in its middle.
fn is_rare_count(mut values: Vec<f64>) -> bool {
    values.sort_by(f64::total_cmp);
    let interquartile = values[3 * values.len() / 4] - values[values.len() / 4];
    skewness(&values).abs() > 3.0 && interquartile < 0.4 * central_moment(&values, 2).sqrt()
}

/// The sampling covariance of the estimates, and its Monte Carlo error.
pub(super) struct Precision {
    pub covariance: DMatrix<f64>,
    /// The relative Monte Carlo error of each standard error.
    pub errors: Vec<f64>,
}

/// `D^-1`, and the estimates' covariance `D^-1 Sigma D^-T` (Snijders 2001), unless `D` is singular.
pub(super) fn sandwich(summary: &Summary) -> Option<(DMatrix<f64>, DMatrix<f64>)> {
    let influence = summary.inverse_derivative()?;
    let covariance = &influence * &summary.covariance * influence.transpose();
    Some((influence, covariance))
}

/// The precision of the estimates, or the parameters that have no finite standard error.
pub(super) fn precision(sample: &Sample, free: &[usize]) -> Result<Precision, Diagnosis> {
    let summary = sample.summary().select(free);
    if let Some(constant) = first_dependence(&summary.covariance) {
        return Err((constant, Reason::Boundary));
    }
    let unidentified = || {
        let idle = first_dependence(&summary.information);
        (idle.unwrap_or_else(|| diagnosis(&summary).0), Reason::Unidentified)
    };
    let (influence, covariance) = sandwich(&summary).ok_or_else(unidentified)?;

    // The influence of each run on each estimate.
    let runs = &sample.deviations;
    let shifts = influence * DMatrix::from_fn(free.len(), runs.len(), |k, run| runs[run][free[k]]);
    let is_skewed = |&k: &usize| is_rare_count(shifts.row(k).iter().copied().collect());
    let skewed: Vec<_> = (0..free.len()).filter(is_skewed).collect();
    if !skewed.is_empty() {
        return Err((skewed, Reason::Boundary));
    }

    let log_errors = |summary: Summary| {
        let (_, covariance) = sandwich(&summary.select(free))?;
        Some(covariance.diagonal().map(|variance| 0.5 * variance.ln()))
    };
    let replicates: Option<Vec<DVector<f64>>> = sample.jackknife().map(log_errors).collect();
    let replicates = replicates.ok_or_else(unidentified)?;
    let error = |k| jackknife_error(&replicates.iter().map(|logs| logs[k]).collect::<Vec<_>>());
    Ok(Precision { covariance, errors: (0..free.len()).map(error).collect() })
}
