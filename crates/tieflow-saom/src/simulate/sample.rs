//! Many simulations in parallel, summed in an order that does not depend on the threads.

use std::ops::Range;

use ndarray::{ArrayView2, Axis, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tieflow_stats::{Moments, Monitor, Progress, stream};

use super::process::{Process, Stop};
use super::simulator::Simulator;
use super::summary::Summary;
use crate::activity::Activity;
use crate::data::Predictors;
use crate::error::Error;
use crate::model::Model;
use crate::work::Remote;

/// The runs between two reports of progress, which are also what is held in memory at once.
pub(crate) const ROUND: usize = 250;
/// Runs are dealt this many at a time into folds, from which the jackknife gets Monte Carlo errors.
pub(crate) const HAND: usize = 50;
const FOLDS: usize = 20;
/// The first this many runs keep their statistics one by one.
const KEPT_RUNS: usize = 10_000;
/// Workers are asked for as many rounds at once as have about this many numbers.
const REMOTE_NUMBERS: usize = 1 << 23;

/// What distinguishes one sample of a process from another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Design {
    pub stop: Stop,
    pub scored: bool,
    pub seed: u64,
    /// Samples of different stages are independent.
    pub stage: u64,
}

impl Process<'_> {
    /// Simulates some runs in parallel, and has `write` fill a record of `width` numbers from the
    /// end of each period and the time that it took. The records are by run, then by period.
    pub(crate) fn record<W>(
        &self,
        Design { stop, scored, seed, stage }: Design,
        runs: Range<usize>,
        width: usize,
        monitor: &dyn Monitor<Activity>,
        scratch: impl Fn() -> W + Sync,
        write: impl Fn(&mut W, usize, &mut Simulator, f64, &mut [f64]) + Sync,
    ) -> Result<Vec<f64>, Error> {
        let row_length = self.model.period_count() * width;
        let mut records = vec![0.0; runs.len() * row_length];
        let worker = || (self.simulators(scored).collect::<Vec<_>>(), scratch());
        // Threads take one run at a time, so that each sets up only once and none is left waiting.
        let rows = records.chunks_mut(row_length).zip(runs).par_bridge();
        rows.try_for_each_init(
            || None,
            |own, (row, run)| {
                let (simulators, scratch) = own.get_or_insert_with(worker);
                let mut stream = stream(seed, stage, run as u64);
                for (m, record) in row.chunks_mut(width).enumerate() {
                    if monitor.is_cancelled() {
                        return Err(Error::Cancelled);
                    }
                    let simulator = &mut simulators[self.model.group_index(m)];
                    simulator.restart(m)?;
                    let time = simulator.run(stop, &mut stream);
                    write(scratch, m, simulator, time, record);
                }
                Ok(())
            },
        )?;
        Ok(records)
    }
}

/// Some runs of a sample, which give the same records wherever they are simulated.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Runs {
    theta: Vec<f64>,
    design: Design,
    pub(crate) numbers: Range<usize>,
}

impl Runs {
    /// At most `count` consecutive parts, of nearly one size.
    pub(crate) fn split(&self, count: usize) -> impl Iterator<Item = Self> {
        let count = count.clamp(1, self.numbers.len());
        let bound = move |part| self.numbers.start + part * self.numbers.len() / count;
        (0..count).map(move |part| Self { numbers: bound(part)..bound(part + 1), ..self.clone() })
    }

    pub(crate) fn simulate(
        &self,
        model: &Model,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Vec<f64>, Error> {
        let process = Process::new(model, &self.theta)?;
        Sample::new(&process, self.design).simulate(self.numbers.clone(), monitor)
    }
}

/// Simulations of every period. Of each period, a run records the statistics less their targets,
/// then the scores, then the time.
pub(crate) struct Sample<'p> {
    process: &'p Process<'p>,
    design: Design,
    remote: Option<Remote<'p>>,
    /// By period and slot.
    targets: Vec<Vec<f64>>,
    /// By fold and period.
    folds: Vec<Vec<Moments>>,
    pub runs: usize,
    /// For the kept runs, each parameter's statistic less its target.
    pub deviations: Vec<Vec<f64>>,
    /// For each period, the runs that reached the deadline.
    pub overdue: Vec<usize>,
}

impl<'p> Sample<'p> {
    pub fn new(process: &'p Process<'p>, design: Design) -> Self {
        let periods = process.model.period_count();
        Self {
            process,
            design,
            remote: None,
            targets: (0..periods).map(|period| process.model.period_targets(period)).collect(),
            folds: Vec::new(),
            runs: 0,
            deviations: Vec::new(),
            overdue: vec![0; periods],
        }
    }

    /// Has the runs simulated elsewhere.
    pub fn on(self, remote: Option<Remote<'p>>) -> Self {
        Self { remote, ..self }
    }

    fn width(&self) -> usize {
        2 * self.process.model.slot_count() + 1
    }

    /// Simulates until the sample has `progress.runs` runs.
    pub fn extend(
        &mut self,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(), Error> {
        let row_length = self.process.model.period_count() * self.width();
        let rounds = self.remote.map_or(1, |_| REMOTE_NUMBERS.div_ceil(ROUND * row_length));
        while self.runs < progress.runs {
            let progress = Progress { done: self.runs, ..progress };
            monitor.report(&progress);
            let numbers = self.runs..progress.runs.min(self.runs + rounds * ROUND);
            let shape = (numbers.len(), row_length);
            let records = match self.remote {
                Some(remote) => {
                    let (theta, design) = (self.process.theta.clone(), self.design);
                    remote.simulate(&Runs { theta, design, numbers }, progress, monitor)?
                }
                None => self.simulate(numbers, monitor)?,
            };
            let rows = ArrayView2::from_shape(shape, &records).map_err(|_| Error::OtherProduct)?;
            // The sums are rounded alike only if they are taken in the same hands.
            rows.axis_chunks_iter(Axis(0), HAND).for_each(|hand| self.add(hand));
        }
        Ok(())
    }

    /// The records of some runs, one after another.
    fn simulate(
        &self,
        runs: Range<usize>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Vec<f64>, Error> {
        let (model, width) = (self.process.model, self.width());
        let predictors =
            || model.periods().map(|period| period.predictors.clone()).collect::<Vec<Predictors>>();
        self.process.record(
            self.design,
            runs,
            width,
            monitor,
            predictors,
            |predictors, m, simulator, time, record| {
                let (statistics, rest) = record.split_at_mut(model.slot_count());
                rest[..model.slot_count()].copy_from_slice(simulator.finish_scores());
                rest[model.slot_count()] = time;
                model.measure(m, &mut predictors[m], &mut simulator.state, statistics);
                statistics.iter_mut().zip(&self.targets[m]).for_each(|(s, target)| *s -= target);
            },
        )
    }

    fn add(&mut self, records: ArrayView2<f64>) {
        let (model, width) = (self.process.model, self.width());
        let fold = self.runs / HAND % FOLDS;
        if fold == self.folds.len() {
            self.folds.push(vec![Moments::new(width); model.period_count()]);
        }
        let kept = records.nrows().min(KEPT_RUNS.saturating_sub(self.runs));
        let mut deviations = vec![vec![0.0; model.parameters().len()]; kept];
        for (m, moments) in self.folds[fold].iter_mut().enumerate() {
            let period = records.slice(s![.., m * width..(m + 1) * width]);
            moments.add(period);
            if let Stop::Conditional { deadline } = self.design.stop {
                self.overdue[m] +=
                    period.column(width - 1).iter().filter(|&&t| t >= deadline).count();
            }
            for (slot, parameter) in model.slot_parameters(m).into_iter().enumerate() {
                let runs = deviations.iter_mut().zip(period.column(slot));
                runs.for_each(|(run, deviation)| run[parameter] += deviation);
            }
        }
        self.deviations.append(&mut deviations);
        self.runs += records.nrows();
    }

    /// The moments of all runs.
    pub fn summary(&self) -> Summary {
        self.summary_with_dummies(&[])
    }

    /// The same, followed by those of some effects' parameters in one period each.
    pub fn summary_with_dummies(&self, dummies: &[(usize, usize)]) -> Summary {
        Summary::new(self.process.model, &self.moments_without(None), dummies)
    }

    /// The moments with each fold left out in turn.
    pub fn jackknife(&self) -> impl Iterator<Item = Summary> + '_ {
        (0..self.folds.len())
            .map(|fold| Summary::new(self.process.model, &self.moments_without(Some(fold)), &[]))
    }

    fn moments_without(&self, left_out: Option<usize>) -> Vec<Moments> {
        let model = self.process.model;
        let mut periods = vec![Moments::new(self.width()); model.period_count()];
        for (_, fold) in self.folds.iter().enumerate().filter(|&(k, _)| Some(k) != left_out) {
            periods.iter_mut().zip(fold).for_each(|(total, part)| total.merge(part));
        }
        periods
    }
}
