//! Some runs of a process, and what can simulate them.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tieflow_stats::{Monitor, Progress, stream};

use super::{Activity, End, RunError};
use crate::engine::{Process, Simulator, Stop};
use crate::model::{GroupValues, Model};

/// A thread takes its runs in at least this many parts, each with up to this many rounds of runs
/// that are made together.
const LEAST_PARTS: usize = 12;
const MOST_ROUNDS: usize = 8;

/// What distinguishes one sample of a process from another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Design {
    pub stop: Stop,
    pub scored: bool,
    pub seed: u64,
    /// Samples of different stages are independent.
    pub stage: u64,
}

impl Stop {
    /// Whether a period that took this time was cut off. One without change ends at 1.
    pub(crate) fn is_overdue(self, time: f64) -> bool {
        matches!(self, Self::Conditional { deadline } if time >= deadline && time != 1.0)
    }
}

impl Process<'_> {
    /// Simulates some runs in parallel, and has `write` fill a record of `width` cells from the
    /// end of each period and the time that it took. The records are by run, then by period.
    pub(crate) fn record<W, T: Clone + Default + Send>(
        &self,
        design: Design,
        runs: Range<usize>,
        width: usize,
        monitor: &dyn Monitor<Activity>,
        scratch: impl Fn() -> W + Sync,
        write: impl Fn(&mut W, usize, &mut Simulator, f64, &mut [T]) + Sync,
    ) -> Result<Vec<T>, RunError> {
        self.record_numbered(
            (design, false),
            runs,
            width,
            monitor,
            scratch,
            |own, (_, m), simulator, time, record| write(own, m, simulator, time, record),
        )
    }

    /// The same, for a `write` that takes the run's number with the period's, and for simulators
    /// that may keep control variates.
    fn record_numbered<W, T: Clone + Default + Send>(
        &self,
        (Design { stop, scored, seed, stage }, controlled): (Design, bool),
        runs: Range<usize>,
        width: usize,
        monitor: &dyn Monitor<Activity>,
        scratch: impl Fn() -> W + Sync,
        write: impl Fn(&mut W, (usize, usize), &mut Simulator, f64, &mut [T]) + Sync,
    ) -> Result<Vec<T>, RunError> {
        let row_length = self.model.period_count() * width;
        let mut records = vec![T::default(); runs.len() * row_length];
        let of_thread = runs.len() / rayon::current_num_threads();
        let together = self.runs_together(of_thread);
        let simulator = |group| {
            let mut simulator = self.simulator_of(group, scored);
            if controlled {
                simulator.keep_controls(stop);
            }
            simulator
        };
        let of_group = |group| (0..together).map(|_| simulator(group)).collect();
        let worker = || {
            let simulators: Vec<Vec<_>> = (0..self.model.groups.len()).map(of_group).collect();
            (simulators, scratch())
        };
        // Threads take a few runs at a time, so that each sets up only once and none is left waiting.
        // Those go through a period one after another, while its tables are at hand.
        let size = together * (of_thread / (LEAST_PARTS * together)).clamp(1, MOST_ROUNDS);
        let parts = records.chunks_mut(size * row_length).zip(runs.step_by(size));
        parts.par_bridge().try_for_each_init(
            || None,
            |own, (rows, first)| {
                let (simulators, scratch) = own.get_or_insert_with(worker);
                let numbers = first..first + rows.len() / row_length;
                let mut streams: Vec<_> =
                    numbers.clone().map(|run| stream(seed, stage, run as u64)).collect();
                for m in 0..self.model.period_count() {
                    let mut rows = numbers.clone().zip(rows.chunks_mut(row_length));
                    for streams in streams.chunks_mut(together) {
                        if monitor.is_cancelled() {
                            return Err(RunError::Cancelled);
                        }
                        let simulators =
                            &mut simulators[self.model.group_index(m)][..streams.len()];
                        simulators.iter_mut().try_for_each(|simulator| simulator.restart(m))?;
                        Simulator::run_together(simulators, streams, stop);
                        for (simulator, (run, row)) in simulators.iter_mut().zip(&mut rows) {
                            let time = simulator.time();
                            write(
                                scratch,
                                (run, m),
                                simulator,
                                time,
                                &mut row[m * width..][..width],
                            );
                        }
                    }
                }
                Ok(())
            },
        )?;
        Ok(records)
    }
}

/// Some runs of a sample, which give the same records wherever they are simulated.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRange {
    pub(crate) theta: GroupValues,
    pub(crate) design: Design,
    pub(crate) numbers: Range<usize>,
    /// The control variates that follow each period's record: those of the layout, or none.
    pub(crate) controls: usize,
}

impl RunRange {
    pub(crate) fn new(theta: GroupValues, design: Design, numbers: Range<usize>) -> Self {
        Self { theta, design, numbers, controls: 0 }
    }

    /// At most `count` consecutive parts, of nearly one size.
    pub(crate) fn split(&self, count: usize) -> impl Iterator<Item = Self> {
        let count = count.clamp(1, self.numbers.len());
        let bound = move |part| self.numbers.start + part * self.numbers.len() / count;
        (0..count).map(move |part| Self { numbers: bound(part)..bound(part + 1), ..self.clone() })
    }
}

/// Where a run's numbers belong. Of each period it records the statistics less their targets, then
/// the scores, then the time.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub parameters: usize,
    /// For each period, the parameter of each statistic and score.
    pub periods: Vec<Vec<usize>>,
    /// The numbers with a mean of zero that a scored period can also give.
    pub controls: usize,
}

impl Layout {
    /// The numbers in the record of one period.
    pub fn width(&self) -> usize {
        2 * self.periods[0].len() + 1
    }
}

/// What simulates runs: a model in this process, or workers elsewhere.
pub(crate) trait Simulate {
    fn layout(&self) -> Layout;

    /// The records of the runs, one after another, and each period's end for the runs whose
    /// numbers are below `ends`.
    fn simulate_keeping(
        &self,
        runs: &RunRange,
        ends: usize,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(Vec<f64>, Vec<End>), RunError>;

    /// About how many numbers a call should return at least, to be worth its overhead.
    fn least_numbers(&self) -> usize {
        1
    }
}

impl Simulate for Model {
    fn layout(&self) -> Layout {
        let periods = (0..self.period_count()).map(|m| self.slot_parameters(m)).collect();
        Layout { parameters: self.parameters().len(), periods, controls: self.control_count() }
    }

    fn simulate_keeping(
        &self,
        runs: &RunRange,
        ends: usize,
        _: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(Vec<f64>, Vec<End>), RunError> {
        let (first, periods) = (runs.numbers.start, self.period_count());
        let kept = vec![OnceLock::new(); (first..runs.numbers.end.min(ends)).len() * periods];
        let (process, slots) = (Process::by_group(self, &runs.theta)?, self.slot_count());
        let targets: Vec<_> = (0..self.period_count()).map(|m| self.period_targets(m)).collect();
        let records = process.record_numbered(
            (runs.design, runs.controls > 0),
            runs.numbers.clone(),
            2 * slots + 1 + runs.controls,
            monitor,
            || self.periods().map(|period| period.predictors.clone()).collect::<Vec<_>>(),
            |predictors, (run, m), simulator, time, record| {
                if let Some(end) = kept.get((run - first) * periods + m) {
                    end.get_or_init(|| End::from(&simulator.state));
                }
                let (statistics, rest) = record.split_at_mut(slots);
                simulator.write_controls(&mut rest[slots + 1..]);
                rest[..slots].copy_from_slice(simulator.finish_scores());
                rest[slots] = time;
                self.measure(m, &mut predictors[m], &mut simulator.state, statistics);
                statistics.iter_mut().zip(targets[m]).for_each(|(s, target)| *s -= target);
            },
        )?;
        Ok((records, kept.into_iter().filter_map(OnceLock::into_inner).collect()))
    }
}
