//! The moments of a sample, arranged by parameter.

use nalgebra::{DMatrix, DVector};
use tieflow_stats::Moments;

use super::Layout;
use crate::sample::linalg::{inverse, whitener};

/// The control variates are never trusted to leave less than this share of the variance.
const LEAST_UNEXPLAINED: f64 = 0.05;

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
    /// The covariance of the controlled deviation, times the runs.
    pub residual: DMatrix<f64>,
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
        Self::controlled_by(layout, periods, dummies, layout.periods[0].len())
    }

    /// The same with so many control variates: first the scores, and then what follows the time.
    pub fn controlled_by(
        layout: &Layout,
        periods: &[Moments],
        dummies: &[(usize, usize)],
        variates: usize,
    ) -> Self {
        let (size, slots) = (layout.parameters + dummies.len(), layout.periods[0].len());
        let mut summary = Self {
            runs: periods[0].count(),
            deviation: DVector::zeros(size),
            controlled: DVector::zeros(size),
            covariance: DMatrix::zeros(size, size),
            derivative: DMatrix::zeros(size, size),
            information: DMatrix::zeros(size, size),
            derivative_noise: DMatrix::zeros(0, 0),
            residual: DMatrix::zeros(size, size),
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
            let variate = |k: usize| slots + k + usize::from(k >= slots);
            let (noise, residual) = regress(
                (&statistics, summary.runs),
                &DMatrix::from_fn(slots, variates, |i, k| covariance[[i, variate(k)]]),
                &DMatrix::from_fn(variates, variates, |k, l| covariance[[variate(k), variate(l)]]),
                &DVector::from_fn(variates, |k, _| mean[variate(k)]),
            );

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
                    summary.residual[(row, column)] += residual[(i, j)];
                }
            }
            summary.durations.push((mean[2 * slots], covariance[[2 * slots, 2 * slots]].sqrt()));
        }
        summary.derivative_noise = &summary.information / (summary.runs * periods.len()) as f64;
        summary
    }

    /// Finds the share that the control variates leave, as the mean over all directions.
    pub fn with_unexplained(self) -> Self {
        let white = whitener(&self.covariance);
        let share = white.dot(&(&self.residual * &white)) / self.deviation.len() as f64;
        Self { unexplained: share.clamp(LEAST_UNEXPLAINED, 1.0), ..self }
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

    /// Takes in the covariances and the derivative of independent runs at nearly the same values.
    pub fn merge(&mut self, other: &Self) {
        self.runs += other.runs;
        let share = other.runs as f64 / self.runs as f64;
        self.derivative += (&other.derivative - &self.derivative) * share;
        *self = self.with_covariances_of(other, share);
        self.derivative_noise = &self.information / (self.runs * self.durations.len()) as f64;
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
            residual: square(&self.residual),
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

/// The regression of statistics, with this covariance in so many runs, on control variates. It
/// gives the noise in their means that the variates' means account for, and the covariance of
/// what is left times the runs (Lavenberg and Welch 1981).
fn regress(
    (statistics, runs): (&DMatrix<f64>, usize),
    with_variates: &DMatrix<f64>,
    of_variates: &DMatrix<f64>,
    means: &DVector<f64>,
) -> (DVector<f64>, DMatrix<f64>) {
    let white = whitener(of_variates);
    let slopes = with_variates * &white;
    let rank = white.column_iter().filter(|column| column.amax() > 0.0).count() as f64;
    let loss = |freedom: f64| freedom / (freedom - rank).max(1.0);
    let inflation = loss(runs as f64 - 1.0) * loss(runs as f64 - 2.0);
    (&slopes * white.tr_mul(means), (statistics - &slopes * slopes.transpose()) * inflation)
}
