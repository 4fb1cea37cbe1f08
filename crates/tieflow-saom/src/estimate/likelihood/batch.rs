//! The score, the information and the Newton step, as estimated from one batch of paths.

use nalgebra::{DMatrix, DVector};
use tieflow_stats::jackknife_error;

use super::{Derivatives, ScoreDraws};
use crate::estimate::check::{MAX_CONVERGENCE_RATIO, MAX_T_RATIO};
use crate::estimate::errors::Precision;
use crate::sample::linalg::whitener;

/// The least ratio of observed to complete information that a step assumes.
const LEAST_SHARE: f64 = 0.01;
/// A batch is near the maximum if its ratio is at most this many times its noise.
const NEAR: f64 = 3.0;

/// All of it is for the free parameters, with basic rates as logarithms.
pub(crate) struct Batch {
    pub derivatives: Derivatives,
    /// The largest t-ratio of any linear combination of the scores.
    pub ratio: f64,
    /// The size of that ratio under Monte Carlo error alone.
    pub noise: f64,
    /// The scores that half of the chains give, by their own derivative, where the full Newton step
    /// leads. They are as far from zero, in distribution, as the true scores there.
    residual: DVector<f64>,
    /// Their overall ratio.
    pub residual_ratio: f64,
    spectrum: Spectrum,
}

/// Directions of unit complete information, and the share of it that the data have in each.
struct Spectrum {
    directions: DMatrix<f64>,
    shares: DVector<f64>,
}

impl Spectrum {
    fn new(Derivatives { complete, missing, .. }: &Derivatives) -> Self {
        let white = whitener(complete);
        let eigen = (white.tr_mul(&(complete - missing)) * &white).symmetric_eigen();
        Self { directions: white * eigen.eigenvectors, shares: eigen.eigenvalues }
    }

    /// The inverse of the information, if no share is taken as less than `least`.
    fn inverse(&self, least: f64) -> DMatrix<f64> {
        let scaled = self.directions.map_with_location(|_, k, x| x / self.shares[k].max(least));
        scaled * self.directions.transpose()
    }

    fn full_step(&self, score: &DVector<f64>) -> DVector<f64> {
        self.inverse(LEAST_SHARE) * score
    }

    fn covariance(&self) -> Option<DMatrix<f64>> {
        self.shares.iter().all(|&share| share > 1e-6).then(|| self.inverse(0.0))
    }
}

impl Batch {
    pub fn new(chains: &dyn ScoreDraws, free: &[usize]) -> Self {
        let derivatives = chains.derivatives(free, &|_| true);
        let white = whitener(&derivatives.missing);
        let scatter = (0..chains.count()).map(|chain| {
            let own = chains.derivatives(free, &|other| other == chain).score;
            white.tr_mul(&(own - &derivatives.score)).norm_squared()
        });
        let spectrum = Spectrum::new(&derivatives);
        let step = spectrum.full_step(&derivatives.score);
        let half = chains.derivatives(free, &|chain| chain % 2 == 0);
        let residual = half.score_after(&step) - derivatives.score_after(&step);
        Self {
            residual_ratio: white.tr_mul(&residual).norm(),
            residual,
            ratio: white.tr_mul(&derivatives.score).norm(),
            noise: (scatter.sum::<f64>() / (chains.count() * (chains.count() - 1)) as f64).sqrt(),
            spectrum,
            derivatives,
        }
    }

    /// Whether it needs more draws, and not only a step, to get much nearer the maximum.
    pub fn is_near(&self) -> bool {
        self.ratio <= NEAR * self.noise
    }

    /// A mean score, in its standard deviations over the paths.
    pub fn t_ratio(&self, k: usize) -> Option<f64> {
        let variance = self.derivatives.missing[(k, k)];
        (variance > 0.0).then(|| self.derivatives.score[k] / variance.sqrt())
    }

    /// The same where the full step leads.
    pub fn residual_t_ratio(&self, k: usize) -> Option<f64> {
        let variance = self.derivatives.missing[(k, k)];
        (variance > 0.0).then(|| self.residual[k] / variance.sqrt())
    }

    /// Newton's step, undamped.
    pub fn full_step(&self) -> DVector<f64> {
        self.spectrum.full_step(&self.derivatives.score)
    }

    /// Newton's step. A share of information that is imprecise, or far from the maximum, is raised,
    /// which shortens the step towards that of the EM algorithm.
    pub fn step(&self) -> DVector<f64> {
        let doubt = self.noise.max(0.25 * self.ratio).clamp(LEAST_SHARE, 0.6);
        self.spectrum.inverse(doubt) * &self.derivatives.score
    }

    /// The variances that the estimates would have if the paths were observed.
    pub fn complete_variances(&self) -> DVector<f64> {
        self.spectrum.inverse(1.0).diagonal()
    }

    /// Whether a step is so short, in standard errors, that the likelihood is quadratic along it.
    pub fn is_short(&self, step: &DVector<f64>) -> bool {
        let most = (8.0 * self.noise).clamp(0.15, 0.6);
        let covariance = self.spectrum.inverse(LEAST_SHARE);
        (0..step.len()).all(|k| step[k].abs() < most * covariance[(k, k)].sqrt())
    }

    pub fn meets_criteria(&self) -> bool {
        let is_small = |k| self.residual_t_ratio(k).is_none_or(|t| t.abs() < MAX_T_RATIO);
        self.residual_ratio < MAX_CONVERGENCE_RATIO && (0..self.residual.len()).all(is_small)
    }

    /// The inverse of the observed information, if that is positive.
    pub fn covariance(&self) -> Option<DMatrix<f64>> {
        self.spectrum.covariance()
    }

    /// The inverse of the observed information, if that is positive without any one chain too.
    pub(super) fn precision(&self, chains: &dyn ScoreDraws, free: &[usize]) -> Option<Precision> {
        let without = |chain: usize| {
            let spectrum = Spectrum::new(&chains.derivatives(free, &|other| other != chain));
            Some(spectrum.covariance()?.diagonal().map(|variance| 0.5 * variance.ln()))
        };
        let replicates: Vec<_> = (0..chains.count()).map(without).collect::<Option<_>>()?;
        let error = |k| jackknife_error(&replicates.iter().map(|logs| logs[k]).collect::<Vec<_>>());
        let errors = (0..free.len()).map(error).collect();
        Some(Precision { covariance: self.spectrum.covariance()?, errors, saturated: Vec::new() })
    }

    /// The parameters that weigh most in the direction with the least observed information.
    pub fn least_known(&self) -> Vec<usize> {
        let direction = self.spectrum.directions.column(self.spectrum.shares.imin());
        let information = self.derivatives.complete.diagonal();
        let weights =
            direction.zip_map(&information, |x, information| x.abs() * information.sqrt());
        (0..weights.len()).filter(|&k| weights[k] >= 0.7 * weights.max()).collect()
    }
}
