//! The moments of runs that were kept, and score tests from them.

use nalgebra::{DMatrix, DVector};

use super::score::Residuals;
use crate::sample::linalg::{rows, whitener};
use crate::sample::{Runs, Summary};

/// The moments of some [`Runs`], each summed over the periods. Rows and columns are parameters.
pub struct RunMoments {
    summary: Summary,
    /// The information in the paths, if they are those of maximum likelihood.
    complete: Option<DMatrix<f64>>,
}

/// Score tests of fixed parameters (Schweinberger 2012).
#[derive(Clone, Debug)]
pub struct RunTests {
    /// The normal variate of each, which is positive if the data suggest a higher value.
    pub z: Vec<Option<f64>>,
    /// The chi-squared statistic of all together, unless they are collinear.
    pub joint: Option<f64>,
    /// The Newton step of every parameter when those are set free too.
    pub step: Option<Vec<f64>>,
}

impl RunMoments {
    /// Those of all the runs.
    pub fn new(runs: &Runs) -> Self {
        let size = runs.parameter_count();
        let sum = |i, j| (0..runs.period_count()).filter_map(|m| runs.information(m, [i, j])).sum();
        let complete = runs.information(0, [0, 0]).map(|_| DMatrix::from_fn(size, size, sum));
        Self { summary: runs.summary(), complete }
    }

    /// The covariance of the statistics.
    pub fn covariance(&self) -> Vec<Vec<f64>> {
        rows(&self.summary.covariance)
    }

    /// The covariance of the scores.
    pub fn score_covariance(&self) -> Vec<Vec<f64>> {
        rows(&self.summary.information)
    }

    /// The derivative of each expected statistic (row) to each parameter. Under maximum likelihood
    /// it is the information in the paths.
    pub fn derivative(&self) -> Vec<Vec<f64>> {
        rows(self.complete.as_ref().unwrap_or(&self.summary.derivative))
    }

    /// The inverse of that derivative among some parameters, if it has one.
    pub fn inverse_derivative(&self, among: &[usize]) -> Option<Vec<Vec<f64>>> {
        let mut summary = self.summary.clone();
        summary.derivative = self.complete.clone().unwrap_or(summary.derivative);
        let inverse = self.has(among).then(|| summary.select(among).inverse_derivative());
        Some(rows(&inverse??))
    }

    /// The weights of some statistics in the generalised moments for each of some parameters, as
    /// rows of length 1 (Amati, Schönenberger and Snijders 2015). Both are given by their places.
    pub fn weights(&self, parameters: &[usize], statistics: &[usize]) -> Option<Vec<Vec<f64>>> {
        let Summary { derivative, covariance, .. } = &self.summary;
        let known = (self.has(parameters) && self.has(statistics)).then_some(statistics)?;
        let whitener = whitener(&covariance.select_rows(known).select_columns(known));
        let derivative = derivative.select_rows(known).select_columns(parameters);
        let mut weights = derivative.transpose() * &whitener * whitener.transpose();
        weights.row_iter_mut().for_each(|mut row| row /= row.norm().max(f64::MIN_POSITIVE));
        Some(rows(&weights))
    }

    fn has(&self, parameters: &[usize]) -> bool {
        parameters.iter().all(|&k| k < self.summary.deviation.len())
    }

    /// Tests some parameters, given those that were estimated and each mean statistic less its
    /// target. There is no test if the estimated ones are not identified.
    pub fn tests(&self, free: &[usize], tested: &[usize], deviation: &[f64]) -> Option<RunTests> {
        let mut summary = self.summary.clone();
        if !self.has(free) || !self.has(tested) || deviation.len() != summary.deviation.len() {
            return None;
        }
        summary.controlled = DVector::from_column_slice(deviation);
        // The observed information is both the variance of the score and minus its derivative.
        if let Some(complete) = &self.complete {
            summary.controlled.neg_mut();
            summary.covariance = complete - &summary.covariance;
            summary.derivative = summary.covariance.clone();
        }
        let residuals = Residuals::new(&summary, free)?;
        let joint = residuals.test(tested);
        Some(RunTests {
            z: tested.iter().map(|&k| residuals.z(k)).collect(),
            joint: (joint.df == tested.len()).then_some(joint.chi_squared),
            step: residuals.step(tested).map(|step| step.as_slice().into()),
        })
    }
}
