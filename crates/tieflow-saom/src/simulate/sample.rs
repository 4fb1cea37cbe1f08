//! Many simulations in parallel, summed in an order that does not depend on the threads.

use std::ops::Range;

use ndarray::{Array2, s};
use rayon::prelude::*;
use tieflow_stats::{Moments, Monitor, Progress, stream};

use super::process::{Process, Stop};
use super::simulator::Simulator;
use super::summary::Summary;
use crate::activity::Activity;
use crate::data::Predictors;
use crate::error::Error;

/// The runs between two reports of progress, which are also what is held in memory at once.
pub(crate) const ROUND: usize = 250;
/// Rounds are dealt into this many folds, from which the jackknife gets Monte Carlo errors.
const FOLDS: usize = 12;
/// The first this many runs keep their statistics one by one.
const KEPT_RUNS: usize = 10_000;

/// What distinguishes one sample of a process from another.
#[derive(Clone, Copy)]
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
        let rows = records.par_chunks_mut(row_length).zip(runs);
        rows.try_for_each_init(worker, |(simulators, scratch), (row, run)| {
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
        })?;
        Ok(records)
    }
}

/// Simulations of every period. Of each period, a run records the statistics less their targets,
/// then the scores, then the time.
pub(crate) struct Sample<'p> {
    process: &'p Process<'p>,
    design: Design,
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
            targets: (0..periods).map(|period| process.model.period_targets(period)).collect(),
            folds: Vec::new(),
            runs: 0,
            deviations: Vec::new(),
            overdue: vec![0; periods],
        }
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
        while self.runs < progress.runs {
            monitor.report(&Progress { done: self.runs, ..progress });
            let records = self.simulate(ROUND.min(progress.runs - self.runs), monitor)?;
            self.add(&records);
        }
        Ok(())
    }

    /// The next `count` runs, one to a row.
    fn simulate(
        &self,
        count: usize,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<Array2<f64>, Error> {
        let (model, width) = (self.process.model, self.width());
        let predictors =
            || model.periods().map(|period| period.predictors.clone()).collect::<Vec<Predictors>>();
        let runs = self.runs..self.runs + count;
        let records = self.process.record(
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
        )?;
        let row_length = model.period_count() * width;
        Ok(Array2::from_shape_fn((count, row_length), |(run, k)| records[run * row_length + k]))
    }

    fn add(&mut self, records: &Array2<f64>) {
        let (model, width) = (self.process.model, self.width());
        let fold = self.runs / ROUND % FOLDS;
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
