//! Standard errors, and the further simulations that make them precise.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use tieflow_stats::jackknife_error;

use super::batches::Batches;
use super::check::{self, Diagnosis};
use super::nearby::Nearby;
use super::point::Point;
use super::probe::{Direction, Probe};
use super::result::Reason;
use super::schedule::Schedule;
use crate::sample::linalg::first_dependence;
use crate::sample::{Activity, BLOCK_SIZE, FOLDS, RunError, Sample, Summary};

/// The relative Monte Carlo error to aim for in an effect's standard error. That of a rate, which
/// is never tested, may be twice as much. Once probes were needed, the first is half as much again.
const GOAL: f64 = 0.05;
/// It may be this much for a rate that is less than twice its standard error.
const WEAK_RATE_GOAL: f64 = 0.25;
/// With a larger one than this, the derivative cannot be told from a singular one.
const LIMIT: f64 = 0.35;
/// The most probes at one point, and the runs on each side that give an error of 4% along one.
const MOST_PROBES: usize = 6;
const PROBE_RUNS: usize = 600;

/// The sampling covariance of the estimates, and its Monte Carlo error.
pub(super) struct Precision {
    pub covariance: DMatrix<f64>,
    /// The relative Monte Carlo error of each standard error.
    pub errors: Vec<f64>,
    /// The rates whose standard errors cannot be told from infinite ones. The other parameters' standard errors
    /// take them as given.
    pub saturated: Vec<usize>,
}

/// The precision of the free parameters' estimates, or what prevents convergence.
pub(super) type Convergence = Result<Precision, Diagnosis>;

/// The estimates' covariance `D^-1 Sigma D^-T` (Snijders 2001), unless `D` is singular.
pub(super) fn sandwich(summary: &Summary) -> Option<DMatrix<f64>> {
    let influence = summary.inverse_derivative()?;
    Some(&influence * &summary.covariance * influence.transpose())
}

/// Whether the network is so large that a probe needs only a ninth of its runs.
fn are_probes_cheap(batches: &Batches) -> bool {
    batches.model.scale() > 3.5
}

pub(super) enum Next {
    /// The sample is to grow to this many runs.
    Extend(usize),
    /// The outcome, and the derivative and the covariance behind it.
    Finish(Convergence, [DMatrix<f64>; 2]),
}

/// How precise each standard error is.
struct Shortfall {
    /// Its Monte Carlo error, as a multiple of the goal.
    excess: DVector<f64>,
    /// The part of that error that comes from the derivative.
    doubts: Vec<f64>,
}

/// The work on the standard errors at one point. Parameters are counted among the free ones.
pub(super) struct Refinement<'a, 'n> {
    nearby: &'n Nearby<'a>,
    probes: Vec<Probe<'a>>,
    saturated: Vec<usize>,
}

impl<'a, 'n> Refinement<'a, 'n> {
    pub fn new(nearby: &'n Nearby<'a>) -> Self {
        Self { nearby, probes: Vec::new(), saturated: Vec::new() }
    }

    pub fn next(
        &mut self,
        batches: &mut Batches<'a>,
        point: &Point,
        sample: &Sample,
        schedule: &Schedule,
    ) -> Result<Next, RunError> {
        // Where a few runs go far astray, a standard error gains little from more of them.
        let (theta, has_long_tails) = (&point.theta, point.has_long_tails);
        let scored = sample.runs + self.nearby.runs();
        loop {
            let (free, summary) = (&batches.free, self.summary(sample, &batches.free, None));
            let moments = [summary.derivative.clone(), summary.covariance.clone()];
            let unidentified = |places: Vec<usize>| {
                let diagnosis =
                    (places.into_iter().map(|k| free[k]).collect(), Reason::Unidentified);
                Next::Finish(Err(diagnosis), moments.clone())
            };
            let Some(precision) = self.precision(sample, free, &summary) else {
                let idle = first_dependence(&summary.information);
                return Ok(unidentified(idle.unwrap_or_else(|| check::furthest(&summary))));
            };
            let Shortfall { excess, doubts } = self.shortfall(batches, theta, &summary, &precision);
            let vague = (0..free.len())
                .filter(|&k| excess[k] > 1.0 && doubts[k].min(precision.errors[k]) > LIMIT);
            let (rates, effects): (Vec<_>, Vec<_>) =
                vague.partition(|&k| batches.model.is_rate(free[k]));
            let worst = excess.imax();
            let is_of_derivative = 2.0 * doubts[worst] > precision.errors[worst];
            let would_fail = !effects.is_empty() && !has_long_tails;
            let most = schedule.most_check_runs(is_of_derivative && !has_long_tails, would_fail);
            let probed: usize = self.probes.iter().map(Probe::runs).sum();
            let room = most.saturating_sub(scored + probed);
            let wanted = (scored as f64 * (excess[worst].powi(2) - 1.0)) as usize;

            // A probe is for an error that would otherwise take more than twice the runs, or
            // for any in a large network, where it takes few.
            let is_vague = !(rates.is_empty() && effects.is_empty());
            let runs = if is_vague { PROBE_RUNS / 2 } else { PROBE_RUNS };
            let (is_due, most_probes) = match are_probes_cheap(batches) {
                true => (excess[worst] > 1.0, MOST_PROBES.max(free.len())),
                false => (wanted > scored.max(2 * runs) && room >= 2 * runs, MOST_PROBES),
            };
            if (is_vague || is_due) && self.probes.len() < most_probes {
                let lines = self.probes.iter().filter(|probe| !probe.direction.is_of_rates).count();
                let is_open =
                    if rates.is_empty() { is_of_derivative } else { lines <= self.saturated.len() };
                // An error depends on the derivative only along its own column of the covariance.
                let line = precision.covariance.column(worst).into();
                let line = Direction::along(batches, theta, &summary, line).filter(|_| is_open);
                if let Some(direction) = self.rates(batches, theta, &summary, &doubts).or(line) {
                    self.probes.push(Probe::new(
                        batches,
                        point,
                        direction,
                        Activity::Checking,
                        runs,
                    )?);
                    continue;
                }
            }
            let hopeless =
                rates.into_iter().filter(|&k| self.has_probed_rate(k) || room < BLOCK_SIZE);
            let relative = |&k: &usize| precision.covariance[(k, k)].sqrt() / theta[free[k]];
            if let Some(rate) = hopeless.max_by(|a, b| relative(a).total_cmp(&relative(b))) {
                self.saturated.push(rate);
            } else if excess[worst] > 1.0 && room >= BLOCK_SIZE {
                let more = wanted.clamp(scored / 4, scored).min(room);
                return Ok(Next::Extend(schedule.in_blocks(sample.runs + more)));
            } else if !would_fail {
                return Ok(Next::Finish(Ok(precision), moments));
            } else {
                return Ok(unidentified(effects));
            }
        }
    }

    fn shortfall(
        &self,
        batches: &Batches,
        theta: &[f64],
        summary: &Summary,
        precision: &Precision,
    ) -> Shortfall {
        let of = |(k, &parameter): (usize, &usize)| {
            let (column, is_rate) =
                (precision.covariance.column(k), batches.model.is_rate(parameter));
            let goal = match is_rate {
                _ if self.saturated.contains(&k) => f64::INFINITY,
                true if 2.0 * column[k].sqrt() > theta[parameter] => WEAK_RATE_GOAL,
                true => 2.0 * GOAL,
                false if self.probes.is_empty() || are_probes_cheap(batches) => GOAL,
                false => 1.5 * GOAL,
            };
            // A rate's estimate follows one period, so the others do not average its noise out.
            let periods = if is_rate { summary.durations.len() as f64 } else { 1.0 };
            let doubt = periods * column.dot(&(&summary.derivative_noise * column)) / column[k];
            (precision.errors[k] / goal, doubt.max(0.0).sqrt())
        };
        let (excess, doubts): (Vec<_>, _) = batches.free.iter().enumerate().map(of).unzip();
        Shortfall { excess: excess.into(), doubts }
    }

    fn has_probed_rate(&self, place: usize) -> bool {
        let mut directions = self.probes.iter().map(|probe| &probe.direction);
        directions.any(|direction| direction.is_of_rates && direction.moves(place))
    }

    /// Some rates to probe. An imprecise rate makes the others' errors imprecise too.
    fn rates(
        &self,
        batches: &Batches,
        theta: &[f64],
        summary: &Summary,
        doubts: &[f64],
    ) -> Option<Direction> {
        let is_wanted = |&k: &usize| doubts[k] > 2.0 * GOAL && !self.has_probed_rate(k);
        let of_block = |block: Range<usize>| {
            Direction::of_rates(batches, theta, summary, block.filter(is_wanted))
        };
        batches.blocks().into_iter().find_map(of_block)
    }

    fn summary(&self, sample: &Sample, free: &[usize], left_out: Option<usize>) -> Summary {
        let mut summary = self.nearby.summary(sample, free, left_out);
        self.probes.iter().for_each(|probe| probe.sharpen(&mut summary, free, left_out));
        for &k in &self.saturated {
            // Only its own statistic responds, by no less than could have gone unseen.
            let unseen = (summary.covariance[(k, k)] * summary.derivative_noise[(k, k)]).sqrt();
            let own = summary.derivative[(k, k)].max(unseen);
            summary.derivative.column_mut(k).fill(0.0);
            summary.derivative[(k, k)] = own;
        }
        summary
    }

    fn precision(&self, sample: &Sample, free: &[usize], summary: &Summary) -> Option<Precision> {
        let log_errors = |fold| {
            let covariance = sandwich(&self.summary(sample, free, Some(fold)))?;
            Some(covariance.diagonal().map(|variance| 0.5 * variance.ln()))
        };
        let replicates: Vec<_> = (0..FOLDS).map(log_errors).collect::<Option<_>>()?;
        let error = |k| {
            let error = jackknife_error(&replicates.iter().map(|logs| logs[k]).collect::<Vec<_>>());
            if self.saturated.contains(&k) { error.max(LIMIT) } else { error }
        };
        let errors: Vec<_> = (0..free.len()).map(error).collect();
        let saturated = self.saturated.iter().map(|&k| free[k]).collect();
        let covariance =
            sandwich(summary).filter(|_| errors.iter().all(|error| error.is_finite()))?;
        Some(Precision { covariance, errors, saturated })
    }
}
