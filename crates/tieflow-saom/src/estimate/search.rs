//! The search for the moment estimate: damped Newton steps on batches that grow as the solution
//! nears.

use tieflow_stats::{Monitor, Progress};

use super::check::{self, Diagnosis, Precision};
use super::conditioning::OVERDUE_SHARE;
use super::result::Reason;
use super::schedule::Schedule;
use super::step::{self, Block, NewtonStep};
use super::{Estimable, Request};
use crate::engine::Stop;
use crate::limits;
use crate::model::GroupValues;
use crate::sample::linalg::first_dependence;
use crate::sample::{Activity, Design, RunError, Sample, Simulate, Summary};

/// A step's radius per root of the number of ministeps: it then changes the average choice by a
/// Kullback-Leibler divergence of 0.02.
const RADIUS: f64 = 0.2;
/// A rate changes by at most this factor in a step.
const RATE_FACTOR: f64 = 1.5;
/// A rate that needs this many times its default start has no finite estimate.
const RATE_CEILING: f64 = 30.0;
/// The check goes on until each effect's standard error has this relative Monte Carlo error, and
/// each rate's, which is never tested, twice as much.
const SE_ERROR_GOAL: f64 = 0.05;
/// With a larger Monte Carlo error than this, a standard error may be infinite.
const SE_ERROR_LIMIT: f64 = 0.2;

/// A parameter value, and the moments of the free parameters there.
#[derive(Clone)]
pub(super) struct Point {
    pub theta: Vec<f64>,
    pub summary: Summary,
    /// The overall convergence ratio, with control variates.
    distance: f64,
    /// The rates of the periods whose observed amount of change conditional runs fail to reach.
    overdue: Vec<usize>,
}

impl Point {
    /// Whether this is further from the solution than `other`, beyond noise. Each point has its
    /// own covariance to measure by, and both must agree.
    fn is_worse_than(&self, other: &Self) -> bool {
        let runs = self.summary.runs.min(other.summary.runs);
        let noise = (self.summary.deviation.len() as f64 / runs as f64).sqrt();
        other.summary.length(&self.summary.controlled) > other.distance + noise
            && self.distance > self.summary.length(&other.summary.controlled) + noise
    }
}

/// The precision of the free parameters' estimates, or what prevents convergence.
pub(super) type Convergence = Result<Precision, Diagnosis>;

pub(super) struct Search<'a> {
    model: &'a dyn Estimable,
    monitor: &'a dyn Monitor<Activity>,
    source: &'a dyn Simulate,
    design: Design,
    defaults: &'a [f64],
    request: &'a Request,
    /// The parameters that are solved for: all but those fixed or conditioned on.
    pub free: Vec<usize>,
    pub conditioned: Vec<usize>,
    pub simulations: usize,
    /// The point that the next step starts from.
    pub accepted: Option<Point>,
    /// Its runs.
    pub sample: Option<Sample<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(
        model: &'a dyn Estimable,
        defaults: &'a [f64],
        (stop, conditioned): (Stop, Vec<usize>),
        request: &'a Request,
        source: &'a dyn Simulate,
        monitor: &'a dyn Monitor<Activity>,
    ) -> Self {
        let is_free = |k: &usize| model.fixed()[*k].is_none() && !conditioned.contains(k);
        let free = (0..defaults.len()).filter(is_free).collect();
        let design = Design { stop, scored: true, seed: request.seed, stage: 0 };
        Self {
            model,
            monitor,
            source,
            design,
            defaults,
            free,
            conditioned,
            simulations: 0,
            accepted: None,
            sample: None,
            request,
        }
    }

    fn schedule(&self) -> Schedule {
        Schedule::new(self.free.len(), self.model.changes(), self.request.least_runs)
    }

    fn sample(&self, theta: &[f64], is_check: bool) -> Sample<'a> {
        let ends = self.request.kept_ends.map(|ends| if is_check { ends } else { 0 });
        Sample::new(self.source, GroupValues::common(theta), self.design).keeping(ends)
    }

    /// Judges the given values, and takes no step.
    pub fn stay(&mut self, theta: &[f64]) -> Result<Convergence, RunError> {
        let (schedule, mut sample) = (self.schedule(), self.sample(theta, true));
        let progress = Progress::new(Activity::Checking, schedule.check_runs());
        let mut point = self.observe(&mut sample, theta, progress)?;
        self.accepted = Some(point.clone());
        let outcome = self.check(&mut sample, &mut point, &schedule);
        self.sample = Some(sample);
        let missed =
            || (self.diagnosis(check::diagnosis(&point.summary)).0, Reason::TargetNotReached);
        Ok(outcome?.unwrap_or_else(|| Err(missed())))
    }

    pub fn run(&mut self, mut theta: Vec<f64>) -> Result<Convergence, RunError> {
        let (mut schedule, used_before) = (self.schedule(), self.simulations);
        (self.accepted, self.sample) = (None, None);
        // The share of the full radius that a step may use, and the share of that which it did.
        let (mut trust, mut used): (f64, f64) = (1.0, 1.0);
        loop {
            let mut sample = self.sample(&theta, schedule.is_check());
            let progress = Progress::new(self.activity(&schedule), schedule.runs);
            let mut point = self.observe(&mut sample, &theta, progress)?;
            self.design.stage += 1;

            // No step can be found from a given start at which some statistic is constant.
            if self.accepted.is_none()
                && theta != self.defaults
                && first_dependence(&point.summary.covariance).is_some()
            {
                return Ok(Err(self.diagnosis(check::diagnosis(&point.summary))));
            }
            if let Some(previous) = self.accepted.as_ref().filter(|old| point.is_worse_than(old)) {
                point = previous.clone();
                trust *= 0.5 * used.max(0.1);
            } else {
                trust = (2.0 * trust).min(1.0);
                self.accepted = Some(point.clone());
                let outcome =
                    schedule.is_check().then(|| self.check(&mut sample, &mut point, &schedule));
                self.sample = Some(sample);
                if let Some(convergence) = outcome.transpose()?.flatten() {
                    return Ok(convergence);
                }
            }

            if let Some(diagnosis) = self.unbounded_rate(&point) {
                return Ok(Err(diagnosis));
            }
            let step = self.step(&point, trust);
            if !schedule.advance(point.distance, step.restrained, self.simulations - used_before) {
                return Ok(Err(self.diagnosis(check::diagnosis(&point.summary))));
            }
            used = step.share;
            theta = point.theta;
            self.free.iter().zip(&step.change).for_each(|(&k, change)| theta[k] += change);
        }
    }

    fn activity(&self, schedule: &Schedule) -> Activity {
        let ratio = self.accepted.as_ref().map(|point| point.distance);
        let searching = Activity::Searching { steps: self.design.stage as usize, ratio };
        if schedule.is_check() { Activity::Checking } else { searching }
    }

    fn observe(
        &mut self,
        sample: &mut Sample,
        theta: &[f64],
        progress: Progress<Activity>,
    ) -> Result<Point, RunError> {
        let before = sample.runs;
        let extended = sample.extend(progress, self.monitor);
        self.simulations += sample.runs - before;
        extended?;
        let summary = sample.summary().select(&self.free);
        let distance = summary.length(&summary.controlled);
        let is_overdue = |&m: &usize| sample.overdue[m] as f64 > OVERDUE_SHARE * sample.runs as f64;
        let overdue = (0..sample.overdue.len())
            .filter(is_overdue)
            .map(|m| self.model.timing_rate(m))
            .collect();
        Ok(Point { theta: theta.to_vec(), summary, distance, overdue })
    }

    /// The outcome at a point that meets the criteria, once its standard errors are precise.
    fn check(
        &mut self,
        sample: &mut Sample,
        point: &mut Point,
        schedule: &Schedule,
    ) -> Result<Option<Convergence>, RunError> {
        while check::meets_criteria(&point.summary) {
            if !point.overdue.is_empty() {
                return Ok(Some(Err((point.overdue.clone(), Reason::RateUnbounded))));
            }
            let precision = match check::precision(sample, &self.free) {
                Ok(precision) => precision,
                Err(diagnosis) => return Ok(Some(Err(self.diagnosis(diagnosis)))),
            };
            let goal = |k| if self.model.is_rate(k) { 2.0 * SE_ERROR_GOAL } else { SE_ERROR_GOAL };
            let excesses =
                self.free.iter().zip(&precision.errors).map(|(&k, error)| error / goal(k));
            let Some(runs) = schedule.longer_check(sample.runs, excesses.fold(0.0, f64::max))
            else {
                return Ok(Some(self.unidentified(&precision).map_or(Ok(precision), Err)));
            };
            *point = self.observe(sample, &point.theta, Progress::new(Activity::Checking, runs))?;
            self.accepted = Some(point.clone());
        }
        Ok(None)
    }

    /// The parameters whose standard errors stay imprecise. A rate that the statistics
    /// hardly respond to makes the others' imprecise too, and is then named alone.
    fn unidentified(&self, precision: &Precision) -> Option<Diagnosis> {
        let imprecise =
            self.free.iter().zip(&precision.errors).filter(|&(_, &error)| error > SE_ERROR_LIMIT);
        let (rates, effects): (Vec<_>, Vec<_>) =
            imprecise.map(|(&k, _)| k).partition(|&k| self.model.is_rate(k));
        let involved = if rates.is_empty() { effects } else { rates };
        (!involved.is_empty()).then_some((involved, Reason::Unidentified))
    }

    /// Renumbers a fault's parameters from the free ones to the model's.
    fn diagnosis(&self, (parameters, reason): Diagnosis) -> Diagnosis {
        (parameters.into_iter().map(|k| self.free[k]).collect(), reason)
    }

    /// Rates past their limit whose variables still change too little.
    fn unbounded_rate(&self, point: &Point) -> Option<Diagnosis> {
        let is_past_ceiling = |k: usize| {
            let ceiling =
                |limit: f64| (RATE_CEILING * self.defaults[k].max(1.0)).min(limit / RATE_FACTOR);
            self.model.rate_limit(k).is_some_and(|limit| point.theta[k] > ceiling(limit))
        };
        let free = self.free.iter().zip(&point.summary.controlled);
        let unbounded = free.filter(|&(&k, &deviation)| is_past_ceiling(k) && deviation < 0.0);
        let unbounded: Vec<_> = unbounded.map(|(&k, _)| k).collect();
        (!unbounded.is_empty()).then_some((unbounded, Reason::RateUnbounded))
    }

    fn step(&self, point: &Point, trust: f64) -> NewtonStep {
        let place = |k: usize| self.free.partition_point(|&free| free < k);
        let durations: Vec<_> = point.summary.durations.iter().map(|&(mean, _)| mean).collect();
        let block = |(k, parameters): (usize, std::ops::Range<usize>)| Block {
            parameters: place(parameters.start)..place(parameters.end),
            radius: trust
                * RADIUS
                * self.model.choices(k, &point.theta, &durations).max(25.0).sqrt(),
        };
        let blocks: Vec<_> = self.model.blocks().into_iter().enumerate().map(block).collect();
        let bounds = self.free.iter().map(|&k| {
            let value = point.theta[k];
            let (lowest, highest) = match self.model.rate_limit(k) {
                Some(limit) => (value / RATE_FACTOR, (value * RATE_FACTOR).min(limit)),
                None => (-limits::MAGNITUDE, limits::MAGNITUDE),
            };
            lowest - value..highest - value
        });
        let near = point.distance < Schedule::FAR;
        step::newton(&point.summary, &blocks, &bounds.collect::<Vec<_>>(), near)
    }
}
