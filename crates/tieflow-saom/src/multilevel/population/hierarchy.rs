//! The population of the groups' parameters, and its prior.
//!
//! A group's value of a parameter is a regression on the group's covariates and, if the parameter
//! varies, a *scale* times a *deviation*. A group's deviations are normal, with a *precision* that
//! is Wishart. The scales are normal about zero. Each standard deviation is then half-t, and all
//! updates are conjugate (Huang and Wand 2013).

use nalgebra::DMatrix;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use tieflow_stats::Stream;

/// The degrees of freedom of the half-t priors. A correlation's has the variance `1 / (1 + this)`.
pub(super) const FREEDOM: f64 = 4.0;
/// The prior of a log rate's standard deviation ends here, or the mean rate would have no mean.
const RATE_SPREAD: f64 = 2.0;

/// One term of the regression for one parameter, with a normal prior.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Coefficient {
    pub parameter: usize,
    /// What it multiplies in each group.
    pub covariate: Vec<f64>,
    pub mean: f64,
    pub sd: f64,
    /// The range in which the chains start.
    pub start: [f64; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Varying {
    pub parameter: usize,
    /// That of the half-t prior.
    pub scale: f64,
    /// The chains start with a standard deviation below this.
    pub start: f64,
}

/// A parameter `x` that is a log rate: its log likelihood is `count * y - exposure * exp(y)`, with
/// `y = power * x`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Rate {
    pub power: f64,
    /// The prior ends here.
    pub highest: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hierarchy {
    pub groups: usize,
    /// For each parameter.
    pub rates: Vec<Option<Rate>>,
    /// Each parameter's intercept, and then any others.
    pub coefficients: Vec<Coefficient>,
    pub varying: Vec<Varying>,
}

/// A value of everything that the population has.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Position {
    pub coefficients: Vec<f64>,
    /// They have signs, so that zero is no boundary.
    pub scales: Vec<f64>,
    #[serde(with = "super::matrix")]
    pub precision: DMatrix<f64>,
    /// A column for each group.
    #[serde(with = "super::matrix")]
    pub deviations: DMatrix<f64>,
}

/// What is kept of a sweep.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Draw {
    pub sweep: usize,
    pub coefficients: Vec<f64>,
    /// Of the varying parameters.
    #[serde(with = "super::matrix")]
    pub covariance: DMatrix<f64>,
    /// A column of values for each group, or nothing.
    #[serde(with = "super::matrix")]
    pub groups: DMatrix<f64>,
}

impl Position {
    /// The most that the prior allows a scale to be at this precision, if it is that of a rate.
    pub fn highest_rate_scale(&self, a: usize) -> f64 {
        let inverse = self.precision.clone().cholesky().map(|own| own.inverse());
        inverse.map_or(0.0, |inverse| RATE_SPREAD / inverse[(a, a)].sqrt())
    }

    fn covariance(&self) -> Option<DMatrix<f64>> {
        let inverse = self.precision.clone().cholesky()?.inverse();
        Some(inverse.map_with_location(|a, b, entry| entry * self.scales[a] * self.scales[b]))
    }
}

impl Hierarchy {
    pub(super) fn start(&self, stream: &mut Stream) -> Position {
        let mut between = |[low, high]: [f64; 2]| low + (high - low) * stream.random::<f64>();
        let size = self.varying.len();
        Position {
            coefficients: self.coefficients.iter().map(|own| between(own.start)).collect(),
            scales: self.varying.iter().map(|own| between([0.2 * own.start, own.start])).collect(),
            precision: DMatrix::identity(size, size),
            deviations: DMatrix::zeros(size, self.groups),
        }
    }

    /// The regressions at these coefficients, with a column for each group.
    pub(super) fn predict(&self, coefficients: &[f64]) -> DMatrix<f64> {
        let mut values = DMatrix::zeros(self.rates.len(), self.groups);
        for (Coefficient { parameter, covariate, .. }, weight) in
            self.coefficients.iter().zip(coefficients)
        {
            let mut row = values.row_mut(*parameter);
            row.iter_mut().zip(covariate).for_each(|(value, x)| *value += weight * x);
        }
        values
    }

    /// Each group's parameters, likewise.
    pub(super) fn values(&self, position: &Position) -> DMatrix<f64> {
        let mut values = self.predict(&position.coefficients);
        for (a, own) in self.varying.iter().enumerate() {
            let mut row = values.row_mut(own.parameter);
            row.zip_apply(&position.deviations.row(a), |value, w| *value += position.scales[a] * w);
        }
        values
    }

    /// Whether the prior allows these standard deviations.
    pub(super) fn allows(&self, position: &Position) -> bool {
        position.covariance().is_some_and(|covariance| {
            let variances =
                self.varying.iter().enumerate().map(|(a, own)| (own, covariance[(a, a)]));
            let mut of_rates = variances.filter(|(own, _)| self.rates[own.parameter].is_some());
            of_rates.all(|(_, variance)| variance <= RATE_SPREAD * RATE_SPREAD)
        })
    }

    /// The log prior at a given precision, less a constant.
    pub(super) fn log_prior(&self, position: &Position) -> f64 {
        let Position { coefficients, scales, precision, deviations } = position;
        let means =
            self.coefficients.iter().zip(coefficients).map(|(own, x)| (x - own.mean) / own.sd);
        let scales = self.varying.iter().zip(scales).map(|(own, x)| x / own.scale);
        let squares: f64 = means.chain(scales).map(|z| z * z).sum();
        -0.5 * (squares + (precision * deviations).dot(deviations))
    }

    pub(super) fn draw(&self, position: &Position, sweep: usize, with_groups: bool) -> Draw {
        let unknown = || position.precision.map(|_| f64::NAN);
        Draw {
            sweep,
            coefficients: position.coefficients.clone(),
            covariance: position.covariance().unwrap_or_else(unknown),
            groups: if with_groups { self.values(position) } else { DMatrix::zeros(0, 0) },
        }
    }
}
