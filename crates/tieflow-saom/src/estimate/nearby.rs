//! The search's last batches, whose runs count towards the standard errors.

use nalgebra::DVector;

use super::batches::Batches;
use super::check::MAX_CONVERGENCE_RATIO;
use super::point::Point;
use crate::sample::{FOLDS, Sample, Summary};

/// The most batches that are kept.
const MOST_BATCHES: usize = 6;
/// A batch counts if its values are within this overall ratio of the estimate, and its rates within
/// this much in their logarithms.
const NEAR: f64 = 0.5;
const RATE_CHANGE: f64 = 0.15;

/// Earlier samples with their values, the latest first.
#[derive(Default)]
pub(super) struct Nearby<'a>(Vec<(Vec<f64>, Sample<'a>)>);

impl<'a> Nearby<'a> {
    pub fn push(&mut self, theta: Vec<f64>, sample: Sample<'a>) {
        self.0.truncate(MOST_BATCHES - 1);
        self.0.insert(0, (theta, sample));
    }

    /// Keeps those that may join a point's own runs, which are to be at least so many. A standard
    /// error follows the mean of all runs' values, so that must be as near as a converged fit is.
    pub fn keep_near(&mut self, batches: &Batches, point: &Point, mut runs: usize) {
        let Point { theta, pooled, .. } = point;
        let mut offsets = DVector::zeros(batches.free.len());
        self.0.retain(|(own, sample)| {
            let change = batches.free.iter().map(|&k| own[k] - theta[k]);
            let change = DVector::from_iterator(offsets.len(), change);
            let offset = &pooled.derivative * &change;
            let (sum, count) = (&offsets + &offset * sample.runs as f64, runs + sample.runs);
            let is_near = pooled.length(&offset) < NEAR
                && batches.rate_change(theta, &change) < RATE_CHANGE
                && pooled.length(&sum) < MAX_CONVERGENCE_RATIO * count as f64;
            if is_near {
                (offsets, runs) = (sum, count);
            }
            is_near
        });
    }

    pub fn runs(&self) -> usize {
        self.0.iter().map(|(_, sample)| sample.runs).sum()
    }

    /// The moments of a sample, with the covariances and the derivative of all runs together. One
    /// fold of each may be left out.
    pub fn summary(&self, sample: &Sample, free: &[usize], left_out: Option<usize>) -> Summary {
        let mut summary = sample.summary_without(left_out).select(free);
        for (k, (_, earlier)) in (1..).zip(&self.0) {
            // A small batch fills only its first folds.
            let fold = left_out.map(|fold| (fold + 7 * k) % FOLDS);
            summary.merge(&earlier.summary_without(fold).select(free));
        }
        summary
    }
}
