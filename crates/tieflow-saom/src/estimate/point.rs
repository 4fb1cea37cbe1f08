//! What is known at one parameter value, from its own runs and from those on the way there.

use nalgebra::{DMatrix, DVector};

use super::batches::Batches;
use super::schedule::Schedule;
use super::step;
use crate::sample::linalg::whitener;
use crate::sample::{Sample, Summary};

/// A step of one standard deviation misses its linear forecast by about this much, and a longer
/// one by the square of its length times that.
const CURVATURE: f64 = 0.2;
/// A step that fills its radius changes the derivative by about this share of itself, and the
/// correlation of a score with the statistics by about this much.
const DRIFT: [f64; 2] = [0.2, 0.1];
/// A variance is inflated if it is this many times that at the point before or after.
const INFLATED: f64 = 2.5;
/// A statistic with a higher kurtosis has long tails.
const MOST_KURTOSIS: f64 = 20.0;

/// The runs that a covariance counts as, and the highest kurtosis of a statistic in them. A variance
/// has the relative variance `(kurtosis - 1) / runs`.
#[derive(Clone, Copy)]
struct Spread {
    runs: f64,
    kurtosis: f64,
}

#[derive(Clone)]
pub(super) struct Point {
    pub theta: Vec<f64>,
    /// The moments of the free parameters in its own runs. Convergence is judged by their
    /// deviation, which is the controlled one unless they are to be plain.
    pub summary: Summary,
    /// The variance of that deviation, as a share of a plain one's.
    pub noise_share: f64,
    /// Whether a few of its runs go far astray.
    pub has_long_tails: bool,
    /// What the earlier batches say of it.
    pub forecast: Option<Forecast>,
    /// Both together.
    pub pooled: Summary,
    /// What their covariances rest on.
    spread: Spread,
    /// The overall convergence ratio of those, with control variates.
    pub distance: f64,
    /// The model's [`scale`](super::Estimable::scale).
    scale: f64,
    /// For each period, the share of conditional runs that were cut off.
    pub overdue: Vec<f64>,
    /// The derivative and the covariance behind its standard errors, once it has them.
    pub moments: Option<[DMatrix<f64>; 2]>,
}

impl Point {
    pub fn new(
        batches: &Batches,
        theta: &[f64],
        (sample, is_plain): (&Sample, bool),
        forecast: Option<Forecast>,
    ) -> Self {
        let free = &batches.free;
        let mut summary = sample.summary().select(free).with_unexplained();
        let mut spread = Spread { runs: sample.runs as f64, kurtosis: sample.kurtosis(free) };
        // A few runs that go far astray would decide the slopes of the control variates.
        let (has_long_tails, mut noise_share) = (spread.kurtosis > MOST_KURTOSIS, 1.0);
        if !is_plain && !has_long_tails {
            (summary.deviation, noise_share) = (summary.controlled.clone(), summary.unexplained);
        }
        let mut pooled = summary.clone();
        if let Some(forecast) = &forecast {
            // Where a few runs go far astray, a small batch mostly has too small a covariance.
            // Earlier ones then count for long, and give a steady measure of distance.
            let share = forecast.spread.runs / (forecast.spread.runs + spread.runs);
            spread.runs += forecast.spread.runs;
            spread.kurtosis = spread.kurtosis.max(share * forecast.spread.kurtosis);
            let blended = |share| summary.with_covariances_of(&forecast.moments, share);
            // A forecast that is further off than noise explains is worth only what that shows.
            let gap = blended(share).length(&(&summary.controlled - &forecast.moments.controlled));
            let excess = 0.5 * gap.powi(2) / summary.noise(1).powi(2) - 1.0 / summary.runs as f64;
            let worth = summary.unexplained / forecast.moments.unexplained;
            let runs = (worth * forecast.moments.runs as f64).min(excess.max(1e-12).recip());
            let runs = runs as usize;
            pooled = blended(share.max(runs as f64 / (runs + summary.runs) as f64));
            pooled.pool(&forecast.corrected_by(&pooled), runs);
        }
        Self {
            theta: theta.to_vec(),
            distance: pooled.length(&pooled.controlled),
            overdue: sample.overdue.iter().map(|&runs| runs as f64 / sample.runs as f64).collect(),
            scale: batches.model.scale(),
            summary,
            noise_share,
            has_long_tails,
            moments: None,
            forecast,
            pooled,
            spread,
        }
    }

    /// The distance at which a small network would be as far from linear.
    pub fn scaled_distance(&self) -> f64 {
        self.distance / self.scale
    }

    /// Whether this is further from the solution than `other`, beyond noise. Each point has its
    /// own covariance to measure by, and both must agree. Near the solution, one that runs which
    /// went astray have inflated would hide any distance, and has no part in it.
    pub fn is_worse_than(&self, other: &Self) -> bool {
        let (distance, [own, other]) = (other.scaled_distance(), [&self.pooled, &other.pooled]);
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

/// What is expected after a step.
#[derive(Clone)]
pub(super) struct Forecast {
    /// The moments. They count as fewer runs than those before the step, by the errors of the
    /// derivative and of a linear forecast.
    pub moments: Summary,
    spread: Spread,
    change: DVector<f64>,
    /// The controlled deviation before the step, and the length of its noise.
    origin: (DVector<f64>, f64),
    rate_change: f64,
    curvature: f64,
    /// What the step adds to the derivative's noise.
    drift: DMatrix<f64>,
}

impl Forecast {
    /// The change takes this `share` of a full radius. `rate_change` is its largest in the
    /// logarithm of a rate.
    pub fn new(point: &Point, change: &DVector<f64>, share: f64, rate_change: f64) -> Self {
        let before = &point.pooled;
        let (shift, size) = (&before.derivative * change, change.len() as f64);
        let white = whitener(&before.covariance);
        let length = white.tr_mul(&shift).norm();
        let by_derivative = size * change.dot(&(&before.derivative_noise * change));
        let curvature = CURVATURE / point.scale;
        let by_bend = bend(length, curvature, rate_change).powi(2);
        let added = (by_bend + by_derivative) / before.noise(1).powi(2);

        let [relative, absolute] = DRIFT.map(|drift| drift * share);
        let relative = relative + 2.0 * curvature * length + rate_change;
        let slopes = white.tr_mul(&before.derivative) * relative;
        // From afar, the next point may be of quite another regime.
        let far = (point.scaled_distance() / Schedule::FAR).max(1.0).powi(2);
        let absolute = absolute * far;
        let Spread { runs, kurtosis } = point.spread;
        let runs = (runs.recip() + (relative * far).powi(2) / (kurtosis - 1.0).max(2.0)).recip();
        Self {
            moments: Summary {
                runs: (1.0 / before.runs as f64 + added).recip() as usize,
                controlled: &before.controlled + shift,
                ..before.clone()
            },
            spread: Spread { runs, kurtosis },
            change: change.clone(),
            origin: (before.controlled.clone(), before.noise(before.runs)),
            rate_change,
            curvature,
            drift: (slopes.tr_mul(&slopes) + &before.information * absolute.powi(2)) / size,
        }
    }

    /// The difference that the step made to the statistics, and its variance as a share of theirs.
    fn difference(&self, after: &Summary) -> (DVector<f64>, f64) {
        let gap = &after.controlled - &self.origin.0;
        let length = self.moments.length(&gap).max(after.length(&gap));
        let bend = bend(length, self.curvature, self.rate_change);
        let noise = self.origin.1.hypot(after.noise(after.runs));
        let along = 0.25 * self.change.dot(&(&self.drift * &self.change));
        (gap, along + (bend.powi(2) + noise.powi(2)) / self.change.len() as f64)
    }

    /// The moments, with a derivative that has learnt from that difference.
    fn corrected_by(&self, after: &Summary) -> Summary {
        let (mut moments, (gap, variance)) = (self.moments.clone(), self.difference(after));
        moments.derivative_noise += &self.drift;
        moments.add_difference(&self.change, &gap, variance);
        moments
    }

    /// Lets the point before the step learn from the runs after it, though it is taken back.
    pub fn inform(&self, before: &mut Summary, after: &Summary) {
        let (gap, variance) = self.difference(after);
        let derivative_noise = &after.derivative_noise + &self.drift;
        before.add_derivative(&Summary { derivative_noise, ..after.clone() });
        before.add_difference(&self.change, &gap, variance);
    }
}

/// The length by which a step misses its linear forecast, if that has this length.
fn bend(length: f64, curvature: f64, rate_change: f64) -> f64 {
    length * (curvature * length + 0.5 * rate_change)
}
