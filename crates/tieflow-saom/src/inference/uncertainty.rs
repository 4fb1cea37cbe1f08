//! The sampling distribution of a fit's estimates, for intervals of what follows from them.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use tieflow_stats::{Stream, quantile};

use crate::estimate::Fit;
use crate::model::Model;
use crate::sample::linalg::whitener;

/// A fit's covariance in the order of a model's parameters, if it has a whole one.
pub(crate) fn covariance_of(fit: &Fit, model: &Model) -> Option<DMatrix<f64>> {
    let size = fit.parameters.len();
    let is_whole = |row: &Vec<f64>| row.len() == size && row.iter().all(|own| own.is_finite());
    let rows =
        fit.covariance.as_ref().filter(|all| all.len() == size && all.iter().all(is_whole))?;
    let place = |(own, fixed): (_, &Option<f64>)| {
        fit.parameters.iter().position(|saved| saved.parameter.is(own)).filter(|_| fixed.is_none())
    };
    let places: Vec<_> = model.parameters().iter().zip(&model.fixed).map(place).collect();
    let entry = |i: usize, j: usize| places[i].zip(places[j]).map_or(0.0, |(i, j)| rows[i][j]);
    Some(DMatrix::from_fn(places.len(), places.len(), entry))
}

/// A square `R` with `R R'` equal to a covariance, which may be singular.
pub(crate) fn root(covariance: &DMatrix<f64>) -> DMatrix<f64> {
    if covariance.is_empty() { covariance.clone() } else { covariance * whitener(covariance) }
}

/// A normal deviation with the covariance of this root.
pub(crate) fn deviation(root: &DMatrix<f64>, stream: &mut Stream) -> DVector<f64> {
    root * DVector::from_fn(root.ncols(), |_, _| stream.sample(StandardNormal))
}

/// Such deviations, each followed by its opposite.
pub(super) fn deviations(
    root: &DMatrix<f64>,
    mut stream: Stream,
) -> impl Iterator<Item = DVector<f64>> {
    std::iter::repeat_with(move || deviation(root, &mut stream)).flat_map(|own| [own.clone(), -own])
}

/// A basic rate with a normal error, which is taken as one of its logarithm. It stays within a
/// factor of `e`, though the data may set no upper bound on it.
pub(crate) fn drawn_rate(estimate: f64, error: f64) -> f64 {
    if estimate > 0.0 { estimate * (error / estimate).clamp(-1.0, 1.0).exp() } else { estimate }
}

/// The 2.5th and 97.5th percentiles, if there are any values.
pub(super) fn central_interval(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    Some([quantile(&values, 0.025)?, quantile(&values, 0.975)?])
}

/// Adds an independent error with this 95% margin to each side of an estimate's interval.
pub(super) fn widened(estimate: f64, [low, high]: [f64; 2], margin: f64) -> [f64; 2] {
    let [below, above] = [estimate - low, high - estimate].map(|side| side.max(0.0).hypot(margin));
    [estimate - below, estimate + above]
}
