//! Finite differences, for the directions in which the scores say little.
//!
//! A score sums over all ministeps, while the end of a period at a high rate depends only on the
//! last ones. The derivative from the scores is then mostly noise. A difference over a change of
//! `L` standard deviations of the score needs `L^2` times fewer runs, though for one direction only.

use nalgebra::DVector;

use super::batches::Batches;
use super::point::Point;
use crate::sample::{Activity, RunError, Sample, Summary};

/// A probe changes the logarithm of a rate by at most this much each way.
const RATE_CHANGE: f64 = 0.3;
/// Along other directions it changes the statistics by about this many standard deviations.
const REACH: f64 = 0.75;
/// A large network allows a longer one, until half the second difference is this share of the
/// first. In an exponential family the first is then 1.5% too long.
const MOST_BEND: f64 = 0.075;
/// The runs on each side that show that, which are also the fewest of a probe.
const TRIAL_RUNS: usize = 3;
/// It is worth its runs if it spans this many standard deviations of the score.
const LEAST_SPAN: f64 = 2.0;

/// A change in the free parameters.
pub(super) struct Direction {
    change: DVector<f64>,
    /// Whether it changes only rates.
    pub is_of_rates: bool,
    /// How many times the usual reach it has.
    length: f64,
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
        let length = batches.model.scale();
        (change.max() > 0.0).then_some(Self { change, is_of_rates: true, length })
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
        let longest = 2.0 * batches.model.scale() - 1.0;
        let factor =
            (longest * REACH / reach).min(RATE_CHANGE / batches.rate_change(theta, &change));
        let length = (factor * reach / REACH).clamp(1.0, longest);
        (factor.is_finite() && factor * span > LEAST_SPAN).then(|| Self {
            change: factor * change,
            is_of_rates: false,
            length,
        })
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
    /// It has so many runs on each side, or fewer if it is long enough to have half the error.
    pub fn new(
        batches: &mut Batches<'a>,
        point: &Point,
        mut direction: Direction,
        activity: Activity,
        runs: usize,
    ) -> Result<Self, RunError> {
        loop {
            let [above, below] =
                [1.0, -1.0].map(|sign| batches.moved(&point.theta, &(sign * &direction.change)));
            let mut sides = batches.samples([&above, &below], false);
            if direction.length > 1.0 {
                sides.iter_mut().try_for_each(|side| batches.extend(side, activity, TRIAL_RUNS))?;
                // The effect of a rare configuration is far from linear, however large the network.
                let bend = bend(&sides, &point.pooled, &batches.free);
                if bend > MOST_BEND {
                    let length = (0.8 * direction.length * MOST_BEND / bend).max(1.0);
                    direction.change *= length / direction.length;
                    direction.length = length;
                    continue;
                }
            }
            let fewer = (runs as f64 * (2.0 / direction.length).powi(2)) as usize;
            let runs = fewer.min(runs).max(TRIAL_RUNS);
            sides.iter_mut().try_for_each(|side| batches.extend(side, activity, runs))?;
            return Ok(Self { direction, sides });
        }
    }

    /// The runs of both sides.
    pub fn runs(&self) -> usize {
        2 * self.sides[0].runs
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

/// Half the second difference over the first, less what noise gives.
fn bend(sides: &[Sample; 2], centre: &Summary, free: &[usize]) -> f64 {
    let [above, below] = sides
        .each_ref()
        .map(|side| side.summary_without(None).deviation.select_rows(free) - &centre.controlled);
    // The sides share their random numbers, so their noise may not cancel at all.
    let noise = free.len() as f64 / sides[0].runs as f64 + centre.noise(centre.runs).powi(2);
    let second = centre.length(&(0.5 * (&above + &below))).powi(2) - noise;
    second.max(0.0).sqrt() / centre.length(&(above - below))
}
