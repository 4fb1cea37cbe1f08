//! The targets of a fit, which may be others than the observed ones.

use tieflow_stats::{Monitor, Progress};

use super::FitError;
use crate::limits;
use crate::model::{Model, ModelError};
use crate::sample::{Activity, End, Layout, RunError, RunRange, Simulate};

/// A source whose statistics are measured from these targets.
pub(super) struct Targets<'a> {
    source: &'a dyn Simulate,
    /// By parameter.
    pub totals: Vec<f64>,
    /// By period and slot.
    pub of_periods: Vec<Vec<f64>>,
    /// Likewise, how far they are above the observed ones.
    shifts: Vec<Vec<f64>>,
}

impl<'a> Targets<'a> {
    /// The periods share equally what a given target differs from the observed one by. The rates
    /// that are conditioned on keep theirs.
    pub fn new(
        model: &Model,
        source: &'a dyn Simulate,
        given: Option<&[f64]>,
        conditioned: &[usize],
    ) -> Result<Self, FitError> {
        let observed = model.targets();
        let mut totals = given.unwrap_or(&observed).to_vec();
        if totals.len() != observed.len() {
            let (expected, found) = (observed.len(), totals.len());
            return Err(ModelError::ValueCount { expected, found }.into());
        }
        conditioned.iter().for_each(|&k| totals[k] = observed[k]);
        let is_wrong = |target: &f64| target.is_nan() || target.abs() > limits::MAGNITUDE;
        if let Some(k) = given.and_then(|_| totals.iter().position(is_wrong)) {
            return Err(FitError::Target(model.parameters()[k].to_string()));
        }
        let periods = model.period_count();
        let shift = |k: usize| {
            (totals[k] - observed[k]) / if model.is_basic_rate(k) { 1.0 } else { periods as f64 }
        };
        let shifts: Vec<Vec<_>> = (0..periods)
            .map(|m| model.slot_parameters(m).into_iter().map(shift).collect())
            .collect();
        let of_periods = shifts.iter().enumerate().map(|(m, shifts)| {
            model.period_targets(m).iter().zip(shifts).map(|(own, shift)| own + shift).collect()
        });
        Ok(Self { source, of_periods: of_periods.collect(), totals, shifts })
    }
}

impl Simulate for Targets<'_> {
    fn layout(&self) -> Layout {
        self.source.layout()
    }

    fn least_numbers(&self) -> usize {
        self.source.least_numbers()
    }

    fn simulate_keeping(
        &self,
        runs: &RunRange,
        ends: usize,
        progress: Progress<Activity>,
        monitor: &dyn Monitor<Activity>,
    ) -> Result<(Vec<f64>, Vec<End>), RunError> {
        let (mut records, ends) = self.source.simulate_keeping(runs, ends, progress, monitor)?;
        let width = 2 * self.shifts[0].len() + 1 + runs.controls;
        for (record, shifts) in records.chunks_mut(width).zip(self.shifts.iter().cycle()) {
            record.iter_mut().zip(shifts).for_each(|(deviation, shift)| *deviation -= shift);
        }
        Ok((records, ends))
    }
}
