//! One damped Newton step towards the solution of the moment equations.
//!
//! The step is found where both statistics and scores have unit covariance. There the derivative's
//! singular values are canonical correlations, between 0 and 1 whatever the effects' scales and
//! however collinear they are, and a step's length measures how much it changes the process.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::schedule::Schedule;
use crate::sample::Summary;
use crate::sample::linalg::whitener;

/// The derivative between variables is used once there are this many runs per parameter, over all
/// periods.
const RUNS_PER_PARAMETER_TO_COUPLE: usize = 30;

/// The most that is added to each variance, as a share of it.
const SHRINKAGE: f64 = 0.1;

/// The parameters of one dependent variable, and how long a step they may take.
pub(super) struct Block {
    pub parameters: Range<usize>,
    pub radius: f64,
}

pub(super) struct NewtonStep {
    pub change: DVector<f64>,
    /// The largest share of its radius that a block uses.
    pub share: f64,
    /// Whether a radius or a bound, and not only noise, shortened it.
    pub restrained: bool,
}

/// The least damped step that keeps within the radii, and each parameter's change within its bounds.
/// `caution` weighs the error that the derivative's noise adds to the step against its gain.
pub(super) fn newton(
    summary: &Summary,
    blocks: &[Block],
    bounds: &[Range<f64>],
    distance: f64,
    caution: f64,
) -> NewtonStep {
    let size = summary.deviation.len();
    let mut step = NewtonStep { change: DVector::zeros(size), share: 0.0, restrained: false };
    // Far from the solution, or with few runs, the entries between variables add more noise than they remove.
    let coupled = distance < Schedule::FAR
        && summary.runs * summary.durations.len() >= RUNS_PER_PARAMETER_TO_COUPLE * size;
    for group in blocks.chunks(if coupled { blocks.len() } else { 1 }) {
        let span = group[0].parameters.start..group[group.len() - 1].parameters.end;
        if !span.is_empty() {
            solve(summary, group, span, bounds, [distance, caution], &mut step);
        }
    }
    step
}

/// What whitens the statistics at this overall ratio. Far from the solution the correlations are
/// shrunk. Otherwise the combinations that hardly vary, which the parameters hardly move either,
/// would outweigh all others.
pub(super) fn metric(summary: &Summary, distance: f64) -> DMatrix<f64> {
    let added = SHRINKAGE * (distance / Schedule::FAR - 1.0).clamp(0.0, 10.0) / 10.0;
    whitener(
        &summary.covariance.map_with_location(|i, j, x| if i == j { x * (1.0 + added) } else { x }),
    )
}

/// The Newton step of an exponential family, whose derivative is the covariance of its statistics,
/// with each parameter scaled by its own statistic's derivative.
fn guess(summary: &Summary, metric: &DMatrix<f64>) -> DVector<f64> {
    (metric * metric.tr_mul(&summary.controlled)).map_with_location(|k, _, natural| {
        let (variance, slope) = (summary.covariance[(k, k)], summary.derivative[(k, k)]);
        let least = 2.0
            * (variance * summary.derivative_noise[(k, k)] * summary.durations.len() as f64).sqrt();
        let slope = if slope < -2.0 * least { slope } else { slope.max(least) };
        if slope == 0.0 { 0.0 } else { -natural * variance / slope }
    })
}

fn solve(
    summary: &Summary,
    group: &[Block],
    span: Range<usize>,
    bounds: &[Range<f64>],
    [distance, caution]: [f64; 2],
    step: &mut NewtonStep,
) {
    let part = summary.select(&span.clone().collect::<Vec<_>>());
    let (statistics, scores) = (metric(&part, distance), whitener(&part.information));
    let derivative = statistics.tr_mul(&part.derivative) * &scores;
    let gradient = derivative.tr_mul(&statistics.tr_mul(&part.controlled));
    // Noise alone adds about this much to the squared singular values.
    let noise = scores.tr_mul(&part.derivative_noise) * &scores * span.len() as f64;
    let curvature = (derivative.tr_mul(&derivative) + caution * &noise).symmetric_eigen();
    // Where noise hides the derivative, the step falls back on a guess, and not on standing still.
    let guess = scores.tr_mul(&(&part.information * guess(&part, &statistics)));
    let gradient = curvature.eigenvectors.tr_mul(&(gradient - caution * noise * guess));
    let basis: DMatrix<f64> = scores * curvature.eigenvectors;

    let share_used = |block: &Block, change: &DVector<f64>| {
        let (first, size) = (block.parameters.start - span.start, block.parameters.len());
        let change = change.rows(first, size);
        let information = part.information.view((first, first), (size, size));
        change.dot(&(information * change)).max(0.0).sqrt() / block.radius
    };
    let mut damping: f64 = 1e-9;
    while damping.is_finite() {
        let change = -&basis * gradient.zip_map(&curvature.eigenvalues, |g, c| g / (c + damping));
        let share = group.iter().map(|block| share_used(block, &change)).fold(0.0, f64::max);
        let mut limits = change.iter().zip(&bounds[span.clone()]);
        if share <= 1.0 && limits.all(|(change, bounds)| bounds.contains(change)) {
            step.change.rows_mut(span.start, span.len()).copy_from(&change);
            step.share = step.share.max(share);
            return;
        }
        step.restrained = true;
        damping *= 1.25;
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{dmatrix, dvector};

    use super::*;

    /// Statistics that are linear in the parameters, and whose solution is `(0.3, -200)` away.
    fn linear_model() -> Summary {
        let derivative = dmatrix![40.0, 0.01; 900.0, 0.5];
        let deviation = &derivative * dvector![-0.3, 200.0];
        Summary {
            runs: 1_000_000_000,
            controlled: deviation.clone(),
            deviation,
            covariance: dmatrix![50.0, 1000.0; 1000.0, 40_000.0],
            derivative,
            information: dmatrix![100.0, 0.0; 0.0, 1e-4],
            derivative_noise: DMatrix::zeros(2, 2),
            residual: DMatrix::zeros(2, 2),
            unexplained: 1.0,
            durations: vec![(1.0, 0.0)],
        }
    }

    fn step_within(radius: f64) -> NewtonStep {
        let unbounded = f64::MIN..f64::MAX;
        let blocks = [Block { parameters: 0..2, radius }];
        newton(&linear_model(), &blocks, &[unbounded.clone(), unbounded], 0.0, 0.5)
    }

    #[test]
    fn a_free_step_solves_a_linear_model() {
        let step = step_within(10.0);
        assert!(!step.restrained);
        assert!((step.change[0] - 0.3).abs() < 1e-5 && (step.change[1] + 200.0).abs() < 1e-2);
    }

    #[test]
    fn a_restrained_step_nearly_fills_its_radius_and_gets_closer() {
        let (model, step) = (linear_model(), step_within(1.0));
        assert!(step.restrained && (0.8..=1.0).contains(&step.share));
        let after = &model.deviation + &model.derivative * &step.change;
        assert!(model.length(&after) < model.length(&model.deviation));
    }
}
