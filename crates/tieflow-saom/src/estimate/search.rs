//! The search for the moment estimate: damped Newton steps on batches that grow as the solution
//! nears.

use tieflow_stats::Monitor;

use super::batches::Batches;
use super::check::{self, Criteria, Diagnosis};
use super::conditioning::OVERDUE_SHARE;
use super::errors::{Convergence, Next, Refinement};
use super::nearby::Nearby;
use super::point::{Forecast, Point};
use super::probe::{Direction, Probe};
use super::result::Reason;
use super::schedule::Schedule;
use super::step::{self, Block, NewtonStep};
use super::{Estimable, Request};
use crate::engine::Stop;
use crate::sample::linalg::first_dependence;
use crate::sample::{Activity, Design, RunError, Sample, Simulate};

/// A step's radius per root of the number of ministeps: it then changes the average choice by a
/// Kullback-Leibler divergence of 0.02.
const RADIUS: f64 = 0.2;
/// A step with no more than this share of that radius is not taken back.
const LEAST_TRUST: f64 = 0.1;
/// A [long way](Schedule::LONG_WAY) from the solution, a step that follows a good one may have this share.
const MOST_TRUST: f64 = 1.6;
/// A step changes the logarithm of a rate by at most this much.
const RATE_CHANGE: f64 = 0.4;
/// The search gives up on a rate at this many times its default start.
const RATE_CEILING: f64 = 30.0;
/// The weight of the derivative's noise in the damping of a step.
const CAUTION: f64 = 0.5;
/// Conditional periods that are cut off get this many times as long, up to twice.
const RESPITE: f64 = 4.0;

pub(super) struct Search<'a> {
    pub batches: Batches<'a>,
    pub defaults: &'a [f64],
    request: &'a Request,
    steps: usize,
    /// The share of the full radius that the next step may use.
    trust: f64,
    /// The times that the deadline was put off.
    respites: usize,
    /// The point that the next step starts from.
    pub accepted: Option<Point>,
    /// Its runs.
    pub sample: Option<Sample<'a>>,
    /// Those of the points before it.
    nearby: Nearby<'a>,
}

impl<'a> Search<'a> {
    pub fn new(
        model: &'a dyn Estimable,
        defaults: &'a [f64],
        (stop, held): (Stop, &[usize]),
        request: &'a Request,
        source: &'a dyn Simulate,
        monitor: &'a dyn Monitor<Activity>,
    ) -> Self {
        let is_free = |k: &usize| model.fixed()[*k].is_none() && !held.contains(k);
        let free = (0..defaults.len()).filter(is_free).collect();
        let design = Design { stop, scored: true, seed: request.seed, stage: 0 };
        let batches = Batches { model, source, monitor, design, free, simulations: 0 };
        Self {
            batches,
            defaults,
            request,
            steps: 0,
            trust: 1.0,
            respites: 0,
            accepted: None,
            sample: None,
            nearby: Nearby::default(),
        }
    }

    /// Lets a search of its own, which also holds these parameters, use the simulations.
    pub fn aside<T>(&mut self, held: &[usize], work: impl FnOnce(&mut Self) -> T) -> T {
        let free = self.batches.free.iter().copied().filter(|k| !held.contains(k)).collect();
        let batches = Batches { free, ..self.batches };
        let mut other =
            Self { batches, accepted: None, sample: None, nearby: Nearby::default(), ..*self };
        let outcome = work(&mut other);
        self.batches = Batches { free: std::mem::take(&mut self.batches.free), ..other.batches };
        self.steps = other.steps;
        outcome
    }

    fn schedule(&self) -> Schedule {
        Schedule::new(&self.batches, self.request.least_runs)
    }

    /// Judges the given values, and takes no step.
    pub fn stay(&mut self, theta: &[f64]) -> Result<Convergence, RunError> {
        let schedule = self.schedule().for_given_values();
        let (point, sample) = self.observe(theta, None, &schedule)?;
        (self.accepted, self.sample) = (Some(point), Some(sample));
        let outcome = self.check(&schedule)?.filter(|_| self.overdue(OVERDUE_SHARE).is_empty());
        Ok(outcome.unwrap_or_else(|| Err(self.missed())))
    }

    /// Searches from these values until a check is passed, or no progress is made.
    pub fn run(&mut self, theta: Vec<f64>) -> Result<Convergence, RunError> {
        let outcome = self.iterate(theta, |search, schedule| {
            if search.accepted.as_ref().is_some_and(|point| point.distance < 0.5) {
                match search.put_off_deadline() {
                    Ok(false) => {}
                    Ok(true) => return Ok(None),
                    Err(diagnosis) => return Ok(Some(Err(diagnosis))),
                }
            }
            if schedule.is_check
                && let Some(convergence) = search.check(schedule)?
            {
                return Ok(Some(convergence));
            }
            let rates = search.short_rates(|k| search.ceiling(k));
            Ok((!rates.is_empty()).then_some(Err((rates, Reason::TargetNotReached))))
        })?;
        Ok(outcome.unwrap_or_else(|| Err(self.missed())))
    }

    /// Takes steps until `judge` gives an outcome for an accepted point, or no progress is made.
    pub fn iterate<T>(
        &mut self,
        mut theta: Vec<f64>,
        mut judge: impl FnMut(&mut Self, &Schedule) -> Result<Option<T>, RunError>,
    ) -> Result<Option<T>, RunError> {
        let (mut schedule, used_before) = (self.schedule(), self.batches.simulations);
        // `used` is the share of its radius that the last step took.
        let (mut forecast, mut used) = (None, 1.0_f64);
        self.trust = 1.0;
        loop {
            let has_stepped = forecast.is_some();
            let (point, sample) = self.observe(&theta, forecast, &schedule)?;
            // No step can be found from a given start at which some statistic is constant.
            let is_stuck = !has_stepped
                && theta != self.defaults
                && first_dependence(&point.summary.covariance).is_some();
            // After so short a step, it is the old point's noise that makes the new one seem worse.
            if has_stepped
                && self.trust > LEAST_TRUST
                && self.accepted.as_ref().is_some_and(|old| point.is_worse_than(old))
            {
                self.trust *= 0.5 * used.max(0.1);
                if let (Some(forecast), Some(old)) = (&point.forecast, &mut self.accepted) {
                    forecast.inform(&mut old.pooled, &point.summary);
                }
            } else {
                let is_bold = has_stepped && point.scaled_distance() > Schedule::LONG_WAY;
                let most = if is_bold { MOST_TRUST } else { 1.0 };
                self.trust = (2.0 * self.trust).clamp(2.0 * LEAST_TRUST, most);
                let before = self.accepted.replace(point).zip(self.sample.replace(sample));
                // Runs that were cut off may since have got more time.
                let counts = |(point, _): &(Point, _)| {
                    !schedule.is_plain() && point.overdue.iter().all(|&own| own <= OVERDUE_SHARE)
                };
                if let Some((point, sample)) = before.filter(counts) {
                    self.nearby.push(point.theta, sample.keeping(None));
                }
                if is_stuck {
                    return Ok(None);
                } else if let Some(outcome) = judge(self, &schedule)? {
                    return Ok(Some(outcome));
                }
            }

            let Some(mut point) = self.accepted.clone() else { return Ok(None) };
            let step = self.informed_step(&mut point)?;
            let rate_change = self.batches.rate_change(&point.theta, &step.change);
            let next = Forecast::new(&point, &step.change, self.trust * step.share, rate_change);
            if !schedule.advance(
                &point.pooled,
                &next.moments,
                step.restrained,
                self.batches.simulations - used_before,
            ) {
                return Ok(None);
            }
            theta = self.batches.moved(&point.theta, &step.change);
            (forecast, used, self.accepted) = (Some(next), step.share, Some(point));
            self.steps += 1;
        }
    }

    pub fn activity(&self) -> Activity {
        let ratio = self.accepted.as_ref().map(|point| point.distance);
        Activity::Searching { steps: self.steps, ratio }
    }

    fn observe(
        &mut self,
        theta: &[f64],
        forecast: Option<Forecast>,
        schedule: &Schedule,
    ) -> Result<(Point, Sample<'a>), RunError> {
        let [sample] = self.batches.samples([theta], true);
        // A check grows to twice its first size.
        let runs = if schedule.is_check { 2 * schedule.runs } else { schedule.runs };
        let is_plain_check = schedule.is_check && schedule.is_plain();
        let mut sample = sample
            .controlled(!is_plain_check && self.batches.needs_controls(runs))
            .keeping(self.request.kept_ends.map(|ends| if schedule.is_check { ends } else { 0 }));
        let activity = if schedule.is_check { Activity::Checking } else { self.activity() };
        self.batches.extend(&mut sample, activity, schedule.runs)?;
        Ok((Point::new(&self.batches, theta, (&sample, schedule.is_plain()), forecast), sample))
    }

    /// The outcome at the accepted point, if it meets the criteria once its sample has grown and
    /// its standard errors are precise.
    fn check(&mut self, schedule: &Schedule) -> Result<Option<Convergence>, RunError> {
        let (Some(point), Some(sample)) = (&mut self.accepted, &mut self.sample) else {
            return Ok(None);
        };
        let (batches, criteria) = (&mut self.batches, schedule.criteria());
        self.nearby.keep_near(batches, point, schedule.judging_runs(point.noise_share));
        let mut refinement = Refinement::new(&self.nearby);
        loop {
            let least = schedule.least_check_runs(point.noise_share, self.nearby.runs());
            let runs = if sample.runs >= least && criteria.are_met(&point.summary) {
                match check::one_sidedness(sample, &batches.free, &point.summary) {
                    Some((places, Reason::Boundary)) => {
                        let parameters = places.into_iter().map(|k| batches.free[k]).collect();
                        return Ok(Some(Err((parameters, Reason::Boundary))));
                    }
                    Some(_) => return Ok(None),
                    None => {}
                }
                match refinement.next(batches, point, sample, schedule)? {
                    Next::Extend(runs) => runs,
                    Next::Finish(convergence, moments) => {
                        point.moments = Some(moments);
                        return Ok(Some(convergence));
                    }
                }
            } else {
                let is_hopeful =
                    |&runs: &usize| criteria.are_in_reach(point, runs.max(2 * sample.runs));
                let longer = schedule.longer_check(sample.runs, least, point.noise_share);
                let Some(runs) = longer.filter(is_hopeful) else {
                    return Ok(None);
                };
                runs
            };
            batches.extend(sample, Activity::Checking, runs)?;
            let forecast = point.forecast.take();
            *point = Point::new(batches, &point.theta, (sample, schedule.is_plain()), forecast);
        }
    }

    /// The rates of the periods in which more than this share of the accepted runs were cut off.
    fn overdue(&self, share: f64) -> Vec<usize> {
        let periods = self.accepted.iter().flat_map(|point| point.overdue.iter().enumerate());
        periods
            .filter(|&(_, &own)| own > share)
            .map(|(m, _)| self.batches.model.timing_rate(m))
            .collect()
    }

    /// Gives conditional periods more time if some need it, unless that would not be enough.
    fn put_off_deadline(&mut self) -> Result<bool, Diagnosis> {
        let [all, most, some] = [0.9, 0.5, OVERDUE_SHARE].map(|share| self.overdue(share));
        match &mut self.batches.design.stop {
            _ if !all.is_empty() => Err((all, Reason::RateUnbounded)),
            _ if !most.is_empty() => Err((most, Reason::TargetNotReached)),
            Stop::Conditional { deadline } if !some.is_empty() && self.respites < 2 => {
                *deadline *= RESPITE;
                self.respites += 1;
                Ok(true)
            }
            _ if some.is_empty() => Ok(false),
            _ => Err((some, Reason::TargetNotReached)),
        }
    }

    /// The parameters at fault where the search has stopped.
    fn missed(&self) -> Diagnosis {
        let places = self.accepted.iter().flat_map(|point| check::furthest(&point.summary));
        let furthest = places.map(|k| self.batches.free[k]).collect();
        (
            Some(self.overdue(0.5)).filter(|rates| !rates.is_empty()).unwrap_or(furthest),
            Reason::TargetNotReached,
        )
    }

    /// The highest value that the search tries for a rate.
    pub fn ceiling(&self, rate: usize) -> f64 {
        let limit = self.batches.model.rate_limit(rate).unwrap_or(f64::MAX);
        (RATE_CEILING * self.defaults[rate].max(1.0)).min(limit * (-RATE_CHANGE).exp())
    }

    /// The rates above some bound whose variables still change too little.
    pub fn short_rates(&self, bound: impl Fn(usize) -> f64) -> Vec<usize> {
        let Some(Point { theta, pooled, .. }) = &self.accepted else { return Vec::new() };
        let is_short = |&(&k, &deviation): &(&usize, &f64)| {
            self.batches.model.is_rate(k) && theta[k] > bound(k) && deviation < 0.0
        };
        self.batches.free.iter().zip(&pooled.controlled).filter(is_short).map(|(&k, _)| k).collect()
    }

    /// The step from a point, after probes if the noise in its derivative would hold the step back.
    fn informed_step(&mut self, point: &mut Point) -> Result<NewtonStep, RunError> {
        let is_held_back = |point: &Point, step: &NewtonStep| {
            let Point { pooled, distance, .. } = point;
            let left = pooled.length(&(&pooled.controlled + &pooled.derivative * &step.change));
            let least = pooled.noise(pooled.runs).max(0.4 * Criteria::STRICT.overall);
            !step.restrained
                && point.scaled_distance() < 2.0 * Schedule::FAR
                && left > least.max(0.4 * distance)
        };
        let mut step = self.step(point, CAUTION);
        // A step that was taken back may have followed the noise.
        if self.trust < 0.3 {
            let line =
                Direction::along(&self.batches, &point.theta, &point.pooled, step.change.clone());
            step = self.step_after_probe(point, line)?.unwrap_or(step);
        }
        let blocks = self.batches.blocks();
        // Each variable's rates in turn, and then the line that a bolder step would take.
        for block in blocks.into_iter().map(Some).chain([None]) {
            if !is_held_back(point, &step) {
                break;
            }
            let Point { theta, pooled, .. } = &*point;
            let direction = match block {
                Some(block) => {
                    let is_vague = |&k: &usize| {
                        let noise = pooled.deviation.len() as f64 * pooled.derivative_noise[(k, k)];
                        pooled.length(&pooled.derivative.column(k).into()).powi(2) < 4.0 * noise
                    };
                    Direction::of_rates(&self.batches, theta, pooled, block.filter(is_vague))
                }
                None => Direction::along(
                    &self.batches,
                    theta,
                    pooled,
                    self.step(point, 0.1 * CAUTION).change - &step.change,
                ),
            };
            step = self.step_after_probe(point, direction)?.unwrap_or(step);
        }
        Ok(step)
    }

    fn step_after_probe(
        &mut self,
        point: &mut Point,
        direction: Option<Direction>,
    ) -> Result<Option<NewtonStep>, RunError> {
        let Some(direction) = direction else { return Ok(None) };
        let (activity, runs) = (self.activity(), (point.summary.runs / 4).clamp(30, 500));
        let probe = Probe::new(&mut self.batches, point, direction, activity, runs)?;
        probe.sharpen(&mut point.pooled, &self.batches.free, None);
        Ok(Some(self.step(point, CAUTION)))
    }

    fn step(&self, point: &Point, caution: f64) -> NewtonStep {
        let Point { theta, pooled, .. } = point;
        let Batches { model, free, .. } = &self.batches;
        let durations: Vec<_> = pooled.durations.iter().map(|&(mean, _)| mean).collect();
        let block = |(k, parameters)| Block {
            parameters,
            radius: self.trust * RADIUS * model.choices(k, theta, &durations).max(25.0).sqrt(),
        };
        let blocks: Vec<_> = self.batches.blocks().into_iter().enumerate().map(block).collect();
        let bounds = free.iter().map(|&k| {
            let of_rate = self.trust.min(1.0) * RATE_CHANGE * theta[k];
            let most = if model.is_rate(k) { of_rate } else { f64::MAX };
            -most..most
        });
        step::newton(pooled, &blocks, &bounds.collect::<Vec<_>>(), point.scaled_distance(), caution)
    }
}
