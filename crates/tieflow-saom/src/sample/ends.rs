//! The ends of simulated periods, handed on as they are made.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tieflow_stats::{Monitor, Progress};

use super::{Activity, End, Layout, ROUND, RunError, RunRange, Simulate};
use crate::model::Model;

/// The ends that are held at once have about this many actors together.
const HELD_ACTORS: usize = 400_000;

/// How many runs' ends to hold at once.
pub(super) fn block_size(model: &Model) -> usize {
    let actors: usize = model.groups.iter().map(|g| g.data.actors * g.periods.len()).sum();
    (HELD_ACTORS / actors).clamp(1, ROUND).max(rayon::current_num_threads())
}

/// Takes a run, a period and its end. Breaking off cancels the simulation.
pub(crate) type Receiver<'a> = &'a mut dyn FnMut(usize, usize, End) -> ControlFlow<()>;

/// A model whose runs also go to a receiver, in order.
pub(crate) struct Streamed<'a> {
    pub model: &'a Model,
    pub receiver: RefCell<Receiver<'a>>,
}

impl Simulate for Streamed<'_> {
    fn layout(&self) -> Layout {
        self.model.layout()
    }

    fn simulate_keeping(
        &self,
        runs: &RunRange,
        _: usize,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(Vec<f64>, Vec<End>), RunError> {
        let (mut all, periods) = (Vec::new(), self.model.period_count());
        for part in runs.split(runs.numbers.len().div_ceil(block_size(self.model))) {
            monitor.report(&Progress { done: part.numbers.start, ..progress });
            let (records, ends) =
                self.model.simulate_keeping(&part, usize::MAX, progress, monitor)?;
            all.extend(records);
            for (k, end) in ends.into_iter().enumerate() {
                let run = part.numbers.start + k / periods;
                if monitor.is_cancelled()
                    || self.receiver.borrow_mut()(run, k % periods, end).is_break()
                {
                    return Err(RunError::Cancelled);
                }
            }
        }
        Ok((all, Vec::new()))
    }
}
