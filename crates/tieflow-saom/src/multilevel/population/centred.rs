//! The Gibbs steps that hold every group's parameters.

use nalgebra::DMatrix;
use rand::RngExt;
use rand_distr::{ChiSquared, StandardNormal};
use tieflow_stats::Stream;

use super::hierarchy::{FREEDOM, Hierarchy, Position};

pub(super) fn covariance(hierarchy: &Hierarchy, position: &mut Position, stream: &mut Stream) {
    if !hierarchy.varying.is_empty() {
        precision(hierarchy, position, stream);
        scales(hierarchy, position, stream);
    }
}

fn chi_squared(freedom: f64, stream: &mut Stream) -> f64 {
    ChiSquared::new(freedom).map_or(f64::NAN, |law| stream.sample(law))
}

/// Draws each coefficient of a varying parameter, in units of that parameter's scale.
pub(super) fn coefficients(hierarchy: &Hierarchy, position: &mut Position, stream: &mut Stream) {
    let Position { coefficients, scales, precision, deviations } = position;
    for (term, value) in hierarchy.coefficients.iter().zip(coefficients) {
        let is_its = |own: &super::Varying| own.parameter == term.parameter;
        let Some(a) = hierarchy.varying.iter().position(is_its) else { continue };
        let unit = scales[a] / term.sd;
        let (mut gradient, mut curvature) = (unit * (term.mean - *value) / term.sd, unit * unit);
        for (x, own) in term.covariate.iter().zip(deviations.column_iter()) {
            gradient += x * precision.column(a).dot(&own);
            curvature += x * x * precision[(a, a)];
        }
        let step =
            gradient / curvature + stream.sample::<f64, _>(StandardNormal) / curvature.sqrt();
        *value += step * scales[a];
        deviations.row_mut(a).iter_mut().zip(&term.covariate).for_each(|(own, x)| *own -= step * x);
    }
}

/// Draws the precision from its Wishart law, by Bartlett's decomposition.
fn precision(hierarchy: &Hierarchy, position: &mut Position, stream: &mut Stream) {
    let (size, deviations) = (hierarchy.varying.len(), &position.deviations);
    let scatter = deviations * deviations.transpose() + DMatrix::identity(size, size) * FREEDOM;
    let Some(scatter) = scatter.cholesky() else { return };
    let freedom = FREEDOM + (size - 1 + hierarchy.groups) as f64;
    let mut root = DMatrix::from_fn(size, size, |a, b| match a.cmp(&b) {
        std::cmp::Ordering::Less => 0.0,
        std::cmp::Ordering::Equal => chi_squared(freedom - a as f64, stream).sqrt(),
        std::cmp::Ordering::Greater => stream.sample(StandardNormal),
    });
    scatter.l_dirty().tr_solve_lower_triangular_mut(&mut root);
    let old = std::mem::replace(&mut position.precision, &root * root.transpose());
    if !hierarchy.allows(position) {
        position.precision = old;
    }
}

/// Draws each scale given the covariance of the groups' parameters.
fn scales(hierarchy: &Hierarchy, position: &mut Position, stream: &mut Stream) {
    let Position { scales, precision, deviations, .. } = position;
    for (a, own) in hierarchy.varying.iter().enumerate() {
        let weight = FREEDOM * precision[(a, a)] + (scales[a] / own.scale).powi(2);
        let factor = (chi_squared(FREEDOM + scales.len() as f64, stream) / weight).sqrt();
        scales[a] *= factor;
        deviations.row_mut(a).unscale_mut(factor);
        precision.row_mut(a).scale_mut(factor);
        precision.column_mut(a).scale_mut(factor);
    }
}
