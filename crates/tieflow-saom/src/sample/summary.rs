//! The moments of a sample, arranged by parameter.

use nalgebra::{DMatrix, DVector};
use tieflow_stats::Moments;

use super::Layout;
use crate::sample::linalg::{inverse, whitener};

/// Periods are independent, so each moment is a sum over them. That leaves out the products across
/// periods, which would be pure noise.
#[derive(Clone)]
pub(crate) struct Summary {
    pub runs: usize,
    /// The mean statistics less their targets.
    pub deviation: DVector<f64>,
    /// The same with less noise, as the scores, whose true mean is zero, serve as control variates.
    pub controlled: DVector<f64>,
    /// The covariance of the statistics.
    pub covariance: DMatrix<f64>,
    /// The derivative of each expected statistic (row) to each parameter (column), which is its
    /// covariance with the score (Schweinberger and Snijders 2007).
    pub derivative: DMatrix<f64>,
    /// The covariance of the scores.
    pub information: DMatrix<f64>,
    /// The mean and standard deviation of each period's duration.
    pub durations: Vec<(f64, f64)>,
}

impl Summary {
    /// From each period's moments of the statistics less their targets, the scores, and the time.
    /// After the model's parameters come the `dummies`: each an effect's parameter in one period only.
    pub fn new(layout: &Layout, periods: &[Moments], dummies: &[(usize, usize)]) -> Self {
        let (size, slots) = (layout.parameters + dummies.len(), layout.periods[0].len());
        let mut summary = Self {
            runs: periods[0].count(),
            deviation: DVector::zeros(size),
            controlled: DVector::zeros(size),
            covariance: DMatrix::zeros(size, size),
            derivative: DMatrix::zeros(size, size),
            information: DMatrix::zeros(size, size),
            durations: Vec::new(),
        };
        for (m, moments) in periods.iter().enumerate() {
            let (mean, covariance) = (moments.mean(), moments.covariance());
            let block = |row: usize, column: usize| {
                DMatrix::from_fn(slots, slots, |i, j| covariance[[row + i, column + j]])
            };
            let (statistics, derivative, information) =
                (block(0, 0), block(0, slots), block(slots, slots));
            let mean_score = DVector::from_fn(slots, |k, _| mean[slots + k]);
            let white = whitener(&information);
            let noise = &derivative * (&white * (white.transpose() * mean_score));

            let parameters = &layout.periods[m];
            let own = (layout.parameters..).zip(dummies).filter(|(_, dummy)| dummy.1 == m);
            let own = own.filter_map(|(place, dummy)| {
                Some((parameters.iter().position(|&k| k == dummy.0)?, place))
            });
            let places: Vec<_> = parameters.iter().copied().enumerate().chain(own).collect();
            for &(i, row) in &places {
                summary.deviation[row] += mean[i];
                summary.controlled[row] += mean[i] - noise[i];
                for &(j, column) in &places {
                    summary.covariance[(row, column)] += statistics[(i, j)];
                    summary.derivative[(row, column)] += derivative[(i, j)];
                    summary.information[(row, column)] += information[(i, j)];
                }
            }
            summary.durations.push((mean[2 * slots], covariance[[2 * slots, 2 * slots]].sqrt()));
        }
        summary
    }

    /// The moments of some of the parameters.
    pub fn select(&self, parameters: &[usize]) -> Self {
        let square =
            |matrix: &DMatrix<f64>| matrix.select_rows(parameters).select_columns(parameters);
        Self {
            runs: self.runs,
            deviation: self.deviation.select_rows(parameters),
            controlled: self.controlled.select_rows(parameters),
            covariance: square(&self.covariance),
            derivative: square(&self.derivative),
            information: square(&self.information),
            durations: self.durations.clone(),
        }
    }

    /// How the estimates would move with the statistics, unless the derivative is singular.
    pub fn inverse_derivative(&self) -> Option<DMatrix<f64>> {
        inverse(&self.derivative, &self.covariance.diagonal(), &self.information.diagonal())
    }

    /// The Mahalanobis length of a deviation: the largest t-ratio of any linear combination.
    pub fn length(&self, deviation: &DVector<f64>) -> f64 {
        (whitener(&self.covariance).transpose() * deviation).norm()
    }

    /// A statistic's deviation in standard deviations, unless it is constant.
    pub fn t_ratio(&self, k: usize) -> Option<f64> {
        let variance = self.covariance[(k, k)];
        (variance > 0.0).then(|| self.deviation[k] / variance.sqrt())
    }
}
