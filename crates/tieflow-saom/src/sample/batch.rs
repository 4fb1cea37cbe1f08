//! Many simulations in parallel, summed in an order that does not depend on the threads.

use nalgebra::DVector;
use ndarray::{ArrayView2, Axis, s};
use tieflow_stats::{Moments, Monitor, Progress, central_moment};

use super::{Activity, Design, End, Layout, RunError, RunRange, Simulate, Summary};
use crate::model::GroupValues;

/// The runs between two reports of progress, which are also what is held in memory at once.
pub(crate) const ROUND: usize = 250;
/// Blocks of this many runs go to the folds in turn, from which the jackknife gets Monte Carlo errors.
pub(crate) const BLOCK_SIZE: usize = 50;
pub(crate) const FOLDS: usize = 20;
/// The first this many runs keep their statistics one by one.
const KEPT_RUNS: usize = 10_000;

/// What a sample keeps of each run, beside its moments.
#[derive(Clone, Default)]
pub(crate) struct Kept {
    /// The runs that are to keep their ends.
    most_ends: usize,
    pub records: Vec<f64>,
    pub ends: Vec<End>,
}

/// Simulations of every period at one parameter value.
pub(crate) struct Sample<'a> {
    source: &'a dyn Simulate,
    pub layout: Layout,
    theta: GroupValues,
    design: Design,
    /// The control variates of a period, beside its scores.
    controls: usize,
    /// The runs that go to a fold together. It divides a round.
    block_size: usize,
    /// By fold and period.
    folds: Vec<Vec<Moments>>,
    pub runs: usize,
    /// For the kept runs, each parameter's statistic less its target.
    pub deviations: Vec<Vec<f64>>,
    /// For each period, the runs that reached the deadline.
    pub overdue: Vec<usize>,
    pub kept: Option<Kept>,
}

impl<'a> Sample<'a> {
    pub fn new(source: &'a dyn Simulate, theta: GroupValues, design: Design) -> Self {
        let layout = source.layout();
        Self {
            overdue: vec![0; layout.periods.len()],
            source,
            layout,
            theta,
            design,
            controls: 0,
            block_size: BLOCK_SIZE,
            folds: Vec::new(),
            runs: 0,
            deviations: Vec::new(),
            kept: None,
        }
    }

    /// Makes it keep each run's record, and the ends of the first so many, if a number is given.
    pub fn keeping(self, ends: Option<usize>) -> Self {
        Self { kept: ends.map(|most_ends| Kept { most_ends, ..Kept::default() }), ..self }
    }

    /// Makes it take the control variates of its layout, if it is scored.
    pub fn controlled(self, is_controlled: bool) -> Self {
        let is_controlled = is_controlled && self.design.scored;
        Self { controls: if is_controlled { self.layout.controls } else { 0 }, ..self }
    }

    /// Makes this many runs go to a fold together: [`BLOCK_SIZE`], or one if there will be few.
    pub fn in_blocks(self, block_size: usize) -> Self {
        Self { block_size, ..self }
    }

    /// The numbers that it takes of one period.
    fn width(&self) -> usize {
        self.layout.width() + self.controls
    }

    /// Simulates until the sample has `progress.runs` runs.
    pub fn extend(
        &mut self,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(), RunError> {
        let row_length = self.layout.periods.len() * self.width();
        let rounds = self.source.least_numbers().div_ceil(ROUND * row_length);
        while self.runs < progress.runs {
            let progress = Progress { done: self.runs, ..progress };
            monitor.report(&progress);
            let numbers = self.runs..progress.runs.min(self.runs + rounds * ROUND);
            let shape = (numbers.len(), row_length);
            let runs = RunRange::new(self.theta.clone(), self.design, numbers);
            let runs = RunRange { controls: self.controls, ..runs };
            let ends = self.kept.as_ref().map_or(0, |kept| kept.most_ends);
            let (records, ends) = self.source.simulate_keeping(&runs, ends, progress, monitor)?;
            let rows =
                ArrayView2::from_shape(shape, &records).map_err(|_| RunError::OtherOutput)?;
            // Sum in blocks of one size, so that rounding does not depend on the workers.
            rows.axis_chunks_iter(Axis(0), self.block_size).for_each(|block| self.add(block));
            let periods = records.chunks_exact(self.width());
            if let Some(kept) = &mut self.kept {
                kept.records.extend(periods.flat_map(|period| &period[..self.layout.width()]));
                kept.ends.extend(ends);
            }
        }
        Ok(())
    }

    fn add(&mut self, records: ArrayView2<f64>) {
        let (layout, width) = (&self.layout, self.width());
        let fold = self.runs / self.block_size % FOLDS;
        if fold == self.folds.len() {
            self.folds.push(vec![Moments::new(width); layout.periods.len()]);
        }
        let kept = records.nrows().min(KEPT_RUNS.saturating_sub(self.runs));
        let mut deviations = vec![vec![0.0; layout.parameters]; kept];
        for (m, moments) in self.folds[fold].iter_mut().enumerate() {
            let period = records.slice(s![.., m * width..(m + 1) * width]);
            moments.add(period);
            let times = period.column(layout.width() - 1);
            self.overdue[m] +=
                times.iter().filter(|&&time| self.design.stop.is_overdue(time)).count();
            for (slot, &parameter) in layout.periods[m].iter().enumerate() {
                let runs = deviations.iter_mut().zip(period.column(slot));
                runs.for_each(|(run, deviation)| run[parameter] += deviation);
            }
        }
        self.deviations.append(&mut deviations);
        self.runs += records.nrows();
    }

    /// The highest kurtosis of these parameters' statistics in the kept runs.
    pub fn kurtosis(&self, parameters: &[usize]) -> f64 {
        let of = |&k: &usize| {
            let values: Vec<_> = self.deviations.iter().map(|run| run[k]).collect();
            central_moment(&values, 4) / central_moment(&values, 2).powi(2)
        };
        parameters.iter().map(of).fold(1.0, f64::max)
    }

    /// The moments of all runs.
    pub fn summary(&self) -> Summary {
        self.summary_with_dummies(&[])
    }

    /// The same, followed by those of some effects' parameters in one period each.
    pub fn summary_with_dummies(&self, dummies: &[(usize, usize)]) -> Summary {
        let variates = self.layout.periods[0].len() + self.controls;
        Summary::controlled_by(&self.layout, &self.moments_without(None), dummies, variates)
    }

    /// The moments without one of the [`FOLDS`], or of all. They use no control variates.
    pub fn summary_without(&self, left_out: Option<usize>) -> Summary {
        Summary::controlled_by(&self.layout, &self.moments_without(left_out), &[], 0)
    }

    /// Likewise for each period, the mean statistics less their targets, by parameter.
    pub fn period_means(&self, left_out: Option<usize>) -> Vec<DVector<f64>> {
        let periods = self.moments_without(left_out).into_iter().zip(&self.layout.periods);
        let means = periods.map(|(moments, parameters)| {
            let mut means = DVector::zeros(self.layout.parameters);
            parameters.iter().zip(moments.mean()).for_each(|(&k, mean)| means[k] = mean);
            means
        });
        means.collect()
    }

    fn moments_without(&self, left_out: Option<usize>) -> Vec<Moments> {
        let mut periods = vec![Moments::new(self.width()); self.layout.periods.len()];
        for (_, fold) in self.folds.iter().enumerate().filter(|&(k, _)| Some(k) != left_out) {
            periods.iter_mut().zip(fold).for_each(|(total, part)| total.merge(part));
        }
        periods
    }
}
