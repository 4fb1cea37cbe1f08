//! The convergence check, on simulations that were not used to find the estimate.

use nalgebra::{DMatrix, DVector};
use tieflow_stats::{central_moment, skewness};

use super::point::Point;
use super::result::Reason;
use crate::sample::linalg::{first_dependence, separating_direction, whitener};
use crate::sample::{Sample, Summary};

/// A fit aims for an overall convergence ratio below this.
pub const MAX_CONVERGENCE_RATIO: f64 = 0.15;
/// It also aims for every convergence t-ratio to be below this in absolute value.
pub const MAX_T_RATIO: f64 = 0.1;

/// Parameters, and what is wrong with them.
pub(super) type Diagnosis = (Vec<usize>, Reason);

/// The bounds on the convergence ratios.
#[derive(Clone, Copy)]
pub(super) struct Criteria {
    pub overall: f64,
    each: f64,
}

impl Criteria {
    pub const STRICT: Self = Self { overall: MAX_CONVERGENCE_RATIO, each: MAX_T_RATIO };
    /// The field's rule for publication, which serves once the search gets no closer.
    pub const CUSTOMARY: Self = Self { overall: 0.25, each: 0.25 };

    pub fn are_met(self, summary: &Summary) -> bool {
        self.allow(summary, &summary.deviation, 0.0)
    }

    /// Whether they are likely to be met once the point has this many runs.
    pub fn are_in_reach(self, point: &Point, runs: usize) -> bool {
        let Point { summary, pooled, noise_share, .. } = point;
        let new = 1.0 - summary.runs as f64 / runs as f64;
        let expected = summary.deviation.lerp(&pooled.controlled, new);
        let by_chance = new * noise_share * summary.deviation.len() as f64 / runs as f64;
        let noise = (by_chance + (new * pooled.noise(pooled.runs)).powi(2)).sqrt();
        Self { each: 0.9 * self.each, ..self }.allow(summary, &expected, noise)
    }

    fn allow(self, summary: &Summary, deviation: &DVector<f64>, noise: f64) -> bool {
        let variances = summary.covariance.diagonal();
        let matches =
            |(&gap, variance): (&f64, &f64)| gap == 0.0 || gap.abs() < self.each * variance.sqrt();
        deviation.iter().zip(&variances).all(matches)
            && summary.length(deviation).hypot(noise) < self.overall
    }
}

/// The places of the statistics that are furthest from their targets, or that do not vary.
pub(super) fn furthest(summary: &Summary) -> Vec<usize> {
    if let Some(constant) = first_dependence(&summary.covariance) {
        return constant;
    }
    // Those that weigh most in the linear combination with the largest t-ratio.
    let white = whitener(&summary.covariance);
    let combination = &white * white.tr_mul(&summary.deviation);
    let weights = combination
        .zip_map(&summary.covariance.diagonal(), |w, variance| w.abs() * variance.sqrt());
    (0..weights.len()).filter(|&k| weights[k] >= 0.7 * weights.max()).collect()
}

/// What is wrong with a sample that meets the criteria, if all of its runs lie on one side of the
/// targets. Those are at a boundary if most runs equal them. Otherwise a few runs that went far
/// astray hide that the rest miss them.
pub(super) fn one_sidedness(
    sample: &Sample,
    free: &[usize],
    summary: &Summary,
) -> Option<Diagnosis> {
    let reason = |is_hit| if is_hit { Reason::Boundary } else { Reason::TargetNotReached };
    if let Some(constant) = first_dependence(&summary.covariance) {
        let about_targets =
            &summary.covariance + &summary.deviation * summary.deviation.transpose();
        return Some((constant, reason(first_dependence(&about_targets).is_some())));
    }
    // Sums of centred values leave rounding errors, which are no variation.
    let runs = DMatrix::from_fn(sample.deviations.len(), free.len(), |run, k| {
        Some(sample.deviations[run][free[k]]).filter(|gap| gap.abs() > 1e-8).unwrap_or(0.0)
    });
    // The influence of each run on each estimate.
    let shifts = &runs * summary.inverse_derivative()?.transpose();
    let is_skewed = |&k: &usize| is_rare_count(shifts.column(k).iter().copied().collect());
    let skewed: Vec<_> = (0..free.len()).filter(is_skewed).collect();
    if skewed.is_empty() {
        return None;
    }
    let mut runs = runs;
    runs.column_iter_mut().for_each(|mut column| _ = column.try_normalize_mut(0.0));
    let margins = &runs * separating_direction(runs.clone())?;
    let hits = margins.iter().filter(|margin| margin.abs() < 1e-4 * margins.max()).count();
    Some((skewed, reason(2 * hits > margins.len())))
}

/// Whether nearly all values are alike, and the rest lie far out on one side.
///
/// When a target is the least that its statistic can be, the mean reaches it only at an infinite
/// parameter, yet the t-ratio tends to zero too. What is left of the statistic is then a rare
/// count, with mean `t^2` and skewness `1 / t`. A target just one higher gives a skewness near 1,
/// and a statistic with merely a long tail keeps a spread in its middle.
fn is_rare_count(mut values: Vec<f64>) -> bool {
    values.sort_by(f64::total_cmp);
    let interquartile = values[3 * values.len() / 4] - values[values.len() / 4];
    skewness(&values).abs() > 3.0 && interquartile < 0.4 * central_moment(&values, 2).sqrt()
}
