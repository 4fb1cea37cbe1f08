//! Finite differences, for the directions in which the scores say little.
//!
//! A score sums over all ministeps, while the end of a period at a high rate depends only on the
//! last ones. The derivative from the scores is then mostly noise. A difference over a change of
//! `L` standard deviations of the score needs `L^2` times fewer runs, though for one direction only.

use nalgebra::DVector;

use super::batches::Batches;
use crate::sample::{Activity, RunError, Sample, Summary};

/// A probe changes the logarithm of a rate by at most this much each way.
const RATE_CHANGE: f64 = 0.3;
/// Along other directions it changes the statistics by about this many standard deviations.
const REACH: f64 = 0.75;
/// It is worth its runs if it spans this many standard deviations of the score.
const LEAST_SPAN: f64 = 2.0;

/// A change in the free parameters.
pub(super) struct Direction {
    change: DVector<f64>,
    /// Whether it changes only rates.
    pub is_of_rates: bool,
}

impl Direction {
    /// Those of these rates, by their places among the free parameters, that are worth a probe.
    /// They must be of one variable.
    pub fn of_rates(
        batches: &Batches,
        theta: &[f64],
        summary: &Summary,
        places: impl Iterator<Item = usize>,
    ) -> Option<Self> {
        let mut change = DVector::zeros(batches.free.len());
        for place in places.filter(|&place| batches.model.is_rate(batches.free[place])) {
            let own = RATE_CHANGE * theta[batches.free[place]];
            if own * summary.information[(place, place)].sqrt() > LEAST_SPAN {
                change[place] = own;
            }
        }
        (change.max() > 0.0).then_some(Self { change, is_of_rates: true })
    }

    /// The longest multiple of a change that is safe, if that is worth a probe.
    pub fn along(
        batches: &Batches,
        theta: &[f64],
        summary: &Summary,
        change: DVector<f64>,
    ) -> Option<Self> {
        let span = change.dot(&(&summary.information * &change)).sqrt();
        let doubt = change.len() as f64 * change.dot(&(&summary.derivative_noise * &change));
        let reach = summary.length(&(&summary.derivative * &change)).max(doubt.sqrt());
        let factor = (REACH / reach).min(RATE_CHANGE / batches.rate_change(theta, &change));
        (factor.is_finite() && factor * span > LEAST_SPAN)
            .then(|| Self { change: factor * change, is_of_rates: false })
    }

    pub fn moves(&self, place: usize) -> bool {
        self.change[place] != 0.0
    }
}

/// Runs on either side of a point.
pub(super) struct Probe<'a> {
    pub direction: Direction,
    sides: [Sample<'a>; 2],
}

impl<'a> Probe<'a> {
    pub fn new(
        batches: &mut Batches<'a>,
        theta: &[f64],
        direction: Direction,
        activity: Activity,
        runs: usize,
    ) -> Result<Self, RunError> {
        let [above, below] =
            [1.0, -1.0].map(|sign| batches.moved(theta, &(sign * &direction.change)));
        let mut sides = batches.samples([&above, &below], false);
        sides.iter_mut().try_for_each(|side| batches.extend(side, activity, runs))?;
        Ok(Self { direction, sides })
    }

    /// Corrects a derivative by what the probe found, with one fold of its runs left out or none.
    pub fn sharpen(&self, summary: &mut Summary, free: &[usize], left_out: Option<usize>) {
        let [above, below] = self.sides.each_ref().map(|side| side.period_means(left_out));
        let gaps = above.iter().zip(&below).map(|(above, below)| (above - below).select_rows(free));
        let (change, variance) = (2.0 * &self.direction.change, 2.0 / self.sides[0].runs as f64);
        let periods = &self.sides[0].layout.periods;
        let is_of_one_period = |(k, &x): (&usize, &f64)| {
            x == 0.0 || periods.iter().filter(|own| own.contains(k)).count() == 1
        };
        if !free.iter().zip(&change).all(is_of_one_period) {
            return summary.add_difference(&change, &gaps.sum(), variance);
        }
        // The periods are independent, so each gives a difference of its own.
        for (gap, parameters) in gaps.zip(periods) {
            let own = change
                .map_with_location(|k, _, x| if parameters.contains(&free[k]) { x } else { 0.0 });
            summary.add_difference(&own, &gap, variance / above.len() as f64);
        }
    }
}
