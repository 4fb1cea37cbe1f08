//! The moments of a sample, arranged by parameter.

use nalgebra::{DMatrix, DVector};
use tieflow_stats::Moments;

use super::Layout;
use crate::sample::linalg::{inverse, solve, whitener};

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
    /// The Monte Carlo error of `derivative * x` has about `x' derivative_noise x` times the
    /// covariance of the statistics.
    pub derivative_noise: DMatrix<f64>,
    /// The share of the statistics' variance that the control variates leave.
    pub unexplained: f64,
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
            derivative_noise: DMatrix::zeros(0, 0),
            unexplained: 1.0,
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
            let noise = &derivative * solve(&information, &mean_score);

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
        summary.derivative_noise = &summary.information / (summary.runs * periods.len()) as f64;
        summary
    }

    /// Finds the share that the control variates leave, from the canonical correlations.
    pub fn with_unexplained(self) -> Self {
        let correlations =
            whitener(&self.covariance).tr_mul(&self.derivative) * whitener(&self.information);
        let size = self.deviation.len() as f64;
        let by_chance = size / (self.runs * self.durations.len()) as f64;
        let unexplained = (1.0 - correlations.norm_squared() / size + by_chance).clamp(0.25, 1.0);
        Self { unexplained, ..self }
    }

    /// The length that noise alone gives the controlled deviation of so many runs.
    pub fn noise(&self, runs: usize) -> f64 {
        (self.unexplained * self.deviation.len() as f64 / runs.max(1) as f64).sqrt()
    }

    /// Takes in the means and the derivative of other moments at the same values, whose means count
    /// as so many runs.
    pub fn pool(&mut self, other: &Self, runs: usize) {
        self.runs += runs;
        self.controlled = self.controlled.lerp(&other.controlled, runs as f64 / self.runs as f64);
        self.add_derivative(other);
    }

    /// The same moments, with this share of their covariances taken from others.
    pub fn with_covariances_of(&self, other: &Self, share: f64) -> Self {
        let blend = |own: &DMatrix<f64>, other: &DMatrix<f64>| own + (other - own) * share;
        Self {
            covariance: blend(&self.covariance, &other.covariance),
            information: blend(&self.information, &other.information),
            ..self.clone()
        }
    }

    /// Weighs the derivative against an independent estimate of it, each direction by its own noise.
    pub fn add_derivative(&mut self, other: &Self) {
        let white = whitener(&(&self.derivative_noise + &other.derivative_noise));
        let gain = &white * white.tr_mul(&self.derivative_noise);
        self.derivative += (&other.derivative - &self.derivative) * &gain;
        let noise = &self.derivative_noise - &self.derivative_noise * gain;
        self.derivative_noise = noise.symmetric_part();
    }

    /// Weighs the derivative against a difference of the statistics over a change, whose
    /// covariance is `variance` times theirs.
    pub fn add_difference(&mut self, change: &DVector<f64>, gap: &DVector<f64>, variance: f64) {
        let shared = &self.derivative_noise * change;
        let total = change.dot(&shared) + variance;
        self.derivative += (gap - &self.derivative * change) * shared.transpose() / total;
        self.derivative_noise -= &shared * shared.transpose() / total;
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
            derivative_noise: square(&self.derivative_noise),
            unexplained: self.unexplained,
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
