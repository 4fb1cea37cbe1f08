//! Maximum likelihood, by Markov chain Monte Carlo over the paths of ministeps that agree with the
//! data (Snijders, Koskinen and Schweinberger 2010).
//!
//! Between two waves, all of a path is unobserved. In continuous time, only the decisions to change
//! nothing are. One search serves both.

mod batch;
mod chains;
mod search;
mod sums;

use nalgebra::{DMatrix, DVector};
use tieflow_stats::Monitor;

use super::{Ending, Estimator, Request, or_interrupted, search_twice};
use crate::model::Model;
use crate::paths::Observed;
use crate::sample::{Activity, DrawPaths, RunError};
use batch::Batch;
pub(crate) use chains::Chains;
pub(super) use search::Search;

/// The derivatives of the log likelihood, by the identities of Fisher and Louis (1982). Basic
/// rates are taken as logarithms.
pub(crate) struct Derivatives {
    /// The mean of the paths' scores, which is the score of the data.
    pub score: DVector<f64>,
    /// The mean of their information.
    pub complete: DMatrix<f64>,
    /// The covariance of their scores. The information of the data is `complete - missing`.
    pub missing: DMatrix<f64>,
}

impl Derivatives {
    /// The score after a step, to first order.
    fn score_after(&self, step: &DVector<f64>) -> DVector<f64> {
        &self.score - (&self.complete - &self.missing) * step
    }
}

/// Independent Markov chains that draw the unobserved data, and keep the complete data's scores.
pub(crate) trait ScoreDraws {
    /// The number of chains.
    fn count(&self) -> usize;

    /// The draws that each chain has kept.
    fn draws(&self) -> usize;

    /// Discards the draws, and keeps each chain where it is.
    fn clear(&mut self);

    /// Runs each chain at `theta` until it has `draws`. A new batch first has a burn-in.
    fn extend(
        &mut self,
        theta: &[f64],
        draws: usize,
        activity: Activity,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(), RunError>;

    /// The number of choices in one draw that depend on a block of parameters.
    fn choices(&self, block: usize) -> f64;

    /// The derivatives to some of the parameters, from the chains that `uses` picks. They are those
    /// at the batch's *centre*, which is the mean of the values at which its paths were drawn.
    fn derivatives(&self, free: &[usize], uses: &dyn Fn(usize) -> bool) -> Derivatives;
}

pub(super) fn estimate(
    (model, source): (&Model, &dyn DrawPaths),
    observed: Observed,
    [start, defaults]: [&[f64]; 2],
    request: &Request,
    monitor: &dyn Monitor<Activity>,
) -> Result<Ending, RunError> {
    let estimator =
        if observed == Observed::Waves { Estimator::Likelihood } else { Estimator::Continuous };
    let mut chains = Chains::new(model, source, observed, request.seed)?;
    chains.keeps_scores = request.kept_ends.is_some();
    let mut search = Search::new(model, &mut chains, defaults, request.least_runs, monitor);
    let convergence = or_interrupted(match request.keeps_start {
        true => search.stay(start),
        false => search_twice(start, defaults, |start| search.run(start)),
    })?;
    let has_stepped = convergence.is_ok() && !request.keeps_start;

    let Search { free, theta, batch, .. } = search;
    // From the logarithms of the basic rates to the rates themselves.
    let slope = |k: usize| if model.is_basic_rate(free[k]) { theta[free[k]] } else { 1.0 };
    let of_rates = |covariance: DMatrix<f64>| {
        covariance.map_with_location(|k, l, value| value * slope(k) * slope(l))
    };
    let convergence = convergence.map(|mut precision| {
        precision.covariance = of_rates(precision.covariance);
        precision
    });
    let step = batch.as_ref().filter(|_| has_stepped).map(Batch::full_step);
    let runs = batch.as_ref().and_then(|_| chains.runs(&theta, &free, step.as_ref()));
    let moments = batch.as_ref().map(
        |Batch { derivatives: Derivatives { complete, missing, .. }, .. }| {
            [missing - complete, missing.clone()]
                .map(|matrix| matrix.map_with_location(|k, l, value| value / slope(k) / slope(l)))
        },
    );
    let t_ratio = if has_stepped { Batch::residual_t_ratio } else { Batch::t_ratio };
    Ok(Ending {
        estimator,
        moments,
        rough_covariance: batch.as_ref().and_then(Batch::covariance).map(of_rates),
        targets: None,
        runs,
        t_ratios: (0..free.len()).map(|k| t_ratio(batch.as_ref()?, k)).collect(),
        ratio: batch.map(|batch| if has_stepped { batch.residual_ratio } else { batch.ratio }),
        simulations: chains.simulations,
        durations: Vec::new(),
        conditioned: Vec::new(),
        theta,
        free,
        convergence,
    })
}
