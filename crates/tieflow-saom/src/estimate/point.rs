//! What is known at one parameter value, from its own runs and from those on the way there.

use nalgebra::DVector;

use super::schedule::Schedule;
use super::step;
use crate::sample::{Sample, Summary};

/// A step of one standard deviation misses its linear forecast by about this much, and a longer
/// one by the square of its length times that.
const CURVATURE: f64 = 0.2;
/// A variance is inflated if it is this many times that at the point before or after.
const INFLATED: f64 = 2.5;

#[derive(Clone)]
pub(super) struct Point {
    pub theta: Vec<f64>,
    /// The moments of the free parameters in its own runs.
    pub summary: Summary,
    /// What the earlier batches say of it, as if from so many runs.
    pub forecast: Option<Summary>,
    /// Both together.
    pub pooled: Summary,
    /// The overall convergence ratio of those, with control variates.
    pub distance: f64,
    /// For each period, the share of conditional runs that were cut off.
    pub overdue: Vec<f64>,
}

impl Point {
    pub fn new(theta: &[f64], sample: &Sample, free: &[usize], forecast: Option<Summary>) -> Self {
        let summary = sample.summary().select(free).with_unexplained();
        let pooled = forecast.as_ref().map_or_else(
            || summary.clone(),
            |forecast| {
                // A forecast that is further off than noise explains is worth only what that shows.
                let gap = summary.length(&(&summary.controlled - &forecast.controlled));
                let excess =
                    0.5 * gap.powi(2) / summary.noise(1).powi(2) - 1.0 / summary.runs as f64;
                summary.pool(forecast, forecast.runs.min(excess.max(1e-12).recip() as usize))
            },
        );
        Self {
            theta: theta.to_vec(),
            distance: pooled.length(&pooled.controlled),
            overdue: sample.overdue.iter().map(|&runs| runs as f64 / sample.runs as f64).collect(),
            summary,
            forecast,
            pooled,
        }
    }

    /// Whether this is further from the solution than `other`, beyond noise. Each point has its
    /// own covariance to measure by, and both must agree. Near the solution, one that runs which
    /// went astray have inflated would hide any distance, and has no part in it.
    pub fn is_worse_than(&self, other: &Self) -> bool {
        let (distance, [own, other]) = (other.distance, [&self.pooled, &other.pooled]);
        let noise = (own.deviation.len() as f64 / own.runs.min(other.runs) as f64).sqrt();
        let inflation = |of: &Summary, beside: &Summary| {
            of.covariance.diagonal().component_div(&beside.covariance.diagonal()).max()
        };
        let judges = match [inflation(own, other), inflation(other, own)] {
            _ if distance > Schedule::FAR => &[own, other][..],
            [more, less] if more > less.max(INFLATED) => &[other],
            [more, less] if less > more.max(INFLATED) => &[own],
            _ => &[own, other],
        };
        judges.iter().map(|by| step::metric(by, distance)).all(|metric| {
            metric.tr_mul(&own.controlled).norm() > metric.tr_mul(&other.controlled).norm() + noise
        })
    }
}

/// The moments after a change, whose largest in the logarithm of a rate is `rate_change`. They
/// count as fewer runs, by the errors of the derivative and of a linear forecast.
pub(super) fn forecast(before: &Summary, change: &DVector<f64>, rate_change: f64) -> Summary {
    let shift = &before.derivative * change;
    let length = before.length(&shift);
    let bend = length * (CURVATURE * length + 0.5 * rate_change);
    let by_derivative = change.len() as f64 * change.dot(&(&before.derivative_noise * change));
    let added = (bend.powi(2) + by_derivative) / before.noise(1).powi(2);
    Summary {
        runs: (1.0 / before.runs as f64 + added).recip() as usize,
        controlled: &before.controlled + shift,
        ..before.clone()
    }
}
