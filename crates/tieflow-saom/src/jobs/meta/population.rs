//! A normal population of groups, from which each group's parameters are drawn given its data.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use tieflow_stats::{Monitor, Stream};

use super::equations::Equations;
use crate::sample::RunError;
use crate::sample::linalg::whitener;

/// The most steps of Fisher scoring.
const STEPS: usize = 25;
/// The share of the posterior variance that a draw adds. The posterior mean has about the rest as
/// errors of its own: it is simulated, linear, and blind to what the first wave says.
const DRAWN_SHARE: f64 = 0.6;

/// The mean of the groups' parameters, and their covariance `root * root'`.
pub(super) struct Population {
    mean: DVector<f64>,
    root: DMatrix<f64>,
}

/// What a group says about the population's mean.
struct Marginal {
    information: DMatrix<f64>,
    score: DVector<f64>,
}

impl Population {
    /// Fits the groups' equations, starting from a mean.
    pub fn new(
        groups: &[Equations],
        mean: DVector<f64>,
        monitor: &dyn Monitor<&'static str>,
    ) -> Result<Self, RunError> {
        let (size, count) = (mean.len(), groups.len() as f64);
        let mut population = Self { mean, root: DMatrix::zeros(size, size) };
        for step in 1..=STEPS {
            if monitor.is_cancelled() {
                return Err(RunError::Cancelled);
            }
            // Here the mean precision of a group's estimates is 1, and so the covariance's
            // eigenvalues are the shares of their variance that are real.
            let (marginals, precision, white) = population.centre(groups);
            let scores = DMatrix::from_fn(size, groups.len(), |k, g| marginals[g].score[k]);
            let excess = &scores * scores.transpose() / (count - 1.0) - &precision;
            let change = white.tr_mul(&excess) * &white;
            let of_parameters = &white * &change * white.transpose();
            let curvature = |own: &Marginal| {
                let product = &own.information * &of_parameters;
                product.tr_dot(&product) / count
            };
            let curvature: f64 = marginals.iter().map(curvature).sum();
            let root = white.tr_mul(&precision) * &population.root;
            let old = &root * root.transpose();
            let length = (change.norm_squared() / curvature).min(1.0);
            let mut eigen = (&old + change * length).symmetric_eigen();
            eigen.eigenvalues.apply(|share| *share = share.max(0.0));
            let is_last = step == STEPS || (eigen.recompose() - old).norm() < 0.01;
            // Noise alone gives shares of about this size, and none that are negative.
            let least = if is_last { (1.0 + (count / size as f64).sqrt()).recip() } else { 0.0 };
            let roots = eigen.eigenvalues.map(|own| if own > least { own.sqrt() } else { 0.0 });
            population.root = white * eigen.eigenvectors * DMatrix::from_diagonal(&roots);
            if is_last {
                break;
            }
        }
        population.centre(groups);
        Ok(population)
    }

    pub fn mean(&self) -> &DVector<f64> {
        &self.mean
    }

    /// Solves for the mean. Gives the groups' parts there, their mean information and its whitener.
    fn centre(&mut self, groups: &[Equations]) -> (Vec<Marginal>, DMatrix<f64>, DMatrix<f64>) {
        let marginal = |group: &Equations| {
            let (root, score) = (self.posterior_root(group), group.score_at(&self.mean));
            let (shared, absorbed) = (&group.information * &root, root.tr_mul(&score));
            let information = &group.information - &shared * shared.transpose();
            Marginal { information, score: score - shared * absorbed }
        };
        let mut marginals: Vec<_> = groups.iter().map(marginal).collect();
        let count = groups.len() as f64;
        let precision = marginals.iter().map(|own| &own.information).sum::<DMatrix<f64>>() / count;
        let score = marginals.iter().map(|own| &own.score).sum::<DVector<f64>>() / count;
        let white = whitener(&precision);
        let step = &white * white.tr_mul(&score);
        marginals.iter_mut().for_each(|own| own.score -= &own.information * &step);
        self.mean += step;
        (marginals, precision, white)
    }

    /// A root of the covariance of a group's parameters, given its data.
    fn posterior_root(&self, group: &Equations) -> DMatrix<f64> {
        let identity = DMatrix::identity(self.mean.len(), self.mean.len());
        let precision = &identity + self.root.tr_mul(&group.information) * &self.root;
        let inverse =
            precision.cholesky().and_then(|own| own.l().tr_solve_lower_triangular(&identity));
        &self.root * inverse.unwrap_or(identity * 0.0)
    }

    /// A draw of a group's parameters from their posterior distribution.
    pub fn draw(&self, group: &Equations, stream: &mut Stream) -> DVector<f64> {
        let root = self.posterior_root(group);
        let noise =
            DVector::from_fn(self.mean.len(), |_, _| stream.sample::<f64, _>(StandardNormal));
        &self.mean + &root * (root.tr_mul(&group.score_at(&self.mean)) + noise * DRAWN_SHARE.sqrt())
    }
}
